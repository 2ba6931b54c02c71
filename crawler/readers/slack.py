"""Slack's export. Only the channels that `channels.json` lists are opened: the public ones."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from html import unescape
from typing import Any, BinaryIO

from corder.base.errors import UnreadableError
from corder.crawler.documents import Fetched
from corder.crawler.readers.authors import identities_of
from corder.crawler.readers.formats import PROBLEM, whole_text
from corder.crawler.readers.records import Record

INDEX = "channels.json"
FEWEST_WORDS = 4
"""A shorter message, such as "thanks, will do", says nothing of what anyone knows."""

Open = Callable[[str], BinaryIO]
_DAY = re.compile(r"(.*/)?[^/]+/\d{4}-\d\d-\d\d\.json")
_PEOPLES_OWN = (None, "thread_broadcast", "file_share", "me_message")
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>|```.*?```|:[a-z][\w+-]*:|[*`]", re.DOTALL)
_LONGEST_OPENING = 120


def export_folders(names: Collection[str]) -> tuple[str, ...]:
    """The start of the names of the files in each export among these."""
    with_days = {found[1] or "" for found in map(_DAY.fullmatch, names) if found}
    return tuple(sorted(folder for folder in with_days if f"{folder}{INDEX}" in names))


def is_messages(content: object) -> bool:
    """Whether a JSON file holds a day of some conversation, which may be a private one."""
    first = content[:5] if isinstance(content, list) else []
    return any(
        isinstance(one, dict) and one.get("type") == "message" and "ts" in one for one in first
    )


def split_export(folder: str, names: Iterable[str], open: Open) -> Iterator[Fetched]:
    days: dict[str, list[str]] = {}
    for name in sorted(names):
        days.setdefault(name.removeprefix(folder).rpartition("/")[0], []).append(name)
    listed = _items(open, f"{folder}users.json") if f"{folder}users.json" in days[""] else []
    users = {str(user.get("id")): user for user in listed}
    for channel in _items(open, f"{folder}{INDEX}"):
        is_public = not any(map(channel.get, ("is_private", "is_im", "is_mpim")))
        reader = _Channel(folder, channel, users)
        for name in filter(_DAY.fullmatch, days.get(reader.name, ()) if is_public else ()):
            try:
                yield from [one.as_fetched() for one in reader.records(_items(open, name))]
            except UnreadableError as error:
                yield Fetched(name, PROBLEM, str(error).encode())
            except (AttributeError, TypeError, ValueError, OverflowError, OSError):
                yield Fetched(name, PROBLEM, b"not a day of Slack's messages. Export it again.")


class _Channel:
    def __init__(self, folder: str, channel: Mapping[str, Any], users: Mapping[str, Any]) -> None:
        self.name, self._id = str(channel.get("name")), channel.get("id")
        self._folder, self._users = folder, users
        self._openings: dict[str, str] = {}

    def records(self, messages: Iterable[Mapping[str, Any]]) -> Iterator[Record]:
        """A record for each message. A reply is headed by the start of its thread."""
        for message in messages:
            time, user = str(message.get("ts")), self._user(message)
            text = unescape(_MARKUP.sub(self._plain, message.get("text") or "")).strip()
            opening = self._openings.get(message.get("thread_ts") or "")
            if message.get("thread_ts") == time:
                self._openings[time] = " ".join(text[:_LONGEST_OPENING].split())
            is_own = message.get("subtype") in _PEOPLES_OWN and not message.get("bot_id")
            if is_own and user and len(text.split()) >= FEWEST_WORDS:
                name, address = _name(user), user.get("profile", {}).get("email") or ""
                yield Record(
                    f"{self._folder}{self.name}#{time}",
                    f"https://slack.com/archives/{self._id}/p{time.replace('.', '')}",
                    f"#{self.name}: {opening}" if opening else f"#{self.name}",
                    text.encode(errors="ignore").decode(),
                    date=datetime.fromtimestamp(float(time), UTC).date().isoformat(),
                    authors=(name,),
                    medium="message",
                    identities=identities_of(name, address),
                )

    def _user(self, message: Mapping[str, Any]) -> Mapping[str, Any]:
        """Its writer, or nothing for a robot."""
        user = self._users.get(message.get("user") or "") or {
            "profile": message.get("user_profile") or {}
        }
        return user if _name(user) and not user.get("is_bot") and _name(user) != "Slackbot" else {}

    def _plain(self, found: re.Match[str]) -> str:
        sign, target, shown = found.groups()
        if sign == "@":
            return _name(self._users.get(target, {})) or shown or ""
        return "" if sign == "!" else shown or ""


def _name(user: Mapping[str, Any]) -> str:
    profile = user.get("profile") or {}
    return str(profile.get("real_name") or user.get("real_name") or user.get("name") or "")


def _items(open: Open, name: str) -> list[dict[str, Any]]:
    try:
        with open(name) as stream:
            items = json.loads(whole_text(stream, ""), strict=False)
    except (ValueError, RecursionError):
        items = None
    if not isinstance(items, list):
        raise UnreadableError(
            f"{name.rpartition('/')[2]} is not as Slack writes it. Export it again."
        )
    return [item for item in items if isinstance(item, dict)]
