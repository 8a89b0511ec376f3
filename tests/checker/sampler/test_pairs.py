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


CONVEX = r"""\forall a, b \in \mathbb{R}^n,\ \tau \in [0, 1] :
    f(a + \tau (b - a)) \le f(a) + \tau (f(b) - f(a))"""


@pytest.mark.parametrize(("point", "outcome"), [("x", "holds"), ("2 x", "refuted")])
def test_a_thorough_trial_reaches_further_and_raises_no_false_alarm(point, outcome):
    givens = [
        r"n \in \mathbb{N}",
        r"x, z \in \mathbb{R}^n",
        r"f : \mathbb{R}^n \to \mathbb{R}",
        r"\lambda \in (0, 1]",
        CONVEX,
    ]
    latex = rf"f(z) < f(x) \implies f(x) + \lambda (f(z) - f(x)) < f({point})"
    assert sample(claim(givens, latex), thoroughly=True).outcome == outcome


@pytest.mark.parametrize(
    "latex",
    [r"\max_w e^{-900 (w - 40)^2} = 1", r"\arg\max_w e^{-900 (w - 40)^2} = \arg\min_w (w - 40)^2"],
)
def test_a_peak_that_floats_cannot_see_refutes_nothing(latex):
    assert sample(claim([r"w \in \mathbb{R}"], latex), thoroughly=True).outcome != "refuted"
