"""Keeping secrets and cookies to their own host, and redirects out of private networks."""

import asyncio
import os
import socket
from collections import defaultdict
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.resolver import dnscache
from twisted.internet.address import IPv4Address, IPv6Address
from w3lib.http import basic_auth_header

from corder.base.settings import Login
from corder.base.urls import host_of, normalise, root_of
from corder.crawler.web.messages import Plan
from corder.crawler.web.scope import is_named

_PUBLIC, _PRIVATE, _LOOPBACK, _LINK_LOCAL = range(4)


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


async def leads_inward(url: str, target: str) -> bool:
    """Whether `target` lies in a more private network than `url`, which has been fetched."""
    # A name that only a proxy has looked up counts as public.
    ours = min(map(privacy_of, _known_addresses(_name(url))), default=_PUBLIC)
    theirs = await _pinned_addresses(_name(target))
    return any(privacy_of(address) > ours for address in theirs)


def privacy_of(address: str) -> int:
    """How private an IP address is: higher where fewer can reach it."""
    ip = ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    if ip.is_link_local:
        return _LINK_LOCAL
    if ip.is_loopback or ip.is_unspecified:
        return _LOOPBACK
    return _PUBLIC if ip.is_global else _PRIVATE


def _name(url: str) -> str:
    return urlsplit(url).hostname or ""


def _known_addresses(name: str) -> list[str]:
    with suppress(ValueError):
        return [str(ip_address(name))]
    return [address.host for address in dnscache.get(name, ())]


async def _pinned_addresses(name: str) -> list[str]:
    """A host's addresses, left in Scrapy's cache so that the request goes to those checked."""
    if name not in dnscache:
        found = await asyncio.to_thread(_look_up, name)
        dnscache[name] = [(IPv6Address if ":" in ip else IPv4Address)("TCP", ip, 0) for ip in found]
    return _known_addresses(name)


def _look_up(name: str) -> list[str]:
    try:
        return [str(info[4][0]) for info in socket.getaddrinfo(name, 0, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return []
