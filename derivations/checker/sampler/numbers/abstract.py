"""The fixed family from which abstract functions are drawn.

Each entry of the result is `offset + tilt·u + Σ weight·curve(direction·u)`, where u is all the
arguments' entries less a centre. Without a tilt, most are stationary at the centre.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import NamedTuple

from derivations.checker.sampler.numbers.arithmetic import Arithmetic, entries
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.functions import apply

CURVES: dict[str, Callable[[Arithmetic, Value], Value]] = {
    "({})^2": lambda a, s: a.whole_power(s, 2),
    "({})^3": lambda a, s: a.whole_power(s, 3),
    "({})^4": lambda a, s: a.whole_power(s, 4),
    "sqrt(1 + ({})^2)": lambda a, s: apply("sqrt", a, 1 + a.whole_power(s, 2)),
    "cos({})": lambda a, s: apply("cos", a, s),
}
SQUARE, CUBE, FOURTH, HYPERBOLA, WAVE = CURVES


class Kind(NamedTuple):
    weights: tuple[int, ...]  # of the squares
    extra: str | None = None
    tilted: bool = False


KINDS = (
    Kind((1, 2)),
    Kind((1, -1), CUBE, tilted=True),
    Kind((1,), HYPERBOLA),
    Kind((1,), FOURTH),
    Kind((1,), tilted=True),
    Kind((-1, 1), WAVE, tilted=True),
    Kind((1,)),
    Kind((-1, -2)),
    Kind((0,), HYPERBOLA),
    Kind((0,), tilted=True),
    Kind((0, 1), WAVE),
)


class Term(NamedTuple):
    weight: Fraction
    curve: str
    direction: tuple[int, ...]


class Output(NamedTuple):
    offset: int
    tilt: tuple[int, ...]
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Function:
    centre: tuple[int, ...]
    outputs: tuple[Output, ...]
    shape: tuple[int, ...]
    lower: Value = None  # bounds of the result, into which it is squeezed
    upper: Value = None

    def at(self, arithmetic: Arithmetic, arguments: Sequence[Value]) -> Value:
        flat = [entry for argument in arguments for entry in entries(argument)]
        moved = [x - c if c else x for x, c in zip(flat, self.centre, strict=True)]
        results = []
        for offset, tilt, terms in self.outputs:
            total = offset + _dot(tilt, moved)
            for weight, curve, direction in terms:
                bend = CURVES[curve](arithmetic, _dot(direction, moved))
                total = total + arithmetic.convert(weight) * bend
            results.append(self._squeeze(arithmetic, total))
        return arithmetic.stack(results, self.shape) if self.shape else results[0]

    def _squeeze(self, arithmetic: Arithmetic, value: Value) -> Value:
        if self.lower is None and self.upper is None:
            return value
        large = 2 + value * value
        if self.upper is None:
            return arithmetic.convert(self.lower) + large
        if self.lower is None:
            return arithmetic.convert(self.upper) - large
        width = arithmetic.convert(self.upper - self.lower)
        return arithmetic.convert(self.lower) + width * arithmetic.reciprocal(large)

    def __str__(self) -> str:
        names = [f"u{k + 1}" for k in range(len(self.centre))] if self.centre[1:] else ["u"]
        texts = []
        for offset, tilt, terms in self.outputs:
            bends = [(w, curve.format(self._line(d, names))) for w, curve, d in terms]
            text = _sum([*bends, *zip(tilt, names, strict=True), (self._shift(tilt) + offset, "")])
            texts.append(self._squeezed_text(re.sub(r"\((u\d*)\)\^", r"\1^", text)))
        result = f"[{', '.join(texts)}]" if self.shape else texts[0]
        return f"({', '.join(names)}) -> {result}"

    def _shift(self, direction: Sequence[int]) -> int:
        return -_dot(direction, self.centre)

    def _line(self, direction: Sequence[int], names: Sequence[str]) -> str:
        return _sum([*zip(direction, names, strict=True), (self._shift(direction), "")])

    def _squeezed_text(self, text: str) -> str:
        large = f"(2 + ({text})^2)"
        if self.upper is None:
            return text if self.lower is None else f"{self.lower} + {large}"
        if self.lower is None:
            return f"{self.upper} - {large}"
        return f"{self.lower} + ({self.upper - self.lower})/{large}"


def _dot(weights: Sequence[int], values: Sequence[Value]) -> Value:
    total = None
    for weight, value in zip(weights, values, strict=True):
        if weight:
            term = value if weight == 1 else weight * value
            total = term if total is None else total + term
    return 0 if total is None else total


def _sum(terms: Sequence[tuple[Fraction | int, str]]) -> str:
    parts = [
        ("- " if weight < 0 else "+ ")
        + (text if abs(weight) == 1 and text else f"{abs(weight)} {text}".strip())
        for weight, text in terms
        if weight
    ]
    text = " ".join(parts).removeprefix("+ ") or "0"
    return "-" + text[2:] if text.startswith("- ") else text


def draw_output(random: Random, kind: Kind, width: int) -> Output:
    terms = []
    for axis in range(width):  # triangular directions, so that the squares span every direction
        direction = [0] * axis + [1] + [random.choice((0, 1, -1)) for _ in range(axis + 1, width)]
        if weight := Fraction(random.choice(kind.weights), random.choice((1, 2))):
            terms.append(Term(weight, SQUARE, tuple(direction)))
    if kind.extra:
        direction = [random.choice((1, -1)) for _ in range(width)]
        terms.append(Term(Fraction(1), kind.extra, tuple(direction)))
    tilt = tuple(random.choice((1, -1, 2)) * kind.tilted for _ in range(width))
    return Output(random.choice((0, 1, -1)), tilt, tuple(terms))
