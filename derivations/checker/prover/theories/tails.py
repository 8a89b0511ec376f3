"""Series of terms that are not known, such as a discounted return. Each stays an atom."""

from sympy import Add, Expr, Mul, S

from ..kernel import binders, certificates, facts, rewriting, signs
from ..kernel.atoms import (
    Atom,
    Indices,
    Kind,
    Variable,
    atoms_of,
    descend,
    is_ground,
    kind_of,
    mentions,
    of_kind,
)
from ..kernel.rational import factorise, normal, terms
from ..kernel.rewriting import ENTRY
from ..kernel.sign_sets import ANY, NEGATIVE, POSITIVE, ZERO, is_one_sided
from ..kernel.state import ProofState
from . import powers
from .binomial_sums import as_power
from .jumps import absolute
from .sums import separate

# An index runs up to this. Nothing is known of it, so what holds for the index holds without end.
ENDLESS = Variable(r"\infty", integer=True, lower=S.Zero)
# The first subscript is moved up to this. Moving it down would divide by a ratio that may be 0.
OFFSET = 4


def _subscripts(term: Expr, j: Atom) -> list[Expr]:
    places = (place for atom in descend(term) if atom.kind is ENTRY for place in atom.parts)
    return [place for place in places if mentions(place, j)]


def is_unknown(monomial: Expr, j: Atom) -> bool:
    return bool(_subscripts(monomial, j))


def converges(state: ProofState, monomial: Expr, j: Atom, if_bounded: bool = False) -> bool:
    """By comparison: it is a power of j, times what is bounded, times z^j with |z| < 1."""
    z = S.One
    for base, times in monomial.as_powers_dict().items():
        if found := as_power(state, base, S(times), j):
            z *= powers.raised(state, *found[:2])
            continue
        is_bounded = kind_of(base) is ENTRY and (if_bounded or _is_bounded(state, base))
        if times < 0 or not (base == j or is_bounded):
            return False
    return is_small(state, z)


def is_small(state: ProofState, z: Expr) -> bool:
    """Whether |z| < 1. If only its factors show that, it is noted."""
    gaps = [normal(1 + side * z) for side in (1, -1)]
    if all(certificates.shows(state, gap, POSITIVE) for gap in gaps):
        return True
    number, factors = factorise(z)
    parts = [number, *(base**times for base, times in factors)]
    found = [[signs.sign(state, normal(1 + side * part)) for side in (1, -1)] for part in parts]
    if [POSITIVE] * 2 not in found or any(sign & NEGATIVE for pair in found for sign in pair):
        return False
    for gap in gaps:
        facts.note(state, gap, POSITIVE)
    return True


def ceilings(state: ProofState, value: Expr) -> list[Expr]:
    """Constants that it never passes, from the ranges of its entries and the givens about them."""
    ends: list[Expr | None] = []
    for head in (atom.head for atom in of_kind(value, ENTRY)):
        ends += [head.lower, head.upper, *head.values]
    for fact in state.general_facts:
        ends += [*atoms_of(fact.term), fact.term.as_coeff_Add()[0]]
    constants = [
        side * end for end in ends if end is not None and is_ground(end) for side in (1, -1)
    ]
    sizes = value, absolute(state, value)
    return [
        c for c in dict.fromkeys(constants) if any(signs.nonnegative(state, c - s) for s in sizes)
    ]


def _is_bounded(state: ProofState, entry: Expr) -> bool:
    return all(ceilings(state, side * entry) for side in (1, -1))


def tail(state: ProofState, monomial: Expr, j: Atom) -> Expr:
    """The sum from 0 on, of a series that converges."""
    offsets = [normal(place - j).as_coeff_Add()[0] for place in _subscripts(monomial, j)]
    apart = OFFSET - min(offsets, default=OFFSET)
    apart = int(apart) if S(apart).is_Integer and 0 <= apart <= 2 * OFFSET else 0
    index = state.index(S.Zero, rewriting.entry(state, ENDLESS))
    *heads, rest = (
        normal(rewriting.substitute(state, monomial, {j: k}))
        for k in (*map(S, range(apart)), index + apart)
    )
    if rest == 0:
        return Add(*heads)
    # Parts that converge together need not converge alone.
    parts = [separate(part, [index]) for part in terms(rest)]
    if len({own for _, own in parts}) > 1 and not all(converges(state, p, index) for _, p in parts):
        parts = [(S.One, rest)]
    return Add(*heads, *(Mul(c, binders.bind(state, SERIES, (index,), own)) for c, own in parts))


def _rebuilt(state: ProofState, indices: Indices, body: Expr) -> Expr:
    return tail(state, body, indices[0])


SERIES = Kind(
    "series",
    _rebuilt,
    sign=lambda state, a: own | ZERO if is_one_sided(own := signs.sign(state, a.body)) else ANY,
)
