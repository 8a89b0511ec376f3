"""A typeset formula as a tree, whose parts can be found and marked without setting it anew."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape, unescape

from markupsafe import Markup

FORMULA = re.compile(r"<mjx-math\b.*?</mjx-math>", re.DOTALL)
RELATIONS = frozenset("= := ≔ : ∈ ∼ < > ≤ ≥ ≠ ≈ ≻ ⪰ ≺ ⪯ ← ⟺ ⟹ ⟸".split())  # noqa: SIM905
_PIECE = re.compile(r"<(/?)([\w-]+)([^>]*)>|([^<]+)")
_MATHML = re.compile(
    r"mjx-(m[ion]|mtext|mspace|mrow|mstyle|mpadded|menclose|mfrac|msqrt|mroot"
    r"|msub|msup|msubsup|mover|munder|munderover|mtable|mtr|mtd|TeXAtom)"
)
_SLOTS = {"mjx-script": "script", "mjx-over": "over", "mjx-under": "under"}
_ROWS = ("mrow", "mstyle", "TeXAtom")
_INVISIBLE = re.compile("[\u2061-\u2064\\s]")


@dataclass(eq=False)
class Part:
    """An element of MathML. The boxes that only lay it out are left out of the tree."""

    kind: str
    start: int  # in the formula's HTML
    end: int = 0
    slot: str = ""  # in its parent: "script", "over", "under", or empty
    text: str = ""
    font: str = ""
    parts: list[Part] = field(default_factory=list)
    parent: Part | None = None

    def walk(self) -> Iterator[Part]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def base(self) -> Part | None:
        """What its scripts or accents are attached to."""
        if self.kind.startswith(("msu", "mover", "munder")):
            return next((part for part in self.parts if not part.slot), None)
        return None

    @property
    def lower(self) -> Part | None:
        marks = [part for part in self.parts if part.slot]
        return marks[-1] if marks and self.kind.startswith(("msub", "munder")) else None

    @property
    def upper(self) -> Part | None:
        marks = [part for part in self.parts if part.slot]
        return marks[0] if marks and self.kind.endswith(("sup", "over")) else None

    def neighbour(self, distance: int) -> Part | None:
        row = self.parent.parts if self.parent and not self.parent.base else [self]
        place = row.index(self) + distance
        return row[place] if 0 <= place < len(row) else None


@lru_cache(maxsize=8192)
def parse(html: str) -> Part:
    """Of the first formula in `html`. A group of one part is that part; blank ones are dropped."""
    found = FORMULA.search(html)
    root = Part("math", 0)
    opened: list[tuple[Part, str, bool]] = [(root, "", False)]  # with its slot, and if it is new
    for piece in _PIECE.finditer(html, *found.span()) if found else ():
        closes, tag, attributes, text = piece.groups()
        part, slot, _ = opened[-1]
        if text:
            part.text += _INVISIBLE.sub("", unescape(text))
        elif closes:
            if opened.pop()[2]:
                part.end = piece.end()
                _attach(part, opened[-1][0])
        elif (kind := _MATHML.fullmatch(tag)) and not _is_layout(piece, part):
            opened.append((Part(kind[1], piece.start(), slot=slot), "", True))
        else:
            if tag == "mjx-c" and (font := re.search(r"NCM-[\w-]+", attributes)):
                part.font = font[0]
            opened.append((part, _SLOTS.get(tag, slot), False))
    if len(root.parts) == 1 and root.parts[0].kind in _ROWS:
        root = root.parts[0]
        root.parent = None
    return root


def _is_layout(piece: re.Match[str], parent: Part) -> bool:
    """MathJax builds an `munderover` out of a box with an `munder` in it."""
    return parent.kind == "munderover" and piece.string.endswith("<mjx-box>", 0, piece.start())


def _attach(part: Part, parent: Part) -> None:
    if part.kind in _ROWS and len(part.parts) == 1:
        slot, part = part.slot, part.parts[0]
        part.slot = slot
    if part.text:
        part.parent = parent
        parent.parts.append(part)
        parent.text += part.text


def inserted(html: str, insertions: Iterable[tuple[int, str]]) -> str:
    pieces, done = [], 0
    for place, text in sorted(insertions, key=lambda insertion: insertion[0]):
        pieces += [html[done:place], text]
        done = place
    return "".join([*pieces, html[done:]])


def alone(html: str, *parts: Part) -> Markup:
    """Neighbouring parts of the formula `html`, as a formula of their own."""
    glyphs = "".join(html[part.start : part.end] for part in parts)
    glyphs = re.sub(
        r"^<[^>]*>", lambda tag: re.sub(r' (space|size|style)="[^"]*"', "", tag[0]), glyphs
    )
    spoken = escape("".join(part.text for part in parts))
    return Markup(
        '<mjx-container class="MathJax" jax="CHTML" style="position: relative;">'
        f'<mjx-math class="NCM-N" aria-hidden="true">{glyphs}</mjx-math>'
        f"<mjx-assistive-mml><math><mi>{spoken}</mi></math></mjx-assistive-mml></mjx-container>"
    )
