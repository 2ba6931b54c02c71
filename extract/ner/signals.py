"""What a page can tell about a string. Each signal is a key of the page's statistics."""

from enum import StrEnum


class Signal(StrEnum):
    SEEN = "name seen"
    # The recogniser's chances, in hundredths, summed over the occurrences.
    PERSON = "person vote"
    ORGANIZATION = "organization vote"
    LOCATION = "location vote"
    OTHER = "other vote"

    # The words beside it, as listed in `text/en/name-cues.txt`.
    PERSON_CUE = "person cue"
    ORGANIZATION_CUE = "organization cue"
    SOFTWARE_CUE = "software cue"
    PROJECT_NOUN = "project noun"
    TERM_CUE = "term cue"
    EVENT_CUE = "event cue"
    CODE = "written as code"
    COUNTABLE = "countable"

    OPENING = "opens a sentence"
    ARTICLE = "after the"
    TITLED = "titled"
    """It follows "Dr." or the like, or comes before an "et al.", as only a person does."""
    VERSIONED = "versioned"
    AFFILIATED = "affiliated"
    """It is the first part of "Person (Affiliation)"."""
    AFFILIATION = "affiliation"
    AMONG_PEOPLE = "among people"
    CITED = "cited"
    """It is an author in a reference, family name first."""
    IN_REFERENCE = "in a reference"
    LOWER_CASE = "lower case"
    """Counts the pages that have this word in lower case."""

    AUTHOR = "author"
    TEAM_AUTHOR = "team author"
    MARKED_PERSON = "marked person"
    MARKED_ORGANIZATION = "marked organization"
    MARKED_PROJECT = "marked project"
    PROFILE = "profile link"
    OWN_PROFILE = "own profile"
    ALIAS = "alias"
    """A pair: the name on a profile, and another that it gives."""
    NAMESAKE = "namesake"
    """A name that several profiles have, the key of one of them, and its handles."""
    IDENTITY = "identity"
    """A pair: an address at ORCID or a mail address's hash, and a name that it is given for."""
    ACCOUNT_LINK = "account link"
    OWN_PAGE = "project page"
    OWNED = "owned"
    USED = "used"
    """It stands as an organisation's own product does, or as a tool of others' does."""
    ON_PROJECT_PAGE = "on a project page"
    PROJECT_TITLE = "project title"
    """It reads "Project Heron"."""
    PATTERN = "pattern"
    """A pair: a type, and what the user's pattern for that type matched."""

    HANDLE = "handle"
    LINKED_HANDLE = "linked handle"
    """It links to the account of that name."""
    ACCOUNT = "account"
    """A pair: a handle, and the name that links to its account."""
    NICKNAMED = "nicknamed"
    """A pair: what may be a handle, and the name that it follows."""
    DEFINITION = "definition"
    """A pair: an acronym, and the name that it follows or precedes in brackets."""
    FORGOTTEN_HANDLE = "forgotten handle"
    """A pair: the key of an entry in the suppression list, and a handle that the entry lacks."""
    ROSTER = "roster"
    """A pair: a list of different people, and a name on it."""
    METADATA_AUTHOR = "metadata author"
    """A pair: a host, and a name. The empty name counts all of the host's pages."""


VOTES = (Signal.PERSON, Signal.ORGANIZATION, Signal.LOCATION, Signal.OTHER)
NOMINATIONS = (
    Signal.SEEN,
    Signal.AUTHOR,
    Signal.TEAM_AUTHOR,
    Signal.MARKED_PERSON,
    Signal.MARKED_ORGANIZATION,
    Signal.MARKED_PROJECT,
    Signal.PROFILE,
    Signal.ACCOUNT_LINK,
    Signal.OWN_PAGE,
    Signal.PROJECT_TITLE,
)
"""A string that has one of these is judged, and one is enough to speak in full."""
CUES = (
    Signal.PERSON_CUE,
    Signal.ORGANIZATION_CUE,
    Signal.SOFTWARE_CUE,
    Signal.PROJECT_NOUN,
    Signal.TERM_CUE,
    Signal.EVENT_CUE,
    Signal.CODE,
    Signal.COUNTABLE,
    Signal.OPENING,
    Signal.ARTICLE,
    Signal.TITLED,
    Signal.VERSIONED,
    Signal.AFFILIATED,
    Signal.AFFILIATION,
    Signal.AMONG_PEOPLE,
    Signal.CITED,
)
"""These speak by their share of a string's occurrences."""


def pair(first: str, second: str) -> str:
    return f"{first}\t{second}"


def unpair(joined: str) -> tuple[str, str]:
    first, _, second = joined.partition("\t")
    return first, second
