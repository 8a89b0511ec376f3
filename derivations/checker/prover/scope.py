"""Where a formula is being read: what its symbols stand for, and what it needs to be defined."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sympy import Expr

from derivations.checker.prover import continuity, knowledge, rewriting, signs
from derivations.checker.prover.atoms import Atom, Undecided, Variable, variables_of
from derivations.checker.prover.world import ZERO, Impossible, World
from derivations.checker.tree import nodes as tree

Meaning = Callable[..., Expr]  # of a world and subscripts


@dataclass(frozen=True)
class Universal:
    """A statement that holds for any values of `variables` that satisfy the hypotheses."""

    variables: tuple[tree.Symbol, ...]
    hypotheses: tuple[tree.Statement, ...]
    statement: tree.Statement
    are_free: bool = False  # the variables are the page's own, and may stand for themselves


@dataclass
class Record:
    """What one attempt at a claim has found."""

    variables: dict[tree.Symbol, Variable] = field(default_factory=dict)
    missing: list[tree.Statement] = field(default_factory=list)
    sides: tuple[Expr, Expr] | None = None
    residue: Expr | None = None
    methods: list[str] = field(default_factory=list)
    obstacle: str = ""
    uses_factorials: bool = False
    vacuous: bool = False


@dataclass(frozen=True)
class Scope:
    world: World
    record: Record
    bound: dict[tree.Symbol, Meaning] = field(default_factory=dict)
    indices: tuple[Atom, ...] = ()  # of the binders that are open
    given: tuple[tree.Statement, ...] = ()
    universals: tuple[Universal, ...] = ()
    trusting: bool = False  # reading an assumption, which is defined because it holds
    vanishing: tuple[Atom, ...] = ()  # of limits: a condition need hold only where they are small

    def branch(self) -> Scope:
        return replace(self, world=self.world.branch())

    def binding(self, symbol: tree.Symbol, meaning: Meaning) -> Scope:
        return replace(self, bound={**self.bound, symbol: meaning})

    def at(self, symbol: tree.Symbol, value: Expr) -> Scope:
        return self.binding(symbol, lambda world: value)

    def over(self, *indices: Atom) -> Scope:
        return replace(self, indices=(*self.indices, *indices))

    @contextmanager
    def region(self) -> Iterator[Scope]:
        """For a part that may not exist: what is impossible there is not impossible outside."""
        try:
            yield self.branch()
        except Impossible:
            raise Undecided("a part of the formula is undefined") from None

    def require(self, term: Expr, sign: int, condition: tree.Statement) -> None:
        """The formula is defined only if `term` has this sign. Go on as if it does."""
        if is_moving(term):
            # To have a derivative, it must be defined all around the point.
            if sign & ZERO and isinstance(condition, tree.Compare):
                condition = replace(condition, relation=">")
            term, sign = rewriting.at_the_point(self.world, term), sign & ~ZERO
        if not (self.trusting or signs.shows(self.world, term, sign) or self._nearby(term, sign)):
            self.record.missing.append(condition)
        knowledge.assume(self.world, term, sign, self.indices)

    def _nearby(self, term: Expr, sign: int) -> bool:
        return any(
            continuity.holds_near_zero(self.world, term, sign, small) for small in self.vanishing
        )


def is_moving(term: Expr) -> bool:
    """Whether it depends on what a derivative is being taken by."""
    return any(variable.near for variable in variables_of(term))
