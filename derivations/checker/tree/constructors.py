"""Builds typed nodes, and refuses those whose shapes do not fit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import Unreadable, misshapen, unsupported
from derivations.checker.tree.sizes import (
    constant,
    describe,
    fits,
    is_open,
    is_whole,
    length,
    misfit,
    number,
    same_shape,
    simplified,
)

MAX_MATRIX_POWER = 8
_FLIPPED = {"prec": "succ", "preceq": "succeq"}


def scalar(expr: t.Expr, role: str) -> t.Expr:
    if expr.shape.axes:
        raise misshapen(f"{role} must be a scalar, not {describe(expr.shape)}")
    return expr


def square(expr: t.Expr, operation: str) -> t.Axis:
    rows = expr.shape.rows
    if rows is None or not fits(rows, expr.shape.columns):
        raise misfit(f"{operation} needs a square matrix, not {{}}", expr.shape)
    return rows


def whole(expr: t.Expr, role: str) -> t.Expr:
    if not is_whole(scalar(expr, role)):
        raise unsupported(f"{role} must be a whole number")
    return expr


def transpose(expr: t.Expr) -> t.Expr:
    return t.Transpose(expr) if expr.shape.axes else expr


def multiply(left: t.Expr, right: t.Expr) -> t.Expr:
    if left.shape.axes and right.shape.axes and not fits(left.shape.columns, right.shape.rows):
        raise misfit("{} cannot be multiplied by {}", left.shape, right.shape)
    return t.Multiply(left, right)


def inner(left: t.Expr, right: t.Expr) -> t.Expr:
    return multiply(transpose(left), right)


def at(expr: t.Expr, indices: Sequence[t.Expr]) -> t.Expr:
    return t.Entry(expr, tuple(indices)) if expr.shape.axes else expr


class Algebra:
    """The operations that need symbols of their own, numbered in the order they are made."""

    def __init__(self, first_serial: int = 1) -> None:
        self.next_serial = first_serial
        self._stand_ins: dict[tuple[str, t.Shape, t.Domain], t.Symbol] = {}

    def symbol(self, name: str, form: t.Shape = t.SCALAR, domain: t.Domain = t.REALS) -> t.Symbol:
        self.next_serial += 1
        return t.Symbol(name, self.next_serial - 1, form, domain)

    def index(self, axis: t.Axis, name: str = "k") -> t.Symbol:
        return self.symbol(name, domain=t.Domain(True, axis.first, axis.last))

    def stand_in(self, name: str, form: t.Shape = t.SCALAR, domain: t.Domain = t.REALS) -> t.Symbol:
        """For a formal argument. Definitions share it, so that one's reading serves the next."""
        if (key := (name, form, domain)) not in self._stand_ins:
            self._stand_ins[key] = self.symbol(*key)
        return self._stand_ins[key]

    def table(self, shape: t.Shape, entry: Callable[..., t.Expr]) -> t.Expr:
        row = self.index(shape.rows, "r") if shape.rows else None
        column = self.index(shape.columns, "c") if shape.columns else None
        body = entry(*filter(None, (row, column)))
        return t.Table(row, column, body) if shape.axes else body

    def total(self, shape: t.Shape, entry: Callable[..., t.Expr], operation: str = "sum") -> t.Expr:
        indices = [self.index(axis) for axis in shape.axes]
        body = entry(*indices)
        for index in reversed(indices):
            body = t.Reduce(operation, index, body)  # type: ignore[arg-type]
        return body

    def entrywise(self, operation: Callable[..., t.Expr], *operands: t.Expr) -> t.Expr:
        shapes = [operand.shape for operand in operands if operand.shape.axes] or [t.SCALAR]
        for shape in shapes[1:]:
            if not same_shape(shapes[0], shape):
                raise misfit("{} and {} have no entries in common", shapes[0], shape)
        return self.table(shapes[0], lambda *ij: operation(*(at(each, ij) for each in operands)))

    def identity(self, axis: t.Axis) -> t.Expr:
        return t.Named("I", self.table(t.Shape(axis, axis), kronecker))

    def shaped(self, expr: t.Expr, shape: t.Shape) -> t.Expr:
        """A bare 0 takes any shape."""
        if expr == t.ZERO and shape.axes:
            return t.Named("0", self.table(shape, lambda *_: t.ZERO))
        return expr

    def add(self, terms: Sequence[t.Expr], spreading: bool = False) -> t.Expr:
        """If `spreading`, a number is added to each entry of a vector."""
        shape = next((term.shape for term in terms if term.shape.axes), t.SCALAR)
        fitted = []
        for term in terms:
            term = self.shaped(t.ZERO if shape.axes and term == t.Negate(t.ZERO) else term, shape)
            if (
                shape.axes
                and not term.shape.axes
                and ((spreading and not shape.axes[1:]) or _spreads(term, terms))
            ):
                ones = t.Named(r"\mathbf{1}", self.table(shape, lambda *_: t.ONE))
                term = ones if term == t.ONE else t.Multiply(term, ones)
            if shape.axes and not term.shape.axes:
                raise misshapen(
                    f"a scalar is added to {describe(shape)}: "
                    r"multiply it by \mathbf{1} or I to say what is meant"
                )
            if not same_shape(shape, term.shape):
                raise misfit("{} and {} cannot be added", shape, term.shape)
            fitted.append(term)
        return t.Add(tuple(fitted)) if len(fitted) > 1 else fitted[0]

    def divide(self, above: t.Expr, below: t.Expr) -> t.Expr:
        return t.Divide(above, scalar(below, "a denominator"))

    def power(self, base: t.Expr, exponent: t.Expr) -> t.Expr:
        if base == t.Constant("e"):
            if len(exponent.shape.axes) == 2:
                raise unsupported(r"e to a matrix is not read")
            return self.entrywise(lambda x: t.Apply("exp", (x,)), exponent)
        if not base.shape.axes:
            return t.Power(base, scalar(exponent, "an exponent"))
        times = constant(exponent)
        if not _is_square(base) and _acts_entrywise(base):  # as in tanh^2(z)
            return self.entrywise(lambda x: t.Power(x, scalar(exponent, "an exponent")), base)
        if len(base.shape.axes) == 1:
            raise misshapen(r"a vector has no power: write \|v\|^2, or v \odot v")
        if times is not None and abs(2 * times) == 1:
            square(base, "a root")
            return t.MatrixRoot(base) if times > 0 else t.Inverse(t.MatrixRoot(base))
        if times is None or times.denominator != 1 or abs(times) > MAX_MATRIX_POWER:
            raise unsupported(
                f"a matrix power must be a whole number up to {MAX_MATRIX_POWER}, or ±1/2"
            )
        if times > 0 and not fits(base.shape.rows, base.shape.columns):
            raise misshapen(f"{describe(base.shape)} has no power")
        axis = square(base, "an inverse")
        factor = t.Inverse(base) if times < 0 else base
        return reduce(t.Multiply, [factor] * abs(int(times))) if times else self.identity(axis)

    def compare(self, relation: str, left: t.Expr, right: t.Expr) -> t.Compare:
        if relation in _FLIPPED:
            relation, left, right = _FLIPPED[relation], right, left
        left, right = self.shaped(left, right.shape), self.shaped(right, left.shape)
        is_sized = not all(map(is_open, left.shape.axes + right.shape.axes))  # I may name a number
        if bool(left.shape.axes) != bool(right.shape.axes) and (relation != "=" or not is_sized):
            raise misshapen(f"{describe(left.shape)} is compared with {describe(right.shape)}")
        if not same_shape(left.shape, right.shape):
            raise misfit("the left side is {}, but the right side is {}", left.shape, right.shape)
        if relation.startswith("succ") and len(left.shape.axes) < 2:
            relation = ">" if relation == "succ" else ">="
        elif relation.startswith("succ"):
            square(left, "being definite")
        return t.Compare(relation, left, right)  # type: ignore[arg-type]

    def blocks(self, cells: Sequence[Sequence[t.Expr]]) -> t.Expr:
        if len({len(row) for row in cells}) > 1:
            raise Unreadable("syntax", "the rows of this matrix have different lengths")
        if len(cells) == len(cells[0]) == 1:
            return cells[0][0]
        heights = [_common([c.shape.rows for c in row if c != t.ZERO]) for row in cells]
        columns = zip(*cells, strict=True)
        widths = [_common([c.shape.columns for c in each if c != t.ZERO]) for each in columns]
        fitted = tuple(
            tuple(self.shaped(c, t.Shape(height, w)) for c, w in zip(row, widths, strict=True))
            for row, height in zip(cells, heights, strict=True)
        )
        return t.Blocks(fitted, t.Shape(_stacked(heights), _stacked(widths)))


