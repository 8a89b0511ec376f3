"""Taking in a fact: a sign to remember, or an equation to rewrite with."""

from __future__ import annotations

from collections.abc import Hashable

from sympy import Add, Expr

from derivations.checker.prover import elementary, rewriting, signs, sums
from derivations.checker.prover.atoms import Atom, atoms_of, descend, is_ground, is_whole, mentions
from derivations.checker.prover.rational import factorise, linear_in, monomials, normal, reciprocal
from derivations.checker.prover.world import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Impossible,
    Pattern,
    World,
    flip,
)

Indices = tuple[Atom, ...]

# Which atom an equation is solved for, best first.
_PREFERENCE = ("index", "entry", "sum", "call", "inverse", "det", "product", "max", "delta")


def assume(world: World, term: Expr, sign: int, indices: Indices = ()) -> None:
    """Learn that `term` has this sign, for all values of `indices` in their ranges."""
    before = signs.sign(world, term)
    if not before & sign and not indices:
        raise Impossible
    if not before & ~sign or not before & sign:
        return
    polynomial, flipped = signs.core(world, term)
    sign = flip(sign & before) if flipped else sign & before
    indices = tuple(index for index in indices if mentions(polynomial, index))
    factors = factorise(polynomial)[1]
    if sign == ZERO and len(factors) == 1:
        polynomial = factors[0][0]
    if sign == ZERO and _solve(world, polynomial, indices):
        return
    _record(world, polynomial, sign, indices)
    if not sign & ZERO and factors != ((polynomial, 1),):
        for base, _ in factors:
            assume(world, base, NONZERO, indices)
    if sign in (POSITIVE, NEGATIVE) and is_ground(polynomial) and is_whole(polynomial):
        nearest = polynomial - (1 if sign == POSITIVE else -1)
        if signs.sign(world, nearest) == ZERO:
            add_rule(world, normal(nearest), ())
    if sign != NONZERO:
        _learn_monotone(world, polynomial, sign, indices)


def _record(world: World, polynomial: Expr, sign: int, indices: Indices) -> None:
    if indices:
        world.general_facts.append(Pattern(indices, polynomial, sign))
    else:
        world.facts[polynomial] = world.facts.get(polynomial, ANY) & sign
    world.memo = {}


def _learn_monotone(world: World, polynomial: Expr, sign: int, indices: Indices) -> None:
    """An inequality between logarithms is one between their arguments; so for exp and roots."""
    tags = {atom.tag for atom in atoms_of(polynomial)}
    parts = [number * monomial for monomial, number in monomials(polynomial).items()]
    same = None
    if "log" in tags and all(
        m.is_Atom or "log" not in {a.tag for a in atoms_of(m)} for m in monomials(polynomial)
    ):
        same = elementary.exp(world, polynomial) - 1
    elif "exp" in tags and len(parts) == 2:
        above, below = sorted(parts, key=lambda part: not signs.positive(world, part))
        if signs.positive(world, above) and signs.positive(world, -below):
            same = elementary.log(world, above) - elementary.log(world, -below)
    elif (root := _isolated_root(world, polynomial)) and signs.nonnegative(world, root[1]):
        same = monomials(polynomial)[root[0]] * (root[0].body - root[1] ** root[0].head)
    if same is not None:
        core, flipped = signs.core(world, same)
        if not (sign == ZERO and add_rule(world, core, indices)):
            _record(world, core, flip(sign) if flipped else sign, indices)


def _solve(world: World, polynomial: Expr, indices: Indices) -> bool:
    parts = Add.make_args(polynomial)
    if len(parts) == 2 and _learn_symmetry(world, parts[0], -parts[1], indices):
        return True
    if len(parts) == 1 and getattr(polynomial, "tag", None) in ("root", "abs"):
        assume(world, polynomial.body, ZERO, indices)
        return True
    if getattr(polynomial, "tag", None) == "sum" and signs.nonnegative(world, polynomial.body):
        inner, body = rewriting.opened(world, polynomial)
        if not any(index.head.continuous for index in inner):
            assume(world, body, ZERO, (*indices, *inner))
    if root := _isolated_root(world, polynomial):
        atom, value = root
        assume(world, value, NONNEGATIVE, indices)
        assume(world, atom.body - value**atom.head, ZERO, indices)
        return True
    return add_rule(world, polynomial, indices)


def _isolated_root(world: World, polynomial: Expr) -> tuple[Atom, Expr] | None:
    """(r, v) such that the polynomial is a number times r - v, where v is at most one root."""
    for atom in atoms_of(polynomial):
        line = linear_in(polynomial, atom) if atom.tag == "root" else None
        if line and line[0].is_Number:
            value = normal(-line[1] / line[0])
            if all(other.tag != "root" for other in atoms_of(normal(value**atom.head))):
                return atom, value
    return None


