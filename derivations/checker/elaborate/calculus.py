"""Derivatives, in each of their spellings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from derivations.checker.elaborate.binders import binds, variable_for
from derivations.checker.elaborate.marks import entry, is_transposition, marked
from derivations.checker.elaborate.names import (
    Application,
    application,
    indices_of,
    named_value,
    value_use,
)
from derivations.checker.elaborate.patterns import as_name, fixed_pattern, marks_of, square_root
from derivations.checker.elaborate.scope import Context, Work
from derivations.checker.elaborate.sets import Kind
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import connect, transpose
from derivations.checker.tree.errors import Unreadable, ambiguous, undeclared, unsupported
from derivations.checker.tree.sizes import constant, describe

Row = Sequence[Syntax]
Taken = tuple[t.Expr, Row]
Body = Callable[[Context], t.Expr]
MAX_ORDER = 6
_DIFFERENTIALS = ("d", r"\partial")


def differentiates(factor: Syntax) -> bool:
    return factor.name in (r"\nabla", r"\partial") or _leibniz(factor.base) is not None


def awaits_operand(factor: Syntax) -> bool:
    """Whether it is a derivative with nothing of its own to act on, as d/dx is and dy/dx is not."""
    parts = _leibniz(factor.base)
    return len(parts[0]) == 1 if parts else differentiates(factor)


def _order(power: Syntax | None) -> int:
    if power is None:
        return 1
    if not power.text.isdigit() or not 1 <= int(power.text) <= MAX_ORDER:
        raise unsupported(f"a derivative's order must be a number up to {MAX_ORDER}", power.start)
    return int(power.text)


def _leibniz(fraction: Syntax) -> tuple[Row, Row] | None:
    if fraction.kind != "fraction":
        return None
    above, below = (part.listed("product") for part in fraction.parts)
    signs = {above[0].name, below[0].name}
    is_derivative = signs <= {*_DIFFERENTIALS} and (len(below) > 1 or r"\partial" in signs)
    return (above, below) if is_derivative else None


def _variables(below: Row, order: int) -> list[Syntax]:
    """As written, so the last is the first to be applied."""
    runs: list[list[Syntax]] = []
    for factor in below:
        if factor.name in _DIFFERENTIALS and (not runs or runs[-1]):
            runs.append([subscript] if (subscript := factor.script("sub")) else [])
        else:
            runs[-1].append(factor)
    if not all(runs):
        raise Unreadable("syntax", "this derivative names no variable", below[0].start)
    variables = [joined("product", run) for run in runs]
    if len(variables) < order:
        repeated = []
        for variable in variables:
            powers = [
                s for s in variable.scripts if s.kind == "sup" and s.parts[0].kind == "number"
            ]
            name = joined(
                "scripted", [variable.base, *(s for s in variable.scripts if s not in powers)]
            )
            repeated += [name] * _order(powers[0].parts[0] if powers else below[0].script("sup"))
        variables = repeated
    if len(variables) != order:
        raise unsupported("the orders above and below this derivative differ", below[0].start)
    return variables


def derivative(context: Context, row: Row) -> Taken | None:
    head, rest = row[0], row[1:]
    if parts := _leibniz(head.base):
        above, below = parts
        variables = _variables(below, _order(above[0].script("sup")))
        if len(above) > 1:
            value = _by_all(context, variables, above[1:])
            return marked(context, value, marks_of(head.scripts)), rest
    elif head.name in (r"\nabla", r"\partial") and (under := head.script("sub")):
        variables = [under] * _order(head.script("sup"))
        if head.name == r"\nabla" and (taken := _gradient_of_call(context, variables, rest)):
            return taken
    elif head.name == r"\nabla":
        return _gradient(context, head, rest)
    elif head.name in _DIFFERENTIALS and (taken := _slashed(context, row)):
        return taken
    elif head.name == r"\partial":
        raise unsupported("this derivative names no variable", head.start)
    else:
        return None
    if not rest or rest[0].kind == "times":
        raise Unreadable("syntax", "this derivative has nothing to act on", head.start)
    reach = _reach(context, variables, rest)
    return _by_all(context, variables, rest[:reach]), rest[reach:]


def _slashed(context: Context, row: Row) -> Taken | None:
    """dy/dx"""
    for place in range(2, len(row) - 2):
        if row[place].text == "/" and row[place + 1].name == row[0].name:
            if row[0].name == "d" and context.scope.named("d") and place != 2:
                return None
            end = place + 3
            while end + 1 < len(row) and row[end].name == row[0].name and row[0].script("sup"):
                end += 2
            variables = _variables(row[place + 1 : end], _order(row[0].script("sup")))
            return _by_all(context, variables, row[1:place]), row[end:]
    return None


def _reach(context: Context, variables: list[Syntax], rest: Row) -> int:
    """A derivative takes the rest of its term, up to the next derivative."""
    if differentiates(rest[0]):
        return len(rest)
    for place, factor in enumerate(rest[1:], 1):
        if binds(rest[place - 1]):
            break
        following = rest[place + 1 :] if factor.kind == "times" else rest[place:]
        seems_closed = place == 1 and rest[0].kind == "group"
        is_cut = differentiates(following[0]) or factor.text in (r"\cdot", r"\times", r"\odot")
        if (is_cut or seems_closed) and _varies(context, variables, rest[:place]):
            if differentiates(following[0]) or (
                is_cut and not _varies(context, variables, following)
            ):
                return place
            if _varies(context, variables, following):
                raise ambiguous("how far this derivative reaches", factor.start)
    return len(rest)


def _varies(context: Context, variables: list[Syntax], factors: Row) -> bool:
    probe = replace(context, work=Work(spent=context.work.spent))
    probe.read(joined("product", factors))
    context.work.spent = probe.work.spent
    uses = [value_use(context, as_name(variable) or variable) for variable in variables]
    return any(use is None or use.meaning in probe.work.used for use in uses)


def _gradient_of_call(context: Context, variables: list[Syntax], rest: Row) -> Taken | None:
    r"""\nabla_x f(x)^T d is (\nabla_x f(x))^T d."""
    if not rest or not rest[0].name:
        return None
    call = application(context, rest[0], rest[1] if len(rest) > 1 else None)
    use = value_use(context, rest[0])
    if not call and not (use and use.meaning.body):
        return None
    width = 2 if call and call.bracketed else 1
    *front, last = rest[:width]
    marks = marks_of(last.scripts)
    is_turned = bool(marks) and (is_transposition(marks[-1]) or str(marks[-1].syntax) == "- 1")
    picks = width == 2 and bool(marks) and marks[0].slot == "_"
    cut = len(last.scripts) if picks else int(is_turned)
    operand = [*front, joined("scripted", last.listed("scripted")[: len(last.scripts) + 1 - cut])]
    if context.read(joined("product", operand)).shape.axes:
        return None
    following = [factor for factor in rest[width:] if factor.kind != "times"]
    if not cut and not (
        following
        and context.read(
            joined("product", rest[width + (rest[width].kind == "times") :])
        ).shape.axes
    ):
        return None
    after = marks if picks else marks[len(marks) - cut :]
    return marked(context, _by_all(context, variables, operand), after), rest[width:]


def _gradient(context: Context, head: Syntax, rest: Row) -> Taken:
    r"""\nabla f(a): of f by its argument, at a."""
    call = (
        application(context, rest[0], rest[1] if len(rest) > 1 else None)
        if rest and rest[0].name
        else None
    )
    if call is None or (len(call.arguments) - len(call.use.indices) != 1):
        raise unsupported(r"this gradient needs its variable: write \nabla_x", head.start)
    value = _by_argument(context, call, 0, _order(head.script("sup")))
    value = marked(context, value, call.use.rest)
    if not call.bracketed:
        return value, rest[1:]
    return marked(context, value, marks_of(rest[1].scripts)), rest[2:]


def primed(context: Context, call: Application) -> t.Expr:
    """A function's value, or that of the derivative which its primes or its ^{(2)} ask for."""
    orders = [mark for mark in call.use.rest if mark.slot in ("'", "( )")]
    order = sum(1 if mark.slot == "'" else _order(mark.syntax) for mark in orders)
    others = [mark for mark in call.use.rest if mark not in orders]
    if any(str(mark.syntax) == "- 1" for mark in others):
        raise ambiguous("a function to the power -1", None, "define its inverse by name")
    if not order:
        return marked(context, call.apply(call.arguments), others)
    if len(call.arguments) - len(call.use.indices) != 1 or order > MAX_ORDER:
        raise unsupported("a prime needs a function of one argument")

    def at(point: t.Expr) -> t.Expr:
        return _by_argument(
            context, replace(call, arguments=[point, *call.arguments[1:]]), 0, order
        )

    if call.arguments[0].shape.axes and not call.apply(call.arguments).shape.axes:
        raise unsupported(r"a function of a vector has no prime: write \nabla")
    return marked(context, context.algebra.entrywise(at, call.arguments[0]), others)


