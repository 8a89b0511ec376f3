"""Sums over a range. An integral over a finite range is a sum here too.

A sum's normal form is a polynomial in sums of single monomials, which cannot be split further.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import sympy
from sympy import Add, Expr, Mul, S

from ..kernel import binders, rewriting, signs
from ..kernel.assembly import minus, over, plus, times
from ..kernel.atoms import (
    Atom,
    Indices,
    Kind,
    Undecided,
    atoms_of,
    by_age,
    descend,
    inside,
    is_whole,
    kind_of,
    mentions,
    of_kind,
    variables_of,
)
from ..kernel.binders import length, written_out
from ..kernel.rational import fraction, linear_in, normal, reciprocal, terms
from ..kernel.rewriting import ENTRY
from ..kernel.sign_sets import ANY, NONNEGATIVE, POSITIVE, ZERO, is_one_sided
from ..kernel.state import ProofState
from . import binomial_sums, jumps, powers
from .counting import BINOMIAL
from .derivatives import Differential, derivative

MOST_INDICES = 8


def total(state: ProofState, indices: Indices, body: Expr) -> Expr:
    """The ranges must not depend on each other, nor have a length below zero."""
    body = normal(body)
    if not indices or body == 0:
        return body
    key = ("total", indices, body)
    if key not in state.memo:
        state.spend()
        value = _by_pieces(state, indices, body)
        if value is None:
            value = _by_labels(state, indices, body)
        if value is None:
            value = plus(*(_of_monomial(state, indices, term) for term in terms(body)))
        state.memo[key] = value
        return value
    return state.memo[key]


def _without(indices: Indices, *dropped: Atom) -> Indices:
    return tuple(index for index in indices if index not in dropped)


def _over(
    state: ProofState, indices: Indices, body: Expr, index: Atom, first: Expr, last: Expr
) -> Expr:
    """The sum with `index` kept to a part of its range."""
    part = state.index(normal(first), normal(last), index.head.continuous)
    return total(
        state, (*_without(indices, index), part), rewriting.substitute(state, body, {index: part})
    )


def _by_pieces(state: ProofState, indices: Indices, body: Expr) -> Expr | None:
    """Write out a short range; split one where a condition changes, or where other sums end."""
    for index in indices:
        if length(index) == 0:
            return S.Zero
        if (values := written_out(index)) is not None:
            parts = (rewriting.substitute(state, body, {index: value}) for value in values)
            return total(state, _without(indices, index), Add(*parts))
        if index.head.continuous:
            continue
        first, last = index.parts
        steps = [a for a in by_age(inside(body)) if a.kind is jumps.STEP and index in a.inside]
        changes = [_solution(atom.body, index) for atom in steps]
        cuts = [
            c + k for c in changes if c is not None and not mentions(c, *indices) for k in (1, 0)
        ]
        for cut in [*cuts, *state.cuts]:
            sides = [normal(cut - first), normal(last + 1 - cut)]
            allowed = (POSITIVE, NONNEGATIVE) if cut in cuts else (POSITIVE,)
            if all(signs.sign(state, side) in allowed for side in sides):
                before = _over(state, indices, body, index, first, cut - 1)
                return before + _over(state, indices, body, index, cut, last)
    return None


def _solution(term: Expr, index: Atom) -> Expr | None:
    """The whole value of `index` at which `term` is zero."""
    line = linear_in(term, index)
    if line is None or abs(line[0]) != 1 or not is_whole(line[1]):
        return None
    return normal(-line[1] / line[0])


def _by_labels(state: ProofState, indices: Indices, body: Expr) -> Expr | None:
    """Write f(y), for y in {a, b}, as the line through f(a) and f(b)."""
    buried = [a.inside - {a} for a in atoms_of(body)] + [inside(f) for f, _ in fraction(body)[1]]
    for label in by_age(frozenset().union(*buried)):
        if len(values := label.kind.values(label)) == 2 and mentions(label, *indices):
            a, b = values
            try:
                at_a, at_b = (rewriting.substitute(state, body, {label: value}) for value in (a, b))
            except Undecided:
                continue
            old, *new = (dict(fraction(term)[1]) for term in (body, at_a, at_b))
            if not all(f in old or signs.nonzero(state, f) for below in new for f in below):
                continue
            parts = ((label - b) * at_a, (a - label) * at_b)
            return Add(*(total(state, indices, part) for part in parts)) / (a - b)
    return None


def separate(term: Expr, indices: Sequence[Atom]) -> tuple[Expr, Expr]:
    """The factors that are free of the indices, and the others."""
    factors = Mul.make_args(term)
    varying = [factor for factor in factors if mentions(factor, *indices)]
    return times(*(factor for factor in factors if not mentions(factor, *indices))), times(*varying)


def _of_monomial(state: ProofState, indices: Indices, term: Expr) -> Expr:
    constant, varying = separate(term, indices)
    key = ("monomial", indices, varying)
    if key in state.memo:
        return times(constant, state.memo[key])
    value = _contracted(state, indices, varying)
    if value is None:
        value = _flattened(state, indices, varying)
    if value is None:
        groups = binders.components(indices, varying)
        value = times(*(_connected(state, *group) for group in groups))
    state.memo[key] = value
    return times(constant, value)


def _contracted(state: ProofState, indices: Indices, term: Expr) -> Expr | None:
    """A Kronecker delta picks one term, if that term is in the range."""
    options = []
    for delta in (f for f in Mul.make_args(term) if kind_of(f) is jumps.DELTA):
        for index in indices:
            value = None if index.head.continuous else _solution(delta.body, index)
            if value is not None:
                gaps = (value - index.parts[0] + 1, index.parts[1] - value + 1)
                present = Mul(*(jumps.step(state, gap) for gap in gaps))
                options.append((present, delta, index, value))
    if not options:
        return None
    present, delta, index, value = min(options, key=lambda option: not option[0].is_Number)
    if present == 0:
        return S.Zero
    picked = rewriting.substitute(state, over(term, delta), {index: value})
    return total(state, _without(indices, index), times(present, picked))


def _flattened(state: ProofState, indices: Indices, term: Expr) -> Expr | None:
    for factor in Mul.make_args(term):
        inner, exponent = factor.as_base_exp()
        if kind_of(inner) is not SUM or exponent.p < 0:
            continue
        if any(mentions(end, *indices) for index in inner.binds for end in index.parts):
            continue
        if len(indices) + len(inner.binds) > MOST_INDICES:
            raise Undecided("sums nest too deeply")
        more, body = rewriting.opened(state, inner)
        return total(state, (*indices, *more), times(over(term, inner), body))
    return None


def _connected(state: ProofState, indices: Indices, term: Expr) -> Expr:
    if len(indices) == 1:
        value = _closed_form(state, indices[0], term)
        if value is None:
            value = binomial_sums.total(state, indices[0], term)
        if value is None:
            value = _reversed(state, indices[0], term)
        if value is None:
            value = _shifted(state, indices[0], term)
    else:
        value = _by_inner_sum(state, indices, term)
    if value is not None:
        return value
    number, atom = binders.close(state, SUM, indices, term)
    if atom.body.is_Add:  # under its new index, a step faces the other way
        return number * total(state, atom.binds, atom.body)
    return times(number, rewriting.rewrite(state, atom))


def _by_inner_sum(state: ProofState, indices: Indices, term: Expr) -> Expr | None:
    """Sum over some indices first, where an assumption or a denominator then applies."""
    lefts = [*state.rules, *(rule.term for rule in state.general_rules)]
    divisors = [base for base, _ in fraction(term)[1] if kind_of(base) is SUM]
    wanted = [atom for atom in (*lefts, *divisors) if atom.kind is SUM]
    for size in sorted({len(atom.binds) for atom in wanted if len(atom.binds) < len(indices)}):
        for some in combinations(indices, size):
            outer, inner = separate(term, some)
            variables = variables_of(inner)
            if not any(rewriting.may_match(atom, SUM, size, variables) for atom in wanted):
                continue
            number, atom = binders.close(state, SUM, some, inner)
            value = rewriting.rewrite(state, atom)
            if value != atom or atom in divisors:
                return number * total(state, _without(indices, *some), outer * value)
    return None


@cache
def _sum_of_powers(degree: int) -> list[Expr]:
    k, n = sympy.symbols("k n", integer=True)
    return sympy.Poly(sympy.summation(k**degree, (k, 1, n)), n).all_coeffs()[::-1]


def _closed_form(state: ProofState, index: Atom, term: Expr) -> Expr | None:
    """Of a power of the index, or of a geometric term."""
    first, last = index.parts
    if term == 1:
        return length(index)
    base, degree = term.args if term.is_Pow else (term, S.One)
    if base == index and 0 < degree <= 12:
        if index.head.continuous:
            return (last ** (degree + 1) - first ** (degree + 1)) / (degree + 1)
        numbers = enumerate(_sum_of_powers(int(degree)))
        return Add(*(number * (last**k - (first - 1) ** k) for k, number in numbers))
    if base == index and degree == -1 and index.head.continuous and signs.positive(state, first):
        return powers.log(state, last) - powers.log(state, first)
    if not all(atom.kind in (powers.EXP, powers.POWER) for atom in atoms_of(term)):
        return None
    if index.head.continuous:
        change, end = derivative(state, term, index), last
    elif _counts_down(state, term, index):
        return total(
            state, (index,), rewriting.substitute(state, term, {index: first + last - index})
        )
    else:
        change, end = rewriting.substitute(state, term, {index: index + 1}) - term, last + 1
    rate = normal(change * reciprocal(term))
    if mentions(rate, index) or not signs.nonzero(state, rate):
        return None
    at_end, at_first = (rewriting.substitute(state, term, {index: e}) for e in (end, first))
    return (at_end - at_first) * reciprocal(rate)


def _counts_down(state: ProofState, term: Expr, index: Atom) -> bool:
    """As 0^(n - k) does, which has no term after the last."""
    atoms = (a for a in of_kind(term, powers.POWER) if not signs.nonzero(state, a.body))
    lines = [linear_in(atom.parts[1], index) for atom in atoms]
    return bool(lines) and all(line and line[0].is_negative for line in lines)


def _reversed(state: ProofState, index: Atom, term: Expr) -> Expr | None:
    """Turn the range round if the first variable, by name, is read backwards."""
    slopes: dict[str, set[Expr | None]] = {}
    for atom in descend(term):
        for place in atom.parts if atom.kind is ENTRY else ():
            if mentions(place, index):
                line = linear_in(place, index)
                slopes.setdefault(atom.head.name, set()).add(line and line[0])
    if index.head.continuous or not slopes or slopes[min(slopes)] != {S.NegativeOne}:
        return None
    turned = state.fresh(index)
    value = Add(*index.parts) - turned
    return total(state, (turned,), rewriting.substitute(state, term, {index: value}))


def _shifted(state: ProofState, index: Atom, term: Expr) -> Expr | None:
    """Move the range until the lowest subscript is the index itself."""
    places = [p for a in descend(term) if a.kind in (ENTRY, BINOMIAL) for p in a.parts]
    offsets = [gap for place in places if (gap := minus(place, index)).is_Integer]
    if index.head.continuous or not offsets or min(offsets) == 0:
        return None
    shift = min(offsets)
    moved = state.index(*(normal(end + shift) for end in index.parts))
    return total(state, (moved,), rewriting.substitute(state, term, {index: moved - shift}))


def sign_of_total(state: ProofState, indices: Indices, summand: Expr) -> int:
    if not is_one_sided(sign := signs.sign(state, summand)):
        return ANY
    return sign if all(signs.positive(state, length(index)) for index in indices) else sign | ZERO


def _sign(state: ProofState, atom: Atom) -> int:
    result = sign_of_total(state, atom.binds, atom.body)
    # Summing over all indices but one may leave a square, as it does for a Gram matrix.
    for index in atom.binds if len(atom.binds) > 2 else ():
        if result == ANY:
            inner = total(state, _without(atom.binds, index), atom.body)
            if any(exponent == 2 for exponent in inner.as_powers_dict().values()):
                result = sign_of_total(state, (index,), inner)
    return result


def _vanishing_terms(
    state: ProofState, atom: Atom, polynomial: Expr
) -> list[tuple[Expr, int, Indices]]:
    is_integral = any(index.head.continuous for index in atom.binds)
    if polynomial != atom or is_integral or not signs.nonnegative(state, atom.body):
        return []
    indices, body = rewriting.opened(state, atom)
    return [(body, ZERO, indices)]


def _derivative(d: Differential, atom: Atom) -> Expr:
    if any(index.head.continuous for index in atom.binds):
        d.state.theorems.append("leibniz")
    indices, body = rewriting.opened(d.state, atom)
    return total(d.state, indices, d(body))


SUM = Kind(
    "sum",
    total,
    sign=_sign,
    is_whole=lambda atom: all(map(is_whole, (atom.body, *atom.binds))),
    if_zero=_vanishing_terms,
    derivative=_derivative,
    smooth_where=lambda atom: (),
    solved_rank=2,
)
