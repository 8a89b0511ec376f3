"""A relation that makes no exact claim still says something that can be tested."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.elaborate import decimals, roles
from derivations.checker.elaborate.arrows import as_limit
from derivations.checker.elaborate.claims import (
    Read,
    attempt,
    claim_of,
    guessed_claim,
)
from derivations.checker.elaborate.dots import counting
from derivations.checker.elaborate.expansions import BEGINS_AS
from derivations.checker.elaborate.laws.doubts import doubt_about
from derivations.checker.elaborate.ledger import Outcome
from derivations.checker.elaborate.proportions import proportional
from derivations.checker.elaborate.scope import Context
from derivations.checker.elaborate.surroundings import hints_near
from derivations.checker.syntax.chains import Chain, Link
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.runs import letters
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.constructors import connect


def as_inexact(context: Context, link: Link, note: str) -> Outcome:
    """It is skipped, unless the little that it does say has a counterexample."""

    def read_as(sign: str) -> Link:
        return replace(link, relation=replace(link.relation, text=sign))

    if link.relation.text == "=" and (begun := guessed_claim(context, read_as(BEGINS_AS))):
        doubt = "only its first terms are written"
        return Outcome(
            note, probe=begun.claim, doubt=doubt, is_loose=not link.right.formula.display
        )
    link = decimals.without_its_unit(link)
    near = claim_of(context, read_as("=")) if link.relation.text == r"\approx" else None
    meant = as_meant(context, near.claim) if isinstance(near, Read) else []
    probe = together([each for claim in meant if (each := decimals.roughly(claim, link))])
    return Outcome(note, probe=probe, doubt="≈ does not say how near" * bool(probe))


def as_a_limit(context: Context, chain: Chain, link: Link, note: str) -> Outcome | None:
    """Only of a formula: a sequence or a function that is merely declared may tend anywhere."""
    limit = attempt(as_limit, chain, link)
    if not isinstance(limit, Link):
        return None
    read = guessed_claim(counting(context, letters(link.left.tokens)), limit)
    if read is None or any(not hint.said for hint in hints_near(context, chain, link, read)):
        return None
    if roles.holds(read.claim.statement, t.Member, t.Call, t.Entry):
        return None
    doubt = "it may be meant more loosely than as a limit"
    is_loose = link.relation.text != r"\to" or not chain.formula.display
    return Outcome(note, probe=read.claim, doubt=doubt, is_loose=is_loose)


def as_proportion(context: Context, chain: Chain, link: Link, note: str) -> Outcome | None:
    equation = replace(link, relation=replace(link.relation, text="="))
    read = claim_of(context, equation) if link.relation.text == r"\propto" else None
    if not isinstance(read, Read):
        return None
    while chain.earlier and chain.earlier.links:
        chain = chain.earlier
    sides = [*(each.left for each in chain.links[:1]), link.left, link.right]
    terms = [each for side in sides if isinstance(each := attempt(getattr, side, "syntax"), Syntax)]
    if (found := proportional(context, read.claim, terms)) is None:
        return None
    if not found.is_clear:
        return Outcome(note, probe=found.claim, doubt="∝ does not say in which name")
    is_open = (
        doubt_about(context, link, read.tables, False) if read.tables.laws else found.has_unknowns
    )
    is_limited = is_open or hints_near(context, chain, link, read)
    doubt = "it may rest on more than the givens say" if is_limited else chain.doubt
    return Outcome(claim=found.claim, uses=read.uses, doubt=doubt)


def undeclared_run(context: Context, link: Link) -> Outcome | None:
    """A sum with dots needs no givens. Without them it is only tested, on guessed names."""
    if not any(token.text == r"\dots" for token in link.statement.tokens):
        return None
    read = guessed_claim(counting(context, letters(link.statement.tokens)), link)
    if read is None or read.claim.readings:
        return None
    note = "it has ⋯, and names that are not declared"
    return Outcome(note, probe=read.claim, doubt=note)


def as_meant(context: Context, claim: Claim) -> list[Claim]:
    """A remark is tested in its first reading, and in those that the page asks for."""
    others = claim.readings[1:] if context.redefined else ()
    return [claim, *(each.claim for each in others if each.claim and each.decisive)]


def together(claims: Sequence[Claim]) -> Claim | None:
    statements = [each.statement for each in claims]
    return replace(claims[0], statement=connect("and", statements)) if claims else None
