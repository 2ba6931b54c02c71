"""Where Browser is."""

from urllib.parse import quote, urlencode

from corder.cypher import statement


def browser_address(http: str, bolt: str, user: str) -> str:
    """With the login's address filled in, and a first query in the editor. Never the password."""
    fields = {
        "dbms": bolt.replace("://", f"://{user}@"),
        "cmd": "edit",
        "arg": statement("first_look").strip(),
    }
    return f"{http}/browser/?{urlencode(fields, quote_via=quote, safe=':/@')}"
