"""The network in other tools."""

from corder.api.core import Core


class Exporting(Core):
    pass
