"""Colour and a progress bar where a person is watching; plain text, without Rich, elsewhere."""

import sys
from collections.abc import Callable, Iterable, Iterator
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
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not (sys.stderr.isatty() and sys.stdout.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn

    columns = SpinnerColumn(), "Checking", BarColumn(), MofNCompleteColumn(), "files"
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
