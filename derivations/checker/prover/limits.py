"""Limits: by Taylor's theorem at a point, and by the dominant term at infinity."""

from __future__ import annotations

from dataclasses import dataclass, replace

from sympy import Add, Expr, Mul, S, oo

from derivations.checker.notation import tree
from derivations.checker.prover import calculus, elementary, equality, lowering, rewriting, signs
from derivations.checker.prover.atoms import (
    Atom,
    TooLarge,
    Undecided,
    Variable,
    atoms_of,
    descend,
    is_ground,
    mentions,
)
from derivations.checker.prover.rational import fraction, linear_in, normal, reciprocal, terms
from derivations.checker.prover.scope import Scope, is_moving
from derivations.checker.prover.world import (
    NEGATIVE,
    POSITIVE,
    ZERO,
    Split,
    World,
    by_sign,
)

HIGHEST_ORDER = 6


def infinity(node: tree.Expr) -> int:
    """1 for infinity, -1 for its negative, else 0."""
    if isinstance(node, tree.Negate):
        return -infinity(node.operand)
    return int(node == tree.Constant("infinity"))


def finite(scope: Scope, node: tree.Limit) -> Expr:
    if (value := limit(scope, node)) in (oo, -oo):
        raise Undecided("a limit is infinite")
    return value


def limit(scope: Scope, node: tree.Limit) -> Expr:
    """A term, or an infinity."""
    try:
        return _directly(scope, node)
    except TooLarge:
        raise
    except Undecided:
        return lowering.lower(scope, _inwards(node))


def _inwards(node: tree.Limit) -> tree.Expr:
    """The same limit, if those of its parts exist."""
    body = lowering.unnamed(node.body)

    def of(part: tree.Expr) -> tree.Expr:
        if part.shape.axes:
            raise Undecided("no rule for this limit")
        return replace(node, body=part) if node.variable in tree.free_symbols(part) else part

    match body:
        case tree.Add(parts):
            return tree.Add(tuple(map(of, parts)))
        case tree.Negate(part):
            return tree.Negate(of(part))
        case tree.Multiply(left, right):
            return tree.Multiply(of(left), of(right))
        case tree.Divide(top, bottom) if of(bottom) is bottom:
            return tree.Divide(of(top), bottom)
        case tree.Reduce("sum", index, part) if of(index) is index:
            return replace(body, body=of(part))
    raise Undecided("no rule for this limit")


def _directly(scope: Scope, node: tree.Limit) -> Expr:
    far = infinity(node.point)
    sides = [far] if far else {"both": [1, -1], "above": [1], "below": [-1]}[node.side]
    values = []
    for side in sides:
        with scope.region() as region:
            world, whole = region.world, bool(far) and node.variable.domain.integer
            lower = S.One if whole else S.Zero
            variable = Variable(node.variable.name, whole, lower, lower_open=not whole, bound=True)
            s = elementary.entry(world, variable)
            if far:
                body = lowering.lower(region.at(node.variable, side * s), node.body)
            else:
                point = lowering.lower(scope, node.point)
                near = replace(region, vanishing=(*scope.vanishing, s))
                body = lowering.lower(near.at(node.variable, point + side * s), node.body)
            if is_moving(body):
                raise Undecided("a derivative of a limit")
            values.append(at_infinity(world, body, s) if far else _at_zero(world, body, s))
    first, last = values[0], values[-1]
    if first != last and ({first, last} & {oo, -oo} or equality.reduced(scope.world, first - last)):
        raise Undecided("the limits from the two sides differ")
    return first


def _is_smooth_at_zero(world: World, term: Expr, s: Atom) -> bool:
    """Whether each atom is a smooth function of `s` around 0."""
    for atom in (atom for atom in descend(term) if s in atom.inside and atom != s):
        delicate = [base for part in atom.parts for base, _ in fraction(part)[1]]
        if atom.kind in ("log", "root", "abs", "step", "delta", "power"):
            delicate.append(atom.body)
        elif atom.kind not in ("exp", "sin", "cos", "arctan", "sum", "call", "table"):
            return False
        try:
            there = [rewriting.substitute(world, part, {s: S.Zero}) for part in delicate]
        except Undecided:
            return False
        if any(signs.sign(world, value) & ZERO for value in there):
            return False
    return True


def holds_near_zero(world: World, term: Expr, sign: int, s: Atom) -> bool:
    if not mentions(term, s) or not _is_smooth_at_zero(world, term, s):
        return False
    numerator, denominator = fraction(term)
    product = numerator * Mul(*(base**k for base, k in denominator))
    for _ in range(HIGHEST_ORDER):
        leading = rewriting.substitute(world, product, {s: S.Zero})
        if normal(leading) != 0:
            return signs.has(world, leading, sign & ~ZERO)
        product = calculus.derivative(world, product, s)
    return False


def _at_zero(world: World, term: Expr, s: Atom) -> Expr:
    if not _is_smooth_at_zero(world, term, s):
        return at_infinity(world, rewriting.substitute(world, term, {s: 1 / s}), s)
    top, factors = fraction(term)
    bottom = Mul(*(base**k for base, k in factors))
    for _ in range(HIGHEST_ORDER):
        above, below = (rewriting.substitute(world, part, {s: S.Zero}) for part in (top, bottom))
        if normal(below) != 0:
            _decided(world, below, (POSITIVE, NEGATIVE, POSITIVE | NEGATIVE))
            return above * reciprocal(below)
        if equality.reduced(world, above) != 0:
            return at_infinity(world, rewriting.substitute(world, term, {s: 1 / s}), s)
        top, bottom = (calculus.derivative(world, part, s) for part in (top, bottom))
    raise Undecided("no rule for this limit")


