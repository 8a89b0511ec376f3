"""How a derivative is written: what it acts on, and by which variables."""

from __future__ import annotations

from derivations.checker.elaborate.marks import derivative_order
from derivations.checker.elaborate.scope import Row
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.tree.errors import Unreadable, unsupported

_DIFFERENTIALS = ("d", r"\partial")


def awaits_operand(head: Syntax) -> bool:
    """Whether it has nothing of its own to act on, as d/dx has not and dy/dx has."""
    parts = leibniz(head.base)
    return parts is None or len(parts[0]) == 1


def is_total(head: Syntax) -> bool:
    parts = leibniz(head.base)
    return parts is not None and parts[0][0].name == "d"


def variables_of(head: Syntax) -> list[Syntax]:
    r"""None for a bare \nabla."""
    if parts := leibniz(head.base):
        return _variables(parts[1], derivative_order(parts[0][0].script("sup")))
    if (under := head.script("sub")) is None and head.name != r"\nabla":
        raise unsupported("this derivative names no variable", head.start)
    return [under] * derivative_order(head.script("sup")) if under else []


def leibniz(fraction: Syntax) -> tuple[Row, Row] | None:
    if fraction.kind != "fraction":
        return None
    above, below = (part.listed("product") for part in fraction.parts)
    signs = {above[0].name, below[0].name}
    is_derivative = signs <= {*_DIFFERENTIALS} and (len(below) > 1 or r"\partial" in signs)
    return (above, below) if is_derivative else None


def _variables(below: Row, order: int) -> list[Syntax]:
    """As written, so the last is the first to be applied."""
    runs: list[list[Syntax]] = []
    for factor in below:
        if factor.name in _DIFFERENTIALS and (not runs or runs[-1]):
            runs.append([subscript] if (subscript := factor.script("sub")) else [])
        else:
            runs[-1].append(factor)
    if not all(runs):
        raise Unreadable("syntax", "this derivative names no variable", below[0].start)
    variables = [joined("product", run) for run in runs]
    if len(variables) < order:
        repeated = []
        for variable in variables:
            powers = [
                s for s in variable.scripts if s.kind == "sup" and s.parts[0].kind == "number"
            ]
            name = joined(
                "scripted", [variable.base, *(s for s in variable.scripts if s not in powers)]
            )
            repeated += [name] * derivative_order(
                powers[0].parts[0] if powers else below[0].script("sup")
            )
        variables = repeated
    if len(variables) != order:
        raise unsupported("the orders above and below this derivative differ", below[0].start)
    return variables
