"""Random names for `numeric.py`: a row for each outcome, and `chances` to weigh the rows by."""

from collections.abc import Sequence

import numpy as np

from derivations.checker.sampler.evaluate.averaging import finite_rule
from derivations.checker.sampler.evaluate.machine import Machine
from derivations.checker.sampler.evaluate.means import MOST_OUTCOMES, Drawn
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.worlds import Undrawn
from derivations.checker.sampler.numbers.errors import TooLarge
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import OUTCOME
from derivations.gate.errors import Mismatch

CHANCES = "chances"


def list_outcomes(point: Point, values: Sequence[tree.Expr]) -> np.ndarray:
    """The probability of each outcome that the values tell apart. `listed` gives the outcomes."""
    machine, world = Machine(point), point.world
    pending: list[tuple[Drawn, float]] = [({}, 1.0)]
    found: dict[int, float] = {}
    while pending:
        drawn, chance = pending.pop()
        outcome = world.outcome(drawn)
        try:
            for value in values:
                machine.at(OUTCOME, outcome, value)
        except Undrawn as lack:
            if (rule := finite_rule(machine, lack.source, lack.shape)) is None:
                raise Mismatch("a random name has endless values, so it cannot be listed") from None
            pending += [({**drawn, lack.source: x}, chance * float(p)) for x, p in rule[::-1]]
        else:
            found[outcome] = chance
        if len(found) > MOST_OUTCOMES:
            raise TooLarge("there are too many outcomes")
    world.memory[OUTCOME] = list(found)
    return np.array(list(found.values()))


def listed(point: Point) -> list[int]:
    return point.world.memory[OUTCOME]
