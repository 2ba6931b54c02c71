import re

import pypdfium2
import pytest

from corder import CorderError
from tests.projects import corder

OVERLAPS = """() => {
    const frame = document.querySelector('.picture').getBoundingClientRect();
    const texts = [...document.querySelectorAll('.names text, .titles text')];
    const boxes = texts.map(text => [text.textContent, text.getBoundingClientRect()]);
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
    return boxes.filter(([, a]) => a.left < frame.left || a.right > frame.right
        || boxes.some(([, b]) => a !== b && meet(a, b))).map(([text]) => text);
}"""


@pytest.fixture(scope="module")
def report(demo, tmp_path_factory):
    return demo.report(tmp_path_factory.mktemp("report") / "report.html")


def test_it_is_one_file_that_tells_the_demos_stories(tab, report):
    asked, complaints = [], []
    tab.on("request", lambda request: asked.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))
    tab.goto(report.as_uri())
    assert (asked, complaints) == ([report.as_uri()], [])
    assert tab.evaluate("getComputedStyle(document.body).maxWidth") != "none"
    assert tab.locator("script, [style]").count() == 0
    assert "24 people fall into 4 communities" in tab.inner_text("#findings")
    brokers = tab.locator("#brokers tbody th span span").all_inner_texts()
    assert brokers[0] == "Amara Diallo" and "Wen Okafor" in brokers
    assert "Niamh Costigan" in tab.inner_text("#sole tr:has-text('harmful algal blooms')")
    pair = tab.inner_text("#strangers tbody tr")
    assert "Hana Sedláková" in pair and "Andrés Villalba" in pair and "microplastics" in pair
    assert tab.locator(".community blockquote mark").count() >= 8
    assert "first build" in tab.inner_text("#changes")


def test_the_map_names_everyone_legibly_and_every_link_has_a_target(tab, report):
    tab.goto(report.as_uri())
    assert (tab.locator(".names text").count(), tab.locator(".titles text").count()) == (24, 4)
    assert tab.evaluate(OVERLAPS) == []
    for anchor in set(re.findall(r'href="(#\w+)"', report.read_text("utf-8"))):
        assert tab.locator(anchor).count() == 1
    tab.set_viewport_size({"width": 390, "height": 800})
    assert tab.evaluate("document.documentElement.scrollWidth") == 390


def test_a_profile_prints_on_one_page(tab, demo, tmp_path):
    tab.goto(demo.report(tmp_path / "hana.html", person="sedlakova, hana").as_uri())
    assert tab.inner_text("h1") == "Hana Sedláková"
    assert "Andrés Villalba (microplastics)" in tab.inner_text("dl")
    assert "Zoë Brändel" in tab.text_content(".names")
    assert len(pypdfium2.PdfDocument(tab.pdf(format="Letter"))) == 1


def test_the_command_writes_markdown_with_the_same_findings(demo, tmp_path):
    out = tmp_path / "Report.MD"
    assert corder(demo.project.folder, "report", "--out", out).stdout.strip() == str(out)
    text = out.read_text("utf-8")
    assert re.search(r"^\| harmful algal blooms \| Niamh Costigan", text, re.MULTILINE)
    assert len(re.findall(r"^### \d\. ", text, re.MULTILINE)) == 4
    assert out in demo.project.outputs()
    assert demo.report(tmp_path / "again.md").read_text("utf-8") == text


@pytest.mark.parametrize(
    ("name", "person", "message"),
    [
        ("report.pdf", None, "print the HTML file"),
        ("missing/report.html", None, "Cannot write"),
        ("report.html", "Ida Norvel", "Did you mean “Ida Norvell”"),
        ("report.html", "topic:microplastic", "is not a person|No person"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(demo, tmp_path, name, person, message):
    with pytest.raises(CorderError, match=message):
        demo.report(tmp_path / name, person)
    assert list(tmp_path.iterdir()) == []
