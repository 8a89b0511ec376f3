"""In "k > 0, where k ∈ Z" the type comes last, and yet it holds for what stands before it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from derivations.checker.syntax.runs import Tokens, is_names, is_setting, letters, relations, sides
from derivations.checker.syntax.spellings import word_of

Given = TypeVar("Given")
_TYPES = {r"\mathbb{R}", r"\mathbb{Z}", r"\mathbb{N}"}


def types_first(givens: Sequence[Given], tokens: Callable[[Given], Tokens]) -> list[Given]:
    """Each such declaration moves up to the given that first uses one of its names."""
    ordered: list[Given] = []
    for given in givens:
        names = _typed(tokens(given))
        earlier = (at for at, each in enumerate(ordered) if names & letters(tokens(each)))
        first = next(earlier, None)
        if first is None or not names & _spoken_of(tokens(ordered[first])):
            first = len(ordered)
        ordered.insert(first, given)
    return ordered


def _typed(tokens: Tokens) -> set[str]:
    has_words = any(each.kind == "PROSE" or word_of(each.text) for each in tokens)
    if has_words or relations(tokens) != [r"\in"]:
        return set()
    names, where = sides(tokens)
    is_type = names and is_names(names) and where and where[0].text in _TYPES
    return letters(names) if is_type else set()


def _spoken_of(tokens: Tokens) -> set[str]:
    """The names that a given uses, and does not itself declare or define."""
    signs = relations(tokens)
    if not signs:
        return set()
    is_new = signs[0] in (r"\in", r"\sim", ":=", r"\to") or is_setting(tokens)
    return letters(tokens) - (letters(sides(tokens)[0]) if is_new else set())
