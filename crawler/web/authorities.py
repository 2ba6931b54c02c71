"""The certificate authorities that a crawl trusts, in the file that Scrapy needs."""

from corder.base.authorities import trusted_authorities
from corder.base.files import replacing
from corder.base.project import Project


def write_authorities(project: Project, ca_file: str) -> str:
    """The path of a bundle that holds the system's authorities and the user's own."""
    trusted = trusted_authorities(project.resolve(ca_file) if ca_file else None)
    bundle = project.make_home() / "authorities.pem"
    with replacing(bundle) as draft:
        draft.write_bytes(trusted)
    return str(bundle)
