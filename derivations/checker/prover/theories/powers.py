"""Exponentials, logarithms, roots and powers. Each normal form is right wherever it is defined."""

import sympy
from sympy import Add, Expr, Mul, Rational, S

from ..kernel import rewriting, signs
from ..kernel.atoms import Atom, Kind, Undecided, atoms_of, is_whole, kind_of, of_kind
from ..kernel.rational import factorise, linear_in, monomials, normal, power, reciprocal, terms
from ..kernel.rewriting import inert
from ..kernel.sign_sets import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO, is_one_sided
from ..kernel.state import ProofState
from .derivatives import Differential
from .jumps import absolute, delta, sign_of_a_size


def exp(state: ProofState, argument: Expr) -> Expr:
    factors = []
    for term in terms(argument):
        number, rest = term.as_coeff_Mul()
        if kind_of(rest) is LOG:
            factors.append(_rational_power(state, rest.body, number))
            continue
        base = state.intern(EXP, None, rest)
        value = rewriting.rewrite(state, base)
        factors.append(base**number if value is base else _rational_power(state, value, number))
    return Mul(*factors)


def _oriented(state: ProofState, argument: Expr, allowed: int) -> list[tuple[Expr, Expr]]:
    """Factors of an argument whose sign is in `allowed`, each of which has such a sign too."""
    number, factors = factorise(argument)
    known, unknown = [], []
    for base, exponent in factors:
        sign = signs.sign(state, base)
        if is_one_sided(sign):
            negative = sign & NEGATIVE
            number *= (-1) ** exponent if negative else 1
            known.append((normal(-base) if negative else base, exponent, sign))
        elif exponent % 2 == 0:
            known.append((absolute(state, base), exponent, sign))
        else:
            unknown.append((base, exponent))
    # A factor that may vanish says nothing about the sign of the others.
    if unknown and allowed & ZERO and any(sign & ZERO for _, _, sign in known):
        return [(normal(argument), S.One)]
    parts = [(base, exponent) for base, exponent, _ in known]
    orientation = sympy.sign(number)
    if len(unknown) == 1:
        parts.append((normal(orientation * unknown[0][0]), unknown[0][1]))
    elif unknown:
        parts.append((normal(orientation * Mul(*(b**k for b, k in unknown))), S.One))
    elif number <= 0:
        raise Undecided("a logarithm or root of what is not positive")
    small = max(abs(number.p), number.q) < 10**12
    primes = sympy.factorrat(abs(number)) if small else {abs(number): 1}
    return [*parts, *((S(prime), S(k)) for prime, k in primes.items())]


def log(state: ProofState, argument: Expr) -> Expr:
    def of_factor(base: Expr) -> Expr:
        if kind_of(base) is EXP:
            return base.body
        if kind_of(base) is ROOT:
            return log(state, base.body) / base.head
        if kind_of(base) is POWER and signs.positive(state, base.body):
            return base.parts[1] * log(state, base.body)
        return inert(state, LOG, base)

    return Add(*(k * of_factor(base) for base, k in _oriented(state, argument, POSITIVE)))


def _rational_power(state: ProofState, base: Expr, exponent: Expr) -> Expr:
    if exponent.is_Integer:
        return power(base, exponent)
    if normal(base) == 0 and exponent > 0:
        return S.Zero

    def of_factor(factor: Expr, share: Expr) -> Expr:
        if share.is_Integer or kind_of(factor) is EXP:
            return power(factor, share) if share.is_Integer else factor**share
        return power(inert(state, ROOT, factor, head=share.q), S(share.p))

    return Mul(*(of_factor(f, k * exponent) for f, k in _oriented(state, base, NONNEGATIVE)))


def raised(state: ProofState, base: Expr, exponent: Expr) -> Expr:
    exponent = normal(exponent)
    if exponent.is_Rational:
        return _rational_power(state, base, exponent)
    if signs.positive(state, base):
        return exp(state, exponent * log(state, base))
    if not is_whole(exponent):
        return inert(state, POWER, base, exponent)
    if not signs.nonnegative(state, exponent) and not signs.nonzero(state, base):
        raise Undecided("a power of what may be zero")
    number, factors = factorise(base)
    if number == 0:
        return delta(state, exponent)
    bases = [*factors, (abs(number), S.One), (sympy.sign(number), S.One)]
    return Mul(*(power(_whole_power(state, f, exponent), k) for f, k in bases if f != 1))


