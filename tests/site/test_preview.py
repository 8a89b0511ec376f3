"""`mkdocs serve`: each answer holds for the files as they are when it is asked for."""

import json
import re
from html import unescape

import pytest

from derivations.site.building.build import Build
from derivations.site.building.sources import Sources
from derivations.site.errors import SiteError
from derivations.site.preview.pages import awaited
from tests.gate.conftest import FILES
from tests.site.serving import serving, verdicts
from tests.site.test_plugin import BILINGUAL, NOTES, PLAIN, make

CONFIG = BILINGUAL.replace(
    "chapters: book", "chapters: book, notation: [notation.md], search: true"
)
CONFIG += "validation: {links: {anchors: warn}}"
HOME = "# Home\n\n[A step](bowl.md#cost-gradient-2)\n\n<!-- tally -->\n"
STEPS = {
    "cost-gradient-1": "proved",
    "cost-gradient-2": "proved",
    "square-slip-1": "proved",
    "square-slip-2": "refuted",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {
        **{name: text.replace("\\frac12", "\\half") for name, text in FILES.items()},
        **dict.fromkeys(["docs/index.md", "docs/index.zh.md"], HOME),
        "mkdocs.yml": CONFIG,
        "notation.md": r"$\newcommand{\half}{\frac12}$",
    }
    return make(tmp_path_factory.mktemp("book"), files)


@pytest.fixture(scope="module")
def running(book):
    with serving(book.root) as server:
        yield server
        assert not re.search("Traceback", server.log.read_text("utf-8"))


@pytest.fixture
def server(running):
    """Once all holds again."""
    running.page_when("bowl/", lambda html: verdicts(html) == STEPS and "dv-draft" not in html)
    return running


def test_each_step_is_pending_until_it_has_its_verdict(running):
    first = verdicts(running.page_when("zh/bowl/", bool))
    assert all(first[step] in ("pending", verdict) for step, verdict in STEPS.items())
    html = running.page_when("zh/bowl/", lambda html: verdicts(html) == STEPS)
    assert html.count('<a data-check="numeric"') == 4
    log = running.log_when(lambda log: "Checked 4 pages: every step holds" in log)
    assert "WARNING -" not in log


def test_all_that_comes_with_a_page_is_served(server):
    assert 'class="dv-why"' in server.get("bowl/index.evidence.html")
    assert 'id="cost-gradient-2"' in server.get("code/bowl/numeric/")
    assert "bowl/#cost-gradient" in server.get("formula-sheet/")
    assert "2 of 2 steps proved" in server.page_when("", lambda html: "checking" not in html)
    assert "cost-gradient" in server.get("assets/derivations/search-en.js")
    font = re.search(r'url\("(fonts/.*?)"', server.get("assets/derivations/math.css"))[1]
    assert server.get(f"assets/derivations/{font}").startswith("wOF2")


def test_an_edit_takes_the_tick_at_once_and_a_second_one_supersedes_it(server, book, spoil):
    spoil(book, "docs/bowl.md", "- y^{(i)}) x_j", "- 7 y^{(i)}) x_j")
    assert verdicts(server.get("bowl/"))["cost-gradient-2"] != "proved"
    book.edit("docs/bowl.md", "- 7 y^{(i)}) x_j", "+ y^{(i)}) x_j")
    html = server.page_when("bowl/", lambda html: "check the sign" in html)
    assert 'data-verdict="refuted" data-failing' in html and "- 7 y" not in html
    details = re.search(r'id="cost-gradient-2:details"([^>]*)>(.*?)</div>', html, re.DOTALL)
    assert "hidden" not in details[1]
    assert all(row in details[2] for row in ("Read as", "Counterexample", "check the sign"))
    log = server.log_when(lambda log: "check the sign" in log)
    assert "BuildError" not in log
    assert re.search(r"bowl.md:18: refuted.*\n +read as:.*\n +with:", log)


def test_a_changed_notation_leaves_no_tick(server, book, spoil):
    spoil(book, "notation.md", "frac12", "frac13")
    assert verdicts(server.get("bowl/"))["cost-gradient-1"] != "proved"
    server.page_when("bowl/", lambda html: verdicts(html)["cost-gradient-1"] == "refuted")


def test_a_changed_module_leaves_no_tick(server, book, spoil):
    spoil(book, "book/shared.py", "theta - ys", "theta + ys")
    sound = 'id="cost-gradient-1" data-role="step" data-verdict="proved">'
    assert sound not in server.get("bowl/")
    html = server.page_when("bowl/", lambda html: "data-failing" in html)
    assert "`cost_gradient` in numeric.py" in html and sound not in html


def test_the_status_page_tells_of_a_broken_module_and_a_dead_link(server, book, spoil):
    spoil(book, "book/bowl/numeric.py", "def square_slip", "def def")
    spoil(book, "docs/index.md", "bowl.md#cost-gradient-2", "bowl.md#gone")
    server.page_when("status/", lambda html: "invalid syntax" in html and "#gone" in html)
    assert "docs/index.md:3: contains a link 'bowl.md#gone'" in unescape(server.get(""))


def test_a_page_that_cannot_be_read_leaves_no_tick_and_the_server_recovers(server, book, spoil):
    spoil(book, "docs/bowl.md", "# A bowl", "# A \0 bowl")
    html = server.get("bowl/")
    assert set(verdicts(html).values()) == {"pending"} and "not UTF-8" in html


def test_a_new_page_is_served_whole(server, book):
    pages = [book.root / "docs" / name for name in ("new.md", "new.zh.md")]
    try:
        for page in pages:
            page.write_text("# New\n\nWith $q$ in it.", "utf-8")
        assert "mjx-container" in server.page_when("new/", bool)
    finally:
        for page in pages:
            page.unlink()


def test_a_browser_gets_news_only_when_there_is_some(server):
    html = server.get("bowl/")
    state = json.loads(unescape(re.search('name="dv-preview" content="(.*?)"', html)[1]))
    assert "after" not in json.loads(server.get(f"bowl/?dv-since={state['version']}"))
    assert verdicts(json.loads(server.get("bowl/?dv-since=older"))["after"]) == STEPS


def test_without_live_reload_each_page_is_checked_before_it_is_served(tmp_path):
    project = make(tmp_path, {"mkdocs.yml": PLAIN, "docs/index.md": NOTES + "\n$$1 + 1 = 3$$"})
    with serving(project.root, "--no-livereload") as server:
        assert set(verdicts(server.page_when("", bool)).values()) == {"proved", "refuted"}


def test_only_a_preview_takes_a_report_that_is_pending(book):
    docs = book.root / "docs"
    sources = Sources(docs, ["bowl.md"], None)
    with pytest.raises(SiteError, match="awaits its check"):
        Build(docs, None, [], sources, awaited(docs, sources.texts), draft=False)
