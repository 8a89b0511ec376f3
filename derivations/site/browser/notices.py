"""The notices of the works that the packs hold, copied from those works."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

NOTICES = "notices.txt"
# Its package has no file of terms.
PYODIDE = """Copyright Pyodide contributors and Mozilla, under the Mozilla Public License 2.0:
https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide, with the terms of the libraries built into it.

It includes Python, copyright 2001 Python Software Foundation, all rights reserved, under the PSF
License Agreement: https://docs.python.org/3/license.html
It includes parts of Emscripten, under the MIT licence:
https://github.com/emscripten-core/emscripten/blob/main/LICENSE"""
OPENING = """The checker that runs in your browser includes the following works, each under its own
terms. Their Python modules are compiled, and their tests and docstrings are left out."""


def notices(modules: Path, wheels: Mapping[str, Mapping[str, bytes]]) -> bytes:
    """Signed as UTF-8, since a host may name no encoding."""
    parts = [f"{t}\n{'=' * len(t)}\n\n{text.strip()}" for t, text in _works(modules, wheels)]
    return ("\n\n\n".join([OPENING, *parts]) + "\n").encode("utf-8-sig")


def _works(modules: Path, wheels: Mapping[str, Mapping[str, bytes]]) -> Iterator[tuple[str, str]]:
    for name in ("pyodide", "katex", "mathlive"):
        version = json.loads((modules / name / "package.json").read_bytes())["version"]
        terms = "".join(file.read_text("utf-8") for file in (modules / name).glob("LICENSE*"))
        yield f"{name} {version}", PYODIDE if name == "pyodide" else terms
    for title, files in wheels.items():
        names = [n for n in sorted(files) if ".dist-info/licenses/" in n or "-info/LICENSE" in n]
        yield title, "\n\n".join(files[name].decode() for name in names)
