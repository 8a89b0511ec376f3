"""What the way a letter is used says about its type, and the declarations that would fit."""

import re
from collections import defaultdict
from collections.abc import Sequence

from derivations.checker.advice.terms import Term, rows_of, tokenized
from derivations.checker.pages.model import Page
from derivations.checker.syntax.spellings import GREEK, word_of

SIZE_LETTERS = "nmdqrNMDQR"
COUNT_LETTERS = "nmN"  # as an exponent, too
INDEX_LETTERS = ("i", "j", "k", "l", "t")
FUNCTION_LETTERS = ("f", "g", "h", "p", "F", "J", "L", r"\ell", r"\phi", r"\varphi", r"\psi")
POSITIVE_LETTERS = (r"\sigma", r"\eta", r"\alpha", r"\lambda", r"\tau")
OF_A_SQUARE = ("det", "tr", "Tr", "trace")
REALS = r"\mathbb{R}"

_NAME = re.compile(r"(.+?)((?:[_^](?:\{.*\}|\\[A-Za-z]+|.))*)", re.DOTALL)


class Usage:
    """The clues about each letter, gathered from all the formulas of some pages."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.clues: defaultdict[str, set[str]] = defaultdict(set)
        self.indices: set[str] = set()
        self.ranges: dict[str, tuple[str, str]] = {}  # of each index, in its first sum
        self.arguments: dict[str, str] = {}  # the first lone letter that a function is applied to
        for _, tokens in tokenized(pages):
            for row in rows_of(tokens):
                for at, term in enumerate(row):
                    self._note(term, row[max(at - 2, 0) : at], row[at + 1 : at + 4])
        free = [c for c in SIZE_LETTERS if "size" in self.clues[c] or not self.clues[c]]
        self.width, self.height, *_ = *free, r"\nu", r"\kappa"

    def _note(self, term: Term, before: list[Term], after: list[Term]) -> None:
        name = term.token.text
        lower, upper = "".join(term.texts("SUB")), "".join(term.texts("SUP"))
        if name in (r"\sum", r"\prod") and (start := re.fullmatch(r"(\S+) = (\d)", lower)):
            self.ranges.setdefault(start[1], (start[2], upper))
        if name in (r"\sum", r"\prod", REALS) or upper in tuple(COUNT_LETTERS):
            for letter in upper.split():
                self.clues[letter].add("size")
        if name == r"\nabla" and lower:
            self.clues[lower.split()[0]].add("array")
        if term.token.kind == "NAME":
            array = term.transposed or any(map(self._takes_an_array, before[-1:]))
            self._note_scripts(name, lower, upper, array)
            self._note_neighbours(name, *([t.token.text for t in row] for row in (before, after)))

    def _note_scripts(self, name: str, lower: str, upper: str, array: bool) -> None:
        indices = [letter for letter in lower.split() if len(letter) == 1 and letter.isalpha()]
        counting = set(indices) <= {*INDEX_LETTERS, *self.ranges}  # unlike the KL of D_{KL}
        member = re.match(r"\( (\D\S*) .*\)|\( (\D\S*) \)", upper)
        found = {
            "bare": not lower and not member,
            "array": array and not lower,
            "indexed array": array and lower,
            "member entry": member and lower,
            "subscript": len(indices) == 1,
            "two subscripts": len(indices) == 2 and counting,
            "square": upper == "- 1",
        }
        self.clues[name] |= {clue for clue, holds in found.items() if holds}
        self.indices.update(indices, filter(None, member.groups() if member else ()))

    def _note_neighbours(self, name: str, before: list[str], after: list[str]) -> None:
        words = [*map(word_of, before)]
        called = after[:1] in (["("], ["["], ["'"])
        found = {
            "called" if called else "uncalled": True,
            "square": any(word in OF_A_SQUARE for word in words),
            "complement": before == ["1", "-"],
            "logarithm": words[-1:] in (["log"], ["ln"]),
        }
        self.clues[name] |= {clue for clue, holds in found.items() if holds}
        if after[:1] == ["("] and after[2:] == [")"]:
            self.arguments.setdefault(name, after[1])

    def _takes_an_array(self, term: Term) -> bool:
        text = term.token.text
        is_matrix = _is_capital(text) and not term.texts("SUB") and "array" in self.clues[text]
        return term.transposed or "Vert" in text or text == r"\|" or is_matrix

    def declarations(self, name: str) -> list[str]:
        """For an undeclared name, the likeliest first. None, if only a definition will do."""
        head, arguments = _without_arguments(name)
        letter, scripts = _NAME.fullmatch(head).groups()  # type: ignore[union-attr]
        clues = self.clues[letter]
        if re.search(r"\\mid|[,;:]", arguments):
            return []
        if not scripts and ("size" in clues or letter in self.sizes):
            return [rf"{letter} \in \mathbb{{N}}"]
        if not scripts and letter in self.indices and letter in INDEX_LETTERS:
            return self._index(letter)
        if self._is_operator(letter) or (scripts and self._is_function(letter)):
            return []
        if self._is_function(letter):
            domains = [*self._arrays(self.arguments.get(letter, ""), ""), REALS, *self._vectors]
            return [rf"{head} : {domain} \to {REALS}" for domain in dict.fromkeys(domains)]
        return self._values(letter, scripts)

    def _is_operator(self, letter: str) -> bool:
        """As E[x] or Γ(x): it has a meaning of its own, which no guess at a type would give it."""
        if letter.startswith(r"\mathbb") or not re.search(r"\w", letter):
            return True
        is_special = letter in ("E", "P") or (letter[0] == "\\" and _is_capital(letter))
        is_named = bool(word_of(letter)) or (is_special and not _is_bold(letter))
        return is_named and "uncalled" not in self.clues[letter] and not self._is_function(letter)

    def _is_function(self, letter: str) -> bool:
        calls = self.clues[letter] & {"called", "uncalled"}
        return calls == {"called"} and _plain(letter) in FUNCTION_LETTERS

    def _values(self, letter: str, scripts: str) -> list[str]:
        """As a number, a vector or a matrix."""
        clues = self.clues[letter]
        scripts = re.sub(r"\b([a-z]) ?[+-] ?\d+", r"\1", scripts)  # x_{t+1} is one of the x_t
        indexed = re.fullmatch(r"_\{?\D*\}?", scripts)
        whole = self._arrays(letter, "") and self._has_entries(letter)
        if indexed and ("two subscripts" in clues or whole):
            scripts = ""
        name = letter + re.sub(r"^_\{(\w)\}", r"_\1", scripts)
        likeliest = [rf"{name} \in {array}" for array in self._arrays(letter, scripts)]
        others = [*self._vectors, *self._matrices(False) * _is_capital(letter)]
        scalar = self._scalar(name, letter)
        return list(dict.fromkeys([*likeliest, scalar, *(rf"{name} \in {a}" for a in others)]))

    @property
    def sizes(self) -> tuple[str, str]:
        return self.width, self.height

    @property
    def _vectors(self) -> list[str]:
        return [f"{REALS}^{{{size}}}" if size[1:] else f"{REALS}^{size}" for size in self.sizes]

    def _matrices(self, square: bool) -> list[str]:
        n, m = self.sizes
        shapes = [(n, n), (m, m)] if square else [(m, n), (n, n), (n, m), (m, m)]
        return [rf"{REALS}^{{{rows} \times {columns}}}" for rows, columns in shapes]

    def _has_entries(self, letter: str) -> bool:
        clues = self.clues[letter]
        return "bare" in clues and "indexed array" not in clues and not _is_bold(letter)

    def _index(self, name: str) -> list[str]:
        if name == "t" and name not in self.ranges:  # it counts the steps of an iteration
            return [r"t \in \mathbb{N}"]
        first, last = self.ranges.get(name, ("1", ""))
        ends = dict.fromkeys(filter(None, [last, *self.sizes]))
        return [rf"{name} \in \{{{first}, \dots, {end}\}}" for end in ends]

    def _arrays(self, letter: str, scripts: str) -> list[str]:
        clues = self.clues[letter]
        if scripts.startswith("_"):
            array = "indexed array" in clues
        else:
            entries = {"bare", "subscript"} <= clues and "complement" not in clues
            array = entries or bool(clues & {"array", "member entry"})
        layer = scripts.startswith("^")
        matrix = _is_capital(letter) and (array or layer or "square" in clues or _is_bold(letter))
        if matrix or "two subscripts" in clues:
            return self._matrices("square" in clues)
        return self._vectors if array or _is_bold(letter) else []

    def _scalar(self, name: str, letter: str) -> str:
        clues = self.clues[letter]
        if "complement" in clues and letter in ("y", "t"):
            return rf"{name} \in \{{0, 1\}}"
        if "complement" in clues and (letter == "p" or "logarithm" in clues):
            return rf"{name} \in (0, 1)"
        if letter in POSITIVE_LETTERS or "logarithm" in clues:
            return f"{name} > 0"
        return rf"{name} \in {REALS}"


def _without_arguments(name: str) -> tuple[str, str]:
    """The name, and the arguments that follow it. Those of x^{(i)} are none."""
    call = re.search(r"(?<!\^\{)\(", name)
    return (name[: call.start()], name[call.end() :]) if call else (name, "")


def _plain(letter: str) -> str:
    """Without its font and accents."""
    return letter.rstrip("}").rpartition("{")[2]


def _is_capital(letter: str) -> bool:
    plain = _plain(letter)
    return (len(plain) == 1 or plain in GREEK) and plain.lstrip("\\")[0].isupper()


def _is_bold(letter: str) -> bool:
    return any(mark in letter for mark in (r"\mathbf", r"\boldsymbol", r"\vec"))
