"""Who knows what, and who knows whom."""

from corder.api.network import Network
from corder.base.errors import CorderError

__all__ = ["CorderError", "Network"]
