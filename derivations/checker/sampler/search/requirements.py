"""Assumptions, taken apart at a point into single comparisons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from derivations.checker.sampler.evaluate import quantifiers
from derivations.checker.sampler.evaluate.machine import Machine, Meter, Truth
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.structure import Variable, is_counter
from derivations.checker.sampler.evaluate.truth import instance_name, truth
from derivations.checker.sampler.numbers.arithmetic import EXACT, Arithmetic, Exact
from derivations.checker.sampler.numbers.errors import Imprecise, NoValue, Undefined
from derivations.checker.tree import nodes as tree

FINE = Exact(256)  # for values that are kept


@dataclass(eq=False)
class Requirement:
    statement: tree.Statement
    case: quantifiers.Case
    reads: dict[Variable, None] = field(default_factory=dict)  # so far; in order

    @property
    def relation(self) -> str:
        if isinstance(self.statement, tree.Compare):
            return self.statement.relation
        return "search" if isinstance(self.statement, tree.ForAll) else "compound"

    @property
    def sides(self) -> tuple[tree.Expr, tree.Expr]:
        assert isinstance(self.statement, tree.Compare)
        return self.statement.left, self.statement.right

    def machine(self, point: Point, meter: Meter, arithmetic: Arithmetic = EXACT) -> Machine:
        machine = Machine(point, arithmetic, meter)
        machine.bound = {name: arithmetic.convert(value) for name, value in self.case.items()}
        machine.charge(10)
        return machine

    def judge(self, point: Point, meter: Meter, probes: int = 16) -> Truth:
        machine = self.machine(point, meter)
        machine.probes = probes
        try:
            return truth(machine, self.statement)
        except Undefined:
            return Truth.FALSE
        except (Imprecise, ArithmeticError):
            return Truth.UNKNOWN
        finally:
            self.reads.update(dict.fromkeys(machine.read))

    def name(self, point: Point) -> Any:
        return instance_name(self.machine(point, Meter()), self.statement)

    def grant(self, point: Point) -> None:
        """Record that this equation holds by construction."""
        point.granted[self.name(point)] = frozenset(self.reads)


def requirements(
    point: Point, statements: Sequence[tree.Statement], meter: Meter
) -> list[Requirement]:
    machine = Machine(point, EXACT, meter)
    return [found for statement in statements for found in _parts(machine, statement, {})]


def _parts(machine: Machine, statement: tree.Statement, case: dict) -> Iterator[Requirement]:
    match statement:
        case tree.Connect("and", parts):
            for part in parts:
                yield from _parts(machine, part, case)
            return
        case tree.Connect("implies", (guard, body)) if is_about_counters(guard):
            if machine.under(case, lambda s: truth(machine, s), guard) > Truth.FALSE:
                yield from _parts(machine, body, case)
            return
        case tree.ForAll(variables, body):
            cases = machine.under(case, lambda v: quantifiers.instances(machine, v), variables)
            if cases is not None:
                for inner in reversed([*cases]) if _looks_ahead(body) else cases:
                    yield from _parts(machine, body, {**case, **inner})
                return
    yield Requirement(statement, case)


def _looks_ahead(statement: tree.Statement) -> bool:
    """Whether it gives a member by the next one, so that the last must be met first."""
    match statement:
        case tree.Compare("=", tree.Member(family, (index,)), value):
            return tree.Member(family, (tree.Add((index, tree.ONE)),)) in tree.walk(value)
    return False


def all_hold(point: Point, statements: Sequence[tree.Statement], probes: int) -> bool:
    meter = Meter()
    try:
        wanted = requirements(point, statements, meter)
        return all(each.judge(point, meter, probes) >= Truth.LIKELY for each in wanted)
    except NoValue:
        return False


def is_about_counters(statement: tree.Statement) -> bool:
    return all(map(is_counter, tree.free_symbols(statement)))
