"""Whatever is asked, and however, the answer is rows or a clear error: never a traceback."""

import re
import sys
from datetime import date

import pytest
import typer
from hypothesis import example, given, settings
from hypothesis import strategies as st

from corder import CorderError, Network
from corder.base.errors import UsageError
from corder.cli import app, main
from tests.neo4j import empty, variables
from tests.projects import own_network, write_records

COMMANDS = typer.main.get_command(app).commands
# The others change the project or do not return. A new command must join one list or the other.
NOT_ASKING = {"browser", "build", "curate", "db", "demo", "download", "refresh", "remove", "serve"}
ASKING = sorted(COMMANDS.keys() - NOT_ASKING)
CHANGING_OPTIONS = {"--track", "--write"}

KNOWN = st.sampled_from(
    [
        *("Ida Norvell", "Norvell, Ida", "Tomas Brekke", "person:ida-norvell", "Heron"),
        *("ocean acidification", "microplastics", "gliders", "kelp", "institute", "privacy"),
        *("2024", "2024-06", "0000", "*", "community:1:ida-norvell", "experts", "topic=kelp"),
        *("RETURN 1", "MATCH (n) RETURN n LIMIT 1", "RETURN $x", "x=1e999", "x=" + "9" * 30),
    ]
)
PIECES = st.sampled_from(
    [
        *("AND", "OR", "NOT", "(", ")", '"', "“", "the", "sea ice", "contact", "C++", "I/O", "-"),
        *("x-", ":", ",", "%", "_", "\\", "'", "", "\n", "ß", "İ", "海", "²", "\udcff", "a" * 300),
    ]
)
TEXTS = KNOWN | st.lists(KNOWN | PIECES, max_size=6).map(" ".join) | st.text(max_size=12)
NUMBERS = st.sampled_from([0, 1, 2, 3, 0.5, -1, 1e-320, 2**31, 2**70, float("inf"), float("nan")])
FILES = st.sampled_from(
    [
        *("a.csv", "a.xlsx", "a.ttl", "a.owl", "a.gexf", "a.graphml", "a.json", "a.html", "a.md"),
        *(
            "judged.csv",
            "missing/a.csv",
            "judged.csv/a.csv",
            ".",
            "",
            "a" * 300 + ".csv",
            "~x/a.md",
        ),
    ]
)
ANYTHING = st.one_of(
    TEXTS,
    NUMBERS,
    st.sampled_from([None, True, b"kelp", object(), date(2024, 1, 1), {}, {"a": object()}, "3"]),
    st.lists(KNOWN | st.none(), max_size=3),
)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "judged.csv").write_text("query,name\nkelp,Ida Norvell\n", encoding="utf-8")
    monkeypatch.chdir(tmp_path)


def values(parameter):
    kind = str(parameter.type_descriptor.annotation)
    if "Literal" in kind:
        return st.sampled_from(re.findall(r"'(\w+)'", kind))
    if "Path" in kind:
        return FILES
    return NUMBERS.map(str) if re.search("int|float", kind) else TEXTS


@st.composite
def command_lines(draw, name):
    options, arguments = [], []
    for parameter in COMMANDS[name].params:
        flag = parameter.opts[0]
        if parameter.param_type_name == "argument":
            count = draw(st.integers(1, 3)) if parameter.nargs == -1 else 1
            arguments += [draw(values(parameter)) for _ in range(count)]
        elif flag not in CHANGING_OPTIONS and (parameter.required or draw(st.integers(0, 2)) == 2):
            options += [flag if parameter.is_flag else f"{flag}={draw(values(parameter))}"]
    return [name, *options, *["--"] * bool(arguments), *arguments]


@pytest.mark.parametrize("name", ASKING)
@given(data=st.data())
@settings(max_examples=40)
def test_no_command_line_gives_a_traceback(demo, scratch, monkeypatch, name, data):
    words = data.draw(command_lines(name))
    monkeypatch.setattr(sys, "argv", ["corder", "-C", str(demo.project.folder), *words])
    with pytest.raises(SystemExit) as ended:
        main()
    assert ended.value.code in (0, 1, 2)


