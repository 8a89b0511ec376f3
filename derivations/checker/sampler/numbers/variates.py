"""The standard form of each named law, and rules that give a mean from a few of its values."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from derivations.checker.sampler.numbers.arithmetic import EXACT, Arithmetic, entries, sign, whole
from derivations.checker.sampler.numbers.duals import Value, primal
from derivations.checker.sampler.numbers.errors import Imprecise, Undefined
from derivations.checker.sampler.numbers.functions import apply

Rule = list[tuple[Value, Value]]  # values, each with its weight
MOST_TRIALS = 60


class Variate(NamedTuple):
    """Each function takes an arithmetic first, and the parameters of its shape last."""

    moments: Callable[..., Iterator[Value]]  # of the powers 0, 1, 2, ...
    table: Callable[..., Rule] | None = None  # if it has finitely many values
    masses: Callable[..., Iterator[tuple[int, Value]]] | None = None  # if it has countably many
    log_density: Callable[..., float] | None = None  # of a float, and floats for parameters
    ends: tuple[float, float] = (-math.inf, math.inf)


def _by_ratios(ratio: Callable[..., Value]) -> Callable[..., Iterator[Value]]:
    """Moments, each of which is a multiple of the one before."""

    def moments(arithmetic: Arithmetic, *shape: Value) -> Iterator[Value]:
        moment: Value = 1
        for k in count():
            yield moment
            moment = moment * ratio(arithmetic, k, *shape)

    return moments


def _even(ratio: Callable[[int], int]) -> Callable[..., Iterator[Value]]:
    return lambda _: (0 if k % 2 else math.prod(map(ratio, range(2, k + 1, 2))) for k in count())


def _by_recurrence(step: Callable[..., Value]) -> Callable[..., Iterator[Value]]:
    """`step` has the mean of (x + 1)^k less its leading term, that term, and the parameters."""

    def moments(arithmetic: Arithmetic, *shape: Value) -> Iterator[Value]:
        found: list[Value] = [1]
        for k in count():
            yield found[-1]
            found.append(step(arithmetic, found, k, *shape))

    return moments


def _shifted(found: Sequence[Value], k: int) -> Value:
    """The mean of (x + 1)^k, as far as the moments found so far reach."""
    return sum(math.comb(k, j) * moment for j, moment in enumerate(found[: k + 1]))


def _of_table(table: Callable[..., Rule]) -> Variate:
    def moments(arithmetic: Arithmetic, *shape: Value) -> Iterator[Value]:
        rule = table(arithmetic, *shape)
        return (sum(weight * value**k for value, weight in rule) for k in count())

    return Variate(moments, table)


def _binomial(arithmetic: Arithmetic, trials: Value, p: Value) -> Rule:
    n, power = whole(trials), arithmetic.whole_power
    if n is None or n < 0:
        raise Undefined("a number of trials that is not whole")
    if n > MOST_TRIALS:
        raise Imprecise("there are too many trials")
    return [(k, math.comb(n, k) * power(p, k) * power(1 - p, n - k)) for k in range(n + 1)]


def _poisson(arithmetic: Arithmetic, rate: Value) -> Iterator[tuple[int, Value]]:
    mass = apply("exp", arithmetic, -rate)
    for k in count():
        yield k, mass
        mass = arithmetic.bounded(mass * rate * arithmetic.reciprocal(k + 1))


def _geometric(arithmetic: Arithmetic, p: Value) -> Iterator[tuple[int, Value]]:
    for k in count(1):
        yield k, p * arithmetic.whole_power(1 - p, k - 1)


def _log_beta(x: float, a: float, b: float) -> float:
    scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return scale + (a - 1) * math.log(x) + (b - 1) * math.log1p(-x)


VARIATES = {
    "normal": Variate(
        _even(lambda k: k - 1), log_density=lambda x: -(x * x + math.log(2 * math.pi)) / 2
    ),
    "laplace": Variate(_even(lambda k: k * (k - 1)), log_density=lambda x: -abs(x) - math.log(2)),
    "uniform": Variate(
        lambda a: (a.reciprocal(k + 1) for k in count()), log_density=lambda x: 0.0, ends=(0, 1)
    ),
    "gamma": Variate(
        _by_ratios(lambda _, k, shape: shape + k),
        log_density=lambda x, shape: (shape - 1) * math.log(x) - x - math.lgamma(shape),
        ends=(0, math.inf),
    ),
    "beta": Variate(
        _by_ratios(lambda arithmetic, k, a, b: (a + k) * arithmetic.reciprocal(a + b + k)),
        log_density=_log_beta,
        ends=(0, 1),
    ),
    "poisson": Variate(
        _by_recurrence(lambda _, found, k, rate: rate * _shifted(found, k)), masses=_poisson
    ),
    "geometric": Variate(  # it is 1, or after a failure 1 more than another of its kind
        _by_recurrence(
            lambda a, found, k, p: 1 + (1 - p) * a.reciprocal(p) * _shifted(found, k + 1)
        ),
        masses=_geometric,
    ),
    "bernoulli": _of_table(lambda arithmetic, p: _binomial(arithmetic, 1, p)),
    "binomial": _of_table(_binomial),
    "categorical": _of_table(lambda _, weights: list(enumerate(entries(weights)))),
}
FINITE = {key for key, variate in VARIATES.items() if variate.table}


def factor(arithmetic: Arithmetic, spread: Value) -> Value:
    """The root of a variance, or Cholesky's factor of a covariance."""
    if not np.ndim(primal(spread)):
        return apply("sqrt", arithmetic, spread)
    size = len(primal(spread))
    rest = [[spread[i, j] for j in range(size)] for i in range(size)]
    cells: list[list[Value]] = [[0] * size for _ in range(size)]
    for j in range(size):
        for i in range(j):
            if abs(float(primal(spread[i, j] - spread[j, i]))) > 1e-12:
                raise Undefined("a covariance that is not symmetric")
        pivot, others = rest[j][j], range(j + 1, size)
        if sign(pivot) < 0 or (not sign(pivot) and any(sign(rest[i][j]) for i in others)):
            raise Undefined("a covariance that is not positive semidefinite")
        if sign(pivot):
            cells[j][j], inverse = apply("sqrt", arithmetic, pivot), arithmetic.reciprocal(pivot)
            for i in others:
                cells[i][j] = rest[i][j] * inverse * cells[j][j]
                for k in others:
                    rest[i][k] = rest[i][k] - rest[i][j] * rest[j][k] * inverse
    return arithmetic.stack([cell for row in cells for cell in row], (size, size))


