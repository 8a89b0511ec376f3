"""How a term behaves as a positive number `s` in it tends to 0."""

from __future__ import annotations

from sympy import Expr, Mul, S

from derivations.checker.prover import calculus, rewriting, signs
from derivations.checker.prover.atoms import Atom, Undecided, descend, mentions
from derivations.checker.prover.rational import fraction, normal
from derivations.checker.prover.world import ZERO, World

HIGHEST_ORDER = 6


def is_smooth_at_zero(world: World, term: Expr, s: Atom) -> bool:
    """Whether each atom is a smooth function of `s` around 0."""
    for atom in (atom for atom in descend(term) if s in atom.inside and atom != s):
        delicate = [base for part in atom.parts for base, _ in fraction(part)[1]]
        if atom.tag in ("log", "root", "abs", "step", "delta", "power"):
            delicate.append(atom.body)
        elif atom.tag not in ("exp", "sin", "cos", "arctan", "sum", "call", "table"):
            return False
        try:
            there = [rewriting.substitute(world, part, {s: S.Zero}) for part in delicate]
        except Undecided:
            return False
        if any(signs.sign(world, value) & ZERO for value in there):
            return False
    return True


def holds_near_zero(world: World, term: Expr, sign: int, s: Atom) -> bool:
    if not mentions(term, s) or not is_smooth_at_zero(world, term, s):
        return False
    numerator, denominator = fraction(term)
    product = numerator * Mul(*(base**k for base, k in denominator))
    for _ in range(HIGHEST_ORDER):
        leading = rewriting.substitute(world, product, {s: S.Zero})
        if normal(leading) != 0:
            return signs.has(world, leading, sign & ~ZERO)
        product = calculus.derivative(world, product, s)
    return False
