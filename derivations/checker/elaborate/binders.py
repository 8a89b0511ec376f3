"""Sums, products, integrals, limits and f|_{t = 0}: the operators that bind a name."""

from __future__ import annotations

from dataclasses import replace

from derivations.checker.elaborate.dependence import followed
from derivations.checker.elaborate.names import stated_range, value_use
from derivations.checker.elaborate.patterns import (
    INDEX_LETTERS,
    Mark,
    Pattern,
    as_name,
    fixed_pattern,
    marks_of,
)
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.elaborate.sets import Kind, set_of
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import COUNTING_LETTERS, word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import connect, scalar, whole
from derivations.checker.tree.errors import undeclared, unsupported
from derivations.checker.tree.sizes import (
    difference,
    least,
    number,
    open_axis,
    simplified,
)

_REDUCTIONS = {r"\sum": "sum", r"\prod": "product"}
_INFINITY = t.Constant("infinity")


def written_under(head: Syntax) -> Syntax:
    if (under := head.script("sub")) is None:
        raise unsupported(f"{word_of(head.name) or head.name} needs its variable written under it")
    return under


def is_discrete(context: Context, head: Syntax, operand: Row) -> bool:
    r"""The t of \max_{0 \le t \le 1} is real, unless it is declared whole or picks an entry."""
    under = written_under(head)
    name = first_name(under).rstrip("'")
    meaning, parts = context.scope.find(Pattern(name)), under.listed("relation")
    is_open_ended = len(parts) == 3 and parts[1].text not in ("=", r"\in", r"\ne")
    is_interval = parts[-1].kind == "group" and len(parts[-1].parts[0].listed("items")) == 3
    if under.mentions(r"\mathbb{R}") or is_interval or is_open_ended:
        return False
    if meaning:
        return _is_count(meaning.symbol) and (
            len(parts) > 3 or name in INDEX_LETTERS | context.index_letters
        )
    picks = _picks(operand, name)
    is_listed = head.script("sup") is not None or under.mentions(r"\dots")
    if picks or is_listed or name not in COUNTING_LETTERS:
        return picks or is_listed
    is_numeric = len(parts) > 3 and set(under.letters()) == {name}
    ways = (f"with ${name}$ whole (declare it)", f"with ${name}$ real (write $\\in [a, b]$)")
    return not (is_numeric and context.fork(*ways))


def _is_count(symbol: t.Symbol | None) -> bool:
    return bool(symbol and symbol.domain.integer)


def reduction(context: Context, head: Syntax, operand: Row) -> t.Expr:
    operation, written = _REDUCTIONS.get(head.name, word_of(head.name)), joined("product", operand)
    ranges, conditions = _ranges(context, written_under(head), _over(context, head, operand))
    indices, inner = {}, context
    for name, stated in ranges.items():
        axis = stated or stated_range(context, name) or open_axis(f"the range of {name}")
        if (fall := least(t.Add((axis.first, t.Negate(axis.last))))) is not None:
            if fall > 1 or difference(axis.first, axis.last) is None:
                context.doubt("as empty", "as counting down (swap the bounds)")
        index, outer = context.algebra.index(axis, name), context.scope.find(_index_pattern(name))
        inner = inner if written.mentions(name) else inner.shadowing(outer, index, False)
        inner, indices[index] = inner.binding(_index_pattern(name), index), outer
    body = inner.read(written)
    for index, outer in indices.items():
        body = followed(inner, outer, index, body, False)
    if operation != "sum":
        scalar(body, f"what a {operation} runs over")
    if conditions:
        if operation in ("max", "min"):
            raise unsupported(f"a {operation} with a condition is not read", head.start)
        neutral = context.algebra.shaped(t.ZERO, body.shape) if operation == "sum" else t.ONE
        body = t.Cases(((connect("and", [inner.claim(c) for c in conditions]), body),), neutral)

    def reduced(value: t.Expr) -> t.Expr:
        for index in reversed(indices):
            value = t.Reduce(operation, index, value)  # type: ignore[arg-type]
        return value

    if all(index.domain.upper != _INFINITY for index in indices):
        return reduced(body)
    if operation != "sum":
        raise unsupported(f"an infinite {operation} is not read", head.start)
    return context.algebra.entrywise(reduced, body)


