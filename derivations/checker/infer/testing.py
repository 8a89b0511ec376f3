"""Whether a relation between terms holds under some guess at their types, or fails under all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from derivations.checker.elaborate.claims import attempt
from derivations.checker.evidence import Trial
from derivations.checker.infer import kinds, terms
from derivations.checker.infer.averages import Averaging
from derivations.checker.infer.declaring import Reading, Typing, has_slices, read
from derivations.checker.infer.kinds import MATRIX, NUMBER, VECTOR
from derivations.checker.infer.lexicon import Entry, Lexicon
from derivations.checker.sampler.evaluate.machine import Machine, Meter, Truth
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.structure import is_equation
from derivations.checker.sampler.evaluate.truth import truth
from derivations.checker.sampler.numbers.arithmetic import EXACT, FLOATS, entries
from derivations.checker.sampler.numbers.draws import Style
from derivations.checker.sampler.numbers.errors import Imprecise, NoValue, Unknown
from derivations.checker.sampler.search.points import Setting
from derivations.checker.sampler.trial import sample
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.errors import Unreadable

MOST_TYPINGS, MOST_READINGS = 16, 4
GLANCES, GLANCE_WORK = 6, 60_000
ROUNDING = 1e-8
COSTLY, FEW_POINTS = 1_000, 4  # the work of one point, past which so few must do
WORK_A_STEP, WORK_A_PIECE = 150_000, 12  # in nodes evaluated; a piece of syntax is read


@dataclass(frozen=True)
class Attempt:
    """One relation, read under the first guess that fits."""

    reading: Reading
    is_faithful: bool  # a counterexample to it is one to what the page says


class Bench:
    """All that is tried for one step. Its work is counted, so that no step holds up a chapter."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.work = lexicon, 0

    @property
    def is_spent(self) -> bool:
        return self.work > WORK_A_STEP

    def attempts(
        self, sides: Sequence[Syntax], relation: str, is_narrow: bool = False
    ) -> list[Attempt] | Unreadable:
        """Under the first typing that fits: with x_i as a column of X, and as a row."""
        averaging, errors = Averaging(self.lexicon), []
        left, right = averaging.opened(sides)
        statement = joined("relation", [left, Syntax("relates", relation), right])
        random = tuple(rf"{each} \text{{ random}}" for each in averaging.random)
        for typing in islice(_typings(statement, self.lexicon, is_narrow), MOST_TYPINGS):
            readings = [self._read(statement, typing)]
            if has_slices(statement, typing):
                readings.append(self._read(statement, replace(typing, by_rows=True)))
            if fitting := [each for each in readings if isinstance(each, Reading)]:
                named = (replace(each, guesses=(*random, *each.guesses)) for each in fitting)
                return [Attempt(each, averaging.is_faithful) for each in named]
            errors += [each for each in readings[:1] if isinstance(each, Unreadable)]
            if self.is_spent or not (
                errors[-1].misfit or errors[-1].name == "T" or "matrix" in errors[-1].message
            ):
                break
        return errors[0]

    def _read(self, statement: Syntax, typing: Typing) -> Reading | Unreadable:
        self.work += WORK_A_PIECE * sum(1 for _ in statement.walk())
        return attempt(read, statement, typing, self.lexicon)

    def confirmed(self, each: Attempt) -> tuple[Claim, Trial] | None:
        """The first usual reading that holds."""
        for claim in each.reading.claims[:MOST_READINGS]:
            before = self.work
            if self.is_spent or _is_idle(claim.statement) or not self._glance(claim, 0):
                continue
            if self.work - before > COSTLY and is_equation(claim.statement):
                # An equation that is false is so nearly everywhere.
                if all(self._glance(claim, turn) for turn in range(1, FEW_POINTS)):
                    return claim, Trial("holds", FEW_POINTS)
                continue
            if (trial := sample(claim, example=False)).outcome == "holds":
                return claim, trial
            self.work += WORK_A_STEP // 4
        return None

    def _glance(self, claim: Claim, turn: int) -> bool:
        """Whether it holds at the first point at which it has a value."""
        setting = Setting([claim.statement], [each.statement for each in claim.assumptions])
        meter, found = Meter(GLANCE_WORK), Truth.UNKNOWN
        with np.errstate(all="raise"):
            for seed in range(turn * GLANCES + 1, (turn + 1) * GLANCES + 1):
                with suppress(NoValue, Unknown, ArithmeticError, RecursionError):
                    point = setting.point(Style("generic", 3 if turn == 1 else 2), seed)
                    if point and (point := setting.complete(point)):
                        found = _truth_at(point, claim.statement, meter)
                if found != Truth.UNKNOWN:
                    break
        self.work += meter.spent + setting.spent
        return found > Truth.UNKNOWN


def _typings(statement: Syntax, lexicon: Lexicon, is_narrow: bool) -> Iterator[Typing]:
    """What the page suggests, what the step alone does, and then each with one name changed."""
    found = {terms.stem(each): each for each in terms.terms_in(statement)}
    entries = {key: lexicon.get(key, Entry()) for key in found}
    drawn = {key: form for key, each in found.items() if (form := kinds.by_typography(each))}
    sure = {key: e.form for key, e in entries.items() if e.is_sure and e.form is not None}
    likely = drawn | {key: e.form for key, e in entries.items() if e.form is not None}
    page, own = (each | kinds.by_use([statement], each) for each in (likely, drawn | sure))
    alone = drawn | kinds.by_use([statement], drawn)
    turned = (each.base for each in statement.walk() if kinds.is_transposed(each))
    arrays = {*drawn, *(terms.stem(each) for each in turned if each.kind == "term")}
    guesses = [page, own, alone]
    if not arrays and not any(form.rank for form in sure.values()):
        guesses.append({})  # R^{-1} may be a number's
    for key in sorted(found.keys() - sure.keys(), key=lambda key: (page.get(key) != MATRIX, key)):
        is_capital = terms.is_capital(terms.letter_of(found[key]))
        for form in (VECTOR, *[MATRIX] * is_capital, *[NUMBER] * (key not in arrays)):
            guesses += [each | {key: form} for each in (page, alone)]
    seen = []
    for forms in guesses:
        if (arrays_only := {key: form for key, form in forms.items() if form.rank}) not in seen:
            seen.append(arrays_only)
            yield Typing(arrays_only, is_narrow)


def _truth_at(point: Point, statement: t.Statement, meter: Meter) -> Truth:
    """Floats will do, unless they cannot find a limit, or tell a rounding error from a gap."""
    with suppress(Imprecise):
        machine = Machine(point, FLOATS, meter)
        found = truth(machine, statement)
        if found > Truth.UNKNOWN or not isinstance(statement, t.Compare):
            return found
        left, right = (entries(machine.value(side)) for side in (statement.left, statement.right))
        if any(abs(a - b) > ROUNDING for a, b in zip(left, right, strict=True)):
            return found
    return truth(Machine(point, EXACT, meter), statement)


def _is_idle(statement: t.Statement) -> bool:
    """Whether nothing moves under any of its derivatives, so that it says 0 = 0."""
    derivatives = [each for each in t.walk(statement) if isinstance(each, t.Derivative)]
    return bool(derivatives) and not any(d.variable in t.walk(d.body) for d in derivatives)
