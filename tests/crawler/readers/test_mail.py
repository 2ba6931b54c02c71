"""The parts of a message, and flowed text."""

import pytest

from corder.crawler.documents import Fetched
from corder.crawler.readers.formats import MAIL
from corder.crawler.readers.read import read

IMAGE = "Content-Type: image/png\nContent-Disposition: inline; filename=a.png\n\nPNG"


def text(words, kind="plain", header="X-Other: none"):
    return f"Content-Type: text/{kind}\n{header}\n\n{words}"


def multipart(kind, *parts):
    boundary = kind.partition(";")[0]
    body = "".join(f"--{boundary}\n{part}\n" for part in parts)
    return f"Content-Type: multipart/{kind}; boundary={boundary}\n\n{body}--{boundary}--"


def texts(message, end="\n"):
    body = f"From: Ida Norvell <ida@lab.example>\n{message}".replace("\n", end).encode()
    return [block.text for block in read(Fetched("a.eml", MAIL, body)).blocks]


@pytest.mark.parametrize(
    "message",
    [
        multipart("mixed", text("One."), IMAGE, text("Two.")),
        multipart("mixed", IMAGE, text("<p>One.", "html"), IMAGE, text("Two.")),
        multipart("alternative", text("<p>No.", "html"), text("One.\n\nTwo.")),
        multipart(
            "alternative", multipart("mixed", text("One.", "html"), IMAGE, text("Two.", "html"))
        ),
        multipart(
            "mixed",
            multipart("related", text("One.", "html"), text("A frame.", "html")),
            text("A file.", header="Content-Disposition: attachment"),
            text("A log.", header="Content-Disposition: inline; filename=log.txt"),
            f"Content-Type: message/rfc822\n\n{text('Forwarded.')}",
            text("Two."),
            text(f"{'_' * 40}\nThe list's footer"),
        ),
        multipart(
            'related; start="<b>"', text("No."), text("One.<p>Two.", "html", "Content-ID: <b>")
        ),
    ],
    ids=range(6),
)
def test_all_inline_text_is_read_once(message):
    assert texts(message) == ["One.", "Two."]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ("format=flowed; delsp=yes", "Ask Ida  \nNor \nvell."),
        ('Format="Flowed"; DelSp="Yes"', " Ask Ida Nor \n vell. \n-- \nBo Lund"),
        ("format=flowed", "> Who \n> knows? \nAsk Ida \nNorvell.\n-- \nBo Lund"),
        ("format=flowed; delsp=no", "Ask \nIda \nNorvell."),
    ],
)
def test_flowed_lines_are_joined(parameters, words, end):
    assert texts(text(words, f"plain; {parameters}"), end) == ["Ask Ida Norvell."]


@pytest.mark.parametrize(
    "rest",
    [
        "Am 3. Mai 2021 um 10:15 schrieb Bo Lund <bo@lab.example>:\nDo films crack?",
        "Von: Bo Lund\nGesendet: 3. Mai 2021 10:15\nAn: ida@lab.example\nBetreff: Re\n\nDo they?",
        "Kind regards,\nIda\nHead of Optics | +44 20 7946 0000",
        "This e-mail is confidential and meant for the addressee alone.",
    ],
)
def test_earlier_messages_signatures_and_disclaimers_are_not_the_senders_words(rest):
    assert texts(text(f"They crack.\n\n{rest}\n")) == ["They crack."]
