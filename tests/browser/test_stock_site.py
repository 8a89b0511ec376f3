"""A stock Material site in Chromium: built, and then under `mkdocs serve` as it is edited."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser.hosting import hosted
from tests.browser.stock_site import CONFIG, FILES, HOME
from tests.site.serving import serving
from tests.site.test_notebooks import CONFIG as WITH_NOTEBOOKS
from tests.site.test_notebooks import NOTEBOOK
from tests.site.test_plugin import build, make

PATIENCE = 240_000  # ms; a busy machine is slow, not wrong
STAY = "window.hasStayed = true"


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    return make(tmp_path_factory.mktemp("stock"), FILES)


@pytest.fixture(scope="module")
def address(stock):
    with hosted(stock.root / "site") as root:
        run = build(stock, "--strict", env=os.environ | {"SITE_URL": root})
        assert run.returncode == 0, run.stderr
        yield root


def follow(page, name):
    page.locator(".md-nav--primary a.md-nav__link:visible", has_text=name).first.click()
    expect(page.locator("h1")).to_contain_text(name)


def test_a_page_with_no_derivation_looks_as_it_does_without_the_plugin(visit, stock, tmp_path):
    config = CONFIG.replace("  - derivations\n", "")
    others = dict.fromkeys(("docs/squares.md", "docs/roots.md"), "# Other")
    plain = make(tmp_path, FILES | others | {"mkdocs.yml": config, "docs/index.md": HOME})
    assert build(plain, "--site-dir", str(stock.root / "site" / "plain")).returncode == 0
    ours, theirs = (visit(path).locator("article").screenshot() for path in ("", "plain/"))
    assert ours == theirs


def test_evidence_tooltips_and_practice_outlive_instant_navigation(visit):
    page = visit("")
    page.wait_for_load_state("networkidle")
    page.evaluate(STAY)
    for name, step, meaning in [("Squares", "square-1", "side"), ("Roots", "root-1", "height")] * 2:
        follow(page, name)
        mark = page.locator(f'[aria-controls="{step}:details"]')
        mark.click()
        expect(page.locator(f"#{step} .dv-why")).to_be_visible()
        mark.click()
        page.locator(".dv-derivation [data-symbol]").first.hover()
        expect(page.locator(".dv-tooltip")).to_contain_text(meaning, ignore_case=True)
        page.locator(".dv-practice").click()
        expect(page.locator(".dv-covered").first).to_be_visible()
        page.locator(".dv-practice").click()
        expect(page.locator(".dv-covered")).to_have_count(0)
    assert page.evaluate("window.hasStayed")


def test_search_shows_a_formula_once(visit):
    page = visit("")
    page.locator("input[name=query]").press_sequentially("tessellation")
    hit = page.locator(".md-search-result__item").first
    expect(hit).to_contain_text("tessellation")
    assert hit.inner_text().partition("area")[2].count("2") == 1


def test_posts_are_published_and_drafts_are_not(visit, stock):
    expect(visit("blog/2020/01/02/dozen/").locator("#twelve-1")).to_have_attribute(
        "data-verdict", "proved"
    )
    expect(visit("blog/").locator("article mjx-container").first).to_be_visible()
    pages = {
        file.parent.name: file.read_text("utf-8") for file in stock.root.glob("site/**/*.html")
    }
    assert "lab" in pages and not {"draft", "unfinished"} & pages.keys()
    assert not any('data-verdict="pending"' in html for html in pages.values())


@pytest.fixture
def preview(browser):
    """Opens a page of a server. No reload may follow, unless the test says so."""
    context, problems = browser.new_context(), []
    context.set_default_timeout(PATIENCE)

    def open_page(server, path):
        server.page_when(path, bool)
        context.route(lambda url: not url.startswith(server.address), lambda route: route.abort())
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(server.address + path)
        page.evaluate(STAY)
        return page

    yield open_page
    context.close()
    assert not problems


def await_verdict(page, step, verdict):
    page.locator(f'#{step}[data-verdict="{verdict}"]').wait_for(state="attached")


def test_verdicts_arrive_without_a_reload_and_no_fold_or_tab_hides_one(preview, tmp_path):
    project = make(tmp_path, FILES)
    with serving(tmp_path) as server:
        page = preview(server, "squares/")
        await_verdict(page, "product-1", "proved")
        project.edit("docs/squares.md", "x^2 - 1", "x^2 + 1")
        project.edit("docs/squares.md", r"x \cdot x = x^2", r"x \cdot x = 9x")
        await_verdict(page, "difference-1", "refuted")
        await_verdict(page, "product-1", "refuted")
        expect(page.locator("[data-holds-failure]")).to_have_text(["Difference", "More"])
        expect(page.locator("#product-1 .dv-details")).to_contain_text("Counterexample")
        page.locator("label", has_text="Difference").click()
        project.edit("parts/part.md", "2x", "3x")
        await_verdict(page, "square-1", "refuted")
        expect(page.locator("#difference-1")).to_be_visible()  # its tab is still the chosen one
        follow(page, "Roots")
        project.edit("docs/roots.md", "2y", r"2y \cdot \aleph")
        await_verdict(page, "root-2", "unchecked")
        assert page.evaluate("window.hasStayed")
        project.edit("docs/roots.md", "# Roots", "# Radicals")
        page.locator(".md-nav--primary", has_text="Radicals").wait_for()
        for draft in ("draft/", "blog/2020/01/02/unfinished/"):
            server.page_when(draft, lambda html: 'data-verdict="refuted"' in html)
        assert "ue000" not in server.get("search/search_index.json")


def test_a_notebooks_output_arrives_without_a_reload(preview, tmp_path):
    config = WITH_NOTEBOOKS + "theme: {name: material, font: false}"
    files = {"mkdocs.yml": config, "docs/index.md": "# A", "docs/notebooks/n.md": NOTEBOOK}
    project = make(tmp_path, files)
    with serving(tmp_path) as server:
        page = preview(server, "notebooks/n/")
        page.get_by_text("half is 0.5").wait_for()
        assert "half is 0.5" in server.get("notebooks/n/n.ipynb")
        project.edit("docs/notebooks/n.md", "1 / 2", "1 / 0")
        page.get_by_text("this cell raised ZeroDivisionError").wait_for()
        assert page.evaluate("window.hasStayed") and "half is 0.5" not in page.content()
