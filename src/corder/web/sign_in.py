"""Signing in: the token, given in a form or an address, earns the browser a cookie."""

import hmac
import re
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response

from corder.web.rendering import render

_A_MONTH = 30 * 24 * 3600
# Browsers take `//host` and `/\host` for another site.
_OWN_PAGE = re.compile(r"/[a-z?]")
_WRONG_TOKEN = "That is not the token. An explorer that has been restarted may have a new one."

router = APIRouter()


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
    response = RedirectResponse(then if _OWN_PAGE.match(then) else "/", 303)
    is_secure = request.headers.get("origin", request.scope["scheme"]).startswith("https")
    response.set_cookie(*_cookie(request), _A_MONTH, httponly=True, secure=is_secure)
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
