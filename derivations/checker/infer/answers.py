"""A question -> what holds under a guess, or the slip that makes it fail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from derivations.checker.evidence import Trial
from derivations.checker.guesses import Answer
from derivations.checker.infer import averages, equations, slips, terms
from derivations.checker.infer.equations import Variant
from derivations.checker.infer.questions import Question
from derivations.checker.infer.slips import Repair
from derivations.checker.infer.testing import Attempt, attempts, confirmed, glance, peeled
from derivations.checker.sampler.trial import sample
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.errors import Unreadable
from derivations.checker.tree.printer import to_text

VARIANTS_A_STEP, VARIANTS_IN_PASSING = 8, 3
REPAIRS_A_STEP = 60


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
        self.question, self.lexicon = question, dict(question.lexicon)
        self.equations = [each for each in question.equations if each.source not in without]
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
        failed = list(self.failed)
        for variant in self._consequences():
            if found := self._tested(variant):
                return found
        self.failed = failed
        for variant, _ in self.failed[:2]:
            if _may_need_signs(variant) and (found := self._tested(variant, is_narrow=True)):
                return found
        is_peeled = sides != (question.left, question.right)
        return self._slip(is_peeled) or Answer("open", message=self.obstacle)

    def _tested(self, variant: Variant, is_narrow: bool = False) -> Answer | None:
        if variant.sides[0] == variant.sides[1] and variant.used and self.question.relation == "=":
            return Answer("holds", sources=variant.sources)
        if any(terms.is_atomic(side) and _is_stray(side, variant) for side in variant.sides):
            if not any(
                averages.is_moment(side) or side.kind == "fraction" for side in variant.sides
            ):
                return None  # nothing tells its value
        found = attempts(variant.sides, self.question.relation, self.lexicon, is_narrow)
        if isinstance(found, Unreadable):
            self.obstacle = self.obstacle or found.message
            return None
        for each in found:
            outcome = confirmed(each)
            if not isinstance(outcome, bool):
                return _answer("holds", variant, each, *outcome)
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
        found = attempts(sides, "=", self.lexicon)
        return not isinstance(found, Unreadable) and glance(found[0].reading.claims[0]) is False

    def _slip(self, is_peeled: bool) -> Answer | None:
        question = self.question
        near = [p for p in self.failed if set(p[0].sources) <= set(question.near)]
        if question.standing == "open" or not near:
            return None
        # A counterexample should meet as many of the page's definitions as it can.
        variant, each = min(near, key=lambda p: (len(p[0].unexplained), -min(len(p[0].sources), 1)))
        if len(variant.unexplained) > (2 if question.standing == "restated" else 1) or (
            _only_names(Variant((question.left, question.right))) and not variant.used
        ):
            return None
        if narrow := self._tested(variant, is_narrow=True):
            needs = [guess for guess in narrow.guesses if guess not in each.reading.guesses]
            return Answer("open", message=f"it holds if {' and '.join(f'${n}$' for n in needs)}")
        if (repair := self._repair(variant, each)) is None:
            return None
        old, new = terms.shown(repair.old), terms.shown(repair.new)
        advice = f"check the {repair.kind}: the step holds with `{new}` in place of `{old}`"
        claim = each.reading.claims[0]
        trial = sample(claim, example=False)
        is_sure = each.is_faithful and each.reading.is_complete and not is_peeled
        is_sure = is_sure and trial.outcome == "refuted"
        found = _answer("fails" if is_sure else "doubtful", variant, each, claim, trial)
        return replace(found, repair=advice)

    def _repair(self, variant: Variant, failed: Attempt) -> Repair | None:
        question = self.question
        own = peeled((question.left, question.right))
        edits = [
            (1, each) for each in islice(slips.repairs(own[1], variant.sides[0]), REPAIRS_A_STEP)
        ]
        if question.standing == "restated":
            edits += [(1, each) for each in slips.miscopied(own[1], variant.sides[0])]
        if question.left == question.first and not terms.is_atomic(question.left):
            edits += [(0, e) for e in islice(slips.repairs(own[0], own[1]), REPAIRS_A_STEP // 3)]
        for at, repair in edits:
            sides = (own[0], repair.side) if at else (repair.side, own[1])
            if sides[0] == sides[1]:
                continue  # any equation holds once one side is a copy of the other
            redone = equations.redone(sides, variant.used)
            if redone[0] == redone[1]:
                return repair
            found = attempts(redone, "=", self.lexicon)
            for each in () if isinstance(found, Unreadable) else found:
                claim = each.reading.claims[0]
                if glance(claim) and not isinstance(confirmed(each), bool):
                    return repair
        return None


def _answer(outcome: str, variant: Variant, each: Attempt, claim: Claim, trial: Trial) -> Answer:
    reading = to_text(claim.statement)
    return Answer(outcome, reading, each.reading.guesses, variant.sources, trial)  # type: ignore[arg-type]


def _is_stray(side: Syntax, variant: Variant) -> bool:
    other = variant.sides[side is variant.sides[0]]
    keys = {terms.plain(terms.letter_of(each)).lower() for each in terms.terms_in(other)}
    return side.kind == "term" and terms.plain(terms.letter_of(side)).lower() not in keys


def _only_names(variant: Variant) -> bool:
    left, right = variant.sides
    return left.kind == "term" and not terms.is_call(left) and left not in equations.atoms_in(right)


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
