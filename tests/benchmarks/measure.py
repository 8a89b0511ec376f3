"""Time and memory of a command, and a row of the table."""

import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
CHECK = [sys.executable, "-m", "derivations", "check"]


@dataclass(frozen=True)
class Row:
    work: str
    measured: float
    against: float
    at_most: float
    unit: str = "s"

    @property
    def met(self):
        return self.measured <= self.at_most * self.against

    def __str__(self):
        amounts = [f"{amount:.3g} {self.unit}" for amount in (self.measured, self.against)]
        ratio = f"{self.measured / self.against:.3g}"
        cells = [self.work, *amounts, ratio, f"≤ {self.at_most:g}", "yes" if self.met else "no"]
        return f"| {' | '.join(cells)} |"


def seconds(command):
    """A command that fails has not done the work, so it has no time."""
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def side_by_side(*commands, rounds):
    """The median of each. They take turns, so that a busy spell falls on all alike."""
    turns = [[seconds(command) for command in commands] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def seconds_and_megabytes(command):
    """The memory is the peak of the sum over the command and its workers."""
    peak, ended = 0, threading.Event()

    def watch():
        nonlocal peak
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                processes = psutil.Process().children(recursive=True)
                peak = max(peak, sum(process.memory_info().rss for process in processes))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        return seconds(command), peak / 1e6
    finally:
        ended.set()
        watcher.join()
