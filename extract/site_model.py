"""Between the passes: decide from the whole site's evidence which strings are whose names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct

from corder.base.entities import Entity, EntityType
from corder.base.progress import Progress
from corder.base.settings import Settings
from corder.extract.curation import Curation
from corder.extract.evidence import Site
from corder.extract.lists.records import ListedName
from corder.extract.names.acronyms import settle_acronyms
from corder.extract.names.casing import Usage
from corder.extract.names.forms import make_lexicon
from corder.extract.names.handles import settle_handles
from corder.extract.names.judging import Link, Verdict, Verdicts, judge
from corder.extract.names.lexicon import Lexicon
from corder.extract.names.shapes import core
from corder.extract.names.signals import Signal, pair, unpair
from corder.extract.topics.discover import discover_topics
from corder.extract.variants.join import Candidate, Doubt, join_variants

_FEWEST_FOR_A_WEBMASTER = 3
_MANY_BEARERS = 5


class SiteModel(Struct, frozen=True):
    entities: dict[str, Entity]
    lexicon: Lexicon
    doubts: tuple[Doubt, ...]
    forgotten: tuple[str, ...]
    """Every written form of the people who must not be shown."""


def learn(
    site: Site,
    settings: Settings,
    listed: Sequence[ListedName],
    curation: Curation,
    progress: Progress,
) -> SiteModel:
    topics = discover_topics(site, settings.topics, progress)
    with progress.task("Learning names"):
        usage = Usage.of(site)
        verdicts, links = _verdicts(site, settings.names.threshold, usage)
        accepted = [Candidate(text, kind, n) for text, (kind, n) in verdicts.items() if kind]
        rejected = [text for text, verdict in verdicts.items() if not verdict.type]
        candidates, links = [*accepted, *topics.candidates], [*links, *topics.links]
        joined = join_variants(candidates, listed, curation, links)
        lexicon = make_lexicon(joined, rejected, usage, _webmasters(site))
    return SiteModel(joined.entities, lexicon, joined.doubts, joined.forgotten)


def _verdicts(site: Site, threshold: float, usage: Usage) -> tuple[Verdicts, list[Link]]:
    """Each string is judged alone, and then by what it stands for. The user's patterns win."""
    verdicts = _without_pairs(judge(site, threshold, usage))
    acronyms, definitions = settle_acronyms(site, verdicts)
    verdicts |= acronyms | _shortened(verdicts, usage)
    handles, owners = settle_handles(site, verdicts, usage)
    return verdicts | _unowned(site, verdicts) | handles | _patterned(site), definitions + owners


def _without_pairs(verdicts: Verdicts) -> Verdicts:
    """Two full names around a comma are two people, not one with the family name first."""
    people = {text for text, (kind, _) in verdicts.items() if kind == "person" and " " in text}

    def is_pair(text: str) -> bool:
        left, _, right = text.partition(", ")
        return left in people and right in people and f"{right} {left}" not in people

    return {text: verdict for text, verdict in verdicts.items() if not is_pair(text)}


def _shortened(verdicts: Verdicts, usage: Usage) -> Verdicts:
    """Heron is what Project Heron is, and Kestel Subsea what Kestel Subsea Ltd is."""
    cores = {core(text): kind for text, (kind, _) in verdicts.items() if kind and kind != "person"}
    return {
        text: Verdict(cores[text], verdict.sightings)
        for text, verdict in verdicts.items()
        if not verdict.type and text in cores and not all(map(usage.is_everyday, text.split()))
    }


def _unowned(site: Site, verdicts: Verdicts) -> Verdicts:
    """A lone "John" is no one in particular where many people bear that name."""
    people = [text for text, verdict in verdicts.items() if verdict.type == "person"]
    full = {(words[0], words[-1]) for text in people if len(words := text.split()) > 1}
    bearers = Counter(word for name in full for word in name)
    authors = site.counts(Signal.AUTHOR, 1)
    return {
        text: Verdict(None, verdicts[text].sightings)
        for text in people
        if bearers[text] >= _MANY_BEARERS and text not in authors
    }


def _patterned(site: Site) -> Verdicts:
    matches = ((*unpair(joined), n) for joined, n in site.counts(Signal.PATTERN, 1).items())
    return {text: Verdict(cast(EntityType, kind), count) for kind, text, count in matches}


def _webmasters(site: Site) -> Iterator[str]:
    """Those whom the metadata of most of a host's pages names."""
    pages = site.counts(Signal.METADATA_AUTHOR, _FEWEST_FOR_A_WEBMASTER)
    for joined, count in pages.items():
        host, name = unpair(joined)
        if name and 2 * count > pages[pair(host, "")]:
            yield name
