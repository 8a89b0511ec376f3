"""How far a run has come. Threads count, and whoever watches reads."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Progress:
    files: int = 0
    files_done: int = 0
    checks: int = 0  # the proofs and tests begun so far
    checks_done: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def count(self, name: str) -> None:
        with self._lock:
            setattr(self, name, getattr(self, name) + 1)

    def watch(self, check: Future[Any]) -> None:
        self.count("checks")
        check.add_done_callback(lambda _: self.count("checks_done"))

    def __str__(self) -> str:
        checks = f", {self.checks_done} of {self.checks} proofs and tests" if self.checks else ""
        return f"{self.files_done} of {self.files} files{checks}"
