"""The site's steps, each changed in a few small ways, and read again in its place on the page."""

from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from derivations.checker.pages.model import Page
from derivations.checker.reading import read_steps
from tests.trust.mutations import Mutation, mutations

DOCS = Path(__file__).parents[2] / "docs"


class Mutant(NamedTuple):
    page: Page  # cut off after the formula, which is not yet changed
    step: str
    mutation: Mutation

    def read(self):
        """The changed page, and its steps."""
        *earlier, formula = self.page.formulas
        latex = self.mutation.applied(formula.latex)
        page = replace(self.page, formulas=(*earlier, replace(formula, latex=latex)))
        return page, read_steps(page)


def chapters():
    return [path for path in sorted(DOCS.glob("*.md")) if not path.name.endswith(".zh.md")]


def mutants(page):
    """One of each kind that fits a step. The first of a chain has two sides to change."""
    steps = read_steps(page)
    for before, step in zip([None, *steps], steps, strict=False):
        if not step.claim:
            continue
        start, end = step.span
        opens = before is None or before.formula is not step.formula
        context = _context(page, step)
        for kind, changes in mutations(step.formula.latex, 0 if opens else start, end).items():
            if changes:
                yield Mutant(context, step.id, Random(f"{step.id} {kind}").choice(changes))


def _context(page, step):
    """All that the step can rest on: the givens before it, and what its reason cites."""
    cited = [rf"\label{{{lemma.label}}}" for lemma in step.claim.lemmas]
    earlier = page.formulas[: page.formulas.index(step.formula)]
    kept = [
        formula
        for formula in earlier
        if any(block.kind == "given" for block in formula.blocks)
        or any(label in formula.latex for label in cited)
    ]
    return replace(page, formulas=(*kept, step.formula))
