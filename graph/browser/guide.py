"""The guide that Browser plays after login: a slide for each query of the library."""

import json
from html import escape
from pathlib import Path
from string import Template

from corder.cypher.library import Example, Query, queries


def guide() -> str:
    page = Template(Path(__file__).with_name("guide.html").read_text("utf-8"))
    library = queries().values()
    contents = "".join(map(_entry, library))
    text = page.substitute(contents=contents, slides="".join(map(_slide, library)))
    # The server names no encoding for it.
    return text.encode("ascii", "xmlcharrefreplace").decode()


def example_parameters() -> str:
    """A Cypher map with a value for every parameter, so that any query runs as it is pasted."""
    examples: dict[str, Example] = {}
    for query in queries().values():
        examples = query.parameters | examples
    pairs = (f"{name}: {json.dumps(value)}" for name, value in sorted(examples.items()))
    return "{" + ", ".join(pairs) + "}"


def _entry(query: Query) -> str:
    return f"<li><b>{query.name}</b>: {escape(query.summary)}</li>"


def _slide(query: Query) -> str:
    settings = (f":param {name} => {json.dumps(value)}" for name, value in query.parameters.items())
    lines = query.text.splitlines()[1 + len(query.parameters) :]
    blocks = "".join(map(_runnable, (*settings, "\n".join(lines))))
    return f"<slide><h3>{query.name}</h3><p>{escape(query.summary)}</p>{blocks}</slide>"


def _runnable(code: str) -> str:
    return f'<figure><pre class="pre-scrollable code runnable">{escape(code)}</pre></figure>'
