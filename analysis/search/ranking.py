"""Our own ranking of people. Two kinds of evidence are scaled to 1 for the best, and added.

Nearness. Each match is shared among the names around it:

    pull  = 1 / (1 + (words + 80 * blocks + 160 * headings between them) / 40) ** 2
    share = the match's weight * pull / (1 + the sum of the pulls on that match)
    near  = the sum over pages of sqrt(the person's shares there), over mentions ** 0.25

So a long list of names gains no more than one name, and ten pages say more than one page that says
it ten times. A match is shared only within its entry. Whoever a page is the record or the profile
of has a pull on every match in it, and a match in its title counts in full for each author.

Presence. Everyone on a page whom a match can reach gains the square of its BM25 score:

    present = the sum over pages of BM25 ** 2, over mentions ** 0.3

`mentions` counts all of the person's mentions, so that a specialist beats someone who is named
everywhere. `small_records` adds commits and messages.
docs/experts.md gives what each ingredient gains.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from corder.analysis.search.matching import Matches, Search
from corder.analysis.search.query import Phrase, Plain, evaluate
from corder.analysis.search.retrieval import phrases_of
from corder.analysis.search.small_records import record_credits, record_gains
from corder.analysis.search.votes import Candidate, Votes, spread, strongest, summed
from corder.extract.fragments import AUTHOR, PERSON, REVIEWER, TEXT, is_in_team, reach
from corder.extract.page import WHOLE_PAGE
from corder.store.index import ConcatenatedPages, Flags, Places, Scores

REACH, BLOCK_GAP, HEADING_GAP = 40, 80, 160
NEIGHBOURS = 20
"""The names on either side of a match that can share it."""
PAGE_PULLS = np.array([0, 0, 0.5, 2, 1, 0, 3])
"""The pull on every match of a page: text, author, subject, participant, owner, reviewer, leader.

Several on one page share it.
"""
PRESENCES = np.array([1, 1, 1, 2, 2, 0.5, 3])
"""What presence on a page counts, by role."""
IN_A_LIST = 0.5
"""What a name in a list item or a table row counts."""
MANY_AUTHORS = 10
"""Beyond so many, a page's authors share the credit for it."""
STRICTNESS = 3
"""How little one word of a query makes up for another: see `Search.blend`."""
PAGE_POWER = 0.5
PRESENCE = 0.5
"""Its weight beside nearness."""
PROXIMITY_PRIOR_POWER, PRESENCE_PRIOR_POWER = 0.25, 0.3
# Added to everyone's mentions, because a single one makes no specialist.
ASSUMED_MENTIONS = 2


@dataclass(frozen=True)
class _Shares:
    """A row for each match and name that pull on each other."""

    mentions: Places
    places: Places
    amounts: Scores
    is_firm: Flags


def proximity_scores(search: Search, people: Mapping[int, Candidate]) -> Votes:
    concatenated = search.concatenated
    rows = np.flatnonzero(concatenated.mentions["type"] == PERSON)
    rows = rows[concatenated.mention_places[rows].argsort(kind="stable")]
    shares = {
        phrase: _shares(concatenated, rows, found) for phrase, found in search.matches.items()
    }
    near, credits = _proximity(search, rows, shares), record_credits(search, rows)
    entities, person_of = np.unique(concatenated.mentions["entity"][rows], return_inverse=True)
    pairs, pair_of = np.unique(
        person_of << 32 | concatenated.mention_pages[rows], return_inverse=True
    )
    persons, pages = pairs >> 32, pairs & 0xFFFFFFFF
    counts = [(people[n].mentions, people[n].small_records) for n in entities.tolist()]
    mentions, records = np.array(counts, np.int64).reshape(-1, 2).T
    presence = _presence(search, rows, near)
    counted = (credits == 0) & _is_first_listing(concatenated, rows, near + presence)
    present = (presence * counted)[strongest(pair_of, presence * counted)]
    nearness = np.bincount(pair_of, near * counted, len(pairs)).astype(float)
    gains = _gains(search, persons, pages, nearness, present, mentions)
    credited = credits[strongest(pair_of, credits)]
    gains += record_gains(search, persons, pages, credited, records[persons])
    # A byline or a page of their own shows more than a name that stands far from every match.
    is_implied = concatenated.mentions["role"][rows] != TEXT
    worth = near * (credits == 0) + credits + 1e-3 * is_implied + 1e-9 * presence
    strengths = gains[pair_of] * worth / worth[strongest(pair_of, worth)][pair_of].clip(1e-12)
    is_firm = _is_firm(search, rows, shares, presence + credits > 0)
    matches = _tied_matches(search, rows, shares)
    return Votes.of(rows, matches, strengths, is_firm, *summed(entities[persons], gains))


