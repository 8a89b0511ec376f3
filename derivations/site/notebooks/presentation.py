"""Puts a notebook's outputs, and a link to its download, on its page."""

import re
from functools import lru_cache
from html import escape
from pathlib import Path

from derivations.site.figures import embed, svg
from derivations.site.notebooks.notebook import Notebook
from derivations.site.notebooks.outputs import HTML, SVG
from derivations.site.pages.words import words

STYLES = {
    embed.STYLE: embed.HERE / "figures.css",
    f"{embed.ASSETS}/notebooks.css": Path(__file__).with_name("notebooks.css"),
}
_FRAMED = re.compile(r"</text>(<svg .*)</svg>", re.DOTALL)  # as `show` gives a plot
_CELL = re.compile(r"<!-- cell (\d+) -->(.*?)<!-- end of cell -->", re.DOTALL)


def mark_cells(markdown: str, notebook: Notebook) -> str:
    """Puts marks around each block of code, for its outputs to follow."""
    parts = []
    for number, cell in enumerate(notebook.code):
        code = f"```python\n{cell.source}\n```"  # without any options that Jupyter saved there
        saved = rf"```python.*\n{re.escape(cell.source)}\s*```"
        before, markdown = re.split(saved, markdown, maxsplit=1)
        marked = f"\n<!-- cell {number} -->\n\n{code}\n\n<!-- end of cell -->\n"
        parts += [before, marked]
    return "".join([*parts, markdown])


def content(html: str, notebook: Notebook, download: str, language: str, repository: str) -> str:
    said = words(language)["notebook"]

    def cell(marked: re.Match[str]) -> str:
        number, code = marked.groups()
        if not (outputs := notebook.outputs and notebook.outputs[int(number)]):
            return code
        shown = "".join(_output(*each, f"plot-{number}-{n}") for n, each in enumerate(outputs))
        if all(kind == SVG for kind, _ in outputs):  # the plot is the point, not how it is drawn
            summary = f"<summary>{said['plotting']}</summary>"
            code = f'<details class="dv-plotting">{summary}{code}</details>'
        group = f'<div class="dv-outputs" role="group" aria-label="{said["output"]}">{shown}</div>'
        return code + group

    opening = (
        f'<div class="dv-opening dv-download"><a href="{download}" download>{said["download"]}</a>'
        f"<p>{said['installs'] if repository else said['setup']} "
        f"<code>{escape(_install(repository))}</code></p></div>"
    )
    if notebook.is_running:
        running = (
            f'<span class="dv-verdict dv-pending">{words(language)["draft"]["notebook"]}</span>'
        )
        opening += f'<p class="dv-awaited" role="status">{running}</p>'
    if notebook.fault:
        opening += f'<pre class="dv-draft" role="alert">{escape(notebook.fault)}</pre>'
    return _CELL.sub(cell, html).replace("</h1>", f"</h1>{opening}", 1)


def setup_cells(language: str, repository: str) -> list[tuple[str, str]]:
    """What a download needs before its own code: kinds of cell, with their sources."""
    said = words(language)["notebook"]
    if not repository:
        return [("markdown", f"{said['setup']}\n\n```sh\n{_install(repository)}\n```")]
    code = (
        f"try:\n    import derivations.chapters\nexcept ImportError:\n    %{_install(repository)}"
    )
    return [("markdown", said["source"].format(repository=repository)), ("code", code)]


def _install(repository: str) -> str:
    """Never by the project's name alone, which on a registry may be someone else's."""
    if not repository:
        return 'pip install ".[notebooks]"'
    return f'pip install "derivations[notebooks] @ git+{repository.rstrip("/")}"'


@lru_cache(maxsize=256)
def _output(kind: str, text: str, name: str) -> str:
    if kind == SVG:
        framed = _FRAMED.search(text)
        plot = framed[1] if framed else text
        title, description = svg.captions(plot)
        drawing = svg.markup(svg.inline(plot, name, description))
        heading = f'<div class="dv-panel-title">{escape(title)}</div>'
        return f'<div class="dv-panel">{heading}{drawing}</div>'
    if kind == HTML:
        return f'<div class="dv-table">{text}</div>'
    return f"<pre><samp>{escape(text)}</samp></pre>"
