"""A tick shows the meaning that it took for notation on which authors differ."""

import re

import pytest

from derivations import check_text
from derivations.checker.syntax.conventions import USUAL

VECTORS = r"<!-- given: $x, y \in \mathbb{R}^n$, $a > 0$, $f(t) := \log t$ -->" + "\n\n"
LAW = re.compile(r"\[(.*)\]")


@pytest.mark.parametrize("sign", USUAL)
def test_each_usual_meaning_is_the_one_that_is_checked(sign):
    latex = USUAL[sign]
    givens = r"$u, v \in \mathbb{R}^n$" if "_i" in latex else r"$u, m, v, a, r > 0$, $p \in (0, 1)$"
    if law := LAW.search(latex):
        givens, latex = rf"{givens}, $U \sim {law[1]}$", LAW.sub("[U]", latex)
    true, false = check_text(f"<!-- given: {givens} -->\n\n$${latex}$$\n\n$${latex} + 1$$").steps
    assert (true.verdict, true.uses[-1]) == ("proved", USUAL[sign])
    assert false.verdict in ("refuted", "unchecked")


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\|x\|^2 = x^T x", [r"\|u\|^2 = \sum_i u_i^2"]),
        (r"\|x\|_2^2 = x^T x", []),
        (r"f(a^2) = 2 f(a)", [r"\log u = \ln u"]),
        (r"\log_2 a^2 = 2 \ln a / \ln 2", []),
    ],
)
def test_it_is_shown_only_where_the_page_leaves_it_open(latex, shown):
    step = check_text(f"{VECTORS}$${latex}$$").steps[-1]
    assert (step.verdict, [each for each in step.uses if each in USUAL.values()]) == (
        "proved",
        shown,
    )


@pytest.mark.parametrize(
    "definition",
    [
        r"We define $$\|x\| = \sum_i |x_i| \label{norm}$$",
        "!!! theorem\n    " + r"Define $\|u\| := \sum_i |u_i|$.",
        r"$$\sum_i |x_i| =: \|x\|$$",
    ],
)
def test_no_tick_follows_another_definition(definition):
    claim = "\n\n" + r"$$\|x\|^2 = x^T x$$"
    assert check_text(VECTORS + claim).steps[-1].verdict == "proved"
    assert check_text(VECTORS + definition + claim).steps[-1].verdict == "unchecked"
