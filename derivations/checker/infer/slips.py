"""The small edits that undo a slip of the pen, on the syntax of one side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from derivations.checker.infer import terms
from derivations.checker.infer.terms import (
    MINUS,
    ONE,
    PLUS,
    TWO,
    head_of,
    product,
    script,
    scripted,
)
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.spellings import CONSTANT_LETTERS, plain, word_of

_HALF = terms.fraction(ONE, TWO)
_INFINITY = terms.name(r"\infty")
Change = tuple[Syntax, Syntax]


@dataclass(frozen=True)
class Repair:
    kind: str
    old: Syntax
    new: Syntax
    side: Syntax  # with the repair made
    is_left: bool = False

    @property
    def advice(self) -> str:
        old, new = terms.shown(self.old), terms.shown(self.new)
        where = " on the left" * self.is_left
        if self.kind == "term":
            return f"a term is missing: the step holds with `{new.removeprefix(old).strip()}` added"
        return f"check the {self.kind}: the step holds with `{new}` in place of `{old}`{where}"


def repairs(
    side: Syntax, other: Syntax, kinds: Sequence[str], is_left: bool = False
) -> Iterator[Repair]:
    """The kinds take turns. What the `other` side has just as it is, is tried last."""
    shared = set(other.walk())
    inside = {id(each) for part in side.walk() if part in shared for each in part.parts}
    parts = sorted(_parts(side), key=lambda part: (id(part) in inside, part in shared))
    found = [
        [(kind, *change) for part in parts for change in _SLIPS[kind](part, side, other)]
        for kind in kinds
    ]
    seen = {side}
    for kind, old, new in (each for turn in zip_longest(*found) for each in turn if each):
        twins = [each for each in parts if each == old and each is not old]
        pairs = [[each] for each in twins] if len(twins) == 2 else []
        for others in (twins, [], *pairs):  # a slip is often copied along a line
            if (edited := _put(side, new, [old, *others])) not in seen:
                seen.add(edited)
                yield Repair(kind, old, new, edited, is_left)


def miscopied(side: Syntax, original: Syntax) -> Iterator[Repair]:
    """If it is a copy of a longer formula but for one name."""
    pairs = list(zip(_parts(side), _parts(original), strict=False))
    changed = [(a, b) for a, b in pairs if a != b and a.kind == b.kind == "term"]
    if len(changed) == 1 and changed[0][0] is not side:
        old, new = changed[0]
        if _put(side, new, [old]) == original:
            yield Repair("symbol", old, new, original)


def mistyped(side: Syntax, other: Syntax, unheard_of: Sequence[Syntax]) -> Iterator[Repair]:
    """A name that the page never explains, for one like it, or for the only one that it lacks."""
    names = [each for each in dict.fromkeys(terms.terms_in(other)) if not terms.is_call(each)]
    for old in (each for each in terms.terms_in(side) if each in unheard_of):
        lost = [each for each in names if each not in terms.terms_in(side)]
        for new in (e for e in names if _look_alike(old, e) or [e] == lost and _may_be_for(old, e)):
            yield Repair("symbol", old, new, terms.substituted(side, {old: new}))


def _look_alike(one: Syntax, other: Syntax) -> bool:
    """As H_T and N_T do, or E_{12} and E_{21}. A free index is no slip."""
    first, second = head_of(one), head_of(other)
    is_marked = first.scripts and second.scripts and not terms.is_call(one)
    is_labelled = not set(first.scripts[0].letters()) & {*"ijkl"} if is_marked else False
    is_swapped = first.name == second.name and sorted(str(first)) == sorted(str(second))
    return (
        is_labelled and not _are_kin(one, other) and (first.scripts == second.scripts or is_swapped)
    )


def _may_be_for(one: Syntax, other: Syntax) -> bool:
    """Not a constant that stands for the rest, nor the same thing under another index."""
    is_constant = plain(terms.letter_of(one)) in CONSTANT_LETTERS or word_of(terms.letter_of(one))
    return not (
        is_constant or _are_kin(one, other) or terms.letter_of(one) == terms.letter_of(other)
    )


def _put(side: Syntax, new: Syntax, places: Sequence[Syntax]) -> Syntax:
    return terms.rebuilt(side, lambda part: new if any(part is p for p in places) else None)


def _parts(syntax: Syntax) -> Iterator[Syntax]:
    """All that is a value: no name's own marks, and no operator's."""
    yield syntax
    if terms.is_atomic(syntax):
        inner = terms.arguments_of(syntax)
    elif syntax.kind == "scripted":
        is_limit = syntax.name.endswith("{lim}")
        inner = syntax.parts if is_limit or not syntax.name or syntax.name == "e" else ()
    else:
        inner = syntax.parts[:1] if terms.variables_of(syntax) else syntax.parts
    for part in inner:
        yield from _parts(part)


def _signs(part: Syntax, side: Syntax, other: Syntax) -> Iterator[Change]:
    if part is side and part.kind != "sum":
        yield part, joined("sum", [MINUS, part])
    if part.kind == "sum":
        row = part.parts if part.parts[0].kind == "sign" else (PLUS, *part.parts)
        for at, sign in reversed(list(enumerate(row))):
            if sign.kind == "sign":
                yield part, _sum([*row[:at], PLUS if sign == MINUS else MINUS, *row[at + 1 :]])


def _sum(row: Sequence[Syntax]) -> Syntax:
    return joined("sum", row[1:] if row[0] == PLUS else row)


def _factors(part: Syntax, side: Syntax, other: Syntax) -> Iterator[Change]:
    for at, summand in enumerate(part.parts if part.kind == "sum" else [part] * (part is side)):
        row = summand.listed("product")
        if summand.kind == "sign" or terms.is_infinite(summand):
            continue
        options = [product([factor, summand]) for factor in (TWO, _HALF) if any(summand.letters())]
        sizes = [
            e for e in other.listed("sum")[-1].listed("product") if _is_a_count(e) and e not in row
        ]
        options += [product([each, summand]) for each in sizes]
        numbers = [n for n, each in enumerate(row) if _is_a_count(each)]
        options += [product([*row[:n], *row[n + 1 :]]) for n in numbers if row[1:]]
        for each in options:
            yield (
                part,
                joined("sum", [*part.parts[:at], each, *part.parts[at + 1 :]])
                if part.kind == "sum"
                else each,
            )
    if part.kind == "number" and part.text.isdigit() and int(part.text) > 1:
        value = int(part.text)
        for near in dict.fromkeys([value + 1, value - 1, 2 * value, value // 2]):
            yield part, replace(part, text=str(near))


def _is_a_count(factor: Syntax) -> bool:
    """As 2 and 1/N are."""
    return factor.kind != "times" and set(factor.letters()) <= {*"mnN"}


def _exponents(part: Syntax, side: Syntax, other: Syntax) -> Iterator[Change]:
    if part.kind == "scripted" and (power := part.script("sup")) and not part.name:
        if not any(power.letters()):
            yield part, part.base
    elif _may_be_an_array(part):
        return  # H H = H may be a property, and no slip
    elif part.kind in ("term", "group") and not any(
        e.base is part for e in side.walk() if e.scripts
    ):
        yield part, scripted(part, [script("sup", TWO)])


def _scopes(part: Syntax, side: Syntax, other: Syntax) -> Iterator[Change]:
    """A square on the wrong side of a bracket, as E[X^2] is for E[X]^2."""
    call, power = part.base, part.script("sup")
    if not terms.is_call(call) or len(arguments := terms.arguments_of(call)) != 1:
        return
    [inside] = arguments
    if power == TWO:
        raised = scripted(inside if inside.kind == "term" else bracketed(inside), part.scripts)
        yield part, _put(call, raised, [inside])
    elif not part.scripts and inside.script("sup") == TWO and len(inside.scripts) == 1:
        yield part, scripted(_put(call, inside.base, [inside]), inside.scripts)


def _terms(part: Syntax, side: Syntax, other: Syntax) -> Iterator[Change]:
    """One that was dropped in copying."""
    if part is not side or side.kind != "sum":
        return
    for before, summand in terms.signed(other) if other.kind == "sum" else ():
        if summand not in side.parts:
            yield part, joined("sum", [*side.parts, before, summand])


def _symbols(part: Syntax, side: Syntax, other: Syntax) -> Iterator[Change]:
    """A name swapped for a neighbour, where both sides use both."""
    if part.kind != "term" or terms.is_call(part):
        return
    shared = [e for e in dict.fromkeys(terms.terms_in(side)) if e in terms.terms_in(other)]
    if part in shared:
        alike = (
            e
            for e in shared
            if terms.is_bold(terms.letter_of(e)) == terms.is_bold(terms.letter_of(part))
        )
        yield from ((part, each) for each in alike if not _are_kin(each, part))


def _are_kin(one: Syntax, other: Syntax) -> bool:
    """As x and x̂ are: the page may tie them in a way that it does not write."""
    letters = [terms.letter_of(each) for each in (one, other)]
    is_decorated = letters[0] != letters[1] and len({*map(plain, letters)}) == 1
    return one == other or terms.is_call(one) or is_decorated


def _indices(part: Syntax, side: Syntax, other: Syntax) -> Iterator[Change]:
    """An index that stands outside its sum, a sum's bounds, or a limit at the wrong end."""
    if part.kind == "relation" and part.parts[1].text == r"\to" and part.parts[2].text == "0":
        yield part, replace(part, parts=(*part.parts[:2], _INFINITY))
    if part.name in terms.REDUCTIONS and part.scripts:
        alike = (e for e in other.walk() if e.name == part.name and e.scripts and e != part)
        yield from ((part, e) for e in alike if terms.bound_by(e) == terms.bound_by(part))
    if part.kind == "term" and not terms.is_call(part):
        heads = [each for each in (*side.walk(), *other.walk()) if each.name in terms.REDUCTIONS]
        letters = {head_of(e).text for head in heads for e in terms.terms_in(*head.scripts)} - {""}
        for mark in terms.marks_in(part):
            for letter in sorted(letters) if mark.syntax.text in letters else ():
                yield part, terms.substituted(part, {mark.syntax: terms.name(letter)})


def _transposes(part: Syntax, side: Syntax, other: Syntax) -> Iterator[Change]:
    if part.kind == "scripted" and (power := part.script("sup")) and power.text in terms.TRANSPOSES:
        yield part, part.base
    elif _may_be_an_array(part):
        yield part, bracketed(scripted(part, [script("sup", terms.name(r"\top"))]))


def _may_be_an_array(part: Syntax) -> bool:
    letters = [terms.letter_of(each) for each in terms.terms_in(part) if not terms.is_call(each)]
    is_array = any(terms.is_capital(each) or terms.is_bold(each) for each in letters)
    return part.kind in ("term", "group") and is_array


_SLIPS = {
    "sign": _signs,
    "factor": _factors,
    "exponent": _exponents,
    "brackets": _scopes,
    "term": _terms,
    "symbol": _symbols,
    "index": _indices,
    "transpose": _transposes,
}
KINDS = tuple(_SLIPS)
OF_NAMES = ("term", "index")  # no other can make up for a name that one side lacks
