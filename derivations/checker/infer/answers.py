"""A question -> what holds under a guess, or the slip that makes it fail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from derivations.checker.guesses import Answer
from derivations.checker.infer import averages, equations, terms
from derivations.checker.infer.blame import Blame
from derivations.checker.infer.declaring import Reading
from derivations.checker.infer.equations import Variant
from derivations.checker.infer.flaws import flaw_of
from derivations.checker.infer.optima import agreement, opposed, peeled
from derivations.checker.infer.questions import Question
from derivations.checker.infer.testing import Attempt, Bench
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.signs import BARS
from derivations.checker.syntax.spellings import plain, word_name
from derivations.checker.tree.errors import Unreadable
from derivations.checker.tree.printer import to_text

VARIANTS_A_STEP, FEW_VARIANTS = 8, 3
_SENSE = r"check the sense: swap \min and \max, or the sign of the objective"
_PLACES = r"check the sign: put a minus before one side, or write \arg\min and \arg\max"
_NEED_SIGNS = (word_name("log"), word_name("ln"), BARS, r"\infty", r"\int")


def answer(question: Question, without: Sequence[int] = ()) -> Answer:
    """`without` are the sources that were refuted themselves."""
    if flaw := flaw_of(question.first, question.left, question.right):
        return Answer("fails", message=flaw.message, repair=flaw.repair)
    return _Search(question, without).answer()


class _Search:
    def __init__(self, question: Question, without: Sequence[int]) -> None:
        self.question, self.bench = question, Bench(dict(question.lexicon))
        self.equations = [each for each in question.equations if each.source not in without]
        self.equations += equations.conventions((question.left, question.right), self.equations)
        self.premises = [each for each in question.premises if each.source not in without]
        self.failed: list[tuple[Variant, Attempt]] = []

    def answer(self) -> Answer:
        question = self.question
        sides = peeled((question.left, question.right))
        if found := self._by_equations(sides) or self._by_laws() or self._by_ranking():
            return found
        failed = list(self.failed)
        tries = chain(
            map(self._tested, self._consequences()),
            (self._tested(each, is_narrow=True) for each, _ in failed[:2] if _may_need_signs(each)),
        )
        if found := next(filter(None, tries), None):
            return found
        blame = Blame(question, self.bench, [*self.equations, *self.premises])
        if not failed:
            return blame.for_its_shapes() or Answer("open")
        suspect = blame.suspect(failed)
        if suspect is None or self._tested(suspect[0], is_narrow=True):
            return Answer("open")
        return blame.for_a_slip(*suspect) or Answer("open")

    def _by_equations(self, sides: tuple[Syntax, Syntax]) -> Answer | None:
        """As it stands, and then with what the page says of its terms put in."""
        question = self.question
        most = VARIANTS_A_STEP
        if question.relation != "=":
            most = FEW_VARIANTS if terms.is_atomic(question.left) else 1
        elif question.standing == "open" and question.is_passing:
            most = FEW_VARIANTS
        variants = islice(equations.variants(sides, self.equations), most)
        return next(filter(None, map(self._tested, variants)), None)

    def _by_ranking(self) -> Answer | None:
        """Two objectives that rank all points alike have one best point. Opposite ones have not."""
        question = self.question
        if question.relation != "=":
            return None
        sides = question.left, question.right
        mirrored = opposed(sides)
        if mirrored and (found := self._tested(Variant(mirrored), sign="=")):
            message = "the least of a function is minus the greatest of its negative"
            return Answer("fails", guesses=found.guesses, message=message, repair=_PLACES)
        if (product := agreement(sides)) is None:
            return None
        variant = Variant((product, terms.ZERO))
        alike, opposite = (self._tested(variant, True, sign) for sign in (r"\ge", r"\le"))
        if opposite and not alike and question.standing != "open":
            message = "what is best for one objective is worst for the other"
            return Answer("fails", guesses=opposite.guesses, message=message, repair=_SENSE)
        return None if opposite else alike

    def _by_laws(self) -> Answer | None:
        if (claim := self.question.of_laws) is None:
            return None
        each = Attempt(Reading((claim,), True, (r"p \text{ one joint law}",)), True)
        return self._held(Variant((self.question.left, self.question.right)), each)

    def _tested(self, variant: Variant, is_narrow: bool = False, sign: str = "") -> Answer | None:
        (left, right), relation = variant.sides, sign or self.question.relation
        if left == right and variant.sources and relation == "=":
            return Answer("holds", sources=variant.sources)
        if self.bench.is_spent or _is_untold(left, right) or _is_untold(right, left):
            return None
        found = self.bench.attempts(variant.sides, relation, is_narrow)
        for each in () if isinstance(found, Unreadable) else found:
            if held := self._held(variant, each):
                return held
            self.failed += [] if sign else [(variant, each)]
        return None

    def _held(self, variant: Variant, each: Attempt) -> Answer | None:
        if (found := self.bench.confirmed(each)) is None:
            return None
        guesses = (*variant.guesses, *each.reading.guesses)
        return Answer("holds", to_text(found[0].statement), guesses, variant.sources, found[1])

    def _consequences(self) -> Iterator[Variant]:
        """That it is an equation above, with its terms moved or solved for a name."""
        own = self.question.left, self.question.right
        for premise in self.premises:
            above = premise.left, premise.right
            if set(own) == set(above) or any(map(terms.is_infinite, (*own, *above))):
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


def _gap(sides: Sequence[Syntax]) -> Syntax:
    return joined("sum", [terms.closed(sides[0]), terms.MINUS, terms.closed(sides[1])])


def _is_a_determinant(part: Syntax) -> bool:
    """A definite matrix is symmetric too, which would hide a missing transpose."""
    inside = part.inside(BARS)
    return bool(inside and inside.kind == "term" and terms.is_capital(terms.letter_of(inside)))


def _may_need_signs(variant: Variant) -> bool:
    """Whether it has a root, a logarithm or the like, which may need positive numbers."""
    parts = [each for side in variant.sides for each in side.walk() if not _is_a_determinant(each)]
    powers = (each.parts[0] for each in parts if each.kind == "sup")
    is_raised = any(power.parts and str(power) != "- 1" for power in powers)
    return is_raised or any(each.kind == "root" or each.text in _NEED_SIGNS for each in parts)
