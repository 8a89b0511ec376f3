"""Deciding that a term is zero, when its normal form alone does not show it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from sympy import Add, Expr, Mul, S

from derivations.checker.prover import rewriting, signs, sums
from derivations.checker.prover.atoms import Atom, atoms_of, mentions
from derivations.checker.prover.rational import fraction, normal, remainder, terms
from derivations.checker.prover.world import ZERO, Pattern, World


def reduced(world: World, term: Expr) -> Expr:
    """A term that is zero exactly when `term` is, and is 0 if that can be shown."""
    term = merged(world, term)
    if term != 0 and (cuts := sums.cuts_of(world, term)):
        world = world.branch()
        world.cuts = cuts
        term = merged(world, rewriting.refresh(world, term))
    if term == 0:
        return term
    equations = [fact for fact, sign in signs.facts_about(world, term) if sign == ZERO]
    if equations and remainder(fraction(term)[0], equations) == 0:
        return S.Zero
    return S.Zero if world.facts and signs.sign(world, term) == ZERO else term


def merged(world: World, term: Expr) -> Expr:
    """Add the summands that have denominators, which may then cancel."""

    def divides(atom: Atom, index: Atom) -> bool:
        return any(mentions(base, index) for base, _ in fraction(atom.body)[1])

    term = normal(term)
    for _ in range(2):
        numerator, denominator = fraction(term)
        sums_here = [atom for atom in atoms_of(numerator) if atom.tag == "sum"]
        ranges = {i.parts: i for atom in sums_here for i in atom.binds if divides(atom, i)}
        for like in ranges.values():
            index = world.fresh(like)
            summand, rest = as_one_sum(world, numerator, index, divides)
            numerator = normal(sums.total(world, (index,), summand) + rest)
        before, term = term, normal(numerator * Mul(*(base**-k for base, k in denominator)))
        if term in (before, 0):
            break
    return term


def as_one_sum(
    world: World, term: Expr, index: Atom, wanted: Callable[[Atom, Atom], bool]
) -> tuple[Expr, Expr]:
    """A summand over `index`, and what is left of `term` beside that sum.

    Where several indices of a product could be the one, each takes an equal share.
    """
    summands, rest = [], []
    for part in terms(term):
        options = [
            (atom, own)
            for atom, exponent in part.as_powers_dict().items()
            if getattr(atom, "tag", None) == "sum" and exponent > 0
            for own in atom.binds
            if (own.parts, own.head.continuous) == (index.parts, index.head.continuous)
            and wanted(atom, own)
        ]
        for atom, own in options:
            others = tuple(other for other in atom.binds if other != own)
            body = rewriting.substitute(world, atom.body, {own: index})
            summands.append(part / atom * sums.total(world, others, body) / len(options))
        if not options:
            rest.append(part)
    return Add(*summands), Add(*rest)


def terms_at(world: World, atom: Atom, context: Expr) -> Iterator[Expr]:
    """The terms of a sum at the subscripts that `context` has."""
    for values in rewriting.instances(world, Pattern(atom.binds, atom.body), context):
        yield rewriting.substitute(world, atom.body, values)
