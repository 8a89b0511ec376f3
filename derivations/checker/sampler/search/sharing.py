"""Steps with the same assumptions or premises need not each search for the same point."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from derivations.checker.keys import hashed
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.structure import Variable, facts, is_counter, variable_of
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.tree import nodes as tree

MOST_KEPT = 4_000


class _Found(NamedTuple):
    work: int
    values: dict[Variable, Value] | None = None  # of the symbols that bear on the search
    granted: Sequence[tuple[int, Sequence[Any], frozenset[Variable]]] = ()  # by statement's place
    estimated: bool = False


_kept: dict[Hashable, Any] = {}


def kept(key: Hashable) -> Any:
    return _kept.get(key)


def keep(key: Hashable, value: Any) -> None:
    if len(_kept) >= MOST_KEPT:
        _kept.clear()
    _kept[key] = value


class SharedSearch:
    """The key holds all that a search can see, and its work is kept with its result.

    So no trial can tell whether another came before it.
    """

    def __init__(self, symbols: Sequence[tree.Symbol], assumptions: Sequence[tree.Statement]):
        """`symbols` are all those of the point, with those of the `assumptions`."""
        nodes = list(tree.walk(*assumptions))
        self.is_possible = bool(nodes) and not any(map(_has_chance, nodes))  # a world has a state
        if self.is_possible:
            seen = symbols if _sees_all(symbols, nodes) else tree.free_symbols(*assumptions)
            self.symbols = {variable_of(symbol): symbol for symbol in seen}
            self.counters = [name for name, symbol in self.symbols.items() if is_counter(symbol)]
            self.statements = [id(node) for node in nodes if isinstance(node, tree.Statement)]
            self.name = spelled(assumptions, seen)

    def result(
        self, start: Point, search: Callable[[], tuple[Point | None, int]]
    ) -> tuple[Point | None, int]:
        """What `search` makes of a point that has only been drawn, and the work that it takes."""
        if not self.is_possible:
            return search()
        style = start.style
        key = (
            *(self.name, style.manner, style.scale, style.manner == "landmark" and style.landmarks),
            *(start.seed, start.turn, start.horizon, start.constant_from),
            *map(start.values.get, self.counters),
        )
        if (found := kept(key)) is not None:
            return self._restored(start, found), found.work
        point, work = search()
        keep(key, self._stored(point, work))
        return point, work

    def _stored(self, point: Point | None, work: int) -> _Found:
        if point is None:
            return _Found(work)
        values = {name: x for name, x in point.values.items() if name[:2] in self.symbols}
        place = self.statements.index
        granted = [(place(name[0]), name[1:], read) for name, read in point.granted.items()]
        return _Found(work, values, granted, point.estimated)

    def _restored(self, start: Point, found: _Found) -> Point | None:
        if found.values is None:
            return None
        start.values |= found.values
        start.symbols |= {name: self.symbols[name[:2]] for name in found.values}
        start.granted = {(self.statements[at], *case): read for at, case, read in found.granted}
        start.estimated = found.estimated
        return start


def _has_chance(node: tree.Node) -> bool:
    is_random = isinstance(node, tree.Symbol) and node.random
    return is_random or isinstance(node, tree.Expectation | tree.Distributed | tree.Surely)


def _sees_all(symbols: Sequence[tree.Symbol], nodes: Sequence[tree.Node]) -> bool:
    """Whether a symbol that no assumption names may still bear on the search.

    A search over the reals probes near every value, the kind of a function depends on those
    before it, and a range may end at a symbol that is moved.
    """
    counters = {variable_of(symbol) for symbol in symbols if is_counter(symbol)}
    quantified = (v for node in nodes if isinstance(node, tree.ForAll) for v in node.variables)
    return (
        not all(map(is_counter, quantified))
        or any(isinstance(node, tree.Call) for node in nodes)
        or not all(counters.issuperset(facts(symbol.domain).free) for symbol in symbols)
    )


def spelled(statements: Sequence[tree.Statement], symbols: Sequence[tree.Symbol]) -> str:
    """One name for all that are evaluated alike: bound symbols may have other serials.

    Where a machine goes by a node's identity, a copy is not the same as a second use.
    """
    roots, free = (*statements, *symbols), set(map(variable_of, symbols))
    numbers: dict[int, int] = {}
    lines: dict[str, int] = {}
    bound: dict[Variable, int] = {}

    def spell(value: Any) -> Any:
        if isinstance(value, tree.Node):
            return [numbers[id(value)]]
        return tuple(map(spell, value)) if isinstance(value, tuple) else value

    for node in tree.walk(*roots):
        parts = dict(vars(node))
        if isinstance(node, tree.Symbol) and (name := variable_of(node)) not in free:
            parts["serial"] = "bound", bound.setdefault(name, len(bound))
        is_unique = isinstance(node, tree.Statement) or facts(node).remembered
        line = repr((type(node).__name__, is_unique and len(lines), *map(spell, parts.values())))
        numbers[id(node)] = lines.setdefault(line, len(lines))
    return hashed(repr((*lines, spell(roots))))
