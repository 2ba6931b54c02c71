"""Dates as people write them, read without guessing."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from corder.crawler.readers.formats import path_of
from corder.text.wordlists import ANY_LANGUAGE, word_lines
from corder.text.words import fold

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_IN_ADDRESS = re.compile(
    r"(?<![^/_ -])((?:19[89]|20\d)\d)"
    r"(?:-(\d\d)-(\d\d)(?![^/_. -])|/(0[1-9]|1[0-2])/(?:(\d\d)(?![^/.]))?)"
)
# Templates and databases write 0001-01-01 or 1000-01-01 for a missing date.
_NO_YEAR = 1000
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_OTHER_MONTHS = {
    spelling: number
    for line in word_lines("months", ANY_LANGUAGE)
    for number, name in enumerate(line, 1)
    for spelling in (name, fold(name))
}
_OTHER_MONTH = rf"(?i:{'|'.join(sorted(_OTHER_MONTHS, reverse=True))})"
# "1er mars 2024", "3. März 2024", "3 de marzo de 2024" and "março de 2024".
_OTHER_DATE = re.compile(
    rf"(?:\b(\d\d?)(?:er|[.º°])? (?:de )?)?\b({_OTHER_MONTH}),? (?:del? )?(\d{{4}})"
)
WRITTEN_DATE = re.compile(
    rf"\b(?:{_MONTH} {_DAY},? \d{{4}}|{_DAY} {_MONTH},? \d{{4}}|\d{{4}}-\d\d-\d\d"
    rf"|\d\d?(?:er|[.º°])? (?:de )?{_OTHER_MONTH},? (?:del? )?\d{{4}})\b"
)


def readings(text: str) -> tuple[str, ...]:
    """The ISO dates that a text can mean: none, one, or the day-first and the month-first one.

    A missing day or month is the first. The day is the writer's own, whatever the time zone.
    """
    text = text.strip()
    if match := _YEAR_FIRST.match(text):
        found = [_iso(*map(int, match.groups()))]
    elif match := _YEAR_LAST.search(text):
        found = _both_orders(match)
    elif re.fullmatch(r"\d{1,14}(\.\d+)?", text):
        found = [_from_number(text.partition(".")[0])]
    else:
        found = [_from_words(text)]
    return tuple(dict.fromkeys(filter(None, found)))


def sure_date(text: str) -> str:
    """The one ISO date that a text means, or nothing."""
    found = readings(text)
    return found[0] if len(found) == 1 else ""


def shows_day_first(text: str) -> bool | None:
    """True for 31/01/2024, False for 01/31/2024, and None for a date that shows neither order."""
    match = _YEAR_LAST.search(text)
    if not match or match[2] == "." or _YEAR_FIRST.match(text.strip()):
        return None
    first, second = int(match[1]), int(match[3])
    return first > 12 if max(first, second) > 12 else None


def date_in_address(address: str) -> str:
    """The date in `/2024/03/01/post`, `/2024/03/post` or `2024-03-01-post.md`."""
    match = _IN_ADDRESS.search(path_of(address))
    if not match:
        return ""
    return _iso(int(match[1]), int(match[2] or match[4]), int(match[3] or match[5] or 1))


def _iso(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat() if year > _NO_YEAR else ""
    except ValueError:
        return ""


def _both_orders(match: re.Match[str]) -> list[str]:
    first, second, year = int(match[1]), int(match[3]), _full_year(int(match[4]))
    day_first, month_first = _iso(year, second, first), _iso(year, first, second)
    # Wherever dates are written with dots, the day comes first.
    return [day_first or month_first] if match[2] == "." else [day_first, month_first]


def _full_year(year: int) -> int:
    """Two digits are read as POSIX reads them, which does not depend on today's date."""
    return year if year > 99 else year + (1900 if year > 68 else 2000)


def _from_number(digits: str) -> str:
    """A year, a spreadsheet's day number, a date without dashes, or Unix time."""
    match len(digits):
        case 4:
            return _iso(int(digits), 1, 1)
        case 5:
            return (date(1899, 12, 30) + timedelta(days=int(digits))).isoformat()
        case 8 | 14:
            return _iso(int(digits[:4]), int(digits[4:6]), int(digits[6:8]))
        case 9 | 10 | 12 | 13:
            seconds = int(digits) // (1000 if len(digits) > 10 else 1)
            return (date(1970, 1, 1) + timedelta(seconds=seconds)).isoformat()
    return ""


@lru_cache(maxsize=4096)
def _from_words(text: str) -> str:
    if len(text) > 80 or not re.search(r"\d{4}|[a-z]\W\d\d$", text):
        return ""
    # In "3rd April 2024" the pattern sees no day, so one without a day must be the whole text.
    if (other := _OTHER_DATE.search(text)) and (other[1] or not other.start()):
        return _iso(int(other[3]), _OTHER_MONTHS[fold(other[2])], int(other[1] or 1))
    from dateutil import parser

    with suppress(ValueError, OverflowError):
        # The default's year shows whether the text gave one.
        parsed = parser.parse(text, default=datetime(_NO_YEAR, 1, 1), ignoretz=True)
        year = parsed.year if str(parsed.year) in text else _full_year(parsed.year % 100)
        return _iso(year, parsed.month, parsed.day) if parsed.year > _NO_YEAR else ""
    return ""
