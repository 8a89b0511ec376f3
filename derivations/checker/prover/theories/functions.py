"""The standard functions: where each is defined, and what it is in the prover's terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from sympy import Expr, S

from derivations.checker.tree import nodes as tree
from derivations.checker.tree import sizes

from ..kernel import facts, signs
from ..kernel.atoms import Undecided, is_moving, is_whole
from ..kernel.rational import normal, reciprocal
from ..kernel.scope import Place, ProofScope
from ..kernel.sign_sets import NONNEGATIVE, POSITIVE
from ..kernel.state import Hint, ProofState
from . import counting, jumps, norms, powers, rounding, special, trigonometry
from .inequalities import tangents
from .reductions import offer

Reading = Callable[..., Expr]  # of a scope, the node, and the values of its arguments


@dataclass(frozen=True)
class Function:
    value: Callable[..., Expr]  # of a state and the arguments
    needs: tree.Relation | None = None  # of the first argument and 0
    has_kink: bool = False  # no derivative where the argument is zero
    counts: bool = False  # its arguments are whole

    def __call__(self, scope: ProofScope, node: tree.Apply, *values: Expr) -> Expr:
        if self.counts and not all(is_whole(normal(value)) for value in values):
            raise Undecided(f"no rule for this {node.function}")
        if self.has_kink and is_moving(values[0]):
            scope.warily().require(values[0], node.arguments[0], "!=")
        if self.needs:
            scope.require(values[0], node.arguments[0], self.needs)
        return self.value(scope.state, *values)


def _offer(
    state: ProofState, theorem: str, bounds: Callable[[], Sequence[Expr]], tight: Expr
) -> None:
    """The bounds are at least 0, and are 0 only where `tight` is."""

    def draw(state: ProofState) -> None:
        for bound in bounds():
            facts.note(state, bound, POSITIVE if signs.nonzero(state, tight) else NONNEGATIVE)

    offer(state, tight, Hint(theorem, draw))


def _log(state: ProofState, u: Expr) -> Expr:
    value = powers.log(state, u)
    _offer(state, "tangent-bounds", lambda: tangents(u, value), u - 1)
    return value


def _exp(state: ProofState, u: Expr) -> Expr:
    value = powers.exp(state, u)
    _offer(state, "tangent-bounds", lambda: tangents(value, u)[:1], u)
    return value


def _absolute(state: ProofState, u: Expr) -> Expr:
    def draw(state: ProofState) -> None:
        for side in (-1, 1):
            facts.note(state, value + side * u)

    value = jumps.absolute(state, u)
    offer(state, u, Hint("", draw))
    return value


def _hyperbolic(side: int, state: ProofState, u: Expr) -> Expr:
    return (powers.exp(state, u) + side * powers.exp(state, -u)) / 2


def _tan(scope: ProofScope, node: tree.Apply, u: Expr) -> Expr:
    cosine = trigonometry.cos(scope.state, u)
    scope.require(cosine, tree.Apply("cos", node.arguments), "!=")
    return trigonometry.sin(scope.state, u) * reciprocal(trigonometry.cos(scope.state, u))


def _gamma(scope: ProofScope, node: tree.Apply, x: Expr) -> Expr:
    """It has values below 0 too, so an assumption that holds it says nothing of the sign."""
    if not normal(x).is_Number:
        if signs.nonnegative(scope.state, -x):
            raise Undecided("no rule for gamma below 0")
        scope.warily().require(x, node.arguments[0], ">")
    return special.gamma(scope.state, x)


def _binomial(scope: ProofScope, node: tree.Apply, n: Expr, k: Expr) -> Expr:
    """By factorials if the claim has any, or gamma, and else by Pascal's rule."""
    value = Function(counting.binomial, ">=", counts=True)(scope, node, n, k)
    named = {each.function for each in tree.walk(scope.record.claimed) if type(each) is tree.Apply}
    if named & {"factorial", "gamma"} and all(
        signs.nonnegative(scope.state, c) for c in (k, n - k)
    ):
        whole, chosen, rest = (counting.factorial(scope.state, count) for count in (n, k, n - k))
        return whole * reciprocal(chosen * rest)
    return value


def _extreme(side: int, scope: ProofScope, node: tree.Apply, *values: Expr) -> Expr:
    def of_two(a: Expr, b: Expr) -> Expr:
        if is_moving(a - b):
            scope.warily().require(a - b, node.arguments[0], "!=", node.arguments[1])
        return (a + b + side * _absolute(scope.state, a - b)) / 2

    return reduce(of_two, values)


FUNCTIONS: dict[str, Reading] = {
    "exp": Function(_exp),
    "log": Function(_log, ">"),
    "sqrt": Function(lambda state, u: powers.raised(state, u, S.Half), ">="),
    "abs": Function(_absolute, has_kink=True),
    "sign": Function(lambda w, u: jumps.step(w, u) - jumps.step(w, -u), has_kink=True),
    "floor": Function(rounding.floor),
    "ceil": Function(lambda state, u: -rounding.floor(state, -u)),
    "sin": Function(trigonometry.sin),
    "cos": Function(trigonometry.cos),
    "tan": _tan,
    "arctan": Function(trigonometry.arctan),
    "sinh": Function(partial(_hyperbolic, -1)),
    "cosh": Function(partial(_hyperbolic, 1)),
    "tanh": Function(lambda w, u: _hyperbolic(-1, w, u) * reciprocal(_hyperbolic(1, w, u))),
    "erf": Function(special.erf),
    "gamma": _gamma,
    "factorial": Function(counting.factorial, ">=", counts=True),
    "binomial": _binomial,
    "max": partial(_extreme, 1),
    "min": partial(_extreme, -1),
}


def apply(scope: ProofScope, node: tree.Apply, place: Place) -> Expr:
    if node.function not in FUNCTIONS:
        raise Undecided(f"the prover has no rule for {node.function}")
    return FUNCTIONS[node.function](scope, node, *[scope.lower(each) for each in node.arguments])


def power(scope: ProofScope, node: tree.Power, place: Place) -> Expr:
    state, plain = scope.state, tree.unnamed(node.base)
    if plain == tree.Constant("e"):
        return _exp(state, scope.lower(node.exponent))
    exponent = normal(scope.lower(node.exponent))
    if exponent.is_Integer and exponent > 0 and exponent % 2 == 0:
        # An even power is smooth where the norm or the absolute value under it is not.
        if isinstance(plain, tree.Norm):
            return powers.raised(state, norms.squared_norm(scope, plain.operand), exponent / 2)
        if isinstance(plain, tree.Apply) and plain.function == "abs":
            plain = plain.arguments[0]
    base = scope.lower(plain)
    if not exponent.is_Rational:  # some of its values may allow any base
        scope = scope.warily()
    allows_zeroth = node.exponent != tree.ZERO and sizes.is_whole(node.exponent)
    if not is_whole(exponent):
        allows_zero = signs.positive(state, exponent) and not is_moving(exponent)
        scope.require(base, node.base, ">=" if allows_zero else ">")
    elif not signs.has(state, exponent, NONNEGATIVE if allows_zeroth else POSITIVE):
        scope.require(base, node.base, "!=")
    value = powers.raised(state, base, exponent)
    if exponent == 2:
        _offer(state, "", lambda: [value], base)
    return value