def _decided(world: World, term: Expr, wanted: tuple[int, ...] = (POSITIVE, NEGATIVE, ZERO)) -> int:
    sign = signs.sign(world, term)
    if sign in wanted:
        return sign
    if is_ground(term) and sign != ZERO:
        raise Split(by_sign(term))
    raise Undecided("a limit depends on a sign that is not known")


@dataclass
class _Order:
    """coefficient * exp(rate * s) * s^degree * log(s)^logs, times what tends to 0 if `small`."""

    coefficient: Expr
    growth: tuple[Expr, ...]  # rate, degree, logs
    small: bool


def at_infinity(world: World, term: Expr, s: Atom) -> Expr:
    """The limit as the positive `s` grows without bound."""
    if not mentions(term, s):
        return term
    vanishing = elementary.entry(world, Variable("o(1)", bound=True))
    numerator, denominator = fraction(term)
    bottom = Mul(*(base**k for base, k in denominator))
    top, below = (_orders(world, part, s, vanishing) for part in (numerator, bottom))
    lead, base = _dominant(world, top), _dominant(world, below)
    if base.small:
        raise Undecided("no rule for this limit")
    _decided(world, base.coefficient, (POSITIVE, NEGATIVE, POSITIVE | NEGATIVE))
    order, ratio = _compare(world, lead, base), lead.coefficient * reciprocal(base.coefficient)
    if order == NEGATIVE or (order == ZERO and lead.small):
        return S.Zero
    if order == ZERO:
        return ratio
    if lead.small:
        raise Undecided("no rule for this limit")
    return oo if _decided(world, ratio, (POSITIVE, NEGATIVE)) == POSITIVE else -oo


def _compare(world: World, first: _Order, second: _Order) -> int:
    found = (_decided(world, a - b) for a, b in zip(first.growth, second.growth, strict=True))
    return next((sign for sign in found if sign != ZERO), ZERO)


def _dominant(world: World, orders: list[_Order]) -> _Order:
    """The terms that grow fastest, added up."""
    while orders:
        best = orders[0]
        for order in orders[1:]:
            best = order if _compare(world, order, best) == POSITIVE else best
        peers = [order for order in orders if _compare(world, order, best) == ZERO]
        coefficient = normal(Add(*(order.coefficient for order in peers if not order.small)))
        if coefficient != 0 or any(order.small for order in peers):
            return _Order(coefficient, best.growth, coefficient == 0)
        orders = [order for order in orders if order not in peers]
    return _Order(S.Zero, (S.Zero, S.Zero, S.Zero), True)


def _orders(world: World, polynomial: Expr, s: Atom, vanishing: Atom) -> list[_Order]:
    logarithm = elementary.log(world, s)
    # Each atom gets an infinitesimal of its own, so that two of them never cancel.
    settled = {
        atom: _settled(world, atom, s, vanishing)
        for atom in atoms_of(polynomial)
        if s in atom.inside and _growth(atom, s, logarithm) is None
    }
    orders = []
    for term in terms(polynomial.xreplace(settled)):
        order = _Order(S.One, (S.Zero,) * 3, False)
        for base, exponent in term.as_powers_dict().items():
            if (
                getattr(base, "head", None)
                and getattr(base.head, "name", "") == vanishing.head.name
            ):
                order.small = True
            elif not mentions(S(base), s):
                order.coefficient *= base**exponent
            elif (growth := _growth(base, s, logarithm)) is not None:
                order.growth = tuple(
                    a + exponent * b for a, b in zip(order.growth, growth, strict=True)
                )
            else:
                raise Undecided("no rule for this limit")
        orders.append(order)
    return orders


def _growth(atom: Expr, s: Atom, logarithm: Expr) -> tuple[Expr, ...] | None:
    if atom in (s, logarithm):
        return (S.Zero, S(int(atom == s)), S(int(atom != s)))
    kind = getattr(atom, "kind", None)
    if kind == "root" and atom.body == s:
        return (S.Zero, S.One / atom.head, S.Zero)
    for place, unit in enumerate((s, logarithm) if kind == "exp" else ()):
        line = linear_in(atom.body, unit)
        if line and line[1] == 0 and not mentions(line[0], s):
            return (S.Zero, line[0], S.Zero) if place else (line[0], S.Zero, S.Zero)
    return None


def _settled(world: World, atom: Atom, s: Atom, vanishing: Atom) -> Expr:
    """An atom as terms of known growth, plus something that tends to 0."""
    small = elementary.entry(world, Variable(vanishing.head.name, bound=True))
    if atom.kind == "log":
        lead = _dominant(world, _orders(world, atom.body, s, vanishing))
        if not fraction(atom.body)[1] and not lead.small:
            _decided(world, lead.coefficient, (POSITIVE,))
            rate, degree, logs = lead.growth
            if logs == 0:
                constant = elementary.log(world, lead.coefficient)
                return constant + rate * s + degree * elementary.log(world, s) + small
    elif atom.kind == "power" and not mentions(atom.body, s):
        base, exponent = atom.parts
        if at_infinity(world, exponent, s) == oo and signs.shows(world, 1 - base**2, POSITIVE):
            return small
    elif atom.kind in ("exp", "root", "abs", "sin", "cos", "arctan"):
        value = at_infinity(world, atom.body, s)
        if value not in (oo, -oo):
            build = rewriting.substitute(
                world, world.intern(atom.kind, atom.head, small), {small: value}
            )
            return build + small
        if atom.kind == "exp" and value == -oo:
            return small
    raise Undecided("no rule for this limit")
