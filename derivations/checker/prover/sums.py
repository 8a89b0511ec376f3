"""Sums, products and maxima over a range. An integral over a finite range is a sum here too.

A sum's normal form is a polynomial in sums of single monomials, which cannot be split further.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import sympy
from sympy import Add, Expr, Mul, S

from derivations.checker.prover import binders, calculus, elementary, rewriting, signs
from derivations.checker.prover.atoms import (
    Atom,
    Undecided,
    atoms_of,
    by_age,
    descend,
    inside,
    is_ground,
    is_whole,
    mentions,
    variables_of,
)
from derivations.checker.prover.rational import (
    factorise,
    fraction,
    linear_in,
    normal,
    power,
    reciprocal,
    terms,
)
from derivations.checker.prover.world import ZERO, Split, World, by_sign

Indices = tuple[Atom, ...]
MOST_WRITTEN_OUT = 12
MOST_INDICES = 8


def length(index: Atom) -> Expr:
    first, last = index.parts
    return normal(last - first + (0 if index.head.continuous else 1))


def written_out(index: Atom) -> list[Expr] | None:
    """The values of an index whose range is short."""
    size = length(index)
    if index.head.continuous or not size.is_Integer or size > MOST_WRITTEN_OUT:
        return None
    return [index.parts[0] + k for k in range(size)]


def total(world: World, indices: Indices, body: Expr) -> Expr:
    """The ranges must not depend on each other, nor have a length below zero."""
    body = normal(body)
    if not indices or body == 0:
        return body
    key = ("total", indices, body)
    if key not in world.memo:
        world.spend()
        value = _by_pieces(world, indices, body)
        if value is None:
            value = _by_labels(world, indices, body)
        if value is None:
            value = Add(*(_of_monomial(world, indices, term) for term in terms(body)))
        world.memo[key] = value
        return value
    return world.memo[key]


def _without(indices: Indices, *dropped: Atom) -> Indices:
    return tuple(index for index in indices if index not in dropped)


def over(world: World, indices: Indices, body: Expr, index: Atom, first: Expr, last: Expr) -> Expr:
    """The sum with `index` kept to a part of its range."""
    part = world.index(normal(first), normal(last), index.head.continuous)
    return total(
        world, (*_without(indices, index), part), rewriting.substitute(world, body, {index: part})
    )


def _by_pieces(world: World, indices: Indices, body: Expr) -> Expr | None:
    """Write out a short range; split one where a condition changes, or where other sums end."""
    for index in indices:
        if length(index) == 0:
            return S.Zero
        if (values := written_out(index)) is not None:
            parts = (rewriting.substitute(world, body, {index: value}) for value in values)
            return total(world, _without(indices, index), Add(*parts))
        if index.head.continuous:
            continue
        first, last = index.parts
        steps = [a for a in by_age(inside(body)) if a.tag == "step" and index in a.inside]
        changes = [_solution(atom.body, index) for atom in steps]
        cuts = [
            c + k for c in changes if c is not None and not mentions(c, *indices) for k in (1, 0)
        ]
        for cut in [*cuts, *world.cuts]:
            sides = [normal(cut - first), normal(last + 1 - cut)]
            if all(side != 0 and signs.nonnegative(world, side) for side in sides) and (
                all(signs.sign(world, side) != ZERO for side in sides)
                and (cut in cuts or all(signs.positive(world, side) for side in sides))
            ):
                before = over(world, indices, body, index, first, cut - 1)
                return before + over(world, indices, body, index, cut, last)
    return None


def _solution(term: Expr, index: Atom) -> Expr | None:
    """The whole value of `index` at which `term` is zero."""
    line = linear_in(term, index)
    if line is None or abs(line[0]) != 1 or not is_whole(line[1]):
        return None
    return normal(-line[1] / line[0])


def _by_labels(world: World, indices: Indices, body: Expr) -> Expr | None:
    """Write f(y), for y in {a, b}, as the line through f(a) and f(b)."""
    buried = [a.inside - {a} for a in atoms_of(body)] + [inside(f) for f, _ in fraction(body)[1]]
    for label in by_age(frozenset().union(*buried)):
        if len(label.finite_values) == 2 and mentions(label, *indices):
            a, b = map(S, label.finite_values)
            try:
                at_a, at_b = (rewriting.substitute(world, body, {label: value}) for value in (a, b))
            except Undecided:
                continue
            parts = ((label - b) * at_a, (a - label) * at_b)
            return Add(*(total(world, indices, part) for part in parts)) / (a - b)
    return None


def _separate(term: Expr, indices: Sequence[Atom]) -> tuple[Expr, Expr]:
    """The factors that are free of the indices, and the others."""
    factors = Mul.make_args(term)
    varying = [factor for factor in factors if mentions(factor, *indices)]
    return Mul(*(factor for factor in factors if factor not in varying)), Mul(*varying)


def _of_monomial(world: World, indices: Indices, term: Expr) -> Expr:
    constant, varying = _separate(term, indices)
    key = ("monomial", indices, varying)
    if key in world.memo:
        return constant * world.memo[key]
    value = _contracted(world, indices, varying)
    if value is None:
        value = _flattened(world, indices, varying)
    if value is None:
        groups = binders.components(indices, varying)
        value = Mul(*(_connected(world, *group) for group in groups))
    world.memo[key] = value
    return constant * value


def _contracted(world: World, indices: Indices, term: Expr) -> Expr | None:
    """A Kronecker delta picks one term, if that term is in the range."""
    options = []
    for delta in (f for f in Mul.make_args(term) if getattr(f, "tag", None) == "delta"):
        for index in indices:
            value = None if index.head.continuous else _solution(delta.body, index)
            if value is not None:
                gaps = (value - index.parts[0] + 1, index.parts[1] - value + 1)
                present = Mul(*(elementary.step(world, gap) for gap in gaps))
                options.append((present, delta, index, value))
    if not options:
        return None
    present, delta, index, value = min(options, key=lambda option: not option[0].is_Number)
    if present == 0:
        return S.Zero
    picked = rewriting.substitute(world, term / delta, {index: value})
    return total(world, _without(indices, index), present * picked)


def _flattened(world: World, indices: Indices, term: Expr) -> Expr | None:
    for factor in Mul.make_args(term):
        inner, exponent = factor.as_base_exp()
        if getattr(inner, "tag", None) != "sum" or exponent < 0:
            continue
        if any(mentions(end, *indices) for index in inner.binds for end in index.parts):
            continue
        if len(indices) + len(inner.binds) > MOST_INDICES:
            raise Undecided("sums nest too deeply")
        more, body = rewriting.opened(world, inner)
        return total(world, (*indices, *more), term / inner * body)
    return None


def _connected(world: World, indices: Indices, term: Expr) -> Expr:
    if len(indices) == 1:
        value = _closed_form(world, indices[0], term)
        if value is None:
            value = _reversed(world, indices[0], term)
        if value is None:
            value = _shifted(world, indices[0], term)
    else:
        value = _by_inner_sum(world, indices, term)
    if value is not None:
        return value
    number, atom = binders.close(world, "sum", indices, term)
    return number * rewriting.rewrite(world, atom)


def _by_inner_sum(world: World, indices: Indices, term: Expr) -> Expr | None:
    """Sum over some indices first, where an assumption or a denominator then applies."""
    lefts = [*world.rules, *(rule.term for rule in world.general_rules)]
    divisors = [base for base, _ in fraction(term)[1] if getattr(base, "tag", None) == "sum"]
    wanted = [atom for atom in (*lefts, *divisors) if atom.tag == "sum"]
    for size in sorted({len(atom.binds) for atom in wanted if len(atom.binds) < len(indices)}):
        for some in combinations(indices, size):
            outer, inner = _separate(term, some)
            variables = variables_of(inner)
            if not any(rewriting.may_match(atom, "sum", size, variables) for atom in wanted):
                continue
            number, atom = binders.close(world, "sum", some, inner)
            value = rewriting.rewrite(world, atom)
            if value != atom or atom in divisors:
                return number * total(world, _without(indices, *some), outer * value)
    return None


@cache
def _sum_of_powers(degree: int) -> list[Expr]:
    k, n = sympy.symbols("k n", integer=True)
    return sympy.Poly(sympy.summation(k**degree, (k, 1, n)), n).all_coeffs()[::-1]


def _closed_form(world: World, index: Atom, term: Expr) -> Expr | None:
    """Of a power of the index, or of a geometric term."""
    first, last = index.parts
    if term == 1:
        return length(index)
    base, degree = term.as_base_exp()
    if base == index and 0 < degree <= 12:
        if index.head.continuous:
            return (last ** (degree + 1) - first ** (degree + 1)) / (degree + 1)
        powers = enumerate(_sum_of_powers(int(degree)))
        return Add(*(number * (last**k - (first - 1) ** k) for k, number in powers))
    if base == index and degree == -1 and index.head.continuous and signs.positive(world, first):
        return elementary.log(world, last) - elementary.log(world, first)
    if not all(atom.tag in ("exp", "power") for atom in atoms_of(term)):
        return None
    if index.head.continuous:
        change, end = calculus.derivative(world, term, index), last
    else:
        change, end = rewriting.substitute(world, term, {index: index + 1}) - term, last + 1
    rate = normal(change * reciprocal(term))
    if mentions(rate, index) or signs.sign(world, rate) & ZERO:
        return None
    at_end, at_first = (rewriting.substitute(world, term, {index: e}) for e in (end, first))
    return (at_end - at_first) * reciprocal(rate)


def _reversed(world: World, index: Atom, term: Expr) -> Expr | None:
    """Turn the range round if the first variable, by name, is read backwards."""
    slopes: dict[str, set[Expr | None]] = {}
    for atom in descend(term):
        for place in atom.parts if atom.tag == "entry" else ():
            if mentions(place, index):
                line = linear_in(place, index)
                slopes.setdefault(atom.head.name, set()).add(line and line[0])
    if index.head.continuous or not slopes or slopes[min(slopes)] != {S.NegativeOne}:
        return None
    turned = world.fresh(index)
    value = Add(*index.parts) - turned
    return total(world, (turned,), rewriting.substitute(world, term, {index: value}))


def _shifted(world: World, index: Atom, term: Expr) -> Expr | None:
    """Move the range until the lowest subscript is the index itself."""
    places = [p for a in descend(term) if a.tag in ("entry", "binomial") for p in a.parts]
    offsets = [place - index for place in places if (place - index).is_Integer]
    if index.head.continuous or not offsets or min(offsets) == 0:
        return None
    shift = min(offsets)
    moved = world.index(*(normal(end + shift) for end in index.parts))
    return total(world, (moved,), rewriting.substitute(world, term, {index: moved - shift}))


def product(world: World, index: Atom, body: Expr) -> Expr:
    if (values := written_out(index)) is not None:
        return Mul(*(rewriting.substitute(world, body, {index: value}) for value in values))
    if signs.positive(world, body):
        return elementary.exp(world, total(world, (index,), elementary.log(world, body)))
    constant, varying = _separate(Mul(*(b**k for b, k in factorise(body)[1])), [index])
    parts = [elementary.raised(world, factorise(body)[0] * constant, length(index))]
    for base, exponent in varying.as_powers_dict().items():
        if base == 1:
            continue
        if signs.positive(world, base):
            parts.append(product(world, index, base**exponent))
        else:
            parts.append(power(binders.bind(world, "product", (index,), base), exponent))
    return Mul(*parts)


def maximum(world: World, index: Atom, body: Expr) -> Expr:
    if (values := written_out(index)) is not None:
        best, *others = (rewriting.substitute(world, body, {index: value}) for value in values)
        for other in others:
            best = (best + other + elementary.absolute(world, best - other)) / 2
        return best
    varying = Add(*(term for term in terms(body) if mentions(term, index)))
    return body - varying + (binders.bind(world, "max", (index,), varying) if varying != 0 else 0)


def cuts_of(world: World, term: Expr) -> list[Expr]:
    """Where the ranges in `term` begin and end, if they differ. The proof splits on their order."""
    ranges = {
        index.parts: None
        for atom in descend(term)
        if atom.tag == "sum"
        for index in atom.binds
        if not index.head.continuous and all(map(is_ground, index.parts))
    }
    ends = list(dict.fromkeys(normal(end) for first, last in ranges for end in (first, last + 1)))
    if len(ranges) < 2:
        return []
    for first, last in ranges:
        for cut in ends:
            gaps = [cut - first, last + 1 - cut]
            for gap, other in (gaps, gaps[::-1]):
                unsure = signs.sign(world, gap) not in (1, 2, 3, 4)
                if unsure and normal(other).is_Integer and other > 0:
                    raise Split(by_sign(gap))
    return ends
