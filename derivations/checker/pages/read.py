"""Markdown or a notebook, to the `Page` of its formulas."""

import re
from dataclasses import replace

from derivations.checker import limits
from derivations.checker.pages.markdown import Collector, locator
from derivations.checker.pages.model import CellLine, Page, UnreadableFile
from derivations.checker.pages.notebook import markdown_cells

_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_ENTRY = re.compile(r"^([\w-]+):(.*(?:\n[ \t-].*)*)", re.MULTILINE)


def read_source(text: str, file: str) -> Page:
    """The name of the file tells whether `text` is a notebook."""
    read = read_notebook if file.lower().endswith(".ipynb") else read_markdown
    return read(text, file)


def read_markdown(text: str, file: str = "<text>") -> Page:
    _refuse_if_long(len(text), file)
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    head = _FRONT_MATTER.match(text)
    entries = _ENTRY.findall(head[1]) if head else []
    found = Collector()
    if head:
        found.pass_over(head.group(), locator(text), "the front matter")
        text = "\n" * head.group().count("\n") + text[head.end() :]
    found.add(text, locator(text))
    front_matter = {key: value.strip().strip("\"'") for key, value in entries}
    return found.page(file, front_matter)


def read_notebook(text: str, file: str) -> Page:
    found, locate, length = Collector(escaped=True), locator(text), 0
    lines: list[CellLine] = []
    for number, cell, offsets in markdown_cells(text, file):
        length += len(cell)
        _refuse_if_long(length, file)
        found.add(cell, lambda at, offsets=offsets: locate(offsets[at]))  # type: ignore[misc]
        starts = [0, *(end.end() for end in re.finditer("\n", cell))]
        lines += [CellLine(locate(offsets[at]), number, k) for k, at in enumerate(starts, 1)]
    return replace(found.page(file, {}), cell_lines=tuple(lines))


def _refuse_if_long(length: int, file: str) -> None:
    if length > limits.TEXT_CHARACTERS:
        limit = f"{limits.TEXT_CHARACTERS:,} characters"
        raise UnreadableFile(f"{file}: more Markdown than the limit of {limit}; split the file")
