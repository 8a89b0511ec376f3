"""Taking in a fact: a sign to remember, or an equation to rewrite with."""

from collections import Counter
from collections.abc import Hashable

from sympy import Add, Expr

from . import binders, rewriting, signs
from .assembly import times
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
from .state import Impossible, IndexedFact, ProofState


def assume(state: ProofState, term: Expr, sign: int, indices: Indices = ()) -> None:
    """Learn that `term` has this sign, for all values of `indices` in their ranges."""
    before = signs.sign(state, term)
    if not before & sign and not indices:
        raise Impossible
    if not before & ~sign or not before & sign:
        return
    polynomial, flipped = signs.core(state, term)
    sign = flip(sign & before) if flipped else sign & before
    indices = tuple(index for index in indices if mentions(polynomial, index))
    factors = factorise(polynomial)[1]
    if sign == ZERO and len(factors) == 1:
        polynomial = factors[0][0]
    if sign == ZERO and _solve(state, polynomial, indices):
        return
    _record(state, polynomial, sign, indices)
    if not sign & ZERO and factors != ((polynomial, 1),):
        for base, _ in factors:
            assume(state, base, NONZERO, indices)
    if sign in signs.STRICT and is_ground(polynomial) and is_whole(polynomial):
        nearest = polynomial - (1 if sign == POSITIVE else -1)
        if signs.sign(state, nearest) == ZERO:
            add_rule(state, normal(nearest), ())
    if sign != NONZERO and (same := signs.with_same_sign(state, polynomial)) is not None:
        core, flipped = signs.core(state, same)
        if not (sign == ZERO and add_rule(state, core, indices)):
            _record(state, core, flip(sign) if flipped else sign, indices)
    if not indices and (sign == ZERO or not sign & ZERO):
        _cancel_factors(state, polynomial)


def _cancel_factors(state: ProofState, learnt: Expr) -> None:
    """A product that is 0 is still 0 without its factors that are not."""
    for fact in [fact for fact, sign in state.facts.items() if sign == ZERO and is_ground(fact)]:
        bases = [base for base, _ in factorise(fact)[1]]
        if len(bases) < 2 or learnt not in (fact, *bases):
            continue
        rest = [base for base in bases if not signs.nonzero(state, base)]
        if rest != bases and fact in state.facts:
            del state.facts[fact]
            state.memo = {}
            assume(state, times(*rest), ZERO)


def note(state: ProofState, term: Expr, sign: int = NONNEGATIVE) -> None:
    """Remember a standard inequality as it is, without drawing conclusions from it."""
    if not signs.has(state, normal(term), sign):
        polynomial, flipped = signs.core(state, term)
        _record(state, polynomial, flip(sign) if flipped else sign, ())


def restrict(state: ProofState, term: Expr, sign: int) -> None:
    """Narrow the state to where a term with bound indices has this sign."""
    (note if sign == ZERO and not signs.nonzero(state, term) else assume)(state, term, sign)


def _record(state: ProofState, polynomial: Expr, sign: int, indices: Indices) -> None:
    if indices:
        state.general_facts.append(IndexedFact(indices, polynomial, sign))
    else:
        state.facts[polynomial] = state.facts.get(polynomial, ANY) & sign
    state.memo = {}


def _solve(state: ProofState, polynomial: Expr, indices: Indices) -> bool:
    parts = Add.make_args(polynomial)
    if len(parts) == 2 and _learn_symmetry(state, parts[0], -parts[1], indices):
        return True
    for atom in atoms_of(polynomial):
        consequences = atom.kind.if_zero(state, atom, polynomial)
        for term, sign, more in consequences:
            assume(state, term, sign, (*indices, *more))
        if consequences and atom.kind.solved_rank is None:
            return True
    return add_rule(state, polynomial, indices)


def _learn_symmetry(state: ProofState, first: Expr, second: Expr, indices: Indices) -> bool:
    if first.could_extract_minus_sign():
        first, second = -first, -second
    if not kind_of(first) is kind_of(second) is ENTRY:
        return False
    swapped = (*first.parts[:-2], *first.parts[:-3:-1])
    everywhere = len(first.parts) >= 2 and len(set(first.parts) & set(indices)) == len(first.parts)
    if first.head is not second.head or second.parts != swapped or not everywhere:
        return False
    for index, declared in zip(first.parts, first.head.ranges, strict=True):
        # Where no range is declared, only an index without bounds reaches every member.
        if index.kind.bounds(index) and not (declared and index.parts == declared):
            return False
    state.symmetric.append(first.head)
    _relearn(state, first)
    return True


