"""What a guess at the types makes of a step that could not be read as its page stands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from derivations.checker.evidence import Excerpt, Report, StepResult, Trial, restore
from derivations.checker.executor import JobFailed
from derivations.checker.pages.model import Page, Position
from derivations.checker.verdicts import SEVERITIES, excuse

if TYPE_CHECKING:
    from derivations.checker.pending import PendingStep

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
    excerpt: Excerpt
    chain: int
    is_claimed: bool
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
    page: Page,
    notation: Sequence[Page],
    steps: Sequence[PendingStep],
    results: Sequence[StepResult],
) -> list[int]:
    """The steps that were passed over, or not read. A page that declares keeps its verdicts."""
    if any(formula.is_given for formula in page.formulas) or (notation and _passes(results)):
        return []
    return [
        at
        for at, (step, result) in enumerate(zip(steps, results, strict=True))
        if result.verdict in ("unchecked", "skipped") and result.role != "pitfall"
        if not result.reading or (step.probe[0] and not step.claim)
    ]


def _passes(results: Sequence[StepResult]) -> bool:
    return Report(tuple(results)).exit_code == 0


def guessed(
    results: Sequence[StepResult],
    places: Sequence[Place],
    opened: Sequence[int],
    questions: Sequence[PendingQuestion],
    ask: Callable[[PendingQuestion, tuple[int, ...]], Future[Any]],
    outcome: Callable[[Future[Any]], Any],
) -> list[StepResult]:
    """In the page's order, so that nothing is confirmed by a line that was found wrong."""
    found, steps = list(results), {places[at]: at for at in opened}
    refuted = {place for place, s in zip(places, results, strict=True) if s.verdict == "refuted"}
    wrong = {asked.chain for asked in questions if asked.place in refuted}
    after_a_slip, passes = None, _passes(results)
    for asked, job in [(each, ask(each, ())) for each in questions if each.place in steps]:
        without = tuple(at for at, each in enumerate(asked.sources) if each.chain in wrong)
        data, at = outcome(ask(asked, without) if without else job), steps[asked.place]
        if isinstance(data, JobFailed):
            found = excused(found, [at], data)
            continue
        answer = restore(Answer, data)
        is_slip = answer.outcome in ("fails", "doubtful")
        if is_slip and after_a_slip == asked.chain:
            answer = Answer("open")  # one wrong line spoils two steps
        if not (passes and answer.outcome == "holds"):  # a true remark costs no page its pass
            found[at] = _answered(found[at], asked, answer)
        wrong |= {asked.chain} if is_slip else set()
        after_a_slip = asked.chain if is_slip else None
    return found


def excused(results: Sequence[StepResult], at: Sequence[int], why: JobFailed) -> list[StepResult]:
    """Those of these steps that are unchecked say that no guess was made."""
    found = list(results)
    for each in (each for each in at if found[each].verdict == "unchecked"):
        message = f"{found[each].message}; {excuse('a guess at it', why)}"
        found[each] = replace(found[each], message=message)
    return found


def _answered(step: StepResult, asked: PendingQuestion, answer: Answer) -> StepResult:
    if answer.outcome == "open":
        if step.verdict != "skipped" or not asked.is_claimed:
            return step
        message = "it seems to be a claim, and no guess at its names confirms it"
        return replace(step, role="step", verdict="unchecked", severity="warning", message=message)
    others = _listed([asked.sources[at].name for at in answer.sources])
    guesses = _listed([*(f"${each}$" for each in answer.guesses), "any other name a number"])
    guesses = guesses if answer.guesses else "every name a number"
    verdict: Literal["conditional", "refuted", "unchecked"]
    if answer.outcome == "holds":
        verdict = "conditional"
        message = f"it holds{f' by {others},' * bool(others)} under a guess: {guesses}"
        message = (
            message if answer.trial or not others else f"it follows from {others}, where that holds"
        )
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
        excerpt=asked.excerpt,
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
