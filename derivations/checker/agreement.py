"""One verdict for a step that has several usual readings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from derivations.checker.evidence import StepResult, Verdict

_WEAKEST_FIRST: list[Verdict] = ["refuted", "unchecked", "conditional", "tested", "cited", "proved"]
_OUTCOMES = {
    "refuted": "it is false",
    "unchecked": "it cannot be checked",
    "proved": "it is proved",
}


@dataclass(frozen=True)
class PendingReading:
    how: str
    decisive: bool
    claim: bytes = b""  # none if it cannot be decided
    key: str = ""


def agreed(
    first: StepResult,
    readings: Sequence[PendingReading],
    decide: Callable[[PendingReading], StepResult],
) -> StepResult:
    """`first` is the result of `readings[0]`. The others are decided only while they matter."""
    results, is_false = [first], first.verdict == "refuted"
    if first.verdict == "unchecked":
        return first
    unchecked = replace(first, verdict="unchecked", proof=None, trial=None, counterexample=None)
    for reading in (each for each in readings[1:] if each.decisive or is_false):
        result = decide(reading) if reading.claim else unchecked
        if (result.verdict == "refuted") != is_false or result.verdict == "unchecked":
            one, other = (_OUTCOMES.get(each.verdict, "it holds") for each in (first, result))
            message = f"read {readings[0].how}, {one}; read {reading.how}, {other}"
            return replace(unchecked, message=f"{message}: write the one that you mean")
        results.append(result)
    weakest = min(results, key=lambda result: _WEAKEST_FIRST.index(result.verdict))
    if weakest.message or not results[1:]:
        return weakest
    ways = ", or ".join(each.how for each in readings if each.decisive)
    return replace(weakest, message=f"it holds whether it is read {ways}")
