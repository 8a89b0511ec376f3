"""What the reports for people have in common: which steps to show, and what to say of each."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from derivations.checker.evidence import Instance, StepResult
from derivations.reports.review import Review, rank

NO_STEPS = "no step was found: a step is a relation in a display formula, or in an inline chain"
LONGEST_DETAIL = 600
IGNORED = {"comment": "ignored by a comment", "baseline": "in the baseline"}


def harmless(text: str) -> str:
    """One line, with nothing in it that a terminal obeys or that reorders the text."""
    return "".join(map(_visible, text))


def _visible(character: str) -> str:
    if character in "\t\n":
        return " "
    hidden = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return ascii(character)[1:-1] if hidden else character


def distinct(steps: Iterable[StepResult]) -> list[StepResult]:
    """A side that cannot be read belongs to two steps."""
    return list({(s.file, s.line, s.column, s.message): s for s in steps}.values())


def findings(review: Review) -> Iterator[StepResult]:
    """What is amiss, the gravest first. An undeclared name is shown where it first occurs."""
    steps = sorted(review.amiss.values(), key=rank)
    uses = Counter(step.undeclared for step in steps if step.severity == "warning")
    for step in distinct(steps):
        if step.severity == "error" or (step.severity == "warning" and not step.undeclared):
            yield step
        elif step.undeclared in uses and step.undeclared:
            yield standing_for(step, uses.pop(step.undeclared))


def standing_for(step: StepResult, count: int) -> StepResult:
    """As the first of `count` steps with one cause."""
    more = f" (and in {counted(count - 1, 'more step')})" if count > 1 else ""
    return replace(step, message=step.message + more)


def details(step: StepResult) -> Iterator[tuple[str, str]]:
    rows = [
        ("in", step.cell),
        ("read as", step.reading),
        *(_counterexample(step.counterexample) if step.counterexample else ()),
        ("hint", step.suggestion),
    ]
    for name, text in rows:
        if text:
            cut = name == "read as" and len(text) > LONGEST_DETAIL
            yield name, harmless(text[:LONGEST_DETAIL] + " ..." if cut else text)


def grounds(step: StepResult) -> Iterator[tuple[str, str]]:
    """All that its verdict takes for granted."""
    rows = {"assumes": step.assumes, "uses": step.uses, "theorems": step.theorems}
    return ((name, harmless(";  ".join(items))) for name, items in rows.items() if items)


def _counterexample(instance: Instance) -> Iterator[tuple[str, str]]:
    yield "with", ",  ".join(f"{name} = {value}" for name, value in instance.values.items())
    yield "left", instance.left
    yield "right", instance.right


def tally(review: Review) -> str:
    report = review.report
    counts = {verdict: count for verdict, count in report.summary.items() if count}
    parts = [f"{count} {verdict}{_excused(review, verdict)}" for verdict, count in counts.items()]
    if report.errors:
        parts.append(f"{counted(len(report.errors), 'file')} not read")
    elif not counts.keys() - {"skipped"}:
        parts.append(NO_STEPS)
    return ", ".join(parts)


def _excused(review: Review, verdict: str) -> str:
    steps = review.report.steps
    meant = sum(step.verdict == verdict == "refuted" and step.severity == "ok" for step in steps)
    ignored = (IGNORED[by] for at, by in review.ignored.items() if steps[at].verdict == verdict)
    counts = Counter({"in pitfalls": meant}) + Counter(ignored)
    return f" ({', '.join(f'{n} {why}' for why, n in counts.items())})" if counts else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
