"""The sampler alone, on true claims and their false twins."""

from pathlib import Path

import pytest

from derivations.checker.sampler.trial import sample
from tests.support import claim, pairs


@pytest.mark.parametrize(("kind", "givens", "latex"), pairs(Path(__file__).with_name("pairs.txt")))
def test_pair(kind, givens, latex):
    trial = sample(claim(givens, latex))
    assert trial.outcome == ("refuted" if kind == "-" else "holds"), trial
    assert kind == "-" or bool(trial.undefined) == (kind == "?"), trial
