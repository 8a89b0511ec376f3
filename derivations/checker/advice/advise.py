"""Which steps get advice, and the jobs that work it out."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from derivations.checker import limits
from derivations.checker.evidence import StepResult
from derivations.checker.pages.model import Page
from derivations.checker.runner import Runner
from derivations.checker.tasks import Task

ADVICE = "derivations.checker.advice"
REPAIRS_A_PAGE = 20
_MACRO = re.compile(r"command|\\def|\\Declare")


@dataclass(frozen=True)
class Place:
    """Where a step stands in its derivation."""

    first: bool = True
    last: bool = True
    after_wrong: bool = False


def repairs(
    runner: Runner,
    page: Page,
    notation: Sequence[Page],
    tasks: Sequence[Task],
    results: Sequence[StepResult],
) -> Iterator[tuple[int, Future[Any]]]:
    """For the place of each wrong step, the job that looks for an edit."""
    wrong = (at for at, s in enumerate(results) if s.verdict == "refuted" and s.role != "pitfall")
    for at in islice(wrong, REPAIRS_A_PAGE):
        step, context = results[at], [*notation, _context(page, tasks, tasks[at].formula)]
        first = not (at and _go_together(page, tasks[at - 1], tasks[at]))
        last = not (at + 1 < len(tasks) and _go_together(page, tasks[at], tasks[at + 1]))
        after_wrong = not first and results[at - 1].verdict == "refuted"
        place = Place(first, last, after_wrong)
        arguments = step.latex, step.reading, place
        key = [_content(each) for each in context], arguments
        yield at, runner.submit(f"{ADVICE}.repairs:repair", context, *arguments, key=key)


def declarations(runner: Runner, page: Page, notation: Sequence[Page]) -> Future[Any]:
    """The job that gives a hint for each undeclared name."""
    key = [_content(each) for each in (*notation, page)]
    job = f"{ADVICE}.drafting:hints"
    return runner.submit(job, page, notation, key=key, seconds=limits.PAGE_SECONDS)


def _go_together(page: Page, task: Task, following: Task) -> bool:
    formula = page.formulas[following.formula]
    return task.formula == following.formula or formula.follows_formula and not formula.display


def _context(page: Page, tasks: Sequence[Task], last: int) -> Page:
    """What declares or defines the names of a formula, with no scope left to end."""
    defining = {task.formula for task in tasks if task.result.role == "definition"}
    around = set(page.formulas[last].blocks)
    kept = tuple(
        replace(formula, blocks=tuple(b for b in formula.blocks if b.kind != "suppose"))
        for at, formula in enumerate(page.formulas[: last + 1])
        if all(block in around for block in formula.blocks if block.kind == "suppose")
        if at in defining or "given" in formula.admonitions or _MACRO.search(formula.latex)
    )
    return replace(page, formulas=kept)


def _content(page: Page) -> list[object]:
    """What a page says, apart from where."""
    blocks = list(dict.fromkeys(block for formula in page.formulas for block in formula.blocks))
    names = {block: (block.kind, number) for number, block in enumerate(blocks)}
    return [
        (each.latex, each.display, each.follows_formula, [names[block] for block in each.blocks])
        for each in page.formulas
    ]
