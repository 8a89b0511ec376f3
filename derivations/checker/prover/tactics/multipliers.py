"""Multiplying the known bounds, by monomials and by each other, until they make up the goal."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from sympy import Expr, Mul, S

from ..kernel import bounds, signs
from ..kernel.assembly import over
from ..kernel.certificates import Products, known_about, product_of
from ..kernel.rational import monomials
from ..kernel.sign_sets import is_one_sided
from ..kernel.state import ProofState

MOST_PRODUCTS = 160


def products(state: ProofState, polynomial: Expr, strict: bool) -> Products | None:
    facts, known = known_about(state, polynomial)
    every, targets = dict(known), list(monomials(polynomial))
    sources: dict[Expr, tuple[Expr, ...]] = {}

    def add(candidates: Iterable[tuple[Expr, ...]]) -> list[Expr]:
        found: list[Expr] = []
        for parts in candidates:
            if is_one_sided((case := product_of(state, facts, known, parts))[1]):
                for bound, is_strict in bounds.as_bounds(state, [case]).items():
                    if is_strict > every.get(bound, -1):
                        every[bound], sources[bound] = is_strict, parts
                    found.append(bound)
            if len(found) >= MOST_PRODUCTS:
                break
        return found

    short = [bound for bound in known if len(monomials(bound)) <= 4][:14]
    for turn in range(3):
        size = len(sources)
        found = add(_multiples(state, known, targets) if turn < 2 else combinations(short, 2))
        if turn == 0 or len(sources) > size:
            if (used := bounds.combination(state, polynomial, every, strict)) is not None:
                return Products(tuple(sources[bound] for bound in used if bound in sources))
        old = set(targets)
        targets = [m for bound in found for m in monomials(bound) if m not in old]
    return None


def _multiples(state: ProofState, known: bounds.Bounds, targets: list[Expr]) -> Iterator[tuple]:
    """Those that share a monomial with the targets."""
    for bound in known:
        for ratio in dict.fromkeys(over(t, own) for t in targets for own in monomials(bound)):
            state.spend()
            divisors = [f.base for f in Mul.make_args(ratio) if f.is_Pow and f.exp.p < 0]
            if ratio is not S.One and all(signs.nonzero(state, base) for base in divisors):
                yield ratio, bound
