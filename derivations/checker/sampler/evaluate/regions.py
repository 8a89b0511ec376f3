"""The places that meet an optimum's constraints, and the way to one from outside."""

from collections.abc import Iterator

import numpy as np

from derivations.checker.sampler.evaluate import calculus, quantifiers
from derivations.checker.sampler.evaluate.machine import Machine
from derivations.checker.sampler.numbers.descent import Space
from derivations.checker.sampler.numbers.errors import Imprecise, Undefined
from derivations.checker.tree import nodes as tree

TOLERANCE = 1e-12  # of a gap, beside its two sides
NEWTON_STEPS, NUDGE, EDGE = 30, 1e-7, 1e-5


class Region:
    """Each entry of each constraint is a gap, which must be 0, at most 0, or not 0."""

    def __init__(self, machine: Machine, node: tree.Optimum, space: Space) -> None:
        assert node.constraint
        self.space = space
        self.parts = [
            (part.relation, case, [calculus.in_floats(machine, s) for s in (part.left, part.right)])
            for part, case in _comparisons(machine, node.constraint, {})
        ]
        self.relations = np.array([])  # one for each gap, once they have been counted

    def _gaps(self, flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """And how much of each may be rounding."""
        values, rows = self.space.unpack(flat), []
        for relation, case, sides in self.parts:
            left, right = (np.ravel(side(values | case)) for side in sides)
            gap = right - left if relation[0] == ">" else left - right
            size = np.abs(left) + np.abs(right) + 1
            rows.append((np.abs(gap).max(keepdims=True), [1]) if relation == "!=" else (gap, size))
        gaps, sizes = (np.concatenate(column, dtype=float) for column in zip(*rows, strict=True))
        if not self.relations.size:
            self.relations = np.repeat([part[0] for part in self.parts], [len(r[0]) for r in rows])
            self.equations, self.exclusions = self.relations == "=", self.relations == "!="
        return gaps, TOLERANCE * sizes

    def _unmet(self, gaps: np.ndarray, slack: np.ndarray) -> np.ndarray:
        return (np.where(self.equations, np.abs(gaps), gaps) > slack) & ~self.exclusions

    def holds(self, flat: np.ndarray) -> bool:
        return not self._unmet(*self._gaps(flat)).any() and not self.is_at_an_open_edge(flat)

    def is_at_an_open_edge(self, flat: np.ndarray) -> bool:
        gaps, _ = self._gaps(flat)
        return bool((np.abs(gaps[np.isin(self.relations, ("<", ">", "!="))]) < EDGE).any())

    def nearby(self, flat: np.ndarray) -> np.ndarray | None:
        """By Newton's shortest steps. What has been crossed once is then held at its edge."""
        space, held, slopes = self.space, False, None
        try:
            gaps, slack = self._gaps(flat)
            for _ in range(NEWTON_STEPS):
                if not (unmet := self._unmet(gaps, slack)).any():
                    return flat if np.isfinite(gaps).all() else None
                held = held | unmet | self.equations
                slopes = self._slopes(flat, gaps) if slopes is None else slopes
                step = np.linalg.lstsq(slopes[held], -gaps[held])[0]
                is_stuck = np.where(step < 0, flat <= space.lower, flat >= space.upper)
                if is_stuck.any():
                    step = np.linalg.lstsq(slopes[held] * ~is_stuck, -gaps[held])[0]
                step = np.clip(flat + step, space.lower, space.upper) - flat
                if not step.any():
                    return None
                before, (gaps, slack) = gaps, self._gaps(flat := flat + step)
                slopes += np.outer(gaps - before - slopes @ step, step) / (step @ step)  # Broyden
        except (Undefined, Imprecise, np.linalg.LinAlgError):
            pass
        return None

    def _slopes(self, flat: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        nudges = NUDGE * (1 + np.abs(flat))
        nudges = np.where(flat + nudges > self.space.upper, -nudges, nudges)
        moved = [self._gaps(flat + nudge)[0] - gaps for nudge in np.diag(nudges)]
        return np.column_stack(moved) / nudges


def _comparisons(
    machine: Machine, statement: tree.Statement, case: quantifiers.Case
) -> Iterator[tuple[tree.Compare, quantifiers.Case]]:
    match statement:
        case tree.Connect("and", parts):
            for part in parts:
                yield from _comparisons(machine, part, case)
        case tree.ForAll(indices, body) if cases := quantifiers.instances(machine, indices):
            for each in cases:
                yield from _comparisons(machine, body, case | each)
        case tree.Compare(relation) if not relation.startswith("succ"):
            yield statement, case
        case _:
            raise Imprecise("only equations and inequalities are searched as constraints")
