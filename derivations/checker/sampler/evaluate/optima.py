"""Maxima and minima by search. One is believed only if every start finds it."""

import itertools
import math
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from derivations.checker.sampler.evaluate import calculus
from derivations.checker.sampler.evaluate.machine import Machine, Truth
from derivations.checker.sampler.evaluate.regions import Region
from derivations.checker.sampler.evaluate.structure import variable_of
from derivations.checker.sampler.numbers.arithmetic import entries
from derivations.checker.sampler.numbers.descent import FARTHEST, descend
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import Beaten, Imprecise, Undefined, Unsettled
from derivations.checker.sampler.numbers.intervals import centre
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical

MARGIN = 1e-3  # by which a place must beat a claim, in floats


class Best(NamedTuple):
    place: np.ndarray
    cost: float
    attained: bool  # every start ended at this cost, and it is no plateau
    unique: bool
    level: bool = False  # no place was seen to be better than another
    escapes: bool = False  # it gets better towards infinity, or towards an end that is left out

    @property
    def is_shared(self) -> bool:
        return self.level or (self.attained and not self.unique)


class Problem:
    """Always a minimum: a maximum's body is negated."""

    def __init__(self, machine: Machine, node: tree.Optimum) -> None:
        if machine.depth:
            raise Imprecise("the derivative of an optimum")
        self.side = 1 if node.sense == "min" else -1
        self.body = calculus.in_floats(machine, node.body)
        whole = {name: x for name, x in machine.bound.items() if type(x) is int}
        self.space = machine.point.changed(whole).space({variable_of(v): v for v in node.variables})
        self.region = Region(machine, node, self.space) if node.constraint else None
        self._costs: dict[bytes, float] = {}
        self.listed = None
        if any(within.integer or within.values for within in self.space.ranges):
            choices = [machine.choices(variable) for variable in node.variables]
            if any(choice is None for choice in choices):
                raise Imprecise("an optimum over endless whole numbers")
            machine.charge(math.prod(len(choice or ()) for choice in choices))
            self.listed = [np.array(x, float) for x in itertools.product(*choices)]  # type: ignore[arg-type]
            self.listed = [x for x in self.listed if not self.region or self.region.holds(x)]
            if not self.listed:
                raise Undefined("the optimum of nothing")

    def allowed(self, flat: np.ndarray) -> np.ndarray:
        """A place near it that meets the constraints, if one is found."""
        flat = self.space.inside(flat)
        found = self.region.nearby(flat) if self.region else None
        return flat if found is None else found

    def cost(self, flat: np.ndarray, pull: float = 0) -> float:
        """At the allowed place near it. A `pull` towards that place leaves no level ground."""
        place = self.region.nearby(flat := self.space.inside(flat)) if self.region else flat
        if place is None:
            return math.inf
        if (value := self._costs.get(key := place.tobytes())) is None:
            try:
                value = self._costs[key] = self.side * float(self.body(self.space.unpack(place)))
            except (Undefined, Imprecise):
                return math.inf
        return value + pull * float(np.sum((flat - place) ** 2)) if pull else value

    def solve(self) -> Best:
        scattered = self.listed or self.space.scatter(24)
        ranked = sorted(scattered, key=self.cost)
        if self.listed:
            least = self.cost(ranked[0])
            alone = len(ranked) == 1 or _clearly_below(least, self.cost(ranked[1]))
            return Best(ranked[0], least, math.isfinite(least), alone)
        steps = 200 * len(ranked[0])
        cost = partial(self.cost, pull=1) if self.region else self.cost
        runs = [descend(cost, self.allowed(ranked[rank]), steps) for rank in (0, 3, 8)]
        places = sorted((self.allowed(place) for place, _ in runs), key=self.cost)
        best, least = places[0], self.cost(places[0])
        typical = self.cost(ranked[-1 if self.region else 3]) - least  # many may meet at an edge
        sloped = 0 < typical < math.inf  # level ground may be an exponential that underflowed
        ran_off = least == -math.inf or np.abs(best).max() > FARTHEST
        escapes = bool(ran_off or (sloped and self._slides(best, least, typical)))
        attained = (
            all(settled for _, settled in runs)
            and sloped
            and self.cost(places[-1]) - least <= 1e-7 * typical
            and not escapes
        )
        unique = bool(np.abs(places - best).max() < 1e-5)
        return Best(best, least, attained, unique, typical == 0, escapes)

    def _slides(self, best: np.ndarray, least: float, typical: float) -> bool:
        """Is it as good farther out, or better far away, or against an end that is left out?"""
        far = [x * scale for x in self.space.scatter(6) for scale in (10, 100, 1000)]
        if any(self.cost(x) < least - 1e-9 * typical for x in far):
            return True
        farther = self.allowed(2 * best)
        if np.abs(farther - best).max() > 3 and self.cost(farther) <= least + 1e-9 * typical:
            return True
        if self.region and self.region.is_at_an_open_edge(best):
            return True
        is_open = any(within.lower_open or within.upper_open for within in self.space.ranges)
        return is_open and min(*(best - self.space.lower), *(self.space.upper - best)) < 1e-5


def _clearly_below(low: float, high: float) -> bool:
    return low < high and high - low > 1e-6 * min(abs(low), abs(high)) + 1e-300


