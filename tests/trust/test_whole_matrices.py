"""Random claims about whole matrices and optima, against the independent evaluator and a grid."""

import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from derivations import check_text
from derivations.checker.prover.prove import prove
from derivations.checker.sampler.trial import sample
from tests.support import claim
from tests.trust.reference import Evaluator, precisely

GIVENS = [r"n \in \mathbb{N}", r"A, S, Q \in \mathbb{R}^{n \times n}", r"S \succ 0", "Q^T Q = I"]
FACTORS = ["A", "A^T", "S", "S^{-1}", "S^{1/2}", "Q", "Q^T"]
# Each holds for all <> and [], and is only sometimes true once a mutation has changed it.
LAWS = [
    r"\operatorname{tr}(<> [] Q Q^T) = \operatorname{tr}([] <>)",
    r"\det(I + <> []) = \det(I + [] <>)",
    r"(<> [])^T S^{1/2} S^{1/2} <> [] \succeq 0",
    r"\lambda_{\max}(Q^T (<> + (<>)^T) Q) = \lambda_{\max}(<> + (<>)^T)",
    r"<> S^{-1/2} S S^{-1/2} [] = <> []",
]
TURN = np.array([[2, -1, 2], [2, 2, -1], [-1, 2, 2]])  # three times a rotation


def holds(statement):
    draw = np.random.default_rng(0)
    a, b = draw.integers(-4, 5, (2, 3, 3))
    arrays = {"A": a, "S": b.T @ b + np.eye(3, dtype=int), "Q": TURN}
    with precisely():
        values = {name: array.astype(object) * Decimal(1) for name, array in arrays.items()}
        values |= {"n": Decimal(3), "Q": values["Q"] / 3}
        return Evaluator(lambda _, symbol, __: values[symbol.name]).holds(statement)


def is_proved(found):
    proof = prove(found, briefly=True)
    return proof.proved and not proof.missing


@pytest.mark.parametrize("seed", range(10))
def test_a_law_of_matrices_is_proved_and_a_false_mutant_is_not(seed):
    draw, law = random.Random(seed), LAWS[seed % len(LAWS)]
    first, second, stray = draw.sample(FACTORS, 3)
    true, mutant = (
        claim(GIVENS, each.replace("<>", first).replace("[]", second))
        for each in (
            law,
            law.replace("<>", f"{stray} <>", 1).replace("(<>)^T", f"({stray} <>)^T", 1),
        )
    )
    assert holds(true.statement) and is_proved(true)
    assert holds(mutant.statement) or not is_proved(mutant)


@pytest.mark.parametrize("seed", range(6))
def test_only_the_least_value_on_a_half_plane_is_accepted(seed):
    draw = random.Random(seed)
    a, b, p, q = (draw.randint(1, 4) for _ in range(4))
    c = draw.choice([-3, 2, 5])
    least = Fraction(max(c, 0) ** 2) / (Fraction(p * p, a) + Fraction(q * q, b))
    x, y = np.meshgrid(*[np.linspace(-6, 6, 601)] * 2)
    on_the_grid = (a * x**2 + b * y**2)[p * x + q * y >= c].min()
    assert on_the_grid == pytest.approx(float(least), rel=0.03, abs=1e-9)
    problem = rf"\min_{{x, y : {p} x + {q} y \ge {c}}} {a} x^2 + {b} y^2"
    right, wrong = (
        claim([r"x, y \in \mathbb{R}"], rf"{problem} = \frac{{{v.numerator}}}{{{v.denominator}}}")
        for v in (least, least + draw.choice([-1, 1]))
    )
    assert is_proved(right) and not is_proved(wrong)
    assert [sample(right).outcome, sample(wrong).outcome] == ["holds", "refuted"]


@pytest.mark.parametrize(
    "value",
    [
        r"\min_{t \in \mathbb{R}} \{ t^2 \text{ s.t. } t \ge 2 \}",
        r"\lambda_{\max}(\begin{pmatrix} 3 & 1 \\ 1 & 3 \end{pmatrix})",
        r"\operatorname{tr}((\operatorname{diag}((1, 9)))^{1/2})",
    ],
)
def test_a_relation_that_is_planted_beside_one_of_them_is_not_missed(value):
    page = rf"$$\begin{{aligned}} 2 + 2 &= {value} %s \\ &= 4 \end{{aligned}}$$"
    true, false = ({s.verdict for s in check_text(page % more).steps} for more in ("", "+ 1"))
    assert (true, false) == ({"proved"}, {"refuted"})
