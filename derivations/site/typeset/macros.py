"""The definitions of macros, for MathJax, which sees one formula at a time."""

import re
from collections.abc import Iterator

from derivations.site.typeset.rows import outermost, without_notes

_HEAD = re.compile(
    r"\\\\|(\\(?:(?:re)?newcommand|def|let|DeclareMathOperator)(?![A-Za-z])\*?\s*"
    r"(?:\{\s*\\[A-Za-z]+\s*\}|\\[A-Za-z]+)(?:[\s=]|#\d|\[[^\]]*\])*)"
)


def definitions(latex: str) -> Iterator[tuple[int, str]]:
    """Each with its offset."""
    latex, at = without_notes(latex), 0
    while head := _HEAD.search(latex, at):
        at = head.end()
        body = outermost(latex, at)
        if head[1] and (first := next(body, None)):
            at = (next(body, first) if first[0] == "{" else first).end()
            yield head.start(), latex[head.start() : at] + " "
