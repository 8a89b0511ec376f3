"""Which moves to try on a comparison, in which order, and where to split into cases."""

from collections.abc import Iterator
from itertools import permutations, product

from sympy import Expr

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical

from ..kernel import goals
from ..kernel.atoms import atoms_of, by_age, inside, is_ground, variables_of
from ..kernel.lemmas import UseLemmas
from ..kernel.scope import ProofScope
from ..kernel.state import ProofState, Tactics
from ..theories import restating
from ..theories.chance import AtEachOutcome
from ..theories.comparisons import Contradiction, Directly
from ..theories.determinant_tangent import DeterminantTangent
from ..theories.induction import SIZES, AlongRecurrence, Induction, start_of
from ..theories.jumps import ABS
from ..theories.optima import AtSomeTerm, holds_optimum
from ..theories.wholes import AsWholes
from . import calculus, inequalities, matching, optima, simplex, wholes

MOST_MULTIPLIERS = 4
_LINEAR = tree.Compare | tree.Named | tree.Add | tree.Negate | tree.Divide | tree.Multiply


def moves(scope: ProofScope, goal: tree.Compare) -> Iterator[goals.Move]:
    sides = [tree.unnamed(side) for side in (goal.left, goal.right)]
    if holds_optimum(goal):
        yield from optima.moves(scope, goal)
        return
    if _quotes_a_cited_side(scope, goal):
        yield UseLemmas(matching.ROUNDS[0], Directly(), only_cited=True)
    if goal.relation in ("<=", ">="):
        yield from _determinant_tangents(scope, goal)
    if is_first := wholes.comes_first(goal):
        yield AsWholes()
    if scope.universals:  # what holds for all values was given for a reason, so it comes first
        few, many = (UseLemmas(count, Directly()) for count in matching.ROUNDS)
        whole, by_terms = list(_without_bounds(scope, goal)), list(_term_by_term(goal))
        # A cited equation usually settles a sum as a whole; a bound is added up term by term.
        yield from whole + by_terms if goal.relation == "=" else by_terms + whole
        yield from (few, Directly(), many)
    else:
        yield Directly()
        yield from _term_by_term(goal)
    if not is_first and wholes.may_help(scope, goal):
        yield AsWholes()
    if goal.relation != "=" and any(type(node) is tree.Expectation for node in tree.walk(goal)):
        yield AtEachOutcome()
    for side in sides:
        if isinstance(side, tree.Limit):
            yield restating.BeforeTheLimit(on_the_left=side is sides[0])
    if goal.relation == "=" and all(isinstance(side, tree.Limit) for side in sides):
        yield from _squeezes(scope)
    if goal.relation == "=":
        yield from _multipliers(scope, goal)
    if goal.relation == "=" and not goal.left.shape.axes:
        ends = {node.index.domain.upper for node in filter(restating.is_sum, tree.walk(goal))}
        yield from (
            Induction(s) for s in tree.free_symbols(goal) if s.domain == SIZES and s in ends
        )
    yield from _along_recurrences(scope, goal)
    if any(type(n) is tree.Apply and n.function == "binomial" for n in tree.walk(goal)):
        yield restating.AsFactorials()
    if goal.relation in ("<", "<=", ">", ">="):
        least, most = sides if goal.relation[0] == "<" else sides[::-1]
        for side, operation in (least, "max"), (most, "min"):
            if isinstance(side, tree.Reduce) and side.operation == operation:
                yield AtSomeTerm(side)
    if goal.relation == "!=":
        yield Contradiction()


def _quotes_a_cited_side(scope: ProofScope, goal: tree.Compare) -> bool:
    """Then the result is meant to be put in whole, and its sums should not be taken apart."""
    cited = (each.statement for each in scope.universals if each.are_free and not scope.trail)
    firsts = (each.parts[0] if isinstance(each, tree.Connect) else each for each in cited)
    sides = [each.left for each in firsts if isinstance(each, tree.Compare)]
    sides = [canonical(side) for side in sides if any(map(restating.is_sum, tree.walk(side)))]
    kinds = set(map(type, sides))
    return any(canonical(node) in sides for node in tree.walk(goal) if type(node) in kinds)


