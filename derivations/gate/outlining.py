"""The outline of a page, with what is amiss in its labels and its summary."""

import re
from collections.abc import Iterator, Sequence

from derivations.checker.elaborate.reader import fingerprint
from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Formula, Page
from derivations.gate.outline import Entry, Mark, Outline
from derivations.gate.report import Failure
from derivations.gate.summaries import restatements_of

LABEL = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")


def outline_of(page: Page, steps: Sequence[Step], has_chapters: bool) -> Outline:
    entries = tuple(Entry(s.id, s.position.line, s.label, _is_claim(s)) for s in steps)
    failures = [Failure(page.file, flaw.position.line, flaw.message) for flaw in page.flaws]
    restatements, unfounded = restatements_of(page, steps)
    failures += _repeated_labels(page)
    if has_chapters:
        failures += [*unfounded, *_label_failures(page.file, steps)]
    return Outline(
        page.file,
        page.front_matter.get("chapter"),
        entries,
        tuple(map(_mark, page.formulas)) if has_chapters else (),
        tuple(restatements),
        tuple(failures),
    )


def _is_claim(step: Step) -> bool:
    return bool(step.claim or step.problem)


def _mark(formula: Formula) -> Mark:
    """Its blocks count too: a step that is moved into a given is no longer the same."""
    blocks = [block.kind for block in formula.blocks]
    shape = " ".join([*blocks, "display" if formula.display else "inline"])
    return Mark(f"{shape}: {fingerprint(formula.latex)}", formula.position().line, formula.latex)


def _label_failures(file: str, steps: Sequence[Step]) -> Iterator[Failure]:
    claims = {(step.formula, step.label): None for step in steps if step.claim}
    for formula, label in claims:
        line = formula.position().line
        if label is None:
            advice = "" if formula.display else "display it, and "
            yield Failure(file, line, f"this derivation has no label: {advice}add \\label{{name}}")
        elif not LABEL.fullmatch(label):
            yield Failure(file, line, f"write the label `{label}` in lower case, with hyphens")


def _repeated_labels(page: Page) -> Iterator[Failure]:
    lines: dict[str, int] = {}
    for formula in page.formulas:
        for found in re.finditer(r"(?<!\\)%.*|\\label\s*\{\s*([^{}]*?)\s*\}", formula.latex):
            label, line = found[1], formula.position(found.start()).line
            if label in lines:
                message = f"the label `{label}` is already used on line {lines[label]}"
                yield Failure(page.file, line, message)
            elif label:
                lines[label] = line
