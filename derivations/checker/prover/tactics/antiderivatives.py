"""Guesses at a primitive, by undetermined coefficients.

Each term suggests what a substitution or an integration by parts would give. What is left over
suggests more, until some combination of the guesses has the right derivative.
"""

from collections.abc import Iterator
from contextlib import suppress

from sympy import Add, Expr, Mul, S

from ..kernel import signs
from ..kernel.atoms import Atom, Undecided, atoms_of, kind_of, mentions, of_kind
from ..kernel.rational import coefficients, fraction, normal, reciprocal
from ..kernel.state import ProofState
from ..theories import powers, special, trigonometry
from ..theories.derivatives import derivative
from ..theories.euler_integrals import by_varying_part
from ..theories.evaluation import is_smooth_along
from ..theories.integrals import exponent_in
from ..theories.sums import separate

MOST_ROUNDS, MOST_GUESSES = 6, 28
Row = dict[Expr, Expr]


def antiderivatives(state: ProofState, integrand: Expr, x: Atom) -> Iterator[Expr]:
    slopes: dict[Expr, Expr] = {}
    seen: set[Expr] = set()
    fresh = [integrand]
    for _ in range(MOST_ROUNDS):
        shapes = dict.fromkeys(s for term in fresh for s in by_varying_part(term, x))
        fresh = []
        for guess in [g for s in shapes if s not in seen for g in _guesses(state, s, x)]:
            guess = separate(normal(guess), [x])[1]
            if guess != 1 and guess not in slopes and len(slopes) < MOST_GUESSES:
                if is_smooth_along(state, guess, x, integrand):
                    slopes[guess] = normal(derivative(state, guess, x))
                    fresh.append(slopes[guess])
        seen.update(shapes)
        if not fresh:
            return
        if (found := _combination(state, integrand, slopes, x)) is not None:
            yield found
            return


def _guesses(state: ProofState, shape: Expr, x: Atom) -> list[Expr]:
    found, divisors = [shape * x, shape], dict(fraction(shape)[1])
    for part in [*(atom for atom in atoms_of(shape) if atom != x), *divisors]:
        with suppress(Undecided):
            found += _substitutions(state, shape, part, x)
    for base, order in divisors.items():
        found += [x, *(x**j for j in range(2, S(shape.as_powers_dict().get(x, 0)) + 1))]
        found += [x**j / base**k for k in range(1, int(order)) for j in (0, 1)]
        with suppress(Undecided):
            found.append(powers.log(state, base if signs.positive(state, base) else -base))
            found += _arctangents(state, base, x)
    with suppress(Undecided):
        if (square := _completed(state, -exponent_in(shape, x)[0], x)) is not None:
            found.append(special.erf(state, square[0]))
    with suppress(Undecided):
        found += _arcs(state, shape, x)
    return found


def _arcs(state: ProofState, shape: Expr, x: Atom) -> Iterator[Expr]:
    """For the root of a quadratic: an arcsine, by its half angle, or an inverse hyperbolic one."""
    roots = [atom for atom in of_kind(shape, powers.ROOT) if atom.head == 2 and x in atom.inside]
    root, quadratic = Mul(*roots), normal(Mul(*(atom.body for atom in roots)))
    if square := _completed(state, quadratic, x):
        yield from (root, root * x, powers.log(state, square[0] + root))
    elif (square := _completed(state, -quadratic, x)) and signs.positive(state, -square[1]):
        radius = powers.raised(state, -square[1], S.Half)
        yield from (
            root,
            root * x,
            trigonometry.arctan(state, square[0] * reciprocal(radius + root)),
        )


def _substitutions(state: ProofState, shape: Expr, part: Expr, x: Atom) -> list[Expr]:
    """The shape may be a power of `part`, times the derivative of that."""
    if kind_of(part) in (trigonometry.SIN, trigonometry.COS):
        sine, cosine = trigonometry.sin(state, part.body), trigonometry.cos(state, part.body)
        turned = shape * (cosine / sine if part.kind is trigonometry.SIN else sine / cosine)
        guesses = [turned * reciprocal(derivative(state, part.body, x))]
    else:
        guesses = [shape * part * reciprocal(derivative(state, part, x))]
    old = dict(fraction(shape)[1])
    return [g for g in guesses if all(b in old or not mentions(b, x) for b, _ in fraction(g)[1])]


def _completed(state: ProofState, polynomial: Expr, x: Atom) -> tuple[Expr, Expr] | None:
    """(u, c) such that the polynomial is u^2 + c, with u linear in `x`."""
    parts = coefficients(polynomial, x) or {}
    if 2 not in parts or not set(parts) <= {0, 1, 2} or not signs.positive(state, parts[2]):
        return None
    shift = parts.get(1, S.Zero) * reciprocal(2 * parts[2])
    u = powers.raised(state, parts[2], S.Half) * (x + shift)
    return u, normal(parts.get(0, S.Zero) - parts[2] * shift**2)


def _arctangents(state: ProofState, base: Expr, x: Atom) -> Iterator[Expr]:
    for u in [x, *(atom for atom in of_kind(base, powers.EXP) if x in atom.inside)]:
        square = _completed(state, base, u)
        if square is not None and signs.positive(state, square[1]):
            yield trigonometry.arctan(state, square[0] * powers.raised(state, square[1], -S.Half))


def _combination(state: ProofState, target: Expr, slopes: Row, x: Atom) -> Expr | None:
    """By elimination, with all the derivatives over one denominator."""
    orders: Row = {}
    for base, order in (f for term in (target, *slopes.values()) for f in fraction(term)[1]):
        if mentions(base, x):
            orders[base] = max(order, orders.get(base, S.Zero))
    below = Mul(*(base**order for base, order in orders.items()))
    pivots: list[tuple[Expr, Row, Row]] = []

    def reduced(slope: Expr, weights: Row) -> tuple[Row, Row]:
        row = by_varying_part(slope * below, x)
        for key, other, its_weights in pivots:
            if key in row:
                state.spend(len(other))
                share = normal(row[key] * reciprocal(other[key]))
                row, weights = _less(row, share, other), _less(weights, share, its_weights)
        return row, weights

    for guess, slope in slopes.items():
        row, weights = reduced(slope, {guess: S.One})
        if row:
            pivots.append((next(iter(row)), row, weights))
    rest, weights = reduced(target, {})
    return None if rest else normal(-Add(*(guess * weight for guess, weight in weights.items())))


def _less(row: Row, share: Expr, other: Row) -> Row:
    changed = {key: normal(row.get(key, 0) - share * value) for key, value in other.items()}
    return {key: value for key, value in (row | changed).items() if value != 0}
