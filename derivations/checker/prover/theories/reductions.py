"""Reading a sum, a product or a maximum over a range, and the normal forms of the last two."""

from sympy import Add, Expr, Mul, S

from derivations.checker.tree import nodes as tree

from ..kernel import binders, facts, rewriting, signs
from ..kernel.atoms import Atom, Kind, Undecided, is_ground, is_moving, mentions
from ..kernel.rational import factorise, normal, power, reciprocal, terms
from ..kernel.scope import Place, Scope
from ..kernel.sign_sets import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, is_one_sided
from ..kernel.world import Hint, Pattern, Split, World
from . import jumps, powers, sums
from .derivatives import Differential


def offer(world: World, about: Expr, hint: Hint) -> None:
    if not about.is_Number and not is_moving(about):
        world.hints.append(hint)


def total_as_written(world: World, index: Atom, summand: Expr) -> Expr:
    """The normal form would hide that each term has one sign, so that is kept as a hint."""

    def draw(world: World) -> None:
        if is_one_sided(sign := sums.sign_of_total(world, (index,), summand)):
            facts.note(world, value, sign)

    value = sums.total(world, (index,), summand)
    world.totals.append(Pattern((index,), summand, value=value))
    offer(world, summand, Hint("", draw))
    return value


def read(scope: Scope, node: tree.Reduce, place: Place) -> Expr:
    world, axis = scope.world, tree.axis_of(node.index)
    index = world.index(*scope.ends(axis))
    size = binders.length(index)
    if node.operation in ("max", "min"):
        scope.require(size - 1, axis.last, ">=", axis.first)
    if signs.has(world, size, NONPOSITIVE):
        return S.Zero if node.operation == "sum" else S.One
    if signs.positive(world, size):
        body = scope.at(node.index, index).over(index).lower(node.body, *place)
    elif is_ground(size):
        raise Split(size)
    elif signs.nonnegative(world, size):
        with scope.region() as region:
            body = region.warily().at(node.index, index).over(index).lower(node.body, *place)
    else:
        raise Undecided("a range may run backwards")
    if node.operation in ("sum", "product"):
        return (product if node.operation == "product" else total_as_written)(world, index, body)
    side, every = 1 if node.operation == "max" else -1, (*scope.indices, index)
    value = maximum(world, index, side * body)
    offer(world, body, Hint("", lambda w: facts.assume(w, value - side * body, NONNEGATIVE, every)))
    return side * value


def product(world: World, index: Atom, body: Expr) -> Expr:
    if (values := binders.written_out(index)) is not None:
        return Mul(*(rewriting.substitute(world, body, {index: value}) for value in values))
    if signs.positive(world, body):
        return powers.exp(world, sums.total(world, (index,), powers.log(world, body)))
    number, factors = factorise(body)
    constant, varying = sums.separate(Mul(*(base**k for base, k in factors)), [index])
    parts = [powers.raised(world, number * constant, binders.length(index))]
    for base, exponent in varying.as_powers_dict().items() if varying != 1 else ():
        if signs.positive(world, base):
            parts.append(product(world, index, base**exponent))
        else:
            parts.append(power(binders.bind(world, PRODUCT, (index,), base), exponent))
    return Mul(*parts)


def maximum(world: World, index: Atom, body: Expr) -> Expr:
    if (values := binders.written_out(index)) is not None:
        if not values:
            raise Undecided("a maximum of no terms")
        best, *others = (rewriting.substitute(world, body, {index: value}) for value in values)
        for other in others:
            if is_moving(normal(best - other)) and not signs.nonzero(world, best - other):
                raise Undecided("a derivative of a maximum that two terms may share")
            best = (best + other + jumps.absolute(world, best - other)) / 2
        return best
    varying = Add(*(term for term in terms(body) if mentions(term, index)))
    return body - varying + (binders.bind(world, MAX, (index,), varying) if varying != 0 else 0)


def _derivative_of_a_product(d: Differential, atom: Atom) -> Expr:
    indices, body = rewriting.opened(d.world, atom)
    if not signs.nonzero(d.world, body):
        raise Undecided("no rule for the derivative of a product whose factors may be zero")
    return atom * sums.total(d.world, indices, d(body) * reciprocal(body))


PRODUCT = Kind(
    "product",
    lambda world, indices, body: product(world, indices[0], body),
    sign=powers.sign_of_many_factors,
    derivative=_derivative_of_a_product,
    solved_rank=6,
)
MAX = Kind(
    "max",
    lambda world, indices, body: maximum(world, indices[0], body),
    sign=lambda world, atom: ANY if (own := signs.sign(world, atom.body)) == NONZERO else own,
    solved_rank=7,
)
