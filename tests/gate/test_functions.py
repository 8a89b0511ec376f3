"""Each function is paired with the same one made 0.1% larger, which must fail."""

import inspect

import numpy as np
import pytest
import sympy as sp
from sympy import FunctionClass, IndexedBase, MatrixSymbol, Symbol

from derivations.gate import numeric, symbolic
from derivations.gate.calculus import gradient, hessian
from derivations.gate.chains import chain_of
from derivations.gate.errors import Mismatch
from tests.support import steps

GIVENS = [
    r"m, n \in \mathbb{N}",
    r"x, v \in \mathbb{R}^n",
    r"w \in \mathbb{R}^{\{0, \dots, n\}}",
    r"A \in \mathbb{R}^{n \times n}",
    r"X \in \mathbb{R}^{m \times n}",
    r"u^{(i)} \in \mathbb{R}^n",
    r"j, l \in \{1, \dots, n\}",
    r"t \in \mathbb{R}",
    r"s > 0",
    r"f : \mathbb{R}^n \to \mathbb{R}",
    r"\det A \ne 0",
]
i, k = sp.symbols("i k", integer=True, cls=sp.Dummy)
h = sp.Dummy("h", real=True)
CASES = {}


def case(latex, numeric_function):
    def register(symbolic_function):
        CASES[symbolic_function.__name__] = (latex, symbolic_function, numeric_function)

    return register


@case(r"\frac{d}{dt} \frac{1}{1 + e^{-t}} = \frac{e^{-t}}{(1 + e^{-t})^2}",
      lambda t: 0.25 / np.cosh(t / 2) ** 2)  # fmt: skip
def quotient(t: Symbol):
    return sp.diff(1 / (1 + sp.exp(-t)), t)


@case(r"\frac{d}{ds} \sqrt{s} = \frac{1}{2 \sqrt{s}}", lambda s: 0.5 / np.sqrt(s))
def root(s: Symbol):
    return sp.sqrt(s).diff(s)


@case(r"\frac{\partial}{\partial x_j} x^T x = 2 x_j", lambda x: 2 * x)
def delta(x: IndexedBase, n: Symbol, j: Symbol):
    return sp.Sum(x[k] ** 2, (k, 1, n)).diff(x[j])


@case(r"\frac{\partial}{\partial x_j} x^T v = v_j", lambda v, j: v[j - 1])
def unevaluated(x: IndexedBase, v: IndexedBase, n: Symbol, j: Symbol):
    return sp.Derivative(sp.Sum(x[k] * v[k], (k, 1, n)), x[j])


@case(r"(A^T)_{lj} = A_{jl}", lambda A: A)
def two_free_indices(A: IndexedBase, j: Symbol, l: Symbol):  # noqa: E741
    return A[j, l]


@case(r"w^T w = \sum_{k=0}^n w_k^2", lambda w: w @ w)
def counted_from_zero(w: MatrixSymbol):
    return (w.T * w)[0, 0]


@case(r"x^T v = \sum_{k=1}^n x_k v_k", lambda x, v: x @ v)
def matrix_element(x: MatrixSymbol, v: MatrixSymbol):
    return (x.T * v)[0, 0]


@case(r"\sum_{i=1}^m 2 u^{(i)} = 2 \sum_{i=1}^m u^{(i)}", lambda us: 2 * us.sum(axis=0))
def family(us: IndexedBase, m: Symbol):
    return sp.Lambda(k, sp.Sum(2 * us[i, k], (i, 1, m)))


@case(r"\prod_{k=1}^n e^{x_k} = \exp \sum_{k=1}^n x_k", lambda x: np.exp(x).prod())
def product(x: IndexedBase, n: Symbol):
    return sp.Product(sp.exp(x[k]), (k, 1, n))


@case(r"\nabla_x \|X x\|^2 = 2 X^T X x", lambda X, x: 2 * X.T @ X @ x)
def matrix_gradient(X: MatrixSymbol, x: MatrixSymbol):
    return (x.T * X.T * X * x).diff(x)


@case(r"\nabla_x (x^T A x) = (A + A^T) x", lambda A, x: (A + A.T) @ x)
def unevaluated_gradient(A: MatrixSymbol, x: MatrixSymbol):
    return sp.Derivative(sp.Trace(x.T * A * x), x)


@case(r"\operatorname{tr}(A + s I) = \operatorname{tr} A + s n", lambda A, s, n: A.trace() + s * n)
def trace(A: MatrixSymbol, s: Symbol, n: Symbol):
    return sp.Trace(A + s * sp.Identity(n))


@case(r"A x = v \iff x = A^{-1} v", lambda A, v: np.linalg.solve(A, v))
def solution(A: MatrixSymbol, v: MatrixSymbol):
    return A.inv() * v


@case(r"2 t - s = 0 \iff 2 t = s", lambda t, s: 2 * t - s)
def left_side(t: Symbol, s: Symbol):
    return 2 * t - s


