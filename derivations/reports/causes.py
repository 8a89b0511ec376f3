"""Unchecked steps, gathered by what keeps them from being checked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from derivations.checker.evidence import StepResult
from derivations.reports.findings import counted

PLACES_LISTED = 10
_IN_A_DEFINITION = re.compile(r"^in .+?, (?![^(){}]*[)}])")


def by_cause(steps: Iterable[StepResult]) -> list[list[StepResult]]:
    """Those with a counterexample first, as they may be mistakes. Then the largest group."""
    groups: defaultdict[tuple[str, ...], list[StepResult]] = defaultdict(list)
    for step in steps:
        groups[_cause(step)].append(step)
    return sorted(groups.values(), key=lambda group: (not group[0].counterexample, -len(group)))


def _cause(step: StepResult) -> tuple[str, ...]:
    if step.counterexample:
        return step.message, step.reading, step.suggestion
    return step.undeclared or _IN_A_DEFINITION.sub("", step.message), step.suggestion


def best_declaration(steps: Sequence[StepResult]) -> tuple[StepResult, int] | None:
    """Of several hints, a step with the one that unlocks the most, and how much in all files."""
    hinted = {(step.suggestion, step.file): step for step in steps if step.undeclared}
    gains: Counter[str] = Counter()
    for step in hinted.values():
        gains[step.suggestion] += step.unlocks
    if len(gains) < 2 or not gains.total():
        return None
    ((hint, gain),) = gains.most_common(1)
    return next(step for step in steps if step.suggestion == hint), gain


def other_places(group: Sequence[StepResult]) -> str:
    """Of all but its first step. A file is named where it changes."""
    first, *others = dict.fromkeys((step.file, step.line, step.column) for step in group)
    listed, previous = [], first[0]
    for file, line, column in others[:PLACES_LISTED]:
        listed.append(f"{line}:{column}" if file == previous else f"{file}:{line}:{column}")
        previous = file
    unlisted = len(others) - len(listed)
    rest = f" and {counted(unlisted, 'more place')}, which --verbose shows" if unlisted else ""
    return ", ".join(listed) + rest
