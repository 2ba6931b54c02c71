"""Finding experts and documents."""

from corder.api.core import Core


class Searching(Core):
    pass
