"""How each kind of expression is evaluated."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from derivations.checker.sampler.evaluate import calculus, means, optima, variables
from derivations.checker.sampler.evaluate.machine import Machine
from derivations.checker.sampler.evaluate.point import Rules
from derivations.checker.sampler.evaluate.structure import facts, variable_of
from derivations.checker.sampler.evaluate.truth import is_certainly
from derivations.checker.sampler.numbers import matrices, spectra
from derivations.checker.sampler.numbers.arithmetic import Arithmetic, entries
from derivations.checker.sampler.numbers.duals import Dual, Value, bilinear, linear, primal
from derivations.checker.sampler.numbers.errors import Imprecise, Known, Undefined
from derivations.checker.sampler.numbers.functions import apply, power
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.sizes import is_whole


def _constant(machine: Machine, node: tree.Constant) -> Value:
    if node.name == "infinity":
        return math.inf
    return machine.arithmetic.pi() if node.name == "pi" else apply("exp", machine.arithmetic, 1)


def _member(machine: Machine, node: tree.Member) -> Value:
    indices = tuple([machine.index(index) for index in node.indices])
    for place, axis in enumerate(node.family.family):
        index = indices[place]
        if axis is not None and not machine.value(axis.first) <= index <= machine.value(axis.last):
            raise Undefined(f"an index of {node.family.name} outside its range")
    if (last := machine.point.constant_from) is not None:
        pairs = zip(indices, node.family.family, strict=True)
        indices = tuple(index if axis else min(index, last) for index, axis in pairs)
    return machine.look_up(node.family, indices)


def _call(machine: Machine, node: tree.Call) -> Value:
    machine.charge(30)
    arguments = [machine.value(argument) for argument in node.arguments]
    return machine.look_up(node.function).at(machine.arithmetic, arguments)


def _add(machine: Machine, node: tree.Add) -> Value:
    total = None
    for term in node.terms:
        value = machine.value(term)
        total = value if total is None else total + value
    return total


def _multiply(machine: Machine, node: tree.Multiply) -> Value:
    left, right = machine.value(node.left), machine.value(node.right)
    left_rank, right_rank, rank = facts(node).ranks
    if not left_rank or not right_rank:
        return left * right
    if rank == left_rank + right_rank:
        return bilinear(np.outer, left, right)
    first, second = primal(left), primal(right)
    if not first.size or not second.size:
        raise Imprecise("an empty matrix")
    machine.charge(first.size * second.size // len(second) // 4)
    return matrices.product(left, right)


def _divide(machine: Machine, node: tree.Divide) -> Value:
    above, below = machine.value(node.numerator), machine.value(node.denominator)
    return above * machine.arithmetic.reciprocal(below)


def _squares(machine: Machine, operand: tree.Expr) -> Value:
    return sum(machine.arithmetic.whole_power(x, 2) for x in entries(machine.value(operand)))


def _power(machine: Machine, node: tree.Power) -> Value:
    base, exponent = tree.unnamed(node.base), machine.value(node.exponent)
    if type(base) is tree.Constant and base.name == "e":
        return apply("exp", machine.arithmetic, exponent)
    if type(exponent) is int and exponent > 0 and exponent % 2 == 0:
        match base:  # an even power has no corner, and stays rational
            case tree.Norm(operand) | tree.Apply("abs", (operand,)):
                return machine.arithmetic.whole_power(_squares(machine, operand), exponent // 2)
    whole_type = type(exponent) is not Dual and exponent == 0 and is_whole(node.exponent)
    return power(machine.arithmetic, machine.value(base), exponent, whole_type)


def _entry(machine: Machine, node: tree.Entry) -> Value:
    array = machine.value(node.operand)
    pairs = zip(node.indices, facts(node).axes, strict=True)
    place = tuple([machine.index(index) - machine.index(axis.first) for index, axis in pairs])
    for k, size in zip(place, primal(array).shape, strict=True):
        if not 0 <= k < size:
            raise Undefined("an index outside its range")
    return array[place]


def _table(machine: Machine, node: tree.Table) -> Value:
    indices = tree.bound_by(node)
    spans = [machine.span(axis.first, axis.last) for axis in facts(node).axes]
    shape = tuple(map(len, spans))
    machine.charge(math.prod(shape) * facts(node.body).size)
    names = [variable_of(index) for index in indices]
    cells = [
        machine.under(dict(zip(names, place, strict=True)), machine.value, node.body)
        for place in itertools.product(*spans)
    ]
    return machine.arithmetic.stack(cells, shape)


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


def _transpose(machine: Machine, node: tree.Transpose) -> Value:
    return _transposed(machine.value(node.operand))


def _transposed(value: Value) -> Value:
    if type(value) is Dual:
        return Dual(value.tag, _transposed(value.value), _transposed(value.slope))
    return getattr(value, "T", value)


def _eliminating(function: Callable[[Arithmetic, Value], Value]) -> Callable[..., Value]:
    def rule(machine: Machine, node: Any) -> Value:
        matrix = machine.value(node.operand)
        machine.charge(len(primal(matrix)) ** 3)
        return function(machine.arithmetic, matrix)

    return rule


def _reduce(machine: Machine, node: tree.Reduce) -> Value:
    choices = machine.choices(node.index)
    if choices is None:
        return calculus.series(machine, node)
    terms = [machine.at(node.index, choice, node.body) for choice in choices]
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


def _cases(machine: Machine, node: tree.Cases) -> Value:
    for condition, value in node.branches:
        if is_certainly(machine, condition):
            return machine.value(value)
    if node.otherwise is None:
        raise Undefined("no case applies")
    return machine.value(node.otherwise)


RULES: Rules = Known(
    {
        tree.Number: lambda m, node: m.number(node.value),
        tree.Constant: _constant,
        tree.Member: _member,
        tree.Call: _call,
        tree.Named: lambda m, node: m.value(node.value),
        tree.Add: _add,
        tree.Negate: lambda m, node: -m.value(node.operand),
        tree.Multiply: _multiply,
        tree.Divide: _divide,
        tree.Power: _power,
        tree.Apply: lambda m, node: apply(
            node.function, m.arithmetic, *map(m.value, node.arguments)
        ),
        tree.Entry: _entry,
        tree.Table: _table,
        tree.Blocks: _blocks,
        tree.Transpose: _transpose,
        tree.Inverse: _eliminating(matrices.inverse),
        tree.Determinant: _eliminating(matrices.determinant),
        tree.MatrixRoot: _eliminating(spectra.root),
        tree.Eigenvalues: _eliminating(spectra.eigenvalues),
        tree.Norm: lambda m, node: apply("sqrt", m.arithmetic, _squares(m, node.operand)),
        tree.Reduce: _reduce,
        tree.Cases: _cases,
        tree.Derivative: lambda m, node: m.derivative(
            lambda x: m.at(node.variable, x, node.body), m.value(node.point)
        ),
        tree.Draw: variables.draw,
        tree.Expectation: means.expectation,
        tree.Integral: calculus.integral,
        tree.Limit: calculus.limit,
        tree.Optimum: optima.optimum,
    }
)
