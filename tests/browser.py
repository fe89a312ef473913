"""Fixtures that drive a real Chromium. Without one the tests skip, or fail where a browser is required."""

import os
import shutil
import threading
from contextlib import ExitStack

import pytest

from emberplan.ui.editor.serving import address_of, listening

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "solve_outside"} & set(item.fixturenames):
            item.add_marker(pytest.mark.outside)


@pytest.fixture(scope="module")
def browser():
    give_up = pytest.fail if os.environ.get("EMBERPLAN_REQUIRE_BROWSER") else pytest.skip
    program = os.environ.get("EMBERPLAN_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        give_up("no Chromium is on PATH, and EMBERPLAN_BROWSER names none")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """A test fails if its page throws, or asks for anything from another machine."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(30_000)
        page.on("pageerror", faults.append)
        local = ("http://127.0.0.1:", "file:", "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        yield page
        assert faults == []


@pytest.fixture
def editor(page, tmp_path, monkeypatch):
    """editor(FILE) starts a server in an empty folder, and opens its page."""
    monkeypatch.chdir(tmp_path)
    with ExitStack() as servers:

        def start(file=None):
            server = servers.enter_context(listening(file, 0))
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            servers.callback(server.shutdown)
            page.goto(address_of(server))
            page.locator(".grid").wait_for()
            return page

        yield start


def point(page, row, column):
    """Where the middle of a cell of the stage is on the screen."""
    return page.evaluate(
        """([row, column]) => {
            const at = new DOMPoint(100 * column + 50, 100 * row + 50);
            const { x, y } = at.matrixTransform(document.querySelector("#stage svg").getScreenCTM());
            return [x, y];
        }""",
        [row, column],
    )
