"""Deciding that a term is zero, when its normal form alone does not show it."""

from collections.abc import Callable

from sympy import Add, Expr, Mul, S

from ..kernel import bounds, rewriting, signs
from ..kernel.atoms import Atom, descend, is_ground, kind_of, mentions, of_kind
from ..kernel.rational import fraction, normal, remainder, terms
from ..kernel.sign_sets import NONPOSITIVE, POSITIVE, ZERO, within
from ..kernel.state import ProofState, Split
from . import powers, sums

Choice = Callable[[Atom, Atom], bool]  # of a sum and one of its indices


def reduced(state: ProofState, term: Expr) -> Expr:
    """A term that is zero exactly when `term` is, and is 0 if that can be shown."""
    term = merged(state, term)
    if term != 0 and (cuts := _cuts(state, term)):
        state = state.branch()
        state.cuts, state.memo = cuts, {}
        term = merged(state, rewriting.refresh(state, term))
    if term == 0 or _cancels_by_exponents(term):
        return S.Zero
    equations = [fact for fact, sign in bounds.facts_about(state, term).items() if sign == ZERO]
    if equations and remainder(fraction(term)[0], equations) == 0:
        return S.Zero
    return S.Zero if state.facts and signs.sign(state, term) == ZERO else term


def _cancels_by_exponents(term: Expr) -> bool:
    """An exponent with a denominator splits into exponentials in more ways than one."""
    if not any(fraction(atom.body)[1] for atom in of_kind(term, powers.EXP)):
        return False
    by_exponent: dict[Expr, list[Expr]] = {}
    for part in terms(fraction(term)[0]):
        own = {b: k for b, k in part.as_powers_dict().items() if kind_of(b) is powers.EXP}
        exponent = normal(Add(*(k * base.body for base, k in own.items())))
        by_exponent.setdefault(exponent, []).append(part / Mul(*(b**k for b, k in own.items())))
    return all(normal(Add(*parts)) == 0 for parts in by_exponent.values())


def merged(state: ProofState, term: Expr) -> Expr:
    """Add the summands that have denominators, which may then cancel."""

    def divides(atom: Atom, index: Atom) -> bool:
        return any(mentions(base, index) for base, _ in fraction(atom.body)[1])

    term = normal(term)
    for _ in range(2):
        numerator, denominator = fraction(term)
        for like in ranges_in(numerator, divides):
            index = state.fresh(like)
            summand, rest = as_one_sum(state, numerator, index, divides)
            numerator = normal(sums.total(state, (index,), summand) + rest)
        before, term = term, normal(numerator * Mul(*(base**-k for base, k in denominator)))
        if term in (before, 0):
            break
    return term


def ranges_in(term: Expr, wanted: Choice = lambda atom, index: True) -> list[Atom]:
    """An index for each range that a sum in `term` runs over."""
    pairs = ((atom, index) for atom in of_kind(term, sums.SUM) for index in atom.binds)
    return list({index.parts: index for atom, index in pairs if wanted(atom, index)}.values())


def as_one_sum(
    state: ProofState, term: Expr, index: Atom, wanted: Choice = lambda atom, index: True
) -> tuple[Expr, Expr]:
    """A summand over `index`, and what is left of `term` beside that sum.

    Where several indices of a product could be the one, each takes an equal share.
    """
    summands, rest = [], []
    for part in terms(term):
        options = [
            (atom, own)
            for atom, exponent in part.as_powers_dict().items()
            if kind_of(atom) is sums.SUM and exponent > 0
            for own in atom.binds
            if (own.parts, own.head.continuous) == (index.parts, index.head.continuous)
            and wanted(atom, own)
        ]
        for atom, own in options:
            others = tuple(other for other in atom.binds if other != own)
            body = rewriting.substitute(state, atom.body, {own: index})
            summands.append(part / atom * sums.total(state, others, body) / len(options))
        if not options:
            rest.append(part)
    return Add(*summands), Add(*rest)


def _cuts(state: ProofState, term: Expr) -> list[Expr]:
    """Where the ranges in `term` begin and end, if they differ. The proof splits on their order."""
    indices = (index for atom in descend(term) if atom.kind is sums.SUM for index in atom.binds)
    ranges = {
        i.parts: None for i in indices if not i.head.continuous and all(map(is_ground, i.parts))
    }
    ends = list(dict.fromkeys(normal(end) for first, last in ranges for end in (first, last + 1)))
    if len(ranges) < 2:
        return []
    for first, last in ranges:
        for cut in ends:
            gaps = [cut - first, last + 1 - cut]
            for gap, other in (gaps, gaps[::-1]):
                sign = signs.sign(state, gap)
                unsure = sign != POSITIVE and not within(sign, NONPOSITIVE)
                if unsure and normal(other).is_Integer and other > 0:
                    raise Split(gap)
    return ends
