"""Reads a row of factors from left to right. Each operator takes as many of them as it reaches."""

from __future__ import annotations

import re
from math import gcd

from derivations.checker.elaborate import (
    binders,
    calculus,
    chance,
    dots,
    redefined,
    special,
    spectra,
    standard,
)
from derivations.checker.elaborate.dependence import followed, value_names
from derivations.checker.elaborate.groups import closed_factor, indicated
from derivations.checker.elaborate.laws import reading as laws
from derivations.checker.elaborate.marks import marked
from derivations.checker.elaborate.names import Use, application, value_of, value_use
from derivations.checker.elaborate.patterns import Pattern, marks_of
from derivations.checker.elaborate.readings import Rule
from derivations.checker.elaborate.respelling import respelled
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import inner, multiply, transpose
from derivations.checker.tree.errors import Unreadable, ambiguous, undeclared, unsupported
from derivations.checker.tree.sizes import is_whole

Taken = tuple[t.Expr, Row]  # a value, and the factors that it left
Operands = list[tuple[str, t.Expr]]  # each with the sign of multiplication before it, if any
_ENTRYWISE = {r"\odot": t.Multiply, r"\circ": t.Multiply, r"\oslash": t.Divide}
# What a page may declare as a number, though with a bracket it is surely an operator.
_EXPECTATION = re.compile(
    r"\\mathbb\{[A-Z]\}.*|\\operatorname\{(Var|Cov|Corr|Pr|KL|var|cov)\}.*|[EVPHD]\[.*|[EP]\(.*[XYZ].*"
)


def product(context: Context, factors: Row) -> t.Expr:
    context, rest = dots.multiplied(context, respelled(context, factors))
    if (value := binders.evaluated(context, rest)) is not None:
        return value
    operands: Operands = []
    while rest:
        start, operator, sign = rest[0].start, "", "+"
        if rest[0].kind == "times":
            operator, rest = rest[0].text, rest[1:]
        if rest and rest[0].kind == "sign":
            sign, rest = rest[0].text, rest[1:]
        if not rest or (operator and not operands) or sign not in "+-":
            raise Unreadable("syntax", f"{operator} lacks an operand", start)
        if operator == "/":
            rest = _with_denominator(context, rest)
        try:
            value, rest = _factor(context, rest)
        except Unreadable as error:
            error.offset = start if error.offset is None else error.offset
            raise
        operands.append((operator, t.Negate(value) if sign == "-" else value))
    signs, values = zip(*operands, strict=True)
    return redefined.between(context, signs[1:], values) or _multiplied(context, operands)


def _with_denominator(context: Context, row: Row) -> Row:
    r"""a / b c has two readings. In 1/2 \log x the logarithm is seldom below the line."""
    width = 1 + (context.is_function(row[0]) and bool(row[1:]) and row[1].base.kind == "group")
    ends = (n for n, f in enumerate(row) if f.kind == "times" or context.operator(f))
    end = next(ends, len(row))
    rule: Rule = "equal"
    if end == width and row[end:] and (operator := context.operator(row[end])):
        end, rule = (len(row) if operator.family == "function" else end), "customary"
    if end > width:
        near, far, others = (joined("product", p) for p in (row[:width], row[:end], row[width:end]))
        ways = (rf"as $(\dots / {near}) {others}$", rf"as $\dots / ({far})$")
        if context.fork(*ways, rule=rule):
            return [bracketed(far), *row[end:]]
    return row


