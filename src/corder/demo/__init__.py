"""A small invented institute, whose site is served on loopback for as long as a run needs it."""

import re
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from corder.base.errors import CorderError
from corder.base.urls import DEMO_ROOT, DEMO_SITE

_SITE = Path(__file__).with_name("site")


def is_demo(source: str) -> bool:
    return bool(DEMO_SITE.fullmatch(source))


def demo_address(known: Sequence[str]) -> str:
    """The address that the project already has while its port is free, or else a new one."""
    for port in _ports(known):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return f"http://127.0.0.1:{port}{DEMO_ROOT}"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"http://127.0.0.1:{probe.getsockname()[1]}{DEMO_ROOT}"


@contextmanager
def serving_demo(sources: Sequence[str]) -> Iterator[None]:
    """Serve the demo at each of these sources that is its address."""
    with ExitStack() as stack:
        for port in _ports(sources):
            try:
                server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", port), _Pages))
            except OSError as error:
                raise CorderError(
                    f"The demo's port {port} is taken. Run `corder demo` again."
                ) from error
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            stack.callback(server.shutdown)
        yield


def _ports(sources: Sequence[str]) -> list[int]:
    return [int(found[1]) for found in map(DEMO_SITE.fullmatch, sources) if found]


class _Pages(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        pages = _SITE / "pages"
        files = {
            DEMO_ROOT + file.relative_to(pages).as_posix(): file for file in pages.rglob("*.html")
        }
        if not (file := files.get(self.path) or files.get(f"{self.path}index.html")):
            self.send_error(404)
            return
        body = file.read_text("utf-8")
        title = re.sub("<.*?>", "", body.partition("</h1>")[0]).strip()
        layout = (_SITE / "layout.html").read_text("utf-8")
        page = layout.replace("{{ title }}", title).replace("{{ body }}", body).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        self.wfile.write(page)

    def log_message(self, format: str, *args: object) -> None:
        """The crawl has its own progress bar."""
