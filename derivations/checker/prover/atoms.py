"""The prover's terms: SymPy rational functions whose symbols stand for everything else.

A sum, a logarithm or an entry of a vector is an inert `Atom`, so SymPy never rewrites it on its
own. Equal atoms are one object, and a bound index is named by its place, so that equal terms are
identical.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import Any

from sympy import Expr, Rational, Symbol

_serials = count()


class Undecided(Exception):
    """This attempt gives no proof. It says nothing about the claim."""


class TooLarge(Undecided):
    """The work allowed for one step is used up."""


@dataclass(eq=False)
class Variable:
    """A number, an array of numbers or an abstract function, with the range of each value."""

    name: str
    integer: bool = False
    lower: Expr | None = None
    upper: Expr | None = None
    lower_open: bool = False
    upper_open: bool = False
    values: tuple[Expr, ...] = ()
    bound: bool = False
    ranges: tuple[tuple[Expr, ...], ...] = ()  # of each subscript; () where none is stated
    # What a derivative is taken by: generic indices, and the point's entry at them.
    near: tuple[tuple[Atom, ...], Expr] | None = None
    serial: int = field(default_factory=lambda: next(_serials))


PI = Variable("pi", lower=Rational(314159, 10**5), upper=Rational(314160, 10**5))


@dataclass(frozen=True)
class IndexName:
    key: Hashable
    continuous: bool = False  # the variable of an integral
    bound: bool = True


class Atom(Symbol):
    """`tag(head; parts)`, in which the indices `binds` are bound."""

    tag: str
    head: Any
    parts: tuple[Expr, ...]
    binds: tuple[Atom, ...]
    inside: frozenset[Atom]  # itself, and each atom in it that is free of its bound indices
    variables: frozenset[Variable]
    height: int  # how deep binders nest in it
    serial: int
    relation: tuple[int, Expr] | None  # (k, v): its k-th power is v

    def __new__(cls, tag: str, head: Any, parts: tuple[Expr, ...], binds: tuple[Atom, ...]) -> Any:
        serial = next(_serials)
        atom = Symbol.__xnew__(cls, f"{tag}{serial:012}")
        atom.tag, atom.head, atom.parts, atom.binds = tag, head, parts, binds
        atom.serial, atom.relation = serial, None
        below = [*binds, *(inner for part in parts for inner in atoms_of(part))]
        reached = {deep for inner in below for deep in inner.inside}
        atom.inside = frozenset({a for a in reached if a.inside.isdisjoint(binds)} | {atom})
        own = {"entry": lambda: [head], "call": lambda: [head.function]}.get(tag, list)()
        atom.variables = frozenset(own).union(*(inner.variables for inner in below))
        atom.height = max((inner.height for inner in below), default=0) + bool(binds)
        return atom

    # SymPy's own comparison, by content, would take most of a proof's time.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def _hashable_content(self) -> tuple[str]:
        return (self.name,)

    @property
    def body(self) -> Expr:
        return self.parts[0]

    @property
    def finite_values(self) -> tuple[Expr, ...]:
        if self.tag in ("delta", "step"):
            return (0, 1)
        return self.head.values if self.tag == "entry" else ()

    @property
    def is_bound(self) -> bool:
        return self.tag in ("index", "entry") and self.head.bound


def by_age(atoms: Iterable[Atom]) -> list[Atom]:
    """The one order of atoms; that of a set would vary with the hash seed."""
    return sorted(atoms, key=lambda atom: atom.serial)


@lru_cache(maxsize=8192)
def atoms_of(term: Expr) -> tuple[Atom, ...]:
    """The atoms that `term` is a rational function of."""
    if isinstance(term, Atom):
        return (term,)
    return tuple(by_age({atom for part in term.args for atom in atoms_of(part)}))


@lru_cache(maxsize=8192)
def inside(term: Expr) -> frozenset[Atom]:
    return frozenset().union(*(atom.inside for atom in atoms_of(term)))


def mentions(term: Expr, *atoms: Atom) -> bool:
    return not inside(term).isdisjoint(atoms)


def variables_of(term: Expr) -> frozenset[Variable]:
    return frozenset().union(*(atom.variables for atom in atoms_of(term)))


def is_ground(term: Expr) -> bool:
    """Whether it has one value, rather than one for each value of something bound."""
    return not any(atom.is_bound for atom in inside(term)) and not any(
        variable.bound for variable in variables_of(term)
    )


def descend(term: Expr) -> Iterator[Atom]:
    """Every atom, those under binders too."""
    for atom in atoms_of(term):
        yield atom
        if atom.tag != "index":
            for part in atom.parts:
                yield from descend(part)


def subscripts(term: Expr) -> list[Expr]:
    """What could stand for an index in `term`."""
    free = inside(term)
    found = [
        part
        for atom in descend(term)
        if atom.tag in ("entry", "inverse", "call")
        for part in atom.parts
        if inside(part) <= free and is_whole(part)
    ]
    return list(dict.fromkeys([*found, *(a for a in by_age(free) if a.tag == "index")]))


def is_whole(term: Expr) -> bool:
    if isinstance(term, Atom):
        if term.tag == "index":
            return not term.head.continuous
        if term.tag == "entry":
            values = term.head.values
            return all(value.is_Integer for value in values) if values else term.head.integer
        if term.tag in ("sum", "abs"):
            return all(map(is_whole, (*term.parts, *term.binds)))
        return term.tag in ("delta", "step", "binomial", "factorial")
    if term.is_Pow:
        return bool(term.exp.is_Integer and term.exp > 0) and is_whole(term.base)
    return bool(term.is_Integer) if term.is_Number else all(map(is_whole, term.args))
