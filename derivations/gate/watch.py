"""The gate for a preview: it checks behind the pages, the open one first, in workers kept warm.

It decides nothing about publishing. That takes `launch.run_gate`.
"""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from derivations.checker import stages
from derivations.checker.pages.model import UnreadableFile
from derivations.gate import rules
from derivations.gate.chapters import Chapters
from derivations.gate.excuses import FILE
from derivations.gate.gate import Gate
from derivations.gate.launch import SECONDS_BETWEEN_NEWS
from derivations.gate.report import CheckedStep, Failure, GateReport, PageReport
from derivations.reports.findings import counted
from derivations.runtime.files import read_text
from derivations.runtime.in_workers import InWorkers

SECONDS_FOR_A_BROWSER = 1  # to ask for its page, before more workers start and slow that down


class _Superseded(Exception):
    """Nobody wants the rest of this check."""


@dataclass(eq=False)
class _Round:
    """The checks of one state of the files. No result ever moves to a text that it is not of."""

    texts: Mapping[str, str]
    shared: dict[str, str | None]  # notation and code, by file; `None` if it cannot be read
    pages: dict[str, PageReport]
    queue: deque[str]
    front: Gate  # for the pages that are open
    back: Gate
    done: set[str] = field(default_factory=set)
    wanted: list[str] = field(default_factory=list)  # open and not done, the latest last
    failures: tuple[Failure, ...] = ()  # of no single page
    is_void: bool = False  # a shared file changed under it


