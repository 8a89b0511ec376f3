"""A chapter's functions, run and edited on their page."""

import pytest
from playwright.sync_api import expect

from derivations.site.browser.words import script_words
from tests.browser.runtime_site import OTHER_SCREENS, SCREENS, downloads, reading, run_out_of_time
from tests.browser.test_every_page import OVERFLOW

PAGES = [(*each, "numeric") for each in SCREENS] + [(*each, "symbolic") for each in OTHER_SCREENS]


@pytest.fixture(scope="module", params=PAGES, ids=str)
def page(request, browser, small_address):
    folder, width, page_kind = request.param
    with reading(browser, small_address, width) as page:
        page.kind, page.said = page_kind, script_words(folder[:2] or "en")
        page.clock.install()
        page.goto(f"{small_address}{folder}bowl/")
        page.locator('.dv-mark[aria-controls="square-slip-1:details"]').click()
        page.locator(f"#square-slip-1 a[data-check={page_kind}]").first.click()
        page.runner = page.locator("#square_slip-code dv-runner")
        yield page


def press(page, action):
    page.runner.locator(f"[data-action={action}]").click()


def write(page, body):
    if page.runner.locator("[data-action=edit]").is_visible():
        press(page, "edit")
    source = f"def square_slip(z: 'Symbol'):\n    {body}\n"
    page.runner.locator("textarea").fill(source[:-1])
    page.keyboard.press("Enter")
    return source


def output(page):
    press(page, "run")
    page.runner.locator(".dv-output[aria-busy=false]").wait_for(state="attached")
    return page.runner.locator(".dv-output")


def test_a_function_runs_as_it_stands_and_agrees_with_its_derivation(page):
    expect(page.runner.locator(".dv-size")).to_contain_text(" MB")
    assert downloads(page) == []
    said = page.said["code"]
    verdict = said["proved"] if page.kind == "symbolic" else said["agrees"].format(points=8)
    expect(output(page).locator(".dv-proved")).to_have_text(verdict)
    expect(page.runner.locator("[data-output=result]")).to_contain_text(
        "z**2 + 2*z + 1" if page.kind == "symbolic" else "."
    )


def test_an_edit_shows_what_it_prints_and_how_it_departs(page):
    write(page, "print('<b>' * 60); return z**2 + 1")
    expect(output(page).locator(".dv-refuted")).to_contain_text(page.said["code"]["differs"])
    expect(page.runner.locator("[data-output=printed]")).to_have_text("<b>" * 60)
    assert page.evaluate(OVERFLOW) == 0


def test_an_error_names_the_readers_line(page):
    write(page, "return z + nothing")
    error = output(page).locator("[data-output=error]")
    expect(error).to_contain_text("line 2, in square_slip")
    expect(error).to_contain_text("NameError: name 'nothing' is not defined")


def test_a_runaway_is_stopped_and_the_next_run_works(page):
    source = write(page, "while True: pass")
    press(page, "run")
    status = page.runner.locator(".dv-status")
    page.runner.locator(".dv-status[data-state=work]").wait_for()
    run_out_of_time(page)
    expect(status).to_contain_text(page.said["status"]["timeout"])
    expect(page.runner.locator("textarea")).to_have_value(source)
    write(page, "return (1 + z) ** 2")
    expect(output(page).locator(".dv-proved")).to_be_visible()


def test_an_edit_outlasts_a_reload_until_it_is_reset(page):
    source, listing = write(page, "return 0"), page.locator("#square_slip-code .highlight")
    page.reload()
    expect(page.runner.locator("textarea")).to_have_value(source)
    expect(listing).to_be_hidden()
    press(page, "reset")
    expect(listing).to_contain_text("(z + 1) ** 2")
    expect(listing).to_be_visible()
    page.reload()
    press(page, "edit")
    expect(page.runner.locator("textarea")).to_have_value(listing.text_content().strip())
