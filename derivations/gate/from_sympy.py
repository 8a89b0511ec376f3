"""Reads a SymPy result back into the typed tree, so that the prover can hold it to the page."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import OUTCOME, symbol_of
from derivations.checker.tree.constructors import Algebra, at, kronecker, multiply, transpose
from derivations.checker.tree.errors import Unreadable
from derivations.checker.tree.nodes import ONE, ZERO, Expr
from derivations.checker.tree.sizes import same_shape
from derivations.gate.calculus import DerivativeOf, Hessian, Mean, MeanMatrix
from derivations.gate.errors import Mismatch
from derivations.gate.to_sympy import Vocabulary

FIRST_SERIAL = 1_000_000  # far above those of a page, so that nothing is captured
CONSTANTS: dict[Any, Expr] = {
    sympy.pi: tree.Constant("pi"),
    sympy.E: tree.Constant("e"),
    sympy.oo: tree.Constant("infinity"),
    -sympy.oo: tree.Negate(tree.Constant("infinity")),
}
FUNCTIONS = {
    **{
        getattr(sympy, name): name
        for name in ("exp", "log", "sign", "sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    sympy.Abs: "abs",
    sympy.floor: "floor",
    sympy.ceiling: "ceil",
    sympy.atan: "arctan",
    sympy.erf: "erf",
    sympy.gamma: "gamma",
    sympy.factorial: "factorial",
    sympy.binomial: "binomial",
    sympy.Max: "max",
    sympy.Min: "min",
}
RELATIONS: dict[str, Any] = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
SIDES: dict[str, Any] = {"+": "above", "-": "below", "+-": "both"}


def read_back(result: Any, vocabulary: Vocabulary, shape: tree.Shape) -> Expr:
    """`shape` is that of the page's line. A `Lambda` gives its entries."""
    reader = SympyReader(vocabulary, vocabulary.meanings)
    is_by_entry = isinstance(result, sympy.Lambda)
    if is_by_entry and len(result.variables) != len(shape.axes):
        raise Mismatch(f"its Lambda needs {len(shape.axes)} indices, one for each axis of the line")

    def entry(*indices: Expr) -> Expr:
        return reader.given(dict(zip(result.variables, indices, strict=True))).scalar(result.expr)

    try:
        return reader.algebra.table(shape, entry) if is_by_entry else reader.read(result)
    except Unreadable as error:
        raise Mismatch(f"in its result, {error.message}") from None


