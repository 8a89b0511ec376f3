"""Which letters a page uses as indices: the z of Q_z may be one, and the q of W_q may not."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from derivations.checker.elaborate.claims import attempt
from derivations.checker.elaborate.patterns import INDEX_LETTERS, marks_of
from derivations.checker.syntax.chains import Chain, Side
from derivations.checker.syntax.grammar import Syntax


def index_letters(givens: Sequence[Chain], chains: Sequence[Chain]) -> frozenset[str]:
    """The usual ones and all that are summed over, less those that only tell names apart."""
    sides = (s for c in chains for link in c.links for s in (link.left, link.right))
    factors = [part for side in _parsed(sides) for part in side.walk() if part.scripts]
    summed = {letter for factor in factors for letter in _summed(factor)}
    declared, counted = [], set()
    for statement in _parsed(side for chain in givens for side in (chain.whole, *chain.conditions)):
        for name, sign, right in _subjects(statement):
            if name.scripts and sign == r"\in":
                declared.append(name)
            elif not right.mentions(r"\mathbb{R}"):
                counted.add(name.text)
    families = {f.name for f in factors if summed & {m.syntax.text for m in marks_of(f.scripts)}}
    labels = _labels([name for name in declared if name.name not in families])
    return (INDEX_LETTERS - (labels - counted)) | summed


def _parsed(sides: Iterable[Side]) -> list[Syntax]:
    found = (attempt(getattr, side, "syntax") for side in sides)
    return [each for each in found if isinstance(each, Syntax)]


def _summed(factor: Syntax) -> list[str]:
    under = factor.script("sub") if factor.name in (r"\sum", r"\prod") else None
    items = [item.listed("relation") for item in under.listed("items")[::2]] if under else []
    places = [parts[2] if len(parts) == 5 else parts[0] for parts in items]
    return [each.name for place in places for each in place.listed("product") if each.name]


def _subjects(statement: Syntax) -> Iterator[tuple[Syntax, str, Syntax]]:
    """Both x and y of `x, y ∈ S`, each with the relation and its right side."""
    waiting: list[Syntax] = []
    for item in statement.listed("items")[::2]:
        first, *rest = item.listed("relation")
        waiting.append(first)
        if rest:
            yield from ((name, rest[0].text, rest[1]) for name in waiting)
            waiting = []


def _labels(declared: Sequence[Syntax]) -> set[str]:
    """Nobody declares c_{t-1}, or both of μ_p and μ_q, who means a family."""
    labels: set[str] = set()
    siblings: defaultdict[tuple[str, str, int], set[str]] = defaultdict(set)
    for name in declared:
        for place, mark in enumerate(marks_of(name.scripts)):
            if mark.syntax.kind == "sum":
                labels.update(mark.syntax.letters())
            elif mark.syntax.kind == "name":
                siblings[name.name, mark.slot, place].add(mark.syntax.text)
    return labels.union(*(letters for letters in siblings.values() if len(letters) > 1))
