"""Sizes compare up to linear arithmetic. One left unsaid is a hole, until it fits."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.tree.functions import FUNCTIONS
from derivations.checker.tree.printer import to_text


@dataclass(eq=False)
class _Cell:
    value: t.Expr | None = None


@dataclass(frozen=True)
class Hole(t.Expr):
    """Never leaves this package: `filled` takes it out."""

    owner: str
    cell: _Cell = field(default_factory=_Cell)


def open_axis(owner: str) -> t.Axis:
    return t.Axis(Hole(owner), Hole(owner))


def known(size: t.Expr) -> t.Expr:
    while isinstance(size, Hole) and size.cell.value is not None:
        size = size.cell.value
    return size


def is_open(axis: t.Axis) -> bool:
    return isinstance(known(axis.last), Hole)


def number(value: int | Fraction) -> t.Expr:
    return t.Number(Fraction(value)) if value >= 0 else t.Negate(t.Number(Fraction(-value)))


def linear(expr: t.Expr) -> dict[t.Expr, Fraction]:
    """The coefficient of each term; that of `ONE` is the constant."""
    match expr := known(expr):
        case t.Number(value):
            return {t.ONE: value} if value else {}
        case t.Named(_, value):
            return linear(value)
        case t.Negate(operand):
            return _combined((Fraction(-1), linear(operand)))
        case t.Add(terms):
            return _combined(*((Fraction(1), linear(term)) for term in terms))
        case t.Multiply(left, right) if (factor := constant(left)) is not None:
            return _combined((factor, linear(right)))
        case t.Divide(above, below) if divisor := constant(below):
            return _combined((1 / divisor, linear(above)))
    return {expr: Fraction(1)}


def _combined(*scaled: tuple[Fraction, dict[t.Expr, Fraction]]) -> dict[t.Expr, Fraction]:
    total: dict[t.Expr, Fraction] = {}
    for factor, terms in scaled:
        for term, coefficient in terms.items():
            total[term] = total.get(term, Fraction(0)) + factor * coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def constant(expr: t.Expr) -> Fraction | None:
    terms = linear(expr)
    return terms.get(t.ONE, Fraction(0)) if terms.keys() <= {t.ONE} else None


def simplified(expr: t.Expr) -> t.Expr:
    terms: list[t.Expr] = []
    for term, factor in sorted(linear(expr).items(), key=lambda item: item[0] == t.ONE):
        size = t.Number(abs(factor))
        scaled = size if term == t.ONE else term if size == t.ONE else t.Multiply(size, term)
        terms.append(scaled if factor > 0 else t.Negate(scaled))
    return t.Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else t.ZERO


def difference(left: t.Expr, right: t.Expr) -> Fraction | None:
    return Fraction(0) if left is right else constant(t.Add((left, t.Negate(right))))


def least(expr: t.Expr) -> Fraction | None:
    """A lower bound that the types of its terms give."""
    total = Fraction(0)
    for term, factor in linear(expr).items():
        domain = term.domain if isinstance(term, t.Symbol) else t.REALS
        end = term if term == t.ONE else domain.lower if factor > 0 else domain.upper
        bound = min(domain.values) if domain.values and factor > 0 else end and constant(end)
        if not isinstance(bound, Fraction):
            return None
        total += factor * bound
    return total


def is_whole(node: t.Node) -> bool:
    """Whether each entry is a whole number by its type, whatever its value."""
    match node:
        case t.Number(value):
            return value.denominator == 1
        case t.Symbol(domain=domain):
            values = domain.values
            return all(v.denominator == 1 for v in values) if values else domain.integer
        case t.Member(family=part) | t.Entry(operand=part) | t.Named(value=part):
            return is_whole(part)
        case t.Draw(operand):
            return is_whole(operand)
        case t.Table(body=body) | t.Reduce(body=body):
            return is_whole(body)
        case t.Add() | t.Negate() | t.Multiply() | t.Transpose():
            return all(map(is_whole, t.children(node)))
        case t.Power(base, exponent):
            bound = least(exponent)
            return is_whole(base) and is_whole(exponent) and bound is not None and bound >= 0
        case t.Apply(function, arguments):
            whole = FUNCTIONS[function].whole
            return whole == "always" or (whole != "never" and all(map(is_whole, arguments)))
        case t.Cases(branches, otherwise):
            return all(is_whole(v) for _, v in branches) and is_whole(otherwise or t.ZERO)
    return False


def length(axis: t.Axis) -> t.Expr:
    return simplified(t.Add((axis.last, t.Negate(axis.first), t.ONE)))


def _unify(left: t.Expr, right: t.Expr) -> bool:
    if difference(left, right) == 0:
        return True
    for hole, other in ((known(left), right), (known(right), left)):
        if isinstance(hole, Hole) and hole not in linear(other):
            hole.cell.value = other
            return True
    return False


def fits(left: t.Axis | None, right: t.Axis | None) -> bool:
    """Whether they are one axis, once the holes of each are filled from the other."""
    if left is None or right is None:
        return left is right
    return _unify(left.last, right.last) and _unify(left.first, right.first)


def same_shape(left: t.Shape, right: t.Shape) -> bool:
    return fits(left.rows, right.rows) and fits(left.columns, right.columns)


def describe(shape: t.Shape) -> str:
    sizes = ["?" if is_open(axis) else to_text(length(axis)) for axis in shape.axes]
    if len(sizes) == 2:
        return "a matrix of " + " × ".join(f"({size})" if " " in size else size for size in sizes)
    return f"a {'column' if shape.rows else 'row'} of {sizes[0]}" if sizes else "a scalar"


def misfit(template: str, *shapes: t.Shape) -> Unreadable:
    """Shapes that do not fit refute a step, unless only the numbering of their entries differs."""
    message = template.format(*map(describe, shapes))
    axes = [axis for shape in shapes for axis in shape.axes]
    for one in axes:
        for other in axes:
            if difference(length(one), length(other)) == 0 and difference(one.first, other.first):
                return unsupported(f"{message}: their entries are numbered differently")
    error = Unreadable("shape", message)
    error.sizes = frozenset(each.name for each in t.free_symbols(*shapes))
    return error


def filled(node: t.AnyNode) -> t.AnyNode:
    def rule(part: t.Node) -> t.Node | None:
        if not isinstance(part, Hole):
            return None
        if part.cell.value is None:
            raise unsupported(f"nothing here tells {part.owner}")
        return filled(part.cell.value)

    return t.transform(node, rule) if any(isinstance(n, Hole) for n in t.walk(node)) else node