def solved(machine: Machine, node: tree.Optimum) -> tuple[Problem, Best]:
    def solve() -> tuple[Problem, Best]:
        with np.errstate(all="ignore"):
            problem = Problem(machine, node)
            return problem, problem.solve()

    return machine.recall(node, solve)


def is_beaten(machine: Machine, node: tree.Optimum, claimed: tree.Expr) -> bool:
    """Where the search does not settle, one feasible place that does better is still enough."""
    try:
        problem, best = solved(machine, node)
        if best.attained or (node.argument and _is_mixed(node)):
            return False
        flat = np.array([float(centre(x)) for x in entries(machine.value(claimed))])
    except (Imprecise, Undefined, OverflowError):
        return False
    with np.errstate(all="ignore"):
        bar = problem.cost(flat) if node.argument else problem.side * flat[0]
        rivals = problem.listed or [x * scale for x in problem.space.scatter(8) for scale in (1, 9)]
        rivals = [x for x in map(problem.allowed, [best.place, *rivals]) if np.abs(x).max() < 100]
        rivals = [x for x in rivals if not problem.region or problem.region.holds(x)]
        if not any(-math.inf < problem.cost(x) < bar - MARGIN * (1 + abs(bar)) for x in rivals):
            return False
    machine.estimated = True
    if best.escapes:
        raise Beaten("an optimum seems not to be reached")
    return not node.argument


def optimum(machine: Machine, node: tree.Optimum) -> Value:
    problem, best = solved(machine, node)
    if best.escapes:
        raise Unsettled("an optimum seems not to be reached")
    if node.argument and best.is_shared:
        raise Unsettled("an optimum seems to be reached at more than one place")
    if not best.attained or (node.argument and _is_mixed(node)):
        raise Imprecise("no single optimum was found")
    if not node.argument:
        return calculus.estimate(machine, problem.side * best.cost, 1e-5 * (1 + abs(best.cost)))
    if problem.listed and len(best.place) == 1 and best.place[0].is_integer():
        return int(best.place[0])
    place = [calculus.estimate(machine, x, 2e-4 * (1 + abs(x))) for x in best.place]
    shape = (len(place),) if node.variables[1:] else next(iter(problem.space.shapes.values()))
    return machine.arithmetic.stack(place, shape) if shape else place[0]


def _is_mixed(node: tree.Optimum) -> bool:
    return len(node.variables) > 1 and any(variable.shape.axes for variable in node.variables)


def same_sets(machine: Machine, left: Any, right: Any) -> Truth:
    """Two objectives that rank all places alike have the same optima, even if those are none."""
    with np.errstate(all="ignore"):
        first, second = Problem(machine, left), Problem(machine, right)
        frames = [([*p.space.shapes.values()], p.space.ranges) for p in (first, second)]
        if frames[0] != frames[1]:
            return Truth.UNKNOWN
        regions = [canonical(replace(side, body=tree.ZERO)).constraint for side in (left, right)]
        if regions[0] == regions[1] and _rank_alike(first, second):
            return Truth.LIKELY
        machine.estimated = True
        bests = first.solve(), second.solve()
        if _is_outdone(bests[0], second, bests[1]) or _is_outdone(bests[1], first, bests[0]):
            return Truth.FALSE
        if len({(best.escapes, best.is_shared) for best in bests}) > 1:
            raise Unsettled("the two sides seem not to have equally many optima")
        same = np.abs(bests[0].place - bests[1].place).max() < 1e-4
        return (
            Truth.LIKELY
            if same and all(best.attained and best.unique for best in bests)
            else Truth.UNKNOWN
        )


def _is_outdone(best: Best, other: Problem, rival: Best) -> bool:
    """Is one problem's optimum clearly worse, for the other problem, than that one's own?"""
    here = other.cost(best.place)
    apart = np.abs(best.place - rival.place).max() > 1e-2
    beaten = _clearly_below(rival.cost + 1e-9 * min(abs(rival.cost) * 1e9, 1), here)
    if not (best.attained and apart and beaten and math.isfinite(here)):
        return False
    nearby = [other.cost(best.place + step * 1e-4) for step in other.space.scatter(4)]
    return bool(other.listed or here - rival.cost > 10 * max(abs(x - here) for x in nearby))


def _rank_alike(first: Problem, second: Problem) -> bool:
    places = first.listed or first.space.scatter(18)
    if not first.listed:  # the way down crowds where it matters, near the optimum
        trail: list[np.ndarray] = []

        def cost(flat: np.ndarray) -> float:
            trail.append(flat)
            return first.cost(flat)

        descend(cost, min(places, key=first.cost), 12 * len(places[0]))
        places = places + trail
    pairs = [(first.cost(place), second.cost(place)) for place in places]
    pairs = sorted(pair for pair in pairs if all(map(math.isfinite, pair)))
    if len(pairs) < len(places) / 2:
        return False
    if _clearly_below(pairs[0][0], pairs[-1][0]) != _clearly_below(pairs[0][1], pairs[-1][1]):
        return False
    return not any(
        _clearly_below(later[1] + 1e-12, earlier[1]) and _clearly_below(earlier[0], later[0])
        for earlier, later in itertools.combinations(pairs, 2)
        if later[1] < earlier[1]
    )
