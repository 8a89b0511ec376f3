"""A page's steps, made ready to decide: what is known already, and what is left."""

import pickle
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from derivations.checker.agreement import PendingReading
from derivations.checker.elaborate.steps import Step
from derivations.checker.evidence import Excerpt, StepResult
from derivations.checker.executor import failure_of
from derivations.checker.keys import PLAIN, digest, field_names
from derivations.checker.pages.model import Formula, Page, Position
from derivations.checker.tree.claims import Claim, Lemma
from derivations.checker.tree.nodes import Symbol
from derivations.checker.verdicts import excuse

Data = TypeVar("Data")


@dataclass(frozen=True)
class PendingStep:
    result: StepResult  # final if there is no claim
    formula: int  # its place among those of the page
    pitfall: Position | None = None
    claim: bytes = b""  # pickled: only a job has the stack for a deep tree
    key: str = ""
    lemmas: dict[str, tuple[str, ...]] = field(default_factory=dict)  # step ids, by label
    readings: tuple[PendingReading, ...] = ()
    doubt: str = ""
    probe: tuple[bytes, str] = (b"", "")  # pickled, and its key
    is_loose: bool = False
    doubted_by: tuple[Position, ...] = ()
    unstated: tuple[bytes, str] = (b"", "")  # pickled with its claim, and their key
    offset: int = 0  # of its relation, in its formula


def pending_steps(page: Page, steps: Sequence[Step]) -> list[PendingStep]:
    places = {id(formula): at for at, formula in enumerate(page.formulas)}
    return [
        replace(_pending(page, step, places.get(id(step.formula), 0)), offset=step.span[0])
        for step in steps
    ]


def renumbered(data: Data) -> Data:
    """With its symbols' serials made 1, 2, ..., so that the rest of the page leaves no trace."""
    serials: set[int] = set()
    ranks: dict[int, int] = {}
    done: dict[int, Any] = {}

    def collect(values: Iterable[Any]) -> None:
        for value in values:
            if type(value) in PLAIN:
                continue
            if isinstance(value, (tuple, list)):
                collect(value)
            elif id(value) not in done and (names := field_names(value)) is not None:
                done[id(value)] = None
                if isinstance(value, Symbol):
                    serials.add(value.serial)
                collect([getattr(value, name) for name in names])

    def rebuild(value: Any) -> Any:
        if type(value) in PLAIN:
            return value
        if isinstance(value, (tuple, list)):
            return type(value)(map(rebuild, value))
        if done.get(id(value), value) is None:
            old = {name: getattr(value, name) for name in field_names(value) or ()}
            parts = {name: rebuild(part) for name, part in old.items()}
            if isinstance(value, Symbol):
                parts["serial"] = ranks.get(value.serial, 0)
            is_same = all(map(_is_same, parts.values(), old.values()))
            done[id(value)] = value if is_same else type(value)(**parts)
        return done.get(id(value), value)

    collect([data])
    ranks.update((serial, rank) for rank, serial in enumerate(sorted(serials - {0}), 1))
    return data if all(serial == rank for serial, rank in ranks.items()) else rebuild(data)


def _is_same(new: Any, old: Any) -> bool:
    return new is old or (type(new) is tuple and all(map(_is_same, new, old)))


def _pending(page: Page, step: Step, formula: int) -> PendingStep:
    problem = step.problem
    at = problem.position if problem else step.position
    result = StepResult(
        *(step.id, page.file, at.line, at.column, step.latex, step.role, "skipped"),
        label=step.label,
        message=step.note,
        reading=step.reading,
        uses=step.uses,
        excerpt=excerpt_of(step.formula, *step.span),
    )
    blocks = [block.start for block in step.formula.blocks if block.kind == "pitfall"]
    pitfall = blocks[-1] if blocks and step.role == "pitfall" else None
    if problem:
        offset = _offset(step.formula, at)
        result = replace(
            result,
            verdict="refuted" if problem.kind == "shape" else "unchecked",
            message=problem.message,
            undeclared=problem.name if problem.kind == "undeclared" else "",
            excerpt=excerpt_of(step.formula, offset, offset + 1),
        )
    if step.claim:  # until a proof shows which assumptions it needs, a step rests on them all
        result = replace(result, assumes=tuple(given.latex for given in step.claim.assumptions))
    lemmas = step.claim.lemmas if step.claim else ()
    unplaced = tuple(replace(lemma, step_ids=()) for lemma in lemmas)
    cited = {lemma.label: lemma.step_ids for lemma in lemmas}
    try:
        readings = tuple(
            PendingReading(each.how, each.decisive, *_packed(each.claim if at else None, unplaced))
            for at, each in enumerate(step.claim.readings if step.claim else ())
        )
        packed = _packed(step.claim, unplaced)
        # One reading out of several can raise a doubt about a remark, but cannot dispel one.
        is_partial = step.probe and step.probe.readings and (step.claim or not step.doubt)
        probe = _packed(None if is_partial else step.probe, ())
        pending = PendingStep(result, formula, pitfall, *packed, cited, readings=readings)
        if step.unstated and (tested := step.probe or step.claim):
            both = replace(tested, lemmas=(), readings=()), step.unstated
            pending = replace(pending, unstated=_pickled(both))
        pending = replace(pending, probe=probe, is_loose=step.is_loose)
        return replace(pending, doubt=step.doubt, doubted_by=step.doubted_by)
    except Exception as error:
        message = excuse("reading", failure_of(error))
        return PendingStep(replace(result, verdict="unchecked", message=message), formula, pitfall)


def _packed(claim: Claim | None, lemmas: tuple[Lemma, ...]) -> tuple[bytes, str]:
    return _pickled(replace(claim, lemmas=lemmas, readings=())) if claim else (b"", "")


def _pickled(data: object) -> tuple[bytes, str]:
    data = renumbered(data)
    return pickle.dumps(data), digest(data)


def _offset(formula: Formula, at: Position) -> int:
    return bisect_left(range(len(formula.latex)), at, key=formula.position)


def excerpt_of(formula: Formula, start: int, stop: int, reach: int = 200) -> Excerpt:
    latex = formula.latex
    first = max(latex.rfind("\n", 0, start) + 1, start - reach)
    text = latex[first : start + reach].split("\n")[0]
    return Excerpt(text, start - first, min(stop - first, len(text)))