def differences(arithmetic: Arithmetic, moments: Iterator[Value], degree: int) -> list[list[Value]]:
    """Newton's series for a mean: [j][k] is the weight of the value j in its k-th difference."""
    powers, falling = [next(moments) for _ in range(degree + 1)], [1]
    chosen = []  # the mean of "x choose k"
    for k in range(degree + 1):
        mean = sum(factor * power for factor, power in zip(falling, powers, strict=False))
        chosen.append(mean * arithmetic.reciprocal(math.factorial(k)))
        falling = [low - k * high for low, high in zip([0, *falling], [*falling, 0], strict=True)]
    return [
        [(-1) ** abs(k - j) * math.comb(k, j) * mean for k, mean in enumerate(chosen)]
        for j in range(degree + 1)
    ]


@lru_cache(maxsize=256)
def gauss(key: str, shape: tuple[Fraction, ...], order: int) -> Rule:
    """From the recurrence of the law's orthogonal polynomials, which its moments give exactly."""
    moments = VARIATES[key].moments(EXACT, *shape)
    before, now = [Fraction(0)] * 2 * order, [Fraction(next(moments)) for _ in range(2 * order)]
    middles, steps = [], []
    for k in range(order):
        if now[k] <= 0:
            raise Imprecise("a law has too few values")
        middles.append(now[k + 1] / now[k] - (before[k] / before[k - 1] if k else 0))
        steps.append(now[k] / before[k - 1] if k else Fraction(0))
        rows = zip(now[1:], now, before, strict=False)
        before, now = now, [up - middles[-1] * own - steps[-1] * old for up, own, old in rows]
    beside = np.diag(np.sqrt(np.array(steps[1:], float)), -1)
    nodes, vectors = np.linalg.eigh(np.diag(np.array(middles, float)) + beside)
    return list(zip(nodes, vectors[0] ** 2, strict=True))