def _is_firm(
    search: Search, rows: Places, shares: Mapping[Phrase, _Shares], is_present: Flags
) -> Flags:
    """Whether all of the query reaches each mention. For a byline, its page must have it all."""
    pages = search.concatenated.mention_pages[rows]
    roles = search.concatenated.mentions["role"][rows]
    has_whole_page = is_present & ((roles == AUTHOR) | (roles == REVIEWER))

    def reached(phrase: Phrase) -> Flags:
        found, own = search.matches[phrase], shares[phrase]
        is_near = np.bincount(own.mentions, own.is_firm, len(rows)) > 0
        is_on_page = search.headed[phrase].copy()
        is_on_page[found.pages[found.is_firm]] = True
        is_titled = is_present & (roles != TEXT) & search.headed[phrase][pages]
        return np.asarray(is_near | is_titled | (has_whole_page & is_on_page[pages]))

    def has(part: Phrase | Plain) -> Flags:
        whole, *singles = map(reached, phrases_of(part))
        return whole | np.all(singles, axis=0) if singles else whole

    return np.asarray(evaluate(search.query, has))


def _is_first_listing(concatenated: ConcatenatedPages, rows: Places, worth: Scores) -> Flags:
    """False for each mention but the best of a person in one work, however often that is listed."""
    mentions = concatenated.mentions.take(rows)
    is_first: Flags = mentions["work"] == 0
    listed = np.flatnonzero(~is_first)
    keys = (mentions["work"][listed] ^ mentions["entity"][listed]) & (2**62 - 1)
    is_first[listed[strongest(keys, worth[listed])]] = True
    return is_first


def _proximity(search: Search, rows: Places, shares: Mapping[Phrase, _Shares]) -> Scores:
    """Each mention's proximity score for the whole query."""
    concatenated, roles = search.concatenated, search.concatenated.mentions["role"][rows]
    in_list = concatenated.is_listing[concatenated.block_at(concatenated.mention_places[rows])] & (
        roles == TEXT
    )

    def to_phrase(phrase: Phrase) -> Scores:
        titled = search.in_title(phrase)[concatenated.mention_pages[rows]] * (roles == AUTHOR)
        shared = np.bincount(shares[phrase].mentions, shares[phrase].amounts, len(rows))
        scores: Scores = np.where(in_list, IN_A_LIST, 1) * shared + titled * _credits(search, rows)
        return scores

    return search.blend(search.query, to_phrase, STRICTNESS)


def _presence(search: Search, rows: Places, near: Scores) -> Scores:
    """What each mention counts as presence: nothing in an entry that no match reaches."""
    mentions = search.concatenated.mentions.take(rows)
    roles, pages = mentions["role"], search.concatenated.mention_pages[rows]
    is_titled = np.any([*search.headed.values()], axis=0)[pages]
    is_outside = mentions["last"] == WHOLE_PAGE
    is_reached = (near > 0) | np.where(is_in_team(roles), is_titled, is_outside)
    return np.where(is_reached, PRESENCES[roles] * _credits(search, rows), 0.0)


def _credits(search: Search, rows: Places) -> Scores:
    """1 for each mention, but less for each of a page's many authors."""
    pages = search.concatenated.mention_pages[rows]
    is_author = search.concatenated.mentions["role"][rows] == AUTHOR
    authors = np.bincount(pages, is_author)[pages]
    return np.where(is_author, MANY_AUTHORS / np.maximum(authors, MANY_AUTHORS), 1.0)