@case(r"\arg\min_t (t - s)^2 = \arg\max_t -(t - s)^2", lambda t, s: (t - s) ** 2)
def objective(t: Symbol, s: Symbol):
    return sp.expand((t - s) ** 2)


@case(r"t^2 + 2 t + 1 = (t + 1)^2 \ge 0", lambda t: (t + 1) ** 2)
def inequality(t: Symbol):
    return sp.factor(t**2 + 2 * t + 1)


@case(r"\max(t, -t) = |t|", lambda t: abs(t))
def piecewise(t: Symbol):
    return sp.Piecewise((t, t > 0), (-t, True))


@case(r"\int_0^s t \, dt = \frac{s^2}{2}", lambda s: s * s / 2)
def integral(s: Symbol):
    return sp.Integral(h, (h, 0, s))


@case(r"\lim_{h \to 0} \frac{(t + h)^2 - t^2}{h} = 2 t", lambda t: 2 * t)
def limit(t: Symbol):
    return sp.Limit(((t + h) ** 2 - t**2) / h, h, 0, "+-")


@case(r"\frac{d}{dt} f(x + t v) = \nabla f(x + t v)^T v",
      lambda f, x, t, v: f.gradient(x + t * v) @ v)  # fmt: skip
def directional(f: FunctionClass, x: MatrixSymbol, t: Symbol, v: MatrixSymbol):
    return sp.Subs(sp.Derivative(f(x + h * v), h), h, t)


@case(r"\nabla^2 f(x) (2 \nabla f(v)) = 2 \nabla^2 f(x) \nabla f(v)",
      lambda f, x, v: 2 * f.hessian(x) @ f.gradient(v))  # fmt: skip
def abstract(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol):
    return 2 * hessian(f, x) * gradient(f, v)


def outcomes(module, function, latex):
    chain = chain_of([step for step in steps(GIVENS, latex) if step.claim or step.problem])
    try:
        return {each.outcome for each in module.compare(function, chain, chain.lines)}
    except Mismatch as mismatch:
        print(mismatch)
        return {"fails"}


@case(r"f(u^{(1)}) + f(u^{(1)}) = 2 f(u^{(1)})", lambda f, us: 2 * f(us[0]))
def whole_member(f: FunctionClass, us: IndexedBase):
    return 2 * f(us[1])


def planted(function, factor):
    def wrong(**arguments):
        value = function(**arguments)
        if isinstance(value, sp.Lambda):
            return sp.Lambda(value.signature, value.expr * factor)
        return value * factor

    wrong.__signature__ = inspect.signature(function)
    return wrong


@pytest.mark.parametrize("name", CASES)
def test_symbolic(name):
    latex, function, _ = CASES[name]
    assert outcomes(symbolic, function, latex) == {"agrees"}
    assert outcomes(symbolic, planted(function, sp.Rational(1001, 1000)), latex) == {"fails"}


@pytest.mark.parametrize("name", CASES)
def test_numeric(name):
    latex, _, function = CASES[name]
    assert outcomes(numeric, function, latex) == {"agrees"}
    assert outcomes(numeric, planted(function, 1.001), latex) == {"fails"}


def test_rounding_errors_agree_with_zero_but_a_small_error_does_not():
    latex = r"A A^{-1} v - v = 0"
    assert outcomes(numeric, lambda A, v: A @ np.linalg.solve(A, v) - v, latex) == {"agrees"}
    assert outcomes(numeric, lambda v: 0.001 * v, latex) == {"fails"}


def test_each_line_is_compared():
    assert outcomes(numeric, lambda t: 2 * t, "t + t = 2 t = 3 t") == {"agrees", "fails"}


def test_an_array_of_another_shape_is_not_broadcast():
    assert outcomes(numeric, lambda x: 2 * x[:, None], "x + x = 2 x") == {"fails"}


def captured(x: IndexedBase, n: Symbol, j: Symbol):
    return sp.Sum(x[j] ** 2, (j, 1, n)).diff(x[j])


def stray(j: Symbol):
    return Symbol("q") + j


def misspelled(theta: IndexedBase): ...


def mistyped(x: Symbol): ...


def misindexed(x: IndexedBase, j: Symbol):
    return x[j, j]


def silent(): ...


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (captured, "but the page has"),
        (stray, "`q`, which is not one of its parameters"),
        (misspelled, "`theta` is none of the names in scope: m, n, x, v"),
        (mistyped, "annotate `x` as IndexedBase or MatrixSymbol"),
        (misindexed, "needs 1 ind"),
        (silent, "it returns NoneType"),
    ],
)
def test_a_mistake_in_symbolic_is_explained(function, message):
    chain = chain_of(steps(GIVENS, r"\frac{\partial}{\partial x_j} x^T x = 2 x_j")[-1:])
    with pytest.raises(Mismatch, match=message):
        symbolic.compare(function, chain, chain.lines)
