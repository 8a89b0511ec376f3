"""Spectra, optima and layers: the prover alone on every line, and the sampler on a few."""

from pathlib import Path

import pytest

from derivations.checker.prover.prove import prove
from derivations.checker.sampler.trial import sample
from tests.support import claim, pairs

TABLES = ["spectra", "optima", "layers"]
LINES = [
    pytest.param(*line.values, id=f"{name}-{line.id}")
    for name in TABLES
    for line in pairs(Path(__file__).with_name(f"{name}.txt"))
]


@pytest.mark.parametrize(("kind", "givens", "latex"), LINES)
def test_the_prover(kind, givens, latex):
    proof = prove(claim(givens, latex), briefly=kind == "-")
    assert proof.proved == (kind != "-"), proof
    assert kind == "-" or bool(proof.missing) == (kind == "?"), proof.missing


@pytest.mark.parametrize(("kind", "givens", "latex"), LINES[::10])
def test_the_sampler(kind, givens, latex):
    trial = sample(claim(givens, latex), thoroughly=kind == "-")
    assert trial.outcome == ("refuted" if kind == "-" else "holds"), trial
