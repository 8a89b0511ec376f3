"""Laws as tables from outcomes to chances. Nothing here comes from the checker."""

from fractions import Fraction
from itertools import combinations, product
from math import comb, exp, factorial, gamma, pi, prod, sqrt

from numpy.polynomial.legendre import leggauss

NODES = [(float(node), float(weight)) for node, weight in zip(*leggauss(48), strict=True)]


def shares(random):
    weights = [random.randint(1, 9) ** 2 for _ in range(3)]
    return [Fraction(weight, sum(weights)) for weight in weights]


def joint(random, count, unrelated=lambda group: False, identical=False, uncorrelated=False):
    """A product of laws, with an interaction for each group of places that is not `unrelated`.

    An interaction sums to 0 over each of its places, so a smaller group's law does not see it.
    """
    laws = [(random.sample(range(-6, 8), 3), shares(random)) for _ in range(count)]
    values, chances = zip(*(laws[:1] * count if identical else laws), strict=True)
    cells = list(product(range(3), repeat=count))
    base = {cell: prod(chances[at][k] for at, k in enumerate(cell)) for cell in cells}
    change = dict.fromkeys(cells, 0)
    groups = [g for size in range(2, count + 1) for g in combinations(range(count), size)]
    for group in (group for group in groups if not unrelated(group)):
        for flat in group:
            waves = {at: _wave(random.sample(range(9), 3)) for at in group}
            if uncorrelated and len(group) == 2:
                waves[flat] = _wave(values[flat])
            for cell in cells:
                change[cell] += prod(waves.get(at, chances[at])[k] for at, k in enumerate(cell))
    room = min((base[cell] / -change[cell] for cell in cells if change[cell] < 0), default=0)
    return {
        tuple(values[at][k] for at, k in enumerate(cell)): base[cell]
        + room * change[cell] * Fraction(9, 10)
        for cell in cells
    }


def _wave(points):
    """At right angles to `points` and to every constant."""
    a, b, c = points
    return [b - c, c - a, a - b]


def chain(random):
    """Of three, whose ends are independent once the middle is known."""
    first, middle, last = (random.sample(range(-6, 8), 3) for _ in range(3))
    table = {}
    for y, chance in zip(middle, shares(random), strict=True):
        ends = [list(zip(end, shares(random), strict=True)) for end in (first, last)]
        table |= {(x, y, z): chance * p * q for (x, p), (z, q) in product(*ends)}
    return table


def independently(first, second):
    return {(x, y): p * q for x, p in first.items() for y, q in second.items()}


def in_step(first, second):
    """The same two laws, coupled so that one variable grows with the other."""
    xs, ys = ([list(row) for row in sorted(law.items())] for law in (first, second))
    table = {}
    while xs and ys:
        table[xs[-1][0], ys[-1][0]] = shared = min(xs[-1][1], ys[-1][1])
        for rows in (xs, ys):
            rows[-1][1] -= shared
            if rows[-1][1] <= 0:
                rows.pop()
    return table


def _density(height, *ends):
    """Gauss's quadrature, which is exact to rounding for these laws if their shapes are whole."""
    table = {}
    for low, high in zip(ends, ends[1:], strict=False):
        for node, weight in NODES:
            x = low + (high - low) * (node + 1) / 2
            table[x] = height(x) * weight * (high - low) / 2
    return table


def _normal(mean, variance):
    reach, scale = 9 * sqrt(variance), sqrt(2 * pi * variance)
    ends = mean - reach, mean + reach
    return _density(lambda x: exp(-((x - mean) ** 2) / 2 / variance) / scale, *ends)


def _gamma(shape, rate):
    scale = rate**shape / gamma(shape)
    return _density(lambda x: scale * x ** (shape - 1) * exp(-rate * x), 0, (50 + 3 * shape) / rate)


def _beta(a, b):
    scale = gamma(a + b) / gamma(a) / gamma(b)
    return _density(lambda x: scale * x ** (a - 1) * (1 - x) ** (b - 1), 0, 1)


def _laplace(centre, scale):
    ends = centre - 50 * scale, centre, centre + 50 * scale
    return _density(lambda x: exp(-abs(x - centre) / scale) / 2 / scale, *ends)


def _binomial(n, p):
    return {k: comb(int(n), k) * p**k * (1 - p) ** (n - k) for k in range(int(n) + 1)}


NAMED = {
    "N": _normal,
    "Gamma": _gamma,
    "Beta": _beta,
    "Laplace": _laplace,
    "Bin": _binomial,
    "Ber": lambda p: _binomial(1, p),
    "Exp": lambda rate: _gamma(1, rate),
    "U": lambda low, high: _density(lambda _: 1 / (high - low), low, high),
    "Poisson": lambda rate: {k: exp(-rate) * rate**k / factorial(k) for k in range(50)},
    "Geom": lambda p: {k: p * (1 - p) ** (k - 1) for k in range(1, 200)},
}
