"""Holds a function of `numeric.py` to each line of its derivation, at sampled points."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.numbers.errors import NoValue
from derivations.checker.sampler.search.points import points
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import OUTCOME, draws
from derivations.checker.tree.sizes import number
from derivations.gate.chains import EqualLines, Line, Parameter
from derivations.gate.errors import Mismatch, running
from derivations.gate.floats import Target, evaluate, evaluate_family, member_spans
from derivations.gate.outcomes import CHANCES, list_outcomes
from derivations.gate.report import Comparison

POINTS = 8
FEWEST_POINTS = 3
PLANTED_ERROR = 1e-3


@dataclass(frozen=True)
class Call:
    point: Point
    arguments: dict[str, Any]
    result: np.ndarray


def compare(
    function: Callable[..., Any], chain: EqualLines, lines: Sequence[Line]
) -> list[Comparison]:
    """One for each line."""
    names = inspect.signature(function).parameters
    taken = [chain.parameter(name) for name in names if name != CHANCES]
    over = _free_indices(chain, lines[0].value, taken)
    if draws(OUTCOME, *(line.value for line in lines)):
        over = (OUTCOME, *over)
    calls = list(_calls(function, chain, lines, taken))
    targets = [[Target(line.value, call.point, over) for line in lines] for call in calls]
    return [_compare_line(place, calls, targets) for place in range(len(lines))]


def _free_indices(
    chain: EqualLines, line: tree.Expr, taken: Sequence[Parameter]
) -> tuple[tree.Symbol, ...]:
    """Those that the function does not take, in order of declaration: its leading axes."""
    fixed = tree.free_symbols(*(name.value for name in taken))
    free = tree.free_symbols(line)
    declared = [name.value for name in chain.parameters if isinstance(name.value, tree.Symbol)]
    return tuple(
        symbol
        for symbol in dict.fromkeys([*declared, *free])
        if symbol in free and symbol not in fixed and _is_index(symbol)
    )


def _is_index(symbol: tree.Symbol) -> bool:
    domain = symbol.domain
    is_single = not (symbol.family or symbol.parameters or symbol.shape.axes)
    return is_single and domain.integer and None not in (domain.lower, domain.upper)


def _calls(
    function: Callable[..., Any],
    chain: EqualLines,
    lines: Sequence[Line],
    taken: Sequence[Parameter],
) -> Iterator[Call]:
    """The points rest on the givens alone: where an equation holds, its side may be just 0."""
    claim = chain.claim(lines[0].value, lines[-1].value)
    also = [*(line.value for line in lines), *(name.value for name in taken)]
    random_lines = [line.value for line in lines if draws(OUTCOME, line.value)]
    for point in points(claim, POINTS, also):
        try:
            random = [value for name in taken for value in _random_values(name, point)]
            chances = list_outcomes(point, [*random, *random_lines])
            evaluate(lines[0].value, point, [OUTCOME] if random_lines else [])
            arguments = {name.spelling: _argument(name, point) for name in taken}
        except NoValue:
            continue
        if CHANCES in inspect.signature(function).parameters:
            arguments[CHANCES] = chances
        copies = {k: v.copy() if isinstance(v, np.ndarray) else v for k, v in arguments.items()}
        with running(inspect.getfile(function)), np.errstate(all="ignore"):
            result = np.asarray(function(**copies), dtype=float)
        yield Call(point, arguments, result)


def _random_values(name: Parameter, point: Point) -> list[tree.Expr]:
    """One for a random name, one for each member of a random family, and none for a constant."""
    value = name.value
    if not (isinstance(value, tree.Symbol) and value.random):
        return [value] if draws(OUTCOME, value) else []
    if not value.family:
        return [tree.Draw(value, OUTCOME)]
    places = product(*member_spans(value, point, name.used_range))
    return [tree.Draw(tree.Member(value, tuple(map(number, at))), OUTCOME) for at in places]


def _argument(name: Parameter, point: Point) -> Any:
    if random := _random_values(name, point):
        rows = np.stack([evaluate(value, point, [OUTCOME]) for value in random], axis=1)
        if not (isinstance(name.value, tree.Symbol) and name.value.family):
            return rows[:, 0]
        members = map(len, member_spans(name.value, point, name.used_range))
        return rows.reshape(len(rows), *members, *rows.shape[2:])
    if isinstance(name.value, tree.Symbol) and name.value.family:
        return evaluate_family(name.value, point, name.used_range or name.value.family)
    return evaluate(name.value, point)


def _compare_line(
    place: int, calls: Sequence[Call], targets: Sequence[Sequence[Target]]
) -> Comparison:
    """`targets` has all the lines, at the point of each call."""
    errors, sensitive = [], False
    for call, lines in zip(calls, targets, strict=True):
        with suppress(NoValue):
            shown = np.asarray((line := lines[place]).value, dtype=float)
            if not _agree(line, lines, call.result):
                return Comparison("fails", message=_difference(call, shown))
            errors.append(_error(shown, call.result))
            sensitive = sensitive or not _agree(line, lines, _planted(shown))
    if len(errors) < FEWEST_POINTS:
        raise Mismatch(f"a line has a value at only {len(errors)} of the {POINTS} points tried")
    if not sensitive:
        raise Mismatch(f"the comparison would not notice an error of {PLANTED_ERROR:.1%}")
    return Comparison("agrees", points=len(errors), largest_error=max(errors))


def _agree(line: Target, lines: Sequence[Target], value: Any) -> bool:
    """A line such as `0` shows no scale for rounding errors, so an equal line may lend its own."""
    return line.allows(value) or any(
        other.allows(value) and other.allows(line.value) for other in lines if other is not line
    )


def _planted(value: np.ndarray) -> np.ndarray:
    has_scale = np.isfinite(value).all() and np.abs(value).max(initial=0) > 0
    return value * (1 + PLANTED_ERROR) if has_scale else np.full(value.shape, PLANTED_ERROR)


def _error(shown: np.ndarray, result: np.ndarray) -> float:
    """Relative to the largest entry, and absolute where the line is 0."""
    differing = shown != result
    gap = np.abs(shown[differing] - result[differing]).max(initial=0)
    return float(gap / (np.abs(shown).max(initial=0) or 1))


def _difference(call: Call, shown: np.ndarray) -> str:
    if call.result.shape != shown.shape:
        return f"it returns an array of shape {call.result.shape}, but the line has {shown.shape}"
    where = ", ".join(f"{name} = {_text(value)}" for name, value in call.arguments.items())
    where = f" at {where}" if where else ""
    return f"it returns {_text(call.result)}, but the line is {_text(shown)}{where}"


def _text(value: Any) -> str:
    if callable(value):
        return "a sampled function"
    text = np.array2string(np.asarray(value), precision=10, separator=", ", threshold=30)
    return " ".join(text.split())
