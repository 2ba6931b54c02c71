"""E-mail: a mailbox's messages, and each sender's own words without quotations or signature."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from functools import partial
from typing import BinaryIO

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers.authors import identities_of, split_authors
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.formats import MAIL
from corder.crawler.readers.mail_text import own_words
from corder.crawler.readers.plain import paragraphs, under_title
from corder.text.cleaning import decode, tidy

_REPLY_PREFIXES = re.compile(
    r"^(?:(?:re|fwd?|aw|wg|sv|vs|tr|rv|res|enc|antw)\s?:\s*|\[[^\]]{1,40}\]\s*)+", re.IGNORECASE
)
_QUOTED_MARKUP = "blockquote,.gmail_quote,.gmail_signature,.moz-cite-prefix,.moz-signature"

_ADDRESS = re.compile(r"[^\s<>\"]{1,64}@[^\s<>\"]+")
_SIGNATURE_SEPARATOR = "-- "

# The time tells it from a sentence that starts with "From".
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:.{0,200} \d?\d:\d\d\b.{0,40}\d{4}.{0,9}|-?)\s*")
_ESCAPED_FROM = re.compile(rb">+From ")
_MESSAGE_ID = re.compile(rb"^Message-ID:\s*<([^<>\s]{1,500})>", re.IGNORECASE | re.MULTILINE)


def read_document(fetched: Fetched) -> Document:
    message = message_from_bytes(fetched.body, policy=policy.default)
    title = _REPLY_PREFIXES.sub("", _header(message, "subject"))
    sender = _sender(_header(message, "from"))
    # A mailing list may put its own address after "Ida Norvell via".
    address = _ADDRESS.findall(_header(message, "from").partition(" via ")[0])
    return Document(
        under_title(title, paragraphs(own_words(_text(message), "".join(sender[:1])))),
        title=title,
        date=sure_date(re.sub(r" \d?\d:.*", "", _header(message, "date"))),
        authors=sender,
        medium="message",
        identities=identities_of("".join(sender[:1]), "".join(address[:1])),
    )


def _header(message: EmailMessage, name: str) -> str:
    """A header, decoded but not parsed: archives disguise addresses in ways no parser accepts."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return tidy(policy.default.header_fetch_parse("subject", raw))


def _sender(header: str) -> tuple[str, ...]:
    disguised = re.sub(r"^(\S+) at (\S+\.\S+)", r"\1@\2", header)
    return split_authors([re.sub(r" via .*", "", disguised).replace('"', "")])


def _text(message: EmailMessage) -> str:
    """The text of the parts that a mail program shows, less attached files."""
    parts = _inline_parts(message)
    unnamed = [part for part in parts if not part.get_filename()]
    return "\n\n".join(map(_text_of_part, unnamed or parts[:1]))


def _inline_parts(part: MIMEPart) -> list[MIMEPart]:
    """The text parts in order. Of alternatives, the one in plain text, or else the richest."""
    if part.is_attachment():
        return []
    if part.get_content_type() in ("text/plain", "text/html"):
        return [part]
    children = [found for child in _shown_children(part) if (found := _inline_parts(child))]
    if part.get_content_type() == "multipart/alternative" and children:
        plain = (parts for parts in children if parts[0].get_content_subtype() == "plain")
        return next(plain, children[-1])
    return [found for parts in children for found in parts]


def _shown_children(part: MIMEPart) -> list[MIMEPart]:
    """Of related parts only the root, and nothing of an enclosed message."""
    children = list(part.iter_parts()) if part.get_content_maintype() == "multipart" else []
    if part.get_content_subtype() != "related":
        return children
    start = part.get_param("start", "")
    return [child for child in children if child["content-id"] == start] or children[:1]


def _text_of_part(part: MIMEPart) -> str:
    payload = part.get_payload(decode=True)
    if not isinstance(payload, bytes):
        return ""
    text = decode(payload, f"text/plain; charset={part.get_content_charset('')}")
    if part.get_content_subtype() == "html":
        return _text_of_markup(text)
    format, delsp = (str(part.get_param(name, "")).lower() for name in ("format", "delsp"))
    return unflowed(text, delsp == "yes") if format == "flowed" else text


def _text_of_markup(markup: str) -> str:
    from corder.crawler.readers.html_blocks import blocks_of, parse

    page = parse(markup)
    for node in reversed(page.css(_QUOTED_MARKUP)):
        node.decompose()
    return "\n\n".join(block.text for block in blocks_of(page.body, ""))


def unflowed(text: str, delete_space: bool) -> str:
    """The text with each paragraph on one line. `delete_space` is the `delsp` parameter."""
    lines: list[list[str]] = []
    flowing_depth = None  # How deeply the line before is quoted, if it goes on.
    for line in text.splitlines():
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        if depth != flowing_depth or content == _SIGNATURE_SEPARATOR:
            lines.append([">" * depth])
        flows = content.endswith(" ") and content != _SIGNATURE_SEPARATOR
        lines[-1].append(content[:-1] if flows and delete_space else content)
        flowing_depth = depth if flows else None
    return "\n".join(map("".join, lines))


def split_file(stream: BinaryIO, media_type: str) -> Iterator[Fetched]:
    for message in filter(None, _messages(stream)):
        header = re.split(rb"\n\r?\n", message, maxsplit=1)[0]
        found = _MESSAGE_ID.search(header)
        yield Fetched(found[1].decode(errors="replace") if found else "", MAIL, message)


def _messages(stream: BinaryIO) -> Iterator[bytes]:
    message: bytearray | None = None
    for number, line in enumerate(iter(partial(stream.readline, LARGEST_FILE), b""), 1):
        if _SEPARATOR.fullmatch(line):
            yield bytes(message or b"").rstrip()
            message = bytearray()
        elif message is None and line.strip():
            raise UnreadableError(
                f'line {number}: a mailbox starts with "From SENDER DATE". Export it again as mbox.'
            )
        elif message is not None and len(message) <= LARGEST_FILE + 2:
            message += line[1:] if _ESCAPED_FROM.match(line) else line
    yield bytes(message or b"").rstrip()
