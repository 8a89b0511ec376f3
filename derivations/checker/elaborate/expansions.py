r"""An expansion that ends in O(h^2) or in open dots is no exact claim, yet its terms can be wrong.

`implied` is a consequence of it that the sampler can test.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, takewhile
from math import isqrt
from typing import NamedTuple

from derivations.checker.elaborate.dependence import value_names
from derivations.checker.elaborate.dots import fingerprint, is_dots
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import BIG_O
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import connect
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.sizes import is_whole, number

BEGINS_AS = "begins as"  # the relation that asks for `implied`; no page can write it
_SMALL = ("h", r"\epsilon", r"\varepsilon", r"\delta", r"\eta", r"\Delta")
_TERMS = 5000
_DEGREES = range(-16, 17)


class _Approach(NamedTuple):
    """`name` tends to `centre`, or to infinity if there is none."""

    name: t.Symbol
    centre: t.Expr | None


def remainder(
    context: Context, side: Syntax, *signs: str
) -> tuple[Sequence[Syntax], Syntax | None]:
    """The signs and terms before a closing o(h) or O(h), and that h."""
    *front, last = side.listed("sum")
    head, *others = last.listed("product")
    order = others[0].inside("( )") if len(others) == 1 else None
    if order is not None and head.text in signs and not context.scope.named(head.text):
        return front[:-1], order
    return [*front, last], None


def big_o(context: Context, side: Syntax) -> tuple[Sequence[Syntax], Syntax | None]:
    return remainder(context, side, *BIG_O)


def implied(context: Context, left: Syntax, right: Syntax) -> t.Statement:
    """Of several ways to mean it, one must hold."""
    (first, one), (second, other) = (_written(context, side) for side in (left, right))
    gap = context.algebra.add([*first, *map(t.Negate, second)] or [t.ZERO])
    ways: list[t.Statement] = []
    for terms, ending in ((first, one), (second, other)):
        if ending is None or not terms or (ending.kind == "number" and one and other):
            continue
        if ending.kind == "number":
            unit = Fraction(1, 10 ** len(ending.text.partition(".")[2]))
            ways.append(t.Compare("<=", _size(gap), t.Number(unit)))
        elif not is_dots(ending):
            ways += _bounded(context, gap, terms, context.read(ending))
        elif value_names(t.Add(tuple(terms))):
            ways += _power_series(context, gap, terms)
        elif not (one and other):
            ways += _number_series(terms, context.algebra.add(second if one else first))
    if not ways:
        raise unsupported("nothing that can be tested follows from this")
    return connect("or", ways)


def _written(context: Context, side: Syntax) -> tuple[list[t.Expr], Syntax | None]:
    """The signed terms, and what ends them: dots, the h of O(h), or a decimal that is cut off."""
    parts, ending = big_o(context, side)
    factors = parts[-1].listed("product") if parts else ()
    if len(factors) == 2 and factors[0].kind == "number" and is_dots(factors[1]):
        parts, ending = [*parts[:-1], factors[0]], factors[0]
    elif parts and is_dots(parts[-1]):
        parts, ending = list(takewhile(lambda part: not is_dots(part), parts))[:-1], parts[-1]
    value = context.read(joined("sum", parts)) if parts else None
    return list(value.terms) if isinstance(value, t.Add) else [value] if value else [], ending


def _bounded(
    context: Context, gap: t.Expr, terms: Sequence[t.Expr], order: t.Expr
) -> Iterator[t.Statement]:
    """The remainder is smaller than the terms, which tells where its name tends."""
    names = value_names(order) or value_names(gap)
    for name, centre in _approaches(context, names, order):
        own, *degrees = (_degree(each, name, centre) for each in (order, *terms))
        known = [each for each in degrees if each is not None]
        if own is None and len(names) > 1:
            continue
        near, far = not is_whole(name), centre == t.ZERO and not name.name.startswith(_SMALL)
        if own is not None and known == degrees and near and far:
            near, far = own >= min(known), own <= max(known)
        for end in [centre] * near + [None] * far:
            yield _vanishes(context, t.Divide(_size(gap), order), _Approach(name, end), slack=True)
    for vector in value_names(order) if len(names) == 1 else ():
        if vector.shape.axes and not vector.family and _is_free(context, vector):
            scale = context.algebra.symbol("s")
            ratio = t.substitute(t.Divide(_size(gap), order), {vector: t.Multiply(scale, vector)})
            yield _vanishes(context, ratio, _Approach(scale, t.ZERO), slack=True)


def _power_series(context: Context, gap: t.Expr, terms: Sequence[t.Expr]) -> Iterator[t.Statement]:
    """It agrees up to the last power that is written."""
    names = value_names(t.Add(tuple(terms)))
    if value_names(gap) - names and _is_geometric(terms):
        yield t.Compare("=", _size(gap), _size(_geometric_tail(terms)))
    if value_names(gap) - names or (len(terms) < 2 and len(names) > 1):
        return  # it may be an expansion in several names
    for name, centre in _approaches(context, names, terms[-1]):
        degrees = [each for term in terms if (each := _degree(term, name, centre)) is not None]
        if len(degrees) < len(terms):
            continue
        ratio = t.Divide(_size(gap), _size(terms[-1]))
        if all(a < b for a, b in pairwise(degrees)) and not is_whole(name):
            yield _vanishes(context, ratio, _Approach(name, centre))
        if all(a > b for a, b in pairwise(degrees)) and (degrees[1:] or degrees[0] < 0):
            yield _vanishes(context, ratio, _Approach(name, None))


def _number_series(terms: Sequence[t.Expr], total: t.Expr) -> Iterator[t.Statement]:
    """One of a usual pattern has a sum. Any other goes on as its signs do."""
    if len(terms) < 3 or any(node == t.Constant("infinity") for node in t.walk(total)):
        return
    rest, (before, last) = t.Add((total, *map(t.Negate, terms))), map(fingerprint, terms[-2:])
    if _is_geometric(terms):
        ratio = t.Divide(terms[-1], terms[-2])
        converges = t.Compare("<", _size(ratio), t.ONE)
        yield connect("and", [converges, t.Compare("=", rest, _geometric_tail(terms))])
    elif (tail := _reciprocal_tail(terms)) is not None:
        miss = _size(t.Add((rest, t.Number(-tail))))
        yield t.Compare("<", miss, t.Number(tail / 50))
    elif all(fingerprint(term) > 0 for term in terms):
        yield t.Compare(">", rest, t.ZERO)
    elif all(fingerprint(a) * fingerprint(b) < 0 for a, b in pairwise(terms)):
        share = t.Divide(rest, t.Negate(terms[-1]))
        if abs(last) < abs(before):
            yield connect("and", [t.Compare(">", share, t.ZERO), t.Compare("<", share, t.ONE)])


def _is_geometric(terms: Sequence[t.Expr]) -> bool:
    marks = list(map(fingerprint, terms))
    return len(marks) > 2 and all(marks) and len({b / a for a, b in pairwise(marks)}) == 1


def _reciprocal_tail(terms: Sequence[t.Expr]) -> Fraction | None:
    """Roughly what follows 1 + 1/4 + 1/9, or any 1 / (pk + q)(rk + s) with whole p, q, r and s."""
    below = [1 / mark for mark in map(fingerprint, terms) if mark > 0 and mark.numerator == 1]
    if len(below) < len(terms):
        return None
    c, a = below[0], (below[0] - 2 * below[1] + below[2]) / 2
    b = below[1] - c - a
    square = int(4 * (b * b - 4 * a * c))
    fits = all(a * k * k + b * k + c == each for k, each in enumerate(below))
    if not fits or a <= 0 or b <= 0 or square < 0 or isqrt(square) ** 2 != square:
        return None
    return Fraction(sum(1 / float(a * k * k + b * k + c) for k in range(len(below), _TERMS)))


def _geometric_tail(terms: Sequence[t.Expr]) -> t.Expr:
    before, last = terms[-2:]
    return t.Divide(t.Multiply(last, last), t.Add((before, t.Negate(last))))


def _approaches(
    context: Context, names: set[t.Symbol], term: t.Expr
) -> Iterator[tuple[t.Symbol, t.Expr]]:
    """Each number that can move alone, with the a of an x - a in `term`, or else with 0."""
    for name in sorted(names, key=lambda each: each.serial):
        if not (name.shape.axes or name.family) and _is_free(context, name):
            sums = (node.terms for node in t.walk(term) if isinstance(node, t.Add))
            shifts = [t.Negate(s[1]) for s in sums if len(s) == 2 and s[0] == name]
            centres = [c for c in shifts if name not in value_names(c) and _degree(term, name, c)]
            yield name, centres[0] if centres else t.ZERO


def _is_free(context: Context, name: t.Symbol) -> bool:
    """Whether no given links it to another name, as a size, a bound or by an assumption."""
    symbols = [each.symbol for each in context.work.used if each.symbol and each.symbol != name]
    assumed = [value_names(each.statement) for each in context.scope.assumptions]
    is_linked = any(name in names and len(names) > 1 for names in assumed)
    return not is_linked and name not in t.free_symbols(*symbols)


def _degree(term: t.Expr, name: t.Symbol, centre: t.Expr) -> int | None:
    """Of a term that is a multiple of a power of name - centre."""
    one, two, three = (
        fingerprint(t.substitute(term, {name: t.Add((centre, number(k)))})) for k in (1, 2, 3)
    )
    fit = (d for d in _DEGREES if (two, three) == (one * Fraction(2) ** d, one * Fraction(3) ** d))
    return next(fit, None) if one else None


def _size(value: t.Expr) -> t.Expr:
    return t.Norm(value) if value.shape.axes else t.Apply("abs", (value,))


def _vanishes(
    context: Context, ratio: t.Expr, approach: _Approach, slack: bool = False
) -> t.Statement:
    """The ratio tends to 0. With `slack` it is only bounded, so half a power more makes it."""
    name, centre = approach
    domain = t.Domain(True, t.ONE) if is_whole(name) else t.REALS
    variable = context.algebra.symbol(name.name, domain=domain)
    if centre is None:
        place: t.Expr = variable
        small: t.Expr = t.Divide(t.ONE, variable)
    else:  # the root leaves the sampler digits enough for a high power
        small = t.Apply("sqrt", (variable,))
        place = t.Add((centre, small))
    body: t.Expr = t.Power(t.substitute(ratio, {name: place}), number(2))
    body = t.Multiply(body, small) if slack else body
    point = t.Constant("infinity") if centre is None else t.ZERO
    return t.Compare("=", t.Limit(variable, point, "above" if centre else "both", body), t.ZERO)