def _multiplied(context: Context, operands: Operands) -> t.Expr:
    r"""`\odot` binds less tightly than a matrix product."""
    if cuts := [n for n, (operator, _) in enumerate(operands) if operator in _ENTRYWISE]:
        operator, first = operands[cuts[-1]]
        left = _multiplied(context, operands[: cuts[-1]])
        right = _multiplied(context, [("", first), *operands[cuts[-1] + 1 :]])
        if operator == r"\circ" and not (left.shape.axes or right.shape.axes):
            raise unsupported(r"\circ stands between two functions, or between two arrays")
        if right.shape.axes and not left.shape.axes and operands[cuts[-1] - 1][1].shape.axes:
            raise ambiguous(f"how far this {operator} reaches")
        return context.algebra.entrywise(_ENTRYWISE[operator], left, right)
    value, rest = operands[0][1], operands[1:]
    while rest:
        (operator, operand), *rest = rest
        while operator == r"\cdot" and _is_column(value) and rest and not rest[0][0]:
            if len(operand.shape.axes) == 1:
                break
            operand = multiply(operand, rest.pop(0)[1])  # x · A y is x · (A y)
        is_row = _is_column(transpose(operand))
        if is_row and value.shape.columns and rest and operator != "/":  # A w^T x is A (w^T x)
            return multiply(value, _multiplied(context, [("", operand), *rest]))
        value = _times(context, value, operator, operand)
    return value


def _is_column(value: t.Expr) -> bool:
    return bool(value.shape.rows and not value.shape.columns)


def _times(context: Context, left: t.Expr, operator: str, right: t.Expr) -> t.Expr:
    if operator == "/":
        return context.algebra.divide(left, right)
    if operator == "*" and left.shape.axes and right.shape.axes:
        raise ambiguous("* between arrays", None, r"write \odot, or nothing")
    if operator == r"\cdot" and _is_column(left) and _is_column(right):
        return inner(left, right)
    if operator == r"\times" and _is_column(left) == _is_column(right):
        if len(left.shape.axes) == len(right.shape.axes) == 1:
            raise unsupported("a cross product is not read")
    return multiply(left, right)


def _factor(context: Context, row: Row) -> Taken:
    first, rest = row[0], row[1:]
    operator = context.operator(first)
    if taken := _indicator(context, first, rest) or _number(context, first, rest):
        return taken
    if taken := redefined.taken(context, first, rest):
        return taken
    if taken := spectra.call(context, first, rest) or laws.taken(context, first, rest):
        return taken
    if call := first.name and application(context, first, rest[0] if rest else None):
        value = calculus.primed(context, call)
        if not call.bracketed:
            return value, rest
        return marked(context, value, marks_of(rest[0].scripts)), rest[1:]
    if use := first.name and value_use(context, first):
        return _value(context, use, first, rest)
    if taken := chance.taken(context, first, rest) or special.call(context, first, rest):
        return taken
    if operator:
        reach = operator.factors(context, first, rest)
        if not reach.operand and operator.family == "binder":
            raise Unreadable("syntax", f"{first.base} has nothing to act on", first.start)
        value = operator.build(context, first, reach.operand)
        return marked(context, value, reach.marks), reach.rest
    if not first.name:
        return closed_factor(context, first), rest
    argument = rest[0].inside("( )") if rest else None
    if argument and argument.kind == "name" and first.text in ("e", r"\pi"):
        raise undeclared(f"{first}({argument})", first.start)
    if (constant := standard.constant(context, first)) is not None:
        return constant, rest
    raise undeclared(_as_declared(first, rest), first.start)


def _number(context: Context, first: Syntax, rest: Row) -> Taken | None:
    r"""Digits side by side: 2\frac12 may be a mixed number, and 2^10 is a slip, unlike \log_28."""
    ending = first.scripts[-1] if first.scripts else first
    digit = ending.parts[0] if ending.kind in ("sub", "sup") else None
    if rest and rest[0].base.kind == "number":
        is_base = word_of(first.name) == "log" and ending.kind == "sub" and str(digit) != "1"
        if digit and digit.kind == "number" and digit.end == rest[0].start and not is_base:
            raise Unreadable("syntax", "a script of several digits needs braces", digit.start)
        if first.kind == "number" and rest[0].kind == "number":
            raise Unreadable("syntax", "two numbers stand side by side", rest[0].start)
    if not (first.text.isdigit() and rest and rest[0].kind == "fraction"):
        return None
    above, below = (part.text for part in rest[0].parts)
    if above.isdigit() and below.isdigit() and int(above) < int(below):
        ways = [rf"as ${first} \cdot {rest[0]}$", f"as $({first} + {rest[0]})$"]
        is_mixed = not (rest[1:] or rest[0].spaced) and gcd(int(above), int(below)) == 1
        if context.fork(*(ways[::-1] if is_mixed else ways), rule="customary") != is_mixed:
            return t.Add((context.read(first), context.read(rest[0]))), rest[1:]
    return None


