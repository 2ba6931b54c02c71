import os
import shlex
import subprocess
import sys
import time

import psutil
import pytest
from playwright.sync_api import expect

from corder import CorderError
from corder.cypher.library import queries
from tests.projects import command, own_network

PERSON, COMMUNITY, TOPIC = "#2a6fb0", "#b8456b", "#27805a"
PATIENCE = 120_000


def drawn(tab, colour):
    """The captions of the newest frame's nodes of one colour, without their line breaks."""
    frame = tab.get_by_test_id("frame").first
    nodes = frame.locator(f'svg g.node:has(circle[fill="{colour}"])')
    nodes.first.wait_for()
    return {text.replace(" ", "") for text in nodes.all_text_contents()}


def test_browser_draws_library_queries_in_our_colours(demo, tab):
    tab.set_default_timeout(PATIENCE)
    tab.goto(demo.browser(open=False))
    tab.get_by_test_id("password").fill(demo.db.password())
    tab.get_by_test_id("connect").click()
    for sign in ("Who knows what", "node.Community", "Successfully set your parameters"):
        tab.get_by_text(sign).first.wait_for()
    expect(tab.get_by_test_id("frame").filter(has_text="Who knows what")).to_contain_text(
        f"1 / {len(queries()) + 2}"
    )

    tab.get_by_test_id("editor-Run").click()
    main = [m for c in demo.communities() for m in c.members if m.role == "core"]
    assert len(drawn(tab, PERSON)) == len(main) and "IdaNorvell" in drawn(tab, PERSON)
    assert len(drawn(tab, COMMUNITY)) == len(demo.communities())

    tab.locator("#monaco-main-editor").click()
    tab.keyboard.insert_text(demo.query("topic-map").text)
    tab.get_by_test_id("editor-Run").click()
    [example] = demo.cypher("examples").rows
    assert example["topic"] != demo.query("topic-map").parameters["topic"]
    assert drawn(tab, TOPIC) == {example["topic"].replace(" ", "")}

    guide = tab.get_by_test_id("frame").filter(has_text="Who knows what")
    guide.locator("pre.runnable").first.click()
    tab.get_by_test_id("editor-Run").click()
    expect(tab.get_by_test_id("frame").first).to_contain_text("Successfully set your parameters")


def run_browser_command(demo, **variables):
    unset = ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "TERM")
    env = {name: value for name, value in os.environ.items() if name not in unset} | variables
    words = command(demo.project.folder, "browser")
    return subprocess.run(words, env=env, capture_output=True, text=True, check=True, timeout=60)


def test_the_command_does_not_wait_for_the_web_browser(demo, tmp_path):
    script, opened = tmp_path / "web_browser.py", tmp_path / "opened"
    script.write_text(
        "import os, sys, time\n"
        f"print(os.getpid(), sys.argv[1], file=open({str(opened)!r}, 'w'), flush=True)\n"
        "time.sleep(120)\n"
    )
    done = run_browser_command(demo, BROWSER=shlex.join([sys.executable, str(script), "%s"]))
    while not (opened.exists() and opened.read_text().endswith("\n")):
        time.sleep(0.05)
    pid, address = opened.read_text().split()
    psutil.Process(int(pid)).kill()
    assert address == done.stdout.strip()


@pytest.mark.parametrize("web_browser", ["missing-program", "false"])
def test_without_a_web_browser_the_address_is_printed(demo, web_browser):
    done = run_browser_command(demo, BROWSER=web_browser)
    assert done.stdout.startswith(f"{demo.db.status().http}/browser/?dbms=bolt://neo4j@127.0.0.1:")
    assert "db password" in done.stderr
    assert demo.db.password() not in done.stdout + done.stderr


def test_a_server_of_ones_own_has_its_own_browser(database, tmp_path):
    with own_network(tmp_path) as network, pytest.raises(CorderError, match="your own Neo4j"):
        network.browser(open=False)