def _by_argument(context: Context, call: Application, place: int, order: int) -> t.Expr:
    def at(point: t.Expr, order: int) -> t.Expr:
        if not order:
            return call.apply([*call.arguments[:place], point, *call.arguments[place + 1 :]])
        formal, symbol = call.formals[place], call.use.meaning.symbol
        if symbol:
            point = context.algebra.shaped(point, symbol.parameters[place])
        variable = context.algebra.symbol(formal.latex if formal else "u", point.shape)
        return _node(variable, at(variable, order - 1), point)

    return at(call.arguments[place], order)


def _node(variable: t.Symbol, body: t.Expr, point: t.Expr) -> t.Expr:
    shapes = (body.shape, variable.shape)
    if all(shape.axes for shape in shapes) and any(shape.columns for shape in shapes):
        raise unsupported("the derivative of {} by {} is not read".format(*map(describe, shapes)))
    return t.Derivative(variable, body, point)


def _by_all(context: Context, variables: list[Syntax], operand: Row) -> t.Expr:
    if (value := _at_other_point(context, variables, operand)) is not None:
        return value

    def nested(inner: Context, remaining: list[Syntax]) -> t.Expr:
        if not remaining:
            return inner.read(joined("product", operand))
        return _by(inner, remaining[0], lambda deeper: nested(deeper, remaining[1:]))

    if (
        len(variables) == 2
        and variables[1].scripts
        and is_transposition(marks_of(variables[1].scripts)[-1])
    ):
        variables = variables[::-1]  # the Hessian's ∂θ ∂θ^T
    return nested(context, variables)


