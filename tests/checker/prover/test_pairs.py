"""The prover alone, with no sampler to save it, on true claims and their false twins."""

from pathlib import Path

import pytest

from derivations.checker.prover.prove import prove
from tests.support import claim, pairs


@pytest.mark.parametrize(("kind", "givens", "latex"), pairs(Path(__file__).with_name("pairs.txt")))
def test_pair(kind, givens, latex):
    proof = prove(claim(givens, latex))
    if kind == "-":
        assert not proof.proved, proof
    else:
        assert proof.proved, proof
        assert bool(proof.missing) == (kind == "?"), proof.missing


def test_a_proof_names_only_the_assumptions_it_needs():
    givens = [r"x \in \mathbb{R}", r"y \in \mathbb{R}", "x > y", "y > 1", "x < 9"]
    assert prove(claim(givens, "x > 1")).assumes == ("x > y", "y > 1")
    assert prove(claim(givens, "x + x = 2x")).assumes == ()


@pytest.mark.parametrize(
    ("latex", "theorems"),
    [
        (r"(u - v)^T (u - v) \ge 0", ()),
        (r"e^x u^T v \le e^x \|u\| \|v\|", ("cauchy-schwarz",)),
        (r"e^x + u^T v \ge 1 + x + u^T v", ("tangent-bounds",)),
        (r"\int_{-\infty}^\infty e^{-t^2} dt = \sqrt{\pi}", ("gaussian-integral",)),
        (r"\lim_{t \to 0} \frac{\sin t}{t} = 1", ("taylor",)),
        (r"\left(\sum_{i=1}^n u_i\right)^2 \le n \sum_{i=1}^n u_i^2", ("jensen",)),
    ],
)
def test_a_proof_names_only_the_theorems_it_needs(latex, theorems):
    givens = [r"n \in \mathbb{N}", r"u, v \in \mathbb{R}^n", r"x \in \mathbb{R}"]
    proof = prove(claim(givens, latex))
    assert proof.proved
    assert proof.theorems == theorems


def test_contradictory_givens_prove_nothing():
    proof = prove(claim(["x > 1", "x < 0"], "x + 1 = x"))
    assert proof.vacuous
    assert not proof.proved


@pytest.mark.parametrize("latex", ["9^{9^9} = 1", "(x + y + 1)^{200} = 1", r"e^{10^8 x} = x"])
def test_huge_claims_are_given_up(latex):
    assert not prove(claim([r"x \in \mathbb{R}", r"y \in \mathbb{R}"], latex)).proved
