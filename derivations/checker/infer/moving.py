"""Claims that compare a formula with itself at another value of one name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from derivations.checker.infer import averages, terms
from derivations.checker.infer.terms import MINUS, PLUS, TWO, closed, product, scripted
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import plain, word_name, word_of

Sides = tuple[Syntax, Syntax]
_OTHER = terms.script("sup", terms.name(word_name("other")))
_TRANSPOSED = terms.script("sup", terms.name(r"\top"))


def kin_of(each: Syntax) -> str:
    """What x, x_i and X have in common: they move together. S_b may move without S_w."""
    labels = [m.syntax for m in terms.marks_in(each) if not {*m.syntax.letters()} & {*"ijkt"}]
    letter = plain(terms.letter_of(each)).lower()
    return f"{letter}_{{{' '.join(map(str, labels))}}}" if labels else letter


def variables(*roots: Syntax) -> list[str]:
    """The kin that all of them have, those that stand in fewest denominators first."""
    counts = {*"mn", *(each.lower() for each in terms.bound_letters(*roots))}
    kin = [[kin_of(e) for e in terms.terms_in(root) if not averages.is_moment(e)] for root in roots]
    below = [each.parts[1] for root in roots for each in root.walk() if each.kind == "fraction"]
    dividing = Counter(map(kin_of, terms.terms_in(*below)))
    shared = (each for each in dict.fromkeys(kin[0]) if all(each in own for own in kin))
    return sorted(
        (each for each in shared if each.partition("_")[0] not in counts), key=dividing.__getitem__
    )


def moved(syntax: Syntax, kin: Collection[str]) -> Syntax:
    def put(part: Syntax) -> Syntax | None:
        if not any(_is_of(part, each) for each in kin) or averages.is_moment(part):
            return None
        arguments = (terms.rebuilt(each, put) for each in part.parts[1:])
        return terms.term(scripted(terms.head_of(part), [_OTHER]), *arguments)

    return terms.rebuilt(syntax, put)


def _is_of(part: Syntax, kin: str) -> bool:
    return part.kind == "term" and kin in (kin_of(part), kin_of(part).partition("_")[0])


def gap(sides: Sequence[Syntax]) -> Syntax:
    return joined("sum", [closed(sides[0]), MINUS, closed(sides[1])])


def times(one: Syntax, other: Syntax, are_arrays: bool = False) -> Syntax:
    """Of arrays, the outer product."""
    second = scripted(closed(other), [_TRANSPOSED]) if are_arrays else closed(other)
    return product([closed(one), Syntax("times", r"\cdot"), second])


def in_proportion(one: Syntax, other: Syntax, kin: Collection[str], are_arrays: bool) -> Sides:
    """That their ratio is free of these names."""
    return times(one, moved(other, kin), are_arrays), times(other, moved(one, kin), are_arrays)


def factorised(syntax: Syntax, kin: str, is_array: bool) -> Sides:
    """That it is a function of this name, times one of the others."""
    letter = kin.partition("_")[0]
    others = {each for each in variables(syntax) if each not in (kin, letter)}
    others -= {each for each in others if each.startswith(f"{kin}_")}
    if not others:
        return syntax, moved(syntax, [kin])
    together = times(syntax, moved(syntax, {kin, *others}), is_array)
    return together, times(moved(syntax, others), moved(syntax, [kin]), is_array)


def affine(syntax: Syntax, kin: str) -> Sides:
    def halfway(part: Syntax) -> Syntax | None:
        if not _is_of(part, kin) or terms.is_call(part):
            return None
        return closed(terms.fraction(joined("sum", [part, PLUS, moved(part, [kin])]), TWO))

    ends = joined("sum", [closed(syntax), PLUS, closed(moved(syntax, [kin]))])
    return times(TWO, terms.rebuilt(syntax, halfway)), ends


def but_for_a_constant(sides: Sides) -> Iterator[tuple[str, Sides]]:
    """Of a = b + const: that a - b is free of a name which each term of b has."""
    rows = [terms.signed(side) for side in sides]
    kept = [[pair for pair in row if not _is_constant(pair[1])] for row in rows]
    if kept == rows or not all(kept):
        return
    difference = gap([joined("sum", [each for pair in row for each in pair]) for row in kept])
    shortened = kept[1] if kept[1] != rows[1] else kept[0]
    for kin in variables(*(summand for _, summand in shortened))[:3]:
        yield kin, (difference, moved(difference, [kin]))


def _is_constant(summand: Syntax) -> bool:
    return summand.kind == "term" and word_of(terms.letter_of(summand)).lower().startswith("const")


def subjects(density: Syntax) -> set[str]:
    """The θ of p(θ | x), in which a ∝ after it is meant."""
    items = density.parts[1].parts[0].listed("items") if terms.is_call(density) else ()
    end = next((at for at, each in enumerate(items) if each.text in (r"\mid", ";")), len(items))
    found, given = ({*map(kin_of, terms.terms_in(*part))} for part in (items[:end], items[end:]))
    return found if found.isdisjoint(given) else set()
