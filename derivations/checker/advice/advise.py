"""Which steps get advice, and how much of the page it depends on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from derivations.checker.evidence import StepResult
from derivations.checker.pages.model import Page

if TYPE_CHECKING:
    from derivations.checker.pending import PendingStep

ADVISED_A_PAGE = 20
MACRO = re.compile(r"command|\\def|\\Declare")


@dataclass(frozen=True)
class Place:
    """Where a step stands in its derivation."""

    first: bool = True
    last: bool = True
    after_wrong: bool = False


def wrong_steps(
    page: Page, notation: Sequence[Page], steps: Sequence[PendingStep], results: list[StepResult]
) -> Iterator[tuple[int, list[Page], tuple[str, str, Place]]]:
    """Each one's number, the pages that it is read after, and its text, reading and place."""
    failing = (at for at, s in enumerate(results) if s.verdict == "refuted" or s.counterexample)
    wrong = (at for at in failing if results[at].role != "pitfall" and not results[at].is_guessed)
    for at in islice(wrong, ADVISED_A_PAGE):
        context = [*notation, _context(page, steps, steps[at].formula)]
        first = not (at and _go_together(page, steps[at - 1], steps[at]))
        last = not (at + 1 < len(steps) and _go_together(page, steps[at], steps[at + 1]))
        after_wrong = not first and results[at - 1].verdict == "refuted"
        yield at, context, (results[at].latex, results[at].reading, Place(first, last, after_wrong))


def guesses_in(results: Iterable[StepResult]) -> list[str]:
    """Those under which a step holds."""
    held = (step for step in results if step.is_guessed and step.verdict == "conditional")
    return list(dict.fromkeys(guess for step in held for guess in step.assumes))


def content(pages: Sequence[Page]) -> list[object]:
    """What the pages say, apart from where."""
    return list(map(_content, pages))


def _go_together(page: Page, step: PendingStep, following: PendingStep) -> bool:
    formula = page.formulas[following.formula]
    return step.formula == following.formula or formula.follows_formula and not formula.display


def _context(page: Page, steps: Sequence[PendingStep], last: int) -> Page:
    """What declares or defines the names of a formula, with no scope left to end."""
    defining = {step.formula for step in steps if step.result.role == "definition"}
    around = set(page.formulas[last].blocks)
    kept = tuple(
        replace(formula, blocks=tuple(b for b in formula.blocks if b.kind != "suppose"))
        for at, formula in enumerate(page.formulas[: last + 1])
        if all(block in around for block in formula.blocks if block.kind == "suppose")
        if at in defining or "given" in formula.admonitions or MACRO.search(formula.latex)
    )
    return replace(page, formulas=kept)


def _content(page: Page) -> list[object]:
    blocks = list(dict.fromkeys(block for formula in page.formulas for block in formula.blocks))
    names = {block: (block.kind, number) for number, block in enumerate(blocks)}
    return [
        (each.latex, each.display, each.follows_formula, [names[block] for block in each.blocks])
        for each in page.formulas
    ]
