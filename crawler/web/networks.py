"""Keeping a redirect from leading into a network more private than the site's own."""

import asyncio
import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from scrapy.resolver import dnscache
from twisted.internet.address import IPv4Address, IPv6Address

_PUBLIC, _PRIVATE, _LOOPBACK, _LINK_LOCAL = range(4)


async def leads_inward(url: str, target: str) -> bool:
    """Whether `target` lies in a more private network than `url`, which has been fetched."""
    # A name that only a proxy has looked up counts as public.
    ours = min(map(privacy_of, _known_addresses(_name(url))), default=_PUBLIC)
    theirs = await _pinned_addresses(_name(target))
    return any(privacy_of(address) > ours for address in theirs)


def privacy_of(address: str) -> int:
    """Higher for an IP address that fewer can reach. Cloud metadata is link-local."""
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
