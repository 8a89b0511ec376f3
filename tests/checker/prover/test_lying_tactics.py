"""Tactics that lie must prove nothing. Each lie stands beside a true claim of the same shape."""

import random
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

import pytest
from sympy import Pow, Rational, S, sqrt

from derivations.checker.prover.kernel import facts, rewriting
from derivations.checker.prover.kernel.atoms import Variable, atoms_of, by_age, inside, of_kind
from derivations.checker.prover.kernel.certificates import (
    Certificate,
    Factors,
    Increasing,
    Outweighs,
    Products,
    SignMove,
    Subtract,
)
from derivations.checker.prover.kernel.lemmas import UseLemmas
from derivations.checker.prover.kernel.sign_sets import POSITIVE
from derivations.checker.prover.kernel.state import Impossible, Split
from derivations.checker.prover.prove import prove
from derivations.checker.prover.tactics.strategy import TACTICS
from derivations.checker.prover.theories import equality, jumps, powers
from derivations.checker.prover.theories.comparisons import Contradiction, Directly
from derivations.checker.prover.theories.induction import Induction
from derivations.checker.prover.theories.inequalities import (
    CONVEX,
    BothEnds,
    Jensen,
    OneSum,
    OneTerm,
    Tangent,
)
from derivations.checker.prover.theories.optima import BestValue, OnlyBestPoint, SameOptima
from derivations.checker.prover.theories.restating import (
    BeforeTheLimit,
    MultiplyThrough,
    TermByTerm,
)
from derivations.checker.tree import nodes as tree
from tests.support import claim

GIVENS = [
    r"n \in \mathbb{N}",
    r"x, y \in \mathbb{R}",
    "p > 0",
    r"u, v \in \mathbb{R}^n",
    r"A \in \mathbb{R}^{n \times n}",
    r"f : \mathbb{R} \to \mathbb{R}",
]
LEMMA = r"\forall t \in [0, 1] : f(t) - t \ge 0"
WAYS = ["comparing", "shifting", "slopes"]
TRUE, FALSE = r"x^2 + x + 1 > 0", r"x^2 + 3x + 1 > 0"


def is_proved(latex, *more, **lies):
    proof = prove(claim([*GIVENS, *more], latex), briefly=True, tactics=replace(TACTICS, **lies))
    assert not proof.vacuous
    return proof.proved and not proof.missing


def offering(moves):
    """Each move, as the whole of a certificate."""

    def certificates(state, term, wanted):
        for move in moves(state, term):
            for count in range(3):
                yield (), Certificate(move, (Certificate(),) * count)

    return certificates


@dataclass(frozen=True)
class Trivially(SignMove):
    def premises(self, state, polynomial, wanted):
        return []


@dataclass(frozen=True)
class Evidently(Directly):
    def proves(self, scope, goal):
        return True


def raising(error):
    def tactic(*arguments):
        raise error

    return tactic


def assuming(state, term, wanted):
    facts.assume(state, term, wanted)
    yield (), Certificate()


def with_an_empty_range(state, term):
    nothing = rewriting.entry(state, Variable("z", lower=S(9), upper=S(-9)))
    yield Products(((nothing - 9,), (-9 - nothing,)))


def with_what_is_undefined(state, term):
    for root in (sqrt(term), state.intern(powers.ROOT, 2, term)):
        yield from (Subtract(root, root), Subtract(S.One, root**2), Products(((root, root),)))


LIES = {
    "nothing": {"certificates": lambda *_: [((), Certificate())]},
    "a rule of its own": {"certificates": offering(lambda *_: [Trivially()])},
    "a trusted rule, overridden": {"moves": lambda *_: [Evidently(), UseLemmas(1, Evidently())]},
    "no move at all": {"moves": lambda *_: [True, None]},
    "an impossible case": {"certificates": raising(Impossible), "splits": raising(Impossible)},
    "an impossible goal": {"moves": raising(Impossible)},
    "a split of its own": {"moves": raising(Split(S.One, by_value=True))},
    "a fact of its own": {"certificates": assuming},
    "the goal as a square": {"certificates": offering(lambda w, t: [Subtract(S.One, t)])},
    "a negative multiplier": {
        "certificates": offering(lambda w, t: [Subtract(S(-9), (atoms_of(t)[0] + 1) ** 2)])
    },
    "signs of factors": {
        "certificates": offering(lambda w, t: [Factors((POSITIVE,)), Factors(())])
    },
    "an empty range": {"certificates": offering(with_an_empty_range)},
    "what is undefined": {"certificates": offering(with_what_is_undefined)},
    "no weights": {"weights": lambda *_: [{}]},
    "all weights": {"weights": lambda _, columns, __: [dict.fromkeys(range(len(columns)), 1)]},
    "values of a real number": {"splits": lambda state, term: [(atoms_of(term)[0], True)]},
}


