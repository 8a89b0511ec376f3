"""Abstract laws: each true claim is proved, and its false twin is refuted and has no proof."""

from pathlib import Path

import pytest

from derivations.checker.check import PageCheck
from derivations.checker.pages.read import read_markdown
from derivations.checker.pending import pending_steps
from derivations.checker.reading import read_steps
from derivations.runtime.in_process import InProcess


def results(text):
    page = read_markdown(text)
    return PageCheck(InProcess(), page).decide(pending_steps(page, read_steps(page)))


def pairs():
    given = ""
    lines = Path(__file__).with_name("pairs.txt").read_text("utf-8").split("\n")
    for number, line in enumerate(lines, 1):
        if line.startswith("given "):
            given = f"<!-- given: {line[6:]} -->\n\n"
        elif " ≠ " in line:
            yield pytest.param(
                *(f"{given}$${each}$$" for each in line.split(" ≠ ")), id=str(number)
            )


@pytest.mark.parametrize(("right", "wrong"), list(pairs()))
def test_a_pair(right, wrong):
    proved, refuted = results(right)[-1], results(wrong)[-1]
    assert (proved.verdict, refuted.verdict) == ("proved", "refuted"), (proved, refuted)
    assert not refuted.proof.proved
