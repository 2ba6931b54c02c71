"""Given names and their familiar forms."""

from collections import defaultdict
from functools import cache


@cache
def familiar_forms() -> dict[str, tuple[str, ...]]:
    """Robert -> Bob and Rob, and back again. Every known given name has an entry."""
    from nicknames import NickNamer

    forms: dict[str, list[str]] = defaultdict(list)
    for formal, nicknames in sorted(NickNamer().nickname_lookup.items()):
        forms.setdefault(formal, [])
        for nickname in sorted(nicknames):
            forms.setdefault(nickname, [])
            if _is_plain(nickname, formal, nicknames):
                forms[formal].append(nickname)
                forms[nickname].append(formal)
    return {name: tuple(others) for name, others in forms.items()}


def _is_plain(nickname: str, formal: str, others: set[str]) -> bool:
    """The table is made for genealogy and pairs Robert with Bill. Keep clippings and rhymes."""
    if len(nickname) >= len(formal) or len(nickname) < 2:
        return False
    if formal in (f"{nickname}a", f"{nickname}e") and len(nickname) > 3:
        return False  # Daniel is not short for Daniela.
    clippings = (other for other in others if other[0] == formal[0])
    rhymes = any(nickname[1:] in (clipping, clipping[1:]) for clipping in clippings)
    return rhymes or nickname in formal or nickname in formal.replace("th", "t")
