"""Series and integrals, through the prover alone."""

from pathlib import Path

import pytest

from derivations.checker.prover.prove import prove
from tests.support import claim, pairs

CASES = [
    pytest.param(*case.values, id=f"{name}-{case.id}")
    for name in ("series", "integrals")
    for case in pairs(Path(__file__).with_name(f"{name}.txt"))
]


@pytest.mark.parametrize(("kind", "givens", "latex"), CASES)
def test_the_prover_alone(kind, givens, latex):
    proof = prove(claim(givens, latex))
    assert (proof.proved, bool(proof.proved and proof.missing)) == (kind != "-", kind == "?"), proof
