"""Steps from one optimum to another, which are decided by their objectives."""

from __future__ import annotations

from typing import NamedTuple

from derivations.checker.infer import terms
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import word_of

_SENSES = ("min", "max", "argmin", "argmax", "sup", "inf")


class _Optimum(NamedTuple):
    sense: str
    variable: Syntax
    objective: Syntax


def _optimum(side: Syntax) -> _Optimum | None:
    first, *others = side.listed("sum")
    row = first.listed("product")
    count = 1 + (word_of(row[0].name) == "arg")
    sense = "".join(word_of(each.name) for each in row[:count])
    if sense not in _SENSES or not (row[count:] or others):
        return None
    variable = next(filter(None, (each.script("sub") for each in row[:count])), None)
    terms_after = [terms.product(row[count:])] if row[count:] else []
    return _Optimum(sense, variable, joined("sum", [*terms_after, *others])) if variable else None


def peeled(sides: tuple[Syntax, Syntax]) -> tuple[Syntax, Syntax]:
    """Without the optimum that both are: equal objectives have equal optima."""
    left, right = map(_optimum, sides)
    return (left.objective, right.objective) if left and right and left[:2] == right[:2] else sides


def opposed(sides: tuple[Syntax, Syntax]) -> tuple[Syntax, Syntax] | None:
    """Of a least and a greatest value: the objective of one, and that of the other negated."""
    left, right = map(_optimum, sides)
    if not (left and right and left.variable == right.variable):
        return None
    negated = joined("sum", [terms.MINUS, terms.closed(right.objective)])
    return (left.objective, negated) if {left.sense, right.sense} == {"min", "max"} else None


def are_places(sides: tuple[Syntax, Syntax]) -> bool:
    return all(each and each.sense.startswith("arg") for each in map(_optimum, sides))


def agreement(sides: tuple[Syntax, Syntax]) -> Syntax | None:
    """Of two places of an optimum: what is never negative if they rank all points alike."""
    left, right = map(_optimum, sides)
    if not (left and right and left.variable == right.variable):
        return None
    variable = left.variable
    if variable.kind != "term" or not are_places(sides):
        return None
    other = terms.term(terms.scripted(terms.head_of(variable), [Syntax("prime", "'")]))
    gains = []
    for each in (left, right):
        ends = [each.objective, terms.substituted(each.objective, {variable: other})]
        kin = (
            e
            for e in terms.terms_in(each.objective)
            if terms.letter_of(e) == terms.letter_of(variable)
        )
        if ends[0] == ends[1] or any(e != variable for e in kin):
            return None  # it hides the variable, or has its entries
        better, worse = map(terms.closed, ends if each.sense == "argmax" else ends[::-1])
        gains.append(terms.closed(joined("sum", [better, terms.MINUS, worse])))
    return terms.product([gains[0], Syntax("times", r"\cdot"), gains[1]])
