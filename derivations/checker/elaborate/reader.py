"""Reads a page from top to bottom: its givens make the scope, and its derivations the steps."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from derivations.checker.elaborate.claims import (
    attempt,
    claim_of,
    latex_of,
    names_in,
    problem_at,
)
from derivations.checker.elaborate.definitions import define, defined_name
from derivations.checker.elaborate.expressions import new_context
from derivations.checker.elaborate.givens import Givens, odd_name
from derivations.checker.elaborate.names import uses_of
from derivations.checker.elaborate.patterns import Pattern, holders
from derivations.checker.elaborate.scope import Context, Fact, Scope
from derivations.checker.elaborate.steps import Name, Problem, Role, Step
from derivations.checker.elaborate.survey import index_letters
from derivations.checker.pages.model import Block, Formula, Page
from derivations.checker.syntax.brackets import paired
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.layout import Chain, Link, Side, chains_of, rows_of
from derivations.checker.syntax.source import Macro
from derivations.checker.syntax.spellings import LOOSE_RELATIONS
from derivations.checker.syntax.tokens import tokens_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim, Lemma
from derivations.checker.tree.constructors import connect
from derivations.checker.tree.errors import Unreadable
from derivations.checker.tree.printer import to_text

_ASSIGNS = (":=", r"\leftarrow")
Run = list[tuple[Formula, list[Chain] | Unreadable]]


@dataclass
class Reading:
    steps: list[Step] = field(default_factory=list)
    _places: dict[Formula, tuple[Context, list[Chain]]] = field(default_factory=dict)

    def names_at(self, formula: Formula) -> tuple[Name, ...]:
        """In scope just after the formula, defined functions too."""
        return names_in(self._places[formula][0], functions=True)

    def statements_at(self, formula: Formula) -> list[t.Statement | Problem]:
        """What each relation of any formula says, where it stands."""
        context, chains = self._places[formula]
        claims = [claim_of(context, chain, link) for chain in chains for link in chain.links]
        return [
            each.statement if isinstance(each, Claim) else each
            for each in claims
            if not isinstance(each, str)
        ]


def read_steps(page: Page, notation: Sequence[Page] = ()) -> list[Step]:
    return read_page(page, notation).steps


def read_page(page: Page, notation: Sequence[Page] = ()) -> Reading:
    """The givens of the `notation` pages hold before the page's own."""
    reader = _Reader([*notation, page])
    for each, runs in reader.pages:
        reader.read(each, runs)
    names = {scope: names_in(reader.context.within(scope)) for scope in set(reader.scopes.values())}
    steps = reader.reading.steps
    steps[:] = [replace(step, names=names[reader.scopes[id(step)]]) for step in steps]
    return reader.reading


def fingerprint(latex: str) -> str:
    """The formula without its prose, spacing and closing punctuation."""
    try:
        rows = rows_of(latex, tokens_of(latex, {}))
    except Unreadable:
        return " ".join(latex.split())
    words = []
    for row in rows:
        kept = [token for token in row.tokens if token.kind not in ("PROSE", "GAP", "CELL", "STOP")]
        while kept and kept[-1].kind == "SEPARATOR":
            kept.pop()
        words += [
            latex[each.start : each.end] if each.kind == "BAD" else each.text for each in kept
        ]
        cited = [rf"\eqref{{{label}}}" for label in _cited(row.reason)]
        words += [
            *cited,
            *(
                rf"\{name}{{{text}}}"
                for name, text in (("tag", row.tag), ("label", row.label))
                if text
            ),
        ]
    return " ".join(words)


def _cited(reason: str) -> list[str]:
    return re.findall(r"\\eqref\s*\{\s*([^{}]*?)\s*\}", reason)


def _is_given(formula: Formula) -> bool:
    return bool(formula.blocks) and formula.blocks[-1].kind == "given"


