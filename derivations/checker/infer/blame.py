"""Whether a step that fails under every guess is a mistake, and which edit undoes it.

The page may know more than was read of it, so a counterexample alone is not enough.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile

from derivations.checker.guesses import Answer
from derivations.checker.infer import equations, slips, terms
from derivations.checker.infer.equations import Variant
from derivations.checker.infer.instances import Equation
from derivations.checker.infer.optima import peeled
from derivations.checker.infer.questions import Question
from derivations.checker.infer.slips import Repair
from derivations.checker.infer.testing import Attempt, Bench
from derivations.checker.sampler.trial import sample
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import Unreadable
from derivations.checker.tree.printer import to_text

LONG_SIDE = 12  # pieces of syntax; a shorter one may be a condition
REPAIRS_A_STEP = 80
_PLAIN_NAME = re.compile(r"(?:[A-Za-z]|\\[A-Za-z]+)(?:_\d)?")
_UNENDING = (r"\dots", r"\infty", r"\int", r"\sum")


@dataclass(frozen=True)
class Blame:
    question: Question
    bench: Bench
    offered: Sequence[Equation]

    def suspect(self, failed: Sequence[tuple[Variant, Attempt]]) -> tuple[Variant, Attempt] | None:
        """The fairest of the failures, if the page claims it and nearly all its names are known."""
        question = self.question
        near = [pair for pair in failed if set(pair[0].sources) <= set(question.near)]
        if question.standing == "open" or not near:
            return None
        variant, each = min(near, key=lambda pair: _fairness(pair[0]))
        is_name = question.left.kind == "term" and not terms.is_call(question.left)
        is_vague = len(variant.unexplained) > 1 + bool(
            question.standing == "restated" or question.unheard_of
        )
        return None if is_vague or (is_name and not variant.used) else (variant, each)

    def for_a_slip(self, variant: Variant, failed: Attempt) -> Answer | None:
        question = self.question
        found = self._repair(variant, slips.OF_NAMES if variant.unexplained else slips.KINDS)
        if found and found.kind == "term" and not _comes_back(variant, question.later):
            return None  # it may have been dropped as zero
        if found is None and not self._is_only_algebra(failed):
            return None
        claim, sides = failed.reading.claims[0], (question.left, question.right)
        trial = sample(claim, example=False)
        is_exact = failed.is_faithful and failed.reading.is_complete and peeled(sides) == sides
        return Answer(
            "fails" if is_exact and trial.outcome == "refuted" else "doubtful",
            to_text(claim.statement),
            (*variant.guesses, *failed.reading.guesses),
            variant.sources,
            trial,
            found.advice if found else "",
        )

    def for_its_shapes(self) -> Answer | None:
        """No typing fits, and one transposition makes it both fit and hold."""
        sides = peeled((self.question.left, self.question.right))
        error = self.bench.attempts(sides, "=") if self.question.standing == "working" else None
        if not (isinstance(error, Unreadable) and error.kind == "shape"):
            return None
        if (found := self._repair(Variant(sides), ["transpose"])) is None:
            return None
        message = "its shapes fit under no guess: " + re.sub(r" of \?( × \?)?", "", error.message)
        return Answer("fails", repair=found.advice, message=message)

    def _is_only_algebra(self, failed: Attempt) -> bool:
        """Whether it rearranges plain numbers, of which the page says nothing that could help."""
        sides = self.question.left, self.question.right
        names, parts = set(terms.terms_in(*sides)), [list(side.walk()) for side in sides]
        symbols = t.free_symbols(failed.reading.claims[0].statement)
        return (
            self.question.standing == "working"
            and not Variant(sides).strays
            and min(map(len, parts)) >= LONG_SIDE
            and all(_PLAIN_NAME.fullmatch(str(each)) for each in names)
            and not any(each.shape.axes for each in symbols)
            and not any(names.intersection(terms.terms_in(each.left)) for each in self.offered)
            and not any(map(_is_inexact, chain.from_iterable(parts)))
        )

    def _repair(self, variant: Variant, kinds: Sequence[str]) -> Repair | None:
        self.bench.grant()
        for sides, repair in takewhile(
            lambda _: not self.bench.is_spent, self._edits(variant, kinds)
        ):
            if _is_a_copy(*sides):
                continue  # any equation holds once one side is a copy of the other
            redone = equations.redone(sides, variant.used)
            if redone[0] == redone[1] or (self._holds(redone) and not self._is_emptied(redone)):
                return repair
        return None

    def _edits(
        self, variant: Variant, kinds: Sequence[str]
    ) -> Iterator[tuple[tuple[Syntax, Syntax], Repair]]:
        question = self.question
        left, right = peeled((question.left, question.right))
        model = variant.sides[0] if terms.is_atomic(left) else left
        found = slips.miscopied(right, model) if question.standing == "restated" else ()
        for each in slips.mistyped(left, right, question.unheard_of):
            yield (each.side, right), replace(each, is_left=True)
        for each in (
            *found,
            *slips.mistyped(right, model, question.unheard_of),
            *islice(slips.repairs(right, model, kinds), REPAIRS_A_STEP),
        ):
            yield (left, each.side), each
        if question.is_left_new and not terms.is_atomic(left):
            for each in islice(slips.repairs(left, right, kinds, True), REPAIRS_A_STEP // 3):
                yield (each.side, right), each

    def _holds(self, sides: tuple[Syntax, Syntax]) -> bool:
        return self.bench.widely(Variant(sides)) is not None

    def _is_emptied(self, sides: tuple[Syntax, Syntax]) -> bool:
        """An edit that makes both sides vanish undoes no slip."""
        return terms.ZERO not in sides and self._holds((sides[1], terms.ZERO))


def _comes_back(variant: Variant, later: Sequence[Syntax]) -> bool:
    """Whether the names that a step loses stand in its chain again."""
    lost = variant.unexplained
    return bool(lost) and any(lost <= equations.names_in(side) for side in later)


def _fairness(variant: Variant) -> tuple[int, int]:
    """A counterexample should meet the page's definitions, and have no name that is a mystery."""
    is_written_out = variant.used and all(
        terms.is_atomic(each.left) and not terms.is_atomic(each.right) for each in variant.used
    )
    return len(variant.unexplained), 0 if is_written_out else 1 + len(variant.used)


def _is_a_copy(left: Syntax, right: Syntax) -> bool:
    """But for the order of its terms."""
    first, second = (Counter(terms.signed(side)) for side in (left, right))
    return first == second


def _is_inexact(part: Syntax) -> bool:
    return part.name in _UNENDING or (part.kind == "number" and "." in part.text)
