"""A claim about abstract laws -> one about tables, which the prover and the sampler know."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.checker.elaborate.laws import events, limits
from derivations.checker.elaborate.laws.drawn import with_means_as_sums, without_chance
from derivations.checker.elaborate.laws.grouping import Grouping, LawKey
from derivations.checker.elaborate.laws.named import with_named_laws
from derivations.checker.elaborate.laws.structure import blocks_for, factorisation
from derivations.checker.elaborate.laws.tables import Joint, product
from derivations.checker.elaborate.laws.terms import (
    Apart,
    Event,
    LawName,
    Mass,
    Over,
    Size,
    Value,
    has_laws,
    size_of,
    values_in,
    variables_in,
)
from derivations.checker.elaborate.laws.variables import Census, is_numbered, range_of
from derivations.checker.elaborate.readings import most_usual
from derivations.checker.elaborate.scope import Context
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption, Claim
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.printer import to_latex
from derivations.checker.tree.sizes import constant, length, number

MOST_VARIABLES = 5  # of one law
Bound = Mapping[t.Symbol | str, tuple[str, t.Expr]]  # a name or spelling: its variable and state


class Tabulated(NamedTuple):
    claim: Claim
    assumed: tuple[str, ...] = ()  # LaTeX: the ranges, and that the tables are positive
    laws: frozenset[str] = frozenset()
    doubt: str = ""  # why a counterexample may not be one that the page allows
    role: str = ""  # why it may be no claim at all
    independent: Claim | None = None  # the same claim, for variables that are all independent


def tabulated(context: Context, claim: Claim) -> Tabulated:
    if not context.laws.is_used:
        return Tabulated(claim)
    claim = _with_relevant_laws(claim)
    if not has_laws(claim.statement, *(each.statement for each in claim.assumptions)):
        return Tabulated(claim)
    claim = replace(claim, statement=with_means_as_sums(context.algebra, claim.statement))
    limits.refuse_hidden_parameters(claim)
    if named := with_named_laws(context.algebra, claim):
        return Tabulated(*named)
    claim, lost = without_chance(claim)
    claim = replace(claim, statement=_with_listed_values(claim.statement))
    tables = _Tables(context, claim)
    found = tables.tabulated()
    found = found._replace(doubt=found.doubt or lost, role=limits.doubt_of_role(claim))
    if context.laws.may_factorise and tables.grouping.located:
        return found._replace(doubt="it may rest on independence")
    if context.laws.may_factorise:
        found = found._replace(independent=_Tables(context, claim, True).tabulated().claim)
    return found


def _with_listed_values(statement: t.Statement) -> t.Statement:
    """Beside a sum over the values B_j, B_i and B_1 are values too."""
    listed = {n.variable for n in t.walk(statement) if isinstance(n, Over) and n.index}

    def rule(node: t.Node) -> t.Node | None:
        stem, _, under = node.variable.partition("_") if isinstance(node, Value) else ("", "", "")
        if not isinstance(node, Value) or stem not in listed or not under:
            return None
        at = number(int(under[1:-1])) if under[1:-1].isdigit() else node.value
        return replace(node, variable=stem, value=at)

    return t.transform(statement, rule) if listed else statement


def _with_relevant_laws(claim: Claim) -> Claim:
    """Without the givens about laws that the statement has nothing to do with."""

    def names(root: t.Node) -> set[object]:
        nodes = list(t.walk(root))
        letters = {node.letter for node in nodes if isinstance(node, LawName)}
        symbols = {each for each in t.free_symbols(root) if not each.domain.integer}
        return {*letters, *symbols, *["p"] * any(isinstance(node, Apart) for node in nodes)}

    reached, own = names(claim.statement), [names(each.statement) for each in claim.assumptions]
    for _ in own:
        reached = reached.union(*(each for each in own if each & reached))
    pairs = zip(claim.assumptions, own, strict=True)
    kept = (a for a, each in pairs if each & reached or not has_laws(a.statement))
    return replace(claim, assumptions=tuple(kept))


class _Tables:
    def __init__(self, context: Context, claim: Claim, all_apart: bool = False) -> None:
        self.context, self.claim, self.algebra = context, claim, context.algebra
        self.free: dict[t.Symbol, tuple[str, t.Symbol]] = {}  # declared names that are values
        statements = [claim.statement, *(each.statement for each in claim.assumptions)]
        self.census = Census(context, list(t.walk(*statements)))
        self.grouping = Grouping(self.census)
        self.moving, self.keys = self.grouping.moving, self.grouping.keys
        self.doubt = self.grouping.doubt or limits.doubt_of_naming(self.census)
        self.census.values = [v for v in self.census.values if v.variable not in self.moving]
        self.aparts: defaultdict[LawKey, list[Apart]] = defaultdict(list)
        self.structural: dict[Assumption, set[LawKey]] = {}
        self._find_structure()
        apart = [n for found in self.aparts.values() for a in found for n in _names_of(a)]
        self.variables = self.census.variables(apart)
        limits.refuse_what_tables_cannot_say(claim.statement, self.census, self.variables)
        conditions = {n for found in self.aparts.values() for a in found for n in a.given}
        limits.refuse_other_conditions(self.census, conditions)
        self.is_positive = self._may_be_positive()
        self.joints = {
            key: self._joint(key, all_apart) for key in dict.fromkeys(self.keys.values())
        }
        for value in self.census.values:
            at, variable = value.value, self.variables[value.variable]
            is_own = isinstance(at, t.Symbol) and at not in self._ranging and not is_numbered(value)
            if isinstance(at, t.Symbol) and is_own and not variable.is_event:
                self.free[at] = value.variable, self._free_state(value)

    @property
    def _ranging(self) -> set[t.Symbol]:
        return {over.value for over in self.census.overs}

    def _find_structure(self) -> None:
        for assumption in self.claim.assumptions:
            statement = assumption.statement
            if isinstance(statement, Apart):
                keys = {key for key in self.keys.values() if key[:2] == ("p", "")}
                aparts = [statement]
            elif found := factorisation(statement):
                keys, aparts = {self.keys[found[0][0]]}, found[1]
            else:
                continue
            self.structural[assumption] = keys
            for key in keys:
                self.aparts[key] += aparts

    def _joint(self, key: LawKey, all_apart: bool) -> Joint:
        masses = [mass for mass, own in self.keys.items() if own == key]
        written = [v.variable for m in masses for v in values_in(*m.targets, *m.given)]
        written += [name for apart in self.aparts[key] for name in _names_of(apart)]
        names = sorted(set(written) - self.moving)
        if len(names) > MOST_VARIABLES:
            raise unsupported(f"a law of more than {MOST_VARIABLES} variables is not read")
        always = frozenset.intersection(*(events.plain_variables(mass.given) for mass in masses))
        always -= variables_in(*(each for mass in masses for each in mass.targets))
        fixed = [n for n in names if n in always and all(n in a.given for a in self.aparts[key])]
        fixed = [] if all_apart or self.grouping.located else fixed
        own = [name for name in names if name not in fixed]
        aparts = [replace(each, given=each.given.difference(fixed)) for each in self.aparts[key]]
        blocks = [((name,), ()) for name in own] if all_apart else blocks_for(own, aparts)
        if blocks is None:
            self.doubt = "it may rest on independences that the checker cannot combine"
            self.structural = {a: keys - {key} for a, keys in self.structural.items()}
        letter, tag, parameters, members = key
        shapes: tuple[t.Shape, ...] = ()
        if parameters[:1] == ("",):
            values = [each.value for mass in masses for each in self.grouping.parameters(mass)]
            if not all(values):
                raise unsupported(f"declare each parameter of {letter}")
            shapes = tuple(each.shape for each in values[: len(parameters) - 1] if each)
        if self.grouping.located and (shapes or members or self.aparts[key]):
            raise unsupported(f"a derivative by {self.grouping.located} is read for a plain law")
        below = ", ".join(filter(None, (tag, *parameters)))
        name = letter.upper() if any(self.variables[each].is_event for each in names) else letter
        return Joint(
            name + f"_{{{below}}}" * bool(below),
            tuple(blocks or [(tuple(own), ())]),
            tuple(fixed),
            self.variables,
            self.algebra,
            self.is_positive or bool(shapes),
            members,
            shapes,
        )

    def _may_be_positive(self) -> bool:
        """What holds for positive tables passes to their limits, unless it is strict or tied."""
        for node in t.walk(self.claim.statement):
            if isinstance(node, t.Compare) and node.relation in ("<", ">", "!="):
                return self._is_said_positive()
        supposed = [each.statement for each in self.claim.assumptions]
        for node in t.walk(self.claim.statement):
            if isinstance(node, t.Connect) and node.connective in ("implies", "iff"):
                supposed += node.parts
        for each in t.walk(*supposed):
            if isinstance(each, t.Compare) and each.relation == "=" and has_laws(each):
                for one, other in itertools.permutations((each.left, each.right)):
                    if isinstance(t.unnamed(one), Mass) and constant(other) in (0, 1):
                        return False
        return True

    def _is_said_positive(self) -> bool:
        return {key[0] for key in self.keys.values()} <= self.context.laws.positive

    # The statements, written with tables

    def tabulated(self) -> Tabulated:
        statement = self._claimed(self.claim.statement)
        givens = [
            Assumption(each.latex, self._for_all_values(each.statement))
            for each in self.claim.assumptions
            if each not in self.structural
        ]
        sums = [each for joint in self.joints.values() for each in joint.assumptions()]
        ranges = [
            rf"{each.name} \in \{{{to_latex(each.axis.first)}, \dots, {to_latex(each.axis.last)}\}}"
            for each in self.variables.values()
            if not (each.is_event or each.is_continuous)
        ]
        assumed = [
            *(each.latex for each, keys in self.structural.items() if keys),
            *ranges,
            *(
                rf"\bigsqcup_{{{over.index.name}}} {over.value.name} = \Omega"
                for over in self.census.overs
                if over.index and limits.is_partition(over, self.census)
            ),
            *(each for joint in self.joints.values() for each in joint.described()),
        ]
        is_continuous = self.grouping.located or any(
            v.is_continuous for v in self.variables.values()
        )
        theorem = "step-densities" if is_continuous else "finite-laws"
        claim = Claim(statement, (*sums, *givens), theorems=(theorem,))
        return Tabulated(
            claim,
            tuple(dict.fromkeys(assumed)),
            frozenset(key[0] for key in self.joints),
            self.doubt,
        )

    def _claimed(self, statement: t.Statement) -> t.Statement:
        """In an implication, p(x) = q(x) says that the laws are equal."""

        def rule(node: t.Node) -> t.Node | None:
            return self._for_all_values(node) if isinstance(node, t.Compare) else None

        if not (isinstance(statement, t.Connect) and statement.connective in ("implies", "iff")):
            return self._written(statement, {})
        self.doubt = "it does not say for which values each of its sides is meant"
        return t.transform(statement, rule)

    def _for_all_values(self, statement: t.Statement) -> t.Statement:
        """A given such as p(x, y) > 0 holds for all values that its left side leaves undeclared."""
        said = most_usual(statement)
        left = said.left if isinstance(said, t.Compare) else said
        bound: dict[t.Symbol | str, tuple[str, t.Expr]] = {}
        indices = []
        for mass in (node for node in t.walk(left) if isinstance(node, Mass)):
            for value in values_in(*mass.targets, *mass.given):
                variable = self.variables.get(value.variable)
                if variable and not (value.value or variable.is_event or value.spelling in bound):
                    indices.append(self.algebra.index(variable.axis, value.spelling))
                    bound[value.spelling] = value.variable, indices[-1]
        written = self._written(statement, bound)
        return t.ForAll(tuple(indices), written) if indices else written

    def _written(self, root: t.AnyNode, bound: Bound) -> t.AnyNode:
        def rule(node: t.Node) -> t.Node | None:
            match node:
                case Mass():
                    return self._mass(node, bound)
                case Over():
                    return self._over(node, bound)
                case Size(name):
                    return length(self.variables[name].axis)
                case LawName(letter):
                    raise unsupported(f"{letter} is a law, and has no arguments here")
                case t.Symbol() if found := bound.get(node) or self.free.get(node):
                    return self._value(node, *found)
            return None

        return t.transform(root, rule)

    def _value(self, name: t.Symbol, variable: str, state: t.Expr) -> t.Expr:
        """The number, or the vector, that a variable is in this state."""
        own = self.variables[variable]
        if range_of(name) or any(map(range_of, self.census.declared(variable))):
            return state
        if any(is_numbered(each) for each in self.census.values if each.variable == variable):
            return state
        return t.Named(name.name, t.Member(own.family(own.name, name.form, name.domain), (state,)))

    def _over(self, over: Over, bound: Bound) -> t.Expr:
        name = self.census.variable_of(over)
        variable = self.variables[name]
        index = over.index or self.algebra.index(variable.axis, over.value.name)
        if over.index and t.axis_of(index).last == size_of(name):
            index = t.index_over(variable.axis, index.name, index.serial)
            over = replace(over, body=t.substitute(over.body, {over.index: index}))
        inner = {**bound, over.value: (name, index), over.value.name: (name, index)}
        body = self._written(over.body, inner)
        if over.kind in ("argmax", "argmin"):
            return t.Optimum("max" if over.kind == "argmax" else "min", True, (index,), body)
        if over.kind in ("max", "min"):
            return t.Reduce("max" if over.kind == "max" else "min", index, body)
        if variable.is_continuous:
            body = t.Multiply(body, t.Named(rf"\Delta {over.value.name}", variable.width(index)))
        return t.Reduce("sum", index, body)

    def _free_state(self, value: Value) -> t.Symbol:
        return t.index_over(self.variables[value.variable].axis, value.spelling, 0)

    def _state(self, value: Value, bound: Bound) -> t.Expr:
        at, axis = value.value, self.variables[value.variable].axis
        by_name = bound.get(at) if isinstance(at, t.Symbol) else None
        is_declared = isinstance(at, t.Symbol) and at.serial
        if found := by_name or (None if is_declared else bound.get(value.spelling)):
            if found[0] != value.variable:
                raise unsupported(
                    f"{value.spelling} is a value of {found[0]}, not of {value.variable}"
                )
            return found[1]
        if at and is_numbered(value):
            return self._written(at, bound)
        if value.sample:
            domain, open_ranges = t.Domain(True, axis.first, axis.last), (None,) * len(value.sample)
            name = value.variable + "^{(" + ", ".join([r"\cdot"] * len(value.sample)) + ")}"
            return t.Member(t.Symbol(name, 0, domain=domain, family=open_ranges), value.sample)
        if at and not isinstance(at, t.Symbol | t.Member):
            raise unsupported(f"an abstract law is not read at {value.spelling}")
        others = {v.variable for v in self.census.values if v.spelling == value.spelling}
        if len(others) > 1:
            raise unsupported(f"{value.spelling} is a value of several variables here")
        return self._free_state(value)

    def _mass(self, mass: Mass, bound: Bound) -> t.Expr:
        joint = self.joints[self.keys[mass]]
        parameters = [
            each.value for each in self.grouping.parameters(mass) if joint.parameters and each.value
        ]
        extra = [self._written(each, bound) for each in (*parameters, *mass.law.member)]
        given = [
            each
            for each in mass.given
            if not variables_in(each) & self.moving - {self.grouping.located}
        ]
        value = self._probability(joint, [*mass.targets, *given], extra, bound)
        if any(not variables_in(each) <= set(joint.fixed) for each in given):
            below = self._probability(joint, given, extra, bound)
            value = t.Divide(value, t.Named(events.spelled_law(joint, given), below))
        cells = [
            self.variables[each.variable].width(self._state(each, bound))
            for each in values_in(*mass.targets)
            if each.variable in self.variables and self.variables[each.variable].is_continuous
        ]
        return t.Divide(value, product(cells)) if cells else value

    def _probability(
        self, joint: Joint, parts: Sequence[Value | Event], extra: Sequence[t.Expr], bound: Bound
    ) -> t.Expr:
        """That all of these hold: a sum over the ways in which their events can turn out."""
        values, states = values_in(*parts), dict[str, t.Expr]()
        places = {
            v.variable: self._written(v.value, bound)
            for v in values
            if v.value and v.variable in self.moving
        }
        values = [each for each in values if each.variable not in places]
        for value in values:
            if not self.variables[value.variable].is_event:
                state = states.setdefault(value.variable, self._state(value, bound))
                if state != self._state(value, bound) or not events.is_needed(value, parts):
                    raise unsupported(f"{value.spelling} is not read in this event")
        certain = dict.fromkeys(events.plain_variables(parts) & set(joint.fixed) - set(states), 1)
        open_events = sorted({each.variable for each in values} - set(states) - set(certain))
        terms = []
        for outcome in itertools.product((1, 0), repeat=len(open_events)):
            case = dict(zip(open_events, outcome, strict=True)) | certain
            if all(events.holds(each, case) for each in parts):
                known = states | {name: number(each) for name, each in case.items()}
                terms.append(
                    joint.density(known, places) if places else joint.marginal(known, extra)
                )
        return t.Add(tuple(terms)) if terms[1:] else terms[0] if terms else t.ZERO


def _names_of(apart: Apart) -> list[str]:
    return sorted(apart.first | apart.second | apart.given)
