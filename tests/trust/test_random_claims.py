"""The prover and the sampler against the oracle, on random inequalities."""

from hypothesis import given, settings

from derivations.checker.prover.prove import prove
from derivations.checker.sampler.trial import sample
from tests.support import claim
from tests.trust.formulas import GIVENS, RANDOM_GIVENS, comparisons, inequalities, moment_claims
from tests.trust.oracle import decide


def is_accepted(wrong):
    """By the prover alone, or by the thorough test alone."""
    proof = prove(wrong)
    tested = sample(wrong).outcome == "holds" and sample(wrong, thoroughly=True).outcome == "holds"
    return tested or (proof.proved and not proof.missing)


@settings(max_examples=20)
@given(inequalities())
def test_a_true_inequality_is_never_refuted_and_its_opposite_never_accepted(latex):
    assert sample(claim(GIVENS, latex)).outcome != "refuted"
    assert not is_accepted(claim(GIVENS, latex.replace(r" \le ", " > ")))


@settings(max_examples=25)
@given(comparisons())
def test_nothing_that_the_oracle_finds_false_is_accepted(latex):
    found = claim(GIVENS, latex)
    assert decide(found) != "false" or not is_accepted(found)


@settings(max_examples=30)
@given(moment_claims())
def test_no_false_claim_about_moments_is_proved_and_no_proved_one_refuted(latex):
    found = claim(RANDOM_GIVENS, latex)
    if prove(found, briefly=True).proved:
        assert decide(found) == "true"
        assert sample(found).outcome == "holds"
