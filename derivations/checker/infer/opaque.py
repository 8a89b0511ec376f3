"""A step with less in it to read. What then holds held before, but a failure shows nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from derivations.checker.elaborate.differentials import leibniz
from derivations.checker.infer import terms
from derivations.checker.infer.terms import name, product, script, scripted, term
from derivations.checker.syntax.grammar import Syntax, bracketed

MOST_PARTS = 12  # that are read by themselves, for one step
_CLOSED = ("group", "fraction", "binomial", "root", "grid")


class Unknown(NamedTuple):
    part: Syntax
    call: Syntax  # of a function of all its names, which stands in for it


def unknowns(sides: Sequence[Syntax], is_readable: Callable[[Syntax], bool]) -> list[Unknown]:
    """The outermost parts that both sides have, and that cannot be read."""
    shared, found, waiting, tries = set(sides[1].walk()), list[Unknown](), [sides[0]], MOST_PARTS
    bound = terms.bound_letters(*sides)
    while waiting and tries:
        part = waiting.pop(0)
        if part.kind not in _CLOSED or part not in shared or any(map(_acts, part.walk())):
            waiting += () if part.kind in ("term", "sub") else part.parts
            continue
        shared.remove(part)
        tries -= 1
        if not is_readable(part):
            names = [each for each in terms.terms_in(part) if not terms.is_call(each)]
            names += [term(name(each)) for each in part.letters() if each in bound]
            arguments = [bracketed(terms.commas(dict.fromkeys(names)))] if names else []
            found.append(Unknown(part, term(name(f"U_{{{len(found) + 1}}}"), *arguments)))
    return found


def _acts(part: Syntax) -> bool:
    """Whether it may act on what follows its brackets, as the d/dx of (d/dx)^n f does."""
    parts = leibniz(part)
    return part.name in (r"\nabla", r"\partial") or bool(parts and not parts[0][1:])


def unbounded(sides: Sequence[Syntax]) -> list[Syntax]:
    """Each integral as one over some space, and with the dx that it may have lost."""
    rows = [row for side in sides for row in terms.rows_in(side)]
    written = [row[at + 1] for row in rows if _has_integral(row) for at in terms.differentials(row)]
    moving = terms.bound_letters(*sides) | {*map(terms.letter_of, _moving(sides))}

    def put(syntax: Syntax) -> Syntax | None:
        if syntax.kind != "product" or not _has_integral(syntax.parts):
            return None
        row = [_over_a_space(each, moving) or terms.rebuilt(each, put) for each in syntax.parts]
        if not terms.differentials(row):
            row += [name("d"), written[0] if written else _usual_variable(syntax)]
        return product(row)

    return [terms.rebuilt(side, put) for side in sides]


def _moving(sides: Sequence[Syntax]) -> list[Syntax]:
    return [each for each in terms.moving_terms(*sides) if each.kind == "term"]


def _has_integral(row: Sequence[Syntax]) -> bool:
    return any(each.name == r"\int" for each in row)


def _over_a_space(factor: Syntax, moving: set[str]) -> Syntax | None:
    """Bounds that move would hide in the name of the space."""
    is_bounded = factor.name == r"\int" and factor.script("sup")
    if not is_bounded or moving.intersection(factor.letters()):
        return None
    space = name(f"[{factor.script('sub')}, {factor.script('sup')}]")
    return scripted(factor.base, [script("sub", space)])


def _usual_variable(integral: Syntax) -> Syntax:
    """The first argument of the first function in it."""
    arguments = (each for call in terms.terms_in(integral) for each in terms.arguments_of(call))
    return next((each for each in arguments if each.kind == "term"), term(name("x")))
