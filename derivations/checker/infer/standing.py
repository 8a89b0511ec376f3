"""Whether a relation is claimed, as far as its form and its sentence tell."""

from __future__ import annotations

from typing import Literal

from derivations.checker.elaborate import prose_names
from derivations.checker.elaborate.patterns import split_argument
from derivations.checker.infer import averages, terms
from derivations.checker.infer.equations import atoms_in
from derivations.checker.infer.lexicon import stated
from derivations.checker.infer.offers import is_spelled_out
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Link, Side
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.runs import is_names, is_range, is_setting, letters, sides
from derivations.checker.syntax.tokens import CHANCE

# working:  a later link of a chain, or a relation between two formulas that the page asserts
# restated: it gives a name a formula, and the words before it say that this follows
# open:     it may be a definition, an assumption or an equation to solve
Standing = Literal["working", "restated", "open"]
_CHAINED = ("=", ":=", r"\approx", "<", ">", r"\le", r"\ge")


def standing_of(chain: Chain, link: Link, left: Syntax) -> Standing:
    sentence, before = chain.sentence, chain.links[: chain.links.index(link)]
    conditions = [each for each in link.conditions if _narrows(each, link)]
    is_limited = chain.doubt or link.perhaps or conditions
    if is_limited or link.relation.text != "=" or chain.may_be_denied:
        return "open"
    if before or chain.earlier:
        return "working" if all(each.relation.text in _CHAINED for each in before) else "open"
    if terms.is_a_slope(left) and chain.links[1:] and letters(link.right.tokens):
        return "working"  # it is worked out first, and then set to something
    is_supposed = words.CONDITIONAL.search(sentence.before) or words.NAMING.search(sentence.lead)
    if is_supposed or words.DEMANDED.search(sentence.lead):
        return "open"
    if _is_a_derivative(left):
        return "working"
    if not _is_named(left) or averages.is_moment(left):
        is_set = is_names(link.right.tokens) and not sentence.asserts  # as one of a system is
        is_posed = not chain.links[1:] and (is_set or words.DEMANDED.search(sentence.text))
        return "open" if is_posed or is_passing(chain) else "working"
    is_drawn = words.ASSERTED.search(sentence.before) or chain.links[1:]
    is_anew = words.INTRODUCED.search(sentence.lead)
    return "restated" if is_drawn and letters(link.right.tokens) and not is_anew else "open"


def _narrows(condition: Side, link: Link) -> bool:
    """A definition does not, nor "for all t", nor what is said of other names."""
    tokens = condition.tokens
    is_defined = is_setting(tokens) and not is_range(tokens) and letters(sides(tokens)[1])
    is_free = is_names(tokens) or [each.text for each in tokens[-2:]] == [r"\in", r"\mathbb{R}"]
    return not (is_defined or is_free) and bool(letters(tokens) & letters(link.statement.tokens))


def may_be_complex(*sides: Syntax) -> bool:
    """Whether an i or a j that nothing binds is a value there, as the imaginary unit is."""
    values = {str(each) for side in sides for each in atoms_in(side)}
    return bool(values & {"i", "j"} - terms.bound_letters(*sides))


def is_claimed(chain: Chain, left: Syntax) -> bool:
    """Whether it says something of what has a meaning already, and no word supposes it."""
    lead = chain.sentence.lead
    is_supposed = words.SUPPOSES.search(lead) or words.AT.search(lead)
    return not is_supposed and (has_own_meaning(left) or not _is_named(left))


def has_own_meaning(side: Syntax) -> bool:
    """As E[X], P(X > 0), f'(x) and ∂f/∂x have, so that no equation defines them."""
    is_event = any(each.kind == "relation" for each in terms.arguments_of(side))
    is_chance = is_event and terms.letter_of(side) in CHANCE
    return bool(_is_a_derivative(side) or averages.is_moment(side) or is_chance)


def _is_a_derivative(side: Syntax) -> bool:
    is_primed = terms.is_call(side) and "'" in str(terms.head_of(side))
    return bool(is_primed or terms.differentiated(side))


def is_passing(chain: Chain) -> bool:
    """Whether it stands alone in the prose, with no word to say that it follows."""
    return not (chain.formula.display or chain.sentence.asserts or chain.links[1:])


def only_introduces(chain: Chain, link: Link, left: Syntax, right: Syntax) -> bool:
    """As x > 0, x = (x_1, …, x_n), "let x = …" and a passing x = 0 do."""
    sign, is_listed = link.relation.text, is_spelled_out(right) and right.mentions(r"\dots")
    if left.kind == "term" and (is_listed or stated(left, sign, right)):
        return True
    if sign != "=" or not _is_named(left):
        return False
    is_announced = prose_names.is_announced(chain) and not words.ASSERTED.search(
        chain.sentence.lead
    )
    is_announced = is_announced or words.keyword(chain.sentence.lead) == ("IF", "where")
    is_set = names_a_value(left, sign) and is_passing(chain) and not any(right.letters())
    return is_set or (is_announced and link is chain.links[0] and not chain.earlier)


def names_a_value(left: Syntax, sign: str) -> bool:
    """Whether it would be a definition, were its left side new."""
    return sign == "=" and _is_named(left) and not has_own_meaning(left)


def _is_named(side: Syntax) -> bool:
    values = (split_argument(each)[1] for each in terms.arguments_of(side))
    if any(each.kind not in ("term", "number") or terms.is_call(each) for each in values):
        return averages.is_moment(side)
    return terms.is_atomic(side) or (side.base.kind == "term" and str(side.script("sup")) == "2")
