"""The joint law of a point's random variables, as rows that a student can compute with."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from derivations.checker.sampler.evaluate.machine import Machine
from derivations.checker.sampler.evaluate.variables import table_of
from derivations.checker.sampler.evaluate.worlds import Name, Source
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.tree import nodes as tree


def joint_law(
    machine: Machine,
    symbols: Sequence[tree.Symbol],
    name_of: Callable[[tree.Symbol, Sequence[int]], str],
    shown: Callable[[Value], str],
) -> Iterator[tuple[str, Value]]:
    world, groups = machine.point.world, dict[tuple[Source, ...], list[Name]]()
    joined = {each: sources for sources in world.used.values() if sources[1:] for each in sources}
    for symbol in symbols:
        for name in sorted((each for each in world.used if each[0] == symbol), key=lambda n: n[1]):
            sources = world.used[name]
            groups.setdefault(tuple(joined.get(sources[0], sources)), []).append(name)
    for shared, names in groups.items():
        labels = [name_of(*name) for name in names]
        if shared[0].key != "table":  # each is the first, moved and stretched
            yield from ((rf"\operatorname{{Corr}}({labels[0]}, {each})", 1) for each in labels[1:])
            continue
        chances, size = defaultdict[str, Fraction](Fraction), len(world.roots)
        for places in product(range(size), repeat=len(shared)):
            rows = (sum(places[shared.index(s)] for s in world.used[n]) % size for n in names)
            values = (table_of(machine, *name)[row] for name, row in zip(names, rows, strict=True))
            event = ", ".join(f"{a} = {shown(b)}" for a, b in zip(labels, values, strict=True))
            chances[event] += prod(world.probabilities[place] for place in places)
        yield from ((f"P({event})", chance) for event, chance in chances.items())
    names = [name for group in groups.values() for name in group]
    is_caused = any((law := world.law(symbol)) and law.given for symbol, _ in names)
    if len(groups) > 1 and not is_caused:
        parts = [", ".join(name_of(*name) for name in group) for group in groups.values()]
        yield f"P({', '.join(parts)})", " ".join(f"P({part})" for part in parts)