class _Reader:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.macros: dict[str, Macro] = {}
        self.words: set[str] = set()
        self.pages = [(page, list(self._runs(page.formulas))) for page in pages]
        chains: dict[bool, list[Chain]] = {True: [], False: []}
        for formula, found in (each for _, runs in self.pages for run in runs for each in run):
            chains[_is_given(formula)] += found if isinstance(found, list) else []
        self.context = new_context(index_letters(chains[True], chains[False]))
        self.reading = Reading()
        self.lemmas: dict[str, list[Step]] = {}
        self.scopes: dict[int, Scope] = {}
        self.file, self.defines_freely = "", False

    def read(self, page: Page, runs: Sequence[Run]) -> None:
        self.file, self.scopes, self.reading, self.lemmas = page.file, {}, Reading(), {}
        self.defines_freely = not any(map(_is_given, page.formulas))
        suppositions: list[tuple[Block, Scope]] = []
        for run in runs:
            blocks = [block for block in run[0][0].blocks if block.kind == "suppose"]
            while suppositions and suppositions[-1][0] not in blocks:
                self._enter(suppositions.pop()[1])
            suppositions += [(block, self.context.scope) for block in blocks[len(suppositions) :]]
            self._run(run)
        if suppositions:
            self._enter(suppositions[0][1])

    def _enter(self, scope: Scope) -> None:
        self.context = self.context.afresh().within(scope)

    def _runs(self, formulas: Sequence[Formula]) -> Iterator[Run]:
        """A formula that opens with a relation goes on from the one just before it."""
        run: Run = []
        for formula in formulas:
            if _is_given(formula):
                self.words.update(
                    re.findall(r"^\s*([A-Z][a-z]{2,}|[A-Z]{3,})\s*(?::=|\\in\b)", formula.latex)
                )
            chains = attempt(
                lambda f: chains_of(f, tokens_of(f.latex, self.macros, self.words)), formula
            )
            before = run[-1][1] if run and run[-1][0].blocks == formula.blocks else None
            goes_on = False
            if isinstance(chains, list) and isinstance(before, list) and chains and before:
                links = chains[0].links
                goes_on = formula.follows_formula and bool(links) and not links[0].left.tokens
                if goes_on:
                    last = before[-1]
                    is_arrow = links[0].relation.kind == "ARROW"
                    same = last.links and last.links[-1].relation.kind == links[0].relation.kind
                    left = (
                        last.links[-1].right
                        if same or (last.links and not is_arrow)
                        else last.whole
                    )
                    links[0] = replace(links[0], left=left)
                    if same or not last.links or not is_arrow:
                        last.links += links
                        label = chains.pop(0).label
                        last.label = last.label or label
                    else:
                        last.links = []
            if run and not goes_on:
                yield run
                run = []
            run.append((formula, chains))
        if run:
            yield run

    def _run(self, run: Run) -> None:
        for formula, chains in run:
            if isinstance(chains, Unreadable):
                self._unreadable(formula, chains)
                chains = []
            elif _is_given(formula):
                self._givens(formula, chains)
            else:
                for chain in chains:
                    self._derivation(chain)
            self.reading._places[formula] = (self.context, chains)

    def _unreadable(self, formula: Formula, error: Unreadable) -> None:
        whole = Side(formula, (), 0)
        if formula.display or _is_given(formula) or formula.latex.count("=") > 1:
            self._whole_step(whole, "definition" if _is_given(formula) else _role(formula), error)

    def _whole_step(self, side: Side, role: Role, error: Unreadable) -> None:
        formula, tokens = side.formula, side.tokens
        span = (tokens[0].start, tokens[-1].end) if tokens else (0, len(formula.latex))
        position = formula.position(span[0])
        name = f"{self.file}:{position.line}:{position.column}"
        step = Step(name, role, formula, position, span, formula.latex[slice(*span)])
        if error.kind == "no-claim":
            self._add(replace(step, role="remark", note=error.message))
        else:
            self._add(replace(step, problem=problem_at(formula, error)))

    def _add(self, step: Step) -> None:
        self.reading.steps.append(step)
        self.scopes[id(step)] = self.context.scope

    def _givens(self, formula: Formula, chains: list[Chain]) -> None:
        ranges = self._stated_ranges(chains)
        for chain in chains:
            if not chain.links and not any(
                t.kind in ("AND", "OR", "BEGIN") for t in chain.whole.tokens
            ):
                continue
            error = attempt(self._given, chain, Givens(self.context.afresh(), formula, ranges))
            if isinstance(error, Unreadable):
                self._whole_step(chain.whole, "definition", error)
                self._doubt(chain, error)

    def _stated_ranges(self, chains: list[Chain]) -> dict[str, t.Axis]:
        sides = [side for chain in chains for side in (chain.whole, *chain.conditions)]
        ranges = {}
        for side in sides:
            if any(token.text == r"\dots" for token in side.tokens):
                givens = Givens(self.context.afresh(), None, {})
                attempt(lambda reader, each: reader.read(each.syntax), givens, side)
                for meaning in givens.scope.meanings[len(self.context.scope.meanings) :]:
                    domain = meaning.symbol.domain if meaning.symbol else t.REALS
                    if domain.integer and domain.lower and domain.upper:
                        ranges[meaning.pattern.base] = t.Axis(domain.lower, domain.upper)
        return ranges

    def _doubt(self, chain: Chain, error: Unreadable) -> None:
        """A step may be true only thanks to a given that could not be read."""
        if error.kind != "no-claim" and not any(
            link.relation.text in (":=", r"\in")
            and len(link.left.tokens) == 1
            and not self.context.scope.named(link.left.tokens[0].text)
            for link in chain.links
        ):
            bases = {
                base for token in chain.whole.tokens for base in (token.text, *holders(token.text))
            }
            named = [m for m in self.context.scope.meanings if m.pattern.base in bases]
            values = [m for m in named if not (m.symbol and m.symbol.domain.integer)] or named
            line = chain.whole.formula.position(chain.whole.offset).line
            self._enter(self.context.scope.knowing(Fact(None, frozenset(values), line)))

    def _given(self, chain: Chain, givens: Givens) -> None:
        first = chain.links[0] if chain.links else None
        relations = {link.relation.text for link in chain.links}
        is_function = any(token.text == ":" for token in chain.whole.tokens) and relations == {
            r"\to"
        }
        if relations & LOOSE_RELATIONS and not is_function:
            raise Unreadable("no-claim", "it makes no exact claim")
        counts = (
            any(token.text == r"\dots" for token in chain.whole.tokens)
            and first
            and first.right.syntax.kind == "items"
        )
        if first and first.relation.text in (":=", "=") and not counts:
            left = first.left.syntax
            head = left.listed("product")[0]
            uses = uses_of(self.context, head) if head.name else []
            pattern = defined_name(self.context, left, first.right.syntax)
            if first.relation.text == ":=":
                pattern = pattern or odd_name(self.context, left)
            if (
                first.relation.text == ":="
                and pattern
                or (
                    pattern
                    and not uses
                    and not self.context.scope.named(head.name)
                    and not any(map(self.context.scope.named, holders(head.name)))
                )
            ):
                self._define(chain, pattern)
                return self._steps(chain, chain.links[1:])
            whole = len(left.listed("product")) == 1 + (bool(uses) and uses[0].meaning.is_function)
            if (
                uses
                and uses[0].meaning.body
                and whole
                and not any(m.slot != "_" for m in uses[0].rest)
            ):
                return self._steps(chain, chain.links)
            if first.relation.text == ":=" and not uses:
                raise Unreadable("unsupported", "only a name can be defined", left.start)
        conditions = [side.syntax for side in chain.conditions]
        latex = latex_of(chain.whole)
        declares = first and first.relation.text == r"\in" or is_function
        if conditions and not declares and not givens._new_subject(chain.whole.syntax):
            latex = chain.whole.formula.latex.strip().rstrip(".,;")
            givens.assume(chain.whole.syntax, latex, conditions)
        else:
            givens.read(chain.whole.syntax, latex)
        return self._enter(givens.scope)

    def _define(self, chain: Chain, pattern: Pattern) -> None:
        link = chain.links[0]
        scope, failure = define(
            self.context.afresh(), pattern, link.right.syntax, link.right.formula
        )
        self._enter(scope)
        outcome = (
            problem_at(link.right.formula, failure)
            if failure and failure.kind != "no-claim"
            else None
        )
        self._step(chain, link, "definition", outcome or f"it defines {pattern.latex}")

    def _derivation(self, chain: Chain) -> None:
        links = chain.links
        if not links:
            return
        formula, first = chain.whole.formula, links[0]
        equalities = sum(link.relation.text in ("=", *_ASSIGNS) for link in links)
        continued = first.left.formula is not links[-1].right.formula
        is_checked = formula.display or equalities > 1 or continued
        if equalities and not is_checked:  # it claims nothing, but may have been meant to define
            brackets = [token for token in chain.whole.tokens if token.text in tuple("()[]")]
            if isinstance(error := attempt(paired, brackets), Unreadable):
                self._whole_step(chain.whole, _role(formula), error)
                return
        if first.relation.text in ("=", ":=") and self.defines_freely:
            outcome = attempt(lambda: self._defines(chain, is_checked))
            links = links[1:] if outcome is True else links
        if links and links[0] is first and first.relation.text in _ASSIGNS:
            self._step(chain, first, "remark", "it is an update")
            links = links[1:]
        if is_checked:
            self._steps(chain, links)
        else:
            for link in links:
                self._step(chain, link, "remark", "it is a lone inline relation")

    def _defines(self, chain: Chain, is_checked: bool) -> bool:
        """In notes without givens, `name = …` defines the name, or updates it."""
        link = chain.links[0]
        left = link.left.syntax
        if not is_checked and not any(token.kind == "NAME" for token in link.right.tokens):
            return False  # "when z = 0"
        right = attempt(lambda: link.right.syntax)
        body = (
            Syntax("name", "a definition that could not be read")
            if isinstance(right, Unreadable)
            else right
        )
        pattern = defined_name(self.context, left, body)
        if pattern is None:
            uses = uses_of(self.context, left) if left.name else []
            if uses and uses[0].indices and not uses[0].rest and body.mentions(left.name):
                self._step(chain, link, "remark", "it is an update")
                return True
            return False
        if isinstance(right, Unreadable):
            self._enter(define(self.context.afresh(), pattern, body, link.right.formula)[0])
            self._step(chain, link, "definition", problem_at(link.right.formula, right))
            return True
        if isinstance(attempt(self._define, chain, pattern), Unreadable):
            self._step(chain, link, "remark", "it is an update")
        return True

    def _steps(self, chain: Chain, links: Sequence[Link]) -> None:
        for link in links:
            outcome = claim_of(self.context, chain, link)
            role = "remark" if isinstance(outcome, str) else _role(link.right.formula)
            self._step(chain, link, role, outcome)

    def _step(self, chain: Chain, link: Link, role: Role, outcome: Claim | Problem | str) -> None:
        formula, relation = link.right.formula, link.relation
        position = formula.position(relation.start)
        step = Step(
            f"{self.file}:{position.line}:{position.column}",
            role,
            formula,
            position,
            (relation.start, (link.right.tokens or [relation])[-1].end),
            f"{latex_of(link.left)} {relation.text} {latex_of(link.right)}".strip(),
            chain.label,
            reason=link.reason,
            tag=link.tag,
            sides=(latex_of(link.left), relation.text, latex_of(link.right)),
            written=(link.left.written, link.right.written),
        )
        if isinstance(outcome, str):
            return self._add(replace(step, note=outcome))
        if isinstance(outcome, Claim):
            lemmas = tuple(filter(None, map(self._lemma, _cited(link.reason))))
            step = replace(
                step, claim=replace(outcome, lemmas=lemmas), reading=to_text(outcome.statement)
            )
        else:
            step = replace(step, problem=outcome)
        if chain.label:
            earlier = self.lemmas.setdefault(chain.label, [])
            step = replace(step, id=f"{chain.label}-{len(earlier) + 1}", number=len(earlier) + 1)
            earlier.append(step)
        else:
            step = replace(step, number=chain.links.index(link) + 1)
        return self._add(step)

    def _lemma(self, label: str) -> Lemma | None:
        steps = self.lemmas.get(label, [])
        claims = [step.claim for step in steps if step.claim and step.role != "pitfall"]
        if not steps or len(claims) < len(steps):
            return None
        assumptions = tuple(dict.fromkeys(each for claim in claims for each in claim.assumptions))
        statement = connect("and", [claim.statement for claim in claims])
        return Lemma(label, tuple(step.id for step in steps), Claim(statement, assumptions))


def _role(formula: Formula) -> Role:
    kinds = [block.kind for block in formula.blocks]
    return "pitfall" if "pitfall" in kinds else "theorem" if "theorem" in kinds else "step"
