"""What the reports for people have in common: which steps to show, and what to say of each."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.checker.evidence import Instance, StepResult
from derivations.reports.review import Review, holds_under_a_guess, level

NO_STEPS = "no step was found: a step is a relation in a display formula, or in an inline chain"
LONGEST_DETAIL = 600
REPAIR = "check the "  # how a suggestion begins that names an edit after which the step holds
TO_DECLARE = "`derivations init` writes the guesses down as declarations; --verbose shows each step"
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


class Findings(NamedTuple):
    """What is amiss, in the order in which an author should look at it."""

    singly: list[StepResult]  # mistakes, likely mistakes, and steps that lack a condition
    guessed: list[list[StepResult]]  # those that hold under a guess, by file
    unchecked: list[StepResult]


def sorted_out(review: Review) -> Findings:
    mistakes, likely, conditional, unchecked = (list[StepResult]() for _ in range(4))
    guessed: defaultdict[str, list[StepResult]] = defaultdict(list)
    for step in review.amiss.values():
        if level(step) == "refuted":
            mistakes.append(step)
        elif step.verdict == "conditional":
            (guessed[step.file] if step.is_guessed else conditional).append(step)
        else:
            (likely if step.suggestion.startswith(REPAIR) else unchecked).append(step)
    return Findings(distinct([*mistakes, *likely, *conditional]), [*guessed.values()], unchecked)


def once_a_name(steps: Sequence[StepResult]) -> Iterator[StepResult]:
    """An undeclared name is shown where it first occurs."""
    uses = Counter(step.undeclared for step in steps)
    for step in distinct(steps):
        if not step.undeclared:
            yield step
        elif step.undeclared in uses:
            yield standing_for(step, uses.pop(step.undeclared))


def under_a_guess(count: int) -> str:
    return f"{counted(count, 'step')} hold{'s' * (count == 1)} under guessed types"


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
    guessed = sum(step.verdict == verdict and holds_under_a_guess(step) for step in steps)
    counts = Counter({"in pitfalls": meant, "under a guess": guessed}) + Counter(ignored)
    return f" ({', '.join(f'{n} {why}' for why, n in counts.items())})" if counts else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
