"""The normal forms of functions of numbers. Each is right wherever the function is defined."""

from __future__ import annotations

import sympy
from sympy import Add, Expr, Mul, S

from derivations.checker.prover import rewriting, signs
from derivations.checker.prover.atoms import PI, Atom, Undecided, Variable, is_whole
from derivations.checker.prover.rational import factorise, normal, power, reciprocal, terms
from derivations.checker.prover.world import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    World,
    within,
)


def entry(world: World, variable: Variable, *indices: Expr) -> Expr:
    places = [normal(index) for index in indices]
    if variable in world.symmetric:
        places[-2:] = rewriting.in_order(places[-2:])
    atom = world.intern("entry", variable, *places)
    if len(variable.values) == 2:
        first, second = variable.values
        atom.relation = (2, (first + second) * atom - first * second)
    return variable.values[0] if len(variable.values) == 1 else rewriting.rewrite(world, atom)


def _inert(world: World, tag: str, *parts: Expr, head: object = None) -> Expr:
    return rewriting.rewrite(world, world.intern(tag, head, *map(normal, parts)))


def exp(world: World, argument: Expr) -> Expr:
    factors = []
    for term in terms(argument):
        number, rest = term.as_coeff_Mul()
        if isinstance(rest, Atom) and rest.tag == "log":
            factors.append(_rational_power(world, rest.body, number))
            continue
        base = world.intern("exp", None, rest)
        value = rewriting.rewrite(world, base)
        factors.append(base**number if value is base else _rational_power(world, value, number))
    return Mul(*factors)


def _oriented(world: World, argument: Expr, allowed: int) -> list[tuple[Expr, Expr]]:
    """Factors of an argument whose sign is in `allowed`, each of which has such a sign too."""
    number, factors = factorise(argument)
    known, unknown = [], []
    for base, exponent in factors:
        sign = signs.sign(world, base)
        if within(sign, NONNEGATIVE) or within(sign, NONPOSITIVE):
            negative = not within(sign, NONNEGATIVE)
            number *= (-1) ** exponent if negative else 1
            known.append((normal(-base) if negative else base, exponent, sign))
        elif exponent % 2 == 0:
            known.append((absolute(world, base), exponent, sign))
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


def log(world: World, argument: Expr) -> Expr:
    def of_factor(base: Expr) -> Expr:
        if isinstance(base, Atom) and base.tag == "exp":
            return base.body
        if isinstance(base, Atom) and base.tag == "root":
            return log(world, base.body) / base.head
        if isinstance(base, Atom) and base.tag == "power" and signs.positive(world, base.body):
            return base.parts[1] * log(world, base.body)
        return _inert(world, "log", base)

    return Add(*(k * of_factor(base) for base, k in _oriented(world, argument, POSITIVE)))


def _rational_power(world: World, base: Expr, exponent: Expr) -> Expr:
    if exponent.is_Integer:
        return power(base, exponent)
    if normal(base) == 0 and exponent > 0:
        return S.Zero

    def of_factor(factor: Expr, share: Expr) -> Expr:
        if share.is_Integer or getattr(factor, "tag", None) == "exp":
            return power(factor, share) if share.is_Integer else factor**share
        root = world.intern("root", share.q, factor)
        root.relation = (share.q, factor)
        return power(rewriting.rewrite(world, root), S(share.p))

    return Mul(*(of_factor(f, k * exponent) for f, k in _oriented(world, base, NONNEGATIVE)))


def raised(world: World, base: Expr, exponent: Expr) -> Expr:
    exponent = normal(exponent)
    if exponent.is_Rational:
        return _rational_power(world, base, exponent)
    if signs.positive(world, base):
        return exp(world, exponent * log(world, base))
    if not is_whole(exponent):
        return _inert(world, "power", base, exponent)
    if not signs.nonnegative(world, exponent) and signs.sign(world, base) & ZERO:
        raise Undecided("a power of what may be zero")
    number, factors = factorise(base)
    if number == 0:
        return delta(world, exponent)
    bases = [*factors, (abs(number), S.One), (sympy.sign(number), S.One)]
    return Mul(*(power(_whole_power(world, f, exponent), k) for f, k in bases if f != 1))


def _whole_power(world: World, base: Expr, exponent: Expr) -> Expr:
    sign = signs.sign(world, base)
    if sign == POSITIVE:
        return exp(world, exponent * log(world, base))
    if sign == NEGATIVE and base != -1:
        return raised(world, -base, exponent) * _whole_power(world, S.NegativeOne, exponent)
    parts = [term.as_coeff_Mul() for term in terms(exponent)]
    if not sign & ZERO and all(k.is_Integer for k, _ in parts):
        return Mul(*(power(_unit_power(world, base, rest), k) for k, rest in parts))
    # The base may be 0, so take out only as many factors as leave the exponent at least 0.
    if not all(k > 0 and signs.nonnegative(world, rest) for k, rest in parts):
        parts = [(S.One, exponent)]
    found = []
    for k, rest in parts:
        spare = _spare(world, rest)
        left = 1 if rest == spare else _inert(world, "power", base, rest - spare)
        found.append(power(base**spare * left, k))
    return Mul(*found)


