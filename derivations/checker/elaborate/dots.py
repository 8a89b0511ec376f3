r"""Finds the pattern of `x_1 + \cdots + x_n`, and of products and lists with dots."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, takewhile
from math import factorial, prod
from typing import Literal

from derivations.checker.elaborate.patterns import Pattern
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import COUNTING_LETTERS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import scalar
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.tree.sizes import is_whole, least, number, simplified

_COUNTER = Syntax("name", "{k}")  # no page can write it, and it prints as k
_MOST_PIECES = 24


@dataclass(frozen=True)
class _Run:
    """The items in `places` are `template`, with its counter going along `axis`."""

    template: Syntax
    axis: t.Axis
    places: range
    is_literal: bool  # the two ends differ in nothing but their counter, as written
    following: tuple[Fraction | None, ...]  # the terms that the dots begin with


def is_dots(syntax: Syntax) -> bool:
    return syntax.text == r"\dots"


def are_open(syntax: Syntax) -> bool:
    """Whether dots in it lead to no last term, as those of a series do."""
    if syntax.text == r"\{ \}" or syntax.kind == "sub":
        return False
    is_run = syntax.kind in ("sum", "product", "items")
    return is_run and is_dots(syntax.parts[-1]) or any(map(are_open, syntax.parts))


def refuse_if_open(*sides: Syntax) -> None:
    if any(map(are_open, sides)):
        raise Unreadable("no-claim", "it has an open ⋯")


def spell_out(left: Syntax, right: Syntax) -> bool:
    """Whether one side is a name, and the other an array with dots that shows its layout."""
    name, array = (left, right) if left.name else (right, left)
    inner = array.base.parts[0] if array.base.kind == "group" else array.base
    cells = [c for row in inner.parts for c in row.parts] if inner.kind == "grid" else inner.parts
    is_array = inner.kind in ("grid", "items") and any(map(is_dots, cells))
    return bool(name.name) and not name.script("sup") and is_array


def no_pattern(dots: Syntax) -> Unreadable:
    return unsupported(
        r"these dots follow no pattern that is read: write a finite \sum", dots.start
    )


def counting(context: Context, letters: set[str]) -> Context:
    """With those of i to n that are not declared taken for natural numbers."""
    for letter in sorted(letters.intersection(COUNTING_LETTERS)):
        if not context.scope.named(letter):
            count = context.algebra.symbol(letter, domain=t.Domain(True, t.ONE))
            context = context.binding(Pattern(letter), count)
    return context


def summed(context: Context, parts: Row) -> tuple[Context, Row]:
    """The signs and terms of a sum, with a name in place of each run."""
    terms = [place for place, part in enumerate(parts) if part.kind != "sign"]
    if not any(map(is_dots, parts)):
        return context, parts
    refuse_if_open(joined("sum", parts))
    run = _found(context, [parts[place] for place in terms])
    first, last = terms[run.places[0]], terms[run.places[-1]]
    signs = {part.text for part in parts[max(first - 1, 0) : last] if part.kind == "sign"}
    if len(signs if first else signs | {"+"}) > 1:
        raise no_pattern(parts[first])
    context, name = context.naming(_reduced(context, "sum", run), parts[first])
    return summed(context, [*parts[:first], name, *parts[last + 1 :]])


def multiplied(context: Context, row: Row) -> tuple[Context, Row]:
    if not any(map(is_dots, row)):
        return context, row
    refuse_if_open(joined("product", row))
    items: list[Syntax] = []
    for before, factor in zip([None, *row], row, strict=False):
        if context.operator(factor) or factor.text in ("/", r"\odot", r"\circ", "-"):
            raise no_pattern(factor)
        if before and factor.base.kind == "group" and context.is_function(before):
            items[-1] = joined("product", [before, factor])
        elif factor.kind != "times":
            items.append(factor)
    run = _found(context, items)
    context, name = context.naming(_reduced(context, "product", run), row[0])
    items[run.places.start : run.places.stop] = [name]
    times = Syntax("times", r"\cdot")
    return multiplied(context, [f for item in items for f in (times, *item.listed("product"))][1:])


def listed(context: Context, items: Row) -> t.Expr:
    """The column whose entries these are."""
    run = _found(context, items)
    if len(run.places) < len(items):
        raise no_pattern(items[0])
    return context.algebra.table(
        t.Shape(run.axis), lambda k: scalar(_term(context, run.template, k), "a listed entry")
    )


def _reduced(context: Context, operation: Literal["sum", "product"], run: _Run) -> t.Expr:
    index = context.algebra.index(run.axis)
    body = _term(context, run.template, index)
    value = t.Reduce(operation, index, body if operation == "sum" else scalar(body, "a factor"))
    count = simplified(t.Add((run.axis.last, t.Negate(run.axis.first), t.ONE)))
    if (fewest := least(count)) is not None and fewest >= 0:
        return value
    return t.Cases(((t.Compare(">=", count, t.ZERO), value),))  # 3 + ... + n says nothing of n = 1


def _term(context: Context, template: Syntax, counter: t.Expr) -> t.Expr:
    return context.binding(Pattern(_COUNTER.text), counter).read(template)


def _found(context: Context, items: Row) -> _Run:
    dots = next(place for place, item in enumerate(items) if is_dots(item))
    probe, end = context.probing(), len(items)
    if 0 < dots < end - 1:
        for order, place in ((items, dots), (items[::-1], end - 1 - dots)):
            runs = list(_runs(probe, order, place))
            best = max(((len(run.places), run.is_literal) for run in runs), default=None)
            runs = [run for run in runs if (len(run.places), run.is_literal) == best]
            if len({run.following for run in runs}) == 1:
                span = runs[0].places
                turned = range(end - span.stop, end - span.start)
                return replace(runs[0], places=span if order is items else turned)
            if runs:
                break
    raise no_pattern(items[dots])


def _runs(context: Context, items: Row, dots: int) -> Iterator[_Run]:
    values = [None if is_dots(item) else _mark(context, item, t.ZERO) for item in items]
    before, after = items[dots - 1], items[dots + 1]
    starts = {Syntax("number", str(k)): number(k) for k in range(6)} | _whole(context, before)
    for counter, last in _whole(context, after).items():
        found = [piece for piece in after.walk() if piece == counter][:4]
        for places in (each for size in range(4) for each in combinations(found, size + 1)):
            template = _replaced(after, places, _COUNTER)
            for written, first in starts.items():
                gap = least(t.Add((first, t.Negate(last))))
                if (gap is None or gap < 0) and values[dots - 1] is not None:
                    if _mark(context, template, first) == values[dots - 1]:
                        literal = not counter.parts and _replaced(after, places, written) == before
                        run = _Run(
                            template, t.Axis(first, last), range(dots - 1, dots + 2), literal, ()
                        )
                        yield from _widened(context, run, values)


def _widened(context: Context, run: _Run, values: list[Fraction | None]) -> Iterator[_Run]:
    """With all the neighbours that fit. One that nearly does, as in 1 + 3 + ... + n, spoils it."""

    def term(end: t.Expr, shift: int) -> Fraction | None:
        return _mark(context, run.template, _shifted(end, shift))

    def fitting(end: t.Expr, step: int, others: list[Fraction | None]) -> int | None:
        fit = takewhile(
            lambda p: p[1] is not None and p[1] == term(end, p[0] * step), enumerate(others, 1)
        )
        count = len(list(fit))
        if (stray := next(iter(others[count:]), None)) is not None:
            near = (term(end, count * step + shift) for shift in range(-4, 5))
            if stray in near or all(_is_plain(each) for each in (stray, term(end, 0))):
                return None
        return count

    first, last = run.axis.first, run.axis.last
    back = fitting(first, -1, values[: run.places.start][::-1])
    on = fitting(last, 1, values[run.places.stop :])
    following = (term(first, 1), term(first, 2))
    if back is not None and on is not None and following[0] != following[1]:
        axis = t.Axis(_shifted(first, -back), _shifted(last, on))
        places = range(run.places.start - back, run.places.stop + on)
        yield replace(run, axis=axis, places=places, following=following)


def _shifted(end: t.Expr, shift: int) -> t.Expr:
    return simplified(t.Add((end, number(shift))))


def _whole(context: Context, item: Syntax) -> dict[Syntax, t.Expr]:
    pieces = list(dict.fromkeys(item.walk()))[:_MOST_PIECES]
    values = {piece: _tried(context, piece, t.ZERO) for piece in pieces}
    return {p: v for p, v in values.items() if v and not v.shape.axes and is_whole(v)}


def _replaced(syntax: Syntax, places: Sequence[Syntax], new: Syntax) -> Syntax:
    if any(syntax is place for place in places):
        return new
    return replace(syntax, parts=tuple(_replaced(part, places, new) for part in syntax.parts))


def _tried(context: Context, template: Syntax, counter: t.Expr) -> t.Expr | None:
    try:
        return _term(context, template, counter)
    except Unreadable as error:
        if error.kind == "limit":
            raise
        return None


def _mark(context: Context, template: Syntax, counter: t.Expr) -> Fraction | None:
    value = _tried(context, template, counter)
    return fingerprint(value) if value else None


def _is_plain(mark: Fraction | None) -> bool:
    """Whether it is the fingerprint of a number: that of a name is huge."""
    return mark is not None and max(abs(mark.numerator), mark.denominator) < 2**24


def fingerprint(node: t.Node) -> Fraction:
    """Equal for x^0 and 1, or 2 \\cdot 2 - 1 and 3: each name stands for a number of its own."""
    parts = [] if isinstance(node, t.Symbol) else [fingerprint(p) for p in t.children(node)]
    is_small = bool(parts) and parts[-1].denominator == 1 and abs(parts[-1]) <= 64
    match node:
        case t.Number(value):
            return value
        case t.Add() | t.Named():
            return sum(parts, Fraction(0))
        case t.Negate() | t.Multiply():
            return prod(parts, start=Fraction(-1 if isinstance(node, t.Negate) else 1))
        case t.Divide() if parts[1]:
            return parts[0] / parts[1]
        case t.Power() if is_small and parts[0] and len(str(parts[0])) < 40:
            return parts[0] ** int(parts[1])
        case t.Apply("factorial") if is_small and parts[0] >= 0:
            return Fraction(factorial(int(parts[0])))
    labels = [getattr(node, field, None) for field in ("name", "function", "operation", "relation")]
    names = [type(node).__name__, *(each for each in labels if isinstance(each, str))]
    return Fraction(2**32 + zlib.crc32(repr((names, list(map(hash, parts)))).encode()))
