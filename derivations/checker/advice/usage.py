"""What the way a letter is used says about its type, and the declarations that would fit."""

import re
from collections import defaultdict
from collections.abc import Sequence

from derivations.checker.advice.terms import Term, rows_of, tokenized
from derivations.checker.notation.spellings import GREEK, word_of
from derivations.checker.pages.model import Page

SIZE_LETTERS = "nmdqrNMDQR"
INDEX_LETTERS = ("i", "j", "k", "l")
FUNCTION_LETTERS = ("f", "g", "h", "F", "J", "L", r"\ell", r"\phi", r"\varphi", r"\psi")
POSITIVE_LETTERS = (r"\sigma", r"\eta", r"\alpha", r"\lambda", r"\tau")
OF_A_SQUARE = ("det", "tr", "Tr", "trace")
REALS = r"\mathbb{R}"

_NAME = re.compile(r"(.+?)((?:[_^](?:\{.*\}|\\[A-Za-z]+|.))*)", re.DOTALL)


class Usage:
    """The clues about each letter, gathered from all the formulas of some pages."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.clues: defaultdict[str, set[str]] = defaultdict(set)
        self.indexed: defaultdict[str, set[str]] = defaultdict(set)  # by each index
        self.ranges: dict[str, tuple[str, str]] = {}  # of each index, in its first sum
        self.arguments: dict[str, str] = {}  # the first letter that each function is applied to
        for _, tokens in tokenized(pages):
            for row in rows_of(tokens):
                for at, term in enumerate(row):
                    self._note(term, row[max(at - 2, 0) : at], row[at + 1 : at + 3])
        free = [c for c in SIZE_LETTERS if "size" in self.clues[c] or not self.clues[c]]
        self.width, self.height, *_ = *free, r"\nu", r"\kappa"

    def _note(self, term: Term, before: list[Term], after: list[Term]) -> None:
        name = term.token.text
        lower, upper = "".join(term.texts("SUB")), "".join(term.texts("SUP"))
        if name in (r"\sum", r"\prod") and (start := re.fullmatch(r"(\S+) = (\d)", lower)):
            self.ranges.setdefault(start[1], (start[2], upper))
            for letter in upper.split():
                self.clues[letter].add("size")
        if name == REALS:
            for letter in upper.split():
                self.clues[letter].add("size")
        if name == r"\nabla" and lower:
            self.clues[lower.split()[0]].add("array")
        if term.token.kind != "NAME":
            return
        texts = [each.token.text for each in before]
        last = before[-1] if before else None
        called = [each.token.text for each in after[:1]] in (["("], ["'"])
        array = (
            term.transposed
            or bool(last and last.transposed)
            or bool(last and "Vert" in last.token.text or texts[-1:] == [r"\|"])
            or bool(
                last
                and _is_capital(last.token.text)
                and not last.texts("SUB")
                and "array" in self.clues[last.token.text]
            )
        )
        indices = [letter for letter in lower.split() if _is_index(letter)]
        member = re.match(r"\( (\D\S*) .*\)|\( (\D\S*) \)", upper)
        found = {
            "used": True,
            "bare": not lower and not member,
            "array": array and not lower,
            "indexed array": array and bool(lower),
            "member": bool(member),
            "member entry": bool(member and lower),
            "subscript": len(indices) == 1,
            "two subscripts": len(indices) == 2,
            "square": upper == "- 1" or any(word_of(text) in OF_A_SQUARE for text in texts),
            "called": called,
            "uncalled": not called,
            "complement": texts == ["1", "-"],
            "logarithm": bool(last and word_of(last.token.text) in ("log", "ln")),
        }
        self.clues[name] |= {clue for clue, holds in found.items() if holds}
        if called and len(after) == 2:
            self.arguments.setdefault(name, after[1].token.text)
        for index in indices:
            self.indexed[index].add(name)
        if member:
            self.indexed[member[1] or member[2]].add("")

    def declarations(self, name: str) -> list[str]:
        """For an undeclared name, the likeliest first. The others differ only in their sizes."""
        parts = _NAME.fullmatch(name)
        letter, scripts = (parts[1], parts[2]) if parts else (name, "")
        clues = self.clues[letter]
        if not scripts and "size" in clues | ({"size"} if name in self.sizes else set()):
            return [rf"{name} \in \mathbb{{N}}"]
        if not scripts and name in self.indexed and _is_index(name) and name in INDEX_LETTERS:
            return self._index(name)
        if "called" in clues and "uncalled" not in clues and _plain(letter) in FUNCTION_LETTERS:
            argument = self.arguments.get(letter, "")
            domains = self._arrays(argument, "") or [REALS]
            return [rf"{name} : {domain} \to {REALS}" for domain in domains]
        indexed = re.fullmatch(r"_\{?(\D*?)\}?", scripts)
        whole = self._arrays(letter, "")
        if indexed and ("two subscripts" in clues or whole and self._has_entries(letter)):
            name, scripts = letter, ""
        elif indexed and len(indexed[1]) > 1 and not _is_index(indexed[1]):
            pass
        arrays = self._arrays(letter, scripts)
        return [rf"{name} \in {array}" for array in arrays] or [self._scalar(name, letter)]

    @property
    def sizes(self) -> tuple[str, str]:
        return self.width, self.height

    def _has_entries(self, letter: str) -> bool:
        clues = self.clues[letter]
        return "bare" in clues and "indexed array" not in clues and not _is_bold(letter)

    def _index(self, name: str) -> list[str]:
        first, last = self.ranges.get(name, ("1", ""))
        ends = dict.fromkeys(filter(None, [last, *self.sizes]))
        return [rf"{name} \in \{{{first}, \dots, {end}\}}" for end in ends]

    def _arrays(self, letter: str, scripts: str) -> list[str]:
        clues, (n, m) = self.clues[letter], self.sizes
        if scripts.startswith("_"):
            array = "indexed array" in clues
        else:
            array = bool(clues & {"array", "member entry"}) or {"bare", "subscript"} <= clues
        matrix = "two subscripts" in clues or _is_capital(letter) and (array or "square" in clues)
        if matrix or (_is_bold(letter) and _is_capital(letter)):
            shapes = [(n, n), (m, m)] if "square" in clues else [(m, n), (n, n), (n, m), (m, m)]
            return [rf"{REALS}^{{{rows} \times {columns}}}" for rows, columns in shapes]
        if array or _is_bold(letter):
            return [f"{REALS}^{{{size}}}" if size[1:] else f"{REALS}^{size}" for size in (n, m)]
        return []

    def _scalar(self, name: str, letter: str) -> str:
        clues = self.clues[letter]
        if "complement" in clues and letter in ("y", "t"):
            return rf"{name} \in \{{0, 1\}}"
        if "complement" in clues and (letter == "p" or "logarithm" in clues):
            return rf"{name} \in (0, 1)"
        if letter in POSITIVE_LETTERS or "logarithm" in clues:
            return f"{name} > 0"
        return rf"{name} \in {REALS}"


def _plain(letter: str) -> str:
    """Without its font and accents."""
    return letter.rstrip("}").rpartition("{")[2]


def _is_capital(letter: str) -> bool:
    plain = _plain(letter)
    return (len(plain) == 1 or plain in GREEK) and plain.lstrip("\\")[0].isupper()


def _is_bold(letter: str) -> bool:
    return any(mark in letter for mark in (r"\mathbf", r"\boldsymbol", r"\vec"))


def _is_index(text: str) -> bool:
    return len(text) == 1 and text.isalpha()
