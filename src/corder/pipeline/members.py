"""Who the organisation's own people are."""

from collections.abc import Sequence

from corder.extract.resolution.person_names import parse_person
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity

_FEWEST_PROFILES = 5
_COMPLETE = 2 / 3
"""Records that account for this much of the naming of people leave out none of their own."""
_REGULAR, _OFTEN = 2, 4
"""Documents that name someone outside their references, or mentions in one. Beside a directory,
it takes the larger number of documents.
"""
_FEWEST_MEMBERS = 15


def find_members(corpus: Corpus, people: Sequence[StoredEntity]) -> set[int]:
    """Those on the user's list, or with no list those whom the documents show to belong.

    They have a profile, a place in a directory or on a project, or a byline. Where most such places
    go to people with profiles, someone with none and a single place is a guest. Where records
    cover few of the people, those who are named regularly belong too, and if that leaves hardly
    anyone, so does everyone who is more than cited.
    """
    if listed := {one.number for one in people if one.entity.listed}:
        return listed
    profiled, places = (corpus.facts.people_with(k) for k in (["profile"], ["staffed", "byline"]))
    members = {*profiled, *corpus.facts.people_with(["directory"])}
    if len(profiled) >= _FEWEST_PROFILES and 2 * sum(places[n] for n in members) >= places.total():
        return members | {person for person, count in places.items() if count >= _REGULAR}
    members.update(places)
    citing = corpus.facts.people_with(["cited"])
    naming = {one.number: one.documents - citing[one.number] for one in people}
    is_complete = sum(naming[person] for person in members) >= _COMPLETE * sum(naming.values())
    if is_complete and len(members) >= _FEWEST_MEMBERS:
        return members
    has_directory = len(corpus.facts.people_with(["directory"])) >= _FEWEST_MEMBERS
    has_records = len(members) >= _FEWEST_MEMBERS
    members.update(
        one.number
        for one in people
        if naming[one.number] >= (_OFTEN if has_directory else _REGULAR)
        or (one.mentions >= _OFTEN and not (citing[one.number] or has_records))
        # Someone who is known only by an initial is being cited.
        if any(parse_person(n).is_full or "@" in n for n in (one.entity.name, *one.entity.aliases))
    )
    if len(members) >= _FEWEST_MEMBERS:
        return members
    members |= {person for person, documents in naming.items() if documents}
    # A bibliography alone is taken for the organisation's own.
    return members or {n for n, works in citing.items() if works >= _REGULAR} or set(naming)
