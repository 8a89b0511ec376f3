"""One language's search index: its sections, the glossary's terms and the numbered equations."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin

from bs4 import Tag

from derivations.site.search.sections import parse, plain, sections

HERE = Path(__file__).parent
_SCRIPTS = ("words.js", "query.js", "ranking.js")


@dataclass(frozen=True)
class PageIndex:
    url: str
    title: str
    is_chapter: bool
    sections: list[dict[str, Any]]
    terms: list[dict[str, Any]]  # from table rows whose link has the id `term-…`
    tags: list[dict[str, str]]  # the equations that the author numbered
    listed: list[dict[str, str]]  # from table rows whose link has the id `equation-…`


@lru_cache(maxsize=256)  # a preview indexes every page at each change
def page_index(url: str, title: str, html: str, is_chapter: bool = False) -> PageIndex:
    page = parse(html)
    terms = [
        {"url": target, "names": re.split(" *[;；] *", ";".join(cells[:2]))}
        for target, cells in _rows(page, url, "term-")
    ]
    listed = [
        {"url": target, "number": cells[0], "text": cells[-1]}
        for target, cells in _rows(page, url, "equation-")
    ]
    tags = list(_tags(page, url))
    return PageIndex(url, title, is_chapter, list(map(asdict, sections(page))), terms, tags, listed)


def index_script(pages: Sequence[PageIndex]) -> bytes:
    """Defines `dvSearch(query)`. A script, not JSON, so that it loads from a folder as well."""
    equations: dict[str, dict[str, str]] = {}
    for entry in [e for page in pages for e in page.listed] + [e for p in pages for e in p.tags]:
        equations.setdefault(entry["number"], {}).update(entry)  # a tag knows the very line
    index = {
        "pages": [
            {"url": p.url, "title": p.title, "isChapter": p.is_chapter, "sections": p.sections}
            for p in pages
        ],
        "terms": [term for page in pages for term in page.terms],
        "equations": list(equations.values()),
        **tomllib.loads((HERE / "vocabulary.toml").read_text("utf-8")),
    }
    code = "\n".join((HERE / name).read_text("utf-8") for name in _SCRIPTS)
    data = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    return f"(() => {{\n{code}\nglobalThis.dvSearch = searchIn({data});\n}})();\n".encode()


def _rows(page: Tag, url: str, prefix: str) -> Iterator[tuple[str, list[str]]]:
    for row in page.find_all("tr"):
        if link := row.select_one(f'a[href][id^="{prefix}"]'):
            target = urljoin(f"/{url}", str(link["href"])).removeprefix("/")
            yield unquote(target), [plain(cell) for cell in row.find_all("td")]


def _tags(page: Tag, url: str) -> Iterator[dict[str, str]]:
    """A whole number is one that the page counted itself, and another page has it too."""
    for tag in page.select(".dv-number"):
        number = plain(tag).strip("()")
        place = tag if tag.get("id") else tag.find_parent(id=True)
        if place and not number.isdigit():
            yield {"url": f"{url}#{place['id']}", "number": number}
