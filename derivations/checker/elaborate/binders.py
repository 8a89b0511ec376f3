"""Sums, products, optima, integrals and limits: the operators that bind a name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.elaborate import standard
from derivations.checker.elaborate.marks import marked
from derivations.checker.elaborate.names import stated_range
from derivations.checker.elaborate.patterns import (
    INDEX_LETTERS,
    Mark,
    Pattern,
    as_name,
    fixed_pattern,
    marks_of,
)
from derivations.checker.elaborate.scope import Context
from derivations.checker.elaborate.sets import Kind, bounded, set_of
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import connect, scalar, whole
from derivations.checker.tree.errors import Unreadable, ambiguous, undeclared, unsupported
from derivations.checker.tree.sizes import open_axis, simplified

Row = Sequence[Syntax]
Taken = tuple[t.Expr, Row]
_REDUCTIONS = {r"\sum": "sum", r"\prod": "product"}
_WORDS = ("max", "min", "arg", "argmax", "argmin", "lim")


def binds(factor: Syntax) -> bool:
    return factor.name in (*_REDUCTIONS, r"\int") or word_of(factor.name) in _WORDS


def bound(context: Context, row: Row) -> Taken:
    head, rest = row[0], row[1:]
    word = word_of(head.name)
    if word == "arg" and rest and word_of(rest[0].name) in ("max", "min"):
        word, head, rest = (
            word + word_of(rest[0].name),
            (head if head.scripts else rest[0]),
            rest[1:],
        )
    if not rest or word == "arg":
        raise Unreadable("syntax", f"{word or head.name} has nothing to act on", head.start)
    if head.name == r"\int":
        return _integral(context, head, rest)
    if head.name in _REDUCTIONS:
        return _reduction(context, _REDUCTIONS[head.name], head, rest)
    under = head.script("sub")
    if under is None and word in ("max", "min") and rest[0].base.kind == "group":
        operands = [context.read(item) for item in rest[0].base.parts[0].listed("items")[::2]]
        value = standard.extreme(context.algebra, word, operands)
        return marked(context, value, marks_of(rest[0].scripts)), rest[1:]
    if under is None:
        raise unsupported(f"{word} needs its variable written under it", head.start)
    if word == "lim":
        return _limit(context, under, rest), ()
    first = first_name(head).rstrip("'")
    meaning = context.scope.find(Pattern(first))
    is_real = meaning and not stated_range(context, first) and not _is_count(meaning.symbol)
    is_index = first in INDEX_LETTERS | context.index_letters
    counts = is_index and not is_real and not under.mentions(r"\mathbb{R}")
    if word in ("max", "min") and counts and not _over_interval(under):
        return _reduction(context, word, head, rest)
    return _optimum(context, word, under, rest), ()


def _is_count(symbol: t.Symbol | None) -> bool:
    return bool(symbol and symbol.domain.integer)


def _over_interval(under: Syntax) -> bool:
    last = under.listed("relation")[-1]
    return under.kind == "relation" and (
        last.text[:1] in "([" and last.kind == "group" or last.text == "0"
    )


def _reduction(context: Context, operation: str, head: Syntax, rest: Row) -> Taken:
    under = head.script("sub")
    if under is None:
        raise unsupported(f"this {operation} does not name its index", head.start)
    ranges, conditions = _ranges(context, under, head.script("sup"))
    reach = len(rest) if operation == "sum" else _reach([n.rstrip("'") for n in ranges], rest)
    indices, inner = [], context
    for name, stated in ranges.items():
        axis = stated or stated_range(context, name) or open_axis(f"the range of {name}")
        indices.append(context.algebra.index(axis, name))
        inner = inner.binding(_index_pattern(name), indices[-1])
    body = inner.read(joined("product", rest[:reach]))
    if operation != "sum":
        scalar(body, f"what a {operation} runs over")
    if conditions:
        if operation in ("max", "min"):
            raise unsupported(f"a {operation} with a condition is not read", under.start)
        neutral = context.algebra.shaped(t.ZERO, body.shape) if operation == "sum" else t.ONE
        body = t.Cases(((connect("and", [inner.claim(c) for c in conditions]), body),), neutral)
    for index in reversed(indices):
        body = t.Reduce(operation, index, body)  # type: ignore[arg-type]
    return body, rest[reach:]


def _reach(indices: list[str], rest: Row) -> int:
    """A product ends where another begins that has no use for its index."""
    for place, factor in enumerate(rest[1:], 1):
        following = rest[place + 1 :] if factor.kind == "times" else rest[place:]
        if factor.kind == "times" or binds(factor):
            rebinds = binds(following[0]) and any(following[0].mentions(i) for i in indices)
            uses = any(each.mentions(index) for each in following for index in indices)
            if binds(following[0]) and (
                not uses or (rebinds and first_name(following[0]) in indices)
            ):
                return place
            if not uses and factor.text != "/":
                raise ambiguous("how far this product reaches", factor.start)
    return len(rest)


def first_name(head: Syntax) -> str:
    under = head.script("sub")
    names = (_index_name(each) or each.name for each in (under.walk() if under else ()))
    return next(filter(None, names), "")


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


def _ranges(
    context: Context, under: Syntax, over: Syntax | None
) -> tuple[dict[str, t.Axis | None], list[Syntax]]:
    ranges: dict[str, t.Axis | None] = {}
    conditions, waiting = [], []

    def bound_of(syntax: Syntax, shift: int = 0) -> t.Expr:
        if syntax.text == r"\infty":
            raise unsupported("an infinite series is not read", syntax.start)
        value = whole(context.read(syntax), "a bound")
        return (
            simplified(t.Add((value, t.ONE if shift > 0 else t.Negate(t.ONE)))) if shift else value
        )

    for item in under.listed("items")[::2]:
        parts = item.listed("relation")
        relations = [part.text for part in parts[1::2]]
        names = list(filter(None, map(_index_name, parts[0].listed("product"))))
        axis = None
        if len(parts) == 5 and parts[2].kind == "name" and set(relations) <= {r"\le", "<"}:
            strict = [int(relation == "<") for relation in relations]
            names = [parts[2].text]
            axis = t.Axis(bound_of(parts[0], strict[0]), bound_of(parts[4], -strict[1]))
        elif not names or names[0] in ranges and names[0] not in waiting:
            conditions.append(item)
            continue
        elif relations == ["="] and over is not None:
            axis = t.Axis(bound_of(parts[2]), bound_of(over))
        elif (
            relations == [r"\in"]
            and (domain := set_of(context, parts[2]).domain).integer
            and domain.lower
            and domain.upper
        ):
            axis = t.Axis(domain.lower, domain.upper)
        elif relations in (["="], [r"\in"]):
            raise unsupported("this range is not one that the checker reads", item.start)
        elif relations:
            conditions.append(item)
            if parts[2].kind == "name" and not context.scope.named(parts[2].text):
                names.append(parts[2].text)
        waiting += names
        ranges |= dict.fromkeys(waiting, axis)
        waiting = waiting if not relations else []
    if not ranges:
        raise unsupported("no index is named here", under.start)
    if over is not None:
        ranges = {name: axis or t.Axis(t.ONE, bound_of(over)) for name, axis in ranges.items()}
    return ranges, conditions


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


def _optimum(context: Context, word: str, under: Syntax, rest: Row) -> t.Expr:
    variables, inner = [], context
    for item in under.listed("items")[::2]:
        parts = item.listed("relation")
        if len(parts) == 3 and parts[1].text == r"\in":
            name, kind = as_name(parts[0]), set_of(context, parts[2])
        elif len(parts) > 1 and (found := bounded(context, item)):
            name, kind = as_name(found[0]), Kind(t.SCALAR, found[1])
            known = context.scope.find(fixed_pattern(name)) if name else None
            kind = replace(kind, shape=known.value.shape) if known and known.value else kind
        else:
            name, kind = as_name(item), None
        if name is None:
            raise unsupported("a constraint on an optimum is not read", item.start)
        inner, variable = variable_for(inner, name, kind)
        variables.append(variable)
    body = scalar(inner.read(joined("product", rest)), "an objective")
    return t.Optimum(word[-3:], word.startswith("arg"), tuple(variables), body)  # type: ignore[arg-type]


def integral_ends(row: Row) -> list[int]:
    """The place of the d of each dx. In `d dt` the first d is a name."""
    return [
        n
        for n in range(len(row) - 1)
        if row[n].text == "d" and row[n + 1].name and (row[n + 1].text != "d" or n + 2 == len(row))
    ]


def _integral(context: Context, head: Syntax, rest: Row) -> Taken:
    lower, upper = head.script("sub"), head.script("sup")
    ends = integral_ends(rest)
    inner_integrals = sum(each.name == r"\int" for each in rest[: ends[0]]) if ends else 0
    if len(ends) <= inner_integrals:
        raise unsupported("this integral does not end in its dx", head.start)
    if lower is not None and lower.text == r"\mathbb{R}" and upper is None:
        bounds = [t.Negate(t.Constant("infinity")), t.Constant("infinity")]
    elif lower is None or upper is None:
        raise unsupported("an integral needs both of its bounds", head.start)
    else:
        bounds = [scalar(context.read(each), "a bound") for each in (lower, upper)]
    end = ends[inner_integrals]
    inner, variable = _scalar_variable(context, rest[end + 1])
    factors = rest[: end - 1] if end and rest[end - 1].kind == "times" else rest[:end]
    body = scalar(inner.read(joined("product", factors)), "an integrand") if factors else t.ONE
    return t.Integral(variable, bounds[0], bounds[1], body), rest[end + 2 :]


def _scalar_variable(
    context: Context, name: Syntax, domain: t.Domain = t.REALS
) -> tuple[Context, t.Symbol]:
    meaning = context.scope.find(fixed_pattern(name))
    if meaning and meaning.value:
        scalar(meaning.value, f"the variable {name}")
    return variable_for(context, name, Kind(t.SCALAR, domain))


def _limit(context: Context, under: Syntax, rest: Row) -> t.Expr:
    parts = under.listed("relation")
    name = as_name(parts[0])
    if name is None or len(parts) != 3 or parts[1].text != r"\to":
        raise unsupported(r"a limit is written \lim_{x \to a}", under.start)
    side = {"+": "above", "-": "below"}.get(str(parts[2].script("sup")), "both")
    point = scalar(context.read(parts[2] if side == "both" else parts[2].base), "a limit's point")
    meaning = context.scope.find(fixed_pattern(name))
    counts = meaning and _is_count(meaning.symbol)
    domain = meaning.symbol.domain if counts and meaning and meaning.symbol else t.REALS
    inner, variable = _scalar_variable(context, name, replace(domain, upper=None))
    body = scalar(inner.read(joined("product", rest)), "what a limit is taken of")
    return t.Limit(variable, point, side, body)  # type: ignore[arg-type]
