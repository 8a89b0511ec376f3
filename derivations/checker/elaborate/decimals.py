"""A decimal stands for all that rounds to it."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from derivations.checker.elaborate.roles import holds
from derivations.checker.syntax.chains import Link, Side
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.sizes import constant

_ROUNDED = "a decimal in it may be rounded"
_DECIMAL = re.compile(r"(?:- )?(?P<value>\d*\.(?P<places>\d+))(?: \\%| \\(?:times|cdot) 10 \^.*)?")


class Rounded(NamedTuple):
    claim: Claim
    doubt: str = ""
    probe: Claim | None = None  # what holds even if it was cut off, or rounded twice


def rounded(claim: Claim, link: Link) -> Rounded:
    statement = claim.statement
    decimals = [k.text for k in link.statement.tokens if k.kind == "NUMBER" and "." in k.text]
    digits = max(map(_digits, decimals), default=0)
    if not (isinstance(statement, t.Compare) and statement.relation == "=" and digits):
        return Rounded(claim)
    if (
        (has_names := bool(t.free_symbols(statement)))
        or statement.left.shape.axes
        or claim.readings
    ):
        return Rounded(claim, _ROUNDED if digits > 1 + has_names else "")
    left, right, half = statement.left, statement.right, _half_unit(link.right)
    if not half and (half := _half_unit(link.left)):
        left, right = right, left
    share = t.Number(Fraction(1, 100) if half else _coarsest(decimals))
    near = _between(left, right, t.Multiply(share, t.Apply("abs", (right,))))
    if not half:
        return (
            Rounded(claim, _ROUNDED, replace(claim, statement=near))
            if digits > 1
            else Rounded(claim)
        )
    is_exact = constant(left) == constant(right) or digits < 2 or holds(left, t.Optimum, t.Limit)
    is_carried = len(decimals) > 1 and constant(left) is None
    probe = (
        replace(claim, statement=near)
        if is_carried
        else _within(claim, left, right, 2 * half, ">", "<")
    )
    return Rounded(
        claim if is_exact else _within(claim, left, right, half, ">=", "<="), _ROUNDED, probe
    )


def without_its_unit(link: Link) -> Link:
    r"""Of a decimal, as in `≈ 0.47 \text{ bits}`."""
    *number, last = link.right.tokens or [link.relation]
    is_word = link.right.formula.latex.startswith((r"\text", r"\mathrm"), last.start)
    is_decimal = _DECIMAL.fullmatch(" ".join(each.text for each in number))
    bare = replace(link.right, tokens=tuple(number))
    return replace(link, right=bare) if is_word and is_decimal else link


def roughly(claim: Claim, link: Link) -> Claim | None:
    """The least that `≈` says of two values that have no names in them."""
    statement, texts = claim.statement, [each.text for each in link.right.tokens]
    if not isinstance(statement, t.Compare) or t.free_symbols(statement):
        return None
    if statement.left.shape.axes or texts[:2] == ["10", "^"]:  # only an order of magnitude
        return None
    size = t.Apply("abs", (statement.right,))
    written = _DECIMAL.fullmatch(" ".join(texts))
    if written and (value := Fraction(written["value"])):
        unit = Fraction(1, 10 ** len(written["places"]))
        inputs = [_digits(k.text) for k in link.left.tokens if k.kind == "NUMBER" and "." in k.text]
        # Where it has far more digits than they have, as after 0.1 or 1.5, they are exact.
        is_carried = max(inputs, default=0) >= max(2, _digits(written["value"]) - 1)
        is_rough = is_carried or value < 100 * unit  # under three digits
        is_rough &= not written["places"].endswith("0")  # 0.70 says how near it is
        gap: t.Expr = t.Multiply(t.Number(max(unit / value, Fraction(is_rough, 20))), size)
    else:
        half = _half_unit(link.right) or Fraction("".join(texts).lstrip("-").isdigit(), 2)
        gap = t.Add((t.Number(half), t.Multiply(t.Number(Fraction(1, 10)), size)))
    return replace(claim, statement=_between(statement.left, statement.right, gap))


def _digits(decimal: str) -> int:
    return len(decimal.replace(".", "").lstrip("0"))


def _between(value: t.Expr, middle: t.Expr, gap: t.Expr) -> t.Statement:
    """As two bounds, so that a counterexample shows no side that the page does not have."""
    low, high = t.Add((middle, t.Negate(gap))), t.Add((middle, gap))
    return t.Connect("and", (t.Compare(">=", value, low), t.Compare("<=", value, high)))


def _coarsest(decimals: list[str]) -> Fraction:
    """By what share a unit in the last place changes one, as in 1.8 × 10^19. 0.5 is exact."""
    wholes = [int(each.replace(".", "")) for each in decimals]
    return Fraction(1, min([100, *(each for each in wholes if each >= 10)]))


def _half_unit(side: Side) -> Fraction | None:
    """Of the last place of a decimal that stands alone."""
    *sign, number = side.tokens
    places = number.text.partition(".")[2] if number.kind == "NUMBER" else ""
    is_alone = [each.text for each in sign] in ([], ["-"])
    return Fraction(1, 2 * 10 ** len(places)) if places and is_alone else None


def _within(
    claim: Claim, value: t.Expr, middle: t.Expr, gap: Fraction, *signs: t.Relation
) -> Claim:
    ends = (t.Add((middle, t.Number(each))) for each in (-gap, gap))
    parts = (t.Compare(sign, value, end) for sign, end in zip(signs, ends, strict=True))
    return replace(claim, statement=t.Connect("and", tuple(parts)))
