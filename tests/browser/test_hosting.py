"""The theme on a host and in a folder: a small site of its own, built each way."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.hosting import ROOT, SETTINGS, build_site, hosted
from tests.gate.conftest import FILES
from tests.site.test_plugin import BILINGUAL, make

CONFIG = BILINGUAL.replace(
    "font: false", f"font: false, custom_dir: '{ROOT / 'derivations/site/theme'}'"
).replace("chapters: book", "chapters: book, search: true")
CONFIG += "site_url: !ENV SITE_URL\nrepo_url: !ENV REPO_URL\n"
HOMES = {
    "docs/index.md": "# Home\n\n[Bowl](bowl.md)\n",
    "docs/index.zh.md": "# 首页\n\n[碗](bowl.md)\n",
}
CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(scope="module")
def project(chromium, tmp_path_factory):
    return make(tmp_path_factory.mktemp("book"), {**FILES, **HOMES, "mkdocs.yml": CONFIG}).root


@pytest.fixture(scope="module")
def address(project):
    with hosted(build_site(project / "site", project=project)) as root:
        yield root


@pytest.mark.parametrize(("folder", "language"), [("", "en"), ("zh/", "zh")])
def test_a_missing_page_is_reported_in_one_language(visit, address, folder, language):
    path = f"{folder}no/such/page/?a=1#b"
    page = visit(path, failing="no/such/page")
    expect(page.locator("html")).to_have_attribute("lang", language)
    expect(page).to_have_url(address + path)
    for part in ("h1", "article p", ".book-search-button", ".md-copyright"):
        assert bool(CHINESE.search(page.locator(part).first.inner_text())) == bool(folder)
    page.locator("article a").click()
    expect(page).to_have_url(address + folder)


def test_the_footer_leads_to_the_source_and_to_the_notices(visit, project):
    page = visit("bowl/")
    source = page.get_by_role("link", name="Source code")
    expect(source).to_have_attribute("href", SETTINGS["REPO_URL"])
    page.get_by_role("link", name="Third-party notices").click()
    expect(page.locator("body")).to_contain_text(re.compile("GUST.*Material for MkDocs", re.DOTALL))
    assert not list(project.glob("site/assets/javascripts/lunr/*"))  # unused, and not in them


def test_every_link_of_an_offline_build_leads_to_a_file(browser, project):
    folder = build_site(project / "a folder", "--no-directory-urls", project=project)
    page = browser.new_context(offline=True).new_page()
    files = {file.as_uri() for file in folder.rglob("*") if file.is_file()}
    for name in ("index", "bowl", "zh/index", "zh/bowl", "zh/status", "formula-sheet"):
        page.goto((folder / f"{name}.html").as_uri())
        page.keyboard.press("/")
        page.get_by_role("searchbox").fill("碗 bowl home 首页")
        expect(page.locator("dialog li a").first).to_be_visible()
        links = page.locator("a[href]").evaluate_all("all => all.map((a) => a.href.split('#')[0])")
        assert {link for link in links if link.startswith("file:")} <= files
