"""Means and laws: the prover alone and the sampler alone, on true claims and their false twins."""

from pathlib import Path

import pytest

from derivations.checker.prover.prove import prove
from derivations.checker.sampler.trial import sample
from tests.support import claim, pairs


@pytest.mark.parametrize(("kind", "givens", "latex"), pairs(Path(__file__).with_name("pairs.txt")))
def test_pair(kind, givens, latex):
    found = claim(givens, latex)
    proof, trial = prove(found), sample(found)
    if kind == "-":
        assert not proof.proved, proof
        assert trial.outcome == "refuted", trial
    else:
        assert proof.proved and not proof.missing, proof
        assert trial.outcome == "holds" and not trial.undefined, trial
