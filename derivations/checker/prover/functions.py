"""The standard functions: where each is defined, and what it is in the prover's terms."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from sympy import Expr, S

from derivations.checker.prover import elementary, hints, lowering, signs
from derivations.checker.prover.atoms import Undecided, is_whole
from derivations.checker.prover.rational import normal, reciprocal
from derivations.checker.prover.scope import Scope, is_moving
from derivations.checker.prover.world import NONNEGATIVE, NONZERO, POSITIVE, World
from derivations.checker.tree import nodes as tree

_RELATIONS: dict[int, tree.Relation] = {POSITIVE: ">", NONNEGATIVE: ">=", NONZERO: "!="}


def _hyperbolic(world: World, u: Expr, side: int) -> Expr:
    return (elementary.exp(world, u) + side * elementary.exp(world, -u)) / 2


_VALUES: dict[str, Callable[..., Expr]] = {
    "exp": lambda w, u: elementary.exp(w, u),
    "log": lambda w, u: elementary.log(w, u),
    "sqrt": lambda w, u: elementary.raised(w, u, S.Half),
    "abs": lambda w, u: elementary.absolute(w, u),
    "sign": lambda w, u: elementary.step(w, u) - elementary.step(w, -u),
    "sin": lambda w, u: elementary.sin(w, u),
    "cos": lambda w, u: elementary.cos(w, u),
    "tan": lambda w, u: elementary.sin(w, u) * reciprocal(elementary.cos(w, u)),
    "arctan": lambda w, u: elementary.arctan(w, u),
    "sinh": lambda w, u: _hyperbolic(w, u, -1),
    "cosh": lambda w, u: _hyperbolic(w, u, 1),
    "tanh": lambda w, u: _hyperbolic(w, u, -1) * reciprocal(_hyperbolic(w, u, 1)),
    "factorial": lambda w, u: elementary.factorial(w, u),
    "binomial": lambda w, n, k: elementary.binomial(w, n, k),
}
_DOMAINS = {"log": POSITIVE, "sqrt": NONNEGATIVE, "factorial": NONNEGATIVE, "binomial": NONNEGATIVE}
_KINKED = ("abs", "sign")  # no derivative where the argument is zero
_COUNTING = ("factorial", "binomial")


def _require(scope: Scope, node: tree.Expr, value: Expr, sign: int) -> None:
    scope.require(value, sign, tree.Compare(_RELATIONS[sign], node, tree.ZERO))


def apply(scope: Scope, node: tree.Apply) -> Expr:
    name, world = node.function, scope.world
    values = [lowering.lower(scope, argument) for argument in node.arguments]
    if name in ("max", "min"):
        return reduce(lambda a, b: _extreme(scope, node, a, b), values)
    if name not in _VALUES or (name in _COUNTING and not all(is_whole(normal(v)) for v in values)):
        raise Undecided(f"no rule for this {name}")
    if name in _DOMAINS:
        _require(scope, node.arguments[0], values[0], _DOMAINS[name])
    if name in _KINKED and is_moving(values[0]):
        _require(scope, node.arguments[0], values[0], NONZERO)
    if name == "tan":
        _require(scope, tree.Apply("cos", node.arguments), elementary.cos(world, *values), NONZERO)
    if name == "binomial" and scope.record.uses_factorials:
        counts = [values[0], values[1], values[0] - values[1]]
        if all(signs.nonnegative(world, count) for count in counts):
            n, k, rest = (elementary.factorial(world, count) for count in counts)
            return n * reciprocal(k * rest)
    value = _VALUES[name](world, *values)
    hints.function(world, name, values[0], value)
    return value


def _extreme(scope: Scope, node: tree.Apply, a: Expr, b: Expr) -> Expr:
    if is_moving(a - b):
        scope.require(a - b, NONZERO, tree.Compare("!=", *node.arguments[:2]))
    gap = elementary.absolute(scope.world, a - b)
    hints.function(scope.world, "abs", a - b, gap)
    return (a + b + (gap if node.function == "max" else -gap)) / 2


def power(scope: Scope, node: tree.Power) -> Expr:
    world, exponent = scope.world, normal(lowering.lower(scope, node.exponent))
    plain = lowering.unnamed(node.base)
    if plain == tree.Constant("e"):
        return apply(scope, tree.Apply("exp", (node.exponent,)))
    if exponent.is_Integer and exponent > 0 and exponent % 2 == 0:
        # An even power is smooth where the norm or the absolute value under it is not.
        if isinstance(plain, tree.Norm):
            return elementary.raised(
                world, lowering.squared_norm(scope, plain.operand), exponent / 2
            )
        if isinstance(plain, tree.Apply) and plain.function == "abs":
            plain = plain.arguments[0]
    base = lowering.lower(scope, plain)
    if is_whole(exponent):
        if node.exponent == tree.ZERO or not signs.nonnegative(world, exponent):
            _require(scope, node.base, base, NONZERO)
    else:
        allows_zero = signs.positive(world, exponent) and not is_moving(exponent)
        _require(scope, node.base, base, NONNEGATIVE if allows_zero else POSITIVE)
    value = elementary.raised(world, base, exponent)
    if exponent == 2:
        hints.function(world, "square", base, value)
    return value
