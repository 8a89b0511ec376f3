"""Rational functions of atoms, expanded, cancelled and factored in SymPy's sparse rings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from math import comb, lcm, prod
from typing import Any

from sympy import QQ, Add, Expr, Mul, Rational, S
from sympy.polys.rings import PolyElement, PolyRing

from .assembly import over, plus, raised, times
from .atoms import Atom, Undecided, atoms_of

MOST_TERMS = 20_000
MOST_BITS = 100_000
Factors = tuple[tuple[Expr, Expr], ...]


def power(base: Expr, exponent: Expr) -> Expr:
    """To a whole power, refusing numbers that are too long to write down."""
    number = base.as_coeff_Mul()[0]
    if abs(exponent.p) * (max(abs(number.p), number.q).bit_length() - 1) > MOST_BITS:
        raise Undecided("a number is too large")
    return raised(base if exponent.p >= 0 else reciprocal(base), abs(exponent.p))


def reciprocal(term: Expr) -> Expr:
    number, factors = factorise(term)
    if number == 0:
        raise Undecided("division by zero")
    return times(raised(number, -1), *_inverted(factors))


@lru_cache(maxsize=4096)
def normal(term: Expr) -> Expr:
    """An expanded numerator over irreducible factors that do not divide it; 0 if it is zero."""
    numerator, denominator = fraction(term)
    return times(numerator, *_inverted(denominator)) if denominator else numerator


def _inverted(factors: Factors) -> list[Expr]:
    return [raised(base, -exponent) for base, exponent in factors]


@lru_cache(maxsize=4096)
def fraction(term: Expr) -> tuple[Expr, Factors]:
    if term.is_Number or isinstance(term, Atom):
        return term, ()
    if all(map(_is_plain, Add.make_args(term))):
        return term, ()
    field = _Field(term)
    numerator, denominator = field.cancelled(term)
    top = field.to_term(numerator)
    bottom = tuple(field.to_factor(base, k) for base, k in denominator.items() if k)
    reduced = _reduce_powers(top, bottom)
    return (top, bottom) if reduced is None else fraction(reduced)


def _is_plain(monomial: Expr) -> bool:
    """Whether it is a number times whole powers of atoms, to which no relation applies."""
    for factor in Mul.make_args(monomial):
        if isinstance(factor, Atom) or factor.is_Rational:
            continue
        if not (factor.is_Pow and isinstance(factor.base, Atom) and factor.base.relation is None):
            return False
        if not (factor.exp.is_Integer and factor.exp.p > 0):
            return False
    return True


@lru_cache(maxsize=4096)
def factorise(term: Expr) -> tuple[Expr, Factors]:
    """A number times powers of atoms and of monic polynomials, irreducible unless very large."""
    if isinstance(term, Atom):
        return S.One, ((term, S.One),)
    numerator, denominator = fraction(term)
    below = tuple((base, -exponent) for base, exponent in denominator)
    if numerator.is_Number:
        return numerator, below
    if not numerator.is_Add and _is_plain(numerator):
        number, rest = numerator.as_coeff_Mul()
        exponents = dict(factor.as_base_exp() for factor in Mul.make_args(rest))
        return number, (*((atom, exponents[atom]) for atom in atoms_of(rest)), *below)
    field = _Field(numerator)
    number, factors = _factor(field.cancelled(numerator)[0])
    return QQ.to_sympy(number), (*(field.to_factor(*item) for item in factors.items()), *below)


@lru_cache(maxsize=8192)
def monomials(polynomial: Expr) -> Mapping[Expr, Expr]:
    """The coefficient of each monomial of an expanded polynomial."""
    pairs = (term.as_coeff_Mul() for term in Add.make_args(polynomial))
    return {monomial: number for number, monomial in pairs if number != 0}


def terms(term: Expr) -> list[Expr]:
    """Each monomial of the normal form, over the denominator."""
    numerator, denominator = fraction(term)
    parts = [] if numerator is S.Zero else list(Add.make_args(numerator))
    below = times(*_inverted(denominator))
    return [times(part, below) for part in parts] if denominator else parts


def coefficients(term: Expr, atom: Atom) -> dict[Expr, Expr] | None:
    """`term` by powers of `atom`; None if the atom also stands within something else."""
    found: dict[Expr, list[Expr]] = {}
    for part in terms(term):
        powers = (factor.as_base_exp() for factor in Mul.make_args(part))
        exponent = next((k for base, k in powers if base is atom), S.Zero)
        rest = part if exponent is S.Zero else over(part, raised(atom, exponent))
        if any(atom in other.inside for other in atoms_of(rest)):
            return None
        found.setdefault(exponent, []).append(rest)
    return {exponent: plus(*parts) for exponent, parts in found.items()}


def linear_in(term: Expr, atom: Atom) -> tuple[Expr, Expr] | None:
    """(a, b) such that `term` is a * atom + b."""
    powers = coefficients(term, atom)
    if powers is None or 1 not in powers or not set(powers) <= {S.Zero, S.One}:
        return None
    return normal(powers[1]), normal(powers.get(0, S.Zero))


def remainder(polynomial: Expr, divisors: list[Expr]) -> Expr:
    field = _Field(polynomial, *divisors)
    dividend, *others = (field.cancelled(term)[0] for term in (polynomial, *divisors))
    return field.to_term(dividend.rem(others))


def _reduce_powers(numerator: Expr, denominator: Factors) -> Expr | None:
    """Use the relations of roots, absolute values and labels; None if none applies."""

    def lowered(base: Expr, exponent: Expr) -> Expr:
        if not isinstance(base, Atom) or base.relation is None:
            return raised(base, exponent)
        degree, value = base.relation
        if exponent < 0 and base in atoms_of(value):
            return base**exponent
        return base ** (exponent % degree) * power(value, exponent // degree)

    bases = (*atoms_of(numerator), *(base for base, _ in denominator))
    if not any(getattr(base, "relation", None) for base in bases):
        return None
    top = plus(
        *(
            times(*(lowered(*factor.as_base_exp()) for factor in Mul.make_args(part)))
            for part in Add.make_args(numerator)
        )
    )
    bottom = [lowered(base, -exponent) for base, exponent in denominator]
    unchanged = top == numerator and bottom == _inverted(denominator)
    return None if unchanged else times(top, *bottom)


_ratio = lru_cache(maxsize=1024)(QQ.dtype)
_rational = lru_cache(maxsize=1024)(Rational)


@cache
def _ring(size: int) -> PolyRing:
    return PolyRing([f"g{place}" for place in range(size)], QQ)


class _Field:
    """Ring generators for some atoms. An exponential may have fractional powers: take a root."""

    def __init__(self, *sources: Expr) -> None:
        self.atoms = list(dict.fromkeys(a for term in sources for a in atoms_of(term)))
        self.ring = _ring(len(self.atoms) // 4 * 4 + 4)  # a ring is costly to make
        self.place = {atom: place for place, atom in enumerate(self.atoms)}
        self.scale = dict.fromkeys(self.atoms, 1)
        pending = list(sources)
        while pending:
            term = pending.pop()
            if type(term) is Atom:
                continue
            if term.is_Pow and not term.exp.is_Integer:
                if not (isinstance(term.base, Atom) and term.base.kind.power):
                    raise Undecided("a power is not whole")
                self.scale[term.base] = lcm(self.scale[term.base], term.exp.q)
            pending.extend(term.args)

    def cancelled(self, term: Expr) -> tuple[PolyElement, Counter[PolyElement]]:
        numerator, denominator = self._convert(term)
        if not numerator:
            return numerator, Counter()
        for base in denominator:
            if len(base) == 1:
                place = base.LM.index(1)
                shared = min(denominator[base], *(powers[place] for powers in numerator))
                numerator = numerator.quo_term(((base**shared).LM, QQ.one))
                denominator[base] -= shared
            while denominator[base] and 1 < len(base) <= len(numerator) + 8:
                if max(numerator.degrees()) > 200:
                    break
                quotient, rest = numerator.div(base)
                if rest:
                    break
                numerator = quotient
                denominator[base] -= 1
        return numerator, +denominator

    def _convert(self, term: Expr) -> tuple[PolyElement, Counter[PolyElement]]:
        if (polynomial := self._expanded(term)) is not None:
            return polynomial, Counter()
        if term.is_Add or term.is_Mul:
            parts = [self._convert(part) for part in term.args]
            below: Counter[PolyElement] = Counter()
            for _, denominator in parts:
                if denominator:
                    below = below | denominator if term.is_Add else below + denominator
            if term.is_Mul:
                return self._product([(top, 1) for top, _ in parts]), below
            tops = [self._product([(top, 1), *(below - own).items()]) for top, own in parts]
            return sum(tops[1:], tops[0]), below
        base, exponent = term.as_base_exp()
        if isinstance(base, Atom):
            k = exponent.p * self.scale[base] // exponent.q
            return self.ring.one, Counter({self.ring.gens[self.place[base]]: -k})
        if not term.is_Pow:
            raise Undecided("a value is not finite")
        (top, below), k = self.cancelled(base), int(exponent)
        if k < 0:
            if not top:
                raise Undecided("division by zero")
            number, factors = _factor(top)
            top, below, k = self._product(list(below.items())).quo_ground(number), factors, -k
        return self._product([(top, k)]), Counter({f: j * k for f, j in below.items()})

    def _expanded(self, term: Expr) -> PolyElement | None:
        """Of a term that is a sum of monomials as it stands."""
        polynomial, one = self.ring.zero, QQ.one
        for monomial in Add.make_args(term):
            number, powers = one, [0] * self.ring.ngens
            for factor in Mul.make_args(monomial):
                if type(factor) is Atom:
                    powers[self.place[factor]] += self.scale[factor]
                elif factor.is_Rational:
                    ratio = _ratio(factor.p, factor.q)
                    number = ratio if number is one else number * ratio
                elif factor.is_Pow and type(atom := factor.base) is Atom and factor.exp.p > 0:
                    powers[self.place[atom]] += factor.exp.p * self.scale[atom] // factor.exp.q
                else:
                    return None
            if (key := tuple(powers)) in polynomial:
                return None
            if number:
                polynomial[key] = number
        return polynomial

    def _product(self, factors: list[tuple[PolyElement, int]]) -> PolyElement:
        sizes = (
            len(f) and (comb(len(f) + k - 1, k) if k < 500 else MOST_TERMS + 1)
            for f, k in factors
            if len(f) > 1
        )
        if prod(sizes) > MOST_TERMS:
            raise Undecided("an expansion is too large")
        first, *rest = [base**k if k > 1 else base for base, k in factors] or [self.ring.one]
        return prod(rest, start=first)

    def to_term(self, polynomial: PolyElement) -> Expr:
        def monomial(powers: tuple[int, ...], number: Any) -> Expr:
            pairs = zip(self.atoms, powers, strict=False)
            parts = [_root_power(atom, k, self.scale[atom]) for atom, k in pairs if k]
            return times(_rational(number.numerator, number.denominator), *parts)

        return plus(*(monomial(*item) for item in polynomial.items()))

    def to_factor(self, base: PolyElement, exponent: int) -> tuple[Expr, Expr]:
        root, share = self.to_term(base).as_base_exp()
        return root, times(share, S(exponent))


def _root_power(atom: Atom, exponent: int, scale: int) -> Expr:
    return raised(atom, exponent if scale == 1 else Rational(exponent, scale))


def _factor(polynomial: PolyElement) -> tuple[Any, Counter[PolyElement]]:
    ring, number = polynomial.ring, polynomial.LC
    shared = tuple(map(min, zip(*polynomial, strict=True)))
    factors = Counter({gen: k for gen, k in zip(ring.gens, shared, strict=True) if k})
    if len(polynomial) > 1:
        factors.update(dict(_factor_monic(polynomial.quo_term((shared, number)))))
    return number, factors


@lru_cache(maxsize=2048)
def _factor_monic(polynomial: PolyElement) -> tuple[tuple[PolyElement, int], ...]:
    ring, degrees = polynomial.ring, polynomial.degrees()
    used = [place for place, degree in enumerate(degrees) if degree]
    # a*x + b, where a or b is a monomial and no monomial divides both, has no factors.
    plainly_irreducible = any(
        degrees[place] == 1 and sum(p[place] for p in polynomial) in (1, len(polynomial) - 1)
        for place in used
    )
    if plainly_irreducible or len(polynomial) > 40 or len(used) > 8 or sum(degrees) > 32:
        return ((polynomial, 1),)
    small = ring.clone(symbols=tuple(ring.symbols[place] for place in used))
    _, factors = polynomial.set_ring(small).factor_list()
    return tuple((base.set_ring(ring).monic(), k) for base, k in factors)
