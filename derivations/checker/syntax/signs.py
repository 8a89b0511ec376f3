"""The sign of a notation: what all of its uses share."""

from __future__ import annotations

from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of

NORM, INNER_PRODUCT, BARS = r"\lVert \rVert", r"\langle , \rangle", r"\lvert \rvert"
PAIR = "( , )"  # usually a row, and an inner product only where no row fits
GRADIENT, JACOBIAN = "∂ of a number", "∂ of a vector"  # by a vector


def sign_of(factor: Syntax) -> str:
    r"""\|x\|_1, \log_2 and e_i are notations of their own."""
    base, under = factor.base, factor.script("sub")
    if base.kind == "group":
        sign = base.text.replace(" ", " , " if base.parts[0].kind == "items" else " ")
    else:
        word = word_of(base.text)
        sign = "exponential" if word == "Exp" else word.lower() or base.text or base.kind
    is_letter = base.name and not word_of(base.name)
    return sign if under is None else f"{sign}_{'' if is_letter else under}"


def script_sign(factor: Syntax) -> str:
    """That of its last power, prime or factorial."""
    last = factor.scripts[-1] if factor.scripts else None
    if last is None or last.kind != "sup":
        return last.text if last else ""
    return f"^{last.parts[0].text or last.parts[0]}"
