"""Files and folders, to a report. A file that has not changed is answered from the cache."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from os import PathLike
from os.path import realpath

from derivations.checker.cache import digest
from derivations.checker.evidence import Report, StepResult, restore
from derivations.checker.pages.files import find_files, read_text
from derivations.checker.pages.model import UnreadableFile
from derivations.checker.runner import Runner

Paths = Iterable[str | PathLike[str]]
Source = tuple[str, str]  # a file's text, and its name


def check_files(
    runner: Runner,
    paths: Paths,
    notation: Paths = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    try:
        shared = [(read_text(file), file) for path in notation for file in find_files([path])]
        # A notation file is heard from only when something in it is amiss.
        steps = [
            step
            for at, source in enumerate(shared)
            for step in _check_source(runner, source, shared[:at])
            if step.severity != "ok"
        ]
    except UnreadableFile as error:
        return Report((), (str(error),))
    taken = {realpath(file) for _, file in shared}
    files = [file for file in find_files(paths) if realpath(file) not in taken]

    def check(file: str) -> list[StepResult] | UnreadableFile:
        try:
            return _check_source(runner, (read_text(file), file), shared)
        except UnreadableFile as error:
            return error

    errors = []
    # Enough pages are open to keep the workers fed, and no more.
    pages = ThreadPoolExecutor(2 * runner.jobs)
    try:
        progress(0, len(files))
        for done, outcome in enumerate(pages.map(check, files), 1):
            if isinstance(outcome, UnreadableFile):
                errors.append(str(outcome))
            else:
                steps += outcome
            progress(done, len(files))
    finally:
        pages.shutdown(wait=False, cancel_futures=True)
    return Report(tuple(steps), tuple(errors))


def _check_source(runner: Runner, source: Source, notation: list[Source]) -> list[StepResult]:
    key = digest("file", source, notation)
    known = runner.cache.get(key) if runner.cache else None
    if known is not None:
        return [restore(StepResult, step) for step in known]

    from derivations.checker.checking import PageCheck, read_page

    pages = [read_page(runner, *each) for each in (*notation, source)]
    check = PageCheck(runner, pages[-1], pages[:-1])
    results = check.results()
    if runner.cache and not check.failures:
        runner.cache.put(key, [asdict(step) for step in results])
    return results
