"""Short ways for a test to get a page, its steps or a claim."""

import pytest

from derivations.checker.pages.model import Block, Formula, Page, Position
from derivations.checker.pages.read import read_source
from derivations.checker.reading import read_steps
from derivations.runtime.files import read_text


def read_file(path):
    return read_source(read_text(path), str(path))


def page(givens, *formulas):
    """Each given, then each display formula, on a line of its own."""
    block = (Block("given", Position(1, 1)),)
    written = [(latex, False, block) for latex in givens] + [(f, True, ()) for f in formulas]
    return Page(
        "page.md",
        tuple(
            Formula(latex, display, (Position(line, 1),) * (latex.count("\n") + 1), blocks)
            for line, (latex, display, blocks) in enumerate(written, 1)
        ),
    )


def steps(givens, latex):
    return read_steps(page(givens, latex))


def claim(givens, latex):
    """The claim of the last step. Everything before it must have been read too."""
    found = steps(givens, latex)
    problems = [step.problem for step in found if step.problem]
    assert not problems, problems
    assert found[-1].claim, found[-1].note
    return found[-1].claim


def pairs(path):
    """Each line of a table that is marked `+`, `-`, `?`, `~` or `=`, with the givens above it."""
    givens, found = [], []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), start=1):
        kind, _, text = line.partition(" ")
        if kind == "given":
            givens = text.split(" ;; ")
        elif kind in ("+", "-", "?", "~", "="):
            found.append(pytest.param(kind, givens, text, id=f"line-{number}"))
    return found
