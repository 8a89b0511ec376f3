"""What stands for a law until the whole claim is known. None of it leaves `elaborate`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from derivations.checker.syntax.laws import stem_of
from derivations.checker.tree import nodes as t


@dataclass(frozen=True)
class Value(t.Node):
    """One argument of a law: a variable, at the value that is spelled so."""

    variable: str
    spelling: str
    value: t.Expr | None = None  # if the spelling has a meaning
    sample: tuple[t.Expr, ...] = ()  # the i of x^{(i)}
    may_be_event: bool = False  # as the A of P(A)


@dataclass(frozen=True)
class Event(t.Node):
    operation: Literal["and", "or", "not"]
    parts: tuple[Value | Event, ...]


@dataclass(frozen=True)
class LawName(t.Expr):
    """The q of L(q). Laws with different tags, as p_{data} and p_1, are unrelated."""

    letter: str
    tag: str = ""
    parameters: tuple[Value, ...] = ()
    member: tuple[t.Expr, ...] = ()  # the i of q_i


@dataclass(frozen=True)
class Mass(t.Expr):
    law: LawName
    targets: tuple[Value | Event, ...]
    given: tuple[Value | Event, ...] = ()


@dataclass(frozen=True)
class Over(t.Expr):
    """Over all values of a variable. A mean is a sum or an integral, as the variable requires."""

    kind: Literal["sum", "integral", "mean", "max", "min", "argmax", "argmin"]
    variable: str
    value: t.Symbol
    body: t.Expr
    index: t.Symbol | None = None  # the i of a sum over the values x_i

    @property
    def shape(self) -> t.Shape:
        return self.body.shape


@dataclass(frozen=True)
class Size(t.Expr):
    """How many values a variable has."""

    variable: str


@dataclass(frozen=True)
class Apart(t.Statement):
    """The first variables are independent of the second, once the `given` ones are known."""

    first: frozenset[str]
    second: frozenset[str]
    given: frozenset[str] = frozenset()


def values_in(*arguments: Value | Event) -> list[Value]:
    parts = ([each] if isinstance(each, Value) else values_in(*each.parts) for each in arguments)
    return [value for part in parts for value in part]


def variables_in(*arguments: Value | Event) -> frozenset[str]:
    return frozenset(each.variable for each in values_in(*arguments))


def has_laws(*roots: t.Node) -> bool:
    return any(isinstance(node, LawName | Over | Size | Apart) for node in t.walk(*roots))


def variable_named(latex: str) -> str:
    """As `variable_of`, for a declared name."""
    stem, _, under = latex.partition("_")
    is_braced = under.startswith("{") or not under
    return stem_of(stem) + (f"_{under}" * bool(under) if is_braced else f"_{{{under}}}")


def size_of(variable: str) -> t.Symbol:
    return t.Symbol(f"N_{{{variable}}}", 0, domain=t.Domain(True, t.ONE))
