"""Random claims of probability. Each family gives givens, worlds that meet them, and a relation."""

from fractions import Fraction
from itertools import cycle, islice
from random import Random

from tests.trust import tables
from tests.trust.terms import (
    Covariance,
    Divergence,
    Entropy,
    Function,
    Information,
    Law,
    Margin,
    Mass,
    Mean,
    MeanUnder,
    Member,
    Name,
    Number,
    Relation,
    Total,
    World,
    variance,
)
from tests.trust.verdicts import Case

WORLDS = 4
ZERO, ONE = Number(0), Number(1)
X, Y = Name("X"), Name("Y")
a, b, m, n, r, s, t = map(Name, "abmnrst")
# Where each constant lies, and its value in each world. Shapes are whole for the quadrature.
CONSTANTS = {
    "a": ("a > 0", [2, 5, 3, 1]),
    "b": ("b > 0", [3, 2, 1, 4]),
    "m": (r"m \in \mathbb{R}", [-2, 1.5, 0.25, 3]),
    "n": (r"n \in \mathbb{N}", [3, 1, 2, 4]),
    "r": (r"r \in (0, 1)", [0.3, 0.8, 0.45, 0.6]),
    "s": ("s > 0", [0.5, 3, 1.25, 2]),
    "t": (r"t \in (-1, 0)", [-0.2, -0.1, -0.15, -0.05]),
}
RANGES = tuple(given for given, _ in CONSTANTS.values())
POINTS = [{name: values[at] for name, (_, values) in CONSTANTS.items()} for at in range(WORLDS)]


def having(unrelated=lambda group: False, **options):
    return lambda random, count=3: tables.joint(random, count, unrelated, **options)


def apart(*groups):
    return having(lambda group: group in groups)


def log(term):
    return Function("log", term)


def exp(term):
    return Function("exp", term)


ANY, MUTUAL, PAIRWISE = having(), having(lambda _: True), having(lambda group: len(group) == 2)
JOINT_LAWS = {
    (): ANY,
    (r"X \perp Y",): apart((0, 1)),
    ("p(x, z) = p(x) p(z)",): apart((0, 2)),
    (r"X \perp Z \mid Y",): tables.chain,
    (r"X \to Y \to Z",): tables.chain,
}


def abstract_laws(random, turn):
    more, draw = random.choice(list(JOINT_LAWS.items()))
    x, y, z = random.sample("xyz", 3)
    p, q, entropy = Mass, Mass(z, x, "q"), Entropy
    bound = MeanUnder(q, log(p(x + z) / q))
    relations = [
        Relation(p(x, y + z), p(y, x + z) * p(x, z) / p(y, z)),
        Relation(entropy(x + y, z), entropy(x, z) + entropy(y, x + z)),
        Relation(log(p(x)), bound + Divergence(q, p(z, x))),
        Relation(Information(x, y, z), entropy(x, z) - entropy(x, y + z)),
        Relation(p("xyz"), p("x") * p("y", "x") * p("z", "y")),
        Relation(p(x, z), Margin(y, p(x, y + z) * p(y, z))),
        Relation(bound, log(p(x)), r"\le"),
        Relation(entropy(x + y), entropy(x) + entropy(y)),
        Relation(p(x), MeanUnder(p(z), p(x, z))),
        Relation(Information(x, y), Divergence(p(x + y), p(x + y, law="q"))),
        Relation(Information(x, y + z), Information(x, z) + Information(x, y, z)),
        Relation(entropy(x, y), entropy(x), r"\le"),
        Relation(Information("x", "z", "y"), ZERO),
    ]
    worlds = []
    for _ in range(WORLDS):
        table, weights = draw(random), [random.randint(1, 9) ** 2 for _ in range(27)]
        other = {cell: Fraction(w, sum(weights)) for cell, w in zip(table, weights, strict=True)}
        worlds.append(World(tuple("xyz"), table, other))
    givens = (r"p(x, y, z) \text{ a positive joint distribution}", *more)
    return givens, worlds, relations[turn % len(relations)]


