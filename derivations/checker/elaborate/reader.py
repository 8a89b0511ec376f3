"""Reads a page from top to bottom: its givens make the scope, and its derivations the steps."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.elaborate import roles, setting
from derivations.checker.elaborate.audit import leftovers
from derivations.checker.elaborate.claims import (
    Hint,
    attempt,
    latex_of,
    mentioned,
    names_in,
    problem_at,
)
from derivations.checker.elaborate.definitions import define, defined_name
from derivations.checker.elaborate.expressions import new_context
from derivations.checker.elaborate.judging import Fields, as_claim, as_remark, statement_of
from derivations.checker.elaborate.names import uses_of
from derivations.checker.elaborate.passages import Passage, passages_of, solutions
from derivations.checker.elaborate.patterns import Pattern
from derivations.checker.elaborate.scope import Context, Fact, Scope
from derivations.checker.elaborate.steps import Role, Step
from derivations.checker.elaborate.survey import index_letters
from derivations.checker.executor import failure_of
from derivations.checker.pages.model import Block, Formula, Page
from derivations.checker.syntax import words
from derivations.checker.syntax.brackets import paired
from derivations.checker.syntax.clauses import is_names, is_setting, letters, relations
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.layout import (
    Chain,
    Link,
    Side,
    chains_of,
    links_of,
    looks_like_identity,
    side_of,
)
from derivations.checker.syntax.source import Macro
from derivations.checker.syntax.tokens import tokens_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim, Lemma
from derivations.checker.tree.constructors import connect
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.verdicts import excuse

_NEARBY = 4  # paragraphs, for which an equation in the prose may still be meant to hold


def read_steps(page: Page, notation: Sequence[Page] = ()) -> list[Step]:
    """The givens of the `notation` pages hold before the page's own."""
    macros: dict[str, Macro] = {}
    names: set[str] = set()
    pages = [(each, passages_of(each.formulas, macros, names)) for each in (*notation, page)]
    chains = [chain for _, passages in pages for each in passages for chain in each.chains]
    givens = [chain for chain in chains if chain.formula.is_given]
    context = new_context(index_letters(givens, chains))
    for each, passages in pages:
        reader = _Reader(context, each.file, passages)
        context = reader.read()
    named = {scope: names_in(context.within(scope)) for scope in {s for _, s in reader.steps}}
    return [replace(step, names=named[scope]) for step, scope in reader.steps]


def fingerprint(latex: str) -> str:
    """The formula without its prose, spacing and closing punctuation."""
    formula = Formula(latex, True, ())
    chains = attempt(lambda: chains_of(formula, tokens_of(latex, {})))
    if isinstance(chains, Unreadable):
        return " ".join(latex.split())
    found = []
    for chain in (each for each in chains if each.place != "aside"):
        tokens = [token for side in (chain.whole, *chain.conditions) for token in side.tokens]
        kept = [each for each in tokens if each.kind not in ("PROSE", "GAP", "CELL", "ROW", "STOP")]
        found += [
            latex[each.start : each.end] if each.kind == "BAD" else each.text for each in kept
        ]
        found += [rf"\eqref{{{label}}}" for side in chain.remarks for label in _cited(side.written)]
        found += [rf"\tag{{{row.tag}}}" for row in chain.rows if row.tag]
        found += [rf"\label{{{row.label}}}" for row in chain.rows if row.label]
    return " ".join(found)


def _cited(reason: str) -> list[str]:
    return re.findall(r"\\eqref\s*\{\s*([^{}]*?)\s*\}", reason)


def _role(formula: Formula) -> Role:
    kinds = [block.kind for block in formula.blocks]
    return "pitfall" if "pitfall" in kinds else "theorem" if "theorem" in kinds else "step"


