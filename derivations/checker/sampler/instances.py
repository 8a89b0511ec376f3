"""A point and the two sides, as plain text and as LaTeX, for someone to redo by hand."""

import contextlib
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from derivations.checker.evidence import Instance
from derivations.checker.sampler import outcomes
from derivations.checker.sampler.evaluate import likeness, optima
from derivations.checker.sampler.evaluate.machine import Machine, Truth
from derivations.checker.sampler.evaluate.structure import Variable, is_equation, variable_of
from derivations.checker.sampler.evaluate.truth import truth
from derivations.checker.sampler.evaluate.worlds import Undrawn
from derivations.checker.sampler.numbers.abstract import Function
from derivations.checker.sampler.numbers.arithmetic import is_infinite, is_rational, length
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import NoValue, Undefined
from derivations.checker.sampler.numbers.intervals import enclose
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import draws
from derivations.checker.tree.printer import to_latex, to_text, with_slots_filled

DIGITS = (6, 12, 24, 48)
LONGEST_WHOLE, LONGEST_FRACTION, HANDY_FRACTION = 64, 24, 8  # bits
# From the plain text of a number or of a drawn function.
TO_LATEX = (
    (r"(\d+)/(\d+)", r"\\frac{\1}{\2}"),
    (r"e\+?(-?\d+)", r" \\times 10^{\1}"),
    (r"u(\d+)", r"u_{\1}"),
    (r"sqrt\((.*?\^2)\)", r"\\sqrt{\1}"),
    (r"^\((u)\)", r"\1"),
    ("cos", r"\\cos"),
    ("->", r"\\mapsto"),
    ("∞", r"\\infty"),
)


def text(value: Value, digits: int = 6, longest: int = LONGEST_FRACTION) -> str:
    """A fraction of `longest` bits or more becomes a decimal."""
    if isinstance(value, np.ndarray):
        return f"[{', '.join(text(entry, digits, longest) for entry in value)}]"
    if isinstance(value, str | Function):
        return str(value)
    if is_infinite(value):
        return "∞" if value > 0 else "-∞"
    if isinstance(value, int | Fraction):
        if length(value) < (LONGEST_WHOLE if value.denominator == 1 else longest):
            return str(value)
    box = enclose(value, 256)
    if box.holds_zero:
        return "0"
    known = (box.magnitude - box.uncertainty) * math.log10(2)
    return box.digits(int(max(2, min(digits, known)))).replace(".0e", "e").removesuffix(".0")


def _latex(plain: str, shape: tree.Shape) -> str:
    """Words, such as "undefined", have none."""
    return _typeset(plain, shape.columns is not None)


@lru_cache(maxsize=1024)
def _typeset(plain: str, has_columns: bool) -> str:
    if re.fullmatch(r"[a-z ]*", plain):
        return ""
    for pattern, replacement in TO_LATEX:
        plain = re.sub(pattern, replacement, plain)

    def matrix(found: re.Match[str]) -> str:
        rows = found[1].replace("], [", r" \\ ").strip("[]")
        cells = rows.replace(", ", " & " if has_columns else r" \\ ")
        return rf"\begin{{bmatrix}} {cells} \end{{bmatrix}}"

    return re.sub(r"\[(.*)\]", matrix, plain)


def member_name(symbol: tree.Symbol, indices: Sequence[int]) -> str:
    """`x^{(i)}` becomes `x^{(2)}`: the last letters that stand in scripts are the indices."""
    if not indices:
        return symbol.name
    if filled := with_slots_filled(symbol.name, list(map(str, indices))):
        return filled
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


def values(machine: Machine, symbols: Sequence[tree.Symbol]) -> dict[str, str]:
    return {name: plain for name, plain, _ in _rows(machine, symbols)}


def _rows(machine: Machine, symbols: Sequence[tree.Symbol]) -> Iterator[tuple[str, str, str]]:
    """Each name, with its value as text and as LaTeX. A family shows the members in use."""
    drawn = machine.point.values
    for symbol in (each for each in symbols if not each.random):
        for variable in sorted(v for v in drawn if v[:2] == variable_of(symbol)):
            plain = text(machine.bound.get(variable, drawn[variable]))
            name, last = member_name(symbol, variable[2:]), machine.point.constant_from
            if last in variable[2:] and None in symbol.family:
                later = [k + (k == last) for k in variable[2:]]
                name = rf"{name} = {member_name(symbol, later)} = \cdots"
            yield name, plain, _latex(plain, symbol.form)
    for name, value in outcomes.joint_law(machine, symbols, member_name, text):
        plain = text(value)
        yield name, plain, plain if isinstance(value, str) else _latex(plain, tree.SCALAR)


