"""A condition, a range or a qualifying word is never dropped on the way to the prover."""

from pathlib import Path

import pytest

from derivations import check_text
from derivations.checker.pages.read import read_markdown
from derivations.checker.prover.prove import prove
from derivations.checker.reading import read_steps
from tests.support import pairs


def page(given, latex):
    return f"!!! given\n\n    {given}\n\n$$\n{latex}\n$$\n"


@pytest.mark.parametrize(("_", "givens", "latex"), pairs(Path(__file__).with_name("unproved.txt")))
def test_the_prover_alone_does_not_prove_it(_, givens, latex):
    step = read_steps(read_markdown(page(*givens, latex)))[-1]
    assert step.problem or not prove(step.claim).proved


@pytest.mark.parametrize(
    ("given", "latex"),
    [
        (r"$X \sim N(\mu, 1)$", r"E_{\mu}[X] = \mu"),
        (r"$X, Y \text{ independent random variables}$", "E_X[XY] = Y E[X]"),
        (r"Let $X$ be a positive random variable with mean $\mu$.", r"E[X] > 0"),
        ("设 $X, Y, Z$ 为随机变量，其中任意两个相互独立。", "E[XY] = E[X] E[Y]"),
        (
            r"$X, Y, Z \text{ random variables}$, $X \perp Y \mid Z$",
            r"E[XY \mid Z] = E[X \mid Z] E[Y \mid Z]",
        ),
        (r"$A \perp B \mid C$", r"P(A \cap B \mid C) = P(A \mid C) P(B \mid C)"),
    ],
)
def test_what_does_follow_is_proved(given, latex):
    assert check_text(page(given, latex)).steps[-1].verdict == "proved"


def test_a_mean_through_a_parent_says_that_it_is_taken_to_exist():
    given = r"$V \sim \operatorname{Exp}(1)$, $X \mid V \sim N(0, 1/V)$"
    step = read_steps(read_markdown(page(given, "E[X] = 0")))[-1]
    assert "moments-exist" in prove(step.claim).theorems
