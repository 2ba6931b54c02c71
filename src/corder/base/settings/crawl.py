"""The `[crawl]` table."""

import re
from typing import Annotated

from msgspec import Meta, field

from corder.base.settings.section import Amount, Count, Positive, Section

_HOST = re.compile(r"(\*\.)?([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Login(Section, frozen=True):
    """The environment variables that hold one host's secrets."""

    host: str
    user_env: str = ""
    password_env: str = ""
    cookie_env: str = ""
    headers_env: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check_host(self.host)
        if self.host.startswith("*"):
            raise ValueError("a login is for one host, so its name takes no *")
        if bool(self.user_env) != bool(self.password_env):
            raise ValueError("user_env and password_env go together")
        if not all(map(_VARIABLE.fullmatch, self.variables)):
            raise ValueError("a login takes the names of environment variables, not their values")

    @property
    def variables(self) -> list[str]:
        names = (self.user_env, self.password_env, self.cookie_env, *self.headers_env.values())
        return [name for name in names if name]


class CrawlSettings(Section, frozen=True):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_pages: Positive = 200_000
    max_depth: Count = 200
    hosts: tuple[str, ...] = ()
    delay: Amount = 0.0
    timeout: Annotated[float, Meta(gt=0)] = 30.0
    contact: str = ""
    ca_file: str = ""
    proxy: str = ""
    logins: tuple[Login, ...] = ()

    def __post_init__(self) -> None:
        for host in self.hosts:
            _check_host(host)
        if "@" in self.proxy:
            raise ValueError("a proxy with a password belongs in the HTTPS_PROXY variable")


def _check_host(host: str) -> None:
    if not _HOST.fullmatch(host):
        raise ValueError("write a host as lab.example or lab.example:8443, with no scheme or path")
