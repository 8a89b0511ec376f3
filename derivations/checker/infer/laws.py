"""Conditional probabilities as ratios of joint ones, whatever else a step has in it."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.checker.infer import terms
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.tokens import CHANCE

_LAWS = CHANCE | {"p", "q"}


def as_joint(side: Syntax) -> Syntax:
    """p(a | b) is p(a, b) / p(b), and the order of a and b does not count."""
    return terms.rebuilt(side, _ratio)


def is_conditional(each: Syntax) -> bool:
    return _is_a_law(each) and any(item.text == r"\mid" for item in _items(each))


def _is_a_law(each: Syntax) -> bool:
    return terms.is_call(each) and terms.letter_of(each) in _LAWS


def _items(call: Syntax) -> Sequence[Syntax]:
    return call.parts[1].parts[0].listed("items")


def _ratio(call: Syntax) -> Syntax | None:
    if not _is_a_law(call):
        return None
    items = _items(call)
    signs = [each.text for each in items]
    end = signs.index(";") if ";" in signs else len(items)
    bar = signs.index(r"\mid") if r"\mid" in signs[:end] else end

    def joint(events: Sequence[Syntax]) -> Syntax:
        listed = [*terms.commas(sorted(events, key=str)).listed("items"), *items[end:]]
        return terms.term(terms.head_of(call), bracketed(joined("items", listed)))

    whole = joint(items[:end:2])
    return bracketed(terms.fraction(whole, joint(items[bar + 1 : end : 2]))) if bar < end else whole
