"""A formula that a tactic has built, and new names for the variables of a binder."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical
from derivations.checker.tree.functions import FUNCTIONS
from derivations.checker.tree.sizes import is_whole

from ..kernel.scope import ProofScope

_FIRST_SERIAL = -(10**6)


def fresh(scope: ProofScope, like: tree.Symbol) -> tree.Symbol:
    scope.state.spend()
    return replace(like, serial=_FIRST_SERIAL - scope.state.store.work)


def indices_of(scope: ProofScope, shape: tree.Shape) -> tuple[tree.Symbol, ...]:
    return tuple(fresh(scope, tree.index_over(axis, "k", 0)) for axis in shape.axes)


def array(shape: tree.Shape, indices: Sequence[tree.Symbol], entry: tree.Expr) -> tree.Expr:
    if not indices:
        return entry
    return tree.Table(
        indices[0] if shape.rows else None, indices[-1] if shape.columns else None, entry
    )


def zero(scope: ProofScope, shape: tree.Shape) -> tree.Expr:
    return array(shape, indices_of(scope, shape), tree.ZERO)


def is_well_built(node: object, roots: Sequence[tree.Node], names: Collection[tree.Symbol]) -> bool:
    """Well typed, and in these `names` alone. Whether it is defined remains to be shown."""
    if not isinstance(node, tree.Expr):
        return False
    quoted = set(map(id, tree.walk(*roots)))
    for part in tree.walk(node):
        if id(part) not in quoted and not _fits(part, names):
            return False
    return all(name in names for name in tree.free_symbols(canonical(node)))


def _fits(node: tree.Node, names: Collection[tree.Symbol]) -> bool:
    """Given that its parts do."""
    values = [part for part in tree.children(node) if isinstance(part, tree.Expr)]
    if any(isinstance(v, tree.Symbol) and (v.family or v.parameters) for v in values):
        match node:
            case tree.Member(family, indices) if family.family and not family.parameters:
                return len(indices) == len(family.family) and all(map(_is_subscript, indices))
        return False
    are_scalars = not any(value.shape.axes for value in values)
    match node:
        case tree.Symbol(name, domain=domain):
            is_index = domain == tree.Domain(True, domain.lower, domain.upper) and bool(name)
            return node in names or (is_index and not node.shape.axes and _has_ends(domain))
        case tree.Add(terms):
            return len({term.shape for term in terms}) == 1
        case tree.Multiply(left, right):
            is_scaling = not left.shape.axes or not right.shape.axes
            return is_scaling or left.shape.columns == right.shape.rows
        case tree.Divide(_, denominator):
            return not denominator.shape.axes
        case tree.Inverse(operand):
            return bool(operand.shape.rows) and operand.shape.rows == operand.shape.columns
        case tree.Entry(operand, indices):
            return 0 < len(indices) == len(operand.shape.axes) and all(map(_is_subscript, indices))
        case tree.Apply(function, arguments):
            return are_scalars and len(arguments) == FUNCTIONS[function].arguments
        case tree.Table() | tree.Reduce("sum"):
            indices = tree.bound_by(node)
            are_own = all(_fits(index, ()) and index not in names for index in indices)
            return are_scalars and are_own and len(set(indices)) == len(indices) > 0
        case tree.Power() | tree.Compare("=") | tree.Cases(((tree.Compare(), _),)):
            return are_scalars
    plain = tree.Number | tree.Negate | tree.Transpose | tree.Shape | tree.Axis | tree.Domain
    return isinstance(node, plain) or node == tree.Constant("pi")


def _is_subscript(node: tree.Expr) -> bool:
    return not node.shape.axes and is_whole(node)


def _has_ends(domain: tree.Domain) -> bool:
    return all(end is not None and _is_subscript(end) for end in (domain.lower, domain.upper))
