"""Finding many phrases among words at once, in any case and inflection."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
from ahocorasick_rs import BytesAhoCorasick

from corder.extract.indexing import TermCodes, term_code, terms_of

_CODE_BYTES = np.dtype(np.uint32).itemsize


class PhraseFinder:
    """Given each phrase's text by its id."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        owners = defaultdict(list)
        for id, text in phrases.items():
            owners[np.fromiter(map(term_code, terms_of(text)), np.uint32).tobytes()].append(id)
        owners.pop(b"", None)
        self._owners, self._automaton = list(owners.values()), BytesAhoCorasick(list(owners))

    def find(self, codes: TermCodes) -> Iterator[tuple[str, int]]:
        """Each id with the word at which it starts."""
        found = self._automaton.find_matches_as_indexes(codes.tobytes(), overlapping=True)
        for pattern, start, _ in found:
            if start % _CODE_BYTES == 0:
                yield from ((id, start // _CODE_BYTES) for id in self._owners[pattern])
