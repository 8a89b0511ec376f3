"""Which signs a term can have. `sign` is quick and used everywhere; `shows` searches further."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import reduce

from sympy import Expr, Mul, S

from derivations.checker.prover import certificates, elementary, inequalities, rewriting, sums
from derivations.checker.prover.atoms import (
    Atom,
    Undecided,
    atoms_of,
    by_age,
    inside,
    mentions,
    variables_of,
)
from derivations.checker.prover.rational import factorise, fraction, monomials, normal
from derivations.checker.prover.world import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Case,
    World,
    flip,
    within,
)

DEEPEST = 12


def has(world: World, term: Expr, allowed: int) -> bool:
    return within(sign(world, term), allowed)


def positive(world: World, term: Expr) -> bool:
    return has(world, term, POSITIVE)


def nonnegative(world: World, term: Expr) -> bool:
    return has(world, term, NONNEGATIVE)


def shows(world: World, term: Expr, allowed: int) -> bool:
    known = sign(world, term)
    if within(known, allowed) or not known & allowed:
        return within(known, allowed)
    return inequalities.patiently(world, term, allowed)


def times(first: int, second: int) -> int:
    result = ZERO if (first | second) & ZERO else 0
    if first & POSITIVE:
        result |= second
    return result | flip(second) if first & NEGATIVE else result


def _plus(first: int, second: int) -> int:
    if (first | second) & NONZERO == NONZERO:
        return ANY
    return (first | second) & NONZERO | first & second & ZERO


def raised(base: int, exponent: Expr) -> int:
    if exponent < 0:
        base = base & NONZERO or ANY
    if exponent.is_Integer and exponent % 2:
        return base
    return base & ZERO | (POSITIVE if base & NONZERO else 0)


def sign(world: World, term: Expr) -> int:
    if term.is_Number:
        return POSITIVE if term.is_positive else NEGATIVE if term.is_negative else ZERO
    key, memo = ("sign", _anonymous(world, term)), world.memo
    if key in memo:
        return memo[key]
    if world.store.depth > DEEPEST:
        return ANY
    world.spend()
    memo[key] = ANY  # a circular question learns nothing
    world.store.depth += 1
    try:
        # An empty answer means that the facts contradict each other; building on it gains nothing.
        memo[key] = result = _of_term(world, term) or ANY
    finally:
        world.store.depth -= 1
    return result


def _anonymous(world: World, term: Expr) -> Hashable:
    """One key for all terms that differ only in the names of indices that no fact mentions."""
    atoms = atoms_of(term)
    indices = [atom for atom in atoms if atom.tag == "index"]
    if (
        not indices
        or term.is_Pow
        or any(len(a.inside & {*indices}) > (a in indices) for a in atoms)
    ):
        return term
    if "mentioned" not in world.memo:
        known = (*world.facts, *world.rules, *world.rules.values())
        world.memo["mentioned"] = frozenset().union(*map(inside, known))
    general = [pattern for pattern in world.general_facts if mentions(pattern.term, *indices)]
    if general or not world.memo["mentioned"].isdisjoint(indices):
        return term
    names = {i: (k, i.parts, i.head.continuous, i.head.bound) for k, i in enumerate(indices)}
    parts = monomials(term)
    if any(part not in names and mentions(part, *indices) for part in parts):
        return term
    return frozenset((names.get(part, part), number) for part, number in parts.items())


def _of_term(world: World, term: Expr) -> int:
    if any(variable.near for variable in variables_of(term)):
        # A strict sign at the point of a derivative holds near it, by continuity.
        try:
            there = sign(world, rewriting.at_the_point(world, term))
        except Undecided:
            there = ANY
        if not there & ZERO:
            return there
    result = _as_written(world, term)
    if result in (POSITIVE, NEGATIVE):
        return result
    number, factors = factorise(term)
    if number == 1 and factors == ((term, 1),):
        return result & _of_polynomial(world, term)
    parts = [raised(sign(world, base), exponent) for base, exponent in factors]
    result &= reduce(times, parts, sign(world, number))
    if (
        len(factors) > 1
        and result not in (POSITIVE, NEGATIVE)
        and (world.facts or world.general_facts)
    ):
        rest, flipped = core(world, term)
        if len(factorise(rest)[1]) > 1:
            whole = _from_facts(world, rest)
            result &= flip(whole) if flipped else whole
    return result


def _as_written(world: World, term: Expr) -> int:
    """Before expanding, while a square still looks like one."""
    if isinstance(term, Atom):
        return _of_atom(world, term)
    if term.is_Pow:
        return raised(sign(world, term.base), term.exp)
    result, combine = (ZERO, _plus) if term.is_Add else (POSITIVE, times)
    for part in term.args:
        result = combine(result, sign(world, part))
        if result == ANY:
            break
    return result


def core(world: World, term: Expr) -> tuple[Expr, bool]:
    """A monic polynomial with the sign of `term`, or (True) with the opposite sign."""
    number, factors = factorise(term)
    flipped, kept = bool(number < 0), []
    for base, exponent in factors:
        own = raised(sign(world, base), exponent)
        if own in (POSITIVE, NEGATIVE):
            flipped ^= own == NEGATIVE
        else:
            kept.append(base ** (2 - abs(exponent) % 2))
    rest = normal(Mul(*kept)) if number != 0 else S.Zero
    scale = factorise(rest)[0] or S.One
    return normal(rest / scale), flipped ^ bool(scale < 0)


def range_of(atom: Atom) -> list[Case]:
    """The declared bounds of an index or an entry, as terms with their signs."""
    if atom.tag == "index":
        return [(atom - atom.parts[0], NONNEGATIVE), (atom.parts[1] - atom, NONNEGATIVE)]
    if values := atom.finite_values:
        return [(atom - min(values), NONNEGATIVE), (max(values) - atom, NONNEGATIVE)]
    if atom.tag != "entry":
        return []
    variable = atom.head
    ends = [(variable.lower, 1, variable.lower_open), (variable.upper, -1, variable.upper_open)]
    return [
        (side * (atom - end), POSITIVE if is_open else NONNEGATIVE)
        for end, side, is_open in ends
        if end is not None
    ]


def _of_atom(world: World, atom: Atom) -> int:
    if atom.finite_values:
        return reduce(int.__or__, (sign(world, S(value)) for value in atom.finite_values))
    if atom.tag in ("exp", "factorial"):
        return POSITIVE
    if atom.tag in ("root", "abs"):
        return NONNEGATIVE if sign(world, atom.body) & ZERO else POSITIVE
    if atom.tag == "log":
        return sign(world, atom.body - 1)
    if atom.tag in ("arctan", "max"):
        own = sign(world, atom.body)
        return ANY if atom.tag == "max" and own == NONZERO else own
    if atom.tag in ("power", "product"):
        own = sign(world, atom.body)
        return own | POSITIVE | (ANY if own & NEGATIVE and own & ZERO else 0)
    if atom.tag == "sum":
        return _of_sum(world, atom)
    return NONNEGATIVE if atom.tag == "binomial" else ANY


def summed(world: World, indices: tuple[Atom, ...], summand: int) -> int:
    """The sign of a sum, from that of its terms."""
    if summand & NONZERO == NONZERO:
        return ANY
    return summand if all(positive(world, sums.length(i)) for i in indices) else summand | ZERO


def _of_sum(world: World, atom: Atom) -> int:
    result = summed(world, atom.binds, sign(world, atom.body))
    # Summing over all indices but one may leave a square, as it does for a Gram matrix.
    for index in atom.binds if len(atom.binds) > 2 else ():
        if result == ANY:
            inner = sums.total(world, tuple(i for i in atom.binds if i != index), atom.body)
            if any(exponent == 2 for exponent in inner.as_powers_dict().values()):
                result = summed(world, (index,), sign(world, inner))
    return result


def _of_polynomial(world: World, polynomial: Expr) -> int:
    result = _from_facts(world, polynomial)
    if result in (POSITIVE, NEGATIVE, ZERO) or isinstance(polynomial, Atom):
        return result
    parts = monomials(polynomial)
    if len(parts) == 2 and any(atom.tag in ("exp", "root") for atom in atoms_of(polynomial)):
        (first, a), (second, b) = parts.items()
        if a * b < 0 and positive(world, first) and positive(world, second):
            logs = elementary.log(world, abs(a) * first) - elementary.log(world, abs(b) * second)
            result &= times(sign(world, a), sign(world, logs))
    labels = [atom for atom in by_age(inside(polynomial)) if atom.finite_values]
    if labels and len(labels) <= 3 and result not in (POSITIVE, NEGATIVE):
        try:
            cases = [{labels[0]: S(value)} for value in labels[0].finite_values]
            found = (sign(world, rewriting.substitute(world, polynomial, case)) for case in cases)
            result &= reduce(int.__or__, found)
        except Undecided:
            pass
    return result


def _from_facts(world: World, polynomial: Expr) -> int:
    known = dict(facts_about(world, polynomial))
    result = known.get(polynomial, ANY)
    if result in (POSITIVE, NEGATIVE, ZERO):
        return result
    return result & certificates.linear_sign(world, polynomial, known)


def facts_about(world: World, term: Expr) -> Iterator[Case]:
    """The facts, and the instances of general ones, that speak of no other bound index."""
    indices = set(rewriting.bound_indices(term))
    found = {f: s for f, s in world.facts.items() if indices >= set(rewriting.bound_indices(f))}
    for pattern in world.general_facts:
        shared = variables_of(pattern.term) & variables_of(term)
        if all(variable.integer for variable in shared) and not any(v.values for v in shared):
            continue
        for values in rewriting.instances(world, pattern, term):
            try:
                instance = rewriting.substitute(world, pattern.term, values)
            except Undecided:
                continue
            number = factorise(instance)[0]
            if number != 0 and not fraction(instance)[1]:
                monic = normal(instance / number)
                found[monic] = found.get(monic, ANY) & times(pattern.sign, sign(world, number))
    yield from found.items()
