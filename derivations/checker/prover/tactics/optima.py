"""Candidates for a best point: solutions of the Karush-Kuhn-Tucker equations, ends, and names."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice

from sympy import Expr, S

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.constructors import indicator, transpose

from ..kernel import goals, rewriting, signs
from ..kernel.atoms import Atom, Undecided, atoms_of, mentions, variables_of
from ..kernel.rational import coefficients, factorise, fraction, normal, reciprocal
from ..kernel.scope import ProofScope, finite_ends
from ..kernel.sign_sets import NEGATIVE, POSITIVE, ZERO
from ..kernel.state import Impossible, ProofState, Split
from ..theories import powers
from ..theories.derivatives import derivative
from ..theories.optima import (
    BestValue,
    BySign,
    OnlyBestPoint,
    Places,
    SameOptima,
    Way,
    WithEigenvector,
    claimed_places,
    cost_of,
    holds_optimum,
)
from ..theories.witnesses import array, indices_of, zero
from .formulas import Writer, number

Candidate = tuple[tuple[tree.Expr, ...], tree.Expr | None]  # places, and a penalty
MOST_SOLUTIONS, MOST_INEQUALITIES, MOST_KINKS = 4, 4, 3


def moves(scope: ProofScope, goal: tree.Compare) -> Iterator[goals.Move]:
    optima = [node for node in tree.walk(goal) if isinstance(node, tree.Optimum)]
    if not (best := optima[0]).argument:  # the innermost
        yield from _for_a_value(scope, goal, best)
    elif all(map(holds_optimum, (goal.left, goal.right))):
        yield SameOptima()
    else:
        best, places = claimed_places(goal)
        if kink := _open_kink(scope, places):
            yield BySign(kink, has_kink=True)
            return
        for _, penalty in _stationary(scope, best) if best.constraint else ():
            yield from (OnlyBestPoint(penalty, way) for way in _ways(best) if penalty)
        yield from (OnlyBestPoint(None, way) for way in _ways(best))


def _open_kink(scope: ProofScope, places: Sequence[tree.Expr]) -> tree.Expr | None:
    """A number on whose sign the form of a point depends, as a soft threshold's does."""
    free, gaps = set(tree.free_symbols(*places)), list[tree.Expr]()
    for node in tree.walk(*places):
        match node:
            case tree.Apply("abs" | "sign", (argument,)):
                gaps.append(argument)
            case tree.Apply("max" | "min", (a, b)) | tree.Compare(_, a, b) if not a.shape.axes:
                gaps.append(tree.Add((a, tree.Negate(b))))
    for gap in gaps if len(scope.trail) < MOST_KINKS else ():
        if free.issuperset(tree.free_symbols(gap)):
            value = replace(scope.branch(), trusting=True).lower(gap)
            if signs.sign(scope.state, value) not in (POSITIVE, NEGATIVE, ZERO):
                return gap
    return None


def _ways(best: tree.Optimum) -> list[Way]:
    is_free = all(variable.domain == tree.REALS for variable in best.variables)
    nodes = list(tree.walk(best.body))
    inner = [node for node in nodes if isinstance(node, tree.Apply)]
    below = [node.denominator for node in nodes if isinstance(node, tree.Divide)]
    is_curved = bool(set(best.variables) & set(tree.walk(*inner, *below)))
    first: list[Way] = ["shifting"] if is_free and not is_curved else []
    return [*first, "slopes", "comparing"] if is_curved else [*first, "comparing", "slopes"]


def _for_a_value(scope: ProofScope, goal: tree.Compare, best: tree.Optimum) -> Iterator[goals.Move]:
    made = {type(move) for move in scope.trail}
    entries = (node for node in tree.walk(goal) if isinstance(node, tree.Entry))
    eigenvalues = [entry for entry in entries if isinstance(entry.operand, tree.Eigenvalues)]
    if eigenvalues and WithEigenvector not in made:
        yield from map(WithEigenvector, eigenvalues[:2])
        return
    for places, penalty in _stationary(scope, best) if not eigenvalues else ():
        if BySign not in made and (divisor := _doubtful_divisor(scope, goal, places)):
            yield BySign(divisor)
        else:
            yield from (BestValue(best, places, penalty, way) for way in _ways(best))
            yield from [BestValue(best, places)] if penalty else []
    for place in _plain_places(scope, goal, best) if len(best.variables) == 1 else ():
        ways = ["comparing", "slopes"][: 1 if place.shape.axes else 2]
        yield from (BestValue(best, (place,), None, way) for way in ways)  # type: ignore[arg-type]


