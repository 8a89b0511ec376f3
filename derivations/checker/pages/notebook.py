"""The Markdown cells of a Jupyter notebook, each character with its place in the JSON."""

import json
import json.decoder
import json.scanner
import re
from collections.abc import Iterator
from typing import Any

from derivations.checker.pages.model import UnreadableFile

_CHARACTER = re.compile(r"\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u\w{4}|\\.|.", re.DOTALL | re.IGNORECASE)


class _Placed(str):
    start: int
    stop: int


def _scan_placed(text: str, start: int, strict: bool) -> tuple[str, int]:
    value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
    placed = _Placed(value)
    placed.start, placed.stop = start, end - 1
    return placed, end


def _scan_array(place: tuple[str, int], scan: Any) -> tuple[list[Any], int]:
    """A cell's outputs may be huge, and need no places."""
    text, start = place
    if text.endswith('"outputs": [', 0, start):
        return [], json.JSONDecoder().raw_decode(text, start - 1)[1]
    return json.decoder.JSONArray(place, scan)  # type: ignore[attr-defined]


def markdown_cells(text: str, file: str) -> Iterator[tuple[int, str, list[int]]]:
    """Each cell's number and Markdown, and for each character and its end an offset into `text`."""
    for number, parts in _sources(text, file):
        offsets = [
            character.start()
            for part in parts
            for character in _CHARACTER.finditer(text, part.start, part.stop)
        ]
        source = "".join(parts)
        kept = [at for at in range(len(source)) if not source.startswith("\r\n", at)]
        if kept:
            cell = source.replace("\r\n", "\n").replace("\r", "\n")
            yield number, cell, [*(offsets[at] for at in kept), parts[-1].stop]


def _sources(text: str, file: str) -> Iterator[tuple[int, list[_Placed]]]:
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _scan_placed
    decoder.parse_array = _scan_array
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        notebook = decoder.decode(text)
    except json.JSONDecodeError as error:
        raise UnreadableFile(f"{file}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        notebook = None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise UnreadableFile(f"{file}: not a Jupyter notebook of format 4: no list of cells")
    for number, cell in enumerate(cells, 1):
        source = cell.get("source", [])
        parts = source if isinstance(source, list) else [source]
        is_shown = parts and str(parts[0]).startswith(("%%latex", "%%markdown"))
        if is_shown or cell.get("cell_type") == "markdown":
            if not all(isinstance(part, _Placed) for part in parts):
                raise UnreadableFile(f"{file}: the source of cell {number} is not text")
            yield number, parts
