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
from derivations.checker.infer.declaring import Reading, Typing, read
from derivations.checker.infer.kinds import MATRIX, NUMBER, VECTOR
from derivations.checker.infer.lexicon import Entry, Lexicon
from derivations.checker.sampler.evaluate.machine import Machine, Meter, Truth
from derivations.checker.sampler.evaluate.truth import truth
from derivations.checker.sampler.numbers.arithmetic import FLOATS
from derivations.checker.sampler.numbers.draws import Style
from derivations.checker.sampler.numbers.errors import NoLimit, NoValue, Unknown
from derivations.checker.sampler.search.points import Setting
from derivations.checker.sampler.trial import sample
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.errors import Unreadable

MOST_TYPINGS, MOST_READINGS = 16, 4
GLANCES, GLANCE_WORK = 4, 60_000


@dataclass(frozen=True)
class Attempt:
    """One relation, read under the first guess that fits."""

    reading: Reading
    typing: Typing
    is_faithful: bool  # a counterexample to it is one to what the page says


def attempts(
    sides: Sequence[Syntax], relation: str, lexicon: Lexicon, is_narrow: bool = False
) -> list[Attempt] | Unreadable:
    averaging = Averaging(lexicon)
    left, right = averaging.opened(sides)
    statement = joined("relation", [left, Syntax("relates", relation), right])
    return read_somehow(statement, lexicon, is_narrow, averaging)


def read_somehow(
    statement: Syntax, lexicon: Lexicon, is_narrow: bool, averaging: Averaging
) -> list[Attempt] | Unreadable:
    errors = []
    for typing in islice(_typings(statement, lexicon, is_narrow), MOST_TYPINGS):
        reading = attempt(read, statement, typing, lexicon)
        has_columns = isinstance(reading, Unreadable) or "a column of" in "".join(reading.guesses)
        found = [(reading, typing)]
        if has_columns and MATRIX in typing.forms.values() and VECTOR in typing.forms.values():
            turned = replace(typing, by_rows=True)
            found.append((attempt(read, statement, turned, lexicon), turned))
        if fitting := [(r, each) for r, each in found if isinstance(r, Reading)]:
            random = tuple(rf"{each} \text{{ random}}" for each in averaging.random)
            return [
                Attempt(replace(r, guesses=(*random, *r.guesses)), each, averaging.is_faithful)
                for r, each in fitting
            ]
        assert isinstance(reading, Unreadable)
        errors.append(reading)
        if not (reading.misfit or reading.name == "T"):
            break
    return errors[0]


def _typings(statement: Syntax, lexicon: Lexicon, is_narrow: bool) -> Iterator[Typing]:
    """What the page suggests, what the step alone does, and then each with one name changed."""
    found = {terms.stem(each): each for each in terms.terms_in(statement)}
    entries = {key: lexicon.get(key, Entry()) for key in found}
    drawn = {key: form for key, each in found.items() if (form := kinds.by_typography(each))}
    sure = {key: e.form for key, e in entries.items() if e.is_sure and e.form is not None}
    likely = drawn | {key: e.form for key, e in entries.items() if e.form is not None}
    page, own = (each | kinds.by_use([statement], each) for each in (likely, drawn | sure))
    alone = drawn | kinds.by_use([statement], drawn)
    arrays = {key for key, form in alone.items() if form.rank}
    guesses = [page, own, alone]
    for key in sorted(found.keys() - sure.keys(), key=lambda key: (page.get(key) != MATRIX, key)):
        is_capital = terms.is_capital(terms.letter_of(found[key]))
        for form in (VECTOR, *[MATRIX] * is_capital, *[NUMBER] * (key not in arrays)):
            guesses += [each | {key: form} for each in (page, alone)]
    seen = []
    for forms in guesses:
        if (arrays_only := {key: form for key, form in forms.items() if form.rank}) not in seen:
            seen.append(arrays_only)
            yield Typing(arrays_only, is_narrow)


def glance(claim: Claim) -> bool | None:
    """Whether it holds at a first point or two, in floats. None if it has no value there."""
    setting = Setting([claim.statement], [each.statement for each in claim.assumptions])
    held = 0
    with np.errstate(all="raise"):
        for seed in range(1, GLANCES + 1):
            with suppress(NoValue, Unknown, ArithmeticError, RecursionError):
                point = setting.point(Style("generic", 2 + seed % 2), seed)
                if point and (point := setting.complete(point)):
                    try:
                        found = truth(Machine(point, FLOATS, Meter(GLANCE_WORK)), claim.statement)
                    except NoLimit:
                        return False
                    if found < Truth.UNKNOWN:
                        return False
                    held += found > Truth.UNKNOWN
            if held > 1:
                break
    return True if held else None


def confirmed(each: Attempt) -> tuple[Claim, Trial] | bool:
    """The reading that holds. Or else whether all of them fail."""
    fails = True
    for claim in each.reading.claims[:MOST_READINGS]:
        seems = False if _is_idle(claim.statement) else glance(claim)
        if seems and (trial := sample(claim, example=False)).outcome == "holds":
            return claim, trial
        fails &= seems is False
    return fails


def _is_idle(statement: t.Statement) -> bool:
    """Whether nothing moves under any of its derivatives, so that it says 0 = 0."""
    derivatives = [each for each in t.walk(statement) if isinstance(each, t.Derivative)]
    return bool(derivatives) and not any(d.variable in t.walk(d.body) for d in derivatives)


def peeled(sides: tuple[Syntax, Syntax]) -> tuple[Syntax, Syntax]:
    """Without the optimum that both begin with: equal objectives have equal optima."""
    left, right = (side.listed("sum")[0].listed("product") for side in sides)
    count = 0
    while left[count : count + 1] == right[count : count + 1] and _is_optimum(left[count:]):
        count += 1
    if not count or not (left[count:] and right[count:]):
        return sides
    first, second = (
        joined("sum", [terms.product(row[count:]), *side.listed("sum")[1:]])
        for row, side in zip((left, right), sides, strict=True)
    )
    return first, second


def _is_optimum(row: Sequence[Syntax]) -> bool:
    return bool(row) and word_of(row[0].name) in (
        "arg",
        "argmin",
        "argmax",
        "min",
        "max",
        "sup",
        "inf",
    )
