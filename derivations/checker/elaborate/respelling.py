"""Brings a row of factors into the one spelling that the operators read."""

from __future__ import annotations

from dataclasses import replace

from derivations.checker.elaborate.patterns import with_increments
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.spellings import (
    CONSTANT_LETTERS,
    COUNTING_LETTERS,
    word_name,
    word_of,
)
from derivations.checker.tree.errors import unsupported

_FIXED = CONSTANT_LETTERS | COUNTING_LETTERS | {"e", r"\pi"}


def respelled(context: Context, row: Row) -> Row:
    row = _between_bounds(context, _with_words(context, row))
    for rule in (_arg_joined, _unslashed, _composed, _distributed) if row[1:] else ():
        for place in range(len(row) - 1):
            if row[place + 1 :] and (changed := rule(context, row[place:])):
                row = [*row[:place], *changed]
    return row


def _with_words(context: Context, factors: Row) -> list[Syntax]:
    r"""Joins `\Delta x`, and splits `ln` where l and n are names and no logarithm is meant."""
    named = context.scope.named
    result = []
    factors = with_increments(
        factors, lambda name: bool(named(name)) or (name[1] == "D" and not named(r"\Delta"))
    )
    for factor, following in zip(factors, [*factors[1:], None], strict=True):
        word, base = word_of(factor.name), factor.base
        is_bare = base.end - base.start == len(word) and all(map(named, word))
        if word and is_bare and not named(factor.name) and (following is None or factor.scripts):
            *letters, last = (replace(base, text=letter) for letter in word)
            result += [*letters, joined("scripted", [last, *factor.scripts])]
        else:
            result.append(factor)
    return result


def _between_bounds(context: Context, row: Row) -> Row:
    """[F]_a^b and F |_a^b are F at b, less F at a, if F has one letter that could be a variable."""
    for place, factor in enumerate(row):
        if not ((lower := factor.script("sub")) and (upper := factor.script("sup"))):
            continue
        operand = row[:place] if factor.name == "|" else [factor.base] * (factor.base.text == "[ ]")
        names = {name for each in operand for name in each.letters() if not word_of(name)} - _FIXED
        names = {name for name in names if not context.is_function(Syntax("name", name))}
        if lower.kind != "relation" and len(names) == 1:
            inside, name = bracketed(joined("product", operand)), Syntax("name", min(names))
            if factor.name != "|" and context.scope.named(name.text):
                if context.probing().read(inside).shape.axes:
                    continue  # an entry, and its power
            ends = []
            for end in (upper, lower):
                at = Syntax("sub", "", (joined("relation", [name, Syntax("relates", "="), end]),))
                ends.append(
                    joined("product", [inside, joined("scripted", [Syntax("name", "|"), at])])
                )
            value = joined("sum", [bracketed(ends[0]), Syntax("sign", "-"), bracketed(ends[1])])
            row = [*row[: place * (factor.name != "|")], bracketed(value), *row[place + 1 :]]
            return _between_bounds(context, row)
    return row


def _arg_joined(context: Context, row: Row) -> Row | None:
    if word_of(row[0].name) != "arg" or (sense := word_of(row[1].name)) not in ("max", "min"):
        return None
    name = replace(row[0].base, text=word_name("arg" + sense))
    return [joined("scripted", [name, *(row[0].scripts or row[1].scripts)]), *row[2:]]


def _unslashed(context: Context, row: Row) -> Row | None:
    """dy/dx, and d/dx"""
    sign = row[0].name
    if sign not in ("d", r"\partial") or row[0].script("sub"):
        return None
    for place in range(1, len(row) - 2):
        if row[place].text == "/" and row[place + 1].name == sign:
            if sign == "d" and context.scope.named("d") and place > 2:
                return None
            end = place + 3
            while end + 1 < len(row) and row[end].name == sign and row[0].script("sup"):
                end += 2
            parts = (joined("product", row[:place]), joined("product", row[place + 1 : end]))
            return [Syntax("fraction", "", parts, row[0].start, row[end - 1].end), *row[end:]]
    return None


def _is_function(context: Context, factor: Syntax) -> bool:
    operator = context.operator(factor)
    return context.is_function(factor) or bool(operator and operator.family == "function")


def _composed(context: Context, row: Row) -> Row | None:
    r"""f \circ g(x) is f(g(x))."""
    if row[1].text != r"\circ" or not _is_function(context, row[0]):
        return None
    end = 3
    while end < len(row) and row[end].text == r"\circ":
        end += 2
    end += end < len(row) and row[end].base.text == "( )"
    return [row[0], bracketed(joined("product", row[2:end])), *row[end:]]


def _distributed(context: Context, row: Row) -> Row | None:
    r"""(f + g)(x) is (f(x) + g(x)), and (f \circ g)'(x) is (f \circ g(x))'."""
    inside, point = row[0].base.inside("( )", "[ ]"), row[1].base.inside("( )")
    if inside is None or point is None:
        return None

    def applied(syntax: Syntax) -> Syntax:
        factors, done = syntax.listed("product"), []
        for factor, after in zip(factors, [*factors[1:], None], strict=True):
            takes = after and (after.text == r"\circ" or after.base.kind == "group")
            if context.is_function(factor):
                done += [factor] if takes else [factor, row[1].base]
            elif done and context.is_function(done[-1]):
                done.append(factor)
            else:
                done.append(replace(factor, parts=tuple(map(applied, factor.parts))))
        return joined("product", done)

    composes = any(each.text == r"\circ" for each in inside.walk())
    is_point = point.kind in ("name", "number", "items")
    if not (composes or is_point) or (changed := applied(inside)) == inside:
        return None
    if row[0].scripts and (point.kind != "name" or row[0].scripts[0].kind != "prime"):
        raise unsupported("give this function a name of its own", row[0].start)
    return [joined("scripted", [bracketed(changed), *row[0].scripts, *row[1].scripts]), *row[2:]]
