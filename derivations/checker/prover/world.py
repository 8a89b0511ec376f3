"""What is known at one point of a proof. A case or a hypothesis gets a copy of its own."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from sympy import Expr

from derivations.checker.prover.atoms import Atom, IndexName, TooLarge, Variable

# A sign is the set of cases that are still possible.
NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONNEGATIVE, NONPOSITIVE, NONZERO, ANY = 6, 3, 5, 7

# Work is counted, not timed, so that a verdict does not depend on the machine.
MOST_WORK = 50_000  # for one claim
BRIEF_WORK = 5_000  # for each of the first attempts at it
PATIENCES = (700, 12_000)  # for one search: every way is tried briefly before any is tried long

Case = tuple[Expr, int]


class Impossible(Exception):
    """What has been assumed cannot all hold, so this case needs no proof."""


class OutOfPatience(Exception):
    """One search has gone on long enough."""


class Split(Exception):
    """The proof must start again in each of these cases, which leave nothing out."""

    def __init__(self, cases: list[Case]) -> None:
        self.cases = cases


@dataclass(frozen=True)
class Pattern:
    """For all `indices` in their ranges, `term` has the sign `sign`, or equals `value`."""

    indices: tuple[Atom, ...]
    term: Expr
    sign: int = ANY
    value: Expr | None = None


@dataclass
class Store:
    """What all the worlds of one proof share."""

    atoms: dict[Hashable, Atom] = field(default_factory=dict)
    work: int = 0
    most_work: int = MOST_WORK
    patience: int = PATIENCES[-1]
    search_ends: int | None = None  # the work at which the search under way is given up
    gave_up: bool = False
    depth: int = 0


@dataclass
class World:
    store: Store = field(default_factory=Store)
    facts: dict[Expr, int] = field(default_factory=dict)  # monic polynomial -> sign
    general_facts: list[Pattern] = field(default_factory=list)
    rules: dict[Atom, Expr] = field(default_factory=dict)
    general_rules: list[Pattern] = field(default_factory=list)
    symmetric: list[Variable] = field(default_factory=list)
    definite: list[tuple[Atom, int]] = field(default_factory=list)  # matrix, sign of its form
    inverted: list[Atom] = field(default_factory=list)
    # Standard inequalities about what has been read. Costly, so drawn only when one is needed.
    hints: list[Callable[[World], None]] = field(default_factory=list)
    totals: list[Pattern] = field(default_factory=list)  # sums as written: summand, and value
    cuts: list[Expr] = field(default_factory=list)  # a sum is split before each of these
    memo: dict[Hashable, Any] = field(default_factory=dict)
    rewrites: bool = True

    def branch(self) -> World:
        """A copy that can learn more without this one doing so."""
        mutable = {k: copy(v) for k, v in vars(self).items() if isinstance(v, list | dict)}
        return World(**{**vars(self), **mutable, "memo": {}})

    def literal(self) -> World:
        """This world without its rules, in which the left side of a rule can be spelled."""
        if "literal" not in self.memo:
            self.memo["literal"] = world = self.branch()
            world.rules, world.general_rules, world.rewrites = {}, [], False
        return self.memo["literal"]

    def spend(self, amount: int = 1) -> None:
        self.store.work += amount
        if self.store.work > self.store.most_work:
            raise TooLarge("the proof is too long")
        if self.store.search_ends is not None and self.store.work > self.store.search_ends:
            raise OutOfPatience

    def intern(self, tag: str, head: Any, *parts: Expr, binds: tuple[Atom, ...] = ()) -> Atom:
        self.spend()
        key = (tag, head, parts, binds)
        if key not in self.store.atoms:
            self.store.atoms[key] = Atom(*key)
        return self.store.atoms[key]

    def index(self, first: Expr, last: Expr, continuous: bool = False, bound: bool = True) -> Atom:
        """An index that nothing mentions yet."""
        name = IndexName(len(self.store.atoms), continuous, bound)
        return self.intern("index", name, first, last)

    def fresh(self, like: Atom) -> Atom:
        return self.index(like.parts[0], like.parts[1], like.head.continuous)


def flip(sign: int) -> int:
    return (
        (sign & ZERO) | (POSITIVE if sign & NEGATIVE else 0) | (NEGATIVE if sign & POSITIVE else 0)
    )


def within(sign: int, allowed: int) -> bool:
    return not sign & ~allowed


def by_sign(term: Expr) -> list[Case]:
    return [(term, POSITIVE), (term, NEGATIVE), (term, ZERO)]
