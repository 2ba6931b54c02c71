"""Related terms, and the ontology."""

from corder.api.core import Core


class Terms(Core):
    pass
