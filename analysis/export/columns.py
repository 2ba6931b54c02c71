"""What every format says of an entity."""

from corder.analysis.export.records import Vertex
from corder.analysis.interchange import fit_for_xml

ATTRIBUTES = (
    *("name", "type", "aliases", "mentions", "documents"),
    *("listed", "groups", "community", "community_id"),
)


def attributes(vertex: Vertex) -> dict[str, object]:
    entity, home = vertex.entity, vertex.home
    values = (
        *(entity.name, entity.type, list(entity.aliases), vertex.mentions, vertex.documents),
        *(entity.listed, list(entity.groups), home.label if home else "", home.id if home else ""),
    )
    return dict(zip(ATTRIBUTES, values, strict=True))


def flat(value: object) -> object:
    """A list as one text, the way that a list of names writes its aliases."""
    return "|".join(value) if isinstance(value, list) else value


def xml_text(value: object) -> object:
    """A character that XML cannot hold, such as a form feed, becomes a space."""
    return fit_for_xml(value) if isinstance(value, str) else value
