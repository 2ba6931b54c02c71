"""What a user would otherwise write: Scrapy, trafilatura, spaCy, pair counting and MERGE.

Arguments: the site's URL, spaCy's model, and Neo4j's address. The password is NEO4J_PASSWORD.
"""

import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations

import scrapy
import spacy
import trafilatura
from neo4j import GraphDatabase
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

TYPES = {"PERSON", "ORG", "PRODUCT"}
MERGE = """UNWIND $rows AS row
    MERGE (a:Usual {name: row[0]}) MERGE (b:Usual {name: row[1]})
    MERGE (a)-[r:NEAR]->(b) SET r.count = row[2]"""


def crawl(url):
    pages = []

    class Spider(scrapy.Spider):
        name, start_urls = "site", (url,)
        links = LinkExtractor(allow=f"^{url}")

        def parse(self, response):
            if isinstance(response, scrapy.http.HtmlResponse):
                pages.append(response.text)
                yield from response.follow_all(self.links.extract_links(response))

    off = ("LOG_ENABLED", "TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED", "COOKIES_ENABLED")
    process = CrawlerProcess(dict.fromkeys(off, False))
    process.crawl(Spider)
    process.start()
    return pages


def main_texts(pages):
    with ProcessPoolExecutor() as pool:
        return [text for text in pool.map(trafilatura.extract, pages, chunksize=4) if text]


def count_pairs(texts, model):
    nlp = spacy.load(model, exclude=["lemmatizer"])
    paragraphs = (line for text in texts for line in text.splitlines() if line.strip())
    pairs = Counter()
    for doc in nlp.pipe(paragraphs, n_process=os.cpu_count(), batch_size=256):
        for sentence in doc.sents:
            names = {entity.text for entity in sentence.ents if entity.label_ in TYPES}
            names |= {c.text.lower() for c in sentence.noun_chunks if c.root.pos_ != "PRON"}
            pairs.update(combinations(sorted(name[:200] for name in names), 2))
    return pairs


def write(pairs, address):
    rows = [[*pair, count] for pair, count in pairs.items()]
    auth = ("neo4j", os.environ["NEO4J_PASSWORD"])
    with GraphDatabase.driver(address, auth=auth, telemetry_disabled=True) as driver:
        driver.execute_query(
            "CREATE CONSTRAINT IF NOT EXISTS FOR (n:Usual) REQUIRE n.name IS UNIQUE"
        )
        for start in range(0, len(rows), 10_000):
            driver.execute_query(MERGE, rows=rows[start : start + 10_000])
    return rows


def step(action, *arguments):
    started = time.perf_counter()
    result = action(*arguments)
    print(f"{action.__name__} {time.perf_counter() - started:.1f} s ({len(result)})", end="; ")
    sys.stdout.flush()
    return result


if __name__ == "__main__":
    url, model, address = sys.argv[1:]
    step(write, step(count_pairs, step(main_texts, step(crawl, url)), model), address)
