"""The application, with its routes and error pages, and the thread in which it listens."""

import ipaddress
import logging
import os
import secrets
import socket
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, JSONResponse, Response

from corder.analysis.report.rendering import TEMPLATES
from corder.api.network import Network
from corder.base.errors import Advice, CorderError, UsageError
from corder.web import api, curating, feedback, guard, pages
from corder.web.guard import Guard, without_token
from corder.web.rendering import explained, render, status_of, trouble
from corder.web.submissions import Submissions

_SHORTEST_TOKEN = 16
# As in Jupyter. In hexadecimal, no terminal takes the end of the address for punctuation.
_TOKEN_BYTES = 24

_STATIC = Path(__file__).with_name("static")
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {
    path.name: path
    for path in (*_STATIC.iterdir(), TEMPLATES / "report.css")
    if path.suffix in _TYPES
}

_HEADINGS = {
    404: "Not found",
    422: "This address is incomplete or mistyped",
    500: "Something went wrong",
}
_OTHER_HEADING = "That cannot be done"

router = APIRouter()


class Explorer:
    """A running explorer. Visitors need its `token`."""

    def __init__(self, network: Network, host: str, port: int, edit: bool, token: str) -> None:
        family, address = _resolve(host)
        token = token.strip() or os.environ.get("CORDER_TOKEN", "").strip()
        self.token = _checked(token) if token else secrets.token_hex(_TOKEN_BYTES)
        network.communities()  # Starts Neo4j, or fails here and not on the first page.
        config = uvicorn.Config(
            create_app(network, edit, self.token),
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=3,
        )
        self._socket = _listen(family, address, port)
        self._server = uvicorn.Server(config)
        self._ended = threading.Event()
        self._warming = threading.Thread(target=_warm_up, args=[network], daemon=True)
        threading.Thread(target=self._run, daemon=True).start()
        self._warming.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def url(self) -> str:
        """The address that signs a browser in."""
        return f"{self.base_url}?{urlencode({'token': self.token})}"

    @property
    def base_url(self) -> str:
        """The address without the token."""
        address, port, *_ = self._socket.getsockname()
        if ipaddress.ip_address(address).is_unspecified:
            address = socket.gethostname()
        return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"

    def wait(self) -> None:
        # Not `Thread.join`: once Ctrl+C has interrupted it, the thread passes for ended. And on
        # Windows, Ctrl+C does not interrupt a wait without an end.
        while not self._ended.wait(0.5):
            pass

    def close(self) -> None:
        self._server.should_exit = True
        self.wait()
        self._warming.join()

    def _run(self) -> None:
        try:
            self._server.run([self._socket])
        finally:
            self._socket.close()
            self._ended.set()


def _resolve(host: str) -> tuple[socket.AddressFamily, str]:
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UsageError(
            f"“{host}” is not an address to listen on. Give one such as 127.0.0.1, with no port."
        ) from error
    family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, str(address[0])


def _checked(token: str) -> str:
    if len(token) < _SHORTEST_TOKEN or not token.isascii():
        raise UsageError(
            f"That token will not do. Set CORDER_TOKEN to a secret of {_SHORTEST_TOKEN} or more "
            "ASCII characters, or unset it to get a random one."
        )
    return token


def _listen(family: socket.AddressFamily, address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), family=family, backlog=512)
    except (OSError, OverflowError) as error:
        raise CorderError(
            f"Cannot listen on port {port} of {address}: {error}.",
            Advice("Choose another with {}.", option="port"),
        ) from error
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _warm_up(network: Network) -> None:
    """Import and read what the first visitor would otherwise wait for."""
    with suppress(CorderError):
        for person in network.browse(type="person", limit=1):
            network.profile(person.id)
            network.similar(person.id)
        for topic in network.browse(type="topic", limit=1):
            network.experts(topic.name, limit=1)
        network.community_map()
        network.curate.review(1)
        network.curate.effects()


def create_app(network: Network, edit: bool, token: str) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(openapi_url=None, redirect_slashes=False, telemetry={"auto_configure": False})
    app.state.network, app.state.edit, app.state.token = network, edit, token
    app.state.submissions = Submissions()
    app.include_router(router)
    for module in (guard, pages, curating, feedback, api):
        app.include_router(module.router)
    for kind in (CorderError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _failed)
    app.add_middleware(Guard, edit=edit, refuse=refuse)
    logging.getLogger("python_multipart").setLevel(logging.ERROR)
    return app


@router.get("/static/{name}")
def static_file(name: str) -> Response:
    if not (path := _FILES.get(name)):
        raise HTTPException(404)
    return FileResponse(path, 200, {"Cache-Control": "max-age=600"}, _TYPES[path.suffix])


def refuse(request: Request, status: int, message: str, **values: Any) -> Response:
    if request.scope["path"].startswith("/api/"):
        challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        return JSONResponse({"error": message}, status, challenge)
    if status == 401:
        then = without_token(request) if request.method == "GET" else "/"
        return render(request, "sign-in", 401, then=then)
    is_refused_form = request.method == "POST" and status < 500
    heading = "Nothing was changed" if is_refused_form else _HEADINGS.get(status, _OTHER_HEADING)
    return render(request, "error", status, heading=heading, **{"problem": message, **values})


def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, CorderError):
        return refuse(request, status_of(error), explained(error), **trouble(request, error))
    if isinstance(error, RequestValidationError):
        faults = (
            f"“{fault['loc'][-1]}” is missing."
            if fault["type"] == "missing"
            else f"{fault['loc'][-1]}: {fault['msg']}."
            for fault in error.errors()
        )
        return refuse(request, 422, " ".join(faults))
    if isinstance(error, HTTPException):
        message = "There is nothing at this address." if error.status_code == 404 else error.detail
        response = refuse(request, error.status_code, message)
        response.headers.update(error.headers or {})
        return response
    return refuse(request, 500, "corder failed here. The terminal that runs it shows why.")
