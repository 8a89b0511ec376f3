"""What a reader presses: by keyboard, by finger, and when a request or the clipboard fails."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_reading import CHINESE, LANGUAGES, STEP, opened

REFUSE = "navigator.clipboard.writeText = () => Promise.reject(new Error('refused'))"


def test_evidence_is_fetched_only_when_a_step_is_opened(visit):
    asked = []
    page = visit("sigmoid/", before=lambda page: page.on("request", lambda r: asked.append(r.url)))
    assert not [url for url in asked if "evidence" in url]
    expect(opened(page).locator(".dv-account")).to_be_visible()
    expect(opened(page, STEP.replace("2", "1")).locator(".dv-account")).to_be_visible()
    assert len([url for url in asked if "evidence" in url]) == 1


@pytest.mark.parametrize(
    "fail",
    [
        lambda route: route.abort(),
        lambda route: route.fulfill(status=503),
        lambda route: route.fulfill(body="<h1>Log in to this network</h1>"),
    ],
    ids=["no network", "server", "another page"],
)
def test_evidence_that_fails_to_load_says_so_and_can_be_tried_again(visit, fail):
    page = visit("sigmoid/", failing="evidence")
    page.route("**/*.evidence.html*", fail, times=1)
    details = opened(page)
    expect(details.get_by_role("status")).to_contain_text("could not be loaded")
    details.get_by_role("button", name="Try again").click()
    expect(details.locator(".dv-why")).to_be_visible()
    expect(details.get_by_role("status")).to_have_count(0)


def test_a_figure_that_fails_to_load_says_so_and_can_be_tried_again(visit):
    def fail_once(page):
        page.route("**/d3.js", lambda route: route.abort(), times=1)

    page = visit("sigmoid/", before=fail_once, failing="d3.js")
    figure = page.locator(".dv-figure[data-frames]").first
    figure.scroll_into_view_if_needed()
    expect(figure.get_by_role("alert")).to_contain_text("could not be loaded")
    figure.get_by_role("button", name="Try again").click()
    expect(figure.locator("input").first).to_be_enabled()
    expect(figure.get_by_role("alert")).to_have_count(0)


def test_a_refused_clipboard_shows_the_text_to_copy(visit, address):
    page = visit("sigmoid/", before=lambda page: page.add_init_script(REFUSE))
    details = opened(page)
    details.get_by_text("Copy link").click()
    expect(details.get_by_role("alert")).to_be_visible()
    expect(details.locator("textarea")).to_have_value(f"{address}sigmoid/{STEP}")


@LANGUAGES
def test_the_keyboard_reaches_each_symbol_of_a_derivation(visit, folder):
    page = visit(f"{folder}logistic-regression/")
    derivation = page.locator("article > .dv-derivation:has(.dv-step ~ .dv-step)").first
    count = derivation.locator("[data-symbol]").evaluate_all(
        "letters => new Set(letters.map((letter) => letter.dataset.symbol)).size"
    )
    derivation.focus()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    seen = set()
    for _ in range(count):
        expect(page.get_by_role("tooltip")).to_be_in_viewport()
        seen.add(derivation.locator(".dv-pointed").get_attribute("data-symbol"))
        page.keyboard.press("ArrowRight")
    assert len(seen) == count > 1
    page.keyboard.press("Tab")
    expect(derivation.locator(".dv-pointed")).to_have_count(0)


def test_a_link_to_a_derivation_opens_no_tooltip(visit):
    page = visit("sigmoid/#sigmoid-derivative", width=375)
    expect(page.locator("#sigmoid-derivative")).to_be_in_viewport()
    expect(page.get_by_role("tooltip")).to_have_count(0)


def test_a_table_keeps_its_style_once_the_page_is_laid_out(visit):
    page = visit("logistic-regression/", width=375, javascript=False)
    still = page.locator("article td").first.evaluate("cell => getComputedStyle(cell).padding")
    page = visit("logistic-regression/", width=375)
    page.wait_for_function("!document.querySelector('.dv-opening ~ :not([data-laid-out])')")
    expect(page.locator("article td").first).to_have_css("padding", still)


@LANGUAGES
@pytest.mark.parametrize(
    ("path", "place"),
    [("", ".dv-excerpt"), ("logistic-regression/", ".summary"), ("formula-sheet/", ".dv-formula")],
)
def test_a_finger_finds_a_name_wherever_a_symbol_stands(visit, folder, path, place):
    page = visit(folder + path, width=375)
    page.locator(f"{place} [data-symbol]").first.tap()
    name = page.get_by_role("tooltip").locator(".dv-name")
    expect(name).to_contain_text(CHINESE if folder else re.compile("[a-z]{3}"))


def test_what_is_pressed_is_as_large_as_a_fingertip(visit):
    page = visit("sigmoid/", width=375)
    expect(opened(page).locator(".dv-account")).to_be_visible()
    pressed = page.locator(f"{STEP} :is(button, a[data-check]), .solution > summary, .dv-practice")
    heights = pressed.evaluate_all("all => all.map((e) => e.getBoundingClientRect().height)")
    assert len(heights) > 6 and min(heights) >= 44


def test_a_solution_has_an_arrow_and_the_marks_have_a_key(visit):
    page = visit("logistic-regression/")
    arrow = "summary => getComputedStyle(summary, '::after').display"
    assert page.locator(".solution > summary").first.evaluate(arrow) != "none"
    page.get_by_text("Press a tick").click()
    expect(page.locator(".dv-key")).to_contain_text(re.compile("Proved.*Refuted", re.DOTALL))


def test_each_chapter_that_a_chinese_chapter_builds_on_is_set_apart(visit):
    titles = visit("zh/logistic-regression/").locator(".dv-opening > p a").all_inner_texts()
    assert titles and all(re.fullmatch("《.+》", title) for title in titles)
