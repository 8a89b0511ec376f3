"""The sets that a name may be declared to lie in."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import at, connect, scalar, whole
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.sizes import constant, difference, misfit, number, same_shape

_INFINITY = t.Constant("infinity")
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


def set_of(context: Context, syntax: Syntax) -> Kind:
    domain, size, sign = _domain(context, syntax.base), syntax.script("sup"), syntax.script("sub")
    if size is not None and size.text in ("+", "*"):
        domain, size = (
            replace(
                domain, lower=t.ONE if domain.integer else t.ZERO, lower_open=not domain.integer
            ),
            None,
        )
    if sign is not None:
        if sign.text not in ("+", "0", "++", r"\ge0", ">0"):
            raise unsupported(f"the set {syntax} is not one that the checker reads", syntax.start)
        strict = sign.text in ("++", ">0") or (sign.text == "+" and domain.integer)
        lower = t.ONE if strict and domain.integer else t.ZERO
        domain = replace(domain, lower=lower, lower_open=strict and not domain.integer)
    return Kind(_shape(context, size) if size else t.SCALAR, domain)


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
        first, *others = (joined("product", run) for run in runs if run)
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
        values = [constant(context.read(item)) for item in items]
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


def membership(context: Context, value: t.Expr, kind: Kind) -> t.Statement | None:
    """That a value lies in a set. There is nothing to say where its shape says it all."""
    domain = kind.domain
    if not same_shape(value.shape, kind.shape):
        raise misfit("{} is said to be {}", value.shape, kind.shape)
    if domain.integer:
        whole(value, "a member of this set")
    indices = [context.algebra.index(axis) for axis in value.shape.axes]
    entry = at(value, indices)
    parts: list[t.Statement] = []
    if domain.values:
        parts.append(connect("or", [t.Compare("=", entry, number(v)) for v in domain.values]))
    if domain.lower is not None:
        parts.append(t.Compare(">" if domain.lower_open else ">=", entry, domain.lower))
    if domain.upper is not None:
        parts.append(t.Compare("<" if domain.upper_open else "<=", entry, domain.upper))
    if not parts:
        return None
    return t.ForAll(tuple(indices), connect("and", parts)) if indices else connect("and", parts)
