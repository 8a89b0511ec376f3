"""One link, in its chain and its sentence -> what is to be decided about it, and how firmly."""

from __future__ import annotations

from dataclasses import replace

from derivations.checker.elaborate import decimals, roles
from derivations.checker.elaborate.claims import (
    Read,
    claim_of,
    guessed_claim,
    latex_of,
)
from derivations.checker.elaborate.inexact import (
    as_a_limit,
    as_inexact,
    as_proportion,
    undeclared_run,
)
from derivations.checker.elaborate.laws.doubts import doubt_about
from derivations.checker.elaborate.ledger import Outcome, role_of
from derivations.checker.elaborate.scope import Context
from derivations.checker.elaborate.surroundings import hints_near
from derivations.checker.syntax.chains import Chain, Link, links_of
from derivations.checker.syntax.runs import relations


def as_claim(context: Context, chain: Chain, link: Link, is_firm: bool = False) -> Outcome:
    """A firm link can be nothing but a claim, as one in a theorem or a pitfall is."""
    read = claim_of(context, link)
    if isinstance(read, str):
        exact = as_a_limit(context, chain, link, read) or as_proportion(context, chain, link, read)
        return exact or as_inexact(context, link, read)
    if not isinstance(read, Read):
        if read.kind == "shape" and not chain.label and (chain.doubt or chain.may_be_denied):
            read = read.doubted(chain.doubt or roles.DENIED)
        return undeclared_run(context, link) or Outcome(problem=read)
    claim, rounding, probe = decimals.rounded(read.claim, link)
    doubt = rounding
    outcome = Outcome(claim=claim, uses=read.uses)
    is_argued = bool(link.reason and chain.label)
    is_firm = is_firm or role_of(chain.formula) != "step"
    hints = hints_near(context, chain, link, read)
    is_deliberate = chain.label or role_of(chain.formula) != "step"
    unread = [h.doubt for h in hints if not (h.side or h.is_faint and is_deliberate)]
    in_role = "" if is_firm else roles.doubt(claim, chain, link, is_argued)
    if reason := chain.doubt or in_role or next(iter(unread), ""):
        return replace(outcome, doubt=reason)
    if of_laws := doubt_about(context, link, read.tables, is_firm):
        return replace(outcome, doubt=of_laws[0], probe=of_laws[1])
    if sides := [hint.side for hint in hints if hint.side]:
        doubt = f"it may be meant only where {' and '.join(f'${latex_of(s)}$' for s in sides)}"
        places = (s.formula.position(each.relation.start) for s in sides for each in links_of(s))
        outcome = outcome if rounding else replace(outcome, doubted_by=tuple(places))
        narrowed = guessed_claim(context, link, sides)
        loosest = decimals.rounded(narrowed.claim, link) if narrowed else None
        probe = (loosest.probe or loosest.claim) if loosest else None
    return replace(outcome, doubt=doubt, probe=probe) if probe or not is_argued else outcome


def inner_links(chain: Chain, link: Link) -> list[Link]:
    """A false link would empty a premise, and a true alternative would hide a false one."""
    found = []
    if link.relation.kind == "OR":
        found = links_of(link.left) + links_of(link.right)
    elif link.relation.kind == "ARROW" and link is chain.links[0]:
        found = links_of(link.left) if len(relations(link.left.tokens)) > 1 else []
    return [replace(each, conditions=link.conditions) for each in found]
