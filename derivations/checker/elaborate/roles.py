"""A relation is not always a claim. What its form and its sentence say of its role."""

from __future__ import annotations

from fractions import Fraction

from derivations.checker.syntax import descriptions, words
from derivations.checker.syntax.chains import Chain, Link
from derivations.checker.syntax.clauses import is_number
from derivations.checker.syntax.runs import is_names, letters
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import has_chance
from derivations.checker.tree.claims import Claim

EQUATION = "it may be an equation to solve, or a constraint"
CONDITION = "it may be a condition"
DENIED = "its sentence may say so"
VALUE = "it may give its left side a value"
_UPDATE = r"it may be an update, which is written with \leftarrow"
_CALCULUS = (t.Derivative, t.Integral, t.Limit)
_OPERATIONS = (*_CALCULUS, t.Reduce, t.Expectation)
_FUNCTIONS = (t.Apply, t.Divide, t.Constant, t.Expectation)
_DATA = (t.Member, t.Entry, t.Call)


def holds(node: t.Node, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in t.walk(node))


def doubt(claim: Claim, chain: Chain, link: Link, is_argued: bool) -> str:
    """Why a link may be no identity. One that is argued has a label and a reason."""
    notes = " ".join(token.text for token in link.relation.note)
    is_limited = link.relation.kind != "ARROW" and words.QUALIFIES.search(link.reason or notes)
    if "?" in notes or is_limited or "$" in link.tag:
        return "the words beside it may limit what it claims"
    opening, rest = link.left.tokens[:3], link.left.tokens[3:]
    if is_number(opening) and opening[1].kind == "NUMBER" and letters(rest) and not is_argued:
        return r"its first factor may be a number set by hand: put \quad after that"
    front = (side for side in chain.remarks if side.offset < chain.whole.offset)
    said = " ".join([chain.sentence.text, *(token.text for side in front for token in side.tokens)])
    known = None if is_argued else words.PROPERTY.search(f"{said} {notes} {link.reason}")
    known = words.SUPPOSED_PROPERTY.search(said) or known
    stated = known[0] if known else "" if chain.label else descriptions.supposed(said)
    if not (stated or chain.label):
        stated = descriptions.assumed(chain.sentence.earlier)
    if stated and (claim.theorems or _is_unrestricted(claim)):
        return f"it may rest on the words “{stated}”: state that as a given"
    first = link is chain.links[0] and not chain.earlier
    last = link is chain.links[-1] and not chain.goes_on
    is_denied = words.DENIED.search(said) or chain.may_be_denied
    if first and last and not link.reason and is_denied:
        return DENIED
    if last and not is_argued and words.AWAITED.search(chain.sentence.lead):
        return CONDITION
    is_universal = words.UNIVERSAL.search(said) and not words.DEMANDED.search(chain.sentence.lead)
    if is_argued or chain.leading or is_universal:
        return ""
    is_cued = words.DEMANDED.search(said) or words.SETS_UP.search(chain.sentence.lead)
    is_asked = is_cued or chain.is_in_a_question
    is_asked = is_asked or bool(chain.sentence.lead and _is_polynomial(claim.statement))
    is_open = t.free_symbols(claim.statement) and _may_be_solved(claim.statement)
    is_posed = link.relation.kind == "RELATION" and first and last and is_asked and is_open
    by_form = _by_form(claim, link, first, last)
    return by_form or (EQUATION if is_posed or link.relation.kind == "OR" else "")


def _may_be_solved(statement: t.Statement) -> bool:
    """A limit or an integral is worked out, unless it is set to a number that fixes a parameter."""
    is_bound = isinstance(statement, t.Compare) and statement.relation != "="
    if is_bound or not holds(statement, *_CALCULUS):
        return True
    is_set = isinstance(statement, t.Compare) and not t.free_symbols(statement.right)
    return is_set and not holds(statement, t.Derivative)


