"""What the gate asks of the workers. Each job imports only the libraries that it needs."""

import pickle
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib import import_module
from typing import Any

from derivations.checker.pages.model import Page, UnreadableFile
from derivations.checker.tasks import Task, renumbered, tasks_of
from derivations.gate.chapters import Source, load
from derivations.gate.errors import Mismatch, running
from derivations.gate.outline import Outline
from derivations.gate.report import Comparison, Function


@dataclass(frozen=True)
class Reading:
    outline: Outline
    page: Page
    tasks: list[Task]
    chains: dict[str, tuple[str, bytes]]  # by label: a key for its content, and the pickled chain


def read(
    source: tuple[str, str], notation: Sequence[tuple[str, str]], has_chapters: bool
) -> Reading | UnreadableFile:
    """A source is a file's text and its name."""
    from derivations.checker.cache import digest
    from derivations.checker.elaborate.reader import read_steps
    from derivations.checker.pages.read import read_source
    from derivations.gate.chains import chain_of
    from derivations.gate.outlining import outline_of

    try:
        *shared, page = [read_source(*each) for each in (*notation, source)]
    except UnreadableFile as error:
        return error
    steps = read_steps(page, shared)
    outline = outline_of(page, steps, has_chapters)
    chains = {}
    for label, places in outline.derivations().items() if has_chapters else ():
        if all(steps[at].claim for at in places):
            chain = renumbered(chain_of([steps[at] for at in places]))
            chains[label] = (digest(chain), pickle.dumps(chain))
    return Reading(outline, page, tasks_of(page, steps), chains)


def compare(
    kind: str, function: Function, sources: Sequence[Source], pickled: bytes, wrong_step: int
) -> list[tuple[int, dict[str, Any]]]:
    """A comparison for each line that was compared, with the place of its step."""
    chain = pickle.loads(pickled)
    lines = chain.before(wrong_step)
    comparer = import_module(f"derivations.gate.{kind}")
    try:
        with running(function.file):
            code = load(function, sources)
        found = comparer.compare(code, chain, lines)
    except Mismatch as mismatch:
        return [(lines[0].step, asdict(Comparison("fails", message=str(mismatch))))]
    return [(line.step, asdict(each)) for line, each in zip(lines, found, strict=True)]
