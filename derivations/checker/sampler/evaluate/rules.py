"""How each kind of expression is evaluated. A rule makes a plan, which serves at every point."""

import itertools
import math
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from derivations.checker.sampler.evaluate import calculus, means, optima, variables
from derivations.checker.sampler.evaluate.machine import Machine, Plan, Planner, Rules
from derivations.checker.sampler.evaluate.structure import facts, variable_of
from derivations.checker.sampler.evaluate.truth import is_certainly
from derivations.checker.sampler.numbers import matrices, spectra
from derivations.checker.sampler.numbers.arithmetic import Arithmetic, entries
from derivations.checker.sampler.numbers.duals import Dual, Value, bilinear, linear, primal
from derivations.checker.sampler.numbers.errors import Imprecise, Known, Undefined
from derivations.checker.sampler.numbers.functions import FUNCTIONS, apply, power
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.sizes import is_whole


def _as_it_goes(evaluate: Callable[[Machine, Any], Value]) -> Callable[[Any, Planner], Plan]:
    """For a kind whose own work is far more than that of finding its parts."""

    def rule(node: tree.Expr, _: Planner) -> Plan:
        itself = weakref.ref(node)
        return lambda machine: evaluate(machine, itself())

    return rule


def _number(node: tree.Number, _: Planner) -> Plan:
    value = node.value
    return lambda machine: machine.number(value)


def _constant(machine: Machine, node: tree.Constant) -> Value:
    if node.name == "infinity":
        return math.inf
    return machine.arithmetic.pi() if node.name == "pi" else apply("exp", machine.arithmetic, 1)


def _member(node: tree.Member, plan: Planner) -> Plan:
    family, places = node.family, list(map(plan, node.indices))
    ranges = [(k, plan(a.first), plan(a.last)) for k, a in enumerate(family.family) if a]

    def member(machine: Machine) -> Value:
        indices = []
        for place in places:
            index = place(machine)
            indices.append(index if type(index) is int else machine.as_index(index))
        for k, first, last in ranges:
            if not first(machine) <= indices[k] <= last(machine):
                raise Undefined(f"an index of {family.name} outside its range")
        if (end := machine.point.constant_from) is not None:
            pairs = zip(indices, family.family, strict=True)
            indices = [index if axis else min(index, end) for index, axis in pairs]
        return machine.look_up(family, tuple(indices))

    return member


def _call(machine: Machine, node: tree.Call) -> Value:
    machine.charge(30)
    arguments = [machine.value(argument) for argument in node.arguments]
    return machine.look_up(node.function).at(machine.arithmetic, arguments)


def _add(node: tree.Add, plan: Planner) -> Plan:
    first, *others = map(plan, node.terms)
    if len(others) == 1:
        second = others[0]
        return lambda machine: first(machine) + second(machine)

    def add(machine: Machine) -> Value:
        total = first(machine)
        for term in others:
            total = total + term(machine)
        return total

    return add


def _negate(node: tree.Negate, plan: Planner) -> Plan:
    operand = plan(node.operand)
    return lambda machine: -operand(machine)


