"""For a refuted step: one small edit after which it is proved, or a sign that it is no claim."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derivations.checker.advice.edits import Edit, edits_of
from derivations.checker.advice.terms import tokenized
from derivations.checker.notation import tree
from derivations.checker.notation.reader import read_steps
from derivations.checker.notation.steps import Claim, Step
from derivations.checker.pages.model import Formula, Page
from derivations.checker.sampler.errors import NoValue
from derivations.checker.sampler.evaluate import evaluate
from derivations.checker.sampler.points import points
from derivations.checker.sampler.trial import sample

EDITS_A_SIDE = 100
PROOFS_A_SIDE = 4
CONTEXT = 12

CONDITION = (
    "if this is a condition to be solved, state it in a `!!! given` inside a `!!! suppose` block,"
    " or join it to its solution with \\iff"
)
DEFINITION = "if this defines its left side, write it with := in a `!!! given` block"


def repair(page: Page, notation: Sequence[Page], number: int, left_too: bool) -> str:
    """For the step that has `number` before it in the page's last formula. It may be empty."""
    steps = read_steps(page, notation)
    index = [step.formula for step in steps].index(page.formulas[-1]) + number
    step = steps[index]
    earlier = [other.span for other in steps[:index] if other.formula == step.formula]
    left = earlier[-1] if earlier else (0, step.span[0])
    # A wrong line refutes two steps, and it is the left side of the second.
    spans = [left, step.span] if left_too else [step.span] + [left] * (not earlier)
    for span in spans:
        if edit := _proved_edit(page, notation, index, len(steps), span):
            return _worded(step.formula, edit)
    return _no_claim(step, alone=sum(other.formula == step.formula for other in steps) == 1)


def _proved_edit(
    page: Page, notation: Sequence[Page], index: int, count: int, span: tuple[int, int]
) -> Edit | None:
    *before, formula = page.formulas
    tokens = dict(tokenized([*notation, page])).get(formula, [])
    proofs = 0
    for edit in edits_of(formula.latex, tokens, span)[:EDITS_A_SIDE]:
        edited = replace(formula, latex=edit.applied(formula.latex))
        steps = read_steps(replace(page, formulas=(*before, edited)), notation)
        claim = steps[index].claim if len(steps) == count else None
        if claim and _plausible(claim):
            if _proved(replace(claim, lemmas=())):
                return edit
            proofs += 1
            if proofs == PROOFS_A_SIDE:
                break
    return None


def _plausible(claim: Claim) -> bool:
    """An equation's sides are compared at one point, which is far quicker than a whole test."""
    statement = claim.statement
    if isinstance(statement, tree.Compare) and statement.relation == "=":
        for point in points(claim, 2):
            try:
                left, right = (evaluate(side, point) for side in (statement.left, statement.right))
            except NoValue:
                continue
            if not np.allclose(left, right, rtol=1e-6, atol=1e-12):  # type: ignore[arg-type]
                return False
    trial = sample(claim)
    return trial.outcome == "holds" and not trial.undefined


def _proved(claim: Claim) -> bool:
    from derivations.checker.prover.prove import prove

    proof = prove(claim)
    return proof.proved and not proof.missing and not proof.vacuous


def _worded(formula: Formula, edit: Edit) -> str:
    latex = formula.latex
    cuts = [0, *(piece.end() for piece in re.finditer(r"\\[A-Za-z]+|\\?.", latex, re.DOTALL))]
    first = max(cut for cut in cuts if cut <= max(edit.start - CONTEXT, 0))
    last = min(cut for cut in cuts if cut >= min(edit.end + CONTEXT, len(latex)))
    before = latex[first : edit.start].split("\n")[-1]
    after = latex[edit.end : last].split("\n")[0]
    old, new = (
        " ".join(f"{before}{text}{after}".split())
        for text in (latex[edit.start : edit.end], edit.text)
    )
    return f"check the {edit.kind}: the step is proved with `{new}` in place of `{old}`"


def _no_claim(step: Step, alone: bool) -> str:
    statement = step.claim and step.claim.statement
    if not isinstance(statement, tree.Compare):
        return ""
    left, right = (_unknowns(side) for side in (statement.left, statement.right))
    named = statement.relation == "=" and isinstance(statement.left, tree.Symbol | tree.Member)
    if named and step.number == 1 and not left <= right:
        return f"{DEFINITION}; {CONDITION}"
    constant = bool(left) != bool(right)
    return CONDITION if constant or (alone and left != right) else ""


def _unknowns(side: tree.Expr) -> set[tree.Symbol]:
    """Sizes aside, of which even a zero vector has one."""
    axes = [node for node in tree.walk(side) if isinstance(node, tree.Axis | tree.Domain)]
    return set(tree.free_symbols(side)) - set(tree.free_symbols(*axes))
