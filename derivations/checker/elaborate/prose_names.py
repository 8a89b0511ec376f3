"""Names that the prose defines, as in "let f(x) = x^2", on a page that has givens too.

They never enter the page's scope. A step takes them in only if it cannot be read without them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from derivations.checker.elaborate import setting
from derivations.checker.elaborate.claims import attempt, claim_of
from derivations.checker.elaborate.definitions import defined_name
from derivations.checker.elaborate.patterns import Pattern
from derivations.checker.elaborate.scope import Context
from derivations.checker.elaborate.steps import Problem
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Link
from derivations.checker.syntax.runs import Tokens, is_range
from derivations.checker.tree.errors import Unreadable


class _Offer(NamedTuple):
    chain: Chain
    pattern: Pattern

    @property
    def mentions(self) -> set[str]:
        return {token.text for token in self.chain.links[0].right.tokens}

    def is_taken_at(self, other: Pattern) -> bool:
        """As L(δ) is a value of L(r), whose formula has a δ of its own."""
        own, new = ({a.name.base for a in p.arguments if a.name} for p in (self.pattern, other))
        return self.pattern.key == other.key and bool((new - own) & self.mentions)


@dataclass
class ProseNames:
    headings: Sequence[int]  # their lines
    offers: list[_Offer] = field(default_factory=list)  # in the page's order

    def named_by(self, context: Context, chain: Chain) -> Pattern | None:
        """The name that a chain opens by defining, if the givens have no such letter."""
        link = chain.links[0]
        if link.relation.text not in ("=", ":=") or chain.earlier or chain.place != "claim":
            return None
        found = attempt(lambda: defined_name(context, link.left.syntax, link.right.syntax))
        if not isinstance(found, Pattern) or context.scope.named(found.base):
            return None
        if any(offer.is_taken_at(found) for offer in self.offers):
            return None
        is_derived = not self.has(found) and any(mark.slot == "'" for mark in found.marks)
        return None if is_derived or link.right.syntax.mentions(found.base) else found

    def has(self, pattern: Pattern) -> bool:
        return any(offer.pattern.key == pattern.key for offer in self.offers)

    def stated(self, chain: Chain) -> bool:
        return any(offer.chain is chain for offer in self.offers)

    def offer(self, chain: Chain, pattern: Pattern) -> None:
        """It replaces an earlier one of that name, and what was built on that."""
        gone, kept = set[str](), []
        for offer in self.offers:
            if setting.are_rivals(offer.pattern, offer.chain.formula, pattern, chain.formula):
                chain.doubt = f"{offer.pattern.latex} may be another function"
            if offer.pattern.key == pattern.key or gone & offer.mentions:
                gone.add(offer.pattern.base)
            else:
                kept.append(offer)
        self.offers = [*kept, _Offer(chain, pattern)]

    def lent(self, context: Context, link: Link) -> tuple[Context, bool]:
        """The context with the names that the link lacks, and whether they surely hold there."""
        needed = self._needed(context, link.statement.tokens)
        lacking = claim_of(context, link) if needed else None
        if not isinstance(lacking, Problem) or lacking.kind != "undeclared":
            return context, True
        for offer in needed:
            found = attempt(setting.defined, context, offer.chain, offer.pattern)
            if not isinstance(found, Unreadable) and found[1] is None:
                context = context.within(found[0])
        return context, all(self._reaches(offer.chain, link) for offer in needed)

    def _needed(self, context: Context, tokens: Tokens) -> list[_Offer]:
        texts, needed = {token.text for token in tokens}, []
        for offer in reversed(self.offers):
            if offer.pattern.base in texts and not context.scope.named(offer.pattern.base):
                needed.append(offer)
                texts |= offer.mentions
        return needed[::-1]

    def _reaches(self, chain: Chain, link: Link) -> bool:
        """A plain definition holds until its block ends, or the next heading."""
        blocks, lines = chain.formula.blocks, range(chain.whole.line, link.right.line)
        is_inside = link.right.formula.blocks[: len(blocks)] == blocks
        return is_plain(chain) and is_inside and not any(at in lines for at in self.headings)


def is_announced(chain: Chain) -> bool:
    """A display is set off from its sentence, so only the words that lead into it count."""
    sentence = chain.sentence
    said = words.NAMING.search(sentence.lead if chain.formula.display else sentence.before)
    return bool(said and not sentence.asserts) or chain.links[0].relation.text == ":="


def is_plain(chain: Chain) -> bool:
    """Whether it is announced as a definition, with no words that may limit it."""
    cues = words.CONDITIONAL, words.OTHERWISE
    is_limited = any(cue.search(chain.sentence.text) for cue in cues)
    is_limited |= any(is_range(other.tokens) for other in chain.nearby)
    return is_announced(chain) and not (is_limited or chain.doubt)
