"""Redirects within a source, where only the target's answer tells if a page has gone."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping

from corder.crawler.web.messages import Gone, Missed

_LOGIN_OR_ERROR = re.compile(
    r"/((log|sign)[-_]?(in|on)|sso|error|maintenance)(\.\w+)?/?($|\?)", re.IGNORECASE
)
_UNREAD_TARGET = "redirects to a page that could not be read"
_DIVERTED = "redirects for now to a login, an error or a page that others redirect to"


class Detours:
    def __init__(self) -> None:
        self.targets: dict[str, str] = {}
        self._temporary: set[str] = set()

    def add(self, url: str, target: str, permanent: bool) -> None:
        if url != target:
            self.targets[url] = target
            if not permanent:
                self._temporary.add(url)

    def outcomes(
        self, known: Container[str], looks: Mapping[str, int], missed: Mapping[str, Missed]
    ) -> Iterator[Gone | Missed]:
        """What became of each address that redirects, given the looks of those that answered."""
        chains = {url: self._chain(url, looks) for url in self.targets if url not in looks}
        diverted = self._diverted({u: c for u, c in chains.items() if u in known}, looks)
        for url, (*_, end) in chains.items():
            if end not in looks:
                yield Missed(url, _UNREAD_TARGET, end not in missed or missed[end].lasting)
            elif url in diverted:
                yield Missed(url, _DIVERTED, lasting=True)
            else:
                yield Gone(url)

    def _chain(self, url: str, answered: Container[str]) -> list[str]:
        chain = [url]
        while chain[-1] not in answered and (target := self.targets.get(chain[-1])):
            if target in chain:
                break
            chain.append(target)
        return chain

    def _diverted(self, chains: Mapping[str, list[str]], looks: Mapping[str, int]) -> set[str]:
        """The pages that are sent for the time being to a place which is not their own."""
        ends = {u: chain[-1] for u, chain in chains.items() if self._temporary & {*chain[:-1]}}
        places = {url: looks.get(end) or end.partition("?")[0] for url, end in ends.items()}
        sharing = Counter(places.values())
        return {
            u for u, end in ends.items() if sharing[places[u]] > 1 or _LOGIN_OR_ERROR.search(end)
        }
