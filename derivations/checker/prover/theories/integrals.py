"""Integrals. One without a closed form is a sum, if its range is finite."""

from dataclasses import replace

from sympy import Add, Expr, Mul

from derivations.checker.tree import nodes as tree

from ..kernel import facts, rewriting, signs
from ..kernel.atoms import (
    Atom,
    Undecided,
    bound_indices,
    descend,
    inside,
    is_ground,
    is_moving,
    kind_of,
)
from ..kernel.certificates import is_defined
from ..kernel.rational import normal
from ..kernel.scope import Place, ProofScope, infinity
from ..kernel.sign_sets import ZERO
from ..kernel.state import ProofState, Split, proposals
from . import evaluation, jumps, powers, rounding, smoothness, sums
from .derivatives import derivative
from .reductions import total_as_written


def read(scope: ProofScope, node: tree.Integral, place: Place) -> Expr:
    if infinity(node.lower) or infinity(node.upper):
        return evaluation.closed_form(scope, node)
    if not any(isinstance(part, tree.Call) for part in tree.walk(node.body)):
        missing, theorems = scope.record.missing, scope.state.theorems
        needed, used = len(missing), len(theorems)
        try:
            return evaluation.closed_form(scope, node)
        except Undecided:
            del missing[needed:], theorems[used:]
    return _proper(scope, node)


def _proper(scope: ProofScope, node: tree.Integral) -> Expr:
    state = scope.state
    first, last = (normal(scope.lower(end)) for end in (node.lower, node.upper))
    if not signs.nonnegative(state, last - first):
        if signs.nonnegative(state, first - last):
            return -_proper(scope, replace(node, lower=node.upper, upper=node.lower))
        if is_ground(last - first):
            raise Split(last - first)
        raise Undecided("an integral may run backwards")
    index = state.index(first, last, continuous=True)
    inner = scope.at(node.variable, index).over(index)
    body = inner.lower(node.body)
    if is_moving(body) and any(atom.kind.has_kink for atom in inside(body)):
        raise Undecided("a derivative under an integral, of what is not smooth")
    if _jumps(body, index) and not _is_bounded(state, body, index):
        raise Undecided("the integral may diverge")
    # The fundamental theorem of calculus: it gives the value, or relates integrals to each other.
    for primitive in proposals(state.store.tactics.primitives, inner.sandbox(), node, index, body):
        if not evaluation.is_smooth_along(state, primitive, index, body):
            continue
        slope = derivative(state, primitive, index)
        a, b = (rewriting.substitute(state, primitive, {index: end}) for end in index.parts)
        if normal(slope - body) == 0:
            state.theorems.append("fundamental-theorem")
            return b - a
        if not is_moving(primitive) and bound_indices(primitive) == (index,):
            gap = normal(sums.total(state, (index,), slope) - b + a)
            if gap != 0:
                state.theorems.append("fundamental-theorem")
                if not facts.add_rule(state, gap, (), only=sums.SUM):
                    facts.note(state, gap, ZERO)
    return total_as_written(state, index, body)


def _jumps(term: Expr, index: Atom) -> bool:
    kinds = (jumps.STEP, jumps.DELTA, rounding.FLOOR)
    return any(atom.kind in kinds and index in atom.inside for atom in descend(term))


def _is_bounded(state: ProofState, body: Expr, index: Atom) -> bool:
    """A divisor that jumps may come as near to 0 as it likes, without reaching it."""
    divisors = smoothness.divisors(body, *(part for atom in descend(body) for part in atom.parts))
    return is_defined(state, body) and not any(_jumps(base, index) for base, _ in divisors)


def exponent_in(term: Expr, x: Atom) -> tuple[Expr, Expr]:
    """(e, r) such that the monomial is exp(e) * r, with the exponentials of `x` in e."""
    factors = term.as_powers_dict().items()
    own = {base: k for base, k in factors if kind_of(base) is powers.EXP and x in base.inside}
    return Add(*(k * b.body for b, k in own.items())), term / Mul(*(b**k for b, k in own.items()))
