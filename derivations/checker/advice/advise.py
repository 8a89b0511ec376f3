"""Which steps get advice, and the jobs that work it out."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import islice
from typing import Any

from derivations.checker import limits
from derivations.checker.evidence import StepResult
from derivations.checker.pages.model import Page
from derivations.checker.runner import Runner
from derivations.checker.tasks import Task

ADVICE = "derivations.checker.advice"
REPAIRS_A_PAGE = 20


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
        context = _context(page, tasks, tasks[at].formula)
        number = sum(task.formula == tasks[at].formula for task in tasks[:at])
        left_too = number > 0 and results[at - 1].verdict == "refuted"
        key = [_content(each) for each in (*notation, context)], number, left_too
        arguments = context, notation, number, left_too
        yield at, runner.submit(f"{ADVICE}.repairs:repair", *arguments, key=key)


def declarations(runner: Runner, page: Page, notation: Sequence[Page]) -> Future[Any]:
    """The job that gives a hint for each undeclared name."""
    key = [_content(each) for each in (*notation, page)]
    job = f"{ADVICE}.drafting:hints"
    return runner.submit(job, page, notation, key=key, seconds=limits.PAGE_SECONDS)


def _context(page: Page, tasks: Sequence[Task], last: int) -> Page:
    """The page up to a formula, without the derivations that have no bearing on it."""
    first = last
    while page.formulas[first].follows_formula and first > 0:
        first -= 1
    defining = {task.formula for task in tasks if task.result.role == "definition"}
    cites = "ref{" in page.formulas[last].latex
    kept = tuple(
        formula
        for at, formula in enumerate(page.formulas[: last + 1])
        if at >= first
        or at in defining
        or "given" in formula.admonitions
        or any(mark in formula.latex for mark in ("command", r"\def", r"\Declare"))
        or (cites and r"\label" in formula.latex)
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
