"""How a name is written: its letter, its marks and its arguments, each fixed or formal."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import ACCENTS, FONTS, in_font, word_of

INDEX_LETTERS = frozenset([*"ijklmnpqrstcuv", r"\ell", r"\tau"])
_PLAIN = "^"


@dataclass(frozen=True)
class Mark:
    """One thing written beside a name. `slot` is `_`, `^`, `( )`, `[ ]`, `'`, `!` or a unit."""

    slot: str
    syntax: Syntax
    formal: bool = False


@dataclass(frozen=True)
class Argument:
    """A formal name; with `fixed`, only that value of it, as in `P(y = 1)`."""

    name: Pattern | None
    fixed: Syntax | None = None


@dataclass(frozen=True)
class Pattern:
    base: str
    marks: tuple[Mark, ...] = ()
    arguments: tuple[Argument, ...] = ()
    separators: tuple[str, ...] = ()
    latex: str = ""

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Two patterns with one key are one name. p(x | y) and p(y | x) are two."""
        marks = sorted(self.marks, key=lambda mark: mark.slot)
        return (
            self.base,
            tuple((mark.slot, None if mark.formal else mark.syntax) for mark in marks),
            tuple((a.fixed, self.by_name and a.name and a.name.base) for a in self.arguments),
            self.separators,
        )

    @property
    def by_name(self) -> bool:
        return r"\mid" in self.separators

    @property
    def formals(self) -> tuple[Pattern, ...]:
        return tuple(fixed_pattern(mark.syntax) for mark in self.marks if mark.formal)

    @cached_property
    def required(self) -> frozenset[Syntax]:
        """A quick test before `match`: these must be among the marks."""
        return frozenset(() if self.formals else (mark.syntax for mark in self.marks))

    def match(self, marks: Sequence[Mark]) -> tuple[list[Syntax], list[Mark]] | None:
        """What stands for each formal mark, and the marks that are left over."""
        rest, actual = list(marks), []
        if below := [mark.syntax for mark in marks if mark.slot == "_"]:
            wanted = sum(mark.slot == "_" and mark.formal for mark in self.marks)
            if len(apart := spread(below, wanted)) > len(below):
                rest = [Mark("_", each) for each in apart] + [m for m in marks if m.slot != "_"]
        for own in self.marks:
            place = next((n for n, mark in enumerate(rest) if mark.slot == own.slot), None)
            if place is None:
                return None
            found = rest.pop(place).syntax
            if own.formal and found.text != ":":
                actual.append(found)
            elif found != own.syntax:
                return None
        return actual, rest

    @property
    def spelling(self) -> str:
        """As a parameter of a Python function."""
        words = [word for word in re.findall(r"\\?\w+", self.base) if word not in _UNSPELLED]
        parts = [word.lstrip("\\") for word in words if word not in ACCENTS]
        stem = "_".join("lam" if part == "lambda" else part for part in parts)
        suffixes = [word[1:] for word in reversed(words) if word in ACCENTS]
        for mark in self.marks:
            if not mark.formal:
                text = _SPELLED.get(mark.syntax.text, word_of(mark.syntax.text) or str(mark.syntax))
                suffixes.append(re.sub(r"\W", "", text))
        plural = "s" if self.formals and not self.arguments else ""
        return "_".join([stem + plural, *filter(None, suffixes)])


_UNSPELLED = FONTS | {r"\boldsymbol", r"\operatorname"}
_SPELLED = {"*": "star", "'": "prime", "+": "plus", "-": "minus"}


def marks_of(scripts: Sequence[Syntax]) -> list[Mark]:
    marks = []
    for script in scripts:
        if script.kind == "sub":
            marks += [Mark("_", index) for index in _indices(script.parts[0])]
        elif script.kind == "sup":
            marks += _raised(script.parts[0])
        elif script.text == "!" and marks and marks[-1].slot == "!":
            marks[-1] = Mark("!!", script)
        else:
            marks.append(Mark(script.text, script))
    return marks


def _indices(subscript: Syntax) -> list[Syntax]:
    if subscript.kind == "items" and all(each.text != ":" for each in subscript.parts[1::2]):
        return list(subscript.parts[::2])
    factors = subscript.listed("product")
    if all(each.name or each.kind == "number" for each in factors) and not (
        factors[0].kind == "number" and factors[0].text != "1" and factors[0].text != "0"
    ):
        return list(factors)
    return [subscript]


def spread(subscripts: Sequence[Syntax], wanted: int) -> list[Syntax]:
    """Where two indices are wanted, `12` and `2j` are two."""
    only = subscripts[0]
    if wanted == 2 and len(subscripts) == 1:
        if only.kind == "number" and len(only.text) == 2:
            return [replace(only, text=digit) for digit in only.text]
        if only.kind == "product" and len(only.parts) == 2:
            return list(only.parts)
    return list(subscripts)


