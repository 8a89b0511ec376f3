"""Sums over sets, means, and integrals over a space, as sums over a finite sample.

What holds for every such sample holds by linearity. A mean over a sample is a mean under a law, so
it can also refute. An integral is not a sum, so that cannot.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from derivations.checker.elaborate.patterns import INDEX_LETTERS
from derivations.checker.infer import terms
from derivations.checker.infer.lexicon import Entry, Lexicon
from derivations.checker.infer.terms import (
    EQUALS,
    MINUS,
    ONE,
    arguments_of,
    closed,
    head_of,
    letter_of,
    name,
    product,
    script,
    scripted,
    stem,
    term,
)
from derivations.checker.infer.tidying import EXPECTATIONS
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.spellings import word_of

_SPREADS = ("var", "cov", r"\mathbb{V}")
_SAMPLE = name("N_{sample}")


@dataclass
class Averaging:
    lexicon: Lexicon
    random: list[Syntax] = field(default_factory=list)
    is_faithful: bool = True
    _indices: int = 0
    _sets: dict[Syntax, Syntax] = field(default_factory=dict)  # with the size of each
    _weights: dict[tuple[Syntax, ...], int] = field(default_factory=dict)  # one for each measure

    def opened(self, sides: Sequence[Syntax]) -> list[Syntax]:
        self.random = self._random_names(sides)
        done = [self._opened(side) for side in sides]
        sizes = {Syntax("group", r"\lvert \rvert", (s,)): n for s, n in self._sets.items()}
        return [terms.substituted(side, sizes) for side in done]

    def _random_names(self, sides: Sequence[Syntax]) -> list[Syntax]:
        means = [each for each in terms.terms_in(*sides) if is_moment(each)]
        if all(_may_be_a_function(each) for each in means):
            return []
        inside = [e for mean in means for e in terms.terms_in(mean.parts[1]) if not is_moment(e)]
        outside = terms.terms_in(*(terms.rebuilt(s, _blanked) for s in sides))
        moving = terms.derivative_variables(*sides)
        under = {_averaged(head_of(mean).script("sub")) for mean in means}
        values = [e for e in dict.fromkeys(inside) if not terms.is_call(e) and not _is_count(e)]
        fixed = [*(e for e in outside if terms.is_greek(letter_of(e))), *moving]
        alone = [arguments_of(mean)[0] for mean in means]
        values = [e for e in values if str(e) in under or e in alone or e not in fixed] or values
        stated = [e for e in values if str(e) in under or "random" in self._entry(e).traits]
        is_likely = [
            e
            for e in values
            if (terms.is_capital(letter_of(e)) and not self._entry(e).form)
            or (e not in outside and not stated)
        ]
        return list(dict.fromkeys(stated + is_likely + [e for e in values if e in alone]))

    def _entry(self, each: Syntax) -> Entry:
        return self.lexicon.get(stem(each), Entry())

    def _opened(self, syntax: Syntax) -> Syntax:
        if syntax.kind == "term" and self.random and is_moment(syntax):
            return self._moment(syntax)
        if syntax.kind != "product":
            return terms.with_parts(syntax, self._opened)
        row = list(syntax.parts)
        for at, factor in enumerate(row):
            found = None
            if factor.name in terms.REDUCTIONS:
                found = self._over_a_set(factor, row[at + 1 :])
            elif factor.name == r"\int":
                found = self._over_a_space(factor, row[at + 1 :])
            if found:
                return product([*map(self._opened, row[:at]), self._opened(product(found))])
        return terms.with_parts(syntax, self._opened)

    def _index(self) -> Syntax:
        self._indices += 1
        return name(f"s_{self._indices}")

    def _size(self, of: Syntax) -> Syntax:
        return self._sets.setdefault(of, term(name(rf"\lvert {of} \rvert")))

    def _moment(self, call: Syntax) -> Syntax:
        first, *others = (self._opened(each) for each in arguments_of(call))
        if letter_of(call) in EXPECTATIONS:
            return self._mean(first)
        centred = [
            bracketed(joined("sum", [closed(each), MINUS, self._mean(each)]))
            for each in (first, *others)
        ]
        is_array = any(self._entry(each).form for each in self.random)
        if not is_array:
            return self._mean(product([centred[0], centred[-1]]))
        turned = scripted(centred[-1], [script("sup", name(r"\top"))])
        return self._mean(product([centred[0], turned]))

    def _mean(self, body: Syntax) -> Syntax:
        index = self._index()
        members = {each: _member(each, [index]) for each in self.random}
        total = [
            _reduction(r"\sum", index, term(_SAMPLE)),
            closed(terms.substituted(body, members)),
        ]
        return bracketed(product([terms.fraction(ONE, term(_SAMPLE)), *total]))

    def _over_a_set(self, head: Syntax, operand: list[Syntax]) -> list[Syntax] | None:
        under, variables = head.script("sub"), terms.bound_by(head)
        if not head.scripts and (letter := _only_index(operand)):
            return [scripted(head, [script("sub", term(name(letter)))]), *operand]
        if under is None or not variables or head.script("sup") or under.mentions(r"\dots"):
            return None
        parts = under.listed("items")[-1].listed("relation")
        within = parts[2] if len(parts) == 3 and parts[1].text == r"\in" else None
        if len(parts) > 1 and (within is None or within.kind != "term"):
            return None
        if within is None and all(map(_is_index, variables)):
            return None
        heads = []
        for variable in variables:
            size, marks = self._size(within or variable), terms.marks_in(variable)
            if _is_index(variable) or (within and marks and marks[0].syntax.kind == "name"):
                index = head_of(variable) if _is_index(variable) else marks[0].syntax
            else:
                index = self._index()
                of_set = [m.syntax for m in terms.marks_in(within)] if within else []
                operand = [
                    terms.substituted(each, {variable: _member(variable, [index, *of_set])})
                    for each in operand
                ]
            heads.append(_reduction(head.name, index, size))
        self.is_faithful &= within is None
        return [*heads, *operand]

    def _over_a_space(self, head: Syntax, operand: list[Syntax]) -> list[Syntax] | None:
        ends = _own_differentials(operand)
        variables = [operand[at + 1] for at in ends]
        if head.script("sup") or not ends or any(each.kind != "term" for each in variables):
            return None
        self.is_faithful = False
        index, space = self._index(), head.script("sub") or variables[0]
        weights = self._weights.setdefault((space, *variables), len(self._weights) + 1)
        weight = _member(term(name(rf"\Delta_{weights}")), [index])
        members = {each: _member(each, [index]) for each in variables}
        body = terms.substituted(product(operand[: ends[0]]), members)
        total = product([_reduction(r"\sum", index, self._size(space)), weight, closed(body)])
        return [bracketed(total), *operand[ends[-1] + 2 :]]


def _only_index(operand: list[Syntax]) -> str:
    """What a bare ∑ runs over."""
    marks = (m.syntax for each in terms.terms_in(*operand) for m in terms.marks_in(each))
    found = {letter for each in marks for letter in each.letters()} & {*"ijkt"}
    return found.pop() if len(found) == 1 else ""


def _own_differentials(operand: list[Syntax]) -> list[int]:
    """The first that closes no inner integral, and those that follow it at once."""
    ends, depth = terms.differentials(operand), 0
    for at, factor in enumerate(operand):
        depth += (factor.name == r"\int") - (at in ends)
        if depth < 0:
            return list(takewhile(ends.__contains__, range(at, len(operand), 2)))
    return []


def is_moment(each: Syntax) -> bool:
    if not terms.is_call(each) or each.parts[1].parts[0].kind == "relation":
        return False
    letter, items = letter_of(each), each.parts[1].parts[0].listed("items")
    if (word := word_of(letter).lower() or letter) in _SPREADS:
        return [s.text for s in items[1::2]] == [","] * (word == "cov") or len(items) == 1
    inner = terms.terms_in(each.parts[1])
    is_of_variables = any(terms.is_capital(letter_of(e)) for e in inner) and not any(
        map(terms.is_call, inner)
    )
    return len(items) == 1 and (letter in EXPECTATIONS or (letter == "D" and is_of_variables))


def _averaged(under: Syntax | None) -> str:
    """The z of E_z, E_{z ~ q} and E_{q(z | x)}."""
    subject = under.listed("relation")[0].listed("product")[-1] if under else None
    inside = subject.inside("( )") if subject else None
    return str(inside.listed("items")[0] if inside else subject)


def _may_be_a_function(mean: Syntax) -> bool:
    """As an energy E(s) is."""
    argument = arguments_of(mean)[0]
    is_lone = argument.kind == "term" and not terms.is_call(argument)
    return letter_of(mean) == "E" and mean.parts[1].text == "( )" and is_lone


def _blanked(syntax: Syntax) -> Syntax | None:
    return ONE if syntax.kind == "term" and is_moment(syntax) else None


def _is_index(each: Syntax) -> bool:
    letter = head_of(each).text.rstrip(terms.PRIME)
    return letter in INDEX_LETTERS - {*"uvs"} and not terms.is_call(each)


def _is_count(each: Syntax) -> bool:
    return head_of(each).text in (*"ijkmnN",)


def _member(each: Syntax, indices: list[Syntax]) -> Syntax:
    return term(scripted(head_of(each), [script("sup", bracketed(terms.commas(indices)))]))


def _reduction(sign: str, index: Syntax, size: Syntax) -> Syntax:
    start = joined("relation", [term(index), EQUALS, ONE])
    return scripted(name(sign), [script("sub", start), script("sup", size)])
