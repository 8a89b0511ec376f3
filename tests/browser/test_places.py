"""The reader's place and progress: across languages, reloads, links and Back."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.hosting import MOUNT, chapter_files

CHAPTER = "sigmoid/"
WIDTHS = pytest.mark.parametrize("width", [1280, 375])
KEY = f"derivations.practice:{MOUNT}"
TO_TOP = "(element) => scrollBy(0, element.getBoundingClientRect().top - 70)"
NO_STORAGE = """Object.defineProperty(window, "localStorage", {
  get: () => ({ getItem: (key) => (key.startsWith("derivations") ? undefined.refused : null),
                setItem: () => undefined.refused }),
});"""


def switch_language(page):
    link = page.locator(".book-language")
    language = link.get_attribute("lang")
    link.click()
    expect(page.locator("html")).to_have_attribute("lang", language)
    page.wait_for_load_state()


def scroll_to(element):
    element.scroll_into_view_if_needed()
    element.page.wait_for_function("!document.querySelector('.dv-opening ~ :not([data-laid-out])')")
    element.evaluate(TO_TOP)


def long_derivation(page):
    """The ids of the steps of one that Practice covers."""
    derivation = page.locator("article > .dv-derivation:has(.dv-step ~ .dv-step ~ .dv-step)").first
    return derivation.locator(".dv-step").evaluate_all("steps => steps.map((step) => step.id)")


def line(page, step):
    return page.locator(f"#{step} .dv-right").first


@WIDTHS
@pytest.mark.parametrize(
    ("path", "selector"),
    [
        (CHAPTER, "article h2"),
        (CHAPTER, ".exercise"),
        ("formula-sheet/", ".dv-result"),
        ("glossary/", "article tbody tr"),
        ("notebooks/diabetes/", "article h2"),
    ],
)
def test_changing_language_keeps_the_place_and_unfolds_nothing(visit, path, selector, width):
    page = visit(path, width=width)
    element = page.locator(selector).nth(page.locator(selector).count() // 2)
    scroll_to(element)
    for _ in ("there", "back"):
        switch_language(page)
        expect(element).to_be_in_viewport()
        assert 0 < element.bounding_box()["y"] < 200
        expect(page.locator("article details[open]")).to_have_count(0)
    assert "place=" not in page.url


def test_changing_language_keeps_a_solution_that_is_being_read(visit):
    page = visit(CHAPTER)
    solution = page.locator(".solution:has(.dv-step)").first
    solution.locator("> summary").click()
    scroll_to(solution.locator(".dv-derivation").first)
    switch_language(page)
    expect(solution.locator(".dv-step").first).to_be_in_viewport()
    expect(page.locator("article details[open]")).to_have_count(1)


def test_a_translation_has_the_landmarks_of_its_original(site):
    landmarks = re.compile(r'<(h[123]|figure)\b|class="(dv-derivation)')
    for name in (file.stem for file in chapter_files("*.md") if ".zh" not in file.suffixes):
        pair = ((site / folder / name / "index.html").read_text("utf-8") for folder in ("", "zh"))
        english, chinese = map(landmarks.findall, pair)
        assert english == chinese, name


def test_an_anchor_whose_content_has_moved_is_unfolded_and_kept(visit):
    def add_anchor(page):
        def rewrite(route):
            answer = route.fetch()
            anchor = r'\g<0><p><span id="old-name"></span></p>'
            html = re.sub(r'(?s)class="solution">.*?</summary>', anchor, answer.text(), count=1)
            route.fulfill(body=html, content_type="text/html; charset=utf-8")

        page.route(f"**{MOUNT}{CHAPTER}", rewrite)

    page = visit(f"{CHAPTER}#old-name", before=add_anchor)
    solution = page.locator(".solution").first
    for _ in ("English", "Chinese"):
        expect(solution).to_have_attribute("open", "")
        expect(solution).to_be_in_viewport()
        switch_language(page)


def test_practice_outlasts_a_reload_a_visit_elsewhere_and_a_change_of_language(visit, address):
    page = visit(CHAPTER)
    first, second, *_ = long_derivation(page)
    page.get_by_role("switch").click()
    page.locator(f"#{first} .dv-reveal").click()
    assert json.loads(page.evaluate("key => localStorage[key]", KEY))["version"] == 2

    def go_and_return():
        page.goto(address)
        page.goto(address + CHAPTER)

    for leave in (page.reload, go_and_return, lambda: switch_language(page)):
        leave()
        expect(page.get_by_role("switch")).to_be_checked()
        expect(line(page, first)).to_be_visible()
        expect(line(page, second)).to_be_hidden()


def test_a_link_uncovers_its_step_and_no_later_one(visit, address):
    page = visit(CHAPTER)
    first, second, third, *_ = long_derivation(page)
    page.get_by_role("switch").click()
    page.goto(address)
    page.goto(f"{address}{CHAPTER}#{second}")
    expect(line(page, first)).to_be_visible()
    expect(line(page, second)).to_be_in_viewport()
    expect(line(page, third)).to_be_hidden()


@WIDTHS
def test_the_practice_switch_is_at_hand_in_mid_chapter(visit, width):
    page = visit(CHAPTER, width=width)
    step = long_derivation(page)[1]
    scroll_to(page.locator(f"#{step}"))
    expect(page.get_by_role("switch")).to_be_in_viewport(ratio=1)
    page.get_by_role("switch").click()
    expect(line(page, step)).to_be_hidden()
    expect(page.locator(f"#{step}")).to_be_in_viewport()


@pytest.mark.parametrize(
    "script",
    [
        NO_STORAGE,
        *(
            f"localStorage[{KEY!r}] = {stored!r}"
            for stored in ("{broken", '{"version": 1, "on": 7, "shown": 3}', '{"version": 3}')
        ),
    ],
    ids=["no storage", "damaged", "odd", "later version"],
)
def test_practice_works_whatever_is_stored(visit, script):
    page = visit(CHAPTER, before=lambda page: page.add_init_script(script))
    first = long_derivation(page)[0]
    page.get_by_role("switch").click()
    page.locator(f"#{first} .dv-reveal").click()
    expect(line(page, first)).to_be_visible()
    if '"version": 3' in script:
        assert page.evaluate("key => localStorage[key]", KEY) == '{"version": 3}'


@WIDTHS
def test_back_from_a_proof_finds_the_step_open_and_in_its_place(visit, width):
    page = visit(CHAPTER, width=width)
    solution = page.locator(".solution:has(.dv-group.dv-step)").first
    solution.locator("> summary").click()
    step = solution.locator(".dv-group.dv-step").first
    step.locator(".dv-mark").click()
    expect(step.locator(".dv-account")).to_be_visible()
    page.evaluate("window.isTheSamePage = true")
    step.locator("[data-check=symbolic]").click()
    page.wait_for_url("**/code/**")
    page.go_back()
    assert not page.evaluate("window.isTheSamePage")
    expect(step.locator(".dv-account")).to_be_visible()
    expect(step.locator("[data-check=symbolic]")).to_be_in_viewport()


def test_a_phone_lands_on_a_step_far_down_and_stays_there(visit):
    step = visit(CHAPTER).locator("article > .dv-derivation .dv-step").last.get_attribute("id")
    page = visit(f"{CHAPTER}#{step}", width=375)
    page.wait_for_function("!document.querySelector('.dv-opening ~ :not([data-laid-out])')")
    assert 48 < page.locator(f"#{step}").bounding_box()["y"] < 400
