"""Derivatives, in each of their spellings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from derivations.checker.elaborate.dependence import (
    along_one_curve,
    followed,
    implicit,
    value_names,
)
from derivations.checker.elaborate.differentials import (
    awaits_operand,
    is_total,
    leibniz,
    variables_of,
)
from derivations.checker.elaborate.marks import (
    derivative_order,
    entry,
    index_in,
    is_transposition,
    marked,
    primes_of,
)
from derivations.checker.elaborate.names import (
    Application,
    application,
    indices_of,
    named_value,
    value_use,
)
from derivations.checker.elaborate.patterns import (
    Pattern,
    as_name,
    fixed_pattern,
    marks_of,
    square_root,
)
from derivations.checker.elaborate.readings import Fork
from derivations.checker.elaborate.redefined import meant
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.elaborate.standard import FUNCTIONS
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.signs import GRADIENT, JACOBIAN
from derivations.checker.syntax.spellings import CONSTANT_LETTERS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import connect, transpose
from derivations.checker.tree.errors import ambiguous, undeclared, unsupported
from derivations.checker.tree.sizes import constant, describe, difference, is_whole

Body = Callable[[Context], t.Expr]
_LAYOUTS = (
    "with gradients as columns and a Jacobian's rows from its numerator",
    r"in the numerator layout (write $\partial x^T$ below)",
    r"in the denominator layout (write $\nabla$, and transpose the numerator of a Jacobian)",
)
_CURVE = Fork(("with the other names constant", "with them depending on each other (use :=)"))
_SECOND = Fork((r"with $\nabla^2$ as the Hessian", "with it as the Laplacian"), "customary")


def derivative(context: Context, head: Syntax, operand: Row) -> t.Expr:
    value = _derivative(context, head, operand)
    is_second = head.name == r"\nabla" and derivative_order(head.script("sup")) == 2
    if is_second and len(value.shape.axes) == 2:
        rule = _SECOND.rule if _SECOND in (context.choices or ()) else "fallback"
        if context.fork(*_SECOND.ways, rule=rule):
            return FUNCTIONS["tr"](context.algebra, value)
    return value


def may_be_harmonic(context: Context) -> None:
    r"""Elsewhere shapes tell a Hessian from a Laplacian, but a bare 0 fits both."""
    context.fork(*_SECOND.ways, rule=_SECOND.rule)


def _derivative(context: Context, head: Syntax, operand: Row) -> t.Expr:
    variables, parts = variables_of(head), leibniz(head.base)
    if not variables:
        return _gradient(context, head, operand)
    named = context.scope.find(Pattern("d"))
    if is_total(head) and not awaits_operand(head) and named and not is_whole(named.value or t.ONE):
        context.doubt("as a derivative", "as a quotient (use another letter than $d$)")
    if parts and parts[0][1:] and operand:
        return _at_point(context, variables, parts[0][1], operand[0])
    return _by_all(context, head, variables, operand or (parts[0][1:] if parts else ()))


def varies(context: Context, variables: list[Syntax], factors: Row) -> bool:
    probe = context.probing()
    probe.read(joined("product", factors))
    uses = [value_use(context, as_name(variable) or variable) for variable in variables]
    return any(use is None or use.meaning in probe.work.used for use in uses)


def _gradient(context: Context, head: Syntax, operand: Row) -> t.Expr:
    r"""\nabla f(a): of f by its argument, at a."""
    name, point = operand[0], next(iter(operand[1:]), None)
    call = application(context, name, point) if name.name else None
    if call and _has_coordinates(call) and not head.scripts:
        context.doubt("by all its arguments", r"by one of them (write $\nabla_x$)")
        slopes = [_by_argument(context, call, k, 1) for k in range(len(call.arguments))]
        if not any(slope.shape.axes for slope in slopes):
            return marked(context, context.algebra.blocks([[s] for s in slopes]), call.use.rest)
    if call is None or len(call.arguments) - len(call.use.indices) != 1:
        raise unsupported(r"this gradient needs its variable: write \nabla_x", head.start)
    value = _by_argument(context, call, 0, derivative_order(head.script("sup")))
    return marked(context, value, call.use.rest)


def _has_coordinates(call: Application) -> bool:
    names = [formal.latex if formal else "" for formal in call.formals]
    return not call.use.indices and names in (["x", "y"], ["x", "y", "z"], ["x_1", "x_2"])


def _at_point(context: Context, variables: list[Syntax], name: Syntax, point: Syntax) -> t.Expr:
    r"""\frac{\partial f}{\partial x}(a, b)"""
    call = application(context, name, point)
    formals = [formal and formal.latex for formal in call.formals] if call else []
    wanted = None if formals == [None] else str(variables[0])
    if call is None or call.use.rest or len(set(variables)) > 1 or wanted not in formals:
        raise unsupported(r"this derivative at a point is not read: write |_{x = a}", point.start)
    value = _by_argument(context, call, formals.index(wanted), len(variables))
    return _laid_out(context, value, True) if len(variables) == 1 else value


def primed(context: Context, call: Application) -> t.Expr:
    """A function's value, or that of the derivative which its primes or its ^{(2)} ask for."""
    order, others = primes_of(call.use.rest)
    if any(str(mark.syntax) == "- 1" for mark in others):
        raise ambiguous("a function to the power -1", None, "define its inverse by name")
    if not order:
        value = call.apply(call.arguments)
        if [m.syntax.text for m in others] == ["2"] and len(call.arguments) == 1 and call.bracketed:
            if context.fork("as $f(x)^2$", "as $f(f(x))$", rule="customary"):
                return call.apply([value])
        return marked(context, value, others)
    if len(call.arguments) - len(call.use.indices) != 1:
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
    if [len(shape.axes) for shape in shapes] == [1, 1] and shapes[0].columns and shapes[1].rows:
        return transpose(t.Derivative(variable, transpose(body), point))
    if all(shape.axes for shape in shapes) and any(shape.columns for shape in shapes):
        raise unsupported("the derivative of {} by {} is not read".format(*map(describe, shapes)))
    return t.Derivative(variable, body, point)