THREE = r"X, Y, Z \text{ random variables}"
DEPENDENCES = {
    (THREE,): ANY,
    (THREE, r"X \perp Y"): apart((0, 1)),
    (THREE, r"X \perp Z", r"Y \perp Z"): apart((0, 2), (1, 2)),
    (THREE, r"X \perp Z \mid Y"): tables.chain,
    (r"X, Y, Z \text{ independent random variables}",): MUTUAL,
    (r"X, Y, Z \text{ pairwise independent random variables}",): PAIRWISE,
    (r"X, Y, Z \text{ uncorrelated random variables}",): having(uncorrelated=True),
    (r"X, Y, Z \text{ i.i.d.}",): having(lambda _: True, identical=True),
}


def independence(random, turn):
    givens, draw = random.choice(list(DEPENDENCES.items()))
    x, y, z = map(Name, random.sample("XYZ", 3))
    power, known = x ** random.randint(2, 3), z.name
    relations = [
        Relation(Mean(power * y), Mean(power) * Mean(y)),
        Relation(Mean(x * y * z), Mean(x * y) * Mean(z)),
        Relation(Mean(x, known), Mean(x)),
        Relation(variance(x - 2 * y), variance(x) + 4 * variance(y)),
        Relation(Mean(x * y, known), Mean(x, known) * Mean(y, known)),
        Relation(Mean(z * Mean(x, known)), Mean(z * x)),
        Relation(Covariance(x + y, x - y), ZERO),
        Relation(Covariance(x * z, y), Mean(z) * Covariance(x, y)),
        Relation(variance(x), Mean(variance(x, known)) + variance(Mean(x, known))),
    ]
    worlds = [World(tuple("XYZ"), draw(random)) for _ in range(WORLDS)]
    return givens, worlds, relations[turn % len(relations)]


SAMPLES = {
    "i.i.d.": having(lambda _: True, identical=True),
    "independent random variables": MUTUAL,
    "pairwise independent random variables": PAIRWISE,
    "uncorrelated random variables": having(uncorrelated=True),
    "random variables": ANY,
}


def samples(random, turn):
    words = random.choice(["i.i.d.", "i.i.d.", *SAMPLES])
    each, first, last = map(Member, "i1n")
    total = Total(each)
    relations = [
        Relation(variance(total / n), variance(first) / n),
        Relation(Mean(total**2), n * Mean(first**2) + n * (n - 1) * Mean(first) ** 2),
        Relation(variance(total), Total(variance(each))),
        Relation(Mean(first * last), Mean(first) * Mean(last)),  # false where n is 1
        Relation(Covariance(total, last), variance(last)),
        Relation(Mean(Total(each**2)), n * Mean(last**2)),
        Relation(Covariance(total, first**2), Covariance(first, first**2)),
    ]
    worlds = [
        World([f"X_{i + 1}" for i in range(size)], SAMPLES[words](random, size), {}, {"n": size})
        for size in (1, 2, 3, 4)
    ]
    givens = r"n \in \mathbb{N}", rf"X_1, \dots, X_n \text{{ {words}}}"
    return givens, worlds, relations[turn % len(relations)]


# A law, its mean, its variance, and its generating function if that is elementary.
MOMENTS = [
    (Law("N", m, s**2), m, s**2, exp(m * t + s**2 * t**2 / 2)),
    (Law("Gamma", a, b), a / b, a / b**2, (b / (b - t)) ** a),
    (Law("Bin", n, r), n * r, n * r * (1 - r), (1 - r + r * exp(t)) ** n),
    (Law("Poisson", s), s, s, exp(s * (exp(t) - 1))),
    (Law("Geom", r), 1 / r, (1 - r) / r**2, r * exp(t) / (1 - (1 - r) * exp(t))),
    (Law("Exp", s), 1 / s, 1 / s**2, s / (s - t)),
    (Law("U", m, m + s), m + s / 2, s**2 / 12, exp(m * t) * (exp(s * t) - 1) / (s * t)),
    (Law("Beta", a, b), a / (a + b), a * b / ((a + b) ** 2 * (a + b + 1)), None),
    (Law("Ber", r), r, r * (1 - r), 1 - r + r * exp(t)),
    (Law("Laplace", m, s), m, 2 * s**2, None),
]


