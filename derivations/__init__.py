"""Line by Line: the formula the reader sees is the formula that is checked."""

from collections.abc import Iterable
from os import PathLike

from derivations.checker.evidence import Instance, Report, StepResult, Verdict

__all__ = ["Instance", "Report", "StepResult", "Verdict", "check", "check_text"]

_Path = str | PathLike[str]


def check(
    paths: _Path | Iterable[_Path],
    *,
    notation: _Path | Iterable[_Path] | None = None,
    cache: bool = True,
    jobs: int | None = None,
) -> Report:
    """Check Markdown files, notebooks and folders of them, as `derivations check` does.

    A file that cannot be read raises nothing: it is named in `Report.errors`.
    """
    from derivations.runtime.check_files import check_files
    from derivations.runtime.in_workers import InWorkers

    with InWorkers(cache, jobs) as executor:
        return check_files(executor, _several(paths), _several(notation or ()))


def check_text(text: str, notation: str | None = None) -> Report:
    """Check a page of Markdown, after the givens of `notation`, as `check` would their files.

    It starts no process or thread and writes no file, so it also runs in a browser.
    """
    from derivations.checker.check import Source, check_source
    from derivations.runtime.in_process import InProcess

    shared = [Source(notation, "<notation>")] if notation else []
    return check_source(InProcess(), Source(text, "<text>"), shared)


def _several(paths: _Path | Iterable[_Path]) -> Iterable[_Path]:
    return [paths] if isinstance(paths, str | PathLike) else paths
