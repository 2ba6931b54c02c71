"""Secrets and cookies, each sent only to the host that it belongs to."""

import os
from collections import defaultdict

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from w3lib.http import basic_auth_header

from corder.base.settings import Login
from corder.base.urls import host_of, normalise, root_of
from corder.crawler.web.messages import Plan
from corder.crawler.web.scope import is_named


class Credentials:
    def __init__(self, plan: Plan) -> None:
        # Scrapy's own cookie middleware would download a list of public suffixes.
        self._jars: defaultdict[str, CookieJar] = defaultdict(CookieJar)
        self._headers = {
            root: _headers(login)
            for login in plan.settings.logins
            for root in _roots(login, plan.start)
        }

    def sign(self, request: Request) -> None:
        if jar := self._jars.get(host_of(request.url)):
            jar.add_cookie_header(request)
        for name, value in self._headers.get(root_of(request.url), {}).items():
            if name == "Cookie" and (earned := request.headers.get(name)):
                value = earned + b"; " + value
            request.headers[name] = value

    def remember_cookies(self, request: Request, response: Response) -> None:
        if b"Set-Cookie" in response.headers:
            self._jars[host_of(request.url)].extract_cookies(response, request)


def _roots(login: Login, start: str) -> set[str]:
    """Where a login may go: over https, and in the clear only to a source that is named so."""
    secure = normalise(f"https://{login.host}/")
    roots = {root_of(secure)} if secure else set()
    return roots | {root_of(start)} if start and is_named(start, [login.host]) else roots


def _headers(login: Login) -> dict[str, bytes]:
    variables = login.headers_env | ({"Cookie": login.cookie_env} if login.cookie_env else {})
    headers = {name: os.environ[variable].strip().encode() for name, variable in variables.items()}
    if login.user_env:
        user, password = os.environ[login.user_env], os.environ[login.password_env]
        headers["Authorization"] = basic_auth_header(user, password, encoding="utf-8")
    return headers
