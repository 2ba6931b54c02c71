"""Who knows what, and who knows whom."""

from typing import TYPE_CHECKING

from corder.base.errors import CorderError, IncompleteRunError

if TYPE_CHECKING:
    from corder.api.network import Network
else:

    def __getattr__(name):
        # Workers, the crawl and the server's supervisor import this package too, and need no API.
        if name != "Network":
            raise AttributeError(name)
        from corder.api.network import Network

        return Network


__all__ = ["CorderError", "IncompleteRunError", "Network"]
