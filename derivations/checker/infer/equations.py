"""What the page has equated elsewhere, put in for the terms of a step."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count

from derivations.checker.infer import averages, terms
from derivations.checker.infer.instances import FORMAL, Equation, value_at
from derivations.checker.infer.terms import (
    closed,
    head_of,
    is_call,
    letter_of,
    marks_in,
    name,
    product,
    script,
    scripted,
    stem,
    term,
)
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import in_font, plain, word_of

MOST_VARIANTS = 40  # that are written out, to choose the few that are tested
LARGEST = 900  # pieces of syntax in a variant
CONVENTION = -1  # the source of what no line says
RIVALS = 3  # equations for one term


@dataclass(frozen=True)
class Variant:
    sides: tuple[Syntax, Syntax]
    used: tuple[Equation, ...] = ()
    notes: tuple[str, ...] = ()  # LaTeX: what else was guessed to make it

    @property
    def sources(self) -> tuple[int, ...]:
        return tuple(sorted({each.source for each in self.used} - {CONVENTION}))

    @property
    def guesses(self) -> tuple[str, ...]:
        own = (f"{e.left} = {e.right}" if e.source == CONVENTION else e.guess for e in self.used)
        return (*filter(None, own), *self.notes)

    @cached_property
    def strays(self) -> frozenset[str]:
        """The names on one side only."""
        left, right = (names_in(side) for side in self.sides)
        return left ^ right

    @property
    def unexplained(self) -> frozenset[str]:
        """The same, but for those that a derivative or a limit may have made vanish."""
        left, right = (names_in(side) for side in self.sides)
        parts = self.sides[0].walk()
        is_worked = any(word_of(each.name) == "lim" or terms.variables_of(each) for each in parts)
        vanished = {each for each in left - right if is_worked and not each.startswith("∂")}
        return self.strays - vanished


def conventions(sides: Sequence[Syntax], given: Sequence[Equation]) -> Iterator[Equation]:
    yield from _means(sides, given)
    found = dict.fromkeys(terms.terms_in(*sides))
    for each in (each for each in found if not is_call(each)):  # its bold type may be forgotten
        bold = term(scripted(name(in_font(r"\mathbf", letter_of(each))), head_of(each).scripts))
        if bold != each and bold in found:
            yield Equation(each, bold, CONVENTION)
        if letter_of(each).endswith((r"\Sigma", r"\Sigma}")):
            yield from _mirrored(each, found)


def _mirrored(block: Syntax, others: Iterable[Syntax]) -> Iterator[Equation]:
    """Σ_21 is the transpose of Σ_12."""
    if (pair := terms.OFF_DIAGONAL.search(str(block))) and pair[1] > pair[2]:
        for other in others:
            turned = terms.OFF_DIAGONAL.search(str(other))
            if turned and turned.groups() == pair.groups()[::-1] and stem(other) == stem(block):
                yield Equation(block, scripted(other, [script("sup", name(r"\top"))]), CONVENTION)


def _means(sides: Sequence[Syntax], given: Sequence[Equation]) -> Iterator[Equation]:
    """Where the page does not say what x̄ is, it is the mean of the x_i that the step sums."""
    found = terms.terms_in(*sides)
    heads = (e for side in sides for e in side.walk() if e.name == r"\sum" and e.script("sup"))
    head = next(heads, None)
    for mean in dict.fromkeys(each for each in found if head_of(each).text.startswith(r"\bar{")):
        if head and terms.bound_by(head) and mean not in (each.left for each in given):
            index = [head_of(each) for each in terms.bound_by(head)]
            member = term(
                scripted(name(head_of(mean).text[5:-1]), [script("sub", terms.commas(index))])
            )
            if member in found and (count := head.script("sup")):
                value = product([terms.fraction(terms.ONE, count), head, member])
                yield Equation(mean, value, CONVENTION)


def key_of(atom: Syntax) -> str:
    """Equal for all that one equation could be about."""
    inner = terms.differentiated(atom)
    return f"∂{letter_of(inner)}" if inner else letter_of(atom)


def atoms_in(syntax: Syntax) -> Iterator[Syntax]:
    """Outermost first. What a derivative is taken by is none."""
    if terms.is_atomic(syntax):
        yield syntax
    is_derivative = syntax.kind == "fraction" and terms.variables_of(syntax)
    is_operator = syntax.kind == "scripted" and syntax.name not in ("", "e", "|")
    for part in syntax.parts[:1] if is_derivative or is_operator else syntax.parts:
        yield from atoms_in(part)


@lru_cache(256)
def names_in(side: Syntax) -> frozenset[str]:
    limits = (each.script("sub") for each in side.walk() if word_of(each.name) == "lim")
    ends = {letter for each in limits if each for letter in each.listed("relation")[0].letters()}
    bound, found = terms.bound_letters(side) | ends, set()
    for atom in atoms_in(side):
        inner = terms.differentiated(atom)
        if inner and not is_call(inner):
            found.add(f"{key_of(atom)}/{[*map(letter_of, terms.variables_of(atom))]}")
        elif not (inner or averages.is_moment(atom) or _is_a_count(atom, bound)):
            marks = (m.syntax for m in marks_in(atom) if m.syntax.kind not in ("sum", "prime"))
            labels = [str(m) for m in marks if m.text not in (*bound, *"ijkl") or is_call(atom)]
            found.add(f"{plain(letter_of(atom))}{'^' * letter_of(atom).count('{')}{labels}")
    return frozenset(each for each in found if not each.startswith(FORMAL))


def _is_a_count(each: Syntax, bound: set[str]) -> bool:
    return head_of(each).text in (*bound, "m") or (
        letter_of(each) in ("n", "N") and not is_call(each)
    )


def variants(sides: tuple[Syntax, Syntax], equations: Sequence[Equation]) -> Iterator[Variant]:
    """The step itself, and then those whose sides have most names in common."""
    order, first = count(), Variant(sides)
    yield first
    bold = {e.left: e for e in equations if e.source == CONVENTION and e.right.kind == "term"}
    if not bold.keys().isdisjoint(terms.moving_terms(*sides)):
        names = {old: each.right for old, each in bold.items()}
        left, right = (terms.substituted(side, names) for side in sides)
        yield Variant((left, right), tuple(bold.values()))
    waiting, seen, found = [(0, next(order), first)], {sides}, []
    while waiting and len(seen) < MOST_VARIANTS:
        *_, variant = heapq.heappop(waiting)
        for each in _steps_from(variant, equations):
            if each.sides not in seen and sum(1 for s in each.sides for _ in s.walk()) < LARGEST:
                seen.add(each.sides)
                found.append(each)
                heapq.heappush(waiting, (_cost(each), next(order), each))
    yield from sorted(found, key=_cost)


def _cost(variant: Variant) -> int:
    cited = {each.source for each in variant.used if each.is_cited}
    return 2 * len(variant.strays) + len(variant.sources) - 3 * len(cited)


def _steps_from(variant: Variant, equations: Sequence[Equation]) -> Iterator[Variant]:
    sides, fixed = variant.sides, terms.moving_terms(*variant.sides)
    fixed |= {each for side in sides for part in side.walk() for each in terms.bound_by(part)}
    atoms = [[a for a in dict.fromkeys(atoms_in(side)) if a not in fixed] for side in sides]
    fresh = [each for each in equations if not _undoes(each, variant.used)]
    values = {atom: _best_values(atom, fresh) for atom in (*atoms[0], *atoms[1])}
    values = {atom: found for atom, found in values.items() if found}
    strays = {a: found for a, found in values.items() if (a in atoms[0]) != (a in atoms[1])}
    formulas = {a: found for a, found in values.items() if any(found[0][1].letters())}
    cited = {a: found for a, found in values.items() if found[0][0].is_cited}
    for group in (
        cited,
        strays,
        *({a: f for a, f in strays.items() if a in own} for own in atoms),
        formulas,
    ):
        if len(group) > 1:
            yield _with(variant, {atom: found[0] for atom, found in group.items()})
    for atom, found in (cited | strays | formulas).items():
        yield from (_with(variant, {atom: each}) for each in found)
    for each in fresh:
        if not terms.is_atomic(each.left):
            left, right = (_run_replaced(side, each) for side in sides)
            yield Variant((left, right), (*variant.used, each))


def _undoes(equation: Equation, used: Sequence[Equation]) -> bool:
    """Whether it brings back what was put out."""
    return any(each.left in equation.right.walk() for each in used)


def _best_values(atom: Syntax, equations: Sequence[Equation]) -> list[tuple[Equation, Syntax]]:
    """What is cited comes first, and what is said of this very atom before an instance."""
    found = _values(atom, equations)
    return sorted(found, key=lambda each: (not each[0].is_cited, each[0].left != atom))[:RIVALS]


def _with(variant: Variant, chosen: Mapping[Syntax, tuple[Equation, Syntax]]) -> Variant:
    def put(syntax: Syntax) -> Syntax | None:
        if syntax in chosen:
            return closed(chosen[syntax][1])
        if syntax.kind == "fraction" and terms.variables_of(syntax):
            return terms.fraction(terms.rebuilt(syntax.parts[0], put), syntax.parts[1])
        return None

    left, right = (terms.unwrapped(terms.rebuilt(side, put)) for side in variant.sides)
    return Variant((left, right), (*variant.used, *(each for each, _ in chosen.values())))


def _run_replaced(side: Syntax, equation: Equation) -> Syntax:
    """Wherever its left side stands whole, or as neighbouring factors."""
    run = equation.left.listed("product")
    is_open = any(each.name for each in run)  # an operator would reach what follows

    def put(syntax: Syntax) -> Syntax | None:
        row = syntax.listed("product")
        for at in range(len(row) - len(run) + 1):
            if row[at : at + len(run)] == run and not (is_open and row[at + len(run) :]):
                return product([*row[:at], closed(equation.right), *row[at + len(run) :]])
        return None

    return terms.unwrapped(terms.rebuilt(side, put))


def _values(atom: Syntax, equations: Sequence[Equation]) -> Iterator[tuple[Equation, Syntax]]:
    for each in equations:
        if terms.is_atomic(each.left) and key_of(each.left) == key_of(atom):
            if (value := value_at(each, atom)) is not None and atom not in value.walk():
                yield each, value


def redone(sides: tuple[Syntax, Syntax], used: Sequence[Equation]) -> tuple[Syntax, Syntax]:
    """With the same equations put in as a variant had."""
    variant = Variant(sides)
    for each in used:
        if terms.is_atomic(each.left):
            fixed = terms.moving_terms(*variant.sides)
            atoms = (a for side in variant.sides for a in atoms_in(side) if a not in fixed)
            variant = _with(variant, {a: found for a in atoms for found in _values(a, [each])})
        else:
            left, right = (_run_replaced(side, each) for side in variant.sides)
            variant = Variant((left, right))
    return variant.sides
