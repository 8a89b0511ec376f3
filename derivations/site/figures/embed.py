"""A figure as a page holds it: drawn once for each state of its code, then read from the cache."""

import json
import subprocess
import sys
from functools import cache as remembered
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, Template
from markupsafe import Markup

from derivations.site.building.errands import Errands
from derivations.site.errors import SiteError
from derivations.site.figures.sources import ROOT, digest, recall
from derivations.site.pages.embedded import Embedded
from derivations.site.typeset.packages import node_modules
from derivations.site.typeset.tex import prose

HERE = Path(__file__).parent
ASSETS = "assets/figures"
STYLE = f"{ASSETS}/figures.css"
_CHAPTERS = ROOT / "derivations" / "chapters"
LIBRARY = ("d3-path", "d3-shape")


def embed(
    chapter: str, name: str, language: str, cache: Path, errands: Errands | None = None
) -> Embedded | None:
    """With `errands` it does not wait, and is `None` until the figure is drawn."""
    known = _drawn(chapter, cache, errands)
    if known is None:
        return None
    if name not in known:
        names = ", ".join(f"`{other}`" for other in known) or "none"
        raise SiteError(f"this chapter has no figure `{name}`; it has {names}")
    figure = known[name].get(language, known[name]["en"])
    data = f"{ASSETS}/{name}.{language}.js"
    html = _template().render(figure, name=name, data_file=data, library=f"{ASSETS}/d3.js")
    files: dict[str, Path | bytes] = {STYLE: HERE / "figures.css"}
    if not figure["controls"]:
        return Embedded(html, files, styles=(STYLE,))
    # A script, not JSON, because a page opened from the disk may not fetch.
    frames = json.dumps(figure["data"], separators=(",", ":"))
    packages = node_modules(cache)
    files |= {
        data: f"document.currentScript.figure={frames}".encode(),
        f"{ASSETS}/d3.js": b"".join(
            (packages / part / "dist" / f"{part}.min.js").read_bytes() for part in LIBRARY
        ),
        f"{ASSETS}/figures.js": HERE / "figures.js",
    }
    return Embedded(html, files, (f"{ASSETS}/figures.js",), (STYLE,))


def _drawn(chapter: str, cache: Path, errands: Errands | None) -> dict[str, Any] | None:
    if not (_CHAPTERS / chapter / "figures.py").is_file():
        return {}
    file = _file(chapter, cache)
    if (known := recall(file)) is not None:
        return known
    if errands:
        return errands.result(("figures", chapter), file, partial(_draw, cache, chapter))
    # Starting matplotlib costs more than a figure, so the other stale ones come along.
    others = sorted(source.parent.name for source in _CHAPTERS.glob("*/figures.py"))
    return _draw(cache, chapter, *others)


def _draw(cache: Path, chapter: str, *others: str) -> dict[str, Any]:
    files = {name: _file(name, cache) for name in [chapter, *others]}
    stale = [str(part) for pair in files.items() if recall(pair[1]) is None for part in pair]
    command = [sys.executable, "-X", "utf8", "-m", "derivations.site.figures.draw", *stale]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    if (known := recall(files[chapter])) is None:
        raise SiteError(f"{chapter}/figures.py could not be drawn:\n{run.stderr}")
    return known


def _file(chapter: str, cache: Path) -> Path:
    key = digest(__file__, f"import derivations.chapters.{chapter}.figures")
    return cache / "figures" / f"{chapter}-{key}.json"


@remembered
def _template() -> Template:
    environment = Environment(loader=FileSystemLoader(HERE), autoescape=True, trim_blocks=True)
    environment.filters["prose"] = lambda text: Markup(prose(text))
    return environment.get_template("figure.html")