def _gains(
    search: Search, persons: Places, pages: Places, near: Scores, present: Scores, mentions: Places
) -> Scores:
    """What each page adds to the score of each person on it."""
    prior, factors = ASSUMED_MENTIONS + mentions[persons], search.concatenated.factors[pages]
    proximity = factors * near**PAGE_POWER / prior**PROXIMITY_PRIOR_POWER
    presence = (
        present
        * factors
        * search.page_scores(search.query)[pages] ** 2
        / prior**PRESENCE_PRIOR_POWER
    )
    return _scaled(proximity, persons) + PRESENCE * _scaled(presence, persons)


def _scaled(gains: Scores, persons: Places) -> Scores:
    return gains / (float(np.bincount(persons, gains).max(initial=0)) or 1)


def _shares(concatenated: ConcatenatedPages, rows: Places, matches: Matches) -> _Shares:
    """How each match is shared among the mentions in `rows`, which are people's and in order."""
    roles = concatenated.mentions["role"][rows]
    named, subjects = np.flatnonzero(roles == TEXT), np.flatnonzero(PAGE_PULLS[roles])
    match, name = _neighbours(concatenated, rows[named], matches)
    pulls = _pull(
        concatenated, matches.places, concatenated.mention_places[rows[named]], match, name
    )
    own_match, subject = spread(*_on_pages(concatenated, rows[subjects], matches.pages))
    match, mentions = np.r_[match, own_match], np.r_[named[name], subjects[subject]]
    pulls = np.r_[pulls, PAGE_PULLS[roles[subjects[subject]]] / np.bincount(own_match)[own_match]]
    kept = _is_shared(concatenated, matches, match, rows[mentions])
    match, mentions, pulls = match[kept], mentions[kept], pulls[kept]
    amounts = matches.weights[match] * pulls / (1 + np.bincount(match, pulls)[match])
    return _Shares(mentions, matches.places[match], amounts, matches.is_firm[match])


def _is_shared(
    concatenated: ConcatenatedPages, matches: Matches, match: Places, rows: Places
) -> Flags:
    """Whether each match reaches its mention. One in a person's entry is not their whole team's."""
    blocks = concatenated.blocks.take(concatenated.block_at(matches.places)[match])
    mentions = concatenated.mentions.take(rows)
    is_reached = reach(blocks, mentions)
    claimed = match[is_reached & mentions["personal"] & (blocks["last"] != WHOLE_PAGE)]
    found: Flags = is_reached & ~(is_in_team(mentions["role"]) & np.isin(match, claimed))
    return found


def _neighbours(
    concatenated: ConcatenatedPages, rows: Places, matches: Matches
) -> tuple[Places, Places]:
    """Pairs of a match and a mention around it on its page."""
    first, last = _on_pages(concatenated, rows, matches.pages)
    at = concatenated.mention_places[rows].searchsorted(matches.places)
    return spread(np.maximum(at - NEIGHBOURS, first), np.minimum(at + NEIGHBOURS, last))


def _on_pages(
    concatenated: ConcatenatedPages, rows: Places, pages: Places
) -> tuple[Places, Places]:
    """The range of these mentions that stands on each of these pages."""
    own = concatenated.mention_pages[rows]
    return own.searchsorted(pages), own.searchsorted(pages + 1)


def _pull(
    concatenated: ConcatenatedPages, matches: Places, names: Places, match: Places, name: Places
) -> Scores:
    def stretched(places: Places) -> Places:
        blocks = concatenated.block_at(places)
        return places + BLOCK_GAP * blocks + HEADING_GAP * concatenated.headings_passed[blocks]

    distances = np.abs(stretched(matches)[match] - stretched(names)[name])
    return np.asarray(1 / (1 + distances / REACH) ** 2)


def _tied_matches(search: Search, rows: Places, shares: Mapping[Phrase, _Shares]) -> Places:
    """For each mention the match that gives it most, or else its page's best."""
    mentions = np.concatenate([one.mentions for one in shares.values()])
    places = np.concatenate([one.places for one in shares.values()])
    worth = np.concatenate(
        [one.amounts * search.idf[p] * (len(p.words) or 1) for p, one in shares.items()]
    )
    chosen = strongest(mentions, worth)
    roles = search.concatenated.mentions["role"][rows[mentions[chosen]]]
    chosen = chosen[(roles == TEXT) | is_in_team(roles)]
    tied: Places = search.best_places[search.concatenated.mention_pages[rows]]
    tied[mentions[chosen]] = places[chosen]
    return tied
