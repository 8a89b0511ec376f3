"""Test a claim at many points."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from derivations.checker.evidence import Instance, Trial
from derivations.checker.sampler import instances
from derivations.checker.sampler.evaluate import quantifiers
from derivations.checker.sampler.evaluate.machine import Machine, Meter, Truth
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.structure import (
    ESTIMATED,
    breaks,
    facts,
    is_counter,
    is_equation,
    variable_of,
)
from derivations.checker.sampler.evaluate.truth import truth
from derivations.checker.sampler.evaluate.worlds import World
from derivations.checker.sampler.numbers.arithmetic import (
    EXACT,
    FLOATS,
    LADDER,
    Arithmetic,
    entries,
)
from derivations.checker.sampler.numbers.draws import Sizes, Style
from derivations.checker.sampler.numbers.errors import (
    Beaten,
    Imprecise,
    NoLimit,
    NoValue,
    TooLarge,
    Undefined,
    Unknown,
    Unsettled,
)
from derivations.checker.sampler.numbers.intervals import Interval
from derivations.checker.sampler.search import corners
from derivations.checker.sampler.search.goals import GROWING_SIZES, Goal, goals, landmarks, schedule
from derivations.checker.sampler.search.points import Setting
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.bearing import narrowed
from derivations.checker.tree.claims import Claim

EXACT_POINTS = 2  # the first ones skip floats, which would not see 10^30 + z change
ENOUGH = ((12, 15_000), (6, 200_000), (2, 800_000), (0, 4_000_000))  # points compared, work
THOROUGH_WORK = 1_500_000  # for all the goals of a claim together
MOST_INDEX_CASES = 27
DESCENTS, DESCENT_WORK = 4, 40_000
GROWTH_WORK = 4_000  # sizes stop growing once a point costs more
SMALL_SIZES: tuple[Sizes, ...] = ("one", "one", "two", "two", "two", "two", "equal")
SHRINK_WORK = 150_000
EXAMPLE_WORK, EXAMPLE_POINTS = 15_000, 6
GLANCE = (Style("edge", "one"), Style("whole", "two"), Style("generic", 2), Style("simple", "two"))
GLANCE_WORK = 3_000
WITNESS_POINTS = 4
HANDY_EXAMPLE = 40  # characters: no smaller one is looked for


class Finding(NamedTuple):
    truth: Truth
    machine: Machine  # with the free indices bound as they were
    undefined: str = ""
    obstacle: str = ""
    unsettled: bool = False
    beaten: bool = False


def _is_trivial(value: Any, symbol: tree.Symbol) -> bool:
    """Zero, or as a matrix a multiple of the identity, which any of one entry is."""
    if value is None or symbol.parameters or symbol.random:
        return False
    array = np.asarray(value, dtype=object)
    if symbol.shape.columns and array.size and array.shape == (len(array),) * 2:
        return bool(np.all(array == array[0, 0] * np.identity(len(array), dtype=int)))
    return not np.any(array != 0)


def _gravity(finding: Finding) -> tuple[Truth, bool, bool]:
    """The worst finding sorts first."""
    return finding.truth, not finding.undefined, not finding.unsettled


def sample(claim: Claim, thoroughly: bool = False, example: bool = True) -> Trial:
    """Of many assumptions, most points meet only the nearest. One point always meets them all."""
    narrow = narrowed(claim)
    if thoroughly:
        if narrow and not _is_clean(trial := _tested(claim, GoalTest, example)):
            return trial
        return _tested(claim, GoalTest, example, THOROUGH_WORK // len(goals(claim.statement)))
    if narrow and not fails_at_once(narrow) and _is_clean(trial := _tested(narrow, GoalTest)):
        if _is_clean(witness := _tested(claim, WitnessTest, example)):
            return replace(trial, points=trial.points + witness.points, example=witness.example)
    return _tested(claim, GoalTest, example)


def _is_clean(trial: Trial) -> bool:
    return trial.outcome == "holds" and not trial.undefined


def _tested(
    claim: Claim, kind: type["GoalTest"], example: bool = False, extra_work: int = 0
) -> Trial:
    assumptions = [assumption.statement for assumption in claim.assumptions]
    trials, first = [], None
    try:
        with np.errstate(all="raise"):
            for goal in goals(claim.statement):
                trial = (test := kind(goal, assumptions, extra_work)).run()
                if trial.outcome == "refuted":
                    return trial
                if trial.outcome != "unsatisfiable":
                    trials.append(trial)
                    first = first or test
            if first is None:
                return _without_points(claim, assumptions)
            if example and all(trial.outcome == "holds" for trial in trials):
                trials[0] = replace(trials[0], example=first.example())
    except (TooLarge, Unknown) as error:
        return Trial("undecided", message=str(error))
    except RecursionError:
        return Trial("undecided", message="it is nested too deeply to evaluate")
    return replace(
        next((trial for trial in trials if trial.outcome != "holds"), trials[0]),
        points=sum(trial.points for trial in trials),
        largest_error=max(trial.largest_error for trial in trials),
        undefined=next((trial.undefined for trial in trials if trial.undefined), ""),
    )


def _without_points(claim: Claim, assumptions: Sequence[tree.Statement]) -> Trial:
    if any(goal.premises for goal in goals(claim.statement)):
        setting = Setting([claim.statement], assumptions)
        for style, seed, turn in itertools.islice(schedule(landmarks(*assumptions)), 12):
            if (point := setting.point(style, seed, turn)) and setting.complete(point):
                return Trial("undecided", message="no point was found at which the premise holds")
    return Trial("unsatisfiable", message="no point was found that meets the givens")


def fails_at_once(claim: Claim) -> bool:
    """Whether it is false or undefined, for certain, at one of the first few points."""
    assumptions = [assumption.statement for assumption in claim.assumptions]
    with contextlib.suppress(NoValue, Unknown, RecursionError), np.errstate(all="raise"):
        return any(GoalTest(goal, assumptions, 0).glance() for goal in goals(claim.statement))
    return False


class GoalTest:
    def __init__(self, goal: Goal, assumptions: Sequence[tree.Statement], extra_work: int) -> None:
        self.goal, self.statement, self.extra_work = goal, goal.statement, extra_work
        everything = [*assumptions, *goal.premises]
        self.setting = Setting([goal.statement, *goal.premises], everything)
        self.landmarks = landmarks(goal.statement, *self.setting.near, *self.setting.on_counters)
        self.estimates = any(
            isinstance(node, ESTIMATED) or tree.is_series(node)
            for node in tree.walk(goal.statement)
        )
        self.indices = self._free_indices(everything)
        self.spent = 0
        self.passed: list[Finding] = []
        self.largest_error = 0.0
        self.touches = self.doubtful = self.is_spared = False
        self.beaten: list[Finding] = []
        self.undefined = self.unsettled = self.obstacle = ""  # the first of each that was met

    @property
    def work(self) -> int:
        return self.spent + self.setting.spent

    def _free_indices(self, assumptions: Sequence[tree.Statement]) -> list[tree.Symbol]:
        """Those on which nothing but the statement depends."""
        symbols = tree.free_symbols(self.statement)
        fixed = {name for assumption in assumptions for name in facts(assumption).free}
        fixed |= {name for symbol in symbols for name in facts(symbol).free[:-1]}
        bounded = (s for s in symbols if s.domain.lower is not None and s.domain.upper is not None)
        return [s for s in bounded if is_counter(s) and variable_of(s) not in fixed]

    def run(self) -> Trial:
        satisfied = False
        for point in itertools.chain(self._points(), self._corners()):
            satisfied = satisfied or self.setting.complete(point) is not None
            if satisfied:
                finding = self.judge(point, exactly=len(self.passed) < EXACT_POINTS)
                if finding.truth is Truth.FALSE and self._stands(point, finding):
                    return self._refutation(finding)
                self._note(point, finding)
        return self._conclusion() if satisfied else Trial("unsatisfiable")

    def glance(self) -> bool:
        for point in filter(None, map(self.setting.point, GLANCE, itertools.count(1))):
            finding = self.judge(point, exactly=False)
            if (finding.truth is Truth.FALSE or finding.undefined) and self._stands(point, finding):
                return True
            if self.work > GLANCE_WORK:
                break
        return False

    def _note(self, point: Point, finding: Finding) -> None:
        """Of a point that is no counterexample."""
        self.obstacle = self.obstacle or finding.obstacle
        self.is_spared |= point.style.manner == "generic" and not finding.beaten
        if finding.beaten and point.style.tame and self._stands(point, finding):
            self.beaten.append(finding)
        if finding.truth >= Truth.LIKELY:
            self.passed.append(finding)
            self.largest_error = max(self.largest_error, self._error(finding.machine))
        elif finding.undefined:
            if not self.undefined and self._stands(point, finding):
                self.undefined = self._where(finding)
        elif finding.unsettled and self.extra_work:  # only where no proof says that it exists
            is_fair = point.style.tame or point.style.manner == "edge"  # estimates fail far out
            if not self.unsettled and is_fair and self._stands(point, finding):
                self.unsettled = self._where(finding)
        elif finding.truth is Truth.UNLIKELY:
            self.doubtful |= point.style.tame
        elif finding.truth is Truth.FALSE:
            self.doubtful |= not self.setting.is_searched

    def _conclusion(self) -> Trial:
        trial = Trial("undecided", len(self.passed), self.largest_error, undefined=self.undefined)
        if self.beaten and not (self.passed or self.is_spared):  # else it may only lack a condition
            symbols = self.setting.symbols
            found = (
                instances.counterexample(f.machine, self.statement, symbols)
                for f in self.beaten[:4]
            )
            return Trial("refuted", 1, counterexample=min(found, key=instances.effort))
        if self.doubtful:
            message = "it seems to fail at a point, but that could not be confirmed"
        elif self.touches and self.extra_work:  # only where no proof says that they stay apart
            message = "its sides seem to be equal at a point, but that could not be confirmed"
        elif self.unsettled and not self.undefined:
            message = self.unsettled
        elif self.extra_work and World(self.setting.assumptions).is_narrow(self.setting.symbols):
            message = "it was not proved, and the givens allow kinds of dependence that no test has"
        elif self.extra_work and self.passed and (name := self._always_trivial()):
            message = f"it was not proved, and only trivial values were found for {name}"
        elif self.passed:
            return replace(trial, outcome="holds")
        else:
            message = self.undefined or self.obstacle or "no point could be compared"
        return replace(trial, message=message)

    def _always_trivial(self) -> str:
        """A name for which the search met a given such as N² = 0 in no way that tests anything."""
        equations = [each for each in self.setting.assumptions if is_equation(each)]
        fixed = {tree.unnamed(e.left) for e in equations if isinstance(e, tree.Compare)}
        tied = set(tree.free_symbols(*equations)) - fixed
        for symbol in (s for s in tree.free_symbols(self.statement) if s in tied):
            values = (each.machine.point.values.get(variable_of(symbol)) for each in self.passed)
            if not is_counter(symbol) and all(_is_trivial(each, symbol) for each in values):
                return symbol.name
        return ""

    def _points(self) -> Iterator[Point]:
        seen = set()
        varied = any(s.family or s.random or s.shape.axes for s in self.setting.symbols)
        enough = ((2, self.extra_work), ENOUGH[-1]) if self.extra_work else ENOUGH
        for style, seed, turn in schedule(self.landmarks, thorough=self.extra_work > 0):
            if any(len(self.passed) >= points and self.work > limit for points, limit in enough):
                return
            if self.estimates and style.manner == "scaled":  # too sharp a peak would be missed
                continue
            self.spent += 60
            if point := self.setting.point(style, seed, turn):
                values = [point.values.get(variable_of(s)) for s in self.setting.symbols]
                name = seed if varied or self.setting.far else tuple(values)
                if name not in seen:
                    seen.add(name)
                    yield point

    def _corners(self) -> Iterator[Point]:
        """A claim that has held so far may still fail in a narrow place, or for large sizes."""
        # A smooth equation that is false is so nearly everywhere.
        is_smooth_equation = is_equation(self.statement) and not breaks(self.statement)
        if not self.passed or self.estimates or is_smooth_equation:
            return
        if not is_equation(self.statement):
            yield from self._tightest_points()
        if any(is_counter(s) and s.domain.upper is None for s in self.setting.symbols):
            yield from self._growing_points()

    def _tightest_points(self) -> Iterator[Point]:
        meter = Meter(DESCENT_WORK)
        starts = [each.machine for each in self.passed if each.machine.point.style.tame]
        starts.sort(key=lambda machine: machine.point.style.sizes != "one")
        for start in starts[:DESCENTS]:
            corner = corners.tightest(start, self.statement, self.setting.near, meter)
            self.touches |= corner.touches
            yield from filter(self.setting.allows, corner.points())

    def _growing_points(self) -> Iterator[Point]:
        for size in GROWING_SIZES:
            before = self.work
            for style in (Style("tied", size), Style("generic", size)):
                try:
                    point = self.setting.point(style, size)
                except TooLarge:
                    return
                if point:
                    yield point
                    self.spent += sum(map(np.size, point.values.values())) * 5
            if self.work - before > GROWTH_WORK:
                return

    def judge(self, point: Point, exactly: bool) -> Finding:
        """Floats may only clear a point. Anything else is decided exactly."""
        if not exactly:
            finding = self._judge_in(point, FLOATS)
            if finding.truth >= Truth.LIKELY:
                return finding
        extreme = any(not 0.01 < mark < 100 for mark in self.landmarks)
        ladder = LADDER[-1:] if extreme and point.seed == 0 else LADDER
        for arithmetic in ladder[: 1 if self.estimates else 3 if point.style.tame else 2]:
            finding = self._judge_in(point, arithmetic)
            if finding.undefined or finding.truth not in (Truth.UNKNOWN, Truth.UNLIKELY):
                break
            if finding.machine.estimated:  # more digits would not help
                break
        return finding

    def _judge_in(self, point: Point, arithmetic: Arithmetic) -> Finding:
        """The worst finding over all values of the free indices."""
        machine = Machine(point, arithmetic, Meter())
        cases = quantifiers.instances(machine, self.indices) or [{}]
        findings = []
        try:
            for case in cases[:: -(-len(cases) // MOST_INDEX_CASES)]:
                machine.bound = case
                machine.charge(facts(self.statement).size)
                findings.append((self._judge_case(machine), case))
                if findings[-1][0].truth is Truth.FALSE:
                    break
        finally:
            self.spent += machine.meter.spent
        finding, machine.bound = min(findings, key=lambda f: _gravity(f[0]))
        return finding

    def _judge_case(self, machine: Machine) -> Finding:
        try:
            return Finding(truth(machine, self.statement), machine)
        except NoLimit:
            return Finding(Truth.FALSE, machine)
        except Undefined as error:
            if self.goal.premises and not machine.estimated:
                return Finding(Truth.FALSE, machine)
            return Finding(Truth.UNKNOWN, machine, undefined=str(error))
        except TooLarge as error:
            if machine.point.seed == 0 and machine.arithmetic.bits:
                raise
            return Finding(Truth.UNKNOWN, machine, obstacle=str(error))
        except Imprecise as error:
            kinds = isinstance(error, Unsettled), isinstance(error, Beaten)
            return Finding(Truth.UNKNOWN, machine, "", str(error), *kinds)
        except ArithmeticError:
            return Finding(Truth.UNKNOWN, machine, obstacle="a number is too large")

    def _stands(self, point: Point, finding: Finding) -> bool:
        """Does the point meet every assumption for certain, wherever the statement looked?"""
        if self.setting.is_endless:
            members = (v for v in finding.machine.read if None in point.symbols[v].family)
            if any(not 0 <= index <= point.horizon for v in members for index in v[2:]):
                return False
        complete = self.setting.complete(point)
        return complete is not None and self.setting.is_certain(complete)

    def _labelled(self, found: Instance | None) -> Instance | None:
        return instances.with_left_named(found, self.statement) if self.goal.failure else found

    def example(self) -> Instance | None:
        """The handiest among the points that were judged exactly, and a few small ones."""
        budget, found = self.work + EXAMPLE_WORK, []
        tame = (each for each in self.passed[:EXACT_POINTS] if each.machine.point.style.tame)
        sources = [itertools.islice(tame, 1), self._small_findings()]
        # An estimate is costly to show, and no handier at one small point than at the next.
        for finding in itertools.chain(*(sources[::-1] if self.estimates else sources)):
            machine = finding.machine
            if finding.truth >= Truth.LIKELY:
                found.append(instances.example(machine, self.statement, self.setting.symbols))
                handy = math.inf if self.estimates else HANDY_EXAMPLE
                if instances.effort(found[-1]) <= (False, False, handy):
                    break
            if self.work > budget and (found or not self.estimates):
                break
        return self._labelled(min(found, key=instances.effort, default=None))

    def _small_findings(self) -> Iterator[Finding]:
        with contextlib.suppress(NoValue):
            for seed in range(1, EXAMPLE_POINTS + 1):
                if point := self.setting.point(Style("whole", 2), seed):
                    yield self._judge_in(point, EXACT)

    def _error(self, machine: Machine) -> float:
        """Between the sides in floats: relative, or absolute below 1."""
        statement = self.statement
        if machine.arithmetic.bits or self.estimates or not is_equation(statement):
            return 0.0
        left, right = machine.value(statement.left), machine.value(statement.right)
        pairs = zip(entries(left), entries(right), strict=True)
        return float(max((abs(a - b) / max(1, abs(a)) for a, b in pairs), default=0))

    def _where(self, finding: Finding) -> str:
        values = instances.values(finding.machine, self.setting.symbols)
        place = ", ".join(f"{name} = {value}" for name, value in values.items())
        trouble = finding.undefined or finding.obstacle
        return f"{trouble}, at {place}" if 0 < len(place) < 120 else trouble

    def _refutation(self, finding: Finding) -> Trial:
        budget = self.work + SHRINK_WORK
        for shrink in (self._smaller_points, self._simpler_points):
            improved = True
            while improved:
                improved = False
                for point in shrink(finding.machine.point):
                    if self.work > budget:
                        break
                    tried = self._judge_in(point, EXACT)
                    if tried.truth is Truth.FALSE and self._stands(point, tried):
                        finding, improved = tried, True
                        break
        found = instances.counterexample(finding.machine, self.statement, self.setting.symbols)
        return Trial(
            "refuted",
            len(self.passed) + 1,
            counterexample=self._labelled(found),
            message=self.goal.failure,
        )

    def _smaller_points(self, old: Point) -> Iterator[Point]:
        def weight(point: Point) -> tuple[bool, int]:
            sizes = (s for s in self.setting.symbols if is_counter(s) and s.domain.upper is None)
            return point.style.manner != "whole", sum(abs(point.get(s)) for s in sizes)

        for seed, sizes in enumerate(SMALL_SIZES, 1):
            try:
                point = self.setting.point(Style("whole", sizes), seed)
            except NoValue:
                continue
            if point and weight(point) < weight(old):
                yield point

    def _simpler_points(self, old: Point) -> Iterator[Point]:
        fixed = frozenset().union(*old.granted.values())
        for variable, value in list(old.values.items()):
            symbol = old.symbols[variable]
            if variable in fixed or symbol.parameters or is_counter(symbol):
                continue
            for place, entry in np.ndenumerate(np.array(value, object)):
                for simple in () if isinstance(entry, Interval) else _simpler(entry, bool(place)):
                    array = np.array(value, object)
                    array[place] = simple
                    point = old.changed({variable: array if place else simple})
                    if point.in_domain(variable):
                        yield point


def _simpler(number: Any, is_entry: bool) -> list[int]:
    """A lone number is simplest at zero. An array of zeros would show little."""
    plain = [1, -1, 2, 0] if is_entry else [0, 1, -1, 2]
    if number in plain:
        return [] if is_entry else plain[: plain.index(number)]
    return [each for each in dict.fromkeys([*plain, math.trunc(number)]) if each != number]


class WitnessTest(GoalTest):
    """Ends at the first point that passes: it shows that the assumptions can hold together."""

    def _points(self) -> Iterator[Point]:
        for point in itertools.islice(super()._points(), WITNESS_POINTS):
            if (whole := self.setting.complete(point)) and self.setting.is_certain(whole):
                yield point
            if self.passed:
                return

    def _corners(self) -> Iterator[Point]:
        return iter(())

    def _small_findings(self) -> Iterator[Finding]:
        return iter(())
