"""Equations 7 to 13 of "Knowledge Discovery in Web-Directories", by Debnath and others."""

from collections.abc import Iterable, Mapping
from math import hypot, log

from corder.analysis.terms.records import Window


def sentence_weights(holds_query: Iterable[bool], window: Window) -> list[float]:
    """W for each sentence of one document, and 0 outside every window (equations 7 and 8).

    Where windows overlap, the nearer query gives the larger weight, and that one counts.

    >>> sentence_weights([False, True, False, False, False], Window())
    [0.0, 1.0, 0.5, 0.25, 0.0]
    """
    weights, last = [], None
    for position, holds in enumerate(holds_query):
        last = position if holds else last
        weight = 0.0 if last is None else float(window.tau ** (position - last))
        weights.append(weight if weight >= window.epsilon else 0.0)
    return weights


def significance(
    frequencies: Mapping[str, float], outside: Mapping[str, int], sentences: int
) -> dict[str, float]:
    """ptf / |ptf| * log(N / (n + 1)) for each term (equation 9).

    `frequencies` holds tf, `outside` the sentences outside every window that hold a term, and
    `sentences` is N. Dividing tf by its largest value cancels out, so it is not done. The paper
    divides by n itself, which is 0 for half of the terms.
    """
    length = hypot(*frequencies.values())
    return {
        term: tf / length * log(sentences / (outside.get(term, 0) + 1))
        for term, tf in frequencies.items()
    }
