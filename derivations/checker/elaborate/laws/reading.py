"""Where the reader meets a law: as a factor, or in a given."""

from __future__ import annotations

from derivations.checker.elaborate.laws import averages, information
from derivations.checker.elaborate.laws.masses import is_law, law_name, mass, meaning_of
from derivations.checker.elaborate.laws.terms import Apart, Size
from derivations.checker.elaborate.marks import marked
from derivations.checker.elaborate.names import value_use
from derivations.checker.elaborate.patterns import marks_of, split_argument
from derivations.checker.elaborate.scope import Context, Fact, Row, Scope
from derivations.checker.syntax.chains import Chain
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.laws import (
    MEANS,
    is_capital,
    law_of,
    measure_of,
    signature_of,
    stem_of,
    variable_of,
)
from derivations.checker.syntax.spellings import word_of
from derivations.checker.syntax.tokens import CHANCE
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption


def taken(context: Context, first: Syntax, rest: Row) -> averages.Taken | None:
    """The value that opens a row, if it speaks of an abstract law, and what it leaves."""
    if not context.laws.is_used:
        return None
    if first.name == r"\sum":
        return averages.summed(context, first, rest)
    if first.name == r"\int":
        return averages.integrated(context, first, rest)
    if first.name in MEANS:
        return averages.expected(context, first, rest)
    if (alphabet := first.inside(r"\lvert \rvert")) and alphabet.text.startswith(r"\mathcal"):
        is_known = stem_of(alphabet.text) in context.laws.variables
        if is_known and not context.scope.named(alphabet.text):
            return t.Named(str(first), Size(stem_of(alphabet.text))), rest
    if word_of(first.name) in averages.EXTREMES:
        return averages.extreme(context, first, rest)
    if context.calling and not rest and _is_handed_on(context, first):
        return t.Symbol(first.name), rest
    if not first.name or not is_law(context, first):
        return information.measured(context, [first, *rest]) if first.name else None
    inside = rest[0].base.inside(*averages.BRACKETS) if rest else None
    if inside is None:
        return (law_name(context, first)[0], rest) if context.calling else None
    if (
        first.name == r"\pi"
        and not signature_of(inside).given
        or _is_of_chance(context, first, inside)
    ):
        return None
    value = mass(context, first, signature_of(inside))
    return marked(context, value, marks_of(rest[0].scripts)), rest[1:]


def _is_of_chance(context: Context, head: Syntax, inside: Syntax) -> bool:
    """P(X > 0) and P(X = a) of a random X are means of indicators."""
    for item in inside.listed("items")[::2] if head.name in CHANCE else ():
        label, value = split_argument(item)
        if label is None and any(each.kind == "relation" for each in item.walk()):
            return True
        use = value_use(context, label) if label and label.name else None
        if label and (not label.name or use and use.meaning.symbol and use.meaning.symbol.random):
            is_bound = any(m.varies for m in context.scope.named(value.name))
            is_held = any(m.pattern.base == value.name for m in context.held)
            if not value.name or (meaning_of(context, value) and not (is_bound or is_held)):
                return True
    return False


def speaks_of_a_law(context: Context, left: Syntax, right: Syntax) -> bool:
    """Then `left = right` defines nothing: as Bayes' rule, H(X) = …, and P(A) = 0.3 do not."""
    row = left.listed("product")
    if not context.laws.is_used or not row[1:] or context.scope.named(row[0].name):
        return False
    laws = {law_of(head.name) for head, _ in averages.terms_within(context, [right])}
    if measure_of(row)[0] and context.laws.has_measures:
        parts = (part.listed("product") for part in right.walk() if part.kind == "product")
        rows = (each[at:] for each in parts for at in range(len(each)))
        return bool(laws) or any(measure_of(each)[0] for each in rows)
    if not is_law(context, row[0]) or not row[1].parts:
        return False
    items = row[1].parts[0].listed("items")[::2]
    are_events = row[0].name in CHANCE and all(each.name and is_capital(each) for each in items)
    is_formula = any(right.mentions(each.name) for each in items)
    return law_of(row[0].name) in laws or (are_events and not is_formula)


def _markov_chain(context: Context, chain: Chain) -> Scope | None:
    r"""X \to Y \to Z"""
    if {link.relation.text for link in chain.links} != {r"\to"}:
        return None
    names = [chain.links[0].left.syntax, *(link.right.syntax for link in chain.links)]
    if not all(each.name and is_capital(each) for each in names):
        return None
    scope, latex, order = (
        context.scope,
        r" \to ".join(map(str, names)),
        list(map(variable_of, names)),
    )
    for at in range(2, len(order)):
        apart = Apart(
            frozenset({order[at]}), frozenset(order[: at - 1]), frozenset({order[at - 1]})
        )
        scope = scope.knowing(Fact(Assumption(latex, apart), frozenset(), chain.whole.line))
    return scope


def _is_handed_on(context: Context, name: Syntax) -> bool:
    """As the undeclared θ and x of L(θ; x) are, to a definition that speaks of laws."""
    bodies = [m.body for each in context.calling for m in context.scope.named(each) if m.body]
    terms = list(averages.terms_within(context, bodies[:1]))
    parts = [part for head, signature in terms for part in (*head.scripts, *sum(signature, ()))]
    is_plain = name.kind == "name" and not context.scope.named(name.name)
    return is_plain and any(part.mentions(name.name) for part in parts)


def applied(context: Context, chain: Chain) -> Scope | None:
    r"""The scope after z \sim q(z), or X \perp Y \mid Z. None for any other given."""
    if not context.laws.is_used or chain.conditions or chain.alternatives:
        return None
    if len(chain.links) != 1:
        return _markov_chain(context, chain)
    link = chain.links[0]
    if link.relation.text not in (r"\sim", r"\perp") or link.relation.note:
        return None
    left, right = link.left.syntax, link.right.syntax
    if link.relation.text == r"\sim":
        head = right.listed("product")[0]
        return context.scope if is_law(context, head) and averages.term_of(context, right) else None
    sides = [signature_of(each.inside("( )") or each) for each in (left, right)]
    groups = [
        [name for item in part for name in (item.inside("( )") or item).listed("items")[::2]]
        for part in (sides[0].targets, *sides[1][:2])
    ]
    names = [name for group in groups for name in group]
    if not all(each.name and not value_use(context, each) for each in names) or sides[0].given:
        return None
    apart = Apart(*(frozenset(map(variable_of, group)) for group in groups))
    latex = rf"{left} \perp {right}"
    return context.scope.knowing(Fact(Assumption(latex, apart), frozenset(), chain.whole.line))
