"""How a typeset letter is spelled with its accents and scripts, and which letters a given names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derivations.site.pages.glyphs import RELATIONS, Part

_DECLARING = ("∈", ":=", "≔", ":")
_NEW_NAME = ("∗", "*", "⋆")  # as a superscript, where others are a power or a transpose


@dataclass(frozen=True)
class Spelling:
    """`x^{(i)}_j` has the letter x, the upper script `()` and the lower script j."""

    letter: str
    upper: str
    lower: str
    whole: tuple[Part, ...]  # with its scripts, and a Δ before it
    core: Part  # with its accents alone

    @property
    def is_applied(self) -> bool:
        after = self.whole[-1].neighbour(1)
        return bool(after and after.text.startswith("("))

    @property
    def exact(self) -> str:
        return f"{self.letter}^{self.upper}_{self.lower}"

    @property
    def with_any_index(self) -> str:
        return f"{self.letter}^{self.upper}_?"

    def candidates(self) -> Iterator[str]:
        """All that it may have been declared as, the most exact first."""
        uppers = [self.upper] if self.upper in _NEW_NAME else [self.upper, ""]
        lowers = [self.lower, "?", ""] if self.lower else [""]
        return (f"{self.letter}^{upper}_{lower}" for upper in uppers for lower in lowers)

    def indices(self) -> list[Part]:
        scripted = self.whole[-1]
        scripts = [scripted.lower, scripted.upper if self.upper in ("()", "[]") else None]
        letters = [p for script in scripts if script for p in script.walk() if p.kind == "mi"]
        return letters if all(re.fullmatch("[𝑎-𝑧ℎ]", p.text) for p in letters) else []


def spelling(letter: Part) -> Spelling:
    name, upper, lower, whole, core = letter.text + letter.font, "", "", letter, letter
    while (parent := whole.parent) and parent.base is whole:
        if parent.kind == "mover" and parent.upper:
            name, core = name + parent.upper.text, parent
        elif parent.upper:
            upper = upper or re.sub(r"^([(\[]).*([)\]])$", r"\1\2", parent.upper.text)
        lower = lower or (parent.lower.text if parent.lower else "")
        whole = parent
    before = whole.neighbour(-1)
    if before and before.text == "Δ":
        return Spelling(f"Δ{name}", upper, lower, (before, whole), core)
    return Spelling(name, upper, lower, (whole,), core)


@dataclass(frozen=True)
class Subject:
    spelling: Spelling
    arguments: tuple[Part, ...]
    is_function: bool
    is_declared: bool  # rather than only bounded, as in `σ > 0`, which may add to a declaration
    is_defined: bool


def subjects(formula: Part) -> Iterator[Subject]:
    """What `m, n ∈ ℕ`, `J(θ) := …` or `0 < t < 1` is about. `det(A) ≠ 0` is about no one name."""
    for statement in _statements(formula.parts):
        relations = "".join(part.text for part in statement if part.text in RELATIONS)
        declares, defines = relations.startswith(_DECLARING), relations.startswith((":=", "≔"))
        sides = _split(statement, RELATIONS)
        named = sides[1] if len(sides) == 3 and not _letters(sides[0]) else sides[0]
        items = [_item(item) for item in _split(named, {","})]
        if relations and all(item and (declares or not item[1]) for item in items):
            for name, brackets in filter(None, items):
                is_function = bool(brackets) or (relations == ":" and not defines)
                yield Subject(name, tuple(_letters(brackets)), is_function, declares, defines)


def _item(parts: Sequence[Part]) -> tuple[Spelling, Sequence[Part]] | None:
    """A name, and the brackets after it."""
    if len(parts) > 1 and parts[0].text == "Δ":
        parts = parts[1:]
    if not parts:
        return None
    letter, rest = parts[0], parts[1:]
    while letter.base:
        letter = letter.base
    is_name = letter.kind == "mi" and letter.text.isalpha()
    is_closed = not rest or (rest[0].text.startswith("(") and rest[-1].text.endswith(")"))
    return (spelling(letter), rest) if is_name and is_closed else None


def _letters(parts: Sequence[Part]) -> list[Part]:
    return [each for part in parts for each in part.walk() if each.kind == "mi"]


def _statements(parts: Sequence[Part]) -> Iterator[list[Part]]:
    """A comma ends a statement once that has its relation."""
    statement: list[Part] = []
    for part, depth in depths(parts):
        if part.text in (",", ";") and not depth and any(p.text in RELATIONS for p in statement):
            yield statement
            statement = []
        else:
            statement.append(part)
    yield statement


def _split(parts: Sequence[Part], separators: frozenset[str] | set[str]) -> list[list[Part]]:
    pieces: list[list[Part]] = [[]]
    for part, depth in depths(parts):
        if part.text in separators and not depth:
            pieces.append([])
        else:
            pieces[-1].append(part)
    return pieces


def depths(parts: Sequence[Part]) -> Iterator[tuple[Part, int]]:
    """Each part, with the number of plain brackets that are open after it."""
    depth = 0
    for part in parts:
        depth += (part.text in ("(", "[", "{")) - (part.text in (")", "]", "}"))
        yield part, depth
