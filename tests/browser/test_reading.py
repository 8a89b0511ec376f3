import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from pypdfium2 import PdfDocument

from derivations.site.book import scratch_parent
from tests.browser.hosting import ROOT

STEP = "#sigmoid-derivative-2"
LANGUAGES = pytest.mark.parametrize("folder", ["", "zh/"])
CHINESE = re.compile("[\u4e00-\u9fff]")


def opened(page, step=STEP):
    page.locator(f"{step} .dv-mark").click()
    return page.locator(f"{step} .dv-details")


@pytest.mark.parametrize(
    ("folder", "terms"),
    [("", ["Reason", "Rests on", "For instance"]), ("zh/", ["理由", "所用假设", "算例"])],
)
def test_a_step_opens_to_its_reason_assumptions_and_instance(visit, folder, terms):
    page = visit(f"{folder}sigmoid/")
    expect(page.locator(STEP)).to_have_attribute("data-verdict", "proved")
    expect(page.locator(f"{STEP} .dv-details")).to_be_hidden()
    details = opened(page)
    expect(details).to_be_visible()
    expect(details.locator("dt")).to_have_text(terms)
    expect(details.locator(".dv-after mark").first).to_be_visible()
    expect(details.locator(".dv-why")).to_contain_text(CHINESE if folder else "same expression")
    left, right = details.locator(".dv-sides b").all_inner_texts()
    assert left == right and re.search(r"\d", left)


def test_a_step_opens_without_javascript(visit):
    page = visit("sigmoid/", javascript=False)
    details = opened(page)
    expect(details).to_be_visible()
    details.locator(".dv-more a").click()
    expect(page.locator(f"{STEP} .dv-after mark").first).to_be_in_viewport()


@LANGUAGES
@pytest.mark.parametrize(
    ("check", "evidence"), [("symbolic", r"exp\("), ("numeric", r"\d+ (points|个点)")]
)
def test_a_step_leads_to_its_function_and_its_evidence(visit, folder, check, evidence):
    page = visit(f"{folder}sigmoid/")
    opened(page).locator(f"a[data-check={check}]").click()
    page.wait_for_url(f"**/{folder}code/sigmoid/{check}/{STEP}")
    function = page.locator(".dv-function", has=page.locator(STEP))
    expect(function.locator("pre", has_text="def ")).to_be_in_viewport()
    expect(page.locator(STEP)).to_be_in_viewport()
    expect(page.locator(STEP)).to_contain_text(re.compile(evidence))


def test_the_link_and_the_latex_can_be_copied(visit, address):
    page = visit("sigmoid/")
    details = opened(page)
    details.get_by_text("Copy link").click()
    assert page.evaluate("navigator.clipboard.readText()") == f"{address}sigmoid/{STEP}"
    details.get_by_text("Copy LaTeX").click()
    left, right = page.evaluate("navigator.clipboard.readText()").split("=")
    source = "".join((ROOT / "docs/sigmoid.md").read_text("utf-8").split())
    assert "\\" in left and "".join(right.split()) in source


@LANGUAGES
@pytest.mark.parametrize("width", [1280, 375])
def test_a_symbol_shows_its_meaning_and_shape(visit, folder, width):
    page = visit(f"{folder}least-squares/", width=width)
    symbol = page.locator(".dv-step .dv-right mjx-mi > mjx-c", has_text="𝜃").first
    symbol.tap() if width < 600 else symbol.hover()
    tooltip = page.get_by_role("tooltip")
    expect(tooltip).to_contain_text(CHINESE if folder else re.compile("weight"))
    expect(tooltip).to_contain_text("∈ℝ")
    expect(tooltip).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(tooltip).to_have_count(0)


def test_practice_mode_hides_each_line_until_asked(visit):
    page = visit("sigmoid/")
    first, second = (page.locator(f"#sigmoid-derivative-{n} .dv-right") for n in (1, 2))
    page.get_by_role("switch").click()
    expect(first).to_be_hidden()
    page.locator("#sigmoid-derivative .dv-reveal").click()
    expect(first).to_be_visible()
    expect(second).to_be_hidden()
    page.keyboard.press("Enter")
    expect(second).to_be_visible()
    page.get_by_role("switch").click()
    expect(page.locator(".dv-covered, .dv-reveal")).to_have_count(0)


