import json
import unicodedata
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.base.errors import UnreadableError
from corder.crawler.documents import Fetched
from corder.crawler.readers.read import read

URL = "https://lab.example/people/index.html"


def page(markup, media_type="text/html"):
    body = markup if isinstance(markup, bytes) else markup.encode()
    return read(Fetched(URL, media_type, body, URL))


def texts(markup):
    return [block.text for block in page(markup).blocks]


def spans(markup):
    return [
        (block.text[span.start : span.end], span.kind, span.target)
        for block in page(markup).blocks
        for span in block.spans
    ]


def margins(markup):
    return [block.text for block in page(markup).blocks if block.margin]


def test_blocks_keep_their_kinds():
    blocks = page(
        "<h2>Optics</h2><p>A <b>las</b>er</p><ul><li><p>One</ul><pre>a  b\n c</pre>"
    ).blocks
    assert [(block.text, block.kind, block.level) for block in blocks] == [
        ("Optics", "heading", 2),
        ("A laser", "text", 0),
        ("One", "item", 0),
        ("a b\nc", "code", 0),
    ]


def test_a_heading_or_a_line_break_is_a_boundary():
    assert texts("Ida Norvell<h2>Optics</h2>") == ["Ida Norvell", "Optics"]
    assert texts("<p>Ida\n Norvell <br> <br>Bo&nbsp;Lund<br></p>") == ["Ida Norvell\nBo Lund"]


def test_a_staff_list_of_links_is_kept():
    markup = '<ul><li><a href="ida/"> Ida Norvell </a><li><a href="/p#bo">Bo Lund</a></ul>'
    assert spans(markup) == [
        ("Ida Norvell", "link", "https://lab.example/people/ida/"),
        ("Bo Lund", "link", "https://lab.example/p#bo"),
    ]
    assert margins(markup) == []


def test_a_row_with_a_nested_list_stays_together():
    row = "<tr><td><h3>Ida Norvell</h3><td><ul><li>optics<li>lasers</ul>"
    blocks = page(f"<table>{row}<tr><td>Bo Lund</table>After").blocks
    assert [(block.text, block.kind) for block in blocks] == [
        ("Ida Norvell\noptics\nlasers", "row"),
        ("Bo Lund", "row"),
        ("After", "text"),
    ]


def test_a_table_that_lays_out_the_page_is_no_row():
    assert texts("<table><tr><td>Menu<td><h1>Optics</h1><p>Text</table>") == [
        "Menu",
        "Optics",
        "Text",
    ]


def test_useless_links_are_left_out():
    markup = (
        '<h2>Optics<a href="#optics">¶</a></h2><a href="#top">Top</a> <a href="http://[todo">bad</a>'
        ' <a href="javascript:go()">go</a> <code>good()</code>'
    )
    assert texts(markup) == ["Optics", "Top bad go good()"]
    assert spans(markup) == [("good()", "code", "")]


def test_a_link_may_wrap_several_blocks_and_follows_the_base():
    markup = '<base href="/staff/"><a href="ida"><h3>Ida Norvell</h3><p>Optics</p></a>'
    target = "https://lab.example/staff/ida"
    assert spans(markup) == [("Ida Norvell", "link", target), ("Optics", "link", target)]


def test_what_a_reader_cannot_see_is_dropped():
    markup = """<script>a</script><style>b</style><p hidden>c<p style="display: none">d</p>
        <i aria-hidden=true>e</i><template>f</template><span class=sr-only>g</span><!-- h -->
        <svg><text>i</text></svg><div role=tabpanel hidden>A tab</div>Shown"""
    assert texts(markup) == ["A tab", "Shown"]


def test_margins_by_element_role_and_name():
    markup = """<body class=sidebar><header>Banner</header><nav>Nav</nav><div class=has-sidebar>
        <article><header>Own header</header>Text<footer>Own footer</footer></article>
        <div id=sidebar-left>Side</div><div class=card-footer>Card</div></div>
        <div role=contentinfo>Info</div><div class="x site-footer">Foot</div>"""
    assert margins(markup) == ["Banner", "Nav", "Side", "Info", "Foot"]


def test_an_unclosed_menu_does_not_swallow_the_page():
    assert margins("<nav><a href=a>Home</a><main>Text</main>") == []


def test_names_in_microformats_microdata_and_rdfa():
    markup = """<p class=h-card><b class=p-name>Ida Norvell</b> <b class=p-org>Kestel Labs</b>
        <p itemscope itemtype="https://schema.org/Person"><b itemprop=name>Bo Lund</b>
        <span itemscope itemtype="https://schema.org/Organization"><b itemprop=name>NIMB</b></span>
        <p typeof=foaf:Person><b property=foaf:name>Mia Orr</b>
        <p itemscope itemtype="https://schema.org/Event"><b itemprop=name>Open Day</b>
        <p class=h-entry><b class=p-name>A Post</b> <b class=fn>main</b>"""
    assert [span[:2] for span in spans(markup)] == [
        ("Ida Norvell", "person"),
        ("Kestel Labs", "organization"),
        ("Bo Lund", "person"),
        ("NIMB", "organization"),
        ("Mia Orr", "person"),
    ]


