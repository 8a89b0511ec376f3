"""Finds what a written name means, and writes definitions out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from derivations.checker.elaborate.dependence import followed
from derivations.checker.elaborate.marks import index_in, marked
from derivations.checker.elaborate.patterns import (
    Mark,
    Pattern,
    holders,
    is_decoration,
    marks_of,
    separators_of,
    split_argument,
)
from derivations.checker.elaborate.remembering import remembered
from derivations.checker.elaborate.scope import Context, Meaning
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import Kind, Unreadable, ambiguous, unsupported
from derivations.checker.tree.sizes import (
    describe,
    difference,
    fits,
    is_open,
    is_whole,
    length,
    misfit,
    open_axis,
    same_shape,
)


@dataclass(frozen=True)
class Use:
    meaning: Meaning
    indices: list[Syntax]  # what stands for its formal marks
    rest: list[Mark]
    as_table: bool = False  # X, where X_{ij} is what was defined


def uses_of(context: Context, factor: Syntax) -> list[Use]:
    """The best first: the most marks matched, then the most of them fixed, then the latest."""
    marks, found = marks_of(factor.scripts), []
    written = {mark.syntax for mark in marks}
    for meaning in context.scope.named(factor.name):
        if meaning.pattern.required <= written and (match := meaning.pattern.match(marks)):
            found.append(Use(meaning, *match))
    return sorted(found, key=lambda use: (len(use.rest), len(use.indices)))


def value_use(context: Context, factor: Syntax) -> Use | None:
    own = [use for use in uses_of(context, factor) if not use.meaning.is_function]
    marks = marks_of(factor.scripts)
    for use in own:
        if _takes_rest(use):
            return use
    for meaning in context.scope.named(factor.name):
        if _is_entrywise(meaning) and not any(mark.slot in ("_", "( )", "[ ]") for mark in marks):
            return Use(meaning, [], marks, as_table=True)
    for base in [factor.name, *holders(factor.name)] if factor.script("sub") else ():
        for meaning in context.scope.named(base):
            if _is_entrywise(meaning) and (base != factor.name or not meaning.pattern.match(marks)):
                return Use(meaning, [], marks, as_table=True)
            match = not meaning.is_function and meaning.pattern.match(marks)
            if match and _takes_rest(use := Use(meaning, *match)):
                if any(mark.slot == "_" for mark in use.rest):
                    return use
    return None


def _takes_rest(use: Use) -> bool:
    value, slots = use.meaning.value, {mark.slot for mark in use.rest}
    if any(mark.syntax.text == "*" for mark in use.rest):
        return False
    if slots & {"( )", "[ ]"}:  # x^{(i)} is a name of its own; a^{(n - 1)} is a power
        bracketed = [mark.syntax for mark in use.rest if mark.slot in ("( )", "[ ]")]
        if any(each.kind in ("name", "number") for each in bracketed):
            return False
    return "_" not in slots or value is None or bool(value.shape.axes)


def _is_entrywise(meaning: Meaning) -> bool:
    marks = meaning.pattern.marks
    open_marks = all(m.slot == "_" and (m.formal or m.syntax.text == ":") for m in marks)
    if meaning.body is None or meaning.is_function or not open_marks or len(marks) not in (1, 2):
        return False
    slices = sum(not mark.formal for mark in marks)
    return meaning.value is None or len(meaning.value.shape.axes) == slices


def indices_of(context: Context, use: Use) -> tuple[t.Expr, ...]:
    if use.meaning.is_function:
        return tuple(context.read(each) for each in use.indices)
    ranges = use.meaning.ranges or [None] * len(use.indices)
    return tuple(index_in(context, s, axis) for s, axis in zip(use.indices, ranges, strict=True))


def _note_use(context: Context, meaning: Meaning) -> None:
    """A fixed mark must not look like one that varies: Q_z in a sum over z, or σ^2 beside σ."""
    context.work.used.add(meaning)
    pattern = meaning.pattern
    for mark in pattern.marks if meaning.given else ():
        letters = list(mark.syntax.letters())
        found = [] if mark.formal else [context.scope.find(Pattern(each)) for each in letters]
        for bound in (each for each in found if each and each.given is None):
            if bound.varies or (bound.value and is_whole(bound.value)):
                letter = bound.pattern.base
                advice = f"declare {letter} as an index first, or use another letter for it"
                raise ambiguous(f"the {letter} of {pattern.latex}", None, advice)
        if mark.slot == "^" and not is_decoration(mark):
            others = tuple(each for each in pattern.marks if each is not mark)
            root = context.scope.find(replace(pattern, marks=others))
            exponents = [each.symbol for each in found if each and each.symbol]
            is_real = any(not each.shape.axes and not each.domain.integer for each in exponents)
            if is_real or (root and (root.body is None or letters)):
                raise ambiguous(pattern.latex, None, "give the power a letter of its own")


def named_value(context: Context, use: Use, indices: tuple[t.Expr, ...]) -> t.Expr:
    """The name itself, before any marks that are left over."""
    meaning = use.meaning
    _note_use(context, meaning)
    if use.as_table:
        return _table(context, meaning)

    def usual() -> t.Expr:
        if meaning.body is not None:
            bound = dict(zip(meaning.pattern.formals, indices, strict=True))
            return t.Named(_label(meaning.pattern, use), _written_out(context, meaning, bound))
        assert meaning.value is not None
        if (symbol := meaning.symbol) is None:
            return meaning.value
        name = t.Member(symbol, indices) if indices else symbol
        return t.Draw(name, context.outcome) if symbol.random else name

    return context.held[meaning](indices, usual) if meaning in context.held else usual()


def value_of(context: Context, use: Use) -> t.Expr:
    return marked(context, named_value(context, use, indices_of(context, use)), use.rest)


def _label(pattern: Pattern, use: Use) -> str:
    actual = iter(use.indices)
    slots: dict[str, list[str]] = {}
    for mark in pattern.marks:
        slots.setdefault(mark.slot, []).append(
            str(next(actual, mark.syntax) if mark.formal else mark.syntax)
        )
    forms = {"_": "_{%s}", "^": "^{%s}", "( )": "^{(%s)}", "[ ]": "^{[%s]}"}
    return pattern.base + "".join(forms.get(s, "%s") % ",".join(m) for s, m in slots.items())


def _written_out(context: Context, meaning: Meaning, bound: dict[Pattern, t.Expr]) -> t.Expr:
    read = partial(_read_body, meaning, bound)
    return remembered(context, meaning, list(bound.values()), read)


def _read_body(meaning: Meaning, bound: dict[Pattern, t.Expr], context: Context) -> t.Expr:
    assert meaning.body is not None and meaning.closure is not None
    scope = meaning.closure.shadowed(*(Meaning(name, value) for name, value in bound.items()))
    inner, body = replace(context, scope=scope, calling=frozenset()), meaning.body
    for name, argument in bound.items():
        if (outer := meaning.closure.find(name)) in meaning.uses:
            inner = inner.shadowing(outer, argument, not body.mentions(name.base))
    try:
        if meaning.failure:
            raise meaning.failure.with_traceback(None)
        value = inner.read(body)
        for name, argument in bound.items():
            if not body.mentions(name.base) and (outer := meaning.closure.find(name)):
                value = _at(inner, outer, value, argument)
    except Unreadable as error:
        if error.kind == "limit":
            raise Unreadable("limit", error.message) from None
        kind: Kind = "undeclared" if error.kind == "undeclared" else "unsupported"
        where = "" if error.message.startswith("in ") else f"in {meaning.pattern.latex}, "
        failure = Unreadable(kind, where + error.message, None, error.name)
        failure.misfit = error.misfit
        raise failure from None
    return (
        _renumbered(value, meaning.form) if meaning.form and not meaning.pattern.formals else value
    )


def _at(context: Context, outer: Meaning, body: t.Expr, argument: t.Expr) -> t.Expr:
    """L(w) := z^2 depends on w if a given ties z to it."""
    if outer.symbol is None or outer.symbol.shape != argument.shape or outer.symbol == argument:
        return body
    variable = context.algebra.symbol(outer.symbol.name, argument.shape)
    moved = followed(context, outer, variable, body, True)
    return body if moved is body else t.substitute(moved, {variable: argument})


def _renumbered(value: t.Expr, form: t.Shape) -> t.Expr:
    """A stack takes the numbering that was declared for its name."""
    stack = t.unnamed(value)
    if isinstance(stack, t.Blocks) and len(stack.form.axes) == len(form.axes):
        pairs = zip(stack.form.axes, form.axes, strict=True)
        if all(difference(length(own), length(other)) == 0 for own, other in pairs):
            return replace(stack, form=form)
    return value


def _table(context: Context, meaning: Meaning) -> t.Expr:
    marks, base = meaning.pattern.marks, meaning.pattern.base
    assert meaning.closure is not None
    declared = meaning.form.axes if meaning.form else ()
    axes = (
        declared
        if len(declared) == len(marks)
        else [open_axis(f"the size of {base}") for _ in marks]
    )
    shape = meaning.form if meaning.form and axes is declared else t.Shape(*axes)

    def entry(*indices: t.Expr) -> t.Expr:
        chosen = tuple(index for index, mark in zip(indices, marks, strict=True) if mark.formal)
        value = t.unnamed(named_value(context, Use(meaning, [], []), chosen))
        along = [n for n, mark in enumerate(marks) if not mark.formal]
        if len(value.shape.axes) != len(along) or (
            along and not fits(axes[along[0]], *value.shape.axes)
        ):
            raise unsupported(f"{base} has no meaning without its indices")
        return t.Entry(value, (indices[along[0]],)) if along else value

    table = context.algebra.table(shape, entry)
    for mark, axis in zip(marks, axes, strict=True):
        if (stated := stated_range(context.within(meaning.closure), mark.syntax.text)) and is_open(
            axis
        ):
            fits(axis, stated)
    return t.Named(base, table)


def stated_range(context: Context, letter: str) -> t.Axis | None:
    meaning = context.scope.find(Pattern(letter))
    symbol = meaning.symbol if meaning else None
    if symbol and symbol.domain.integer and symbol.domain.lower and symbol.domain.upper:
        return t.axis_of(symbol)
    return None


@dataclass(frozen=True)
class Application:
    """A function, and what it is applied to."""

    use: Use
    arguments: list[t.Expr]
    apply: Callable[[Sequence[t.Expr]], t.Expr]
    formals: list[Pattern | None]
    bracketed: bool


def application(context: Context, factor: Syntax, following: Syntax | None) -> Application | None:
    functions = [use for use in uses_of(context, factor) if use.meaning.is_function]
    if not functions:
        return None
    listed = following.base.inside("( )", "[ ]") if following else None
    if listed is None:
        return _bare_application(context, factor, functions)
    items = listed.listed("items")
    use = _chosen(functions, items, factor)
    if use is None:
        return None
    inner = replace(context, calling=context.calling | {factor.name})
    values = [inner.read(split_argument(item)[1]) for item in items[::2]]
    return _applied(context, use, values, f"{_label(use.meaning.pattern, use)}({listed})", True)


def _bare_application(context: Context, factor: Syntax, functions: list[Use]) -> Application | None:
    """J alone is J(θ), at the θ in scope."""
    if value_use(context, factor) is not None:
        return None
    use = functions[0]
    names = [argument.name for argument in use.meaning.pattern.arguments]
    found = [context.scope.find(name) for name in names if name]
    if factor.name in context.calling or len(functions) > 1 or not found or not all(found):
        raise unsupported(f"{factor.name} is a function, and has no argument here", factor.start)
    values = [named_value(context, Use(meaning, [], []), ()) for meaning in filter(None, found)]
    return _applied(context, use, values, use.meaning.pattern.latex, False)


def _chosen(functions: list[Use], items: Sequence[Syntax], factor: Syntax) -> Use | None:
    written = [split_argument(item) for item in items[::2]]
    names = [(label or value).name for label, value in written]
    ranked = []
    for use in functions:
        pattern, symbol = use.meaning.pattern, use.meaning.symbol
        if symbol and len(symbol.parameters) == len(written):
            return use
        if symbol or pattern.separators != separators_of(items):
            continue
        pairs = list(zip(pattern.arguments, written, strict=True))
        if any(argument.fixed not in (None, value) for argument, (_, value) in pairs):
            continue
        formals = [argument.name.base if argument.name else "" for argument in pattern.arguments]
        moved = [n != own and n in formals for n, own in zip(names, formals, strict=True)]
        if not (pattern.by_name and any(moved)):
            alike = sum(map(str.__eq__, names, formals)) * pattern.by_name
            fixed = sum(argument.fixed is not None for argument in pattern.arguments)
            ranked.append(((-len(use.rest), alike, fixed, -len(use.indices)), use))
    best = [use for rank, use in ranked if rank == max(rank for rank, _ in ranked)]
    if len(best) > 1 and best[0].meaning.pattern.key != best[1].meaning.pattern.key:
        raise ambiguous(f"this {factor.name}", factor.start, "give each function its own name")
    return best[0] if best else None


def _applied(
    context: Context, use: Use, values: list[t.Expr], label: str, bracketed: bool
) -> Application:
    meaning = use.meaning
    _note_use(context, meaning)
    if symbol := meaning.symbol:
        formals: list[Pattern | None] = [None] * len(values)
        return Application(use, values, lambda xs: _call(context, symbol, xs), formals, bracketed)
    names = [*(a.name for a in meaning.pattern.arguments if a.name), *meaning.pattern.formals]

    def direct(*arguments: t.Expr) -> t.Expr:
        return _written_out(context, meaning, dict(zip(names, arguments, strict=True)))

    def apply(arguments: Sequence[t.Expr]) -> t.Expr:
        assert meaning.closure is not None
        if len(arguments) > 1 or not arguments[0].shape.axes:
            return t.Named(label, direct(*arguments))
        usual = meaning.closure.find(names[0])
        takes_scalar = usual and usual.value and not usual.value.shape.axes
        try:
            value = direct(*arguments)
            if not (takes_scalar and len(value.shape.axes) == 2):
                return t.Named(label, value)
        except Unreadable as error:
            if error.kind != "unsupported" or (usual and not takes_scalar):
                raise
        return t.Named(label, context.algebra.entrywise(lambda x: _one(direct(x)), *arguments))

    return Application(use, [*values, *indices_of(context, use)], apply, list(names), bracketed)


def _one(value: t.Expr) -> t.Expr:
    if value.shape.axes:
        raise unsupported(f"a function that gives {describe(value.shape)} cannot act entrywise")
    return value


def _call(context: Context, function: t.Symbol, arguments: Sequence[t.Expr]) -> t.Expr:
    if function.parameters == (t.SCALAR,) and not function.form.axes:
        return context.algebra.entrywise(lambda x: t.Call(function, (x,)), *arguments)
    pairs = list(zip(arguments, function.parameters, strict=True))
    shaped = tuple(context.algebra.shaped(argument, shape) for argument, shape in pairs)
    for argument, shape in zip(shaped, function.parameters, strict=True):
        if not same_shape(argument.shape, shape):
            raise misfit("a function of {} is given {}", shape, argument.shape)
    return t.Call(function, shaped)
