"""A page's verdicts, and its chapter's functions held to its derivations."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
STEPS_A_BATCH = 8


@dataclass
class Evidence:
    results: list[StepResult]
    comparisons: list[dict[str, Comparison]]  # for each step, by the kind of module
    failures: list[JobFailed] = field(default_factory=list)  # with any, nothing may be cached


Watcher = Callable[[Evidence, int], None]  # the evidence so far, and for how many steps it is whole


def gather(
    executor: InWorkers,
    reading: Reading,
    modules: Mapping[str, Module],
    version: str,
    watch: Watcher | None = None,
) -> Evidence:
    """With `watch`, a few steps at a time. It may wait, or raise an exception to give up."""
    check = PageCheck(executor, reading.page, reading.notation)
    evidence, done = Evidence([], [{} for _ in reading.steps], check.failures), 0
    for end in _batches(reading) if watch else [len(reading.steps)]:
        results = check.decide(reading.steps[:end])
        evidence.results += results[done:]
        if watch:
            watch(evidence, done)
        evidence.results = check.advised(reading.steps, results)
        _compare(executor, reading, modules, version, evidence, done)
        done = end
        if watch:
            watch(evidence, done)
    return evidence


def _batches(reading: Reading) -> Iterator[int]:
    """Where each ends. None cuts a formula, a derivation or a pitfall in two."""
    wholes = [{step.formula, step.result.label, step.pitfall} - {None} for step in reading.steps]
    ends = {whole: end for end, own in enumerate(wholes, 1) for whole in own}
    start = reach = 0
    for end, own in enumerate(wholes, 1):
        reach = max(reach, *(ends[whole] for whole in own))
        if end == len(wholes) or (end == reach and end - start >= STEPS_A_BATCH):
            yield (start := end)


def _compare(
    executor: InWorkers,
    reading: Reading,
    modules: Mapping[str, Module],
    version: str,
    evidence: Evidence,
    start: int,
) -> None:
    """The derivations from step `start` on, as far as there are results."""
    results, jobs = evidence.results, []
    for label, places in reading.outline.derivations().items():
        if not start <= places[0] < len(results):
            continue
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
