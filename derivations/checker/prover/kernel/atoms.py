"""The prover's terms: SymPy rational functions whose symbols stand for everything else.

A sum, a logarithm or an entry of a vector is an inert `Atom`, so SymPy never rewrites it on its
own. Equal atoms are one object, and a bound index is named by its place, so that equal terms are
identical.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from operator import attrgetter
from typing import Any

from sympy import Expr, Symbol

from .sign_sets import ANY, NONNEGATIVE, POSITIVE, Case

_serials = count()
_PLAIN = Symbol("atom")


class Undecided(Exception):
    """This attempt gives no proof. It says nothing about the claim."""


@dataclass(frozen=True, eq=False)
class Kind:
    """All the rules about one kind of atom. The defaults claim nothing, so each may be left out."""

    name: str
    # The normal form, from a state, the head if any, and the parts; or the indices and the body.
    build: Callable[..., Expr]
    sign: Callable[[Any, Atom], int] = lambda state, atom: ANY
    bounds: Callable[[Atom], Sequence[Case]] = lambda atom: ()  # terms that have these signs
    values: Callable[[Atom], Sequence[Expr]] = lambda atom: ()  # all that it can take, if few
    is_whole: Callable[[Atom], bool] = lambda atom: False
    # (k, v): its k-th power is v.
    relation: Callable[[Any, Atom], tuple[int, Expr] | None] = lambda state, atom: None
    # Its fractional powers, if it may have any: from a state, what it has become, and the exponent.
    power: Callable[[Any, Expr, Expr], Expr] | None = None
    # A term with the sign of a polynomial in this atom, because the function is increasing.
    same_sign: Callable[[Any, Atom, Expr], Expr | None] = lambda state, atom, polynomial: None
    # What follows when a polynomial in this atom is zero: a term, its sign, and for which indices.
    if_zero: Callable[[Any, Atom, Expr], Sequence[Any]] = lambda state, atom, polynomial: ()
    derivative: Callable[[Any, Atom], Expr] | None = None
    # It is defined and smooth where these hold of its parts; with None, nothing is known.
    smooth_where: Callable[[Atom], Sequence[Case] | None] = lambda atom: None
    exact: Callable[..., Expr | None] = lambda atom, *parts: None  # as SymPy's, from exact parts
    has_kink: bool = False  # or a jump, where its argument is zero
    has_subscripts: bool = False
    solved_rank: int | None = None  # an equation is solved for its atom of the lowest rank


@dataclass(frozen=True, eq=False)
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
    exact: Expr | None = None  # of a constant, such as pi
    random: Any = None  # the symbol of a random variable, whose first subscript is an outcome
    serial: int = field(default_factory=lambda: next(_serials))

    @property
    def variables(self) -> tuple[Variable]:
        return (self,)

    def range_of(self, value: Expr) -> list[Case]:
        if self.values:
            return between(value, min(self.values), max(self.values))
        ends = [(self.lower, 1, self.lower_open), (self.upper, -1, self.upper_open)]
        return [
            (side * (value - end), POSITIVE if is_open else NONNEGATIVE)
            for end, side, is_open in ends
            if end is not None
        ]


@dataclass(frozen=True)
class IndexName:
    key: Hashable
    continuous: bool = False  # the variable of an integral
    bound: bool = True


class Atom(Symbol):
    """`kind(head; parts)`, in which the indices `binds` are bound."""

    kind: Kind = None  # type: ignore[assignment]  # in place of SymPy's property, which is not used
    head: Any
    parts: tuple[Expr, ...]
    binds: tuple[Atom, ...]
    inside: frozenset[Atom]  # itself, and each atom in it that is free of its bound indices
    variables: frozenset[Variable]
    height: int  # how deep binders nest in it
    serial: int
    relation: tuple[int, Expr] | None

    def __new__(cls, kind: Kind, head: Any, parts: tuple[Expr, ...], binds: Indices) -> Any:
        serial = next(_serials)
        atom = Expr.__new__(cls)  # Symbol's own would work out the same assumptions each time
        atom.name = f"{kind.name}{serial:012}"
        atom._assumptions, atom._assumptions0 = _PLAIN._assumptions, _PLAIN._assumptions0
        atom._assumptions_orig = _PLAIN._assumptions_orig
        atom.kind, atom.head, atom.parts, atom.binds = kind, head, parts, binds
        atom.serial, atom.relation = serial, None
        below = [*binds, *[inner for part in parts for inner in atoms_of(part)]]
        reached = frozenset[Atom]().union(*[inner.inside for inner in below])
        if binds:
            reached = frozenset([a for a in reached if a.inside.isdisjoint(binds)])
        atom.inside = reached | {atom}
        own = frozenset(getattr(head, "variables", ()))
        atom.variables = own.union(*[inner.variables for inner in below])
        atom.height = max([0, *[inner.height for inner in below]]) + bool(binds)
        return atom

    # SymPy's own comparison, by content, would take most of a proof's time.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def _hashable_content(self) -> tuple[str]:
        return (self.name,)

    @property
    def body(self) -> Expr:
        return self.parts[0]

    @property
    def is_bound(self) -> bool:
        return getattr(self.head, "bound", False)


Indices = tuple[Atom, ...]


def between(value: Expr, low: Expr, high: Expr) -> list[Case]:
    return [(value - low, NONNEGATIVE), (high - value, NONNEGATIVE)]


INDEX: Kind = Kind(
    "index",
    build=lambda state, name, first, last: state.intern(INDEX, name, first, last),
    bounds=lambda index: between(index, *index.parts),
    is_whole=lambda index: not index.head.continuous,
    solved_rank=0,
)


def kind_of(term: Expr) -> Kind | None:
    return term.kind if isinstance(term, Atom) else None


def by_age(atoms: Iterable[Atom]) -> list[Atom]:
    """The one order of atoms; that of a set would vary with the hash seed."""
    return sorted(atoms, key=attrgetter("serial"))


@lru_cache(maxsize=8192)
def atoms_of(term: Expr) -> Indices:
    """The atoms that `term` is a rational function of."""
    if isinstance(term, Atom):
        return (term,)
    return tuple(by_age({atom for part in term.args for atom in atoms_of(part)}))


def of_kind(term: Expr, *kinds: Kind) -> list[Atom]:
    return [atom for atom in atoms_of(term) if atom.kind in kinds]


@lru_cache(maxsize=8192)
def inside(term: Expr) -> frozenset[Atom]:
    return frozenset().union(*(atom.inside for atom in atoms_of(term)))


def mentions(term: Expr, *atoms: Atom) -> bool:
    return not (term.inside if type(term) is Atom else inside(term)).isdisjoint(atoms)


@lru_cache(maxsize=8192)
def variables_of(term: Expr) -> frozenset[Variable]:
    return frozenset().union(*(atom.variables for atom in atoms_of(term)))


@lru_cache(maxsize=8192)
def bound_indices(term: Expr) -> Indices:
    return tuple(atom for atom in by_age(inside(term)) if atom.is_bound)


def is_ground(term: Expr) -> bool:
    """Whether it has one value, rather than one for each value of something bound."""
    return not bound_indices(term) and not any(variable.bound for variable in variables_of(term))


def is_moving(term: Expr) -> bool:
    """Whether it depends on what a derivative is being taken by."""
    return any(variable.near for variable in variables_of(term))


def has_inner_variable(term: Expr) -> bool:
    """As 1 + ax has in d/da ∫ … dx: how near to a = 0 it stays positive depends on x."""
    variables = variables_of(term)
    moving = [variable.serial for variable in variables if variable.near]
    return any(v.bound and not v.near and v.serial > at for v in variables for at in moving)


def descend(term: Expr) -> Iterator[Atom]:
    """Every atom, those under binders too."""
    for atom in atoms_of(term):
        yield atom
        for part in atom.parts if atom.kind is not INDEX else ():
            yield from descend(part)


def subscripts(term: Expr) -> list[Expr]:
    """What could stand for an index in `term`."""
    free = inside(term)
    places = (part for atom in descend(term) if atom.kind.has_subscripts for part in atom.parts)
    found = [place for place in places if inside(place) <= free and is_whole(place)]
    return list(dict.fromkeys([*found, *(a for a in by_age(free) if a.kind is INDEX)]))


def is_whole(term: Expr) -> bool:
    if isinstance(term, Atom):
        return term.kind.is_whole(term)
    if term.is_Pow:
        return bool(term.exp.is_Integer and term.exp > 0) and is_whole(term.base)
    return bool(term.is_Integer) if term.is_Number else all(map(is_whole, term.args))
