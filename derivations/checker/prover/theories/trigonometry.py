"""Sines and cosines, by the addition theorems, and the arctangent."""

import sympy
from sympy import Expr, S

from ..kernel import signs
from ..kernel.atoms import Kind, Variable, between
from ..kernel.rational import factorise, normal, reciprocal, terms
from ..kernel.rewriting import entry, inert
from ..kernel.sign_sets import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from ..kernel.state import ProofState

PI = Variable("pi", lower=S(3), upper=S(4), exact=S.Pi)


def _sine_and_cosine(state: ProofState, angle: Expr) -> tuple[Expr, Expr]:
    sine, cosine = S.Zero, S.One
    for term in terms(angle):
        number, rest = term.as_coeff_Mul()
        if getattr(rest, "head", None) is PI and (2 * number).is_Integer:
            turns, own = 1, (sympy.sin(number * S.Pi), sympy.cos(number * S.Pi))
        else:
            turns = abs(number.p) if abs(number.p) <= 6 else 1
            unit = normal(abs(number) / turns * rest)
            unit_sine, unit_cosine = (state.intern(kind, None, unit) for kind in (SIN, COS))
            own = (sympy.sign(number) * unit_sine, unit_cosine)
        for _ in range(turns):
            sine, cosine = sine * own[1] + cosine * own[0], cosine * own[1] - sine * own[0]
    return sine, cosine


def sin(state: ProofState, angle: Expr) -> Expr:
    return _sine_and_cosine(state, angle)[0]


def cos(state: ProofState, angle: Expr) -> Expr:
    return _sine_and_cosine(state, angle)[1]


def _sign_of_sine(state: ProofState, angle: Expr, quarter_turns: int) -> int:
    """Of the angle turned on by so much, if it lies within half a turn of zero."""
    pi = entry(state, PI)
    angle += quarter_turns * pi / 2
    for side, strict, weak in (1, POSITIVE, NONNEGATIVE), (-1, NEGATIVE, NONPOSITIVE):
        margins = normal(side * angle), normal(pi - side * angle)
        if all(signs.nonnegative(state, margin) for margin in margins):
            return strict if all(signs.positive(state, margin) for margin in margins) else weak
    return ANY


def arctan(state: ProofState, argument: Expr) -> Expr:
    number, _ = factorise(argument)
    if normal(argument) in (1, -1):
        return number * entry(state, PI) / 4
    return sympy.sign(number) * inert(state, ARCTAN, sympy.sign(number) * argument)


SIN = Kind(
    "sin",
    sin,
    sign=lambda state, atom: _sign_of_sine(state, atom.body, 0),
    bounds=lambda atom: between(atom, -1, 1),
    derivative=lambda d, atom: cos(d.state, atom.body) * d(atom.body),
    smooth_where=lambda atom: (),
    exact=lambda atom, u: sympy.sin(u),
)
COS = Kind(
    "cos",
    cos,
    sign=lambda state, atom: _sign_of_sine(state, atom.body, 1),
    bounds=lambda atom: between(atom, -1, 1),
    relation=lambda state, atom: (2, 1 - state.intern(SIN, None, atom.body) ** 2),
    derivative=lambda d, atom: -sin(d.state, atom.body) * d(atom.body),
    smooth_where=lambda atom: (),
    exact=lambda atom, u: sympy.cos(u),
)
ARCTAN = Kind(
    "arctan",
    arctan,
    sign=lambda state, atom: signs.sign(state, atom.body),
    derivative=lambda d, atom: reciprocal(1 + atom.body**2) * d(atom.body),
    smooth_where=lambda atom: (),
    exact=lambda atom, u: sympy.atan(u),
)
