"""A display formula, cut into the rows and cells that its author wrote."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\(?:\[[-\d. ]+[a-z]{2}\])?|\\[A-Za-z]+|\\.|\S"
)
_OPENS = re.compile(r"\{|\\left$|\\begin\b")
_CLOSES = re.compile(r"\}|\\right$|\\end\b")
_ROW_ENVIRONMENT = re.compile(r"\\begin\s*\{(?:align|aligned|split|equation|gather|gathered)\*?\}")
_NOTE = re.compile(
    r"\\(label|tag)\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}|\\no(?:tag|number)\b|(?<!\\)%.*"
)


@dataclass(frozen=True)
class Row:
    start: int  # in the formula's LaTeX
    end: int
    left: str  # up to the point of alignment
    right: str
    reason: str = ""
    tag: str = ""
    labels: tuple[str, ...] = ()


def outermost(latex: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
    """The tokens outside every group, and those that open and close the outermost groups."""
    depth = 0
    for token in _TOKEN.finditer(latex, start, len(latex) if end is None else end):
        depth -= bool(_CLOSES.match(token[0]))
        if depth <= 0:
            yield token
        depth += bool(_OPENS.match(token[0]))


def without_notes(latex: str) -> str:
    """Labels, tags and comments become blanks, so that every offset stays."""
    return _NOTE.sub(lambda note: " " * len(note[0]), latex)


def split_rows(latex: str, relations: Sequence[int] = ()) -> list[Row]:
    """A lone row without `&` is cut at the first of `relations`, which are offsets."""
    bare = without_notes(latex)
    start, end, punctuation = _body(bare)
    spans = [span for span in _cut(bare, start, end, "\\\\") if bare[slice(*span)].strip()]
    cells = [_cells(bare, *span, relations if len(spans) == 1 else ()) for span in spans]
    if not cells or None in cells:  # a table of its own kind: MathJax lays it out
        return [Row(0, len(latex), "", bare.strip(), "", *_notes(latex))]
    bounds = [0, *(start for start, _ in spans[1:]), len(latex)]
    rows = []
    for first, last, found in zip(bounds, bounds[1:], cells, strict=False):
        assert found
        left, right, reason = found
        right += punctuation if last == len(latex) else ""
        rows.append(Row(first, last, left, right, reason, *_notes(latex[first:last])))
    return rows


def tags_and_labels(latex: str) -> list[tuple[str, tuple[str, ...]]]:
    """Row by row. Without a tag the rows share one number, and need not be cut."""
    if r"\tag" not in latex:
        return [_notes(latex)]
    return [(row.tag, row.labels) for row in split_rows(latex)]


def _body(latex: str) -> tuple[int, int, str]:
    """The inside of the environments that only make rows, and the punctuation after them."""
    start, end, punctuation = 0, len(latex), ""
    while True:
        tokens = list(outermost(latex, start, end))
        after = "".join(token[0] for token in tokens[2:])
        if len(tokens) < 2 or after not in ("", ".", ",", ";"):
            return start, end, punctuation
        opener, closer = tokens[0][0], tokens[1][0]
        if not _ROW_ENVIRONMENT.match(opener) or closer != opener.replace("begin", "end", 1):
            return start, end, punctuation
        start, end, punctuation = tokens[0].end(), tokens[1].start(), after + punctuation


def _cut(latex: str, start: int, end: int, separator: str) -> list[tuple[int, int]]:
    cuts = [token for token in outermost(latex, start, end) if token[0].startswith(separator)]
    starts, ends = [start, *(c.end() for c in cuts)], [*(c.start() for c in cuts), end]
    return list(zip(starts, ends, strict=True))


def _cells(latex: str, start: int, end: int, relations: Sequence[int]) -> list[str] | None:
    cells = [_tidy(latex[first:last]) for first, last in _cut(latex, start, end, "&")]
    reason = ""
    if len(cells) >= 3 and not cells[-2] and (len(cells) > 3 or cells[-1].startswith(r"\text")):
        *cells, _, reason = cells
    if len(cells) == 2:
        return [*cells, reason]
    if len(cells) > 2:
        return None
    first, last = _cut(latex, start, end, "&")[0]
    for token in outermost(latex, first, last):
        if token.start() in relations:
            return [_tidy(latex[first : token.start()]), _tidy(latex[token.start() : last]), reason]
    return ["", cells[0], reason] if relations else [cells[0], "", reason]


def _tidy(latex: str) -> str:
    return re.sub(r"(?<!\\)\\$", r"\\ ", " ".join(latex.split()))  # `\ ` keeps its space


def _notes(latex: str) -> tuple[str, tuple[str, ...]]:
    notes = _NOTE.findall(latex)
    tag = ", ".join(text.strip() for kind, text in notes if kind == "tag")
    return tag, tuple(text.strip() for kind, text in notes if kind == "label")
