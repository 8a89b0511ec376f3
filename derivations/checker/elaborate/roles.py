"""A relation is not always a claim. What its form and its sentence say of its role."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from derivations.checker.syntax import words
from derivations.checker.syntax.clauses import is_names, letters
from derivations.checker.syntax.layout import Chain, Link, Side
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.sizes import constant

EQUATION = "it may be an equation to solve, or a constraint"
VALUE = "it may give its left side a value"
PASSING = "it stands in a sentence, and may be no claim"
_OPERATORS = (t.Derivative, t.Integral, t.Limit, t.Reduce)


class Sentence(NamedTuple):
    """The prose around a formula, without its mathematics."""

    before: str = ""
    after: str = ""
    lead: str = ""  # the end of `before`, since the formula before it
    others: tuple[Chain, ...] = ()  # the other relations that stand in it

    @property
    def text(self) -> str:
        return f"{self.before} {self.after}"


def _unknowns(*nodes: t.Node) -> set[t.Symbol]:
    """Sizes and indices aside, of which even a zero vector has one."""
    return {s for s in t.free_symbols(*nodes) if s.family or s.shape.axes or not s.domain.integer}


def _holds(node: t.Node, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in t.walk(node))


def _is_bare(expr: t.Expr) -> bool:
    if isinstance(expr, t.Entry):
        return _is_bare(expr.operand)
    return isinstance(expr, t.Symbol | t.Member | t.Call)


def doubt_by_form(claim: Claim, link: Link, first: bool, last: bool) -> str:
    """Why it looks like something other than an identity, at this end of its chain."""
    statement = claim.statement
    if link.relation.kind == "OR":
        return EQUATION
    if not isinstance(statement, t.Compare) or not (symbols := set(t.free_symbols(statement))):
        return ""
    if statement.relation == "!=":
        return "≠ may mean “not in general”"
    is_equation = statement.relation == "="
    binding = [
        a.statement
        for a in claim.assumptions
        if not is_equation or getattr(a.statement, "relation", "") == "="
    ]
    if (_unknowns(statement) or symbols) <= set(t.free_symbols(*binding)):
        return ""  # the givens speak of all its names, so it is meant to follow from them
    left, right = _unknowns(statement.left), _unknowns(statement.right)
    if first and _is_bare(statement.left):
        name = t.free_symbols(statement.left)[-1]
        if name not in t.free_symbols(statement.right):
            return VALUE if is_equation else EQUATION
        is_plain = symbols == {name} and not name.domain.integer and name.name.isalpha()
        return r"it may be an update, which is written with \leftarrow" * (
            is_equation and not is_plain
        )
    if isinstance(optimum := t.unnamed(statement.left), t.Optimum):
        return "it may state a problem" * bool(
            {s.name for s in optimum.variables} & {s.name for s in right}
        )
    if (
        not left
        and not right
        and not statement.left.shape.axes
        and not _holds(statement, *_OPERATORS)
    ):
        left, right = set(t.free_symbols(statement.left)), set(t.free_symbols(statement.right))
    if left and right:
        are_tied = left - right and right - left and not _holds(statement, t.Derivative)
        return EQUATION * bool(
            are_tied and last and (first or not is_equation and not left & right)
        )
    value = statement.right if left else statement.left
    return EQUATION * bool(
        (last if left else first and right) and _may_be_set_to(statement, value, link)
    )


def _may_be_set_to(statement: t.Compare, value: t.Expr, link: Link) -> bool:
    """Whether comparing the other side with this constant may single out some of its values."""
    is_zero = "0" in (link.left.written, link.right.written) or r"\mathbf{0}" in link.right.written
    if statement.relation == "=":
        return is_zero or not _holds(statement, t.Derivative, t.Inverse, t.Limit, t.Integral)
    tokens = [token.text for token in (*link.left.tokens, *link.right.tokens)]
    names = [name for name in tokens if name in letters(link.left.tokens + link.right.tokens)]
    has_square = len(set(names)) < len(names) or _holds(statement, t.Power, t.Norm)
    return statement.relation in "<=>=" and not (is_zero and has_square)


def doubt_by_words(claim: Claim, link: Link, sentence: Sentence, is_alone: bool) -> str:
    """`sentence` holds the words within the formula too."""
    notes = " ".join(token.text for token in link.relation.note)
    is_limited = link.relation.kind != "ARROW" and words.QUALIFIES.search(link.reason or notes)
    if "?" in notes or is_limited:
        return "the words beside it may limit what it claims"
    symbols = _unknowns(claim.statement)
    is_narrowed = any(s.domain != t.REALS for s in symbols) or symbols & _unknowns(
        *(a.statement for a in claim.assumptions)
    )
    stated = words.SUPPOSED_PROPERTY.search(sentence.text)
    stated = stated or (None if link.reason else words.PROPERTY.search(f"{sentence.text} {notes}"))
    if stated and t.free_symbols(claim.statement) and not is_narrowed:
        return f"it may rest on the words “{stated[0]}”: state that as a given"
    if link.reason or not is_alone:
        return ""
    if words.DENIED.search(sentence.text):
        return "its sentence may say so"
    is_worked_out = _holds(claim.statement, t.Derivative, t.Integral, t.Limit)
    is_open = t.free_symbols(claim.statement) and not is_worked_out
    return EQUATION if is_open and words.DEMANDED.search(sentence.text) else ""


def is_meant_as_identity(claim: Claim, link: Link, is_stressed: bool) -> bool:
    """Of a relation in passing. `is_stressed` if the words around it say that it is true."""
    statement = claim.statement
    if not isinstance(statement, t.Compare) or statement.relation == "!=":
        return False
    left, right = _unknowns(statement.left), _unknowns(statement.right)
    if not t.free_symbols(statement):
        return not isinstance(statement.left, t.Number)
    if doubt_by_form(claim, link, True, True) or _is_bare(statement.left):
        return False
    if statement.relation != "=":
        return is_stressed and left == right
    if _holds(statement.left, *_OPERATORS) and not is_names(link.left.tokens):
        return bool(right or not left)
    tokens = (*link.left.tokens, *link.right.tokens)
    is_rich = len(letters(tokens)) > 1 or any(
        t.kind in ("OPEN", "FRAC") or "operator" in t.text for t in tokens
    )
    return left == right and (is_rich or is_stressed)


def _half_unit(side: Side) -> Fraction | None:
    """Of the last place of a decimal that stands alone."""
    *sign, number = side.tokens
    places = number.text.partition(".")[2] if number.kind == "NUMBER" else ""
    is_alone = [each.text for each in sign] in ([], ["-"])
    return Fraction(1, 2 * 10 ** len(places)) if places and is_alone else None


def _within(claim: Claim, sides: Sequence[t.Expr], gap: Fraction, strict: bool = False) -> Claim:
    low, high = (t.Add((sides[1], t.Number(each))) for each in (-gap, gap))
    signs: tuple[t.Relation, t.Relation] = (">", "<") if strict else (">=", "<=")
    parts = t.Compare(signs[0], sides[0], low), t.Compare(signs[1], sides[0], high)
    return replace(claim, statement=t.Connect("and", parts))


def rounded(claim: Claim, link: Link) -> tuple[Claim, str, Claim | None]:
    """A decimal stands for all that rounds to it. Also gives the step's doubt and probe."""
    statement, doubt = claim.statement, "a decimal in it may be rounded"
    numbers = [
        token.text for token in (*link.left.tokens, *link.right.tokens) if token.kind == "NUMBER"
    ]
    digits = max(
        (len(each.replace(".", "").lstrip("0")) for each in numbers if "." in each), default=0
    )
    if (
        not isinstance(statement, t.Compare)
        or statement.relation != "="
        or not digits
        or claim.readings
    ):
        return claim, "", None
    if t.free_symbols(statement) or statement.left.shape.axes:
        return claim, doubt * (digits > 2 or digits > 1 and not t.free_symbols(statement)), None
    sides = [statement.left, statement.right]
    half = _half_unit(link.right) or _half_unit(link.left)
    sides = sides if _half_unit(link.right) or not half else sides[::-1]
    exact, value = map(constant, sides)
    if half is None or sum("." in each for each in numbers) > 1 and exact is None:
        loose = t.Compare(
            "<=",
            *(
                t.Apply("abs", (each,))
                for each in (
                    t.Add((sides[0], t.Negate(sides[1]))),
                    t.Divide(sides[1], t.Number(Fraction(100))),
                )
            ),
        )
        if half is None:
            return claim, doubt * (digits > 1), replace(claim, statement=loose)
        return _within(claim, sides, half), doubt, replace(claim, statement=loose)
    is_exact = exact == value or digits < 2 or _holds(statement, t.Optimum, t.Limit)
    return (
        claim if is_exact else _within(claim, sides, half),
        doubt,
        _within(claim, sides, 2 * half, True),
    )


def roughly(claim: Claim, link: Link) -> Claim | None:
    """What `≈ 2.72` says at the least: within a unit of its last place, or a twentieth."""
    statement, half = claim.statement, _half_unit(link.right)
    if not half or not isinstance(statement, t.Compare) or t.free_symbols(statement):
        return None
    gap = max(2 * half, abs(constant(statement.right) or Fraction(0)) / 20)
    return _within(claim, (statement.left, statement.right), gap)
