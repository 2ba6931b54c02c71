"""A page of Confluence's HTML export, with who created it and who last changed it."""

import re

from selectolax.lexbor import LexborHTMLParser

from corder.crawler.documents import Document
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.html_blocks import blocks_of
from corder.crawler.readers.plain import under_title
from corder.text.cleaning import tidy

# An account that is gone reads "Unknown User (inorvell)" or "Ida Norvell (Unlicensed)".
_NO_NAME = re.compile(
    r"^Unknown User \(|^(?:Former user|System Administrator|Anonymous|user-\w+).*| ?\(.*|\)$"
)


def exported_page(page: LexborHTMLParser, address: str) -> Document | None:
    """Its text without the attachments and the footer, or None for any other page."""
    byline, content = page.css_first("#content > .page-metadata"), page.css_first("#main-content")
    if byline is None or content is None:
        return None

    def people(role: str) -> tuple[str, ...]:
        return split_authors(_NO_NAME.sub("", tidy(one.text())) for one in byline.css(f".{role}"))

    heading = page.css_first("#title-text")
    space, _, title = tidy(heading.text() if heading else "").partition(" : ")
    authors = people("author")
    return Document(
        under_title(title or space, blocks_of(content, address)),
        title=title or space,
        date=sure_date(tidy(byline.text()).rpartition(" on ")[2]),
        authors=authors,
        medium="wiki",
        reviewers=tuple(name for name in people("editor") if name not in authors),
    )