def counterexample(
    machine: Machine, statement: tree.Statement, symbols: Sequence[tree.Symbol]
) -> Instance:
    """`machine` has found the statement false. The sides get as many digits as tell them apart."""
    if isinstance(statement, tree.Surely):
        found = likeness.outcomes(machine, statement, partial(truth, machine))
        failing = next(outcome for verdict, outcome in found if verdict is Truth.FALSE)
        machine.bound = {**machine.bound, variable_of(statement.outcome): failing}
        sides = counterexample(machine, statement.body, symbols)
        return _with_rows(sides, _outcome_rows(machine, statement))
    if not isinstance(statement, tree.Compare):
        return _instance(_rows(machine, symbols), ("false", "true"), tree.SCALAR)
    left, right = _side(machine, statement.left), _side(machine, statement.right)
    shown = [(text(left, digits), text(right, digits)) for digits in DIGITS]
    first, second = next((pair for pair in shown if pair[0] != pair[1]), shown[-1])
    are_numbers = not any(isinstance(side, str | np.ndarray) for side in (left, right))
    if first == second and are_numbers and is_equation(statement):
        second = f"{first} + ({text(right - left)})"
    return _instance(_rows(machine, symbols), (first, second), statement.left.shape)


def _outcome_rows(machine: Machine, statement: tree.Surely) -> Iterator[tuple[str, str, str]]:
    for node in draws(statement.outcome, statement.body):
        if all(name in machine.bound or name in machine.point.values for name in _indices(node)):
            with contextlib.suppress(NoValue, Undrawn):
                plain = text(machine.value(node))
                yield to_latex(node), plain, _latex(plain, node.shape)


def _indices(node: tree.Draw) -> list[Variable]:
    return list(map(variable_of, tree.free_symbols(*getattr(node.operand, "indices", ()))))


def with_left_named(instance: Instance | None, statement: tree.Statement) -> Instance | None:
    """Where the sides are not those that the page wrote, such as two moments of a law."""
    compared = statement.body if isinstance(statement, tree.Surely) else statement
    if not (instance and instance.typeset and instance.left and is_equation(compared)):
        return instance
    return _with_rows(instance, [(to_latex(compared.left), instance.left, instance.typeset.left)])


def _with_rows(instance: Instance, rows: Iterable[tuple[str, str, str]]) -> Instance:
    more = _instance(rows, ("", ""), tree.SCALAR)
    assert instance.typeset and more.typeset
    typeset = replace(instance.typeset, values=instance.typeset.values | more.typeset.values)
    return replace(instance, values=instance.values | more.values, typeset=typeset)


def example(
    machine: Machine, statement: tree.Statement, symbols: Sequence[tree.Symbol]
) -> Instance:
    """`machine` has found the statement true. The sides are empty unless both have a value."""
    sides, shape = ("", ""), tree.SCALAR
    if isinstance(statement, tree.Compare):
        left, right = _side(machine, statement.left), _side(machine, statement.right)
        if not isinstance(left, str) and not isinstance(right, str):
            sides, shape = _alike(left, right, is_equation(statement)), statement.left.shape
    limits = (node for node in tree.walk(statement) if isinstance(node, tree.Limit))
    ends = [
        (n.variable.name, f"-> {to_text(n.point)}", rf"\to {to_latex(n.point)}") for n in limits
    ]
    return _instance([*ends, *_rows(machine, symbols)], sides, shape)


def _alike(left: Value, right: Value, equal: bool) -> tuple[str, str]:
    """Both as fractions or both as decimals, and if they are equal, to the digits that agree."""
    longest = HANDY_FRACTION if is_rational(left) and is_rational(right) else 0
    shown = [(text(left, digits, longest), text(right, digits, longest)) for digits in (6, 4, 3, 2)]
    return next((pair for pair in shown if (pair[0] == pair[1]) == equal), shown[0])


def effort(instance: Instance) -> tuple[bool, bool, int]:
    """Less is better: sides that have a value, and not just zero, and little to read."""
    shown = (*instance.values.values(), instance.left, instance.right)
    return not instance.left, not instance.left.strip("[0, ]"), sum(map(len, shown))


def _instance(
    rows: Iterable[tuple[str, str, str]], sides: tuple[str, str], shape: tree.Shape
) -> Instance:
    rows = list(rows)
    left, right = (_latex(side, shape) for side in sides)
    typeset = Instance({name: latex for name, _, latex in rows}, left, right)
    return Instance({name: plain for name, plain, _ in rows}, *sides, typeset)


def _side(machine: Machine, side: tree.Expr) -> Value:
    """Its value, or some words that say why it has none."""
    node = tree.unnamed(side)
    try:
        if not isinstance(node, tree.Optimum):
            return machine.value(side)
        problem, best = optima.solved(machine, node)
        if not node.argument and not best.escapes:
            return machine.value(side) if best.attained else np.round(problem.side * best.cost, 4)
    except NoValue as error:
        return "undefined" if isinstance(error, Undefined) else "not known"
    if not best.attained:
        return "not attained"
    places = [*problem.space.unpack(best.place).values()]
    return np.round(best.place if places[1:] else places[0], 4)
