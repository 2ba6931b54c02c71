"""The topics that would leave with one person."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from corder.analysis.report.records import SoleHolder
from corder.analysis.report.scene import Scene
from corder.extract import strength

LEAST_SHARE = 0.75
_LEAST_PASSAGES = 3
_LEAST_DOCUMENTS = 2


def sole_holders(scene: Scene, topics: Iterable[int]) -> list[SoleHolder]:
    """Those of these topics that rest on one person, the best attested first."""
    found = [holder for topic in topics for holder in _sole_holder(scene, topic)]
    return sorted(found, key=lambda h: (-(h.share**2) * h.documents, -h.passages, h.topic))


def varied(holders: Iterable[SoleHolder], each: int) -> Iterator[SoleHolder]:
    """At most `each` topics of one person, so that a prolific writer does not fill the list."""
    seen: Counter[str] = Counter()
    for holder in holders:
        seen[holder.person.id] += 1
        if seen[holder.person.id] <= each:
            yield holder


def _sole_holder(scene: Scene, topic: int) -> Iterator[SoleHolder]:
    subject = scene.ties.subjects[topic]
    if subject.type != "topic" or subject.documents < _LEAST_DOCUMENTS:
        return
    people, sums = scene.holders(topic)
    if not (weights := strength.weights(sums)).any():
        return
    first, *rest = np.lexsort((people, -weights))[:2]
    share, passages = weights[first] / weights.sum(), sums[first, strength.SHARED]
    if share < LEAST_SHARE or passages < _LEAST_PASSAGES:
        return
    person = scene.figure(people[first])
    pages = scene.pages(subject.id) & scene.pages(person.id)
    # A topic that is mostly written of without anyone's name does not rest on the one who has.
    if len(pages) >= max(_LEAST_DOCUMENTS, subject.documents / 2):
        runner_up = scene.ties.people[people[rest[0]]].name if rest else ""
        latest = max(info.date for info in scene.corpus.infos(pages).values())
        counts = (int(passages), len(pages))
        yield SoleHolder(subject.name, person, float(share), *counts, runner_up, latest)
