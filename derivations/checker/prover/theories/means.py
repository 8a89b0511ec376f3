"""Means of terms. What is not random comes out, independent factors split, a law gives its moments,
and the tower rule relates conditional means. What is left is an integral over the outcomes.

A mean that is left so is taken to exist, as an abstract function is taken to be smooth.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

from sympy import Add, Dummy, Expr, Mul, S

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import law_of, stated

from ..kernel import rewriting, signs
from ..kernel.atoms import Atom, Kind, Undecided, atoms_of, descend, kind_of, mentions, of_kind
from ..kernel.rational import linear_in, normal, reciprocal, terms
from ..kernel.scope import ProofScope, difference
from ..kernel.sign_sets import ANY, is_one_sided
from ..kernel.state import ProofState
from . import jumps, matrices, powers, reductions, sums
from .derivatives import Differential
from .moments import Drawn, finite_sum_in
from .outcomes import (
    KNOWN,
    Independence,
    Source,
    entries,
    new_outcome,
    source_in,
    source_of,
    sources,
)

MOST_FACTORS = 6  # among which independent ones are sought
MOST_CONDITIONINGS = 3


def _sign(state: ProofState, atom: Atom) -> int:
    return sign if is_one_sided(sign := signs.sign(state, atom.body.body)) else ANY


def _derivative(d: Differential, atom: Atom) -> Expr:
    if any(map(d.varies, atom.parts[1:])):
        raise Undecided("a derivative by a condition")
    d.state.theorems.append("leibniz")
    (outcome,), body = rewriting.opened(d.state, atom.body)
    parts = (sums.separate(term, [outcome]) for term in terms(d(body)))
    return Add(
        *(fixed * _conditional(d.state, outcome, rest, *atom.parts[1:]) for fixed, rest in parts)
    )


def _conditional(state: ProofState, outcome: Atom, term: Expr, *condition: Expr) -> Expr:
    body = matrices.table(state, (outcome,), term)
    return term if term == 1 else rewriting.inert(state, CONDITIONAL, body, *condition)


# Its parts: the function of the outcome; then the outcome at which the rest are known, or else 0;
# then what is known, each followed by its value if there is no such outcome.
CONDITIONAL: Kind = Kind(
    "conditional",
    lambda state, *parts: rewriting.inert(state, CONDITIONAL, *parts),
    sign=_sign,
    derivative=_derivative,
    has_subscripts=True,
    solved_rank=0,
)


@dataclass(frozen=True)
class Condition:
    known: tuple[Expr, ...]  # a `KNOWN` atom for a variable, and a table for anything else
    outcome: Expr  # at which they are known; or 0
    values: tuple[tree.Expr, ...] = ()  # in that case

    @property
    def sources(self) -> list[Source]:
        return sources(Add(*self.known), None)

    def fixes(self, term: Expr, outcome: Atom) -> bool:
        """Whether the term is known once these are."""
        variables = {source_in(each) for each in self.known if kind_of(each) is KNOWN}
        means = (a for a in of_kind(term, CONDITIONAL) if a.parts[1] == outcome)
        term = term.xreplace({a: Dummy() for a in means if {*a.parts[2:]} <= {*self.known}})
        return set(sources(term, outcome)) <= variables


@dataclass(frozen=True)
class Mean:
    """Over `outcome`, of terms."""

    scope: ProofScope
    outcome: Atom
    condition: Condition | None = None
    nonzero: frozenset[Expr] = frozenset()  # differences of indices
    conditionings: int = 0

    @property
    def state(self) -> ProofState:
        return self.scope.state

    @property
    def independence(self) -> Independence:
        return Independence(self.scope, self.nonzero)

    @property
    def known(self) -> list[Source]:
        return self.condition.sources if self.condition else []

    def of(self, term: Expr) -> Expr:
        parts = (sums.separate(each, [self.outcome]) for each in terms(term))
        return Add(*(fixed * self._of_monomial(rest) for fixed, rest in parts))

    def _of_monomial(self, monomial: Expr) -> Expr:
        if monomial == 1:
            return monomial
        self.state.spend(3)
        for rule in (
            self._taking_out_what_is_known,
            self._of_a_sum,
            self._by_the_tower_rule,
            self._by_cases,
            self._in_independent_parts,
            self._of_a_product,
            self._by_a_law,
            self._by_a_given_condition,
            self._by_a_given_for_pairs,
        ):
            if (value := rule(monomial)) is not None:
                return value
        return self._left(monomial)

    def _left(self, monomial: Expr) -> Expr:
        state, outcome, condition = self.state, self.outcome, self.condition
        state.theorems.append("moments-exist")
        if condition is None:
            return sums.total(state, (outcome,), self.independence.as_the_first(monomial, outcome))
        values = [matrices.whole(self.scope, each) for each in condition.values]
        return _conditional(state, outcome, monomial, condition.outcome, *condition.known, *values)

    def _taking_out_what_is_known(self, monomial: Expr) -> Expr | None:
        state, outcome, condition = self.state, self.outcome, self.condition
        if condition is None:
            return None
        if condition.outcome != 0:
            factors = Mul.make_args(monomial)
            if (fixed := Mul(*(f for f in factors if condition.fixes(f, outcome)))) != 1:
                there = rewriting.substitute(state, fixed, {outcome: condition.outcome})
                return there * self.of(monomial / fixed)
        values = {}
        for atom in entries(monomial, outcome):
            variable, members = source_in(atom)
            name = KNOWN.build(state, variable, *members or ())
            if name in condition.known and condition.outcome != 0:
                values[atom] = rewriting.entry(state, variable, condition.outcome, *atom.parts[1:])
            elif name in condition.known:
                value = condition.values[condition.known.index(name)]
                values[atom] = self.scope.lower(value, *atom.parts[1 + len(members or ()) :])
        return self.of(rewriting.substitute(state, monomial, values)) if values else None

    def _of_a_sum(self, monomial: Expr) -> Expr | None:
        if (opened := finite_sum_in(self.state, monomial)) is None:
            return None
        indices, body = opened
        return sums.total(
            self.state, indices, replace(self, scope=self.scope.over(*indices)).of(body)
        )

    def _may_condition_on(self, known: tuple[Expr, ...]) -> bool:
        return self.condition is None or {*self.condition.known} <= {*known}

    def _conditioned(self, known: tuple[Expr, ...], term: Expr) -> Expr:
        """The mean of the term where these are known, as a function of this outcome."""
        other = new_outcome(self.state)
        inner = replace(
            self,
            scope=self.scope.over(other),
            outcome=other,
            condition=Condition(known, self.outcome),
            conditionings=self.conditionings + 1,
        )
        return inner.of(rewriting.substitute(self.state, term, {self.outcome: other}))

    def _by_the_tower_rule(self, monomial: Expr) -> Expr | None:
        """A conditional mean that stands alone is opened; beside others, all is conditioned."""
        state, outcome = self.state, self.outcome
        means = [a for a in of_kind(monomial, CONDITIONAL) if a.parts[1] == outcome]
        for atom in (each for each in means if self._may_condition_on(each.parts[2:])):
            condition, rest = Condition(atom.parts[2:], outcome), monomial / atom
            fixed = Mul(*(f for f in Mul.make_args(monomial) if condition.fixes(f, outcome)))
            is_alone = all(
                a.parts[1:] != atom.parts[1:] for a in descend(rest) if a.kind is CONDITIONAL
            )
            if fixed == monomial and is_alone:
                state.theorems.append("tower-rule")
                return self.of(rest * rewriting.at(state, atom.body, outcome))
            if fixed != monomial and self.conditionings < MOST_CONDITIONINGS:
                state.theorems.append("tower-rule")
                value = fixed * self._conditioned(condition.known, monomial / fixed)
                return replace(self, conditionings=self.conditionings + 1).of(value)
        return None

    def _by_a_given_condition(self, monomial: Expr) -> Expr | None:
        """Where the givens tell a conditional mean, the plain one follows."""
        if self.conditionings >= MOST_CONDITIONINGS:
            return None
        for known in self._given_conditions(monomial):
            condition = Condition(known, self.outcome)
            fixed = Mul(*(f for f in Mul.make_args(monomial) if condition.fixes(f, self.outcome)))
            is_finer = self.condition is None or {*self.condition.known} < {*known}
            if is_finer and fixed != monomial:
                value = self._conditioned(known, monomial / fixed)
                left = matrices.table(self.state, (self.outcome,), monomial / fixed)
                if all(atom.body != left for atom in of_kind(value, CONDITIONAL)):
                    self.state.theorems.append("tower-rule")
                    return replace(self, conditionings=self.conditionings + 1).of(fixed * value)
        return None

    def _given_conditions(self, monomial: Expr) -> Iterator[tuple[Expr, ...]]:
        members = [each.members for each in sources(monomial, self.outcome) if each.members]
        means = (node for node in tree.walk(*self.scope.given) if type(node) is tree.Expectation)
        for draws in dict.fromkeys(node.given for node in means if node.given):
            symbols = [each.symbol for each in draws if isinstance(each, tree.Draw)]
            own = members[0] if members else ()
            if len(symbols) == len(draws) and all(len(s.family) in (0, len(own)) for s in symbols):
                heads = (source_of(self.scope, each).variable for each in symbols)
                names = [KNOWN.build(self.state, h, *own[: len(h.random.family)]) for h in heads]
                yield tuple(rewriting.in_order(names))

    def _by_cases(self, monomial: Expr) -> Expr | None:
        """Two members of a sample are the same one, or independent."""
        state, independence = self.state, self.independence
        statements = (s for s in stated(*self.scope.given) if isinstance(s, tree.Independent))
        samples = [set(each.groups[0]) for each in statements if len(each.groups) == 1]
        samples += [set(tree.free_symbols(each)) for each, _ in _said_of_pairs(self.scope)]
        for a, b in combinations(sources(monomial, self.outcome), 2):
            gap = independence.open_gap(a, b)
            if gap is None or not any({a.symbol, b.symbol} <= each for each in samples):
                continue
            for index in atoms_of(gap)[::-1]:
                line = linear_in(gap, index)
                if line and abs(line[0]) == 1 and not mentions(Add(*self.known_terms), index):
                    equal = {index: normal(-line[1] / line[0])}
                    gaps = frozenset(
                        normal(rewriting.substitute(state, g, equal)) for g in self.nonzero
                    )
                    apart = replace(self, nonzero=self.nonzero | {gap}).of(monomial)
                    together = S.Zero
                    if S.Zero not in gaps:
                        merged = rewriting.substitute(state, monomial, equal)
                        together = replace(self, nonzero=gaps).of(merged)
                    return apart + jumps.delta(state, gap) * (together - apart)
        return None

    @property
    def known_terms(self) -> tuple[Expr, ...]:
        return self.condition.known if self.condition else ()

    def _in_independent_parts(self, monomial: Expr) -> Expr | None:
        factors, between, known = Mul.make_args(monomial), self.independence.between, self.known
        given = [each.symbol for each in known]
        is_named = all(kind_of(each) is KNOWN for each in self.known_terms)
        for size in range(1, len(factors) + bool(known) if len(factors) <= MOST_FACTORS else 2):
            for part in (Mul(*some) for some in combinations(factors, size)):
                own, others = (sources(each, self.outcome) for each in (part, monomial / part))
                if (others or known) and between(own, [*others, *known]):
                    return replace(self, condition=None).of(part) * self.of(monomial / part)
                if known and others and is_named and between(own, others, given):
                    return self.of(part) * self.of(monomial / part)
        return None

    def _of_a_product(self, monomial: Expr) -> Expr | None:
        """Over the members of a sample, as the exponential of their sum is too."""
        state = self.state
        for like in (i for atom in descend(monomial) for i in atom.binds if not i.head.continuous):
            index = state.fresh(like)
            factors = [
                _factor_at(state, base, k, index) for base, k in monomial.as_powers_dict().items()
            ]
            if None in factors or self.condition or mentions(index, self.outcome):
                continue
            own = sources(factor := Mul(*factors), self.outcome)
            groups = [s.groups[0] for s in self.independence.statements() if len(s.groups) == 1]
            if all(each.members == (index,) for each in own):
                if any(all(each.symbol in group for each in own) for group in groups):
                    mean = replace(self, scope=self.scope.over(index)).of(factor)
                    return reductions.product(state, index, mean)
        return None

    def _by_a_law(self, monomial: Expr) -> Expr | None:
        own, between = sources(monomial, self.outcome), self.independence.between
        # A conditional mean varies with what is known in it, and holds no entry that shows so.
        means = (a for a in descend(monomial) if a.kind is CONDITIONAL)
        hidden = [s for a in means if a.parts[1] == self.outcome for s in sources(a, self.outcome)]
        for source in own:
            said = law_of(source.symbol, *self.scope.given)
            if said is None or source.members is None or source in hidden:
                continue
            scope = self.scope.at(said.outcome, self.outcome)
            indices = getattr(said.value.operand, "indices", ())  # type: ignore[attr-defined]
            for index, member in zip(indices, source.members, strict=True):
                scope = scope.at(index, member)
            parents = [source_of(scope, each.operand) for each in said.given]
            others = [
                e for e in (*(e for e in own if e != source), *self.known) if e not in parents
            ]
            if between([source], others, [each.symbol for each in parents]):
                prefix = (self.outcome, *source.members)
                with suppress(Undecided):
                    value = self.of(Drawn(scope, said.law, source.variable, prefix).mean(monomial))
                    if parents or others:  # a mean for each of their values need not give one
                        self.state.theorems.append("moments-exist")
                    return value
        return None

    def _by_a_given_for_pairs(self, monomial: Expr) -> Expr | None:
        """An equation that is given for any two different indices may tell this mean."""
        own = sources(monomial, self.outcome)
        if self.condition or len(own) != 2 or not self.independence.differ(*own):
            return None
        for statement, equation in _said_of_pairs(self.scope):
            rest = tuple(each for each in self.scope.given if each is not statement)
            scope = replace(self.scope, given=rest, trusting=True)
            fit = True
            for symbol, source in zip(statement.variables, own, strict=True):
                (member, *more), variable = source.members or (S.Zero,), scope.declare(symbol)
                fit &= not more and all(
                    signs.has(self.state, *c) for c in variable.range_of(member)
                )
                scope = scope.at(symbol, member)
            if fit and (left := self._left(monomial)).is_Atom and not left.is_Number:
                line = linear_in(normal(scope.lower(difference(equation))), left)
                if line and signs.nonzero(self.state, line[0]):
                    return -line[1] * reciprocal(line[0])
        return None


def _said_of_pairs(scope: ProofScope) -> Iterator[tuple[tree.ForAll, tree.Compare]]:
    for statement in scope.given:
        match statement:
            case tree.ForAll(
                (i, j),
                tree.Connect("implies", (tree.Compare("!=", a, b), tree.Compare("=") as said)),
            ) if (
                {a, b} == {i, j}
                and i.domain.integer
                and j.domain.integer
                and not said.left.shape.axes
            ):
                yield statement, said


def _factor_at(state: ProofState, base: Expr, exponent: Expr, index: Atom) -> Expr | None:
    """The factor at `index`, of a power that is a product over its range."""
    if kind_of(base) is reductions.PRODUCT and base.binds[0].parts == index.parts and exponent > 0:
        return rewriting.at(state, base, index) ** exponent
    for total in of_kind(base.body, sums.SUM) if kind_of(base) is powers.EXP else ():
        line = linear_in(base.body, total)
        for own in total.binds if line and line[1] == 0 else ():
            is_member = any(own in (each.members or ()) for each in sources(total.body, None))
            if own.parts == index.parts and not own.head.continuous and is_member:
                others = tuple(each for each in total.binds if each != own)
                term = sums.total(
                    state, others, rewriting.substitute(state, total.body, {own: index})
                )
                return powers.exp(state, exponent * line[0] * term)  # type: ignore[index]
    return None
