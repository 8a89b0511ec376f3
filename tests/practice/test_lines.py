"""The answers to the lines in `lines.txt`."""

from pathlib import Path

import pytest

from derivations.practice.judge import Task, judge
from tests.practice.book import labelled


def cases():
    table = Path(__file__).with_name("lines.txt").read_text("utf-8")
    place, own = (), []
    for number, row in enumerate(table.splitlines(), 1):
        word, _, rest = row.partition(" ")
        if word == "at":
            place, own = rest.split(), []
        elif word == "own":
            own = rest.split(" ;; ")
        elif word not in ("", "#"):
            yield pytest.param(place, own, rest.strip(), word, id=f"line-{number}")


@pytest.mark.parametrize(("place", "own", "typed", "expected"), list(cases()))
def test_a_line_gets_its_answer(place, own, typed, expected):
    name, label, start, goal = place
    answer = judge(labelled(name, label), Task(int(start), int(goal)), typed, own)
    reason, _, slip = expected.partition("/")
    assert (answer.reason, slip and answer.slip) == (reason, slip), (typed, answer)
    assert (answer.reached is not None) == (reason in ("ours", "like_ours", "ahead"))
    assert bool(answer.counterexample) == (reason in ("false", "one_way"))
    assert answer.reading or answer.outcome == "undecided"


@pytest.mark.parametrize(
    ("name", "label", "start", "typed", "values", "sides"),
    [
        ("sigmoid", "sigmoid-derivative", 1, r"\frac{e^{-z}}{1+e^{-z}}", "0", ("1/4", "1/2")),
        ("softmax", "softmax-jacobian", 2, "p_k (1 - p_l)", "[0, 0]", ("-1/4", "1/4")),
    ],
)
def test_a_counterexample_can_be_worked_by_hand(name, label, start, typed, values, sides):
    found = judge(labelled(name, label), Task(start, start + 1), typed).counterexample
    assert (found.values["z"], (found.left, found.right)) == (values, sides)


def test_the_slip_is_boxed_in_the_students_own_line():
    answer = judge(labelled("sigmoid", "sigmoid-derivative"), Task(1, 2), "e^{-z} / (1+e^{-z})^3")
    assert answer.formula == r"e^{-z} / (1+e^{-z})^{\boxed{3}}"
