"""Highlights what differs between two typeset lines."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from markupsafe import Markup

from derivations.site.pages.glyphs import Part, inserted, parse

_ROWS = ("math", "mrow", "mstyle", "TeXAtom")
_LEAST_IN_COMMON = 0.5  # of two parts, for the change to be sought inside them

Change = tuple[Sequence[Part], Sequence[Part]]


def highlighted(before: str, after: str) -> tuple[Markup, Markup]:
    changes = list(_in_rows(_row(parse(before)), _row(parse(after))))
    old, new = ([part for change in changes for part in change[side]] for side in (0, 1))
    return _marked(before, old), _marked(after, new)


def _row(part: Part) -> list[Part]:
    """Flat, so that brackets match whether or not they were written to stretch."""
    return [each for child in part.parts for each in _row(child)] if part.kind in _ROWS else [part]


def _key(part: Part) -> object:
    if not part.parts:
        return part.text, part.font if part.kind == "mi" else ""
    return "row" if part.kind in _ROWS else part.kind, tuple(map(_key, part.parts))


def _in_rows(old: list[Part], new: list[Part]) -> Iterator[Change]:
    matcher = SequenceMatcher(None, list(map(_key, old)), list(map(_key, new)), autojunk=False)
    blocks = matcher.get_matching_blocks()
    old_done = new_done = 0
    for old_at, new_at, size in blocks:
        kept = old[old_at : old_at + size]
        is_between = old_at > old_done and new_at > new_done and old_at + size < len(old)
        if size and is_between and _is_chance(kept):
            continue
        yield from _replaced(old[old_done:old_at], new[new_done:new_at])
        old_done, new_done = old_at + size, new_at + size


def _is_chance(kept: Sequence[Part]) -> bool:
    """A stray bracket or sign that two different passages share."""
    return all(part.kind == "mo" for part in kept)


def _replaced(old: Sequence[Part], new: Sequence[Part]) -> Iterator[Change]:
    pairs = list(zip(old, new, strict=False))
    if len(old) != len(new) or not any(_are_alike(*pair) for pair in pairs):
        yield old, new
        return
    for one, other in pairs:
        if _are_alike(one, other):
            for inner, outer in zip(one.parts, other.parts, strict=True):
                yield from _in_rows(_row(inner), _row(outer))
        elif _key(one) != _key(other):
            yield [one], [other]


def _are_alike(one: Part, other: Part) -> bool:
    if one.kind != other.kind or not one.parts or len(one.parts) != len(other.parts):
        return False
    shared = SequenceMatcher(None, one.text, other.text, autojunk=False).ratio()
    return one.kind in ("mtr", "mtd") or shared >= _LEAST_IN_COMMON


def _marked(html: str, parts: Sequence[Part]) -> Markup:
    """Parts that touch share one mark."""
    cells = [part for whole in parts for part in _markable(whole)]
    starts, ends = {part.start for part in cells}, {part.end for part in cells}
    opened = [(at, '<mark class="dv-changed">') for at in starts - ends]
    return Markup(inserted(html, [*opened, *((at, "</mark>") for at in ends - starts)]))


def _markable(part: Part) -> list[Part]:
    """A mark around a row or a cell of a table would take it out of the table."""
    if part.kind in ("mtr", "mtd"):
        return [each for child in part.parts for each in _markable(child)]
    return [part]
