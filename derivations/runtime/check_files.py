"""Files and folders, to a report. A file that has not changed is answered from the cache."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from os import PathLike
from os.path import realpath

from derivations.checker import stages
from derivations.checker.advice.advise import guesses_in
from derivations.checker.check import PageCheck, Source, amiss_in_notation, read_page
from derivations.checker.evidence import Report, StepResult, restore
from derivations.checker.keys import digest
from derivations.checker.pages.model import UnreadableFile
from derivations.runtime.files import find_files, read_text
from derivations.runtime.in_workers import InWorkers
from derivations.runtime.progress import Progress

Paths = Iterable[str | PathLike[str]]


def check_files(
    executor: InWorkers,
    paths: Paths,
    notation: Paths = (),
    progress: Progress | None = None,
    examples: bool = True,
) -> Report:
    progress = progress or Progress()
    results = partial(_results, executor, progress, examples)
    try:
        shared = [Source(read_text(file), file) for path in notation for file in find_files([path])]
        steps = amiss_in_notation(results, shared)
    except UnreadableFile as error:
        return Report((), (str(error),))
    taken = {realpath(source.file) for source in shared}
    files = [file for file in find_files(paths) if realpath(file) not in taken]

    def check(file: str) -> list[StepResult] | UnreadableFile:
        try:
            return results(Source(read_text(file), file), shared)
        except UnreadableFile as error:
            return error
        finally:
            progress.count("files_done")

    errors = []
    # Enough pages are open to keep the workers fed, and no more.
    pages = ThreadPoolExecutor(2 * executor.jobs)
    try:
        progress.files = len(files)
        for outcome in pages.map(check, files):
            if isinstance(outcome, UnreadableFile):
                errors.append(str(outcome))
            else:
                steps += outcome
    finally:
        pages.shutdown(wait=False, cancel_futures=True)
    return Report(tuple(steps), tuple(errors))


def draft_declarations(executor: InWorkers, paths: Paths) -> tuple[dict[str, str], list[str]]:
    """The draft, and an error for each file that could not be read. May raise `JobFailed`."""
    pages, errors, files = [], [], find_files(paths)
    guesses = guesses_in(check_files(executor, files, examples=False).steps)
    for file in files:
        try:
            pages.append(read_page(executor, Source(read_text(file), file)))
        except UnreadableFile as error:
            errors.append(str(error))
    seconds = executor.page_seconds * max(len(pages), 1)
    return executor.submit(stages.draft, pages, guesses, seconds=seconds).result(), errors


def _results(
    executor: InWorkers,
    progress: Progress,
    examples: bool,
    source: Source,
    notation: Sequence[Source],
) -> list[StepResult]:
    cache, keys = executor.cache, [digest("file", source, notation, e) for e in (examples, True)]
    for known in map(cache.get, keys) if cache else ():  # examples do no harm where none is needed
        if known is not None:
            return [restore(StepResult, step) for step in known]
    check = PageCheck.of(executor, source, notation)
    check.watch, check.examples = progress.watch, examples
    results = check.results()
    if cache and not check.failures:
        cache.put(keys[0], [asdict(step) for step in results])
    return results
