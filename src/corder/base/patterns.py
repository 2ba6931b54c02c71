"""The one kind of address pattern that settings use."""

import re
from collections.abc import Iterable
from functools import cache


def matches(address: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern occurs anywhere in a URL or path.

    `*` stands for any text and a final `$` for the end, as in robots.txt.
    """
    return any(_compiled(pattern).search(address) for pattern in patterns)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = map(re.escape, pattern.removesuffix("$").strip("*").split("*"))
    anchored = pattern.endswith("$") and not pattern.endswith("*$")
    return re.compile(".*".join(parts) + ("$" if anchored else ""))
