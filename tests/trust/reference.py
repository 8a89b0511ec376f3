"""A second evaluator of the typed tree, which shares nothing else with the prover or the sampler.

It is plain on purpose: 90 decimal digits, central differences for derivatives, a far point for a
limit, a fixed rule for an integral, and a scan for an optimum.
"""

import decimal
import itertools
import math
from decimal import Decimal
from functools import reduce

import mpmath
import numpy as np

from derivations.checker.tree import nodes as tree

CONTEXT = decimal.Context(90, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
STEP, FAR = Decimal("1e-22"), Decimal("1e14")
ROUNDING, TOLERANCE = Decimal("1e-38"), Decimal("1e-9")
SERIES_TERMS = 200
ZERO, ONE = Decimal(0), Decimal(1)
OUTCOMES = tuple(map(Decimal, range(5)))
SCAN = sorted({side * Decimal("1.4") ** k for k in range(-6, 16) for side in (-1, 0, 1)})


class Undefined(Exception):
    pass


class Unknown(Exception):
    """This evaluator cannot tell."""


def precisely():
    return decimal.localcontext(CONTEXT)


def key(symbol, *indices):
    return symbol.name, symbol.serial, *indices


def entries(value):
    return list(np.ravel(value))


def nonzero(x):
    if abs(x) < ROUNDING**2:
        raise Undefined("division by zero") if x == 0 else Unknown("nearly division by zero")
    return x


def logarithm(x):
    if x <= 0:
        raise Undefined("logarithm")
    return x.ln()


def root(x):
    if x < 0:
        raise Undefined("root")
    return x.sqrt()


def whole(x):
    if x != int(x):
        raise Undefined("not a whole number")
    return int(x)


def factorial(x):
    if x < 0:
        raise Undefined("factorial")
    return Decimal(math.factorial(whole(x)))


def power(base, exponent):
    if base == 0 and exponent < 0 or base < 0 and exponent != int(exponent):
        raise Undefined("power")
    return base**exponent if exponent else ONE


def binomial(top, bottom):
    falling = math.prod((top - k for k in range(whole(bottom))), start=ONE)
    return falling / factorial(bottom) if bottom >= 0 else ZERO


def circular(function):
    """`decimal` has no trigonometry."""

    def at(x):
        if abs(x) > FAR:
            raise Unknown("an angle with too few digits left")
        with mpmath.workdps(CONTEXT.prec + 20):
            return +Decimal(str(function(mpmath.mpf(str(x)))))

    return at


def gamma(x):
    if x == int(x):
        return factorial(x - 1)
    return circular(mpmath.gamma)(x)


FUNCTIONS = {
    "exp": Decimal.exp,
    "log": logarithm,
    "sqrt": root,
    "abs": abs,
    "sign": lambda x: x.compare(0),
    "max": max,
    "min": min,
    "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": lambda x: 1 - 2 / ((2 * x).exp() + 1),
    "factorial": factorial,
    "binomial": binomial,
    "sin": circular(mpmath.sin),
    "cos": circular(mpmath.cos),
    "tan": circular(mpmath.tan),
    "arctan": circular(mpmath.atan),
    "erf": circular(mpmath.erf),
    "gamma": gamma,
    "floor": lambda x: Decimal(math.floor(x)),
    "ceil": lambda x: Decimal(math.ceil(x)),
}


def determinant(matrix):
    if not len(matrix):
        return ONE
    return sum(matrix[0, j] * cofactor(matrix, 0, j) for j in range(len(matrix)))


def cofactor(matrix, i, j):
    return (-1) ** (i + j) * determinant(np.delete(np.delete(matrix, i, 0), j, 1))


def inverse(matrix):
    scale, size = determinant(matrix), range(len(matrix))
    if abs(scale) < ROUNDING:
        raise Undefined("singular")
    return np.array([[cofactor(matrix, j, i) / scale for j in size] for i in size])


def root(matrix):
    """By Denman and Beavers' iteration."""
    if eigenvalues(matrix)[-1, 0] <= ROUNDING:
        raise Unknown("the root of a matrix that is not definite")
    near, other = matrix, np.eye(len(matrix), dtype=object) * ONE
    for _ in range(30):
        near, other = (near + inverse(other)) / 2, (other + inverse(near)) / 2
    return near


def eigenvalues(matrix):
    """By Jacobi's rotations."""
    if abs(matrix - matrix.T).max() > ROUNDING:
        raise Unknown("the eigenvalues of a matrix that is not symmetric")
    for p, q in list(itertools.combinations(range(len(matrix)), 2)) * 12:
        if abs(matrix[p, q]) > ROUNDING**2:
            cotangent = (matrix[q, q] - matrix[p, p]) / (2 * matrix[p, q])
            tangent = (1 / (abs(cotangent) + (cotangent**2 + 1).sqrt())).copy_sign(cotangent)
            turn, cosine = np.eye(len(matrix), dtype=object), 1 / (tangent**2 + 1).sqrt()
            turn[[p, p, q, q], [p, q, p, q]] = cosine, cosine * tangent, -cosine * tangent, cosine
            matrix = turn.T @ matrix @ turn
    return np.array([[x] for x in sorted(matrix.diagonal(), reverse=True)])


class Evaluator:
    """A scalar is a `Decimal`. Anything else is a matrix: a column has one column."""

    def __init__(self, look_up, bound=None, memory=None):
        self.look_up, self.bound = look_up, bound or {}
        self.memory = {} if memory is None else memory

    def binding(self, symbols, values):
        bound = self.bound | {key(s): x for s, x in zip(symbols, values, strict=True)}
        return Evaluator(self.look_up, bound, self.memory)

    def at(self, symbol, value, body):
        return self.binding([symbol], [value]).value(body)

    def span(self, first, last):
        return range(whole(self.value(first)), whole(self.value(last)) + 1)

    def dimensions(self, shape):
        axes = shape.rows, shape.columns
        return tuple(len(self.span(axis.first, axis.last)) if axis else 1 for axis in axes)

    def choices(self, index):
        if index.domain.values:
            return [Decimal(x.numerator) / x.denominator for x in index.domain.values]
        return list(map(Decimal, self.span(index.domain.lower, index.domain.upper)))

    def value(self, node):
        if not isinstance(node, (tree.Named, tree.Derivative, tree.Inverse, tree.Reduce)):
            return self._value(node)
        if id(node) not in self.memory:
            self.memory[id(node)] = node, [key(symbol) for symbol in tree.free_symbols(node)]
        inputs = [self.bound.get(name) for name in self.memory[id(node)][1]]
        name = id(node), *(tuple(x.flat) if isinstance(x, np.ndarray) else x for x in inputs)
        if name not in self.memory:
            self.memory[name] = self._value(node)
        return self.memory[name]

    def _value(self, node):
        value = self.value
        match node:
            case tree.Symbol():
                found = self.bound.get(key(node))
                return self.look_up(self, node, ()) if found is None else found
            case tree.Number(number):
                return Decimal(number.numerator) / number.denominator
            case tree.Named(_, meaning):
                return value(meaning)
            case tree.Multiply(left, right):
                a, b = value(left), value(right)
                if isinstance(a, Decimal) or isinstance(b, Decimal):
                    return a * b
                return a @ b if node.shape.axes else (a @ b)[0, 0]
            case tree.Add(terms):
                return reduce(lambda a, b: a + b, map(value, terms))
            case tree.Negate(operand):
                return -value(operand)
            case tree.Divide(numerator, denominator):
                return value(numerator) / nonzero(value(denominator))
            case tree.Power(tree.Constant("e"), exponent):
                return value(exponent).exp()
            case tree.Power(base, exponent):
                return power(value(base), value(exponent))
            case tree.Constant("pi"):
                return 4 * FUNCTIONS["arctan"](ONE)
            case tree.Constant(name):
                return ONE.exp() if name == "e" else Decimal("inf")
            case tree.Member(family, indices):
                place = tuple(whole(value(index)) for index in indices)
                for index, axis in zip(place, family.family, strict=True):
                    if axis and index not in self.span(axis.first, axis.last):
                        raise Undefined("index")
                return self.look_up(self, family, place)
            case tree.Entry(operand, indices):
                place = 0
                for index, axis in zip(indices, operand.shape.axes, strict=True):
                    span = self.span(axis.first, axis.last)
                    if (at := whole(value(index))) not in span:
                        raise Undefined("index")
                    place = place * len(span) + span.index(at)
                return value(operand).flat[place]
            case tree.Call(function, arguments) if not function.shape.axes:
                return value(function)([x for a in arguments for x in entries(value(a))])
            case tree.Apply(function, arguments) if function in FUNCTIONS:
                return FUNCTIONS[function](*map(value, arguments))
            case tree.Transpose(operand):
                return value(operand).T if operand.shape.axes else value(operand)
            case tree.Norm(operand):
                return sum(x * x for x in entries(value(operand))).sqrt()
            case tree.Inverse(operand):
                return inverse(value(operand))
            case tree.Determinant(operand):
                return determinant(value(operand))
            case tree.MatrixRoot(operand):
                return root(value(operand))
            case tree.Eigenvalues(operand):
                return eigenvalues(value(operand))
            case tree.Table(_, _, body):
                indices = tree.bound_by(node)
                places = itertools.product(*map(self.choices, indices))
                cells = [self.binding(indices, place).value(body) for place in places]
                return np.array(cells).reshape(self.dimensions(node.shape))
            case tree.Blocks(cells):
                return np.block([[np.array(value(c), ndmin=2) for c in row] for row in cells])
            case tree.Reduce():
                return self._reduce(node)
            case tree.Cases(branches, otherwise):
                taken = next((then for test, then in branches if self.holds(test)), otherwise)
                if taken is None:
                    raise Undefined("no case")
                return value(taken)
            case tree.Draw(tree.Symbol() as symbol, outcome):
                return self.look_up(self, symbol, (whole(value(outcome)),))
            case tree.Expectation(law=None):
                return self._mean(node)
            case tree.Derivative():
                return self._derivative(node)
            case tree.Limit():
                return self._limit(node)
            case tree.Integral():
                return self._integral(node)
        raise Unknown(type(node).__name__)

    def _series(self, node):
        """Only of terms that soon become negligible."""
        first = self.value(node.index.domain.lower)
        terms = [self.at(node.index, first + k, node.body) for k in range(SERIES_TERMS)]
        if sum(map(abs, terms[-20:])) > sum(map(abs, terms)) / 10**25:
            raise Unknown("a slow series")
        return sum(terms)

    def _mean(self, node):
        """Over equally likely outcomes, at each of which a random symbol has a value of its own."""
        known = list(map(self.value, node.at))
        terms = [
            self.at(node.variable, outcome, node.body)
            for outcome in OUTCOMES
            if all(
                np.array_equal(self.at(node.variable, outcome, given), at)
                for given, at in zip(node.given, known, strict=True)
            )
        ]
        if not terms:
            raise Unknown("a condition that never holds")
        return sum(terms[1:], terms[0]) / len(terms)

    def _reduce(self, node):
        if tree.is_series(node):
            return self._series(node)
        terms = [self.at(node.index, x, node.body) for x in self.choices(node.index)]
        if node.operation == "sum":
            return sum(
                terms, np.full(self.dimensions(node.shape), ZERO) if node.shape.axes else ZERO
            )
        if node.operation == "product":
            return math.prod(terms, start=ONE)
        if not terms:
            raise Undefined("no terms")
        return FUNCTIONS[node.operation](terms)

    def _derivative(self, node):
        point = self.value(node.point)

        def slope(step):
            ahead, behind = (self.at(node.variable, point + s, node.body) for s in (step, -step))
            return (ahead - behind) / (2 * STEP)

        if isinstance(point, Decimal):
            return slope(STEP)
        units = np.eye(point.size, dtype=object)
        slopes = [slope(unit.reshape(point.shape) * STEP) for unit in units]
        return np.hstack(slopes) if node.body.shape.axes else np.array(slopes).reshape(point.shape)

    def _limit(self, node):
        target = self.value(node.point)
        sides = {"both": (1, -1), "above": (1,), "below": (-1,)}[node.side]
        places = (
            [FAR.copy_sign(target)] if target.is_infinite() else [target + s / FAR for s in sides]
        )
        values = [self.at(node.variable, place, node.body) for place in places]
        if max(map(abs, values)) > FAR.sqrt():
            return FAR.copy_sign(values[0])  # it stands for infinity
        return values[0].quantize(Decimal("1e-11"))

    def _integral(self, node):
        """By the double exponential rule, on each side of zero."""
        lower, upper = self.value(node.lower), self.value(node.upper)
        if lower > upper:
            raise Unknown("a backward integral")
        cuts = [lower, *([ZERO] if lower < 0 < upper else []), upper]
        total = ZERO
        for a, b in itertools.pairwise(cuts):
            terms = []
            for t in np.linspace(-3.25, 3.25, 209):
                ray = Decimal(math.exp(math.pi / 2 * math.sinh(t)))
                x, weight = a + ray, ray * Decimal(math.pi / 64 * math.cosh(t))
                if a.is_infinite():
                    x = b - ray
                elif b.is_finite():
                    x, weight = a + (b - a) * ray**2 / (1 + ray**2), weight * (b - a) * 2 * ray
                    weight /= (1 + ray**2) ** 2
                terms.append(weight * self.at(node.variable, x, node.body))
            if abs(terms[0]) + abs(terms[-1]) > sum(map(abs, terms)) / 1000:
                raise Undefined("divergent")
            if abs(sum(terms) - 2 * sum(terms[::2])) > sum(map(abs, terms)) / 10**10:
                raise Unknown("an unsettled integral")
            total += sum(terms)
        return total.quantize(Decimal("1e-12"))

    def best_place(self, node):
        """Of an optimum over one real number; None if it lies at no finite place."""
        variable = node.variables[0]
        if node.constraint:
            raise Unknown("an optimum under constraints")
        if len(node.variables) > 1 or self.dimensions(variable.shape) != (1, 1):
            raise Unknown("an optimum over several numbers")

        def cost(x):
            found = self.at(variable, np.array([[x]]) if variable.shape.axes else x, node.body)
            return found if node.sense == "min" else -found

        try:
            costs = list(map(cost, SCAN))
        except Undefined:
            raise Unknown("far out, a probability rounds to 0 or 1") from None
        best = costs.index(min(costs))
        if min(costs[0], costs[-1]) - costs[best] <= ROUNDING * abs(costs[best]):
            if abs(max(costs) - min(costs)) <= ROUNDING:
                raise Unknown("a flat objective")
            return None
        low, high = SCAN[best - 1], SCAN[best + 1]
        while high - low > Decimal("1e-5"):
            middle = (low + high) / 2
            low, high = (low, middle) if cost(middle + TOLERANCE) > cost(middle) else (middle, high)
        return low

    def holds(self, statement):
        """Within the tolerance, but a strict order needs no margin. Not for a real `for all`."""
        match statement:
            case tree.Compare("=", tree.Optimum(argument=True), tree.Optimum(argument=True)):
                a, b = self.best_place(statement.left), self.best_place(statement.right)
                if (a is None) != (b is None) and abs(a or b or 0) > 20:
                    raise Unknown("an optimum may lie beyond the scan")
                return a is b if None in (a, b) else abs(a - b) < Decimal("1e-3")
            case tree.Compare("!=", left, right):
                return not self.holds(tree.Compare("=", left, right))
            case tree.Compare("succ" | "succeq" as relation, left, right):
                gap = np.array(self.value(left) - self.value(right), float, ndmin=2)
                least = 1e-9 if relation == "succ" else -1e-12
                return np.allclose(gap, gap.T) and np.linalg.eigvalsh(gap)[0] > least
            case tree.Compare(relation, left, right):
                pairs = zip(entries(self.value(left)), entries(self.value(right)), strict=True)
                return all(related(relation, a, b) for a, b in pairs)
            case tree.Surely(outcome, body):
                return all(self.binding([outcome], [each]).holds(body) for each in OUTCOMES)
            case tree.Connect(connective, parts):
                truths = list(map(self.holds_and_is_defined, parts))
                implies = not truths[0] or truths[-1]
                results = {"and": all(truths), "or": any(truths), "implies": implies}
                return results.get(connective, truths[0] == truths[-1])
        raise Unknown(type(statement).__name__)

    def holds_and_is_defined(self, statement):
        try:
            return self.holds(statement)
        except Undefined:
            return False


def related(relation, a, b):
    gap, scale = a - b if relation in (">", ">=") else b - a, max(abs(a), abs(b))
    if relation in ("<", ">"):
        return gap > ROUNDING * scale
    slack = TOLERANCE * (scale + Decimal("0.02"))
    return abs(gap) <= slack if relation == "=" else gap >= -slack
