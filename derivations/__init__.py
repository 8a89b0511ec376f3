"""Line by Line: the formula the reader sees is the formula that is checked."""

from collections.abc import Iterable
from os import PathLike

from derivations.checker.evidence import Instance, Report, StepResult, Verdict

__all__ = ["Instance", "Report", "StepResult", "Verdict", "check"]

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
    from derivations.checker.run import check_files
    from derivations.checker.runner import Runner

    with Runner(cache, jobs) as runner:
        return check_files(runner, _several(paths), _several(notation or ()))


def _several(paths: _Path | Iterable[_Path]) -> Iterable[_Path]:
    return [paths] if isinstance(paths, str | PathLike) else paths
