"""Communities of practice, and the report."""

from corder.api.core import Core


class Reporting(Core):
    pass