def _is_square(value: t.Expr) -> bool:
    return value.shape.rows == value.shape.columns


def _acts_entrywise(value: t.Expr) -> bool:
    """Whether it is written as a standard function of an array."""
    if not isinstance(value, t.Named):
        return False
    return value.label.startswith(r"\operatorname") or _acts_entrywise(value.value)


def _spreads(term: t.Expr, terms: Sequence[t.Expr]) -> bool:
    """The 1 of y ⊙ (1 - y), or a vector's own mean or maximum. Beside a square, 1 may be I."""
    arrays = [each for each in terms if each.shape.axes]
    if term in (t.ONE, t.Negate(t.ONE)):
        return not _is_square(arrays[0])
    own = {name for name in t.free_symbols(*arrays) if name.shape == arrays[0].shape}
    totals = (part for part in t.walk(term) if isinstance(part, t.Reduce))
    return len(arrays[0].shape.axes) == 1 and not own.isdisjoint(t.free_symbols(*totals))


def kronecker(left: t.Expr, right: t.Expr) -> t.Expr:
    return indicator(t.Compare("=", left, right))


def indicator(condition: t.Statement) -> t.Expr:
    return t.Cases(((condition, t.ONE),), t.ZERO)


def connect(connective: str, parts: Sequence[t.Statement]) -> t.Statement:
    return parts[0] if len(parts) == 1 else t.Connect(connective, tuple(parts))  # type: ignore[arg-type]


def _common(axes: list[t.Axis | None]) -> t.Axis | None:
    if not all(fits(axes[0], axis) for axis in axes):
        raise unsupported("the blocks of this matrix do not line up")
    return axes[0] if axes else None


def _stacked(axes: list[t.Axis | None]) -> t.Axis | None:
    if len(axes) == 1:
        return axes[0]
    if any(axis and is_open(axis) for axis in axes):
        raise unsupported("nothing here tells the size of a block")
    sizes = tuple(length(axis) if axis else number(1) for axis in axes)
    return t.Axis(t.ONE, simplified(t.Add(sizes)))
