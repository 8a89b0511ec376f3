"""Is a claim really true? Decided by the reference evaluator, at points of its own."""

import contextlib
import decimal
import itertools
from decimal import Decimal
from random import Random

import numpy as np

from derivations.checker.tree import nodes as tree
from tests.trust.reference import (
    CONTEXT,
    STEP,
    TOLERANCE,
    Evaluator,
    Undefined,
    Unknown,
    entries,
    key,
    precisely,
    related,
)

FAILURES = (Undefined, Unknown, decimal.DecimalException, np.linalg.LinAlgError)
POINTS_FOR_AN_IDENTITY, POINTS_FOR_AN_ESTIMATE, POINTS = 14, 40, 160
ROUND = tuple(map(Decimal, ("0", "1", "-1", "2", "-2", "0.5", "-0.5", "3")))
SCALES = tuple(map(Decimal, ("1", "0.3", "1", "3", "0.05", "1", "10")))
PROBES = 24
MANY_DIGITS = 1000


def decide(claim):
    """`false`; `undefined` somewhere, though never false; `true` at every point; or `unknown`."""
    assumptions = [assumption.statement for assumption in claim.assumptions]
    with precisely():
        found = [search(*goal, assumptions) for goal in goals(claim.statement, [])]
    ranking = ("false", "undefined", "unknown", "true", "vacuous")
    worst = min(found, key=ranking.index)
    return "unknown" if worst == "vacuous" else worst


def goals(statement, premises):
    match statement:
        case tree.Connect("implies", (first, second)):
            return goals(second, [*premises, first])
        case tree.Connect("iff", (first, second)):
            return goals(second, [*premises, first]) + goals(first, [*premises, second])
        case tree.ForAll(_, body):
            return goals(body, premises)
    return [(statement, premises)]


def search(statement, premises, assumptions):
    conditions = bearing_on([statement, *premises], assumptions) + premises
    nodes = list(tree.walk(statement, *conditions))
    count = POINTS
    if getattr(statement, "relation", "") == "=" and not any(map(has_corner, nodes)):
        count = POINTS_FOR_AN_IDENTITY * (2 if conditions else 1)
    if any(isinstance(node, (tree.Integral, tree.Optimum)) for node in nodes):
        count = min(count, POINTS_FOR_AN_ESTIMATE)
    outcome = "vacuous"
    for seed in range(count):
        point = Point(seed, nodes)
        if not point.meet(statement, conditions):
            continue
        try:
            if not (point.evaluator().holds(statement) or is_lost_in_rounding(point, statement)):
                return "false"
            outcome = "undefined" if outcome == "undefined" else "true"
        except Undefined:
            if premises:
                return "false"
            outcome = "undefined"
        except FAILURES:
            outcome = "unknown" if outcome == "vacuous" else outcome
    return outcome


def is_lost_in_rounding(point, statement):
    """Far out, 1 - g(z) has few digits left: it can tie with 0, or spoil a derivative."""
    relation = getattr(statement, "relation", "")
    if relation not in ("<", ">"):
        if not relation or any(isinstance(n, tree.Optimum) for n in tree.walk(statement)):
            return False
        plain = sides(point, statement)
        with decimal.localcontext(prec=2 * CONTEXT.prec):
            if all(map(related, "=" * len(plain), plain, sides(point, statement))):
                return False
    with decimal.localcontext(prec=MANY_DIGITS):
        return point.evaluator().holds(statement)


def sides(point, comparison):
    evaluator = point.evaluator()
    return [
        x for side in (comparison.left, comparison.right) for x in entries(evaluator.value(side))
    ]


def is_clear(evaluator, condition):
    """Solving can creep to the edge of a strict condition, where an equation seems to hold."""
    if getattr(condition, "relation", "") not in ("<", ">"):
        return True
    gaps = evaluator.value(condition.left) - evaluator.value(condition.right)
    return all(abs(gap) > TOLERANCE for gap in entries(gaps))


