"""Slow work that a preview does not wait for: drawing figures, and running notebooks."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

Result = TypeVar("Result")
AT_A_TIME = 2


class Errands:
    def __init__(self) -> None:
        self.finished = 0
        self._latest: dict[Hashable, tuple[object, Future[Any]]] = {}
        self._slots = threading.Semaphore(AT_A_TIME)

    def result(self, name: Hashable, content: object, work: Callable[[], Result]) -> Result | None:
        """What `work` gave or raised for this `content`, or `None` while it is under way.

        Work that gives `None` is done again.
        """
        if name not in self._latest or self._latest[name][0] != content:
            self._latest[name] = content, Future()
            arguments = name, self._latest[name][1], work
            threading.Thread(target=self._run, args=arguments, daemon=True).start()
        job = self._latest[name][1]
        if not job.done():
            return None
        if job.result() is None:
            del self._latest[name]
            return self.result(name, content, work)
        return job.result()

    def _run(self, name: Hashable, job: Future[Any], work: Callable[[], object]) -> None:
        with self._slots:
            if self._latest.get(name, (None, None))[1] is job:
                try:
                    job.set_result(work())
                except Exception as error:
                    job.set_exception(error)
                self.finished += 1
