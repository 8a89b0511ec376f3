r"""Operators that reach past a plus or a minus: `\min_w a + b`, `\sum_i -x_i`, `\int a + b \, dx`.

The grammar ends a term at each sign. Here the brackets that the author left out are put back.
"""

from __future__ import annotations

from collections.abc import Sequence

from derivations.checker.elaborate.binders import binds, first_name, integral_ends
from derivations.checker.elaborate.calculus import awaits_operand
from derivations.checker.elaborate.patterns import Pattern
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import word_of

Row = Sequence[Syntax]


def regrouped(context: Context, parts: Row) -> list[Syntax]:
    """Of the signs and terms of a sum."""
    done, rest = [], list(parts)
    while rest:
        factors, rest = list(rest[0].listed("product")), rest[1:]
        for place in range(len(factors) if rest else 0):
            if count := _taken(context, factors[place:], rest):
                factors, rest = _enclosed(factors, place, rest[:count]), rest[count:]
                break
        done.append(joined("product", factors))
    return done


def _taken(context: Context, row: Row, later: Row) -> int:
    """How many of the later parts belong to the operator that opens the row."""
    head, word = row[0], word_of(row[0].name)
    terms = [(count, part) for count, part in enumerate(later, 1) if part.kind != "sign"]
    if head.name == r"\int":
        ends = (count for count, term in terms if integral_ends(term.listed("product")))
        return 0 if integral_ends(row) else next(ends, 0)
    if word.startswith("arg"):
        return len(later)
    name = first_name(head) if binds(head) else ""
    known = context.scope.find(Pattern(name))
    is_free_index = known and known.symbol and known.symbol.domain.integer and word != "lim"
    if name and not is_free_index and (word or not known):
        if uses := [count for count, term in terms if _is_free_in(name, term)]:
            return uses[-1]
    return terms[0][0] if len(row) == 1 and (name or awaits_operand(head)) else 0


def _is_free_in(name: str, term: Syntax) -> bool:
    rebinds = any(binds(each) and each.mentions(name) for each in term.walk())
    return term.mentions(name) and not rebinds


def _enclosed(factors: Row, place: int, taken: Row) -> list[Syntax]:
    start = place + 1 + (word_of(factors[place].name) == "arg")
    *middle, last = taken
    after: Row = ()
    if factors[place].name == r"\int":
        row = last.listed("product")
        end = integral_ends(row)[-1]
        last, after = joined("product", row[:end]) if end else Syntax("number", "1"), row[end:]
    first = [joined("product", factors[start:])] if factors[start:] else []
    inside = joined("sum", [*first, *middle, last])
    return [*factors[:start], Syntax("group", "( )", (inside,), inside.start, inside.end), *after]
