"""Abstract smooth functions, and their partial derivatives."""

from dataclasses import dataclass, replace

from sympy import Add, Expr

from derivations.checker.tree import nodes as tree

from ..kernel import rewriting
from ..kernel.atoms import Atom, Kind, Undecided, Variable, kind_of
from ..kernel.rational import normal
from ..kernel.scope import Place, ProofScope
from ..kernel.state import ProofState
from . import matrices, sums
from .derivatives import Differential


@dataclass(frozen=True)
class Partial:
    """An abstract function, or a derivative of it. The atom's parts are its arguments, then the
    indices of its value, then those of each entry that it was differentiated by."""

    function: Variable
    arguments: int
    value_indices: int
    by: tuple[tuple[int, int], ...] = ()  # which argument, and how many indices that has

    @property
    def variables(self) -> tuple[Variable]:
        return (self.function,)


def read(scope: ProofScope, node: tree.Call, place: Place) -> Expr:
    if node.function in scope.bound:
        raise Undecided("a function is bound")
    head = Partial(scope.variable(node.function), len(node.arguments), len(place))
    return call(scope.state, head, *(matrices.whole(scope, a) for a in node.arguments), *place)


def call(state: ProofState, head: Partial, *parts: Expr) -> Expr:
    """A smooth function's partial derivatives commute, so they are kept in one order."""
    fixed = head.arguments + head.value_indices
    normalised = [normal(part) for part in parts]
    rest = iter(normalised[fixed:])
    slots = [(place, [next(rest) for _ in range(size)]) for place, size in head.by]
    order = rewriting.in_order(normalised[fixed:])
    slots.sort(key=lambda slot: (slot[0], [order.index(index) for index in slot[1]]))
    head = replace(head, by=tuple((place, len(indices)) for place, indices in slots))
    indices = [index for _, own in slots for index in own]
    return rewriting.inert(state, CALL, *normalised[:fixed], *indices, head=head)


def _derivative(d: Differential, atom: Atom) -> Expr:
    parts = []
    for place, argument in enumerate(atom.parts[: atom.head.arguments]):
        if d.varies(argument):
            is_table = kind_of(argument) is matrices.TABLE
            indices, value = rewriting.opened(d.state, argument) if is_table else ((), argument)
            head = replace(atom.head, by=(*atom.head.by, (place, len(indices))))
            slope = call(d.state, head, *atom.parts, *indices)
            parts.append(sums.total(d.state, indices, slope * d(value)))
    return Add(*parts)


CALL = Kind(
    "call",
    call,
    bounds=lambda atom: () if atom.head.by else atom.head.function.range_of(atom),
    derivative=_derivative,
    smooth_where=lambda atom: (),
    has_subscripts=True,
    solved_rank=3,
)
