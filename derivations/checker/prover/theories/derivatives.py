"""Derivatives by the chain rule, under sums of any length. Each kind of atom has its own rule."""

from dataclasses import dataclass, field

from sympy import Expr, Mul, S

from derivations.checker.tree import nodes as tree

from ..kernel import rewriting
from ..kernel.assembly import plus, raised, times
from ..kernel.atoms import INDEX, Atom, Undecided, Variable, mentions, variables_of
from ..kernel.scope import Place, ProofScope
from ..kernel.state import ProofState
from .jumps import delta


@dataclass
class Differential:
    """By an entry of a variable, or by the variable of an integral."""

    state: ProofState
    by: Atom
    done: dict[Expr, Expr] = field(default_factory=dict)

    def varies(self, term: Expr) -> bool:
        by = self.by
        return mentions(term, by) if by.kind is INDEX else by.head in variables_of(term)

    def __call__(self, term: Expr) -> Expr:
        if term not in self.done:
            self.state.spend()
            self.done[term] = self._of_varying(term) if self.varies(term) else S.Zero
        return self.done[term]

    def _of_varying(self, term: Expr) -> Expr:
        parts = term.args
        if term.is_Add:
            return plus(*map(self, parts))
        if term.is_Mul:
            return plus(*(times(*parts[:k], self(f), *parts[k + 1 :]) for k, f in enumerate(parts)))
        if term.is_Pow:
            return times(times(term.exp, raised(term.base, term.exp - 1)), self(term.base))
        if term.head == self.by.head:
            pairs = zip(term.parts, self.by.parts, strict=True) if term.kind is not INDEX else ()
            return Mul(*(delta(self.state, own - other) for own, other in pairs))
        if any(self.varies(end) for index in term.binds for end in index.parts):
            raise Undecided("a derivative by the end of a range")
        if term.kind.derivative is None:
            raise Undecided(f"no rule for the derivative of a {term.kind.name}")
        return term.kind.derivative(self, term)


def derivative(state: ProofState, term: Expr, by: Atom) -> Expr:
    return Differential(state, by)(term)


def read(scope: ProofScope, node: tree.Derivative, place: Place) -> Expr:
    generic = scope.indices_for(node.variable.shape)
    point = scope.over(*generic).lower(node.point, *generic)
    variable = Variable(node.variable.name, bound=True, near=(generic, point))
    split = len(node.body.shape.axes)
    body = scope.standing_for(node.variable, variable).lower(node.body, *place[:split])
    by = rewriting.entry(scope.state, variable, *place[split:])
    return rewriting.release(scope.state, derivative(scope.state, body, by), variable)