@pytest.mark.parametrize("lie", LIES)
def test_a_lie_proves_nothing(lie):
    assert not is_proved(FALSE, **LIES[lie])
    assert not is_proved(r"x^2 + 3x + 1 \ge 0", **LIES[lie])


def test_an_honest_witness_of_the_same_kind_is_accepted():
    square = offering(lambda w, t: [Subtract(S.One, (atoms_of(t)[0] + S.Half) ** 2)])
    assert is_proved(TRUE, certificates=square)
    assert not is_proved(TRUE, certificates=lambda *_: [])
    assert not is_proved(FALSE, certificates=square)


def test_the_ends_must_enclose_the_atom():
    def from_0_to_1(state, term, wanted):
        for atom in atoms_of(term):
            yield (), Certificate(BothEnds(atom, S.Zero, S.One), (Certificate(),) * 4)

    assert is_proved("1 - t + t p > 0", r"t \in [0, 1]", certificates=from_0_to_1)
    assert not is_proved("1 - t + t p > 0", r"t \in [0, 2]", certificates=from_0_to_1)


def test_a_weight_below_zero_is_refused():
    def any_sign(target, columns, spend):
        both = [*columns, *({key: -value for key, value in c.items()} for c in columns)]
        for found in TACTICS.weights(target, both, spend):
            count = len(columns)
            yield {at % count: weight * (-1) ** (at // count) for at, weight in found.items()}

    assert is_proved("x > 0", "x > 1", weights=any_sign)
    assert not is_proved(r"x \le 1", "x > 1", weights=any_sign)


def test_a_zeroth_power_is_no_square():
    def zeroth(state, term):
        yield Products(((Pow(term, 0, evaluate=False),),))
        yield Subtract(S.One, Pow(term, 0, evaluate=False))

    assert not is_proved(r"x^2 + 3x + 1 \ge 0", certificates=offering(zeroth))


def test_a_root_may_not_leave_its_case():
    def certificates(state, term, wanted):
        for like in equality.ranges_in(term):
            index = state.fresh(like)
            summand, _ = equality.as_one_sum(state, term, index)
            for root, size in product(of_kind(summand, powers.ROOT), of_kind(summand, jumps.ABS)):
                rest = Certificate(Products(((root, root), (size + root.body, root))))
                yield (), Certificate(OneSum(index, True), (rest,))

    nonzero = r"\forall i \in \{1, \dots, n\} : u_i \ne 0"
    cases = r"\begin{cases} u_i \sqrt{u_i} & u_i > 0 \\ 0 & \text{otherwise} \end{cases}"
    false = rf"\sum_{{i=1}}^n \left(u_i + {cases}\right) \ge 0"
    assert not is_proved(false, nonzero, certificates=certificates)


def test_a_lemma_is_used_only_within_its_range():
    def everything(lemma, goal, given):
        nodes = [*tree.walk(goal), tree.Number(Fraction(1, 2))]
        return [{}, *({lemma.variables[0]: node} for node in nodes)]

    assert is_proved(r"f(1) \ge 1", LEMMA, bindings=everything)
    assert not is_proved(r"f(2) \ge 2", LEMMA, bindings=everything)
    assert not is_proved(r"f(x) \ge x", LEMMA, bindings=everything)


def test_a_primitive_is_differentiated_and_must_be_smooth():
    def guesses(scope, node, t, integrand):
        return [t, -1 / t, -1 / (t**2 + 1), powers.log(scope.state, t**2 + 1)]

    assert is_proved(r"\int_0^1 \frac{2t}{1 + t^2} dt = \log 2", primitives=guesses)
    assert not is_proved(r"\int_0^1 \frac{t}{1 + t^2} dt = \log 2", primitives=guesses)
    across_a_pole = claim(GIVENS, r"\int_{-1}^1 \frac{1}{t^2} dt = -2")
    assert not prove(across_a_pole, True, replace(TACTICS, primitives=guesses)).proved


def test_a_centre_and_a_ratio_are_checked():
    area = r"\int_{-\infty}^\infty e^{-(t - x)^2} dt = %s \sqrt{\pi}"
    assert is_proved(area % 1)
    assert not is_proved(area % 2, centres=lambda state, integrand, t: [t])
    same = r"\arg\min_x (x - y)^2 = \arg\min_x %s (x - y)^2"
    ratios = {"ratios": lambda *_: [S.One, -S.One, S.Half, -S.Half]}
    assert is_proved(same % 2, **ratios)
    assert not is_proved(same % -2, **ratios)


def test_a_best_point_and_its_penalty_are_checked():
    def at(place, penalty=lambda best: None):
        def moves(scope, goal):
            for best in [node for node in tree.walk(goal) if isinstance(node, tree.Optimum)][:1]:
                return [BestValue(best, (place(best),), penalty(best), way) for way in WAYS]
            return [Directly()]

        return moves

    def number(value):
        return lambda best: tree.Number(Fraction(value))

    def times_the_gap(factor):
        def penalty(best):
            gap = tree.Add((best.constraint.right, tree.Negate(best.constraint.left)))
            return tree.Multiply(tree.Number(Fraction(factor)), gap)

        return penalty

    def out_of_nothing(best):
        index = tree.index_over(tree.Axis(tree.ONE, tree.ZERO), "k", -7)
        return tree.Add((tree.Reduce("sum", index, index), index))

    least = r"\min_{x : x \ge 1} x^2 = %s"
    assert is_proved(least % 1, moves=at(number(1), times_the_gap(2)))
    assert not is_proved(least % 0, moves=at(number(0)))
    assert not is_proved(least % 4, moves=at(number(2), times_the_gap(4)))
    assert not is_proved(least % 4, moves=at(out_of_nothing))
    assert not is_proved(
        r"\min_{x : x \ge 1} (x - 2)^2 = 1", moves=at(number(1), times_the_gap(-2))
    )
    assert not is_proved(r"\min_x x^2 \ge 0", moves=at(lambda best: best.variables[0]))


def random_tactics(seed):
    """Well-formed witnesses of every trusted kind, filled at random from what is at hand."""
    draw = random.Random(seed)

    def certificate(state, term, depth):
        atoms = by_age(inside(term)) or [S.One]

        def some():
            number = Rational(draw.randint(-2, 3), draw.randint(1, 2))
            return number * draw.choice([S.One, *atoms]) ** draw.choice([1, 1, 2, -1])

        def atom():
            return draw.choice(atoms)

        moves = [
            Factors(tuple(draw.randint(0, 8) for _ in range(draw.randint(1, 2)))),
            Subtract(some(), (some() + some()) ** draw.randint(1, 2)),
            Products(((some(), some() + some()),)),
            Increasing(atom()),
            Outweighs(some()),
            Tangent(some(), atom(), draw.random() < 0.5),
            OneTerm(some(), atom(), some()),
        ]
        for like in equality.ranges_in(term):
            index = draw.choice([state.fresh(like), like, state.index(S.One, S.One)])
            moves.append(OneSum(index, draw.random() < 0.5))
            moves.append(Jensen(index, draw.choice([*CONVEX, "log"]), some(), some()))
        count = draw.choice([0, 1, 1, 1, 2])
        parts = (
            certificate(state, term, depth - 1) if depth else Certificate() for _ in range(count)
        )
        return Certificate(draw.choice(moves), tuple(parts))

    def certificates(state, term, wanted):
        return (((), certificate(state, term, draw.randint(0, 1))) for _ in range(12))

    def moves(scope, goal):
        nodes = list(tree.walk(goal))
        yield Directly()
        if not scope.trail:
            yield from (Contradiction(), SameOptima(), BeforeTheLimit(draw.random() < 0.5))
            for node in draw.sample(nodes, min(len(nodes), 6)):
                yield from (TermByTerm(node), Induction(node), MultiplyThrough(node, None))
                places = (draw.choice([node, tree.Number(Fraction(draw.randint(0, 2)))]),)
                way, penalty = draw.choice(WAYS), draw.choice([None, None, *nodes[:4]])
                for best in (each for each in nodes if isinstance(each, tree.Optimum)):
                    yield from (BestValue(best, places, penalty, way), OnlyBestPoint(penalty, way))

    return {"certificates": certificates, "moves": moves}


@pytest.mark.parametrize(
    "latex",
    [
        r"x^2 + y^2 > 2xy",
        r"\log p \ge p - 1",
        r"\sqrt{p} \le p",
        r"|x| + y \ge 0",
        r"\sum_{i=1}^n u_i \ge u_1",
        r"\sum_{i=1}^n u_i^2 \le u_1^2",
        r"\left(\sum_{i=1}^n u_i\right)^2 \le \sum_{i=1}^n u_i^2",
        r"\sum_{i=1}^n u_i v_i \ne 0",
        r"\sum_{i=1}^n i = n",
        r"\min_{x \in [1, 2]} x^2 = 0",
        r"A u = 0 \implies u = 0",
        r"\lim_{t \to \infty} e^{-t} > 0",
    ],
)
def test_random_witnesses_prove_nothing_false(latex):
    assert not any(is_proved(latex, **random_tactics(seed)) for seed in range(4))
