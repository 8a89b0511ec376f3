"""The standard functions of numbers: all that an `Apply` may name, and how each is written."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Function:
    """A page calls it by one of its `words`, or puts its argument between its `brackets`."""

    words: tuple[str, ...] = ()
    brackets: tuple[str, str] | None = None
    latex: str = ""  # with %s for each argument, where neither of the above prints it
    arguments: int = 1  # max and min take more too
    whole: Literal["always", "of whole numbers", "never"] = "never"


FUNCTIONS = {
    "exp": Function(("exp",)),
    "log": Function(("log", "ln")),
    "sqrt": Function(latex=r"\sqrt{%s}"),
    "abs": Function(("abs",), (r"\lvert", r"\rvert"), whole="of whole numbers"),
    "sign": Function(("sign", "sgn"), latex=r"\operatorname{sign}(%s)", whole="always"),
    "floor": Function(("floor",), (r"\lfloor", r"\rfloor"), whole="always"),
    "ceil": Function(("ceil",), (r"\lceil", r"\rceil"), whole="always"),
    "sin": Function(("sin",)),
    "cos": Function(("cos",)),
    "tan": Function(("tan",)),
    "sinh": Function(("sinh",)),
    "cosh": Function(("cosh",)),
    "tanh": Function(("tanh",)),
    "arctan": Function(("arctan",)),
    "factorial": Function(latex="%s!", whole="of whole numbers"),
    # 0 when the lower argument is out of range
    "binomial": Function(latex=r"\binom{%s}{%s}", arguments=2, whole="of whole numbers"),
    "max": Function(arguments=2, whole="of whole numbers"),
    "min": Function(arguments=2, whole="of whole numbers"),
}
BY_WORD = {word: name for name, function in FUNCTIONS.items() for word in function.words}
BY_BRACKETS = {f.brackets: name for name, f in FUNCTIONS.items() if f.brackets}
