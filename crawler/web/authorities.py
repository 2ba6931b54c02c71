"""Whose TLS certificates are trusted."""

import ssl
from pathlib import Path

import certifi

from corder.base.errors import CorderError
from corder.base.files import replacing
from corder.base.project import Project


def public_authorities() -> str:
    """The path of the system's bundle, or of Mozilla's where the system keeps none in a file."""
    return ssl.get_default_verify_paths().cafile or certifi.where()


def with_private_authority(project: Project, ca_file: str) -> str:
    """The path of a bundle that holds the public authorities and the user's own."""
    path = project.resolve(ca_file)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except OSError as error:
        raise CorderError(
            f"Cannot read certificates from {path}. Point crawl.ca_file at a PEM file."
        ) from error
    bundle = project.make_home() / "authorities.pem"
    with replacing(bundle) as draft:
        draft.write_bytes(Path(public_authorities()).read_bytes() + b"\n" + path.read_bytes())
    return str(bundle)
