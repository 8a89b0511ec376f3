"""Long chains of definitions and many assumptions are decided as short ones are."""

import pytest

from derivations import check_text
from derivations.checker.elaborate import names
from derivations.checker.prover.prove import prove
from derivations.checker.sampler.trial import sample
from derivations.checker.tree.bearing import narrowed
from tests.support import claim, steps

REALS = r"x, y, z \in \mathbb{R}"
MANY = [REALS, *(rf"a_{{{k}}} \in \mathbb{{R}}, a_{{{k}}} > x" for k in range(1, 10))]


def decided(givens, *formulas):
    text = "!!! given\n" + "".join(f"    ${given}$\n\n" for given in givens)
    report = check_text(text + "".join(f"$${formula}$$\n\n" for formula in formulas))
    return report.steps[-len(formulas) :]


def chain(link, length):
    return [
        link.replace("K", f"{{{k}}}").replace("J", f"{{{k - 1}}}") for k in range(1, length + 1)
    ]


@pytest.mark.parametrize(
    ("first", "link", "last"),
    [
        ("c_0 := x", "c_K := c_J + 1", "c_{80}"),
        ("f_0(x) := x", "f_K(x) := f_J(x) + 1", "f_{80}(x)"),
    ],
)
def test_a_long_chain_of_definitions(first, link, last, monkeypatch):
    givens, bodies, read = [REALS, first, *chain(link, 80)], [], names._read_body
    monkeypatch.setattr(names, "_read_body", lambda *parts: bodies.append(0) or read(*parts))
    true, false = decided(givens, f"{last} = x + 80", f"{last} < x")
    assert (true.verdict, false.verdict) == ("proved", "refuted")
    assert len(true.uses) == 82
    bodies.clear()
    steps(givens, f"{last} = x + 80")
    assert len(bodies) < 4 * 80


def test_a_definition_that_was_read_before_still_follows_its_variables():
    givens = [REALS, "c := x^2", "b := c + 1", "f(x) := b", "h(t) := t + c"]
    true = [
        "b = x^2 + 1",
        r"\frac{\partial b}{\partial x} = 2x",
        "f(y) = y^2 + 1",
        "h(y) = y + x^2",
    ]
    false = [r"\frac{\partial b}{\partial x} = 0", "f(y) - b = 0", "h(z) - h(y) = 0"]
    verdicts = [step.verdict for step in decided(givens, *true, *false)]
    assert verdicts[:4] == ["proved"] * 4
    assert not {"proved", "tested"} & set(verdicts[4:])


def test_definitions_that_double_meet_the_limit():
    (step,) = decided([REALS, "c_0 := x", *chain("c_K := c_J + c_J", 40)], "c_{40} = 2^{40} x")
    assert step.verdict == "unchecked" and "too long" in step.message


def test_a_step_keeps_the_assumptions_that_are_about_it():
    narrow = narrowed(claim([*MANY, "x > 0"], "a_3 > 0"))
    assert [each.latex for each in narrow.assumptions] == ["a_{3} > x", "x > 0"]


def test_among_many_assumptions_a_step_rests_on_its_own():
    true, false = decided(MANY, "a_3 + 1 > x", "a_3 - 1 > x")
    assert (true.verdict, true.assumes) == ("proved", ("a_{3} > x",))
    assert false.verdict == "refuted" and "a_9" in false.counterexample.values


def test_a_distant_assumption_still_counts():
    ladder = [*(rf"b_{{{k}}} \in \mathbb{{R}}" for k in range(11)), *chain("b_J < b_K", 10)]
    far = claim([*MANY, *ladder, "b_{10} < a_1"], "b_0 < b_{10}")
    proof = prove(far)
    assert proof.proved and len(proof.assumes) == 10
    assert sample(far).outcome != "refuted"


@pytest.mark.parametrize(
    "contradiction",
    [
        ["a_7 < x"],
        ["a_7 < y", "y < z", "z < x"],
        ["y > 1", "y < 0"],
        [r"\eta \in (0, y)", "y < z", "z < a_9", "a_9 < -1"],
    ],
)
def test_givens_that_contradict_each_other_far_from_a_step_leave_it_unchecked(contradiction):
    has_range = r"\eta" in contradiction[0]
    (step,) = decided([*MANY, *contradiction], r"a_3 + \eta > x" if has_range else "a_3 + 1 > x")
    assert step.verdict == "unchecked"