def _unit_power(world: World, base: Expr, exponent: Expr) -> Expr:
    if exponent == 1:
        return base
    atom = world.intern("power", None, base, exponent)
    atom.relation = (2, S.One) if base == -1 else None
    return atom


def _spare(world: World, count: Expr) -> int:
    """How much can be taken from `count`, at the least. Counts known to be large stay whole."""
    return next((k for k in range(8) if not signs.nonnegative(world, count - k - 1)), 0)


def absolute(world: World, argument: Expr) -> Expr:
    def of_factor(base: Expr) -> Expr:
        sign = signs.sign(world, base)
        if within(sign, NONNEGATIVE) or within(sign, NONPOSITIVE):
            return base if within(sign, NONNEGATIVE) else -base
        atom = world.intern("abs", None, base)
        atom.relation = (2, base**2)
        return rewriting.rewrite(world, atom)

    number, factors = factorise(argument)
    return abs(number) * Mul(*(of_factor(base) ** k for base, k in factors))


def delta(world: World, argument: Expr) -> Expr:
    """1 where the argument is zero, else 0."""
    sign = signs.sign(world, argument)
    if sign == ZERO or not sign & ZERO:
        return S(int(sign == ZERO))
    atom = world.intern("delta", None, signs.core(world, argument)[0])
    atom.relation = (2, atom)
    return rewriting.rewrite(world, atom)


def step(world: World, argument: Expr) -> Expr:
    """1 where the argument is positive, else 0."""
    sign = signs.sign(world, argument)
    if sign == POSITIVE or not sign & POSITIVE:
        return S(int(sign == POSITIVE))
    if sign == NONNEGATIVE:
        return 1 - delta(world, argument)
    if sign == NONZERO and not is_whole(argument):
        return (1 + absolute(world, argument) * reciprocal(argument)) / 2
    core, flipped = signs.core(world, argument)
    atom = world.intern("step", None, core)
    atom.relation = (2, atom)
    return 1 - atom - delta(world, core) if flipped else atom


def _sine_and_cosine(world: World, angle: Expr) -> tuple[Expr, Expr]:
    sine, cosine = S.Zero, S.One
    for term in terms(angle):
        number, rest = term.as_coeff_Mul()
        if getattr(rest, "head", None) is PI and (2 * number).is_Integer:
            turns, own = 1, (sympy.sin(number * S.Pi), sympy.cos(number * S.Pi))
        else:
            turns = abs(number.p) if abs(number.p) <= 6 else 1
            unit = normal(abs(number) / turns * rest)
            unit_sine, unit_cosine = (world.intern(tag, None, unit) for tag in ("sin", "cos"))
            unit_cosine.relation = (2, 1 - unit_sine**2)
            own = (sympy.sign(number) * unit_sine, unit_cosine)
        for _ in range(turns):
            sine, cosine = sine * own[1] + cosine * own[0], cosine * own[1] - sine * own[0]
    return sine, cosine


def sin(world: World, angle: Expr) -> Expr:
    return _sine_and_cosine(world, angle)[0]


def cos(world: World, angle: Expr) -> Expr:
    return _sine_and_cosine(world, angle)[1]


def arctan(world: World, argument: Expr) -> Expr:
    number, _ = factorise(argument)
    return sympy.sign(number) * _inert(world, "arctan", sympy.sign(number) * argument)


def factorial(world: World, count: Expr) -> Expr:
    count = normal(count)
    if count.is_Number:
        if not (count.is_Integer and 0 <= count <= 1000):
            raise Undecided("a factorial is out of range")
        return sympy.factorial(count)
    spare = _spare(world, count)
    return Mul(*(count - k for k in range(spare))) * _inert(world, "factorial", count - spare)


def binomial(world: World, upper: Expr, lower: Expr) -> Expr:
    """For a whole `upper` of at least 0, which Pascal's rule brings down as far as it can."""
    upper, lower = normal(upper), normal(lower)
    if signs.positive(world, -lower) or signs.positive(world, lower - upper):
        return S.Zero
    for chosen in (lower, normal(upper - lower)):
        if chosen.is_Integer and (chosen <= 12 or (upper.is_Integer and upper <= 1000)):
            return Mul(*(upper - k for k in range(chosen))) / sympy.factorial(chosen)
    spare = _spare(world, upper)
    if spare == 0:
        return _inert(world, "binomial", upper, lower)
    rows = (binomial(world, upper - spare, lower - k) for k in range(spare + 1))
    return Add(*(sympy.binomial(spare, k) * row for k, row in enumerate(rows)))
