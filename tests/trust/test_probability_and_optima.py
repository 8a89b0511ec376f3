"""Random claims about laws, independence and constrained optima, and their mutants."""

from fractions import Fraction
from functools import cache
from random import Random

import pytest

from tests.trust import probability, programs
from tests.trust.probability import DEPENDENCES, X, Y
from tests.trust.terms import Mean, Name, Relation, World
from tests.trust.verdicts import checked, faults

FAMILIES = [*probability.FAMILIES, "optima"]


@cache
def cases(family):
    return programs.cases() if family == "optima" else probability.cases(family)


@pytest.mark.parametrize("family", FAMILIES)
def test_no_false_claim_is_proved_and_no_true_one_refuted(family):
    assert faults(cases(family)) == {"false proofs": [], "false alarms": []}


@pytest.mark.parametrize("family", FAMILIES)
def test_both_sorts_of_claim_occur_and_most_are_decided(family):
    proved = [checked(case).proved for case in cases(family) if case.is_true]
    refuted = [checked(case).refuted for case in cases(family) if not case.is_true]
    for decided in (proved, refuted):
        assert len(decided) >= 3
        assert sum(decided) > len(decided) / 2


@pytest.mark.parametrize("family", FAMILIES)
def test_a_checker_that_confuses_a_claim_with_its_mutant_is_caught(family):
    found = cases(family)
    twins = {}
    for original, mutant in zip(found, found[1:], strict=False):
        if mutant.kind != "unchanged":
            twins |= {original: mutant, mutant: original}
    assert all(faults(twins, lambda case: checked(twins[case])).values())


def test_each_slip_of_the_new_notation_makes_some_claim_false():
    kinds = {case.kind for family in FAMILIES for case in cases(family) if not case.is_true}
    assert kinds >= {"swapped condition", "dropped bar", "dropped expectation", "dropped sum"}
    assert kinds >= {"swapped laws", "swapped parameters", "changed order", "swapped sense"}


def test_a_table_has_the_independence_that_its_givens_state_and_no_more():
    z = Name("Z")
    relations = [
        Relation(Mean(X * Y), Mean(X) * Mean(Y)),
        Relation(Mean(X, "Y"), Mean(X)),
        Relation(Mean(X * Y * z), Mean(X * Y) * Mean(z)),
        Relation(Mean(X * z, "Y"), Mean(X, "Y") * Mean(z, "Y")),
        Relation(Mean(X), Mean(Y)),
    ]
    found = []
    for draw in DEPENDENCES.values():
        worlds = [World("XYZ", draw(Random(seed))) for seed in range(2)]
        assert all(sum(w.p.values()) == 1 and min(w.p.values()) > 0 for w in worlds)
        found.append("".join("+" if all(map(r.holds, worlds)) else "-" for r in relations))
    assert found == ["-----", "++---", "-----", "---+-", "++++-", "++---", "+----", "+++++"]


@pytest.mark.parametrize("family", ["named laws", "distributions"])
def test_the_tables_of_named_laws_agree_with_their_closed_forms(family):
    for case in cases(family):
        if case.kind == "unchanged" and (family == "named laws" or r"X \perp Y" in case.givens):
            assert case.is_true, case


def test_a_program_is_solved_inside_on_a_side_and_at_corners():
    def best(sense, *constraints):
        return programs.Program(sense, (1, 0, 1, 0, 0), constraints).best()

    half = Fraction(1, 2)
    assert best("min", (1, 1, r"\le", 1)) == (0, [(0, 0)])
    assert best("min", (1, 1, r"\ge", 1)) == (half, [(half, half)])
    assert best("max", *programs.TRIANGLE, (1, 1, r"\le", 1)) == (1, [(0, 1), (1, 0)])
    assert best("min", *programs.TRIANGLE, (1, 1, r"\le", -1)) == (None, [])
