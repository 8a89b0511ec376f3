"""When two lines look alike. It tells how far a line has come, and never whether it is true.

`as_read` forgets only the spelling. `respelled` also forgets order, grouping, `+ 0` and `\\cdot 1`.
`tidied` also works out numbers, and collects like terms and powers.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import fields
from fractions import Fraction
from typing import Any

from derivations.checker.tree import nodes as t

_MIRRORED = {">": "<", ">=": "<="}
_MOST_BITS = 1000  # of a power of a number that is worked out

Monomial = frozenset[tuple[Hashable, Fraction]]  # each base, with its exponent
Polynomial = dict[Monomial, Fraction]
_UNIT: Monomial = frozenset()


def as_read(node: t.Node) -> Hashable:
    return _AsRead().form(node)


def respelled(node: t.Node) -> Hashable:
    return _Respelled().form(node)


def tidied(node: t.Node) -> Hashable:
    return _Tidied().form(node)


def head_of(named: t.Named) -> str:
    """The name alone. Its arguments and indices show in its value, however they were spelled."""
    return named.label.replace("^", "(").replace("_", "(").partition("(")[0].strip()


def _bag(items: Any) -> Hashable:
    return frozenset(Counter(items).items())


class _AsRead:
    def __init__(self) -> None:
        self.bound: list[t.Symbol] = []

    def form(self, node: t.Node) -> Hashable:
        return self.parts(node)

    def parts(self, node: t.Node) -> Hashable:
        match node:
            case t.Symbol(name):
                return self.bound[::-1].index(node) if node in self.bound else name
            case t.Named(_, value):
                return "named", head_of(node), self.form(value)
            case t.Apply("exp", (exponent,)):
                return self.parts(t.Power(t.Constant("e"), exponent))
        outside = self.bound
        domains = tuple(self.parts(symbol.domain) for symbol in t.bound_by(node))
        self.bound = [*outside, *t.bound_by(node)]
        parts = tuple(self._field(getattr(node, field.name)) for field in fields(node))
        self.bound = outside
        return type(node).__name__, domains, parts

    def _field(self, value: Any) -> Hashable:
        if isinstance(value, tuple):
            return tuple(map(self._field, value))
        return self.form(value) if isinstance(value, t.Node) else value


class _Unordered(_AsRead):
    """A statement is the same from either side."""

    def form(self, node: t.Node) -> Hashable:
        match node:
            case t.Compare("=" | "!=" as relation, left, right):
                return relation, _bag([self.form(left), self.form(right)])
            case t.Compare(">" | ">=" as relation, left, right):
                return _MIRRORED[relation], self.form(right), self.form(left)
            case t.Compare(relation, left, right):
                return relation, self.form(left), self.form(right)
            case t.Connect("and" | "or" as connective, parts):
                forms = frozenset(map(self.form, parts))
                return (connective, forms) if len(forms) > 1 else next(iter(forms))
        return self.value(node) if isinstance(node, t.Expr) else self.parts(node)

    def value(self, node: t.Expr) -> Hashable:
        raise NotImplementedError


# Its sign, the numbers above and below the line, and the arrays in their order.
Term = tuple[int, tuple[Hashable, ...], tuple[Hashable, ...], tuple[Hashable, ...]]
_ONE: Term = (1, (), (), ())


class _Respelled(_Unordered):
    def value(self, node: t.Expr) -> Hashable:
        return self._frozen(self._terms(node))

    def _frozen(self, terms: list[Term]) -> Hashable:
        return _bag(
            (sign, _bag(above), _bag(below), arrays) for sign, above, below, arrays in terms
        )

    def _terms(self, node: t.Expr) -> list[Term]:
        match node:
            case t.Number(value):
                numerator, denominator = ((n,) * (n != 1) for n in abs(value).as_integer_ratio())
                return [(1 if value > 0 else -1, numerator, denominator, ())] if value else []
            case t.Named("0"):
                return []
            case t.Named("I", t.Table()):
                return [_ONE]
            case t.Add(parts):
                return [term for part in parts for term in self._terms(part)]
            case t.Negate(operand):
                return [(-sign, *rest) for sign, *rest in self._terms(operand)]  # type: ignore[misc]
            case t.Multiply(left, right) if node.shape.axes or not left.shape.axes:
                return self._product(left, self._terms(left), right, self._terms(right))
            case t.Divide(top, bottom) if divisor := self._terms(bottom):
                sign, above, below, _ = self._factor(bottom, divisor)
                if below:  # to clear a fraction under the line is a move
                    sign, above, below = 1, (self._frozen(divisor),), ()
                return self._product(top, self._terms(top), bottom, [(sign, below, above, ())])
            case t.Power(base, exponent) if self._terms(exponent) == [_ONE]:
                return self._terms(base)
            case t.Transpose(t.Transpose(operand)):
                return self._terms(operand)
        atom = (self.parts(node),)
        return [(1, (), (), atom) if node.shape.axes else (1, atom, (), ())]

    def _factor(self, node: t.Expr, terms: list[Term]) -> Term:
        if len(terms) == 1:
            return terms[0]
        whole = (self._frozen(terms),)
        return (1, (), (), whole) if node.shape.axes else (1, whole, (), ())

    def _product(
        self, left: t.Expr, lefts: list[Term], right: t.Expr, rights: list[Term]
    ) -> list[Term]:
        if not (lefts and rights):
            return []
        if [_ONE] in (lefts, rights):
            return rights if lefts == [_ONE] else lefts
        a, b = self._factor(left, lefts), self._factor(right, rights)
        return [(a[0] * b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3])]


class _Tidied(_Unordered):
    """Here arrays commute and have no transposes, since the checker has seen to all that."""

    def value(self, node: t.Expr) -> Hashable:
        return frozenset(self._sum(node).items())

    def _sum(self, node: t.Expr) -> Polynomial:
        match node:
            case t.Number(value):
                return {_UNIT: value} if value else {}
            case t.Named("0"):
                return {}
            case t.Named("I", t.Table()):
                return self._sum(t.ONE)
            case t.Transpose(operand):
                return self._sum(operand)
            case t.Negate(operand):
                return {term: -number for term, number in self._sum(operand).items()}
            case t.Add(parts):
                total: defaultdict[Monomial, Fraction] = defaultdict(Fraction)
                for term, number in (each for part in parts for each in self._sum(part).items()):
                    total[term] += number
                return {term: number for term, number in total.items() if number}
            case t.Multiply(left, right):
                return _times(self._sum(left), self._sum(right))
            case t.Divide(above, below):
                return _times(self._sum(above), _raised(self._sum(below), Fraction(-1)))
            case t.Apply("sqrt", (radicand,)):
                return _raised(self._sum(radicand), Fraction(1, 2))
            case t.Power(t.Norm(operand), t.Number(value)) if value == 2:
                return _raised(self._sum(operand), value)
            case t.Power(base, exponent) if set(power := self._sum(exponent)) == {_UNIT}:
                return _raised(self._sum(base), power[_UNIT])
        return {frozenset({(self.parts(node), Fraction(1))}): Fraction(1)}


def _as_term(total: Polynomial) -> tuple[Monomial, Fraction]:
    """A sum becomes one factor, scaled so that its multiples become the same one."""
    if len(total) == 1:
        return next(iter(total.items()))
    scale = total[min(total, key=hash)] if total else Fraction(1)
    whole = frozenset((term, number / scale) for term, number in total.items())
    return frozenset({(whole, Fraction(1))}), scale


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    for number, other in ((left, right), (right, left)):
        if set(number) <= {_UNIT}:
            return {term: number[_UNIT] * each for term, each in other.items() if number}
    (first, a), (second, b) = _as_term(left), _as_term(right)
    powers = dict(first)
    for base, exponent in second:
        powers[base] = powers.get(base, 0) + exponent
    return _as_sum(frozenset(each for each in powers.items() if each[1]), a * b)


def _raised(total: Polynomial, power: Fraction) -> Polynomial:
    term, number = _as_term(total)
    is_small = abs(power) * max(number.as_integer_ratio(), key=abs).bit_length() <= _MOST_BITS
    powers = {(base, exponent * power) for base, exponent in term}
    if number == 1 or (power.denominator == 1 and is_small):
        return _as_sum(frozenset(powers), number ** int(power))
    return {frozenset({*powers, (number, power)}): Fraction(1)}


def _as_sum(term: Monomial, number: Fraction) -> Polynomial:
    """Undoes `_as_term`, where all else has cancelled."""
    match list(term):
        case [(frozenset() as whole, 1)]:
            return {inner: number * each for inner, each in whole}
    return {term: number}
