"""A term, written as a formula again, so that it can be offered as a witness."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from sympy import Expr

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.constructors import at

from ..kernel import rewriting
from ..kernel.atoms import Atom, Undecided
from ..kernel.scope import ProofScope
from ..theories import matrices, powers, sums
from ..theories.jumps import ABS, DELTA
from ..theories.trigonometry import PI
from ..theories.witnesses import array, fresh, indices_of

Indices = Mapping[Expr, tree.Symbol]
_FUNCTIONS = {powers.EXP: "exp", powers.LOG: "log", ABS: "abs"}


def number(value: int | Fraction) -> tree.Expr:
    return tree.Number(Fraction(value))


@dataclass
class Writer:
    scope: ProofScope
    names: Iterable[tree.Symbol]

    def array(self, shape: tree.Shape, place: Iterable[Expr], entry: Expr) -> tree.Expr:
        """The one that has this entry at `place`."""
        own = indices_of(self.scope, shape)
        return array(shape, own, self.scalar(entry, dict(zip(place, own, strict=True))))

    def scalar(self, term: Expr, indices: Indices) -> tree.Expr:
        if term in indices:
            return indices[term]
        if term.is_Rational:
            return number(Fraction(term.p, term.q))
        if isinstance(term, Atom):
            return self._atom(term, indices)
        parts = [self.scalar(part, indices) for part in term.args]
        if term.is_Pow and term.exp < 0:
            return tree.Divide(tree.ONE, self.scalar(term.base**-term.exp, indices))
        if term.is_Pow:
            return tree.Power(*parts)
        return tree.Add(tuple(parts)) if term.is_Add else reduce(tree.Multiply, parts)

    def _atom(self, atom: Atom, indices: Indices) -> tree.Expr:
        if atom.kind in (sums.SUM, matrices.TABLE):
            return self._binder(atom, indices)
        parts = [self.scalar(part, indices) for part in atom.parts]
        if atom.kind is rewriting.ENTRY:
            if atom.head is PI:
                return tree.Constant("pi")
            for name in (name for name in self.names if name.name == atom.head.name):
                cut = len(name.family)
                return at(tree.Member(name, tuple(parts[:cut])) if cut else name, parts[cut:])
        if atom.kind in _FUNCTIONS:
            return tree.Apply(_FUNCTIONS[atom.kind], tuple(parts))
        if atom.kind is powers.ROOT:
            return tree.Power(parts[0], number(Fraction(1, atom.head)))
        if atom.kind is matrices.INVERSE:
            return tree.Entry(tree.Inverse(parts[0]), tuple(parts[1:]))
        if atom.kind is DELTA:
            return tree.Cases(((tree.Compare("=", parts[0], tree.ZERO), tree.ONE),), tree.ZERO)
        raise Undecided(f"a {atom.kind.name} has no formula")

    def _binder(self, atom: Atom, indices: Indices) -> tree.Expr:
        bound, body = rewriting.opened(self.scope.state, atom)
        own = []
        for index in bound:
            axis = tree.Axis(*(self.scalar(end, indices) for end in index.parts))
            own.append(fresh(self.scope, tree.index_over(axis, "k", 0)))
            indices = {**indices, index: own[-1]}
        written = self.scalar(body, indices)
        if atom.kind is matrices.TABLE:
            return tree.Table(own[0], own[-1] if own[1:] else None, written)
        return reduce(lambda inner, index: tree.Reduce("sum", index, inner), own[::-1], written)
