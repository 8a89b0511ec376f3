"""Syntax -> typed statements."""

from __future__ import annotations

from derivations.checker.elaborate import calculus, dots, expansions, redefined
from derivations.checker.elaborate.binders import variable_for
from derivations.checker.elaborate.dependence import followed
from derivations.checker.elaborate.distributions import is_random
from derivations.checker.elaborate.givens import quantified
from derivations.checker.elaborate.names import value_use
from derivations.checker.elaborate.patterns import as_name, fixed_pattern
from derivations.checker.elaborate.readings import forked
from derivations.checker.elaborate.scope import Context, Fact
from derivations.checker.elaborate.sets import Kind, membership, set_of, signed
from derivations.checker.elaborate.standard import log_base
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import LOOSE_RELATIONS, word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption
from derivations.checker.tree.constructors import connect, inner, scalar
from derivations.checker.tree.errors import Unreadable, misshapen, unsupported

_COMPARISONS = {":=": "=", r"\ne": "!=", r"\le": "<=", r"\ge": ">="}
_DEFINITE = {">": r"\succ", r"\ge": r"\succeq", "<": r"\prec", r"\le": r"\preceq"}
_MEMBERSHIPS = (r"\in", r"\notin")
_CONNECTIVES = {"both": "and", "either": "or"}


def statement(context: Context, syntax: Syntax) -> t.Statement:
    parts = syntax.parts
    links = list(zip(parts[:-1:2], parts[1::2], parts[2::2], strict=False))
    match syntax.kind:
        case "relation":
            return connect("and", [related(context, a, r.text, b, r.start) for a, r, b in links])
        case "arrows":
            return connect("and", [implied(context, a, r.text, b) for a, r, b in links])
        case "both" | "either":
            return connect(_CONNECTIVES[syntax.kind], [statement(context, p) for p in parts])
        case "items":
            return connect("and", [statement(context, part) for part in parts[::2]])
        case "group" if syntax.text in ("( )", "[ ]"):
            return statement(context, parts[0])
        case "grid" if all(len(row.parts) == 1 for row in parts):
            return connect("and", [statement(context, row.parts[0]) for row in parts])
        case "quantified":
            return quantified(context, [parts[0]], parts[1])
    raise unsupported("a statement is needed here, and this is only a value", syntax.start)


def implied(context: Context, left: Syntax, arrow: str, right: Syntax) -> t.Statement:
    left, right = (right, left) if arrow == r"\impliedby" else (left, right)
    premise = statement(context, left)
    knowing = context.scope.knowing(Fact(Assumption(str(left), premise), frozenset()))
    parts = [premise, statement(context.within(knowing), right)]
    return connect("iff" if arrow == r"\iff" else "implies", parts)


def related(
    context: Context, left: Syntax, relation: str, right: Syntax, offset: int
) -> t.Statement:
    try:
        if context.choices is None:
            return forked(lambda choices: _signed(context.choosing(choices), left, relation, right))
        return _signed(context, left, relation, right)
    except Unreadable as error:
        error.offset = offset if error.offset is None else error.offset
        raise


def _signed(context: Context, left: Syntax, relation: str, right: Syntax) -> t.Statement:
    """x = ±2 offers two values, and (a ± b)^2 = a^2 ± 2ab + b^2 claims two identities."""
    if {"ln", "log"} <= {word_of(name) for side in (left, right) for name in side.letters()}:
        log_base(context)
    lefts, rights = signed(left), [right] if relation in _MEMBERSHIPS else signed(right)
    if len(lefts) == len(rights) == 1:
        return _related(context, left, relation, right)
    parts = [_related(context, lefts[n], relation, rights[n]) for n in (0, -1)]
    is_either = relation == "=" and len(lefts) != len(rights)
    if is_either and not left.name:
        is_either = bool(context.fork("for both signs", r"for one of the signs (write \lor)"))
    return connect("or" if is_either else "and", parts)