def _over(context: Context, head: Syntax, operand: Row) -> Syntax | None:
    r"""\sum_{k \ge 0} has no end, unless k has a range of its own or picks an entry."""
    under, name = written_under(head), first_name(written_under(head))
    parts = under.listed("relation")
    if head.script("sup") or len(parts) != 3 or parts[1].text not in (r"\ge", ">"):
        return head.script("sup")
    is_plain = parts[2].kind == "number" and not stated_range(context, name)
    return Syntax("name", r"\infty") if is_plain and not _picks(operand, name) else None


def _picks(operand: Row, name: str) -> bool:
    marks = (m for each in operand for part in each.walk() for m in marks_of(part.scripts))
    return any(mark.slot != "^" and mark.syntax.mentions(name) for mark in marks)


def first_name(under: Syntax | None) -> str:
    parts = under.listed("relation") if under else ()
    pieces = (parts[2] if len(parts) > 4 else under).walk() if under else iter(())
    return next(filter(None, (_index_name(each) or each.name for each in pieces)), "")


def _index_name(syntax: Syntax) -> str:
    """i, or i'."""
    primes = [each for each in syntax.scripts if each.kind == "prime"]
    return (
        syntax.name + "'" * len(primes)
        if syntax.name and len(primes) == len(syntax.scripts)
        else ""
    )


def _index_pattern(name: str) -> Pattern:
    return Pattern(name.rstrip("'"), (Mark("'", Syntax("prime", "'")),) * name.count("'"))


def _bound(context: Context, syntax: Syntax, shift: int = 0) -> t.Expr:
    if syntax.mentions(r"\infty"):
        raise unsupported(r"a range is read up to \infty only from a first term", syntax.start)
    value = whole(context.read(syntax), "a bound")
    return simplified(t.Add((value, number(shift)))) if shift else value


def _last(context: Context, syntax: Syntax, shift: int = 0) -> t.Expr:
    is_endless = str(syntax) in (r"\infty", r"+ \infty")
    return _INFINITY if is_endless else _bound(context, syntax, shift)


def _ranges(
    context: Context, under: Syntax, over: Syntax | None
) -> tuple[dict[str, t.Axis | None], list[Syntax]]:
    """The indices, each with its range if one is stated, and the conditions on them."""
    ranges: dict[str, t.Axis | None] = {}
    conditions, waiting, items = [], list[str](), under.listed("items")
    if any(each.text == r"\mid" for each in items) or any(map(word_of, under.letters())):
        raise unsupported("this range is not one that the checker reads", under.start)
    for item in items[::2]:
        parts = item.listed("relation")
        names, axis, is_all_said = _range(context, parts, over)
        if not names or (names[0] in ranges and names[0] not in waiting):
            conditions.append(item)
            continue
        conditions += [] if is_all_said else [item]
        ranges |= dict.fromkeys(waiting + names, axis)
        waiting = [] if parts[1:] else waiting + names
    if not ranges:
        raise unsupported("no index is named here", under.start)
    if over is not None:
        if over.mentions(r"\infty") and not all(ranges.values()):
            raise unsupported("say where this series begins", under.start)
        ranges = {
            name: axis or t.Axis(t.ONE, _last(context, over)) for name, axis in ranges.items()
        }
    return ranges, conditions


def _range(
    context: Context, parts: Row, over: Syntax | None
) -> tuple[list[str], t.Axis | None, bool]:
    """The indices that one relation names, their range, and whether it says no more than that."""
    signs = [part.text for part in parts[1::2]]
    if len(signs) > 1 and set(signs) <= {r"\ge", ">"}:
        parts, signs = parts[::-1], [{">": "<"}.get(sign, r"\le") for sign in signs[::-1]]
    if len(signs) > 1 and set(signs) <= {r"\le", "<"} and all(map(_index_name, parts[2:-1:2])):
        first = _bound(context, parts[0], signs[0] == "<")
        last = _last(context, parts[-1], -(signs[-1] == "<"))
        return list(map(_index_name, parts[2:-1:2])), t.Axis(first, last), len(signs) == 2
    names = list(filter(None, map(_index_name, parts[0].listed("product"))))
    if not names or not signs:
        return names, None, True
    other = context.scope.find(Pattern(parts[2].text))
    is_new = parts[2].kind == "name" and not context.scope.named(parts[2].text)
    if over is not None and signs in (["="], [r"\ge"], [">"]) and not is_new:
        return names, t.Axis(_bound(context, parts[2], signs == [">"]), _last(context, over)), True
    if signs in (["="], [r"\in"]):
        return names, _members(context, parts), True
    if other and other.given and stated_range(context, parts[2].text):
        ways = (f"with ${parts[2]}$ fixed", rf"as a double sum (write a \sum for ${parts[2]}$)")
        is_new = bool(context.fork(*ways, rule="customary"))
    return names + [parts[2].text] * is_new, None, False


