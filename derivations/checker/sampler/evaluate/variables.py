"""The value of a random variable at an outcome, and its degree in the sources of chance."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from derivations.checker.sampler.evaluate.machine import Machine
from derivations.checker.sampler.evaluate.structure import facts, variable_of
from derivations.checker.sampler.evaluate.worlds import Source, World
from derivations.checker.sampler.numbers import matrices
from derivations.checker.sampler.numbers.arithmetic import entries, sign
from derivations.checker.sampler.numbers.duals import Value, primal
from derivations.checker.sampler.numbers.errors import Imprecise, Undefined
from derivations.checker.sampler.numbers.variates import FINITE, factor
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.sizes import constant

HIGHEST_DEGREE = 8


class Form(NamedTuple):
    """A variable is `location + scale * variate`. A vector has a source for each entry."""

    sources: list[Source]
    shape: tuple[Value, ...] = ()
    location: Value = 0
    scale: Value = 1


def members_of(machine: Machine, node: tree.Draw) -> tuple[int, ...]:
    indices = tuple(map(machine.index, getattr(node.operand, "indices", ())))
    for index, axis in zip(indices, node.symbol.family, strict=True):
        if axis and not machine.value(axis.first) <= index <= machine.value(axis.last):
            raise Undefined(f"an index of {node.symbol.name} outside its range")
    return indices


def table_of(machine: Machine, symbol: tree.Symbol, members: tuple[int, ...]) -> Value:
    """Variables with one law read one table."""
    world = machine.point.world
    symbol = world.twin(symbol)
    if world.is_sample(symbol):
        members = tuple(machine.index(axis.first) if axis else 1 for axis in symbol.family)
    return machine.look_up(symbol, members)


def draw(machine: Machine, node: tree.Draw) -> Value:
    world, outcome = machine.point.world, machine.look_up(node.outcome)
    symbol, members = node.symbol, members_of(machine, node)
    if world.law(symbol) is None:
        table = table_of(machine, symbol, members)
        sources = world.summed(symbol) or [Source("table", world.block(symbol, members))]
        world.used[symbol, members] = sources
        return table[sum(world.drawn(outcome, each, ()) for each in sources) % len(world.roots)]
    sources, shape, location, scale = form_of(machine, node)
    machine.charge(10 + len(sources) ** 2)
    drawn = [machine.arithmetic.convert(world.drawn(outcome, each, shape)) for each in sources]
    if not node.shape.axes:
        return location + scale * drawn[0]
    return location + matrices.product(scale, machine.arithmetic.stack(drawn, (len(drawn),)))


def form_of(machine: Machine, node: tree.Draw) -> Form:
    """Of a variable with a law."""
    world, members = machine.point.world, members_of(machine, node)
    said = world.law(node.symbol)
    assert said and isinstance(said.value, tree.Draw)
    law, indices = said.law, getattr(said.value.operand, "indices", ())
    case = dict(zip(map(variable_of, indices), members, strict=True))
    is_own = not case.keys().isdisjoint(facts(law).free)
    case[variable_of(said.outcome)] = machine.look_up(node.outcome)
    source = Source(law.key, world.block(node.symbol, members), (id(law), is_own and members))
    if law.variable:
        for parent in said.given:
            machine.under(case, machine.value, parent)
        form = Form([source], (law, case))
    else:
        values = [machine.under(case, machine.value, each) for each in law.parameters]
        form = _standardised(machine, law, source, *values)
    world.used[node.symbol, members] = form.sources[:1]
    return form


def _standardised(machine: Machine, law: tree.Law, own: Source, *values: Value) -> Form:
    """A variate with no parameter is shared by its block; others only where the law is one."""
    reciprocal, shared = machine.arithmetic.reciprocal, own._replace(mark=0)
    if not _is_fit(law.key, *values):
        raise Undefined(f"the parameters of a {law.key} law are not fit for it")
    match law.key, values:
        case "normal", (mean, spread):
            memory, name = machine.point.world.memory, (id(spread), machine.arithmetic)
            if name not in memory:
                memory[name] = factor(machine.arithmetic, spread), spread
            sources = [own._replace(mark=k) for k in range(np.size(primal(mean)))]
            return Form(sources, (), mean, memory[name][0])
        case "uniform", (low, high):
            return Form([shared], (), low, high - low)
        case "laplace", (centre, scale):
            return Form([shared], (), centre, scale)
        case "exponential", (rate,):
            return Form([shared._replace(key="gamma")], (1,), 0, reciprocal(rate))
        case "gamma", (shape, rate):
            return Form([own], (shape,), 0, reciprocal(rate))
        case "categorical", _:
            return Form([own], values, machine.index(law.parameters[0].shape.axes[0].first))
    is_plain = all(isinstance(p, tree.Number | tree.Symbol) for p in law.parameters)
    return Form([own._replace(mark=law.parameters) if is_plain else own], values)


def _is_fit(key: str, *values: Value) -> bool:
    match key:
        case "normal":
            return True  # or else its covariance has no factor
        case "uniform":
            return sign(values[1] - values[0]) > 0
        case "bernoulli" | "binomial" | "geometric":
            return sign(values[-1]) >= (key == "geometric") and sign(1 - values[-1]) >= 0
        case "categorical":
            weights = entries(values[0])
            return min(map(sign, weights)) >= 0 and abs(float(primal(sum(weights))) - 1) < 1e-12
    return all(sign(each) > 0 for each in values[key == "laplace" :])


def fixed(machine: Machine, node: tree.Draw, value: Value) -> dict[Source, Value]:
    """What its sources are, where a variable with a law has this value."""
    sources, _, location, scale = form_of(machine, node)
    try:
        if node.shape.axes:
            found = matrices.product(matrices.inverse(machine.arithmetic, scale), value - location)
        else:
            found = value if scale == 1 and location == 0 else value - location
            found = found if scale == 1 else found * machine.arithmetic.reciprocal(scale)
    except Undefined:
        raise Imprecise("a condition on a variable that does not vary") from None
    return dict(zip(sources, entries(found), strict=True))


def can_be_fixed(world: World, node: tree.Expr, known: tuple[tree.Expr, ...]) -> bool:
    """Then to know it is to know its sources."""
    said = world.law(node.symbol) if isinstance(node, tree.Draw) else None
    if said is None or said.law.key in FINITE:
        return False
    others = {each.symbol: each for each in known if isinstance(each, tree.Draw)}
    parents = [others.get(each.symbol) for each in said.given]
    return all(each and can_be_fixed(world, each, known) for each in parents)


def without_law(world: World, node: tree.Expectation) -> tree.Expectation:
    """The mean over a law under the sign, as one over a variable of its own that has the law."""
    if node.law is None:
        return node
    if id(node) not in world.memory:
        symbol = replace(node.variable, name="", random=True)
        drawn = tree.Draw(symbol, outcome := tree.Symbol("outcome", node.variable.serial))
        world.adopt(symbol, tree.Distributed(outcome, drawn, node.law))
        body = tree.substitute(node.body, {node.variable: drawn})
        world.memory[id(node)] = tree.Expectation(outcome, body), node
    return world.memory[id(node)][0]


def degree(world: World, root: tree.Node, outcomes: frozenset[tree.Symbol]) -> int:
    """As a polynomial in the variates with endless values. Above `HIGHEST_DEGREE` if it is none."""
    name = id(root), outcomes
    if name not in world.memory:
        world.memory[name] = min(_degree(world, root, outcomes), HIGHEST_DEGREE + 1), root
    return world.memory[name][0]


def _degree(world: World, node: tree.Node, outcomes: frozenset[tree.Symbol]) -> int:
    def of(*parts: tree.Node) -> int:
        return max((degree(world, part, outcomes) for part in parts), default=0)

    def none_of(*parts: tree.Node) -> int:
        return (HIGHEST_DEGREE + 1) * of(*parts)

    match node:
        case tree.Symbol():
            return none_of(node.domain) if not node.random else 0
        case tree.Draw(operand, outcome):
            if (said := world.law(node.symbol)) is None:
                return none_of(operand)
            law, is_drawn = said.law, outcome in outcomes
            outcomes = outcomes | {said.outcome} if is_drawn else outcomes
            if law.variable:
                return is_drawn * (1 + HIGHEST_DEGREE * law.variable.domain.integer) + none_of(law)
            moves = law.parameters[: law.key in ("normal", "laplace")]
            own = is_drawn and law.key not in FINITE
            return max(own, of(*moves), none_of(operand, *law.parameters[len(moves) :]))
        case tree.Expectation():
            node = without_law(world, node)
            if all(can_be_fixed(world, each, node.given) for each in node.given):
                inner = degree(world, node.body, frozenset([node.variable]))
                return of(node.body) + inner * of(*node.at)
            return of(node.body) + none_of(*node.at)
        case tree.Add() | tree.Negate() | tree.Transpose() | tree.Blocks() | tree.Named():
            return of(*tree.children(node))
        case tree.Entry() | tree.Table() | tree.Reduce("sum") | tree.Derivative():
            whole = getattr(node, "body", None) or node.operand  # type: ignore[union-attr]
            return of(whole) + none_of(*(p for p in tree.children(node) if p is not whole))
        case tree.Multiply(left, right):
            return of(left) + of(right)
        case tree.Divide(above, below):
            return of(above) + none_of(below)
        case tree.Power(base, exponent) if (k := constant(exponent)) and k > 0 and k % 1 == 0:
            match tree.unnamed(base):
                case tree.Norm(inside) | tree.Apply("abs", (inside,)) if k % 2 == 0:
                    base = inside
            return of(base) * int(k)
    return none_of(*tree.children(node))