def has_corner(node):
    name = getattr(node, "function", getattr(node, "operation", ""))
    return name in ("abs", "sign", "max", "min", "floor", "ceil") or isinstance(node, tree.Optimum)


def is_count(symbol):
    return symbol.domain.integer and not symbol.family and not symbol.shape.axes


def bearing_on(statements, assumptions):
    """The others are taken to be satisfiable: the step passed with them before it was changed."""

    def names(*roots):
        return {key(symbol) for symbol in tree.free_symbols(*roots) if not is_count(symbol)}

    reached = names(*statements)
    for assumption in assumptions * len(assumptions):
        if names(assumption) & reached:
            reached |= names(assumption)
    return [each for each in assumptions if not names(each) or names(each) & reached]


class Point:
    def __init__(self, seed, nodes):
        self.random, self.seed = Random(seed), seed
        self.values, self.symbols = {}, {}
        self.is_round = seed % 3 == 2
        self.is_probed = any(isinstance(node, tree.ForAll) for node in nodes)
        searched = [v for n in nodes if isinstance(n, tree.Optimum) for v in n.variables]
        for size in tree.free_symbols(*(variable.shape for variable in searched)):
            self.values[key(size)] = Decimal(1)
        self.sizes = (1, 2, 3, 4) if seed % 4 == 3 else (2, 3)
        self.facts = {}

    def evaluator(self):
        return Evaluator(self.look_up)

    def look_up(self, evaluator, symbol, indices):
        name = key(symbol, *indices)
        if name not in self.values:
            self.values[name], self.symbols[name] = self.draw(evaluator, symbol), symbol
        return self.values[name]

    def draw(self, evaluator, symbol):
        if symbol.parameters:
            return self.function()
        if not symbol.shape.axes:
            return self.number(evaluator, symbol.domain)
        rows, columns = evaluator.dimensions(symbol.shape)
        cells = [self.number(evaluator, symbol.domain) for _ in range(rows * columns)]
        return np.array(cells).reshape(rows, columns)

    def number(self, evaluator, domain):
        random = self.random
        if domain.values:
            return evaluator.value(tree.Number(random.choice(domain.values)))
        low, high = ends(evaluator, domain)
        if domain.integer and high.is_finite() and low.is_finite():
            if low > high:
                raise Unknown("an empty range")
            return Decimal(random.randint(int(low), int(high)))
        if domain.integer:
            return max(low, -1) + random.choice(self.sizes) - 1
        x = Decimal(random.randint(-2000, 2000)) / 1000 * SCALES[self.seed % len(SCALES)]
        x = random.choice(ROUND) if self.is_round else x
        if is_inside(evaluator, domain, x):
            return x
        if low.is_finite() and high.is_finite():
            return low + (high - low) * random.randint(1, 199) / 200
        return low + (abs(x) or 1) if low.is_finite() else high - (abs(x) or 1)

    def function(self):
        """Under a `for all` it is a sum of parabolas, for which probes along the axes decide."""
        table = [[self.random.choice(ROUND) for _ in range(3)] for _ in range(9)]
        offset, twist = self.random.choice(ROUND), 0 if self.is_probed else 1
        is_convex = self.is_probed and self.seed % 2

        def at(entries):
            rows = list(zip(entries, table, strict=False))
            bends = (x * x * (abs(a) if is_convex else a) / 2 + b * x for x, (a, b, _) in rows)
            return offset + sum(bends) + twist * sum((c + 4) * x / 4 for x, (_, _, c) in rows) ** 3

        return at

    def meet(self, statement, conditions):
        try:
            for symbol in tree.free_symbols(statement, *conditions):
                if not symbol.family:
                    self.evaluator().value(symbol)
            cases = [case for each in conditions for case in self.instances(each, {})]
            for part, _ in cases:
                self.make_definite(part)
            equations = [case for case in cases if getattr(case[0], "relation", "") == "="]
            if equations:
                self.project(equations)
                if not all(is_clear(Evaluator(self.look_up, bound), part) for part, bound in cases):
                    return False
            evaluator = self.evaluator()
            return all(
                is_inside(evaluator, symbol.domain, x)
                for name, symbol in list(self.symbols.items())
                if not symbol.parameters
                for x in entries(self.values[name])
            ) and all(Evaluator(self.look_up, bound).holds(part) for part, bound in cases)
        except FAILURES:
            return False

    def instances(self, statement, bound):
        """Each comparison that a condition makes, with the values of its bound variables."""
        evaluator = Evaluator(self.look_up, bound)
        if isinstance(statement, tree.Connect) and statement.connective == "and":
            return [case for part in statement.parts for case in self.instances(part, bound)]
        if not isinstance(statement, tree.ForAll):
            return [(statement, bound)]
        variables = statement.variables
        if all(map(is_count, variables)):
            places = itertools.product(*map(evaluator.choices, variables))
        else:
            places = [[self.probe(evaluator, v, turn) for v in variables] for turn in range(PROBES)]
        bounds = (evaluator.binding(variables, place).bound for place in places)
        return [case for inner in bounds for case in self.instances(statement.body, inner)]

    def probe(self, evaluator, variable, turn):
        value = self.draw(evaluator, variable)
        if variable.shape.axes:
            axis = np.eye(value.size, dtype=object)[turn % value.size]
            return value * axis.reshape(value.shape)
        return value

    def make_definite(self, statement):
        if getattr(statement, "relation", "") in ("succ", "succeq"):
            with contextlib.suppress(AttributeError, KeyError):
                matrix = self.values[key(statement.left)]
                self.values[key(statement.left)] = matrix.T @ matrix

    def project(self, equations):
        """Gauss and Newton's method, on some of the real variables."""

        def residual():
            evaluator, gaps = self.evaluator(), []
            evaluator.memory.update(self.facts)
            for equation, bound in equations:
                evaluator.bound = bound
                gaps += entries(evaluator.value(equation.left) - evaluator.value(equation.right))
            self.facts = {k: v for k, v in evaluator.memory.items() if isinstance(k, int)}
            return np.array(gaps)

        def move(name, place, by):
            value = np.array(self.values[name])
            value[place] += by
            self.values[name] = value[()]

        gaps = residual()
        used = set(map(key, tree.free_symbols(*(equation for equation, _ in equations))))
        real = [
            name
            for name, symbol in self.symbols.items()
            if name[:2] in used
            and not (symbol.parameters or symbol.domain.integer or symbol.domain.values)
        ]
        moved = self.random.choice(real)[:2] if real and self.seed % 2 else None
        names = [name for name in real if moved in (None, name[:2])]
        unknowns = [(n, place) for n in names for place in np.ndindex(np.shape(self.values[n]))]
        for turn in range(70 * bool(unknowns)):
            if max(map(abs, gaps)) < Decimal("1e-42"):
                if turn > 60:
                    break
                return
            slopes = []
            for name, place in unknowns:
                move(name, place, STEP)
                slopes.append((residual() - gaps) / STEP)
                move(name, place, -STEP)
            steps = np.linalg.lstsq(np.array(slopes, float).T, -gaps.astype(float), 1e-12)[0]
            longest, before = np.abs(steps).max(), max(map(abs, gaps))
            if longest < 1e-14 and before < Decimal("1e-25") and turn > 15:
                return  # a double root, which is approached slowly
            for (name, place), step in zip(unknowns, steps / max(1, longest / 3), strict=True):
                move(name, place, Decimal(step))
            gaps = residual()
            if turn > 12 and max(map(abs, gaps)) > before * Decimal("0.3"):
                break
        if unknowns or any(gaps):
            raise Unknown("the equations were not solved")


def ends(evaluator, domain):
    sides = (domain.lower, "-inf"), (domain.upper, "inf")
    return [Decimal(missing) if end is None else evaluator.value(end) for end, missing in sides]


def is_inside(evaluator, domain, x):
    low, high = ends(evaluator, domain)
    return low + TOLERANCE * domain.lower_open <= x <= high - TOLERANCE * domain.upper_open
