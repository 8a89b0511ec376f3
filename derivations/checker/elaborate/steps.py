"""What reading a page gives: its steps, each with the claim that it makes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from derivations.checker.pages.model import Formula, Position
from derivations.checker.tree.claims import Claim, Unstated
from derivations.checker.tree.nodes import Axis, Expr

Role = Literal["step", "pitfall", "theorem", "definition", "remark"]


@dataclass(frozen=True)
class Problem:
    """Why a step has no claim. `shape` refutes it; the others leave it unchecked."""

    kind: Literal["syntax", "undeclared", "shape", "unsupported", "limit"]
    message: str
    position: Position
    name: str = ""  # the undeclared name, in LaTeX
    sizes: frozenset[str] = frozenset()  # as `Unreadable.sizes`

    def doubted(self, doubt: str) -> Problem:
        return replace(self, kind="unsupported", message=f"{self.message}, but {doubt}")


@dataclass(frozen=True)
class Name:
    """A name in scope: a declared symbol, or a definition without arguments."""

    latex: str
    spelling: str  # as a parameter of a chapter's function
    value: Expr
    given: Formula  # where it was declared
    used_range: tuple[Axis | None, ...] = ()  # of a family: as stated, or else as first used


@dataclass(frozen=True)
class Step:
    """With neither claim nor problem it is skipped, and `note` says why."""

    id: str
    role: Role
    formula: Formula
    position: Position
    span: tuple[int, int]  # in `formula.latex`: from its relation to the end of its right side
    sides: tuple[str, str, str]  # left, relation and right, each fit to be typeset alone
    label: str | None = None
    number: int = 1  # within its derivation
    reason: str = ""  # LaTeX, as it stands after `&&`
    tag: str = ""
    reading: str = ""  # how it was read: plain text, with every grouping made explicit
    claim: Claim | None = None
    problem: Problem | None = None
    note: str = ""
    names: tuple[Name, ...] = ()
    written: tuple[str, str] = ("", "")  # left and right as the page has them, row breaks too
    uses: tuple[str, ...] = ()  # LaTeX of the givens and conditions that its reading took in
    doubt: str = ""  # why it may be no identity: then a counterexample leaves it `unchecked`
    # A claim that is only tested. Beside `claim` it is the same one under all that the page may
    # mean, and its counterexample dispels the doubt. Alone, it is what a passing remark says.
    probe: Claim | None = None
    is_loose: bool = False  # as ∼ is: it stays skipped if its probe cannot be decided
    doubted_by: tuple[Position, ...] = ()  # if the steps at these places are proved, it is sure
    unstated: tuple[Unstated, ...] = ()  # it is refuted only if it fails under each of these too

    @property
    def latex(self) -> str:
        return " ".join(filter(None, self.sides))
