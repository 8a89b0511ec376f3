"""Functions of random names. Each right one has a twin with a slip that people make."""

import inspect

import numpy as np
import pytest
from sympy import Dummy, IndexedBase, MatrixSymbol, Sum, Symbol

from derivations.gate import numeric, symbolic
from derivations.gate.calculus import expectation
from derivations.gate.chains import chain_of
from derivations.gate.errors import Mismatch
from tests.support import steps

PAIR = [r"Y, Z \text{ random variables}", "S := Y + Z"]
SAMPLE = [r"m \in \mathbb{N}", r"Y_1, \dots, Y_m \text{ i.i.d.}"]
VECTOR = [r"n \in \mathbb{N}", r"z \text{ a random vector in } \mathbb{R}^n"]
COIN = [r"p \in (0, 1)", r"Y \sim \operatorname{Ber}(p)"]
PRODUCT = r"\mathbb{E}[Y S] = \mathbb{E}[Y^2] + \mathbb{E}[Y Z]"
CENTRED = r"S - \mathbb{E}[S] = Y + Z - \mathbb{E}[S] = Y - \mathbb{E}[Y] + Z - \mathbb{E}[Z]"
TOTAL = r"\operatorname{Var}(\sum_{i=1}^m Y_i) = m \operatorname{Var}(Y_1)"
OUTER = r"\mathbb{E}[z z^T] = \operatorname{Cov}(z) + \mathbb{E}[z] \mathbb{E}[z]^T"
i = Dummy("i", integer=True)


def outcomes(module, function, givens, latex):
    chain = chain_of(steps(givens, latex)[-latex.count(" = ") :])
    try:
        return {each.outcome for each in module.compare(function, chain, chain.lines)}
    except Mismatch as mismatch:
        assert "but the page has" in str(mismatch)
        return {"fails"}


def spread(values, chances):
    return chances @ (values - chances @ values) ** 2


def annotated(function, **kinds):
    names = inspect.signature(function).parameters
    function.__annotations__ = {name: kinds.get(name, Symbol) for name in names}
    return function


@pytest.mark.parametrize(
    ("givens", "latex", "right", "wrong"),
    [
        (PAIR, PRODUCT, lambda Y, S, chances: chances @ (Y * S), lambda Y, S: np.mean(Y * S)),
        (PAIR, CENTRED, lambda S, chances: S - chances @ S, lambda Y, chances: Y - chances @ Y),
        (
            SAMPLE,
            TOTAL,
            lambda Ys, chances: spread(Ys.sum(axis=1), chances),
            lambda Ys, m, chances: spread(m * Ys[:, 0], chances),
        ),
        (VECTOR, OUTER, lambda z, chances: z.T * chances @ z, lambda z: z.T @ z),
        (COIN, r"\mathbb{E}[Y] = p", lambda Y, chances: chances @ Y, lambda Y: Y.mean()),
    ],
)
def test_numeric(givens, latex, right, wrong):
    assert outcomes(numeric, right, givens, latex) == {"agrees"}
    assert outcomes(numeric, wrong, givens, latex) == {"fails"}


@pytest.mark.parametrize(
    ("givens", "latex", "right", "wrong"),
    [
        (PAIR, PRODUCT, lambda Y, S: expectation(Y * S), lambda Y, S: Y * S),
        (
            PAIR,
            PRODUCT,
            lambda Y, Z: expectation(Y * (Y + Z)),
            lambda Y, S: expectation(Y) * expectation(S),
        ),
        (PAIR, CENTRED, lambda S: S - expectation(S), lambda S: expectation(S - expectation(S))),
        (
            SAMPLE,
            TOTAL,
            lambda Ys, m: expectation(Sum(Ys[i] - expectation(Ys[i]), (i, 1, m)) ** 2),
            lambda Ys, m: expectation(Sum(Ys[i], (i, 1, m)) ** 2),
        ),
        (VECTOR, OUTER, lambda z: expectation(z * z.T), lambda z: expectation(z) * z.T),
    ],
)
def test_symbolic(givens, latex, right, wrong):
    right, wrong = (annotated(each, Ys=IndexedBase, z=MatrixSymbol) for each in (right, wrong))
    assert outcomes(symbolic, right, givens, latex) == {"agrees"}
    assert outcomes(symbolic, wrong, givens, latex) == {"fails"}


def test_a_gaussian_cannot_be_listed():
    chain = chain_of(steps([r"Y \sim \mathcal{N}(1, 1)"], r"\mathbb{E}[Y] = 1")[-1:])
    with pytest.raises(Mismatch, match="endless values"):
        numeric.compare(lambda Y, chances: chances @ Y, chain, chain.lines)
