"""Small changes to LaTeX, made on its text so that they owe nothing to the checker's reader."""

import re
from typing import NamedTuple

PROSE = r"\\(?:text|label|tag|eqref|begin|end|operatorname|mathbb|mathrm)\s*\{[^{}]*\}"
TOKEN = re.compile(rf"{PROSE}|\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S")
GREEK = "alpha beta gamma delta epsilon eta theta lambda mu rho sigma tau phi ell"
LETTER = re.compile(rf"[A-Za-z]|\\(?:{'|'.join(GREEK.split())})")
OPENERS, CLOSERS = ("(", "[", "{", r"\{"), (")", "]", "}", r"\}")
RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\iff", r"\implies")
ENDS_A_TERM = ("+", "-", ",", "&", r"\\", r"\right", r"\big", r"\Big", *RELATIONS, *CLOSERS)
STARTS_A_TERM = ("+", "-", "(", "[", *RELATIONS)
OPPOSITES = {"+": "-", "-": "+", "<": ">", ">": "<", r"\le": r"\ge ", r"\ge": r"\le "}
BINDERS = (r"\sum", r"\prod", r"\int")
INDICES = "ijklr"


class Mutation(NamedTuple):
    kind: str
    start: int
    end: int
    text: str

    def applied(self, latex):
        return latex[: self.start] + self.text + latex[self.end :]


class Line:
    """The tokens of `latex[start:end]`."""

    def __init__(self, latex, start, end):
        self.latex, self.tokens = latex, list(TOKEN.finditer(latex, start, end))
        self.words = [token.group() for token in self.tokens]

    def word(self, at):
        return self.words[at] if 0 <= at < len(self.words) else ""

    def span(self, first, last):
        return self.tokens[first].start(), self.tokens[last].end()

    def text(self, first, last):
        return self.latex[slice(*self.span(first, last))]

    def group_end(self, at):
        """The bracket that closes the one at `at`; any other token is its own group."""
        depth = 0
        for last in range(at, len(self.words)):
            depth += (self.words[last] in OPENERS) - (self.words[last] in CLOSERS)
            if depth <= 0:
                return last
        return len(self.words) - 1

    def scripts(self):
        """The word that bears each, its mark, its first and last token, and its bare text."""
        base, after = "", -1
        for at, word in enumerate(self.words[:-1]):
            if word in ("^", "_"):
                last = self.group_end(at + 1)
                base, after = base if at == after else self.word(at - 1), last + 1
                text = self.text(at + 1, last)
                yield base, word, at, last, text[1:-1] if text[0] == "{" else text

    def outside_scripts(self):
        """Exponents of e count as outside: they hold whole formulas."""
        hidden = {
            at
            for base, _, first, last, _ in self.scripts()
            if base != "e"
            for at in range(first, last + 1)
        }
        return [(at, word) for at, word in enumerate(self.words) if at not in hidden]

    def term_starts(self):
        for at, word in self.outside_scripts():
            following = self.word(at + 1)
            if word in STARTS_A_TERM and following not in ("", "-", *ENDS_A_TERM):
                yield word, at + 1


def signs(line):
    for at, word in enumerate(line.words):
        if word in OPPOSITES:
            leads = word == "-" and line.word(at - 1) in (*OPENERS, *RELATIONS, "&", "")
            yield *line.span(at, at), "" if leads else OPPOSITES[word]
    for before, at in line.term_starts():
        if before not in ("+", "-"):
            yield *line.span(at, at), f"-{line.word(at)}"


def factors(line):
    for at, word in line.outside_scripts():
        if word.isdigit():  # the last digit alone, for the sake of \frac12
            yield *line.span(at, at), word[:-1] + str((int(word[-1]) + 1) % 10)
    for _, at in line.term_starts():
        if not line.word(at)[0].isdigit():
            yield *line.span(at, at), f"2 {line.word(at)}"
            yield *line.span(at, at), rf"\frac12 {line.word(at)}"


def exponents(line):
    for base, mark, first, last, text in line.scripts():
        if mark == "^" and base not in BINDERS and re.fullmatch(r"-?\d+", text):
            yield *line.span(first, last), " "
            yield *line.span(first, last), f"^{{{int(text) + (1 if int(text) > 0 else -1)}}}"
    for at, word in line.outside_scripts():
        is_value = word == ")" or LETTER.fullmatch(word) and word != "d"
        if is_value and line.word(at + 1) not in ("^", "_", "(", "'", "}"):
            yield *line.span(at, at), f"{word}^2 "


def indices(line):
    others = sorted(set(re.findall(rf"(?<![A-Za-z\\])[{INDICES}](?![a-z]{{2}})", line.latex)))
    for base, mark, first, last, text in line.scripts():
        if base not in BINDERS and (mark == "_" or text.startswith("(")):
            for at in range(first + 1, last + 1):
                if (word := line.word(at)) in list(INDICES):
                    for other in sorted({*others, "1"} - {word}):
                        yield *line.span(at, at), other
            if re.fullmatch(rf"[{INDICES}]{{2}}", text) and text != text[::-1]:
                yield *line.span(first, last), f"_{{{text[::-1]}}}"


def bounds(line):
    for base, mark, first, last, text in line.scripts():
        if base in BINDERS:
            index, equals, end = text.rpartition("=")
            changed = ["0"] if "infty" in end else [f"{end} + 1", f"{end} - 1"]
            for new in changed if equals or mark == "^" or base == r"\int" else ():
                yield *line.span(first, last), f"{mark}{{{index}{equals}{new}}}"


def terms(line):
    for at, word in line.outside_scripts():
        if word in ("+", "-") and line.word(at - 1) not in (*OPENERS, *RELATIONS, ""):
            last = at
            while line.word(last + 1) not in ("", *ENDS_A_TERM):
                last = line.group_end(last + 1)
            yield *line.span(at, last), " "


def transposes(line):
    for _, mark, first, last, text in line.scripts():
        if mark == "^" and text in ("T", r"\top"):
            yield *line.span(first, last), " "
    for at, word in line.outside_scripts():
        if word in list("ABHPWX") and line.word(at + 1) not in ("^", "_", "("):
            yield *line.span(at, at), f"{word}^T "


def conditions(line):
    """A mean forgets what it is given."""
    for at, word in enumerate(line.words):
        if word == r"\mid" and line.word(at + 2) == "]":
            yield *line.span(at, at + 1), " "


KINDS = {
    "sign": signs,
    "factor": factors,
    "exponent": exponents,
    "index": indices,
    "bound": bounds,
    "term": terms,
    "transpose": transposes,
    "condition": conditions,
}


def mutations(latex, start, end):
    """Of `latex[start:end]`, by kind."""
    line = Line(latex, start, end)
    return {
        kind: [Mutation(kind, *change) for change in dict.fromkeys(changes(line))]
        for kind, changes in KINDS.items()
    }
