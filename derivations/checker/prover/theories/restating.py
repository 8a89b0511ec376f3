"""Moves to a statement that implies the goal and may be easier."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeGuard

from derivations.checker.tree import nodes as tree

from ..kernel import goals
from ..kernel.certificates import require
from ..kernel.scope import ProofScope, difference, infinity

Range = tuple[type, tree.Expr, tree.Expr]
_LOOSE: dict[str, tree.Relation] = {"<": "<=", ">": ">="}


def is_sum(node: tree.Node) -> TypeGuard[tree.Reduce]:
    """Of finitely many terms."""
    is_one = isinstance(node, tree.Reduce) and node.operation == "sum"
    return is_one and not tree.is_series(node)


def new_symbol(name: str, domain: tree.Domain, goal: tree.Compare) -> tree.Symbol:
    serials = (node.serial for node in tree.walk(goal) if isinstance(node, tree.Symbol))
    return tree.Symbol(name, min(0, *serials, 0) - 1, domain=domain)


@dataclass(frozen=True)
class TermByTerm(goals.Move):
    """Compare the terms of the sums, or integrals, over the range of this one; then the rest."""

    method = "term-by-term"
    total: tree.Expr

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        require(goal.relation in ("=", "<", "<=", ">", ">=") and not goal.left.shape.axes)
        if not goals.quoted(scope, goal, self.total) or not (over := range_of(self.total)):
            return False
        kind, first, last = over
        index = new_symbol("i", tree.Domain(kind is tree.Reduce, first, last), goal)
        sides = [split(side, over, index) for side in (goal.left, goal.right)]
        summands, rests = ([tree.Add((tree.ZERO, *side[k])) for side in sides] for k in (0, 1))
        if kind is tree.Integral and any(map(_may_jump, tree.walk(*summands))):
            scope.lower(difference(goal))  # an integrand that is defined need not be bounded
        is_strict = kind is tree.Integral and goal.relation in _LOOSE
        parts = (
            tree.Compare("<" if is_strict else "<=", first, last),
            tree.Compare(_LOOSE.get(goal.relation, goal.relation), *rests),
            tree.ForAll((index,), tree.Compare(goal.relation, *summands)),
        )
        return goals.establish(scope, tree.Connect("and", parts))


def _may_jump(node: tree.Node) -> bool:
    is_rounded = isinstance(node, tree.Apply) and node.function in ("floor", "ceil", "sign")
    return is_rounded or isinstance(node, tree.Cases)


def range_of(node: tree.Node) -> Range | None:
    if is_sum(node):
        axis = tree.axis_of(node.index)
        return tree.Reduce, axis.first, axis.last
    if isinstance(node, tree.Integral) and not any(map(infinity, (node.lower, node.upper))):
        return tree.Integral, node.lower, node.upper
    if isinstance(node, tree.Limit) and is_sum(body := tree.unnamed(node.body)):
        return None if node.variable in tree.free_symbols(body.index.domain) else range_of(body)
    return None


def split(node: tree.Expr, over: Range, index: tree.Symbol) -> tuple[list, list]:
    """The summands of the sums over this range, and the other terms."""

    def mapped(inner: tree.Expr, wrap: Callable[[tree.Expr], tree.Expr]) -> tuple[list, list]:
        summands, rest = split(inner, over, index)
        return [*map(wrap, summands)], [*map(wrap, rest)]

    match plain := tree.unnamed(node):
        case tree.Reduce(body=body) | tree.Integral(body=body) if range_of(plain) == over:
            return [tree.substitute(body, {tree.bound_by(plain)[0]: index})], []
        case tree.Limit(body=body) if range_of(plain) == over:  # then each term must have a limit
            return mapped(body, lambda part: replace(plain, body=part))
        case tree.Add(terms):
            parts = [split(term, over, index) for term in terms]
            return [s for p in parts for s in p[0]], [r for p in parts for r in p[1]]
        case tree.Negate(operand):
            return mapped(operand, tree.Negate)
        case tree.Divide(top, bottom):
            return mapped(top, lambda part: tree.Divide(part, bottom))
        case tree.Multiply(left, right) if not left.shape.axes:
            if (inner := mapped(right, lambda part: tree.Multiply(left, part)))[0]:
                return inner
            return mapped(left, lambda part: tree.Multiply(part, right))
    return [], [node]


@dataclass(frozen=True)
class BeforeTheLimit(goals.Move):
    """A loose bound survives a limit that exists."""

    method = "signs"
    on_the_left: bool

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        limit = tree.unnamed(goal.left if self.on_the_left else goal.right)
        if not isinstance(limit, tree.Limit) or goal.relation not in ("<=", ">="):
            return False
        near = new_symbol(limit.variable.name, _windows(limit)[0], goal)
        body = tree.substitute(limit.body, {limit.variable: near})
        before = replace(goal, left=body) if self.on_the_left else replace(goal, right=body)
        exists = tree.Compare("=", limit, limit)
        return goals.establish(scope, tree.Connect("and", (tree.ForAll((near,), before), exists)))


@dataclass(frozen=True)
class Squeeze(goals.Move):
    """What equals something, or stays between it and its limit, has that limit too."""

    on_the_left: bool  # where the limit that is not yet known stands
    relation: tree.Relation  # of its body to the other's

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        sides = tree.unnamed(goal.left), tree.unnamed(goal.right)
        own, known = sides if self.on_the_left else sides[::-1]
        if not (isinstance(own, tree.Limit) and isinstance(known, tree.Limit)):
            return False
        require(goal.relation == "=" and self.relation in ("=", "<=", ">=") and not own.shape.axes)
        require(_windows(own) == _windows(known) and own.side == known.side)
        parts: list[tree.Statement] = []
        for window in _windows(own):
            near = new_symbol(own.variable.name, window, goal)
            body, bound = (tree.substitute(n.body, {n.variable: near}) for n in (own, known))
            pairs = [(body, bound)] + [(known, body)] * (self.relation != "=")
            parts += [tree.ForAll((near,), tree.Compare(self.relation, *pair)) for pair in pairs]
        scope.state.theorems.append("" if self.relation == "=" else "squeeze")
        return goals.surely(scope, tree.Connect("and", (*parts, tree.Compare("=", known, known))))


def _windows(limit: tree.Limit) -> list[tree.Domain]:
    """A range of its variable on each side from which the point is approached."""
    require((far := infinity(limit.point)) >= 0)
    if far:
        return [tree.Domain(limit.variable.domain.integer, tree.ONE)]
    below, above = (tree.Add((limit.point, k)) for k in (tree.Negate(tree.ONE), tree.ONE))
    ends = {"above": (limit.point, above), "below": (below, limit.point)}
    sides = (side for side in ends if limit.side in (side, "both"))
    return [tree.Domain(False, *ends[side], True, True) for side in sides]


def with_factorials(root: tree.AnyNode) -> tree.AnyNode:
    def rule(node: tree.Node) -> tree.Node | None:
        if not isinstance(node, tree.Apply) or node.function != "binomial":
            return None
        n, k = map(with_factorials, node.arguments)
        counts = (n, k, tree.Add((n, tree.Negate(k))))
        whole, chosen, rest = (tree.Apply("factorial", (count,)) for count in counts)
        return tree.Divide(whole, tree.Multiply(chosen, rest))

    return tree.transform(root, rule)


@dataclass(frozen=True)
class AsFactorials(goals.Move):
    """Binomial coefficients as quotients, where all their factorials are defined."""

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        return goals.surely(scope, with_factorials(goal))


@dataclass(frozen=True)
class MultiplyThrough(goals.Move):
    """Both sides of an equation times what these inverses invert, on the left and on the right."""

    method = "invertible"
    left: tree.Inverse | None
    right: tree.Inverse | None

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        used, shape = [each for each in (self.left, self.right) if each], goal.left.shape
        require(goal.relation == "=" and all(type(each) is tree.Inverse for each in used))
        require(goals.quoted(scope, goal, *used))
        sides = [goal.left, goal.right]
        if self.left:
            require(self.left.shape.columns == shape.rows)
            sides = [tree.Multiply(self.left.operand, side) for side in sides]
        if self.right:
            require(self.right.shape.rows == shape.columns)
            sides = [tree.Multiply(side, self.right.operand) for side in sides]
        # Reading an inverse requires that it exists.
        parts = (tree.Compare("=", *sides), *(tree.Compare("=", each, each) for each in used))
        return goals.establish(scope, tree.Connect("and", parts))
