"""The jobs that wait for a worker, in one lane for each page.

Neighbouring steps share points and values that a worker remembers, so it keeps to its lane.
"""

from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, NamedTuple

Job = Callable[..., Any]


class Waiting(NamedTuple):
    result: Future[Any]
    function: Job
    arguments: tuple[Any, ...]
    seconds: float


class Lanes:
    def __init__(self) -> None:
        self._jobs: dict[Hashable, deque[Waiting]] = {}  # none is empty; the oldest comes first
        self._kept_to: dict[Hashable, Hashable] = {}

    def add(self, lane: Hashable, job: Waiting) -> None:
        self._jobs.setdefault(lane, deque()).append(job)

    def take(self, worker: Hashable) -> Waiting:
        """From its own lane, or else from one that is nobody's, or else from the oldest."""
        lane, others = self._kept_to.pop(worker, None), set(self._kept_to.values())
        if lane not in self._jobs or (lane in others and not others.issuperset(self._jobs)):
            lane = min(self._jobs, key=others.__contains__)
        self._kept_to[worker] = lane
        job = self._jobs[lane].popleft()
        if not self._jobs[lane]:
            del self._jobs[lane]
        return job

    def leave(self, worker: Hashable) -> None:
        self._kept_to.pop(worker, None)

    def drain(self) -> list[Waiting]:
        lanes, self._jobs = self._jobs, {}
        return [job for jobs in lanes.values() for job in jobs]