def test_a_pitfall_shows_its_counterexample_unless_it_is_the_exercise(visit):
    page = visit("least-squares/")
    expect(page.locator("article > .pitfall .dv-counterexample").first).to_be_visible()
    puzzle = page.locator(".exercise > .pitfall").first
    looks = "marks => marks.map((m) => getComputedStyle(m, '::before').maskImage)"
    assert len(set(puzzle.locator(".dv-mark").evaluate_all(looks))) == 1
    expect(puzzle.get_by_text("Counterexample").first).to_be_hidden()


def test_a_link_into_a_solution_unfolds_it(visit):
    step = visit("sigmoid/").locator(".solution .dv-step").first.get_attribute("id")
    expect(visit(f"sigmoid/#{step}").locator(f"#{step}")).to_be_in_viewport()


@LANGUAGES
def test_the_formula_sheet_and_the_map_cover_every_chapter(visit, folder):
    chapters = visit(folder).locator(".dv-chapters a").count()
    sheet = visit(f"{folder}formula-sheet/")
    expect(sheet.locator("article h2")).to_have_count(chapters)
    sheet.locator(".dv-entry a[href*='#']").first.click()
    expect(sheet.locator(":is(.dv-step, .dv-derivation, .dv-repeated):target")).to_be_in_viewport()
    page = visit(f"{folder}map/")
    expect(page.locator(".dv-map li")).to_have_count(chapters)
    page.locator(".dv-map a[href$='/least-squares/']").hover()
    lit = page.locator(".dv-lit").evaluate_all("arcs => arcs.map((arc) => arc.dataset.from)")
    numbered = page.locator(".dv-map a").evaluate_all("links => links.map((a) => a.href)")
    earlier = visit(f"{folder}least-squares/").locator(".dv-opening > p a")
    earlier = earlier.evaluate_all("links => links.map((a) => a.href)")
    assert lit and [numbered[int(number) - 1] for number in lit] == earlier


@LANGUAGES
def test_the_status_page_counts_the_steps_of_the_site(site, visit, folder):
    html = "".join(file.read_text("utf-8") for file in (site / folder).glob("*/index.html"))
    page = visit(f"{folder}status/")
    for verdict in ("proved", "tested", "cited"):
        count = len(re.findall(rf'data-role="(?!pitfall)\w+" data-verdict="{verdict}"', html))
        expect(page.locator(f"[data-total={verdict}]")).to_have_text(str(count))
    listed = html.count('data-verdict="cited"') + int(page.inner_text("[data-total=tested]"))
    expect(page.locator(".dv-entry")).to_have_count(listed)


@pytest.mark.parametrize(
    ("folder", "query", "chapter"),
    [
        ("zh/", "似然函数", "gaussian-likelihood"),
        ("zh/", "梯度下降", "gradient-descent"),
        ("zh/", "逻辑回归", "logistic-regression"),
        ("zh/", "对数几率", "sigmoid"),
        ("zh/", "3.27", "logistic-regression"),
        ("", "3.27", "logistic-regression"),
        ("", "normal equations", "normal-equations"),
    ],
)
def test_search_finds_words_in_the_readers_language(visit, address, folder, query, chapter):
    page = visit(f"{folder}map/")
    page.keyboard.press("/")
    page.get_by_role("searchbox").fill(query)
    expect(page.locator(".book-search mark").first).to_be_visible()
    links = page.locator(".book-search a").evaluate_all("links => links.map((a) => a.href)")
    assert any(link.startswith(f"{address}{folder}{chapter}/") for link in links[:5])
    assert all(link.startswith(f"{address}zh/") == bool(folder) for link in links)
    assert not re.search(r"[\\$]|<\w|mjx|\*\*", page.inner_text(".book-search ol"))
    page.keyboard.press("Enter")
    page.wait_for_url(links[0])


def test_the_language_switch_keeps_the_page_and_the_step(visit, address):
    page = visit(f"sigmoid/{STEP}")
    page.get_by_role("link", name="中文").click()
    page.wait_for_url(f"{address}zh/sigmoid/{STEP}")
    expect(page.locator(STEP)).to_be_in_viewport()
    other = "#" + page.locator("article > .dv-derivation .dv-step").first.get_attribute("id")
    opened(page, other)
    page.get_by_role("link", name="English").click()
    page.wait_for_url(f"{address}sigmoid/{other}")


