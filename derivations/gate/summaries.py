"""A result in a `summary` block must repeat, as written, something that the page has checked."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Formula, Page
from derivations.checker.syntax.chains import Link, Side
from derivations.checker.syntax.layout import chains_of
from derivations.checker.syntax.tokens import tokens_of
from derivations.checker.tree.canonical import canonical
from derivations.checker.tree.errors import Unreadable
from derivations.checker.tree.nodes import Compare, Connect, Symbol, free_symbols
from derivations.gate.report import Failure, Kind, Restatement

Fact = tuple[Hashable, str, Hashable]

UPDATE = r"\leftarrow"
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


class Origin(NamedTuple):
    anchor: str
    kind: Kind
    formula: int


def restatements_of(page: Page, steps: Sequence[Step]) -> tuple[list[Restatement], list[Failure]]:
    """The results that repeat something, and a failure for each of the others.

    A result that is checked where it stands need repeat nothing, and an update claims nothing.
    """
    checked = {step.formula: step for step in steps[::-1] if step.claim or step.problem}
    stated = [(n, f) for n, f in enumerate(page.formulas) if "summary" in f.admonitions]
    origins = _origins(page, steps) if stated else {}
    restatements, failures = [], []
    for number, formula in stated:
        links = [link for chain in _chains(formula) for link in chain]
        facts = [_fact(link, link) for link in links if _relation(link) in (*MIRRORED, UPDATE)]
        unfounded = [fact for fact in facts if fact not in origins]
        origin = origins[facts[0]] if facts and not unfounded else None
        at = formula.position()
        if step := checked.get(formula):
            if not origin or origin.formula == number:  # then it leads to the whole of itself
                origin = Origin(step.label or "", "result", number)
        elif any(relation != UPDATE for _, relation, _ in unfounded):
            message = "repeats no checked step, no two lines of a chain, and no given"
            failures.append(Failure(page.file, at.line, f"${formula.latex}$ {message}"))
        if origin:
            restatements.append(Restatement(formula.latex, at.line, at.column, *origin))
    return restatements, failures


def _origins(page: Page, steps: Sequence[Step]) -> dict[Fact, Origin]:
    """All that may be repeated, each with the first place where it is shown most generally."""
    origins: dict[Fact, Origin] = {}
    for number, formula in sorted(enumerate(page.formulas), key=lambda x: _narrowness(x[1])):
        kinds = [block.kind for block in formula.blocks]
        own = [step for step in steps if step.formula is formula and step.claim]
        if "pitfall" in kinds:
            continue
        for chain in _chains(formula) if own or formula.display or "given" in kinds else ():
            for fact, anchor in _updates(chain, own):
                origins.setdefault(fact, Origin(anchor, "update", number))
            if not own and kinds[-1:] != ["given"]:
                continue
            for (left, relation, right), anchor in _facts(chain, own):
                origin = Origin(anchor, "theorem" if "theorem" in kinds else "result", number)
                origin = origin if own else _of_given(page, number, steps)
                origins.setdefault((left, relation, right), origin)
                origins.setdefault((right, MIRRORED[relation], left), origin)
    return origins


def _narrowness(formula: Formula) -> tuple[bool, bool, int]:
    """A worked example often comes before the general case, and has the same letters."""
    around = formula.admonitions
    return "summary" in around, bool({"exercise", "solution"} & {*around}), around.count("suppose")


def _of_given(page: Page, number: int, steps: Sequence[Step]) -> Origin:
    """A definition that names what a derivation solves for is that derivation's result."""
    given = page.formulas[number]
    if ":=" not in given.latex:
        return Origin("", "assumption", number)
    values = {canonical(name.value) for step in steps for name in step.names if name.given is given}
    for step in steps:
        match step.claim and step.role == "step" and step.claim.statement:
            case Connect("iff" | "implies", (_, Compare("=", Symbol(), solution))):
                if free_symbols(solution) and canonical(solution) in values:
                    return Origin(step.id, "result", page.formulas.index(step.formula))
    return Origin("", "definition", number)


def _facts(chain: Sequence[Link], steps: Sequence[Step]) -> Iterator[tuple[Fact, str]]:
    """Without `steps` the chain is a given."""
    for start, first in enumerate(chain):
        relations = set()
        for last in chain[start:]:
            step = _step_of(last, steps)
            if (steps and not step) or _relation(last) not in MIRRORED:
                break
            relations.add(_relation(last))
            if last is first:
                yield _fact(first, last), step.id if step else ""
            elif not (others := frozenset(relations - {"=", r"\iff"})) or others in COMBINED:
                relation = COMBINED.get(others) or _relation(last)
                yield _fact(first, last, relation), (step.label or "") if step else ""


def _updates(chain: Sequence[Link], steps: Sequence[Step]) -> Iterator[tuple[Fact, str]]:
    """An update as it is written, and with each later line that is checked to be equal."""
    if not chain or _relation(chain[0]) != UPDATE:
        return
    yield _fact(chain[0], chain[0]), (steps[0].label or "") if steps else ""
    for link in chain[1:]:
        if _relation(link) != "=" or not (step := _step_of(link, steps)):
            return
        yield _fact(chain[0], link, UPDATE), step.id


def _step_of(link: Link, steps: Sequence[Step]) -> Step | None:
    return next((s for s in steps if s.span[0] <= link.relation.start < s.span[1]), None)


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
