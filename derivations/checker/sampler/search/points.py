"""Seeded points that satisfy assumptions."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from random import Random

import numpy as np

from derivations.checker.sampler.evaluate.machine import Meter, Truth
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.quantifiers import HARD
from derivations.checker.sampler.evaluate.rules import RULES
from derivations.checker.sampler.evaluate.structure import Variable, facts, is_counter, variable_of
from derivations.checker.sampler.evaluate.worlds import World
from derivations.checker.sampler.numbers.draws import Sizes, Style, draw
from derivations.checker.sampler.numbers.errors import Imprecise, NoValue, TooLarge, Undefined
from derivations.checker.sampler.search.proposals import Proposer
from derivations.checker.sampler.search.requirements import (
    Requirement,
    all_hold,
    is_about_counters,
    requirements,
)
from derivations.checker.sampler.search.sharing import SharedSearch, keep, kept, spelled
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.claims import Claim

WORK_FOR_A_POINT = 400_000
EARLY_COUNTS = 50  # later tries at the sizes also go by the claim's own constants
MENDING_ORDER = {"search": 0, "succ": 1, "succeq": 1, "=": 3}  # later ones disturb fewer


def _only_pick_members(names: Sequence[tree.Symbol], roots: Sequence[tree.Statement]) -> bool:
    """Then what holds for each member of a sequence still holds if its last one is repeated."""
    users = (n for n in tree.walk(*roots) if not isinstance(n, tree.Member | tree.ForAll))
    return not names or not any(part in names for node in users for part in tree.children(node))


class Setting:
    """Some nodes to evaluate, and the assumptions under which to do it."""

    def __init__(self, nodes: Sequence[tree.Node], assumptions: Sequence[tree.Statement]) -> None:
        self.assumptions = assumptions
        self.on_counters = [a for a in assumptions if is_about_counters(a)]
        self.near = _connected(nodes, [a for a in assumptions if not is_about_counters(a)])
        taken = set(map(id, self.near + self.on_counters))
        self.far = [a for a in assumptions if id(a) not in taken]
        self.symbols = tree.free_symbols(*nodes, *self.near)
        everything = tree.free_symbols(*nodes, *self.near, *assumptions)
        self.counters = [symbol for symbol in everything if is_counter(symbol)]
        self._sizes = list(filter(_is_size, self.counters))
        self._own_sizes = len(set(self.symbols).intersection(self._sizes))
        quantified = [
            v for n in tree.walk(*assumptions) if isinstance(n, tree.ForAll) for v in n.variables
        ]
        self.is_searched = not all(map(is_counter, quantified))
        self.is_endless = any(is_counter(v) and v.domain.upper is None for v in quantified)
        has_series = any(map(tree.is_series, tree.walk(*nodes, *self.near)))
        self.levels_off = has_series and _only_pick_members(quantified, assumptions)
        self.spent = 0
        self._counting = spelled(self.on_counters, self.counters), self._own_sizes
        self._shared = SharedSearch(self.symbols, self.near)
        self._good_counters: list[dict[Variable, int]] = []

    def point(self, style: Style, seed: int, turn: int = 0) -> Point | None:
        """Meets the assumptions that bear on the nodes. `complete` meets the rest."""
        for attempt in range(3 if self.near else 1):
            world = World(self.assumptions, seed + 1000 * attempt)
            point = Point(RULES, style, world.seed, turn, world=world)
            known = self._good_counters
            if not self._count(point, known[seed % len(known)] if attempt and known else None):
                continue
            counters = dict(point.values)
            if not _draw(point, self.symbols):
                continue
            found, work = self._shared.result(point, partial(_meet, point, self.near, frozenset()))
            self.spent += work
            if found:
                if style.sizes == "distinct":
                    known.append(counters)
                return found
        return None

    def complete(self, point: Point) -> Point | None:
        for group, symbols, shared in self._far_groups:
            found = (self._meet_far(point, group, symbols, shared, attempt) for attempt in range(4))
            if (more := next(filter(None, found), None)) is None:
                return None
            point = replace(point.changed({}), style=Style("simple"))
            point.values |= more.values
            point.symbols |= more.symbols
            point.granted |= more.granted
            point.estimated |= more.estimated
        return point

    @cached_property
    def _far_groups(self) -> list[tuple[list[tree.Statement], Sequence[tree.Symbol], SharedSearch]]:
        """Each is met alone, since one step's distant assumptions are most of the next one's."""
        groups = [(group, tree.free_symbols(*group)) for group in _groups(self.far)]
        return [(group, symbols, SharedSearch(symbols, group)) for group, symbols in groups]

    def _meet_far(
        self,
        point: Point,
        group: Sequence[tree.Statement],
        symbols: Sequence[tree.Symbol],
        shared: SharedSearch,
        attempt: int,
    ) -> Point | None:
        start = replace(point.changed({}), style=Style("simple"), seed=point.seed + 7919 * attempt)
        if shared.is_possible:  # a group has only the counters in common with the rest
            start.symbols = {variable_of(symbol): symbol for symbol in self.counters}
            start.values = {name: point.values[name] for name in start.symbols}
            start.granted, start.estimated = {}, False
        locked = frozenset(start.values)
        if not _draw(start, symbols):
            return None
        found, work = shared.result(start, partial(_meet, start, group, locked))
        self.spent += work
        return found

    def allows(self, point: Point) -> bool:
        """Does a point that was moved still meet the assumptions that bear on the nodes?"""
        try:
            return point.is_in_domains() and all_hold(point, self.near, 16)
        except NoValue:
            return False

    def is_certain(self, point: Point) -> bool:
        """Does a complete point meet every assumption? Over the reals, after a hard search."""
        meter = Meter()
        try:
            return (
                all(
                    wanted.judge(point, meter, HARD)
                    >= (Truth.LIKELY if _is_open(wanted) else Truth.TRUE)
                    for wanted in requirements(point, self.assumptions, meter)
                )
                and point.is_in_domains()
            )
        except NoValue:
            return False
        finally:
            self.spent += meter.spent

    def _count(self, point: Point, known: dict[Variable, int] | None) -> bool:
        """Give values to the sizes and indices."""
        if known or not self.counters:
            return self._tries_to_count(point, known) > 0
        key = self._counting, point.style.manner, point.style.sizes, point.seed, point.turn
        if (values := kept(key)) is not None:
            point.values = dict(values)
            self._settle(point)
            return True
        tries = self._tries_to_count(point, None)
        if 0 < tries <= EARLY_COUNTS and len(point.values) == len(self.counters):
            keep(key, dict(point.values))
        return tries > 0

    def _settle(self, point: Point) -> None:
        point.symbols = {variable_of(symbol): symbol for symbol in self.counters}
        point.horizon = min(max((2, *point.values.values())), 40) + 2
        point.constant_from = point.horizon if self.levels_off else None

    def _tries_to_count(self, point: Point, known: dict[Variable, int] | None) -> int:
        """By rejection. 0 if every try fails."""
        random, meter = Random(point.seed) if self.counters else None, Meter()
        for attempt in range(80 if self.counters else 1):
            point.values = dict(known or {})
            try:
                if random and not known:
                    self._draw_counters(point, random, attempt)
                self._settle(point)
                wanted = requirements(point, self.on_counters, meter)
                if all(each.judge(point, meter) is Truth.TRUE for each in wanted):
                    return attempt + 1
            except (Undefined, Imprecise):
                continue
        return 0

    def _draw_counters(self, point: Point, random: Random, attempt: int) -> None:
        style, sizes = point.style, self._sizes
        used = max(self._own_sizes, 1 + (point.seed > 0))
        pool = _size_pool(point, random, len(sizes), used, is_first=point.seed == attempt == 0)
        for symbol in self.counters:
            within = point.range_of(symbol)
            value = draw(random, style, within, point.turn)
            if _is_size(symbol):
                low = within.whole_ends()[0]
                value = max(next(pool), low) if low else next(pool) - (style.sizes != "distinct")
                if attempt >= 12:
                    value = (low or 0) + random.randint(0, attempt // 6)
            if attempt >= EARLY_COUNTS and random.random() < 0.5:
                marks = [int(mark) for mark in style.landmarks if mark < 200] or [8]
                value = random.choice(marks) + random.randint(-1, 2)
            if not within.holds(value):
                raise Imprecise("outside its range")
            point.values[variable_of(symbol)] = value


def _is_size(counter: tree.Symbol) -> bool:
    return counter.domain.upper is None and counter.domain.lower is not None


def _draw(point: Point, symbols: Sequence[tree.Symbol]) -> bool:
    try:
        for symbol in symbols:
            if not (symbol.family or symbol.random):
                point.get(symbol)
    except TooLarge:
        raise
    except (NoValue, ArithmeticError):
        return False
    return True


def _meet(
    point: Point, assumptions: Sequence[tree.Statement], locked: frozenset[Variable]
) -> tuple[Point | None, int]:
    """The point, mended until it meets them, and the work that this took."""
    if not assumptions:
        return point, 0
    meter = Meter(WORK_FOR_A_POINT)
    try:
        wanted = requirements(point, assumptions, meter)
        wanted.sort(key=lambda each: MENDING_ORDER.get(each.relation, 2))
        for count, each in enumerate(wanted):
            if each.judge(point, meter) < Truth.LIKELY:
                proposals = Proposer(point, each, wanted[:count], meter).proposals(locked)
                fitting = (p for p in proposals if _fits(point, p, wanted[: count + 1], meter))
                if (mended := next(fitting, None)) is None:
                    return None, meter.spent
                point = mended
        return point, meter.spent
    except TooLarge:
        if meter.spent <= meter.limit:
            raise
    except (NoValue, ArithmeticError):
        pass
    return None, meter.spent


def _size_pool(
    point: Point, random: Random, count: int, used: int, is_first: bool
) -> Iterator[int]:
    """Values for `count` sizes, of which the claim itself has `used`."""
    distinct = random.sample(range(2, 2 + used), used)
    if is_first:
        distinct.sort(reverse=True)  # tall matrices are the usual ones
    pools: dict[Sizes, Iterator[int]] = {
        "distinct": itertools.chain(distinct, (random.randint(2, 4) for _ in range(count))),
        "equal": itertools.repeat(2 + point.turn % 2),
        "one": itertools.repeat(1),
        "two": (random.randint(1, 2) for _ in range(count)),
        "any": (random.randint(1, 4) for _ in range(count)),
        "large": (random.randint(4, 7) for _ in range(count)),
        "lopsided": (6 if at == point.turn % used else 1 for at in range(count)),
    }
    return pools.get(point.style.sizes) or itertools.repeat(int(point.style.sizes))


def _is_open(wanted: Requirement) -> bool:
    return any(isinstance(node, tree.ForAll) for node in tree.walk(wanted.statement))


def _fits(old: Point, new: Point, wanted: Sequence[Requirement], meter: Meter) -> bool:
    changed = {v for v, value in new.values.items() if old.values.get(v) is not value}
    names = {variable[:2] for variable in changed}
    try:
        for variable, symbol in list(new.symbols.items()):
            moved = variable in changed or not names.isdisjoint(facts(symbol.domain).free)
            if moved and not new.in_domain(variable):
                return False
    except (Undefined, Imprecise):
        return False
    affected = [wanted[-1], *(w for w in wanted[:-1] if not changed.isdisjoint(w.reads))]
    return all(each.judge(new, meter) >= Truth.LIKELY for each in affected)


def _names(*roots: tree.Node) -> set[Variable]:
    return {variable_of(s) for s in tree.free_symbols(*roots) if not is_counter(s)}


def _groups(assumptions: Sequence[tree.Statement]) -> list[list[tree.Statement]]:
    """No two have a symbol in common, but for counters. Each keeps the order of the page."""
    groups: list[tuple[set[Variable], list[int]]] = []
    for place, names in enumerate(map(_names, assumptions)):
        joined = [group for group in groups if group[0] & names]
        groups = [group for group in groups if not group[0] & names]
        places = sorted([place, *(at for _, own in joined for at in own)])
        groups.append((names.union(*(own for own, _ in joined)), places))
    return [[assumptions[at] for at in places] for _, places in groups]


def _connected(
    nodes: Sequence[tree.Node], assumptions: Sequence[tree.Statement]
) -> list[tree.Statement]:
    """Those that share a symbol with the nodes, or with one that does. Sizes connect nothing."""

    reached, mentioned = _names(*nodes), list(map(_names, assumptions))
    while more := [group for group in mentioned if group & reached and not group <= reached]:
        reached = reached.union(*more)
    return [a for a, group in zip(assumptions, mentioned, strict=True) if group & reached]


def points(claim: Claim, count: int = 6, also: Sequence[tree.Node] = ()) -> list[Point]:
    """Moderate values that meet the assumptions and, for an implication, its first part."""
    statement = claim.statement
    assumptions = [assumption.statement for assumption in claim.assumptions]
    if isinstance(statement, tree.Connect) and statement.connective in ("implies", "iff"):
        assumptions.append(statement.parts[0])
    setting = Setting([statement, *also], assumptions)
    found: list[Point] = []
    with np.errstate(all="raise"):
        for seed in range(4 * count + 8):
            style = Style("generic", "distinct" if seed < 2 * count + 4 or found else "any")
            try:
                point = setting.point(style, seed)
                point = point and setting.complete(point)
            except TooLarge:
                break
            if point and (not setting.is_searched or all_hold(point, assumptions, 100)):
                found.append(point)
            if len(found) == count:
                break
    return found
