"""Induction: on the length of the sums in an equation, and along a recurrence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.densities import within

from ..kernel import goals, hypotheses
from ..kernel.atoms import is_whole
from ..kernel.certificates import require
from ..kernel.rational import normal
from ..kernel.scope import ProofScope, finite_ends
from .restating import is_sum, new_symbol

SIZES = tree.Domain(True, tree.ONE)


@dataclass(frozen=True)
class Induction(goals.Move):
    """It holds at length 1, and one more term changes both sides alike.

    Arrays keep their size. Any family of claims will do whose last member is the goal.
    """

    method = theorem = "induction"
    size: tree.Symbol

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        size = self.size
        require(goal.relation == "=" and not goal.left.shape.axes)
        require(size in tree.free_symbols(goal) and size.domain == SIZES and not size.family)
        before_last = tree.Add((size, tree.Negate(tree.ONE)))
        k = new_symbol("k", replace(SIZES, upper=before_last), goal)
        gap = tree.Add((goal.left, tree.Negate(goal.right)))
        first = tree.Compare("=", *(_at(side, size, tree.ONE) for side in (goal.left, goal.right)))
        step = tree.Compare("=", _at(gap, size, k, one_more=True), _at(gap, size, k))
        return goals.surely(scope, tree.Connect("and", (first, tree.ForAll((k,), step))))


@dataclass(frozen=True)
class AlongRecurrence(goals.Move):
    """It holds at one end of a count's range, and passes from each count to its neighbour."""

    method = theorem = "induction"
    count: tree.Symbol
    downwards: bool = False

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        count, free = self.count, tree.free_symbols(goal)
        require(count in free and not (count.family or count.form.axes or count.random))
        if (start := start_of(count, self.downwards)) is None:
            return False
        require(is_whole(normal(scope.lower(start))))
        require(not any(count in tree.free_symbols(other) for other in free if other != count))
        low, high = (count, start) if self.downwards else (start, count)
        k = new_symbol("k", tree.Domain(True, low, tree.Add((high, tree.Negate(tree.ONE)))), goal)
        neighbours = (k, tree.Add((k, tree.ONE)))[:: -1 if self.downwards else 1]
        first, this, following = (
            tree.substitute(goal, {count: value}) for value in (start, *neighbours)
        )
        known = tree.Connect("and", (*_instances(scope, k), this))

        def step(inner: ProofScope) -> bool:
            # The general facts stand aside, or their instances would not count as news.
            state, inner = inner.state, hypotheses.introduce(inner, k)
            general, state.general_facts, state.memo = state.general_facts, [], {}
            inner = hypotheses.suppose(inner, known)
            state.general_facts, state.memo = [*state.general_facts, *general], {}
            return goals.surely(inner, following)

        return goals.surely(scope, first) and goals.by_cases(scope, step)


def start_of(count: tree.Symbol, downwards: bool) -> tree.Expr | None:
    """The end of its range, if it is a whole number and cannot pass that end."""
    domain = count.domain
    return finite_ends(domain)[downwards] if domain.integer and not domain.values else None


def _instances(scope: ProofScope, k: tree.Symbol) -> Iterator[tree.Statement]:
    """What the givens about every whole number say of k and k + 1, if those are in their range."""
    for given in scope.given:
        if isinstance(given, tree.ForAll) and len(given.variables) == 1:
            (name,) = given.variables
            is_count = name.domain.integer and not (name.domain.values or name.form.axes)
            for value in (k, tree.Add((k, tree.ONE))) if is_count and not name.family else ():
                inside = tree.Connect("and", tuple(within(value, name.domain)))
                if goals.surely(scope, tree.ForAll((k,), inside)):
                    yield tree.substitute(given.body, {name: value})


def _at(root: tree.Expr, size: tree.Symbol, k: tree.Expr, one_more: bool = False) -> tree.Expr:
    """At length k, or at k + 1 with each last term standing apart."""
    length = tree.Add((k, tree.ONE)) if one_more else k

    def rule(node: tree.Node) -> tree.Node | None:
        if isinstance(node, tree.Symbol | tree.Shape):
            return length if node == size else node
        if not is_sum(node) or node.index.domain.upper != size or node.shape.axes:
            return None
        index = replace(node.index, domain=replace(node.index.domain, upper=k))
        body = tree.transform(tree.substitute(node.body, {node.index: index}), rule)
        shorter = tree.Reduce("sum", index, body)
        if not one_more:
            return shorter
        last = tree.transform(tree.substitute(node.body, {node.index: length}), rule)
        exists = tree.Compare("<=", tree.axis_of(index).first, length)
        return tree.Add((shorter, tree.Cases(((exists, last),), tree.ZERO)))

    return tree.transform(root, rule)
