from collections import Counter, defaultdict

import pytest

from corder.base.progress import Progress
from corder.base.settings import TopicSettings
from corder.crawler.documents import Block, Document
from corder.extract.keyphrases.grammar import is_noun_phrase
from corder.extract.keyphrases.phrase_stats import phrase_stats
from corder.extract.keyphrases.tagging import English
from corder.extract.keyphrases.topics import discover_topics
from corder.extract.page import Words, make_page
from corder.extract.resolution.resolve import resolve_entities
from corder.extract.site_stats import SiteStats

PAGES = [
    "Ida Norvell works on photonics and optical fibres. The next step is a project meeting.",
    "Tomas Brekke studies glaciers and sea ice. Ida Norvell and Kestel Labs share an office.",
    "We rely on high-performance computing (HPC). The next step is a project meeting.",
    "Our models of neural networks need high performance computing. A neural network is slow.",
    "Checkpointing is costly. We avoid checkpointing, or use lossy compression for checkpointing.",
    "With lossy compression the disk fills slowly. Then the disk fills again at Kestel Labs.",
]


def site_of(texts, known=None):
    known = {} if known is None else known
    pages = [Words.of(make_page("", Document((Block(text),)))) for text in texts]
    sums = defaultdict(Counter)
    for page in pages:
        for signal, counts in phrase_stats(page).items():
            sums[signal].update(counts)

    def cached_tags(questions, answer):
        if new := [question for question in questions if question not in known]:
            known.update(zip(new, answer(new), strict=True))
        return [known[question] for question in questions]

    return SiteStats(
        pages=len(pages),
        words=sum(len(page.words) for page in pages),
        counts=lambda signal, least: {t: n for t, n in sorted(sums[signal].items()) if n >= least},
        samples=lambda phrases, n: {p: [t for t in texts if p in t.lower()][:n] for p in phrases},
        cached_tags=cached_tags,
    )


def topics(texts, **settings):
    found = discover_topics(site_of(texts), TopicSettings(**settings), English(None, Progress()))
    joined = resolve_entities(found.candidates, [], found.links)
    return {entity.name: entity.aliases for entity in joined.entities.values()}


def test_a_few_pages_give_their_topics_and_no_names_or_empty_phrases():
    found = topics(PAGES)
    assert set(found) == {
        "checkpointing",
        "glaciers",
        "high performance computing",
        "lossy compression",
        "neural network",
        "optical fibres",
        "photonics",
        "sea ice",
    }
    assert found["high performance computing"] == ("HPC",)
    assert found["neural network"] == ("neural networks",)


def test_settings():
    assert not topics(PAGES, discover=False)
    assert len(topics(PAGES, most=2)) == 2


def test_a_site_with_nothing_to_say():
    assert not topics(["Closed today."])
    assert not topics([])


def test_an_acronym_with_two_meanings_is_left_out():
    texts = ["We use thread local storage (TLS).", "We use transport layer security (TLS)."] * 2
    found = topics(texts)
    assert len(found) == 2
    assert not any("TLS" in aliases for aliases in found.values())


def test_remembered_answers_replace_the_tagger():
    known = {}
    first = discover_topics(site_of(PAGES, known), TopicSettings(), English(None, Progress()))
    refusals = {text: " ".join("VB" for _ in tags.split()) for text, tags in known.items()}
    second = discover_topics(site_of(PAGES, refusals), TopicSettings(), English(None, Progress()))
    assert set(second.candidates) < set(first.candidates)


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("distributed/VBN systems/NNS", True),
        ("out-of-core/JJ solver/NN", True),
        ("disk/NN fills/VBZ", False),
        ("reduce/VB noise/NN", False),
    ],
)
def test_noun_phrases(tagged, expected):
    words, tags = zip(*(word.split("/") for word in tagged.split()), strict=True)
    text = " ".join(words)
    assert is_noun_phrase(text, tags, 0, len(text)) == expected
