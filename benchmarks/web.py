"""How quickly the explorer answers, and whether it keeps answering during a refresh.

python -m benchmarks.web PROJECT_FOLDER

The project must be built. The second part changes `[relations] keep` back and forth, so that each
refresh has the whole network to publish, and then puts the project back as it was.
"""

import os
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random

import httpx
import tomlkit

from benchmarks.harness import corder, p95, report
from corder import Network
from corder.web.rendering import address, link


@dataclass(frozen=True)
class Load:
    requests: int
    errors: dict[str, int]
    """By status or exception, and page."""
    refreshes: int
    milliseconds: float
    """The 95th percentile."""


def latencies(folder: Path, sample: int = 40) -> dict[str, float]:
    """For every page and API call, the 95th percentile in ms, one request at a time."""
    requests, seconds = _requests(Network(folder), sample), defaultdict(list)
    with _explorer(folder) as url, _client(url) as client:
        for target in dict(requests).values():
            client.get(target)
        for name, target in requests:
            seconds[name].append(client.get(target).raise_for_status().elapsed.total_seconds())
    return {name: p95(times) for name, times in seconds.items()}


def under_refresh(folder: Path, users: int = 20, seconds: float = 60) -> Load:
    """Users who never pause, while one refresh follows another."""
    network, stop = Network(folder), threading.Event()
    requests = _requests(network, 40)
    with _explorer(folder) as url, ThreadPoolExecutor(users + 1) as pool:
        refreshes = pool.submit(_keep_refreshing, network, stop)
        visits = [pool.submit(_visit, url, requests, user, stop) for user in range(users)]
        try:
            time.sleep(seconds)
        finally:
            stop.set()
        answers = [answer for visit in visits for answer in visit.result()]
    errors = Counter(error for error, _ in answers if error)
    return Load(len(answers), dict(errors), refreshes.result(), p95([s for _, s in answers]))


def _visit(
    url: str, requests: list[tuple[str, str]], seed: int, stop: threading.Event
) -> list[tuple[str, float]]:
    """For each request its error, if any, and its seconds."""
    random, answers = Random(seed), []
    with _client(url) as client:
        while not stop.is_set():
            (name, target), started = random.choice(requests), time.perf_counter()
            try:
                status = client.get(target).status_code
                error = "" if status == 200 else f"{status} {name}"
            except httpx.HTTPError as failure:
                error = f"{type(failure).__name__} {name}"
            answers.append((error, time.perf_counter() - started))
    return answers


def _keep_refreshing(network: Network, stop: threading.Event) -> int:
    path, keep = network.project.settings_file, network.settings.relations.keep
    original, done = path.read_bytes(), 0
    settings = tomlkit.parse(original)
    try:
        while not stop.is_set():
            settings.setdefault("relations", {})["keep"] = keep + 1 - done % 2
            draft = network.project.home / "corder.toml.draft"
            draft.write_text(tomlkit.dumps(settings), encoding="utf-8")
            draft.replace(path)
            corder(network, "refresh")
            done += 1
    finally:
        path.write_bytes(original)
    corder(network, "refresh")
    return done


def _requests(network: Network, sample: int) -> list[tuple[str, str]]:
    """Each kind's name with an address, `sample` times."""
    types = ("person", "topic", "organization", "project")
    columns = [cycle(_sample(network, type, sample)) for type in types]
    columns += [
        cycle(network.communities(limit=3)),
        cycle(_sample(network, "person", sample)[::-1]),
    ]
    rows = (map(next, columns) for _ in range(sample))
    return [request for row in rows for request in _kinds(network, *row).items()]


def _kinds(network, person, topic, organization, project, community, other) -> dict[str, str]:
    tied = next((tie.id for tie in network.related(person.id)), topic.id)
    pair, topics = {"first": person.id, "second": other.id}, [topic.name, project.name]
    asked = {
        "/search": {"q": topic.name},
        "/why": {"first": person.id, "second": tied},
        "/introduce": pair,
        "/team": {"topics": "\n".join(topics)},
        "/documents": {"name": topic.id},
        "/edit": {"name": person.id},
        "/rate": {"q": topic.name, "rater": "someone"},
        "/correct": {"name": person.id},
        "/api/experts": {"q": topic.name},
        "/api/search": {"q": topic.name},
        "/api/entities": {"start": person.name[:2]},
        "/api/why": {"first": person.id, "second": tied},
        "/api/path": pair,
        "/api/team": {"topic": topics},
        "/api/community": {"name": community.id},
    }
    for call in ("entity", "documents", "related", "similar", "timeline"):
        asked[f"/api/{call}"] = {"name": person.id}
    for path in ("/", "/map", "/browse", "/review", "/api", "/api/communities", "/api/status"):
        asked[path] = {}
    return {
        **{path: link(path, **parameters) for path, parameters in asked.items()},
        **{f"/{one.type}": address(one.id) for one in (person, topic, organization, project)},
        "/community": address(community.id),
        "/search for documents": link("/search", q=topic.name, show="documents"),
        "/map of everyone": link("/map", everyone="yes"),
    }


def _sample(network: Network, type: str, size: int) -> list:
    """Half are the most mentioned, which cost most, and half are drawn at random."""
    rows = network.entities(type) or network.entities()
    half = max(min(size, len(rows)) // 2, 1)
    return rows[:half] + Random(0).sample(rows, half)


@contextmanager
def _explorer(folder: Path) -> Iterator[str]:
    """In a process of its own, on loopback."""
    command = [sys.executable, "-m", "corder", "-C", str(folder), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def _client(url: str) -> httpx.Client:
    """A client that sends the token of the printed address in its header."""
    base, _, token = url.partition("?token=")
    headers = {"Authorization": f"Bearer {token or os.environ['CORDER_TOKEN'].strip()}"}
    return httpx.Client(
        base_url=base, headers=headers, follow_redirects=True, timeout=30, trust_env=False
    )


if __name__ == "__main__":
    report("95th percentile in ms", **latencies(Path(sys.argv[1])))
    report("20 users during refreshes", **vars(under_refresh(Path(sys.argv[1]))))
