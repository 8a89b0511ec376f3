"""As people type: `+` is proved, `~` at least tested, `-` refuted, `?` unchecked, `=` skipped."""

from pathlib import Path

import pytest

from derivations import check_text
from tests.support import pairs

TABLES = sorted(Path(__file__).with_name("readings").glob("*.txt"))
VERDICTS = {"+": ["proved"], "~": ["proved", "tested"], "-": ["refuted"], "?": ["unchecked"]}
VERDICTS["="] = ["skipped"]


def last_step(givens, latex):
    declared = ", ".join(f"${given}$" for given in givens)
    return check_text(f"<!-- given: {declared} -->\n\nAlways\n$${latex}$$\n").steps[-1]


@pytest.mark.parametrize(
    ("kind", "givens", "latex"),
    [pytest.param(*p.values, id=f"{table.stem}-{p.id}") for table in TABLES for p in pairs(table)],
)
def test_a_verdict(kind, givens, latex):
    step = last_step(givens, latex)
    assert step.verdict in VERDICTS[kind], (latex, step.verdict, step.message, step.reading)


def test_readings_that_differ_are_both_shown():
    step = last_step(["p, q > 0"], r"\log q \, p = p \log q")
    assert r"\log (q p)$, it is false" in step.message
    assert r"(\log q) p$, it is proved" in step.message
    assert step.counterexample is None


def test_readings_that_agree_say_so():
    step = last_step([r"A \in \mathbb{R}^{2 \times 2}"], r"A \ge A")
    assert "entry by entry" in step.message and "definiteness" in step.message


def test_too_many_readings_decide_nothing():
    sides = " + ".join(rf"\log q \, {k}" for k in range(2, 9))
    assert last_step(["q > 0"], f"{sides} = {sides}").verdict == "unchecked"


def test_a_wrong_rounding_shows_no_number_that_the_page_lacks():
    step = last_step([r"x \in \mathbb{R}"], r"2^{64} = 1.8 \times 10^{18}")
    assert step.verdict == "refuted"
    assert step.counterexample.left in ("false", "1.84467e+19")
