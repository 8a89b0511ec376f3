"""The derivations of a page that can be practised, as plain data that a build can publish."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Page
from derivations.practice.relations import RELATIONS

_MACRO = re.compile(r"command|\\def|\\let|\\Declare")


@dataclass(frozen=True)
class Derivation:
    """Step k leads from `lines[k]` to `lines[k + 1]`, and was proved when the page was checked."""

    formula: int  # its place among those of the page
    setting: tuple[int, ...]  # the formulas that declare and define what is in force there
    lines: tuple[str, ...]
    relations: tuple[str, ...]
    readings: tuple[str, ...]  # of each step on the page, to notice if it is now read otherwise
    assumptions: tuple[str, ...]


def runs_of(steps: Sequence[Step], proved: Collection[str]) -> Iterator[list[Step]]:
    """The displayed steps among `proved`, cut wherever one does not go on from the last."""
    run: list[Step] = []
    for step in steps:
        is_fit = step.role == "step" and step.formula.display and step.sides[1] in RELATIONS
        if not (is_fit and step.claim and step.id in proved):
            continue
        if run and (run[-1].formula is not step.formula or run[-1].sides[2] != step.sides[0]):
            yield run
            run = []
        run.append(step)
    if run:
        yield run


def derivation_of(page: Page, steps: Sequence[Step], run: Sequence[Step]) -> Derivation:
    first = run[0]
    place = page.formulas.index(first.formula)
    naming = {step.formula for step in steps if step.role == "definition"}
    naming |= {name.given for name in first.names}
    setting = []
    for at, formula in enumerate(page.formulas[:place]):
        blocks = formula.blocks
        is_in_force = all(b in first.formula.blocks for b in blocks if b.kind == "suppose")
        is_given = formula in naming or any(block.kind == "given" for block in blocks)
        if (is_given and is_in_force) or _MACRO.search(formula.latex):
            setting.append(at)
    assert first.claim
    return Derivation(
        place,
        tuple(setting),
        (first.sides[0], *(step.sides[2] for step in run)),
        tuple(step.sides[1] for step in run),
        tuple(step.reading for step in run),
        tuple(each.latex for each in first.claim.assumptions),
    )
