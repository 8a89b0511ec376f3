r"""What stands after \sim: a named law, or a density that the page defines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.elaborate.names import value_use
from derivations.checker.elaborate.scope import Context, Meaning
from derivations.checker.elaborate.sets import counted
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import OUTCOME, draws
from derivations.checker.tree.constructors import scalar, square, whole
from derivations.checker.tree.densities import BY_WORD, LAWS
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.sizes import describe, misfit, number, same_shape

_LETTERS = {
    r"\Gamma": "gamma",
    "B": "binomial",
    r"\mathcal{B}": "binomial",
    r"\mathcal{P}": "poisson",
}
_HALF = t.Divide(t.ONE, number(2))


def _key(factor: Syntax) -> str:
    word = word_of(factor.name).lower() or factor.name
    return "" if factor.scripts else BY_WORD.get(word) or _LETTERS.get(word, "")


def _density(context: Context, factor: Syntax) -> Meaning | None:
    named = [each for each in context.scope.named(factor.name) if each.is_function]
    is_plain = len(named) == 1 and len(named[0].pattern.arguments) == 1
    return named[0] if is_plain and named[0].body is not None else None


def is_law(context: Context, syntax: Syntax) -> bool:
    head, *rest = syntax.listed("product")
    if rest[1:] or (rest and rest[0].kind != "group"):
        return False
    if context.is_function(head) and context.scope.named(head.name):
        return _density(context, head) is not None
    return head.name == r"\chi" or bool(rest and _key(head))


def parameters_in(syntax: Syntax) -> tuple[str, Sequence[Syntax]]:
    head, *rest = syntax.listed("product")
    items = rest[0].parts[0].listed("items") if rest and _key(head) else ()
    return (
        (_key(head), items[::2])
        if {each.text for each in items[1::2]} <= {","} and items
        else ("", ())
    )


def law_in(context: Context, syntax: Syntax, shape: t.Shape | None = None) -> t.Law:
    """`shape` is that of what is drawn, where the page has told it."""
    head, *rest = syntax.listed("product")
    if meaning := _density(context, head):
        return _of_density(context, head, meaning)
    inside = rest[0].parts[0] if rest else head.script("sub")
    if inside is None:
        raise unsupported(f"{syntax} needs its parameters", syntax.start)
    if head.name == r"\chi" and str(head.script("sup")) == "2":
        if rest and head.script("sub"):
            raise unsupported(r"a noncentral \chi^2 law is not read", syntax.start)
        freedom = scalar(context.read(inside), "the degrees of freedom")
        return t.Law("gamma", (t.Multiply(_HALF, freedom), _HALF))
    key, items = _key(head), inside.listed("items")
    if key == "uniform" and (listed := _listed(context, rest[0])):
        return listed
    if key == "uniform" and inside.text in ("[ ]", "( )"):
        items = inside.parts[0].listed("items")
    if items[1:] and items[1].text in (";", r"\mid") and items[0].name:
        items = items[2:]  # N(x; μ, Σ)
    if not key or any(each.text != "," for each in items[1::2]):
        raise unsupported(f"{syntax} is not a law that the checker reads", syntax.start)
    values = [context.read(each) for each in items[::2]]
    key = "bernoulli" if head.name in _LETTERS and key == "binomial" and not values[1:] else key
    if len(values) != LAWS[key].parameters:
        raise unsupported(f"a {key} law has {LAWS[key].parameters} parameters", syntax.start)
    law = t.Law(key, _checked(context, key, values, items[-1], shape))
    if shape is not None and not same_shape(shape, shape_of(law)):
        raise misfit("{} cannot have the law of {}", shape, shape_of(law))
    return law


def _listed(context: Context, group: Syntax) -> t.Law | None:
    r"""Uniform on \{1, \dots, n\} is categorical."""
    inner = group if group.text == r"\{ \}" else group.parts[0]
    items = inner.parts[0].listed("items")[::2] if inner.text == r"\{ \}" else ()
    if not items:
        return None
    domain = counted(context, items) if inner.mentions(r"\dots") else t.REALS
    if domain.lower is None or domain.upper is None:
        raise unsupported(r"a uniform law on a set is read for \{1, \dots, n\}", group.start)
    axis = t.Axis(domain.lower, domain.upper)
    size = t.Add((axis.last, t.Negate(axis.first), t.ONE))
    weights = context.algebra.table(t.Shape(axis), lambda _: t.Divide(t.ONE, size))
    return t.Law("categorical", (weights,))


def _checked(
    context: Context, key: str, values: list[t.Expr], last: Syntax, shape: t.Shape | None
) -> tuple[t.Expr, ...]:
    if key == "normal" and values[1].shape.axes:
        column = t.Shape(square(values[1], "a covariance"))
        mean = context.algebra.shaped(values[0], column)
        if not same_shape(mean.shape, column):
            raise misfit(
                "{} cannot be the mean where the covariance is {}", mean.shape, values[1].shape
            )
        return mean, values[1]
    if key == "categorical":
        LAWS[key].support(*values)
        return tuple(values)
    for each in values:
        if each.shape.axes or (shape and shape.axes and key == "normal"):
            advice = r": write a covariance such as \sigma^2 I" * (key == "normal")
            raise unsupported(f"a {key} law takes numbers here, not {describe(each.shape)}{advice}")
    if key == "binomial":
        whole(values[0], "the number of trials")
    if key in ("gamma", "exponential") and last.name == r"\theta":
        ways = (
            r"with $\theta$ as the rate (use another letter)",
            r"as the scale (write $1/\theta$)",
        )
        if context.fork(*ways):
            values[-1] = t.Divide(t.ONE, values[-1])
    return tuple(values)


def _of_density(context: Context, head: Syntax, meaning: Meaning) -> t.Law:
    """It is 0 wherever its argument was not declared to lie, or its definition does not reach."""
    name = meaning.pattern.arguments[0].name
    usual = meaning.closure.find(name) if meaning.closure and name else None
    domain = usual.symbol.domain if usual and usual.symbol else t.REALS
    if usual and usual.value and usual.value.shape.axes or domain.values:
        raise unsupported("only the density of one real or whole number is read", head.start)
    variable = context.algebra.symbol(name.latex if name else "x", domain=domain)
    inner, argument = context.naming(variable, head)
    body = scalar(inner.read(joined("product", [head, bracketed(argument)])), "a density")
    if isinstance(cases := t.unnamed(body), t.Cases):
        body = replace(cases, otherwise=cases.otherwise or t.ZERO)
        if len(cases.branches) == 1 and body.otherwise == t.ZERO:
            (condition, value), *_ = cases.branches
            if narrowed := _narrowed(variable, condition):
                variable, body = narrowed, t.substitute(value, {variable: narrowed})
    return t.Law("density", (body,), variable)


def _narrowed(variable: t.Symbol, condition: t.Statement) -> t.Symbol | None:
    """The variable, with the bounds that the condition sets, if it does no more than that."""
    domain = variable.domain
    is_both = isinstance(condition, t.Connect) and condition.connective == "and"
    for part in t.children(condition) if is_both else [condition]:
        if not isinstance(part, t.Compare) or part.relation not in ("<", "<=", ">", ">="):
            return None
        low, high = (part.left, part.right)[:: 1 if "<" in part.relation else -1]
        if high == variable and domain.lower is None and variable not in t.free_symbols(low):
            domain = replace(domain, lower=low, lower_open=True)
        elif low == variable and domain.upper is None and variable not in t.free_symbols(high):
            domain = replace(domain, upper=high, upper_open=True)
        else:
            return None
    return None if domain.integer else replace(variable, domain=domain)


def shape_of(law: t.Law) -> t.Shape:
    return law.parameters[0].shape if law.key == "normal" else t.SCALAR


def support_of(law: t.Law) -> t.Domain:
    """Without ends that are themselves random, or that a continuous law never reaches."""
    if law.key == "bernoulli":
        return t.Domain(values=(t.ZERO.value, t.ONE.value))
    domain = law.variable.domain if law.variable else LAWS[law.key].support(*law.parameters)
    lower, upper = (
        end if end and not draws(OUTCOME, end) else None for end in (domain.lower, domain.upper)
    )
    is_open = not domain.integer
    return replace(
        domain,
        lower=lower,
        upper=upper,
        lower_open=bool(lower) and (is_open or domain.lower_open),
        upper_open=bool(upper) and (is_open or domain.upper_open),
    )


def is_random(context: Context, syntax: Syntax) -> bool:
    """Whether a name in it is random, or is defined by one that is."""
    uses = (value_use(context, part) for part in syntax.walk() if part.name)
    meanings = [each for use in uses if use for each in (use.meaning, *use.meaning.uses)]
    return any(each.symbol and each.symbol.random for each in meanings)


def distributed(context: Context, left: Syntax, right: Syntax) -> t.Statement:
    r"""`value \mid given \sim law`"""
    items = left.listed("items")
    if items[1:] and items[1].text != r"\mid":
        raise unsupported("a law is claimed of one thing at a time", left.start)
    value = context.read(items[0])
    law = law_in(context, right, value.shape)
    known = [context.read(each) for each in items[2::2]]
    given = draws(OUTCOME, *known, law)
    if any(draws(OUTCOME, each) and not isinstance(each, t.Draw) for each in known):
        raise unsupported("after this bar, only names that are declared random are read")
    outcome = context.algebra.symbol(OUTCOME.name)
    return t.substitute(t.Distributed(OUTCOME, value, law, tuple(given)), {OUTCOME: outcome})