def _laid_out(context: Context, value: t.Expr, is_fraction: bool) -> t.Expr:
    r"""Books differ on a Jacobian, and on a scalar's ∂/∂x. All agree that \nabla is a column."""
    if (
        not isinstance(value, t.Derivative)
        or value.variable.shape.columns
        or not value.variable.shape.rows
    ):
        return value
    turned = 2 if value.body.shape.axes else 1 if is_fraction else None
    if turned and (own := meant(context, (GRADIENT, JACOBIAN)[turned - 1], lambda: [value])):
        return own
    is_turned = turned and context.fork(*_LAYOUTS, rule="customary") == turned
    return transpose(value) if is_turned else value


def _by_all(context: Context, head: Syntax, variables: list[Syntax], operand: Row) -> t.Expr:
    def nested(inner: Context, remaining: list[Syntax]) -> t.Expr:
        if not remaining:
            return inner.read(joined("product", operand))
        return _by(
            inner, remaining[0], lambda deeper: nested(deeper, remaining[1:]), is_total(head)
        )

    turned = [any(map(is_transposition, marks_of(each.scripts))) for each in variables]
    # Of the Hessian's ∂θ ∂θ^T, the transposed one is applied last.
    ordered = variables[::-1] if turned[1:] == [True] else variables
    value = _at_other_point(context, variables, operand) or nested(context, ordered)
    if len(variables) == 1 and isinstance(value, t.Derivative):
        if value.variable not in value_names(value.body):
            _doubt_constant(context, head, operand, value.body)
    if not is_total(head) and _is_passed_twice(context, variables[0], operand):
        context.doubt("through every argument", "by one argument (use another letter there)")
    is_mixed = len(value.shape.axes) == len(set(variables)) == 2  # ∂x ∂y is a Jacobian too
    if any(turned) or (variables[1:] and not is_mixed):
        return value
    return _laid_out(context, value, head.name != r"\nabla")


def _is_passed_twice(context: Context, variable: Syntax, operand: Row) -> bool:
    """As in f(x, x) and f(x, y(x))."""
    listed = operand[1].inside("( )") if len(operand) == 2 else None
    items = listed.listed("items") if listed and context.is_function(operand[0]) else ()
    return variable in items and sum(item.mentions(variable.name) for item in items) > 1


