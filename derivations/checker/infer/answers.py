"""A question -> what holds under a guess, or the slip that makes it fail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from derivations.checker.guesses import Answer
from derivations.checker.infer import averages, equations, laws, moving, paths, terms
from derivations.checker.infer.blame import Blame
from derivations.checker.infer.consequences import Premise
from derivations.checker.infer.declaring import Reading
from derivations.checker.infer.equations import Variant
from derivations.checker.infer.optima import agreement, are_places, opposed, peeled
from derivations.checker.infer.questions import Question
from derivations.checker.infer.testing import Attempt, Bench, may_need_signs
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import plain
from derivations.checker.tree.errors import Unreadable

VARIANTS_A_STEP, FEW_VARIANTS = 8, 3
_SENSE = r"check the sense: swap \min and \max, or the sign of the objective"
_PLACES = r"check the sign: put a minus before one side, or write \arg\min and \arg\max"
_ONE_LAW = r"p \text{ one joint law}"


def answer(question: Question, without: Sequence[int] = ()) -> Answer:
    """`without` are the sources that were refuted themselves."""
    found = [_Search(each, without).answer() for each in (question, *question.also)]
    for outcome in ("fails", "doubtful", "open"):
        if worst := next((each for each in found if each.outcome == outcome), None):
            return worst
    guesses = tuple(dict.fromkeys(guess for each in found for guess in each.guesses))
    sources = tuple(sorted({source for each in found for source in each.sources}))
    return replace(found[0], guesses=guesses, sources=sources)


class _Search:
    def __init__(self, question: Question, without: Sequence[int]) -> None:
        self.question, self.bench = question, Bench(dict(question.lexicon))
        self.written = question.left, question.right
        self.equations = [each for each in question.equations if each.source not in without]
        self.equations += equations.conventions(self.written, self.equations)
        self.premises = [
            Premise(each, self.bench, bool(question.arrow))
            for each in question.premises
            if each.source not in without and question.relation == "="
        ]
        self.failed: list[tuple[Variant, Attempt]] = []

    def answer(self) -> Answer:
        question = self.question
        if flaw := question.flaw:
            return Answer("fails", message=flaw.message, repair=flaw.repair)
        if question.arrow:
            found = self._after_an_arrow()
        elif question.relation == r"\propto":
            found = self._in_proportion()
        else:
            found = self._against_its_sense() or self._by_equations() or self._by_laws()
            found = found or self._by_ranking() or self._by_premises()
            found = found or self._with_signs() or self._blamed() or self._by_paths()
        return found or Answer("open")

    def _variants(self, sides: tuple[Syntax, Syntax], most: int) -> Iterator[Variant]:
        return islice(equations.variants(sides, self.equations), most)

    def _by_equations(self) -> Answer | None:
        """As it stands, and then with what the page says of its terms put in."""
        question = self.question
        most = VARIANTS_A_STEP
        if question.relation != "=":
            most = FEW_VARIANTS if terms.is_atomic(question.left) or question.arrow else 1
        elif question.standing == "open" and question.is_passing:
            most = FEW_VARIANTS
        variants = self._variants(peeled(self.written), most)
        return next(filter(None, map(self._tested, variants)), None)

    def _by_laws(self) -> Answer | None:
        if claim := self.question.of_laws:
            self.bench.spare("laws")
            each = Attempt(Reading((claim,), True, (_ONE_LAW,)), True)
            if found := self.bench.held(Variant(self.written), [each]):
                return found
        joint = _with_one_law(Variant(peeled(self.written)))
        return self.bench.answer(joint[0], self.question.relation) if joint else None

    def _against_its_sense(self) -> Answer | None:
        """Before any test: the two agree where both are 0, and elsewhere may have no value."""
        mirrored = opposed(self.written) if self.question.relation == "=" else None
        if not (mirrored and (found := self.bench.answer(Variant(mirrored)))):
            return None
        message = "the least of a function is minus the greatest of its negative"
        return Answer("fails", guesses=found.guesses, message=message, repair=_PLACES)

    def _by_ranking(self) -> Answer | None:
        """Two objectives that rank all points alike have one best point. Opposite ones have not."""
        if self.question.relation != "=" or not are_places(self.written):
            return None
        variants = self._variants(self.written, FEW_VARIANTS + 1)
        return next(filter(None, map(self._ranked, variants)), None)

    def _ranked(self, variant: Variant) -> Answer | None:
        if (product := agreement(variant.sides)) is None:
            return None
        variant = replace(variant, sides=(product, terms.ZERO))
        alike, opposite = (self.bench.answer(variant, sign, True) for sign in (r"\ge", r"\le"))
        is_claimed = self.question.standing != "open" and {*variant.sources} <= {
            *self.question.near
        }
        if opposite and not alike and is_claimed:
            message = "what is best for one objective is worst for the other"
            return Answer("fails", guesses=opposite.guesses, message=message, repair=_SENSE)
        return None if opposite else alike

    def _by_premises(self) -> Answer | None:
        own = set(self.written)
        others = (e for e in self.premises if own != {e.equation.left, e.equation.right})
        return next(filter(None, (each.gives(self.written) for each in others)), None)

    def _after_an_arrow(self) -> Answer | None:
        """Only a multiple of an equation says as much as it does."""
        question = self.question
        if found := self._by_premises():
            return found
        if question.arrow != r"\implies":
            return None
        if found := self._by_equations():  # not with positive numbers, which the premise may deny
            return found
        is_claimed = question.standing != "open" and self.premises
        return self.premises[-1].denies(self.written) if is_claimed else None

    def _in_proportion(self) -> Answer | None:
        """In the θ of the p(θ | x) that opens its chain."""
        kin = moving.subjects(self.question.first)
        variants = list(self._variants(self.written, FEW_VARIANTS)) if kin else []
        for each in (*variants, *(joint for v in variants[:1] for joint in _with_one_law(v))):
            if kin.intersection(moving.variables(*each.sides)):
                note = rf"\propto \text{{ is in }} {', '.join(sorted(kin))}"
                sides = moving.in_proportion(*each.sides, kin, False)
                if found := self.bench.answer(Variant(sides, each.used, (*each.notes, note))):
                    return found
        return None

    def _by_paths(self) -> Answer | None:
        guess = paths.through(*self.written) or paths.through(*self.written[::-1])
        return (
            Answer("holds", guesses=(guess,)) if guess and self.question.relation == "=" else None
        )

    def _with_signs(self) -> Answer | None:
        variants = [each for each, _ in self.failed[:2]]
        tries = (self._tested(each, is_narrow=True) for each in variants if may_need_signs(each))
        return next(filter(None, tries), None)

    def _blamed(self) -> Answer | None:
        offered = [*self.equations, *(each.equation for each in self.premises)]
        blame = Blame(self.question, self.bench, offered)
        if not self.failed:
            return blame.for_its_shapes()
        suspect = blame.suspect(self.failed)
        if suspect is None or self._tested(suspect[0], is_narrow=True):
            return None
        return blame.for_a_slip(*suspect)

    def _tested(self, variant: Variant, is_narrow: bool = False) -> Answer | None:
        (left, right), relation, bench = variant.sides, self.question.relation, self.bench
        if left == right and variant.sources and relation == "=":
            return Answer("holds", sources=variant.sources)
        if bench.is_spent or _is_untold(left, right) or _is_untold(right, left):
            return None
        found = bench.attempts(variant.sides, relation, is_narrow)
        read = [] if isinstance(found, Unreadable) else found
        if held := bench.held(variant, read):
            return held
        self.failed += [] if is_narrow else [(variant, each) for each in read]
        for kin, sides in moving.but_for_a_constant(variant.sides) if relation == "=" else ():
            note = rf"\text{{the constant is free of }} {kin}"
            if held := bench.answer(Variant(sides, variant.used, (note,)), "=", is_narrow):
                return held
        return None if is_narrow else bench.loosely(variant, relation, bool(read))


def _with_one_law(variant: Variant) -> list[Variant]:
    if not any(map(laws.is_conditional, terms.terms_in(*variant.sides))):
        return []
    left, right = map(laws.as_joint, variant.sides)
    return [Variant((left, right), variant.used, (_ONE_LAW,))]


def _is_untold(side: Syntax, other: Syntax) -> bool:
    """Whether it is a lone name, of which the other side has no trace."""
    if (
        side.kind != "term"
        or any(map(averages.is_moment, (side, other)))
        or other.kind == "fraction"
    ):
        return False
    own, *others = (plain(terms.letter_of(e)).lower() for e in (side, *terms.terms_in(other)))
    return own not in others
