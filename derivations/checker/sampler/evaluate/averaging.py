"""Means that are no finite sums: by series and by quadrature, with a wide margin of error."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import count, pairwise

import numpy as np

from derivations.checker.sampler.evaluate.calculus import estimate, in_floats, marks_of
from derivations.checker.sampler.evaluate.machine import Machine
from derivations.checker.sampler.evaluate.structure import breaks, facts, variable_of
from derivations.checker.sampler.evaluate.worlds import Source, Undrawn
from derivations.checker.sampler.numbers.arithmetic import FLOATS, rational
from derivations.checker.sampler.numbers.duals import Dual, Value, split
from derivations.checker.sampler.numbers.errors import Imprecise, NoValue, Unsettled
from derivations.checker.sampler.numbers.quadrature import quadrature
from derivations.checker.sampler.numbers.variates import VARIATES, Rule, gauss
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.sizes import constant

Drawn = dict[Source, Value]
Mean = np.ndarray  # two rows: each number in the value, and the mean of its size
MOST_VISITS, MOST_TERMS = 4_000, 400
ORDERS = (10, 16)
FAINT, INVISIBLE = 1e-100, 1e-200  # densities
GRID = np.linspace(-9, 9, 145)


def finite_rule(machine: Machine, source: Source, shape: Sequence[Value]) -> Rule | None:
    """The values that a source can take, if they are few, each with its probability."""
    if source.key == "table":
        return list(enumerate(map(machine.number, machine.point.world.probabilities)))
    table = VARIATES[source.key].table if source.key in VARIATES else None
    rule = table(machine.arithmetic, *map(machine.arithmetic.convert, shape)) if table else None
    return rule and [(value, weight) for value, weight in rule if weight != 0]


def estimated_mean(machine: Machine, outcome: tree.Symbol, body: tree.Expr, start: Drawn) -> Value:
    if machine.point.style.manner == "scaled":
        raise Imprecise("too sharp a peak would be missed")
    if machine.depth and "at jumps" in breaks(body):
        raise Imprecise("the derivative of a mean over a jump")
    averager = _Averager(machine, outcome, body)
    with np.errstate(all="ignore"):
        value, size = averager.by_gauss(start)
    numbers = [estimate(machine, v, 2e-6 * s + 1e-13) for v, s in zip(value, size, strict=True)]
    return _assembled(machine, numbers, machine.point.lengths(body.shape), machine.depth)


def _numbers(value: Value, tag: int) -> np.ndarray:
    if not tag:
        return np.ravel(np.array(value, float))
    return np.concatenate([_numbers(part, tag - 1) for part in split(value, tag)])


def _assembled(machine: Machine, numbers: list[Value], shape: tuple[int, ...], tag: int) -> Value:
    if not tag:
        return machine.arithmetic.stack(numbers, shape) if shape else numbers[0]
    halves = numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
    return Dual(tag, *(_assembled(machine, half, shape, tag - 1) for half in halves))


def _plain(value: Value) -> Value:
    if type(value) is Dual:
        raise Imprecise("a derivative by the shape of a law")
    return FLOATS.convert(value)


class Density:
    """One that the page defines. `case` binds the indices and the outcome that it may use."""

    def __init__(self, machine: Machine, law: tree.Law, case: dict) -> None:
        assert law.variable
        self.machine, self.variable, self.case = machine, law.variable, case
        self.formula, self.seen = law.parameters[0], dict[Value, float]()
        self.value = in_floats(machine, self.formula)
        low, high = (
            _plain(machine.under(case, machine.value, end)) if end else side * math.inf
            for end, side in ((self.variable.domain.lower, -1), (self.variable.domain.upper, 1))
        )
        self.ends = low, high

    def at(self, x: Value) -> float:
        if x not in self.seen:
            self.machine.meter.charge(40)
            self.seen[x] = _plain(self.value({**self.case, variable_of(self.variable): x}))
        if self.seen[x] < 0:
            raise Imprecise("a density that is given is negative somewhere")
        return self.seen[x]

    def masses(self) -> Iterator[tuple[int, float]]:
        (low, high), domain = self.ends, self.variable.domain
        if math.isinf(low):
            raise Imprecise("a range has no beginning")
        for k in count(int(low) + domain.lower_open):
            yield k, self.at(k) if k <= high - domain.upper_open else 0

    def checked_marks(self) -> list[float]:
        whole = tree.Integral(self.variable, tree.ZERO, tree.ONE, self.formula)
        marks = self.machine.under(self.case, partial(marks_of, self.machine), whole)
        mass, margin = quadrature(self.at, *self.ends, marks)
        if abs(mass - 1) > margin:
            raise Imprecise("a density that is given does not integrate to 1")
        return marks

    def moments(self) -> Iterator[Value]:
        if self.machine.point.style.manner == "scaled":
            raise Imprecise("too sharp a peak would be missed")
        marks = self.checked_marks()
        yield 1
        for k in count(1):
            yield estimate(self.machine, *quadrature(partial(self._power, k), *self.ends, marks))

    def _power(self, k: int, x: Value) -> Value:
        return self.at(x) * x**k


class _NeedsCare(Imprecise):
    """Gauss's rule does not apply."""


