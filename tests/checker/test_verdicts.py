import json
from dataclasses import asdict, replace

import pytest

from derivations.checker.evidence import Instance, Proof, Report, StepResult, Trial, restore
from derivations.checker.verdicts import grade, judge

STEP = StepResult("a-1", "a.md", 1, 1, "a = b", "step", "skipped", assumes=("x > 0", "y > 0"))
PROOF, NO_PROOF = Proof(True, assumes=("x > 0",)), Proof(False, obstacle="too hard")
PARTIAL = Proof(True, missing=(r"x \ne 0",))
HOLDS, UNDEFINED = Trial("holds", 9), Trial("holds", 9, undefined="log of -1")
FALSE = Trial("refuted", counterexample=Instance({"x": "1"}, "1", "2"))


@pytest.mark.parametrize(
    ("role", "proof", "trial", "verdict", "words"),
    [
        ("step", PROOF, HOLDS, "proved", ""),
        ("step", NO_PROOF, HOLDS, "tested", "too hard"),
        ("step", PARTIAL, HOLDS, "conditional", r"x \ne 0"),
        ("step", NO_PROOF, UNDEFINED, "conditional", "log of -1"),
        ("step", PROOF, UNDEFINED, "conditional", "log of -1"),
        ("step", NO_PROOF, FALSE, "refuted", "false"),
        ("step", PARTIAL, FALSE, "refuted", "false"),
        ("step", PROOF, FALSE, "unchecked", "a bug in the checker"),
        ("step", PROOF, Trial("undecided", message="too large"), "unchecked", "too large"),
        ("step", PROOF, Trial("unsatisfiable"), "unchecked", "givens"),
        ("step", Proof(True, vacuous=True), HOLDS, "unchecked", "givens"),
        ("theorem", NO_PROOF, HOLDS, "cited", ""),
        ("theorem", PROOF, HOLDS, "proved", ""),
        ("theorem", NO_PROOF, UNDEFINED, "conditional", "log of -1"),
        ("theorem", NO_PROOF, FALSE, "refuted", "false"),
    ],
)
def test_the_verdict(role, proof, trial, verdict, words):
    result = judge(replace(STEP, role=role), proof, trial)
    assert result.verdict == verdict
    assert words in result.message


def test_a_proof_falls_with_its_lemma():
    proof = Proof(True, cites=("lemma",))
    assert judge(STEP, proof, HOLDS, fallen=["other"]).verdict == "proved"
    assert judge(STEP, proof, HOLDS, fallen=["lemma"]).verdict == "tested"
    assert judge(STEP, proof, FALSE, fallen=["lemma"]).verdict == "refuted"


def test_only_a_proof_narrows_the_assumptions():
    assert judge(STEP, PROOF, HOLDS).assumes == ("x > 0",)
    assert judge(STEP, NO_PROOF, HOLDS).assumes == STEP.assumes


STEPS = {
    "proved": judge(STEP, PROOF, HOLDS),
    "tested": judge(STEP, NO_PROOF, HOLDS),
    "conditional": judge(STEP, PARTIAL, HOLDS),
    "refuted": judge(STEP, NO_PROOF, FALSE),
    "misshapen": replace(STEP, verdict="refuted"),
    "unchecked": replace(STEP, verdict="unchecked"),
    "skipped": STEP,
}


@pytest.mark.parametrize(
    ("page", "code"),
    [
        ("proved tested skipped", 0),
        ("", 3),
        ("skipped", 3),
        ("proved conditional", 3),
        ("proved unchecked", 3),
        ("refuted unchecked", 1),
        ("misshapen", 1),
        ("proved:A refuted:A proved:A", 0),
        ("proved:A skipped:A", 1),
        ("misshapen:A", 1),
        ("refuted:A proved:B", 1),
        ("refuted:A unchecked:A", 3),
        ("refuted:A refuted", 1),
    ],
)
def test_the_exit_code_where_a_letter_names_a_pitfall(page, code):
    parts = [word.partition(":") for word in page.split()]
    steps = grade([STEPS[name] for name, _, _ in parts], [block or None for _, _, block in parts])
    assert Report(tuple(steps)).exit_code == code
    assert Report(tuple(steps), ("a.md: unreadable",)).exit_code == 2


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_a_result_survives_json(step):
    assert restore(StepResult, json.loads(json.dumps(asdict(step)))) == step