def _learn_symmetry(world: World, first: Expr, second: Expr, indices: Indices) -> bool:
    if first.could_extract_minus_sign():
        first, second = -first, -second
    if any(getattr(side, "tag", None) != "entry" for side in (first, second)):
        return False
    swapped = (*first.parts[:-2], *first.parts[:-3:-1])
    everywhere = len(first.parts) >= 2 and len(set(first.parts) & set(indices)) == len(first.parts)
    if first.head is not second.head or second.parts != swapped or not everywhere:
        return False
    for index, declared in zip(first.parts, first.head.ranges, strict=True):
        if signs.range_of(index) and index.parts != declared:
            return False
    world.symmetric.append(first.head)
    _relearn(world, first)
    return True


def add_rule(world: World, polynomial: Expr, indices: Indices, only: str = "") -> bool:
    """Solve the equation for one atom, if it is linear in one that holds all the indices."""

    def rank(atom: Atom) -> tuple[int, ...]:
        is_size = atom.tag == "entry" and atom.head.integer
        place = _PREFERENCE.index(atom.tag)
        return (is_size, place, -len(atom.binds), -len(atom.variables), -atom.serial)

    tags = (only,) if only else _PREFERENCE
    for atom in sorted((a for a in atoms_of(polynomial) if a.tag in tags), key=rank):
        line = linear_in(polynomial, atom)
        if line is None or signs.sign(world, line[0]) & ZERO or atom.is_bound:
            continue
        value = normal(-line[1] * reciprocal(line[0]))
        if not all(mentions(atom, index) for index in indices if mentions(value, index)):
            continue
        if is_whole(atom) and atom.tag != "sum" and not is_whole(value):
            continue
        if indices and _outline(atom) in map(_outline, descend(value)):
            continue  # the rule could apply to its own result
        own = [(atom, signs.sign(world, atom)), *signs.range_of(atom)]
        if indices:
            world.general_rules.append(Pattern(indices, atom, value=value))
        else:
            world.rules[atom] = value
        if only:
            world.memo = {}
            return True
        _relearn(world, atom)
        for bound, sign in own:
            assume(world, rewriting.substitute(world, bound, {atom: value}), sign, indices)
        return True
    return False


def _outline(atom: Atom) -> Hashable:
    """What an atom shares with all that differ from it only in subscripts."""
    factors = atoms_of(atom.body) if atom.binds else ()
    inner = frozenset((a.tag, a.variables) for a in factors if a.tag != "index")
    return atom.tag, atom.variables, len(atom.binds), inner


def _relearn(world: World, changed: Atom) -> None:
    """Say again, in the new normal form, whatever speaks of the changed atom."""

    def is_stale(term: Expr) -> bool:
        return any(changed.variables <= a.variables and a is not changed for a in atoms_of(term))

    stale = [
        Pattern((), term, sign)
        for term, sign in world.facts.items()
        if is_stale(term) or changed in atoms_of(term)
    ]
    for pattern in stale:
        del world.facts[pattern.term]
    stale += [p for p in world.general_facts if is_stale(p.term) or changed in atoms_of(p.term)]
    world.general_facts = [pattern for pattern in world.general_facts if pattern not in stale]
    for left in [left for left in world.rules if left is not changed and changed in left.inside]:
        stale.append(Pattern((), left - world.rules.pop(left), ZERO))
    for rule in [
        r for r in world.general_rules if r.term is not changed and changed in r.term.inside
    ]:
        world.general_rules.remove(rule)
        stale.append(Pattern(rule.indices, rule.term - rule.value, ZERO))
    world.memo = {}
    for pattern in stale:
        assume(world, rewriting.refresh(world, pattern.term), pattern.sign, pattern.indices)


def learn_vanishing_terms(world: World) -> None:
    """A sum that is 0, of terms that are at least 0, has only zeros for terms."""
    for total in list(world.totals):
        assert total.value is not None
        if not is_ground(total.value) or any(index.head.continuous for index in total.indices):
            continue
        if not set(rewriting.bound_indices(total.term)) <= set(total.indices):
            continue
        exists = all(signs.positive(world, sums.length(index)) for index in total.indices)
        if exists and signs.nonnegative(world, total.term):
            if not signs.sign(world, rewriting.refresh(world, total.value)) & POSITIVE:
                world.totals.remove(total)
                assume(world, rewriting.refresh(world, total.term), ZERO, total.indices)


def open_absolute_values(world: World) -> None:
    """Say again each fact about an absolute value whose argument now has a known sign."""
    for fact, sign in list(world.facts.items()):
        bodies = [atom.body for atom in atoms_of(fact) if atom.tag == "abs"]
        if any(signs.sign(world, body) & NONZERO != NONZERO for body in bodies):
            world.facts.pop(fact, None)
            assume(world, rewriting.refresh(world, fact), sign)


def restrict(world: World, term: Expr, sign: int) -> None:
    """Narrow the world to where a term with bound indices has this sign."""
    if sign == ZERO and signs.sign(world, term) & ZERO:
        note(world, term, ZERO)
    else:
        assume(world, term, sign)


def note(world: World, term: Expr, sign: int = NONNEGATIVE) -> None:
    """Remember a standard inequality as it is, without drawing conclusions from it."""
    if not signs.has(world, normal(term), sign):
        polynomial, flipped = signs.core(world, term)
        _record(world, polynomial, flip(sign) if flipped else sign, ())