def is_meant_as_identity(claim: Claim, link: Link, is_stressed: bool) -> bool:
    """Of a relation in passing. `is_stressed` if the words around it say that it is true."""
    statement, tokens = claim.statement, link.statement.tokens
    if not isinstance(statement, t.Compare) or statement.relation == "!=":
        return False
    if not t.free_symbols(statement):
        return not isinstance(statement.left, t.Number)
    left, right = _unknowns(statement.left), _unknowns(statement.right)
    functions = sum(bool(word_of(token.text)) for token in tokens)
    tied = t.free_symbols(*filter(_is_equation, (each.statement for each in claim.assumptions)))
    is_tied = left != right and (left ^ right) <= set(tied)  # as Q is, in ‖Qx‖ = ‖x‖
    if statement.relation == "=" and is_tied and not is_names(link.left.tokens):
        return True
    if not (left or right) and functions and statement.relation == "=":  # cos kπ = 1
        return True
    if right < left and _may_cancel(statement, link, left - right, is_stressed):
        return True
    if _by_form(claim, link, True, True) or _is_bare(statement.left):
        is_bound = statement.relation != "=" and holds(statement, t.Apply)  # |sin x| ≤ 1
        is_law = is_stressed and functions > 1  # sin² x + cos² x = 1
        return len(left | right) == 1 and (is_law or (is_bound and not _is_range(statement)))
    is_rich = len(letters(tokens)) > 1 or functions or {"OPEN", "FRAC"} & {k.kind for k in tokens}
    is_rich = is_rich or holds(statement, t.Constant, t.Apply)
    is_worked_out = holds(statement.left, *_OPERATIONS) and not is_names(link.left.tokens)
    if is_worked_out and statement.relation == "=":
        return bool(right or not left) or not holds(statement.left, t.Call, t.Member, t.Entry)
    has_dropped_out = right < left and (is_stressed or len(right) > 1)
    is_rewritten = bool(left) and left <= right and not is_names(link.left.tokens)
    are_matched = left == right or is_rewritten or (statement.relation == "=" and has_dropped_out)
    return are_matched and bool(is_rich or is_stressed)


def _may_cancel(said: t.Compare, link: Link, dropped: set[t.Symbol], is_stressed: bool) -> bool:
    """Each name that drops out stands twice, as in e^x e^{-x} = 1 or a/b + b/a ≥ 2."""
    written = [token.text for token in link.left.tokens]
    has_function = any(map(word_of, written)) or holds(said.left, *_FUNCTIONS)
    is_sign = link.right.written == "0"
    is_likely = has_function if said.relation == "=" else is_stressed or not is_sign
    return is_likely and all(written.count(each.name) > 1 for each in dropped)


def _is_range(statement: t.Compare) -> bool:
    """As |x| < 1 is."""
    return all(each.function == "abs" for each in t.walk(statement) if isinstance(each, t.Apply))


def is_said_of_a_case(claim: Claim) -> bool:
    """Whether, under a condition, it can be an identity, as x / |x| = 1 can and x = 1 cannot."""
    return isinstance(claim.statement, t.Compare) and not _is_bare(claim.statement.left)


def _unknowns(*nodes: t.Node) -> set[t.Symbol]:
    """Sizes and indices aside, of which even a zero vector has one."""
    return {s for s in t.free_symbols(*nodes) if s.family or s.shape.axes or not s.domain.integer}


def _is_unrestricted(claim: Claim) -> bool:
    symbols = _unknowns(claim.statement)
    said = (each.statement for each in claim.assumptions)  # a law alone ties no two names
    assumed = _unknowns(*(s for s in said if holds(s, t.Independent) or not has_chance(s)))
    is_restricted = any(symbol.domain != t.REALS or symbol in assumed for symbol in symbols)
    return bool(t.free_symbols(claim.statement)) and not is_restricted


def _is_tuple_of_names(expr: t.Expr) -> bool:
    return isinstance(expr, t.Blocks) and all(_is_bare(cell) for row in expr.cells for cell in row)


def _is_bare(expr: t.Expr) -> bool:
    inner = expr.operand if isinstance(expr, t.Entry) else expr
    return isinstance(inner, t.Symbol | t.Member | t.Call)


