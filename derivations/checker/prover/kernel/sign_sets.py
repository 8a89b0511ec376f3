"""A sign is the set of cases that are still possible, as three bits."""

from sympy import Expr

NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONNEGATIVE, NONPOSITIVE, NONZERO, ANY = 6, 3, 5, 7
OF_RELATION = {
    "=": ZERO,
    "!=": NONZERO,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
}

Case = tuple[Expr, int]  # a term has a sign


def flip(sign: int) -> int:
    return sign & ZERO | (POSITIVE if sign & NEGATIVE else 0) | (NEGATIVE if sign & POSITIVE else 0)


def within(sign: int, allowed: int) -> bool:
    return not sign & ~allowed


def is_one_sided(sign: int) -> bool:
    return sign & NONZERO != NONZERO


def of_product(first: int, second: int) -> int:
    result = ZERO if (first | second) & ZERO else 0
    if first & POSITIVE:
        result |= second
    return result | flip(second) if first & NEGATIVE else result


def of_sum(first: int, second: int) -> int:
    if not is_one_sided(first | second):
        return ANY
    return (first | second) & NONZERO | first & second & ZERO


def of_power(base: int, exponent: Expr) -> int:
    if exponent.p < 0:
        base = base & NONZERO or ANY
    if exponent.is_Integer and exponent.p % 2:
        return base
    return base & ZERO | (POSITIVE if base & NONZERO else 0)
