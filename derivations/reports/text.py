"""The report for a person: what is amiss and why, then the counts."""

import unicodedata
from collections.abc import Iterator

from derivations.checker.evidence import Excerpt, Report, StepResult
from derivations.reports.findings import details, findings, grounds, harmless, tally

Line = list[tuple[str, str]]  # pieces of text, each with its style

STYLES = {"ok": "bold green", "warning": "bold yellow", "error": "bold red"}
EXCERPT_WIDTH = 110
CONTEXT_WIDTH = 50


def text_lines(report: Report, verbose: bool = False) -> Iterator[Line]:
    if verbose:
        shown = list(report.steps)
    else:
        tested = [
            step for step in report.steps if step.verdict == "tested" and step.severity == "ok"
        ]
        yield from map(_heading, tested)
        if tested:
            yield []
        shown = list(findings(report))
    for step in shown:
        yield from _step_lines(step)
        if verbose:
            yield from map(_detail, grounds(step))
        yield []
    outcome = {0: "ok", 3: "warning"}.get(report.exit_code, "error")
    yield [(tally(report), STYLES[outcome])]


def describe(step: StepResult) -> str:
    return "\n".join(map(plain, _step_lines(step)))


def plain(line: Line) -> str:
    return "".join(text for text, _ in line)


def _step_lines(step: StepResult) -> Iterator[Line]:
    yield _heading(step)
    if step.excerpt:
        yield from _pointed(step.excerpt, _style(step))
    yield from map(_detail, details(step))


def _detail(row: tuple[str, str]) -> Line:
    name, text = row
    return [(f"    {name + ':':8} ", "dim"), (text, "")]


def _style(step: StepResult) -> str:
    quiet = step.severity == "ok" and step.verdict != "proved"
    return "bold" if quiet else STYLES[step.severity]


def _heading(step: StepResult) -> Line:
    place = f"{step.file}:{step.line}:{step.column}: "
    name = f" [{step.id}]" if step.label else ""
    message = f": {step.message}" if step.message else ""
    return [(harmless(place), "bold"), (step.verdict, _style(step)), (harmless(name + message), "")]


def _pointed(excerpt: Excerpt, style: str) -> Iterator[Line]:
    text, start = excerpt.text, excerpt.start
    first = max(0, min(start - CONTEXT_WIDTH, len(text) - EXCERPT_WIDTH))
    last = first + EXCERPT_WIDTH
    before = ("... " if first else "") + harmless(text[first:start])
    marked = harmless(text[start : min(excerpt.stop, last)].rstrip())
    rest = harmless(text[start:last]) + (" ..." if last < len(text) else "")
    yield [(f"    {before}{rest}", "")]
    yield [(" " * (4 + _width(before)), ""), ("^".ljust(_width(marked), "~"), style)]


def _width(text: str) -> int:
    spacing = [character for character in text if not unicodedata.combining(character)]
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in spacing)
