"""Reading a sum, a product or a maximum over a range, and the normal forms of the last two."""

from sympy import Add, Expr, Mul, S

from derivations.checker.tree import nodes as tree

from ..kernel import binders, facts, rewriting, signs
from ..kernel.atoms import Atom, Kind, Undecided, is_ground, is_moving, mentions
from ..kernel.rational import factorise, normal, power, reciprocal, terms
from ..kernel.scope import Place, ProofScope, infinity
from ..kernel.sign_sets import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, is_one_sided
from ..kernel.state import Hint, IndexedFact, ProofState, Split
from . import jumps, powers, series, sums
from .derivatives import Differential


def offer(state: ProofState, about: Expr, hint: Hint) -> None:
    if not about.is_Number and not is_moving(about):
        state.hints.append(hint)


def total_as_written(state: ProofState, index: Atom, summand: Expr) -> Expr:
    """The normal form would hide that each term has one sign, so that is kept as a hint."""

    def draw(state: ProofState) -> None:
        if is_one_sided(sign := sums.sign_of_total(state, (index,), summand)):
            facts.note(state, value, sign)

    value = sums.total(state, (index,), summand)
    state.totals.append(IndexedFact((index,), summand, value=value))
    offer(state, summand, Hint("", draw))
    return value


def read(scope: ProofScope, node: tree.Reduce, place: Place) -> Expr:
    state, axis = scope.state, tree.axis_of(node.index)
    if infinity(axis.last):
        return series.read(scope, node, place)
    index = state.index(*scope.ends(axis))
    size = binders.length(index)
    if node.operation in ("max", "min"):
        scope.require(size - 1, axis.last, ">=", axis.first)
    if signs.has(state, size, NONPOSITIVE):
        return S.Zero if node.operation == "sum" else S.One
    if signs.positive(state, size):
        body = scope.at(node.index, index).over(index).lower(node.body, *place)
    elif is_ground(size):
        raise Split(size)
    elif signs.nonnegative(state, size):
        with scope.region() as region:
            body = region.warily().at(node.index, index).over(index).lower(node.body, *place)
    else:
        raise Undecided("a range may run backwards")
    if (
        node.operation == "sum"
        and _is_square(node.body)
        and is_ground(sums.total(state, (index,), body))
    ):
        facts.note(state, sums.total(state, (index,), body))
    if node.operation in ("sum", "product"):
        return (product if node.operation == "product" else total_as_written)(state, index, body)
    side, every = 1 if node.operation == "max" else -1, (*scope.indices, index)
    value = maximum(state, index, side * body)
    offer(state, body, Hint("", lambda w: facts.assume(w, value - side * body, NONNEGATIVE, every)))
    return side * value


def _is_square(node: tree.Expr) -> bool:
    return isinstance(node, tree.Power) and node.exponent == tree.Number(2 * tree.ONE.value)


def product(state: ProofState, index: Atom, body: Expr) -> Expr:
    if (values := binders.written_out(index)) is not None:
        return Mul(*(rewriting.substitute(state, body, {index: value}) for value in values))
    if signs.positive(state, body):
        return powers.exp(state, sums.total(state, (index,), powers.log(state, body)))
    number, factors = factorise(body)
    constant, varying = sums.separate(Mul(*(base**k for base, k in factors)), [index])
    parts = [powers.raised(state, number * constant, binders.length(index))]
    for base, exponent in varying.as_powers_dict().items() if varying != 1 else ():
        if signs.positive(state, base):
            parts.append(product(state, index, base**exponent))
        else:
            parts.append(power(binders.bind(state, PRODUCT, (index,), base), exponent))
    return Mul(*parts)


def maximum(state: ProofState, index: Atom, body: Expr) -> Expr:
    if (values := binders.written_out(index)) is not None:
        if not values:
            raise Undecided("a maximum of no terms")
        best, *others = (rewriting.substitute(state, body, {index: value}) for value in values)
        for other in others:
            if is_moving(normal(best - other)) and not signs.nonzero(state, best - other):
                raise Undecided("a derivative of a maximum that two terms may share")
            best = (best + other + jumps.absolute(state, best - other)) / 2
        return best
    scale = Mul(*(b**k for b, k in factorise(body)[1] if not mentions(b, index)))
    scale *= abs(factorise(body)[0]) if len(terms(body)) == 1 else 1
    if scale != 1 and mentions(body, index) and signs.nonnegative(state, scale):
        return scale * maximum(state, index, normal(body * reciprocal(scale)))
    varying = Add(*(term for term in terms(body) if mentions(term, index)))
    return body - varying + (binders.bind(state, MAX, (index,), varying) if varying != 0 else 0)


def _derivative_of_a_product(d: Differential, atom: Atom) -> Expr:
    indices, body = rewriting.opened(d.state, atom)
    if not signs.nonzero(d.state, body):
        raise Undecided("no rule for the derivative of a product whose factors may be zero")
    return atom * sums.total(d.state, indices, d(body) * reciprocal(body))


PRODUCT = Kind(
    "product",
    lambda state, indices, body: product(state, indices[0], body),
    sign=powers.sign_of_many_factors,
    derivative=_derivative_of_a_product,
    solved_rank=6,
)
MAX = Kind(
    "max",
    lambda state, indices, body: maximum(state, indices[0], body),
    sign=lambda state, atom: ANY if (own := signs.sign(state, atom.body)) == NONZERO else own,
    solved_rank=7,
)
