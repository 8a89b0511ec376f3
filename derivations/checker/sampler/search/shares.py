"""Tables of probabilities: some cells are scaled until they have the share that is asked for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random

from derivations.checker.sampler.evaluate.machine import Meter
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.structure import Variable, variable_of
from derivations.checker.sampler.numbers.arithmetic import is_rational, plain
from derivations.checker.sampler.numbers.errors import Imprecise, Undefined
from derivations.checker.sampler.search.requirements import FINE, Requirement
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.sizes import constant

SMALL_WEIGHTS = (1, 1, 2, 3)


def _table_of(total: tree.Expr) -> tree.Symbol | None:
    """The family of numbers up to 1, of which it is a plain sum."""
    match tree.unnamed(total):
        case tree.Member(family) if family.domain.upper == tree.ONE and not family.shape.axes:
            return family
        case tree.Reduce("sum", _, body):
            return _table_of(body)
        case tree.Add(terms) if len(found := set(map(_table_of, terms))) == 1:
            return found.pop()
    return None


def whole_tables(point: Point, cells: Sequence[Variable]) -> list[Variable]:
    """To move one cell, the others of its table must move too."""
    tables = {v[:2] for v in cells if _table_of(tree.Member(point.symbols[v], ())) and v[2:]}
    return [v for v in point.values if v[:2] in tables]


def shares(
    point: Point, wanted: Requirement, free: Sequence[Variable], meter: Meter, random: Random
) -> Iterator[Point]:
    """For `sum = c` and `sum / sum = c`. The other cells of the whole make up the rest."""
    left, share = tree.unnamed(wanted.sides[0]), constant(wanted.sides[1])
    part, whole = (
        (left.numerator, left.denominator) if isinstance(left, tree.Divide) else (left, None)
    )
    if share is None or (table := _table_of(part)) is None:
        return

    def cells(total: tree.Expr) -> dict[Variable, Fraction]:
        machine = wanted.machine(point, meter, FINE)
        machine.value(total)
        return {v: point.values[v] for v in machine.read if v[:2] == variable_of(table)}

    with suppress(Undefined, Imprecise):
        inside = cells(part)
        every = {v: x for v, x in point.values.items() if v[:2] == variable_of(table)}
        if not set(inside) <= set(free) or not all(map(is_rational, every.values())):
            return
        if share == 1 and whole is None:
            if point.style.manner in ("whole", "simple"):
                inside = {
                    v: x and Fraction(random.choice(SMALL_WEIGHTS)) for v, x in inside.items()
                }
            yield point.changed(_scaled(inside, share))
        around = every if whole is None else cells(whole)
        total, rest = sum(around.values()), {v: x for v, x in around.items() if v not in inside}
        yield point.changed(_scaled(inside, share * total) | _scaled(rest, (1 - share) * total))


def _scaled(cells: dict[Variable, Fraction], total: Fraction) -> dict[Variable, Fraction | int]:
    before = sum(cells.values())
    return {
        v: plain(total * x / before if before else total / len(cells)) for v, x in cells.items()
    }
