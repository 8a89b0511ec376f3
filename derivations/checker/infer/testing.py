"""Whether a relation between terms holds under some guess at their types, or fails under all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from derivations.checker.elaborate.claims import attempt
from derivations.checker.elaborate.expansions import BEGINS_AS
from derivations.checker.evidence import Trial
from derivations.checker.guesses import Answer
from derivations.checker.infer import kinds, opaque, terms
from derivations.checker.infer.averages import Averaging
from derivations.checker.infer.declaring import Reading, Typing, has_slices, read
from derivations.checker.infer.equations import Variant
from derivations.checker.infer.kinds import MATRIX, NUMBER, VECTOR, Form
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
from derivations.checker.syntax.signs import BARS
from derivations.checker.syntax.spellings import BIG_O, word_name
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.errors import Unreadable
from derivations.checker.tree.printer import to_text

MOST_TYPINGS, MOST_READINGS = 16, 4
GLANCES, GLANCE_WORK = 6, 60_000
ROUNDING = 1e-8
COSTLY, FEW_POINTS = 1_000, 4  # the work of one point, past which so few must do
WORK_A_STEP, WORK_A_PIECE = 150_000, 12  # in nodes evaluated; a piece of syntax is read
_NEED_SIGNS = (word_name("log"), word_name("ln"), BARS, r"\infty", r"\int")
REPAIR_WORK = 150_000  # beyond what any step may spend


@dataclass(frozen=True)
class Attempt:
    """One relation, read under the first guess that fits."""

    reading: Reading
    is_faithful: bool  # a counterexample to it is one to what the page says


class Bench:
    """All that is tried for one step. Its work is counted, so that no step holds up a chapter."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.work = lexicon, 0
        self._spared: set[str] = set()

    @property
    def is_spent(self) -> bool:
        return self.work > WORK_A_STEP

    @property
    def forms(self) -> dict[str, Form]:
        return {key: each.form for key, each in self.lexicon.items() if each.form is not None}

    def spare(self, way: str) -> None:
        """Once for each way to try it, since one integral with no value may use up all the work."""
        if way not in self._spared:
            self._spared.add(way)
            self.work = min(self.work, WORK_A_STEP * 2 // 3)

    def grant(self) -> None:
        """The search for a repair has work of its own."""
        self.work = -REPAIR_WORK

    def answer(
        self, variant: Variant, relation: str = "=", is_narrow: bool = False
    ) -> Answer | None:
        """If it holds."""
        found = [] if self.is_spent else self.attempts(variant.sides, relation, is_narrow)
        return None if isinstance(found, Unreadable) else self.held(variant, found)

    def held(self, variant: Variant, attempts: Sequence[Attempt]) -> Answer | None:
        for each in attempts:
            if found := self.confirmed(each):
                reading, guesses = to_text(found[0].statement), each.reading.guesses
                return Answer(
                    "holds", reading, (*variant.guesses, *guesses), variant.sources, found[1]
                )
        return None

    def widely(self, variant: Variant, relation: str = "=") -> Answer | None:
        """If it holds, if need be with positive numbers."""
        found = self.answer(variant, relation)
        return found or (self.answer(variant, relation, True) if may_need_signs(variant) else None)

    def fails(self, sides: tuple[Syntax, Syntax]) -> bool:
        """Whether they differ at a point, however they are read."""
        for is_narrow in (False, True):
            found = self.attempts(sides, "=", is_narrow)
            if isinstance(found, Unreadable) or self.is_spent:
                break
            claims = [claim for each in found for claim in each.reading.claims[:MOST_READINGS]]
            best = max((self._truth(claim, 0) for claim in claims), default=Truth.UNKNOWN)
            if best != Truth.UNKNOWN:
                return best < Truth.UNKNOWN
        return False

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
            if isinstance(readings[0], Unreadable) and "size of a block" in readings[0].message:
                readings = [self._read(statement, replace(typing, has_even_blocks=True))]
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

    def loosely(self, variant: Variant, relation: str, is_read: bool) -> Answer | None:
        """If it holds with what is not read, or may have no value, taken for unknown."""
        left, right = opaque.unbounded(variant.sides)
        notes = list(variant.notes)
        for part, call in () if is_read else opaque.unknowns((left, right), self._is_readable):
            self.lexicon[terms.stem(call)] = Entry(kinds.form_of(part, self.forms), True)
            left, right = (terms.substituted(side, {part: call}) for side in (left, right))
            notes.append(f"{terms.letter_of(call)} = {terms.shown(part)}")
        if relation == "=" and any(map(_is_expansion, (left, right))):
            relation, notes = BEGINS_AS, [*notes, r"\text{the rest is of higher order}"]
        elif (left, right) == variant.sides:
            return None
        loose = Variant((left, right), variant.used, tuple(notes))
        self.spare("loose")
        return self.widely(loose, relation)

    def _is_readable(self, part: Syntax) -> bool:
        found = self.attempts((part, part), "=")
        return not isinstance(found, Unreadable) or found.misfit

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
        return self._truth(claim, turn) > Truth.UNKNOWN

    def _truth(self, claim: Claim, turn: int) -> Truth:
        """At the first point at which it has a value."""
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
        return found


def _is_a_determinant(part: Syntax) -> bool:
    """A definite matrix is symmetric too, which would hide a missing transpose."""
    inside = part.inside(BARS)
    return bool(inside and inside.kind == "term" and terms.is_capital(terms.letter_of(inside)))


def may_need_signs(variant: Variant) -> bool:
    """Whether it has a root, a logarithm or the like, which may need positive numbers."""
    parts = [each for side in variant.sides for each in side.walk() if not _is_a_determinant(each)]
    powers = (each.parts[0] for each in parts if each.kind == "sup")
    is_raised = any(power.parts and str(power) != "- 1" for power in powers)
    return is_raised or any(each.kind == "root" or each.text in _NEED_SIGNS for each in parts)


def _is_expansion(side: Syntax) -> bool:
    """Whether it ends in dots or in O(h), after terms that have names."""
    *front, last = side.listed("sum")
    is_open = last == terms.DOTS or last.listed("product")[0].text in BIG_O
    return is_open and bool(terms.terms_in(*front))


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
