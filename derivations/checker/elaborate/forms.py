r"""Formulas that only show a notation that the checker knows, as \|\cdot\| and \log x do."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.checker.elaborate import standard
from derivations.checker.elaborate.claims import attempt
from derivations.checker.syntax.conventions import conventions_of
from derivations.checker.syntax.grammar import Syntax, parse
from derivations.checker.syntax.runs import Tokens
from derivations.checker.syntax.signs import INNER_PRODUCT, NORM, script_sign, sign_of
from derivations.checker.syntax.spellings import word_of

DOT = r"\cdot"
_WORDS = {*standard.FUNCTIONS, "var", "cov", "corr"}
_SCRIPT = re.compile(r"[!']|\^(?:(?:- )?\d|T|\\top|\( \))")
_LONGEST = 20  # tokens


class Form(NamedTuple):
    """Its operands are names, dots or numbers."""

    sign: str
    operands: Sequence[Syntax]
    is_infix: bool = False  # or a power: "let x^2 = x" seldom defines it
    is_marked: bool = False  # as \|x_i\|^2 is, which only an equation can make a definition


def form_of(tokens: Tokens) -> Form | None:
    if len(tokens) == 1 and tokens[0].kind != "NAME":
        return Form(tokens[0].text, ()) if conventions_of(tokens[0].text) else None
    syntax = parsed(tokens) if len(tokens) <= _LONGEST else None
    form = _taken_apart(syntax) if syntax else None
    is_plain = form and all(each.kind in ("name", "number") for each in form.operands)
    return form if form and (is_plain or form.is_marked) else None


def parsed(tokens: Tokens) -> Syntax | None:
    r"""The dots of \|\cdot\| are names."""
    named = [
        replace(token, kind="NAME")
        if token.text == DOT and before.kind in ("OPEN", "BAR", "SEPARATOR")
        else token
        for before, token in zip([*tokens[:1], *tokens], tokens, strict=False)
    ]
    syntax = attempt(parse, named)
    return syntax if isinstance(syntax, Syntax) else None


def signs_in(tokens: Tokens) -> set[str]:
    parts = syntax.walk() if (syntax := parsed(tokens)) else ()
    return {sign(part) for part in parts for sign in (sign_of, script_sign)}


def _taken_apart(syntax: Syntax) -> Form | None:
    parts = syntax.parts
    if len(parts) == 3 and parts[1].kind in ("times", "sign", "relates"):
        is_known = conventions_of(parts[1].text) and parts[0] != parts[2]
        return Form(parts[1].text, parts[::2], is_infix=True) if is_known else None
    head, *rest = syntax.listed("product")
    if sign_of(head) in (NORM, INNER_PRODUCT) and not rest:
        operands = head.base.parts[0].listed("items")[::2]
        if all(each.name for each in operands):
            is_marked = any(each.scripts for each in (head, *operands))
            return Form(sign_of(head), operands, is_marked=is_marked)
    if _SCRIPT.fullmatch(sign := script_sign(head)) and not word_of(head.name):
        is_plain = len(head.parts) == 2 and len(rest) == (sign == "'")
        return Form(sign, [head.base], is_infix=True) if is_plain else None
    if head.name:
        return _call(head, rest)
    if rest:
        return None
    if head.script("sub") and (inner := head.base.inside("( )", "[ ]")) and inner.kind != "name":
        return _taken_apart(inner)  # it is defined by its entries
    if head.base.kind == "group" and sign_of(head) != "( )":
        return Form(sign_of(head), head.base.parts[0].listed("items")[::2])
    is_named = head.kind in ("binomial", "root")
    return Form(head.kind, parts[head.kind == "root" :]) if is_named else None


def _call(head: Syntax, rest: Sequence[Syntax]) -> Form | None:
    word, found = word_of(head.name).lower(), conventions_of(sign_of(head))
    is_known = word in _WORDS or any(rest or not each.is_called for each in found)
    if not is_known or rest[1:] or (head.script("sup") and not word):
        return None
    listed = [each.inside("( )", "[ ]") or each for each in rest]
    return Form(sign_of(head), [item for each in listed for item in each.listed("items")[::2]])
