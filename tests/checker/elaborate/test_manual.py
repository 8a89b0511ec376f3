"""The manual's examples of notation are proved, and wrong once a side is doubled."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from derivations.checker.prover.prove import prove
from derivations.checker.sampler.trial import sample
from derivations.checker.tree import nodes as tree
from tests.support import steps

MANUAL = Path(__file__).parents[3] / "docs/manual"


def listings(name):
    blocks = re.findall(r"```latex\n(.*?)```", (MANUAL / name).read_text("utf-8"), re.DOTALL)
    bare = ([line.partition("%")[0].strip() for line in block.splitlines()] for block in blocks)
    return [list(filter(None, lines)) for lines in bare]


GIVENS, EXAMPLES = listings("notation.md")


def test_both_languages_have_the_same_examples():
    assert listings("notation.zh.md") == [GIVENS, EXAMPLES]


@pytest.mark.parametrize("latex", EXAMPLES)
def test_an_example(latex):
    found = [step for step in steps(GIVENS, latex) if step.role != "definition" or step.problem]
    assert found and [step.problem or step.note for step in found if not step.claim] == []
    for claim in (step.claim for step in found):
        proof = prove(claim)
        assert proof.proved and not proof.missing, proof
        assert sample(claim).outcome == "holds"
        statement = claim.statement
        if getattr(statement, "relation", "") == "=" and not re.search(r"arg|o\(", latex):
            doubled = replace(statement, right=tree.Add((statement.right, statement.right)))
            assert not prove(replace(claim, statement=doubled)).proved
