"""The standard functions of numbers: all that an `Apply` may name, and how each is written."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class StandardFunction:
    """A page calls it by one of its `words`, or puts its argument between its `brackets`."""

    words: tuple[str, ...] = ()
    brackets: tuple[str, str] | None = None
    latex: str = ""  # with %s for each argument, where neither of the above prints it
    arguments: int = 1  # max and min take more too
    whole: Literal["always", "of whole numbers", "never"] = "never"


FUNCTIONS = {
    "exp": StandardFunction(("exp",)),
    "log": StandardFunction(("log", "ln")),
    "sqrt": StandardFunction(latex=r"\sqrt{%s}"),
    "abs": StandardFunction(("abs",), (r"\lvert", r"\rvert"), whole="of whole numbers"),
    "sign": StandardFunction(("sign", "sgn"), latex=r"\operatorname{sign}(%s)", whole="always"),
    "floor": StandardFunction(("floor",), (r"\lfloor", r"\rfloor"), whole="always"),
    "ceil": StandardFunction(("ceil",), (r"\lceil", r"\rceil"), whole="always"),
    "sin": StandardFunction(("sin",)),
    "cos": StandardFunction(("cos",)),
    "tan": StandardFunction(("tan",)),
    "sinh": StandardFunction(("sinh",)),
    "cosh": StandardFunction(("cosh",)),
    "tanh": StandardFunction(("tanh",)),
    "arctan": StandardFunction(("arctan",)),
    "erf": StandardFunction(("erf",), latex=r"\operatorname{erf}(%s)"),
    "gamma": StandardFunction(latex=r"\Gamma(%s)"),
    "factorial": StandardFunction(latex="%s!", whole="of whole numbers"),
    # 0 when the lower argument is out of range
    "binomial": StandardFunction(latex=r"\binom{%s}{%s}", arguments=2, whole="of whole numbers"),
    "max": StandardFunction(arguments=2, whole="of whole numbers"),
    "min": StandardFunction(arguments=2, whole="of whole numbers"),
}
BY_WORD = {word: name for name, function in FUNCTIONS.items() for word in function.words}
BY_BRACKETS = {f.brackets: name for name, f in FUNCTIONS.items() if f.brackets}
