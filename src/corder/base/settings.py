"""`corder.toml` as typed records, and its file. `docs/configuration.md` explains each key."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, field

from corder.base.errors import CorderError
from corder.base.files import replacing

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]

_HOST = re.compile(r"(\*\.)?([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

Algorithm = Literal["leiden", "louvain"]
FieldKind = Literal[
    "authors",
    "speakers",
    "people",
    "reviewers",
    "organizations",
    "projects",
    "topics",
    "job",
    "text",
    "ignored",
]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
HIGHEST_RESOLUTION = 1000


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of `corder.toml`. A `ValueError` from `__post_init__` is shown to the user."""


class ListSettings(Section, frozen=True):
    people: str = ""
    organizations: str = ""
    projects: str = ""
    topics: str = ""


class DocumentSettings(Section, frozen=True):
    """Which stored documents count. Changing these needs no new crawl."""

    exclude: tuple[str, ...] = ()
    since: date | None = None
    language: str = ""
    """The ISO 639 code of every document's language. Empty detects each one's."""

    def __post_init__(self) -> None:
        if not re.fullmatch("([a-z]{2,3})?", self.language):
            raise ValueError(f"language '{self.language}' is not a code such as 'fr' or 'de'")


class Relevance(Section, frozen=True):
    pattern: str
    weight: Amount


class RelationSettings(Section, frozen=True):
    fragment: Literal["section", "block", "document"] = "section"
    keep: Positive = 25
    threshold: Amount = 10
    """The distance D in words. Zero stores every pair."""
    half_life: Amount = 0
    """In years. Zero lets old documents count in full."""
    relevance: tuple[Relevance, ...] = ()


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


class NamePatterns(Section, frozen=True):
    """Regular expressions. What one matches, or its first group, is a name of that type."""

    person: tuple[str, ...] = ()
    organization: tuple[str, ...] = ()
    project: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for pattern in (*self.person, *self.organization, *self.project):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"'{pattern}' is not a regular expression: {error}") from error


class NameSettings(Section, frozen=True):
    threshold: Share = 0.5
    """How sure the evidence must make us. Higher finds fewer names, and fewer wrong ones."""
    recogniser: str = ""
    """An installed spaCy pipeline, or its folder, to use in place of the built-in tagger."""
    patterns: NamePatterns = NamePatterns()


class FieldRule(Section, frozen=True):
    """What a field of the records holds, where corder would understand it otherwise."""

    field: str
    holds: FieldKind
    files: str = ""
    """A pattern for the files that this is true of. Empty for all."""


class FieldUse(Struct, frozen=True):
    """How a field was understood."""

    field: str
    kind: str
    by: Literal["name", "values", "setting"]
    records: int


class TopicSettings(Section, frozen=True):
    discover: bool = True
    most: Count = 0
    """How many phrases may become topics. With 0 the number grows with the site."""


class CommunitySettings(Section, frozen=True):
    algorithm: Algorithm = "leiden"
    resolution: Annotated[float, Meta(gt=0, le=HIGHEST_RESOLUTION)] = 1.0
    """Higher gives more and smaller communities."""


class ReportSettings(Section, frozen=True):
    file: str = ""
    """Where every build and refresh writes the report. Empty for nowhere."""
    title: str = ""
    """The organisation's name, for the head of the report."""


class CategoryRule(Section, frozen=True):
    name: str
    pattern: str = ""
    """Documents whose address fits this are in the category."""
    listed_on: str = ""
    """So are those that a page whose address fits this links to."""

    def __post_init__(self) -> None:
        if not (self.pattern or self.listed_on):
            raise ValueError(f"the category “{self.name}” needs `pattern` or `listed_on`")


class TermSettings(Section, frozen=True):
    track: tuple[str, ...] = ()
    keep: Positive = 25
    """How many terms the graph holds for each tracked company."""
    categories: tuple[CategoryRule, ...] = ()
    namespace: str = "https://corder.example/business#"
    """What the ontology's IRIs start with."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z\d+.-]*:[^\s<>\"{}|\\^`#]+[#/]", self.namespace):
            raise ValueError("`namespace` must be a whole IRI that ends in # or /")


class Neo4jSettings(Section, frozen=True):
    server: Literal["embedded", "own"] = "embedded"
    idle_minutes: Amount = 30
    heap_mb: Annotated[int, Meta(ge=256)] | None = None
    page_cache_mb: Annotated[int, Meta(ge=32)] | None = None
    mirror: str = ""

    def __post_init__(self) -> None:
        if self.mirror and not self.mirror.startswith(("https://", "http://")):
            raise ValueError("mirror must be a Maven repository's address, starting with https://")


class SpacySettings(Section, frozen=True):
    mirror: str = ""

    def __post_init__(self) -> None:
        if self.mirror and not self.mirror.startswith(("https://", "http://")):
            raise ValueError("mirror must be a conda channel's address, starting with https://")


class Settings(Section, frozen=True):
    sources: tuple[str, ...] = ()
    lists: ListSettings = ListSettings()
    crawl: CrawlSettings = CrawlSettings()
    documents: DocumentSettings = DocumentSettings()
    names: NameSettings = NameSettings()
    fields: tuple[FieldRule, ...] = ()
    topics: TopicSettings = TopicSettings()
    relations: RelationSettings = RelationSettings()
    communities: CommunitySettings = CommunitySettings()
    report: ReportSettings = ReportSettings()
    terms: TermSettings = TermSettings()
    neo4j: Neo4jSettings = Neo4jSettings()
    spacy: SpacySettings = SpacySettings()


def read_settings(path: Path) -> Settings:
    """The file's settings, or the defaults if it is missing."""
    try:
        table = tomllib.loads(_text(path))
        _check_keys(table, msgspec.to_builtins(Settings()), path)
        return msgspec.convert(table, Settings)
    except tomllib.TOMLDecodeError as error:
        raise CorderError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    except msgspec.ValidationError as error:
        raise CorderError(f"{path}: {str(error).replace('$.', '')}. Correct that value.") from error


def record_inputs(path: Path, settings: Settings) -> None:
    """Write the settings that commands can change, and keep all else in the file as it is."""
    import tomlkit

    stored = read_settings(path)
    if stored == settings:
        return
    document = tomlkit.parse(_text(path))
    if stored.sources != settings.sources:
        document["sources"] = list(settings.sources)
    for section in ("lists", "crawl", "neo4j", "terms"):
        before = msgspec.to_builtins(getattr(stored, section))
        for key, value in msgspec.to_builtins(getattr(settings, section)).items():
            if value != before[key]:
                document.setdefault(section, tomlkit.table())[key] = value
    with replacing(path) as draft:
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except (OSError, UnicodeError) as error:
        raise CorderError(f"Cannot read {path}: {error}. It must be a UTF-8 text file.") from error


def _check_keys(table: Mapping[str, Any], known: Mapping[str, Any], path: Path) -> None:
    sections = {name: keys for name, keys in known.items() if isinstance(keys, dict)}
    every = [*known, *(f"{name}.{key}" for name, keys in sections.items() for key in keys)]
    given = [*table]
    for name in sections.keys() & table.keys():
        if isinstance(table[name], dict):
            given += [f"{name}.{key}" for key in table[name]]
    if unknown := sorted(set(given) - set(every)):
        # The right key under the wrong table is nearer than any spelling.
        word = unknown[0].rpartition(".")[2]
        misplaced = [key for key in every if key.rpartition(".")[2] == word]
        nearest = (misplaced or get_close_matches(unknown[0], every, 1, 0))[0]
        raise CorderError(f"{path}: unknown key `{unknown[0]}`. Did you mean `{nearest}`?")
