"""A warm check in Chromium's worker, against the same call in this Python."""

import statistics
import time

from playwright.sync_api import sync_playwright

from derivations import check_text
from derivations.site.book import find_browser
from derivations.site.browser.offer import FOLDER
from tests.benchmarks.command import ten_step_page
from tests.benchmarks.measure import Row
from tests.browser.hosting import QUIET, hosted
from tests.browser.runtime_site import build_small_site, reading

WARMING, ROUNDS = 3, 7
CHECK = """async ([folder, text]) => {
  const { call } = await import(`${folder}/runtime.js`);
  const { steps } = await call("notes.check", { text, afresh: true });
  return steps.map((step) => step.verdict);
}"""


def warm_check(folder):
    """They take turns, and each round has a page that neither has seen."""
    with hosted(build_small_site(folder)) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=QUIET)
        with reading(browser, address, 1280) as page:
            page.goto(address)
            sides = [
                lambda text: page.evaluate(CHECK, [address + FOLDER, text]),
                lambda text: [step.verdict for step in check_text(text).steps],
            ]
            pages = map(ten_step_page, range(WARMING + ROUNDS))
            turns = [[seconds_to_prove(side, text) for side in sides] for text in pages]
    times = map(statistics.median, zip(*turns[WARMING:], strict=True))
    yield Row("ten steps in Chromium, warm, against `check_text`", *times, 3)


def seconds_to_prove(check, text):
    start = time.perf_counter()
    assert check(text).count("proved") == 10
    return time.perf_counter() - start
