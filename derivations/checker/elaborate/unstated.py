"""What the prose around a step may assume, however its sentences are built."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Page
from derivations.checker.syntax.trait_words import TRAITS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Unstated

_AFTER = 1  # paragraphs: "this holds for small x" may follow
_MOST_RELATIONS = 8


def with_unstated(page: Page, steps: Sequence[Step]) -> list[Step]:
    """A step with a label, a theorem and a pitfall are taken as they stand."""
    words, lines = _first_words(page), [heading.line for heading in page.headings]
    found: list[Step] = []
    for _, group in groupby(steps, lambda step: bisect_right(lines, step.position.line)):
        section = list(group)
        relations = [step for step in section if step.supposed]
        for step in section:
            claim, last = step.probe or step.claim, step.formula.paragraph + _AFTER
            if claim and not step.label and step.role in ("step", "remark"):
                near = [s for s in relations if s.formula.paragraph <= last and s is not step]
                said = [each for paragraph, each in words if paragraph <= last]
                step = replace(step, unstated=(*_relations(claim.statement, near), *said))
            found.append(step)
    return found


def _first_words(page: Page) -> list[tuple[int, Unstated]]:
    """For each trait, the paragraph that first speaks of it."""
    found = []
    for key, words in TRAITS.items():
        spoken = ((p, word) for p in page.paragraphs if (word := words.search(p.words)))
        if first := next(spoken, None):
            paragraph, word = first
            found.append((paragraph.number, Unstated(word[0], paragraph.line, trait=key)))
    return found


def _relations(statement: t.Statement, steps: Sequence[Step]) -> Iterator[Unstated]:
    """Those that share a name with it, the latest first: each alone, then by paragraph."""
    names = set(t.free_symbols(statement))
    sharing = (s for s in reversed(steps) if names.intersection(t.free_symbols(*s.supposed)))
    latest = list(islice(sharing, _MOST_RELATIONS))
    paragraphs = [list(each) for _, each in groupby(latest, lambda step: step.formula.paragraph)]
    for group in [*([step] for step in latest), *(each[::-1] for each in paragraphs if each[1:])]:
        said = " and ".join(f"${step.latex}$" for step in group)
        statements = tuple(each for step in group for each in step.supposed)
        yield Unstated(said, group[0].position.line, statements)
