"""A relation in passing: whether it is tested, and what a counterexample then means."""

from __future__ import annotations

from dataclasses import replace

from derivations.checker.elaborate import decimals, roles
from derivations.checker.elaborate.claims import (
    Read,
    claim_of,
    guess,
    guessed_claim,
)
from derivations.checker.elaborate.inexact import (
    as_a_limit,
    as_inexact,
    as_meant,
    together,
)
from derivations.checker.elaborate.laws.doubts import doubt_about
from derivations.checker.elaborate.ledger import Outcome, role_of
from derivations.checker.elaborate.scope import Context
from derivations.checker.elaborate.steps import Problem
from derivations.checker.elaborate.surroundings import has_calculus, hints_near, works_out
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Link, Side
from derivations.checker.syntax.runs import is_names, letters, looks_like_identity
from derivations.checker.syntax.words import Sentence
from derivations.checker.tree import nodes as t

IN_PASSING = "it is said in passing, and may be no claim"


def as_remark(context: Context, chain: Chain, link: Link, note: str) -> Outcome:
    """A relation in passing is tested if it has the form of an identity. Cues only cast doubt."""
    is_supposed = words.SUPPOSES.search(_sentence(chain).lead)
    read = "" if role_of(chain.formula) == "pitfall" else guess(context, link)
    passed = Outcome(note, supposed=read.claim.statement if isinstance(read, Read) else None)
    if is_supposed:
        return passed
    if read and (isinstance(read, str) or link.relation.text == r"\approx"):
        return as_a_limit(context, chain, link, note) or as_inexact(context, link, note)
    if isinstance(read, Problem) and context.redefined:
        if as_remark(replace(context, redefined=()), chain, link, note).probe:
            return Outcome(problem=replace(read, kind="unsupported"))
    if not isinstance(read, Read):
        return _unread_remark(context, chain, link, read) or Outcome(note)
    is_declared, is_stressed = isinstance(claim_of(context, link), Read), _is_stressed(chain)
    follows = link.relation.text != "=" and looks_like_identity(chain.tokens)
    is_grounds = is_declared and "since" in _sentence(chain).lead
    is_cited = chain.formula.display and (is_grounds or not chain.rows)
    hints = hints_near(context, chain, link, read)
    is_a_case = is_stressed and any(h.side for h in hints) and roles.is_said_of_a_case(read.claim)
    is_meant = is_a_case or roles.is_meant_as_identity(read.claim, link, is_stressed)
    if not (follows or is_cited or is_meant or _turns_a_definition(link, read)):
        return passed
    sides = [h.side for h in hints if h.side and guessed_claim(context, link, [h.side])]
    narrowed = guessed_claim(context, link, sides) or read
    claim, rounding, loose = decimals.rounded(narrowed.claim, link)
    if found := doubt_about(context, link, narrowed.tables, False):
        is_rule = not (narrowed.tables.doubt or narrowed.tables.role)
        probe = found[1] or (claim if is_rule else None)  # else it may state an independence
        return Outcome(note, probe=probe, doubt=IN_PASSING * bool(probe))
    claim = together(as_meant(context, claim)) or claim
    is_worked_out = roles.holds(claim.statement, t.Derivative, t.Integral, t.Reduce)
    is_plain = is_worked_out or not letters(link.left.tokens) or "(" in link.left.written
    is_cued = chain.is_in_a_question or chain.may_be_denied or _sentence(chain).may_limit
    is_limited = hints or follows or chain.doubt or is_cued or claim.readings
    is_sure = is_stressed and is_declared and is_plain and not is_limited
    doubt = "" if is_sure and not chain.formula.display else IN_PASSING
    return Outcome(note, probe=loose if rounding else claim, doubt=doubt)


def _turns_a_definition(link: Link, read: Read) -> bool:
    """Whether it works on a defined name, or ties one to just the names that define it."""
    written, left = letters(link.statement.tokens), letters(link.left.tokens)
    defined = [m for m in read.used if m.body and m.pattern.base in written]
    values = (m for m in defined if m.uses and not m.is_function)
    ties = ({m.pattern.base, *(each.pattern.base for each in m.uses)} for m in values)
    worked = [m for m in defined if m.pattern.base in left]
    others = read.used.difference(worked, *(m.uses for m in worked))
    is_closed = not any(m.given and m.pattern.base in left for m in others)
    is_closed = is_closed or any(m.is_function for m in worked)
    is_worked = bool(worked) and is_closed and not _is_at_its_variable(link.left)
    return link.relation.text == "=" and (written in ties or is_worked)


def _is_at_its_variable(side: Side) -> bool:
    r"""As r, f(x) and \nabla f(x) are, which a page often sets to a value."""
    texts = [each.text for each in side.tokens]
    opening = texts.index("(") if texts[-1] == ")" and "(" in texts else len(texts)
    head, arguments = side.tokens[:opening], side.tokens[opening + 1 : -1]
    return (has_calculus(side) or is_names(head)) and (not arguments or is_names(arguments))


def _unread_remark(
    context: Context, chain: Chain, link: Link, cause: Problem | str
) -> Outcome | None:
    """One that works something out in the names of the givens is not passed over in silence."""
    if isinstance(cause, str) or chain.formula.display:
        return None
    if cause.kind == "undeclared" and cause.name not in context.only_named:
        return None
    if "summary" in chain.formula.admonitions:
        return None  # its names may be those of any part of the page
    left, right = letters(link.left.tokens), letters(link.right.tokens)
    has_sum = any(token.text in (r"\sum", r"\prod") for token in link.left.tokens)
    is_rewritten = right and (has_sum or right <= left and not is_names(link.left.tokens))
    if (is_rewritten and link.relation.text == "=") or works_out(link):
        return Outcome(problem=replace(cause, kind="unsupported"))
    return None


def _sentence(chain: Chain) -> Sentence:
    """In a reason, only its own words count."""
    said = " ".join(token.text for side in chain.remarks[:1] for token in side.tokens)
    return Sentence(said, lead=said) if chain.formula.display else chain.sentence


def _is_stressed(chain: Chain) -> bool:
    formula = chain.formula
    is_alone = not (formula.lead_in or formula.lead_out or chain.nearby)
    return formula.display or is_alone or "summary" in formula.admonitions or chain.sentence.asserts
