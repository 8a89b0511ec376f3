"""A finished page as sections of plain words, each in passages that a link can land on."""

import re
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

_MATH = re.compile(r"<mjx-container.*?(<math.*?</math>).*?</mjx-container>", re.DOTALL)
_NOT_FLAT = re.compile(r"<m(?:sub|sup|frac|over|under|table|sqrt|root)")
# Cut before the page is parsed, since they are most of it.
_UNREAD = re.compile(
    r"<!--.*?-->|<(script|style|svg|template|pre|button)\b.*?</\1>"
    r'|<div class="dv-(?:details|opening|draft|counterexample|left|line)\b.*?</div>'
    r'|<a class="(?:headerlink|anchor-link)".*?</a>|<code>[^<]*[\\$][^<]*</code>',
    re.DOTALL,
)
_BLOCK_END = re.compile(r"</(?:p|div|li|td|th|dt|dd|summary|figcaption|label)>")
_HOLDERS = {"div", "details", "table", "thead", "tbody", "ul", "ol", "section"}


@dataclass
class Passage:
    anchor: str
    text: str
    label: str = ""  # of the derivation that it ends with


@dataclass
class Section:
    anchor: str
    heading: str
    kind: str = "text"  # or "exercise", "summary"
    passages: list[Passage] = field(default_factory=list)


def parse(html: str) -> BeautifulSoup:
    def spoken(math: re.Match[str]) -> str:
        return "…" if _NOT_FLAT.search(math[1]) else re.sub(r"<[^>]*>", "", math[1])

    html = _MATH.sub(spoken, _UNREAD.sub(" ", html))
    return BeautifulSoup(_BLOCK_END.sub(r" \g<0>", html), "html.parser")


def plain(element: Tag) -> str:
    return " ".join(element.get_text().split())


def sections(page: Tag) -> list[Section]:
    found = [Section("", "")]
    _read(page, found)
    return [section for section in found if section.passages]


def _read(parent: Tag, found: list[Section]) -> None:
    for block in parent.find_all(True, recursive=False):
        classes = block.get_attribute_list("class")
        if block.name in ("h2", "h3") and block.get("id"):
            found.append(Section(str(block["id"]), plain(block)))
        elif "exercise" in classes or "summary" in classes:
            around, title = found[-1], block.select_one(".admonition-title, summary")
            kind = "exercise" if "exercise" in classes else "summary"
            found.append(Section(around.anchor, plain(title.extract()) if title else "", kind))
            _read(block, found)
            found.append(Section(around.anchor, around.heading, kind))
        elif "dv-derivation" in classes:
            _add_derivation(block, found[-1])
        elif block.name in _HOLDERS and not block.get("id") and block.find(True):
            _read(block, found)
        elif block.name != "h1" and (text := plain(block)):
            named = block if block.get("id") else block.select_one("a[id]")
            found[-1].passages.append(
                Passage(str(named["id"]) if named else _last(found[-1]), text)
            )


def _add_derivation(block: Tag, section: Section) -> None:
    """It joins the paragraph that leads up to it. A pitfall's label names nothing derived."""
    label = str(block.get("id") or "")
    reasons = " · ".join(filter(None, map(plain, block.select(".dv-reason"))))
    leads_in = section.passages and getattr(block.find_previous_sibling(True), "name", "") == "p"
    text = f"{section.passages.pop().text} {reasons}" if leads_in else reasons
    is_derived = not block.find_parent(class_="pitfall") and "dv-excerpt" not in block["class"]
    anchor = label or _last(section)
    section.passages.append(Passage(anchor, text.strip(), label if is_derived else ""))


def _last(section: Section) -> str:
    return section.passages[-1].anchor if section.passages else section.anchor
