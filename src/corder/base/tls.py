"""Whose TLS certificates are trusted, in crawls and in downloads."""

import os
import ssl
import sys
from codecs import BOM_UTF8
from pathlib import Path

from corder.base.errors import CorderError
from corder.base.files import replacing
from corder.base.project import Project


def trusted_authorities(ca_file: Path | None) -> bytes:
    """A PEM bundle of the system's certificate authorities and the user's own."""
    named = Path(os.environ.get("REQUESTS_CA_BUNDLE", ""))
    bundles = [_system_store(), named.read_bytes() if named.is_file() else b""]
    if ca_file:
        bundles.append(_private(ca_file))
    # OpenSSL skips a byte-order mark only at the start of a file.
    return b"\n".join(bundle.removeprefix(BOM_UTF8) for bundle in bundles)


def _system_store() -> bytes:
    """The system's certificate authorities. OpenSSL's file is the whole store only on Linux."""
    file = ssl.get_default_verify_paths().cafile
    bundle = Path(file).read_bytes() if file else b""
    if bundle and sys.platform == "linux":
        return bundle
    import wassima

    return bundle + b"\n" + wassima.generate_ca_bundle().encode()


def _private(ca_file: Path) -> bytes:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(ca_file)
    except OSError as error:
        raise CorderError(
            f"Cannot read certificates from {ca_file}. Point crawl.ca_file at a PEM file."
        ) from error
    return ca_file.read_bytes()


def write_authorities(project: Project, ca_file: str) -> str:
    """The path of a bundle that holds the system's authorities and the user's own."""
    trusted = trusted_authorities(project.resolve(ca_file) if ca_file else None)
    bundle = project.make_home() / "authorities.pem"
    with replacing(bundle) as draft:
        draft.write_bytes(trusted)
    return str(bundle)
