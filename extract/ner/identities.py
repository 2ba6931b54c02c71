"""Who is who by what records say of their people: an ORCID iD, a mail address or an account."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from corder.crawler.readers.authors import identities_of
from corder.extract.ner.casing import is_coined
from corder.extract.ner.classifier import Link
from corder.extract.ner.context import Observation
from corder.extract.ner.shapes import author_name, is_full_name
from corder.extract.ner.signals import Signal, pair, unpair
from corder.extract.page import Page
from corder.extract.resolution.person_names import parse_person
from corder.extract.resolution.records import ListedName
from corder.extract.site_stats import SiteStats
from corder.text.words import name_key

_WITH_ACCOUNTS = ("commit", "wiki", "message")
"""Here an author of one word is someone's account."""


def identity_signals(page: Page) -> Iterator[Observation]:
    profiled = identities_of(page.profile.name, page.profile.email) if page.profile else ()
    for written, identity in (*page.identities, *profiled):
        name = author_name(written)
        if identity.startswith("@") and is_full_name(name):
            yield Signal.ACCOUNT, pair(identity[1:], name)
        elif name:
            yield Signal.IDENTITY, pair(identity, name)
    if page.medium in _WITH_ACCOUNTS:
        names = map(author_name, (*page.authors, *page.reviewers))
        yield from ((Signal.LINKED_HANDLE, name) for name in names if _is_account(name))


def same_people(
    site: SiteStats, listed: Sequence[ListedName], people: Collection[str]
) -> Iterator[Link]:
    """Pairs of names that have one ORCID iD, or one address and something else in common.

    An address alone is not enough, since teams share one and people commit for each other.
    """
    bearers = defaultdict(set)
    # An account that is a part of several names may already be joined to someone else.
    parts = Counter(part for name in people if " " in name for part in name_key(name).split())
    for identity, name in map(unpair, site.counts(Signal.IDENTITY, 1)):
        if name in people and (" " in name or parts[name_key(name)] < 2):
            bearers[identity].add(name)
    for row in listed:
        for _, identity in identities_of(row.name, row.email):
            bearers[identity].add(row.name)
    for identity, names in sorted(bearers.items()):
        *others, fullest = sorted(names, key=lambda name: (" " in name, len(name), name))
        alike = [name for name in others if _is_orcid(identity) or _may_be_one(name, fullest)]
        # An account belongs to nobody in particular at an address that several people use.
        yield from ((name, fullest) for name in alike if " " in name or alike == others)


def namesakes_by_orcid(site: SiteStats) -> Iterator[ListedName]:
    """A row for each of the people who have one full name and different iDs."""
    bearers: dict[str, dict[str, str]] = defaultdict(dict)
    for identity, name in map(unpair, site.counts(Signal.IDENTITY, 1)):
        if _is_orcid(identity) and (parsed := parse_person(name)).is_full:
            bearers[parsed.key][identity] = " ".join(parsed.written)
    for ids in bearers.values():
        if len(ids) > 1:
            yield from (ListedName("person", name, homepage=id) for id, name in ids.items())


def _is_orcid(identity: str) -> bool:
    return identity.startswith("https://")


def _is_account(name: str) -> bool:
    return len(name) > 2 and " " not in name and is_coined(name)


def _may_be_one(name: str, fullest: str) -> bool:
    """Whether it is an account, or has the same words, or the same given name."""
    words, others = (set(name_key(one).split()) for one in (name, fullest))
    is_called_so = parse_person(name).given == parse_person(fullest).given
    return " " not in name or words <= others or is_called_so
