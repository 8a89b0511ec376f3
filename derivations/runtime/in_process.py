"""Jobs run at once by their caller, with no process, thread or file: so in a browser too."""

import math
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from derivations.checker.executor import failure_of
from derivations.checker.keys import job_key

# Enough for the deepest formula that the reader accepts, and safe on the caller's own stack.
RECURSION_DEPTH = 3000


class InProcess:
    """Nothing can stop a job from outside, so each stage is bounded by the work that it counts."""

    page_seconds = math.inf

    def __init__(self) -> None:
        self._known: dict[str, Future[Any]] = {}

    def submit(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        key: object = None,
        seconds: float | None = None,
    ) -> Future[Any]:
        if key is None:
            return _finished(function, arguments)
        name = job_key(function, key)
        if name not in self._known:
            self._known[name] = _finished(function, arguments)
        return self._known[name]

    def expect_claims(self) -> None:
        """There is no other core to get ready."""


def _finished(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Future[Any]:
    job: Future[Any] = Future()
    callers_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(callers_limit, RECURSION_DEPTH))
    try:
        with warnings.catch_warnings(action="ignore"):
            job.set_result(function(*arguments))
    except Exception as error:
        job.set_exception(failure_of(error))
    finally:
        sys.setrecursionlimit(callers_limit)
    return job
