"""What a notebook's cells show: run once for each state of its code, then read from the cache."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from nbclient.exceptions import CellExecutionError, DeadKernelError

from derivations.site.building.errands import Errands
from derivations.site.errors import SiteError
from derivations.site.figures.sources import digest, recall, store
from derivations.site.notebooks.notebook import Notebook, Output

Run = Callable[[], str | None]
SVG, HTML, TEXT = "image/svg+xml", "text/html", "text/plain"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def of(
    notebook: Notebook, run: Run, cache: Path, errands: Errands | None = None
) -> list[list[Output]] | None:
    """`run` executes the notebook, and gives the HTML of JupyterLab, unless its code has changed.

    With `errands` it does not wait, and is `None` until the notebook has run.
    """
    file = _file(notebook, cache)
    if (known := recall(file)) is not None:
        return known
    work = partial(_run, notebook, run, cache)
    return errands.result(("notebook", notebook.path), file, work) if errands else work()


def _file(notebook: Notebook, cache: Path) -> Path:
    cells = [cell.source for cell in notebook.code]
    return cache / "notebooks" / f"{digest(__file__, *cells)}.json"


def _run(notebook: Notebook, run: Run, cache: Path) -> list[list[Output]] | None:
    file = _file(notebook, cache)
    try:
        ran = run()
    except CellExecutionError as error:
        line = next((cell.line for cell in notebook.code if cell.source in error.traceback), 1)
        raise SiteError(
            f"{notebook.path}:{line}: this cell raised {error.ename}: {error.evalue}\n"
            + _COLOUR.sub("", error.traceback)
        ) from None
    except DeadKernelError:
        raise SiteError(f"{notebook.path}:1: Python died while it ran this notebook") from None
    if ran is None or file != _file(notebook, cache):  # it or a module was saved meanwhile
        return None
    shown = BeautifulSoup(ran, "html.parser").select(".jp-CodeCell:not(.jp-CodeCell *)")
    outputs = [
        list(_outputs(html, f"{notebook.path}:{cell.line}"))
        for cell, html in zip(notebook.code, shown, strict=True)
    ]
    store(file, outputs)
    return outputs


def _outputs(cell: Tag, place: str) -> Iterator[Output]:
    for output in cell.select(".jp-OutputArea-output"):
        kind = output.get("data-mime-type")
        if kind == SVG and output.img:
            yield SVG, b64decode(str(output.img["src"]).partition(",")[2]).decode()
        elif kind == HTML and output.table:
            for element in [output.table, *output.table.find_all(True)]:
                element.attrs = {k: v for k, v in element.attrs.items() if k.endswith("span")}
            yield HTML, str(output.table)
        elif output.pre and kind == TEXT:
            yield TEXT, output.pre.get_text().rstrip()
        else:  # a warning is one of these, and would publish the paths of this machine
            raise SiteError(
                f"{place}: a cell may show only printed text, tables and `show`'s plots, "
                f"but this one gave:\n{output.get_text().strip() or kind}"
            )
