"""Unlabelled text: its paragraphs, and the sentences that are likely to add names."""

import gzip
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pyromark
from selectolax.lexbor import LexborHTMLParser

from corder.text.words import split_words
from training.examples import read_records

_SENTENCE_END = re.compile(r"(?<=[a-z)\"]{3}[.!?]) (?=[A-Z\"])")
# The teacher splits "Family, G." in two, so bibliographies are left to the templates.
_UNFIT = re.compile(r"[a-z], [A-Z]\.|[=\\_|<>@{}]|://")
_DICTIONARY_MARKUP = re.compile(r"[{}]|<[a-z, ]+> |\((?:https?|ftp|news):[^)]*\)|^\d\. ")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_MOST_REPEATS = 2


def choose_sentences(source: Path, words: int, seed: int) -> list[list[str]]:
    """About this many words, grouped by document. Each sentence has a rare capitalised word."""
    documents = list(read_documents(source))
    Random(seed).shuffle(documents)
    seen: Counter[str] = Counter()
    chosen = []
    for paragraphs in documents:
        sentences = [s for p in paragraphs for s in _SENTENCE_END.split(p) if _adds_names(s, seen)]
        chosen.append(sentences)
        words -= sum(len(sentence.split()) for sentence in sentences)
        if words <= 0:
            break
    return [sentences for sentences in chosen if sentences]


def _adds_names(sentence: str, seen: Counter[str]) -> bool:
    words = split_words(sentence)
    capitals = {word for word in words[1:] if word[0].isupper()}
    rare = sum(seen[word] < _MOST_REPEATS for word in capitals)
    if not 2 <= len(words) <= 60 or 20 * rare < len(words) or _UNFIT.search(sentence):
        return False
    seen.update(capitals)
    return True


def read_documents(source: Path) -> Iterator[list[str]]:
    """The paragraphs of each record, dictionary entry, package description or page."""
    if source.suffix == ".jsonl":
        yield from (_paragraphs(record["text"]) for record in read_records(source))
    elif source.suffix == ".dz":
        entries = re.split(r"\n\n(?=\S)", gzip.decompress(source.read_bytes()).decode())
        for entry in entries:
            yield [_DICTIONARY_MARKUP.sub("", paragraph) for paragraph in _paragraphs(entry)[1:]]
    elif source.suffix == ".xz":
        for entry in lzma.decompress(source.read_bytes()).decode().split("\nDescription-en:")[1:]:
            yield _paragraphs(entry.partition("\n\n")[0].replace("\n .\n", "\n\n"))
    elif source.stem == "data":
        yield from ([_synset(line)] for line in source.read_text().splitlines() if " | " in line)
    else:
        for page in sorted([*source.rglob("*.html"), *source.rglob("*.md")]):
            text = page.read_text(errors="replace")
            html = pyromark.html(_FRONT_MATTER.sub("", text)) if page.suffix == ".md" else text
            nodes = LexborHTMLParser(html).css("p, div.para")
            yield [" ".join(node.text().split()) for node in nodes]


def _synset(line: str) -> str:
    """A line of WordNet's data as its words and their gloss."""
    fields, _, gloss = line.partition(" | ")
    _, _, _, count, *rest = fields.split()
    return f"{', '.join(rest[: 2 * int(count, 16) : 2]).replace('_', ' ')}: {gloss.strip()}"


def _paragraphs(text: str) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
