"""Entropy, cross-entropy, KL divergence and mutual information, each as its defining mean."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.checker.elaborate.distributions import is_law, law_in, shape_of, support_of
from derivations.checker.elaborate.laws.averages import (
    BRACKETS,
    Taken,
    Written,
    filled,
    mean,
    over,
    term_of,
    terms_of,
    weight,
)
from derivations.checker.elaborate.laws.named import density_of
from derivations.checker.elaborate.laws.tables import product
from derivations.checker.elaborate.marks import marked
from derivations.checker.elaborate.names import uses_of
from derivations.checker.elaborate.patterns import marks_of, split_argument
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.laws import Signature, is_capital, law_of, measure_of, variable_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.sizes import number

_UNITS = (r"in nats", r"in bits (write $\log_2$ in a definition)")
_SEPARATORS = {"H": ([], [","]), "KL": ([r"\mid"], [","])}
Term = tuple[Syntax, Signature]


def measured(context: Context, row: Row) -> Taken | None:
    kind, width = measure_of(row)
    inside = row[width].base.inside(*BRACKETS) if kind and row[width:] else None
    if inside is None or any(_has_a_meaning(context, each) for each in row[:width]):
        return None
    parts = inside.listed("items")
    items, separators = parts[::2], [each.text for each in parts[1::2]]
    terms = [terms_of(context, each) for each in items]
    value: t.Expr | None = None
    if all(is_law(context, _written_out(context, each)) for each in items) and kind != "I":
        if separators in _SEPARATORS[kind]:
            value = _between_named(context, kind, items)
    elif all(terms) and kind != "I":
        if separators in _SEPARATORS[kind]:
            value = _between(context, kind, _completed(context, terms))
    elif kind != "KL" and all(_is_variable(context, each) for each in items):
        value = _of_variables(context, kind, _law_under(context, row[0]), parts)
    if value is None:
        return None
    if context.fork(*_UNITS[:: -1 if context.laws.in_bits else 1], rule="customary") != (
        context.laws.in_bits
    ):
        value = t.Divide(value, _log(number(2)))
    written = str(joined("product", [*row[:width], row[width].base]))
    label = written.replace(f"{items[0]} \\mid", f"{items[0]} \\|") if kind == "KL" else written
    return marked(context, t.Named(label, value), marks_of(row[width].scripts)), row[width + 1 :]


def _has_a_meaning(context: Context, head: Syntax) -> bool:
    """A size D leaves D_{KL} free."""
    if head.name == "D" and head.scripts:
        return any(not use.rest for use in uses_of(context, head))
    return bool(context.scope.named(head.name))


def _log(value: t.Expr) -> t.Expr:
    return t.Apply("log", (value,))


def _is_variable(context: Context, item: Syntax) -> bool:
    name = split_argument(item)[0] or item
    return bool(name.name) and (is_capital(name) or variable_of(name) in context.laws.variables)


def _law_under(context: Context, head: Syntax) -> Syntax:
    under = head.script("sub")
    if under and term_of(context, under) == (under, None):
        return under
    laws = set(map(law_of, context.laws.letters))
    if head.scripts or (laws and "p" not in laws) or context.scope.named("p") and laws:
        raise unsupported(f"say which law this {head.base} is of, as in {head.base}_q", head.start)
    return Syntax("name", r"\mathbb{P}", (), head.start, head.end)


def _completed(context: Context, sides: Sequence[Sequence[Written]]) -> list[list[Term]]:
    """A law without arguments is of what the page says, or else of what the other law is of."""
    found = [[filled(context, head, written) for head, written in side] for side in sides]
    listed = [[n for _, each in side for n in each.targets] for side in found]
    names = next(filter(None, listed), [Syntax("name", "x")])
    spelled = {variable_of(name): name for name in names}
    if any(each and sorted(map(variable_of, each)) != sorted(spelled) for each in listed):
        raise unsupported("these are not laws of the same variables", sides[0][0][0].start)
    return [
        [
            (
                head,
                each._replace(
                    targets=tuple(spelled[variable_of(n)] for n in each.targets or names)
                ),
            )
            for head, each in side
        ]
        for side in found
    ]


def _between(context: Context, kind: str, sides: Sequence[Sequence[Term]]) -> t.Expr:
    """Each side is a product of laws."""

    def weights(inner: Context, side: Sequence[Term]) -> t.Expr:
        return product([weight(inner, *each) for each in side])

    def body(inner: Context) -> t.Expr:
        first, last = weights(inner, sides[0]), weights(inner, sides[-1])
        surprise = _log(t.Divide(first, last)) if kind == "KL" else t.Negate(_log(last))
        return t.Multiply(first, surprise)

    def read(inner: Context) -> t.Expr:
        return over(inner, "mean", [name for _, each in sides[0] for name in each.targets], body)

    head, (_, given, _) = sides[0][0]
    free = [each for each in given if not _is_bound(context, each)]
    if free and all(variable_of(each) in context.laws.compared for each in free):
        ways = (rf"as a mean over ${free[0]}$", rf"at one ${free[0]}$")
        if not context.fork(*ways, rule="customary"):
            others = tuple(each for each in given if each not in free)
            return mean(context, head, Signature(tuple(free), others), read)
    return read(context)


def _written_out(context: Context, law: Syntax) -> Syntax:
    """The N(z; μ, Σ) that q(z | x) is defined to be."""
    head = law.listed("product")[0]
    for meaning in (use.meaning for use in uses_of(context, head) if not use.rest):
        pattern, body = meaning.pattern, meaning.body
        is_meant = pattern.latex == str(law) or (
            law == head and len(context.scope.named(head.name)) == 1
        )
        if body and pattern.arguments and is_meant and is_law(context, body):
            formal = pattern.arguments[0].name
            inside = body.listed("product")[-1].parts[0].listed("items")
            if formal and str(inside[0]) == formal.latex and inside[1:] and inside[1].text != ",":
                context.work.used.add(meaning)
                return body
    return law


def _between_named(context: Context, kind: str, written: Row) -> t.Expr:
    algebra, first = context.algebra, law_in(context, _written_out(context, written[0]))
    last = law_in(context, _written_out(context, written[-1]), shape_of(first))
    support, other = support_of(first), support_of(last)
    if support.integer != other.integer or bool(support.values) != bool(other.values):
        raise unsupported("one of these laws is discrete, and the other is not", written[0].start)
    x = algebra.symbol("x", shape_of(first), support)
    own, theirs = (
        density_of(algebra, first, x, True),
        density_of(algebra, last, x, support == other),
    )
    surprise = t.Negate(_log(theirs))
    return t.Expectation(x, t.Add((_log(own), surprise)) if kind == "KL" else surprise, law=first)


def _is_bound(context: Context, name: Syntax) -> bool:
    meanings = context.scope.named(name.name)
    return any(each.given is None or each in context.held for each in meanings)


def _of_variables(context: Context, kind: str, law: Syntax, parts: Row) -> t.Expr | None:
    """H(X, Y | Z), H(X | Y = y) and I(X; Y | Z)."""
    groups: list[list[Syntax]] = [[parts[0]]]
    signs = [each.text for each in parts[1::2]]
    signs = [";", *signs[1:]] if kind == "I" and signs in ([","], [",", r"\mid"]) else signs
    for sign, item in zip(signs, parts[2::2], strict=True):
        groups[-1:] = [[*groups[-1], item]] if sign == "," else [groups[-1], [item]]
    cuts = [each for each in signs if each != ","]
    known = groups.pop() if cuts[-1:] == [r"\mid"] else []
    if cuts[: len(groups) - 1] != [";"] * (kind == "I") or len(groups) != 1 + (kind == "I"):
        return None
    every = [name for group in groups for name in group]
    is_capitalised = all(map(is_capital, every))
    fixed = tuple(e for e in known if not e.name or (is_capitalised and not is_capital(e)))
    if not all(each.name for each in every):
        return None
    averaged = [each for each in known if each not in fixed]
    names = {variable_of(each): _small(each) for each in (*every, *averaged)}

    def logarithm(inner: Context, targets: Row, given: Row) -> t.Expr:
        conditions = dict.fromkeys(names[variable_of(each)] for each in (*given, *averaged))
        own = dict.fromkeys(
            n for each in targets if (n := names[variable_of(each)]) not in conditions
        )
        signature = Signature(tuple(own), (*conditions, *fixed))
        return _log(weight(inner, law, signature)) if own else t.ZERO

    def body(inner: Context) -> t.Expr:
        surprise = t.Negate(logarithm(inner, groups[0], ()))
        return t.Add((surprise, logarithm(inner, *groups))) if kind == "I" else surprise

    return mean(context, law, Signature(tuple(names.values()), fixed), body)


def _small(name: Syntax) -> Syntax:
    """The x that stands for a value of X."""
    if not is_capital(name):
        return name
    letter = Syntax("name", name.name.lower(), (), name.start, name.end)
    if any(each.kind != "sub" for each in name.scripts):
        raise unsupported(f"{name} is not the name of a variable", name.start)
    return joined("scripted", [letter, *name.scripts])
