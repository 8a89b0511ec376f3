"""A result in a `summary` block must repeat, as written, something that the page has checked."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Formula, Page
from derivations.checker.syntax.layout import Link, Side, chains_of
from derivations.checker.syntax.tokens import tokens_of
from derivations.checker.tree.errors import Unreadable
from derivations.gate.report import Failure, Restatement

Fact = tuple[Hashable, str, Hashable]

MIRRORED = {"=": "=", r"\ne": r"\ne", r"\iff": r"\iff"}
for _one, _other in [
    ("<", ">"),
    (r"\le", r"\ge"),
    (r"\prec", r"\succ"),
    (r"\preceq", r"\succeq"),
    (r"\implies", r"\impliedby"),
]:
    MIRRORED |= {_one: _other, _other: _one}
# What a chain says of its two ends, by the relations in it other than = and \iff.
COMBINED = {
    frozenset(relations): relations[0]
    for strict, weak in [
        ("<", r"\le"),
        (">", r"\ge"),
        (r"\prec", r"\preceq"),
        (r"\succ", r"\succeq"),
    ]
    for relations in [(strict,), (weak,), (strict, weak)]
} | {frozenset([arrow]): arrow for arrow in (r"\implies", r"\impliedby")}


def restatements_of(page: Page, steps: Sequence[Step]) -> tuple[list[Restatement], list[Failure]]:
    """The results that repeat something, and a failure for each of the others."""
    checked = {step.formula for step in steps if step.claim or step.problem}
    stated = [f for f in page.formulas if "summary" in f.admonitions and f not in checked]
    anchors = _anchors(page, steps) if stated else {}
    restatements, failures = [], []
    for formula in stated:
        links = [link for chain in _chains(formula) for link in chain]
        facts = [_fact(link, link) for link in links if _relation(link) in MIRRORED]
        at = formula.position()
        if not all(fact in anchors for fact in facts):
            message = "repeats no checked step, no two lines of a chain, and no given"
            failures.append(Failure(page.file, at.line, f"${formula.latex}$ {message}"))
        elif facts:
            restatements.append(Restatement(formula.latex, at.line, at.column, anchors[facts[0]]))
    return restatements, failures


def _anchors(page: Page, steps: Sequence[Step]) -> dict[Fact, str]:
    """All that may be repeated, each with the id or label where it is shown."""
    anchors: dict[Fact, str] = {}
    for formula in page.formulas:
        kinds = [block.kind for block in formula.blocks]
        own = [step for step in steps if step.formula is formula and step.claim]
        if "pitfall" in kinds or not (own or kinds[-1:] == ["given"]):
            continue
        for chain in _chains(formula):
            for (left, relation, right), anchor in _facts(chain, own):
                anchors.setdefault((left, relation, right), anchor)
                anchors.setdefault((right, MIRRORED[relation], left), anchor)
    return anchors


def _facts(chain: Sequence[Link], steps: Sequence[Step]) -> Iterator[tuple[Fact, str]]:
    """Without `steps` the chain is a given."""
    for start, first in enumerate(chain):
        relations = set()
        for last in chain[start:]:
            step = next((s for s in steps if s.span[0] <= last.relation.start < s.span[1]), None)
            if (steps and not step) or _relation(last) not in MIRRORED:
                break
            relations.add(_relation(last))
            if last is first:
                yield _fact(first, last), step.id if step else ""
            elif not (others := frozenset(relations - {"=", r"\iff"})) or others in COMBINED:
                relation = COMBINED.get(others) or _relation(last)
                yield _fact(first, last, relation), (step.label or "") if step else ""


def _chains(formula: Formula) -> list[list[Link]]:
    with suppress(Unreadable):  # then it cannot be typeset either
        return [chain.links for chain in chains_of(formula, tokens_of(formula.latex, {}))]
    return []


def _relation(link: Link) -> str:
    return link.relation.text.replace(":=", "=")


def _fact(first: Link, last: Link, relation: str = "") -> Fact:
    return _reading(first.left), relation or _relation(last), _reading(last.right)


def _reading(side: Side) -> Hashable:
    with suppress(Unreadable):
        return side.syntax
    return "".join(side.formula.latex[token.start : token.end] for token in side.tokens)
