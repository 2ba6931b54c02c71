"""Who may ask what. Every request passes through here, and every answer gets its headers here."""

from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corder.web.sign_in import is_signed_in, sign_in, without_token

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
    def __init__(self, app: ASGIApp, edit: bool, refuse: Refuse) -> None:
        self._app, self._edit, self._refuse = app, edit, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        answer = _sign_in_by_address(request) or self._refusal(request) or self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if not (path == "/sign-in" or path.startswith("/static/") or is_signed_in(request)):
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


def _sign_in_by_address(request: Request) -> Response | None:
    """For a page's address with a token, a redirect that takes it out of the address bar."""
    is_page = request.method == "GET" and not request.scope["path"].startswith("/api/")
    if is_page and "token" in request.query_params:
        return sign_in(request, request.query_params["token"], without_token(request))
    return None


def _is_from_own_page(request: Request) -> bool:
    """Browsers set these headers themselves. Over plain HTTP beyond loopback, only the second."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        return site == "same-origin"
    return headers.get("origin") in [f"{s}://{headers.get('host')}" for s in ("http", "https")]
