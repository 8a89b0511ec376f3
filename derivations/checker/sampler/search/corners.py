"""The points at which an inequality is tightest: those that random points would miss."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import numpy as np

from derivations.checker.sampler.evaluate.machine import Machine, Meter
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.quantifiers import STRICTNESS, slack
from derivations.checker.sampler.evaluate.structure import Variable, facts, is_real
from derivations.checker.sampler.numbers.arithmetic import FLOATS, each, plain
from derivations.checker.sampler.numbers.descent import descend
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import NoValue
from derivations.checker.sampler.search.requirements import Requirement, requirements
from derivations.checker.tree import nodes as tree

MOST_UNKNOWNS = 12
STEPS_FOR_AN_UNKNOWN = 40
DENOMINATORS = (1, 2, 4, 10, 100, 10**4, 10**7)
NEAR = 1e-4  # a margin below this is worth an exact look
STEP_ASIDE, PARTING = 0.02, 1e4  # that far from a touch, the margin is so many times wider
STRICT = ("<", ">", "!=")
ORDERS = (*STRICT, "<=", ">=")


@dataclass
class Corner:
    point: Point  # where the descent began
    margin: float = math.inf
    values: dict[Variable, Value] = field(default_factory=dict)
    touches: bool = False  # as far as floats show, the sides meet here and part again around it

    def points(self) -> Iterator[Point]:
        """Rounded, simplest first. Each is only a proposal."""
        for denominator in DENOMINATORS if self.margin < NEAR else ():
            rounded = partial(_rounded, denominator)
            yield self.point.changed({name: each(rounded, x) for name, x in self.values.items()})


def tightest(
    judged: Machine, statement: tree.Statement, assumptions: Sequence[tree.Statement], meter: Meter
) -> Corner:
    """Descend on the statement's margin from where `judged` stood.

    A variable that an equation or a quantifier ties down stays put.
    """
    point, goal = judged.point, Requirement(statement, judged.bound)
    try:
        wanted = requirements(point, assumptions, meter)
        for requirement in (goal, *wanted):
            requirement.judge(point, meter)
        tied = {name for r in wanted if r.relation not in ORDERS for name in r.reads}
        free = [v for v in goal.reads if v not in tied and is_real(point.symbols[v])]
        fences = [r for r in wanted if not r.reads.keys().isdisjoint(free)]
        with np.errstate(all="ignore"):
            return _descend(point, _few(point, free), goal, fences, meter)
    except (NoValue, ArithmeticError):
        return Corner(point)


def _rounded(denominator: int, x: float) -> Value:
    return plain(Fraction(x).limit_denominator(denominator))


def _few(point: Point, variables: Sequence[Variable]) -> list[Variable]:
    """The smallest first, while the search stays small."""
    ordered = sorted(variables, key=lambda name: np.size(point.values[name]))
    totals = np.cumsum([np.size(point.values[name]) for name in ordered])
    return [name for name, total in zip(ordered, totals, strict=True) if total <= MOST_UNKNOWNS]


def _descend(
    point: Point,
    free: Sequence[Variable],
    goal: Requirement,
    fences: Sequence[Requirement],
    meter: Meter,
) -> Corner:
    space = point.space({name: point.symbols[name] for name in free})
    least, best = math.inf, space.pack(point.values)
    if not len(best):
        return Corner(point)
    machine = Machine(point, FLOATS, meter)

    def margin_of(requirement: Requirement, values: dict[Variable, Value]) -> float:
        # A fresh machine: one that remembers would not see a member of a family change.
        fresh = requirement.machine(point, meter, FLOATS)
        fresh.read = machine.read
        fresh.bound.update(values)
        fresh.charge(facts(requirement.statement).size)
        return slack(fresh, requirement.statement, floor=1)

    def margin_at(flat: np.ndarray, clearance: float = 0) -> float:
        values = space.unpack(flat)
        try:
            inside = all(margin_of(fence, values) >= clearance for fence in fences)
            margin = margin_of(goal, values) if inside else math.inf
        except (NoValue, ArithmeticError, np.linalg.LinAlgError):
            return math.inf
        return math.inf if math.isnan(margin) else margin

    def cost(flat: np.ndarray) -> float:
        nonlocal least, best
        margin = margin_at(flat)
        if margin < least and least > -0.01:  # a clear failure need not be made any worse
            least, best = margin, space.inside(flat)
        return margin

    def touches_along(step: np.ndarray) -> bool:
        """Not at the end of a range or of an assumption, where a strict bound may well be tight."""
        places = (best, best - step, best + step)
        if any((space.inside(place) != place).any() for place in places):
            return False
        here, *around = (margin_at(place, STEP_ASIDE / 4) + STRICTNESS for place in places)
        return all(PARTING * max(here, 1e-15) < margin < math.inf for margin in around)

    descend(cost, best, STEPS_FOR_AN_UNKNOWN * len(best))
    is_close = goal.relation in STRICT and least < NEAR
    touches = is_close and any(map(touches_along, STEP_ASIDE * np.eye(len(best))))
    return Corner(point, least, space.unpack(best), touches)
