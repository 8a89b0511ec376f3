"""Expectations. Those over tables, and those of polynomials, are exact; the rest are estimates."""

from collections.abc import Callable
from itertools import count

from derivations.checker.sampler.evaluate import variables
from derivations.checker.sampler.evaluate.averaging import Density, estimated_mean, finite_rule
from derivations.checker.sampler.evaluate.machine import Machine
from derivations.checker.sampler.evaluate.structure import variable_of
from derivations.checker.sampler.evaluate.worlds import Source, Undrawn
from derivations.checker.sampler.numbers.arithmetic import sign
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import Imprecise
from derivations.checker.sampler.numbers.variates import VARIATES, differences
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.constructors import connect, indicator

MOST_OUTCOMES = 260
Drawn = dict[Source, Value]


def expectation(machine: Machine, node: tree.Expectation) -> Value:
    world = machine.point.world
    node = variables.without_law(world, node)
    start, events = _conditions(machine, node)
    if not events:
        return _mean(machine, node.variable, node.body, start)
    if (name := (id(node), "event")) not in world.memory:
        event = indicator(connect("and", events))
        world.memory[name] = event, tree.Multiply(event, node.body), node
    chance, part = (_mean(machine, node.variable, each, start) for each in world.memory[name][:2])
    if not sign(chance):
        raise Imprecise("a condition has probability 0")
    return part * machine.arithmetic.reciprocal(chance)


def _conditions(machine: Machine, node: tree.Expectation) -> tuple[Drawn, list[tree.Statement]]:
    """The sources that the condition fixes, and what else it says."""
    world, events, pending = machine.point.world, list[tree.Statement](), []
    for given, at in zip(node.given, node.at, strict=True):
        if isinstance(given, tree.Draw) and variables.can_be_fixed(world, given, node.given):
            pending.append((given, machine.value(at)))
        else:
            events.append(tree.Compare("=", given, at))
    start: Drawn = {}
    while pending:
        outcome = world.outcome(dict(start))
        for place, (given, value) in enumerate(pending):
            case = {variable_of(node.variable): outcome}
            try:
                found = machine.under(case, lambda p: variables.fixed(machine, *p), (given, value))
            except Undrawn as lack:
                if lack.outcome != outcome:
                    raise
                continue
            if found.keys().isdisjoint(start):
                start |= found
                del pending[place]
                break
        else:
            raise Imprecise("this condition cannot be evaluated")
    return start, events


def _mean(machine: Machine, outcome: tree.Symbol, body: tree.Expr, start: Drawn) -> Value:
    degree = variables.degree(machine.point.world, body, frozenset([outcome]))
    if degree > variables.HIGHEST_DEGREE:
        return estimated_mean(machine, outcome, body, start)
    visits = count()

    def at(place: int) -> Value:
        if next(visits) > 2 * MOST_OUTCOMES:
            raise Imprecise("a mean has too many outcomes")
        machine.charge(30 + 10 * degree**2)
        return machine.at(outcome, place, body)

    return _by_degree(machine, at, start, degree)[-1]


def _by_degree(machine: Machine, at: Callable[[int], Value], drawn: Drawn, degree: int) -> list:
    """Entry d is the mean, if the body has at most degree d in the sources that are not drawn.

    By Newton's series, whose k-th difference in one source has k degrees less in the others.
    """
    outcome, arithmetic = machine.point.world.outcome(drawn), machine.arithmetic
    try:
        return [at(outcome)] * (degree + 1)
    except Undrawn as lack:
        if lack.outcome != outcome:
            raise
        source, shape = lack.source, lack.shape

    def below(value: Value, most: int) -> list[Value]:
        return _by_degree(machine, at, {**drawn, source: value}, most)

    if (rule := finite_rule(machine, source, shape)) is not None:
        parts = [(weight, below(value, degree)) for value, weight in rule]
        return [sum(means[d] * weight for weight, means in parts) for d in range(degree + 1)]
    if source.key == "density":
        moments = Density(machine, *shape).moments()
    else:
        moments = VARIATES[source.key].moments(arithmetic, *map(arithmetic.convert, shape))
    weights = differences(arithmetic, moments, degree)
    means = [below(j, degree - j) for j in range(degree + 1)]
    return [
        sum(means[j][d - k] * weights[j][k] for k in range(d + 1) for j in range(k + 1))
        for d in range(degree + 1)
    ]
