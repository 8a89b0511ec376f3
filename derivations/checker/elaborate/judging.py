"""One link, in its chain and its sentence -> what is to be decided about it, and how firmly."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.elaborate import decimals, roles
from derivations.checker.elaborate.arrows import as_limit
from derivations.checker.elaborate.claims import (
    Read,
    attempt,
    claim_of,
    guess,
    guessed_claim,
    latex_of,
    mentioned,
)
from derivations.checker.elaborate.dots import counting
from derivations.checker.elaborate.expansions import BEGINS_AS
from derivations.checker.elaborate.hints import Hint, hints_on
from derivations.checker.elaborate.laws.doubts import doubt_about
from derivations.checker.elaborate.ledger import Outcome, role_of
from derivations.checker.elaborate.proportions import proportional
from derivations.checker.elaborate.scope import Context
from derivations.checker.elaborate.steps import Problem
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Link, Side, links_of
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.runs import is_names, letters, looks_like_identity, relations
from derivations.checker.syntax.words import Sentence
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.constructors import connect

IN_PASSING = "it is said in passing, and may be no claim"
_OPERATIONS = {r"\int", r"\lim", r"\nabla", r"\partial"}
_INEXACT = {r"\to", r"\approx", r"\leftarrow", r"\propto", r"\mapsto"}


def as_claim(context: Context, chain: Chain, link: Link, is_firm: bool = False) -> Outcome:
    """A firm link can be nothing but a claim, as one in a theorem or a pitfall is."""
    read = claim_of(context, link)
    if isinstance(read, str):
        exact = _as_limit(context, chain, link, read) or _proportion(context, chain, link, read)
        return exact or _inexact(context, link, read)
    if not isinstance(read, Read):
        if read.kind == "shape" and not chain.label and (chain.doubt or chain.may_be_denied):
            read = read.doubted(chain.doubt or roles.DENIED)
        return _undeclared_run(context, link) or Outcome(problem=read)
    claim, rounding, probe = decimals.rounded(read.claim, link)
    doubt = rounding
    outcome = Outcome(claim=claim, uses=read.uses)
    is_argued = bool(link.reason and chain.label)
    is_firm = is_firm or role_of(chain.formula) != "step"
    hints = _hints(context, chain, link, read)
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


def _inexact(context: Context, link: Link, note: str) -> Outcome:
    """It is skipped, unless the little that it does say has a counterexample."""

    def read_as(sign: str) -> Link:
        return replace(link, relation=replace(link.relation, text=sign))

    if link.relation.text == "=" and (begun := guessed_claim(context, read_as(BEGINS_AS))):
        doubt = "only its first terms are written"
        return Outcome(note, probe=begun.claim, doubt=doubt, is_loose=True)
    link = decimals.without_its_unit(link)
    near = claim_of(context, read_as("=")) if link.relation.text == r"\approx" else None
    meant = _as_meant(context, near.claim) if isinstance(near, Read) else []
    probe = _together([each for claim in meant if (each := decimals.roughly(claim, link))])
    return Outcome(note, probe=probe, doubt="≈ does not say how near" * bool(probe), is_loose=True)


def _as_meant(context: Context, claim: Claim) -> list[Claim]:
    """A remark is tested in its first reading, and in those that the page asks for."""
    others = claim.readings[1:] if context.redefined else ()
    return [claim, *(each.claim for each in others if each.claim and each.decisive)]


def _together(claims: Sequence[Claim]) -> Claim | None:
    statements = [each.statement for each in claims]
    return replace(claims[0], statement=connect("and", statements)) if claims else None


def _as_limit(context: Context, chain: Chain, link: Link, note: str) -> Outcome | None:
    """Only of a formula: a sequence or a function that is merely declared may tend anywhere."""
    limit = attempt(as_limit, chain, link)
    if not isinstance(limit, Link):
        return None
    read = guessed_claim(counting(context, letters(link.left.tokens)), limit)
    if read is None or any(not hint.said for hint in _hints(context, chain, link, read)):
        return None
    if roles.holds(read.claim.statement, t.Member, t.Call, t.Entry):
        return None
    doubt = "it may be meant more loosely than as a limit"
    return Outcome(note, probe=read.claim, doubt=doubt, is_loose=True)


def _proportion(context: Context, chain: Chain, link: Link, note: str) -> Outcome | None:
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
    is_limited = is_open or _hints(context, chain, link, read)
    doubt = "it may rest on more than the givens say" if is_limited else chain.doubt
    return Outcome(claim=found.claim, uses=read.uses, doubt=doubt)


def _undeclared_run(context: Context, link: Link) -> Outcome | None:
    """A sum with dots needs no givens. Without them it is only tested, on guessed names."""
    if not any(token.text == r"\dots" for token in link.statement.tokens):
        return None
    read = guessed_claim(counting(context, letters(link.statement.tokens)), link)
    if read is None or read.claim.readings:
        return None
    note = "it has ⋯, and names that are not declared"
    return Outcome(note, probe=read.claim, doubt=note)


def as_remark(context: Context, chain: Chain, link: Link, note: str) -> Outcome:
    """A relation in passing is tested if it has the form of an identity. Cues only cast doubt."""
    is_supposed = words.SUPPOSES.search(_sentence(chain).lead)
    read = "" if role_of(chain.formula) == "pitfall" else guess(context, link)
    passed = Outcome(note, supposed=read.claim.statement if isinstance(read, Read) else None)
    if is_supposed:
        return passed
    if read and (isinstance(read, str) or link.relation.text == r"\approx"):
        return _as_limit(context, chain, link, note) or _inexact(context, link, note)
    if isinstance(read, Problem) and context.redefined:
        if as_remark(replace(context, redefined=()), chain, link, note).probe:
            return Outcome(problem=replace(read, kind="unsupported"))
    if not isinstance(read, Read):
        return _unread_remark(context, chain, link, read) or Outcome(note)
    is_declared, is_stressed = isinstance(claim_of(context, link), Read), _is_stressed(chain)
    follows = link.relation.text != "=" and looks_like_identity(chain.tokens)
    is_grounds = is_declared and "since" in _sentence(chain).lead
    is_cited = chain.formula.display and (is_grounds or not chain.rows)
    hints = _hints(context, chain, link, read)
    is_a_case = is_stressed and any(h.side for h in hints) and roles.is_said_of_a_case(read.claim)
    is_meant = is_a_case or roles.is_meant_as_identity(read.claim, link, is_stressed)
    if not (follows or is_cited or is_meant or _turns_a_definition(link, read)):
        return passed
    sides = [h.side for h in hints if h.side and guessed_claim(context, link, [h.side])]
    narrowed = guessed_claim(context, link, sides) or read
    claim, rounding, loose = decimals.rounded(narrowed.claim, link)
    if found := doubt_about(context, link, narrowed.tables, False):
        return Outcome(note, probe=found[1], doubt=IN_PASSING * bool(found[1]))
    claim = _together(_as_meant(context, claim)) or claim
    is_worked_out = roles.holds(claim.statement, t.Derivative, t.Integral, t.Reduce)
    is_plain = is_worked_out or not letters(link.left.tokens) or "(" in link.left.written
    is_asked = chain.formula.after[:1] in ("?", "？")
    is_cued = chain.doubt or is_asked or chain.may_be_denied or _sentence(chain).may_limit
    is_limited = hints or follows or is_cued or claim.readings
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
    is_derived = not _OPERATIONS.isdisjoint(texts) or "d" in texts[:opening]
    return (is_derived or is_names(head)) and (not arguments or is_names(arguments))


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


def works_out(link: Link) -> bool:
    """As a derivative or an integral does, unless it is set to zero."""
    is_operation = _OPERATIONS & {token.text for token in link.left.tokens}
    return bool(is_operation) and link.relation.text == "=" and link.right.written != "0"


def _sentence(chain: Chain) -> Sentence:
    """In a reason, only its own words count."""
    said = " ".join(token.text for side in chain.remarks[:1] for token in side.tokens)
    return Sentence(said, lead=said) if chain.formula.display else chain.sentence


def _is_stressed(chain: Chain) -> bool:
    formula = chain.formula
    is_alone = not (formula.lead_in or formula.lead_out or chain.nearby)
    return formula.display or is_alone or "summary" in formula.admonitions or chain.sentence.asserts


def inner_links(chain: Chain, link: Link) -> list[Link]:
    """A false link would empty a premise, and a true alternative would hide a false one."""
    found = []
    if link.relation.kind == "OR":
        found = links_of(link.left) + links_of(link.right)
    elif link.relation.kind == "ARROW" and link is chain.links[0]:
        found = links_of(link.left) if len(relations(link.left.tokens)) > 1 else []
    return [replace(each, conditions=link.conditions) for each in found]


def _hints(context: Context, chain: Chain, link: Link, read: Read) -> list[Hint]:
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