def _doubt_constant(context: Context, head: Syntax, operand: Row, body: t.Expr) -> None:
    """Who writes dy/dx may mean y to depend on x, though no given says so.

    Then a chain rule, right or wrong, would be proved as 0 = 0.
    """
    if all(is_whole(name) or name.name in CONSTANT_LETTERS for name in value_names(body)):
        return
    written = f"{head} {joined('product', operand)}" if awaits_operand(head) else head.base
    zero, other = f"as ${written} = 0$", "with a dependence that no given states (use :=)"
    earlier = [f for f in context.choices or () if f.ways[0].endswith("= 0$") and f.ways[0] != zero]
    is_lone = isinstance(body, t.Symbol | t.Member | t.Entry)
    if is_lone or any(other in fork.ways for fork in earlier):
        context.doubt(zero, other)
        if earlier or is_total(head):
            context.fork(*_CURVE.ways)
    else:
        context.fork(zero)  # no doubt by itself, but beside a lone name it is one


def _at_other_point(context: Context, variables: list[Syntax], operand: Row) -> t.Expr | None:
    r"""\nabla_\theta J(a), where a does not hold θ, is J's gradient at a."""
    if len(operand) != 2 or not operand[0].name or operand[1].kind != "group":
        return None
    call = application(context, operand[0], operand[1])
    name = as_name(variables[0])
    if call is None or name is None or call.use.rest or len(set(variables)) > 1:
        return None
    use = value_use(context, name)
    if use and varies(context, variables, operand):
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


def _by(context: Context, written: Syntax, body: Body, total: bool) -> t.Expr:
    name = as_name(written.inside("( )") or written)
    use = value_use(context, name) if name else None
    if name and use is None:
        raise undeclared(str(name), written.start)
    root = square_root(name) if name and use and use.rest else None
    if root and use and _is_positive(use.meaning.symbol):
        at = context.read(root)
        if not at.shape.axes:
            return context.algebra.divide(_by(context, root, body, total), t.Add((at, at)))
    if use is None or any(m.slot != "_" and not is_transposition(m) for m in use.rest):
        raise unsupported(f"a derivative by {written} needs it to have a name", written.start)
    subscripts = [mark.syntax for mark in use.rest if mark.slot == "_"]
    meaning, chosen = use.meaning, indices_of(context, use)
    point = named_value(context, use, chosen)
    variable = context.algebra.symbol(meaning.pattern.latex, point.shape)
    met = []

    def replacement(indices: tuple[t.Expr, ...], usual: Callable[[], t.Expr]) -> t.Expr:
        met.append(indices)
        if use.as_table:
            return t.Entry(variable, indices)
        if indices == chosen:
            return variable
        same = connect("and", [t.Compare("=", *pair) for pair in zip(indices, chosen, strict=True)])
        outer = context.held.get(meaning)
        return t.Cases(((same, variable),), outer(indices, usual) if outer else usual())

    holding = context.holding(meaning, replacement)
    is_one_number = bool(subscripts or not point.shape.axes)
    inner = usual_body = body(holding)
    if total and meaning.symbol and not context.held:
        inner = implicit(context, meaning.symbol, variable, inner)
    if inner is usual_body:
        place = [index_in(context, each, None) for each in subscripts if each.kind == "number"]
        is_indirect = _has_only_others(inner, variable, place or chosen, met if chosen else [])
        inner = followed(holding, meaning, variable, inner, total and is_one_number or is_indirect)
    if (context.choices or {}).get(_CURVE):
        if context.held or meaning.symbol is None or variable.shape.axes:
            raise unsupported("how these names depend on each other is not said")
        inner = along_one_curve(meaning.symbol, variable, inner)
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


def _has_only_others(
    body: t.Expr, variable: t.Symbol, place: Sequence[t.Expr], members: Sequence[Sequence[t.Expr]]
) -> bool:
    """As ∂p_2/∂p_1 has only other entries of p. Then it asks how they move with this one."""
    uses = [node for node in t.walk(body) if variable in t.children(node)]
    entries = [node.indices for node in uses if isinstance(node, t.Entry)]
    found = members or (entries if len(entries) == len(uses) else [])
    return bool(place and found) and all(any(map(difference, each, place)) for each in found)


def _is_positive(symbol: t.Symbol | None) -> bool:
    """Then its square determines it, and a derivative may be taken by that."""
    least = constant(symbol.domain.lower) if symbol and symbol.domain.lower else None
    return bool(symbol and least is not None and least >= 0 and (least or symbol.domain.lower_open))
