"""Questions about the people and things around an entity."""

from corder.api.core import Core


class Neighbourhoods(Core):
    pass
