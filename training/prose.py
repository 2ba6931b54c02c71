"""Unlabelled sentences for the teacher, chosen for the names they are likely to add."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from selectolax.lexbor import LexborHTMLParser

from corder.text.words import split_words
from training.examples import read_records

_SENTENCE_END = re.compile(r"(?<=[a-z)\"]{3}[.!?]) (?=[A-Z\"])")
# The teacher splits "Family, G." in two, so bibliographies are left to the templates.
_UNFIT = re.compile(r"[a-z], [A-Z]\.|[=\\_|<>@{}]|://")
_DICTIONARY_MARKUP = re.compile(r"[{}]|<[a-z, ]+> |\((?:https?|ftp|news):[^)]*\)|^\d\. ")
_MOST_REPEATS = 2


def choose_sentences(source: Path, words: int, seed: int) -> list[list[str]]:
    """About this many words, grouped by document. Each sentence has a rare capitalised word."""
    documents = list(_documents(source))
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


def _documents(source: Path) -> Iterator[list[str]]:
    """The paragraphs of each record, dictionary entry or HTML page."""
    if source.suffix == ".jsonl":
        yield from (_paragraphs(record["text"]) for record in read_records(source))
    elif source.suffix == ".dz":
        entries = re.split(r"\n\n(?=\S)", gzip.decompress(source.read_bytes()).decode())
        for entry in entries:
            yield [_DICTIONARY_MARKUP.sub("", paragraph) for paragraph in _paragraphs(entry)[1:]]
    else:
        for page in sorted(source.rglob("*.html")):
            nodes = LexborHTMLParser(page.read_bytes()).css("p, div.para")
            yield [" ".join(node.text().split()) for node in nodes]


def _paragraphs(text: str) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