def _plain_places(scope: ProofScope, goal: tree.Compare, best: tree.Optimum) -> Iterator[tree.Expr]:
    (variable,) = best.variables
    names = (
        tree.free_symbols(goal, *scope.given) if variable.shape.axes else tree.free_symbols(best)
    )
    usable = [name for name in names if not (name.family or name.parameters)]
    yield from (name for name in usable[::-1] if name.shape == variable.shape)
    place = indices_of(scope, variable.shape)
    if not place:
        yield from filter(None, finite_ends(variable.domain))
        yield from map(tree.Number, variable.domain.values)
    yield zero(scope, variable.shape)
    if len(place) == 1 and best.constraint:
        is_first = tree.Compare("=", place[0], variable.shape.axes[0].first)
        yield array(variable.shape, place, indicator(is_first))


def _doubtful_divisor(
    scope: ProofScope, goal: tree.Compare, places: Sequence[tree.Expr]
) -> tree.Expr | None:
    free = set(tree.free_symbols(goal, *scope.given))
    for node in tree.walk(*places):
        if isinstance(node, tree.Divide) and free.issuperset(tree.free_symbols(node.denominator)):
            value = replace(scope.branch(), trusting=True).lower(node.denominator)
            if not signs.nonzero(scope.state, value):
                return node.denominator
    return None


def _stationary(scope: ProofScope, best: tree.Optimum) -> Iterator[Candidate]:
    """For each choice of the inequalities that hold as equations."""
    parts = [part for part in _conjuncts(best.constraint) if isinstance(part, tree.Compare)]
    equations = [_gap(part) for part in parts if part.relation == "="]
    bounds = [_gap(p) for p in parts if p.relation in ("<=", ">=") and not p.left.shape.axes]
    choices = _subsets(bounds, len(bounds))
    if best.variables[1:]:  # then the corners and edges of their ranges
        every = [*bounds, *_ends(best)][:MOST_INEQUALITIES]
        choices += [c for c in _subsets(every, len(best.variables)) if c not in choices]
    for active in choices:
        with suppress(Undecided, Split, Impossible):
            found = _Lagrangian(scope, best, [*equations, *active]).candidates()
            yield from islice(found, MOST_SOLUTIONS)


def _subsets(gaps: list[tree.Expr], most: int) -> list[tuple[tree.Expr, ...]]:
    gaps = gaps[:MOST_INEQUALITIES]
    return [each for count in range(most, -1, -1) for each in combinations(gaps, count)]


def _ends(best: tree.Optimum) -> Iterator[tree.Expr]:
    for variable in (variable for variable in best.variables if not variable.shape.axes):
        domain, (low, high) = variable.domain, finite_ends(variable.domain)
        if low and not domain.lower_open:
            yield tree.Add((low, tree.Negate(variable)))
        if high and not domain.upper_open:
            yield tree.Add((variable, tree.Negate(high)))


def _conjuncts(statement: tree.Statement | None) -> Iterator[tree.Statement]:
    if isinstance(statement, tree.Connect) and statement.connective == "and":
        for part in statement.parts:
            yield from _conjuncts(part)
    elif statement:
        yield statement


def _gap(constraint: tree.Compare) -> tree.Expr:
    """What it makes 0, or at most 0. A norm is squared."""
    sides = [constraint.left, constraint.right][:: -1 if constraint.relation == ">=" else 1]
    if any(isinstance(tree.unnamed(side), tree.Norm) for side in sides):
        sides = [tree.Power(side, number(2)) for side in sides]
    return tree.Add((sides[0], tree.Negate(sides[1])))


