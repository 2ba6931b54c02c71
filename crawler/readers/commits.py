"""A commit as a record: its people, its subject, its message and its paths."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from corder.base.packing import fingerprint
from corder.crawler.readers.authors import identities_of, is_robot
from corder.crawler.readers.records import Record

LOG_FORMAT = "%x00%H%x00%aN <%aE>%x00%aI%x00%B%x00"
"""With the paths after it, that gives the fields of `Commit`. None of them can hold a NUL."""
MOST_PATHS = 100
"""A commit that touches more is a reformatting, a rename or an import, and shows no knowledge."""

_LONGEST_MESSAGE = 10_000
_CONTACT = r"([^<>\n]{1,200} <[^<>\n]{0,200}>)"
_CO_AUTHOR = re.compile(rf"^Co-(?:authored|developed)-by: *{_CONTACT}", re.I | re.M)
_REVIEWER = re.compile(rf"^(?:Reviewed|Acked|Approved|Signed-off)-by: *{_CONTACT}", re.I | re.M)
_TRAILER = re.compile(
    r"^(?:[\w-]+-(?:by|id|on|to)|Cc|Fixes|Link|Closes|Refs|Bugzilla ID|git-svn-id): .*\n?"
    r"|^\(cherry picked from .*\n?",
    re.I | re.M,
)


class Commit(NamedTuple):
    id: str
    author: str
    time: str
    message: str
    paths: str


def parse_log(output: str) -> list[Commit]:
    fields, size = output.split("\0")[1:], len(Commit._fields)
    return [Commit(*fields[at : at + size]) for at in range(0, len(fields), size)]


def contacts(commit: Commit) -> Iterator[str]:
    """The people in its trailers, each as "Name <address>"."""
    return (found for kind in (_CO_AUTHOR, _REVIEWER) for found in kind.findall(commit.message))


def as_record(
    commit: Commit, mailmap: Mapping[str, str], repository: str, url: str
) -> Record | None:
    """Its record, or None for a robot's commit and a sweeping one."""

    def people(pattern: re.Pattern[str]) -> list[str]:
        mapped = (mailmap.get(one, one) for one in pattern.findall(commit.message))
        return [one for one in mapped if not is_robot(one)]

    paths = tuple(filter(None, commit.paths.split("\n")))
    if len(paths) > MOST_PATHS or is_robot(commit.author):
        return None
    writing, reviewing = [commit.author, *people(_CO_AUTHOR)], people(_REVIEWER)
    authors = tuple(dict.fromkeys(map(_name, writing)))
    subject, _, body = commit.message.strip().partition("\n")
    # A rebase keeps these two, so the commit stays the same document.
    key = fingerprint(f"{commit.time} {subject}")
    return Record(
        f"{repository}@{key:016x}",
        url,
        title=subject[:_LONGEST_MESSAGE],
        text=_TRAILER.sub("", body)[:_LONGEST_MESSAGE].strip(),
        date=commit.time[:10],
        authors=authors,
        medium="commit",
        reviewers=tuple(
            name for name in dict.fromkeys(map(_name, reviewing)) if name not in authors
        ),
        identities=tuple(
            dict.fromkeys(
                identity
                for contact in (*writing, *reviewing)
                for identity in identities_of(_name(contact), contact.rpartition("<")[2][:-1])
            )
        ),
        paths=paths,
    )


def _name(contact: str) -> str:
    return contact.rpartition("<")[0].strip(' "')
