"""The glossary and the index of book equations lead to places that keep their promise."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
LANGUAGES = ["", ".zh"]
ROW = re.compile(r"^\| \[(.+?)\]\((.+?)\)(?:\{ #(\S+) \})?", re.MULTILINE)


def text(page, language):
    return (DOCS / page).with_suffix(f"{language}.md").read_text(encoding="utf-8")


def rows(page, language):
    found = ROW.findall(text(page, language))
    assert found
    return found


def section_at(link, language):
    """From the heading above the link's anchor to the next one."""
    page, _, anchor = link.partition("#")
    label = re.sub(r"-\d+$", "", anchor)
    marks = [rf"\label{{{label}}}", f"{{#{anchor}}}", f'id="{anchor}"']
    sections = re.split(r"^(?=## )", text(page, language), flags=re.MULTILINE)
    return next((section for section in sections if any(m in section for m in marks)), "")


def squeezed(words):
    return re.sub(r"[\s*]", "", words).lower()


def uses(section, term):
    return any(squeezed(name) in squeezed(section) for name in re.split("[;；]", term))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_term_leads_to_a_section_that_uses_it(language):
    terms = rows("glossary.md", language)
    assert [term for term, link, _ in terms if not uses(section_at(link, language), term)] == []


def test_a_link_without_an_anchor_or_to_another_section_does_not_count():
    assert uses(section_at("ridge.md#overfitting", ""), "overfitting")
    assert not uses(section_at("ridge.md", ""), "overfitting")
    assert not uses(section_at("ridge.md#log-prior", ""), "overfitting")


@pytest.mark.parametrize("page", ["glossary.md", "book-equations.md"])
def test_every_row_has_an_id_of_its_own_and_the_same_link_in_both_languages(page):
    english, chinese = ([row[1:] for row in rows(page, language)] for language in LANGUAGES)
    ids = [name for _, name in english]
    assert english == chinese
    assert all(ids) and len(set(ids)) == len(ids)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_index_leads_to_every_numbered_formula(language):
    links = {number: link for number, link, _ in rows("book-equations.md", language)}
    assert [link for link in links.values() if not section_at(link, language)] == []
    for page in DOCS.glob("*.md"):
        if page.suffixes == [".md"] and page.name != "index.md":
            for number in re.findall(r"\\tag\{([\d.]+)\}", text(page.name, language)):
                assert rf"\tag{{{number}}}" in section_at(links[number], language), number
