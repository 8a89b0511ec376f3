"""Guesses for integrals and optima: primitives, centres and constant ratios."""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Add, Expr, S

from derivations.checker.tree import nodes as tree

from ..kernel import signs
from ..kernel.atoms import INDEX, Atom, atoms_of, by_age, descend, inside, mentions, of_kind
from ..kernel.rational import (
    coefficients,
    factorise,
    fraction,
    linear_in,
    normal,
    reciprocal,
    terms,
)
from ..kernel.scope import ProofScope
from ..kernel.state import ProofState
from ..theories import calls
from ..theories.derivatives import derivative
from ..theories.euler_integrals import by_varying_part
from ..theories.integrals import exponent_in
from ..theories.powers import LOG, ROOT
from .antiderivatives import antiderivatives

HIGHEST_DEGREE = 3


def primitives(
    scope: ProofScope, node: tree.Integral, index: Atom, integrand: Expr
) -> Iterator[Expr]:
    """What the integrand differentiates; with powers of the variable, to integrate by parts."""
    state = scope.state
    if index.kind is not INDEX:
        yield from antiderivatives(state, integrand, index)
        return
    for part in tree.walk(node.body):
        is_slope = isinstance(part, tree.Derivative) and part.point == node.variable
        if isinstance(part, tree.Derivative) and is_slope and not part.shape.axes:
            if set(tree.free_symbols(part)) <= set(tree.free_symbols(node.body)):
                value = scope.at(part.variable, index).lower(part.body)
                yield Add(*(term for term in terms(value) if mentions(term, index)))
    degree = max(S(term.as_powers_dict().get(index, 0)) for term in (S.One, *terms(integrand)))
    for atom in dict.fromkeys(descend(integrand)):
        if atom.kind is calls.CALL and index in atom.inside:
            own = atom.parts[: atom.head.arguments + atom.head.value_indices]
            value = calls.call(state, replace(atom.head, by=()), *own)
            for order in range(len(atom.head.by)):
                yield from (value * index**k for k in range(min(degree, order, HIGHEST_DEGREE) + 1))
                value = derivative(state, value, index)
    yield from _by_parts(state, integrand, index)


def _by_parts(state: ProofState, integrand: Expr, index: Atom) -> Iterator[Expr]:
    """u v, for each term u v' with an abstract v. Powers of the variable have been tried."""
    for varying in by_varying_part(integrand, index):
        for atom in of_kind(varying, calls.CALL):
            u, head = varying / atom, atom.head
            if head.by and atom.parts == (index,) and set(atoms_of(u)) - {index}:
                yield u * calls.call(state, replace(head, by=head.by[:-1]), index)


def centres(state: ProofState, integrand: Expr, x: Atom) -> Iterator[Expr]:
    """The kinks; if there are none, the peak of a Gaussian or the vertex of another parabola."""
    kinks = [atom for atom in by_age(inside(integrand)) if atom.kind.has_kink and x in atom.inside]
    for factor in (base for atom in kinks for base, _ in factorise(atom.body)[1]):
        if (line := linear_in(factor, x)) and signs.nonzero(state, line[0]):
            yield normal(-line[1] * reciprocal(line[0]))
    parabolas = [
        exponent_in(next(iter(terms(integrand)), S.One), x)[0],
        *(base for base, _ in fraction(integrand)[1]),
        *(atom.body for atom in descend(integrand) if atom.kind in (LOG, ROOT)),
    ]
    for powers in () if kinks else (coefficients(each, x) or {} for each in parabolas):
        if 2 in powers and signs.nonzero(state, powers[2]):
            yield normal(-powers.get(1, S.Zero) * reciprocal(2 * powers[2]))


def ratios(state: ProofState, one: Expr, other: Expr) -> Iterator[Expr]:
    """Candidates for a constant c with one = c * other."""
    if other != 0:
        found = [normal(term * reciprocal(terms(other)[0])) for term in terms(one)[:12]]
        yield from dict.fromkeys([normal(one * reciprocal(other)), *found, S.One, -S.One])