def _by_form(claim: Claim, link: Link, first: bool, last: bool) -> str:
    """Why it looks like something other than an identity, at this end of its chain."""
    statement = claim.statement
    if not isinstance(statement, t.Compare) or not (symbols := set(t.free_symbols(statement))):
        return ""
    if statement.relation == "!=":
        return "≠ may mean “not in general”"
    if claim.theorems and not holds(statement, t.Derivative):
        return ""  # an abstract law is no unknown to solve for
    is_equation, assumed = statement.relation == "=", [a.statement for a in claim.assumptions]
    laws = [each for each in assumed if has_chance(each)]
    binding = [each for each in assumed if not is_equation or _is_equation(each)]
    binding += laws
    if (_unknowns(statement) or symbols) <= set(t.free_symbols(*binding)):
        return ""  # the givens speak of all its names, so it is meant to follow from them
    left, right = _unknowns(statement.left), _unknowns(statement.right)
    if has_chance(statement.left):  # a mean depends on the parameters of the laws
        left |= _unknowns(*laws) & right
    if first and last and _is_differential_equation(statement):
        return EQUATION
    if first and is_equation and _is_tuple_of_names(statement.left):
        return _UPDATE
    if first and _is_bare(statement.left):
        name = t.free_symbols(statement.left)[-1]
        if name not in t.free_symbols(statement.right):
            return VALUE if is_equation else EQUATION
        is_plain = symbols == {name} and not name.domain.integer and name.name.isalpha()
        return _UPDATE if is_equation and not is_plain else ""
    if isinstance(optimum := t.unnamed(statement.left), t.Optimum):
        is_open = {each.name for each in optimum.variables} & {each.name for each in right}
        return "it may state a problem" if is_open else ""
    if not (left or right or statement.left.shape.axes or holds(statement, *_CALCULUS, t.Reduce)):
        left, right = set(t.free_symbols(statement.left)), set(t.free_symbols(statement.right))
    if left and right:
        are_tied = left - right and right - left and not holds(statement, t.Derivative)
        is_set = are_tied and last and (first or not (is_equation or left & right))
    else:
        is_set = (last if left else first and bool(right)) and _may_single_out(statement, link)
    return EQUATION if is_set else ""


def _is_equation(given: t.Statement) -> bool:
    if isinstance(given, t.ForAll):
        return _is_equation(given.body)
    return isinstance(given, t.Compare) and given.relation == "="


def _is_differential_equation(statement: t.Compare) -> bool:
    """Whether it only ties an unknown function to its own derivatives, at one point."""
    nodes = list(t.walk(statement))
    bodies = [t.unnamed(node.body) for node in nodes if isinstance(node, t.Derivative)]
    places = [t.unnamed(a) for node in nodes if isinstance(node, t.Call) for a in node.arguments]
    are_direct = all(isinstance(body, t.Call | t.Derivative | t.Entry) for body in bodies)
    return (
        bool(bodies and places)
        and are_direct
        and not holds(statement, t.Integral)
        and all(isinstance(a, t.Symbol | t.Number) for a in places)
    )


def _is_polynomial(statement: t.Statement) -> bool:
    """Whether it equates polynomials in one number, with nothing left to work out."""
    names = t.free_symbols(statement)
    if not isinstance(statement, t.Compare) or statement.relation != "=":
        return False
    if len(names) != 1 or names[0].shape.axes or names[0].domain.integer:
        return False
    for side in (statement.left, statement.right):
        degrees = [_degree(term) for term in (side.terms if isinstance(side, t.Add) else [side])]
        if None in degrees or len(set(degrees)) < len(degrees):
            return False
    return True


def _degree(term: t.Expr) -> Fraction | None:
    match term:
        case t.Negate(inner) | t.Multiply(t.Number(), inner) | t.Divide(inner, t.Number()):
            return _degree(inner)
        case t.Power(t.Symbol(), t.Number(degree)):
            return degree
    return {t.Symbol: Fraction(1), t.Number: Fraction(0)}.get(type(term))


def _may_single_out(statement: t.Compare, link: Link) -> bool:
    """Whether comparing with a constant may pick out some values, as x² ≥ 0 does not."""
    is_zero = bool({link.left.written, link.right.written} & {"0", r"\mathbf{0}", r"\vec{0}"})
    if statement.relation == "=":
        is_summed = holds(statement, t.Reduce) and not holds(statement, *_DATA)
        return is_zero or not (is_summed or holds(statement, *_CALCULUS, t.Inverse))
    names = [each.text for each in link.statement.tokens if letters([each])]
    has_square = len(set(names)) < len(names) or holds(statement, t.Power, t.Norm)
    sides = statement.left, statement.right
    is_sum = any(holds(each, t.Add) and not isinstance(each, t.Power | t.Norm) for each in sides)
    return not statement.relation.startswith("succ") and (is_sum or not (is_zero and has_square))
