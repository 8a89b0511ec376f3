"""Taking in a fact: a sign to remember, or an equation to rewrite with."""

from collections.abc import Hashable

from sympy import Add, Expr

from . import binders, rewriting, signs
from .atoms import (
    INDEX,
    Atom,
    Indices,
    Kind,
    atoms_of,
    bound_indices,
    descend,
    is_ground,
    is_whole,
    kind_of,
    mentions,
)
from .rational import factorise, linear_in, normal, reciprocal
from .rewriting import ENTRY
from .sign_sets import ANY, NONNEGATIVE, NONZERO, POSITIVE, ZERO, flip, is_one_sided
from .world import Impossible, Pattern, World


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
    if sign in signs.STRICT and is_ground(polynomial) and is_whole(polynomial):
        nearest = polynomial - (1 if sign == POSITIVE else -1)
        if signs.sign(world, nearest) == ZERO:
            add_rule(world, normal(nearest), ())
    if sign != NONZERO and (same := signs.with_same_sign(world, polynomial)) is not None:
        core, flipped = signs.core(world, same)
        if not (sign == ZERO and add_rule(world, core, indices)):
            _record(world, core, flip(sign) if flipped else sign, indices)


def note(world: World, term: Expr, sign: int = NONNEGATIVE) -> None:
    """Remember a standard inequality as it is, without drawing conclusions from it."""
    if not signs.has(world, normal(term), sign):
        polynomial, flipped = signs.core(world, term)
        _record(world, polynomial, flip(sign) if flipped else sign, ())


def restrict(world: World, term: Expr, sign: int) -> None:
    """Narrow the world to where a term with bound indices has this sign."""
    (note if sign == ZERO and not signs.nonzero(world, term) else assume)(world, term, sign)


def _record(world: World, polynomial: Expr, sign: int, indices: Indices) -> None:
    if indices:
        world.general_facts.append(Pattern(indices, polynomial, sign))
    else:
        world.facts[polynomial] = world.facts.get(polynomial, ANY) & sign
    world.memo = {}


def _solve(world: World, polynomial: Expr, indices: Indices) -> bool:
    parts = Add.make_args(polynomial)
    if len(parts) == 2 and _learn_symmetry(world, parts[0], -parts[1], indices):
        return True
    for atom in atoms_of(polynomial):
        consequences = atom.kind.if_zero(world, atom, polynomial)
        for term, sign, more in consequences:
            assume(world, term, sign, (*indices, *more))
        if consequences and atom.kind.solved_rank is None:
            return True
    return add_rule(world, polynomial, indices)


def _learn_symmetry(world: World, first: Expr, second: Expr, indices: Indices) -> bool:
    if first.could_extract_minus_sign():
        first, second = -first, -second
    if not kind_of(first) is kind_of(second) is ENTRY:
        return False
    swapped = (*first.parts[:-2], *first.parts[:-3:-1])
    everywhere = len(first.parts) >= 2 and len(set(first.parts) & set(indices)) == len(first.parts)
    if first.head is not second.head or second.parts != swapped or not everywhere:
        return False
    for index, declared in zip(first.parts, first.head.ranges, strict=True):
        if index.kind.bounds(index) and index.parts != declared:
            return False
    world.symmetric.append(first.head)
    _relearn(world, first)
    return True


def add_rule(world: World, polynomial: Expr, indices: Indices, only: Kind | None = None) -> bool:
    """Solve the equation for one atom, if it is linear in one that holds all the indices."""

    def rank(atom: Atom) -> tuple[int | None, ...]:
        is_size = atom.kind is ENTRY and atom.head.integer
        return is_size, atom.kind.solved_rank, -len(atom.binds), -len(atom.variables), -atom.serial

    atoms = [a for a in atoms_of(polynomial) if a.kind.solved_rank is not None and not a.is_bound]
    for atom in sorted((a for a in atoms if only in (None, a.kind)), key=rank):
        if (value := _solved_for(world, polynomial, atom, indices)) is None:
            continue
        own = [(atom, signs.sign(world, atom)), *atom.kind.bounds(atom)]
        if indices:
            world.general_rules.append(Pattern(indices, atom, value=value))
        else:
            world.rules[atom] = value
        world.memo = {}
        if only is None:
            _relearn(world, atom)
            for bound, sign in own:
                assume(world, rewriting.substitute(world, bound, {atom: value}), sign, indices)
        return True
    return False


def _solved_for(world: World, polynomial: Expr, atom: Atom, indices: Indices) -> Expr | None:
    line = linear_in(polynomial, atom)
    if line is None or not signs.nonzero(world, line[0]):
        return None
    value = normal(-line[1] * reciprocal(line[0]))
    loses_index = any(mentions(value, index) and not mentions(atom, index) for index in indices)
    loses_wholeness = is_whole(atom) and not atom.binds and not is_whole(value)
    applies_to_itself = indices and _outline(atom) in map(_outline, descend(value))
    return None if loses_index or loses_wholeness or applies_to_itself else value


def _outline(atom: Atom) -> Hashable:
    """What an atom shares with all that differ from it only in subscripts."""
    factors = atoms_of(atom.body) if atom.binds else ()
    inner = frozenset((a.kind, a.variables) for a in factors if a.kind is not INDEX)
    return atom.kind, atom.variables, len(atom.binds), inner


def _relearn(world: World, changed: Atom) -> None:
    """Say again, in the new normal form, whatever speaks of the changed atom."""

    def is_stale(term: Expr) -> bool:
        return any(changed.variables <= atom.variables for atom in atoms_of(term))

    def holds_it(left: Atom) -> bool:
        return left is not changed and changed in left.inside

    stale = [Pattern((), t, world.facts.pop(t)) for t in list(world.facts) if is_stale(t)]
    stale += [pattern for pattern in world.general_facts if is_stale(pattern.term)]
    world.general_facts = [pattern for pattern in world.general_facts if pattern not in stale]
    for left in list(filter(holds_it, world.rules)):
        stale.append(Pattern((), left - world.rules.pop(left), ZERO))
    for rule in [rule for rule in world.general_rules if holds_it(rule.term)]:
        world.general_rules.remove(rule)
        stale.append(Pattern(rule.indices, rule.term - rule.value, ZERO))
    world.memo = {}
    for pattern in stale:
        assume(world, rewriting.refresh(world, pattern.term), pattern.sign, pattern.indices)


def learn_vanishing_terms(world: World) -> None:
    """A sum that is 0, of terms that are at least 0, has only zeros for terms."""
    for total in list(world.totals):
        if not is_ground(total.value) or any(index.head.continuous for index in total.indices):
            continue
        if not set(bound_indices(total.term)) <= set(total.indices):
            continue
        exists = all(signs.positive(world, binders.length(index)) for index in total.indices)
        if exists and signs.nonnegative(world, total.term):
            if not signs.sign(world, rewriting.refresh(world, total.value)) & POSITIVE:
                world.totals.remove(total)
                assume(world, rewriting.refresh(world, total.term), ZERO, total.indices)


def open_kinks(world: World) -> None:
    """Say again each fact about, say, an absolute value whose argument now has a known sign."""
    for fact, sign in list(world.facts.items()):
        bodies = [atom.body for atom in atoms_of(fact) if atom.kind.has_kink]
        if any(is_one_sided(signs.sign(world, body)) for body in bodies):
            world.facts.pop(fact, None)
            world.memo = {}
            assume(world, rewriting.refresh(world, fact), sign)
