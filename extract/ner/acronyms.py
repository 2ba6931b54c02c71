"""An acronym is whatever the name that it shortens is."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from corder.extract.ner.classifier import Link, Predictions, TypePrediction
from corder.extract.ner.shapes import head
from corder.extract.ner.signals import Signal, unpair
from corder.extract.site_stats import SiteStats
from corder.text.acronyms import initials

_SHORTEST_UNDEFINED = 3


def classify_acronyms(site: SiteStats, predictions: Predictions) -> tuple[Predictions, list[Link]]:
    """New verdicts, and each accepted acronym's tie to its name."""
    employers, tools = site.counts(Signal.AFFILIATION, 1), site.counts(Signal.PROJECT_NOUN, 1)
    settled: Predictions = {}
    links = []
    for acronym, name in sorted(_definitions(site).items()):
        kind, own = predictions[name].type, predictions[acronym].type
        # Where the name is rejected, only firm evidence on the acronym itself still counts.
        if not kind and own == "project" and acronym in tools:
            continue
        if not kind and own == "organization" and acronym in employers and head(name) is None:
            kind = own
        settled |= {
            text: TypePrediction(kind, predictions[text].occurrences) for text in (acronym, name)
        }
        links += [(acronym, name)] if kind else []
    return dict(_spelling_organizations(predictions)) | settled, links


def _definitions(site: SiteStats) -> dict[str, str]:
    """Each acronym's most frequent definition."""
    definitions: dict[str, Counter[str]] = defaultdict(Counter)
    for joined, count in site.counts(Signal.DEFINITION, 1).items():
        acronym, name = unpair(joined)
        definitions[acronym][name] = count
    return {acronym: names.most_common(1)[0][0] for acronym, names in definitions.items()}


def _spelling_organizations(predictions: Predictions) -> Iterator[tuple[str, TypePrediction]]:
    """Undefined acronyms that are the initials of an institute, a company or the like."""
    for text, prediction in predictions.items():
        if prediction.type == "organization" and head(text) in ("organization", "unit"):
            acronym = initials(text).upper()
            own = predictions.get(acronym)
            if own and not own.type and len(acronym) >= _SHORTEST_UNDEFINED:
                yield acronym, TypePrediction("organization", own.occurrences)
