"""What differs on Windows, as far as Linux can show it."""

import io
import os
import subprocess
import sys

import pytest

from corder.cli.output import prepare_streams, quoted, show
from tests.projects import command, own_network, write_records


def test_every_output_into_a_pipe_is_utf_8_under_a_code_page(tmp_path, database):
    notes = [{"text": "Dr. Łukasz Nowak and Dr. Ida Norvell study kelp."}]
    with own_network(tmp_path) as network:
        network.build(write_records(tmp_path / "notes.jsonl", notes))
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}

    def run(*words):
        return subprocess.run(command(tmp_path, *words), capture_output=True, env=environment)

    for format in ("csv", "table", "json"):
        assert "Łukasz Nowak" in run("entities", "--format", format).stdout.decode()
    assert "Łucja" in run("timeline", "Łucja").stderr.decode()


def test_line_ends_are_not_doubled_where_streams_translate_them(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n", write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    monkeypatch.setattr(sys, "stderr", pipe)
    prepare_streams()
    show([{"name": "Łukasz\r\nNowak"}], "csv", ())
    assert pipe.buffer.getvalue().decode() == 'name\n"Łukasz\r\nNowak"\n'


@pytest.mark.parametrize(
    ("platform", "word", "expected"),
    [
        ("linux", "Ida Norvell", "'Ida Norvell'"),
        ("win32", "Ida O'Neil", '"Ida O\'Neil"'),
        ("win32", "R&D", '"R&D"'),
        ("win32", r"C:\lab", r"C:\lab"),
    ],
)
def test_suggested_commands_are_quoted_for_the_shell(monkeypatch, platform, word, expected):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        typed = quoted(word)
    assert typed == expected
