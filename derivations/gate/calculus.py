"""What SymPy lacks, for `symbolic.py`: abstract gradients and Hessians, and expectations."""

from typing import Any

from sympy import Expr, FunctionClass, MatrixExpr
from sympy.matrices.expressions.matexpr import MatrixElement


class DerivativeOf(MatrixExpr):
    """Of the function in its one argument, f(x), at that x."""

    def _entry(self, row: Expr, column: Expr, **_: Any) -> Expr:
        return MatrixElement(self, row, column)

    def _eval_derivative(self, variable: Expr) -> MatrixExpr:
        if self.has(variable):
            raise NotImplementedError("write Derivative(...), and leave it unevaluated")
        return super()._eval_derivative(variable)


class Gradient(DerivativeOf):
    @property
    def shape(self) -> tuple[Expr, Expr]:
        return self.args[0].args[0].shape


class Hessian(DerivativeOf):
    @property
    def shape(self) -> tuple[Expr, Expr]:
        size = self.args[0].args[0].rows
        return size, size


class Mean(Expr):
    """`sympy.stats` cannot take an `IndexedBase` as random, so the page says what is."""

    is_commutative = True


class MeanMatrix(MatrixExpr):
    @property
    def shape(self) -> tuple[Expr, Expr]:
        return self.args[0].shape

    def _entry(self, row: Expr, column: Expr, **_: Any) -> Expr:
        return MatrixElement(self, row, column)


def expectation(value: Expr) -> Expr:
    return MeanMatrix(value) if isinstance(value, MatrixExpr) else Mean(value)


def gradient(f: FunctionClass, x: MatrixExpr) -> MatrixExpr:
    return Gradient(f(x))


def hessian(f: FunctionClass, x: MatrixExpr) -> MatrixExpr:
    return Hessian(f(x))
