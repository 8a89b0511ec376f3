"""Mistakes that a formula shows by itself, so that a definition can have them too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from derivations.checker.infer import terms
from derivations.checker.infer.equations import atoms_in
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of

_PI = terms.name(r"\pi")
_INDICES = frozenset("ijkl")


class Flaw(NamedTuple):
    message: str
    repair: str


def flaw_of(sides: Sequence[Syntax | None], at: int, beside: Sequence[Syntax]) -> Flaw | None:
    """One that the step from `sides[at]` brings in. `beside` is the rest of its paragraph."""
    read = [each for each in sides if each]
    left, right = (
        [*_flaws(each, read[0], [*read, *beside])] if each else [] for each in sides[at : at + 2]
    )
    return next((each for each in (*left, *right) if not (at and each in left)), None)


def _flaws(side: Syntax, first: Syntax, around: Sequence[Syntax]) -> Iterator[Flaw]:
    for index, bare, member in _lost_indices(side, around):
        yield Flaw(
            f"it runs over ${index}$, but its terms have ${bare}$, and no ${index}$",
            f"check the index: `{bare}` is probably `{member}`",
        )
    for own, used in _stray_indices(side, first):
        yield Flaw(
            f"it runs over ${own}$, but its terms have ${used}$, which nothing binds",
            f"check the index: `{own}` and `{used}` are probably one",
        )
    for scale, outside, inside in _uneven_scales(side):
        yield Flaw(
            f"this normal density has ${outside}$ under its root, and ${inside}$ in its exponent",
            f"check the exponent: both places need the same power of `{scale}`",
        )


def _idle_sums(side: Syntax) -> Iterator[tuple[Syntax, str, Sequence[Syntax]]]:
    """Each ∑ or ∏ whose terms do not use its index, with that index and its factors."""
    for row in terms.rows_in(side):
        for at, factor in enumerate(row):
            own, later = {terms.letter_of(each) for each in terms.bound_by(factor)}, row[at + 1 :]
            if len(own) != 1 or not _counts(factor):
                continue
            loose = (e for e in side.listed("sum") if not own & terms.bound_letters(e))
            if not any(own.intersection(each.letters()) for each in (*later, *loose)):
                yield factor, min(own), later


def _stray_indices(side: Syntax, first: Syntax) -> Iterator[tuple[str, str]]:
    """The index of such a sum, and that of its terms, which nothing binds."""
    for head, own, later in _idle_sums(side):
        marks = (m.syntax.text for e in terms.terms_in(*later) for m in terms.marks_in(e))
        known = terms.bound_letters(*_around(side, head), *later)
        known |= {
            letter for each in head.scripts if each.kind == "sub" for letter in each.letters()
        }
        known |= {*first.letters()} - terms.bound_letters(first)
        if strays := [each for each in marks if each in _INDICES - known]:
            yield own, strays[0]


def _lost_indices(side: Syntax, around: Sequence[Syntax]) -> Iterator[tuple[str, Syntax, Syntax]]:
    """A name that is a value only in such a sum, and that has the sum's index everywhere else."""
    for _, own, later in _idle_sums(side):
        inside = [each for factor in later for each in atoms_in(factor) if each.kind == "term"]
        values = [each for other in around for each in atoms_in(other) if each.kind == "term"]
        for bare in (each for each in inside if not terms.is_call(each)):
            kin = [each for each in values if terms.letter_of(each) == terms.letter_of(bare)]
            members = [e for e in kin if [m.syntax.text for m in terms.marks_in(e)] == [own]]
            is_fixed = all(mark.syntax.kind == "number" for mark in terms.marks_in(bare))
            if is_fixed and members and len(kin) == len(members) + 1:
                yield own, bare, members[0]


def _counts(head: Syntax) -> bool:
    """A sum over x may be over all its x_i, but not one from 1, or one that leaves out a j."""
    return any(each.kind == "sup" or each.text == r"\ne" for each in head.walk())


def _around(syntax: Syntax, inner: Syntax) -> list[Syntax]:
    """The factors that stand before it, in its own product and in those that hold it."""
    for at, part in enumerate(syntax.parts):
        if any(each is inner for each in part.walk()):
            before = syntax.parts[:at] if syntax.kind == "product" else ()
            return [*before, *_around(part, inner)]
    return []


def _uneven_scales(side: Syntax) -> Iterator[tuple[str, str, str]]:
    """A name that is squared either beside the π under a root, or below the exponent's square."""
    exponents = [each for each in _exponents(side) if "2" in map(_power, each.walk())]
    for under in (each.parts[1] for each in side.walk() if each.kind == "root"):
        for scale in dict.fromkeys(terms.terms_in(under)) if _degree(under, _PI) == 1 else ():
            below = {-degree for each in exponents if (degree := _degree(each, scale))}
            if below and {_degree(under, scale), *below} == {1, 2} and len(below) == 1:
                name = terms.shown(scale)
                yield name, *((name, f"{name}^2") if below == {2} else (f"{name}^2", name))


def _exponents(side: Syntax) -> Iterator[Syntax]:
    yield from filter(None, (each.script("sup") for each in side.walk() if each.name == "e"))
    for row in terms.rows_in(side):
        yield from (after for each, after in pairwise(row) if word_of(each.name) == "exp")


def _power(syntax: Syntax) -> str:
    return str(syntax.script("sup") or "").replace(" ", "")


def _degree(syntax: Syntax, name: Syntax) -> int | None:
    """As a multiple of a power of that name. None if it is no such thing."""
    if syntax == name or name not in syntax.walk():
        return int(syntax == name)
    match syntax.kind:
        case "group":
            return _degree(syntax.parts[0], name)
        case "sum":
            found = {_degree(each, name) for each in syntax.parts if each.kind != "sign"}
            return found.pop() if len(found) == 1 else None
        case "scripted" if _power(syntax).removeprefix("-").isdigit():
            return _total([(int(_power(syntax)), syntax.base)], name)
        case "fraction":
            return _total([(1, syntax.parts[0]), (-1, syntax.parts[1])], name)
        case "product":
            texts = [each.text for each in syntax.parts]
            signs = [(-1) ** ("/" in texts[:at]) for at in range(len(texts))]
            return _total(list(zip(signs, syntax.parts, strict=True)), name)
    return None


def _total(powers: Sequence[tuple[int, Syntax]], name: Syntax) -> int | None:
    total = 0
    for power, base in powers:
        if (degree := _degree(base, name)) is None:
            return None
        total += power * degree
    return total