def _related(context: Context, left: Syntax, relation: str, right: Syntax) -> t.Statement:
    if relation in LOOSE_RELATIONS or relation == r"\leftarrow":
        raise Unreadable("no-claim", f"{relation} makes no exact claim")
    if relation in _MEMBERSHIPS:
        return membership(context, left, set_of(context, right), relation == r"\notin")
    if relation == expansions.BEGINS_AS:
        return expansions.implied(context, left, right)
    dots.refuse_if_open(left, right)
    if relation == r"\perp":
        return _orthogonal(context, left, right)
    if relation == "=" and (limit := _with_remainder(context, left, right)):
        return limit
    if relation == "=" and right.text == "0" and left.mentions(r"\nabla"):
        calculus.may_be_harmonic(context)
    sides = _sides(context, left, right)
    is_set = [isinstance(each, t.Optimum) and each.argument for each in map(t.unnamed, sides)]
    if any(is_set) and relation != "=":
        raise unsupported("the places of an optimum can only be said to be equal")
    is_square = any(each.shape.rows and each.shape.rows == each.shape.columns for each in sides)
    if is_square and t.ONE in sides and not any(map(_is_outer_product, sides)):
        raise misshapen("a square matrix is compared with 1: write I for the identity")
    if is_square:
        redefined.between(context, [relation], sides)
    if is_square and relation in _DEFINITE:
        ways = ("entry by entry (write $A_{ij} > 0$)", r"as definiteness (write $A \succ 0$)")
        relation = _DEFINITE[relation] if context.fork(*ways) else relation
    return context.algebra.compare(_COMPARISONS.get(relation, relation.lstrip("\\")), *sides)


def _orthogonal(context: Context, left: Syntax, right: Syntax) -> t.Statement:
    r"""Between anything but two columns, \perp speaks of lines or of independence."""
    if any(is_random(context, side) for side in (left, right)):
        names = [context.read(side) for side in (left, right)]
        if not all(isinstance(each, t.Draw) for each in names):
            raise unsupported("independence is read only between names that are declared random")
        return t.Independent(tuple((each.operand,) for each in names if isinstance(each, t.Draw)))
    if all(not side.name or value_use(context, side) for side in (left, right)):
        sides = [context.read(left), context.read(right)]
        if all(side.shape.rows and not side.shape.columns for side in sides):
            return t.Compare("=", inner(*sides), t.ZERO)
    raise Unreadable("no-claim", r"\perp is read only between two columns")


def _sides(context: Context, left: Syntax, right: Syntax) -> list[t.Expr]:
    try:
        return [context.read(left), context.read(right)]
    except Unreadable as error:
        if error.kind in ("unsupported", "undeclared") and dots.spell_out(left, right):
            raise Unreadable("no-claim", "it spells out entries with ⋯") from None
        raise


def _is_outer_product(value: t.Expr) -> bool:
    return isinstance(value, t.Multiply) and len(value.left.shape.axes) == 1


def _with_remainder(context: Context, left: Syntax, right: Syntax) -> t.Statement | None:
    """a = b + o(h) says that (a - b) / h tends to 0."""
    if any(expansions.big_o(context, side)[1] for side in (left, right)):
        raise Unreadable("no-claim", "O(…) makes no exact claim")
    left_terms, left_order = expansions.remainder(context, left, "o")
    right_terms, order = expansions.remainder(context, right, "o")
    if order is None and left_order is None:
        return None
    if order is None or left_order not in (None, order):
        raise unsupported("a remainder on the left needs the same one on the right", left.start)
    names = [name for part in order.walk() if (name := as_name(part))]
    meaning = context.scope.find(fixed_pattern(names[0].base)) if names else None
    name = names[0].base if meaning else None
    if name is None or meaning is None or meaning.symbol is None or meaning.symbol.shape.axes:
        context.read(order)
        raise unsupported("o(h) needs a declared scalar h", order.start)
    moving, variable = variable_for(context, name, Kind())
    first, second = (
        moving.read(joined("sum", s)) if s else t.ZERO for s in (left_terms, right_terms)
    )
    gap = scalar(context.algebra.add([first, t.Negate(second)]), "what has a remainder")
    gap = followed(moving, meaning, variable, gap, True)
    side = "above" if meaning.symbol.domain.lower == t.ZERO else "both"
    quotient = context.algebra.divide(gap, moving.read(order))
    return t.Compare("=", t.Limit(variable, t.ZERO, side, quotient), t.ZERO)  # type: ignore[arg-type]
