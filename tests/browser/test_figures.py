import re

import numpy as np
import pytest
from playwright.sync_api import expect

from derivations.chapters.convergence.numeric import parabola_step
from derivations.chapters.gaussian_likelihood import figures as line_figure
from derivations.chapters.gaussian_likelihood.numeric import gaussian_log_likelihood
from tests.browser.hosting import ROOT

INTERACTIVE = ["convergence/", "gaussian-likelihood/", "sigmoid/", "newton/"]
CHAPTERS = [
    page.stem
    for page in sorted((ROOT / "docs").glob("*.md"))
    if page.suffixes == [".md"] and re.search(r"^chapter:", page.read_text("utf-8"), re.MULTILINE)
]


def awake(page):
    figure = page.locator(".dv-figure[data-frames]").first
    figure.scroll_into_view_if_needed()
    expect(figure.locator("input").first).to_be_enabled()
    return figure


def drawing(figure):
    return figure.locator("[data-mark]").evaluate_all("all => all.map((m) => m.getAttribute('d'))")


def numbers(cells):
    texts = (text.replace("−", "-") for text in cells.all_inner_texts())
    return [float(text) if re.fullmatch(r"-?[\d.]+", text) else text for text in texts]


@pytest.mark.parametrize("folder", ["", "zh/"])
def test_every_chapter_has_a_figure_described_in_its_language(site, folder):
    assert len(CHAPTERS) == 23
    for chapter in CHAPTERS:
        html = (site / folder / chapter / "index.html").read_text("utf-8")
        descriptions = re.findall(r'<svg[^>]* role="img"[^>]* aria-label="([^"]+)"', html)
        assert descriptions, chapter
        assert all(bool(re.search("[\u4e00-\u9fff]", d)) == bool(folder) for d in descriptions)


@pytest.mark.parametrize("path", INTERACTIVE)
def test_a_figure_follows_the_keyboard(visit, path):
    page = visit(path)
    figure = awake(page)
    before = drawing(figure), figure.locator("dd").all_inner_texts()
    figure.locator("input").first.press("ArrowLeft")
    assert drawing(figure) != before[0] and figure.locator("dd").all_inner_texts() != before[1]
    page.keyboard.press("ArrowRight")
    assert (drawing(figure), figure.locator("dd").all_inner_texts()) == before


@pytest.mark.parametrize("path", INTERACTIVE)
def test_a_figure_follows_a_finger(visit, path):
    figure = awake(visit(f"zh/{path}", width=375))
    before = drawing(figure)
    figure.locator("svg.dv-draggable").first.tap(position={"x": 70, "y": 60})
    assert drawing(figure) != before


@pytest.mark.parametrize("path", INTERACTIVE)
def test_without_javascript_the_figure_stands_still(visit, path):
    still = visit(path, javascript=False).locator(".dv-figure[data-frames]").first
    expect(still.locator("svg").first).to_be_visible()
    assert all(drawing(still))


def test_only_a_page_with_sliders_loads_the_plotting_library(visit):
    loaded = "performance.getEntriesByType('resource').some(({ name }) => name.includes('d3'))"
    with_sliders, without = visit("sigmoid/"), visit("ridge/")
    awake(with_sliders)
    without.locator(".dv-figure").first.scroll_into_view_if_needed()
    assert with_sliders.evaluate(loaded) and not without.evaluate(loaded)


@pytest.mark.parametrize("button", ["Converge", "Oscillate", "Diverge"])
def test_the_step_size_shows_the_factors_of_the_chapter(visit, button):
    figure = awake(visit("convergence/"))
    figure.get_by_role("button", name=button).click()
    [eta], (*factors, outcome) = numbers(figure.locator("label b")), numbers(figure.locator("dd"))
    assert factors == pytest.approx([parabola_step(1, eta, 4), parabola_step(1, eta, 1)], abs=0.006)
    assert outcome.startswith(button.lower())


def test_the_line_shows_the_likelihood_of_the_chapter(visit):
    figure = awake(visit("gaussian-likelihood/"))
    figure.locator("input").last.press("End")
    theta = np.array(numbers(figure.locator("label b")))
    expected = gaussian_log_likelihood(theta, line_figure.X, line_figure.YS, line_figure.SIGMA)
    assert numbers(figure.locator("dd"))[-1] == pytest.approx(expected, abs=0.006)


def test_nine_to_one_is_a_logit_of_log_nine(visit):
    figure = awake(visit("sigmoid/"))
    figure.get_by_role("button", name="9 : 1").click()
    assert numbers(figure.locator("dd"))[1:] == pytest.approx([9, np.log(9)], abs=0.006)


def test_newton_reaches_the_least_loss_long_before_descent(visit):
    figure = awake(visit("newton/"))
    figure.get_by_role("button", name="1000 steps").click()
    descent, newton, least = numbers(figure.locator("dd"))
    assert newton == least <= descent
    figure.get_by_role("button", name="Start").click()
    descent, newton, least = numbers(figure.locator("dd"))
    assert newton == descent > least
