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
