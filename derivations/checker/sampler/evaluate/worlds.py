"""One joint law that the givens allow, made of sources of chance that are independent.

Variables in one block share their sources, and so depend on each other. An abstract variable is a
table, with a value for each of its block's few outcomes. One with a named law is a location plus a
scale times a standard variate.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import Imprecise
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import law_of, stated, symbol_of

Name = tuple[tree.Symbol, tuple[int, ...]]  # with the indices of a member
SIZES = (2, 3, 2, 4, 3)
# The probabilities of a table are as the squares of these, so that it can be whitened in fractions.
ROOTS = {
    2: ((1, 1), (1, 2)),
    3: ((1, 2, 2),),
    4: ((1, 1, 1, 1),),
    5: ((1, 1, 1, 2, 3),),
    6: ((1, 1, 1, 1, 1, 2),),
}


class Source(NamedTuple):
    key: str  # of a variate; or `table`, or `density`
    block: Hashable
    mark: Hashable = None  # tells the sources of one block apart


class Undrawn(Exception):
    """An outcome lacks a source that is needed. Whoever made the outcome tries again with it."""

    def __init__(self, outcome: int, source: Source, shape: tuple[Value, ...]) -> None:
        self.outcome, self.source, self.shape = outcome, source, shape


class World:
    def __init__(self, assumptions: Sequence[tree.Statement] = (), seed: int = 0) -> None:
        self.seed, self.assumptions = seed, assumptions
        self.apart = [each for each in stated(*assumptions) if isinstance(each, tree.Independent)]
        self.is_loose = seed % 3 == 2  # then all that may be independent is
        self.outcomes: list[dict[Source, Value]] = []  # a machine binds their places
        self.used: dict[Name, list[Source]] = {}
        self.memory: dict[Hashable, Value] = {}
        self.roots: tuple[int, ...] = ()
        self._colours: dict[tree.Symbol, Hashable] = {}
        self._laws: dict[tree.Symbol, tree.Distributed | None] = {}
        self._samples = {
            parent
            for each in self.apart
            for symbol in _repeated(each)
            for parent in self._lineage(symbol, each.given)
        }

    def law(self, symbol: tree.Symbol) -> tree.Distributed | None:
        """Its own, or that of a variable that has one law with it."""
        if symbol not in self._laws:
            names = [name for each in self.apart for group in each.groups for name in group]
            alike = (s for s in map(symbol_of, names) if self.twin(s) == self.twin(symbol))
            laws = (law_of(each, *self.assumptions) for each in (symbol, *alike))
            self._laws[symbol] = next(filter(None, laws), None)
        return self._laws[symbol]

    def adopt(self, symbol: tree.Symbol, law: tree.Distributed) -> None:
        """A variable that no given speaks of."""
        self._laws[symbol], self._colours[symbol] = law, symbol

    def grants(self, statement: tree.Statement) -> bool:
        """Whether it is one of the givens that this world was built to meet."""
        if isinstance(statement, tree.Distributed) and isinstance(statement.value, tree.Draw):
            return statement is self.law(statement.value.symbol)
        if not isinstance(statement, tree.Independent) or statement not in self.apart:
            return False
        named = [symbol_of(name) for group in statement.groups for name in group]
        causes = [
            set[tree.Symbol]().union(*(self._lineage(symbol_of(n), statement.given) for n in group))
            for group in statement.groups
        ]
        shared = {each for a, b in combinations(causes, 2) for each in a & b}
        shared |= {p for s in _repeated(statement) for p in self._lineage(s, statement.given)}
        if not all(each.family and (each in named or len(causes) == 1) for each in shared):
            raise Imprecise("variables that are given as independent have a common cause")
        return True

    def _lineage(self, symbol: tree.Symbol, known: Sequence[tree.Symbol]) -> set[tree.Symbol]:
        law = self.law(symbol)
        parents = [each.symbol for each in law.given if each.symbol not in known] if law else []
        return {symbol}.union(*(self._lineage(parent, known) for parent in parents))

    def _are_apart(self, a: tree.Symbol, b: tree.Symbol) -> bool:
        for each in self.apart:
            sides = [
                set[tree.Symbol]().union(*(self._lineage(symbol_of(n), each.given) for n in group))
                for group in each.groups
            ]
            for first, second in combinations([*sides, set(each.given)], 2):
                if (a in first and b in second) or (b in first and a in second):
                    return True
        return False

    def _colour(self, symbol: tree.Symbol) -> Hashable:
        if symbol in self._colours:
            return self._colours[symbol]
        twin, group = self._copied(symbol)
        if group:
            return self._colour(twin), group
        taken = {
            colour
            for other, colour in self._colours.items()
            if self.is_loose
            or self._is_dependent(symbol)
            or self._is_dependent(other)
            or self._are_apart(symbol, other)
        }
        self._colours[symbol] = next(k for k in range(len(taken) + 1) if k not in taken)
        return self._colours[symbol]

    def _is_dependent(self, symbol: tree.Symbol) -> bool:
        """Its own chance must then be independent of what its law is given."""
        return bool((law := self.law(symbol)) and law.given)

    def _copied(self, symbol: tree.Symbol) -> tuple[tree.Symbol, Hashable]:
        for number, each in enumerate(self.apart):
            for place, group in enumerate(each.groups if each.identical else ()):
                for own, first in zip(group, each.groups[0], strict=True):
                    if symbol_of(own) == symbol != symbol_of(first):
                        return symbol_of(first), (number, place)
        return symbol, None

    def twin(self, symbol: tree.Symbol) -> tree.Symbol:
        """The first of those that have one law with it."""
        return self._copied(symbol)[0]

    def is_sample(self, symbol: tree.Symbol) -> bool:
        """Whether all of its members have one law."""
        return any(symbol in _repeated(each) for each in self.apart if each.identical)

    def block(self, symbol: tree.Symbol, members: tuple[int, ...]) -> Hashable:
        is_own = symbol in self._samples or self.is_loose or self._is_dependent(symbol)
        return self._colour(symbol), members if is_own and members else (1,)

    def summed(self, symbol: tree.Symbol) -> list[Source]:
        """Two tables whose places, added up, give this one's: it is independent of each alone."""
        if not self.apart or any(symbol in each.given for each in self.apart):
            return []  # knowing a sum would tie its terms together
        pairs = [[symbol_of(name) for group in e.groups for name in group] for e in self.apart]
        own = [(each, pair) for each, pair in zip(self.apart, pairs, strict=True) if symbol in pair]
        others = list(dict.fromkeys(s for _, pair in own for s in pair if s != symbol))
        others = others if own else list(dict.fromkeys(s for pair in pairs for s in pair))
        if len(set(self.roots)) > 1 or len(others) < 2 or self.seed % 4 == 3:
            return []
        if any(
            len(each.groups) != 2 or pair[2:] or each.identical or each.given for each, pair in own
        ):
            return []
        if any(
            each.family or self.law(each) or self.twin(each) != each for each in (symbol, *others)
        ):
            return []
        if self.memory.setdefault("summed", symbol) != symbol:
            return []
        first, second = (Source("table", self.block(each, ())) for each in others[:2])
        return [first, second] if first != second else []

    def table_size(self, entries: int) -> int:
        """The first to ask decides. A covariance that is given may need more outcomes."""
        if not self.roots:
            means = (n for n in tree.walk(*self.assumptions) if isinstance(n, tree.Expectation))
            least = entries + 1 if any(each.shape.columns for each in means) else 0
            options = ROOTS[min(max(SIZES[self.seed % len(SIZES)], least), max(ROOTS))]
            self.roots = options[self.seed // 2 % len(options)]
        return len(self.roots)

    @property
    def probabilities(self) -> list[Fraction]:
        return [Fraction(each**2, sum(root**2 for root in self.roots)) for each in self.roots]

    def outcome(self, drawn: dict[Source, Value]) -> int:
        self.outcomes.append(drawn)
        return len(self.outcomes) - 1

    def drawn(self, outcome: int, source: Source, shape: tuple[Value, ...]) -> Value:
        if source not in self.outcomes[outcome]:
            raise Undrawn(outcome, source, shape)
        return self.outcomes[outcome][source]

    def is_narrow(self, symbols: Sequence[tree.Symbol]) -> bool:
        """Whether the givens allow kinds of dependence among these that no world here has."""
        random = [each for each in symbols if each.random]
        named = [each for each in random if self.law(each)]
        if any(each.family and each not in self._samples for each in named):
            return True
        pairs = [(a, b) for a, b in product(named, random) if a != b]
        is_open = any(not (self._are_apart(a, b) or self._descends(a, b)) for a, b in pairs)
        spoken = [set(random) & set(tree.free_symbols(each)) for each in self.apart]
        is_few = len(random) < 3 and not any(each.family for each in random)
        is_partial = any(spoken) and set(random) not in spoken and not is_few
        return is_open or is_partial or any(each.given for each in self.apart)

    def _descends(self, a: tree.Symbol, b: tree.Symbol) -> bool:
        return a in self._lineage(b, ()) or b in self._lineage(a, ())


def _repeated(statement: tree.Independent) -> list[tree.Symbol]:
    """The families whose members it makes independent of each other, or some of them."""
    symbols = [symbol_of(name) for group in statement.groups for name in group]
    return [s for s in symbols if len(statement.groups) == 1 or symbols.count(s) > 1]
