import csv
import gzip
import io
import json
import zlib

import brotli
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from corder.base.errors import UnreadableError
from corder.crawler.readers.containers import is_container, split
from corder.crawler.readers.formats import media_type_of
from corder.crawler.readers.read import read


def pieces(name, content):
    body = content if isinstance(content, bytes) else content.encode()
    assert is_container(media_type_of(name))
    stream = io.BytesIO(body)
    found = list(split(name, media_type_of(name), stream))
    assert not stream.closed
    return found


def documents(name, content):
    return {fetched.key: read(fetched) for fetched in pieces(name, content)}


def lines(*records):
    return "\n".join(map(json.dumps, records))


def texts(document):
    return [block.text for block in document.blocks]


def test_a_record():
    record = {"id": 7, "url": "https://lab.example/a", "title": "Optics", "text": "One.\n\nTwo."}
    record |= {"date": "3 May 2020", "authors": ["Ida Norvell"], "category": "News", "other": {}}
    document = documents("a.jsonl", lines(record))["7"]
    assert texts(document) == ["Optics", "One.", "Two."]
    assert (document.url, document.date) == ("https://lab.example/a", "2020-05-03")
    assert (document.authors, document.categories) == (("Ida Norvell",), ("News",))


def test_keys_come_from_the_id_the_url_or_the_content():
    records = [{"id": "a", "text": "1"}, {"url": "https://x.example/", "text": "2"}, {"text": "3"}]
    keys = list(documents("a.jsonl", lines(*records)))
    assert keys[:2] == ["a", "https://x.example/"]
    assert keys[2].startswith("a.jsonl#")
    assert set(documents("a.jsonl", "\n\n" + lines(*reversed(records)))) == set(keys)


def test_records_that_share_an_id_are_all_kept_and_copies_count_once():
    records = [{"id": "a", "text": text} for text in ("1", "2", "1", "2")]
    assert [texts(read(f)) for f in pieces("a.jsonl", lines(*records))] == [["1"], ["2"]]


def test_authors_or_a_title_make_a_document():
    found = documents("a.jsonl", lines({"id": 1, "authors": "Bo Lund"}, {"id": 2, "title": "A"}))
    assert (found["1"].authors, texts(found["2"])) == (("Bo Lund",), ["A"])


def test_half_an_emoji_does_not_break_a_file():
    assert texts(documents("a.jsonl", lines({"id": 1, "text": "Ida \ud83d"}))["1"])[0][:3] == "Ida"


@pytest.mark.parametrize("line", ['{"text": "a', '["a"]', '{"body": "a"}', "[" * 100_000])
def test_a_broken_line_is_named(line):
    with pytest.raises(UnreadableError, match=r'^line 3: .*\{"text"'):
        pieces("a.jsonl", '{"text": "a"}\n\n' + line)


@pytest.mark.parametrize(
    ("other", "date"), [("31/01/2024", "2024-02-01"), ("1/31/24", "2024-01-02")]
)
def test_other_rows_settle_the_order_of_day_and_month(other, date):
    assert documents("a.csv", f"id,text,date\na,x,01/02/2024\nb,y,{other}")["a"].date == date


@pytest.mark.parametrize("others", ["", "b,y,31/01/2024\nc,z,01/31/2024"])
def test_an_ambiguous_date_is_refused(others):
    with pytest.raises(UnreadableError, match=r"line 2: .*2024-02-01 or 2024-01-02"):
        pieces("a.csv", f"id,text,date\na,x,01/02/2024\n{others}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,a, b\n", "line 2: there are more cells"),
        ('id,text\n1,"a\nb"\n2,"c\n3,d\n', "line 4: a quotation mark"),
        ("id,text,date\n1,a,2024-13-45\n", "line 2: .* is not a date"),
    ],
)
def test_a_broken_table_is_named(content, message):
    with pytest.raises(UnreadableError, match=message):
        pieces("a.csv", content)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("prices.csv", "item,price\n" + "bolt,3\n" * 3000, 'no "text" column'),
        ("sitemap.xml", "<urlset><url/></urlset>", "not an RSS or Atom feed"),
    ],
    ids=["table", "sitemap"],
)
def test_a_file_of_something_else_says_so(name, content, reason):
    with pytest.raises(UnreadableError, match=reason):
        pieces(name, content)


