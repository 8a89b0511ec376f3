"""Reads a page from top to bottom: its givens make the scope, and its derivations the steps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from derivations.checker.elaborate import prose_names, randomness, roles, setting
from derivations.checker.elaborate.claims import attempt, mentioned, names_in
from derivations.checker.elaborate.definitions import define, defined_name
from derivations.checker.elaborate.expressions import new_context
from derivations.checker.elaborate.hints import Hint, hinted
from derivations.checker.elaborate.judging import as_claim, inner_links
from derivations.checker.elaborate.laws import reading as laws
from derivations.checker.elaborate.ledger import Ledger, Outcome, cited, role_of
from derivations.checker.elaborate.names import uses_of
from derivations.checker.elaborate.passages import Passage, in_reading_order, passages_of, solutions
from derivations.checker.elaborate.patterns import Pattern
from derivations.checker.elaborate.redefinitions import Restates, redefinitions_in
from derivations.checker.elaborate.remarks import IN_PASSING, as_remark
from derivations.checker.elaborate.scope import Context, Fact, Meaning, Redefinition, Scope
from derivations.checker.elaborate.steps import Role, Step
from derivations.checker.elaborate.surroundings import works_out
from derivations.checker.elaborate.survey import index_letters
from derivations.checker.elaborate.unstated import value_in, with_unstated
from derivations.checker.executor import failure_of
from derivations.checker.pages.model import Block, Formula, Page
from derivations.checker.syntax import words
from derivations.checker.syntax.brackets import paired
from derivations.checker.syntax.chains import Chain, Link, Side
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.laws import usage_of
from derivations.checker.syntax.layout import chains_of
from derivations.checker.syntax.runs import (
    is_names,
    is_range,
    is_setting,
    letters,
    looks_like_identity,
    relations,
)
from derivations.checker.syntax.source import Macro
from derivations.checker.syntax.spellings import word_of
from derivations.checker.syntax.tokens import tokens_of
from derivations.checker.syntax.typing_order import types_first
from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.verdicts import excuse

_NEW_DEFINITION = "it may be meant as a new definition, which needs a given"
_NEARBY = 4  # paragraphs, for which a relation in the prose may still be meant to hold
_STATISTICS = {"var", "cov", "corr", "kl", r"\mathbb{E}", r"\mathbb{V}", r"\mathbb{P}"}
_UPDATE = "it is an update"


def steps_of(page: Page, notation: Sequence[Page], restates: Restates) -> list[Step]:
    macros: dict[str, Macro] = {}
    names: set[str] = set()
    pages = [(each, passages_of(each.formulas, macros, names)) for each in (*notation, page)]
    chains = [chain for _, passages in pages for each in passages for chain in each.chains]
    context = new_context(index_letters([c for c in chains if c.formula.is_given], chains))
    context = replace(context, laws=usage_of(chains))
    redefinitions: list[Redefinition] = []
    for each, passages in pages:
        redefinitions = redefinitions_in(each, passages, redefinitions, restates)
        ledger = Ledger(each.file)
        prose = prose_names.ProseNames([heading.line for heading in each.headings])
        context = replace(
            _Reader(context, passages, ledger, prose, redefinitions).read(), redefined=()
        )
    known: dict[Meaning, object] = {}
    scopes = dict.fromkeys(scope for _, scope in ledger.steps)
    named = {scope: names_in(context.within(scope), known) for scope in scopes}
    places = {id(formula): at for at, formula in enumerate(page.formulas)}
    steps = [replace(step, names=named[scope]) for step, scope in ledger.steps]
    steps.sort(key=lambda step: places[id(step.formula)])
    return with_unstated(page, steps, ledger.unstated)


def fingerprint(latex: str) -> str:
    """The formula without its prose, spacing and closing punctuation."""
    chains = attempt(lambda: chains_of(Formula(latex, True, ()), tokens_of(latex, {})))
    if isinstance(chains, Unreadable):
        return " ".join(latex.split())
    found = []
    for chain in (each for each in chains if each.place != "aside"):
        tokens = [token for side in (chain.whole, *chain.conditions) for token in side.tokens]
        kept = [each for each in tokens if each.kind not in ("PROSE", "GAP", "CELL", "ROW", "STOP")]
        found += [latex[k.start : k.end] if k.kind == "BAD" else k.text for k in kept]
        found += [rf"\eqref{{{label}}}" for side in chain.remarks for label in cited(side.written)]
        found += [rf"\tag{{{row.tag}}}" for row in chain.rows if row.tag]
        found += [rf"\label{{{row.label}}}" for row in chain.rows if row.label]
    return " ".join(found)


class _Reader:
    def __init__(
        self,
        context: Context,
        passages: Sequence[Passage],
        ledger: Ledger,
        prose: prose_names.ProseNames,
        redefinitions: Sequence[Redefinition],
    ) -> None:
        self.context, self.passages, self.ledger, self.prose = context, passages, ledger, prose
        self.redefinitions = redefinitions
        self.defines_freely = not any(each.formula.is_given for each in passages)
        self.solutions = solutions(passages)
        self.premises: dict[Chain, list[Chain]] = {}  # the equations above it, in a solution

    @property
    def scope(self) -> Scope:
        return self.context.scope

    def read(self) -> Context:
        suppositions: list[tuple[Block, Scope]] = []
        for passage in in_reading_order(self.passages):
            blocks = [block for block in passage.formula.blocks if block.kind == "suppose"]
            while suppositions and suppositions[-1][0] not in blocks:
                self._enter(suppositions.pop()[1])
            suppositions += [(block, self.scope) for block in blocks[len(suppositions) :]]
            try:
                self._passage(passage)
            except Exception as error:  # a bug must not cost the rest of the page
                passage.error = unsupported(excuse("reading", failure_of(error)))
                self.ledger.whole(self.scope, Side(passage.formula, (), 0), passage.error)
        for passage in self.passages:
            if (passage.formula.display or passage.formula.is_given) and not passage.error:
                self.ledger.audit(self.scope, passage)
        return self.context.within(suppositions[0][1]) if suppositions else self.context

    def _enter(self, scope: Scope) -> None:
        self.context = self.context.afresh().within(scope)

    def _step(self, chain: Chain, link: Link, outcome: Outcome, role: Role | None = None) -> None:
        self.ledger.link(self.scope, chain, link, outcome, role)

    def _hint(self, side: Side, is_read: bool = True, until: int | None = None) -> None:
        if names := mentioned(self.scope, side.tokens):
            hint = Hint(None, names, side.line, side if is_read else None, until)
            self._enter(hinted(self.scope, hint))

    def _passage(self, passage: Passage) -> None:
        formula, error = passage.formula, passage.error
        is_checked = formula.display or formula.is_given or formula.latex.count("=") > 1
        if error and (is_checked or error.kind == "limit" or "escape" in error.message):
            self.ledger.whole(self.scope, Side(formula, (), 0), error)
        ranges = setting.stated_ranges(self.context, passage.chains) if formula.is_given else {}
        is_problem = any(chain.place == "constraint" for chain in passage.chains)
        chains = passage.chains
        for chain in types_first(chains, attrgetter("tokens")) if formula.is_given else chains:
            redefined = tuple(each for each in self.redefinitions if each.bears_on(chain))
            self.context = replace(self.context, redefined=redefined)
            for each in () if formula.is_given else (chain, *chain.mentions):
                self._enter(setting.described(self.scope, each, formula.paragraph + _NEARBY))
            if is_problem and chain.place != "aside":
                error = Unreadable("no-claim", "it is part of a problem under constraints")
                if chain.links and chain.place != "constraint":
                    error = unsupported("a claim under constraints is not read", chain.whole.offset)
                self.ledger.whole(self.scope, chain.whole, error)
            elif chain.links and (not formula.is_given or chain.place == "aside"):
                self._derivation(chain)
            elif chain.links and (error := attempt(self._given, chain, ranges)):
                self._unread_given(chain, error)
            elif formula.is_given and not chain.links:
                self._enter(setting.described(self.scope, chain))
                named = self.context.only_named | letters(chain.tokens)
                self.context = replace(self.context, only_named=named)
            elif not (chain.links or formula.display) and (said := value_in(self.context, chain)):
                self.ledger.unstated.append((formula, said))

    def _given(self, chain: Chain, ranges: dict[str, t.Axis]) -> None:
        setting.refuse_hedges(self.context, chain)
        self._enter(randomness.prepared(self.context, chain, ranges))
        found = setting.definition_in(self.context, chain)
        if found is False:
            scope = randomness.applied(self.context, chain, ranges)
            if scope and not chain.links[0].relation.note:  # where none of its words were read
                scope = setting.described(scope, chain)
            self._enter(scope or setting.applied(self.context, chain, ranges))
            self.ledger.take(chain.whole, *chain.conditions, *chain.alternatives)
        elif found is not True:
            self._define(chain, found)
        for link in chain.links[found is not True :] if found else ():
            self._step(chain, link, as_claim(self.context, chain, link, is_firm=True))

    def _unread_given(self, chain: Chain, error: Unreadable) -> None:
        """A step may be true only thanks to a given that could not be read."""
        self.ledger.whole(self.scope, chain.whole, error)
        self.ledger.take(*chain.conditions, *chain.alternatives)
        left, sign = chain.links[0].left.tokens, chain.links[0].relation.text
        if error.kind == "no-claim":
            self._hint(chain.whole, is_read=False)
        elif len(left) > 1 or mentioned(self.scope, left) or sign not in (":=", r"\in"):
            tokens = [token for side in (chain.whole, *chain.alternatives) for token in side.tokens]
            doubt = Fact(None, mentioned(self.scope, tokens), chain.whole.line)
            self._enter(self.scope.knowing(doubt))

    def _define(self, chain: Chain, pattern: Pattern) -> None:
        scope, failure = setting.defined(self.context, chain, pattern)
        self._enter(scope)
        outcome = Outcome(f"it defines {pattern.latex}")
        if failure and failure.kind != "no-claim":
            outcome = Outcome.of(chain.formula, failure)
        self._step(chain, chain.links[0], outcome, "definition")
        self.ledger.take(*chain.conditions)

    def _derivation(self, chain: Chain) -> None:
        links, formula = chain.links, chain.formula
        equalities = sum(link.relation.text in ("=", ":=", r"\leftarrow") for link in links)
        is_chain = equalities > 1 and not all(is_names(link.left.tokens) for link in links)
        is_chain = is_chain or chain.earlier is not None or chain.goes_on
        is_checked = (formula.display or is_chain) and chain.place != "aside"
        if equalities and not (is_checked or formula.display):  # it may have been meant to define
            brackets = [token for token in chain.tokens if token.text in tuple("()[]")]
            if isinstance(error := attempt(paired, brackets), Unreadable):
                self.ledger.whole(self.scope, chain.whole, error)
                return
        self._find_solution(chain)
        is_free = self.defines_freely and chain.place != "aside" and chain not in self.premises
        chains = (each for passage in self.passages for each in passage.chains)
        is_free = is_free and not randomness.is_of_a_law(self.context, links[0], chains)
        if is_free and links[0].relation.text in ("=", ":=") and not chain.earlier:
            links = links[attempt(self._defines, chain, is_checked) is True :]
        name = None if self.defines_freely else self.prose.named_by(self.context, chain)
        name = None if name and self._is_a_law(chain, name, links[0].right.syntax) else name
        links = links[bool(name and self._names(chain, name)) :]
        chain.nearby = [other for other in chain.nearby if not self.prose.stated(other)]
        found = len(self.ledger.steps)
        for link in links:
            (self._claim if is_checked else self._remark)(chain, link)
        is_tested = any(step.probe for step, _ in self.ledger.steps[found:])
        is_supposed = chain.sentence.may_limit or words.LASTING.search(chain.sentence.before)
        is_tested = is_tested and not is_supposed
        if name and not (self.prose.has(name) and chain.sentence.asserts and links == chain.links):
            self.prose.offer(chain, name)
        elif links == chain.links and not (is_checked or formula.display or is_tested):
            self._remember(chain)

    def _names(self, chain: Chain, name: Pattern) -> bool:
        """Whether its first link is a definition. One that is not announced may be a claim."""
        if is_defined := prose_names.is_announced(chain) and not chain.label:
            self._step(chain, chain.links[0], Outcome(f"it defines {name.latex}"))
            self.ledger.take(*chain.conditions)
        elif self.prose.has(name) and not chain.sentence.asserts:
            chain.doubt = chain.doubt or f"it may define {name.latex} anew: then write :="
        return is_defined

    def _remark(self, chain: Chain, link: Link) -> None:
        note = _UPDATE if link.relation.text == r"\leftarrow" else "it is a lone inline relation"
        context, is_sure = self.prose.lent(self.context, link)
        outcome = as_remark(context, chain, link, note)
        outcome = replace(outcome, doubt=IN_PASSING) if outcome.probe and not is_sure else outcome
        if chain.formula.display and not outcome.probe:
            self.ledger.take(link.statement)  # as part of a reason
        else:
            self._step(chain, link, outcome)

    def _remember(self, chain: Chain) -> None:
        """What the prose supposes may hold for the formulas that follow."""
        lead, is_equation = chain.sentence.before.strip(), "=" in relations(chain.tokens)
        is_lasting = words.LASTING.search(lead)
        is_claim = looks_like_identity(chain.tokens) or works_out(chain.links[0])
        is_tie = is_equation and not (is_setting(chain.tokens) or is_claim)
        if is_lasting or is_tie or is_range(chain.tokens) or words.OPENS_A_CASE.search(lead):
            until = None if is_lasting and not is_equation else chain.formula.paragraph + _NEARBY
            self._hint(chain.whole, until=until)

    def _find_solution(self, chain: Chain) -> None:
        run = self.solutions.get(chain, [])
        unknown = self.scope.named(run[-1].tokens[0].text)[:1] if run else []
        tied = (f.uses for f in self.scope.facts if f.assumption and "=" in f.assumption.latex)
        is_free = unknown and unknown[0].symbol and not any(unknown[0] in each for each in tied)
        if is_free and role_of(chain.formula) != "theorem":
            self.premises |= {each: run[:at] for at, each in enumerate(run)}

    def _claim(self, chain: Chain, link: Link) -> None:
        above = self.premises.get(chain)
        is_posed = above == [] and link is chain.links[-1]
        note = "it is the equation to solve" if is_posed and _is_posed(chain) else ""
        if note := note or self._no_claim(chain, link):
            self._step(chain, link, Outcome(note))
            is_new = link.relation.text == ":=" and not mentioned(self.scope, link.left.tokens[:1])
            if note != _UPDATE and not is_new:
                self._hint(link.statement)
            return
        link.conditions += [each.links[-1].statement for each in above or ()]
        context, is_sure = self.prose.lent(self.context, link)
        outcome = as_claim(context if is_sure else self.context, chain, link, is_firm=bool(above))
        may_define = link.relation.text == ":=" or any(r.chain is chain for r in self.redefinitions)
        if (may_define and link is chain.links[0]) or link.relation.is_turned:
            outcome = replace(outcome, doubt=_NEW_DEFINITION, probe=None, doubted_by=())
        if is_posed or (above and not _surely_follows(chain, above)):
            outcome = replace(outcome, doubt=roles.EQUATION, probe=None, doubted_by=())
        is_unknown = outcome.problem and outcome.problem.kind == "undeclared"
        if chain.place == "margin" and (is_unknown or outcome.doubt == roles.VALUE):
            self._remark(chain, link)
            return
        is_open = outcome.doubt in (roles.EQUATION, roles.VALUE, roles.CONDITION) and not above
        if is_open and outcome.claim:
            outcome = replace(outcome, supposed=outcome.claim.statement)
        self._step(chain, link, outcome)
        if is_open:
            self._hint(link.statement)
        for inner in inner_links(chain, link):
            part = replace(chain, tokens=list(inner.statement.tokens), remarks=[])
            if (found := as_remark(self.context, part, inner, "it is only supposed")).probe:
                self._step(chain, inner, found)

    def _no_claim(self, chain: Chain, link: Link) -> str:
        sign, left = link.relation.text, link.left
        if words.SET_TO.fullmatch("".join(token.text for token in link.relation.note)):
            return "it is set, and not claimed"
        if sign not in (":=", r"\leftarrow") or link is not chain.links[0]:
            return ""
        if (
            sign != ":="
            or is_names(left.tokens)
            and left.tokens[0].text in letters(link.right.tokens)
        ):
            return _UPDATE
        pattern = self._named(link)
        old = self.scope.find(pattern) if pattern else None
        if old and old.body:
            return ""
        is_name = pattern or is_names(left.tokens)
        return "it names its right side" if is_name else ""

    def _named(self, link: Link) -> Pattern | None:
        found = attempt(lambda: defined_name(self.context, link.left.syntax, link.right.syntax))
        return found if isinstance(found, Pattern) else None

    def _is_a_law(self, chain: Chain, pattern: Pattern, body: Syntax) -> bool:
        """Cov(X, Y) has a meaning already, and Bayes' rule has its P on both sides."""
        is_announced = chain.links[0].relation.text == ":=" or words.DEFINED.search(
            chain.sentence.text
        )
        if laws.speaks_of_a_law(self.context, chain.links[0].left.syntax, body):
            return True
        if is_announced or not pattern.arguments or self.scope.named(pattern.base):
            return False
        is_standard = (word_of(pattern.base).lower() or pattern.base) in _STATISTICS
        formals = {each.name.base for each in pattern.arguments if each.name}
        return is_standard or (body.mentions(pattern.base) and pattern.base not in formals)

    def _defines(self, chain: Chain, is_checked: bool) -> bool:
        """In notes without givens, `name = …` defines the name, updates it, or says it again."""
        link, sentence = chain.links[0], chain.sentence
        left, right = link.left.syntax, attempt(getattr, link.right, "syntax")
        body = Syntax("name", "what could not be read") if isinstance(right, Unreadable) else right
        pattern = defined_name(self.context, left, body)
        old = self.scope.find(pattern) if pattern else None
        is_new = link.relation.text == ":=" or words.INTRODUCED.search(sentence.before)
        is_aside = words.AT.search(sentence.lead) or (old and not is_new)
        if not is_checked and (is_aside or all(k.kind != "NAME" for k in link.right.tokens)):
            return False  # "when z = 0"
        if pattern and self._is_a_law(chain, pattern, body):
            return False
        if pattern is None:
            uses = uses_of(self.context, left) if left.name else []
            if not (uses and uses[0].indices and not uses[0].rest and body.mentions(left.name)):
                return False
            self._step(chain, link, Outcome(_UPDATE))
        elif isinstance(right, Unreadable):
            self._enter(define(self.context.afresh(), pattern, body, chain.formula)[0])
            self._step(chain, link, Outcome.of(chain.formula, right), "definition")
        elif old and old.body and not is_new and self._restates(chain, pattern):
            pass
        elif error := attempt(self._define, chain, pattern):
            self._step(chain, link, Outcome.of(chain.formula, error))
        return True

    def _restates(self, chain: Chain, pattern: Pattern) -> bool:
        """A name that is defined once more is compared with what it was."""
        context, link = self.context, chain.links[0]
        if link.conditions or (not pattern.arguments and link.right.syntax.mentions(pattern.base)):
            return False
        for name in (each.name for each in pattern.arguments if each.name):
            if not self.scope.find(name):
                context = context.binding(name, context.algebra.symbol(name.latex))
        outcome = as_claim(context, chain, link, is_firm=True)
        if outcome.claim is None:
            return False
        if not letters(link.right.tokens) and t.free_symbols(outcome.claim.statement):
            outcome = replace(outcome, doubt=roles.EQUATION, probe=None)
        elif not chain.sentence.asserts:
            doubt = f"it may define {pattern.latex} anew: then write :="
            outcome = replace(outcome, doubt=doubt, probe=None)
            self._hint(link.left, is_read=False)
        self._step(chain, link, outcome)
        return True


def _is_posed(chain: Chain) -> bool:
    """Whether the equation that opens a solution can be nothing else."""
    is_asked = words.SOLVING.search(chain.sentence.before)
    return bool(is_asked) or not looks_like_identity(chain.links[-1].statement.tokens)


def _surely_follows(chain: Chain, above: Sequence[Chain]) -> bool:
    """With several unknowns, an equation may be one more of a system."""
    unknowns = letters(
        [token for each in (*above, chain) for token in each.links[-1].statement.tokens]
    )
    is_drawn = chain.sentence.asserts or words.SOLVING.search(chain.sentence.before)
    is_solved = is_drawn and is_names(chain.links[0].left.tokens)
    return _is_posed(above[0]) and bool(len(unknowns) == 1 or is_solved)
