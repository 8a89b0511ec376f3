"""A name that an equation ties to a variable is not held constant while that variable moves."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derivations.checker.elaborate.scope import Context, Meaning
from derivations.checker.syntax.spellings import CONSTANT_LETTERS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.sizes import difference, is_whole

_NOISE = re.compile(r"(\\\w+\{)?\\(var)?epsilon|(e|\\xi|\\eta)\b|e_")


@dataclass(frozen=True)
class _Tie:
    """An equation among `names`. With a `subject`, it says that this, at `indices`, is `value`."""

    source: Assumption
    names: frozenset[t.Symbol]
    subject: t.Symbol | None = None
    indices: tuple[t.Symbol, ...] = ()
    value: t.Expr = t.ZERO
    is_backwards: bool = False  # Ax = b is as often an equation for x as a formula for b


def value_names(root: t.Node) -> set[t.Symbol]:
    """The free symbols that it computes with: not those of mere shapes, nor functions."""
    found: dict[int, set[t.Symbol]] = {}
    for node in t.walk(root):
        if isinstance(node, t.Symbol):
            found[id(node)] = set() if node.parameters else {node}
        else:
            inside = set[t.Symbol]().union(*(found[id(each)] for each in t.children(node)))
            found[id(node)] = inside.difference(t.bound_by(node))
    return found[id(root)]


def followed(
    context: Context, meaning: Meaning | None, variable: t.Symbol, body: t.Expr, total: bool
) -> t.Expr:
    """`body` was read in `context`, with `variable` for `meaning`. What depends on that follows.

    Only a `total` change surely moves everything: a partial derivative or an optimum that names
    both `w` and `z` may mean the `z = w x` of the page to hold at one point.
    """
    if meaning is None or meaning.given is None:
        return body
    moved = meaning.symbol or variable
    ties = [tie for each in context.scope.assumptions for tie in _ties(each, each.statement, ())]
    if meaning.body is not None and meaning.value is not None and not meaning.pattern.formals:
        source = Assumption(f"{meaning.pattern.latex} := {meaning.body}", t.Connect("and", ()))
        ties.append(_Tie(source, frozenset({moved, *value_names(meaning.value)}), moved))
    for tie in ties if total and _is_array(moved) and meaning.symbol else ():
        if tie.names - {n for n in tie.names if n.domain.integer} == {moved}:
            raise unsupported(f"${tie.source.latex}$ ties the entries of {moved.name} together")
    if not any(moved in tie.names and len(tie.names) > 1 for tie in ties):
        return body
    is_direct = variable in value_names(body)
    if not (meaning.pattern.formals or meaning.body):
        context = context.holding(meaning, lambda *_: variable)
    held = {each.symbol: each for each in context.held if each.symbol}
    solved: dict[t.Symbol, _Tie] = {}
    for tie in ties * len(ties):
        is_formula = tie.subject and not (tie.is_backwards and is_direct and _is_array(tie.subject))
        if tie.subject and is_formula and tie.subject not in (moved, *solved, *held):
            if tie.names & {moved, *solved}:
                solved[tie.subject] = tie
    for name in [name for name in solved if name in value_names(body)]:
        if is_direct and _is_held(context, name, solved[name], moved, total):
            del solved[name]
            ties = [tie for tie in ties if tie.subject != name]
    body = _substituted(context, body, solved, held)
    used = {tie.source for tie in solved.values()}
    others = [tie for tie in ties if tie.source not in used]
    _refuse_if_tied(others, {moved, *solved}, value_names(body), variable)
    return body


def _is_held(context: Context, name: t.Symbol, tie: _Tie, moved: t.Symbol, total: bool) -> bool:
    """Whether it stays as it is, beside the moving name. The y of y = Xw + ε is data."""
    moving = f"with ${tie.source.latex}$ put in (define ${name.name}$ by :=)"
    fixed = f"with ${name.name}$ held constant (drop that given)"
    terms = tie.value.terms if isinstance(tie.value, t.Add) else ()
    added = [value_names(term) for term in terms if isinstance(term, t.Symbol | t.Member | t.Entry)]
    noise = {each for names in added for each in names if _NOISE.match(each.name)}
    if noise and moved not in noise:
        return not context.fork(fixed, moving, rule="customary")
    return (not total or name.name in CONSTANT_LETTERS) and bool(context.fork(moving, fixed))


def along_one_curve(moved: t.Symbol, variable: t.Symbol, body: t.Expr) -> t.Expr:
    """For a first derivative only: each number moves at a rate of its own, as in a chain rule."""

    def rate(name: t.Symbol) -> t.Expr:
        return t.Apply("exp", (t.Symbol(rf"\dot{{{name.name}}}", name.serial),))  # never 0

    names = {name for name in value_names(body) - {variable} if not is_whole(name)}
    if any(map(_is_array, {moved, *names})):
        raise unsupported("how these arrays depend on each other is not said")
    time = t.Divide(t.Add((variable, t.Negate(moved))), rate(moved))
    moving = [name for name in names if name == body or name.name not in CONSTANT_LETTERS]
    return t.substitute(body, {n: t.Add((n, t.Multiply(rate(n), time))) for n in moving})


def implicit(context: Context, moved: t.Symbol, variable: t.Symbol, body: t.Expr) -> t.Expr:
    """For a first derivative only: the y of one curve F(x, y) = 0 goes along its tangent."""
    ties = [tie for each in context.scope.assumptions for tie in _ties(each, each.statement, ())]
    for name in sorted(value_names(body) - {variable, moved}, key=lambda each: each.serial):
        own = [tie for tie in ties if name in tie.names]
        curve = own[0].source.statement if len(own) == 1 and own[0].subject is None else None
        if not isinstance(curve, t.Compare) or own[0].names != {moved, name}:
            continue
        if curve.left.shape.axes or _is_array(name) or _is_array(moved) or is_whole(name):
            continue
        gap, u = t.Add((curve.left, t.Negate(curve.right))), context.algebra.symbol
        slopes = [
            t.Derivative(each, t.substitute(gap, {by: each}), by)
            for by, each in ((moved, u(moved.name)), (name, u(name.name)))
        ]
        step = t.Multiply(t.Divide(*slopes), t.Add((moved, t.Negate(variable))))
        if not any(tie.names & value_names(body) - {moved, name} for tie in ties):
            context.work.substituted.append(own[0].source)
            return t.substitute(body, {name: t.Add((name, step))})
    return body


def _ties(source: Assumption, part: t.Node, bound: tuple[t.Symbol, ...] | None) -> Iterator[_Tie]:
    """`bound` is what a ∀ has bound so far, or None under a condition."""
    if isinstance(part, t.Compare) and part.relation == "=":
        names = frozenset(value_names(part).difference(bound or ()))
        sides = [(part.left, part.right, False), (part.right, part.left, True)]
        solved = [
            _Tie(source, names, *found, value, is_backwards)
            for side, value, is_backwards in sides
            if bound is not None and (found := _subject(side, bound))
            if found[0] not in value_names(value)
        ]
        yield from solved or [_Tie(source, names)]
    elif isinstance(part, t.ForAll):
        yield from _ties(source, part.body, None if bound is None else bound + part.variables)
    elif isinstance(part, t.Statement) and not isinstance(part, t.Compare):
        is_sure = isinstance(part, t.Connect) and part.connective == "and"
        for each in t.children(part):
            yield from _ties(source, each, bound if is_sure else None)


def _subject(
    side: t.Expr, bound: tuple[t.Symbol, ...]
) -> tuple[t.Symbol, tuple[t.Symbol, ...]] | None:
    """The name that this side is, or all of whose entries or members it runs through."""
    match side:
        case t.Symbol() if not bound:
            return side, ()
        case t.Member(name, indices) | t.Entry(t.Symbol() as name, indices):
            axes = name.family or name.shape.axes
            ordered = tuple(index for index in indices if isinstance(index, t.Symbol))
            if len(ordered) == len(indices) == len(bound) and {*ordered} == {*bound}:
                if all(map(_covers, ordered, axes)):
                    return name, ordered
    return None


def _covers(index: t.Symbol, axis: t.Axis | None) -> bool:
    lower, upper = index.domain.lower, index.domain.upper
    if axis is None or lower is None or upper is None:
        return True
    return difference(lower, axis.first) == difference(upper, axis.last) == 0


def _substituted(
    context: Context, body: t.Expr, solved: dict[t.Symbol, _Tie], held: dict[t.Symbol, Meaning]
) -> t.Expr:
    def rule(node: t.Node, within: frozenset[t.Symbol]) -> t.Node | None:
        name = node.family if isinstance(node, t.Member) else node
        if not isinstance(name, t.Symbol) or not isinstance(node, t.Expr):
            return None
        indices = node.indices if isinstance(node, t.Member) else ()
        if within and name in held:
            return context.held[held[name]](indices, lambda: node)
        if name not in solved:
            return None if indices else node
        if name in within:
            raise unsupported(f"the givens express {name.name} by itself")
        tie = solved[name]
        if tie.source not in context.work.substituted:
            context.work.substituted.append(tie.source)
        value = t.transform(tie.value, lambda part: rule(part, within | {name}))

        def at(*place: t.Expr) -> t.Expr:
            return t.substitute(value, dict(zip(tie.indices, place, strict=True)))

        return at(*indices) if indices or not tie.indices else context.algebra.table(name.shape, at)

    return t.transform(body, lambda node: rule(node, frozenset()))


def _refuse_if_tied(
    ties: list[_Tie], moving: set[t.Symbol], present: set[t.Symbol], variable: t.Symbol
) -> None:
    """An equation that could be solved for a name of the body, but is not, leaves it unknown."""
    for tie in ties * len(ties):
        names = {n for n in tie.names if variable.domain.integer or not n.domain.integer}
        movers = names & moving
        for name in names - moving if movers else ():
            is_pinned = any(_pins(tie, len(names), mover, name) for mover in movers)
            if name == tie.subject and not tie.is_backwards or variable not in present or is_pinned:
                if name in present:
                    raise unsupported(
                        f"${tie.source.latex}$ ties {name.name} to {variable.name}: "
                        f"write {name.name} as a function of {variable.name}, or use another letter"
                    )
                moving = moving | {name}


def _pins(tie: _Tie, count: int, mover: t.Symbol, name: t.Symbol) -> bool:
    """Whether `name` must move with `mover`. The x of x = -b / 2a is a point, as is a mean."""
    if name.name in CONSTANT_LETTERS and mover.name not in CONSTANT_LETTERS:
        return count == 2 and tie.subject is None and not _is_array(mover)
    is_alike = (name.form, bool(name.family)) == (mover.form, bool(mover.family))
    return is_alike and (count == 2 or not _is_array(name))


def _is_array(name: t.Symbol) -> bool:
    return bool(name.family or name.form.axes)
