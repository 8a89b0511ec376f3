"""Random rationals in a range, in one of several styles."""

import math
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from derivations.checker.sampler.numbers.arithmetic import plain
from derivations.checker.sampler.numbers.errors import Imprecise
from derivations.checker.sampler.numbers.intervals import Rational

Manner = Literal["whole", "simple", "generic", "scaled", "mixed", "edge", "tied", "landmark"]
Sizes = Literal["distinct", "equal", "one", "two", "any", "large", "lopsided"] | int

WHOLE: tuple[Rational, ...] = (1, 2, -1, 3, -2, 1, 2, -3)
SIMPLE: tuple[Rational, ...] = (
    *WHOLE,
    *map(Fraction, ("1/2", "-1/2", "3/2", "-3/2", "1/3", "1/4", "-2/3")),
)
SHARES = tuple(map(Fraction, ("1/2", "1/4", "3/4", "1/3", "2/3", "1/5")))
SCALES: tuple[Rational, ...] = (Fraction(1, 100), Fraction(1, 10), 1, 1, 10)
NUDGES: tuple[Rational, ...] = (1, -1, 0, Fraction(1, 100), Fraction(-1, 100))


@dataclass(frozen=True)
class Style:
    manner: Manner
    sizes: Sizes = "distinct"
    scale: Rational = 1  # for `edge`, the chance of being at one
    landmarks: tuple[Rational, ...] = ()  # the constants in the formula

    @property
    def tame(self) -> bool:
        return self.manner in ("whole", "simple", "generic")


class Range(NamedTuple):
    integer: bool = False
    lower: Rational | None = None
    upper: Rational | None = None
    lower_open: bool = False
    upper_open: bool = False
    values: tuple[Rational, ...] = ()

    def holds(self, x: Rational) -> bool:
        if self.values:
            return x in self.values
        return (
            (not self.integer or x.denominator == 1)
            and (self.lower is None or x > self.lower or (x == self.lower and not self.lower_open))
            and (self.upper is None or x < self.upper or (x == self.upper and not self.upper_open))
        )

    def whole_ends(self) -> tuple[int | None, int | None]:
        low = high = None
        if self.lower is not None:
            low = math.floor(self.lower) + 1 if self.lower_open else math.ceil(self.lower)
        if self.upper is not None:
            high = math.ceil(self.upper) - 1 if self.upper_open else math.floor(self.upper)
        return low, high


def draw(random: Random, style: Style, within: Range, turn: int) -> Rational:
    """`turn` counts the points of this style, so that landmarks are visited in order."""
    if within.values:
        return plain(random.choice(within.values))
    if within.integer:
        return _whole(random, style, within)
    if style.manner == "edge" and random.random() < style.scale:
        edges = [x for x in (0, within.lower, within.upper) if x is not None and within.holds(x)]
        if edges:
            return plain(random.choice(edges))
    x = _real(random, style, turn)
    return plain(x if within.holds(x) else _moved_inside(random, style, within, x))


def _real(random: Random, style: Style, turn: int) -> Rational:
    match style.manner:
        case "whole" | "edge" | "tied":
            return random.choice(WHOLE)
        case "simple":
            return random.choice(SIMPLE)
        case "landmark" if style.landmarks and random.random() < 0.85:
            turn += random.randrange(99) * (random.random() < 0.3)
            turn, side = divmod(turn, 2)
            turn, mark = divmod(turn, len(style.landmarks))
            return (style.landmarks[mark] + NUDGES[turn % len(NUDGES)]) * (1, -1)[side]
    scale = random.choice(SCALES) if style.manner == "mixed" else style.scale
    top = random.choice((1, -1)) * random.randint(2, 40)
    return Fraction(top * scale.numerator, 20 * scale.denominator)


def _moved_inside(random: Random, style: Style, within: Range, x: Rational) -> Rational:
    lower, upper = within.lower, within.upper
    if upper is None:
        assert lower is not None
        return lower + (max(x, -x) or 1)
    if lower is None:
        return upper - (max(x, -x) or 1)
    share = random.choice(SHARES)
    if style.manner in ("generic", "mixed"):
        share = Fraction(random.randint(1, 19), 20)
    elif style.manner == "scaled":
        share /= 10 * max(style.scale, 1 / Fraction(style.scale))
        share = random.choice((share, 1 - share))
    x = lower + (upper - lower) * share
    if not within.holds(x):
        raise Imprecise("an empty range")
    return x


def _whole(random: Random, style: Style, within: Range) -> int:
    low, high = within.whole_ends()
    if low is not None and high is not None:
        if low > high:
            raise Imprecise("an empty range")
        return random.randint(low, min(high, low + 3) if style.tame and high > low + 9 else high)
    reach = random.randint(0, 3 if style.tame else 6)
    if low is not None:
        return low + reach
    return reach * random.choice((1, -1)) if high is None else high - reach
