"""Statements that imply a goal and may be easier, such as the same goal term by term."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from derivations.checker.prover import limits, lowering
from derivations.checker.prover.scope import Scope
from derivations.checker.tree import nodes as tree

Range = tuple[type, tree.Expr, tree.Expr]
_LOOSE: dict[str, tree.Relation] = {"<": "<=", ">": ">="}
_MULTIPLIED = "multiplied through"  # marks a side, so that it is not done without end
_MINUS_ONE = tree.Negate(tree.ONE)
MOST_MULTIPLIERS = 4


def simpler(scope: Scope, goal: tree.Compare) -> Iterator[tuple[str, tree.Statement]]:
    if goal.relation in ("<=", ">=") and not goal.left.shape.axes:
        yield from (("signs", statement) for statement in _before_the_limit(goal))
        yield from (("signs", statement) for statement in _without_logarithms(scope, goal))
    if goal.relation == "=" and getattr(goal.left, "label", "") != _MULTIPLIED:
        yield from (("invertible", statement) for statement in _multiplied(scope, goal))


def _range(node: tree.Node) -> Range | None:
    if isinstance(node, tree.Reduce) and node.operation == "sum":
        axis = tree.axis_of(node.index)
        return tree.Reduce, axis.first, axis.last
    if isinstance(node, tree.Integral) and not any(map(limits.infinity, (node.lower, node.upper))):
        return tree.Integral, node.lower, node.upper
    return None


def _split(
    node: tree.Expr, found: list[Range], index: tree.Symbol | None
) -> tuple[list[tree.Expr], list[tree.Expr]]:
    """The summands of the sums over `found[0]`, and the other terms. Adds ranges to `found`."""
    plain = lowering.unnamed(node)

    def mapped(
        inner: tree.Expr, wrap: Callable[[tree.Expr], tree.Expr]
    ) -> tuple[list[tree.Expr], list[tree.Expr]]:
        summands, rest = _split(inner, found, index)
        return [*map(wrap, summands)], [*map(wrap, rest)]

    if (own := _range(plain)) is not None:
        found.append(own)
        if index is not None and own == found[0]:
            return [tree.substitute(plain.body, {tree.bound_by(plain)[0]: index})], []
    match plain:
        case tree.Add(terms):
            parts = [_split(term, found, index) for term in terms]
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


def new_symbol(name: str, domain: tree.Domain, goal: tree.Compare) -> tree.Symbol:
    serials = (node.serial for node in tree.walk(goal) if isinstance(node, tree.Symbol))
    return tree.Symbol(name, min(0, *serials, 0) - 1, domain=domain)


def _before_the_limit(goal: tree.Compare) -> Iterator[tree.Statement]:
    """A loose bound survives a limit that exists."""
    for side in ("left", "right"):
        limit = lowering.unnamed(getattr(goal, side))
        if not isinstance(limit, tree.Limit) or limits.infinity(limit.point) < 0:
            continue
        if limits.infinity(limit.point):
            window = tree.Domain(limit.variable.domain.integer, tree.ONE)
        elif limit.side == "below":
            window = tree.Domain(
                False, tree.Add((limit.point, _MINUS_ONE)), limit.point, True, True
            )
        else:
            window = tree.Domain(False, limit.point, tree.Add((limit.point, tree.ONE)), True, True)
        near = new_symbol(limit.variable.name, window, goal)
        body = tree.substitute(limit.body, {limit.variable: near})
        before = replace(goal, left=body) if side == "left" else replace(goal, right=body)
        yield tree.Connect("and", (tree.ForAll((near,), before), tree.Compare("=", limit, limit)))


def _without_logarithms(scope: Scope, goal: tree.Compare) -> Iterator[tree.Statement]:
    """log u is u - 1 less a slack, and 1 - 1/u plus another: show the goal for any slacks."""
    logs = [n for n in tree.walk(goal) if isinstance(n, tree.Apply) and n.function == "log"]
    logs = [log for log in dict.fromkeys(logs) if _is_closed(log, goal, scope)]
    slacks = [new_symbol(f"s_{k}", tree.Domain(lower=tree.ZERO), goal) for k in range(len(logs))]
    positive = [tree.Compare(">", log.arguments[0], tree.ZERO) for log in logs]
    for above in (True, False) if 0 < len(logs) <= 4 else ():
        values: dict[tree.Node, tree.Node] = {}
        for log, slack in zip(logs, slacks, strict=True):
            u = log.arguments[0] if above else tree.Divide(tree.ONE, log.arguments[0])
            value = tree.Add((u, _MINUS_ONE, tree.Negate(slack)))
            values[log] = value if above else tree.Negate(value)
        plain = tree.transform(goal, values.get)
        if not any(node in logs for node in tree.walk(plain) if isinstance(node, tree.Apply)):
            yield tree.Connect("and", (tree.ForAll(tuple(slacks), plain), *positive))


def term_by_term(goal: tree.Compare) -> Iterator[tree.Statement]:
    if goal.relation not in ("=", "<", "<=", ">", ">=") or goal.left.shape.axes:
        return
    ranges: list[Range] = []
    for side in (goal.left, goal.right):
        _split(side, ranges, None)
    for kind, first, last in dict.fromkeys(ranges):
        index = new_symbol("i", tree.Domain(kind is tree.Reduce, first, last), goal)
        sides = [_split(side, [(kind, first, last)], index) for side in (goal.left, goal.right)]
        summands, rests = ([tree.Add((tree.ZERO, *side[k])) for side in sides] for k in (0, 1))
        is_strict = kind is tree.Integral and goal.relation in _LOOSE
        yield tree.Connect(
            "and",
            (
                tree.Compare("<" if is_strict else "<=", first, last),
                tree.Compare(_LOOSE.get(goal.relation, goal.relation), *rests),
                tree.ForAll((index,), tree.Compare(goal.relation, *summands)),
            ),
        )


def _marked(side: tree.Expr) -> tree.Expr:
    return tree.Named(_MULTIPLIED, side)


def _multiplied(scope: Scope, goal: tree.Compare) -> Iterator[tree.Statement]:
    """Both sides times matrices that the goal or the givens invert."""
    nodes = tree.walk(goal, *scope.given)
    inverted = [n.operand for n in nodes if isinstance(n, tree.Inverse)]
    shape = goal.left.shape
    usable = [m for m in dict.fromkeys(inverted) if _is_closed(m, goal, scope)][:MOST_MULTIPLIERS]
    lefts = [None, *(m for m in usable if m.shape.columns == shape.rows)]
    rights = [None, *(m for m in usable if m.shape.rows == shape.columns)]
    for left in lefts:
        for right in rights:
            used = [m for m in (left, right) if m is not None]
            sides = [goal.left, goal.right]
            sides = [tree.Multiply(left, side) if left else side for side in sides]
            sides = [tree.Multiply(side, right) if right else side for side in sides]
            # Reading an inverse requires that it exists.
            exists = [tree.Compare("=", _marked(tree.Inverse(m)), tree.Inverse(m)) for m in used]
            if used:
                same = replace(goal, left=_marked(sides[0]), right=sides[1])
                yield tree.Connect("and", (same, *exists))


def _is_closed(node: tree.Expr, goal: tree.Compare, scope: Scope) -> bool:
    return set(tree.free_symbols(node)) <= set(tree.free_symbols(goal, *scope.given))
