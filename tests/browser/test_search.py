"""The search dialog."""

import re

import pytest
from playwright.sync_api import expect


def searched(page, query):
    page.keyboard.press("/")
    page.locator("dialog input[type=search]").fill(query)
    return page.locator("dialog li a")


@pytest.mark.parametrize("width", [1280, 375])
@pytest.mark.parametrize(("folder", "number"), [("", "3.27"), ("zh/", "3.27"), ("", "3.17")])
def test_an_equations_number_lands_on_the_formula(visit, folder, number, width):
    page = visit(f"{folder}map/", width=width)
    searched(page, number).first.click()
    expect(page.locator("article .dv-number", has_text=f"({number})")).to_be_in_viewport()


def test_it_stays_there_if_the_browser_does_not_hold_the_view(visit):
    unanchored = """addEventListener("DOMContentLoaded", () =>
      (document.documentElement.style.overflowAnchor = "none"))"""
    page = visit(
        "zh/logistic-regression/#book-loss-4",
        width=375,
        before=lambda page: page.add_init_script(unanchored),
    )
    expect(page.locator(".dv-opening ~ :not([data-laid-out])")).to_have_count(0)
    expect(page.locator("article .dv-number", has_text="(3.27)")).to_be_in_viewport()


def test_the_last_hit_can_be_reached(visit):
    page = visit("map/")
    hits = searched(page, "gradient")
    status = page.locator("dialog [role=status]")
    expect(status).to_contain_text("Results")
    assert hits.count() == int(re.search(r"\d+", status.inner_text())[0]) > 30
    hits.last.focus()
    expect(hits.last).to_be_in_viewport()


@pytest.mark.parametrize(
    "fail",
    [lambda route: route.abort(), lambda route: route.fulfill(body="")],
    ids=["no network", "cut short"],
)
def test_an_index_that_fails_to_load_says_so_and_can_be_tried_again(visit, fail):
    page = visit("map/", failing="search-en")
    page.route("**/search-en.js", fail, times=1)
    hits, again = searched(page, "odds"), page.get_by_role("button", name="Try again")
    expect(page.locator("dialog [role=status]")).to_contain_text("could not be loaded")
    again.click()
    expect(hits.first).to_be_visible()
    expect(again).to_be_hidden()


def test_there_is_no_search_button_without_javascript(visit):
    expect(visit("map/").locator(".book-search-button")).to_be_visible()
    expect(visit("map/", javascript=False).locator(".book-search-button")).to_be_hidden()
