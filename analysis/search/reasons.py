"""Why someone is an expert, in a few words: "leads 2 projects, wrote 9 papers, latest 2025"."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from corder.extract.fragments import AUTHOR, LEADER, OWNER, PARTICIPANT, REVIEWER, SUBJECT, TEXT
from corder.store.facts import Statement
from corder.store.index import ConcatenatedPages, Places

_MOST_PARTS = 3
_PHRASES = {
    "leads project": "leads {} project{}",
    "leads": "led {} work{}",
    "paper": "wrote {} paper{}",
    "own": "has it on {} page{} about them",
    "project": "works on {} project{}",
    "team": "took part in {} work{}",
    "commit": "made {} commit{}",
    "document": "wrote {} document{}",
    "message": "wrote {} message{}",
    "reviewed commit": "reviewed {} commit{}",
    "reviewed": "reviewed {} document{}",
    "named": "is named with it in {} document{}",
}
"""The most telling first."""
_KINDS = list(_PHRASES)
_PARTS = {
    "leader": LEADER,
    "owner": OWNER,
    "participant": PARTICIPANT,
    "author": AUTHOR,
    "subject": SUBJECT,
}


def reason(pages: ConcatenatedPages, mentions: Places, matches: Places, is_firm: bool) -> str:
    """What these mentions of one person come to. A document counts once, in their chief role."""
    chief: dict[int, int] = {}
    counted = defaultdict(set)
    at = pages.mention_pages[mentions].tolist()
    roles, works = (pages.mentions[name][mentions].tolist() for name in ("role", "work"))
    for page, role, work in zip(at, roles, works, strict=True):
        if work and role != REVIEWER:
            counted["paper"].add(work)
        else:
            rank = _KINDS.index(_kind(role, pages.media[page]))
            chief[page] = min(rank, chief.get(page, rank))
    for page, rank in chief.items():
        counted[_KINDS[rank]].add(page)
    counts = {kind: len(found) for kind, found in counted.items()}
    told = _worded(counts, int(pages.years(matches).max(initial=0)), _MOST_PARTS)
    return told if is_firm else f"only on related subjects: {told}"


def reason_from(works: Sequence[Statement], media: Mapping[int, str]) -> str:
    """What one person's works on a topic come to. `media` has the medium of each one's page."""
    kinds = (
        "paper" if work.part == "paper" else _kind(_PARTS.get(work.part, TEXT), media[work.page])
        for work in works
    )
    return _worded(Counter(kinds), max(work.year for work in works), len(_KINDS))


def _kind(role: int, medium: str) -> str:
    if role in (LEADER, PARTICIPANT) and medium == "project":
        return "leads project" if role == LEADER else "project"
    if role == AUTHOR:
        return medium if medium in ("commit", "message") else "document"
    if role == REVIEWER:
        return "reviewed commit" if medium == "commit" else "reviewed"
    return {LEADER: "leads", PARTICIPANT: "team", OWNER: "own", SUBJECT: "own"}.get(role, "named")


def _worded(counts: Mapping[str, int], latest: int, most: int) -> str:
    found = ((_PHRASES[kind], counts[kind]) for kind in _KINDS if kind in counts)
    parts = [phrase.format(f"{count:,}", "s" * (count > 1)) for phrase, count in found]
    return ", ".join([*parts[:most], *[f"latest {latest}"] * (latest > 0)])
