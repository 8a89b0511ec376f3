"""A display formula as HTML: row by row, each step with its reason, its mark and its details."""

from dataclasses import dataclass, field

from markupsafe import Markup

from derivations.checker.pages.model import Formula
from derivations.site.pages.documents import ShownStep
from derivations.site.pages.symbols.tooltips import with_meanings
from derivations.site.pages.writer import PageWriter
from derivations.site.typeset.macros import definitions
from derivations.site.typeset.rows import Row
from derivations.site.typeset.typesetter import Typeset

_SHORT = 3  # em; a longer left side may take a line of its own where room is scarce


@dataclass
class Line:
    left: Typeset
    right: Typeset
    reason: Markup
    number: str
    labels: tuple[str, ...]


@dataclass
class Group:
    """The steps that begin on one row, and every row up to the next step."""

    steps: list[ShownStep]
    lines: list[Line] = field(default_factory=list)


def derivation(writer: PageWriter, formula: Formula, excerpt: bool = False) -> Markup:
    """An excerpt stands on another page: it has no anchors, and its marks lead to the steps."""
    assert writer.document
    rows, steps = writer.document.rows[formula], writer.document.shown_in.get(formula, [])
    labels = [label for row in rows for label in row.labels]
    groups: list[Group] = []
    for row in rows:
        begun = [shown for shown in steps if row.start <= shown.step.span[0] < row.end]
        if begun or not groups:
            groups.append(Group(begun))
        groups[-1].lines.append(_line(writer, formula, row, aligned=any(r.right for r in rows)))
    for group in groups:  # on a phone a number takes a line, which must not split a broken step
        tagged = [line for line in group.lines if line.number]
        if group.steps and len(tagged) == 1 and not tagged[0].left.html:
            tagged[0].number, group.lines[0].number = "", tagged[0].number
    if labels and not any(row.tag for row in rows):
        groups[0].lines[0].number = writer.document.numbers[labels[0]]
    lines = [line for group in groups for line in group.lines]
    html = writer.render(
        "derivation.html",
        groups=groups,
        label=labels[0] if labels else "",
        anchor=writer.document.anchors.get(formula),
        left=max(line.left.width for line in lines),
        right=max(line.right.width for line in lines),
        folds=lines[0].left.width > _SHORT and not any(line.left.html for line in lines[1:]),
        reasoned=any(line.reason for line in lines),
        excerpt=excerpt,
        concealed=is_puzzle(formula),
    )
    return with_meanings(writer, formula, html)


def is_puzzle(formula: Formula) -> bool:
    """An exercise that asks for the wrong line must not give it away."""
    kinds = set(formula.admonitions)
    return {"exercise", "pitfall"} <= kinds and "solution" not in kinds


def _line(writer: PageWriter, formula: Formula, row: Row, aligned: bool) -> Line:
    written = formula.latex[row.start : row.end]
    line = formula.position(row.end - len(written.lstrip()))
    left, right = (row.left, row.right) if aligned else ("", row.left)
    macros = "".join(text for _, text in definitions(left))
    return Line(
        writer.typeset(left, line, display=True) if left else Typeset(),
        # The empty group gives a leading relation or sign the space that it has in mid-formula.
        writer.typeset(macros + "{}" + right, line, display=True) if right else Typeset(),
        writer.reason(row.reason, line),
        row.tag,
        row.labels,
    )
