"""A chapter's module as a page: each function, with the evidence for each of its steps."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from derivations.gate.report import Function
from derivations.site.pages.documents import Document, ShownStep
from derivations.site.pages.writer import PageWriter

CHECKS = ("symbolic", "numeric")


@dataclass(frozen=True)
class Part:
    code: str  # as HTML
    name: str = ""  # empty for what lies between the functions
    steps: list[ShownStep] = field(default_factory=list)


def functions(document: Document, check: str) -> dict[Function, list[ShownStep]]:
    found: dict[Function, list[ShownStep]] = {}
    for shown in document.shown:
        comparison = getattr(shown.checked, check)
        if comparison and comparison.function:
            found.setdefault(comparison.function, []).append(shown)
    return dict(sorted(found.items(), key=lambda item: item[0].line))


def source_page(writer: PageWriter, check: str) -> Markup:
    assert writer.document
    steps_of = functions(writer.document, check)
    lines = Path(next(iter(steps_of)).file).read_text("utf-8-sig").split("\n")
    parts, done = [], 0
    for function, steps in steps_of.items():
        parts.append(Part(_highlight(lines[done : function.line - 1])))
        own = lines[function.line - 1 : function.last_line]
        parts.append(Part(_highlight(own), function.name, steps))
        done = function.last_line
    parts.append(Part(_highlight(lines[done:])))
    return writer.render("code.html", check=check, parts=[part for part in parts if part.code])


def _highlight(lines: list[str]) -> str:
    return _highlighted("\n".join(lines).strip())


@lru_cache(maxsize=4096)
def _highlighted(code: str) -> str:
    return code and highlight(code, PythonLexer(), HtmlFormatter(wrapcode=True))
