"""A real Chromium, which notes every request that would leave loopback."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def chromium():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, found), None), args=_QUIET
        )
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium):
    """A page. The test fails if it asks for anything beyond loopback."""
    context = chromium.new_context(viewport={"width": 1280, "height": 900})
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(
        lambda url: urlsplit(url).hostname not in (None, "127.0.0.1", "localhost"), refuse
    )
    yield context.new_page()
    context.close()
    assert outside == []
