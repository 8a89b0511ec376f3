"""Substitution without capture, and the rules that assumed equations give."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cmp_to_key
from itertools import islice, product

from sympy import Basic, Expr, Rational

from derivations.checker.prover import calculus, elementary, matrices, signs, sums
from derivations.checker.prover.atoms import (
    Atom,
    Undecided,
    Variable,
    by_age,
    inside,
    subscripts,
    variables_of,
)
from derivations.checker.prover.rational import normal, power
from derivations.checker.prover.world import Pattern, World

Values = Mapping[Atom, Expr]
MOST_INSTANCES = 64

_BINDERS: dict[str, Callable[[World, tuple[Atom, ...], Expr], Expr]] = {
    "sum": lambda world, indices, body: sums.total(world, indices, body),
    "product": lambda world, indices, body: sums.product(world, indices[0], body),
    "max": lambda world, indices, body: sums.maximum(world, indices[0], body),
    "table": lambda world, indices, body: matrices.table(world, indices, body),
}


def build(world: World, like: Atom, *parts: Expr) -> Expr:
    """The normal form of an atom with new parts."""
    match like.tag:
        case "entry":
            return elementary.entry(world, like.head, *parts)
        case "call":
            return calculus.call(world, like.head, *parts)
        case "root":
            return elementary.raised(world, parts[0], Rational(1, like.head))
        case "power":
            return elementary.raised(world, *parts)
        case "abs":
            return elementary.absolute(world, *parts)
        case "inverse":
            return matrices.inverse(world, *parts)
        case "det":
            return matrices.determinant(world, *parts)
    return getattr(elementary, like.tag)(world, *parts)


def in_order(parts: Sequence[Expr]) -> list[Expr]:
    return sorted(parts, key=cmp_to_key(Basic.compare))


def substitute(world: World, term: Expr, values: Values) -> Expr:
    """Replace free atoms, all at once."""
    return _Rebuild(world, {old: new for old, new in values.items() if old != new}).term(term)


def refresh(world: World, term: Expr) -> Expr:
    """Build `term` again with all that this world knows."""
    return _Rebuild(world, {}, everything=True).term(term)


def release(world: World, term: Expr, variable: Variable) -> Expr:
    """Put in the point at which a derivative by `variable` is taken."""
    return _Rebuild(world, {}, released=variable).term(term)


def at_the_point(world: World, term: Expr) -> Expr:
    while moving := [variable for variable in variables_of(term) if variable.near]:
        term = release(world, term, max(moving, key=lambda variable: variable.serial))
    return term


def opened(world: World, atom: Atom) -> tuple[tuple[Atom, ...], Expr]:
    """A binder's body, over indices that nothing else mentions."""
    indices = tuple(map(world.fresh, atom.binds))
    return indices, substitute(world, atom.body, dict(zip(atom.binds, indices, strict=True)))


class _Rebuild:
    def __init__(
        self,
        world: World,
        values: Values,
        released: Variable | None = None,
        everything: bool = False,
    ) -> None:
        self.world, self.values = world, values
        self.released, self.everything = released, everything

    def term(self, term: Expr) -> Expr:
        if isinstance(term, Atom):
            return self.atom(term)
        parts = [self.term(part) for part in term.args]
        if all(new is old for new, old in zip(parts, term.args, strict=True)):
            return term
        if not term.is_Pow:
            return term.func(*parts)
        return power(*parts) if term.exp.is_Integer else elementary.raised(self.world, *parts)

    def atom(self, atom: Atom) -> Expr:
        if atom in self.values:
            return self.values[atom]
        if atom.tag == "index":
            return rewrite(self.world, atom) if self.everything else atom
        values = {old: new for old, new in self.values.items() if old in atom.inside}
        if not (values or self.everything or self.released in atom.variables):
            return atom
        key = (atom, frozenset(values.items()), self.released, self.everything)
        memo = self.world.memo
        if key not in memo:
            inner = _Rebuild(self.world, values, self.released, self.everything)
            built = inner.binder(atom) if atom.binds else inner.plain(atom)
            memo[key] = atom if built == atom else built
            return built
        return memo[key]

    def plain(self, atom: Atom) -> Expr:
        parts = [self.term(part) for part in atom.parts]
        if atom.tag == "entry" and (near := atom.head.near) and atom.head is self.released:
            indices, point = near
            return substitute(self.world, point, dict(zip(indices, parts, strict=True)))
        return build(self.world, atom, *parts)

    def binder(self, atom: Atom) -> Expr:
        taken = frozenset().union(*map(inside, self.values.values()))
        values, indices = dict(self.values), []
        for index in atom.binds:
            first, last = (normal(self.term(end)) for end in index.parts)
            if index in taken or (first, last) != index.parts:
                values[index] = self.world.index(first, last, index.head.continuous)
            indices.append(values.get(index, index))
        body = _Rebuild(self.world, values, self.released, self.everything).term(atom.body)
        return _BINDERS[atom.tag](self.world, tuple(indices), body)


def instances(world: World, pattern: Pattern, target: Expr) -> Iterator[Values]:
    """Ways to give the pattern's indices values that occur in `target`, within their ranges."""
    choices = product(subscripts(target), repeat=len(pattern.indices))
    for choice in islice(choices, MOST_INSTANCES):
        values = dict(zip(pattern.indices, choice, strict=True))
        if all(_fits(world, index, values) for index in pattern.indices):
            yield values


def _fits(world: World, index: Atom, values: Values) -> bool:
    value = values[index]
    if index.tag == "index" and getattr(value, "tag", "") == "index" and value.parts == index.parts:
        return True
    return all(
        signs.has(world, substitute(world, bound, values), sign)
        for bound, sign in signs.range_of(index)
    )


def rewrite(world: World, atom: Atom) -> Expr:
    """What the assumed equations make of a newly built atom."""
    if atom in world.rules:
        return refresh(world, world.rules[atom])
    for rule in world.general_rules:
        if not may_match(rule.term, atom.tag, len(atom.binds), atom.variables):
            continue
        for values in instances(world.literal(), rule, atom):
            try:
                ratio = substitute(world.literal(), rule.term, values) / atom
            except Undecided:
                continue
            if ratio.is_Rational and ratio != 0:
                return refresh(world, substitute(world, rule.value, values)) / ratio
    return atom


def may_match(left: Atom, tag: str, binds: int, variables: frozenset[Variable]) -> bool:
    """A quick test; subscripts may add whole-number variables to those of a rule's left side."""
    if left.tag != tag or len(left.binds) != binds:
        return False
    return all(variable.integer for variable in left.variables ^ variables)


def bound_indices(term: Expr) -> tuple[Atom, ...]:
    return tuple(atom for atom in by_age(inside(term)) if atom.is_bound)
