"""How much each page counts: by the user's patterns, and by its age."""

from collections.abc import Mapping
from statistics import median_low

from corder.base.patterns import matches
from corder.base.settings.network import RelationSettings


def page_factors(
    pages: Mapping[int, tuple[str, str]], settings: RelationSettings
) -> dict[int, float]:
    """Given each page's address and date.

    Age is counted back from the newest page's year, so that time passing changes nothing by
    itself. An undated page takes the median year.
    """
    years = [int(date[:4]) for _, date in pages.values() if date] or [0]
    newest, usual = max(years), median_low(years)

    def factor(address: str, date: str) -> float:
        weight = next((r.weight for r in settings.relevance if matches(address, [r.pattern])), 1.0)
        age = newest - (int(date[:4]) if date else usual)
        return float(weight * 0.5 ** (age / settings.half_life)) if settings.half_life else weight

    return {page: factor(*facts) for page, facts in pages.items()}
