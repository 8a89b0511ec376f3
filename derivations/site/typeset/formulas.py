"""Takes the formulas out of Markdown, at the very places where the checker found them."""

import re
from collections.abc import Callable

from derivations.checker.pages.markdown import line_offsets
from derivations.checker.pages.model import Formula, Page

# What stands for a formula meanwhile: characters of private use, which Markdown leaves alone.
TOKEN = re.compile("\ue000(\\d+)\ue001")


def replace_formulas(source: str, page: Page, replacement: Callable[[int, Formula], str]) -> str:
    source = TOKEN.sub(lambda typed: typed[0][:-1] + "\ufffd", source)
    parts, done, lines = [], 0, line_offsets(source)
    for number, formula in enumerate(page.formulas):
        start, end = (lines[at.line - 1] + at.column - 1 for at in formula.extent)
        parts += [source[done:start], replacement(number, formula)]
        done = end
    return "".join([*parts, source[done:]])
