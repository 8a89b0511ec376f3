"""Whether one equation follows from another: with its terms moved, scaled, or solved for a name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

from derivations.checker.guesses import Answer
from derivations.checker.infer import equations, kinds, moving, slips, terms
from derivations.checker.infer.equations import Variant
from derivations.checker.infer.instances import Equation
from derivations.checker.infer.moving import Sides, gap, kin_of
from derivations.checker.infer.testing import Bench, may_need_signs
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of

VARIABLES = 4  # in which two equations are compared
EDITS_A_SIDE = 20
_SLIPS = ("sign", "factor", "exponent")


@dataclass(frozen=True)
class Premise:
    equation: Equation
    bench: Bench
    is_sole: bool  # an arrow leaves no room for other solutions, as a new line does

    @property
    def _sides(self) -> Sides:
        return self.equation.left, self.equation.right

    @cached_property
    def _is_a_condition(self) -> bool:
        """Anything solves an identity."""
        return self.bench.fails(self._sides)

    def gives(self, conclusion: Sides) -> Answer | None:
        own = self._in_its_names(conclusion)
        if any(map(terms.is_infinite, (*own, *self._sides))):
            return None
        if terms.is_atomic(own[0]) and own[0] == self._sides[0] and not self.is_sole:
            return None  # a name that is said again is compared with its formula
        found = self._as_a_solution(own) or self._as_a_multiple(own)
        is_idle = (
            found and may_need_signs(Variant(own)) and self.bench.answer(Variant(own), "=", True)
        )
        return None if is_idle else found  # positive numbers gave it, and the premise did not

    def denies(self, conclusion: Sides) -> Answer | None:
        """Both fix one name, at different values, and one edit makes them agree."""
        own = self._in_its_names(conclusion)
        gaps = gap(own), gap(self._sides)
        is_plain = not any(map(terms.is_call, terms.terms_in(*gaps))) and not self._is_array(
            gaps[1]
        )
        if not is_plain or Variant(gaps).strays or terms.moving_terms(*gaps):
            return None
        self.bench.grant()
        if not any(self._differ_in(kin, gaps) for kin in moving.variables(*gaps)[:VARIABLES]):
            return None
        for at in (1, 0):
            edits = islice(slips.repairs(own[at], gaps[1], _SLIPS, not at), EDITS_A_SIDE)
            for each in takewhile(lambda _: not self.bench.is_spent, edits):
                if found := self.gives((own[0], each.side) if at else (each.side, own[1])):
                    message = "it does not follow from the equation before its arrow"
                    return Answer("fails", "", found.guesses, repair=each.advice, message=message)
        return None

    def _differ_in(self, kin: str, gaps: Sides) -> bool:
        is_linear = all(self._held(moving.affine(each, kin)) for each in gaps)
        return is_linear and self.bench.fails(moving.in_proportion(*gaps, [kin], False))

    def _held(self, sides: Sides) -> Answer | None:
        """Positive numbers may give it a value, but must not hide a point at which it fails."""
        variant = Variant(sides, (self.equation,))
        found = self.bench.answer(variant)
        if found or not may_need_signs(variant) or self.bench.fails(sides):
            return found
        return self.bench.answer(variant, "=", True)

    def _is_array(self, syntax: Syntax) -> bool:
        forms = self.bench.forms
        return bool(kinds.form_of(syntax, forms | kinds.by_use([syntax], forms)).rank)

    def _in_its_names(self, conclusion: Sides) -> Sides:
        own, above = (terms.terms_in(*each) for each in (conclusion, self._sides))
        lost = [each for each in dict.fromkeys(above) if each not in own]
        names = {
            new: old
            for new in own
            for old in lost
            if new not in above and is_solution_for(new, old)
        }
        return terms.substituted(conclusion[0], names), terms.substituted(conclusion[1], names)

    def _as_a_solution(self, own: Sides) -> Answer | None:
        name, above = own[0], self._sides
        if name.kind != "term" or name in equations.atoms_in(own[1]) or terms.is_atomic(above[0]):
            return None
        left, right = (terms.substituted(side, {name: terms.closed(own[1])}) for side in above)
        if (left, right) == above or not self._is_a_condition:
            return None
        if not (found := self._held((left, right))):
            return None
        is_only = not self.is_sole or self._held(moving.affine(gap(above), kin_of(name)))
        return found if is_only else None

    def _as_a_multiple(self, own: Sides) -> Answer | None:
        gaps = gap(own), gap(self._sides)
        lost = equations.names_in(gaps[1]) - equations.names_in(gaps[0])
        if len(lost) > 1 + self.is_sole or not self._is_a_condition:
            return None
        is_array = self._is_array(gaps[1])
        for kin in moving.variables(*gaps)[:VARIABLES]:
            if found := self._held(moving.in_proportion(*gaps, [kin], is_array)):
                # Else the factor that is dropped may be the one that vanishes.
                if self.bench.fails(moving.factorised(gaps[1], kin, is_array)):
                    return found
        return next(filter(None, map(self.bench.answer, self._multiples(own, is_array))), None)

    def _multiples(self, own: Sides, is_array: bool) -> Iterator[Variant]:
        """By ±1, or by a matrix that opens one of them."""
        used = (self.equation,)
        for above in (self._sides, self._sides[::-1]):
            yield Variant((gap(own), gap(above)), used)
        for one, other in ((own, self._sides), (self._sides, own)) if is_array else ():
            first = terms.signed(one[0])[0][1].listed("product")[0]
            if kinds.form_of(first, self.bench.forms) == kinds.MATRIX:
                note = rf"{terms.shown(first)} \text{{ can be cancelled}}"
                yield Variant((gap(one), moving.times(first, gap(other))), used, (note,))


def is_solution_for(new: Syntax, old: Syntax) -> bool:
    """As μ̂, μ^* and μ_MLE are for μ."""
    if terms.is_call(new) or terms.is_call(old):
        return False
    letter, marks, before = terms.letter_of(new), terms.marks_in(new), terms.marks_in(old)
    if letter != terms.letter_of(old):
        return letter == rf"\hat{{{terms.letter_of(old)}}}" and marks == before
    added = [each.syntax.text for each in marks if each not in before]
    is_label = len(added) > 1 or any(each == "*" or word_of(each) for each in added)
    return is_label and len(added) + len(before) == len(marks)