def _along_recurrences(scope: ProofScope, goal: tree.Compare) -> Iterator[goals.Move]:
    """On each count that picks a member of a family, if a given ties its members together."""
    if any(isinstance(move, AlongRecurrence | Induction) for move in scope.trail):
        return
    rules = (each for each in scope.given if isinstance(each, tree.ForAll))
    members = [n for n in tree.walk(*rules) if type(n) is tree.Member]
    recurring = {n.family for n in members if any(type(i) is tree.Add for i in n.indices)}
    places = [
        n.indices for n in tree.walk(goal) if type(n) is tree.Member and n.family in recurring
    ]
    counts = tree.free_symbols(*(index for place in places for index in place))
    singly = tree.walk(*(each for each in scope.given if not isinstance(each, tree.ForAll)))
    known = [index for n in singly if type(n) is tree.Member for index in n.indices]
    for count in (s for s in tree.free_symbols(goal) if s in counts):
        first, last = start_of(count, False), start_of(count, True)
        if last is not None and last in known and first not in known:
            yield AlongRecurrence(count, downwards=True)
        elif first is not None:
            yield AlongRecurrence(count)


def _squeezes(scope: ProofScope) -> Iterator[goals.Move]:
    if not any(
        isinstance(move, restating.Squeeze | restating.BeforeTheLimit) for move in scope.trail
    ):
        for on_the_left in (True, False):
            yield from (restating.Squeeze(on_the_left, way) for way in ("=", "<=", ">="))


def _determinant_tangents(scope: ProofScope, goal: tree.Compare) -> Iterator[goals.Move]:
    """Between two matrices whose log determinants the goal has, at one that it inverts."""
    if any(isinstance(move, DeterminantTangent) for move in scope.trail):
        return
    logs = (n for n in tree.walk(goal) if type(n) is tree.Apply and n.function == "log")
    measured = {
        canonical(n.operand): n.operand for n in tree.walk(*logs) if type(n) is tree.Determinant
    }
    inverted = {canonical(n.operand) for n in tree.walk(goal) if type(n) is tree.Inverse}
    for at, other in permutations(measured.values(), 2):
        is_due = canonical(at) in inverted and at.shape == other.shape
        if is_due and goals.quoted(scope, goal, at, other):
            yield DeterminantTangent(at, other)


def _without_bounds(scope: ProofScope, goal: tree.Compare) -> Iterator[goals.Move]:
    """The instances of a given bound are costly, and seldom help a cited result or an equation."""
    given = [each.statement for each in scope.universals if not each.are_free]
    if given and len(given) < len(scope.universals):
        yield UseLemmas(matching.ROUNDS[0], Directly(), only_cited=True)
    elif given and goal.relation == "=" and all(getattr(s, "relation", "=") != "=" for s in given):
        yield Directly()


def _term_by_term(goal: tree.Compare) -> Iterator[goals.Move]:
    def totals(node: tree.Node) -> Iterator[tree.Expr]:
        if isinstance(node, tree.Expr) and restating.range_of(node):
            yield node
        elif isinstance(node, _LINEAR) and not any(map(_is_array, tree.children(node))):
            for part in [node.numerator] if isinstance(node, tree.Divide) else tree.children(node):
                yield from totals(part)

    by_range = {restating.range_of(total): total for total in totals(goal)}
    return map(restating.TermByTerm, by_range.values())


def _is_array(node: tree.Node) -> bool:
    return isinstance(node, tree.Expr) and bool(node.shape.axes)


def _multipliers(scope: ProofScope, goal: tree.Compare) -> Iterator[goals.Move]:
    """The matrices that the goal or the givens invert. Once is enough."""
    if any(isinstance(move, restating.MultiplyThrough) for move in scope.trail):
        return
    inverses = dict.fromkeys(n for n in tree.walk(goal, *scope.given) if type(n) is tree.Inverse)
    usable = [each for each in inverses if goals.quoted(scope, goal, each)][:MOST_MULTIPLIERS]
    lefts = [None, *(each for each in usable if each.shape.columns == goal.left.shape.rows)]
    rights = [None, *(each for each in usable if each.shape.rows == goal.left.shape.columns)]
    yield from (restating.MultiplyThrough(*pair) for pair in product(lefts, rights) if any(pair))


def splits(state: ProofState, residue: Expr) -> Iterator[tuple[Expr, bool]]:
    """A term, and whether to split by its value rather than its sign."""
    for atom in filter(is_ground, by_age(inside(residue))):
        if atom.kind.has_kink:
            yield atom.body, False
        elif goals.few_values(atom):
            yield atom, True
    for atom in (atom for fact in state.facts for atom in atoms_of(fact)):
        if atom.kind is ABS and is_ground(atom) and atom.variables & variables_of(residue):
            yield atom.body, False


TACTICS = Tactics(
    moves,
    splits,
    matching.bindings,
    inequalities.certificates,
    simplex.weights,
    calculus.ratios,
    calculus.primitives,
    calculus.centres,
)
