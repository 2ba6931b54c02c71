"""The web explorer: pages and a JSON API in front of `Network`."""