class _Averager:
    def __init__(self, machine: Machine, outcome: tree.Symbol, body: tree.Expr) -> None:
        self.machine, self.name, self.tree = machine, variable_of(outcome), body
        self.floats, self.body = machine.using(FLOATS), in_floats(machine, body)
        self.visits = count()
        self.order = 0  # of Gauss's rule, while that is in use
        self.integrals = 0  # that are open
        self.has_integrated = False

    def by_gauss(self, start: Drawn) -> Mean:
        """Where two of its rules agree. Otherwise adaptively, which allows one integral only."""
        found = []
        try:
            for self.order in ORDERS:
                found.append(self.mean(start))
                if not self.has_integrated:
                    return found[0]
            if (abs(found[0][0] - found[1][0]) <= 1e-8 * found[1][1]).all() and found[1][1].any():
                return found[1]
        except _NeedsCare:
            pass
        self.order = 0
        return self.mean(start)

    def mean(self, drawn: Drawn) -> Mean:
        if next(self.visits) > MOST_VISITS:
            raise Imprecise("a mean has too many outcomes")
        self.machine.meter.charge(40)
        outcome = self.machine.point.world.outcome(drawn)
        try:
            numbers = _numbers(self.body({self.name: outcome}), self.machine.depth)
            return np.array([numbers, abs(numbers)])
        except Undrawn as lack:
            if lack.outcome != outcome:
                raise
            source, shape = lack.source, lack.shape

        def below(value: Value) -> Mean:
            return self.mean({**drawn, source: value})

        if source.key == "density":
            return self._by_density(drawn, source, *shape)
        shape = tuple(map(_plain, shape))
        if (rule := finite_rule(self.floats, source, shape)) is not None:
            return np.sum([below(value) * weight for value, weight in rule], 0)
        variate = VARIATES[source.key]
        if variate.masses:
            return _series(variate.masses(FLOATS, *shape), below)
        if not self.order:
            marks = {0.0, *(shape[:1] if source.key == "gamma" else ())}
            density = variate.log_density
            assert density
            return self._integral(
                drawn, source, lambda z: np.exp(density(z, *shape)), variate.ends, marks
            )
        if self._gaps():
            raise _NeedsCare
        if self.integrals == 2:
            raise Imprecise("a mean needs more than two integrals")
        self.integrals, self.has_integrated = self.integrals + 1, True
        try:
            rule = gauss(source.key, tuple(map(rational, shape)), self.order)
            return np.sum([below(value) * weight for value, weight in rule], 0)
        finally:
            self.integrals -= 1

    def _by_density(self, drawn: Drawn, source: Source, law: tree.Law, case: dict) -> Mean:
        if self.order:
            raise _NeedsCare
        density = Density(self.machine, law, case)
        if density.variable.domain.integer:
            return _series(density.masses(), lambda k: self.mean({**drawn, source: k}))
        return self._integral(drawn, source, density.at, density.ends, set(density.checked_marks()))

    def _gaps(self) -> list[tree.Expr]:
        """The body has a corner, a jump or a pole only where one of these is 0."""
        memory, name = self.machine.point.world.memory, (id(self.tree), "gaps")
        if name not in memory:
            own = (node for node in tree.walk(self.tree) if self.name in facts(node).free)
            gaps = (gap for node in own for gap in _gap_at(node))
            memory[name] = [gap for gap in gaps if self.name in facts(gap).free], self.tree
        inner = {variable_of(s) for node in tree.walk(self.tree) for s in tree.bound_by(node)}
        if any(gap.shape.axes or inner.intersection(facts(gap).free) for gap in memory[name][0]):
            raise Imprecise("the corners of this mean cannot be found")
        return memory[name][0]

    def _integral(
        self,
        drawn: Drawn,
        source: Source,
        density: Callable[[Value], float],
        ends: tuple[float, float],
        marks: set[float],
    ) -> Mean:
        if self.integrals:
            raise Imprecise("a mean needs more than one integral")
        world, seen, (low, high) = self.machine.point.world, {}, ends

        @cache
        def height(z: float) -> Mean:
            if not low < z < high or not (weight := density(z)) > INVISIBLE:
                return np.zeros((2, 1))
            seen[z] = weight, self.mean({**drawn, source: np.float64(z)}) * weight
            return seen[z][1]

        def part(k: int, z: float) -> float:
            return height(z)[0, k % height(z).shape[1]]

        def along(function: Callable[[dict], Value], z: float) -> Value:
            return function({self.name: world.outcome({**drawn, source: z})})

        places = _grid(low, high, marks)
        self.integrals += 1
        try:
            for gap in self._gaps():
                try:
                    marks |= _roots(partial(along, in_floats(self.machine, gap)), places)
                except Undrawn:
                    raise Imprecise("the corners of this mean cannot be found") from None
            width = max(height(z).shape[1] for z in places[::12])
            found = np.zeros((2, width))
            for k in range(width):
                try:
                    found[:, k] = quadrature(partial(part, k), *ends, sorted(marks))
                except Unsettled:
                    if any(mean[0, k] for _, mean in seen.values()):
                        raise
        finally:
            self.integrals -= 1
        found[1] *= 1e6  # the margin of a quadrature is at least a millionth of the size
        if any(w < FAINT and (mean[1] > 1e-12 * found[1]).any() for w, mean in seen.values()):
            raise Unsettled("a mean does not settle")
        return found


