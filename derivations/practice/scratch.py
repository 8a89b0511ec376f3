"""Claims about a derivation's lines, read and decided where the derivation stands on its page."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from derivations.checker.advice.edits import edits_of
from derivations.checker.advice.mending import mend
from derivations.checker.check import PageCheck
from derivations.checker.elaborate.claims import attempt
from derivations.checker.elaborate.steps import Step
from derivations.checker.evidence import StepResult
from derivations.checker.pages.model import Block, Formula, Page, Position
from derivations.checker.pages.scratch import givens_page
from derivations.checker.pending import pending_steps
from derivations.checker.reading import read_steps
from derivations.checker.syntax.source import Macro
from derivations.checker.syntax.spellings import LETTERS
from derivations.checker.syntax.tokens import Token, tokens_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim, Lemma
from derivations.practice import forms
from derivations.practice.answers import Undecided
from derivations.practice.mistakes import marked
from derivations.practice.progress import Line
from derivations.practice.relations import RELATIONS
from derivations.practice.tasks import Derivation
from derivations.runtime.in_process import InProcess

Link = tuple[str, str, str]  # a line, a relation and a line

_FIRST_LINE = 10**7  # past the end of any page
_FIRM = Block("theorem", Position(_FIRST_LINE, 1))  # what stands in one can only be a claim
_SLIPS = (["relation"], ["sign", "factor", "exponent", "index", "transpose"], ["symbol"])  # in turn
_SPELLED_OUT = {*LETTERS, r"\nabla", r"\partial", r"\sum", r"\prod", r"\infty"}
_EDITS, _SLOW_EDITS = 60, 6
_CHARACTERS = 15_000  # of all the edited copies of a claim


class Scratch:
    """Typed text becomes the LaTeX of a formula, and never Markdown, so it can open no block."""

    def __init__(self, page: Page, notation: Sequence[Page], derivation: Derivation) -> None:
        self.derivation, self.executor = derivation, InProcess()
        self.blocks = _suppositions(page.formulas[derivation.formula])
        setting = [page.formulas[at] for at in derivation.setting]
        opens = self.blocks[0].start if self.blocks else _FIRM.start
        outer = tuple(each for each in setting if each.position() < opens)
        self.before = [*notation, replace(page, formulas=outer)]
        self.supposed = tuple(setting[len(outer) :])

    @cached_property
    def macros(self) -> dict[str, Macro]:
        macros: dict[str, Macro] = {}
        for formula in (*(f for page in self.before for f in page.formulas), *self.supposed):
            attempt(tokens_of, formula.latex, macros)
        return macros

    @cached_property
    def commands(self) -> set[str]:
        """The Greek letters and signs in use here, whose backslash a student may leave out."""
        formulas = (*(f for page in self.before for f in page.formulas), *self.supposed)
        written = " ".join([*(each.latex for each in formulas), *self.derivation.lines])
        return {name[1:] for name in re.findall(r"\\[A-Za-z]+", written) if name in _SPELLED_OUT}

    def tokens(self, latex: str) -> list[Token]:
        return tokens_of(latex, dict(self.macros))

    def alone(self, latex: str) -> Link:
        """The claim from which `line` takes a tree."""
        return latex, RELATIONS[self.derivation.relations[0]].same, latex

    def line(self, latex: str, alone: Step | None) -> Line:
        tokens = tuple(self.tokens(latex))
        match statement := alone.claim.statement if alone and alone.claim else None:
            case t.Compare("=", left, right) | t.Connect("iff", (left, right)):
                if forms.as_read(left) == forms.as_read(right):
                    return Line(latex, tokens, right, is_plain=True)
        return Line(latex, tokens, statement, is_plain=False)

    def read(self, links: Sequence[Link]) -> dict[Link, Step | None]:
        """All at once, since each reading begins with the givens. None if it was not read whole."""
        blocks = (*self.blocks, _FIRM)
        formulas = {
            link: Formula(self._written(link), True, (Position(at, 1),), blocks, paragraph=at)
            for at, link in enumerate(dict.fromkeys(links), _FIRST_LINE)
        }
        idle = givens_page(["1"]).formulas  # without a given, an equation may be a definition
        page = Page("", (*idle, *self.supposed, *formulas.values()))
        steps = self.executor.submit(read_steps, page, self.before).result()
        return {
            link: self._whole(link, [step for step in steps if step.formula is formula])
            for link, formula in formulas.items()
        }

    def decide(self, step: Step, known: Sequence[Step] = ()) -> StepResult:
        """`known` are steps of the derivation from the same reading, which the proof may cite."""
        lemmas = tuple(Lemma(each.id, (), each.claim) for each in known if each.claim)
        claim = step.claim and replace(step.claim, lemmas=lemmas)
        doubt = step.doubt if step.probe else ""  # all that is left to doubt is a rounded decimal
        page = Page("", (step.formula,))
        steps = [replace(step, role="step", claim=claim, doubt=doubt, doubted_by=())]
        [pending] = self.executor.submit(pending_steps, page, steps).result()
        if claim and not claim.readings and any(_is_same(claim, each.claim) for each in lemmas):
            return replace(pending.result, verdict="proved")  # when the page was checked
        [result] = PageCheck(self.executor, page).decide([replace(pending, lemmas={})])
        # A proof that cites ours may leave a condition open that a direct one meets.
        return self.decide(step) if lemmas and result.verdict == "conditional" else result

    def slip(self, ours: str, typed: str, is_slow: bool) -> tuple[str, str]:
        """The kind and the place of one small edit after which `typed` says what `ours` does."""
        head = f"{ours} {self.alone(ours)[1]} "
        latex = head + typed
        tokens = self.tokens(latex)
        own = [token for token in tokens if token.start >= len(head)]
        edits = [edit for kinds in _SLIPS for edit in edits_of(latex, tokens, own, kinds)]
        edits = edits[: min(_SLOW_EDITS if is_slow else _EDITS, _CHARACTERS // len(latex))]
        lasting = tuple(replace(each, blocks=each.blocks[-1:]) for each in self.supposed)
        context = [*self.before, Page("", lasting)]
        edit = self.executor.submit(mend, context, latex, edits).result()
        if edit is None:
            return "", ""
        inside = replace(edit, start=edit.start - len(head), end=edit.end - len(head))
        return edit.kind, marked(typed, inside)

    def _written(self, link: Link) -> str:
        """In braces, which keep a command such as \\over to its own side."""
        left, right = (self._exact(latex) for latex in link[::2])
        return f"{{{left} }} {link[1]} {{{right} }}"

    def _exact(self, latex: str) -> str:
        """A decimal that stands alone would stand for all that rounds to it."""
        texts = [token.text for token in self.tokens(latex) if token.text != "-"]
        is_decimal = len(texts) == 1 and "." in texts[0]
        return f"({latex})" if is_decimal and latex not in self.derivation.lines else latex

    def _whole(self, link: Link, steps: list[Step]) -> Step | None:
        steps = [step for step in steps if step.claim or step.problem]
        if unread := next((step for step in steps if step.problem), None):
            return unread
        if len(steps) != 1:
            return None
        step, left = steps[0], self._exact(link[0])
        last = self.tokens(step.formula.latex)[-1]
        return step if step.span == (len(left) + 4, last.end) and step.sides[0] else None

    def require(self, step: Step | None) -> Step:
        """Raises `Undecided` unless it assumes just what the derivation does."""
        if step is None:
            raise Undecided("one_line")
        if step.claim:
            if tuple(each.latex for each in step.claim.assumptions) != self.derivation.assumptions:
                raise Undecided("setting")
        return step


def _is_same(claim: Claim, other: Claim) -> bool:
    return forms.as_read(claim.statement) == forms.as_read(other.statement)


def _suppositions(formula: Formula) -> tuple[Block, ...]:
    return tuple(block for block in formula.blocks if block.kind == "suppose")