def _at_other_point(context: Context, variables: list[Syntax], operand: Row) -> t.Expr | None:
    r"""\nabla_\theta J(a), where a does not hold θ, is J's gradient at a."""
    if len(operand) != 2 or not operand[0].name or operand[1].kind != "group":
        return None
    call = application(context, operand[0], operand[1])
    name = as_name(variables[0])
    if call is None or name is None or call.use.rest or len(set(variables)) > 1:
        return None
    use = value_use(context, name)
    if use and _varies(context, variables, operand):
        return None
    own = use.meaning.pattern if use else fixed_pattern(name)
    places = [n for n, formal in enumerate(call.formals) if formal and formal.key == own.key]
    if not places and call.use.meaning.symbol and len(call.arguments) == 1:
        raise ambiguous(
            "a derivative by a name that is not there", name.start, r"write \nabla f or f'"
        )
    if not places:
        return None
    value = _by_argument(context, call, places[0], len(variables))
    subscripts = [mark.syntax for mark in use.rest] if use else []
    return entry(context, value, subscripts * len(variables)) if subscripts else value


def _by(context: Context, written: Syntax, body: Body) -> t.Expr:
    name = as_name(written.inside("( )") or written)
    use = value_use(context, name) if name else None
    if name and use is None:
        raise undeclared(str(name), written.start)
    root = square_root(name) if name and use and use.rest else None
    if root and use and _is_positive(use.meaning.symbol):
        at = context.read(root)
        if not at.shape.axes:
            return context.algebra.divide(_by(context, root, body), t.Add((at, at)))
    if use is None or any(m.slot != "_" and not is_transposition(m) for m in use.rest):
        raise unsupported(f"a derivative by {written} needs it to have a name", written.start)
    subscripts = [mark.syntax for mark in use.rest if mark.slot == "_"]
    meaning, chosen = use.meaning, indices_of(context, use)
    point = named_value(context, use, chosen)
    variable = context.algebra.symbol(meaning.pattern.latex, point.shape)
    met = []

    def stand(indices: tuple[t.Expr, ...], usual: Callable[[], t.Expr]) -> t.Expr:
        met.append(indices)
        if use.as_table:
            return t.Entry(variable, indices)
        if indices == chosen:
            return variable
        same = connect("and", [t.Compare("=", *pair) for pair in zip(indices, chosen, strict=True)])
        outer = context.held.get(meaning)
        return t.Cases(((same, variable),), outer(indices, usual) if outer else usual())

    inner = body(context.holding(meaning, stand))
    if meaning.body is not None and not met:
        raise unsupported(
            f"what is differentiated is not written in terms of {written}", written.start
        )
    if subscripts and inner.shape.axes:

        def by_entry(*indices: t.Expr) -> t.Expr:
            return entry(
                context, t.Derivative(variable, t.Entry(inner, indices), point), subscripts
            )

        return context.algebra.table(inner.shape, by_entry)
    value = _node(variable, inner, point)
    if subscripts:
        return entry(context, value, subscripts)
    return transpose(value) if use.rest and not inner.shape.axes else value


def _is_positive(symbol: t.Symbol | None) -> bool:
    """Then its square determines it, and a derivative may be taken by that."""
    least = constant(symbol.domain.lower) if symbol and symbol.domain.lower else None
    return bool(symbol and least is not None and least >= 0 and (least or symbol.domain.lower_open))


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
    inner, values = context, {}
    for item in under.listed("items")[::2]:
        parts = item.listed("relation")
        name = as_name(parts[0])
        if name is None or len(parts) != 3 or parts[1].text != "=":
            raise unsupported("this bar is not read: write |_{x = a}", item.start)
        value, known = context.read(parts[2]), context.scope.find(fixed_pattern(name))
        if known and known.value:
            value = context.algebra.compare("=", known.value, value).right  # type: ignore[attr-defined]
        inner, variable = variable_for(inner, name, Kind(value.shape))
        values[variable] = value
    result = t.substitute(inner.read(joined("product", row[start:place])), values)
    if start == 0 and place == len(row) - 1:
        return result
    marker = Syntax("name", f"|{row[place].start}", (), row[start].start, row[place].end)
    others = [*row[:start], marker, *row[place + 1 :]]
    return context.binding(fixed_pattern(marker), result).read(joined("product", others))