def named_laws(random, turn):
    law, mean, spread, generating = MOMENTS[turn % len(MOMENTS)]
    factor, shift = random.randint(2, 5), random.randint(1, 5)
    relations = [
        Relation(Mean(factor * X - shift), factor * mean - shift),
        Relation(variance(shift - factor * X), factor**2 * spread),
        Relation(Mean(X * (X + shift)), spread + mean * (mean + shift)),
        *([Relation(Mean(exp(t * X)), generating)] * 2 if generating else []),
    ]
    worlds = [World(["X"], {(x,): p for x, p in law.table(at).items()}, {}, at) for at in POINTS]
    return (*RANGES, rf"X \sim {law}"), worlds, random.choice(relations)


def distributions(random, turn):
    k = Number(random.randint(2, 4))
    normal, standard = Law("N", m, s**2), Law("N", ZERO, ONE)
    # The laws of X and Y, and that of a function of them if they are independent.
    choices = [
        (normal, standard, X - k * Y, Law("N", m, s**2 + k**2)),
        (Law("Poisson", s), Law("Poisson", b), X + Y, Law("Poisson", s + b)),
        (Law("Exp", s), standard, k * X, Law("Exp", s / k)),
        (Law("Bin", n, r), Law("Ber", r), X + Y, Law("Bin", n + 1, r)),
        (normal, standard, (X - m) / s, standard),
        (Law("Gamma", a, b), Law("Exp", b), X + Y, Law("Gamma", a + 1, b)),
        (Law("U", ZERO, ONE), standard, m + s * X, Law("U", m, m + s)),
        (Law("Ber", r), Law("Ber", r), X * Y, Law("Ber", r**2)),
        (Law("Beta", a, b), standard, 1 - X, Law("Beta", b, a)),
    ]
    first, second, term, law = choices[turn % len(choices)]
    said = [r"X \perp Y"] * (turn < len(choices))  # the second time round, it is left out
    couplings = cycle([tables.independently] if said else [tables.in_step, tables.independently])
    worlds = [
        World("XY", next(couplings)(first.table(at), second.table(at)), {}, at) for at in POINTS
    ]
    givens = (*RANGES, rf"X \sim {first}", rf"Y \sim {second}", *said)
    return givens, worlds, Relation(term, law, r"\sim")


FAMILIES = {
    "abstract laws": (abstract_laws, 13),
    "independence": (independence, 18),
    "samples": (samples, 14),
    "named laws": (named_laws, 20),
    "distributions": (distributions, 11),
}


def judged(givens, worlds, relation, kind):
    """None where the worlds do not settle it."""
    try:
        holds = all(relation.holds(world) for world in worlds)
    except (ArithmeticError, ValueError, TypeError):  # a slip can leave a law's or a root's domain
        return None
    if holds and relation.sign == r"\le" and kind != "unchanged":
        return None  # a few worlds vouch for an identity, but not for an inequality
    return Case(givens, str(relation), holds, kind)


def cases(family, seed=0):
    """The family's relations in turn, each with a mutant of the kind that has been used least."""
    (draw, count), random, found = FAMILIES[family], Random(f"{family} {seed}"), []
    for turn in range(count):
        givens, worlds, relation = draw(random, turn)
        found.append(judged(givens, worlds, relation, "unchanged"))
        used, mutants = [case.kind for case in found], list(relation.mutants())
        random.shuffle(mutants)
        mutants.sort(key=lambda mutant: used.count(mutant[0]))
        settled = (judged(givens, worlds, mutant, kind) for kind, mutant in mutants)
        found += islice(filter(None, settled), 1)
    return found
