"""What a page holds, before anything in it is checked. Plain data, so that it can be cached."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from derivations.gate.report import Failure, Restatement


class Entry(NamedTuple):
    id: str
    line: int
    label: str | None
    is_claim: bool  # it is to be checked, whether or not it could be read


class Mark(NamedTuple):
    """A formula, as it must stand in every language."""

    fingerprint: str
    line: int
    latex: str


@dataclass(frozen=True)
class Outline:
    file: str
    chapter: str | None = None
    steps: tuple[Entry, ...] = ()
    marks: tuple[Mark, ...] = ()
    restatements: tuple[Restatement, ...] = ()
    failures: tuple[Failure, ...] = ()
    is_read: bool = True

    def derivations(self) -> dict[str, list[int]]:
        """By label: where the steps that are to be checked stand in `steps`."""
        places = defaultdict(list)
        for at, step in enumerate(self.steps):
            if step.label and step.is_claim:
                places[step.label].append(at)
        return dict(places)

    @classmethod
    def restore(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["file"],
            data["chapter"],
            tuple(Entry(*step) for step in data["steps"]),
            tuple(Mark(*mark) for mark in data["marks"]),
            tuple(Restatement(**each) for each in data["restatements"]),
            tuple(Failure(**each) for each in data["failures"]),
        )
