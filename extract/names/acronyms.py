"""An acronym is whatever the name that it shortens is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from corder.extract.evidence import Site
from corder.extract.names.judging import Verdict
from corder.extract.names.shapes import head, initials
from corder.extract.names.signals import Signal, unpair

_SHORTEST_UNDEFINED = 3


def expand_acronyms(site: Site, verdicts: Mapping[str, Verdict]) -> dict[str, str]:
    """Acronym -> its most frequent definition, or else the one organization with its initials."""
    definitions: dict[str, Counter[str]] = defaultdict(Counter)
    for joined, count in site.counts(Signal.DEFINITION, 1).items():
        acronym, name = unpair(joined)
        definitions[acronym][name] = count
    defined = {acronym: names.most_common(1)[0][0] for acronym, names in definitions.items()}
    return dict(_by_initials(verdicts)) | defined


def _by_initials(verdicts: Mapping[str, Verdict]) -> Iterator[tuple[str, str]]:
    names: dict[str, list[str]] = defaultdict(list)
    for text, verdict in verdicts.items():
        if verdict.type == "organization" and head(text):
            names[initials(text)].append(text)
    for acronym, fitting in names.items():
        seen = acronym in verdicts and verdicts[acronym].type != "project"
        if seen and len(fitting) == 1 and len(acronym) >= _SHORTEST_UNDEFINED:
            yield acronym, fitting[0]
