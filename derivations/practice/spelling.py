"""What MathLive writes, and what people type as on a calculator -> LaTeX that the checker reads."""

import re
from collections.abc import Collection
from itertools import accumulate

_COMMANDS = {  # MathLive's own, and spacing that would part a line into clauses
    "differentialD": r"\mathrm{d}",
    "capitalDifferentialD": "D",
    "exponentialE": "e",
    "imaginaryI": "i",
    "imaginaryJ": "j",
    "mleft": r"\left",
    "mright": r"\right",
    "lparen": "(",
    "rparen": ")",
    "doubleprime": r"\prime\prime",
    "displaylines": "",
    "ensuremath": "",
    "quad": r"\,",
    "qquad": r"\,",
}
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_WORD = re.compile(r"\\?[A-Za-z]+")
_DELIMITED = re.compile(r"\$\$([^$]*)\$\$|\$([^$]*)\$|\\\((.*)\\\)|\\\[(.*)\\\]")
_FILLED = re.compile(r"\\placeholder(?:\[[^\]]*\])*(?=\{\s*[^\s}])")
_EMPTY_SCRIPT = re.compile(r"(?<!\\)[_^]\{\s*\}")
_BRACKETED = re.compile(r"(\\sqrt|(?<!\\)[_^]) ?\(")
_NEGATIVE = re.compile(r"\^(-(?:\d+(?![\w.\\(])|[A-Za-z](?![\w\\(^])))")  # e^-2z is not clear


def plain(text: str, commands: Collection[str]) -> str:
    """As LaTeX that the checker reads, on one line. `commands` need no backslash."""
    text = " ".join(text.split())
    if delimited := _DELIMITED.fullmatch(text):
        text = "".join(delimited.groups(""))
    text = _EMPTY_SCRIPT.sub("", _FILLED.sub("", text))
    text = re.sub(r"(?<!\\)%", r"\\%", text)  # it would hide the rest as a comment
    text = _WORD.sub(lambda word: "\\" * (word[0] in {*commands, "sqrt"}) + word[0], text)
    text = _braced(_NEGATIVE.sub(r"^{\1}", re.sub(r"(?<![{^*])\*\*", "^", text)))
    spelled = _COMMAND.sub(lambda c: f" {_COMMANDS[c[1]]} " if c[1] in _COMMANDS else c[0], text)
    return re.sub(r"\\(left|right) +", r"\\\1", " ".join(spelled.split()))


def _braced(text: str) -> str:
    """e^(-z) and sqrt(2). The brackets of x^(i) are part of its name."""
    for found in reversed(list(_BRACKETED.finditer(text))):
        rest = text[found.end() :]
        depths = list(accumulate((each == "(") - (each == ")") for each in rest))
        if -1 in depths:
            inside, after = rest[: depths.index(-1)], rest[depths.index(-1) + 1 :]
            is_index = found[1] == "^" and len(inside) == 1
            inside = f"({inside})" if is_index else inside
            text = f"{text[: found.start()]}{found[1]}{{{inside}}}{after}"
    return text
