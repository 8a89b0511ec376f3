"""Why a formula has no reading, and the limits past which none is tried."""

from typing import Literal

MAX_LENGTH = 20_000  # characters in a formula, and tokens once its macros are expanded
MAX_NESTING = 40  # braces or brackets inside each other
MAX_DIGITS = 200  # in one number
MAX_FACTORS = 100  # in one product
MAX_WORK = 20_000  # pieces of syntax read for one step, with its definitions written out
MAX_DEPTH = 120  # of a typed tree, down to the names in it
MAX_WRITTEN_OUT_DEPTH = 1_600

Kind = Literal["syntax", "undeclared", "shape", "unsupported", "limit", "no-claim"]


class Unreadable(Exception):
    """`offset` counts into the formula; without one, the nearest enclosing syntax supplies it."""

    def __init__(self, kind: Kind, message: str, offset: int | None = None, name: str = "") -> None:
        super().__init__(message)
        self.kind, self.message, self.offset, self.name = kind, message, offset, name
        self.misfit = kind == "shape"  # then the reading that met it is no reading
        self.sizes: frozenset[str] = frozenset()  # the names in the shapes that do not fit


def unsupported(message: str, offset: int | None = None) -> Unreadable:
    return Unreadable("unsupported", message, offset)


def misshapen(message: str, offset: int | None = None) -> Unreadable:
    """Shapes that do not fit, though the page may mean something by them."""
    error = unsupported(message, offset)
    error.misfit = True
    return error


def ambiguous(what: str, offset: int | None = None, advice: str = "add brackets") -> Unreadable:
    return unsupported(f"{what} can be read in two ways: {advice}", offset)


def undeclared(name: str, offset: int | None = None) -> Unreadable:
    return Unreadable("undeclared", f"{name} is not declared", offset, name)
