"""The zip file that holds a Word document or an Excel workbook."""

from io import BytesIO
from zipfile import ZipFile

from corder.crawler.documents import UnreadableError
from corder.crawler.readers.formats import LARGEST_UNPACKED

# Office wraps an encrypted file in an older container, with a stream of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def open_package(body: bytes) -> ZipFile:
    """The archive, checked for size. No part ever yields more bytes than it declares."""
    if not body.startswith(b"PK") and _ENCRYPTED in body:
        raise UnreadableError("password-protected")
    package = ZipFile(BytesIO(body))
    parts = (part for part in package.infolist() if part.filename.endswith((".xml", ".rels")))
    if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
        raise UnreadableError("too large")
    return package
