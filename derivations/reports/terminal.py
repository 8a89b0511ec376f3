"""Colour and progress where a person is watching; plain text, without Rich, elsewhere."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from derivations.reports.text import Line, plain


def show(lines: Iterable[Line]) -> None:
    if not sys.stdout.isatty():
        for line in lines:
            print(plain(line))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines:
        console.print(Text.assemble(*line))


@contextmanager
def showing(progress: object) -> Iterator[None]:
    """Keeps its text up to date on the terminal. Not beside a pipe, whose reader may draw there."""
    if not sys.stderr.isatty() or _is_piped():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "Checking: {task.fields[state]}", TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, refresh_per_second=4) as line:
        line.add_task("", total=None, state=progress)
        yield


def _is_piped() -> bool:
    try:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return False