def _as_declared(factor: Syntax, rest: Row) -> str:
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


def _value(context: Context, use: Use, name: Syntax, rest: Row) -> Taken:
    """A name that is no function, and yet may be followed by what looks like arguments."""
    value = value_of(context, use)
    if not rest or rest[0].kind == "times":
        return value, rest
    if name.name in context.calling and context.scope.find(Pattern(name.name)):
        raise ambiguous(f"{name.name}, a function and a value,", name.start, r"write \cdot")
    if not value.shape.axes and _EXPECTATION.fullmatch(f"{name}{rest[0].base}"):
        raise unsupported(f"{name} looks like an operator here, and it is declared as a number")
    if name.text == "d" and is_whole(value) and name.end == rest[0].start:
        is_call = context.operator(rest[0]) or context.is_function(rest[0])
        if is_call or not all(map(is_whole, value_names(context.probing().read(rest[0].base)))):
            context.doubt(rf"as $d \cdot {rest[0]}$", "as a differential")
    listed = rest[0].base.inside("( )", "[ ]")
    if listed is None or name.script("sup") and use.rest:
        return value, rest
    if rest[0].base.text == "( )":
        return _called(context, use, name, value, rest)
    if value.shape.axes and (listed.kind == "items" or is_whole(context.read(listed))):
        raise unsupported(f"write an entry of {name} with a subscript", rest[0].start)
    return value, rest


def _called(context: Context, use: Use, name: Syntax, value: t.Expr, rest: Row) -> Taken:
    """y(x) and y(0), where y stands for a formula in x."""
    listed, after = rest[0].base.parts[0], marks_of(rest[0].scripts)
    items = listed.listed("items")
    if use.meaning.body is not None and all(item.name for item in items[::2]) and not after:
        if all(context.read(item) in t.free_symbols(value) for item in items[::2]):
            return value, rest[1:]
    is_list = any(separator.text != ";" for separator in items[1::2])
    if not after and (is_list or (listed.name and not listed.script("sup"))):
        call = f"{name}({listed})"
        raise Unreadable("undeclared", f"{call} is not a declared function", name.start, call)
    is_number = [part.kind for part in listed.listed("sum")] in (["number"], ["sign", "number"])
    may_call = (
        use.meaning.body is not None
        and not listed.mentions(name.name)
        and name.end == rest[0].start
    )
    if (is_number or may_call) and (formulas := _formulas(context, value)):
        if not is_number:
            ways = (rf"as ${name} \cdot ({listed})$", f"as ${name}$ at ${listed}$")
            if len(formulas) > 1 or not context.fork(*ways, rule="customary"):
                return value, rest
        if len(formulas) > 1:
            raise ambiguous(f"{name}({listed})", name.start, rf"define {name}(x), or write \cdot")
        [(variable, formula)] = formulas.items()
        point = context.algebra.compare("=", variable, context.read(listed)).right
        return marked(context, t.substitute(formula, {variable: point}), after), rest[1:]
    return value, rest


def _formulas(context: Context, value: t.Expr) -> dict[t.Symbol, t.Expr]:
    """The value as a function of each other name that it depends on."""
    found = {}
    for meaning in context.scope.meanings:
        symbol = meaning.symbol
        if symbol and symbol != value and symbol.shape == t.SCALAR and not is_whole(symbol):
            variable = context.algebra.symbol(symbol.name)
            moved = t.substitute(value, {symbol: variable})
            formula = followed(context, meaning, variable, moved, True)
            if variable in value_names(formula):
                found[variable] = formula
    return found


def _indicator(context: Context, first: Syntax, rest: Row) -> Taken | None:
    if first.base.text not in standard.INDICATORS:
        return None
    written = first.script("sub") or (rest[0] if rest and rest[0].kind == "group" else None)
    condition = written.parts[0] if written and written.kind == "group" else written
    if condition is None or condition.kind not in ("relation", "both", "either"):
        return None
    return indicated(context, condition), rest if first.scripts else rest[1:]
