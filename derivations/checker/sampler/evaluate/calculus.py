"""Limits, series and integrals. These are estimates, so each carries a wide margin."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from derivations.checker.sampler.evaluate.machine import Machine
from derivations.checker.sampler.evaluate.structure import breaks, variable_of
from derivations.checker.sampler.numbers.arithmetic import EXACT, FLOATS, Exact, is_infinite, sign
from derivations.checker.sampler.numbers.duals import Dual, Value, primal, split
from derivations.checker.sampler.numbers.errors import (
    Imprecise,
    NoLimit,
    NoValue,
    TooLarge,
    Undefined,
    Unsettled,
)
from derivations.checker.sampler.numbers.intervals import around, enclose
from derivations.checker.sampler.numbers.quadrature import quadrature
from derivations.checker.sampler.numbers.summation import summation
from derivations.checker.tree import nodes as tree

FAR = (10**20, 10**40, 10**80)  # a limit is approached to within one over these
NEAR = (60, 120, 240)  # where a body is too large to evaluate so far out
LESS_CLOSE = (10**5, 10**10, 10**20)  # or so close to a point, as exp(-1 / x^2) is to 0
LIMIT_BITS = 1536


def estimate(machine: Machine, value: float, margin: float) -> Value:
    machine.estimated = True
    if not math.isfinite(value) or not math.isfinite(margin):
        raise Imprecise("an estimate overflowed")
    bits = machine.arithmetic.bits
    return around(float(value), float(margin), bits) if bits else np.float64(value)


def in_floats(machine: Machine, body: tree.Expr) -> Callable[[dict], Value]:
    """The body as a function of some bound variables. Intervals step in where floats fail."""
    floats, exact = machine.using(FLOATS), machine.using(EXACT)
    floats.read = machine.read if machine.arithmetic is FLOATS else {}

    def value(case: dict) -> Value:
        try:
            floats.charge(8)
            with np.errstate(all="raise", under="ignore"):
                return floats.under(case, floats.value, body)
        except (ArithmeticError, Undefined, Imprecise):
            case = {name: exact.arithmetic.convert(x) for name, x in case.items()}
            return FLOATS.convert(exact.under(case, exact.value, body))
        finally:
            if len(floats.read) != len(seen):
                seen.update(floats.read)
                for name in floats.read:
                    machine.look_up(machine.point.symbols[name], name[2:])

    seen: set = set()
    return value


def limit(machine: Machine, node: tree.Limit) -> Value:
    if not machine.arithmetic.bits:
        raise Imprecise("a limit needs more digits than floats have")
    precise = machine.using(Exact(LIMIT_BITS))
    precise.read = machine.read
    target = precise.value(node.point)
    sides = {"both": (1, -1), "above": (1,), "below": (-1,)}[node.side]
    found, failure = [], None
    for side in [sign(target)] if is_infinite(target) else sides:
        try:
            found.append(_along(precise, node, target, side))
        except Undefined as error:  # as in x log x at 0: the limit is from the side that exists
            failure = error
    if not found:
        raise failure or Undefined("no limit")
    first, last = found[0], found[-1]
    endless = is_infinite(first) or is_infinite(last)
    if not (first == last if endless else (first - last).holds_zero):
        raise NoLimit("the limits from the two sides differ")
    machine.estimated = True
    return first


def _along(machine: Machine, node: tree.Limit, target: Value, side: int) -> Value:
    def values(places: Sequence[Value]) -> list[Value]:
        return [machine.at(node.variable, place, node.body) for place in places]

    def path(distances: Sequence[int]) -> list[Value]:
        if not is_infinite(target):
            return [target + Fraction(side, distance) for distance in distances]
        # The uneven offsets expose a body that oscillates, such as (-1)^n.
        return [side * (distance + k) for k, distance in enumerate(distances)]

    try:
        far = [enclose(x, LIMIT_BITS) if is_infinite(target) else x for x in path(FAR)]
        return _trend(values(far), True)
    except TooLarge:
        return _trend(values(path(NEAR if is_infinite(target) else LESS_CLOSE)), False)


def _trend(values: Sequence[Value], may_diverge: bool) -> Value:
    if any(type(value) is Dual or isinstance(value, (float, np.ndarray)) for value in values):
        raise Imprecise("this kind of limit cannot be estimated")
    first, second, third = (enclose(value, LIMIT_BITS) for value in values)
    early, late = second - first, third - second
    scale = 0 if third.holds_zero else max(third.magnitude, 0)
    settled = late.holds_zero or late.magnitude < early.magnitude - 10
    if settled and late.magnitude < scale - 30:
        return around(third, abs(late) * 1000 + abs(third) * Fraction(1, 10**30), 256)
    if may_diverge and not early.holds_zero and not late.holds_zero:
        growth = late * early.sign - abs(early) * Fraction(3, 2)
        if not growth.holds_zero and growth.sign > 0 and late.magnitude > 0:
            return math.inf * late.sign
    raise Unsettled("a limit does not settle")


def series(machine: Machine, node: tree.Reduce) -> Value:
    lower = node.index.domain.lower
    if lower is None or node.operation != "sum" or node.shape.axes:
        raise Imprecise("a range has no end")
    first, body = machine.index(lower), in_floats(machine, node.body)

    def add_up(term: Callable[[int], Value], tag: int) -> Value:
        if tag == 0:
            return estimate(machine, *summation(lambda k: float(term(k))))
        value = add_up(lambda k: split(term(k), tag)[0], tag - 1)
        return Dual(tag, value, add_up(lambda k: split(term(k), tag)[1], tag - 1))

    return add_up(cache(lambda k: body({variable_of(node.index): first + k})), machine.depth)


def integral(machine: Machine, node: tree.Integral) -> Value:
    body = in_floats(machine, node.body)
    lower, upper = machine.value(node.lower), machine.value(node.upper)
    marks = marks_of(machine, node)

    def integrate(f: Callable[[Value], Value], a: Value, b: Value, tag: int) -> Value:
        if tag == 0:
            return estimate(machine, *quadrature(f, float(a), float(b), marks))
        (a, a_slope), (b, b_slope) = (
            (end, 0) if type(end) is not Dual else split(end, tag) for end in (a, b)
        )
        slope = integrate(lambda x: split(f(x), tag)[1], a, b, tag - 1)
        for end, speed in ((b, b_slope), (a, -a_slope)):  # Leibniz's rule
            if type(speed) is not int or speed:
                slope = slope + _loosely(machine, split(f(FLOATS.convert(end)), tag)[0]) * speed
        return Dual(tag, integrate(lambda x: split(f(x), tag)[0], a, b, tag - 1), slope)

    if machine.depth and "at jumps" in breaks(node.body):
        raise Imprecise("the derivative of an integral over a jump")
    return integrate(lambda x: body({variable_of(node.variable): x}), lower, upper, machine.depth)


def _loosely(machine: Machine, value: Value) -> Value:
    if type(value) is Dual:
        return Dual(value.tag, _loosely(machine, value.value), _loosely(machine, value.slope))
    return estimate(machine, value, 1e-9 * (1 + abs(value)))


def marks_of(machine: Machine, node: tree.Integral) -> list[float]:
    """Where a peak or a corner may be: at plus or minus whatever is added to the variable."""
    marks = {0.0}
    inner = {symbol for part in tree.walk(node) for symbol in tree.bound_by(part)}
    for part in tree.walk(node.body):
        terms = part.terms if isinstance(part, tree.Add) else ()
        terms = (part.left, part.right) if isinstance(part, tree.Compare) else terms
        terms = part.arguments if isinstance(part, tree.Apply) else terms
        fixed = [term for term in terms if inner.isdisjoint(tree.free_symbols(term))]
        varying = node.variable in tree.free_symbols(*terms)
        if fixed and varying and not fixed[0].shape.axes:
            try:
                total = sum(float(primal(machine.value(term))) for term in fixed)
            except (NoValue, OverflowError):
                continue
            marks |= {total, -total}
    return sorted(marks)
