"""What the checker asks of whatever runs its stages, and how a job can fail."""

import os
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol

from derivations.checker.pages.model import UnreadableFile


class Executor(Protocol):
    page_seconds: float  # for a job that reads a whole page

    def submit(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        key: object = None,
        seconds: float | None = None,
    ) -> Future[Any]:
        """Call a module's function. The future may raise `JobFailed` or `UnreadableFile`.

        With a `key`, which must hold all that the result depends on besides the checker itself,
        the result may be remembered, and must be JSON data other than `None`.
        """

    def expect_claims(self) -> None:
        """A page is being read, so the prover and the sampler will soon be needed."""


class JobFailed(Exception):
    """The job gave no result, and the text says why."""


class Stopped(JobFailed):
    """It went past a limit."""


class Crashed(JobFailed):
    """It raised an exception, or its process died."""


def failure_of(error: BaseException) -> Exception:
    """What a future raises when its job raised `error`."""
    if isinstance(error, UnreadableFile):
        return error
    if isinstance(error, MemoryError):
        return Stopped("it ran out of memory")
    if isinstance(error, RecursionError):
        return Stopped("it is nested too deeply")
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return Crashed(f"{type(error).__name__} at {place}: {error}"[:500])
