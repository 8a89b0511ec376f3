"""What the prose around a step may assume, however its sentences are built."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice

from derivations.checker.elaborate.claims import attempt, latex_of
from derivations.checker.elaborate.readings import only_reading
from derivations.checker.elaborate.scope import Context
from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Formula, Page
from derivations.checker.syntax.chains import Chain
from derivations.checker.syntax.runs import is_names
from derivations.checker.syntax.trait_words import EVERYDAY_TRAITS, TRAITS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Unstated
from derivations.checker.tree.sizes import filled

_BEFORE, _AFTER = 3, 1  # paragraphs that are near: "this holds for small x" may follow
_MOST_RELATIONS = 8
Placed = tuple[int, Unstated]  # after the number of its paragraph


def value_in(context: Context, chain: Chain) -> Unstated | None:
    """An expression in a sentence may be what a name is set to: "take the step size $1/L$"."""

    def read() -> t.Expr:
        inner, syntax = context.afresh(), chain.whole.syntax
        return filled(only_reading(lambda choices: inner.choosing(choices).read(syntax)))

    value = None if is_names(chain.tokens) else attempt(read)
    if not isinstance(value, t.Expr):
        return None
    return Unstated(f"${latex_of(chain.whole)}$", chain.whole.line, value=value)


def with_unstated(
    page: Page, steps: Sequence[Step], formulas: Sequence[tuple[Formula, Unstated]]
) -> list[Step]:
    """A step with a label, a theorem and a pitfall are taken as they stand."""
    if not any(map(_is_open, steps)):
        return list(steps)
    headings = [0, *(heading.line for heading in page.headings)]
    lasting = _one_for_each_trait(_words(page, TRAITS))
    passing = _words(page, EVERYDAY_TRAITS)
    passing += [(formula.paragraph, each) for formula, each in formulas if each.value]
    relations = [(formula.paragraph, each) for formula, each in formulas if each.statements]

    def weighed(step: Step) -> Step:
        first, last = step.formula.paragraph - _BEFORE, step.formula.paragraph + _AFTER
        heading = headings[bisect_right(headings, step.position.line) - 1]
        related = [each for each in relations if each[0] <= last and each[1].line >= heading]
        near = _one_for_each_trait(each for each in passing if first <= each[0] <= last)
        if claim := step.probe or step.claim:
            words = (each for paragraph, each in (*lasting, *near) if paragraph <= last)
            return replace(step, unstated=(*_sharing(claim.statement, related), *words))
        assert step.problem
        for _, each in (*related, *near):
            if _may_tie(each, step.problem.sizes):
                doubt = f"line {each.line} may mean shapes that fit: state that in a given"
                return replace(step, problem=step.problem.doubted(doubt))
        return step

    return [weighed(step) if _is_open(step) else step for step in steps]


def _is_open(step: Step) -> bool:
    may_fail = step.probe or step.claim or (step.problem and step.problem.kind == "shape")
    return bool(may_fail) and not step.label and step.role in ("step", "remark")


def _may_tie(said: Unstated, sizes: frozenset[str]) -> bool:
    """As m = n does, and "as many", "in one dimension" and "as a row" may."""
    match said.statements:
        case [t.Compare("=", t.Symbol(name))]:
            return name in sizes
    fewest = {"rows": 0, "few": 1, "equal": 2}  # sizes that the words can make fit
    return said.trait in fewest and len(sizes) >= fewest[said.trait]


def _words(page: Page, traits: Mapping[str, re.Pattern[str]]) -> list[Placed]:
    """Those of a heading count with the paragraph below it."""
    lines = [paragraph.line for paragraph in page.paragraphs]
    texts = [(each.number, each.line, each.words) for each in page.paragraphs]
    for heading in page.headings:
        for below in page.paragraphs[bisect_right(lines, heading.line) :][:1]:
            texts.append((below.number, heading.line, heading.text))
    return [
        (number, Unstated(word[0], line, trait=key))
        for number, line, text in sorted(texts)
        for key, words in traits.items()
        if (word := words.search(text))
    ]


def _one_for_each_trait(found: Iterable[Placed]) -> list[Placed]:
    first: dict[str, Placed] = {}
    for each in found:
        first.setdefault(each[1].trait or each[1].said, each)
    return list(first.values())


def _sharing(statement: t.Statement, relations: Sequence[Placed]) -> Iterator[Unstated]:
    """The latest relations that share a name with it: each alone, then by paragraph."""
    names = set(t.free_symbols(statement))
    others = (each for each in reversed(relations) if each[1].statements != (statement,))
    shared = (each for each in others if names.intersection(t.free_symbols(*each[1].statements)))
    latest = list(islice(shared, _MOST_RELATIONS))
    yield from (each for _, each in latest)
    for _, placed in groupby(reversed(latest), lambda each: each[0]):
        if (group := [each for _, each in placed])[1:]:
            statements = tuple(said for each in group for said in each.statements)
            yield Unstated(" and ".join(each.said for each in group), group[0].line, statements)
