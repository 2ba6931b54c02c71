"""The topics that would leave with one person."""

from collections import Counter
from collections.abc import Iterable, Iterator

from corder.analysis.communities.matrices import Matrix, ranked
from corder.analysis.report.context import ReportContext
from corder.analysis.report.records import SoleExpert

LEAST_SHARE = 0.7
_LEAST_MENTIONS = 3
_LEAST_DOCUMENTS = 2


def sole_holders(context: ReportContext) -> list[SoleExpert]:
    """The best attested first."""
    by_topic = context.credit.T.tocsr()
    topics = (by_topic.sum(axis=1) >= _LEAST_MENTIONS).nonzero()[0]
    found = [holder for topic in topics for holder in _sole_holder(context, by_topic, topic)]
    return sorted(found, key=lambda h: (-(h.share**2) * h.documents * h.mentions, h.topic))


def varied(holders: Iterable[SoleExpert], each: int) -> Iterator[SoleExpert]:
    """At most `each` topics of one person, so that a prolific writer does not fill the list."""
    seen: Counter[str] = Counter()
    for holder in holders:
        seen[holder.person.id] += 1
        if seen[holder.person.id] <= each:
            yield holder


def _sole_holder(context: ReportContext, by_topic: Matrix, topic: int) -> Iterator[SoleExpert]:
    (first, mentions), *rest = ranked(by_topic, topic)
    share = mentions / (mentions + sum(amount for _, amount in rest))
    if share < LEAST_SHARE or mentions < _LEAST_MENTIONS:
        return
    subject, person = context.ties.subjects[topic], context.person_ref(first)
    pages = context.pages(subject.id) & context.pages(person.id)
    # A topic that is mostly written of without this person does not rest on them.
    if len(pages) >= max(_LEAST_DOCUMENTS, subject.documents / 2):
        runner_up = context.ties.people[rest[0][0]].name if rest else ""
        latest = max(info.date for info in context.corpus.infos(pages).values())
        yield SoleExpert(
            subject.name, person, share, round(mentions), len(pages), runner_up, latest
        )
