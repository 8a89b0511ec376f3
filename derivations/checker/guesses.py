"""What a guess at the types makes of a step that could not be read as its page stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from derivations.checker.evidence import StepResult, Trial
from derivations.checker.pages.model import Page, Position
from derivations.checker.verdicts import SEVERITIES

Place = tuple[int, int]  # a formula's number on its page, and a relation's offset in it


@dataclass(frozen=True)
class Source:
    """A chain of the page, or of a notation file, that a step may rest on."""

    chain: int
    name: str  # as in "line 12"


@dataclass(frozen=True)
class PendingQuestion:
    place: Place
    position: Position
    chain: int
    sources: tuple[Source, ...]
    question: bytes  # pickled
    key: str


@dataclass(frozen=True)
class Answer:
    """`doubtful`: one edit would make it hold, and yet it is not surely false."""

    outcome: Literal["holds", "fails", "doubtful", "open"]
    reading: str = ""
    guesses: tuple[str, ...] = ()  # LaTeX; names that are taken for plain numbers are left out
    sources: tuple[int, ...] = ()  # that it rests on, or contradicts
    trial: Trial | None = None
    repair: str = ""
    message: str = ""


def open_to_guesses(
    page: Page, notation: Sequence[Page], results: Sequence[StepResult]
) -> list[int]:
    """Which results a guess may replace. A page that declares, or passes, keeps all its own."""
    verdicts = {step.verdict for step in results} - {"skipped"}
    if (
        any(formula.is_given for formula in page.formulas)
        or verdicts
        and "unchecked" not in verdicts
    ):
        return []
    return [
        at
        for at, step in enumerate(results)
        if step.role != "pitfall"
        if (step.undeclared if notation else step.verdict in ("unchecked", "skipped"))
    ]


def answered(step: StepResult, asked: PendingQuestion, answer: Answer) -> StepResult:
    if answer.outcome == "open":
        return step
    others = _listed([asked.sources[at].name for at in answer.sources])
    guesses = _listed([*(f"${each}$" for each in answer.guesses), "any other name a number"])
    guesses = guesses if answer.guesses else "every name a number"
    verdict: Literal["conditional", "refuted", "unchecked"]
    if answer.outcome == "holds":
        verdict = "conditional"
        message = f"it holds{f' by {others},' * bool(others)} under a guess: {guesses}"
        message = message if answer.trial else f"it follows from {others}, where that holds"
    else:
        verdict = "refuted" if answer.outcome == "fails" else "unchecked"
        wrong = f"it contradicts {others}" if others else "it is false"
        wrong = wrong if verdict == "refuted" else f"it is likely that {wrong}"
        message = answer.message or f"{wrong}, with {guesses}"
    trial = answer.trial if verdict != "unchecked" else None
    return replace(
        step,
        line=asked.position.line,
        column=asked.position.column,
        role="step" if step.role in ("remark", "definition") else step.role,
        verdict=verdict,
        severity=SEVERITIES[verdict],
        message=message,
        reading=answer.reading,
        assumes=answer.guesses,
        suggestion=answer.repair,
        trial=trial,
        proof=None,
        counterexample=trial.counterexample if trial else None,
        undeclared="",
        is_guessed=True,
    )


def _listed(items: Sequence[str]) -> str:
    *front, last = dict.fromkeys(items) or [""]
    return f"{', '.join(front)} and {last}" if front else last
