r"""`a \propto b` says that a(x) b(x') = a(x') b(x), where the page shows which name is x."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.checker.elaborate.dependence import value_names
from derivations.checker.elaborate.dots import fingerprint
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim, UsualReading
from derivations.checker.tree.constructors import Algebra, connect

Names = Sequence[t.Symbol]


class Proportion(NamedTuple):
    claim: Claim
    is_clear: bool  # if not, the claim is the least that the line can mean
    has_unknowns: bool = False  # functions or laws, of which the page may assume more


def proportional(context: Context, equal: Claim, terms: Sequence[Syntax]) -> Proportion | None:
    """`equal` has = for the sign. The first of `terms` to be like p(x | y) names the variable."""
    sides = equal.statement
    if not isinstance(sides, t.Compare) or sides.left.shape.axes:
        return None
    if any(not isinstance(getattr(r.claim, "statement", sides), t.Compare) for r in equal.readings):
        return None
    left, right = (_unknowns(side) for side in (sides.left, sides.right))
    shared = value_names(sides.left) & value_names(sides.right)
    names = [each for each in t.free_symbols(sides) if each in shared and _can_move(each, equal)]
    if left != right or not names:
        return None
    if not (fingerprint(sides.left) and fingerprint(sides.right)):
        return Proportion(equal, True, bool(left))  # only 0 is proportional to 0
    algebra = context.algebra
    found = next(filter(None, (_named_by(term, sides, names) for term in terms)), None)
    moving, others = found or _by_factors(sides, names)
    if _is_normalised(sides.left, moving) and not _is_normalised(sides.right, moving):
        return None
    if not moving or _is_logarithm(sides.left) or _is_logarithm(sides.right):
        ways = [_affine(algebra, sides, each) for each in [moving, *([n] for n in names)] if each]
        return Proportion(Claim(connect("or", ways), equal.assumptions), False, bool(left))

    def claim(statement: t.Statement) -> Claim:
        return Claim(statement, equal.assumptions, theorems=equal.theorems)

    def crossed(reading: UsualReading) -> UsualReading:
        own = reading.claim and reading.claim.statement
        if reading.claim is None or not isinstance(own, t.Compare):
            return reading
        return replace(
            reading, claim=replace(reading.claim, statement=_multiple(algebra, own, moving))
        )

    first = claim(_multiple(algebra, sides, moving))
    readings = [*map(crossed, equal.readings)] or [UsualReading(_as_function(moving), first, True)]
    readings += [
        UsualReading(how, claim(statement), False)
        for how, statement in _weaker(algebra, sides, moving, others)
    ]
    return Proportion(
        replace(first, readings=tuple(readings) if readings[1:] else ()), True, bool(left)
    )


def _weaker(
    algebra: Algebra, sides: t.Compare, moving: Names, others: Names
) -> Iterator[tuple[str, t.Statement]]:
    """What else it may mean."""
    for other in others:
        yield _as_function([other]), _crossed(algebra, sides, [other])
    if any(isinstance(_unscaled(side), t.Add) for side in (sides.left, sides.right)):
        yield "up to an added constant too", _affine(algebra, sides, moving)
    if any(isinstance(node, t.Cases) and node.otherwise == t.ZERO for node in t.walk(sides)):
        crossed = _crossed(algebra, sides, moving)
        inside = t.Compare("!=", t.Multiply(crossed.left, crossed.right), t.ZERO)
        yield (
            "only where neither side is 0 (declare that range)",
            connect("implies", [inside, crossed]),
        )


def _as_function(names: Names) -> str:
    return f"as a function of ${', '.join(each.name for each in names)}$"


def _unknowns(side: t.Expr) -> set[t.Symbol]:
    """The functions, and the families that have no range or that stand for a law."""
    return {s for s in t.free_symbols(side) if s.parameters or (s.family and s.domain.lower_open)}


def _can_move(name: t.Symbol, claim: Claim) -> bool:
    """Whether nothing but its own range limits it."""
    others = [each for each in t.free_symbols(claim.statement) if each != name]
    tied = t.free_symbols(*others, *(each.statement for each in claim.assumptions))
    return not name.family and name not in tied


def _named_by(term: Syntax, sides: t.Compare, names: Names) -> tuple[Names, Names] | None:
    """The names before its bar, and the real ones after it, in which it would be a likelihood."""
    head, *rest = term.listed("product")
    listed = rest[0].inside("( )") if len(rest) == 1 and head.name else None
    if listed is None or any(each.name == str(head) and not each.family for each in names):
        return None
    items = listed.listed("items")
    bar = next((at for at, each in enumerate(items) if each.text in (r"\mid", ";")), len(items))
    before, after = ({str(each) for each in part[::2]} for part in (items[:bar], items[bar + 1 :]))
    moving = [each for each in names if each.name in before]
    others = [each for each in names if each.name in after and not each.domain.integer]
    if len(moving) < len(before):
        return ([], []) if any(each.name in before for each in t.free_symbols(sides)) else None
    is_likelihood = others and any(each.domain.integer for each in moving)
    return ([], []) if is_likelihood else (moving, others)


def _by_factors(sides: t.Compare, names: Names) -> tuple[Names, Names]:
    """The one real name in every factor of the right side, and the others that may be meant."""
    factors = [own for each in _factors(sides.right) if (own := value_names(each))]
    everywhere = [name for name in names if all(name in own for own in factors)]
    found = [name for name in everywhere if not name.domain.integer]
    others = [name for name in names if name in everywhere or not name.domain.integer]
    return (found, [name for name in others if name not in found]) if len(found) == 1 else ([], [])


def _is_normalised(side: t.Expr, moving: Names) -> bool:
    """As e^a / (e^a + e^b) is: it is proportional to e^a across the alternatives, not in a."""
    return any(
        isinstance(node, t.Divide)
        and isinstance(t.unnamed(node.denominator), t.Add | t.Reduce)
        and all(value_names(part).intersection(moving) for part in t.children(node))
        for node in t.walk(side)
    )


def _factors(value: t.Expr) -> list[t.Expr]:
    match value:
        case t.Multiply(a, b) | t.Divide(a, b) if not (a.shape.axes or b.shape.axes):
            return [*_factors(a), *_factors(b)]
        case t.Negate(inner) | t.Named(_, inner):
            return _factors(inner)
    return [value]


def _unscaled(value: t.Expr) -> t.Expr:
    varying = [each for each in _factors(value) if value_names(each)]
    return varying[0] if len(varying) == 1 else value


def _is_logarithm(side: t.Expr) -> bool:
    """Between logarithms, ∝ often means up to an added constant."""
    value = _unscaled(side)
    if isinstance(value, t.Add | t.Reduce):
        return any(_is_logarithm(part) for part in t.children(value) if isinstance(part, t.Expr))
    return any(isinstance(each, t.Apply) and each.function == "log" for each in _factors(value))


def _elsewhere(algebra: Algebra, sides: t.Compare, moving: Names, marks: str = "'") -> t.Compare:
    """At other values of the names. A label that spells the old ones is dropped."""

    def copy(name: t.Symbol) -> t.Symbol:
        stem = f"{{{name.name}}}" if "^" in name.name else name.name
        return algebra.symbol(stem + marks, name.form, name.domain)

    def rule(node: t.Node) -> t.Node | None:
        if isinstance(node, t.Named) and value_names(node).intersection(moving):
            return t.transform(node.value, rule)
        return copies.get(node) if isinstance(node, t.Symbol) else None

    copies = {name: copy(name) for name in moving}
    return t.transform(sides, rule)


def _crossed(algebra: Algebra, sides: t.Compare, moving: Names) -> t.Compare:
    other = _elsewhere(algebra, sides, moving)
    return t.Compare("=", t.Multiply(sides.left, other.right), t.Multiply(other.left, sides.right))


def _multiple(algebra: Algebra, sides: t.Compare, moving: Names) -> t.Statement:
    """The crossed products alone would make anything a multiple of a side that is always 0."""
    vanishes = [t.Compare("!=", sides.right, t.ZERO), t.Compare("=", sides.left, t.ZERO)]
    return connect("and", [_crossed(algebra, sides, moving), connect("or", vanishes)])


def _affine(algebra: Algebra, sides: t.Compare, moving: Names) -> t.Compare:
    def change(marks: str) -> tuple[t.Expr, t.Expr]:
        other = _elsewhere(algebra, sides, moving, marks)
        return t.Add((other.left, t.Negate(sides.left))), t.Add(
            (other.right, t.Negate(sides.right))
        )

    (a, b), (c, d) = change("'"), change("''")
    return t.Compare("=", t.Multiply(a, d), t.Multiply(c, b))
