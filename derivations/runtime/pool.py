"""Worker processes, stopped from outside when a job takes too much time or memory.

They are plain subprocesses: unlike `multiprocessing`, that never imports the caller's script
again, and behaves alike on every system.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from derivations.checker.executor import Crashed, Stopped
from derivations.runtime import limits
from derivations.runtime.lanes import Job, Lanes, Waiting

POLL_SECONDS = 0.03
# A worker costs the import of SymPy, so a second one must have enough to do.
JOBS_PER_WORKER = 32
PATIENCE_SECONDS = 2.0
# Time is the processor's, so that a busy machine changes no verdict. The clock ends only a sleeper.
CLOCK_FACTOR = 30
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Worker:
    def __init__(self) -> None:
        # -P keeps the current folder, where the notes may be, off the path of imports.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "derivations.runtime.worker_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **ENVIRONMENT, "PYTHONPATH": _import_path()},
        )
        self._reader = ThreadPoolExecutor(1)
        self._process: Any = None
        self.usable = True

    def run(self, function: Job, arguments: tuple[Any, ...], seconds: float) -> Any:
        import psutil

        request = pickle.dumps(pickle.dumps((function, arguments)))
        assert self._child.stdin and self._child.stdout
        self.usable = False
        try:
            # In a virtual environment on Windows, the child is only the worker's launcher.
            self._process = self._process or psutil.Process(pickle.load(self._child.stdout))
            self._child.stdin.write(request)
            self._child.stdin.flush()
            reply = self._await(self._reader.submit(pickle.load, self._child.stdout), seconds)
            # What earlier jobs left behind must not count against a later one.
            self.usable = self._process.memory_info().rss < limits.MEMORY_BYTES / 2
        except (EOFError, OSError, ValueError, pickle.UnpicklingError, psutil.Error):
            raise Crashed("its process died") from None
        value, failure = pickle.loads(reply)
        if failure:
            raise failure
        return value

    def _await(self, reply: Future[bytes], seconds: float) -> bytes:
        budget = sum(self._process.cpu_times()[:2]) + seconds
        deadline = time.monotonic() + CLOCK_FACTOR * seconds
        while True:
            with suppress(TimeoutError):
                return reply.result(POLL_SECONDS)
            if self._process.memory_info().rss > limits.MEMORY_BYTES:
                raise Stopped(f"it passed the limit of {limits.MEMORY_BYTES // 10**6} MB of memory")
            if sum(self._process.cpu_times()[:2]) > budget or time.monotonic() > deadline:
                raise Stopped(f"it passed the limit of {seconds:g} seconds")

    def kill(self) -> None:
        self._child.kill()  # a launcher takes its worker with it

    def close(self) -> None:
        self.kill()
        self._reader.shutdown()
        with suppress(OSError):
            self._child.__exit__(None, None, None)


def _import_path() -> str:
    return os.pathsep.join(folder for folder in sys.path if folder)


class Pool:
    """Starts none until there is a job, and more only as jobs pile up."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._changed = threading.Condition()
        self._all: set[Worker] = set()
        self._idle: list[Worker] = []
        self._lanes = Lanes()
        self._unfinished = 0
        self._closed = False
        self._has_spare_core = count > 1

    def submit(self, function: Job, arguments: tuple[Any, ...], seconds: float) -> Future[Any]:
        job = Waiting(Future(), function, arguments, seconds)
        with self._changed:
            self._threads.submit(self._turn)
            self._lanes.add(threading.get_ident(), job)
            self._unfinished += 1
            self._changed.notify_all()
        return job.result

    def prepare(self, function: Job) -> None:
        """Once, on a spare core: call `function` in a worker of its own, ahead of its jobs."""
        with self._changed:
            if not self._has_spare_core or self._closed:
                return
            self._has_spare_core = False
            self._unfinished += 1
            self._threads.submit(self._turn, Waiting(Future(), function, (), limits.SECONDS))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            for worker in self._all:
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for job in self._lanes.drain():
            job.result.cancel()
        while self._all:
            self._all.pop().close()

    def _turn(self, urgent: Waiting | None = None) -> None:
        """Run one job. Which one is chosen only when a worker is free for it."""
        try:
            worker = self._take(at_once=bool(urgent))
        except Exception as error:
            worker, failure = None, error
        with self._changed:
            job = urgent or self._lanes.take(worker)
        settle = None
        try:
            if job.result.set_running_or_notify_cancel():
                if worker is None:
                    raise failure
                value = worker.run(job.function, job.arguments, job.seconds)
                settle = partial(job.result.set_result, value)
        except BaseException as error:
            settle = partial(job.result.set_exception, error)
        self._give_back(worker)
        if settle:
            settle()

    def _give_back(self, worker: Worker | None) -> None:
        with self._changed:
            self._unfinished -= 1
            if worker and worker.usable:
                self._idle.append(worker)
            elif worker:
                self._all.remove(worker)
                self._lanes.leave(worker)
                worker.close()
            self._changed.notify_all()

    def _take(self, at_once: bool) -> Worker:
        def ready() -> bool:
            worth_another = self._unfinished > JOBS_PER_WORKER * len(self._all)
            return bool(at_once or self._closed or self._idle or worth_another)

        with self._changed:
            self._changed.wait_for(ready, PATIENCE_SECONDS)
            if self._closed:
                raise Stopped("the run was ended")
            worker = self._idle.pop() if self._idle else Worker()
            self._all.add(worker)
            return worker
