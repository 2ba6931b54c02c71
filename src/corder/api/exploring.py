"""What the web explorer asks."""

from corder.api.core import Core


class Exploring(Core):
    pass
