"""Pages, to all that is wrong with them. What has not changed is answered from the cache."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from random import Random
from threading import Lock
from typing import Any

from derivations.checker.evidence import StepResult, restore
from derivations.checker.executor import JobFailed
from derivations.checker.keys import digest
from derivations.checker.pages.model import UnreadableFile
from derivations.gate import rules, stages, translations
from derivations.gate.chapters import KINDS, Chapters, Module
from derivations.gate.evidence import Evidence, Watcher, gather
from derivations.gate.excuses import FILE, read_excuses
from derivations.gate.outline import Outline
from derivations.gate.report import CheckedStep, Comparison, Failure, PageReport
from derivations.gate.stages import Reading
from derivations.runtime.files import find_files, read_text
from derivations.runtime.in_workers import InWorkers


class Gate:
    """One run: each file is read once, so make a new one to see edits. Close it when done.

    Files are named by their paths from `root`. Without `chapters`, only verdicts are asked for.
    `sources` has the only pages to check, by their paths in `docs`, each with its text.
    An `executor` that is lent stays open, for the next run.
    """

    def __init__(
        self,
        root: Path,
        docs: Path,
        chapters: str | None = None,
        notation: Sequence[Path] = (),
        sources: Mapping[str, str] | None = None,
        executor: InWorkers | None = None,
    ) -> None:
        self.root, self.docs, self.sources = root, docs, sources
        self._texts = {self.name(docs / path): text for path, text in (sources or {}).items()}
        self.chapters = Chapters(chapters) if chapters else None
        self._notation = [self.name(Path(file)) for p in notation for file in find_files([p])]
        self._executor, self._is_lent = executor or InWorkers(), bool(executor)
        self._threads = ThreadPoolExecutor(2 * self._executor.jobs)
        self._known: dict[object, Future[Any]] = {}
        self._lock = Lock()
        self._version = digest([f.read_bytes() for f in sorted(Path(__file__).parent.glob("*.py"))])

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if not self._is_lent:
            self._executor.close()

    def name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    @cached_property
    def files(self) -> list[str]:
        if self.sources is not None:
            return sorted(self._texts)
        return [self.name(Path(file)) for file in find_files([self.docs])]

    def prepare_outlines(self, is_shared: bool = False) -> None:
        """Start on several pages at once, to keep every core busy.

        Processes that share the work each go in another order, and find the rest in the cache.
        """
        for file in Random().sample(self.files, len(self.files)) if is_shared else self.files:
            self._threads.submit(self.outline, file)

    def prepare_steps(self, files: Iterable[str]) -> None:
        for file in files:
            # Not in a thread: Python 3.11's `ast.parse` may fail if two threads are in it, and
            # pytest calls it on this one.
            self._modules(self.outline(file).chapter)
            self._threads.submit(self.steps, file)

    def outline(self, file: str) -> Outline:
        return self._once(self._outline, file)

    def steps(self, file: str) -> tuple[CheckedStep, ...]:
        return self._once(self._steps, file)

    def page_failures(self, file: str) -> list[Failure]:
        """Those that belong to no single step."""
        outline = self.outline(file)
        failures = list(outline.failures)
        if self.chapters and outline.is_read:
            original = translations.original_of(file)
            if original == file:
                failures += rules.chapter_failures(outline, self._modules(outline.chapter))
            elif original not in self.files:
                failures.append(Failure(file, 1, f"it translates {original}, which is missing"))
            failures += self._translation_failures(outline)
        return failures

    def site_failures(self) -> list[Failure]:
        """Those that belong to no single page."""
        docs = self.name(self.docs)
        outlines = [self.outline(file) for file in self.files]
        failures = []
        may_be_empty = self.sources is not None and not self.chapters  # a site that is just begun
        if not may_be_empty and not any(step.is_claim for o in outlines for step in o.steps):
            failures.append(Failure(docs, 1, "no step was found, so nothing was checked"))
        if self.chapters:
            originals = [o for o in outlines if translations.original_of(o.file) == o.file]
            failures += rules.site_failures(originals, self.chapters.names(), docs)
            failures += rules.excuse_failures(originals, self._excuses, f"{docs}/{FILE}")
        return failures

    def page_report(self, file: str, steps: tuple[CheckedStep, ...] | None = None) -> PageReport:
        """`steps` are from `watched_steps`, or from a run with the same texts."""
        outline, steps = self.outline(file), self.steps(file) if steps is None else steps
        failures = (*rules.step_failures(file, steps), *self.page_failures(file))
        return PageReport(file, outline.chapter, steps, outline.restatements, failures)

    def watched_steps(
        self, file: str, show: Callable[[tuple[CheckedStep, ...]], None]
    ) -> tuple[CheckedStep, ...]:
        """`show` gets the first steps, again and again. A wrong one waits for nothing more."""

        def watch(evidence: Evidence, whole: int) -> None:
            early = (
                CheckedStep(result, is_pending=True)
                if result.severity == "ok"
                else rules.checked(result, {}, {}, None)
                for result in evidence.results[whole:]
            )
            show((*self._checked(file, evidence)[:whole], *early))

        return self._steps(file, watch)

    def shared_texts(self, file: str) -> dict[Path, str]:
        """The notation and the code that the page's steps depend on, as this run read them."""
        outline = self.outline(file)
        modules = [m for m in self._modules(outline.chapter).values() if isinstance(m, Module)]
        texts = {Path(source.file): source.text for each in modules for source in each.sources}
        notation = [name for name in self._notation if outline.is_read and name not in self._texts]
        return texts | {self.root / name: self._source(name)[0] for name in notation}

    def _once(self, work: Callable[..., Any], *arguments: Any) -> Any:
        mine: Future[Any] = Future()
        with self._lock:
            answer = self._known.setdefault((work, arguments), mine)
        if answer is mine:
            try:
                mine.set_result(work(*arguments))
            except BaseException as error:
                mine.set_exception(error)
        return answer.result()

    def _source(self, file: str) -> tuple[str, str]:
        is_given = file in self._texts
        return self._texts[file] if is_given else self._once(read_text, self.root / file), file

    def _input(self, file: str) -> tuple[object, ...]:
        """All that the reading of a page depends on."""
        shared = self._notation[: [*self._notation, file].index(file)]
        return self._source(file), tuple(map(self._source, shared)), bool(self.chapters)

    def _read(self, file: str) -> Reading:
        seconds = self._executor.page_seconds
        job = self._executor.submit(stages.read, *self._input(file), seconds=seconds)
        self._executor.expect_claims()
        try:
            return job.result()
        except JobFailed as failure:
            raise UnreadableFile(f"{file}: it could not be read: {failure}") from None

    def _outline(self, file: str) -> Outline:
        assert self._executor.cache
        try:
            key = digest("outline", self._version, self._input(file))
            if known := self._executor.cache.get(key):
                return Outline.restore(known)
            outline = self._once(self._read, file).outline
        except UnreadableFile as error:
            return Outline(file, failures=(Failure(file, 1, str(error)),), is_read=False)
        self._executor.cache.put(key, asdict(outline))
        return outline

    def _steps(self, file: str, watch: Watcher | None = None) -> tuple[CheckedStep, ...]:
        return self._checked(file, self._evidence(file, watch)) if self.outline(file).steps else ()

    def _checked(self, file: str, evidence: Evidence) -> tuple[CheckedStep, ...]:
        modules = self._modules(self.outline(file).chapter)
        excuses = self._excuses if self.chapters else None
        return tuple(
            rules.checked(result, comparisons, modules, excuses)
            for result, comparisons in zip(evidence.results, evidence.comparisons, strict=False)
        )

    def _evidence(self, file: str, watch: Watcher | None) -> Evidence:
        assert self._executor.cache
        found = self._modules(self.outline(file).chapter)
        modules = {kind: each for kind, each in found.items() if isinstance(each, Module)}
        contents = [module.content for module in modules.values()]
        key = digest("evidence", self._version, self._input(file), contents)
        if known := self._executor.cache.get(key):
            return Evidence(
                [restore(StepResult, result) for result in known["results"]],
                [{k: Comparison(**v) for k, v in step.items()} for step in known["comparisons"]],
            )
        reading = self._once(self._read, file)
        evidence = gather(self._executor, reading, modules, self._version, watch)
        if not evidence.failures:
            self._executor.cache.put(key, asdict(evidence))
        return evidence

    def _modules(self, chapter: str | None) -> dict[str, Module | UnreadableFile]:
        kinds = KINDS if self.chapters and chapter else ()
        return {kind: self._once(self._module, chapter, kind) for kind in kinds}

    def _module(self, chapter: str, kind: str) -> Module | UnreadableFile:
        assert self.chapters
        try:
            return self.chapters.module(chapter, kind)
        except UnreadableFile as error:
            return error

    @cached_property
    def _excuses(self) -> dict[str, str] | UnreadableFile:
        try:
            return read_excuses(self.docs)
        except UnreadableFile as error:
            return error

    def _translation_failures(self, outline: Outline) -> Iterator[Failure]:
        for file in translations.translations_of(outline.file, self.files):
            if file in self.files:
                yield from translations.differences(outline, self.outline(file))
            else:
                yield Failure(outline.file, 1, f"its translation {file} is missing")
