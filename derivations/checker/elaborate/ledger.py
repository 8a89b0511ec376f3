"""The steps of a page as they are found, and which tokens have gone into them."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from derivations.checker.elaborate.audit import leftovers
from derivations.checker.elaborate.claims import attempt, latex_of, problem_at
from derivations.checker.elaborate.passages import Passage
from derivations.checker.elaborate.scope import Scope
from derivations.checker.elaborate.steps import Problem, Role, Step
from derivations.checker.pages.model import Formula, Position
from derivations.checker.syntax.brackets import as_cases, paired
from derivations.checker.syntax.chains import Chain, Link, Side, side_of
from derivations.checker.tree.claims import Claim, Lemma, Unstated
from derivations.checker.tree.constructors import connect
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.tree.nodes import Statement
from derivations.checker.tree.printer import to_text


@dataclass(frozen=True)
class Outcome:
    """What is to become of one link. `Step` tells what each field means."""

    note: str = ""
    claim: Claim | None = None
    problem: Problem | None = None
    uses: tuple[str, ...] = ()
    doubt: str = ""
    probe: Claim | None = None
    is_loose: bool = False
    doubted_by: tuple[Position, ...] = ()
    supposed: Statement | None = None  # what it says, if the page may only suppose that

    @classmethod
    def of(cls, formula: Formula, error: Unreadable) -> Outcome:
        is_note = error.kind == "no-claim"
        return cls(error.message) if is_note else cls(problem=problem_at(formula, error))


def cited(reason: str) -> list[str]:
    return re.findall(r"\\eqref\s*\{\s*([^{}]*?)\s*\}", reason)


def role_of(formula: Formula) -> Role:
    kinds = [block.kind for block in formula.blocks]
    return "pitfall" if "pitfall" in kinds else "theorem" if "theorem" in kinds else "step"


class Ledger:
    def __init__(self, file: str) -> None:
        self.file = file
        self.steps: list[tuple[Step, Scope]] = []
        self.unstated: list[tuple[Formula, Unstated]] = []
        self._labelled: defaultdict[str, list[Step]] = defaultdict(list)
        self._taken: defaultdict[int, list[Side]] = defaultdict(list)  # by their formula's `id`

    def take(self, *sides: Side) -> None:
        for side in sides:
            self._taken[id(side.formula)].append(side)

    def whole(self, scope: Scope, side: Side, error: Unreadable) -> None:
        """A step for what has no two sides."""
        formula = side.formula
        span = (side.offset, side.tokens[-1].end) if side.tokens else (0, len(formula.latex))
        sides = side.written or formula.latex, "", ""
        step = self._step(formula, span, sides, Outcome.of(formula, error))
        is_given = formula.is_given and step.problem
        self.steps.append((replace(step, role="definition") if is_given else step, scope))
        self.take(side)

    def link(
        self, scope: Scope, chain: Chain, link: Link, outcome: Outcome, role: Role | None = None
    ) -> None:
        left, relation, right = link.left, link.relation, link.right
        span = relation.start, (right.tokens or [relation])[-1].end
        sides = latex_of(left), r"\lor" if relation.kind == "OR" else relation.text, latex_of(right)
        step = self._step(right.formula, span, sides, outcome)
        step = replace(step, role=role or step.role, written=(left.written, right.written))
        step = replace(step, label=chain.label, reason=link.reason, tag=link.tag)
        if step.claim:
            lemmas = tuple(filter(None, map(self._lemma, cited(link.reason))))
            step = replace(step, claim=replace(step.claim, lemmas=lemmas))
        if chain.label and not step.note:
            earlier = self._labelled[chain.label]
            step = replace(step, id=f"{chain.label}-{len(earlier) + 1}", number=len(earlier) + 1)
            earlier.append(step)
        elif not step.note:
            step = replace(step, number=chain.before + chain.links.index(link) + 1)
        if outcome.supposed:
            said = Unstated(f"${step.latex}$", step.position.line, (outcome.supposed,))
            self.unstated.append((step.formula, said))
        self.steps.append((step, scope))
        self.take(left, side_of(right.formula, [relation]), right, *link.conditions)

    def audit(self, scope: Scope, passage: Passage) -> None:
        """What is left over of a displayed formula, or of a given, becomes an unchecked step."""
        formula, tokens = passage.formula, passage.tokens
        remarks = [side for chain in passage.chains for side in chain.remarks]
        for run in list(leftovers(formula.latex, tokens, self._taken[id(formula)], remarks)):
            side, cause = side_of(formula, run), attempt(paired, as_cases(tokens))
            text = " ".join(side.written.split())[:60]
            error = unsupported(f"`{text}` is part of no step, so it was not checked", side.offset)
            self.whole(scope, side, cause if isinstance(cause, Unreadable) else error)

    def _step(
        self, formula: Formula, span: tuple[int, int], sides: tuple[str, str, str], outcome: Outcome
    ) -> Step:
        at, shown = formula.position(span[0]), outcome.claim or outcome.probe
        role = "remark" if outcome.note else role_of(formula)
        step = Step(f"{self.file}:{at.line}:{at.column}", role, formula, at, span, sides)
        fields = {name: value for name, value in vars(outcome).items() if name != "supposed"}
        return replace(step, reading=to_text(shown.statement) if shown else "", **fields)

    def _lemma(self, label: str) -> Lemma | None:
        steps = self._labelled[label]
        claims = [step.claim for step in steps if step.claim and step.role != "pitfall"]
        if not steps or len(claims) < len(steps):
            return None
        assumptions = tuple(dict.fromkeys(each for claim in claims for each in claim.assumptions))
        statement = connect("and", [claim.statement for claim in claims])
        return Lemma(label, tuple(step.id for step in steps), Claim(statement, assumptions))
