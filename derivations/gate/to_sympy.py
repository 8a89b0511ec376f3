"""The page's names, as the SymPy objects that a function in `symbolic.py` asks for."""

from dataclasses import dataclass, field
from typing import Any

import sympy

from derivations.checker.tree import nodes as tree
from derivations.gate.chains import Parameter
from derivations.gate.errors import Mismatch


@dataclass
class Vocabulary:
    """Remembers what each SymPy object stands for, so that a result can be read back."""

    meanings: dict[Any, tree.Expr] = field(default_factory=dict)
    axes: dict[sympy.Expr, tree.Axis] = field(default_factory=dict)  # by their length

    def argument(self, name: Parameter, form: str) -> Any:
        value = name.value
        is_function = isinstance(value, tree.Symbol) and bool(value.parameters)
        is_family = isinstance(value, tree.Symbol) and bool(value.family)
        rows, columns = self.length(value.shape.rows), self.length(value.shape.columns)
        if is_function:
            fitting = {"FunctionClass": sympy.Function(name.spelling, real=True)}
        elif is_family or value.shape.axes:
            fitting = {"IndexedBase": sympy.IndexedBase(name.spelling, **_facts(value))}
            if not is_family:
                fitting["MatrixSymbol"] = sympy.MatrixSymbol(name.spelling, rows, columns)
        else:
            fitting = {"Symbol": self._scalar(value, name.spelling)}
        if form not in fitting:
            raise Mismatch(f"annotate `{name.spelling}` as {' or '.join(fitting)}")
        self.meanings[fitting[form]] = value
        return fitting[form]

    def length(self, axis: tree.Axis | None) -> sympy.Expr:
        if axis is None:
            return sympy.S.One
        length = self.size(axis.last) - self.size(axis.first) + 1
        self.axes.setdefault(length, axis)
        return length

    def size(self, value: tree.Expr) -> sympy.Expr:
        match value:
            case tree.Number(number):
                return sympy.Rational(number.numerator, number.denominator)
            case tree.Named(value=inner):
                return self.size(inner)
            case tree.Add(terms):
                return sympy.Add(*map(self.size, terms))
            case tree.Negate(operand):
                return -self.size(operand)
            case tree.Multiply(left, right):
                return self.size(left) * self.size(right)
        return self._scalar(value, getattr(value, "name", "size"))

    def _scalar(self, value: tree.Expr, spelling: str) -> sympy.Symbol:
        """One symbol for each value, whether it is met as a parameter or as a size."""
        for symbol, meaning in self.meanings.items():
            if meaning == value:
                return symbol
        symbol = sympy.Symbol(spelling, **_facts(value))
        if symbol in self.meanings:
            symbol = symbol.as_dummy()
        self.meanings[symbol] = value
        return symbol


def _facts(value: tree.Expr) -> dict[str, bool]:
    """What the declaration says of each entry, as SymPy's assumptions."""
    facts = {"real": True}
    if not isinstance(value, tree.Symbol):
        return facts
    domain = value.domain
    if domain.integer:
        facts["integer"] = True
    if isinstance(domain.lower, tree.Number) and domain.lower.value >= 0:
        facts["positive" if domain.lower.value or domain.lower_open else "nonnegative"] = True
    return facts
