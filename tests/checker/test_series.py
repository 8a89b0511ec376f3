"""Series, integrals without bounds and proportions, from the text to the verdict."""

from pathlib import Path

import pytest

from derivations import check_text
from tests.support import pairs

VERDICTS = {"-": "refuted", "~": "unchecked", "?": "conditional", "+": "proved", "=": "skipped"}


def checked(givens, latex):
    block = f"<!-- given: {', '.join(f'${each}$' for each in givens)} -->\n\n" if givens else ""
    return check_text(f"{block}$$\n{latex}\n$$\n").steps


@pytest.mark.parametrize(("kind", "givens", "latex"), pairs(Path(__file__).with_name("series.txt")))
def test_the_worst_verdict(kind, givens, latex):
    steps = checked(givens, latex)
    worst = min((step.verdict for step in steps), key=list(VERDICTS.values()).index)
    assert worst == VERDICTS[kind], [step.message for step in steps]


def test_a_counterexample_lists_a_few_terms_of_a_sequence():
    series = r"\sum_{k=0}^\infty 2^{-k} a_k"
    [step] = checked([r"a_k \in [0, 9]"], rf"{series} = a_0 + {series}")
    names = list(step.counterexample.values)
    assert len(names) < 8 and names[-1].endswith(r"= \cdots")


@pytest.mark.parametrize(
    "given",
    [
        r"\sum_{k=0}^\infty a_k = 1",
        r"\sum_{k=1}^\infty a_k^2 < \infty",
        r"\sum_{k=1}^\infty \frac{1}{k} = \infty",
        r"\int f(y) \, dy = 1",
    ],
)
def test_a_given_that_no_point_could_meet_costs_no_other_step(given):
    names = [r"x \in \mathbb{R}", "a_k > 0", r"f : \mathbb{R} \to \mathbb{R}"]
    steps = checked([*names, given], "x + x = 2x")
    assert [step.verdict for step in steps] == ["unchecked", "proved"]
