"""The binomial theorem, for a term with a power of its index beside it."""

from sympy import Add, Expr, Mul, S, ff
from sympy.functions.combinatorial.numbers import stirling

from ..kernel import rewriting, signs
from ..kernel.atoms import Atom, Undecided, is_whole, kind_of, mentions, of_kind
from ..kernel.certificates import require
from ..kernel.rational import linear_in, normal, power, reciprocal
from ..kernel.state import ProofState
from . import powers
from .counting import BINOMIAL, FACTORIAL, factorial

MOST_MISSING = 4


def as_power(state: ProofState, atom: Expr, times: Expr, k: Atom) -> tuple[Expr, Expr, Expr] | None:
    """(b, s, c) such that atom^times is b^(s k + c), with s and c whole."""
    if kind_of(atom) is powers.EXP and not mentions(rate := atom.body / k, k):
        return powers.exp(state, times * rate), S.One, S.Zero
    if kind_of(atom) is powers.POWER and not mentions(atom.body, k):
        line = linear_in(atom.parts[1], k)
        if line and all(map(is_whole, line)) and (times > 0 or signs.nonzero(state, atom.body)):
            return power(atom.body, times), *line
    return None


def total(state: ProofState, k: Atom, term: Expr) -> Expr | None:
    """Of a monomial, over all of its row of Pascal's triangle but for a few places at the ends."""
    if k.head.continuous or not of_kind(term, BINOMIAL, FACTORIAL):
        return None
    try:
        return _total(state, k, term)
    except Undecided:
        return None


def _row(state: ProofState, k: Atom, factors: dict[Expr, Expr]) -> tuple[Expr, Expr, Expr]:
    """(c, n, i) such that the factors that this takes out are c times n choose i."""
    own = {f: factors.pop(f) for f in list(factors) if kind_of(f) in (BINOMIAL, FACTORIAL)}
    shape = [(atom.kind, times) for atom, times in own.items()]
    if shape == [(BINOMIAL, 1)]:
        ((n, i),) = (atom.parts for atom in own)
        return S.One, n, i if (i - k).is_Integer else normal(n - i)
    require(shape == [(FACTORIAL, -1)] * 2)
    first, second = (atom.body for atom in own)
    n = normal(first + second)
    return reciprocal(factorial(state, n)), n, first if (first - k).is_Integer else second


def _total(state: ProofState, k: Atom, term: Expr) -> Expr:
    factors = {base: S(times) for base, times in term.as_powers_dict().items()}
    scale, n, i = _row(state, k, factors)
    shift, degree = normal(i - k), factors.pop(k, S.Zero)
    require(shift.is_Integer and not mentions(n, k) and signs.nonnegative(state, n))
    before, after = normal(k.parts[0] + shift), normal(n - k.parts[1] - shift)
    require(all(gap.is_Integer and gap <= MOST_MISSING for gap in (before, after)))
    require(0 <= degree <= 8)
    chosen = others = S.One  # the term is scale (i - shift)^degree C(n, i) chosen^i others^(n - i)
    for atom, times in factors.items():
        if (found := as_power(state, atom, times, k)) is None or not found[1].is_Integer:
            raise Undecided("no rule for this sum")
        base, slope, offset = found
        if slope > 0:
            chosen *= power(base, slope)
        else:
            others *= power(base, -slope)
        left = normal(offset - slope * shift + min(slope, 0) * n)
        require(signs.nonnegative(state, left) or signs.nonzero(state, base))
        scale *= powers.raised(state, base, left)

    def raised(base: Expr, count: Expr) -> Expr:
        require(signs.nonnegative(state, count) or signs.nonzero(state, base))
        return powers.raised(state, normal(base), count)

    def moment(order: int) -> Expr:
        """Of a power of i, as falling powers."""
        return Add(
            *(
                stirling(order, m) * _falling(n, m) * chosen**m * raised(chosen + others, n - m)
                for m in range(min(order, 1), order + 1)
            )
        )

    def at(place: Expr, count: int) -> Expr:
        weight = _falling(n, count) / ff(count, count) * (place - shift) ** degree
        return weight and weight * raised(chosen, place) * raised(others, n - place)

    orders = range(degree + 1)
    whole = Add(*(ff(degree, m) / ff(m, m) * (-shift) ** (degree - m) * moment(m) for m in orders))
    missing = [at(S(m), m) for m in range(before)] + [at(n - m, m) for m in range(after)]
    state.theorems.append("binomial-theorem")
    return rewriting.refresh(state, scale * (whole - Add(*missing)))


def _falling(n: Expr, count: int) -> Expr:
    return Mul(*(n - m for m in range(count)))
