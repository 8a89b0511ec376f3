"""Compares what Python-Markdown rendered with what the checker read. They are two parsers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from html.parser import HTMLParser

from derivations.checker.pages.delimiters import OPENER, formula_at
from derivations.checker.pages.markdown import BLOCK_KINDS
from derivations.checker.pages.model import Formula
from derivations.site.typeset.formulas import TOKEN

RAW = "this formula would go out as plain text, neither checked nor typeset"
_VERBATIM = ("pre", "code", "script", "style")
_KINDS = (*BLOCK_KINDS, "summary")


class Rendering(HTMLParser):
    """Where each formula's token ended up, and all the text that is not prose."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.places: dict[int, list[tuple[str, list[str]]]] = defaultdict(list)
        self.verbatim: list[str] = []
        self._open: list[tuple[str, str]] = []  # tags, each with the kind of block that it makes
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        classes = values.get("class", "").split()
        is_block = tag == "details" or "admonition" in classes
        kinds = [name for name in classes if is_block and name != "admonition"]
        self._note(" ".join(values.values()), "attribute")
        if "data-tex" in values and values.get("data-at"):
            self.handle_data(f"\ue000{values['data-at']}\ue001")
        if tag in ("div", "details", *_VERBATIM):
            self._open.append((tag, "".join(kinds[:1]).lower()))

    def handle_endtag(self, tag: str) -> None:
        if self._open and self._open[-1][0] == tag:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        self._note(data, "code" if any(tag in _VERBATIM for tag, _ in self._open) else "prose")

    def handle_comment(self, data: str) -> None:
        self._note(data, "comment")

    def _note(self, text: str, place: str) -> None:
        if place != "prose":
            self.verbatim.append(text)
        for number in TOKEN.findall(text):
            kinds = [kind for _, kind in self._open if kind in _KINDS]
            self.places[int(number)].append((place, kinds + ["given"] * (place == "comment")))

    def differences(self, formulas: Sequence[Formula]) -> Iterator[tuple[int, str]]:
        """A line and a message for each formula that is not shown as it was checked."""
        for number, formula in enumerate(formulas):
            line = formula.position().line
            checked = [kind for kind in formula.admonitions if kind in _KINDS]
            places = self.places[number]
            if not places or (formula.display and places[0][0] == "attribute"):
                yield line, "this formula is checked, but the page would not show it"
            for place, shown in places:
                if place == "code":
                    yield line, "this formula is checked, but would show as code: see its indent"
                elif shown != checked:
                    message = (
                        f"this formula is checked {_within(checked)}, but would show "
                        f"{_within(shown)}: indent a block's lines by four spaces, and "
                        "name its kind of block in `markdown_extensions`"
                    )
                    yield line, message

    def raw_formulas(self, markdown: str) -> Iterator[str]:
        r"""Those left in `markdown` that are not shown as code. No HTML keeps a `\[`."""
        verbatim, done = _squeezed("".join(self.verbatim)), 0
        for opener in OPENER.finditer(markdown):
            if opener.start() < done or markdown.endswith("\\", 0, opener.start()):
                continue
            if span := formula_at(markdown, opener.start(), len(markdown)):
                written, done = markdown[span.at : span.end], span.end
                if not re.search("`|~~~|\ue000", written) and _squeezed(written) not in verbatim:
                    yield written


def line_of(source: str, mark: str, context: str) -> int:
    """Markdown reorders a page, so of the lines with `mark`, the one most like `context`."""
    lines = [(n, line) for n, line in enumerate(source.split("\n"), 1) if mark in line]
    return max(
        lines, key=lambda each: SequenceMatcher(None, each[1], context).ratio(), default=(1, "")
    )[0]


def _within(kinds: Sequence[str]) -> str:
    return " ".join(f"in `{kind}`" for kind in kinds[::-1]) or "outside any block"


def _squeezed(text: str) -> str:
    return re.sub(r"[\s>]", "", text)
