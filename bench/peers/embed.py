"""Embeds the JSON array of texts on standard input with sentence-transformers."""

import json
import sys
import time

from sentence_transformers import SentenceTransformer


def main() -> None:
    texts: list[str] = json.load(sys.stdin)
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    model.encode(["ready"])
    began = time.perf_counter()
    vectors = model.encode(texts)
    json.dump({"seconds": time.perf_counter() - began, "vectors": vectors.tolist()}, sys.stdout)


if __name__ == "__main__":
    main()
