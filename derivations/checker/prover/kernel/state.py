"""What is known at one point of a proof. A case or a hypothesis gets a copy of its own."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sympy import Expr

from .atoms import INDEX, Atom, IndexName, Indices, Kind, Undecided, Variable, inside
from .sign_sets import ANY


class TooLarge(Exception):
    """The work allowed for one step is used up."""


class OutOfPatience(Exception):
    """One search has gone on long enough."""


class Impossible(Exception):
    """What has been assumed cannot all hold, so this case needs no proof."""


class Split(Exception):
    """The proof must start again for each sign of a ground term, or for each of its few values."""

    def __init__(self, term: Expr, by_value: bool = False) -> None:
        self.term, self.by_value = term, by_value


@dataclass(frozen=True)
class Rules:
    """What the theories add to the kernel. All of it is trusted."""

    readings: Mapping[type, Callable[..., Expr]]  # for each kind of node, one entry of its value
    suppositions: Mapping[str, Callable[..., None]]  # what a relation says, other than of entries
    moves: frozenset[type]  # a tactic's witness must be of exactly one of these classes
    # For each further kind of statement: taking it as true, and proving it.
    statements: Mapping[type, tuple[Callable[..., Any], Callable[..., bool]]]


@dataclass(frozen=True)
class Tactics:
    """The search. None of it is trusted: whoever asks one of these checks each answer."""

    moves: Callable[..., Iterable[Any]]  # ways to prove a comparison
    splits: Callable[..., Iterable[Any]]  # cases to tell apart
    bindings: Callable[..., Iterable[Any]]  # values for a lemma's variables
    certificates: Callable[..., Iterable[Any]]  # proofs that a term has a sign
    weights: Callable[..., Iterable[Any]]  # multipliers that make a vector out of others
    ratios: Callable[..., Iterable[Any]]  # constants by which two objectives may differ
    primitives: Callable[..., Iterable[Any]]  # terms whose derivative may be in an integrand
    centres: Callable[..., Iterable[Any]]  # places to cut an integral over the whole line


def proposals(tactic: Callable[..., Iterable[Any]], *arguments: Any) -> Iterator[Any]:
    """A tactic that says that a case is impossible is not believed either."""
    try:
        yield from tactic(*arguments)
    except (Impossible, Split, Undecided):
        return


@dataclass(frozen=True)
class IndexedFact:
    """For all `indices` in their ranges, `term` has the sign `sign`, or equals `value`."""

    indices: Indices
    term: Expr
    sign: int = ANY
    value: Expr | None = None


@dataclass(frozen=True)
class Hint:
    """A standard inequality about what has been read. Costly, so drawn only when it is needed."""

    theorem: str  # empty if it needs no name
    draw: Callable[[ProofState], None]


@dataclass
class Store:
    """What all the states of one proof share. Work is counted, so no verdict depends on time."""

    rules: Rules
    tactics: Tactics
    most_work: int
    patience: int  # the work that one search may take
    atoms: dict[Hashable, Atom] = field(default_factory=dict)
    work: int = 0
    search_ends: int | None = None  # the work at which the search under way is given up
    gave_up: bool = False
    depth: int = 0


@dataclass
class ProofState:
    store: Store
    facts: dict[Expr, int] = field(default_factory=dict)  # monic polynomial -> sign
    general_facts: list[IndexedFact] = field(default_factory=list)
    rules: dict[Atom, Expr] = field(default_factory=dict)
    general_rules: list[IndexedFact] = field(default_factory=list)
    symmetric: list[Variable] = field(default_factory=list)
    definite: list[tuple[Atom, int]] = field(default_factory=list)  # matrix, sign of its form
    inverted: list[Atom] = field(default_factory=list)
    hints: list[Hint] = field(default_factory=list)
    totals: list[IndexedFact] = field(default_factory=list)  # sums as written: summand, and value
    cuts: list[Expr] = field(default_factory=list)  # a sum is split before each of these
    theorems: list[str] = field(default_factory=list)  # used so far, by this proof as a whole
    memo: dict[Hashable, Any] = field(default_factory=dict)
    rewrites: bool = True

    def branch(self) -> ProofState:
        """A copy that can learn more without this one doing so."""
        own: Any = {k: v.copy() for k, v in vars(self).items() if isinstance(v, list | dict)}
        return ProofState(**{**vars(self), **own, "theorems": self.theorems})

    def sandbox(self) -> ProofState:
        """A copy for a tactic: nothing that happens there reaches the proof."""
        state = self.branch()
        state.theorems, state.memo = [], {k: v for k, v in state.memo.items() if k != "literal"}
        return state

    def literal(self) -> ProofState:
        """This state without its rules, in which the left side of a rule can be spelled."""
        if "literal" not in self.memo:
            state = self.branch()
            state.rules, state.general_rules, state.rewrites, state.memo = {}, [], False, {}
            self.memo["literal"] = state
        return self.memo["literal"]

    def mentioned(self) -> frozenset[Atom]:
        """The atoms of which something particular is known."""
        if "mentioned" not in self.memo:
            known = (*self.facts, *self.rules, *self.rules.values())
            self.memo["mentioned"] = frozenset().union(*map(inside, known))
        return self.memo["mentioned"]

    def spend(self, amount: int = 1) -> None:
        self.store.work += amount
        if self.store.work > self.store.most_work:
            raise TooLarge
        if self.store.search_ends is not None and self.store.work > self.store.search_ends:
            raise OutOfPatience

    def intern(self, kind: Kind, head: Any, *parts: Expr, binds: Indices = ()) -> Atom:
        self.spend()
        key = (kind, head, parts, binds)
        if (atom := self.store.atoms.get(key)) is None:
            atom = Atom(*key)
            atom.relation = kind.relation(self, atom)
            self.store.atoms[key] = atom
        return atom

    def index(self, first: Expr, last: Expr, continuous: bool = False, bound: bool = True) -> Atom:
        """An index that nothing mentions yet."""
        return self.intern(INDEX, IndexName(len(self.store.atoms), continuous, bound), first, last)

    def fresh(self, like: Atom) -> Atom:
        return self.index(like.parts[0], like.parts[1], like.head.continuous)
