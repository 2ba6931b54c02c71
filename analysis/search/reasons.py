"""Why someone is an expert, in a few words: "leads 2 projects, wrote 9 papers, latest 2025"."""

from collections import defaultdict

from corder.extract.fragments import AUTHOR, LEADER, OWNER, PARTICIPANT, REVIEWER, SUBJECT
from corder.store.index import ConcatenatedPages, Places

_MOST_PARTS = 3
_PHRASES = {
    "leads project": ("leads", "project"),
    "leads": ("is the lead in", "document"),
    "own": ("is the subject of", "page"),
    "paper": ("wrote", "paper"),
    "project": ("works on", "project"),
    "team": ("is in the team of", "document"),
    "commit": ("made", "commit"),
    "document": ("wrote", "document"),
    "message": ("wrote", "message"),
    "reviewed commit": ("reviewed", "commit"),
    "reviewed": ("reviewed", "document"),
    "named": ("is named in", "document"),
}
"""The most telling first."""
_KINDS = list(_PHRASES)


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
    parts = [_phrase(kind, len(counted[kind])) for kind in _KINDS if counted[kind]]
    latest = int(pages.years(matches).max(initial=0))
    told = ", ".join([*parts[:_MOST_PARTS], *[f"latest {latest}"] * (latest > 0)])
    return told if is_firm else f"only on related subjects: {told}"


def _kind(role: int, medium: str) -> str:
    if role in (LEADER, PARTICIPANT) and medium == "project":
        return "leads project" if role == LEADER else "project"
    if role == AUTHOR:
        return medium if medium in ("commit", "message") else "document"
    if role == REVIEWER:
        return "reviewed commit" if medium == "commit" else "reviewed"
    return {LEADER: "leads", PARTICIPANT: "team", OWNER: "own", SUBJECT: "own"}.get(role, "named")


def _phrase(kind: str, count: int) -> str:
    verb, noun = _PHRASES[kind]
    return f"{verb} {count:,} {noun}{'s' * (count > 1)}"
