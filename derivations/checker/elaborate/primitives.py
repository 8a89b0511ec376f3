r"""An equation between indefinite integrals says that its sides have the same derivative."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from derivations.checker.elaborate.binders import variable_for
from derivations.checker.elaborate.dependence import followed, value_names
from derivations.checker.elaborate.patterns import Pattern, fixed_pattern
from derivations.checker.elaborate.readings import forked
from derivations.checker.elaborate.scope import Context
from derivations.checker.elaborate.sets import Kind
from derivations.checker.syntax.chains import Link
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.runs import Tokens
from derivations.checker.syntax.spellings import word_of
from derivations.checker.syntax.tokens import tokens_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import scalar
from derivations.checker.tree.errors import Unreadable, unsupported

_INTEGRAL = r"\int"
# Beside these, an integral without bounds is one over all values.
_OF_LAWS = {"p", "q", "P", r"\mid", r"\sum", r"\mathbb{E}", r"\mathcal{N}"}
_AFTER_A_SIDE = {"RELATION", "ARROW", "ROW", "CELL", "GAP", "STOP", "SEPARATOR", "PROSE", "IF"}


def stated(context: Context, link: Link) -> t.Statement | None:
    """None unless the link's chain is about indefinite integrals."""
    sources = dict.fromkeys(side.formula.latex for side in (link.left, link.right))
    if link.relation.text != "=" or not any(_INTEGRAL in each for each in sources):
        return None
    own = link.statement.tokens
    try:
        tokens = [token for each in sources for token in tokens_of(each, {})]
    except Unreadable:
        tokens = list(own)
    chain = [token for side in (*link.earlier, link.statement) for token in side.tokens]
    variables, is_here = _variables(tokens if len(sources) > 1 else chain), bool(_variables(own))
    is_marked = _has_constant(context, tokens if is_here else own)
    is_plain = is_here and _OF_LAWS.isdisjoint(token.text for token in own)
    if not is_plain and variables.isdisjoint(_outside_integrals(own)):
        return None  # two numbers, whose slopes would agree whatever they are
    if not variables or not (is_marked or (is_here and _stands_outside(link, variables))):
        return None
    names = variables & {token.text for token in own} or variables
    if len(names) > 1:
        raise unsupported("a change of variable in an indefinite integral is not read")
    name, sides = Syntax("name", names.pop()), (link.left.syntax, link.right.syntax)
    return forked(lambda choices: _same_slopes(context.choosing(choices), name, sides))


def _variables(tokens: Tokens) -> set[str]:
    """Of the integrals that have no bounds."""
    found, is_open = set(), False
    for token, following in pairwise(tokens):
        if token.text == _INTEGRAL:
            is_open = following.kind not in ("SUB", "SUP")
        elif is_open and token.text == "d" and following.kind == "NAME":
            found.add(following.text)
            is_open = False
    return found


def _outside_integrals(tokens: Tokens) -> Iterator[str]:
    depth, previous = 0, ""
    for token in tokens:
        depth += token.text == _INTEGRAL
        if not depth:
            yield token.text
        elif previous == "d" and token.kind == "NAME":
            depth -= 1
        previous = token.text


def _is_constant(context: Context, name: str) -> bool:
    """A c counts if it means nothing else, and a C even if it is declared as a number."""
    meanings = context.scope.named(name)
    if name == "C":
        return all(each.symbol and not each.symbol.shape.axes for each in meanings)
    return not meanings and (name in ("c", "K") or word_of(name).lower().startswith("const"))


def _has_constant(context: Context, tokens: Tokens) -> bool:
    """Whether a side ends in one, and it stands nowhere else."""
    places = [at for at, token in enumerate(tokens) if _is_constant(context, token.text)]

    def closes(at: int) -> bool:
        after = [token.kind for token in tokens[at + 1 : at + 2]]
        return tokens[at - 1].text == "+" and set(after) <= _AFTER_A_SIDE | {"SUB", "PRIME"}

    return bool(places) and all(map(closes, places))


def _stands_outside(link: Link, variables: set[str]) -> bool:
    r"""As the x of \int e^x dx = e^x does."""
    right = [token.text for token in link.right.tokens]
    before = right[: right.index(_INTEGRAL)] if _INTEGRAL in right else right
    is_plain = _OF_LAWS.isdisjoint(token.text for token in link.statement.tokens)
    is_bound = any(a.kind == "SUB" and b.text in variables for a, b in pairwise(link.right.tokens))
    opens = _variables(link.left.tokens) and link.left.tokens[0].text == _INTEGRAL
    return bool(opens and is_plain and not is_bound and variables.intersection(before))


def _same_slopes(context: Context, name: Syntax, sides: tuple[Syntax, Syntax]) -> t.Statement:
    meaning = context.scope.find(fixed_pattern(name))
    point = context.read(name) if meaning else context.algebra.symbol(name.text)
    if meaning and (meaning.symbol is None or meaning.symbol.domain.integer):
        raise unsupported(f"an indefinite integral needs {name} to be a real variable")
    scalar(point, f"the variable {name}")
    open_end = context.algebra.symbol("open end")
    inner, moving = variable_for(context.binding(Pattern(open_end.name), open_end), name, Kind())

    def is_fixed(node: t.Expr) -> bool:
        return value_names(node).isdisjoint((moving, open_end))

    def slope(node: t.Expr) -> t.Expr:
        if open_end not in value_names(node):
            own = context.algebra.symbol(moving.name)
            return t.Derivative(own, t.substitute(node, {moving: own}), point)
        match node:
            case t.Integral(x, _, end, body) if end == open_end and end not in value_names(body):
                return t.substitute(body, {x: point})
            case t.Add(terms):
                return t.Add(tuple(map(slope, terms)))
            case t.Negate(operand):
                return t.Negate(slope(operand))
            case t.Multiply(factor, other) if is_fixed(factor):
                return t.Multiply(factor, slope(other))
            case t.Multiply(other, factor) if is_fixed(factor):
                return t.Multiply(slope(other), factor)
            case t.Divide(top, bottom) if is_fixed(bottom):
                return t.Divide(slope(top), bottom)
        raise unsupported("an indefinite integral is read only as a term, times a constant")

    values = (inner.read(_bounded(_without_constant(context, s), open_end.name)) for s in sides)
    left, right = (followed(inner, meaning, moving, scalar(v, "a side"), True) for v in values)
    return t.Compare("=", slope(left), slope(right))


def _without_constant(context: Context, side: Syntax) -> Syntax:
    *front, last = side.listed("sum")
    return joined("sum", front[:-1]) if front[1:] and _is_constant(context, last.name) else side


def _bounded(syntax: Syntax, end: str) -> Syntax:
    """With 0 and this name for the bounds of each integral that has none."""
    if syntax.kind == "name" and syntax.text == _INTEGRAL:
        lower, upper = Syntax("number", "0"), Syntax("name", end)
        scripts = Syntax("sub", parts=(lower,)), Syntax("sup", parts=(upper,))
        return replace(syntax, kind="scripted", text="", parts=(syntax, *scripts))
    if syntax.name == _INTEGRAL:
        return syntax
    return replace(syntax, parts=tuple(_bounded(part, end) for part in syntax.parts))
