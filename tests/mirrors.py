"""Stand-ins on loopback for a company's package mirror and its proxy."""

import socket
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from threading import Thread
from urllib.parse import urlsplit

from corder.base.downloader import address_of
from corder.base.downloads import SPACY_MODEL, fetch
from corder.base.progress import Progress
from corder.graph.server.java import jars
from tests.sites import QuietFiles, serve


@contextmanager
def real_mirror():
    """Settings for a mirror that serves the real packages, out of the user's cache."""
    downloads = [*jars(), SPACY_MODEL]
    paths = fetch("the packages", downloads, Progress())
    files = {}

    class Mirror(QuietFiles):
        def translate_path(self, path):
            return str(files[path])

    with serve(Mirror) as url:
        for download, path in zip(downloads, paths, strict=True):
            files[urlsplit(address_of(download.package_url, url)).path] = path
        yield f'[neo4j]\nmirror = "{url}"\n[spacy]\nmirror = "{url}"\n'


@contextmanager
def tunnelling_proxy(server_url=None):
    """A proxy's address and its log. Every tunnel leads to the one server, or is refused."""
    log = []

    class Proxy(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            log.append(self.path)
            self.send_response_only(200 if server_url else 403)
            self.end_headers()
            if server_url:
                _tunnel(self.connection, urlsplit(server_url).port)

    with serve(Proxy) as url:
        yield url, log


def _tunnel(client, port):
    with socket.create_connection(("127.0.0.1", port)) as server:
        Thread(target=_copy, args=(server, client), daemon=True).start()
        _copy(client, server)


def _copy(source, target):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)
