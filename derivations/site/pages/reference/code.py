"""A chapter's module as a page: each function, with the evidence for each of its steps."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from derivations.gate.report import Function
from derivations.site.browser.step_notes import notes_for
from derivations.site.browser.words import script_words
from derivations.site.pages.documents import Document, ShownStep
from derivations.site.pages.evidence.account import why
from derivations.site.pages.reference.docstrings import translated_lines
from derivations.site.pages.writer import PageWriter

CHECKS = ("symbolic", "numeric")
_MOVED = re.compile(r'<span id="([a-z0-9-]+)"></span>')


@dataclass(frozen=True)
class Part:
    code: str  # as HTML
    name: str = ""  # empty for what lies between the functions
    steps: list[ShownStep] = field(default_factory=list)
    anchors: list[str] = field(default_factory=list)
    task: dict[str, Any] = field(default_factory=dict)  # if a reader may run it


def functions(document: Document, check: str) -> dict[Function, list[ShownStep]]:
    found: dict[Function, list[ShownStep]] = {}
    for shown in document.shown:
        comparison = getattr(shown.checked, check)
        if comparison and comparison.function:
            found.setdefault(comparison.function, []).append(shown)
    return dict(sorted(found.items(), key=lambda item: item[0].line))


def code_page(writer: PageWriter, check: str) -> Markup:
    assert writer.document
    steps_of = functions(writer.document, check)
    if not steps_of:  # in a preview
        is_pending = writer.document.report.is_pending
        return writer.render("awaited.html", what="code") if is_pending else Markup()
    anchors = _anchors(writer.document, steps_of)
    lines = translated_lines(Path(next(iter(steps_of)).file), writer.language)
    parts, done = [], 0
    for function, steps in steps_of.items():
        parts.append(Part(_highlight(lines[done : function.line - 1])))
        own = lines[function.line - 1 : function.last_line]
        task = _task(writer.document, function, steps) if writer.browser else {}
        parts.append(Part(_highlight(own), function.name, steps, anchors[function], task))
        done = function.last_line
    parts.append(Part(_highlight(lines[done:])))
    parts = [part for part in parts if part.code]
    said = script_words(writer.language)
    return writer.render("code.html", check=check, parts=parts, why=why, said=said)


def _task(document: Document, function: Function, steps: list[ShownStep]) -> dict[str, Any]:
    """What `calls/code.py` needs to run it, on the first of its derivations that is no pitfall."""
    label = min(steps, key=lambda shown: shown.step.role == "pitfall").step.label
    own = [shown for shown in steps if shown.step.label == label]
    wrong = [shown.verdict in ("refuted", "unchecked") for shown in own]
    return {
        "module": function.module,
        "name": function.name,
        "notes": notes_for(document, own[-1].step.formula),
        "label": label,
        "wrong_step": [*wrong, True].index(True),
    }


def _anchors(
    document: Document, steps_of: dict[Function, list[ShownStep]]
) -> dict[Function, list[str]]:
    """A function answers to its labels, and to those that the page says have moved before it."""
    steps = sorted(
        ((shown, function) for function, own in steps_of.items() for shown in own),
        key=lambda pair: pair[0].step.position,
    )
    homes = {_code_id(shown.step.label): function for shown, function in steps if shown.step.label}
    for moved in _MOVED.finditer(document.source):
        line = document.source.count("\n", 0, moved.start()) + 1
        later = (function for shown, function in steps if shown.step.position.line >= line)
        function = next(later, steps[-1][1])
        label = re.sub(r"-\d+$", "", moved[1])
        homes.setdefault(moved[1], homes.setdefault(_code_id(label), function))
    taken = {*(shown.id for shown, _ in steps), *(_code_id(f.name) for f in steps_of)}
    anchors = defaultdict(list)
    for anchor, function in homes.items():
        if anchor not in taken:
            anchors[function].append(anchor)
    return anchors


def _code_id(label: str) -> str:
    return label.replace("-", "_") + "-code"


def _highlight(lines: Sequence[str | None]) -> str:
    return _highlighted("\n".join(line for line in lines if line is not None).strip())


@lru_cache(maxsize=4096)
def _highlighted(code: str) -> str:
    return code and highlight(code, PythonLexer(), HtmlFormatter(wrapcode=True))
