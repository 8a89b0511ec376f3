"""Checking a text, as the command would its file."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import asdict
from typing import Any

from derivations.checker import stages
from derivations.checker.check import Source, check_source
from derivations.checker.executor import Stopped
from derivations.checker.keys import job_key
from derivations.runtime.in_process import InProcess
from derivations.site.browser.calls import report

REMEMBERED_JOBS = 5000
_WHY = {"timeout": "it passed the limit of time", "crashed": "it ran out of memory"}
_finished: dict[str, Future[Any]] = {}  # so that after an edit only the changed steps take time


class _Watched(InProcess):
    """Names each job before it starts. The page stops a runaway, and asks again without it."""

    def __init__(self, stopped: Mapping[str, str]) -> None:
        super().__init__()
        self._stopped, self._begun, self._expected = stopped, 0, 0

    def submit(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        key: object = None,
        seconds: float | None = None,
    ) -> Future[Any]:
        name = "" if key is None else job_key(function, key)
        report(job=name, loaded=min(self._begun, self._expected), total=self._expected)
        self._begun += bool(name)
        if name in self._stopped:
            job: Future[Any] = Future()
            job.set_exception(Stopped(_WHY[self._stopped[name]]))
            return job
        job = _finished.get(name) or super().submit(function, *arguments)
        if name:
            _finished[name] = job
        elif function is stages.steps and not job.exception():
            self._expected += 2 * sum(bool(step.claim) for step in job.result())
        elif function is stages.questions and not job.exception():
            self._expected += len(job.result())
        return job


def check(
    text: str,
    file: str = "notes.md",
    notation: Sequence[Sequence[str]] = (),
    stopped: Mapping[str, str] | None = None,
    afresh: bool = False,
) -> Any:
    """`notation` holds the text and the name of each notation file.

    `stopped` tells how each runaway job ended. With `afresh`, no earlier result is used.
    """
    if afresh or len(_finished) > REMEMBERED_JOBS:
        _finished.clear()
    shared = [Source(*each) for each in notation]
    return asdict(check_source(_Watched(stopped or {}), Source(text, file), shared))


def warm_up() -> None:
    """Imports every stage, so that no reader's check spends its time limit on that."""
    check("<!-- given: $x > 0$ -->\n\n$$ \\log(x^2) = 2 \\log x $$")
    check("$$ x + x = 2x $$")
