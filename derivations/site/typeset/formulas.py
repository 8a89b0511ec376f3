"""Takes the formulas out of Markdown, at the very places where the checker found them."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

from derivations.checker.pages.model import Formula, Page

_OPENER = re.compile(
    r"(\$\$|\$`|\$|\\{1,2}[(\[]|(?:`{3,}|~{3,}) *\{?math\}?)[\s>]*\Z", re.IGNORECASE
)
_CLOSER = re.compile(r"[\s>]*(\$\$|`\$|\$|\\{1,2}[)\]]|`{3,}|~{3,})")


def extents(source: str, page: Page) -> Iterator[tuple[int, int]]:
    """Where each formula stands in `source`, with its delimiters."""
    lines = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    done = 0
    for formula in page.formulas:
        first, last = formula.position(), formula.position(len(formula.latex))
        start, end = (lines[at.line - 1] + at.column - 1 for at in (first, last))
        opener = _OPENER.search(source, max(done, start - 200), start)
        closer = _CLOSER.match(source, end)
        if opener and closer:  # a bare environment has neither
            start = opener.start()
            end = closer.start(1) + 1 if opener[1] == "$" else closer.end()
        yield start, end
        done = end


def replace_formulas(source: str, page: Page, replacement: Callable[[int, Formula], str]) -> str:
    parts, done = [], 0
    for number, (start, end) in enumerate(extents(source, page)):
        parts += [source[done:start], replacement(number, page.formulas[number])]
        done = end
    return "".join([*parts, source[done:]])
