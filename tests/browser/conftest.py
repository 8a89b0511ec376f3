"""The real site in real Chromium. Set DERIVATIONS_TEST_SITE to a built site to skip the build."""

import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from derivations.site.book import find_browser
from derivations.site.errors import SiteError
from tests.browser.hosting import QUIET, build_site, hosted
from tests.browser.runtime_site import build_small_site

expect.set_options(timeout=30_000)  # a busy machine is no failure
# Python runs for seconds in each page, too briefly to repay compiling it a second time.
COMPILE_ONCE = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"


@pytest.fixture(scope="session")
def chromium():
    try:
        return shutil.which("chromium-headless-shell") or find_browser()  # a third of the work
    except SiteError:
        pytest.skip("there is no Chromium on the PATH")


@pytest.fixture(scope="session")
def site(tmp_path_factory, gates_cache, pytestconfig):
    """Built once, by the first process that needs it."""
    if built := os.environ.get("DERIVATIONS_TEST_SITE"):
        return Path(built)
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if hasattr(pytestconfig, "workerinput") else own) / "whole-site"
    with FileLock(folder.with_suffix(".lock")), pytest.MonkeyPatch.context() as patch:
        patch.setenv("DERIVATIONS_CACHE", gates_cache)  # so that the book is checked once
        if not folder.exists():
            build_site(tmp_path_factory.mktemp("site")).rename(folder)
    return folder


@pytest.fixture(scope="session")
def address(site):
    with hosted(site) as root:
        yield root


@pytest.fixture(scope="session")
def small_site(tmp_path_factory):
    return build_small_site(tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="session")
def small_address(small_site):
    with hosted(small_site) as root:
        yield root


@pytest.fixture(scope="module")  # while it runs, Playwright holds this thread's event loop
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, COMPILE_ONCE])


@pytest.fixture
def visit(browser, address):
    """Opens a page. The test fails on a console error, a missing file or another host."""
    contexts, problems = [], []

    def keep_at_home(route):
        problems.append(f"asked for {route.request.url}")
        route.abort()

    def open_page(path, width=1280, dark=False, javascript=True, before=None, failing=None):
        """`before` prepares the page. Requests whose URL holds `failing` may fail."""

        def note(message):
            is_expected = failing and failing in message.location["url"]
            if message.type == "error" and not is_expected:
                problems.append(f"{message.location['url']}: {message.text}")

        context = browser.new_context(
            viewport={"width": width, "height": 800},
            color_scheme="dark" if dark else "light",
            java_script_enabled=javascript,
            has_touch=width < 600,
            permissions=["clipboard-read", "clipboard-write"],
        )
        contexts.append(context)
        context.set_default_timeout(120_000)  # a busy machine is slow, not wrong
        context.route(lambda url: not url.startswith(address), keep_at_home)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: problems.append(f"{page.url}: {error}"))
        if before:
            before(page)
        page.goto(address + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
