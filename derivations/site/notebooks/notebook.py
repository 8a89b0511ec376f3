"""A notebook as it is written, in Jupytext's Markdown, and as it is downloaded."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path

import jupytext
import nbformat
from nbformat import v4

from derivations.runtime.files import read_text
from derivations.site.errors import SiteError

Output = tuple[str, str]  # a media type, and the text
_NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell}
_PAGE_LINK = re.compile(r"\[([^\]]*)\]\(([^):]*\.md(?:#[^)]*)?)\)")


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    line: int


@dataclass
class Notebook:
    path: str  # within the docs folder
    cells: tuple[Cell, ...]
    outputs: list[list[Output]] = field(default_factory=list)  # of each code cell
    fault: str = ""  # why there are none, in a draft
    is_running: bool = False  # in a preview

    @property
    def code(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    def require_code_of(self, original: "Notebook") -> None:
        """A translation may change only comments and the words of strings."""
        for own, other in zip_longest(self.code, original.code):
            if not (own and other and self._shape(own) == original._shape(other)):
                line = (own or self.cells[-1]).line
                raise SiteError(f"{self.path}:{line}: the code is not that of {original.path}")

    def ipynb(self, address: Callable[[str], str | None], setup: Sequence[tuple[str, str]]) -> str:
        """`address` gives the URL of a link to another page. Without one, its words remain.

        `setup` has the kinds and sources of the cells to put before the first code.
        """

        def link(found: re.Match[str]) -> str:
            url = address(found[2])
            return f"[{found[1]}]({url})" if url else found[1]

        cells, outputs = [], enumerate(self.outputs, 1)
        for cell in self.cells:
            if cell.kind == "code":
                count, shown = next(outputs, (None, []))
                made = v4.new_code_cell(cell.source, execution_count=count)
                made.outputs = [v4.new_output("display_data", dict([each])) for each in shown]
            else:
                made = v4.new_markdown_cell(_PAGE_LINK.sub(link, cell.source))
            cells.append(made)
        first = next((at for at, cell in enumerate(self.cells) if cell.kind == "code"), 0)
        cells[first:first] = [_NEW_CELL[kind](source) for kind, source in setup]
        for number, made in enumerate(cells):
            made.id = f"cell-{number}"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        return nbformat.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))

    def _shape(self, cell: Cell) -> str:
        try:
            tree = ast.parse(cell.source)
        except SyntaxError as error:
            line = cell.line + (error.lineno or 1) - 1
            raise SiteError(f"{self.path}:{line}: {error.msg}") from None
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = ""
        return ast.dump(tree)


def read_notebook(docs: Path, path: str) -> Notebook:
    return Notebook(path, _cells(read_text(docs / path)))


@lru_cache(maxsize=64)
def _cells(text: str) -> tuple[Cell, ...]:
    cells, done = [], 0
    for cell in jupytext.reads(text, "md").cells:
        if cell.cell_type != "raw":
            start = max(text.find(cell.source, done), done)
            cells.append(Cell(cell.cell_type, cell.source, text.count("\n", 0, start) + 1))
            done = start + len(cell.source)
    return tuple(cells)
