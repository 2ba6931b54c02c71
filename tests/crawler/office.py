"""Small PDF, Word and zip files."""

import io
import zipfile

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def pdf(*pages, trailer=""):
    """A PDF whose pages have these content streams. Readers rebuild the table of objects."""
    kids = " ".join(f"{10 + 2 * at} 0 R" for at in range(len(pages)))
    objects = {
        1: "<</Type/Catalog/Pages 2 0 R>>",
        2: f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 600 800]>>",
        3: "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        4: "<</Author(Webb Master)/Title(Microsoft Word - a.doc)/CreationDate(D:20200503101500Z)>>",
    }
    for at, content in enumerate(pages):
        resources = "/Resources<</Font<</F 3 0 R>>>>"
        objects[10 + 2 * at] = f"<</Type/Page/Parent 2 0 R{resources}/Contents {11 + 2 * at} 0 R>>"
        objects[11 + 2 * at] = f"<</Length {len(content)}>>stream\n{content}\nendstream"
    body = "".join(f"{number} 0 obj\n{value}\nendobj\n" for number, value in objects.items())
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 4 0 R{trailer}>>\n%%EOF".encode()


def lines(top, *texts, size=10):
    shown = " ".join(f"({text}) Tj T*" for text in texts)
    return f"BT /F {size} Tf {1.2 * size} TL 50 {top} Td {shown} ET\n"


def docx(document, namespace=TRANSITIONAL, **parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in {"document": document, **parts}.items():
            package.writestr(f"word/{name}.xml", f'<w:x xmlns:w="{namespace}">{content}</w:x>')
    return packed.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
