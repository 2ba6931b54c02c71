"""What the exports and the ontology must both do to text and to ids."""

import re
from urllib.parse import quote

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def fit_for_xml(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def iri_name(id: str) -> str:
    """An id as the last part of an IRI."""
    return quote(id.replace(":", "."), safe="")
