"""When the algebra of whole matrices is worth trying."""

from derivations.checker.tree import nodes as tree

from ..kernel.scope import ProofScope

_BY_ENTRIES = tree.Derivative | tree.Integral | tree.Limit | tree.Optimum


def comes_first(goal: tree.Compare) -> bool:
    """Entry by entry, an inverse is slow, and a determinant or a block is opaque."""
    nodes = list(tree.walk(goal))
    return not any(isinstance(node, _BY_ENTRIES) for node in nodes) and any(map(_is_hard, nodes))


def may_help(scope: ProofScope, goal: tree.Compare) -> bool:
    nodes = tree.walk(goal, *scope.given)
    return any(isinstance(node, tree.Symbol) and len(node.shape.axes) == 2 for node in nodes)


def _is_hard(node: tree.Node) -> bool:
    if isinstance(node, tree.Blocks):
        return any(cell.shape.axes for row in node.cells for cell in row)
    if isinstance(node, tree.Inverse | tree.Determinant | tree.Eigenvalues):
        return bool(tree.free_symbols(node.operand.shape))
    return isinstance(node, tree.MatrixRoot)
