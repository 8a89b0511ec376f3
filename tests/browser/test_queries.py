"""The ranking of the real site's sections, under Node and with no browser."""

import tomllib
from pathlib import Path

import pytest

from tests.site.searching import search, urls

QUERIES = tomllib.loads(Path(__file__).with_name("queries.toml").read_text("utf-8"))
pytestmark = pytest.mark.parametrize(("language", "folder"), [("en", ""), ("zh", "zh/")])


def addresses(site, language, queries):
    script = (site / f"assets/derivations/search-{language}.js").read_bytes()
    return {query: urls(found) for query, found in search(script, queries).items()}


def test_nine_queries_in_ten_have_their_chapter_in_the_first_three_hits(site, language, folder):
    asked = QUERIES["asked"][language]
    missed = {}
    for query, found in addresses(site, language, asked).items():
        chapters = tuple(f"{folder}{chapter}/" for chapter in asked[query].split())
        if not any(url.startswith(chapters) for url in found[:3]):
            missed[query] = found[:3]
    assert len(missed) <= len(asked) / 10, missed


def test_the_place_that_derives_a_thing_comes_first(site, language, folder):
    first = QUERIES["first"][language]
    found = addresses(site, language, first)
    wrong = {q: found[q][:1] for q in first if not "".join(found[q]).startswith(folder + first[q])}
    assert not wrong


def test_every_hit_leads_to_an_anchor_of_its_page(site, language, folder):
    found = addresses(site, language, ["the", "的", "gradient", "3.1 3.20 3.29 5.9"])
    places = {url.partition("#")[::2] for each in found.values() for url in each}
    pages = {page: (site / page / "index.html").read_text("utf-8") for page, _ in places}
    assert len(places) > 100 and all(page.startswith(folder) for page in pages)
    assert not [(page, name) for page, name in places if name and f'id="{name}"' not in pages[page]]