@pytest.mark.parametrize(
    "name",
    [
        *("browse", "card", "categories", "changes", "communities", "community", "cypher"),
        *("documents", "entities", "entity", "experts", "experts_to_rate", "mentions"),
        *("evidence", "interpret"),
        *("near_terms", "outside_communities", "passages", "path", "queries", "query", "related"),
        *("search", "similar", "team", "terms", "timeline", "to_networkx", "why"),
    ],
)
@given(first=st.lists(KNOWN | ANYTHING, max_size=2), rest=st.lists(ANYTHING, max_size=2))
@settings(max_examples=40)
def test_no_python_call_gives_another_error_than_ours(demo, name, first, rest):
    # The third argument of `cypher` would allow changes.
    arguments = first if name == "cypher" else [*first, *rest]
    try:
        answer = getattr(demo, name)(*arguments)
    except CorderError as error:
        answer = str(error)
        assert answer.strip()
    assert answer is not None


@pytest.fixture(scope="module")
def sparse(tmp_path_factory, shared_server, shared_connection):
    """Most of its pages name nobody, and one holds nothing but a byline."""
    folder = tmp_path_factory.mktemp("sparse")
    records = [
        {"text": "Glass is made of sand and soda."},
        {"title": "Kelp", "text": "The sand was wet."},
        {"authors": ["Ida Norvell"], "title": "soda"},
        {"text": "Dr. Bo Lund blows glass."},
    ]
    empty(shared_connection)
    with own_network(folder) as network, pytest.MonkeyPatch.context() as patch:
        for name, value in variables(shared_server).items():
            patch.setenv(name, value)
        network.build([write_records(folder / "notes.jsonl", records)])
        yield network


WORDS = st.sampled_from(["sand", "soda", "glass", "kelp", "wet", "Ida Norvell", "Bo Lund", "the"])
QUERIES = st.recursive(
    WORDS,
    lambda part: (
        st.tuples(part, st.sampled_from([" ", " AND ", " OR ", " NOT "]), part).map("".join)
        | part.map("({})".format)
        | part.map('"{}"'.format)
    ),
    max_leaves=5,
)


@given(query=QUERIES, method=st.sampled_from(["best", "corder", "cooccurrence"]))
@example(query="sand AND soda", method="best")
@settings(max_examples=300)
def test_every_query_is_answered_with_positive_scores(sparse, query, method):
    rows = [*sparse.experts(query, method=method), *sparse.search(query)]
    members = sparse.team([query, "glass"]).members
    assert all(0 < row.score < float("inf") for row in [*rows, *members])
    assert all(member.evidence for member in members)


def test_a_page_that_names_nobody_gives_no_expert(sparse):
    assert sparse.experts("sand AND soda") == []
    assert len(sparse.search("sand AND soda")) == 1


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda lab: lab.experts(None), "`query` takes Unicode text, not None"),
        (lambda lab: lab.experts("glass", limit="3"), "`limit` takes a whole number"),
        (lambda lab: lab.entities(limit=-1), "`limit` takes a whole number from 0"),
        (lambda lab: lab.entities("people"), "`type` takes one of person, organization"),
        (lambda lab: lab.experts("glass", limt=3), "'limt'. It takes query, group"),
        (lambda lab: lab.build(None), "`sources` takes a list, each item"),
        (lambda lab: lab.curate.merge("Bo Lund", 3), "`into` takes Unicode text"),
        (lambda lab: Network(None), "`folder` takes Unicode text or a path"),
    ],
)
def test_a_wrong_argument_is_named(sparse, ask, message):
    with pytest.raises(UsageError, match=message):
        ask(sparse)


@pytest.mark.parametrize("value", [10**30, object(), {1: 2}, "\udcff"])
def test_a_parameter_that_neo4j_cannot_take_is_refused(demo, value):
    with pytest.raises(UsageError, match="cannot take one of the parameters"):
        demo.cypher("RETURN $x", {"x": value})
    assert demo.cypher("RETURN 1 AS x").rows == [{"x": 1}]
