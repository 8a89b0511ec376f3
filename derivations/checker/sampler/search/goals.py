"""A statement as separate things to test, and the points at which to test each."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from derivations.checker.sampler.evaluate.likeness import consequences
from derivations.checker.sampler.evaluate.machine import Machine, Meter
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.rules import RULES
from derivations.checker.sampler.evaluate.structure import facts
from derivations.checker.sampler.numbers.arithmetic import length, plain
from derivations.checker.sampler.numbers.draws import Style
from derivations.checker.sampler.numbers.errors import NoValue
from derivations.checker.sampler.numbers.intervals import Interval, Rational, centre
from derivations.checker.tree import nodes as tree

HALF = Fraction(1, 2)
# Every kind of point comes early: a costly claim gets only the start of the list.
OPENING = (
    Style("whole"),
    Style("generic"),
    Style("edge", "two"),
    Style("generic", "equal"),
    Style("simple", "one"),
    Style("scaled", scale=10),
    Style("edge", scale=HALF),
    Style("landmark"),
    Style("tied"),
    Style("scaled", scale=Fraction(1, 100)),
    Style("generic", "large"),
    Style("scaled", "two", scale=1000),
)
ROUND = (
    Style("simple", "any"),
    Style("landmark", "two"),
    Style("edge", "any", scale=HALF),
    Style("mixed"),
    Style("landmark", "one"),
    Style("whole", "two"),
    Style("generic"),
    Style("scaled", "two", scale=30),
    Style("landmark", "two"),
    Style("tied", "any"),
    Style("edge", "two", scale=HALF),
    Style("scaled", "two", scale=Fraction(1, 10)),
)
ROUNDS = 5
# Small points are cheap, and bounds are tight at them. A lopsided one has more data than weights.
SECOND_LOOK = (
    Style("simple", "lopsided"),
    Style("whole", "one"),
    Style("generic", "lopsided"),
    Style("generic", "one"),
    Style("mixed", "two"),
)
SECOND_ROUNDS = 20
GROWING_SIZES = (5, 6, 8, 10, 13, 20, 40, 100, 400)
MOST_LANDMARKS = 8


class Goal(NamedTuple):
    statement: tree.Statement
    premises: tuple[tree.Statement, ...] = ()
    failure: str = ""  # what a counterexample shows, if this only follows from the claim


def goals(statement: tree.Statement, premises: tuple[tree.Statement, ...] = ()) -> list[Goal]:
    match statement:
        case tree.ForAll(body=body):
            return goals(body, premises)
        case tree.Connect("and", parts):
            return [goal for part in parts for goal in goals(part, premises)]
        case tree.Connect("implies", (first, second)):
            return goals(second, (*premises, first))
        case tree.Connect("iff", (first, second)):
            return goals(second, (*premises, first)) + goals(first, (*premises, second))
    implied = [Goal(each, premises, failure) for failure, each in consequences(statement)]
    return implied or [Goal(statement, premises)]


def schedule(
    landmarks: Sequence[Rational], thorough: bool = False
) -> Iterator[tuple[Style, int, int]]:
    """A style, a seed, and how often that manner came before."""
    turns: Counter[str] = Counter()
    styles = (SECOND_LOOK * 2 + ROUND) * SECOND_ROUNDS if thorough else ROUND * ROUNDS
    for seed, style in enumerate(OPENING[: 1 if thorough else None] + styles):
        yield (
            Style(style.manner, style.sizes, style.scale, tuple(landmarks)),
            seed,
            turns[style.manner],
        )
        turns[style.manner] += 1


def landmarks(*roots: tree.Node) -> list[Rational]:
    """The sizes of the constants, largest first: corners and poles tend to lie at them."""
    machine, found = Machine(Point(RULES, Style("whole"), 0), meter=Meter(2_000)), set()
    for node in tree.walk(*roots):
        if isinstance(node, (tree.Number, tree.Power, tree.Divide)) and not facts(node).free:
            with contextlib.suppress(NoValue, ArithmeticError):
                value = None if node.shape.axes else machine.value(node)
                if isinstance(value, Interval):
                    value = Fraction(centre(value)).limit_denominator(1000)
                if isinstance(value, (int, Fraction)) and value and length(value) < 1000:
                    found.add(plain(max(value, -value)))
    return sorted(found, reverse=True)[:MOST_LANDMARKS]
