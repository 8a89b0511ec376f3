"""Formulas of probability that print and evaluate themselves, and the slips that people make.

The checker gets only the print, so not even its reader has a say in what is true.
"""

import math
import operator
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction

from tests.trust.tables import NAMED


@dataclass
class World:
    """The tables `p` and `q` over the variables `names`, and a value for each constant."""

    names: tuple
    p: dict
    q: dict = field(default_factory=dict)
    constants: dict = field(default_factory=dict)
    means: dict = field(default_factory=dict)

    def rows(self, at, known=(), law="p"):
        """Each outcome that agrees with `at` on the `known` names, and its chance."""
        wanted = [(self.names.index(name), at[name]) for name in known]
        for outcome, chance in getattr(self, law).items():
            if all(outcome[place] == value for place, value in wanted):
                yield at | dict(zip(self.names, outcome, strict=True)), chance

    def mean(self, term, at, known=(), law="p"):
        rows = list(self.rows(at, known, law))
        return sum(p * term.value(self, row) for row, p in rows) / sum(p for _, p in rows)

    def once(self, term, at, names, compute):
        """For a term whose value depends on these names alone."""
        key = term, *map(at.get, names)
        if key not in self.means:
            self.means[key] = compute()
        return self.means[key]


def _operation(sign, flipped=False):
    def method(self, other):
        other = other if isinstance(other, Term) else Number(other)
        return Operation(sign, other, self) if flipped else Operation(sign, self, other)

    return method


class Term:
    __add__, __sub__, __mul__, __truediv__, __pow__ = map(_operation, "+-*/^")
    __radd__, __rsub__, __rmul__, __rtruediv__ = (_operation(sign, True) for sign in "+-*/")

    def slips(self):
        """Each as its kind, and what then stands in this term's place."""
        return ()

    def mutants(self):
        yield from self.slips()
        for name in (each.name for each in fields(self)):
            if isinstance(part := getattr(self, name), Term):
                for kind, changed in part.mutants():
                    yield kind, replace(self, **{name: changed})


@dataclass(frozen=True)
class Number(Term):
    number: int

    def __str__(self):
        return str(self.number)

    def value(self, world, at):
        return Fraction(self.number)

    def slips(self):
        yield "number", Number(self.number + 1)


@dataclass(frozen=True)
class Name(Term):
    name: str

    def __str__(self):
        return self.name

    def value(self, world, at):
        return at[self.name]


@dataclass(frozen=True)
class Member(Term):
    index: str

    def __str__(self):
        return f"X_{self.index}"

    def value(self, world, at):
        return at[f"X_{at.get(self.index, self.index)}"]


@dataclass(frozen=True)
class Operation(Term):
    sign: str
    left: Term
    right: Term

    def __str__(self):
        left, right = (
            f"({side})" if isinstance(side, Operation | Total | Margin) else str(side)
            for side in (self.left, self.right)
        )
        return {
            "/": rf"\frac{{{self.left}}}{{{self.right}}}",
            "^": f"({self.left})^{{{self.right}}}",
            "*": rf"{left} \cdot {right}",
        }.get(self.sign, f"{left} {self.sign} {right}")

    def value(self, world, at):
        return OPERATIONS[self.sign](self.left.value(world, at), self.right.value(world, at))

    def slips(self):
        if self.sign == "^":
            yield "dropped power", self.left
        else:
            yield (
                "operation",
                replace(self, sign={"+": "-", "-": "+", "*": "+", "/": "*"}[self.sign]),
            )


OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda above, below: above * Fraction(1) / below,
    "^": operator.pow,
}


@dataclass(frozen=True)
class Function(Term):
    name: str
    argument: Term

    def __str__(self):
        return rf"\{self.name}\left({self.argument}\right)"

    def value(self, world, at):
        return getattr(math, self.name)(self.argument.value(world, at))


@dataclass(frozen=True)
class Total(Term):
    """Over the members of a sample."""

    body: Term

    def __str__(self):
        return rf"\sum_{{i=1}}^n ({self.body})"

    def value(self, world, at):
        return sum(self.body.value(world, at | {"i": i + 1}) for i in range(at["n"]))


class Conditioned(Term):
    """`given` is a string of one-letter names."""

    def bar(self, spell=str):
        return rf" \mid {', '.join(spell(self.given))}" if self.given else ""

    def slips(self):
        for name in self.given:
            yield "dropped bar", replace(self, given=self.given.replace(name, ""))


@dataclass(frozen=True)
class Mean(Conditioned):
    body: Term
    given: str = ""

    def __str__(self):
        return rf"\mathbb{{E}}[{self.body}{self.bar()}]"

    def value(self, world, at):
        return world.once(
            self, at, [*self.given, "i"], lambda: world.mean(self.body, at, self.given)
        )

    def slips(self):
        yield from super().slips()
        yield "dropped expectation", self.body
        if self.given and isinstance(self.body, Name):
            yield "swapped condition", Mean(Name(self.given), self.body.name)


