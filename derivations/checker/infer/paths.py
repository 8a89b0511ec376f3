"""The chain rule between names that have no formula, where it can only be checked by its form."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.checker.elaborate.differentials import leibniz
from derivations.checker.infer import terms
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of

Edge = tuple[Syntax, Syntax]  # what is differentiated, and by what


def through(whole: Syntax, paths: Syntax) -> str:
    """LaTeX for the guess under which one derivative is this sum of products of others."""
    ends, inner = _edge(whole), list[list[Syntax]]()
    for sign, summand in terms.signed(paths):
        stops = _stops(whole, ends, summand) if ends and sign == terms.PLUS else None
        if not stops or stops in inner:
            return ""
        inner.append(stops)
    assert ends
    named = ", ".join(dict.fromkeys(terms.shown(each) for stops in inner for each in stops))
    return rf"{terms.shown(ends[1])} \text{{ acts only through }} {named}"


def _stops(whole: Syntax, ends: Edge, summand: Syntax) -> list[Syntax] | None:
    """The names on the way. Each index that only they have must be summed, and no other."""
    edges = [_edge(each) for each in _factors(summand)]
    steps = dict(filter(None, edges))
    stops, at = [], ends[0]
    while at in steps:
        stops.append(at := steps.pop(at))
    if len(stops) != len(edges) or at != ends[1]:
        return None
    letters = {letter for each in _factors(summand) for letter in each.letters()}
    inner = letters.intersection("ijkl").difference(whole.letters())
    return stops[:-1] if inner == terms.bound_letters(summand) else None


def _factors(summand: Syntax) -> Iterator[Syntax]:
    for each in terms.unwrapped(summand).listed("product"):
        if terms.is_call(each) and word_of(terms.letter_of(each)) == "prod":
            yield from terms.arguments_of(each)
        elif each.text not in (r"\cdot", r"\times") and each.name != r"\sum":
            yield terms.unwrapped(each)


def _edge(factor: Syntax) -> Edge | None:
    inner, by, parts = terms.differentiated(factor), terms.variables_of(factor), leibniz(factor)
    if not (inner and parts and len(by) == 1) or parts[0][0].scripts or parts[1][-1].scripts:
        return None
    return terms.head_of(inner), terms.head_of(by[0])
