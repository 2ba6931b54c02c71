import re
from collections import Counter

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

BROKEN_WORDS = r"""() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/\p{L}{2,20}/gu)) {
            const range = new Range();
            range.setStart(walker.currentNode, word.index);
            range.setEnd(walker.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    }
    return broken;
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
    brokers = tab.locator("#brokers h3 .tagged span").all_inner_texts()
    assert brokers[0] == "Amara Diallo" and "Wen Okafor" in brokers
    assert "Niamh Costigan" in tab.inner_text("#sole article:has-text('harmful algal blooms')")
    pair = tab.inner_text("#strangers article")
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


def test_every_finding_has_a_quotation_and_no_link_is_dead(tab, report):
    tab.goto(report.as_uri())
    findings = tab.locator(".community, .finding, .leaders tbody tr")
    assert findings.count() == findings.filter(has=tab.locator("blockquote footer")).count() > 20
    assert tab.locator(".leaders tbody tr").count() == tab.locator(".heat thead a").count()
    assert tab.locator("a:not([href^='#'])").count() == 0


def test_a_phone_breaks_no_word(tab, report):
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(report.as_uri())
    assert tab.evaluate(BROKEN_WORDS) == []


def test_its_numbers_are_those_of_the_library_the_profiles_and_the_export(demo, tab, report):
    def library(name, *columns, **given):
        return [tuple(row[column] for column in columns) for row in demo.cypher(name, given).rows]

    def shown(selector):
        return tab.locator(selector).all_text_contents()

    tab.goto(report.as_uri())
    sizes = [int(text.split()[0]) for text in shown(".community .size")]
    labels = shown(".community h3 .tagged span")
    assert list(zip(labels, sizes, strict=True)) == library("communities", "community", "size")
    assert sizes == [len(community.members) for community in demo.communities()]
    homes = Counter(home for _, home in demo.to_networkx("person").nodes(data="community") if home)
    assert homes == dict(zip(labels, sizes, strict=True))

    shares = [int(text.partition("%")[0]) / 100 for text in shown("#brokers .size")]
    brokers = zip(shown("#brokers h3 .tagged span"), shares, strict=True)
    assert list(brokers) == library("brokers", "person", "share") != []

    sole = re.findall(r"(.+) has (\d+) works", "\n".join(shown("#sole article > p")))
    assert [(name, int(n)) for name, n in sole] == library("sole-experts", "person", "works") != []

    topics, people = shown(".heat thead a"), shown(".heat tbody th .tagged span")
    for column, topic in enumerate(topics, 2):
        cells = list(map(int, filter(None, shown(f".heat tbody td:nth-child({column})"))))
        known = dict(library("who-knows", "person", "works", topic=topic))
        assert cells == [known[name] for name in people if name in known]
        assert max(cells) == max(known.values())
        stated = demo.profile(topic, 0).people
        assert {tie.name: tie.count for tie in stated if not tie.outsider} == known


def test_a_profile_prints_on_one_page(tab, demo, tmp_path):
    tab.goto(demo.report(tmp_path / "hana.html", person="sedlakova, hana").as_uri())
    assert tab.inner_text("h1") == "Hana Sedláková"
    assert "Andrés Villalba (microplastics)" in tab.inner_text("dl")
    assert "Zoë Brändel" in tab.inner_text("#people")
    assert "microplastics" in tab.inner_text("#topics blockquote")
    assert len(pypdfium2.PdfDocument(tab.pdf(format="Letter"))) == 1


def test_the_command_writes_markdown_with_the_same_findings(demo, tmp_path):
    out = tmp_path / "Report.MD"
    assert corder(demo.project.folder, "report", "--out", out).stdout.strip() == str(out)
    text = out.read_text("utf-8")
    assert re.search(r"^### harmful algal blooms: Niamh Costigan", text, re.MULTILINE)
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