class Watch:
    """`tell` hears of progress, and of each failure when it is new. Close it when done."""

    def __init__(
        self,
        docs: Path,
        chapters: str | None,
        notation: Sequence[Path],
        tell: Callable[[str | Failure], None],
    ) -> None:
        self.settings = docs, chapters, notation
        self._tell, self._told_at = tell, time.monotonic()
        self._told: dict[str, tuple[Failure, ...]] = {}
        if chapters and str(docs.parent) not in sys.path:
            sys.path.append(str(docs.parent))
        # Two sets of workers, so that an edit never queues behind the rest of the site.
        self._front, self._back = InWorkers(), InWorkers()
        self._front.submit(stages.import_deciders)
        self._changed = threading.Condition()
        self._round: _Round | None = None
        self._is_closed = False
        for _ in range(self._back.jobs):
            threading.Thread(target=self._check_the_rest, daemon=True).start()

    def close(self) -> None:
        with self._changed:
            self._is_closed, self._round = True, None
            self._changed.notify_all()
        self._front.close()
        self._back.close()

    def look(
        self, texts: Mapping[str, str], open_page: str = ""
    ) -> tuple[GateReport, Mapping[str, str | None]]:
        """What is known by now of `texts`, and the notation and code that it holds for.

        Those are read anew. What is not known yet is pending, and its check is under way.
        """
        with self._changed:
            last = self._round
            shared = {file: _text_of(file) for file in self._shared_files(last)}
            is_alike = bool(last and not last.is_void and last.shared == shared)
            now = last if last and is_alike and last.texts == texts else None
            now = self._round = now or self._begin(texts, shared, last if is_alike else None)
            if open_page in texts and open_page not in now.done:
                if open_page in now.wanted:
                    now.wanted.remove(open_page)
                else:
                    check = partial(self._check, now, now.front, open_page)
                    threading.Thread(target=check, daemon=True).start()
                now.wanted.append(open_page)
            self._changed.notify_all()
            return _report(now), shared

    def await_open_pages(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not (self._round and self._round.wanted), seconds)

    def _shared_files(self, last: _Round | None) -> Iterable[str]:
        docs, chapters, notation = self.settings
        files = list(notation)
        if chapters:
            folder = Chapters(chapters).folder
            files += [docs / FILE, *(folder.rglob("*.py") if folder else ())]
        return {*map(os.path.abspath, files), *(last.shared if last else ())}

    def _begin(
        self, texts: Mapping[str, str], shared: dict[str, str | None], last: _Round | None
    ) -> _Round:
        """`last` had the same notation and code, so its results hold for an unchanged text."""
        docs, chapters, notation = self.settings
        front, back = (
            Gate(docs.parent, docs, chapters, notation, texts, executor)
            for executor in (self._front, self._back)
        )
        kept = {p: last.pages[p] for p in texts if last and last.texts.get(p) == texts[p]}
        pages = {p: kept.get(p) or PageReport(back.name(docs / p), is_pending=True) for p in texts}
        self._told_at = time.monotonic()
        queue = deque(sorted(texts, key=lambda path: path in kept))
        return _Round(texts, dict(shared), pages, queue, front, back)

    def _check_the_rest(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_closed or self._round)
        time.sleep(SECONDS_FOR_A_BROWSER)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_closed or self._round and self._round.queue)
                if self._is_closed or not (now := self._round):
                    return
                path = now.queue.popleft()
            self._check(now, now.back, path)

    def _check(self, now: _Round, gate: Gate, path: str) -> None:
        known = now.pages[path]

        def show(steps: tuple[CheckedStep, ...]) -> None:
            failures = tuple(rules.step_failures(known.file, steps))
            if len(steps) >= len(now.pages[path].steps):  # it may be going over old ground
                self._record(now, gate, path, replace(known, steps=steps, failures=failures))
            self._await_turn(now, gate, path)

        try:
            self._await_turn(now, gate, path)
            steps = gate.watched_steps(known.file, show) if known.is_pending else known.steps
            report = gate.page_report(known.file, steps)
            report = replace(report, is_pending=not gate.outline(known.file).is_read)
            self._record(now, gate, path, report)
        except _Superseded:
            return
        except Exception as error:  # a thread has nobody to raise it to
            failure = Failure(known.file, 1, f"it could not be checked: {error}")
            report = PageReport(known.file, failures=(failure,), is_pending=True)
        if self._finish(now, path, report):
            self._conclude(now)

    def _await_turn(self, now: _Round, gate: Gate, path: str) -> None:
        is_front = gate is now.front
        with self._changed:
            while True:
                is_taken = path in now.done or (not is_front and path in now.wanted)
                if now is not self._round or now.is_void or is_taken:
                    raise _Superseded
                if now.wanted[-1:] == [path] * is_front:
                    return
                self._changed.wait()

    def _record(self, now: _Round, gate: Gate, path: str, report: PageReport) -> None:
        """A gate reads a file when it needs it, which may be after another save."""
        read = gate.shared_texts(report.file)
        with self._changed:
            for file, text in read.items():
                now.is_void |= now.shared.setdefault(os.path.abspath(file), text) != text
            if now.is_void or path in now.done:
                raise _Superseded
            now.pages[path] = report

    def _finish(self, now: _Round, path: str, report: PageReport) -> bool:
        """Whether it was the last page."""
        with self._changed:
            if now is not self._round or path in now.done:
                return False
            now.pages[path] = report
            now.done.add(path)
            now.wanted = [each for each in now.wanted if each != path]
            self._changed.notify_all()
            self._tell_failures(path, report.failures)
            if time.monotonic() > self._told_at + SECONDS_BETWEEN_NEWS:
                self._told_at = time.monotonic()
                self._tell(f"Checked {len(now.done)} of {counted(len(now.texts), 'page')}")
            return len(now.done) == len(now.texts)

    def _conclude(self, now: _Round) -> None:
        try:
            failures = tuple(now.back.site_failures())
        except Exception as error:
            failures = (Failure(now.back.docs.name, 1, f"it could not be checked: {error}"),)
        with self._changed:
            if now is self._round:
                now.failures = failures
                self._tell_failures("", failures)
                count = len(_report(now).failures)
                outcome = counted(count, "failure") if count else "every step holds"
                self._tell(f"Checked {counted(len(now.texts), 'page')}: {outcome}")

    def _tell_failures(self, place: str, failures: tuple[Failure, ...]) -> None:
        for failure in failures:
            if failure not in self._told.get(place, ()):
                self._tell(failure)
        self._told[place] = failures


def _report(now: _Round) -> GateReport:
    failures = (failure for page in now.pages.values() for failure in page.failures)
    return GateReport(dict(now.pages), (*failures, *now.failures))


def _text_of(file: str) -> str | None:
    try:
        return read_text(file)
    except UnreadableFile:
        return None
