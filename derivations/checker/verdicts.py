"""From a proof and a numeric test to a verdict, and from a page's verdicts to what is amiss."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from derivations.checker.evidence import Excerpt, Proof, Severity, StepResult, Trial, Verdict
from derivations.checker.executor import Stopped
from derivations.checker.pages.model import Position

BUG = "a bug in the checker, please report it"
STANDING: tuple[Verdict, ...] = ("proved", "cited")
SEVERITIES: dict[Verdict, Severity] = {
    "refuted": "error",
    "conditional": "warning",
    "unchecked": "warning",
}


def judge(step: StepResult, proof: Proof, trial: Trial, fallen: Sequence[str] = ()) -> StepResult:
    """`fallen` holds the labels of the lemmas that do not stand themselves."""
    if unsound := [label for label in proof.cites if label in fallen]:
        proof = Proof(False, obstacle=f"it rests on {', '.join(unsound)}, which is not proved")
    verdict, message = _decide(proof, trial, step.role == "theorem")
    return replace(
        step,
        verdict=verdict,
        message=message,
        assumes=proof.assumes if proof.proved and verdict != "refuted" else step.assumes,
        counterexample=trial.counterexample if trial.outcome == "refuted" else None,
        proof=proof,
        trial=trial,
    )


def _decide(proof: Proof, trial: Trial, theorem: bool) -> tuple[Verdict, str]:
    complete = proof.proved and not proof.missing
    if proof.vacuous:
        return "unchecked", "nothing satisfies the givens: they contradict each other"
    if trial.outcome == "unsatisfiable":
        return "unchecked", trial.message or "no values were found that satisfy the givens"
    if trial.outcome == "undecided":
        return "unchecked", trial.message or "it could not be tested numerically"
    if trial.outcome == "refuted":
        if complete:
            return "unchecked", f"it has both a proof and a counterexample: {BUG}"
        return "refuted", trial.message or "it is false for some values that the givens allow"
    if proof.proved and proof.missing and (trial.undefined or not theorem):
        needs = " and ".join(f"${condition}$" for condition in proof.missing)
        return "conditional", f"it needs {needs}, which the givens do not ensure"
    if trial.undefined:
        return "conditional", f"the givens allow values where it is undefined: {trial.undefined}"
    if complete:
        return "proved", ""
    if theorem:
        return "cited", ""
    return "tested", "no proof was found" + (f": {proof.obstacle}" if proof.obstacle else "")


def in_doubt(step: StepResult, doubt: str, probe: Trial | None) -> StepResult:
    """Weighs a skipped remark, or a refuted step that may be no identity, by `Step.probe`."""
    is_remark = step.verdict == "skipped"
    if probe and probe.outcome == "refuted":
        step = judge(replace(step, role="step") if is_remark else step, Proof(False), probe)
        if not (is_remark and doubt):
            return step
    elif is_remark:
        if probe and probe.outcome == "undecided" and not probe.undefined:
            return replace(step, verdict="unchecked", message=probe.message)
        return step
    return replace(step, verdict="unchecked", message=f"it does not always hold, but {doubt}")


def unread(file: str, at: Position, message: str, text: str = "") -> StepResult:
    """Stands for mathematics that never became a step."""
    return StepResult(
        *(f"{file}:{at.line}:{at.column}", file, at.line, at.column, text, "step", "unchecked"),
        message=message,
        severity="warning",
        excerpt=Excerpt(text, 0, 1) if text else None,
    )


def excuse(work: str, failure: Exception) -> str:
    if isinstance(failure, Stopped):
        return f"{work} was stopped: {failure}"
    return f"{work} failed ({failure}): {BUG}"


def grade(steps: Sequence[StepResult], pitfalls: Sequence[Hashable | None]) -> list[StepResult]:
    """Set each severity. `pitfalls` tells, for each step, which pitfall block holds it."""
    pairs = list(zip(steps, pitfalls, strict=True))
    disproved = {block for step, block in pairs if step.verdict == "refuted" and step.trial}
    last = {block: at for at, (step, block) in enumerate(pairs) if step.verdict != "skipped"}
    graded = []
    for at, (step, block) in enumerate(pairs):
        severity, message = SEVERITIES.get(step.verdict, "ok"), step.message
        if block is not None and block not in disproved and last.get(block) == at:
            complaint = "a pitfall needs a step with a counterexample, and this one has none"
            severity, message = "error", "; ".join(filter(None, [message, complaint]))
        elif block is not None and step.verdict == "refuted":
            severity = "ok"
        graded.append(replace(step, severity=severity, message=message))
    return graded
