"""Canonical names for bound indices, so that sums which differ only in them are one atom."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import chain, groupby, islice, permutations, product

from sympy import Expr, Mul, S

from . import rewriting
from .assembly import minus, plus, times
from .atoms import INDEX, Atom, IndexName, Indices, Kind, atoms_of, inside, kind_of, mentions
from .rational import normal
from .state import ProofState

MOST_WRITTEN_OUT = 12
MOST_ORDERS = 24


def length(index: Atom) -> Expr:
    first, last = index.parts
    return normal(plus(minus(last, first), S.Zero if index.head.continuous else S.One))


def written_out(index: Atom) -> list[Expr] | None:
    """The values of an index whose range is short."""
    size = length(index)
    if index.head.continuous or not size.is_Integer or size > MOST_WRITTEN_OUT:
        return None
    return [index.parts[0] + k for k in range(size)]


def components(indices: Indices, monomial: Expr) -> list[tuple[Indices, Expr]]:
    """The groups of indices that share factors, each with its factors."""
    groups: list[tuple[Indices, Expr]] = [((index,), S.One) for index in indices]
    for factor in Mul.make_args(monomial):
        joined = [group for group in groups if mentions(factor, *group[0])]
        if joined:
            owns, others = zip(*joined, strict=True)
            merged = tuple(chain(*owns)), times(factor, *others)
            groups = [*(group for group in groups if group not in joined), merged]
    return groups


def _renamed(state: ProofState, indices: Indices, body: Expr) -> tuple[Indices, Expr]:
    level = max((atom.height for atom in atoms_of(body)), default=0)
    while True:
        names = tuple(
            state.intern(INDEX, IndexName((level, place), index.head.continuous), *index.parts)
            for place, index in enumerate(indices)
        )
        if inside(body).isdisjoint(set(names) - set(indices)):
            values = dict(zip(indices, names, strict=True))
            return names, normal(rewriting.substitute(state, body, values))
        level += 1


def bind(state: ProofState, kind: Kind, indices: Indices, body: Expr) -> Atom:
    """For a binder whose indices stand in a given order."""
    names, body = _renamed(state, indices, normal(body))
    return state.intern(kind, None, body, binds=names)


def close(state: ProofState, kind: Kind, indices: Indices, monomial: Expr) -> tuple[Expr, Atom]:
    """A number times an atom, for a linear binder whose indices may stand in any order."""
    colours = _colours(state, indices, monomial)
    ties = [tuple(tie) for _, tie in groupby(sorted(indices, key=colours.__getitem__), colours.get)]
    forms = {}
    for order in islice(product(*map(permutations, ties)), MOST_ORDERS):
        names, body = _renamed(state, tuple(chain(*order)), monomial)
        number, rest = body.as_coeff_Mul()
        forms[rest] = (number, names)
    body = rewriting.in_order(list(forms))[0]
    number, names = forms[body]
    return number, state.intern(kind, None, body, binds=names)


def _colours(state: ProofState, indices: Indices, monomial: Expr) -> dict[Atom, int]:
    """Tell indices apart by how they are used, whatever they are called."""

    def ranked(labels: dict[Atom, Hashable]) -> dict[Atom, int]:
        order = sorted(set(map(repr, labels.values())))
        return {index: order.index(repr(label)) for index, label in labels.items()}

    def use(factor: Expr, index: Atom, colours: dict[Atom, int]) -> str:
        base, exponent = factor.as_base_exp()
        names = sorted({v.name for atom in atoms_of(base) for v in atom.variables})
        kind = kind_of(base)
        ordered = kind is rewriting.ENTRY and base.head not in state.symmetric
        places = [part is index for part in base.parts] if ordered else []
        others = sorted(colours[other] for other in indices if mentions(base, other))
        return repr((kind.name if kind else "", names, exponent.p, exponent.q, places, others))

    colours = dict.fromkeys(indices, 0)
    factors = Mul.make_args(monomial)
    for _ in range(min(len(indices) - 1, 3)):
        colours = ranked(
            {
                index: (
                    colours[index],
                    *sorted(use(f, index, colours) for f in factors if mentions(f, index)),
                )
                for index in indices
            }
        )
    return colours