@pytest.mark.parametrize(("width", "beside"), [(1280, True), (375, False)])
def test_a_reason_stands_beside_its_line_or_under_it(visit, width, beside):
    page = visit("sigmoid/", width=width)
    page.wait_for_function("!document.querySelector('.dv-opening ~ :not([data-laid-out])')")
    line, reason = (
        page.locator(f"{STEP} .dv-{p}").first.bounding_box() for p in ("right", "reason")
    )
    assert (reason["x"] >= line["x"] + line["width"]) == beside
    assert (reason["y"] >= line["y"] + line["height"] - 1) != beside


def test_relations_are_aligned(visit):
    cells = visit("sigmoid/").locator("#sigmoid-derivative .dv-right")
    edges = cells.evaluate_all("cells => cells.map((cell) => cell.getBoundingClientRect().left)")
    assert len(edges) > 2 and max(edges) - min(edges) < 1


def test_a_wide_line_scrolls_alone(visit):
    page = visit("logistic-regression/", width=280)  # at 375 px every line fits
    page.locator(".dv-right[data-more]:visible").first.focus()
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.activeElement.scrollLeft > 0")
    assert page.evaluate("scrollX") == 0


def test_wide_code_stays_in_reach_of_the_keyboard_when_a_tablet_is_turned(visit):
    page = visit("manual/architecture/", width=375)
    code = page.locator(".highlight code").first
    for width in (1200, 375):
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert code.get_attribute("tabindex") == ("0" if width == 375 else None)


def test_a_printed_chapter_is_a_clean_handout(visit):
    page = visit("sigmoid/", dark=True)
    page.get_by_role("switch").click()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for furniture in (".md-header", ".md-sidebar", ".md-footer", ".dv-practice", ".dv-reveal"):
        expect(page.locator(furniture).first).to_be_hidden()
    expect(page.locator(".solution .dv-step .dv-right").first).to_be_visible()
    expect(page.locator("article > p").first).to_have_css("color", "rgb(34, 38, 44)")


def test_one_command_prints_the_book_in_each_language(site, tmp_path):
    command = [sys.executable, "-m", "derivations.site.book", "--site", site, "--output", tmp_path]
    subprocess.run(command, check=True)
    for language in ("en", "zh"):
        pdf = (tmp_path / f"book-{language}.pdf").read_bytes()
        assert len(re.findall(rb"/Type /Page\b", pdf)) > 50
        assert b"mjx-ncm" in pdf  # the font of the formulas
        book = PdfDocument(pdf)
        assert book[0].get_size() == pytest.approx((595, 842), abs=2)  # A4, in points
        cover, *pages = (page.get_textpage().get_text_range() for page in book)
        outline = [mark.get_dest().get_index() + 1 for mark in book.get_toc() if not mark.level]
        # Digits alone, since PDFium may take a dense Chinese page for vertical writing.
        listed = "".join(f"{number}{page}" for number, page in enumerate(outline[1:], 1))
        assert len(outline) > 23 and re.sub(r"\D", "", cover) == f"1{listed}"
        assert (
            min(len(text.splitlines()) for text in pages) > 3
        )  # a line, a script, the page number


def test_a_snap_prints_in_a_folder_that_it_can_see(monkeypatch, tmp_path):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    assert scratch_parent("/snap/bin/chromium") == tmp_path / "snap/chromium/common"
    assert scratch_parent("/usr/bin/chromium") is None


def test_the_site_reads_from_a_folder_with_no_network(browser, site, tmp_path):
    moved = shutil.copytree(site, tmp_path / "a folder", ignore=shutil.ignore_patterns("code"))
    page = browser.new_context(offline=True).new_page()
    page.goto((moved / "zh/sigmoid/index.html").as_uri())
    assert page.evaluate("document.fonts.load('1em MJX-NCM-N').then((faces) => faces.length)")
    expect(opened(page)).to_be_visible()
    page.locator(f"{STEP} .dv-more a").click()
    expect(page.locator(f"{STEP} .dv-after mark").first).to_be_in_viewport()
    page.go_back()
    page.locator(".book-search-button").click()
    page.get_by_role("searchbox").fill("梯度")
    expect(page.locator(".book-search mark").first).to_be_visible()
