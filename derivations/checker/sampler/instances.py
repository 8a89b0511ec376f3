"""A point and the two sides, as plain text."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from derivations.checker.evidence import Instance
from derivations.checker.sampler.evaluate import optima
from derivations.checker.sampler.evaluate.machine import Machine, Truth
from derivations.checker.sampler.evaluate.structure import Variable, variable_of
from derivations.checker.sampler.evaluate.truth import false_if_undefined
from derivations.checker.sampler.numbers.abstract import Function
from derivations.checker.sampler.numbers.arithmetic import entries, length
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import NoValue, Undefined
from derivations.checker.sampler.numbers.intervals import enclose
from derivations.checker.tree import nodes as tree

DIGITS = (6, 12, 24, 48)


def text(value: Value, digits: int = 6) -> str:
    if isinstance(value, np.ndarray):
        return f"[{', '.join(text(entry, digits) for entry in value)}]"
    if isinstance(value, Function):
        return str(value)
    if isinstance(value, float) and math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if isinstance(value, (int, Fraction)) and length(value) < (
        64 if value.denominator == 1 else 24
    ):
        return str(value)
    box = enclose(value, 256)
    if box.holds_zero:
        return "0"
    known = (box.magnitude - box.uncertainty) * math.log10(2)
    return box.digits(int(max(2, min(digits, known)))).replace(".0e", "e").removesuffix(".0")


def member_name(symbol: tree.Symbol, indices: Sequence[int]) -> str:
    """`x^{(i)}` becomes `x^{(2)}`: the last letters that stand in scripts are the indices."""
    if not indices:
        return symbol.name
    script = re.search(r"[_^]", symbol.name)
    start = script.start() if script else len(symbol.name)
    tokens = re.findall(r"\\[A-Za-z]+|.", symbol.name[start:])
    letters = [k for k, token in enumerate(tokens) if token.lstrip("\\").isalpha()]
    if len(letters) < len(indices):
        return f"{{{symbol.name}}}_{{{','.join(map(str, indices))}}}"
    for place, index in zip(letters[-len(indices) :], indices, strict=True):
        bare = tokens[place - 1] in "_^" and not 0 <= index <= 9
        joined = "," if place + 1 in letters else ""
        tokens[place] = f"{{{index}}}" if bare else f"{index}{joined}"
    return symbol.name[:start] + "".join(tokens)


def instance(
    machine: Machine, statement: tree.Statement, symbols: Sequence[tree.Symbol], differ: bool
) -> Instance:
    """`machine` has judged the statement. Of `symbols`, families show the members in use."""
    left, right = _sides(machine, statement, differ)
    point, values = machine.point, {}
    for symbol in symbols:
        name = variable_of(symbol)
        members: list[Variable] = sorted(v for v in point.values if v[:2] == name)
        for variable in members:
            value = machine.bound.get(variable, point.values[variable])
            values[member_name(symbol, variable[2:])] = text(value)
    return Instance(values, left, right)


def _sides(machine: Machine, statement: tree.Statement, differ: bool) -> tuple[str, str]:
    if not isinstance(statement, tree.Compare):
        holds = false_if_undefined(machine, statement) > Truth.UNKNOWN
        return ("true" if holds else "false"), "true"
    left, right = (_side(machine, side) for side in (statement.left, statement.right))
    for digits in DIGITS:
        texts = [x if isinstance(x, str) else text(x, digits) for x in (left, right)]
        if texts[0] != texts[1] or not differ:
            break
    else:
        if not isinstance(left, str) and not isinstance(right, str) and statement.relation == "=":
            gap = text(right - left)
            texts[1] = f"{texts[0]} + ({gap})" if len(entries(left)) == 1 else texts[1]
    return texts[0], texts[1]


def _side(machine: Machine, side: tree.Expr) -> Value:
    node = tree.unnamed(side)
    try:
        if isinstance(node, tree.Optimum) and node.argument:
            with np.errstate(all="ignore"):
                problem = optima.Problem(machine, node)
                best = problem.solve()
            places = (text(np.round(x, 4)) for x in problem.space.unpack(best.place).values())
            return ", ".join(places) if best.attained else "none"
        return machine.value(side)
    except Undefined:
        return "undefined"
    except NoValue:
        return "?"