@given(
    st.text('aë ,;"\t|\n', max_size=20),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["Our notes, 2024"], []]]),
)
def test_a_table_reads_as_json_lines_do(text, separator, encoding, above):
    record = {"ID": "1", " Text": f"Zoë {text}", "Authors": "Ida Norvell; Bo Lund"}
    table = io.StringIO()
    rows = [*above, record, ["", "", ""], record.values()]
    csv.writer(table, delimiter=separator).writerows(rows)
    saved = table.getvalue().encode(encoding)
    assert documents("a.csv", saved) == documents("a.jsonl", lines(record))


MAILBOX = """\
From ida@lab.example Mon May  4 10:00:00 2020
From: =?utf-8?q?Zo=C3=AB_Br=C3=A4ndel?= <zoe@lab.example>
Subject: Re: [optics] Thin
 films
Date: Sun, 3 May 2020 23:50:00 -0800
Message-ID: <1@lab.example>

On Saturday, Bo Lund <bo@lab.example>
wrote:
> Quoted words.

From here on we use lasers.

>From now on, too.

--\x20
Signature
From bo@lab.example Mon May  4 11:00:00 2020
From: bo at lab.example (Bo Lund)
Content-Type: text/html; charset=utf-8

<p>Agreed.</p><blockquote>Quoted.</blockquote><p>Best regards,<br>Bo Lund<br>Kestel Labs</p>

From mia@lab.example Mon May  4 12:00:00 2020
From: "Orr, Mia" <mia@lab.example>

Yes.

-----Original Message-----
Quoted.
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_mailbox_gives_each_senders_own_words(end):
    found = documents("list.mbox", MAILBOX.replace("\n", end))
    assert found["1@lab.example"].date == "2020-05-03"
    assert [(document.authors, texts(document)) for document in found.values()] == [
        (("Zoë Brändel",), ["Thin films", "From here on we use lasers.", "From now on, too."]),
        (("Bo Lund",), ["Agreed."]),
        (("Orr, Mia",), ["Yes."]),
    ]


def test_a_file_that_is_no_mailbox():
    with pytest.raises(UnreadableError, match="line 1"):
        pieces("a.mbox", "Dear Ida")


def capture(path, body, status="200 OK", headers="Content-Type: text/html"):
    response = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://lab.example/{path}\r\n"
        f"Content-Type: application/http\r\nContent-Length: {len(response)}\r\n\r\n"
    )
    return head.encode() + response + b"\r\n\r\n"


CAPTURES = [
    capture("a", b"Old"),
    capture("gone", b"Not found", status="404 Not Found"),
    capture("logo", b"PNG", headers="Content-Type: image/png"),
    capture(
        "b", gzip.compress(b"Packed"), headers="Content-Type: text/plain\r\nContent-Encoding: gzip"
    ),
    capture("a", b"New words"),
]
ARCHIVES = {
    "plain": b"".join(CAPTURES),
    "each record packed": b"".join(map(gzip.compress, CAPTURES)),
    "packed as a whole": gzip.compress(b"".join(CAPTURES)),
}


@pytest.mark.parametrize("form", ARCHIVES)
def test_an_archive_gives_the_last_capture_of_each_page(form):
    found = {key: texts(document) for key, document in documents("a.warc", ARCHIVES[form]).items()}
    assert found == {"https://lab.example/a": ["New words"], "https://lab.example/b": ["Packed"]}


@pytest.mark.parametrize("form", ARCHIVES)
@pytest.mark.parametrize("cut", [10, 25, 100])
def test_an_archive_that_was_cut_short(form, cut):
    with pytest.raises(UnreadableError, match=r"record \d: .*cut short"):
        pieces("a.warc", ARCHIVES[form][:-cut])


def chunked(body):
    chunks = (body[at : at + 11] for at in range(0, len(body), 11))
    return b"".join(b"%X;n=1\r\n%s\r\n" % (len(c), c) for c in chunks) + b"0\r\nETag: x\r\n\r\n"


WORDS = b"Ida Norvell and Bo Lund study the optics of thin films, and of thick films too."
PACKERS = {
    "gzip": lambda body: gzip.compress(body, 1),
    "deflate": lambda body: zlib.compress(body, 1),
    "Deflate": lambda body: zlib.compress(body, 1, wbits=-15),
    "br": lambda body: brotli.compress(body, quality=2),
    "zstd": lambda body: zstandard.compress(body[:9]) + zstandard.compress(body[9:]),
}
ENCODED = {f"Content-Encoding: {name}": pack(WORDS) for name, pack in PACKERS.items()} | {
    f"Content-Length: {len(WORDS)}": WORDS,
    "Transfer-Encoding: Chunked": chunked(WORDS),
    "Transfer-Encoding: gzip, chunked": chunked(gzip.compress(WORDS)),
    "Content-Encoding: br\r\nTransfer-Encoding: chunked": chunked(brotli.compress(WORDS)),
    "Content-Encoding: zstd,identity, br": brotli.compress(zstandard.compress(WORDS)),
    "Content-Encoding: br\r\nContent-Encoding: x-gzip": gzip.compress(brotli.compress(WORDS)),
}


def encoded(header, body):
    return capture("a", body, headers=f"Content-Type: text/plain\r\n{header}")


def only_text(archive):
    [document] = documents("a.warc", archive).values()
    return " ".join(texts(document)).encode()


@pytest.mark.parametrize("header", ENCODED)
def test_a_capture_is_decoded_unless_the_archiver_did_that(header):
    assert only_text(encoded(header, ENCODED[header])) == WORDS
    assert only_text(encoded(header, WORDS)) == WORDS


BAD_CAPTURES = [(encoded(header, body[:-20]), "cut short") for header, body in ENCODED.items()] + [
    (encoded("Content-Encoding: compress", zlib.compress(WORDS)), "unknown content encoding"),
    (encoded("Content-Encoding: zstd", gzip.compress(WORDS)), "damaged"),
    (capture("a", WORDS).replace(b"\r\n", b"\r\nWARC-Truncated: time\r\n", 1), "cut short"),
]


@pytest.mark.parametrize(("bad", "reason"), BAD_CAPTURES, ids=range(len(BAD_CAPTURES)))
def test_a_bad_capture_is_reported_or_loses_to_a_good_one(bad, reason):
    [fetched] = pieces("a.warc", bad)
    with pytest.raises(UnreadableError, match=reason):
        read(fetched)
    assert only_text(capture("a", b"Earlier") + bad) == b"Earlier"
    assert only_text(bad + capture("a", b"Later")) == b"Later"


@pytest.mark.parametrize("coding", PACKERS)
def test_a_capture_that_unpacks_beyond_the_limit_is_too_large(coding):
    packed = PACKERS[coding](bytes(60_000_000))
    [fetched] = pieces("a.warc", encoded(f"Content-Encoding: {coding}", packed))
    with pytest.raises(UnreadableError, match="too large"):
        read(fetched)


RSS = """<rss version="2.0"><channel><title>Lab news</title><item><title>Fenn &amp; Orr</title>
<guid>https://lab.example/1</guid><link>https://lab.example/1</link><category>Optics</category>
<author>ida@lab.example (Ida Norvell)</author><pubDate>Sun, 03 May 2020 23:00:00 -0800</pubDate>
<description>&lt;p&gt;Light bends.&lt;/p&gt;</description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Lab news</title><entry>
<title>Fenn &amp; Orr</title><id>https://lab.example/1</id><link href="https://lab.example/1"/>
<category term="Optics"/><author><name>Ida Norvell</name></author><summary>Short.</summary>
<updated>2020-05-03T10:00:00Z</updated><content>Light bends.</content></entry></feed>"""


@pytest.mark.parametrize("feed", [RSS, ATOM], ids=["rss", "atom"])
def test_feeds(feed):
    document = documents("feed.xml", feed)["https://lab.example/1"]
    assert texts(document) == ["Fenn & Orr", "Light bends."]
    assert (document.date, document.authors) == ("2020-05-03", ("Ida Norvell",))
    assert document.categories == ("Lab news", "Optics")
    with pytest.raises(UnreadableError, match="cut short"):
        pieces("feed.xml", feed[:-30])