def _raised(superscript: Syntax) -> list[Mark]:
    """`^{(i)T}` and `^{*2}` are two marks each."""
    first, *others = superscript.listed("product")
    inner = first.inside("( )", "[ ]")
    if others and not (len(others) == 1 and others[0].text in ("T", r"\top", "2")):
        return [Mark(_PLAIN, superscript)]
    if inner is not None or first.text == "*":
        head = Mark(first.text, inner) if inner is not None else Mark(_PLAIN, first)
        return [head, *(Mark(_PLAIN, other) for other in others)]
    return [Mark(_PLAIN, superscript)]


def fixed_pattern(name: Syntax) -> Pattern:
    return Pattern(name.name, tuple(marks_of(name.scripts)), latex=str(name))


def is_decoration(mark: Mark) -> bool:
    """A superscript that cannot be an exponent."""
    return mark.syntax.text in ("*", "+", "-") or bool(word_of(mark.syntax.text))


def square_root(name: Syntax) -> Syntax | None:
    """σ_k, of σ_k^2."""
    kept = [each for each in name.scripts if each.kind != "sup" or each.parts[0].text != "2"]
    return joined("scripted", [name.base, *kept]) if len(kept) < len(name.scripts) else None


def with_increments(factors: Sequence[Syntax], is_name: Callable[[str], bool]) -> list[Syntax]:
    r"""`\Delta x` is one name, unless the page says otherwise."""
    result: list[Syntax] = []
    for factor in factors:
        before = result[-1] if result else None
        if before and before.text in (r"\Delta", r"\delta") and factor.name:
            name = replace(factor.base, text=f"{before.text} {factor.name}", start=before.start)
            if is_name(name.text):
                result[-1] = joined("scripted", [name, *factor.scripts])
                continue
        result.append(factor)
    return result


def as_name(syntax: Syntax) -> Syntax | None:
    factors = with_increments(syntax.listed("product"), lambda _: True)
    return factors[0] if len(factors) == 1 and factors[0].name else None


def pattern_of(
    syntax: Syntax, is_formal: Callable[[str, bool], bool], index_letters: frozenset[str]
) -> Pattern | None:
    """The name that a declaration introduces, if that is what `syntax` is.

    `is_formal` is asked of each letter among the marks, and told whether arguments follow.
    """
    *front, last = syntax.listed("product")
    listed = last.inside("( )", "[ ]") if front else None
    name = as_name(joined("product", front) if listed is not None else syntax)
    if name is None or name.name in _OPERATORS:
        return None
    marks = marks_of(name.scripts)
    letters = [m.syntax.text for m in marks if m.slot == "_" and m.syntax.kind == "name"]
    is_word = len(letters) > 1 and not set(letters) <= index_letters | {":"}
    for place, mark in enumerate(marks):
        if mark.slot == _PLAIN:
            if not is_decoration(mark):
                return None
        elif mark.syntax.kind not in ("name", "number", "prime"):
            return None
        elif mark.syntax.kind == "name" and not word_of(mark.syntax.text):
            formal = not (is_word and mark.slot == "_") and mark.syntax.text != ":"
            marks[place] = replace(
                mark, formal=formal and is_formal(mark.syntax.text, listed is not None)
            )
    items = listed.listed("items") if listed is not None else ()
    arguments = tuple(filter(None, map(_argument, items[::2])))
    if len(arguments) < len(items[::2]) or (items and not any(a.name for a in arguments)):
        return None
    return Pattern(name.name, tuple(marks), arguments, separators_of(items), str(syntax))


_OPERATORS = {r"\nabla", r"\partial", r"\sum", r"\prod", r"\int", r"\dots", r"\infty"}


def separators_of(items: Sequence[Syntax]) -> tuple[str, ...]:
    """Commas and semicolons are swapped freely; a bar is not."""
    return tuple(item.text if item.text == r"\mid" else "," for item in items[1::2])


def split_argument(syntax: Syntax) -> tuple[Syntax | None, Syntax]:
    """`y = 1` is the value 1, for y."""
    if syntax.kind == "relation" and len(syntax.parts) == 3 and syntax.parts[1].text == "=":
        return syntax.parts[0], syntax.parts[2]
    return None, syntax


def _argument(syntax: Syntax) -> Argument | None:
    label, value = split_argument(syntax)
    if (name := as_name(value)) is not None:
        return Argument(fixed_pattern(name))
    if label is not None and label.name and value.listed("sum")[-1].kind == "number":
        return Argument(fixed_pattern(label), value)
    return None


def holders(base: str) -> list[str]:
    """The names whose entries may be written with this letter: a_{ij} is an entry of A."""
    core = re.sub(r"\\?[A-Za-z]+(?=\}*$)", lambda m: _capital(m.group()), base, count=1)
    variants = [in_font(r"\mathbf", base), rf"\vec{{{base}}}", core, in_font(r"\mathbf", core)]
    return [variant for variant in dict.fromkeys(variants) if variant != base]


def _capital(letter: str) -> str:
    return "\\" + letter[1:].capitalize() if letter.startswith("\\") else letter.upper()
