"""A page -> a question for each relation on it, with all that the page offers towards an answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from derivations.checker.elaborate.claims import guessed_claim
from derivations.checker.elaborate.expressions import new_context
from derivations.checker.elaborate.patterns import INDEX_LETTERS
from derivations.checker.infer import offers, references, standing, terms
from derivations.checker.infer.consequences import is_solution_for
from derivations.checker.infer.flaws import Flaw, flaw_of
from derivations.checker.infer.instances import Equation
from derivations.checker.infer.lexicon import Entry, Lexicons
from derivations.checker.infer.lines import Line, lines_of, mentions_in
from derivations.checker.infer.standing import Standing
from derivations.checker.pages.model import Page
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Link
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.laws import usage_of
from derivations.checker.tree.claims import Claim

_COMPARISONS = ("=", "<", ">", r"\le", r"\ge", r"\propto")


@dataclass(frozen=True)
class Question:
    left: Syntax
    relation: str
    right: Syntax
    first: Syntax  # the side that opens its chain
    later: tuple[Syntax, ...]  # the sides after it
    standing: Standing
    is_passing: bool  # inline, with no word to say that it follows
    lexicon: tuple[tuple[str, Entry], ...]
    equations: tuple[Equation, ...]  # the nearest first
    premises: tuple[Equation, ...]
    of_laws: Claim | None  # what it says if each p(…) in it comes from one joint law
    unheard_of: tuple[Syntax, ...]  # its names that stand nowhere else on the page
    near: tuple[int, ...]  # the sources that it can contradict: of its own section, or cited
    is_left_new: bool = False  # no step vouches for its left side, so the slip may be there
    flaw: Flaw | None = None
    arrow: str = ""  # that leads to it from its premises
    also: tuple[Question, ...] = ()  # the other relations that stand in the step of that arrow


@dataclass(frozen=True)
class Posed:
    question: Question
    link: Link
    chain: Chain
    is_claimed: bool  # so that, if no guess confirms it, it must not pass as a remark
    sources: tuple[Chain, ...]  # what `Equation.source` counts


def questions(page: Page, notation: Sequence[Page]) -> Iterator[Posed]:
    lines, _ = lines_of(page, notation)
    lexicons = Lexicons([mention for line in lines for mention in mentions_in(line)])
    parts = [each for line in lines for each in (line, *sum(line.statements, []))]
    counts = Counter(terms.terms_in(*(side for line in parts for side in line.sides if side)))
    lines = [line for line in lines if line.chain.links]
    stating = {line: _stating(line) for line in lines}
    cited = references.citations(page, lines)
    above: list[Line] = []
    for at, line in enumerate(lines):
        if line.section >= 0 and line.chain.place not in ("constraint", "aside"):
            below = lines[at + 1 : at + 1 + 2 * offers.AHEAD]
            later = [each for each in below if each.section == line.section]
            named = [each for other in cited[line] for each in stating[other]]
            around = _Surroundings(line, named, above, later, lexicons, counts)
            yield from filter(None, map(around.posed, range(len(line.chain.links))))
        above = [*stating[line], *above]


def _stating(line: Line) -> list[Line]:
    """Of a chain of arrows, what it concludes, the last first."""
    drawn = [each for each in sum(line.statements[1:], []) if each.chain.links]
    return drawn[::-1] if line.statements else [line]


@dataclass(frozen=True)
class _Surroundings:
    line: Line
    cited: Sequence[Line]
    above: Sequence[Line]  # the nearest first
    later: Sequence[Line]
    lexicons: Lexicons
    counts: Counter[Syntax]  # how often the page has each term

    def posed(self, at: int) -> Posed | None:
        chain, sources = self.line.chain, list[Line]()
        question = (self._implied if self.line.statements else self._asked)(at, sources)
        if question is None:
            return None
        is_exact = not question.arrow and question.relation != r"\propto"
        is_claimed = is_exact and standing.is_claimed(chain, question.left)
        chains = tuple(each.within or each.chain for each in sources)
        return Posed(question, chain.links[at], chain, is_claimed, chains)

    def _implied(self, at: int, sources: list[Line]) -> Question | None:
        """That what follows the arrow follows, and that no chain beside it hides a mistake."""
        chain, (before, after) = self.line.chain, self.line.statements[at : at + 2]
        arrow, opens = chain.links[at].relation.text, not (at or chain.before)
        claims = [(each, n) for each in before * opens for n in _worked_out(each)]
        claims += [(each, n) for each in after for n in range(1, len(each.chain.links))]
        if not all(each.chain.links for each in (*before, *after)) or chain.may_be_denied:
            return None
        if not all(_is_a_comparison(*each) for each in (*claims, *((e, 0) for e in after))):
            return None
        first, *others = (
            replace(self, line=each, cited=[*before, *self.cited])._question(0, sources, before)
            for each in after
        )
        inner = (replace(self, line=each)._asked(n, sources) for each, n in claims)
        is_firm = arrow == r"\implies" and len(before) == 1 and not self.line.is_redefined
        is_firm = is_firm and not (chain.doubt or chain.conditions or self.cited)
        also = [*(replace(each, arrow=arrow) for each in others), *filter(None, inner)]
        claimed: Standing = "working" if is_firm else "open"
        return replace(first, standing=claimed, arrow=arrow, also=tuple(also))

    def _asked(self, at: int, sources: list[Line]) -> Question | None:
        """Nothing is asked of a definition."""
        line, chain = self.line, self.line.chain
        link, (left, right) = chain.links[at], line.sides[at : at + 2]
        sign = link.relation.text
        if not (left and right and _is_a_comparison(line, at)):
            return None
        beside = takewhile(lambda each: each.paragraph == line.paragraph, self.above)
        flaw = flaw_of(line.sides, at, [side for each in beside for side in each.sides if side])
        if standing.only_introduces(chain, link, left, right) and not flaw:
            return None
        is_first = at == 0 and not chain.earlier and sign == "="
        premises = offers.premises_of(line, self.cited, self.above) if is_first else []
        meaning: list[Line] = []
        if standing.names_a_value(left, sign) and not offers.is_known(left, self.above):
            meaning = [each for each in self.later if _defines(each, left)][:1]  # it is a theorem
            earlier = terms.terms_in(*(side for p in premises for side in p.sides if side))
            is_solved = any(each == left or is_solution_for(left, each) for each in earlier)
            if not (meaning or is_solved or flaw):
                return None
        if sign == "=" and not standing.is_passing(chain):
            remarks = offers.remarks_on(line, self._after)
            around = [*self.cited, *remarks, *self.above]
            premises = [
                *dict.fromkeys([*premises, *offers.conditions_on((left, right), line, around)])
            ]
        claimed = "restated" if meaning else standing.standing_of(chain, link, left)
        question = replace(self._question(at, sources, premises, meaning), flaw=flaw)
        is_open = line.is_redefined or standing.may_be_complex(left, right)
        return question if is_open else replace(question, standing=claimed)

    def _question(
        self, at: int, sources: list[Line], premises: Sequence[Line], meaning: Sequence[Line] = ()
    ) -> Question:
        """`sources` grows by the lines that it may rest on."""
        line, link = self.line, self.line.chain.links[at]
        left, right = filter(None, line.sides[at : at + 2])
        offered = self._offered((left, right), link.relation.text, meaning)
        sources[:] = dict.fromkeys([*sources, *(each for each, _ in offered), *premises])
        equations = tuple(
            replace(each, source=sources.index(own), is_cited=own in self.cited)
            for own, each in offered
        )
        before = tuple(e for own in premises for e in offers.stated_by(own, sources.index(own)))
        written = [left, right, *(s for e in (*equations, *before) for s in (e.left, e.right))]
        stems = sorted({*map(terms.stem, terms.terms_in(*written))})
        return Question(
            left=left,
            relation=link.relation.text,
            right=right,
            first=line.sides[0] or left,
            later=tuple(filter(None, line.sides[at + 2 :])),
            standing="open",
            is_left_new=at == 0 or not _is_worked_from(line, at - 1),
            is_passing=standing.is_passing(line.chain),
            lexicon=tuple(self.lexicons.at(line.section, stems).items()),
            equations=equations,
            premises=before,
            unheard_of=tuple(e for e in terms.terms_in(left, right) if self.counts[e] == 1),
            of_laws=_of_laws(line.chain, link),
            near=tuple(n for n, own in enumerate(sources) if self._binds(own)),
        )

    @property
    def _after(self) -> list[Line]:
        return [each for each in self.later if each.chain.formula is not self.line.chain.formula]

    def _binds(self, source: Line) -> bool:
        if source in offers.remarks_on(self.line, self._after) and not offers.has_a_where(
            self.line
        ):
            return False
        is_near = source.section in (self.line.section, -1) or source in self.cited
        return is_near and not source.is_supposed

    def _offered(
        self, sides: Sequence[Syntax], sign: str, meaning: Sequence[Line]
    ) -> list[tuple[Line, Equation]]:
        line = self.line
        others = [*self.above, *meaning, *offers.explanations(line, self.above, self.later)]
        if sign != "=":  # an inequality about any f would hold of some example far away
            others = [each for each in others if each.section in (line.section, -1)]
        found = offers.offered_to(sides, line, self.cited, others)
        is_passing = standing.is_passing(line.chain) and not line.within
        return [pair for pair in found if not (is_passing and offers.is_a_number(pair[1].right))]


def _is_worked_from(line: Line, at: int) -> bool:
    """Whether that link rewrites a formula, and does not just name or bound one."""
    left = line.sides[at]
    return bool(left and not terms.is_atomic(left)) and line.chain.links[at].relation.text == "="


def _is_a_comparison(line: Line, at: int) -> bool:
    is_read = all(side and side.kind != "items" for side in line.sides[at : at + 2])
    return is_read and line.chain.links[at].relation.text in _COMPARISONS


def _worked_out(premise: Line) -> list[int]:
    """Its links that are not supposed: all but the last, or all but the "= 0" of a derivative."""
    first, count = premise.sides[0], len(premise.chain.links)
    if terms.ZERO in premise.sides or (first and terms.is_a_slope(first)):
        return [at for at in range(count) if terms.ZERO not in premise.sides[at : at + 2]]
    return list(range(count - 1))


def _defines(line: Line, name: Syntax) -> bool:
    return line.sides[0] == name and bool(words.DEFINED.search(line.chain.sentence.before))


def _of_laws(chain: Chain, link: Link) -> Claim | None:
    usage = usage_of([chain])
    context = replace(new_context(INDEX_LETTERS), laws=usage)
    read = guessed_claim(context, link) if usage.is_used else None
    return read.claim if read and read.claim.theorems else None
