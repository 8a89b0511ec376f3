"""A page's tasks: one for each step that Practice covers, and one for each part of an exercise."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any

from derivations.checker.elaborate.steps import Step
from derivations.practice.hints import outline, symbols
from derivations.practice.relations import joined
from derivations.practice.tasks import derivation_of, runs_of
from derivations.site.pages.documents import Document

_OPENS = r"^\s*(?:!!!|\?\?\?\+?) *{}\b"
_TO_SHOW = re.compile(r"\b(?:show|check|prove|verify) that\b|证明|验证", re.IGNORECASE)


@dataclass(frozen=True)
class Tasks:
    url: str
    file: bytes
    firsts: tuple[tuple[str, str], ...]  # the kind of each task, and the id of its first step

    def ids(self, kind: str) -> str:
        return " ".join(first for its_kind, first in self.firsts if its_kind == kind)


def tasks_of(document: Document, language: str) -> Tasks:
    ids = {shown.step.id: shown.id for shown in document.shown if shown.verdict == "proved"}
    derivations: list[dict[str, Any]] = []
    for run in runs_of(document.steps, ids):
        derivation = derivation_of(document.page, document.steps, run)
        lines, macros = derivation.lines, document.macros_at(run[0].position)
        pairs = zip(lines, lines[1:], strict=False)
        derivations.append(
            {
                "derivation": asdict(derivation),
                "steps": [ids[step.id] for step in run],
                "hints": [outline(before, ours, macros) for before, ours in pairs],
                "symbols": symbols(lines, macros),
                "macros": macros,
                "stamp": _stamp(derivation.readings, derivation.assumptions),
                "tasks": list(_tasks(document, run)),
            }
        )
    sources = [(text, Path(name).name) for text, name in document.notation]
    data = {
        "sources": [*sources, (document.source, document.path)],
        "derivations": derivations,
        "words": words(language),
    }
    return Tasks(
        document.evidence_url.removesuffix("evidence.html") + "practice.json",
        json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(),
        tuple((t["kind"], d["steps"][t["task"]["start"]]) for d in derivations for t in d["tasks"]),
    )


@cache
def words(language: str) -> dict[str, Any]:
    file = Path(__file__).parent / f"{language[:2]}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.exists() else words("en")


def _stamp(*content: Sequence[str]) -> str:
    """Stored lines were judged against one derivation, and don't count for an edited one."""
    return sha256(json.dumps(content).encode()).hexdigest()[:8]


def _tasks(document: Document, run: Sequence[Step]) -> Iterator[dict[str, Any]]:
    rows = document.rows[run[0].formula]
    places = range(len(run))
    by_row = groupby(places, lambda at: sum(row.start <= run[at].span[0] for row in rows))
    spans = [("step", list(group)) for _, group in by_row]
    if "solution" in run[0].formula.admonitions:
        spans.append(("exercise", list(places)))
    for kind, span in spans:
        if relation := joined(run[at].sides[1] for at in span):
            is_to_show = kind == "exercise" and bool(_TO_SHOW.search(_question(document, run[0])))
            task = {"start": span[0], "goal": span[-1] + 1, "is_to_show": is_to_show}
            yield {"kind": kind, "relation": relation, "task": task}


def _question(document: Document, step: Step) -> str:
    """The text of the exercise that the step helps to solve."""
    above = "\n".join(document.source.split("\n")[: step.position.line])
    exercise = re.split(_OPENS.format("exercise"), above, flags=re.MULTILINE)[1:]
    return re.split(_OPENS.format("solution"), "".join(exercise[-1:]), flags=re.MULTILINE)[0]
