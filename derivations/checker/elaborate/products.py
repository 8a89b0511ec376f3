"""Reads a row of factors from left to right. Each operator takes as many of them as it reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.elaborate import binders, calculus, standard
from derivations.checker.elaborate.groups import closed_factor
from derivations.checker.elaborate.marks import marked
from derivations.checker.elaborate.names import application, value_of, value_use
from derivations.checker.elaborate.patterns import Pattern, marks_of, with_increments
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import indicator, inner, multiply
from derivations.checker.tree.errors import Unreadable, ambiguous, undeclared, unsupported

Row = Sequence[Syntax]
Taken = tuple[t.Expr, Row]  # a value, and the factors that it left


def product(context: Context, factors: Row) -> t.Expr:
    rest: Row = _spelled_out(context, factors)
    if (value := calculus.evaluated(context, rest)) is not None:
        return value
    operands: list[tuple[str, t.Expr]] = []
    while rest:
        start, operator, negated = rest[0].start, "", False
        if rest[0].kind == "times":
            operator, rest = rest[0].text.replace("circ", "odot"), rest[1:]
        if rest and rest[0].text in ("+", "-"):
            negated, rest = rest[0].text == "-", rest[1:]
        if not rest or (operator and not operands):
            raise Unreadable("syntax", f"{operator} lacks an operand", start)
        if operands and operands[-1][0] == "/" and not operator and not is_operator(rest[0]):
            raise ambiguous("a product after /", start)
        if (
            operands
            and not operator
            and rest[0].kind == "number"
            and isinstance(operands[-1][1], t.Number)
        ):
            raise Unreadable("syntax", "two numbers stand side by side", start)
        try:
            value, rest = _factor(context, rest)
        except Unreadable as error:
            error.offset = start if error.offset is None else error.offset
            raise
        operands.append((operator, t.Negate(value) if negated else value))
    return _multiplied(context, operands)


def _spelled_out(context: Context, factors: Row) -> list[Syntax]:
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


def _multiplied(context: Context, operands: list[tuple[str, t.Expr]]) -> t.Expr:
    r"""`\odot` binds less tightly than a matrix product."""
    cuts = [n for n, (operator, _) in enumerate(operands) if operator in (r"\odot", r"\oslash")]
    if cuts:
        operator, first = operands[cuts[-1]]
        left = _multiplied(context, operands[: cuts[-1]])
        right = _multiplied(context, [("", first), *operands[cuts[-1] + 1 :]])
        return context.algebra.entrywise(
            t.Multiply if operator == r"\odot" else t.Divide, left, right
        )
    value = operands[0][1]
    for place, (operator, operand) in enumerate(operands[1:], 1):
        columns = all(each.shape.rows and not each.shape.columns for each in (value, operand))
        is_row = operand.shape.columns and not operand.shape.rows
        if operator == "/":
            value = context.algebra.divide(value, operand)
        elif columns and operator == r"\cdot":
            value = inner(value, operand)
        elif operator == "*" and value.shape.axes and operand.shape.axes:
            raise ambiguous("* between arrays", None, r"write \odot, or nothing")
        elif columns and operator:
            raise unsupported("a cross product is not read")
        elif is_row and value.shape.columns and operands[place + 1 :]:  # A w^T x is A (w^T x)
            return multiply(value, _multiplied(context, operands[place:]))
        else:
            value = multiply(value, operand)
    return value


def is_operator(factor: Syntax) -> bool:
    word = word_of(factor.name).lower()
    return word in standard.FUNCTIONS or binders.binds(factor) or calculus.differentiates(factor)


def _factor(context: Context, row: Row) -> Taken:
    first, rest = row[0], row[1:]
    if taken := calculus.derivative(context, row):
        return taken
    if taken := _indicator(context, first, rest):
        return taken
    if not first.name:
        return closed_factor(context, first), rest
    if first.name == r"\dots":
        raise Unreadable("no-claim", "it has an open ⋯", first.start)
    if call := application(context, first, rest[0] if rest else None):
        value = calculus.primed(context, call)
        if not call.bracketed:
            return value, rest
        return marked(context, value, marks_of(rest[0].scripts)), rest[1:]
    if use := value_use(context, first):
        return _value(context, first, value_of(context, use), rest, use.meaning.body is not None)
    if binders.binds(first):
        return binders.bound(context, row)
    if word_of(first.name).lower() in standard.FUNCTIONS:
        return _function(context, first, rest)
    if (constant := standard.constant(context, first)) is not None:
        return constant, rest
    raise undeclared(_as_declared(context, first, rest), first.start)


def _as_declared(context: Context, factor: Syntax, rest: Row) -> str:
    scripts = [
        script
        for script in factor.scripts
        if script.kind == "sub"
        or (
            script.kind == "sup"
            and (script.parts[0].kind == "group" or script.parts[0].text == "*")
        )
    ]
    name = str(joined("scripted", [factor.base, *scripts]))
    listed = rest[0].base.inside("( )") if rest else None
    return f"{name}({listed})" if listed and listed.kind == "items" else name


def _value(context: Context, name: Syntax, value: t.Expr, rest: Row, is_defined: bool) -> Taken:
    """A name that is no function, and yet is followed by what looks like arguments."""
    listed = rest[0].inside("( )") if rest else None
    if rest and name.name in context.calling and context.scope.find(Pattern(name.name)):
        raise ambiguous(f"{name.name}, a function and a value,", name.start, r"write \cdot")
    if listed is None or any(script.kind == "sup" for script in name.scripts):
        return value, rest
    items = listed.listed("items")
    if is_defined and all(item.name for item in items[::2]):
        free = t.free_symbols(value)
        if all(context.read(item) in free for item in items[::2]):
            return value, rest[1:]
    if listed.name and not listed.script("sup") or any(s.text != ";" for s in items[1::2]):
        raise Unreadable(
            "undeclared",
            f"{name}({listed}) is not a declared function",
            name.start,
            f"{name}({listed})",
        )
    return value, rest


def _indicator(context: Context, first: Syntax, rest: Row) -> Taken | None:
    if first.base.text not in standard.INDICATORS:
        return None
    written = first.script("sub") or (rest[0] if rest and rest[0].kind == "group" else None)
    condition = written.parts[0] if written and written.kind == "group" else written
    if condition is None or condition.kind not in ("relation", "both", "either"):
        return None
    return indicator(context.claim(condition)), rest if first.scripts else rest[1:]


def _function(context: Context, head: Syntax, rest: Row) -> Taken:
    word, marks = word_of(head.name).lower(), marks_of(head.scripts)
    if not rest or rest[0].kind == "times":
        raise Unreadable("syntax", f"{word} lacks an argument", head.start)
    if any(str(mark.syntax) == "- 1" for mark in marks):
        raise ambiguous(f"{word}^{{-1}}", head.start, "write the inverse function out")
    group = rest[0].base if rest[0].base.text in ("( )", "[ ]", r"\{ \}") else None
    is_log = word in ("log", "ln")
    if group and not (is_log and rest[0].script("sup")):
        argument, after, rest = context.read(group), marks_of(rest[0].scripts), rest[1:]
    elif group and rest[0].script("sup").kind == "number":  # type: ignore[union-attr]
        raise ambiguous(f"a power after the bracket of {word}", group.end)
    else:
        reach = _reach(context, word, rest)
        argument, after, rest = product(context, rest[:reach]), [], rest[reach:]
    value = standard.FUNCTIONS[word](context.algebra, argument)
    if is_log and (base := head.script("sub")):
        value = context.algebra.divide(
            value, standard.FUNCTIONS[word](context.algebra, context.read(base))
        )
        marks = [mark for mark in marks if mark.slot != "_"]
    if not isinstance(value, t.Apply | t.Determinant) and value is not argument:
        value = (
            t.Named(f"{head.name}({group.parts[0]})" if group else "", value) if group else value
        )
    return marked(context, marked(context, value, marks), after), rest


def _reach(context: Context, word: str, rest: Row) -> int:
    r"""How many factors a function without brackets takes: \log 2\pi, \sin x \cos y."""
    if binders.binds(rest[0]) or calculus.differentiates(rest[0]):
        return len(rest)
    if word_of(rest[0].name).lower() in standard.FUNCTIONS and len(rest) > 1:
        is_bracketed = rest[1].base.kind == "group"
        return 2 if is_bracketed else 1 + _reach(context, word_of(rest[0].name).lower(), rest[1:])
    for place, factor in enumerate(rest[1:], 1):
        before = rest[place - 1]
        is_call = any(meaning.is_function for meaning in context.scope.named(before.name))
        doubtful = (
            (factor.text == "/" and not is_operator(rest[place + 1]))
            or (word in ("log", "ln") and word_of(factor.name) == "exp")
            or (factor.text in ("( )", "[ ]") and not is_call)
            or (
                word == "det" and factor.kind != "times" and not is_call and not is_operator(factor)
            )
        )
        if doubtful:
            raise ambiguous(f"how far this {word} reaches", factor.start)
        if factor.kind == "times" or is_operator(factor):
            return place
    return len(rest)