def add_rule(
    state: ProofState, polynomial: Expr, indices: Indices, only: Kind | None = None
) -> bool:
    """Solve the equation for one atom, if it is linear in one that holds all the indices."""

    def rank(atom: Atom) -> tuple[int | None, ...]:
        is_size = atom.kind is ENTRY and atom.head.integer
        return is_size, atom.kind.solved_rank, -len(atom.binds), -len(atom.variables), -atom.serial

    atoms = [a for a in atoms_of(polynomial) if a.kind.solved_rank is not None and not a.is_bound]
    for atom in sorted((a for a in atoms if only in (None, a.kind)), key=rank):
        if (value := _solved_for(state, polynomial, atom, indices)) is None:
            continue
        own = [(atom, signs.sign(state, atom)), *atom.kind.bounds(atom)]
        if indices:
            state.general_rules.append(IndexedFact(indices, atom, value=value))
        else:
            state.rules[atom] = value
        state.memo = {}
        if only is None:
            _relearn(state, atom)
            for bound, sign in own:
                assume(state, rewriting.substitute(state, bound, {atom: value}), sign, indices)
        return True
    return False


def _solved_for(state: ProofState, polynomial: Expr, atom: Atom, indices: Indices) -> Expr | None:
    line = linear_in(polynomial, atom)
    if line is None or not signs.nonzero(state, line[0]):
        return None
    value = normal(-line[1] * reciprocal(line[0]))
    loses_index = any(mentions(value, index) and not mentions(atom, index) for index in indices)
    loses_wholeness = is_whole(atom) and not atom.binds and not is_whole(value)
    applies_to_itself = indices and _outline(atom) in map(_outline, descend(value))
    applies_inside = indices and any(_may_hold(other, atom) for other in descend(value))
    return None if loses_index or loses_wholeness or applies_to_itself or applies_inside else value


def _may_hold(outer: Atom, inner: Atom) -> bool:
    """Whether summing over only some indices of `outer` may give a sum like `inner`."""

    def factors(atom: Atom) -> Counter[Hashable]:
        powers = atom.body.as_powers_dict().items()
        return sum((Counter({_outline(b): k}) for b, k in powers if isinstance(b, Atom)), Counter())

    is_longer = outer.kind is inner.kind and len(outer.binds) > len(inner.binds) > 0
    return is_longer and inner.variables <= outer.variables and factors(inner) <= factors(outer)


def _outline(atom: Atom) -> Hashable:
    """What an atom shares with all that differ from it only in subscripts."""
    factors = atoms_of(atom.body) if atom.binds else ()
    inner = frozenset((a.kind, a.variables) for a in factors if a.kind is not INDEX)
    is_integral = any(index.head.continuous for index in atom.binds)
    degree = sum(atom.body.as_powers_dict().values()) if is_integral else 0
    return atom.kind, atom.variables, len(atom.binds), inner, degree


def _relearn(state: ProofState, changed: Atom) -> None:
    """Say again, in the new normal form, whatever speaks of the changed atom."""

    def is_stale(term: Expr) -> bool:
        return any(changed.variables <= atom.variables for atom in atoms_of(term))

    def holds_it(left: Atom) -> bool:
        return left is not changed and changed in left.inside

    stale = [IndexedFact((), t, state.facts.pop(t)) for t in list(state.facts) if is_stale(t)]
    stale += [pattern for pattern in state.general_facts if is_stale(pattern.term)]
    state.general_facts = [pattern for pattern in state.general_facts if pattern not in stale]
    for left in list(filter(holds_it, state.rules)):
        stale.append(IndexedFact((), left - state.rules.pop(left), ZERO))
    for rule in [rule for rule in state.general_rules if holds_it(rule.term)]:
        state.general_rules.remove(rule)
        stale.append(IndexedFact(rule.indices, rule.term - rule.value, ZERO))
    state.memo = {}
    for pattern in stale:
        assume(state, rewriting.refresh(state, pattern.term), pattern.sign, pattern.indices)


def learn_vanishing_terms(state: ProofState) -> None:
    """A sum that is 0, of terms that are at least 0, has only zeros for terms."""
    for total in list(state.totals):
        if not is_ground(total.value) or any(index.head.continuous for index in total.indices):
            continue
        if not set(bound_indices(total.term)) <= set(total.indices):
            continue
        exists = all(signs.positive(state, binders.length(index)) for index in total.indices)
        if exists and signs.nonnegative(state, total.term):
            if not signs.sign(state, rewriting.refresh(state, total.value)) & POSITIVE:
                state.totals.remove(total)
                assume(state, rewriting.refresh(state, total.term), ZERO, total.indices)


def open_kinks(state: ProofState) -> None:
    """Say again each fact about, say, an absolute value whose argument now has a known sign."""
    for fact, sign in list(state.facts.items()):
        bodies = [atom.body for atom in atoms_of(fact) if atom.kind.has_kink]
        if any(is_one_sided(signs.sign(state, body)) for body in bodies):
            state.facts.pop(fact, None)
            state.memo = {}
            assume(state, rewriting.refresh(state, fact), sign)
