"""The download and the worker, on a network that fails and with checks that never end."""

import re

import pytest
from playwright.sync_api import expect

from derivations import check_text
from derivations.site.browser.offer import FOLDER, MOST_MEGABYTES
from derivations.site.browser.words import script_words
from tests.browser.runtime_site import SCREENS, checked, downloads, reading, run_out_of_time
from tests.browser.test_other_browsers import driver  # noqa: F401

TWO_STEPS = "<!-- given: $x > 0$ -->\n\n$$ x + {0}x = (1 + {0}) x $$\n\n$$ x^2 = x x $$"
# The checker counts its work, so no formula is sure to run away. Python's own code can arrange it.
STALL_THE_NEXT_PROOF = """async (folder) => {
  const { call } = await import(`${folder}/runtime.js`);
  const source = `
import derivations.checker.prover.prove as module
from derivations.site.browser.calls import report
def prove(*_, **__):
    report(job=jobs[-1], loaded=123, total=1000)
    while True: pass
from derivations.site.browser.calls import listeners, json
jobs = []
listeners.append(lambda progress: jobs.append(json.loads(progress)["job"]))
module.prove = prove`;
  const task = { module: "book.bowl.numeric", name: "square_slip", label: "a", wrong_step: 1 };
  await call("code.run", { ...task, source, notes: "$$ 1 + 1 = 2 \\\\label{a} $$" });
}"""


@pytest.fixture(scope="module", params=SCREENS, ids=str)
def page(request, browser, small_address):
    folder, width = request.param
    with reading(browser, small_address, width) as page:
        page.said, page.folder = script_words(folder[:2] or "en")["status"], small_address + FOLDER
        page.clock.install()
        page.goto(f"{small_address}{folder}playground/")
        yield page


def stall(page, text):
    page.evaluate(STALL_THE_NEXT_PROOF, page.folder)
    page.locator("[data-notes]").fill(text)
    page.locator("[data-action=check]").click()
    page.locator('.dv-status progress[value="0.123"]').wait_for()


def test_nothing_loads_until_asked_and_the_size_is_stated(page, small_site):
    stated = int(re.search(r"(\d+) MB", page.locator(".dv-size").inner_text())[1])
    size = sum(file.stat().st_size for file in (small_site / FOLDER).iterdir()) / 1e6
    assert stated - 1 < size <= stated <= MOST_MEGABYTES
    assert downloads(page) == []


def test_a_download_shows_progress_and_goes_on_after_it_is_cut_or_damaged(page):
    status, results, waiting = page.locator(".dv-status"), page.locator("[data-results]"), []
    page.route("**/libraries-*", lambda route: waiting.append(route))
    page.locator("[data-notes]").fill(TWO_STEPS.format(2))
    with page.expect_request("**/libraries-*"):
        page.locator("[data-action=check]").click()
    expect(results).to_have_attribute("aria-busy", "true")
    expect(status).to_contain_text(re.compile(r"[1-9]\.\d (of|/) \d\d\.\d MB"))
    assert 0.2 < status.locator("progress").evaluate("bar => bar.value") < 0.8
    page.locator("[data-action=check]").click()  # an impatient reader
    waiting.pop().abort()
    expect(status).to_contain_text(page.said["failed"])
    expect(results).to_have_attribute("aria-busy", "false")
    with page.expect_request("**/libraries-*"):
        page.locator("[data-action=retry]").click()
    expect(results).to_have_attribute("aria-busy", "true")
    waiting.pop().fulfill(body="<h1>Log in to use this network</h1>")
    expect(status).to_contain_text(page.said["failed"])
    page.unroute("**/libraries-*")
    assert checked(page, button="retry") == ["proved", "proved"]
    assert [sum(name in url for url in downloads(page)) for name in ("python-", "libraries-")] == [
        1,
        3,
    ]


def test_a_check_leaves_the_page_free_and_can_be_cancelled(page):
    checked(page, "$$ 1 < 2 $$")
    stall(page, TWO_STEPS.format(3))
    page.locator("[data-notes]").press("!")
    page.locator("[data-action=cancel]").click()
    expect(page.locator(".dv-status")).to_contain_text(page.said["cancelled"])
    expect(page.locator("[data-results]")).to_have_attribute("aria-busy", "false")
    expect(page.locator("[data-notes]")).to_have_value(TWO_STEPS.format(3) + "!")
    assert checked(page) == ["proved", "proved"]


def test_a_step_that_runs_away_is_left_unchecked_and_the_others_are_decided(page):
    checked(page, "$$ 1 < 2 $$")
    stall(page, TWO_STEPS.format(4))
    run_out_of_time(page)
    assert checked(page, button=None) == ["unchecked", "proved"]
    expect(page.locator("[data-verdict=unchecked]")).to_contain_text("the proof was stopped")


def test_the_deepest_formula_that_is_read_fits_a_workers_stack(page):
    for depth in (400, 45, 15):
        nested = r"\frac{1}{1 + " * depth + "x" + "}" * depth
        text = f"<!-- given: $x > 0$ -->\n\n$$ {nested} > 0 $$"
        assert checked(page, text) == [step.verdict for step in check_text(text).steps]


def test_a_script_loads_after_one_of_its_imports_has_failed(browser, small_address):
    with reading(browser, small_address, 375) as page:
        page.route("**/unpack.js", lambda route: route.abort(), times=1)
        with page.expect_event("requestfailed"):
            page.goto(f"{small_address}code/bowl/numeric/")
        run = page.locator("[data-action=run]").first
        expect(run).to_be_hidden()
        page.evaluate("dispatchEvent(new Event('online'))")
        expect(run).to_be_enabled()


def test_the_playground_works_in_firefox_and_webkit(driver, small_address):  # noqa: F811
    from selenium.webdriver.support.wait import WebDriverWait

    driver.get(f"{small_address}playground/")
    driver.find_element("css selector", "[data-action=check]").click()
    WebDriverWait(driver, 400).until(
        lambda _: driver.find_elements("css selector", "[data-results][aria-busy=false]")
    )
    steps = driver.find_elements("css selector", "[data-results] [data-verdict]")
    said = driver.find_element("css selector", ".dv-status").text
    assert [step.get_attribute("data-verdict") for step in steps] == ["proved"] * 3, said