def _whole_power(state: ProofState, base: Expr, exponent: Expr) -> Expr:
    sign = signs.sign(state, base)
    if sign == POSITIVE:
        return exp(state, exponent * log(state, base))
    if sign == NEGATIVE and base != -1:
        return raised(state, -base, exponent) * _whole_power(state, S.NegativeOne, exponent)
    parts = [term.as_coeff_Mul() for term in terms(exponent)]
    if not sign & ZERO and all(k.is_Integer for k, _ in parts):
        return Mul(*(power(_unit_power(state, base, rest), k) for k, rest in parts))
    # The base may be 0, so take out only as many factors as leave the exponent at least 0.
    if not all(k > 0 and signs.nonnegative(state, rest) for k, rest in parts):
        parts = [(S.One, exponent)]
    found = []
    for k, rest in parts:
        spare = spare_of(state, rest)
        left = 1 if rest == spare else inert(state, POWER, base, rest - spare)
        found.append(power(base**spare * left, k))
    return Mul(*found)


def _unit_power(state: ProofState, base: Expr, exponent: Expr) -> Expr:
    return base if exponent == 1 else state.intern(POWER, None, base, exponent)


def spare_of(state: ProofState, count: Expr) -> int:
    """How much can be taken from `count`, at the least. Counts known to be large stay whole."""
    return next((k for k in range(8) if not signs.nonnegative(state, count - k - 1)), 0)


def _by_logarithms(state: ProofState, atom: Atom, polynomial: Expr) -> Expr | None:
    sides = Add.make_args(polynomial)
    for more, less in (sides, sides[::-1]) if len(sides) == 2 else ():
        if signs.positive(state, more) and signs.positive(state, -less):
            return log(state, more) - log(state, -less)
    return None


def _by_exponentials(state: ProofState, atom: Atom, polynomial: Expr) -> Expr | None:
    is_plain = all(part.is_Atom or not of_kind(part, LOG) for part in monomials(polynomial))
    return exp(state, polynomial) - 1 if is_plain else None


def _isolated(root: Atom, polynomial: Expr) -> tuple[Expr, Expr] | None:
    """(c, v) such that the polynomial is c (root - v), and the same power takes v's roots away."""
    line = linear_in(polynomial, root)
    if line and line[0].is_Number:
        value = normal(-line[1] / line[0])
        if all(atom.kind is not ROOT for atom in atoms_of(normal(value**root.head))):
            return line[0], value
    return None


def _without_root(state: ProofState, root: Atom, polynomial: Expr) -> Expr | None:
    if (found := _isolated(root, polynomial)) and signs.nonnegative(state, found[1]):
        return found[0] * (root.body - found[1] ** root.head)
    return _by_logarithms(state, root, polynomial)


def _root_solved(state: ProofState, root: Atom, polynomial: Expr) -> list[tuple[Expr, int, tuple]]:
    if not (found := _isolated(root, polynomial)):
        return []
    return [(found[1], NONNEGATIVE, ()), (root.body - found[1] ** root.head, ZERO, ())]


def sign_of_many_factors(state: ProofState, atom: Atom) -> int:
    own = signs.sign(state, atom.body)
    return own | POSITIVE | (ANY if own & NEGATIVE and own & ZERO else 0)


def _derivative_of_a_power(d: Differential, atom: Atom) -> Expr:
    base, exponent = atom.parts
    if d.varies(exponent):
        raise Undecided("a derivative by the exponent of what may not be positive")
    return exponent * raised(d.state, base, exponent - 1) * d(base)


EXP = Kind(
    "exp",
    exp,
    sign=lambda state, atom: POSITIVE,
    power=raised,
    same_sign=_by_logarithms,
    derivative=lambda d, atom: atom * d(atom.body),
    smooth_where=lambda atom: (),
    exact=lambda atom, u: sympy.exp(u),
)
LOG = Kind(
    "log",
    log,
    sign=lambda state, atom: signs.sign(state, atom.body - 1),
    same_sign=_by_exponentials,
    derivative=lambda d, atom: reciprocal(atom.body) * d(atom.body),
    smooth_where=lambda atom: [(atom.body, POSITIVE)],
    exact=lambda atom, u: sympy.log(u),
)
ROOT = Kind(
    "root",
    lambda state, degree, body: raised(state, body, Rational(1, degree)),
    sign=sign_of_a_size,
    relation=lambda state, atom: (atom.head, atom.body),
    same_sign=_without_root,
    if_zero=_root_solved,
    derivative=lambda d, atom: atom * reciprocal(atom.body) / atom.head * d(atom.body),
    smooth_where=lambda atom: [(atom.body, POSITIVE)],
    exact=lambda atom, u: sympy.root(u, atom.head),
)
POWER = Kind(
    "power",
    raised,
    sign=sign_of_many_factors,
    relation=lambda state, a: (2, S.One) if a.body == -1 and is_whole(a.parts[1]) else None,
    derivative=_derivative_of_a_power,
    smooth_where=lambda atom: [(atom.body, NONZERO if is_whole(atom.parts[1]) else POSITIVE)],
)
