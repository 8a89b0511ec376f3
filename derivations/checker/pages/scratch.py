"""Pages that stand in no file, on which a formula or a piece of advice is tried out."""

from collections.abc import Iterable

from derivations.checker.pages.model import Block, Formula, Page, Position

_START = Position(1, 1)


def givens_page(givens: Iterable[str]) -> Page:
    blocks = (Block("given", _START),)
    return Page("", tuple(Formula(latex, False, (_START,), blocks) for latex in givens))


def claims_page(claims: Iterable[str]) -> Page:
    """A display formula on each line. An idle given keeps them from being read as definitions."""
    formulas = (Formula(latex, True, (Position(line, 1),)) for line, latex in enumerate(claims, 1))
    return Page("", (*givens_page(["1"]).formulas, *formulas))
