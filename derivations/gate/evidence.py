"""A page's verdicts, and its chapter's functions held to its derivations."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any

from derivations.checker.check import PageCheck
from derivations.checker.evidence import StepResult
from derivations.checker.executor import JobFailed
from derivations.gate.chapters import Module
from derivations.gate.report import Comparison
from derivations.gate.stages import Reading, comparisons
from derivations.runtime.in_workers import InWorkers

SECONDS = 90  # one function may need a proof for each line


@dataclass
class Evidence:
    results: list[StepResult]
    comparisons: list[dict[str, Comparison]]  # for each step, by the kind of module
    failures: list[JobFailed] = field(default_factory=list)  # with any, nothing may be cached


def gather(
    executor: InWorkers, reading: Reading, modules: Mapping[str, Module], version: str
) -> Evidence:
    check = PageCheck(executor, reading.page)
    results = check.decide(reading.steps)
    evidence = Evidence(results, [{} for _ in results], check.failures)
    jobs = []
    for label, places in reading.outline.derivations().items():
        wrong = [results[at].verdict in ("refuted", "unchecked") for at in places]
        wrong_step = [*wrong, True].index(True)
        for kind, module in modules.items():
            function = module.checking(label)
            if function and label in reading.chains:
                content, chain = reading.chains[label]
                arguments = kind, function, module.sources, chain, wrong_step
                key = version, function.module, function.name, module.content, content, wrong_step
                job = executor.submit(comparisons, *arguments, key=key, seconds=SECONDS)
                jobs.append((kind, places, job))
    for kind, places, job in jobs:
        _record(evidence, kind, places, job)
    return evidence


def _record(evidence: Evidence, kind: str, places: Sequence[int], job: Future[Any]) -> None:
    try:
        found = [(step, Comparison(**data)) for step, data in job.result()]
    except JobFailed as failure:
        evidence.failures.append(failure)
        found = [(0, Comparison("fails", message=f"it could not be compared: {failure}"))]
    for step, comparison in found:
        # The first step shows two lines, and answers for both.
        earlier = evidence.comparisons[places[step]].setdefault(kind, comparison)
        if earlier.outcome == "agrees":
            error = max(earlier.largest_error, comparison.largest_error)
            evidence.comparisons[places[step]][kind] = replace(comparison, largest_error=error)
