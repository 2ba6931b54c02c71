"""What the benchmarks share: projects, a loopback site, clocks and the peers' environments."""

import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import psutil

from corder import Network
from corder.base.downloads import cache_folder

PEERS = Path(__file__).with_name("peers")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of all Python processes together."""
    output: str
    main_cpu: float
    worker_cpu: float


def measure(*command: object) -> Cost:
    with TemporaryDirectory() as scratch, Path(scratch, "out").open("w+") as output:
        started, peak, cpu = time.perf_counter(), 0, {}
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=output)
        waiting = Thread(target=process.communicate)
        waiting.start()
        while waiting.join(0.25) or waiting.is_alive():
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(p.memory_info().rss for p in family if p.name() != "java"))
                cpu |= {p.pid: sum(p.cpu_times()[:2]) for p in family if p.name() != "java"}
        seconds = time.perf_counter() - started
        output.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{output.read()[-3000:]}")
        main = cpu.pop(process.pid, 0.0)
        return Cost(seconds, peak / 2**20, output.read(), main, sum(cpu.values()))


def corder(network: Network, *words: object) -> Cost:
    return measure(Path(sys.executable).with_name("corder"), "-C", network.project.folder, *words)


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def p95(seconds: Sequence[float]) -> float:
    """In milliseconds."""
    return 1000 * sorted(seconds)[min(int(0.95 * len(seconds)), len(seconds) - 1)]


def stages(network: Network) -> dict[str, float]:
    """Seconds for each stage of the last run, from its log."""
    log = (network.project.home / "corder.log").read_text("utf-8").rpartition(" started\n")[2]
    seconds: Counter[str] = Counter()
    for label, time_taken in re.findall(r"^\S+ \S+ (.*): ([\d.]+) s$", log, re.MULTILINE):
        seconds[re.sub(r" (/|http).*", " source", label)] += float(time_taken)
    return dict(seconds)


def report(label: str, **figures: object) -> None:
    shown = (f"{k} {v:,.2f}" if isinstance(v, float) else f"{k} {v}" for k, v in figures.items())
    print(f"{label}: {', '.join(shown)}", flush=True)


@contextmanager
def project(server_up: bool = True) -> Iterator[Network]:
    with TemporaryDirectory(prefix="corder-benchmark-") as folder, Network(folder) as network:
        try:
            if server_up:
                network.db.start()
            yield network
        finally:
            network.db.stop()


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """In a process of its own, as a real site's server would be."""
    command = [sys.executable, "-u", "-m", "http.server", "0", "-b", "127.0.0.1", "-p", "HTTP/1.0"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            yield re.findall(r"http://[\d.:]+/", server.stdout.readline())[0]
        finally:
            server.terminate()


def peer_python(name: str, *packages: str) -> Path:
    """Each peer has an environment of its own, made once."""
    home = cache_folder() / "benchmarks" / name
    uv = Path(sys.executable).with_name("uv")
    if not home.exists():
        subprocess.run([uv, "venv", "--quiet", home], check=True)
    subprocess.run(
        [uv, "pip", "install", "-q", "--compile-bytecode", "-p", home, *packages], check=True
    )
    return home / "bin" / "python"
