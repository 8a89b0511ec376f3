"""The very terms that SymPy's `Add`, `Mul` and `Pow` give, without their search for special cases.

Sums, products and whole powers of atoms have none. Anything else is left to SymPy.
"""

from functools import lru_cache
from typing import Any

from sympy import Add, Expr, Mul, Pow, Rational, S
from sympy.core.basic import ordering_of_classes

from .atoms import Atom

_PLACES = {name: place for place, name in enumerate(ordering_of_classes)}
_BASES = (Atom, Add)


@lru_cache(maxsize=16384)
def times(*factors: Expr) -> Expr:
    top = bottom = 1
    exponents: dict[Expr, int] = {}
    for factor in factors:
        for part in factor.args if type(factor) is Mul else (factor,):
            if type(part) in _BASES:
                exponents[part] = exponents.get(part, 0) + 1
            elif part.is_Rational:
                top, bottom = top * part.p, bottom * part.q
            elif _is_whole_power(part):
                base, exponent = part.args
                exponents[base] = exponents.get(base, 0) + exponent.p
            else:
                return Mul(*factors)
    number = _number(top, bottom)
    parts = [_power(base, k) for base, k in exponents.items() if k]
    if not top or not parts:
        return number
    if top == bottom:
        return _joined(Mul, sorted(parts, key=rank))
    if len(parts) == 1 and type(parts[0]) is Add:
        return plus(*(times(number, term) for term in parts[0].args))
    return _joined(Mul, [number, *sorted(parts, key=rank)])


@lru_cache(maxsize=4096)
def plus(*terms: Expr) -> Expr:
    alike: dict[tuple[Expr, ...], list[Expr]] = {}
    for term in terms:
        for part in term.args if type(term) is Add else (term,):
            factors = part.args if type(part) is Mul else (part,)
            if factors[0].is_Rational:
                factors = factors[1:]
            elif not factors[0].args and type(factors[0]) is not Atom:  # such as infinity
                return Add(*terms)
            alike.setdefault(factors, []).append(part)
    collected = (_collected(*item) for item in alike.items())
    parts = sorted((part for part in collected if part is not S.Zero), key=rank)
    return _joined(Add, parts) if parts else S.Zero


def raised(base: Expr, exponent: Expr | int) -> Expr:
    if type(exponent) is not int and not exponent.is_Integer:  # type: ignore[union-attr]
        return base**exponent
    k = exponent if isinstance(exponent, int) else exponent.p
    if k == 1 or (k and type(base) in _BASES):
        return _power(base, k)
    if k and type(base) is Mul:
        return times(*(raised(part, k) for part in base.args))
    if k and _is_whole_power(base):
        return _power(base.base, k * base.exp.p)
    if k and base.is_Rational and base.p:
        return _number(base.p**k, base.q**k) if k > 0 else _number(base.q**-k, base.p**-k)
    return base**k


def over(top: Expr, bottom: Expr) -> Expr:
    return times(top, raised(bottom, -1))


def minus(first: Expr, second: Expr) -> Expr:
    return plus(first, times(S.NegativeOne, second))


@lru_cache(maxsize=32768)
def rank(term: Expr) -> tuple[Any, ...]:
    """Sorts as `Basic.compare` does."""
    name, content = type(term).__name__, term._hashable_content()
    parts = map(rank, content) if term.args else content
    return _PLACES.get(name, len(_PLACES)), name, len(content), *parts


def _is_whole_power(term: Expr) -> bool:
    return type(term) is Pow and type(term.base) in _BASES and term.exp.is_Integer


def _collected(factors: tuple[Expr, ...], terms: list[Expr]) -> Expr:
    if len(terms) == 1:
        return terms[0]
    top, bottom = 0, 1
    for term in terms:
        number = term.as_coeff_Mul()[0]
        top, bottom = top * number.q + number.p * bottom, bottom * number.q
        if bottom > 1:
            top, bottom = _number(top, bottom).p, _number(top, bottom).q
    return times(_number(top, bottom), *factors)


@lru_cache(maxsize=1024)
def _number(top: int, bottom: int) -> Expr:
    return Rational(top, bottom)


@lru_cache(maxsize=8192)
def _power(base: Expr, exponent: int) -> Expr:
    return base if exponent == 1 else _joined(Pow, [base, _number(exponent, 1)])


def _joined(operation: type[Expr], parts: list[Expr]) -> Expr:
    if len(parts) == 1:
        return parts[0]
    term = Expr.__new__(operation, *parts)
    term.is_commutative = True
    return term
