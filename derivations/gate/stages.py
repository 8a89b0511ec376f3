"""The gate's jobs, beside the checker's own. Each imports only the libraries that it needs."""

import pickle
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from derivations.checker.keys import digest
from derivations.checker.pages.model import Page
from derivations.checker.pending import PendingStep, pending_steps, renumbered
from derivations.checker.stages import pages_and_steps
from derivations.gate.chapters import Source, load
from derivations.gate.errors import Mismatch, running
from derivations.gate.outline import Outline
from derivations.gate.report import Comparison, Function


@dataclass(frozen=True)
class Reading:
    outline: Outline
    page: Page
    notation: list[Page]
    steps: list[PendingStep]
    chains: dict[str, tuple[str, bytes]]  # by label: a key for its content, and the pickled chain


def read(
    source: tuple[str, str], notation: Sequence[tuple[str, str]], has_chapters: bool
) -> Reading:
    """A source is a file's text and its name."""
    from derivations.gate.chains import chain_of
    from derivations.gate.outlining import outline_of

    (*shared, page), steps = pages_and_steps(source, notation)
    outline = outline_of(page, steps, has_chapters)
    chains = {}
    for label, places in outline.derivations().items() if has_chapters else ():
        if all(steps[at].claim for at in places):
            chain = renumbered(chain_of([steps[at] for at in places]))
            chains[label] = (digest(chain), pickle.dumps(chain))
    return Reading(outline, page, shared, pending_steps(page, steps), chains)


def comparisons(
    kind: str, function: Function, sources: Sequence[Source], pickled: bytes, wrong_step: int
) -> list[tuple[int, dict[str, Any]]]:
    """A comparison for each line that was compared, with the place of its step."""
    chain = pickle.loads(pickled)
    lines = chain.before(wrong_step)
    if kind == "symbolic":
        from derivations.gate.symbolic import compare
    else:
        from derivations.gate.numeric import compare
    try:
        with running(function.file):
            code = load(function, sources)
        found = compare(code, chain, lines)
    except Mismatch as mismatch:
        return [(lines[0].step, asdict(Comparison("fails", message=str(mismatch))))]
    return [(line.step, asdict(each)) for line, each in zip(lines, found, strict=True)]