class _Lagrangian:
    """Its equations are solved for one unknown after another."""

    def __init__(self, scope: ProofScope, best: tree.Optimum, gaps: list[tree.Expr]) -> None:
        self.best, self.gaps = best, gaps
        self.multipliers = [tree.Symbol(f"#{k}", 0, gap.shape) for k, gap in enumerate(gaps)]
        own = {v: replace(v, name=f"#{v.name}") for v in best.variables}
        self.unknowns = [*own.values(), *self.multipliers]
        self.scope, self.variables = replace(scope.branch(), trusting=True), {}
        for unknown in self.unknowns:
            self.variables[unknown] = self.scope.declare(unknown)
            self.scope = self.scope.standing_for(unknown, self.variables[unknown])
        names = tree.free_symbols(best, *scope.given)
        self.writer = Writer(self.scope, (*names, *self.unknowns))
        cost = cost_of(best)
        whole = tree.substitute(tree.Add((cost, *self._products(self.multipliers))), own)
        self.equations = [
            *(self._slope(whole, unknown) for unknown in own.values()),
            *(tree.substitute(gap, own) for gap in gaps),
        ]

    def _products(self, multipliers: Sequence[tree.Expr]) -> tuple[tree.Expr, ...]:
        pairs = zip(multipliers, self.gaps, strict=True)
        return tuple(tree.Multiply(transpose(multiplier), gap) for multiplier, gap in pairs)

    def _slope(self, whole: tree.Expr, unknown: tree.Symbol) -> tree.Expr:
        scope, place = self.scope.branch(), self.scope.indices_for(unknown.shape)
        by = rewriting.entry(scope.state, self.variables[unknown], *place)
        return self.writer.array(
            unknown.shape, place, derivative(scope.state, scope.lower(whole), by)
        )

    def candidates(self) -> Iterator[Candidate]:
        for solution in self._solved(self.unknowns, self.equations):
            with suppress(Undecided, Impossible):
                values = [self._simplified(solution[unknown]) for unknown in self.unknowns]
                cut = len(self.best.variables)
                products = self._products(values[cut:])
                yield tuple(values[:cut]), tree.Add(products) if products else None

    def _entry(self, node: tree.Expr) -> tuple[ProofState, tuple[Atom, ...], Expr]:
        scope, place = self.scope.branch(), self.scope.indices_for(node.shape)
        return scope.state, place, normal(scope.over(*place).lower(node, *place))

    def _simplified(self, node: tree.Expr) -> tree.Expr:
        return self.writer.array(node.shape, *self._entry(node)[1:])

    def _solved(self, unknowns: list[tree.Symbol], equations: list[tree.Expr]) -> Iterator[Places]:
        if not unknowns:
            yield {}
        for unknown, equation in ((u, e) for u in unknowns for e in equations):
            if roots := unknown.shape == equation.shape and self._roots(unknown, equation):
                for root in roots:
                    rest = [
                        tree.substitute(e, {unknown: root}) for e in equations if e is not equation
                    ]
                    with suppress(Undecided, Impossible):
                        for later in self._solved([u for u in unknowns if u != unknown], rest):
                            yield {unknown: tree.substitute(root, later), **later}
                return

    def _roots(self, unknown: tree.Symbol, equation: tree.Expr) -> list[tree.Expr]:
        (state, place, term), variable = self._entry(equation), self.variables[unknown]
        own = rewriting.entry(state, variable, *place)
        if variable not in variables_of(term):
            return []
        roots = [r for r in _zeros(state, term, own) if variable not in variables_of(r)]
        if not roots and len(place) == 1:  # a linear system
            (i,), (j,) = place, self.scope.indices_for(unknown.shape)
            slope = derivative(state, term, rewriting.entry(state, variable, j))
            if variable not in variables_of(slope := normal(slope)):
                matrix = self.writer.array(tree.Shape(*unknown.shape.axes * 2), (i, j), slope)
                rest = tree.substitute(equation, {unknown: zero(self.scope, unknown.shape)})
                return [tree.Negate(tree.Multiply(tree.Inverse(matrix), rest))]
        return [self.writer.array(unknown.shape, place, root) for root in roots]


def _zeros(state: ProofState, term: Expr, unknown: Expr) -> Iterator[Expr]:
    """Of each factor that is at most quadratic in the unknown, or in one function of it."""
    for factor, _ in factorise(fraction(normal(term))[0])[1]:
        atoms = [atom for atom in atoms_of(factor) if mentions(atom, unknown)]
        found = coefficients(factor, atoms[0]) if len(atoms) == 1 else None
        if (
            not found
            or not set(found) <= {0, 1, 2}
            or len(found) == 1
            and atoms[0].kind is powers.EXP
        ):
            continue
        (atom,), (c, b, a) = atoms, (found.get(k, S.Zero) for k in range(3))
        values = [-c * reciprocal(b)] if a == 0 else []
        if a != 0:
            middle = -b * reciprocal(2 * a)
            root = powers.raised(state, normal(middle**2 - c * reciprocal(a)), S.Half)
            values = [middle + root, middle - root]
        for value in map(normal, values):
            if atom is unknown:
                yield value
            elif undo := {powers.EXP: powers.log, powers.LOG: powers.exp}.get(atom.kind):
                yield from _zeros(state, atom.body - undo(state, value), unknown)
            elif atom.kind is powers.ROOT:
                yield from _zeros(state, atom.body - value**atom.head, unknown)
