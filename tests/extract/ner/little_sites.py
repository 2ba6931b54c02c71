"""Both passes over a few pages, in memory."""

from collections import Counter, defaultdict

from corder.base.progress import Progress
from corder.base.settings import NameSettings, Settings, TopicSettings
from corder.crawler.documents import Block, Document, Fetched
from corder.crawler.readers.read import read
from corder.extract.curation.model import curated_model
from corder.extract.curation.resolver import Resolver
from corder.extract.keyphrases.tagging import English
from corder.extract.matching import Matcher
from corder.extract.page import Words, make_page
from corder.extract.page_stats import page_stats
from corder.extract.site_model import learn
from corder.extract.site_stats import SiteStats


def page(text="", key="page", **fields):
    blocks = tuple(Block(line) for line in text.split("\n\n") if line)
    return Words.of(make_page(key, Document(blocks, **fields)))


def html(markup, url="https://lab.example/page"):
    fetched = Fetched(url, "text/html; charset=utf-8", markup.encode(), url)
    return Words.of(make_page(url, read(fetched)))


class LittleSite:
    def __init__(self, *pages, listed=(), decisions=(), **names):
        self.pages = [page(one) if isinstance(one, str) else one for one in pages]
        settings = Settings(names=NameSettings(**names), topics=TopicSettings(discover=False))
        evidence = _summed(self.pages, settings.names)
        self.learnt, _ = learn(evidence, settings, listed, (), English(None, Progress()))
        self.model = curated_model(self.learnt, Resolver(self.learnt, decisions))
        matcher = Matcher(self.model.gazetteer)
        self.mentions = [matcher.find(one) for one in self.pages]

    def counts(self, kind, role="text"):
        """Each mentioned entity of this type, by name, with its number of mentions."""
        found = (m for mentions in self.mentions for m in mentions if m.role == role)
        entities = (self.model.entities[mention.entity] for mention in found)
        return Counter(entity.name for entity in entities if entity.type == kind)

    def names_on(self, number, role="text"):
        mentions = self.mentions[number]
        return [self.model.entities[m.entity].name for m in mentions if m.role == role]


def _summed(pages, names):
    sums = defaultdict(Counter)
    for words in pages:
        for signal, counts in page_stats(words, names).items():
            sums[signal].update(counts)
    return SiteStats(
        pages=len(pages),
        words=sum(len(words.words) for words in pages),
        counts=lambda signal, least: {t: n for t, n in sorted(sums[signal].items()) if n >= least},
        samples=lambda phrases, number: {phrase: [] for phrase in phrases},
        cached_tags=lambda questions, answer: answer(questions),
    )
