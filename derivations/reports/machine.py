"""The reports for programs: JSON, and GitHub's workflow commands."""

import json
from collections.abc import Iterator
from typing import Any

from derivations.checker.evidence import StepResult
from derivations.reports.causes import other_places
from derivations.reports.findings import (
    TO_DECLARE,
    details,
    harmless,
    once_a_name,
    sorted_out,
    tally,
    under_a_guess,
)
from derivations.reports.review import Review

STEP_KEYS = (
    *("id", "file", "line", "column", "latex", "label", "role", "verdict", "severity"),
    *("assumes", "message", "reading", "suggestion", "counterexample"),
)
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def json_lines(review: Review) -> Iterator[str]:
    """One step to a line, so that a long report is never held as one text."""
    report = review.report
    yield '{"steps": ['
    for count, step in enumerate(report.steps, 1):
        data = _plain(step) | {"ignored": review.ignored.get(count - 1)}
        yield f"  {json.dumps(data)}{',' if count < len(report.steps) else ''}"
    yield f'], "summary": {json.dumps(report.summary)}, "errors": {json.dumps(report.errors)}}}'


def _plain(step: StepResult) -> dict[str, Any]:
    data = {key: getattr(step, key) for key in STEP_KEYS}
    if found := step.counterexample:
        data["counterexample"] = {"values": found.values, "left": found.left, "right": found.right}
    return data | {"uses": step.uses, "theorems": step.theorems, "guessed": step.is_guessed}


def github_lines(review: Review) -> Iterator[str]:
    for error in review.report.errors:
        yield f"::error::{harmless(error).translate(_IN_MESSAGE)}"
    found = sorted_out(review)
    for step in (*found.singly, *once_a_name(found.unchecked)):
        lines = [step.message, step.latex[:600], *map(": ".join, details(step))]
        yield _annotation(step.severity, step, lines)
    for group in found.guessed:  # GitHub shows ten of each kind, so these take no warning's place
        places = other_places(group)
        lines = [under_a_guess(len(group)), places and f"also at: {places}", TO_DECLARE]
        yield _annotation("notice", group[0], lines)
    yield tally(review)


def _annotation(kind: str, step: StepResult, lines: list[str]) -> str:
    place = {"file": step.file, "line": step.line, "col": step.column, "title": step.verdict}
    properties = ",".join(
        f"{name}={harmless(str(value)).translate(_IN_PROPERTY)}" for name, value in place.items()
    )
    message = "\n".join(map(harmless, filter(None, lines))).translate(_IN_MESSAGE)
    return f"::{kind} {properties}::{message}"
