import pytest

from tests.neo4j import empty, variables
from tests.projects import own_network, write_records

FILLER = "and then with also again from into over under while after before about. " * 20
PEOPLE = """name,aliases,groups,homepage
Ida Norvell,,Optics,https://lab.example/~ida/
Tomas Brekke,,Optics|Computing,
Priya Raman,,Computing,
Wen Okafor,,Computing,
Lucia Ferrante,,,
Amara Diallo,,,
"""
TOPICS = "name,aliases\nfast multipole method,FMM\nsea ice,\npack drift,\n"
RECORDS = [
    {"id": "cpp", "text": "Tomas Brekke writes C++ every day."},
    {"id": "c", "text": "Priya Raman writes C every day."},
    {"id": "sharp", "text": "Wen Okafor writes C# for .NET machines."},
    {"id": "io", "text": "Lucia Ferrante tunes parallel I/O and imports __future__ first."},
    {"id": "sql", "text": "Amara Diallo declares each column NOT NULL, and calls open() twice."},
    {
        "id": "near",
        "date": "2015-03-01",
        "text": f"Ida Norvell grinds lenses. {FILLER} Wen Okafor left.",
    },
    {
        "id": "byline",
        "date": "2024-05-01",
        "authors": ["Priya Raman"],
        "text": "Coating lenses with care.",
    },
    {"id": "home", "url": "https://lab.example/~ida/notes/", "text": "My holography bench."},
    {"id": "visit", "text": f"The holography course is full. {FILLER} Tomas Brekke has the keys."},
    {"id": "fmm", "text": "Wen Okafor made the FMM quicker."},
    {"id": "ice", "text": "Lucia Ferrante maps sea ice and its pack drift in winter."},
    {"id": "ice2", "text": "Lucia Ferrante says that sea ice follows the pack drift."},
    {"id": "drift", "text": "Buoys record the pack drift."},
    {"id": "apart", "text": "Amara Diallo carried ice from the sea in summer."},
    {"id": "crowd", "text": "On sonar: Ida Norvell, Tomas Brekke, Priya Raman, Amara Diallo."},
    {"id": "alone", "text": "On sonar, ask for Wen Okafor."},
    {"id": "guest", "text": "Dr. Hana Velkor of Kestel Labs lectured on sonar."},
    {"id": "staff", "text": "Wen Okafor (Kestel Labs), Priya Raman (Norby University)."},
    {"id": "locale", "text": "Tomas Brekke repaired the locale."},
    {"id": "local", "text": "Amara Diallo repaired the local."},
    {"id": "markup", "title": "<script>tides", "text": "Priya Raman studies <b>tides</b>."},
    {"id": "empty", "authors": ["Amara Diallo"], "text": "…"},
]


@pytest.fixture(scope="session")
def lab(tmp_path_factory, shared_server, shared_connection):
    """Other tests empty the database, so a test of its graph must publish it again."""
    folder = tmp_path_factory.mktemp("search")
    lists = {"people": PEOPLE, "topics": TOPICS, "organizations": "Kestel Labs\nNorby University\n"}
    for name, text in lists.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    empty(shared_connection)
    with own_network(folder / "lab") as network, pytest.MonkeyPatch.context() as patch:
        for name, value in variables(shared_server).items():
            patch.setenv(name, value)
        source = write_records(folder / "notes.jsonl", RECORDS)
        network.build(source, **{name: folder / f"{name}.csv" for name in lists})
    return network