def _multiply(node: tree.Multiply, plan: Planner) -> Plan:
    left, right = plan(node.left), plan(node.right)
    left_rank, right_rank = len(node.left.shape.axes), len(node.right.shape.axes)
    if not left_rank or not right_rank:
        return lambda machine: left(machine) * right(machine)
    if len(node.shape.axes) == left_rank + right_rank:
        return lambda machine: bilinear(np.outer, left(machine), right(machine))

    def product(machine: Machine) -> Value:
        one, other = left(machine), right(machine)
        is_plain = type(one) is not Dual and type(other) is not Dual
        first, second = (one, other) if is_plain else (primal(one), primal(other))
        if not (size := first.size * second.size):
            raise Imprecise("an empty matrix")
        machine.charge(size // len(second) // 4)
        return matrices.dot(one, other) if is_plain else bilinear(matrices.dot, one, other)

    return product


def _divide(node: tree.Divide, plan: Planner) -> Plan:
    above, below = plan(node.numerator), plan(node.denominator)
    return lambda machine: above(machine) * machine.arithmetic.reciprocal(below(machine))


def _squares(arithmetic: Arithmetic, value: Value) -> Value:
    return sum([arithmetic.whole_power(x, 2) for x in entries(value)])


def _norm(node: tree.Norm, plan: Planner) -> Plan:
    operand, root = plan(node.operand), FUNCTIONS["sqrt"]
    return lambda machine: root(machine.arithmetic, _squares(machine.arithmetic, operand(machine)))


def _power(node: tree.Power, plan: Planner) -> Plan:
    written, exponent_of = tree.unnamed(node.base), plan(node.exponent)
    if type(written) is tree.Constant and written.name == "e":
        exp = FUNCTIONS["exp"]
        return lambda machine: exp(machine.arithmetic, exponent_of(machine))
    base, inside, above = plan(written), None, node.exponent
    match written:
        case tree.Norm(operand) | tree.Apply("abs", (operand,)):
            inside = plan(operand)

    def raised(machine: Machine) -> Value:
        arithmetic, exponent = machine.arithmetic, exponent_of(machine)
        if type(exponent) is int and exponent > 0:
            if inside and exponent % 2 == 0:  # an even power has no corner, and stays rational
                return arithmetic.whole_power(_squares(arithmetic, inside(machine)), exponent // 2)
            return arithmetic.whole_power(base(machine), exponent)
        whole_type = type(exponent) is not Dual and exponent == 0 and is_whole(above)
        return power(arithmetic, base(machine), exponent, whole_type)

    return raised


def _apply(node: tree.Apply, plan: Planner) -> Plan:
    function, (first, *others) = FUNCTIONS[node.function], map(plan, node.arguments)
    if not others:
        return lambda machine: function(machine.arithmetic, first(machine))
    return lambda m: function(m.arithmetic, first(m), *[other(m) for other in others])


def _entry(node: tree.Entry, plan: Planner) -> Plan:
    operand, axes = plan(node.operand), node.operand.shape.axes
    pairs = [(plan(i), plan(axis.first)) for i, axis in zip(node.indices, axes, strict=True)]

    def entry(machine: Machine) -> Value:
        array, place = operand(machine), []
        for index_of, first_of in pairs:
            index, first = index_of(machine), first_of(machine)
            if type(index) is not int or type(first) is not int:
                index, first = machine.as_index(index), machine.as_index(first)
            place.append(index - first)
        if min(place, default=0) >= 0:
            try:
                return array[tuple(place)]
            except (IndexError, OverflowError):
                pass
        raise Undefined("an index outside its range")

    return entry


def _table(node: tree.Table, plan: Planner) -> Plan:
    body, size, axes = plan(node.body), facts(node.body).size, node.shape.axes
    *rows, column = map(variable_of, tree.bound_by(node))

    def table(machine: Machine) -> Value:
        spans = [machine.span(axis.first, axis.last) for axis in axes]
        shape = tuple(map(len, spans))
        machine.charge(math.prod(shape) * size)

        def line(machine: Machine) -> list[Value]:
            return machine.across(column, spans[-1], body, 0)

        lines = machine.across(rows[0], spans[0], line, 0) if rows else [line(machine)]
        return machine.arithmetic.stack([*itertools.chain(*lines)], shape)

    return table


def _blocks(machine: Machine, node: tree.Blocks) -> Value:
    cells = [cell for row in node.cells for cell in row]

    def join(values: Any) -> np.ndarray:
        pieces = (
            np.array(value, machine.arithmetic.dtype, ndmin=2).T
            if cell.shape.columns is None
            else np.array(value, machine.arithmetic.dtype, ndmin=2)
            for cell, value in zip(cells, values, strict=True)
        )
        joined = np.vstack([np.hstack([next(pieces) for _ in row]) for row in node.cells])
        if len(node.form.axes) == 2:
            return joined
        return joined.ravel() if node.form.axes else joined[0, 0]

    return linear(join, [machine.value(cell) for cell in cells])


def _transpose(node: tree.Transpose, plan: Planner) -> Plan:
    operand = plan(node.operand)
    return lambda machine: _transposed(operand(machine))


def _transposed(value: Value) -> Value:
    if type(value) is Dual:
        return Dual(value.tag, _transposed(value.value), _transposed(value.slope))
    return getattr(value, "T", value)


def _eliminating(function: Callable[[Arithmetic, Value], Value]) -> Callable[[Any, Planner], Plan]:
    def evaluate(machine: Machine, node: Any) -> Value:
        matrix = machine.value(node.operand)
        machine.charge(len(primal(matrix)) ** 3)
        return function(machine.arithmetic, matrix)

    return _as_it_goes(evaluate)


def _reduce(node: tree.Reduce, plan: Planner) -> Plan:
    index, itself = node.index, weakref.ref(node)
    variable, body, size = variable_of(index), plan(node.body), facts(node.body).size

    def reduce(machine: Machine) -> Value:
        whole: Any = itself()
        if (choices := machine.choices(index)) is None:
            return calculus.series(machine, whole)
        return _combined(machine, whole, machine.across(variable, choices, body, size))

    return reduce


def _combined(machine: Machine, node: tree.Reduce, terms: list[Value]) -> Value:
    if node.operation == "product":
        result = 1
        for term in terms:
            result = machine.arithmetic.bounded(result * term)
        return result
    if node.operation != "sum":
        if not terms:
            raise Undefined(f"the {node.operation} of nothing")
        return apply(node.operation, machine.arithmetic, *terms)
    if terms:
        return sum(terms[1:], terms[0])
    shape = tuple(len(machine.span(axis.first, axis.last)) for axis in node.shape.axes)
    return np.zeros(shape, machine.arithmetic.dtype) if shape else 0


def _cases(node: tree.Cases, plan: Planner) -> Plan:
    branches = [(_condition(test, plan), plan(value)) for test, value in node.branches]
    otherwise = None if node.otherwise is None else plan(node.otherwise)

    def cases(machine: Machine) -> Value:
        for holds, value in branches:
            if holds(machine):
                return value(machine)
        if otherwise is None:
            raise Undefined("no case applies")
        return otherwise(machine)

    return cases


def _condition(test: tree.Statement, plan: Planner) -> Plan:
    """Each entry of an identity or a diagonal matrix asks whether two indices are equal."""
    match test:
        case tree.Compare("=", tree.Symbol() as one, tree.Symbol() as other):
            left, right = plan(one), plan(other)
        case _:
            return lambda machine: is_certainly(machine, test)

    def are_equal(machine: Machine) -> bool:
        first, second = left(machine), right(machine)
        return (
            first == second if type(first) is type(second) is int else is_certainly(machine, test)
        )

    return are_equal


def _derivative(machine: Machine, node: tree.Derivative) -> Value:
    variable, body = node.variable, node.body
    return machine.derivative(lambda x: machine.at(variable, x, body), machine.value(node.point))


RULES: Rules = Known(
    {
        tree.Number: _number,
        tree.Constant: _as_it_goes(_constant),
        tree.Member: _member,
        tree.Call: _as_it_goes(_call),
        tree.Named: lambda node, plan: plan(node.value),
        tree.Add: _add,
        tree.Negate: _negate,
        tree.Multiply: _multiply,
        tree.Divide: _divide,
        tree.Power: _power,
        tree.Apply: _apply,
        tree.Entry: _entry,
        tree.Table: _table,
        tree.Blocks: _as_it_goes(_blocks),
        tree.Transpose: _transpose,
        tree.Inverse: _eliminating(matrices.inverse),
        tree.Determinant: _eliminating(matrices.determinant),
        tree.MatrixRoot: _eliminating(spectra.root),
        tree.Eigenvalues: _eliminating(spectra.eigenvalues),
        tree.Norm: _norm,
        tree.Reduce: _reduce,
        tree.Cases: _cases,
        tree.Derivative: _as_it_goes(_derivative),
        tree.Draw: _as_it_goes(variables.draw),
        tree.Expectation: _as_it_goes(means.expectation),
        tree.Integral: _as_it_goes(calculus.integral),
        tree.Limit: _as_it_goes(calculus.limit),
        tree.Optimum: _as_it_goes(optima.optimum),
    }
)