class _Reader:
    def __init__(self, context: Context, file: str, passages: Sequence[Passage]) -> None:
        self.context, self.file, self.passages = context, file, passages
        self.defines_freely = not any(each.formula.is_given for each in passages)
        self.solutions = solutions(passages)
        self.premises: dict[Chain, list[Chain]] = {}  # the equations above it, in a solution
        self.steps: list[tuple[Step, Scope]] = []
        self.lemmas: dict[str, list[Step]] = {}
        self.read_in: defaultdict[int, list[Side]] = defaultdict(list)  # by `id` of their formula
        self.sentence = roles.Sentence()

    def read(self) -> Context:
        suppositions: list[tuple[Block, Scope]] = []
        for passage in self.passages:
            blocks = [block for block in passage.formula.blocks if block.kind == "suppose"]
            while suppositions and suppositions[-1][0] not in blocks:
                self._enter(suppositions.pop()[1])
            suppositions += [(block, self.context.scope) for block in blocks[len(suppositions) :]]
            try:
                self._passage(passage)
            except Exception as error:
                passage.error = unsupported(excuse("reading", failure_of(error)))
                self._whole(side_of(passage.formula, passage.tokens), passage.error)
        for passage in self.passages:
            self._audit(passage)
        places = {id(passage.formula): at for at, passage in enumerate(self.passages)}
        self.steps.sort(key=lambda each: places[id(each[0].formula)])
        return self.context.within(suppositions[0][1]) if suppositions else self.context

    def _enter(self, scope: Scope) -> None:
        self.context = self.context.afresh().within(scope)

    def _passage(self, passage: Passage) -> None:
        formula, error, self.sentence = passage.formula, passage.error, passage.sentence
        is_lost = error and (error.kind == "limit" or "escape" in error.message)
        if error and (
            is_lost or formula.display or formula.is_given or formula.latex.count("=") > 1
        ):
            self._whole(Side(formula, (), 0), error)
        ranges = setting.stated_ranges(self.context, passage.chains) if formula.is_given else {}
        is_constrained = any(chain.place == "constraint" for chain in passage.chains)
        for chain in passage.chains:
            if chain.place == "constraint":
                self._whole(chain.whole, Unreadable("no-claim", "it is a constraint"))
            elif is_constrained and chain.place != "aside":
                kind = "unsupported" if chain.links else "no-claim"
                self._whole(
                    chain.whole,
                    Unreadable(
                        kind, "an optimum under constraints is not read", chain.whole.offset
                    ),
                )
            elif not formula.is_given or chain.place == "aside":
                self._derivation(chain)
            elif chain.links and isinstance(
                error := attempt(self._given, chain, ranges), Unreadable
            ):
                self._unread_given(chain, error)

    def _audit(self, passage: Passage) -> None:
        formula = passage.formula
        if (formula.display or formula.is_given) and not passage.error:
            remarks = [side for chain in passage.chains for side in chain.remarks]
            read = self.read_in[id(formula)]
            for tokens in list(leftovers(formula.latex, passage.tokens, read, remarks)):
                side = side_of(formula, tokens)
                cause = attempt(paired, passage.tokens)
                text = " ".join(side.written.split())[:60]
                error = unsupported(
                    f"`{text}` is part of no step, so it was not checked", side.offset
                )
                self._whole(side, cause if isinstance(cause, Unreadable) else error)

    def _whole(self, side: Side, error: Unreadable) -> None:
        """A step for what has no two sides."""
        formula, tokens = side.formula, side.tokens
        span = (tokens[0].start, tokens[-1].end) if tokens else (0, len(formula.latex))
        position, latex = formula.position(span[0]), side.written or formula.latex
        role = "definition" if formula.is_given else _role(formula)
        step = Step(
            f"{self.file}:{position.line}:{position.column}",
            role,
            formula,
            position,
            span,
            (latex, "", ""),
        )
        if error.kind == "no-claim":
            step = replace(step, role="remark", note=error.message)
        else:
            step = replace(step, problem=problem_at(formula, error))
        self.steps.append((step, self.context.scope))
        self._take(side)

    def _take(self, *sides: Side) -> None:
        for side in sides:
            self.read_in[id(side.formula)].append(side)

    def _hint(self, side: Side, is_read: bool = True, until: int | None = None) -> None:
        scope, line = self.context.scope, side.formula.position(side.offset).line
        names = mentioned(scope, side.tokens)
        names = names.union(*(m.uses for m in names if not m.symbol))
        if names:
            stale = [
                f
                for f in scope.facts
                if isinstance(f, Hint) and f.side and letters(f.side.tokens) == letters(side.tokens)
            ]
            scope = replace(
                scope, facts=tuple(f for f in scope.facts if not any(f is s for s in stale))
            )
            self._enter(scope.knowing(Hint(None, names, line, side if is_read else None, until)))

    def _given(self, chain: Chain, ranges: dict[str, t.Axis]) -> None:
        setting.refuse_hedges(self.context, chain, self.sentence)
        found = setting.definition_in(self.context, chain)
        if found is False:
            self._enter(setting.applied(self.context, chain, ranges))
            self._take(chain.whole, *chain.conditions, *chain.alternatives)
        elif found is not True:
            self._define(chain, found)
        for link in chain.links[found is not True :] if found else ():
            self._step(chain, link, as_claim(self.context, chain, link, roles.Sentence(), True))

    def _unread_given(self, chain: Chain, error: Unreadable) -> None:
        """A step may be true only thanks to a given that could not be read."""
        self._whole(chain.whole, error)
        self._take(*chain.conditions, *chain.alternatives)
        scope, left = self.context.scope, chain.links[0].left.tokens
        if error.kind == "no-claim":
            self._hint(chain.whole, is_read=False)
        elif (
            len(left) > 1
            or mentioned(scope, left)
            or chain.links[0].relation.text not in (":=", r"\in")
        ):
            line = chain.formula.position(chain.whole.offset).line
            tokens = [token for side in (chain.whole, *chain.alternatives) for token in side.tokens]
            self._enter(scope.knowing(Fact(None, mentioned(scope, tokens), line)))

    def _define(self, chain: Chain, pattern: Pattern) -> None:
        scope, failure = setting.defined(self.context, chain, pattern)
        self._enter(scope)
        is_unread = failure and failure.kind != "no-claim"
        outcome: Fields = (
            {"problem": problem_at(chain.formula, failure)}
            if failure and is_unread
            else {"note": f"it defines {pattern.latex}"}
        )
        self._step(chain, chain.links[0], outcome | {"role": "definition"})
        self._take(*chain.conditions)

    def _derivation(self, chain: Chain) -> None:
        links, formula = chain.links, chain.formula
        if not links:
            return None
        equalities = sum(link.relation.text in ("=", ":=", r"\leftarrow") for link in links)
        is_supposed = all(is_names(link.left.tokens) for link in links) and not chain.earlier
        is_chain = equalities > 1 and not is_supposed or chain.earlier or chain.goes_on
        is_checked = bool(formula.display or is_chain) and chain.place != "aside"
        if equalities and not is_checked:  # it claims nothing, but may have been meant to define
            brackets = [token for token in chain.tokens if token.text in tuple("()[]")]
            if isinstance(error := attempt(paired, brackets), Unreadable) and not formula.display:
                return self._whole(chain.whole, error)
        self._find_solution(chain)
        is_free = self.defines_freely and chain.place != "aside" and chain not in self.premises
        if is_free and links[0].relation.text in ("=", ":=") and not chain.earlier:
            links = links[attempt(self._defines, chain, is_checked) is True :]
        for link in links:
            if is_checked:
                self._claim(chain, link)
            else:
                self._remark(chain, link)
        if len(links) == len(chain.links) and not is_checked and not formula.display:
            self._remember(chain)
        return None

    def _remember(self, chain: Chain) -> None:
        """What the prose supposes may hold for the formulas that follow."""
        lead, is_equation = self.sentence.before.strip(), "=" in relations(chain.tokens)
        is_lasting = words.LASTING.search(lead) or words.SOLVING.search(lead)
        is_open = (
            is_equation and not is_setting(chain.tokens) and not looks_like_identity(chain.tokens)
        )
        if is_lasting or is_open and words.DEMANDED.search(lead):
            self._hint(
                chain.whole, until=chain.formula.paragraph + _NEARBY if is_equation else None
            )

    def _find_solution(self, chain: Chain) -> None:
        run, scope = self.solutions.get(chain, []), self.context.scope
        unknown = scope.named(run[-1].tokens[0].text)[:1] if run else []
        is_tied = any(
            f.assumption and f.uses & set(unknown) and "=" in f.assumption.latex
            for f in scope.facts
        )
        if unknown and unknown[0].symbol and not is_tied and _role(chain.formula) != "theorem":
            self.premises |= {each: run[:at] for at, each in enumerate(run)}

    def _remark(self, chain: Chain, link: Link) -> None:
        note = (
            "it is an update"
            if link.relation.text == r"\leftarrow"
            else "it is a lone inline relation"
        )
        fields = as_remark(self.context, chain, link, self.sentence, note)
        if chain.formula.display and not fields.get("probe"):
            self._take(statement_of(link))  # as part of a reason
        else:
            self._step(chain, link, fields)

    def _claim(self, chain: Chain, link: Link) -> None:
        above = self.premises.get(chain)
        is_open = above == [] and link is chain.links[-1]
        is_sure = not looks_like_identity(statement_of(link).tokens) or words.SOLVING.search(
            self.sentence.before
        )
        if note := self._no_claim(chain, link) or "it is the equation to solve" * bool(
            is_open and is_sure
        ):
            self._step(chain, link, {"note": note})
            return self._hint(statement_of(link)) if "update" not in note else None
        if above:
            link.conditions += [statement_of(each.links[-1]) for each in above]
        is_firm = _role(chain.formula) != "step" or bool(above)
        fields = as_claim(self.context, chain, link, self.sentence, is_firm)
        if is_open or above and not self._surely_follows(chain, above):
            fields |= {"doubt": roles.EQUATION, "probe": None}
        is_unknown = "problem" in fields and fields["problem"].kind == "undeclared"
        if chain.place == "margin" and (is_unknown or fields.get("doubt") == roles.VALUE):
            return self._remark(chain, link)
        self._step(chain, link, fields)
        if fields.get("doubt") in (roles.EQUATION, roles.VALUE) and not above:
            self._hint(statement_of(link))
        for inner in self._inner_claims(chain, link):
            fields = as_remark(
                self.context,
                replace(chain, place="aside", links=[inner], remarks=[]),
                inner,
                roles.Sentence(),
                "it is part of a larger statement",
            )
            if fields.get("probe"):
                self._step(chain, inner, fields | {"doubt": "it may only be supposed"})
        return None

    def _inner_claims(self, chain: Chain, link: Link) -> list[Link]:
        """A false link would empty a premise, and a true alternative would hide a false one."""
        if link.relation.kind == "OR":
            return [*links_of(link.left), *links_of(link.right)]
        is_premise = link.relation.kind == "ARROW" and link is chain.links[0]
        found = links_of(link.left) if is_premise else []
        return [replace(each, conditions=link.conditions) for each in found if len(found) > 1]

    def _surely_follows(self, chain: Chain, above: Sequence[Chain]) -> bool:
        head = statement_of(above[0].links[-1]).tokens
        is_identity = looks_like_identity(head) and not any(
            step.note and step.formula is above[0].formula for step, _ in self.steps
        )
        is_drawn = words.ASSERTED.search(self.sentence.before) or words.SOLVING.search(
            self.sentence.before
        )
        has_one_unknown = len(letters([k for each in (*above, chain) for k in each.tokens])) == 1
        return not is_identity and bool(
            has_one_unknown or is_drawn and is_names(chain.links[0].left.tokens)
        )

    def _no_claim(self, chain: Chain, link: Link) -> str:
        text, left = link.relation.text, link.left
        if words.SET_TO.fullmatch("".join(token.text for token in link.relation.note)):
            return "it is set, and not claimed"
        if text not in (":=", r"\leftarrow") or link is not chain.links[0]:
            return ""
        pattern = attempt(lambda: defined_name(self.context, left.syntax, link.right.syntax))
        old = self.context.scope.find(pattern) if isinstance(pattern, Pattern) else None
        is_restated = old and old.body and old.pattern.base not in letters(link.right.tokens)
        is_new = (
            isinstance(pattern, Pattern)
            or is_names(left.tokens)
            and not any(
                k.kind == "SUP" and left.tokens[at + 2].kind == "NUMBER"
                for at, k in enumerate(left.tokens)
            )
        )
        if text == ":=" and (is_restated or not is_new):
            chain.doubt = "it may be meant as a new definition, which needs a given" * bool(
                is_restated
            )
            return ""
        return (
            "it is an update"
            if text != ":=" or letters(left.tokens[:1]) & letters(link.right.tokens)
            else "it names its right side"
        )

    def _defines(self, chain: Chain, is_checked: bool) -> bool:
        """In notes without givens, `name = …` defines the name, updates it, or says it again."""
        link, lead = chain.links[0], self.sentence.lead
        left, right = link.left.syntax, attempt(getattr, link.right, "syntax")
        body = Syntax("name", "what could not be read") if isinstance(right, Unreadable) else right
        pattern = defined_name(self.context, left, body)
        old = self.context.scope.find(pattern) if pattern else None
        is_new = link.relation.text == ":=" or words.INTRODUCED.search(self.sentence.before)
        is_aside = words.CONDITIONAL.search(lead) or words.AT.search(lead) or old and not is_new
        if not is_checked and (is_aside or not any(k.kind == "NAME" for k in link.right.tokens)):
            return False  # "when z = 0"
        if pattern is None:
            uses = uses_of(self.context, left) if left.name else []
            if is_update := bool(
                uses and uses[0].indices and not uses[0].rest and body.mentions(left.name)
            ):
                self._step(chain, link, {"note": "it is an update"})
            return is_update
        if isinstance(right, Unreadable):
            self._enter(define(self.context.afresh(), pattern, body, chain.formula)[0])
            self._step(
                chain, link, {"role": "definition", "problem": problem_at(chain.formula, right)}
            )
        elif (
            old
            and old.body
            and not is_new
            and not link.conditions
            and (pattern.arguments or not body.mentions(pattern.base))
        ):
            self._restate(chain, pattern)
        elif isinstance(error := attempt(self._define, chain, pattern), Unreadable):
            self._step(
                chain,
                link,
                {"note": error.message}
                if error.kind == "no-claim"
                else {"problem": problem_at(chain.formula, error)},
            )
        return True

    def _restate(self, chain: Chain, pattern: Pattern) -> None:
        """A name that is defined once more is compared with what it was."""
        context, link = self.context, chain.links[0]
        for name in (each.name for each in pattern.arguments if each.name):
            if not context.scope.find(name):
                context = context.binding(name, context.algebra.symbol(name.latex))
        fields = as_claim(context, chain, link, self.sentence, True)
        if "claim" not in fields or fields["claim"] and _is_open(link, fields["claim"]):
            return self._define(chain, pattern)
        if not words.ASSERTED.search(self.sentence.before):
            fields |= {"doubt": f"it may define {pattern.latex} anew: then write :=", "probe": None}
            self._hint(link.left, is_read=False)
        return self._step(chain, link, fields)

    def _step(self, chain: Chain, link: Link, fields: Fields) -> None:
        formula, relation = link.right.formula, link.relation
        position = formula.position(relation.start)
        span = relation.start, (link.right.tokens or [relation])[-1].end
        sign = r"\lor" if relation.kind == "OR" else relation.text
        step = Step(
            f"{self.file}:{position.line}:{position.column}",
            "remark" if "note" in fields else _role(formula),
            formula,
            position,
            span,
            (latex_of(link.left), sign, latex_of(link.right)),
            chain.label,
            reason=link.reason,
            tag=link.tag,
            written=(link.left.written, link.right.written),
        )
        step = replace(step, **fields)
        if step.claim:
            lemmas = tuple(filter(None, map(self._lemma, _cited(link.reason))))
            step = replace(step, claim=replace(step.claim, lemmas=lemmas))
        if chain.label and not step.note:
            earlier = self.lemmas.setdefault(chain.label, [])
            step = replace(step, id=f"{chain.label}-{len(earlier) + 1}", number=len(earlier) + 1)
            earlier.append(step)
        elif not step.note:
            step = replace(step, number=chain.before + chain.links.index(link) + 1)
        self.steps.append((step, self.context.scope))
        self._take(link.left, side_of(formula, [relation]), link.right, *link.conditions)

    def _lemma(self, label: str) -> Lemma | None:
        steps = self.lemmas.get(label, [])
        claims = [step.claim for step in steps if step.claim and step.role != "pitfall"]
        if not steps or len(claims) < len(steps):
            return None
        assumptions = tuple(dict.fromkeys(each for claim in claims for each in claim.assumptions))
        statement = connect("and", [claim.statement for claim in claims])
        return Lemma(label, tuple(step.id for step in steps), Claim(statement, assumptions))


def _is_open(link: Link, claim: Claim) -> bool:
    """`z = 0`, of a z that depends on other names, singles out a case."""
    return not letters(link.right.tokens) and bool(t.free_symbols(claim.statement))