def _gap_at(node: tree.Node) -> Iterator[tree.Expr]:
    match node:
        case tree.Compare(_, left, right) | tree.Apply("max" | "min", (left, right)):
            yield tree.Add((left, tree.Negate(right)))
        case tree.Apply("abs" | "sign", (argument,)) | tree.Divide(_, argument):
            yield argument
        case tree.Power(base, exponent) if (constant(exponent) or 0) < 0:
            yield base
        case tree.Apply() | tree.Reduce() if breaks(node) - breaks(tree.Add(_parts(node))):
            raise Imprecise("the corners of this mean cannot be found")


def _parts(node: tree.Apply | tree.Reduce) -> tuple[tree.Expr, ...]:
    return node.arguments if isinstance(node, tree.Apply) else (node.body,)


def _grid(low: float, high: float, marks: set[float]) -> list[float]:
    if math.isfinite(high - low):
        return list(low + (high - low) * (1 + np.tanh(GRID * 1.5 + GRID**3 / 1000)) / 2)
    steps = np.concatenate([np.sinh(GRID / 2), np.logspace(-12, -2, 6), -np.logspace(-12, -2, 6)])
    origins = [end for end in (low, high) if math.isfinite(end)] or sorted(marks)[
        :: len(marks) // 2 + 1
    ]
    return sorted({z for origin in origins for z in origin + steps if low < z < high})


def _roots(function: Callable[[Value], Value], places: Sequence[float]) -> set[float]:
    """Where it changes sign. A dip between two places is looked into as well."""

    @cache
    def value(z: float) -> float:
        try:
            return float(_numbers(function(np.float64(z)), 0)[0])
        except NoValue:
            return math.nan
        except TypeError:
            raise Imprecise("the derivative of a mean over a corner") from None

    looked = set(places)
    for a, b, c in zip(places, places[1:], places[2:], strict=False):
        side = np.sign(value(b))
        if side * value(a) > side * value(b) <= side * value(c):
            for _ in range(30):
                left, right = (2 * a + c) / 3, (a + 2 * c) / 3
                a, c = (a, right) if side * value(left) < side * value(right) else (left, c)
            looked.add(a)
    found = set()
    for a, b in pairwise(sorted(looked)):
        if value(a) * value(b) <= 0 and value(a) != value(b):
            for _ in range(45):
                a, b = (a, middle) if value(a) * value(middle := (a + b) / 2) <= 0 else (middle, b)
            found.add(float(f"{a:.12g}"))  # one that lies on a place is found twice
    return found


def _series(masses: Iterator[tuple[int, Value]], below: Callable[[int], Mean]) -> Mean:
    total, whole, quiet = np.zeros((2, 1)), 0.0, 0
    for _, (value, mass) in zip(range(MOST_TERMS), masses, strict=False):
        term = below(value) * float(mass) if mass else np.zeros((2, 1))
        total, whole = total + term, whole + mass
        is_small = mass < 1e-16 and (term[1] <= 1e-14 * total[1]).all()
        quiet = quiet + 1 if is_small and abs(whole - 1) < 1e-12 else 0
        if quiet == 3:
            return total
    raise Imprecise("a mean does not settle within the terms that were added")