def test_metadata():
    article = {
        "@type": "Article",
        "datePublished": "2021-03-04T23:30:00-08:00",
        "author": [{"@type": "Person", "name": "Bo Lund"}],
        "publisher": {"@type": "CollegeOrUniversity", "name": "University of Norby"},
    }
    document = page(
        '<title>Optics | The Lab</title><meta name=Author content="Ida Norvell">'
        '<script type="application/ld+json">{broken</script>'
        f'<script type="application/ld+json">{json.dumps(article)}</script><h1>Optics</h1>'
    )
    assert (document.title, document.date, document.url) == ("Optics", "2021-03-04", URL)
    assert (document.authors, document.metadata_authors) == ((), ("Ida Norvell", "Bo Lund"))
    assert set(document.declared) == {
        ("person", "Bo Lund"),
        ("organization", "University of Norby"),
    }


def test_a_list_of_dated_entries_has_no_date():
    assert page('<time datetime="2020-01-02">x</time>').date == "2020-01-02"
    assert page("".join(f"<p><time>2020-01-0{day}</time>" for day in "123")).date == ""


@pytest.mark.parametrize(
    "byline",
    [
        "<p>By Ida Norvell and Bo Lund</p>",
        "<p>Authors: Ida Norvell &lt;ida@lab.example&gt;, Bo Lund</p>",
        "<p>Posted on 3 May 2020 by Ida Norvell &amp; Bo Lund in News</p>",
        "<dl><dt>Author:<dd>Ida Norvell, Bo Lund</dl>",
        "<div class=byline>Ida Norvell and Bo Lund, May 3, 2020</div>",
        "<p>From <a rel=author href=i>Ida Norvell</a> with <a rel=author href=b>Bo Lund</a></p>",
        "<p><b class=author>Ida Norvell</b> <b class=author>Bo Lund</b> Share This</p>",
        "<div class=authors><b class=author>Ida Norvell</b> <b class=author>Bo Lund</b></div>",
        "<ul><li class=author>Ida Norvell<li class=author>Bo Lund</ul>",
    ],
)
def test_bylines(byline):
    document = page(f"<h1>Optics</h1>{byline}<p>Light bends.</p>")
    assert document.authors == ("Ida Norvell", "Bo Lund")
    assert [block.kind for block in document.blocks[-2:]] == ["byline", "text"]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>By default, Python is quiet.</p>",
        "<p>By Monday Ida Norvell had left the lab.</p>",
        "<h2>By Research Area</h2>",
        "<p class=author>About the author</p>",
        "<footer>By Webb Master</footer>",
    ],
)
def test_what_only_looks_like_a_byline(markup):
    document = page(markup)
    assert document.authors == ()
    assert document.blocks[0].kind != "byline"


def test_a_page_that_lists_articles_has_no_author():
    names = ("Ida Norvell", "Bo Lund", "Mia Orr")
    assert page("".join(f"<h2>News</h2><p>By {name}" for name in names)).authors == ()


def test_one_name_in_any_encoding():
    name = "Zoë Brändel"
    assert texts(f"<meta charset=windows-1252>{name}".encode("cp1252")) == [name]
    assert texts(unicodedata.normalize("NFD", name).replace("nd", "n&shy;d")) == [name]
    assert page(name.encode("cp1252"), "text/html; charset=iso-8859-1").blocks[0].text == name


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ("<div id=app>Loading…</div><script src=a.js></script>", "needs JavaScript"),
        ("<body><noscript>Enable JavaScript</noscript><script></script>", "needs JavaScript"),
        ("<title>Empty</title>", "no text"),
        ("<div>" * 6000, "nested too deep"),
    ],
    ids=["loading", "noscript", "empty", "deep"],
)
def test_reasons(markup, reason):
    with pytest.raises(UnreadableError, match=reason):
        page(markup)


def test_deep_nesting_below_the_limit_is_read():
    assert texts("<div><code>" * 2000 + "Ida") == ["Ida"]


TAGS = ["p", "li", "ul", "h2", "table", "tr", "td", "pre", "code", "nav", "br", "svg", "script"]
TAGS += ["a href=x", "a href='\u0301'", "b class=author", "div hidden", "b class=h-card"]
SOUP = st.lists(
    st.sampled_from([f"<{end}{tag}>" for tag in TAGS for end in ("", "/")] + [" ", "\0", "&#0;"])
    | st.text(max_size=5).map(escape),
    max_size=60,
).map("".join)


@given(SOUP)
def test_any_markup_gives_tidy_blocks_with_spans_inside_them(soup):
    for block in page(f"<p>Start</p>{soup}").blocks:
        for line in block.text.split("\n"):
            assert line
            assert line == " ".join(line.split())
        assert "\0" not in block.text
        for span in block.spans:
            assert 0 <= span.start < span.end <= len(block.text)
            assert not block.text[span.start].isspace()


@pytest.mark.parametrize(
    "markup",
    [
        '<div hidden id="S:1"><p>Films</p></div>',
        '<div role="tabpanel" hidden><p>Films</p></div>',
        '<i aria-controls="bio"></i><div id="bio" style="display:none"><p>Films</p></div>',
    ],
)
def test_what_is_streamed_in_or_opens_on_a_click_is_read(markup):
    assert texts(f"<p>Optics</p>{markup}<p hidden>Unseen</p>") == ["Optics", "Films"]


def test_styled_neighbours_do_not_run_together():
    card = '<p><span class="name">Ida Norvell</span><span class="job">Engineer</span></p>'
    assert texts(card) == ["Ida Norvell\nEngineer"]
