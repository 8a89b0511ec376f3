"""Where a formula is being read: what its symbols stand for, and what it needs to be defined."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import product

from sympy import Expr, Rational

from derivations.checker.tree import nodes as tree

from . import binders, certificates, facts, rewriting, signs
from .atoms import Atom, Indices, Undecided, Variable, has_inner_variable, is_moving
from .rational import normal
from .sign_sets import OF_RELATION, ZERO
from .state import Impossible, ProofState

Meaning = Callable[..., Expr]  # of a state and subscripts
Place = Sequence[Expr]  # one index for each axis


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

    claimed: tree.Node
    variables: dict[tree.Symbol, Variable] = field(default_factory=dict)
    missing: list[tree.Statement] = field(default_factory=list)
    sides: tuple[Expr, Expr] | None = None
    residue: Expr | None = None
    methods: list[str] = field(default_factory=list)
    obstacle: str = ""


@dataclass(frozen=True)
class ProofScope:
    state: ProofState
    record: Record
    bound: dict[tree.Symbol, Meaning] = field(default_factory=dict)
    indices: Indices = ()  # of the binders that are open
    given: tuple[tree.Statement, ...] = ()
    universals: tuple[Universal, ...] = ()
    trusting: bool = False  # reading an assumption, which is defined because it holds
    wary: bool = False  # reading a part of one that may be undefined all the same
    # Under a limit, a condition need hold only near its point: these tell whether it does.
    nearby: tuple[Callable[[ProofState, Expr, int], bool], ...] = ()
    trail: tuple[object, ...] = ()  # the moves that led here

    def branch(self) -> ProofScope:
        return replace(self, state=self.state.branch())

    def sandbox(self) -> ProofScope:
        """A copy for a tactic: nothing that happens there reaches the proof."""
        record = Record(self.record.claimed, dict(self.record.variables))
        return replace(self, state=self.state.sandbox(), record=record, bound=dict(self.bound))

    def warily(self) -> ProofScope:
        """For conditions that an assumption can hold without: they must be shown, or it is lost."""
        return replace(self, trusting=False, wary=True) if self.trusting else self

    def at(self, symbol: tree.Symbol, value: Expr) -> ProofScope:
        return replace(self, bound={**self.bound, symbol: lambda state: value})

    def standing_for(self, symbol: tree.Symbol, variable: Variable) -> ProofScope:
        def meaning(state: ProofState, *place: Expr) -> Expr:
            return rewriting.entry(state, variable, *place)

        return replace(self, bound={**self.bound, symbol: meaning})

    def over(self, *indices: Atom) -> ProofScope:
        return replace(self, indices=(*self.indices, *indices))

    @contextmanager
    def region(self) -> Iterator[ProofScope]:
        """For a part that may not exist: what is impossible there is not impossible outside."""
        try:
            yield self.branch()
        except Impossible:
            raise Undecided("a part of the formula is undefined") from None

    def lower(self, node: tree.Expr, *place: Expr) -> Expr:
        """One entry of a node's value, as a term."""
        self.state.spend()
        if (reading := self.state.store.rules.readings.get(type(node))) is None:
            raise Undecided(f"the prover has no rule for {type(node).__name__}")
        return reading(self, node, place)

    def ends(self, axis: tree.Axis) -> tuple[Expr, Expr]:
        return normal(self.lower(axis.first)), normal(self.lower(axis.last))

    def indices_for(self, shape: tree.Shape, bound: bool = True) -> Indices:
        indices = tuple(self.state.index(*self.ends(axis), bound=bound) for axis in shape.axes)
        if not all(signs.positive(self.state, binders.length(index)) for index in indices):
            raise Undecided("a vector may have no entries")
        return indices

    def places(self, shape: tree.Shape, bound: bool) -> Iterator[Place]:
        """Indices that between them reach every entry: one by one if there are few."""
        spans = [(i, binders.written_out(i)) for i in self.indices_for(shape, bound)]
        return product(*(few if few and len(few) <= 4 else [index] for index, few in spans))

    def declare(self, symbol: tree.Symbol, bound: bool = False) -> Variable:
        """The ends of its range must be defined, unless an assumption is being read."""
        domain, reading = symbol.domain, replace(self, trusting=True)
        low, high = (end and normal(self.lower(end)) for end in finite_ends(domain))
        axes = (*symbol.family, *symbol.shape.axes)
        outcomes = [(Rational(0), Rational(1))] * symbol.random
        return Variable(
            *(symbol.name, domain.integer, low, high, domain.lower_open, domain.upper_open),
            values=tuple(map(Rational, domain.values)),
            bound=bound,
            ranges=(*outcomes, *(reading.ends(axis) if axis else () for axis in axes)),
            random=symbol if symbol.random else None,
        )

    def variable(self, symbol: tree.Symbol) -> Variable:
        if symbol not in self.record.variables:
            self.record.variables[symbol] = replace(self, trusting=True).declare(symbol)
        return self.record.variables[symbol]

    def require(
        self, gap: Expr, left: tree.Expr, relation: tree.Relation, right: tree.Expr = tree.ZERO
    ) -> None:
        """The formula is defined only if this holds; `gap` is left less right. Go on as if so."""
        state, sign, scope = self.state, OF_RELATION[relation], self
        if is_moving(gap):  # to have a derivative, it must be defined all around the point
            scope = self.warily() if sign & ZERO else self
            gap = gap if has_inner_variable(gap) else rewriting.at_the_point(state, gap)
            sign, relation = sign & ~ZERO, _STRICT.get(relation, relation)
        if not (scope.trusting or certificates.shows(state, gap, sign)):
            if not any(holds(state, gap, sign) for holds in self.nearby):
                if scope.wary:
                    raise Undecided("an assumption may hold where the prover cannot read it")
                self.record.missing.append(tree.Compare(relation, left, right))
        facts.assume(state, gap, sign, self.indices)


_STRICT: dict[str, tree.Relation] = {">=": ">", "<=": "<"}


def infinity(node: tree.Expr) -> int:
    """1 for infinity, -1 for its negative, else 0."""
    if isinstance(node, tree.Negate):
        return -infinity(node.operand)
    return int(node == tree.Constant("infinity"))


def finite_ends(domain: tree.Domain) -> list[tree.Expr | None]:
    return [None if end is None or infinity(end) else end for end in (domain.lower, domain.upper)]


def difference(statement: tree.Compare) -> tree.Expr:
    return tree.Add((statement.left, tree.Negate(statement.right)))


def as_scalar(statement: tree.Compare) -> tree.Compare:
    """Two vectors differ if the square of their distance is positive; a number is its own form."""
    if statement.relation == "!=" and statement.left.shape.axes:
        square = tree.Power(tree.Norm(difference(statement)), tree.Number(2 * tree.ONE.value))
        return tree.Compare(">", square, tree.ZERO)
    if statement.relation in ("succ", "succeq") and not statement.left.shape.axes:
        return replace(statement, relation=">" if statement.relation == "succ" else ">=")
    return statement
