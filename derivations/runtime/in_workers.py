"""Jobs in stoppable workers, behind the cache."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Self

from derivations.checker import stages
from derivations.checker.keys import job_key
from derivations.runtime import limits
from derivations.runtime.cache import Cache, default_folder
from derivations.runtime.pool import Pool, core_count

REMEMBERED_JOBS = 2000


class InWorkers:
    """Use it in a `with` statement, which ends its workers. Threads may share it."""

    def __init__(self, cache: bool = True, jobs: int | None = None) -> None:
        self.jobs = jobs or core_count()
        self.page_seconds = limits.PAGE_SECONDS
        self.cache = Cache(default_folder()) if cache else None
        self._pool = Pool(self.jobs)
        self._recent: dict[str, Future[Any]] = {}  # so a translation waits for its original
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    def expect_claims(self) -> None:
        """Reading a page takes about as long as another core takes to import SymPy."""
        self._pool.prepare(stages.import_deciders)

    def submit(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        key: object = None,
        seconds: float | None = None,
    ) -> Future[Any]:
        """A result with a `key` is cached. A failure never is."""
        start = partial(self._pool.submit, function, arguments, seconds or limits.SECONDS)
        if key is None:
            return start()
        name = job_key(function, key)
        with self._lock:
            if name not in self._recent:
                if len(self._recent) >= REMEMBERED_JOBS:
                    del self._recent[next(iter(self._recent))]
                known = self.cache.get(name) if self.cache else None
                if known is None:
                    self._recent[name] = start()
                    self._recent[name].add_done_callback(partial(self._keep, name))
                else:
                    self._recent[name] = Future()
                    self._recent[name].set_result(known)
            return self._recent[name]

    def _keep(self, name: str, job: Future[Any]) -> None:
        if self.cache and not job.cancelled() and not job.exception():
            self.cache.put(name, job.result())
