"""Random variables as functions of an outcome, and which of them the givens make independent.

An outcome is a point of [0, 1], all equally likely: every joint law of countably many numbers can
be had so. A random entry has the outcome for its first subscript, and a mean is an integral.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from sympy import Expr, S

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import stated, symbol_of

from ..kernel import rewriting, signs
from ..kernel.atoms import INDEX, Atom, Indices, Kind, Variable, atoms_of, by_age, inside, mentions
from ..kernel.rational import normal
from ..kernel.rewriting import ENTRY
from ..kernel.scope import Place, ProofScope
from ..kernel.state import ProofState
from .arithmetic import subscripts_of

# One random variable, as a whole: its head, and the indices of the member that it is.
KNOWN: Kind = Kind(
    "known", lambda state, head, *members: state.intern(KNOWN, head, *map(normal, members))
)


class Source(NamedTuple):
    """A random variable. `members` is None for any number of the members of a family."""

    variable: Variable
    members: tuple[Expr, ...] | None

    @property
    def symbol(self) -> tree.Symbol:
        return self.variable.random


def new_outcome(state: ProofState, bound: bool = True) -> Atom:
    return state.index(S.Zero, S.One, continuous=True, bound=bound)


def read_draw(scope: ProofScope, node: tree.Draw, place: Place) -> Expr:
    name = node.operand
    members = (
        subscripts_of(scope, name.indices, name.family.family) if type(name) is tree.Member else []
    )
    return scope.lower(node.symbol, scope.lower(node.outcome), *members, *place)


def source_of(scope: ProofScope, name: tree.Symbol | tree.Member) -> Source:
    symbol, indices = symbol_of(name), getattr(name, "indices", ())
    members = tuple(normal(scope.lower(index)) for index in indices)
    place = [S.One] * (1 + len(symbol.family) + len(symbol.shape.axes))
    spelled = scope.bound[symbol](scope.state.literal(), *place)
    return Source(spelled.head, None if symbol.family and not indices else members)


def source_in(atom: Atom) -> Source:
    skipped = int(atom.kind is ENTRY)
    return Source(atom.head, atom.parts[skipped : skipped + len(atom.head.random.family)])


def entries(term: Expr, outcome: Atom) -> list[Atom]:
    """The random entries at this outcome that no binder's index runs through."""
    found = (atom for atom in by_age(inside(term)) if atom.kind is ENTRY and atom.head.random)
    return [atom for atom in found if atom.parts[0] == outcome]


def sources(term: Expr, outcome: Atom | None) -> list[Source]:
    """All by which the term depends on the outcome."""
    return list(dict.fromkeys(_sources(term, outcome, ())))


def _sources(term: Expr, outcome: Atom | None, bound: Indices) -> Iterator[Source]:
    for atom in atoms_of(term):
        if outcome is not None and outcome not in atom.inside:
            continue
        is_entry = atom.kind is ENTRY and atom.head.random and outcome in (None, atom.parts[0])
        if is_entry or atom.kind is KNOWN:
            variable, members = source_in(atom)
            varies = any(mentions(each, *bound, *filter(None, [outcome])) for each in members or ())
            yield Source(variable, None if varies else members)
        if atom.kind.name == "conditional" and atom.parts[1] == outcome:
            for each in atom.parts[2:]:
                yield from _sources(each, None, bound)
        ends = (end for index in atom.binds for end in index.parts)
        for part in () if atom.kind is INDEX and atom == outcome else (*atom.parts, *ends):
            yield from _sources(part, outcome, (*bound, *atom.binds))


@dataclass(frozen=True)
class Independence:
    scope: ProofScope
    nonzero: frozenset[Expr] = frozenset()  # differences of indices, in the case at hand

    def statements(self, given: Collection[tree.Symbol] = ()) -> list[tree.Independent]:
        found = (each for each in stated(*self.scope.given) if isinstance(each, tree.Independent))
        is_plain = not any(symbol.family for symbol in given)
        return [each for each in found if is_plain and set(each.given) == set(given)]

    def _is_nonzero(self, gap: Expr) -> bool:
        return not self.nonzero.isdisjoint((gap, -gap)) or signs.nonzero(self.scope.state, gap)

    def _gaps(self, a: Source, b: Source) -> list[Expr]:
        if a.members is None or b.members is None:
            return []
        return [normal(i - j) for i, j in zip(a.members, b.members, strict=False)]

    def differ(self, a: Source, b: Source) -> bool:
        return any(map(self._is_nonzero, self._gaps(a, b)))

    def open_gap(self, a: Source, b: Source) -> Expr | None:
        """A difference of their indices that may or may not be 0."""
        return None if self.differ(a, b) else next(filter(None, self._gaps(a, b)), None)

    def holds(self, source: Source, group: Collection[tree.Symbol | tree.Member]) -> bool:
        return source.symbol in group or any(
            source_of(self.scope, name) == source for name in group if type(name) is tree.Member
        )

    def between(
        self,
        first: Collection[Source],
        second: Collection[Source],
        given: Collection[tree.Symbol] = (),
    ) -> bool:
        """Whether all of the first are together independent of all of the second."""
        if not first or not second:
            return True
        for statement in self.statements(given):
            parts = [
                [[each for each in side if self.holds(each, group)] for side in (first, second)]
                for group in statement.groups
            ]
            if {*first, *second} - {each for part in parts for side in part for each in side}:
                continue
            if len(parts) == 1:
                if all(self.differ(a, b) for a, b in product(first, second)):
                    return True
            elif all(len(a) + len(b) < len(first) + len(second) for a, b in parts):
                if all(self.between(a, b, given) for a, b in parts):
                    return True
        return False

    def as_the_first(self, term: Expr, outcome: Atom) -> Expr:
        """A function of one of several variables with one law, said of the first of them."""
        state, own = self.scope.state, sources(term, outcome)
        for statement in stated(*self.scope.given):
            if not isinstance(statement, tree.Independent) or not statement.identical:
                continue
            if any(each.family for each in statement.given):
                continue
            firsts = self._firsts(statement, own)
            if firsts and any(old != new for old, new in firsts.items()):
                values = {}
                for atom in entries(term, outcome):
                    variable, members = firsts[source_in(atom)]
                    place = atom.parts[1 + len(atom.head.random.family) :]
                    values[atom] = rewriting.entry(state, variable, outcome, *members or (), *place)
                moved = rewriting.substitute(state, term, values)
                if set(sources(moved, outcome)) <= set(firsts.values()):
                    return moved
        return term

    def _firsts(self, statement: tree.Independent, own: list[Source]) -> dict[Source, Source]:
        group = next((g for g in statement.groups if all(self.holds(s, g) for s in own)), None)
        if group is None or any(each.members is None for each in own):
            return {}
        if len(statement.groups) == 1:
            if len({each.members for each in own}) > 1:
                return {}
            axes = own[0].symbol.family
            first = tuple(self.scope.ends(axis)[0] if axis else S.One for axis in axes)
            return {each: Source(each.variable, first) for each in own}
        pairs = zip(group, statement.groups[0], strict=True)
        twins = {source_of(self.scope, a): source_of(self.scope, b) for a, b in pairs}
        return {each: twins[each] for each in own} if set(own) <= set(twins) else {}
