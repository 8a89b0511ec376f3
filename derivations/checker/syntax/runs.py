"""What a run of tokens is, as far as that shows without parsing it."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.checker.syntax.spellings import word_of
from derivations.checker.syntax.tokens import CLOSERS, OPENERS, Token, top_level

Tokens = Sequence[Token]

JOINS = {"RELATION", "ARROW", "SIGN", "TIMES", "OR"}
SPACES = {"CELL", "GAP", "ROW", "STOP"}
_BLANKS = SPACES | {"SEPARATOR"}
_LAYOUT = {*SPACES, *OPENERS, *CLOSERS, "RELATION", "ARROW"}
ORDERS = {"<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\notin", r"\succ", r"\succeq"}


def outer(tokens: Tokens, *kinds: str) -> list[int]:
    """Like `top_level`, but an open bracket swallows neither a margin nor the next line."""
    depth, grids, places, fresh_row = 0, 0, [], False
    for place, token in enumerate(tokens):
        if (kind := token.kind) not in _LAYOUT:
            if depth == 0 and (not kinds or kind in kinds):
                places.append(place)
            fresh_row = False
            continue
        grids += (kind == "BEGIN") - (kind == "END")
        is_cell = kind == "CELL" and not grids
        margin = is_cell and place + 1 < len(tokens) and tokens[place + 1].kind == "CELL"
        if margin or (fresh_row and kind in ("RELATION", "ARROW")):
            depth = 0
        fresh_row = not grids and (kind == "ROW" or fresh_row and kind in SPACES)
        depth -= depth > 0 and kind in CLOSERS
        if depth == 0 and (not kinds or kind in kinds):
            places.append(place)
        depth += kind in OPENERS
    return places


def cut(tokens: Tokens, places: Sequence[int]) -> list[list[Token]]:
    bounds = zip([-1, *places], [*places, len(tokens)], strict=True)
    return [trimmed(tokens[a + 1 : b]) for a, b in bounds]


def trimmed(tokens: Tokens) -> list[Token]:
    kept = [at for at, each in enumerate(tokens) if each.kind not in _BLANKS]
    return list(tokens[kept[0] : kept[-1] + 1]) if kept else []


def relations(tokens: Tokens) -> list[str]:
    return [tokens[place].text for place in outer(tokens, "RELATION")]


def letters(tokens: Tokens) -> set[str]:
    names = {each.text for each in tokens if each.kind == "NAME" and not word_of(each.text)}
    return names - {"e", "T", r"\top", r"\pi", r"\dots", r"\infty"}


def sides(tokens: Tokens) -> list[list[Token]]:
    return cut(tokens, outer(tokens, "RELATION"))


def is_names(tokens: Tokens) -> bool:
    """Whether it is one name with its marks, or a list of them. A power is none."""
    items = cut(tokens, [at for at in top_level(tokens) if tokens[at].text == ","])
    marks = {"SUB", "SUP", "LBRACE", "RBRACE", "PRIME"}
    kinds = [[item[at].kind for at in top_level(item)] for item in items]
    pairs = {(a.kind, b.kind) for a, b in zip(tokens, tokens[2:], strict=False)}
    are_marked = all(each[:1] == ["NAME"] and set(each[1:]) <= marks for each in kinds)
    return are_marked and ("SUP", "NUMBER") not in pairs


def is_setting(tokens: Tokens) -> bool:
    r"""As `x = 2`, `u = x^2` and `i = 1, \dots, n` are."""
    left, *others = sides(tokens)
    is_equation = relations(tokens)[:1] in (["="], [":="])
    return is_equation and is_names(left) and left[0].text not in letters(others[0])


def is_range(tokens: Tokens) -> bool:
    r"""As `x > 0`, `0 < |x| < 1`, `a + b \ne 0` and `i = 1, \dots, n` are."""
    signs, parts = relations(tokens), sides(tokens)
    if is_setting(tokens):
        is_listed = any(tokens[at].text == r"\dots" for at in outer(tokens))
        return is_listed and not outer(tokens, "SIGN")
    if not signs or not set(signs) <= ORDERS:
        return False
    subject = parts.pop(1 if len(parts) > 2 or not letters(parts[0]) else 0)
    name = [each for each in subject if each.kind != "BAR" and "vert" not in each.text.lower()]
    is_apart = is_names(name) and name[0].text not in letters(sum(parts, []))
    return is_apart or signs == [r"\ne"]


def looks_like_identity(tokens: Tokens) -> bool:
    left, *others = sides(tokens)
    return "=" in relations(tokens) and not is_names(left) and letters(left) == letters(others[0])


def inside(tokens: Tokens) -> list[Token] | None:
    """What one pair of brackets, or one grid, holds, if the tokens are no more than that."""
    bare = [each for each in tokens if each.kind != "BLANK"]
    if len(top_level(bare)) != 2 or bare[0].kind not in OPENERS or bare[-1].kind not in CLOSERS:
        return None
    inner = list(tokens[tokens.index(bare[0]) + 1 : tokens.index(bare[-1])])
    is_set = bare[0].text == r"\{" and any(t.text in (":", "|", r"\mid") for t in inner[1:4])
    return None if is_set else inner
