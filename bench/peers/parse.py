"""Prints the processor time that extruct takes for the files that are its arguments."""

import sys
import time
from pathlib import Path

import extruct


def main() -> None:
    began = time.process_time()
    for name in sys.argv[1:]:
        extruct.extract(Path(name).read_bytes(), syntaxes=["json-ld", "microdata", "opengraph"], errors="ignore")
    print(time.process_time() - began)


if __name__ == "__main__":
    main()
