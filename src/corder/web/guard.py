"""Who may ask what. Every request passes through here, and a token earns a browser its cookie."""

import hmac
import re
from collections.abc import Callable
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request
from starlette.datastructures import MutableHeaders
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corder.web.parameters import own_page
from corder.web.rendering import render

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

_A_MONTH = 30 * 24 * 3600
_WRONG_TOKEN = "That is not the token. An explorer that has been restarted may have a new one."

router = APIRouter()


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
        if not (self._edit or path in ("/sign-in", "/sign-out")):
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
    """Whether `Sec-Fetch-Site`, or else `Origin`, shows that a request is from our own page."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        return site == "same-origin"
    return headers.get("origin") in [f"{s}://{headers.get('host')}" for s in ("http", "https")]


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return render(request, "sign-in", then="/")


@router.post("/sign-in")
def sign_in(
    request: Request, token: Annotated[str, Form()] = "", then: Annotated[str, Form()] = "/"
) -> Response:
    """A redirect to `then` that sets the cookie, or the form again."""
    if not (_is_same(token, request.app.state.token) or _has_cookie(request)):
        return render(request, "sign-in", 401, then=then, problem=_WRONG_TOKEN)
    response = RedirectResponse(own_page(then, "/"), 303)
    is_secure = request.headers.get("origin", request.scope["scheme"]).startswith("https")
    response.set_cookie(*_cookie(request), _A_MONTH, httponly=True, secure=is_secure)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(_cookie(request)[0], httponly=True)
    return response


def is_signed_in(request: Request) -> bool:
    """Whether the request has the cookie, or the token in its header or its address."""
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    given = bearer if scheme.lower() == "bearer" else request.query_params.get("token", "")
    return _is_same(given, request.app.state.token) or _has_cookie(request)


def without_token(request: Request) -> str:
    """The path and query that were asked for, less the token."""
    path: str = request.scope["raw_path"].decode("latin-1")
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
    return f"{path}?{query}" if query else path


def _cookie(request: Request) -> tuple[str, str]:
    """Its name and value. A host's ports share their cookies, so the name has the port."""
    host = re.sub(r"[^a-z0-9]", "-", request.headers.get("host", "").lower())
    digest = hmac.new(request.app.state.token.encode(), b"corder explorer", "sha256")
    return f"corder-{host}", digest.hexdigest()


def _has_cookie(request: Request) -> bool:
    name, value = _cookie(request)
    return _is_same(request.cookies.get(name, ""), value)


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.strip().encode(errors="replace"), secret.encode())
