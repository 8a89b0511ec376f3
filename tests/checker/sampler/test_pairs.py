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


@pytest.mark.parametrize(
    ("touching", "apart"),
    [
        ("(x^2 - 2)^2 > 0", r"(x^2 - 2)^2 \ge 0"),
        (r"x^2 \ne 2", r"x^2 \ne -2"),
        ("|e^x - 2| > 0", "e^{-x^2} > 0"),
        (r"\sin x < 1", r"\sin x < 1.001"),
        (r"-p \log p < \frac1e", r"\sin p < p"),
        (r"\cos z > -1", r"\cos z > 1 - \frac{z^2}{2}"),
    ],
)
def test_sides_that_meet_at_an_irrational_point_do_not_pass_as_apart(touching, apart):
    givens = [r"x, z \in \mathbb{R}", r"p \in (0, 1)", r"z \ne 0"]
    assert sample(claim(givens, touching), thoroughly=True).outcome == "undecided"
    assert sample(claim(givens, apart), thoroughly=True).outcome == "holds"


@pytest.mark.parametrize(
    ("sometimes", "always"),
    [
        (r"\min_x y x^2 = 0", r"\min_x c x^2 = 0"),
        (r"\arg\min_x y x^2 = 0", r"\arg\min_x (x - y)^2 = y"),
        (r"\arg\min_x c x^2 = 0", r"\arg\min_x (c + 1) x^2 = 0"),
        (r"\arg\min_x c x^2 = \arg\min_x x^2", r"\arg\min_x (c + 1) x^2 = \arg\min_x |x|"),
        (r"\max_x (y - |y|) x = 0", r"\max_x -(x - y)^2 = 0"),
        (
            r"\int_0^1 (y^2 - 0.3) x^{y^2 - 1.3} dx = 1",
            r"\int_0^1 (y^2 + 2) x^{y^2 + 1} dx = 1",
        ),
        (
            r"\lim_{x \to \infty} \frac{\cos x}{x^c} = 0",
            r"\lim_{x \to \infty} \frac{\cos x}{x^{c + 1}} = 0",
        ),
    ],
)
def test_a_value_that_exists_only_for_some_givens_does_not_pass(sometimes, always):
    givens = [r"x, y \in \mathbb{R}", r"c \ge 0"]
    assert sample(claim(givens, sometimes), thoroughly=True).outcome == "undecided"
    assert sample(claim(givens, always), thoroughly=True).outcome == "holds"
