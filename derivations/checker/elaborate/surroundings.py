"""What the relations in the sentences around a link may suppose of its names."""

from __future__ import annotations

from derivations.checker.elaborate import roles
from derivations.checker.elaborate.claims import (
    Read,
    guessed_claim,
    mentioned,
)
from derivations.checker.elaborate.hints import Hint, hints_on
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Link, Side
from derivations.checker.syntax.runs import letters, looks_like_identity, relations

_OPERATIONS = {r"\int", r"\lim", r"\nabla", r"\partial"}
_INEXACT = {r"\to", r"\approx", r"\leftarrow", r"\propto", r"\mapsto"}


def hints_near(context: Context, chain: Chain, link: Link, read: Read) -> list[Hint]:
    """What is said nearby, or was said before, of the names that a link uses."""
    near = [*link.perhaps, *(each.whole for each in chain.nearby if _is_supposed(context, each))]
    own = letters(link.statement.tokens)
    found = [
        Hint(None, frozenset(), side=side)
        for side in filter(_is_exact, near)
        if mentioned(context.scope, side.tokens) & read.used or own & letters(side.tokens)
    ]
    sizes = (each for meaning in read.used if meaning.symbol for each in meaning.uses)
    earlier = hints_on(context.scope, read.used.union(sizes), link.right.formula)
    return found + [hint for hint in earlier if hint.side not in near]


def has_calculus(side: Side) -> bool:
    texts = [token.text for token in side.tokens]
    return not _OPERATIONS.isdisjoint(texts) or texts.count("d") > 1  # d/dx


def works_out(link: Link) -> bool:
    """As a derivative or an integral does, unless it is set to zero."""
    return has_calculus(link.left) and link.relation.text == "=" and link.right.written != "0"


def _is_exact(side: Side) -> bool:
    """Whether it says something exact, and more than a shape."""
    signs, texts = set(relations(side.tokens)), {token.text for token in side.tokens}
    is_shape = signs == {r"\in"} and r"\mathbb{R}" in texts and not texts & {"+", "++"}
    return bool(signs) and not is_shape and not signs & _INEXACT


def _is_supposed(context: Context, chain: Chain) -> bool:
    """One that is itself a claim must not excuse its neighbour."""
    cues, link = (words.CONDITIONAL, words.SETS_UP, words.DEMANDED), chain.links[0]
    if any(cue.search(chain.sentence.lead) for cue in cues):
        return True
    if looks_like_identity(chain.tokens) or works_out(link):
        return False
    read = guessed_claim(context, link) if link.relation.text == "=" else None
    return not (read and roles.is_meant_as_identity(read.claim, link, is_stressed=False))
