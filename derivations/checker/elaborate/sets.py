"""The sets that a name may be declared to lie in."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import at, connect, scalar, whole
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.tree.sizes import constant, difference, misfit, number, same_shape

_INFINITY = t.Constant("infinity")
_OPPOSITES: dict[str, t.Relation] = {"=": "!=", ">": "<=", ">=": "<", "<": ">=", "<=": ">"}
_NUMBERS = {
    r"\mathbb{R}": t.REALS,
    r"\mathbf{R}": t.REALS,
    "R": t.REALS,
    r"\mathbb{N}": t.Domain(True, t.ONE),
    r"\mathbb{Z}": t.Domain(True),
}


@dataclass(frozen=True)
class Kind:
    shape: t.Shape = t.SCALAR
    domain: t.Domain = t.REALS
    condition: tuple[Syntax, ...] = ()  # what no domain can say, as a relation and its right side
    random: bool = False


_NONZERO = (Syntax("relates", r"\ne"), Syntax("number", "0"))
_SIGNS = ("+", "0", r"\ge0", "++", ">0")


def set_of(context: Context, syntax: Syntax) -> Kind:
    match syntax.listed("sum"):
        case [whole_set, minus, removed] if minus.text in (r"\setminus", "-"):
            point, kind = removed.inside(r"\{ \}"), set_of(context, whole_set)
            if point and point.kind != "items" and not kind.condition:
                return replace(kind, condition=(_NONZERO[0], point))
    if syntax.name == r"\mathbb{S}":
        return _definite(context, syntax)
    domain, size, sign = _domain(context, syntax.base), syntax.script("sup"), syntax.script("sub")
    mark = size.text if size and size.text in ("+", "*") else ""
    if sign is not None and sign.text not in _SIGNS:
        raise unsupported(f"the set {syntax} is not one that the checker reads", syntax.start)
    if mark == "*" and sign is None and domain.lower is None:
        return Kind(t.SCALAR, domain, _NONZERO)
    if mark or sign:
        below = sign.text if sign else ""
        is_plus = below == "+" and domain.integer  # R_+ holds 0, and Z_+ does not
        strict = below != "0" and bool(mark or is_plus or below in ("++", ">0"))
        lower = t.ONE if strict and domain.integer else t.ZERO
        domain = replace(domain, lower=lower, lower_open=strict and not domain.integer)
    return Kind(_shape(context, size) if size and not mark else t.SCALAR, domain)


def _definite(context: Context, syntax: Syntax) -> Kind:
    """The cones of definite and semidefinite matrices. Without a sign, it may be a sphere."""
    size, sign = syntax.script("sup"), syntax.script("sub")
    if size is None or sign is None or sign.text not in ("+", "++"):
        advice = r"write \mathbb{S}^n_+ or \mathbb{S}^n_{++}, or a given A = A^T"
        raise unsupported(
            f"the set {syntax} is not one that the checker reads: {advice}", syntax.start
        )
    axis, relation = _shape(context, size).rows, r"\succ" if sign.text == "++" else r"\succeq"
    return Kind(t.Shape(axis, axis), t.REALS, (Syntax("relates", relation), _NONZERO[1]))


def _shape(context: Context, size: Syntax) -> t.Shape:
    sizes = factors_of(size)
    if len(sizes) > 2:
        raise unsupported("an array may have at most two axes", size.start)
    axes: list[t.Axis | None] = []
    for each in sizes:
        if each.text == r"\{ \}":
            domain = _domain(context, each)
            if domain.lower is None or domain.upper is None:
                raise unsupported(r"entries are numbered by a range: \{0, \dots, n\}", each.start)
            axes.append(t.Axis(domain.lower, domain.upper))
        else:
            last = whole(context.read(each), f"the size {each}")
            axes.append(None if last == t.ONE else t.Axis(t.ONE, last))
    return t.Shape(*axes)


def factors_of(syntax: Syntax) -> list[Syntax]:
    r"""What `\times` stands between. In `m \times n + 1` it binds least."""
    groups: list[list[Syntax]] = [[]]
    for term in syntax.listed("sum"):
        runs: list[list[Syntax]] = [[]]
        for factor in term.listed("product"):
            runs += [[]] if factor.text in (r"\times", "*") else []
            runs[-1] = runs[-1] + [factor] * (factor.text not in (r"\times", "*"))
        first, *others = [joined("product", run) for run in runs if run] or [term]  # as in R^*
        groups[-1].append(first)
        groups += [[other] for other in others]
    return [joined("sum", group) for group in groups]


def _domain(context: Context, syntax: Syntax) -> t.Domain:
    if syntax.text in _NUMBERS:
        return _NUMBERS[syntax.text]
    items = syntax.parts[0].listed("items")[::2] if syntax.kind == "group" else ()
    if any(item.text == r"\dots" for item in items):
        return counted(context, items)
    if syntax.text == r"\{ \}":
        values = [constant(context.read(each)) for item in items for each in signed(item)]
        if None not in values:
            return t.Domain(values=tuple(sorted({v for v in values if v is not None})))
    elif len(items) == 1 and syntax.text == "[ ]":
        return t.Domain(True, t.ONE, whole(context.read(items[0]), "a size"))
    elif len(items) == 2 and set(syntax.text) <= set("([ ])"):
        lower, upper = (scalar(context.read(item), "the end of an interval") for item in items)
        below, above = lower != t.Negate(_INFINITY), upper != _INFINITY
        return t.Domain(
            False,
            lower if below else None,
            upper if above else None,
            below and syntax.text[0] == "(",
            above and syntax.text[-1] == ")",
        )
    raise unsupported(f"the set {syntax} is not one that the checker reads", syntax.start)


def signed(syntax: Syntax) -> list[Syntax]:
    r"""With the upper sign of each \pm and \mp, and with the lower; or alone, if it has none."""

    def chosen(part: Syntax, signs: dict[str, str]) -> Syntax:
        parts = tuple(chosen(each, signs) for each in part.parts)
        return replace(part, text=signs.get(part.text, part.text), parts=parts)

    if not any(part.text in (r"\pm", r"\mp") for part in syntax.walk() if part.kind == "sign"):
        return [syntax]
    return [chosen(syntax, {r"\pm": a, r"\mp": b}) for a, b in ("+-", "-+")]


def counted(context: Context, items: tuple[Syntax, ...]) -> t.Domain:
    r"""1, 2, \dots, n"""
    dots = [item.text for item in items].index(r"\dots")
    first = [whole(context.read(item), "a bound") for item in items[:dots]]
    last = [whole(context.read(item), "a bound") for item in items[dots + 1 :]]
    steps = [difference(b, a) for run in (first, last) for a, b in zip(run, run[1:], strict=False)]
    if not first or any(step != 1 for step in steps):
        raise unsupported("a range must count up by one", items[0].start)
    return t.Domain(True, first[0], last[-1] if last else None)


def bounded(context: Context, relation: Syntax) -> tuple[Syntax, t.Domain] | None:
    """What `x > 0`, `0 < x` or `0 < x < 1` bounds, and how."""
    sides, signs = relation.parts[::2], [part.text for part in relation.parts[1::2]]
    rising = set(signs) <= {"<", r"\le"}
    if len(sides) > 3 or not (rising or set(signs) <= {">", r"\ge"}):
        return None
    place = 1 if len(sides) == 3 or not any(part.name for part in sides[0].walk()) else 0
    domain = t.REALS
    for other in (place - 1, place + 1):
        if 0 <= other < len(sides):
            bound = scalar(context.read(sides[other]), "a bound")
            strict = signs[min(place, other)] in "<>"
            if bound in (_INFINITY, t.Negate(_INFINITY)):
                continue
            if (other < place) == rising:
                domain = replace(domain, lower=bound, lower_open=strict)
            else:
                domain = replace(domain, upper=bound, upper_open=strict)
    return sides[place], domain


def membership(context: Context, written: Syntax, kind: Kind, negated: bool) -> t.Statement:
    """That a value lies in a set, or does not."""
    value, domain = context.read(written), kind.domain
    if negated and (value.shape.axes or kind.shape.axes or kind.condition):
        raise unsupported(r"\notin is read only of a number, and an interval or a finite set")
    if not same_shape(value.shape, kind.shape):
        raise misfit("{} is said to be {}", value.shape, kind.shape)
    if domain.integer:
        whole(value, "a member of this set")
    indices = [context.algebra.index(axis) for axis in value.shape.axes]
    every, some = ("or", "and") if negated else ("and", "or")

    def compared(relation: t.Relation, other: t.Expr) -> t.Statement:
        return t.Compare(_OPPOSITES[relation] if negated else relation, at(value, indices), other)

    parts: list[t.Statement] = []
    if domain.values:
        parts.append(connect(some, [compared("=", number(v)) for v in domain.values]))
    if domain.lower is not None:
        parts.append(compared(">" if domain.lower_open else ">=", domain.lower))
    if domain.upper is not None:
        parts.append(compared("<" if domain.upper_open else "<=", domain.upper))
    if indices and parts:
        parts = [t.ForAll(tuple(indices), connect(every, parts))]
    if kind.condition:
        parts.append(context.claim(joined("relation", [written, *kind.condition])))
    if not parts and negated:
        return t.Compare("!=", value, value)
    if not parts:
        raise Unreadable("no-claim", "it states only a shape")
    return connect(every, parts)
