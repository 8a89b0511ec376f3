"""A page -> a question for each relation on it, with all that the page offers towards an answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derivations.checker.elaborate.claims import guessed_claim
from derivations.checker.elaborate.expressions import new_context
from derivations.checker.elaborate.patterns import INDEX_LETTERS
from derivations.checker.infer import offers, standing, terms
from derivations.checker.infer.equations import Equation
from derivations.checker.infer.flaws import flaw_of
from derivations.checker.infer.lexicon import Entry, Lexicons
from derivations.checker.infer.lines import Line, lines_of, mentions_in
from derivations.checker.infer.standing import Standing
from derivations.checker.pages.model import Page
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Link
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.laws import usage_of
from derivations.checker.tree.claims import Claim

_COMPARISONS = ("=", "<", ">", r"\le", r"\ge")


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
    near: tuple[int, ...]  # the sources that it can contradict: those of its own section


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
    counts = Counter(terms.terms_in(*(side for line in lines for side in line.sides if side)))
    lines = [line for line in lines if line.chain.links]
    for at, line in enumerate(lines):
        if line.section >= 0 and line.chain.place not in ("constraint", "aside"):
            below = lines[at + 1 : at + 1 + 2 * offers.AHEAD]
            later = [each for each in below if each.section == line.section]
            around = _Surroundings(line, lines[:at][::-1], later, lexicons, counts)
            yield from filter(None, map(around.posed, range(len(line.chain.links))))


@dataclass(frozen=True)
class _Surroundings:
    line: Line
    above: Sequence[Line]  # the nearest first
    later: Sequence[Line]
    lexicons: Lexicons
    counts: Counter[Syntax]  # how often the page has each term

    def posed(self, at: int) -> Posed | None:
        """Nothing is asked of a definition."""
        line, chain = self.line, self.line.chain
        link, (left, right) = chain.links[at], line.sides[at : at + 2]
        sign = link.relation.text
        if not (left and right and sign in _COMPARISONS) or "items" in (left.kind, right.kind):
            return None
        is_amiss = flaw_of(line.sides[0] or left, left, right)
        if standing.only_introduces(chain, link, left, right) and not is_amiss:
            return None
        is_first = at == 0 and not chain.earlier
        premises = offers.premises_of(line, self.above) if is_first and sign == "=" else []
        meaning: list[Line] = []
        if standing.names_a_value(left, sign) and not offers.is_known(left, self.above):
            meaning = [each for each in self.later if _defines(each, left)][:1]  # it is a theorem
            is_solved = any(left in terms.terms_in(*filter(None, p.sides)) for p in premises)
            if not (meaning or is_solved or is_amiss):
                return None
        offered = self._offered((left, right), sign, meaning)
        sources = list(dict.fromkeys([*(each for each, _ in offered), *premises]))
        equations = tuple(replace(each, source=sources.index(own)) for own, each in offered)
        before = tuple(
            Equation(own.sides[-2], own.sides[-1], sources.index(own))
            for own in premises
            if own.sides[-2] and own.sides[-1]
        )
        written = [left, right, *(s for e in (*equations, *before) for s in (e.left, e.right))]
        stems = sorted({*map(terms.stem, terms.terms_in(*written))})
        claimed = "restated" if meaning else standing.standing_of(chain, link, left)
        question = Question(
            left=left,
            relation=sign,
            right=right,
            first=line.sides[0] or left,
            later=tuple(filter(None, line.sides[at + 2 :])),
            standing="open" if line.is_redefined else claimed,
            is_passing=standing.is_passing(chain),
            lexicon=tuple(self.lexicons.at(line.section, stems).items()),
            equations=equations,
            premises=before,
            unheard_of=tuple(e for e in terms.terms_in(left, right) if self.counts[e] == 1),
            of_laws=_of_laws(chain, link),
            near=tuple(n for n, own in enumerate(sources) if own.section in (line.section, -1)),
        )
        return Posed(
            question,
            link,
            chain,
            standing.is_claimed(chain, left),
            tuple(each.chain for each in sources),
        )

    def _offered(
        self, sides: Sequence[Syntax], sign: str, meaning: list[Line]
    ) -> list[tuple[Line, Equation]]:
        line = self.line
        others = [*self.above, *meaning, *offers.explanations(line, self.above, self.later)]
        if sign != "=":  # an inequality about any f would hold of some example far away
            others = [each for each in others if each.section in (line.section, -1)]
        found = offers.offered_to(sides, line, others)
        is_passing = standing.is_passing(line.chain)
        return [pair for pair in found if not is_passing or any(pair[1].right.letters())]


def _defines(line: Line, name: Syntax) -> bool:
    return line.sides[0] == name and bool(words.DEFINED.search(line.chain.sentence.before))


def _of_laws(chain: Chain, link: Link) -> Claim | None:
    usage = usage_of([chain])
    context = replace(new_context(INDEX_LETTERS), laws=usage)
    read = guessed_claim(context, link) if usage.is_used else None
    return read.claim if read and read.claim.theorems else None
