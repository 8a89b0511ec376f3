"""Random quadratic programs in the plane, solved in fractions by trying each face."""

import operator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from random import Random

from tests.trust.verdicts import Case

GIVENS = (r"x, y \in \mathbb{R}",)
ORDERS = {"=": operator.eq, r"\le": operator.le, r"\ge": operator.ge}
TRIANGLE = ((1, 0, r"\ge", 0), (0, 1, r"\ge", 0))  # and a third side
SPELLINGS = [
    r"_{x, y : %(where)s} (%(what)s)",
    r"_{x, y \text{ s.t. } %(where)s} (%(what)s)",
    r"_{x, y} \{ %(what)s \mid %(where)s \}",
]


def combination(factors, names):
    terms = (f"{k:+} {name}" for k, name in zip(factors, names, strict=True) if k)
    return " ".join(terms).removeprefix("+")


def fraction(number):
    return "-" * (number < 0) + rf"\frac{{{abs(number.numerator)}}}{{{number.denominator}}}"


@dataclass(frozen=True)
class Program:
    """Its objective is strictly convex and is minimised, or else its region is bounded."""

    sense: str
    objective: tuple  # the factors of x^2, xy, y^2, x and y
    constraints: tuple  # (p, q, order, c) compares p x + q y with c

    def latex(self, spelling):
        what = combination(self.objective, ["x^2", "x y", "y^2", "x", "y"])
        where = (f"{combination((p, q), 'xy')} {order} {c}" for p, q, order, c in self.constraints)
        return "\\" + self.sense + spelling % {"what": what, "where": ", ".join(where)}

    def height(self, x, y):
        return sum(map(operator.mul, self.objective, (x * x, x * y, y * y, x, y)))

    def candidates(self):
        """The corners, and where the slope vanishes along a side or in the plane."""
        a, b, c, d, e = self.objective
        sides = [(p, q, bound) for p, q, _, bound in self.constraints]
        along = [(2 * a * q - b * p, b * q - 2 * c * p, e * p - d * q) for p, q, _ in sides]
        pairs = [((2 * a, b, -d), (b, 2 * c, -e)), *zip(sides, along, strict=True)]
        for (p, q, u), (r, s, v) in [*pairs, *combinations(sides, 2)]:
            if determinant := p * s - q * r:
                yield Fraction(u * s - q * v, determinant), Fraction(p * v - u * r, determinant)

    def best(self):
        """The value, and the candidates that reach it. No value if nothing is feasible."""
        heights = {
            (x, y): self.height(x, y)
            for x, y in self.candidates()
            if all(ORDERS[order](p * x + q * y, c) for p, q, order, c in self.constraints)
        }
        value = {"min": min, "max": max}[self.sense](heights.values(), default=None)
        return value, sorted(point for point in heights if heights[point] == value)


def convex(random):
    def factor():
        return random.choice([-3, -2, -1, 1, 2, 3])

    objective = random.randint(1, 3), random.randint(-1, 1), random.randint(1, 3), factor(), 0
    sides = [(factor(), factor(), random.choice(list(ORDERS)), factor()) for _ in range(2)]
    program = Program("min", objective, tuple(sides[: random.randint(1, 2)]))
    (p, q, order, c), *others = program.constraints
    mutants = [
        ("changed order", replace(program, constraints=((p, q, other, c), *others)))
        for other in ORDERS
        if other != order
    ]
    if others:
        mutants += [("dropped constraint", replace(program, constraints=tuple(others)))] * 2
    return program, *random.choice(mutants)


def bounded(random):
    """A point where the slope vanishes may be a saddle, and a corner only a local optimum."""
    objective = [random.choice([-2, -1, 0, 0, 1, 2]) for _ in range(4)] + [random.randint(1, 3)]
    side = random.randint(1, 3), random.randint(1, 3), r"\le", random.randint(1, 4)
    sense, other = random.sample(["min", "max"], 2)
    program = Program(sense, tuple(objective), (*TRIANGLE, side))
    return program, "swapped sense", replace(program, sense=other)


def cases(seed=0):
    """The answer to a program is claimed for it, and for a mutant of it."""
    random, found = Random(seed), []
    for draw in [convex] * 8 + [bounded] * 2:
        program, kind, mutant = draw(random)
        value, points = program.best()
        if value is None:
            continue
        spelling, asks_where = random.choice(SPELLINGS), random.random() < 0.4
        for label, each in (("unchanged", program), (kind, mutant)):
            if asks_where:
                answer = ", ".join(map(fraction, points[0]))
                latex, truth = (
                    rf"\arg{each.latex(spelling)} = ({answer})",
                    each.best()[1] == points[:1],
                )
            else:
                latex, truth = (
                    f"{each.latex(spelling)} = {fraction(value)}",
                    each.best()[0] == value,
                )
            found.append(Case(GIVENS, latex, truth, label))
    return found
