"""Statements about random variables: what holds surely, and laws, as equations between moments."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, islice, product

from derivations.checker.sampler.evaluate.averaging import finite_rule
from derivations.checker.sampler.evaluate.machine import Machine, Truth
from derivations.checker.sampler.evaluate.means import MOST_OUTCOMES, Drawn
from derivations.checker.sampler.evaluate.structure import variable_of
from derivations.checker.sampler.evaluate.worlds import Undrawn
from derivations.checker.sampler.numbers.errors import Imprecise
from derivations.checker.sampler.numbers.variates import VARIATES
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.constructors import Algebra, inner
from derivations.checker.tree.sizes import number

Judge = Callable[[tree.Statement], Truth]
PROBES = tuple(map(Fraction, ("7/13", "-19/17", "47/19", "1/23", "-67/29")))
ORDINALS = ("means", "second moments", "third moments", "fourth moments")


def outcomes(machine: Machine, statement: tree.Surely, judge: Judge) -> Iterator[tuple[Truth, int]]:
    """The truth at each outcome. Where they are endless, at a few, and at best as LIKELY."""
    pending: list[tuple[Drawn, Truth]] = [({}, Truth.TRUE)]
    for _ in range(2 * MOST_OUTCOMES):
        if not pending:
            return
        drawn, best = pending.pop()
        outcome = machine.point.world.outcome(drawn)
        machine.charge(20)
        try:
            found = machine.under({variable_of(statement.outcome): outcome}, judge, statement.body)
        except Undrawn as lack:
            if lack.outcome != outcome:
                raise
            values, is_all = _some_values(machine, lack)
            best = best if is_all else Truth.LIKELY
            pending += [({**drawn, lack.source: value}, best) for value in values[::-1]]
        else:
            yield min(found, best), outcome
    raise Imprecise("there are too many outcomes")


def _some_values(machine: Machine, lack: Undrawn) -> tuple[list, bool]:
    if lack.source.key == "density":
        raise Imprecise("values cannot be drawn from a density that the page defines")
    if (rule := finite_rule(machine, lack.source, lack.shape)) is not None:
        return [value for value, _ in rule], True
    variate = VARIATES[lack.source.key]
    if variate.masses:
        masses = islice(variate.masses(machine.arithmetic, *lack.shape), 4)
        return [value for value, mass in masses if mass != 0], False
    return [each for each in PROBES if variate.ends[0] < each < variate.ends[1]], False


def consequences(statement: tree.Statement) -> list[tuple[str, tree.Statement]]:
    """Equations that a law or an independence implies, each with what it means if it fails."""
    if isinstance(statement, tree.Distributed):
        return list(_of_a_law(statement))
    return list(_of_independence(statement)) if isinstance(statement, tree.Independent) else []


def _power(value: tree.Expr, k: int) -> tree.Expr:
    if k == 1 or not value.shape.axes:
        return tree.Power(value, number(k)) if k > 1 else value
    if k == 2:
        return tree.Multiply(value, tree.Transpose(value))
    return tree.Multiply(inner(value, value), value if k == 3 else inner(value, value))


def _mean(
    algebra: Algebra, body: tree.Expr, outcome: tree.Symbol, known: tuple[tree.Draw, ...]
) -> tree.Expr:
    there = {outcome: algebra.symbol("outcome")}
    given = tuple(tree.substitute(each, there) for each in known)
    return tree.Expectation(there[outcome], tree.substitute(body, there), given, known)


def _of_a_law(said: tree.Distributed) -> Iterator[tuple[str, tree.Statement]]:
    algebra = Algebra(-(10**6))
    for k, name in enumerate(ORDINALS, 1):
        drawn = algebra.symbol("x", said.value.shape)
        own = _mean(algebra, _power(said.value, k), said.outcome, said.given)
        same = tree.Compare("=", own, tree.Expectation(drawn, _power(drawn, k), law=said.law))
        message = f"the {name} of the two sides differ"
        yield message, tree.Surely(said.outcome, same) if said.given else same


def _of_independence(said: tree.Independent) -> Iterator[tuple[str, tree.Statement]]:
    algebra = Algebra(-(10**6))
    outcome = algebra.symbol("outcome")
    names = [*said.given, *(name for group in said.groups for name in group)]
    if said.identical or any(isinstance(name, tree.Symbol) and name.family for name in names):
        return
    known = tuple(tree.Draw(each, outcome) for each in said.given)
    for groups in combinations(said.groups, 2):
        for pair, k in product(product(*groups), (1, 2)):
            values = (tree.Draw(name, outcome) for name in pair)
            a, b = (inner(v, v) if v.shape.axes else _power(v, k) for v in values)
            both, *each = (_mean(algebra, v, outcome, known) for v in (tree.Multiply(a, b), a, b))
            same = tree.Surely(outcome, tree.Compare("=", both, tree.Multiply(*each)))
            yield "the mean of a product of the two is not the product of the means", same
