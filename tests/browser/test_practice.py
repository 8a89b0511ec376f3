"""Writing the next line, and answering an exercise, with the checker in the browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.hosting import hosted
from tests.browser.practice_site import KEY, Student, build_practice_site
from tests.browser.runtime_site import OTHER_SCREENS, SCREENS, reading

OURS = r"\frac{e^{-z}}{(1+e^{-z})^2}"
HALFWAY = r"\frac{d}{dz} (1+e^{-z})^{-1}"
EXERCISE = ".dv-answering"
FITS = "document.documentElement.scrollWidth <= innerWidth"
NO_STORAGE = """for (const name of ["localStorage", "indexedDB"])
  Object.defineProperty(window, name, { get: () => ({
    getItem: (key) => (key.startsWith("derivations") ? undefined.refused : null),
    setItem: () => undefined.refused }) });"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with hosted(build_practice_site(tmp_path_factory.mktemp("practice"))) as address:
        yield address


@pytest.fixture(scope="module", params=SCREENS + OTHER_SCREENS, ids=str)
def seated(request, browser, home):
    language, width = request.param
    with reading(browser, home, width) as page:
        student = Student(page, home, language)
        student.arrive()
        yield student


@pytest.fixture
def student(seated):
    """At the second step of the first derivation, on a page where Python may be running."""
    seated.start_again()
    seated.page.locator("#slope-1 .dv-reveal").click()
    return seated


@pytest.fixture(params=SCREENS, ids=str)
def newcomer(request, browser, home):
    """One who has loaded nothing, and has not yet arrived."""
    language, width = request.param
    with reading(browser, home, width) as page:
        yield Student(page, home, language)


def test_a_line_gets_one_of_four_answers(student):
    student.open("#slope-2")
    wrong = student.write(f"-{OURS}", "wrong", "false")
    expect(wrong.locator(".dv-read .katex")).to_be_visible()
    expect(wrong.locator(".dv-instance")).to_contain_text(student.words["yours"])
    expect(wrong).to_contain_text(student.words["slip"]["sign"].split("{")[0])
    student.write(r"\frac{d}{dz} \frac{1}{e^{-z} + 1}", "no_progress", "copied")
    student.write(OURS.replace("z", "x"), "undecided", "undeclared")
    expect(student.area).to_have_value(OURS.replace("z", "x"))
    expect(student.line("slope-2")).to_be_hidden()
    assert student.page.evaluate(FITS)
    student.write(r"e^{z} (1+e^{z})^{-2}", "follows", "like_ours")
    expect(student.line("slope-2")).to_be_visible()
    expect(student.line("slope-3")).to_be_hidden()
    expect(student.page.locator("#slope-3 .dv-write")).to_be_focused()


def test_lines_of_ones_own_lead_to_ours_or_past_it(student):
    student.open("#slope-2")
    student.write(HALFWAY, "follows", "on_the_way")
    expect(student.line("slope-2")).to_be_hidden()
    student.desk.get_by_text(student.words["take_back"]).click()
    expect(student.area).to_have_value(HALFWAY)
    student.write(HALFWAY, "follows", "on_the_way")
    student.write("g(z)(1-g(z))", "follows", "ahead")
    expect(student.page.locator(".dv-own-line")).to_have_count(2)
    expect(student.line("slope-4")).to_be_visible()


def test_the_givens_of_the_step_are_in_force(student):
    student.open("#root-1")
    student.write("-z", "wrong", "false")
    student.write("z", "follows", "ours")


def test_a_line_is_typed_in_the_editor_and_on_its_keyboard(student):
    page = student.page
    student.open("#slope-2", latex=False)
    page.keyboard.type("2")
    wrong = student.answer(lambda: page.keyboard.press("Enter"))
    keys = page.locator(".ML__keyboard .MLK__layer.is-visible")
    expect(keys).to_be_hidden()
    expect(wrong).to_be_in_viewport(ratio=0.99)
    is_phone = page.viewport_size["width"] < 600
    (student.editor.tap if is_phone else student.editor.click)()
    expect(student.editor).to_be_focused()
    page.keyboard.press("End")
    page.keyboard.press("Backspace")
    if is_phone:
        expect(keys).to_be_in_viewport(ratio=0.99)
        field, keyboard = student.editor.bounding_box(), keys.bounding_box()
        assert field["y"] + field["height"] < keyboard["y"]
        keys.locator(".MLK__keycap", has_text="g").first.tap()
    else:
        page.keyboard.type("g")
    page.keyboard.type("(z)(1-g(z))")
    answer = student.answer(lambda: page.keyboard.press("Enter"))
    expect(answer).to_have_attribute("data-reason", "ahead")


