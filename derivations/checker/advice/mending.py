"""For a refuted step: one small edit after which it is proved, or a sign that it is no claim."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile

from derivations.checker.advice.advise import Place
from derivations.checker.advice.edits import Edit, edits_of
from derivations.checker.advice.quoting import quoted
from derivations.checker.advice.terms import tokenized
from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Page
from derivations.checker.pages.scratch import claims_page
from derivations.checker.reading import read_steps
from derivations.checker.sampler.evaluate.machine import Machine, Meter, Truth
from derivations.checker.sampler.evaluate.structure import is_equation
from derivations.checker.sampler.evaluate.truth import truth
from derivations.checker.sampler.numbers.errors import NoValue
from derivations.checker.sampler.search.points import points
from derivations.checker.sampler.trial import sample
from derivations.checker.syntax.tokens import Token, top_level
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical
from derivations.checker.tree.claims import Claim

EDITS_A_STEP = 100
EDITS_UNDER_CONSTRAINTS = 6  # each is a new search for the optimum
CHARACTERS_A_STEP = 30_000  # of all its edited copies
EDITS_A_READING = 12  # each reading begins with the givens
PROOFS_A_STEP = 4
WORK_A_STEP = 1_500_000  # of comparing the sides of its edited copies

CONDITION = (
    "if this is a condition to be solved, state it in a `!!! given` inside a `!!! suppose` block,"
    " or join it to its solution with \\iff"
)
DEFINITION = "if this defines its left side, write it with := in a `!!! given` block"


def advice_on(context: Sequence[Page], latex: str, reading: str, place: Place) -> str:
    """For the step `latex`, which stands after the pages of `context`. It may be empty."""
    page = claims_page([latex])
    steps = read_steps(page, context)
    if [step.reading for step in steps] != [reading]:
        return ""  # taken out of its derivation, it says something else
    *_, (_, tokens) = tokenized([*context, page])
    parts = tree.walk(steps[0].claim.statement) if steps[0].claim else ()
    is_slow = any(isinstance(part, tree.Optimum) and part.constraint for part in parts)
    most = EDITS_UNDER_CONSTRAINTS if is_slow else EDITS_A_STEP
    edits = _edits(steps[0], latex, tokens, place)[: min(most, CHARACTERS_A_STEP // len(latex))]
    if edit := mend(context, latex, edits):
        old, new = quoted(latex, tokens, edit)
        side = " on the left" if edit.start < steps[0].span[0] else " on the right"
        where = side if latex.count(old) > 1 else ""
        return f"check the {edit.kind}: the step is proved with `{new}` in place of `{old}`{where}"
    return _no_claim(steps[0], place)


def mend(context: Sequence[Page], latex: str, edits: list[Edit]) -> Edit | None:
    """The first of `edits` after which the step is proved, as far as a short search goes."""
    meter = Meter()
    affordable = takewhile(lambda _: meter.spent < WORK_A_STEP, _claims(context, latex, edits))
    plausible = (pair for pair in affordable if _plausible(*pair, meter))
    return next((edit for edit, claim in islice(plausible, PROOFS_A_STEP) if _proved(claim)), None)


def _edits(step: Step, latex: str, tokens: list[Token], place: Place) -> list[Edit]:
    middle = next(at for at in top_level(tokens) if tokens[at].start >= step.span[0])
    left, relation, right = tokens[:middle], tokens[middle : middle + 1], tokens[middle + 1 :]
    kinds = ["transpose", "index"]  # all that might mend a shape
    if step.claim:
        nodes = tree.walk(step.claim.statement)
        arrays = any(isinstance(node, tree.Expr) and node.shape.axes for node in nodes)
        kinds = ["sign", "factor", "exponent", "index"] + ["transpose"] * arrays
    edits = partial(edits_of, latex, tokens)
    if place.after_wrong:  # a wrong line refutes two steps, and it is the left side of the second
        return edits(left, kinds) + edits(left, ["symbol"])
    # The first line says what is being worked out, so nothing is added to it.
    opening = [e for e in edits(left, kinds) if e.start < e.end and e.kind != "factor"]
    found = edits(relation, ["relation"]) + edits(right, kinds) + opening * place.first
    return found + edits(right, ["symbol"])


def _claims(context: Sequence[Page], latex: str, edits: list[Edit]) -> Iterator[tuple[Edit, Claim]]:
    for start in range(0, len(edits), EDITS_A_READING):
        some = edits[start : start + EDITS_A_READING]
        steps = read_steps(claims_page([edit.applied(latex) for edit in some]), context)
        for line, edit in enumerate(some, 1):
            claims = [step.claim for step in steps if step.position.line == line]
            if len(claims) == 1 and claims[0]:
                yield edit, claims[0]


def _plausible(edit: Edit, claim: Claim, meter: Meter) -> bool:
    """The sides are compared at a point or two, which is far quicker than a whole test."""
    statement = claim.statement
    if isinstance(statement, tree.Compare):
        if edit.kind == "symbol" and canonical(statement.left) == canonical(statement.right):
            return False  # any equation becomes true once one side is a copy of the other
    if isinstance(statement, tree.Compare | tree.Distributed):
        for point in points(claim, 1 if is_equation(statement) else 2):
            with suppress(NoValue, ArithmeticError):
                if truth(Machine(point, meter=meter), statement) is Truth.FALSE:
                    return False
    trial = sample(claim, example=False)
    return trial.outcome == "holds" and not trial.undefined


def _proved(claim: Claim) -> bool:
    from derivations.checker.prover.prove import prove

    proof = prove(claim)
    return proof.proved and not proof.missing and not proof.vacuous


def _no_claim(step: Step, place: Place) -> str:
    statement = step.claim and step.claim.statement
    if not isinstance(statement, tree.Compare) or statement.relation != "=":
        return ""
    left, right = (_unknowns(side) for side in (statement.left, statement.right))
    named = isinstance(statement.left, tree.Symbol | tree.Member)
    if named and place.first and not left <= right:
        return f"{DEFINITION}; {CONDITION}"
    if bool(left) != bool(right):
        return CONDITION if place.last else ""
    differentiates = any(isinstance(node, tree.Derivative) for node in tree.walk(statement))
    ties_together = left - right and right - left and not differentiates
    return CONDITION if ties_together and place.first and place.last else ""


def _unknowns(side: tree.Expr) -> set[tree.Symbol]:
    """Sizes and indices aside, of which even a zero vector has one."""
    return {s for s in tree.free_symbols(side) if s.family or s.shape.axes or not s.domain.integer}
