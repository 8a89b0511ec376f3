"""Infinite series. One has a value only where it is shown to converge, to a known sum."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

import sympy
from sympy import Add, Expr, Mul, S

from derivations.checker.tree import nodes as tree

from ..kernel import facts, rewriting, signs
from ..kernel.atoms import Atom, Undecided, Variable, atoms_of, is_ground, kind_of, mentions
from ..kernel.certificates import require
from ..kernel.rational import coefficients, fraction, linear_in, normal, reciprocal
from ..kernel.scope import Place, ProofScope
from ..kernel.sign_sets import NEGATIVE, NONZERO, POSITIVE, ZERO
from ..kernel.state import ProofState, Split
from . import powers, special, tails, trigonometry
from .binomial_sums import as_power
from .counting import FACTORIAL
from .derivatives import derivative
from .euler_integrals import by_varying_part
from .evaluation import throughout
from .growth import decided
from .restating import with_factorials

MOST_APART, LONGEST_RISE = 2, 8
Pole = tuple[Expr, Expr, int]  # (c, a, m) for c / (j + a)^m


def read(scope: ProofScope, node: tree.Reduce, place: Place) -> Expr:
    """The first terms stand apart if they follow another rule, as 0^0 does."""
    require(node.operation == "sum")
    first, theorems = normal(scope.lower(tree.axis_of(node.index).first)), scope.state.theorems
    used, obstacle = len(theorems), None
    for apart in range(MOST_APART + 1):
        for body in dict.fromkeys([node.body, with_factorials(node.body)]):
            try:
                with scope.region() as region:
                    j = rewriting.entry(region.state, Variable("j", True, S.Zero, bound=True))
                    *heads, term = (
                        throughout(region, node.index, first + k, j).lower(body, *place)
                        for k in (*range(apart), apart + j)
                    )
                    known, unknown = _by_knowledge(term, j)
                    value = Add(*heads, total(region.state, known, j))
                    value += _of_unknown_terms(region, node, unknown, j)
                # A series has terms, so what was learnt of its constants holds outside it.
                for fact, sign in region.state.facts.items():
                    if is_ground(fact) and scope.state.facts.get(fact) != sign:
                        facts.note(scope.state, fact, sign)
                return value
            except Undecided as error:
                del theorems[used:]
                obstacle = obstacle or error
    raise Undecided(f"this series may diverge, or has no known sum ({obstacle})")


def _by_knowledge(term: Expr, j: Atom) -> tuple[Expr, dict[Expr, Expr]]:
    parts = by_varying_part(term, j)
    unknown = {own: parts.pop(own) for own in list(parts) if tails.is_unknown(own, j)}
    return Add(*(own * constant for own, constant in parts.items())), unknown


def _of_unknown_terms(
    scope: ProofScope, node: tree.Reduce, parts: dict[Expr, Expr], j: Atom
) -> Expr:
    """Their sum. What it needs in order to converge is left for the page to state."""
    state, sizes = scope.state, list[tree.Expr]()
    doubtful = [own for own in parts if not tails.converges(state, own, j)]
    if doubtful and (scope.wary or scope.nearby):
        raise Undecided("its terms may not be bounded")
    if (
        doubtful
        and not scope.trusting
        and all(tails.converges(state, m, j, True) for m in doubtful)
    ):
        members = (each for each in tree.walk(node.body) if isinstance(each, tree.Member))
        varying = (each for each in members if node.index in tree.free_symbols(each))
        sizes = [tree.Reduce("max", node.index, _size(each)) for each in varying]
    if doubtful and not sizes:
        # If all parts but one converge, then that one does wherever the series as written does.
        require(len(doubtful) == 1)
        sizes = [] if scope.trusting else [_size(node)]
    values = {own: tails.tail(state, own, j) for own in parts}
    for own in (each for each in parts if each not in doubtful):
        with suppress(Undecided):
            _compare(state, own, values[own], j)
    scope.record.missing += [tree.Compare("<", size, tree.Constant("infinity")) for size in sizes]
    return Add(*(constant * values[own] for own, constant in parts.items()))


def _compare(state: ProofState, monomial: Expr, value: Expr, j: Atom) -> None:
    """A weighted sum of terms lies between the same sums of their bounds."""
    factors = [each for each in Mul.make_args(monomial) if tails.is_unknown(each, j)]
    if len(factors) == 1 and signs.nonnegative(state, weight := monomial / factors[0]):
        for side in (1, -1):
            for end in tails.ceilings(state, side * factors[0]):
                facts.note(state, end * total(state, weight, j) - side * value)


def _size(value: tree.Expr) -> tree.Expr:
    return tree.Norm(value) if value.shape.axes else tree.Apply("abs", (value,))


def total(state: ProofState, term: Expr, j: Atom) -> Expr:
    """From 0 on. Each part is a rational function of j, times z^j, times factorials."""
    parts: dict[tuple[Expr, Expr], Expr] = defaultdict(lambda: S.Zero)
    for varying, rational in by_varying_part(term, j).items():
        z = counts = S.One
        for base, times in varying.as_powers_dict().items():
            if all(atom == j or j not in atom.inside for atom in atoms_of(base)):
                rational *= base**times
            elif found := as_power(state, base, S(times), j):
                base, slope, offset = found
                is_safe = all(signs.nonnegative(state, each) for each in (slope, offset))
                require(is_safe or signs.nonzero(state, base))
                z *= powers.raised(state, base, slope)
                rational *= powers.raised(state, base, offset)
            else:
                counts *= base**times
        parts[normal(z), counts] += rational
    return Add(*(_part(state, normal(r), j, *key) for key, r in parts.items()))


def _part(state: ProofState, rational: Expr, j: Atom, z: Expr, counts: Expr) -> Expr:
    if counts == 1:
        return _without_factorials(state, rational, j, z)
    by_power = {times: base for base, times in counts.as_powers_dict().items()}
    below, above = by_power.get(-1, S.One), by_power.get(1, S.One)
    require(kind_of(below) is FACTORIAL and counts == above / below)
    if above == 1:
        require(below.body in (j, 2 * j))
        return _exponential(state, rational, j, z, int(below.body / j))
    require(below.body == j and kind_of(above) in (FACTORIAL, special.GAMMA))
    a = normal(above.body - j + int(above.kind is FACTORIAL))
    require(not mentions(a, j) and signs.positive(state, a))
    _require_small(state, z)
    state.theorems.append("binomial-theorem")
    weight = special.gamma(state, a) * rational
    return _weighted(
        state, weight, j, lambda y: powers.exp(state, -a * powers.log(state, 1 - y)), z
    )


def _require_small(state: ProofState, z: Expr) -> None:
    if tails.is_small(state, z):
        return
    for gap in (normal(1 - z), normal(1 + z)):
        if is_ground(gap) and signs.sign(state, gap) == POSITIVE | ZERO:
            raise Split(gap)
    raise Undecided("its ratio may not be between -1 and 1")


def _weighted(
    state: ProofState, weight: Expr, j: Atom, known: Callable[[Expr], Expr], z: Expr, step: int = 1
) -> Expr:
    """From a known series in y^(step j), that with a polynomial in j beside each term, at z."""
    by_degree = coefficients(weight, j)
    if by_degree is None or not all(0 <= degree <= 12 for degree in by_degree):
        raise Undecided("no rule for its terms")
    y = rewriting.entry(state, Variable("y", bound=True))
    value, parts = known(y), [by_degree.get(0, S.Zero) * known(y)]
    for degree in range(1, max(by_degree, default=0) + 1):
        state.theorems.append("power-series")
        value = normal(y * derivative(state, value, y) / step)
        parts.append(by_degree.get(degree, S.Zero) * value)
    value = normal(Add(*parts))
    if y in dict(fraction(value)[1]):
        decided(state, z, (POSITIVE, NEGATIVE, NONZERO))
    return rewriting.substitute(state, value, {y: z})


def _exponential(state: ProofState, rational: Expr, j: Atom, z: Expr, step: int) -> Expr:
    """Its denominator joins the factorial, which becomes (step j + m)!."""
    m = 0
    while any(mentions(base, j) for base, _ in fraction(rational)[1]):
        require((m := m + 1) <= LONGEST_RISE)
        rational = normal(rational * (step * j + m))
    side = 1 if step == 1 or signs.nonnegative(state, z) else -1
    require(side == 1 or signs.nonnegative(state, -z))

    def known(y: Expr) -> Expr:
        if step == 1:
            every = powers.exp(state, y)
        elif side == 1:
            every = (powers.exp(state, y) + (-1) ** m * powers.exp(state, -y)) / 2
        else:
            every = (trigonometry.sin if m % 2 else trigonometry.cos)(state, y)
        skipped = (side ** (i // 2) * y**i / sympy.factorial(i) for i in range(m % step, m, step))
        return side ** (m // 2) * (every - Add(*skipped)) / y**m

    state.theorems.append("exponential-series")
    point = z if step == 1 else powers.raised(state, side * z, S.Half)
    return _weighted(state, rational, j, known, point, step)


def _partial_fractions(state: ProofState, rational: Expr, j: Atom) -> tuple[Expr, list[Pole]]:
    """A polynomial, and the poles."""
    poles: list[Pole] = []
    rest, divisors = rational, [(b, k) for b, k in fraction(rational)[1] if mentions(b, j)]
    for base, order in divisors:
        line = linear_in(base, j)
        if line is None or not line[0].is_Number:
            raise Undecided("no rule for its terms")
        a = normal(line[1] / line[0])
        require(signs.positive(state, a))
        others = (other.xreplace({j: -a}) for other, _ in divisors if other != base)
        require(all(signs.nonzero(state, normal(other)) for other in others))
        for m in range(order, 0, -1):
            c = rewriting.substitute(state, normal(rest * (j + a) ** m), {j: -a})
            rest = normal(rest - c * reciprocal(j + a) ** m)
            poles.append((c, a, m))
    return rest, poles


def _without_factorials(state: ProofState, rational: Expr, j: Atom, z: Expr) -> Expr:
    polynomial, poles = _partial_fractions(state, rational, j)
    if z == -1 and polynomial == 0:  # its terms tend to 0, so they may be taken in pairs
        even, odd = (rewriting.substitute(state, rational, {j: 2 * j + k}) for k in (0, 1))
        return _without_factorials(state, normal(even - odd), j, S.One)
    if z == 1:
        require(polynomial == 0 and normal(Add(*(c for c, _, m in poles if m == 1))) == 0)
        state.theorems.append("digamma-series")
        signed = [(c * (-1) ** m / sympy.factorial(m - 1), a, m) for c, a, m in poles]
        return Add(*(c * special.polygamma(state, m - 1, a) for c, a, m in signed))
    _require_small(state, z)
    state.theorems.append("geometric-series")
    value = _weighted(state, polynomial, j, lambda y: reciprocal(1 - y), z)
    return value + Add(*(_integrated(state, pole, z) for pole in poles))


def _integrated(state: ProofState, pole: Pole, z: Expr) -> Expr:
    """The sum of c z^j / (j + a), which comes of integrating a geometric series."""
    c, a, order = pole
    require(order == 1 and (a == S.Half or (a.is_Integer and a <= LONGEST_RISE)))
    state.theorems.append("power-series")
    sign = decided(state, z, (POSITIVE, NEGATIVE))
    if a.is_Integer:
        skipped = Add(*(z**i / i for i in range(1, a)))
        return c * (-powers.log(state, 1 - z) - skipped) * Mul(*[reciprocal(z)] * a)
    root = powers.raised(state, z if sign == POSITIVE else -z, S.Half)
    if sign == NEGATIVE:
        return 2 * c * trigonometry.arctan(state, root) * reciprocal(root)
    return c * (powers.log(state, 1 + root) - powers.log(state, 1 - root)) * reciprocal(root)