@dataclass(frozen=True)
class SympyReader:
    vocabulary: Vocabulary
    meanings: Mapping[Any, Expr]
    nudges: tuple[tuple[Any, tuple[Expr, ...], Expr], ...] = ()  # base, indices, by how much
    algebra: Algebra = field(default_factory=lambda: Algebra(FIRST_SERIAL))

    def given(self, meanings: Mapping[Any, Expr]) -> SympyReader:
        return replace(self, meanings={**self.meanings, **meanings})

    def read(self, value: Any) -> Expr:
        if isinstance(value, sympy.MatrixBase):
            return self._blocks(value, value.tolist())
        if isinstance(value, int | float):
            value = sympy.sympify(value)
        if not isinstance(value, sympy.Basic):
            raise Mismatch(f"it returns {type(value).__name__}, not a SymPy expression")
        if value in CONSTANTS:
            return CONSTANTS[value]
        if type(value) in FUNCTIONS:
            return tree.Apply(FUNCTIONS[type(value)], tuple(map(self.scalar, value.args)))
        match value:
            case sympy.Rational() | sympy.Float():
                return tree.Number(Fraction(str(value)))
            case sympy.Symbol() | sympy.MatrixSymbol():
                return _drawn(self._meaning(value))
            case sympy.Indexed():
                return self._indexed(value)
            case sympy.Add():
                return self.algebra.add([*map(self.read, value.args)])
            case sympy.Mul():
                return reduce(multiply, map(self.read, value.args))
            case sympy.Pow() | sympy.MatPow():
                return self._power(self.read(value.base), value.exp)
            case sympy.re() | sympy.conjugate() | sympy.UnevaluatedExpr():  # all numbers are real
                return self.read(value.args[0])
            case sympy.im():
                return multiply(ZERO, self.read(value.args[0]))
            case sympy.KroneckerDelta():
                return _delta(*((self.scalar(side),) for side in value.args[:2]))
            case sympy.Heaviside():
                return self.read(value.rewrite(sympy.Piecewise))
            case sympy.Piecewise():
                return self._cases(value)
            case AppliedUndef():
                return self._call(value.func, *map(self.read, value.args))
        return self._binder(value)

    def _binder(self, value: Any) -> Expr:
        match value:
            case sympy.Sum() | sympy.Product() | sympy.Integral():
                return self._over(type(value), value.function, value.limits)
            case sympy.Derivative():
                return self._derivative(value.expr, value.variables)
            case Mean() | MeanMatrix():
                outcome = self._fresh(OUTCOME.name)
                body = tree.substitute(self.read(value.args[0]), {OUTCOME: outcome})
                return tree.Expectation(outcome, body)
            case sympy.Subs():
                points = zip(value.variables, map(self.read, value.point), strict=True)
                return self.given(dict(points)).read(value.expr)
            case sympy.Limit():
                body, name, point, direction = value.args
                variable = self._fresh(name)
                side = SIDES["+-" if point.is_infinite else str(direction)]
                inside = self.given({name: variable}).scalar(body)
                return tree.Limit(variable, self.scalar(point), side, inside)
        return self._matrix(value)

    def scalar(self, value: Any) -> Expr:
        result = self.read(value)
        if result.shape.axes:
            raise Mismatch(f"`{value}` is not a scalar")
        return result

    def _matrix(self, value: Any) -> Expr:
        entrywise = self.algebra.entrywise
        match value:
            case sympy.Identity():
                return self.algebra.table(self._shape(value), lambda *ij: _delta(ij[:1], ij[1:]))
            case sympy.ZeroMatrix():
                return self.algebra.table(self._shape(value), lambda *_: ZERO)
            case sympy.OneMatrix():
                return self.algebra.table(self._shape(value), lambda *_: ONE)
            case sympy.BlockMatrix():
                return self._blocks(value, value.blocks.tolist())
            case sympy.Transpose() | sympy.Adjoint():
                return transpose(self.read(value.arg))
            case sympy.Determinant():
                matrix = self.read(value.arg)
                return tree.Determinant(matrix) if matrix.shape.axes else matrix
            case sympy.Trace():
                matrix = self.read(value.arg)
                return self.algebra.total(
                    tree.Shape(matrix.shape.rows), lambda *i: at(matrix, i * 2)
                )
            case sympy.DiagMatrix():
                vector = self.read(value.args[0])
                return self.algebra.table(
                    tree.Shape(*vector.shape.axes * 2),
                    lambda *ij: multiply(_delta(ij[:1], ij[1:]), at(vector, ij[:1])),
                )
            case sympy.HadamardProduct():
                return entrywise(lambda *xs: reduce(multiply, xs), *map(self.read, value.args))
            case sympy.HadamardPower() if not value.exp.is_Matrix:
                return entrywise(lambda x: self._power(x, value.exp), self.read(value.base))
            case ElementwiseApplyFunction():
                (name,), body = value.function.args
                return entrywise(
                    lambda x: self.given({name: x}).scalar(body), self.read(value.expr)
                )
            case MatrixElement():
                matrix = self.read(value.parent)
                return at(matrix, self._place(value, matrix.shape))
            case DerivativeOf():
                function, point = value.args[0].func, self.read(value.args[0].args[0])
                variable = self._fresh("x", point.shape)
                body = self._call(function, variable)
                if isinstance(value, Hessian):
                    outer = self._fresh("x", point.shape)
                    variable, body = outer, tree.Derivative(variable, body, outer)
                return tree.Derivative(variable, body, point)
        raise Mismatch(f"its result holds {type(value).__name__}, which cannot be read: {value}")

    def _meaning(self, name: Any) -> Expr:
        if name not in self.meanings:
            raise Mismatch(f"its result holds `{name}`, which is not one of its parameters")
        return self.meanings[name]

    def _fresh(self, name: Any, shape: tree.Shape = tree.SCALAR) -> tree.Symbol:
        return self.algebra.symbol(getattr(name, "name", name), shape)

    def _shape(self, matrix: Any) -> tree.Shape:
        def axis(length: sympy.Expr) -> tree.Axis | None:
            if length == 1:
                return None
            return self.vocabulary.axes.get(length) or tree.Axis(ONE, self.scalar(length))

        return tree.Shape(*map(axis, matrix.shape))

    def _place(self, element: MatrixElement, shape: tree.Shape) -> list[Expr]:
        """The indices of an entry, which SymPy counts from 0."""
        places = ((element.i, shape.rows), (element.j, shape.columns))
        return [self.scalar(i + self.vocabulary.size(axis.first)) for i, axis in places if axis]

    def _blocks(self, matrix: Any, rows: list[list[Any]]) -> Expr:
        cells = tuple(tuple(map(self.read, row)) for row in rows)
        shape = self._shape(matrix)
        return tree.Blocks(cells, shape) if shape.axes else cells[0][0]

    def _indexed(self, value: sympy.Indexed) -> Expr:
        whole, indices = self._meaning(value.base), tuple(map(self.scalar, value.indices))
        members = len(whole.family) if isinstance(whole, tree.Symbol) else 0
        nudges = [(place, amount) for base, place, amount in self.nudges if base == value.base]
        is_whole_member = len(indices) == members and not nudges
        if len(indices) != members + len(whole.shape.axes) and not is_whole_member:
            raise Mismatch(f"`{value}` needs {members + len(whole.shape.axes)} indices")
        if members and isinstance(whole, tree.Symbol):
            whole = tree.Member(whole, indices[:members])
        whole = _drawn(whole)
        if is_whole_member:
            return whole
        moves = (multiply(amount, _delta(indices, place)) for place, amount in nudges)
        return self.algebra.add([at(whole, indices[members:]), *moves])

    def _call(self, name: Any, *arguments: Expr) -> Expr:
        function = self._meaning(name)
        assert isinstance(function, tree.Symbol)
        shapes, declared = [argument.shape for argument in arguments], function.parameters
        if len(shapes) != len(declared) or not all(map(same_shape, shapes, declared)):
            raise Mismatch(f"the arguments of `{name}` do not fit its declaration")
        return tree.Call(function, arguments)

    def _power(self, base: Expr, exponent: sympy.Expr) -> Expr:
        """SymPy writes quotients, roots and inverses as powers."""
        if base.shape.axes:
            if not exponent.is_Integer or exponent == 0:
                raise Mismatch(f"a matrix to the power {exponent} cannot be read")
            factor = tree.Inverse(base) if exponent < 0 else base
            return reduce(multiply, [factor] * abs(int(exponent)))
        if exponent.is_Rational and exponent < 0:
            return tree.Divide(ONE, self._power(base, -exponent))
        if exponent.is_Rational and exponent.q == 2:
            return self._power(tree.Apply("sqrt", (base,)), 2 * exponent)
        return base if exponent == 1 else tree.Power(base, self.scalar(exponent))

    def _cases(self, value: sympy.Piecewise) -> Expr:
        branches = [(condition, self.scalar(piece)) for piece, condition in value.args]
        otherwise = branches.pop()[1] if branches[-1][0] == sympy.true else None
        return tree.Cases(tuple((self._condition(c), piece) for c, piece in branches), otherwise)

    def _condition(self, value: Any) -> tree.Statement:
        if isinstance(value, sympy.Rel):
            sides = self.scalar(value.lhs), self.scalar(value.rhs)
            return tree.Compare(RELATIONS[value.rel_op], *sides)
        if isinstance(value, sympy.And | sympy.Or):
            parts = tuple(map(self._condition, value.args))
            return tree.Connect("and" if isinstance(value, sympy.And) else "or", parts)
        raise Mismatch(f"the condition `{value}` cannot be read")

    def _over(self, kind: Any, body: Any, limits: tuple[Any, ...]) -> Expr:
        """A sum, product or integral. SymPy lists the outermost limits last."""
        if not limits:
            return self.read(body) if kind is sympy.Sum else self.scalar(body)
        if len(limits[-1]) != 3:
            raise Mismatch("an integral needs both of its bounds")
        name, first, last = limits[-1]
        if kind is sympy.Integral:
            variable = self._fresh(name)
            inside = self.given({name: variable})._over(kind, body, limits[:-1])
            return tree.Integral(variable, self.scalar(first), self.scalar(last), inside)
        if len(limits) > 1:
            body = kind(body, *limits[:-1])
        if shift := self._shift(name, body):
            shifted = name.as_dummy()
            body, name = body.xreplace({name: shifted - shift}), shifted
            first, last = first + shift, last + shift
        index = self.algebra.index(tree.Axis(self.scalar(first), self.scalar(last)), name.name)
        inside = self.given({name: index})._over(kind, body, ())
        return tree.Reduce("sum" if kind is sympy.Sum else "product", index, inside)

    def _shift(self, name: sympy.Symbol, body: Any) -> int:
        """SymPy spells out a matrix product with sums from 0; the page counts from 1."""
        rebound = any(name in inner.variables for inner in body.atoms(sympy.Sum, sympy.Product))
        counts_entries = any(name in (e.i, e.j) for e in body.atoms(MatrixElement))
        from_one = all(axis.first == ONE for axis in self.vocabulary.axes.values())
        return int(counts_entries and from_one and not rebound)

    def _derivative(self, body: Any, names: tuple[Any, ...]) -> Expr:
        if not names:
            return self.read(body)
        name = names[-1]
        if isinstance(name, sympy.Indexed):
            amount = self._fresh("t")
            nudge = (name.base, tuple(map(self.scalar, name.indices)), amount)
            inside = replace(self, nudges=(*self.nudges, nudge))._derivative(body, names[:-1])
            return tree.Derivative(amount, inside, ZERO)
        element, name = (name, name.parent) if isinstance(name, MatrixElement) else (None, name)
        point = self._meaning(name)
        variable = self._fresh(name, point.shape)
        inside = self.given({name: variable})._derivative(body, names[:-1])
        derivative = tree.Derivative(variable, inside, point)
        if element is not None and inside.shape.axes:
            raise Mismatch(f"only a scalar can be differentiated by `{element}`")
        if element is not None:
            return at(derivative, self._place(element, point.shape))
        if not inside.shape.axes or not point.shape.axes:
            return derivative
        if inside.shape.columns or point.shape.columns:
            raise Mismatch(f"the derivative of `{body}` by `{name}` is not a matrix")
        return tree.Transpose(derivative)  # SymPy gives a row to each entry of the variable


def _drawn(name: Expr) -> Expr:
    """A random name stands for its value at an outcome."""
    if isinstance(name, tree.Symbol | tree.Member) and symbol_of(name).random:
        return tree.Draw(name, OUTCOME)
    return name


def _delta(left: tuple[Expr, ...], right: tuple[Expr, ...]) -> Expr:
    """1 where the indices agree, and 0 elsewhere."""
    return reduce(multiply, map(kronecker, left, right)) if left else ONE