def _members(context: Context, parts: Row) -> t.Axis:
    kind = set_of(context, parts[2]) if parts[1].text == r"\in" else Kind()
    domain, values = kind.domain, kind.domain.values
    if not kind.condition and not kind.shape.axes:
        if domain.integer and domain.lower and domain.upper:
            return t.Axis(domain.lower, domain.upper)
        if values and values == tuple(range(int(values[0]), int(values[0]) + len(values))):
            return t.Axis(number(values[0]), number(values[-1]))
    raise unsupported("this range is not one that the checker reads", parts[0].start)


def variable_for(
    context: Context, name: Syntax, kind: Kind | None = None
) -> tuple[Context, t.Symbol]:
    """A bound variable in place of a name, of the kind stated here or else declared."""
    pattern = fixed_pattern(name)
    meaning = context.scope.find(pattern)
    if kind is None and meaning and meaning.value:
        kind = Kind(meaning.value.shape, meaning.symbol.domain if meaning.symbol else t.REALS)
    if kind is None:
        raise undeclared(str(name), name.start)
    variable = context.algebra.symbol(str(name), kind.shape, kind.domain)
    return context.varying(pattern, variable), variable


def moved(
    context: Context,
    kinds: dict[Syntax, Kind | None],
    operand: Row,
    total: bool,
    where: Syntax | None = None,
) -> tuple[list[t.Symbol], t.Expr]:
    """Bound variables of these kinds, and the operand as a scalar function of them."""
    variables, inner = {}, context
    for name, kind in kinds.items():
        inner, variable = variable_for(inner, name, kind)
        variables[variable] = context.scope.find(fixed_pattern(name))
    body = inner.read(joined("product", operand)) if operand else t.ONE
    body = t.Cases(((inner.claim(where), body),)) if where else body
    for variable, meaning in variables.items():
        body = followed(inner, meaning, variable, body, total)
    return list(variables), scalar(body, "what is integrated, optimised or taken to a limit")


def integral_ends(row: Row) -> list[int]:
    """The place of the d of each dx. In `d dt` the first d is a name."""
    return [
        n
        for n in range(len(row) - 1)
        if row[n].text == "d" and row[n + 1].name and (row[n + 1].text != "d" or n + 2 == len(row))
    ]


def integral(context: Context, head: Syntax, operand: Row) -> t.Expr:
    lower, upper = head.script("sub"), head.script("sup")
    *factors, _, name = operand
    if lower is not None and lower.text == r"\mathbb{R}" and upper is None:
        bounds = [t.Negate(_INFINITY), _INFINITY]
    elif lower is None and upper is None:
        bounds = _all_values(context, name, factors)
    elif lower is None or upper is None:
        raise unsupported("an integral needs both of its bounds", head.start)
    else:
        bounds = [scalar(context.read(each), "a bound") for each in (lower, upper)]
    factors = factors[:-1] if factors and factors[-1].kind == "times" else factors
    _check_scalar(context, name)
    [variable], body = moved(context, {name: Kind()}, factors, True)
    if lower is None and any(isinstance(node, t.Call) for node in t.walk(body)):
        raise unsupported("an integral needs both of its bounds", head.start)
    return t.Integral(variable, bounds[0], bounds[1], body)


def _all_values(context: Context, name: Syntax, factors: Row) -> list[t.Expr]:
    """An integral without bounds that is no indefinite one runs over its variable's range."""
    meaning = context.scope.find(fixed_pattern(name))
    symbol = meaning.symbol if meaning else None
    if (meaning and not symbol) or (
        symbol and (symbol.shape.axes or symbol.domain.integer or symbol.domain.values)
    ):
        raise unsupported("an integral needs both of its bounds", name.start)
    if not any(part.text in (r"\mid", ";") for each in factors for part in each.walk()):
        context.doubt(f"over all values of ${name}$", "otherwise (write its bounds, or + C)")
    domain = symbol.domain if symbol else t.REALS
    return [domain.lower or t.Negate(_INFINITY), domain.upper or _INFINITY]


