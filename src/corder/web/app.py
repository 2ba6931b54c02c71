"""The application: its routes, its files, signing in, and what it says when something fails."""

import logging
from http import HTTPStatus
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, JSONResponse, Response

from corder.analysis.report.rendering import TEMPLATES
from corder.api.network import Network
from corder.base.errors import CorderError
from corder.web import api, feedback, pages, questions, review, sign_in
from corder.web.guard import Guard
from corder.web.rendering import explained, render, status_of

_STATIC = Path(__file__).with_name("static")
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {
    path.name: path
    for path in (*_STATIC.iterdir(), TEMPLATES / "report.css")
    if path.suffix in _TYPES
}

router = APIRouter()


def create_app(network: Network, edit: bool, token: str) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(openapi_url=None, redirect_slashes=False, telemetry={"auto_configure": False})
    app.state.network, app.state.edit, app.state.token = network, edit, token
    app.include_router(router)
    for module in (sign_in, pages, questions, review, feedback, api):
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


def refuse(request: Request, status: int, message: str) -> Response:
    if request.scope["path"].startswith("/api/"):
        challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        return JSONResponse({"error": message}, status, challenge)
    if status == 401:
        then = sign_in.without_token(request) if request.method == "GET" else "/"
        return render(request, "sign-in", 401, then=then)
    return render(request, "error", status, heading=HTTPStatus(status).phrase, message=message)


def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, CorderError):
        return refuse(request, status_of(error), explained(error))
    if isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
        return refuse(request, 422, " ".join(faults))
    if isinstance(error, HTTPException):
        message = "There is nothing at this address." if error.status_code == 404 else error.detail
        response = refuse(request, error.status_code, message)
        response.headers.update(error.headers or {})
        return response
    return refuse(request, 500, "corder failed here. The terminal that runs it shows why.")
