"""The gate as pytest items: one for each step, one for each page, and one for the whole folder."""

import json
import pickle
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from derivations.gate.gate import Gate
from derivations.gate.report import Failure, GateReport
from derivations.runtime.files import FOREIGN_FOLDERS, SUFFIXES


class Rejected(Exception):
    """Its text is the whole report of an item."""


@dataclass(eq=False)
class GatePlugin:
    root: Path
    docs: Path
    chapters: str | None
    notation: Sequence[Path]
    report_file: Path | None
    sources_file: Path | None = None
    progress_file: Path | None = None
    passed: set[str] = field(default_factory=set)
    started: bool = False
    _done: int = 0

    @cached_property
    def gate(self) -> Gate:
        sources = json.loads(self.sources_file.read_bytes()) if self.sources_file else None
        return Gate(self.root, self.docs, self.chapters, self.notation, sources)

    def pytest_collection(self, session: pytest.Session) -> None:
        asked = (session.config.invocation_params.dir / arg for arg in session.config.args)
        if any(self.docs.is_relative_to(path) for path in asked):
            self.gate.prepare_outlines(is_shared=hasattr(session.config, "workerinput"))  # xdist

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> Any:
        return Folder.from_parent(parent, path=path) if path == self.docs else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Any:
        if file_path.suffix.lower() not in SUFFIXES or not file_path.is_relative_to(self.docs):
            return None
        parts = file_path.relative_to(self.docs).parts
        is_foreign = any(part[0] == "." or part in FOREIGN_FOLDERS for part in parts)
        if self.gate.sources is not None:
            is_foreign = "/".join(parts) not in self.gate.sources
        if is_foreign and not parent.session.isinitpath(file_path):
            return None
        return PageFile.from_parent(parent, path=file_path)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if self.progress_file and isinstance(collector, PageFile):
            self._tell("Reading page", len(self.gate.files))

    def pytest_collection_finish(self) -> None:
        self._done = 0

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if self.progress_file and isinstance(item, StepItem):
            self._tell("Checking step", self._due)
        # Not sooner: other tests may change the process under the threads.
        if isinstance(item, GateItem) and not self.started:
            self.started = True
            files = [each.file for each in item.session.items if isinstance(each, StepItem)]
            self.gate.prepare_steps(dict.fromkeys(files))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, GateItem):
            if report.skipped:
                report.outcome, report.longrepr = "failed", "a step may not be skipped"
                vars(report).pop("wasxfail", None)
            if report.when == "call" and report.passed:
                self.passed.add(item.nodeid)
        return report

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.report_file:
            self.report_file.write_bytes(pickle.dumps(self._report(session)))

    def pytest_unconfigure(self) -> None:
        if "gate" in vars(self):
            self.gate.close()

    @cached_property
    def _due(self) -> int:
        gate = self.gate
        return sum(step.is_claim for file in gate.files for step in gate.outline(file).steps)

    def _tell(self, work: str, total: int) -> None:
        assert self.progress_file
        self._done += 1
        with self.progress_file.open("a", encoding="utf-8") as progress:
            print(f"{work} {self._done} of {total}", file=progress)

    def _report(self, session: pytest.Session) -> GateReport:
        gate = self.gate
        pages = {
            (self.root / file).relative_to(self.docs).as_posix(): gate.page_report(file)
            for file in gate.files
        }
        failures = [failure for page in pages.values() for failure in page.failures]
        failures += gate.site_failures()
        done = sum(isinstance(i, StepItem) and i.nodeid in self.passed for i in session.items)
        if not failures and (done != self._due or session.testsfailed):
            message = f"only {done} of the {self._due} steps passed as pytest items"
            failures.append(Failure(gate.name(self.docs), 1, message))
        return GateReport(pages, tuple(failures))


PLUGIN = pytest.StashKey[GatePlugin]()


class Folder(pytest.Dir):  # type: ignore[misc]  # final, but no hook adds an item to a folder
    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        yield from super().collect()
        yield SiteItem.from_parent(self, name="whole-folder")


class PageFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        gate = self.config.stash[PLUGIN].gate
        outline = gate.outline(gate.name(self.path))
        for at, step in enumerate(outline.steps):
            if step.is_claim:
                name = step.id.removeprefix(f"{outline.file}:")
                yield StepItem.from_parent(self, name=name, at=at, line=step.line)
        if gate.chapters or outline.failures:
            yield PageItem.from_parent(self, name="whole-page")


class GateItem(pytest.Item):
    def __init__(self, *, at: int = 0, line: int = 1, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.at, self.line = at, line

    @property
    def gate(self) -> Gate:
        return self.config.stash[PLUGIN].gate

    @cached_property
    def file(self) -> str:
        return self.gate.name(self.path)

    def complaints(self) -> Sequence[object]:
        raise NotImplementedError

    def runtest(self) -> None:
        from derivations.reports.findings import harmless

        if complaints := self.complaints():
            lines = "\n".join(map(str, complaints)).split("\n")
            raise Rejected("\n".join(map(harmless, lines)))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, Rejected):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name


class StepItem(GateItem):
    def complaints(self) -> Sequence[object]:
        step = self.gate.steps(self.file)[self.at]
        if not step.failures:
            return []
        from derivations.reports.text import describe

        result = step.result
        others = [text for text in step.failures if not text.startswith(f"{result.verdict}: ")]
        if result.verdict == "tested" or len(others) == len(step.failures):
            return [Failure(self.file, result.line, text) for text in step.failures]
        return [describe(result), *(Failure(self.file, result.line, text) for text in others)]


class PageItem(GateItem):
    def complaints(self) -> Sequence[object]:
        return self.gate.page_failures(self.file)


class SiteItem(GateItem):
    def complaints(self) -> Sequence[object]:
        return self.gate.site_failures()
