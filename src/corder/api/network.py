"""The one way in for programs."""

from corder.api.arguments import checked
from corder.api.asking import Asking
from corder.api.building import Building
from corder.api.curating import Curating
from corder.api.exploring import Exploring
from corder.api.exporting import Exporting
from corder.api.neighbourhoods import Neighbourhoods
from corder.api.overview import Overview
from corder.api.reporting import Reporting
from corder.api.searching import Searching
from corder.api.terms import Terms


@checked
class Network(
    Building,
    Overview,
    Asking,
    Searching,
    Neighbourhoods,
    Exporting,
    Reporting,
    Exploring,
    Terms,
    Curating,
):
    """The network of the project in a folder. Each command is a method of the same name.

    >>> with Network("lab") as network:
    ...     network.build("https://lab.example/")
    ...     network.related("Ada Lovelace", type="topic")

    Failures raise `CorderError`. One `Network` can be shared between threads.
    """

    def _after_run(self) -> None:
        if self.settings.report.file:
            self.report()