def _check_scalar(context: Context, name: Syntax) -> None:
    meaning = context.scope.find(fixed_pattern(name))
    if meaning and meaning.value:
        scalar(meaning.value, f"the variable {name}")
    elif name.scripts and (name.script("sup") or value_use(context, name)):
        raise unsupported(f"{name} needs a name of its own to be a variable", name.start)


def limit(context: Context, head: Syntax, operand: Row) -> t.Expr:
    parts = written_under(head).listed("relation")
    name = as_name(parts[0])
    if name is None or len(parts) != 3 or parts[1].text != r"\to":
        raise unsupported(r"a limit is written \lim_{x \to a}", head.start)
    side = {"+": "above", "-": "below"}.get(str(parts[2].script("sup")), "both")
    point = scalar(context.read(parts[2] if side == "both" else parts[2].base), "a limit's point")
    meaning = context.scope.find(fixed_pattern(name))
    declared = meaning.symbol.domain if meaning and meaning.symbol else t.REALS
    domain = replace(declared, upper=None) if declared.integer else t.REALS
    ends = (p.script("sup") for f in operand for p in f.walk() if p.name in _REDUCTIONS)
    if meaning is None and point == _INFINITY and any(e and e.mentions(name.name) for e in ends):
        domain = t.Domain(True, t.ONE)  # it counts terms
    elif meaning is None and name.text in COUNTING_LETTERS and point == _INFINITY:
        ways = (f"with ${name}$ real", rf"with ${name}$ whole (declare it)")
        domain = t.Domain(True, t.ONE) if context.fork(*ways, rule="customary") else domain
    if side == "both" and point in (declared.lower, declared.upper):
        ways = ("from both sides", f"from inside the range of ${name}$ (write $a^+$ or $a^-$)")
        if context.fork(*ways, rule="customary"):
            side = "above" if point == declared.lower else "below"
    _check_scalar(context, name)
    [variable], body = moved(context, {name: Kind(t.SCALAR, domain)}, operand, True)
    return t.Limit(variable, point, side, body)  # type: ignore[arg-type]


def _at_infinity(context: Context, row: Row, start: int, place: int, item: Syntax) -> t.Expr:
    """A value at infinity is a limit."""
    name, _, written = item.listed("relation")
    point = context.read(written)
    if item != row[place].script("sub") or point not in (_INFINITY, t.Negate(_INFINITY)):
        raise unsupported(r"a value at infinity is a limit: write \lim", item.start)
    _check_scalar(context, name)
    [variable], body = moved(context, {name: Kind()}, row[start:place], True)
    context, part = context.naming(t.Limit(variable, point, "both", body), row[start])
    return context.read(joined("product", [*row[:start], part, *row[place + 1 :]]))


def evaluated(context: Context, row: Row) -> t.Expr | None:
    """f |_{t = 0}: all that stands before the bar, with t replaced."""
    bars = [place for place, factor in enumerate(row) if factor.name == "|"]
    if not bars:
        return None
    place = bars[-1]
    under = row[place].script("sub")
    if place == 0 or under is None or row[place].script("sup"):
        raise unsupported("this bar is not read: write |_{x = a}", row[place].start)
    start = place - 1 if row[place - 1].text == ". ." else 0
    inner, values, meanings = context, {}, {}
    for item in under.listed("items")[::2]:
        parts = item.listed("relation")
        name = as_name(parts[0])
        if name is None or len(parts) != 3 or parts[1].text != "=":
            raise unsupported("this bar is not read: write |_{x = a}", item.start)
        if parts[2].mentions(r"\infty"):
            return _at_infinity(context, row, start, place, item)
        value, known = context.read(parts[2]), context.scope.find(fixed_pattern(name))
        if known and known.value:
            value = context.algebra.compare("=", known.value, value).right
        inner, variable = variable_for(inner, name, Kind(value.shape))
        values[variable], meanings[variable] = value, known
    body = inner.read(joined("product", row[start:place]))
    for variable, meaning in meanings.items():
        body = followed(inner, meaning, variable, body, True)
    context, name = context.naming(t.substitute(body, values), row[start])
    return context.read(joined("product", [*row[:start], name, *row[place + 1 :]]))
