"""What a step asks the prover and the sampler to decide."""

from __future__ import annotations

from dataclasses import dataclass

from derivations.checker.tree.nodes import Expr, Statement


@dataclass(frozen=True)
class Assumption:
    latex: str
    statement: Statement


@dataclass(frozen=True)
class Claim:
    """`statement` holds for all values of its free symbols that satisfy `assumptions`.

    `assumptions` holds every one in scope, whether the statement needs it or not.
    """

    statement: Statement
    assumptions: tuple[Assumption, ...] = ()
    lemmas: tuple[Lemma, ...] = ()
    readings: tuple[UsualReading, ...] = ()  # where there are several; this claim is the first
    theorems: tuple[str, ...] = ()  # keys of what its reading takes on trust


@dataclass(frozen=True)
class UsualReading:
    how: str  # completes "it is read ..."
    claim: Claim | None  # none where the tree cannot say it
    decisive: bool  # if not, it is less usual, and only keeps the step from being refuted


@dataclass(frozen=True)
class Unstated:
    """What the prose may assume: its relations, a value for some name, or a trait of one."""

    said: str
    line: int
    statements: tuple[Statement, ...] = ()
    value: Expr | None = None
    trait: str = ""  # a key of `TRAITS` or `EVERYDAY_TRAITS`


@dataclass(frozen=True)
class Lemma:
    """An earlier theorem or derivation that a reason cites. It counts only if its steps stand."""

    label: str
    step_ids: tuple[str, ...]
    claim: Claim  # all of its steps, joined by `and`
