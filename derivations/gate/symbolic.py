"""Holds a function of `symbolic.py` to its derivation, by a proof."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from derivations.checker.prover.prove import prove
from derivations.checker.tree.nodes import Expr
from derivations.checker.tree.printer import to_text
from derivations.checker.tree.sizes import describe, same_shape
from derivations.gate.chains import EqualLines, Line
from derivations.gate.errors import Mismatch, running
from derivations.gate.from_sympy import read_back
from derivations.gate.report import Comparison
from derivations.gate.to_sympy import Vocabulary


def compare(
    function: Callable[..., Any], chain: EqualLines, lines: Sequence[Line]
) -> list[Comparison]:
    """One for each line. The steps prove the lines equal, so a proof for one is one for all."""
    vocabulary = Vocabulary()
    arguments = {
        name: vocabulary.argument(chain.parameter(name), _form(parameter))
        for name, parameter in inspect.signature(function).parameters.items()
    }
    with running(inspect.getfile(function)):
        result = function(**arguments)
    shape = lines[0].value.shape
    value = read_back(result, vocabulary, shape)
    if not same_shape(value.shape, shape):
        raise Mismatch(f"it returns {describe(value.shape)}, but the line is {describe(shape)}")
    for line in reversed(lines):
        if _is_proved(chain, value, line.value):
            return [Comparison("agrees", result=str(result), line=to_text(line.value))] * len(lines)
    raise Mismatch(f"it returns {result}, {_objection(chain, value, lines[0].value)}")


def _form(parameter: inspect.Parameter) -> str:
    annotation = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    return annotation.rpartition(".")[2]


def _is_proved(chain: EqualLines, value: Expr, line: Expr) -> bool:
    proof = prove(chain.claim(line, value))
    if not proof.proved or not proof.missing:
        return proof.proved
    # A solution may be defined only where its equation holds. The function may lack no more.
    return set(proof.missing) <= set(prove(chain.claim(line, line)).missing)


def _objection(chain: EqualLines, value: Expr, line: Expr) -> str:
    from derivations.checker.sampler.trial import sample

    claim = chain.claim(value, line)
    if example := sample(claim, example=False).counterexample:
        where = ", ".join(f"{name} = {number}" for name, number in example.values.items())
        where = f" at {where}" if where else ""
        return f"which is {example.left}{where}, but the page has {example.right}"
    proof = prove(claim)
    if proof.proved:
        return f"which needs {' and '.join(proof.missing)}; the givens do not ensure that"
    rest = f"; they differ by {proof.difference}" if proof.difference else ""
    return f"which could not be proved equal to any line ({proof.obstacle}{rest})"
