"""An acronym is whatever the name that it shortens is."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from corder.extract.evidence import Site
from corder.extract.names.judging import Link, Verdict, Verdicts
from corder.extract.names.shapes import head
from corder.extract.names.signals import Signal, unpair
from corder.extract.variants.things import initials

_SHORTEST_UNDEFINED = 3


def settle_acronyms(site: Site, verdicts: Verdicts) -> tuple[Verdicts, list[Link]]:
    """New verdicts, and each accepted acronym's tie to its name."""
    employers, tools = site.counts(Signal.AFFILIATION, 1), site.counts(Signal.PROJECT_NOUN, 1)
    settled: Verdicts = {}
    links = []
    for acronym, name in sorted(_definitions(site).items()):
        kind, own = verdicts[name].type, verdicts[acronym].type
        # Where the name is rejected, only firm evidence on the acronym itself still counts.
        if not kind and own == "project" and acronym in tools:
            continue
        if not kind and own == "organization" and acronym in employers and head(name) is None:
            kind = own
        settled |= {text: Verdict(kind, verdicts[text].sightings) for text in (acronym, name)}
        links += [(acronym, name)] if kind else []
    return dict(_spelling_organizations(verdicts)) | settled, links


def _definitions(site: Site) -> dict[str, str]:
    """Each acronym's most frequent definition."""
    definitions: dict[str, Counter[str]] = defaultdict(Counter)
    for joined, count in site.counts(Signal.DEFINITION, 1).items():
        acronym, name = unpair(joined)
        definitions[acronym][name] = count
    return {acronym: names.most_common(1)[0][0] for acronym, names in definitions.items()}


def _spelling_organizations(verdicts: Verdicts) -> Iterator[tuple[str, Verdict]]:
    """Undefined acronyms that are the initials of an institute, a company or the like."""
    for text, verdict in verdicts.items():
        if verdict.type == "organization" and head(text) in ("organization", "unit"):
            acronym = initials(text).upper()
            own = verdicts.get(acronym)
            if own and not own.type and len(acronym) >= _SHORTEST_UNDEFINED:
                yield acronym, Verdict("organization", own.sightings)
