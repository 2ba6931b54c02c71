"""Between the passes: decide from the whole site's evidence which strings are whose names."""

from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct

from corder.base.entities import Entity, EntityType
from corder.base.progress import Progress
from corder.base.settings import Settings
from corder.extract.curation import Curation
from corder.extract.evidence import Site
from corder.extract.lists.records import ListedName
from corder.extract.names.acronyms import expand_acronyms
from corder.extract.names.casing import Usage
from corder.extract.names.forms import make_lexicon
from corder.extract.names.handles import learn_handles, tie_handles
from corder.extract.names.judging import Verdict, judge
from corder.extract.names.lexicon import Lexicon
from corder.extract.names.signals import Signal, unpair
from corder.extract.topics.discover import discover_topics
from corder.extract.variants.join import Candidate, Doubt, join_variants

_FEWEST_FOR_A_WEBMASTER = 3


class SiteModel(Struct, frozen=True):
    entities: dict[str, Entity]
    lexicon: Lexicon
    doubts: tuple[Doubt, ...]


def learn(
    site: Site,
    settings: Settings,
    listed: Sequence[ListedName],
    curation: Curation,
    progress: Progress,
) -> SiteModel:
    topics = discover_topics(site, settings.topics, progress)
    with progress.task("Learning names"):
        usage = Usage(site.counts(Signal.LOWER_CASE, 1))
        verdicts = judge(site, settings.names.threshold, usage)
        links = [*_add_acronyms(site, verdicts), *_add_handles(site, verdicts)]
        verdicts |= _by_patterns(site)
        names = [Candidate(text, kind, count) for text, (kind, count) in verdicts.items() if kind]
        joined = join_variants(
            [*names, *topics.candidates], listed, curation, [*links, *topics.links]
        )
        rejected = [text for text, verdict in verdicts.items() if not verdict.type]
        lexicon = make_lexicon(joined, rejected, usage, _webmasters(site))
    return SiteModel(joined.entities, lexicon, tuple(joined.doubts))


def _add_acronyms(site: Site, verdicts: dict[str, Verdict]) -> list[tuple[str, str]]:
    links = []
    for acronym, name in sorted(expand_acronyms(site, verdicts).items()):
        kind = verdicts[name].type
        if verdicts[acronym].type == "project" and not kind:
            continue
        verdicts[acronym] = Verdict(kind, verdicts[acronym].sightings)
        links += [(acronym, name)] if kind else []
    return links


def _add_handles(site: Site, verdicts: dict[str, Verdict]) -> list[tuple[str, str]]:
    people = {text: None for text, verdict in verdicts.items() if verdict.type == "person"}
    others = [text for text, verdict in verdicts.items() if verdict.type and text not in people]
    handles = learn_handles(site, others)
    owners = tie_handles(site, handles, people)
    verdicts |= {name: Verdict("person", handles[name] or 1) for name in (*handles, *owners)}
    return sorted(owners.items())


def _by_patterns(site: Site) -> dict[str, Verdict]:
    matches = ((*unpair(joined), count) for joined, count in site.counts(Signal.PATTERN, 1).items())
    return {text: Verdict(cast(EntityType, kind), count) for kind, text, count in matches}


def _webmasters(site: Site) -> Iterator[str]:
    pages = site.counts(Signal.METADATA_AUTHOR, _FEWEST_FOR_A_WEBMASTER)
    for joined, count in pages.items():
        host, name = unpair(joined)
        if name and 2 * count > pages[f"{host}\t"]:
            yield name
