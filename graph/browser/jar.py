"""Browser serves only what is inside its own jar, so ours is a copy with two more files."""

import shutil
from pathlib import Path
from zipfile import ZipFile

from corder.base.downloads import cache_folder
from corder.base.errors import CorderError
from corder.base.files import replacing
from corder.base.packing import fingerprint
from corder.graph.browser.guide import guide


def styled_jar(original: Path) -> Path:
    """Made once in the cache folder. Where that is read-only, Browser runs as it comes."""
    added = {
        "browser/corder.grass": Path(__file__).with_name("corder.grass").read_text("utf-8"),
        "browser/corder.html": guide(),
    }
    styled = cache_folder() / f"browser-{fingerprint(repr((original.name, added))):016x}.jar"
    try:
        if not styled.exists():
            _copy_with(original, added, styled)
    except (CorderError, OSError):
        return original
    return styled


def _copy_with(original: Path, added: dict[str, str], copy: Path) -> None:
    with replacing(copy) as draft:
        shutil.copyfile(original, draft)
        with ZipFile(draft, "a") as jar:
            for name, text in added.items():
                jar.writestr(name, text)
