"""A question -> what holds under a guess, or the slip that makes it fail."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from derivations.checker.evidence import Trial
from derivations.checker.guesses import Answer
from derivations.checker.infer import averages, equations, slips, terms
from derivations.checker.infer.declaring import Reading
from derivations.checker.infer.equations import Variant
from derivations.checker.infer.questions import Question
from derivations.checker.infer.slips import Repair
from derivations.checker.infer.testing import Attempt, Bench, peeled
from derivations.checker.sampler.trial import sample
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.errors import Unreadable
from derivations.checker.tree.printer import to_text

VARIANTS_A_STEP, VARIANTS_IN_PASSING = 8, 3
LONG_SIDE = 12  # pieces of syntax; a shorter one may be a condition
REPAIRS_A_STEP, REPAIR_WORK = 80, 150_000  # the second, beyond what any step may spend


def answer(question: Question, without: Sequence[int] = ()) -> Answer:
    """`without` are the sources that were refuted themselves."""
    if stray := slips.stray_index([question.first, question.right]):
        own, used = stray
        return Answer(
            "fails",
            message=f"it runs over ${own}$, but its terms have ${used}$, which nothing binds",
            repair=f"check the index: `{own}` and `{used}` are probably one",
        )
    return _Search(question, without).answer()


class _Search:
    def __init__(self, question: Question, without: Sequence[int]) -> None:
        self.question, self.bench = question, Bench(dict(question.lexicon))
        self.equations = [each for each in question.equations if each.source not in without]
        self.equations += equations.conventions((question.left, question.right), self.equations)
        self.premises = [each for each in question.premises if each.source not in without]
        self.failed: list[tuple[Variant, Attempt]] = []
        self.obstacle = ""

    def answer(self) -> Answer:
        question = self.question
        sides = peeled((question.left, question.right))
        is_unlikely = question.standing == "open" and (
            question.is_passing or question.relation != "="
        )
        offered = (
            self.equations
            if not is_unlikely or terms.is_atomic(question.left) or question.relation == "="
            else []
        )
        most = VARIANTS_IN_PASSING if is_unlikely else VARIANTS_A_STEP
        for variant in islice(equations.variants(sides, offered), most):
            if found := self._tested(variant):
                return found
        if question.of_laws:
            guess = (r"p \text{ one joint law}",)
            each = Attempt(Reading((question.of_laws,), True, guess), True)
            if held := self.bench.confirmed(each):
                return _answer(Variant(sides), each, *held)
        failed = list(self.failed)
        for variant in self._consequences():
            if found := self._tested(variant):
                return found
        self.failed = failed
        for variant, _ in self.failed[:2]:
            if _may_need_signs(variant) and (found := self._tested(variant, is_narrow=True)):
                return found
        is_peeled = sides != (question.left, question.right)
        return self._slip(is_peeled) or self._misfit(sides) or Answer("open", message=self.obstacle)

    def _tested(self, variant: Variant, is_narrow: bool = False) -> Answer | None:
        if self.bench.is_spent:
            return None
        if (
            variant.sides[0] == variant.sides[1]
            and variant.sources
            and self.question.relation == "="
        ):
            return Answer("holds", sources=variant.sources)
        if any(terms.is_atomic(side) and _is_stray(side, variant) for side in variant.sides):
            if not any(
                averages.is_moment(side) or side.kind == "fraction" for side in variant.sides
            ):
                return None  # nothing tells its value
        found = self.bench.attempts(variant.sides, self.question.relation, is_narrow)
        if isinstance(found, Unreadable):
            self.obstacle = self.obstacle or found.message
            return None
        for each in found:
            if held := self.bench.confirmed(each):
                return _answer(variant, each, *held)
            if not is_narrow:
                self.failed.append((variant, each))
        return None

    def _consequences(self) -> Iterator[Variant]:
        """That it is an equation above, with its terms moved or solved for a name."""
        own = self.question.left, self.question.right
        for premise in self.premises:
            above = premise.left, premise.right
            if set(own) == set(above):
                continue
            if own[0].kind == "term":
                values = {own[0]: terms.closed(own[1])}
                left, right = (terms.substituted(side, values) for side in above)
                if own[0] not in equations.atoms_in(own[1]) and (left, right) != above:
                    if not terms.is_atomic(premise.left) and self._is_a_condition(above):
                        yield Variant((left, right), (premise,))
            elif len(Variant((_gap(own), _gap(above))).strays) <= 1:
                for times in (_gap(own), terms.product([terms.TWO, terms.closed(_gap(own))])):
                    for gap in (_gap(above), _gap(above[::-1])):
                        yield Variant((times, gap), (premise,))

    def _is_a_condition(self, sides: Sequence[Syntax]) -> bool:
        """Anything solves an identity."""
        found = self.bench.attempts(sides, "=")
        return not isinstance(found, Unreadable) and not self.bench.confirmed(found[0])

    def _slip(self, is_peeled: bool) -> Answer | None:
        """A failure counts only where the page claims it, and one small edit undoes it."""
        question = self.question
        near = [pair for pair in self.failed if set(pair[0].sources) <= set(question.near)]
        if question.standing == "open" or not near:
            return None
        variant, each = min(near, key=lambda pair: _fairness(pair[0]))
        is_name = question.left.kind == "term" and not terms.is_call(question.left)
        is_defined = is_name and not variant.used
        if is_defined or len(variant.unexplained) > 1 + (question.standing == "restated"):
            return None
        if narrow := self._tested(variant, is_narrow=True):
            needs = [guess for guess in narrow.guesses if guess not in each.reading.guesses]
            return Answer("open", message=f"it holds if {' and '.join(f'${n}$' for n in needs)}")
        kinds = slips.OF_NAMES if variant.unexplained else slips.KINDS
        repair = self._repair(variant, kinds)
        if repair and repair.kind == "term" and not _comes_back(variant, question.later):
            return None  # it may have been dropped as zero
        if repair is None and not self._is_only_algebra():
            return None
        claim = each.reading.claims[0]
        trial = sample(claim, example=False)
        is_sure = each.is_faithful and each.reading.is_complete and not is_peeled
        found = _answer(variant, each, claim, trial)
        outcome = "fails" if is_sure and trial.outcome == "refuted" else "doubtful"
        return replace(found, outcome=outcome, repair=repair.advice if repair else "")  # type: ignore[arg-type]

    def _is_only_algebra(self) -> bool:
        """Whether it rearranges plain numbers, of which the page says nothing that could help."""
        question = self.question
        sides = question.left, question.right
        names = set(terms.terms_in(*sides))
        is_tied = any(
            names & set(terms.terms_in(each.left)) for each in self.equations + self.premises
        )
        is_plain = all(
            terms.head_of(each).kind == "name"
            or len(names) > 2
            and not terms.is_call(each)
            and str(terms.head_of(each).script("sub")).isdigit()
            for each in names
        )
        is_plain = is_plain and not any("{" in terms.letter_of(each) for each in names)
        parts = [each for side in sides for each in side.walk()]
        is_exact = not any("." in each.text for each in parts if each.kind == "number")
        is_rounded = any(each.name in (r"\dots", r"\infty", r"\int", r"\sum") for each in parts)
        is_long = min(sum(1 for _ in side.walk()) for side in sides) >= LONG_SIDE
        is_worked = question.standing == "working" and not Variant(sides).strays
        has_arrays = any(
            each.reading.guesses
            for _, each in self.failed[:1]
            if any("vector" in g or "matrix" in g for g in each.reading.guesses)
        )
        return (
            is_worked
            and is_plain
            and is_exact
            and is_long
            and not (is_tied or is_rounded or has_arrays)
        )

    def _misfit(self, sides: tuple[Syntax, Syntax]) -> Answer | None:
        """No typing fits, and one transposition makes it both fit and hold."""
        if self.question.standing != "working" or self.failed:
            return None
        error = self.bench.attempts(sides, "=")
        if not (isinstance(error, Unreadable) and error.kind == "shape"):
            return None
        if (repair := self._repair(Variant(sides), ["transpose"])) is None:
            return None
        message = "its shapes fit under no guess: " + re.sub(r" of \?( × \?)?", "", error.message)
        return Answer("fails", repair=repair.advice, message=message)

    def _repair(self, variant: Variant, kinds: Sequence[str]) -> Repair | None:
        self.bench.work = -REPAIR_WORK
        for sides, repair in self._edits(variant, kinds):
            if self.bench.is_spent:
                break
            redone = equations.redone(sides, variant.used)
            if sides[0] == sides[1]:
                continue  # any equation holds once one side is a copy of the other
            if redone[0] == redone[1] or self._holds(redone) and not self._is_emptied(redone):
                return repair
        return None

    def _edits(
        self, variant: Variant, kinds: Sequence[str]
    ) -> Iterator[tuple[tuple[Syntax, Syntax], Repair]]:
        question = self.question
        left, right = peeled((question.left, question.right))
        model = variant.sides[0] if terms.is_atomic(left) else left
        found = slips.miscopied(right, model) if question.standing == "restated" else ()
        for each in (*found, *islice(slips.repairs(right, model, kinds), REPAIRS_A_STEP)):
            yield (left, each.side), each
        if question.left == question.first and not terms.is_atomic(left):
            for each in islice(slips.repairs(left, right, kinds), REPAIRS_A_STEP // 3):
                yield (each.side, right), each

    def _holds(self, sides: Sequence[Syntax]) -> bool:
        found = self.bench.attempts(sides, "=")
        return not isinstance(found, Unreadable) and any(map(self.bench.confirmed, found))

    def _is_emptied(self, sides: Sequence[Syntax]) -> bool:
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


def _answer(variant: Variant, each: Attempt, claim: Claim, trial: Trial) -> Answer:
    usual = [f"{e.left} = {e.right}" for e in variant.used if e.source == equations.CONVENTION]
    guesses = (*usual, *each.reading.guesses)
    return Answer("holds", to_text(claim.statement), guesses, variant.sources, trial)


def _is_stray(side: Syntax, variant: Variant) -> bool:
    other = variant.sides[side is variant.sides[0]]
    keys = {terms.plain(terms.letter_of(each)).lower() for each in terms.terms_in(other)}
    return side.kind == "term" and terms.plain(terms.letter_of(side)).lower() not in keys


def _gap(sides: Sequence[Syntax]) -> Syntax:
    return joined("sum", [terms.closed(sides[0]), terms.MINUS, terms.closed(sides[1])])


def _may_need_signs(variant: Variant) -> bool:
    parts = [each for side in variant.sides for each in side.walk()]
    return any(
        each.kind == "root"
        or each.text
        in (r"\operatorname{log}", r"\operatorname{ln}", r"\lvert \rvert", r"\infty", r"\int")
        or (each.kind == "sup" and each.parts[0].parts and str(each.parts[0]) != "- 1")
        or (each.kind == "sup" and each.parts[0].kind == "term")
        for each in parts
    )
