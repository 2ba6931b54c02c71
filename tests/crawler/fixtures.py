"""A site that a test can script and change, and a project that collects from it."""

import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from corder.base.packing import unpack
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import CrawlSettings, Settings
from corder.base.workspace import open_workspace
from corder.crawler import store
from corder.crawler.collect import collect
from corder.crawler.documents import Fetched


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def page(text, *links, head=""):
    anchors = "".join(f'<a href="{link}"></a>' for link in links)
    return f"<html><head>{head}</head><body><p>{text}</p>{anchors}</body></html>"


def redirect(target, status=302, **headers):
    return Reply(status=status, headers={"Location": target, **headers})


def typed(body, media_type, **headers):
    return Reply(body, headers={"Content-Type": media_type, **headers})


def unframed(body, media_type="text/html"):
    """As an HTTP/1.0 server sends it: only the closed connection marks its end."""
    return typed(body, media_type, **{"Content-Length": None})


def sitemap(*urls, root="urlset"):
    return f"<{root}>" + "".join(f"<url><loc>{url}</loc></url>" for url in urls) + f"</{root}>"


def feed(*links):
    items = "".join(
        f"<item><title>News</title><link>{link}</link><description>In short</description></item>"
        for link in links
    )
    return typed(f'<rss version="2.0"><channel>{items}</channel></rss>', "application/rss+xml")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def records(*pairs):
    return "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in pairs)


def word(number):
    """A different word for each number."""
    return "".join("abcdefghij"[int(digit)] for digit in str(number))


class Site:
    """Each of `pages` is HTML, a `Reply`, or a function from the request to either."""

    def __init__(self):
        self.url = ""
        self.pages = {}
        self.otherwise = Reply(status=404)
        self.etags = True
        self.log = []
        self.headers = []

    @property
    def host(self):
        return urlsplit(self.url).netloc

    def asked(self, path):
        return [status for asked, status in self.log if asked == path]

    def reply_to(self, request):
        reply = self.pages.get(request.path, self.otherwise)
        reply = reply(request) if callable(reply) else reply
        reply = Reply(reply) if isinstance(reply, str | bytes) else reply
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": "text/html", "Content-Length": len(body)} | reply.headers
        if self.etags and reply.status == 200:
            headers["ETag"] = f'"{sha256(body).hexdigest()[:12]}"'
            if request.headers["If-None-Match"] == headers["ETag"]:
                return Reply(b"", 304, reply.headers)
        return Reply(body, reply.status, headers)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        reply = site.reply_to(self)
        site.log.append((self.path, reply.status))
        site.headers.append(self.headers)
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, format, *args):
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """The crawler hangs up on purpose."""


@contextmanager
def scripted_site(tls=None):
    with _Server(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.site = Site()
        server.site.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.site
        finally:
            server.shutdown()


class Collector:
    def __init__(self, folder):
        self.project = Project(folder)

    def run(self, *sources, homepages=(), own_files=(), confirm=False, **crawl):
        """The report, or one for each of several sources."""
        reports = collect(
            self.project,
            Settings(sources=tuple(map(str, sources)), crawl=CrawlSettings(**crawl)),
            Progress(),
            homepages=homepages,
            own_files=own_files,
            confirm_deletions=confirm,
        )
        return reports if len(sources) > 1 else reports[0]

    def documents(self, source):
        with open_workspace(self.project) as workspace:
            ids = store.listing(workspace, [str(source)])
            found = [unpack(store.load(workspace, number), Fetched) for number in ids]
        return {fetched.key: fetched for fetched in found}

    def count(self, table):
        with open_workspace(self.project) as workspace:
            return workspace.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    def paths(self, site):
        return {key.replace(site.url, "/") for key in self.documents(site.url)}


def reasons(report, site=None):
    return {
        item.key.replace(site.url, "/") if site else item.key: item.reason
        for item in report.skipped
    }


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
