"""A report, with the findings that its author has set aside and what is to fail the run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from derivations.checker.evidence import Report, StepResult

Level = Literal["refuted", "conditional", "unchecked"]
IgnoredBy = Literal["comment", "baseline"]

LEVELS: tuple[Level, ...] = get_args(Level)  # the gravest first


def holds_under_a_guess(step: StepResult) -> bool:
    return step.is_guessed and step.verdict == "conditional"


def level(step: StepResult) -> Level:
    """Of a step that is amiss. A pitfall without a counterexample is as grave as a mistake."""
    if step.severity == "error":
        return "refuted"
    if holds_under_a_guess(step):
        return "unchecked"  # it lacks only declarations, and is no graver for being confirmed
    return "conditional" if step.verdict == "conditional" else "unchecked"


def rank(step: StepResult) -> int:
    return LEVELS.index(level(step))


@dataclass(frozen=True)
class Review:
    report: Report
    ignored: Mapping[int, IgnoredBy] = field(default_factory=dict)  # by place in `report.steps`
    fail_on: Level | Literal["never"] = "unchecked"
    allow_empty: bool = False

    @property
    def amiss(self) -> dict[int, StepResult]:
        """The steps that are neither in order nor ignored, by their place."""
        steps = enumerate(self.report.steps)
        return {at: step for at, step in steps if step.severity != "ok" and at not in self.ignored}

    @property
    def exit_code(self) -> int:
        if self.report.errors:
            return 2
        if self.fail_on == "never":
            return 0
        if all(step.verdict == "skipped" for step in self.report.steps):
            return 0 if self.allow_empty else 3
        gravest = min(map(rank, self.amiss.values()), default=len(LEVELS))
        if gravest > LEVELS.index(self.fail_on):
            return 0
        return 1 if LEVELS[gravest] == "refuted" else 3
