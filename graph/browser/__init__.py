"""Neo4j Browser: its address, and a copy of its jar with our colours and our guide.

Browser serves only what is inside its own jar.
"""

import shutil
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote, urlencode
from zipfile import ZipFile

from corder.base.downloads import cache_folder
from corder.base.errors import CorderError
from corder.base.files import replacing
from corder.base.packing import fingerprint
from corder.cypher import statement
from corder.cypher.library import Query, queries, query_named


def browser_address(http: str, bolt: str, user: str) -> str:
    """Browser's address, with the login's address and a first query filled in. No password."""
    fields = {
        "dbms": bolt.replace("://", f"://{user}@"),
        "cmd": "edit",
        "arg": statement("first_look").strip(),
    }
    return f"{http}/browser/?{urlencode(fields, quote_via=quote, safe=':/@')}"


def guide() -> str:
    page = Template(Path(__file__).with_name("guide.html").read_text("utf-8"))
    library = sorted(queries().values(), key=lambda query: "tracked" in query.summary)
    contents = "".join(map(_entry, library))
    text = page.substitute(contents=contents, slides="".join(map(_slide, library)))
    # The server names no encoding for it.
    return text.encode("ascii", "xmlcharrefreplace").decode()


def example_parameters() -> str:
    """What follows `:param` to give every parameter a value, so that any query runs as pasted.

    Browser looks the names up at each login, so they are the network's own and are stored nowhere.
    """
    numbers = {
        name: value
        for query in queries().values()
        for name, value in query.parameters.items()
        if not isinstance(value, str)
    }
    names = sorted({name for query in queries().values() for name in query.parameters} - {*numbers})
    columns = "".join(f", {value} AS {name}" for name, value in sorted(numbers.items()))
    lookup = " ".join(_statement(query_named("examples")).split())
    return f"[{{{', '.join([*names, *sorted(numbers)])}}}] => {{ {lookup}{columns} }}"


def _entry(query: Query) -> str:
    return f"<li><b>{query.name}</b>: {escape(query.summary)}</li>"


def _slide(query: Query) -> str:
    uses = ", ".join(f"<code>${name}</code>" for name in query.parameters)
    about = f"<p>{escape(query.summary)}{f' It uses {uses}.' * bool(uses)}</p>"
    return f"<slide><h3>{query.name}</h3>{about}{_runnable(_statement(query))}</slide>"


def _statement(query: Query) -> str:
    return "\n".join(query.text.splitlines()[1 + len(query.parameters) :])


def _runnable(code: str) -> str:
    return f'<figure><pre class="pre-scrollable code runnable">{escape(code)}</pre></figure>'


def styled_jar(original: Path) -> Path:
    """Browser's jar with our styles, made once in the cache folder. As it comes, if that fails."""
    added = {
        "browser/corder.grass": Path(__file__).with_name("corder.grass").read_text("utf-8"),
        "browser/corder.html": guide(),
    }
    styled = cache_folder() / f"browser-{fingerprint(repr((original.name, added))):016x}.jar"
    try:
        if not styled.exists():
            _copy_with(original, added, styled)
    except (CorderError, OSError):
        return original
    return styled


def _copy_with(original: Path, added: dict[str, str], copy: Path) -> None:
    with replacing(copy) as draft:
        shutil.copyfile(original, draft)
        with ZipFile(draft, "a") as jar:
            for name, text in added.items():
                jar.writestr(name, text)
