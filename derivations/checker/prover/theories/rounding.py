"""The floor of a number. A ceiling is the floor turned round."""

from sympy import Add, Expr

from ..kernel.atoms import Kind, Undecided, is_moving, is_whole
from ..kernel.rational import terms
from ..kernel.rewriting import inert
from ..kernel.sign_sets import NONNEGATIVE, POSITIVE
from ..kernel.state import ProofState


def floor(state: ProofState, argument: Expr) -> Expr:
    """Whole terms come out."""
    if is_moving(argument):
        raise Undecided("no rule for a derivative of what is rounded")
    parts = terms(argument)
    whole = Add(*(part // 1 for part in parts if part.is_Number))
    whole += Add(*(part for part in parts if is_whole(part) and not part.is_Number))
    rest = Add(*parts) - whole
    return whole if rest.is_Number else whole + inert(state, FLOOR, rest)


FLOOR = Kind(
    "floor",
    floor,
    bounds=lambda atom: [(atom.body - atom, NONNEGATIVE), (atom + 1 - atom.body, POSITIVE)],
    is_whole=lambda atom: True,
)
