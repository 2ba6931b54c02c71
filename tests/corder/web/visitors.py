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


def client_of(explorer):
    """It sends forms as a browser does from the explorer's own pages."""
    headers = {"Origin": explorer.url.rstrip("/")}
    return httpx.Client(base_url=explorer.url, headers=headers, timeout=120, trust_env=False)