@dataclass(frozen=True)
class Covariance(Conditioned):
    left: Term
    right: Term
    given: str = ""

    def __str__(self):
        if self.left == self.right:
            return rf"\operatorname{{Var}}({self.left}{self.bar()})"
        return rf"\operatorname{{Cov}}({self.left}, {self.right}{self.bar()})"

    def value(self, world, at):
        both, left, right = (
            Mean(term, self.given) for term in (self.left * self.right, self.left, self.right)
        )
        return (both - left * right).value(world, at)


def variance(term, given=""):
    return Covariance(term, term, given)


class OfVariables(Conditioned):
    """`of` is a string of one-letter names too."""

    def slips(self):
        yield from super().slips()
        if self.given:
            yield "swapped condition", replace(self, of=self.given, given=self.of)


@dataclass(frozen=True)
class Mass(OfVariables):
    of: str
    given: str = ""
    law: str = "p"

    def __str__(self):
        return f"{self.law}({', '.join(self.of)}{self.bar()})"

    def value(self, world, at):
        def chance(names):
            return sum(chance for _, chance in world.rows(at, names, self.law))

        names = self.of + self.given
        return world.once(self, at, names, lambda: chance(names) / chance(self.given))


@dataclass(frozen=True)
class Margin(Term):
    """A sum over all values of a variable."""

    name: str
    body: Term

    def __str__(self):
        return rf"\sum_{self.name} {self.body}"

    def value(self, world, at):
        values = sorted({row[self.name] for row, _ in world.rows(at)})
        return sum(self.body.value(world, at | {self.name: value}) for value in values)

    def slips(self):
        yield "dropped sum", self.body


@dataclass(frozen=True)
class MeanUnder(Term):
    law: Mass
    body: Term

    def __str__(self):
        return rf"\mathbb{{E}}_{{{self.law}}}[{self.body}]"

    def value(self, world, at):
        term = self.law * self.body
        for name in self.law.of:
            term = Margin(name, term)
        return term.value(world, at)

    def slips(self):
        yield "dropped expectation", self.body


@dataclass(frozen=True)
class Divergence(Term):
    first: Mass
    second: Mass

    def __str__(self):
        return rf"D_{{KL}}({self.first} \parallel {self.second})"

    def value(self, world, at):
        return MeanUnder(self.first, Function("log", self.first / self.second)).value(world, at)

    def mutants(self):
        """Both laws stay laws of the same variables."""
        yield "swapped laws", Divergence(self.second, self.first)
        for kind, changed in super().mutants():
            if changed.first.of == changed.second.of:
                yield kind, changed


@dataclass(frozen=True)
class Entropy(OfVariables):
    of: str
    given: str = ""

    def __str__(self):
        return f"H({', '.join(self.of.upper())}{self.bar(str.upper)})"

    def value(self, world, at):
        return -Mean(Function("log", Mass(self.of, self.given))).value(world, at)


@dataclass(frozen=True)
class Information(OfVariables):
    about: str
    of: str
    given: str = ""

    def __str__(self):
        about, of = (", ".join(names.upper()) for names in (self.about, self.of))
        return f"I({about}; {of}{self.bar(str.upper)})"

    def value(self, world, at):
        apart = Mass(self.about, self.given) * Mass(self.of, self.given)
        return Mean(Function("log", Mass(self.about + self.of, self.given) / apart)).value(
            world, at
        )


@dataclass(frozen=True)
class Law(Term):
    name: str
    first: Term
    second: Term | None = None

    def __str__(self):
        name = r"\mathcal{N}" if self.name == "N" else rf"\operatorname{{{self.name}}}"
        return f"{name}({', '.join(map(str, self.parameters()))})"

    def parameters(self):
        return [term for term in (self.first, self.second) if term]

    def table(self, constants):
        return NAMED[self.name](*(float(term.value(None, constants)) for term in self.parameters()))

    def slips(self):
        if self.name in ("Gamma", "Beta"):
            yield "swapped parameters", Law(self.name, self.second, self.first)


def is_close(left, right):
    if isinstance(left - right, Fraction):
        return left == right
    return math.isclose(left, right, rel_tol=1e-7, abs_tol=1e-10)


@dataclass(frozen=True)
class Relation(Term):
    left: Term
    right: Term
    sign: str = "="

    def __str__(self):
        return f"{self.left} {self.sign} {self.right}"

    def holds(self, world):
        if self.sign == r"\sim":
            return all(self._has_moment(world, order) for order in (1, 2, 3, 4))
        return all(self._holds_at(world, at) for at, _ in world.rows(world.constants))

    def _holds_at(self, world, at):
        left, right = self.left.value(world, at), self.right.value(world, at)
        return is_close(left, right) or (self.sign == r"\le" and left < right)

    def _has_moment(self, world, order):
        wanted = sum(p * x**order for x, p in self.right.table(world.constants).items())
        return is_close(world.mean(self.left**order, world.constants), wanted)

    def slips(self):
        if self.sign == r"\le":
            yield "reversed order", Relation(self.right, self.left, self.sign)
