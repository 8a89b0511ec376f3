"""Substitution without capture, and the rules that assumed equations give."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from operator import is_
from typing import Any

from sympy import Expr

from . import signs
from .assembly import over, plus, rank, times
from .atoms import (
    INDEX,
    Atom,
    Indices,
    Kind,
    Undecided,
    Variable,
    has_inner_variable,
    inside,
    is_whole,
    kind_of,
    mentions,
    subscripts,
    variables_of,
)
from .rational import normal, power
from .state import IndexedFact, ProofState

Values = Mapping[Atom, Expr]
MOST_INSTANCES = 64


def entry(state: ProofState, variable: Variable, *indices: Expr) -> Expr:
    places = [normal(index) for index in indices]
    if variable in state.symmetric:
        places[-2:] = in_order(places[-2:])
    atom = state.intern(ENTRY, variable, *places)
    return variable.values[0] if len(variable.values) == 1 else rewrite(state, atom)


def _square_of_a_label(state: ProofState, atom: Atom) -> tuple[int, Expr] | None:
    if len(atom.head.values) != 2:
        return None
    first, second = atom.head.values
    return 2, (first + second) * atom - first * second


def _is_whole(atom: Atom) -> bool:
    values = atom.head.values
    return all(value.is_Integer for value in values) if values else atom.head.integer


ENTRY = Kind(
    "entry",
    entry,
    bounds=lambda atom: atom.head.range_of(atom),
    values=lambda atom: atom.head.values,
    is_whole=_is_whole,
    relation=_square_of_a_label,
    exact=lambda atom, *parts: atom.head.exact,
    has_subscripts=True,
    solved_rank=1,
)


def inert(state: ProofState, kind: Kind, *parts: Expr, head: Any = None) -> Expr:
    """An atom that its own kind cannot simplify, or what the assumed equations make of it."""
    return rewrite(state, state.intern(kind, head, *map(normal, parts)))


def build(state: ProofState, like: Atom, *parts: Expr) -> Expr:
    """The normal form of an atom with new parts."""
    return like.kind.build(state, *(() if like.head is None else (like.head,)), *parts)


def in_order(parts: Sequence[Expr]) -> list[Expr]:
    return sorted(parts, key=rank)


def substitute(state: ProofState, term: Expr, values: Values) -> Expr:
    """Replace free atoms, all at once."""
    return _Rebuild(state, {old: new for old, new in values.items() if old != new}).term(term)


def refresh(state: ProofState, term: Expr) -> Expr:
    """Build `term` again with all that this state knows."""
    return _Rebuild(state, {}, everything=True).term(term)


def release(state: ProofState, term: Expr, variable: Variable) -> Expr:
    """Put in the point at which a derivative by `variable` is taken."""
    return _Rebuild(state, {}, released=variable).term(term)


def at_the_point(state: ProofState, term: Expr) -> Expr:
    """A strict sign of the result is that of `term` all around the point."""
    if has_inner_variable(term):
        raise Undecided("what holds at the point of a derivative may fail close by")
    while moving := [variable for variable in variables_of(term) if variable.near]:
        term = release(state, term, last := max(moving, key=lambda variable: variable.serial))
        if last in variables_of(term):
            raise Undecided("a derivative by the end of a range")
    return term


def at(state: ProofState, binder: Atom, *indices: Expr) -> Expr:
    return substitute(state, binder.body, dict(zip(binder.binds, indices, strict=True)))


def opened(state: ProofState, binder: Atom) -> tuple[Indices, Expr]:
    """A binder's body, over indices that nothing else mentions."""
    indices = tuple(map(state.fresh, binder.binds))
    return indices, at(state, binder, *indices)


@dataclass
class _Rebuild:
    state: ProofState
    values: Values
    released: Variable | None = None
    everything: bool = False

    def term(self, term: Expr) -> Expr:
        if isinstance(term, Atom):
            return self.atom(term)
        if not (old := term.args):
            return term
        parts = [self.term(part) for part in old]
        if all(map(is_, parts, old)):
            return term
        if not term.is_Pow:
            return (plus if term.is_Add else times)(*parts)
        return power(*parts) if term.exp.is_Integer else term.base.kind.power(self.state, *parts)

    def atom(self, atom: Atom) -> Expr:
        if atom in self.values:
            return self.values[atom]
        if atom.kind is INDEX:
            return rewrite(self.state, atom) if self.everything else atom
        values = {old: new for old, new in self.values.items() if old in atom.inside}
        if not (values or self.everything or self.released in atom.variables):
            return atom
        key = (atom, frozenset(values.items()), self.released, self.everything)
        memo = self.state.memo
        if key not in memo:
            inner = _Rebuild(self.state, values, self.released, self.everything)
            memo[key] = inner.binder(atom) if atom.binds else inner.plain(atom)
        return memo[key]

    def plain(self, atom: Atom) -> Expr:
        parts = [self.term(part) for part in atom.parts]
        if self.released and self.released.near and atom.head is self.released:
            indices, point = self.released.near
            return substitute(self.state, point, dict(zip(indices, parts, strict=True)))
        return build(self.state, atom, *parts)

    def binder(self, atom: Atom) -> Expr:
        taken = frozenset().union(*map(inside, self.values.values()))
        values, indices = dict(self.values), []
        for index in atom.binds:
            first, last = (normal(self.term(end)) for end in index.parts)
            if index in taken or (first, last) != index.parts:
                values[index] = self.state.index(first, last, index.head.continuous)
            indices.append(values.get(index, index))
        body = replace(self, values=values).term(atom.body)
        return atom.kind.build(self.state, tuple(indices), body)


def instances(state: ProofState, pattern: IndexedFact, target: Expr) -> Iterator[Values]:
    """Ways to give the pattern's indices values that occur in `target`, within their ranges."""
    own, found = subscripts(pattern.term), subscripts(target)

    def candidates(index: Atom) -> list[Expr]:
        shifts = [shift for place in own if (shift := place - index).is_Integer and shift != 0]
        return list(dict.fromkeys([*found, *(normal(f - s) for s in shifts for f in found)]))

    for choice in islice(product(*map(candidates, pattern.indices)), MOST_INSTANCES):
        values = dict(zip(pattern.indices, choice, strict=True))
        if all(fits(state, index, values) for index in pattern.indices):
            yield values


def fits(state: ProofState, index: Atom, values: Values) -> bool:
    value = values[index]
    if is_whole(index) and not is_whole(value):
        return False
    if kind_of(value) is index.kind is INDEX and value.parts == index.parts:
        if not any(mentions(end, *values) for end in index.parts):
            return True
    bounds = index.kind.bounds(index)
    return all(signs.has(state, substitute(state, bound, values), sign) for bound, sign in bounds)


def rewrite(state: ProofState, atom: Atom) -> Expr:
    """What the assumed equations make of a newly built atom."""
    if atom in state.rules:
        return refresh(state, state.rules[atom])
    for rule in state.general_rules:
        if not may_match(rule.term, atom.kind, len(atom.binds), atom.variables):
            continue
        for values in instances(state.literal(), rule, atom):
            try:
                ratio = over(substitute(state.literal(), rule.term, values), atom)
            except Undecided:
                continue
            if ratio.is_Rational and ratio != 0:
                return refresh(state, substitute(state, rule.value, values)) / ratio
    return atom


def may_match(left: Atom, kind: Kind, binds: int, variables: frozenset[Variable]) -> bool:
    """A quick test; subscripts may add whole-number variables to those of a rule's left side."""
    if left.kind is not kind or len(left.binds) != binds:
        return False
    return all(variable.integer for variable in left.variables ^ variables)
