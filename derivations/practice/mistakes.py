"""What helps with a wrong line: values that can be worked by hand, and the place of the slip."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from derivations.checker.advice.edits import Edit
from derivations.checker.evidence import Instance
from derivations.checker.sampler.evaluate.structure import ESTIMATED
from derivations.checker.sampler.trial import sample
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption, Claim

_TRIES = 4


def is_slow_to_test(claim: Claim) -> bool:
    return any(isinstance(node, ESTIMATED) for node in t.walk(claim.statement))


def by_hand(claim: Claim, found: Instance) -> Instance:
    """A counterexample without decimals, if one is found where e^0 or log 1 makes it plain."""
    if _is_exact(found) or is_slow_to_test(claim):
        return found
    for pin in islice(_pins(claim), _TRIES):
        pinned = replace(claim, assumptions=(*claim.assumptions, Assumption("", pin)))
        if (other := sample(pinned, example=False).counterexample) and _is_exact(other):
            return other
    return found


def marked(latex: str, edit: Edit) -> str:
    """With a box round what the edit changes, or an empty one where it adds something."""
    old = latex[edit.start : edit.end]
    if old[:1] in ("^", "_"):
        box = rf"{old[0]}{{\boxed{{{old[1:]}}}}}"
    else:
        box = rf"{{\boxed{{{old or '?'}}}}}"
    is_new_script = not old and edit.text.startswith("^")
    return replace(edit, text="^" * is_new_script + box).applied(latex)


def _is_exact(found: Instance) -> bool:
    return not any("." in each for each in (*found.values.values(), found.left, found.right))


def _pins(claim: Claim) -> Iterator[t.Statement]:
    """One variable at 0, or else at 1."""
    symbols = t.free_symbols(claim.statement)
    reals = [s for s in symbols if not (s.domain.integer or s.family or s.parameters)]
    for symbol in reals:
        yield t.Compare("=", symbol, t.Multiply(t.ZERO, symbol) if symbol.shape.axes else t.ZERO)
    yield from (t.Compare("=", symbol, t.ONE) for symbol in reals if not symbol.shape.axes)
