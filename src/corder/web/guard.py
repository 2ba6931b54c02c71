"""Who may ask what. Every request passes through here, and every answer gets its headers here."""

import hmac
import ipaddress
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "corder"
LARGEST_FORM = 200_000

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Refuse = Callable[[Request, int, str], Response]


class Guard:
    def __init__(self, app: ASGIApp, edit: bool, token: str, refuse: Refuse) -> None:
        self._app, self._edit, self._token, self._refuse = app, edit, token, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._refusal(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        path = request.scope["path"]
        # A site can point its own name at 127.0.0.1. It would still lack any token.
        if not self._token and not _is_loopback(request.headers.get("host", "")):
            advice = "Open the explorer as localhost or 127.0.0.1. Other names need CORDER_TOKEN."
            return PlainTextResponse(advice, 400)
        if not (path == "/sign-in" or path.startswith("/static/") or self._is_signed_in(request)):
            return self._refuse(request, 401, "Send the header `Authorization: Bearer TOKEN`.")
        if request.method != "POST" or path.startswith("/api/"):
            return None
        if not _is_from_own_page(request):
            return self._refuse(request, 403, "Only the explorer's own forms can be sent to it.")
        if not (self._edit or path == "/sign-in"):
            reason = "This explorer is read-only. Start it with `corder serve --edit`."
            return self._refuse(request, 403, reason)
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > LARGEST_FORM:
            reason = f"A form must state its length, and hold at most {LARGEST_FORM:,} bytes."
            return self._refuse(request, 413, reason)
        return None

    def _is_signed_in(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        return (
            not self._token
            or (scheme.lower() == "bearer" and is_same(given, self._token))
            or is_same(request.cookies.get(COOKIE, ""), pass_for(self._token))
        )


def is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.strip().encode(errors="replace"), secret.encode())


def pass_for(token: str) -> str:
    """What a browser keeps in place of the token."""
    return hmac.new(token.encode(), b"corder explorer", "sha256").hexdigest()


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    return False


def _is_from_own_page(request: Request) -> bool:
    """Browsers set these headers themselves. Over plain HTTP beyond loopback, only the second."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        return site == "same-origin"
    return headers.get("origin") in [f"{s}://{headers.get('host')}" for s in ("http", "https")]
