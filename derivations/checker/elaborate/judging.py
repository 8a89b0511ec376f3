"""One link, in its chain and its sentence -> what is to be decided about it, and how firmly."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from derivations.checker.elaborate import roles
from derivations.checker.elaborate.claims import (
    Hint,
    Read,
    claim_of,
    guessed_claim,
    latex_of,
    mentioned,
)
from derivations.checker.elaborate.roles import Sentence
from derivations.checker.elaborate.scope import Context
from derivations.checker.elaborate.steps import Problem
from derivations.checker.syntax import words
from derivations.checker.syntax.clauses import letters, relations
from derivations.checker.syntax.layout import Chain, Link, Side, looks_like_identity
from derivations.checker.tree import nodes as t
from derivations.checker.tree.printer import to_text

Fields = dict[str, Any]  # of a `Step`


def statement_of(link: Link) -> Side:
    return replace(
        link.left,
        tokens=(
            *link.left.tokens,
            replace(link.relation, text=link.relation.text.replace(":=", "=")),
            *link.right.tokens,
        ),
    )


def as_claim(context: Context, chain: Chain, link: Link, sentence: Sentence, firm: bool) -> Fields:
    """A `firm` link stands where nothing but a claim can: in a theorem, say."""
    read = claim_of(context, link)
    if link.relation.text == r"\approx":
        exact = claim_of(context, replace(link, relation=replace(link.relation, text="=")))
        probe = roles.roughly(exact.claim, link) if isinstance(exact, Read) else None
        return {"note": read, "probe": probe, "doubt": "≈ does not say how near" * bool(probe)}
    if not isinstance(read, Read):
        return {"problem" if isinstance(read, Problem) else "note": read}
    claim, doubt, probe = roles.rounded(read.claim, link)
    fields = {"claim": claim, "reading": to_text(claim.statement), "uses": read.uses}
    first = link is chain.links[0] and not chain.earlier
    last = link is chain.links[-1] and not chain.goes_on
    said = " ".join(
        token.text
        for side in chain.remarks
        if side.offset < chain.whole.offset
        for token in side.tokens
    )
    sentence = sentence._replace(before=f"{sentence.before} {said}")
    is_firm = firm or link.reason or chain.leading or words.UNIVERSAL.search(sentence.text)
    by_form = "" if is_firm else roles.doubt_by_form(claim, link, first, last)
    by_words = "" if firm else roles.doubt_by_words(claim, link, sentence, first and last)
    hints = _hints(context, link, read, sentence)
    unread = next((hint for hint in hints if hint.side is None), None)
    unread_given = f"it may rest on what line {unread.line} says" if unread else ""
    if reason := chain.doubt or by_form or by_words or unread_given:
        return fields | {"doubt": reason}
    if sides := [hint.side for hint in hints if hint.side]:
        narrowed = guessed_claim(context, link, sides)
        probe = narrowed and roles.rounded(narrowed.claim, link)
        doubt = f"it may be meant only where {' and '.join(f'${latex_of(s)}$' for s in sides)}"
        return fields | {"doubt": doubt, "probe": probe and (probe[2] or probe[0])}
    return fields | {"doubt": doubt, "probe": probe if doubt else None}


def _hints(context: Context, link: Link, read: Read, sentence: Sentence) -> list[Hint]:
    """What is said nearby, or was said before, of the names that a link uses."""
    formula, scope = link.right.formula, context.scope
    near = [*link.perhaps, *(c.whole for c in sentence.others if not _is_claim_in_passing(c))]
    own = letters(link.left.tokens + link.right.tokens)
    found = [
        Hint(None, frozenset(), side=s)
        for s in near
        if _is_exact(s) and (mentioned(scope, s.tokens) & read.used or own & letters(s.tokens))
    ]
    for fact in scope.facts:
        if isinstance(fact, Hint) and fact.uses & read.used:
            is_live = fact.until in (None, -1) or formula.paragraph <= (fact.until or 0)
            found += [fact] * (is_live and fact.side not in near)
    return found


def _is_exact(side: Side) -> bool:
    """Whether it says more than a shape."""
    signs = set(relations(side.tokens))
    is_shape = (
        signs == {r"\in"}
        and any(t.text == r"\mathbb{R}" for t in side.tokens)
        and not any(t.text in ("+", "++") for t in side.tokens)
    )
    return (
        bool(signs)
        and not is_shape
        and not signs & {r"\to", r"\approx", r"\leftarrow", r"\propto", r"\mapsto"}
    )


def _is_claim_in_passing(chain: Chain) -> bool:
    lead = words.last_sentence(chain.formula.before)
    is_supposed = any(
        cue.search(lead) for cue in (words.CONDITIONAL, words.SETS_UP, words.DEMANDED)
    )
    return looks_like_identity(chain.tokens) and not is_supposed


def as_remark(context: Context, chain: Chain, link: Link, sentence: Sentence, note: str) -> Fields:
    """A relation in passing is skipped, unless it is meant as an identity and is none."""
    formula = link.right.formula
    if chain.place != "claim" and formula.display:
        said = " ".join(token.text for side in chain.remarks[:1] for token in side.tokens)
        sentence = Sentence(said, lead=said, others=sentence.others)
    is_alone = not formula.display and not (formula.lead_in or formula.lead_out or sentence.others)
    is_stressed = bool(
        is_alone or words.ASSERTED.search(sentence.lead) or words.UNIVERSAL.search(sentence.text)
    )
    excuses = words.DENIED, words.DEMANDED, words.PROPERTY
    is_supposed = words.CONDITIONAL.search(sentence.lead if sentence.others else sentence.text)
    is_set_up = words.SETS_UP.search(sentence.lead) and not is_stressed
    if is_supposed or is_set_up or any(cue.search(sentence.text) for cue in excuses):
        return {"note": note}
    is_summary = "summary" in formula.admonitions or any(
        b.kind == "pitfall" for b in formula.blocks
    )
    read = None if is_summary else guessed_claim(context, link)
    if read is None:
        return {"note": note}
    at = chain.links.index(link)
    follows = (
        at
        and looks_like_identity(statement_of(chain.links[0]).tokens)
        and link.relation.text != "="
    )
    is_given = (
        "since" in sentence.lead and formula.display and isinstance(claim_of(context, link), Read)
    )
    is_braced = chain.place == "aside" and not chain.rows and formula.display
    if not (
        follows
        or is_given
        or is_braced
        or roles.is_meant_as_identity(read.claim, link, is_stressed)
    ):
        return {"note": note}
    hints = _hints(context, link, read, sentence)
    narrowed = guessed_claim(context, link, [h.side for h in hints if h.side]) if hints else read
    if narrowed is None or any(hint.side is None for hint in hints):
        return {"note": note}
    claim, doubt, loose = roles.rounded(narrowed.claim, link)
    if doubt and not loose:
        return {"note": note}
    is_sure = (
        is_stressed
        and not (formula.display or hints or follows)
        and isinstance(claim_of(context, link), Read)
    )
    is_worked = any(
        isinstance(n, t.Derivative | t.Integral | t.Reduce) for n in t.walk(claim.statement)
    )
    is_sure = is_sure and (
        is_worked
        or not t.free_symbols(claim.statement)
        or any(k.kind == "OPEN" for k in link.left.tokens)
    )
    return {
        "note": note,
        "probe": loose or claim,
        "reading": to_text(claim.statement),
        "doubt": "" if is_sure else roles.PASSING,
    }
