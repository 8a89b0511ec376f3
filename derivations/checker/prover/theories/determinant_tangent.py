"""The logarithm of a determinant lies below its tangents, among positive definite matrices."""

from dataclasses import dataclass

from derivations.checker.tree import nodes as tree

from ..kernel import facts, goals
from ..kernel.certificates import require
from ..kernel.scope import ProofScope
from ..kernel.sign_sets import POSITIVE
from . import powers, sums
from .comparisons import Directly


@dataclass(frozen=True)
class DeterminantTangent(goals.Move):
    """Take in that log det B - log det A is at most tr(A^-1 B) - n, and compare the sides."""

    theorem = "determinant-tangent"
    at: tree.Expr
    other: tree.Expr

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        state, shape, both = scope.state, self.at.shape, (self.at, self.other)
        require(goals.quoted(scope, goal, *both))
        require(shape == self.other.shape and shape.rows and shape.rows == shape.columns)
        for matrix in both:
            if not goals.surely(
                scope, tree.Compare("succ", matrix, tree.Multiply(tree.ZERO, matrix))
            ):
                return False
        logs = []
        for matrix in both:
            facts.assume(state, value := scope.lower(tree.Determinant(matrix)), POSITIVE)
            logs.append(powers.log(state, value))
        i = scope.indices_for(shape)[0]
        entry = scope.over(i).lower(tree.Multiply(tree.Inverse(self.at), self.other), i, i)
        facts.note(state, sums.total(state, (i,), entry - 1) + logs[0] - logs[1])
        return Directly().proves(scope, goal)
