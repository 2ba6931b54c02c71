"""A small project with one hostile record, and a client for the explorer."""

import httpx

HOSTILE = "<script>document.title = 'ran'</script><img src=http://outside.invalid/x>"
NOTES = [
    {
        "id": "a",
        "title": HOSTILE,
        "url": "javascript:document.title = 'ran'",
        "text": f"Dr. Ida Norvell and Dr. Tomas Brekke study kelp forests. {HOSTILE}",
    },
    {
        "id": "b",
        "title": "Thanks",
        "url": "https://lab.example/thanks",
        "text": "Dr. Tomas Brekke thanked Dr. Maria Velkor for her work on kelp forests.",
    },
    {"id": "c", "text": "Dr. Mario Velkor wrote to Dr. Priya Raman about kelp forests."},
    {"id": "d", "text": "Dr. Ida Norvell visited Dr. Priya Raman."},
]


def client_of(explorer, signed_in=True):
    """It sends forms as a browser does from the explorer's own pages."""
    base = explorer.base_url
    headers = {"Origin": base.rstrip("/")} | (bearer(explorer) if signed_in else {})
    return httpx.Client(base_url=base, headers=headers, timeout=120, trust_env=False)


def bearer(explorer):
    return {"Authorization": f"Bearer {explorer.token}"}


def signed(explorer, page):
    """A page's address, with the token."""
    return f"{explorer.base_url}{page}{'&' if '?' in page else '?'}token={explorer.token}"
