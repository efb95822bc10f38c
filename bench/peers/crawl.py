"""Scrapy with extruct: the URLs on standard input become rows in the table scraped.

Usage: crawl.py DATABASE_URL. It prints the seconds from the first request to the last row.
"""

import sys
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

import extruct
import psycopg
import scrapy
from psycopg.types.json import Jsonb
from scrapy.crawler import CrawlerProcess

SYNTAXES = ["json-ld", "microdata", "opengraph"]
BATCH = 100


def product(data: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
    entities = (entity for syntax in SYNTAXES for entity in data.get(syntax, []))
    return next((e for e in entities if "product" in str(e.get("@type")).lower()), {})


class Products(scrapy.Spider):
    name = "products"

    def __init__(self, database: psycopg.Connection) -> None:
        super().__init__()
        self.database = database
        self.rows: list[tuple[str, Jsonb]] = []
        self.began = 0.0

    async def start(self) -> AsyncIterator[scrapy.Request]:
        self.began = time.perf_counter()
        for url in sys.stdin:
            yield scrapy.Request(url.strip())

    def parse(self, response: scrapy.http.TextResponse) -> Iterator[scrapy.Request]:
        data = extruct.extract(response.text, response.url, syntaxes=SYNTAXES, uniform=True, errors="ignore")
        self.rows.append((response.url, Jsonb(product(data))))
        if len(self.rows) == BATCH:
            self.flush()
        return iter(())

    def flush(self) -> None:
        with self.database.cursor() as cursor:
            cursor.executemany("INSERT INTO public.scraped VALUES (%s, %s)", self.rows)
        self.database.commit()
        self.rows = []

    def closed(self, reason: str) -> None:
        self.flush()
        print(time.perf_counter() - self.began)


def main() -> None:
    settings = {
        "LOG_LEVEL": "ERROR",
        "CONCURRENT_REQUESTS": 16,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        "DOWNLOAD_DELAY": 0,
        "TELNETCONSOLE_ENABLED": False,
    }
    with psycopg.connect(sys.argv[1]) as database:
        process = CrawlerProcess(settings)
        process.crawl(Products, database)
        process.start()


if __name__ == "__main__":
    main()
