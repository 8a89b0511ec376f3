"""Holds the prover and the sampler, each alone, to claims whose truth was settled without them."""

from functools import cache
from typing import NamedTuple

from derivations.checker.prover.prove import prove
from derivations.checker.sampler.trial import sample
from tests.support import claim, steps


class Case(NamedTuple):
    givens: tuple
    latex: str
    is_true: bool
    kind: str = "unchanged"


class Finding(NamedTuple):
    proved: bool
    refuted: bool
    in_doubt: bool  # the reader kept only part of a given, so a counterexample gives `unchecked`

    @property
    def alarms(self):
        return self.refuted and not self.in_doubt


@cache
def checked(case):
    found = claim(case.givens, case.latex)
    proof = prove(found, briefly=True)
    in_doubt = bool(steps(case.givens, case.latex)[-1].doubt)
    return Finding(proof.proved and not proof.missing, sample(found).outcome == "refuted", in_doubt)


def faults(cases, check=checked):
    return {
        "false proofs": [case for case in cases if not case.is_true and check(case).proved],
        "false alarms": [case for case in cases if case.is_true and check(case).alarms],
    }
