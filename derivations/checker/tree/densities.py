"""The named laws: how each is spelled, where it lives, and its density or mass function.

A normal law takes its variance, an exponential one its rate, and a gamma law its shape and rate.
A geometric law counts the trials up to the first success, that one included.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import (
    Algebra,
    connect,
    inner,
    multiply,
    scalar,
    square,
    whole,
)
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.sizes import describe, length, misfit, number, same_shape

_TWO = number(2)
_POSITIVE = t.Domain(lower=t.ZERO, lower_open=True)
_UNIT = t.Domain(lower=t.ZERO, upper=t.ONE)


@dataclass(frozen=True)
class Law:
    words: tuple[str, ...]  # in lower case, or a letter as it is written
    parameters: int
    support: Callable[..., t.Domain]  # of the parameters
    valid: Callable[..., Sequence[t.Statement]]  # of an algebra and the parameters
    formula: Callable[..., t.Expr]  # of an algebra, a point of the support and the parameters
    takes_arrays: bool = False


def within(value: t.Expr, domain: t.Domain) -> list[t.Statement]:
    """That a number lies between the ends of a domain."""
    ends: list[tuple[t.Relation, t.Expr | None]] = [
        (">" if domain.lower_open else ">=", domain.lower),
        ("<" if domain.upper_open else "<=", domain.upper),
    ]
    return [t.Compare(relation, value, end) for relation, end in ends if end is not None]


def gamma(x: t.Expr) -> t.Expr:
    return t.Apply("gamma", (x,))


def beta(a: t.Expr, b: t.Expr) -> t.Expr:
    return t.Divide(t.Multiply(gamma(a), gamma(b)), gamma(t.Add((a, b))))


def _minus(a: t.Expr, b: t.Expr) -> t.Expr:
    return t.Add((a, t.Negate(b)))


def _times(*factors: t.Expr) -> t.Expr:
    return reduce(t.Multiply, factors)


def _decay(exponent: t.Expr) -> t.Expr:
    return t.Apply("exp", (t.Negate(exponent),))


def _normal(algebra: Algebra, x: t.Expr, mean: t.Expr, variance: t.Expr) -> t.Expr:
    gap, circle = algebra.add([x, t.Negate(mean)]), t.Multiply(_TWO, t.Constant("pi"))
    if not gap.shape.axes:
        spread = t.Multiply(circle, scalar(variance, "the variance of a number"))
        distance = t.Divide(t.Power(gap, _TWO), t.Multiply(_TWO, variance))
        return t.Divide(_decay(distance), t.Apply("sqrt", (spread,)))
    if gap.shape.columns or not variance.shape.axes:
        raise unsupported(r"a normal law takes a column and a matrix, such as \sigma^2 I")
    size = length(square(variance, "a covariance"))
    distance = t.Divide(inner(gap, multiply(t.Inverse(variance), gap)), _TWO)
    volume = t.Apply("sqrt", (t.Determinant(variance),))
    return t.Divide(_decay(distance), t.Multiply(t.Power(circle, t.Divide(size, _TWO)), volume))


def _trials(successes: t.Expr, trials: t.Expr, p: t.Expr) -> t.Expr:
    return t.Multiply(t.Power(p, successes), t.Power(_minus(t.ONE, p), _minus(trials, successes)))


def _binomial(_: Algebra, k: t.Expr, n: t.Expr, p: t.Expr) -> t.Expr:
    whole(n, "the number of trials")
    return t.Multiply(t.Apply("binomial", (n, k)), _trials(k, n, p))


def _classes(weights: t.Expr) -> t.Domain:
    if len(weights.shape.axes) != 1:
        raise unsupported(f"a categorical law takes a vector, not {describe(weights.shape)}")
    (axis,) = weights.shape.axes
    return t.Domain(True, axis.first, axis.last)


def _adds_up_to_one(algebra: Algebra, vector: t.Expr) -> list[t.Statement]:
    total = algebra.total(vector.shape, lambda k: t.Entry(vector, (k,)))
    return [t.Compare("=", total, t.ONE)]


def _categorical(algebra: Algebra, x: t.Expr, weights: t.Expr) -> t.Expr:
    """Of a class, or of the vector that has a 1 at that class."""
    if not x.shape.axes:
        return t.Entry(weights, (x,))
    if not same_shape(x.shape, weights.shape):
        raise misfit("{} cannot have the probabilities {}", x.shape, weights.shape)
    return algebra.total(
        x.shape, lambda k: t.Power(t.Entry(weights, (k,)), t.Entry(x, (k,))), "product"
    )


def _gamma(_: Algebra, x: t.Expr, shape: t.Expr, rate: t.Expr) -> t.Expr:
    scale = t.Divide(t.Power(rate, shape), gamma(shape))
    return _times(scale, t.Power(x, _minus(shape, t.ONE)), _decay(t.Multiply(rate, x)))


def _beta(_: Algebra, x: t.Expr, a: t.Expr, b: t.Expr) -> t.Expr:
    powers = t.Power(x, _minus(a, t.ONE)), t.Power(_minus(t.ONE, x), _minus(b, t.ONE))
    return t.Divide(_times(*powers), beta(a, b))


def _laplace(_: Algebra, x: t.Expr, centre: t.Expr, scale: t.Expr) -> t.Expr:
    distance = t.Apply("abs", (_minus(x, centre),))
    return t.Divide(_decay(t.Divide(distance, scale)), t.Multiply(_TWO, scale))


def _all_positive(_: Algebra, *parameters: t.Expr) -> list[t.Statement]:
    return [t.Compare(">", each, t.ZERO) for each in parameters]


LAWS = {
    "normal": Law(
        (r"\mathcal{N}", "N", "normal", "norm", "gaussian"),
        2,
        lambda mean, variance: t.REALS,
        lambda algebra, mean, variance: (),  # the formula has no value for any other variance
        _normal,
        takes_arrays=True,
    ),
    "bernoulli": Law(
        ("bernoulli", "bern", "ber"),
        1,
        lambda p: replace(_UNIT, integer=True),
        lambda algebra, p: within(p, _UNIT),
        lambda algebra, x, p: _trials(x, t.ONE, p),
    ),
    "binomial": Law(
        ("binomial", "binom", "bin"),
        2,
        lambda n, p: t.Domain(True, t.ZERO, n),
        lambda algebra, n, p: [t.Compare(">=", n, t.ZERO), *within(p, _UNIT)],
        _binomial,
    ),
    "categorical": Law(
        ("categorical", "cat"), 1, _classes, _adds_up_to_one, _categorical, takes_arrays=True
    ),
    "poisson": Law(
        ("poisson", "pois", "poi", "po"),
        1,
        lambda rate: t.Domain(True, t.ZERO),
        _all_positive,
        lambda algebra, k, rate: t.Divide(
            t.Multiply(t.Power(rate, k), _decay(rate)), t.Apply("factorial", (k,))
        ),
    ),
    "geometric": Law(
        ("geometric", "geom", "geo"),
        1,
        lambda p: t.Domain(True, t.ONE),
        lambda algebra, p: within(p, replace(_UNIT, lower_open=True)),
        lambda algebra, k, p: _trials(t.ONE, k, p),
    ),
    "uniform": Law(
        (r"\mathcal{U}", "U", "uniform", "unif"),
        2,
        lambda a, b: t.Domain(False, a, b),
        lambda algebra, a, b: [t.Compare("<", a, b)],
        lambda algebra, x, a, b: t.Divide(t.ONE, _minus(b, a)),
    ),
    "exponential": Law(
        ("exponential", "expon", "exp"),
        1,
        lambda rate: t.Domain(lower=t.ZERO),
        _all_positive,
        lambda algebra, x, rate: t.Multiply(rate, _decay(t.Multiply(rate, x))),
    ),
    "gamma": Law(("gamma", "gam", "ga"), 2, lambda shape, rate: _POSITIVE, _all_positive, _gamma),
    "beta": Law(
        ("beta", "be"),
        2,
        lambda a, b: t.Domain(False, t.ZERO, t.ONE, True, True),
        _all_positive,
        _beta,
    ),
    "laplace": Law(
        ("laplace", "lap"),
        2,
        lambda centre, scale: t.REALS,
        lambda algebra, centre, scale: _all_positive(algebra, scale),
        _laplace,
    ),
}
BY_WORD = {word: key for key, law in LAWS.items() for word in law.words}


def density(algebra: Algebra, key: str, x: t.Expr, parameters: Sequence[t.Expr]) -> t.Expr:
    """0 outside the support, and undefined for parameters that the law does not allow."""
    law = LAWS[key]
    if len(parameters) != law.parameters:
        raise unsupported(f"a {key} law has {law.parameters} parameters, not {len(parameters)}")
    for each in () if law.takes_arrays else (x, *parameters):
        if each.shape.axes:
            raise unsupported(f"a {key} law takes numbers, not {describe(each.shape)}")
    support = law.support(*parameters)
    if support.integer and not x.shape.axes:
        whole(x, f"the value of a {key} law")
    value = law.formula(algebra, x, *parameters)
    if not x.shape.axes and (inside := within(x, support)):
        value = t.Cases(((connect("and", inside), value),), t.ZERO)
    valid = law.valid(algebra, *parameters)
    return t.Cases(((connect("and", valid), value),)) if valid else value