def test_a_hint_has_blanks_and_giving_up_shows_our_line(student):
    student.open("#slope-2")
    student.press("hint")
    student.desk.get_by_text(student.words["fill_in"]).click()
    outline = student.area.input_value()
    assert outline.startswith(r"\frac")
    student.write(outline, "undecided", "blank")
    student.press("give-up")
    expect(student.line("slope-2")).to_be_visible()
    expect(student.page.locator(".dv-desk, .dv-written")).to_have_count(0)
    assert student.stored()["work"]["slopes.md"]["slope-2"]["draft"] == outline


def test_an_exercise_takes_its_answer_part_by_part(student):
    student.page.get_by_role("switch").set_checked(False)
    student.open(EXERCISE)
    student.write(r"g(\log 4)", "no_progress", "copied")
    student.write("0.75", "wrong", "false")
    student.write("0.8", "follows", "ours")
    student.desk.locator(".dv-sign .katex").wait_for()
    student.write("1/4", "follows", "ours")
    expect(student.page.locator(f"{EXERCISE} .dv-choices .dv-proved")).to_be_visible()
    expect(student.line("value-2")).to_be_hidden()
    student.open(EXERCISE)
    student.press("give-up")
    expect(student.line("value-2")).to_be_visible()
    student.page.locator(".solution > summary").click()


def test_what_was_typed_outlasts_a_reload_and_a_change_of_language_until_it_is_cleared(student):
    student.open("#slope-2")
    student.write(HALFWAY, "follows", "on_the_way")
    student.area.fill(r"\frac{e^{")
    twin = Student(student.page.context.new_page(), student.address, student.language)
    for twin.language in ("", "zh/"):
        twin.arrive()
        twin.page.reload()
        twin.open("#slope-2")
        expect(twin.area).to_have_value(r"\frac{e^{")
        expect(twin.page.locator(".dv-own-line")).to_have_count(1)
    twin.start_again()
    assert twin.stored() == {"version": 2, "on": True, "latex": True, "shown": {}, "work": {}}
    expect(twin.line("slope-1")).to_be_hidden()
    twin.page.close()


def test_nothing_loads_until_asked_and_a_failed_download_loses_nothing(newcomer):
    page = newcomer.page
    newcomer.arrive()
    page.get_by_role("switch").click()
    assert page.evaluate(FITS)
    assert not [url for url in page.asked if "/browser/" in url or "practice" in url]

    page.route("**/*practice.json", lambda route: route.abort(), times=1)
    page.locator("#slope-1 .dv-write").click()
    expect(page.get_by_role("alert")).to_be_visible()
    newcomer.open("#slope-1")
    expect(newcomer.desk.locator(".dv-size")).to_contain_text("MB")
    assert not [url for url in page.asked if "/python-" in url]

    page.route("**/python-*", lambda route: route.abort())
    newcomer.area.fill(OURS)
    newcomer.press("check")
    expect(newcomer.desk.locator("[data-action=retry]")).to_be_visible()
    newcomer.desk.locator("[data-action=cancel]").click()
    expect(newcomer.desk).to_have_attribute("aria-busy", "false")
    expect(newcomer.area).to_have_value(OURS)


def test_it_works_without_storage(newcomer):
    newcomer.page.add_init_script(NO_STORAGE)
    newcomer.arrive()
    newcomer.page.get_by_role("switch").click()
    newcomer.open("#root-1")
    newcomer.area.fill("z")
    newcomer.press("close")
    newcomer.open("#root-1")
    expect(newcomer.area).to_have_value("z")
    newcomer.write("z", "follows", "ours")
    expect(newcomer.line("root-1")).to_be_visible()


@pytest.mark.parametrize(
    "stored",
    [
        {"version": 1},
        {"version": 2, "work": {"slopes.md": {"slope-2": {"draft": 7, "lines": [3, ["="]]}}}},
        {"version": 2, "work": {"slopes.md": {"slope-2": {"stamp": "", "lines": [["=", "z"]]}}}},
    ],
    ids=["the first format", "damaged work", "lines for an older text"],
)
def test_what_is_sound_in_stored_progress_is_kept(newcomer, stored):
    text = json.dumps({"on": True, "shown": {"slopes.md": ["slope-1"]}} | stored)
    newcomer.page.add_init_script(f"localStorage[{KEY!r}] = {text!r}")
    newcomer.arrive()
    newcomer.open("#slope-2")
    expect(newcomer.area).to_have_value("")
    expect(newcomer.page.locator(".dv-own-line")).to_have_count(0)
    assert newcomer.stored()["version"] == 2
    assert newcomer.stored()["shown"] == {"slopes.md": ["slope-1"]}
