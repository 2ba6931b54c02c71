"""Which node stands for an id that has left the network."""

from collections.abc import Iterator

from msgspec import Struct


class Succession(Struct, frozen=True):
    successors: dict[str, str] = {}
    """For each retired id, one that stands for the same thing. That may be retired too."""
    merged: set[str] = set()
    """The retired ids whose entities have become a part of another, and may come apart again."""

    def lineage(self, id: str) -> Iterator[str]:
        """An id, then each that took its place in turn."""
        seen = set()
        while id not in seen:
            yield id
            seen.add(id)
            id = self.successors.get(id, id)

    def merged_as(self, id: str) -> str:
        """The id under which this one went into another entity. Empty if it did not."""
        return next((later for later in self.lineage(id) if later in self.merged), "")
