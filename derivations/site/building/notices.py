"""The notices of what a built site ships, copied from the installed packages."""

import json
import os
import re
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from fontTools.ttLib import TTFont

from derivations.site.browser.offer import FOLDER
from derivations.site.figures import embed

NOTICES = "notices.txt"
_COPYRIGHT = 0  # the number of that entry among a font's names


def notices(site: Path, modules: Path) -> bytes:
    """`modules` has the npm packages. Signed as UTF-8, since a host may name no encoding."""
    parts = ["This site includes the following works, each under its own terms."]
    for title, text in [*_npm(site, modules), *_material(site), *_browser(site)]:
        parts.append(f"{title}\n{'=' * len(title)}\n\n{text.strip()}")
    return ("\n\n\n".join(parts) + "\n").encode("utf-8-sig")


def _npm(site: Path, modules: Path) -> Iterator[tuple[str, str]]:
    drawing = embed.LIBRARY if (site / embed.ASSETS / "d3.js").exists() else ()
    for name in ("mathjax", *drawing):
        yield _title(modules / name), (modules / name / "LICENSE").read_text("utf-8")
    for package in sorted(modules.glob("@mathjax/*font*")):
        with TTFont(max(package.glob("chtml/woff2/*.woff2"), key=os.path.getsize)) as font:
            names = [str(name).strip() for name in font["name"].names if name.nameID == _COPYRIGHT]
        changed = "The fonts are cut down to the characters that this site uses."
        yield _title(package), "\n".join([*dict.fromkeys(names), changed])


def _material(site: Path) -> Iterator[tuple[str, str]]:
    for bundle in site.glob("assets/javascripts/bundle.*.min.js"):
        theme = metadata.distribution("mkdocs-material")
        for name, title in [
            (".dist-info/licenses/LICENSE", f"Material for MkDocs {theme.version}"),
            (".icons/material/LICENSE", "Material Design Icons"),
        ]:
            files = (file for file in theme.files or () if file.as_posix().endswith(name))
            yield title, "".join(file.read_text("utf-8") for file in files)
        source_map = bundle.with_name(f"{bundle.name}.map").read_text("utf-8")
        libraries = sorted(set(re.findall(r'node_modules/([\w-]+)/[^"]*\.[jt]s"', source_map)))
        comments = re.findall(r"/\*!.*?\*/", bundle.read_text("utf-8"), re.DOTALL)
        yield "Within Material for MkDocs", "\n\n".join([", ".join(libraries), *comments])


def _browser(site: Path) -> Iterator[tuple[str, str]]:
    if (site / FOLDER).exists():
        works = (
            "Pyodide, Python, SymPy, mpmath, NumPy, Lark, markdown-it-py, mdurl, KaTeX, MathLive"
        )
        yield "The checker in the browser", f"{works}: see browser/{NOTICES}, beside this file."


def _title(package: Path) -> str:
    return "{name} {version} ({license})".format(
        **json.loads((package / "package.json").read_bytes())
    )
