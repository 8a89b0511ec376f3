"""`for all`: whole numbers are listed, and real numbers are searched for an exception."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from derivations.checker.sampler.evaluate.machine import Machine, Truth
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.structure import is_counter, is_real, variable_of
from derivations.checker.sampler.numbers.abstract import Function
from derivations.checker.sampler.numbers.arithmetic import FLOATS, each, rational
from derivations.checker.sampler.numbers.descent import descend
from derivations.checker.sampler.numbers.draws import Style
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import Imprecise, NoValue, TooLarge, Undefined
from derivations.checker.tree import nodes as tree

Case = dict[Any, Value]
HARD = 300  # probes; from here on, the worst ones are also improved by descent
STRICTNESS = 2e-9  # taken off the slack of a strict relation, which fails at 0
STYLES = (
    Style("generic"),
    Style("scaled", scale=Fraction(1, 10)),
    Style("scaled", scale=10),
    Style("edge", scale=Fraction(1, 2)),
    Style("mixed"),
    Style("scaled", scale=1000),
    Style("whole"),
)


def instances(machine: Machine, variables: Sequence[tree.Symbol]) -> list[Case] | None:
    """None if some variable is real. A range without end is cut at the point's horizon."""
    if not all(is_counter(v) or (v.domain.values and not v.shape.axes) for v in variables):
        return None
    cases: list[Case] = [{}]
    for variable in variables:
        name = variable_of(variable)
        cases = [
            {**case, name: value}
            for case in cases
            for value in machine.under(case, lambda v: _listed(machine, v), variable)
        ]
        machine.charge(len(cases))
    return cases


def _listed(machine: Machine, variable: tree.Symbol) -> Sequence[Value]:
    if (choices := machine.choices(variable)) is not None:
        return choices
    low, high = _bound_point(machine).range_of(variable).whole_ends()
    horizon = machine.point.horizon
    first = min(0, horizon if high is None else high - horizon) if low is None else low
    return range(first, (max(horizon, first + 2) if high is None else high) + 1)


def _bound_point(machine: Machine) -> Point:
    exact = {name: x for name, x in machine.bound.items() if isinstance(x, (int, Fraction))}
    return machine.point.changed(exact) if exact else machine.point


def search(machine: Machine, statement: tree.ForAll, judge: Callable[[Any], Truth]) -> Truth:
    """FALSE for an exception, else at best LIKELY."""
    floats = machine.using(FLOATS)

    def look_exactly(case: Case) -> Truth | None:
        with contextlib.suppress(Imprecise):
            return machine.under(_converted(machine, case), judge, statement.body)
        return None

    loose: list[tuple[float, Case]] = []
    judged = False
    for case in _probes(machine, statement):
        margin = _margin(floats, case, statement.body)
        found = Truth.LIKELY if margin >= -1e-9 else look_exactly(case)
        if found is not None and found < Truth.UNKNOWN:
            return Truth.FALSE
        judged |= found is not None
        if margin > 1e-9:  # ties have nowhere to go
            loose.append((margin, case))
    for _, start in sorted(loose, key=lambda pair: pair[0])[: 3 * (machine.probes >= HARD)]:
        if (look_exactly(_descend(floats, statement, start)) or Truth.UNKNOWN) < Truth.UNKNOWN:
            return Truth.FALSE
    for name, value in floats.read.items():
        machine.read.setdefault(
            name, machine.point.values[name] if machine.arithmetic.bits else value
        )
    return Truth.LIKELY if judged else Truth.UNKNOWN


def _converted(machine: Machine, case: Case) -> Case:
    return {name: machine.arithmetic.convert(value) for name, value in case.items()}


def _probes(machine: Machine, statement: tree.ForAll) -> Iterator[Case]:
    """At random, or near one another, the point's own values and its functions' centres."""
    random = Random(0)
    base = _bound_point(machine)
    for symbol in tree.free_symbols(statement):
        if not symbol.family and variable_of(symbol) not in machine.bound:
            machine.look_up(symbol)
            base.get(symbol)
    anchors: list[Value] = []
    for name, value in base.values.items():
        if isinstance(value, Function):
            anchors += [np.array(value.centre, object), value.centre[0]] * 2
        elif name in base.symbols and not base.symbols[name].domain.integer:
            anchors.append(each(rational, value))
    for number in range(machine.probes):
        point = base.changed({})
        case: Case = {}
        point.turn = number
        for variable in statement.variables:
            name = variable_of(variable)
            value = point.draw(variable, random, STYLES[number % len(STYLES)])
            near = [x for x in (*anchors, *case.values()) if np.shape(x) == np.shape(value)]
            if near and not variable.domain.integer and random.random() < 0.5:
                moved = random.choice(near) + value * random.choice((0, Fraction(1, 100), 1))
                value = moved if _allowed(point, variable, moved) else value
            point.values[name] = case[name] = value
        yield case


def _allowed(point: Point, variable: tree.Symbol, value: Value) -> bool:
    return all(map(point.range_of(variable).holds, np.ravel(np.array(value, object))))


def _margin(floats: Machine, case: Case, body: tree.Statement) -> float:
    """NaN asks for an exact look."""
    try:
        floats.charge(20)
        return floats.under(_converted(floats, case), lambda s: slack(floats, s), body)
    except TooLarge:
        raise
    except (NoValue, ArithmeticError):
        return math.nan


def slack(floats: Machine, statement: tree.Statement, floor: float = 1e-30) -> float:
    """Between -1 and 1, and negative where the statement fails. Sides below `floor` count less."""
    match statement:
        case tree.Connect("implies", (first, second)):
            return max(-slack(floats, first, floor), slack(floats, second, floor))
        case tree.Connect("and" | "or" as connective, parts):
            return (min if connective == "and" else max)(slack(floats, p, floor) for p in parts)
        case tree.Compare(relation, left, right):
            a, b = floats.value(left), floats.value(right)
            if relation in ("succ", "succeq"):
                gap = np.atleast_2d(a - b)
                if not np.allclose(gap, gap.T):
                    return -1.0
                gaps = np.linalg.eigvalsh(gap) / (np.abs(a).max() + np.abs(b).max() + floor)
            else:
                gaps = (a - b) / (np.abs(a) + np.abs(b) + floor)
            if relation in ("=", "!="):
                least = np.max(np.abs(gaps), initial=0) * (-1 if relation == "=" else 1)
            else:
                gaps = -gaps if relation in ("<", "<=") else gaps
                least = min(gaps, 1) if isinstance(gaps, float) else np.min(gaps, initial=1)
            return float(least) - STRICTNESS * (relation in ("<", ">", "!=", "succ"))
    raise Imprecise("no margin")


def _descend(floats: Machine, statement: tree.ForAll, start: Case) -> Case:
    point = _bound_point(floats).changed(start)
    real = {variable_of(v): v for v in statement.variables if is_real(v)}
    space = point.space(real)

    def margin(flat: np.ndarray) -> float:
        found = _margin(floats, start | space.unpack(flat), statement.body)
        return math.inf if math.isnan(found) else found

    flat = space.pack(start)
    best = space.unpack(descend(margin, flat, 60 * len(flat))[0])
    found = {name: each(rational, value) for name, value in best.items()}
    point = point.changed(found)
    with contextlib.suppress(Undefined):
        if all(_allowed(point, v, found[name]) for name, v in real.items()):
            return start | found
    return start
