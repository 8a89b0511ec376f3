"""What a file holds, as far as the checker cares: formulas, where they stand, and in what."""

from bisect import bisect_right
from dataclasses import dataclass, field

FORMULA = "\0"  # Markdown lets no page hold one


@dataclass(frozen=True, order=True)
class Position:
    """Counted from 1. In a notebook, `line` is the line of the `.ipynb` file itself."""

    line: int
    column: int


@dataclass(frozen=True)
class Block:
    """An admonition around a formula. A `<!-- given: -->` comment is a `given` block too."""

    kind: str  # "given", "suppose", "pitfall" or "theorem"; other admonitions are not recorded
    start: Position  # tells one block from the next of its kind


@dataclass(frozen=True)
class Formula:
    latex: str  # without delimiters, and without the indent or quote marks of its lines
    display: bool
    line_starts: tuple[Position, ...]  # where each line of `latex` begins in the file
    blocks: tuple[Block, ...] = ()  # outermost first
    follows_formula: bool = False  # no words stand between this formula and the one before it
    # The prose back to the last formula, and up to the next: one line for each paragraph.
    # A heading, code, or the edge of an admonition cuts it short.
    before: str = ""
    after: str = ""
    introduction: str = ""  # if it opens its paragraph: the sentence before, with its `$math$`
    paragraph: int = 0  # the same for all formulas of one paragraph, list item or comment
    label: str = ""  # written outside the LaTeX, as in Quarto and MyST
    extent: tuple[Position, ...] = ()  # where it starts and ends, with its delimiters
    admonitions: tuple[str, ...] = ()  # the kind of every one around it, `summary` and the like too
    escaped: tuple[Position, ...] = ()  # of each character, in a notebook: JSON shifts them

    @property
    def is_given(self) -> bool:
        return bool(self.blocks) and self.blocks[-1].kind == "given"

    @property
    def lead_in(self) -> str:
        """The part of `before` in its own paragraph."""
        return self.before.rpartition("\n")[2].strip()

    @property
    def lead_out(self) -> str:
        return self.after.partition("\n")[0].strip()

    def position(self, offset: int = 0) -> Position:
        """Where the character `latex[offset]` stands in the file."""
        if self.escaped:
            return self.escaped[min(offset, len(self.escaped) - 1)]
        before = self.latex[:offset].split("\n")
        start = self.line_starts[len(before) - 1]
        return Position(start.line, start.column + len(before[-1]))


@dataclass(frozen=True)
class Flaw:
    """Something that hides mathematics from the checker, such as a `$$` that is never closed."""

    message: str
    position: Position
    text: str = ""


@dataclass(frozen=True)
class Heading:
    level: int
    line: int
    text: str  # without markup, but with its `$math$`


@dataclass(frozen=True)
class Paragraph:
    number: int  # as `Formula.paragraph`
    line: int
    words: str  # with `FORMULA` for each formula
    first: int  # its first formula, among the page's


@dataclass(frozen=True)
class CellLine:
    start: Position
    cell: int  # among all the cells of a notebook, from 1
    line: int


@dataclass(frozen=True)
class Page:
    file: str
    formulas: tuple[Formula, ...]
    front_matter: dict[str, str] = field(default_factory=dict)
    flaws: tuple[Flaw, ...] = ()
    headings: tuple[Heading, ...] = ()
    paragraphs: tuple[Paragraph, ...] = ()
    cell_lines: tuple[CellLine, ...] = ()

    def cell_at(self, position: Position) -> str:
        """A place in a notebook, as its author sees it. Empty in any other file."""
        count = bisect_right(self.cell_lines, position, key=lambda each: each.start)
        found = self.cell_lines[count - 1] if count else None
        return f"cell {found.cell}, line {found.line}" if found else ""


class UnreadableFile(ValueError):
    """Its text names the file, the line if there is one, and the cause."""
