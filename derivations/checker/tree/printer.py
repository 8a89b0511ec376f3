"""The typed tree, written out again: as LaTeX, or as plain text with every grouping shown."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from itertools import chain, count

from derivations.checker.tree import nodes as t
from derivations.checker.tree.characters import plain
from derivations.checker.tree.functions import FUNCTIONS

# How tightly each form binds. An operator such as a sum reaches to the end of its term.
_SUM, _OPERATOR, _PRODUCT, _POWER, _ATOM = range(5)
_RELATIONS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge", "succ": r"\succ", "succeq": r"\succeq"}
_CONNECTIVES = {"and": r"\land", "or": r"\lor", "implies": r"\implies", "iff": r"\iff"}
_REDUCTIONS = {"sum": r"\sum", "product": r"\prod", "max": r"\max", "min": r"\min"}
_CONSTANTS = {"pi": r"\pi", "e": "e", "infinity": r"\infty"}
Form = tuple[str, int]  # the text, and how tightly it binds


def to_latex(node: t.Node) -> str:
    return _Printer(node).show(node)


def to_text(node: t.Node) -> str:
    return plain(_Printer(node, explicit=True).show(node))


def _decimal(value: Fraction) -> str | None:
    digits = Decimal(value.numerator) / value.denominator
    if value.denominator == 1:
        return str(value.numerator)
    return f"{digits:f}" if Fraction(digits) == value else None


class _Printer:
    def __init__(self, root: t.Node, explicit: bool = False) -> None:
        self.explicit = explicit
        self.names: dict[t.Symbol, str] = {}
        self.taken = {symbol.name for symbol in t.free_symbols(root)}

    def show(self, node: t.Node, at_least: int = _SUM) -> str:
        letters = chain("klpqrsuvabc", (f"u_{{{n}}}" for n in count()))
        spare = (name for name in letters if name not in self.taken)
        bound = t.bound_by(node)
        for symbol in bound:
            keeps = symbol.name not in self.taken or (
                isinstance(node, t.Derivative) and self._in_place(node)
            )
            self.names[symbol] = symbol.name if keeps and symbol.name else next(spare)
        before = self.taken
        self.taken = before | {self.names[symbol] for symbol in bound}
        kinds = (self._name, self._arithmetic, self._array, self._operator, self._statement)
        form = next(filter(None, (kind(node) for kind in (*kinds, self._chance))), None)
        if form is None:
            raise TypeError(f"the printer has no form for {type(node).__name__}")
        text, binding = form
        self.taken = before
        return f"({text})" if binding < at_least else text

    def _in_place(self, node: t.Derivative) -> bool:
        """Whether it is taken at the very name that it is taken by."""
        point = node.point
        if isinstance(point, t.Symbol):
            is_alike = self.names.get(point, point.name) == node.variable.name
            return is_alike and point not in t.free_symbols(node.body)
        return isinstance(point, t.Named) and point.label == node.variable.name

    def _list(self, nodes: tuple[t.Node, ...]) -> str:
        return ", ".join(map(self.show, nodes))

    def _name(self, node: t.Node) -> Form | None:
        show = self.show
        match node:
            case t.Number(value):
                text = (
                    _decimal(abs(value))
                    or rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
                )
                return (text, _ATOM) if value >= 0 else (f"-{text}", _SUM)
            case t.Constant(name):
                return _CONSTANTS[name], _ATOM
            case t.Symbol(name):
                name = self.names.get(node, name)
                return name, _POWER if re.search("[_^ ]", name) else _ATOM
            case t.Member(family, indices):
                return _indexed(family.name, [show(index) for index in indices]), _POWER
            case t.Call(function, arguments):
                return f"{function.name}({self._list(arguments)})", _POWER
            case t.Named(label, value):
                return label or show(value, _ATOM), _POWER if label[1:] else _ATOM
        return None

    def _arithmetic(self, node: t.Node) -> Form | None:
        show = self.show
        match node:
            case t.Add(terms):
                signed = [
                    f"- {show(term.operand, _OPERATOR)}"
                    if isinstance(term, t.Negate)
                    else f"+ {show(term, _OPERATOR)}"
                    for term in terms
                ]
                return re.sub(r"^\+ |(?<=^-) ", "", " ".join(signed)), _SUM
            case t.Negate(operand):
                return f"-{show(operand, _OPERATOR)}", _SUM
            case t.Multiply(left, right):
                return rf"{show(left, _PRODUCT)} \cdot {show(right, _POWER)}", _PRODUCT
            case t.Divide(above, below) if self.explicit:
                return f"{show(above, _POWER)} / {show(below, _POWER)}", _OPERATOR
            case t.Divide(above, below):
                return rf"\frac{{{show(above)}}}{{{show(below)}}}", _POWER
            case t.Power(base, exponent):
                return f"{show(base, _ATOM)}^{{{show(exponent)}}}", _POWER
            case t.Apply():
                return self._applied(node), _POWER
            case t.Cases():
                return self._cases(node), _ATOM
        return None

    def _applied(self, node: t.Apply) -> str:
        function = FUNCTIONS[node.function]
        if function.latex:
            binding = _ATOM if function.latex.startswith("%s") else _SUM
            return function.latex % tuple(self.show(each, binding) for each in node.arguments)
        if function.brackets:
            opener, closer = (re.sub(r"\\[lr]vert", "|", each) for each in function.brackets)
            space = " " * opener[-1].isalpha()
            return rf"\left{opener}{space}{self._list(node.arguments)}\right{closer}"
        return rf"\{node.function}({self._list(node.arguments)})"

    def _array(self, node: t.Node) -> Form | None:
        show = self.show
        match node:
            case t.Entry(t.Eigenvalues(operand), (index,)):
                axis = operand.shape.axes[0]
                which = {axis.last: r"\min", axis.first: r"\max"}.get(index) or show(index)
                return rf"\lambda_{{{which}}}({show(operand)})", _POWER
            case t.MatrixRoot(operand):
                return f"{show(operand, _ATOM)}^{{1/2}}", _POWER
            case t.Eigenvalues(operand):
                return rf"\lambda({show(operand)})", _POWER
            case t.Entry(operand, indices):
                return f"{show(operand, _ATOM)}_{{{self._list(indices)}}}", _POWER
            case t.Table(body=t.Multiply(t.Entry(left, at), t.Entry(right, also))) if (
                at == also == t.bound_by(node) and not set(at) & set(t.free_symbols(left, right))
            ):
                return rf"({show(left, _POWER)} \odot {show(right, _POWER)})", _ATOM
            case t.Table(body=body):
                return f"[{show(body)}]_{{{self._list(t.bound_by(node))}}}", _POWER
            case t.Blocks(cells) if self.explicit:
                return "[" + "; ".join(map(self._list, cells)) + "]", _ATOM
            case t.Blocks(cells):
                rows = r" \\ ".join(" & ".join(map(show, row)) for row in cells)
                return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}", _ATOM
            case t.Transpose(operand):
                return rf"{show(operand, _ATOM)}^{{\top}}", _POWER
            case t.Inverse(operand):
                return f"{show(operand, _ATOM)}^{{-1}}", _POWER
            case t.Determinant(operand):
                return rf"\det({show(operand)})", _POWER
            case t.Norm(operand):
                return rf"\left\|{show(operand)}\right\|", _ATOM
        return None

    def _cases(self, node: t.Cases) -> str:
        rows = [(self.show(value), self.show(condition)) for condition, value in node.branches]
        rest = [self.show(node.otherwise)] if node.otherwise else []
        if self.explicit:
            return (
                "(" + ", else ".join([*(f"{value} if {test}" for value, test in rows), *rest]) + ")"
            )
        lines = [
            *(" & ".join(row) for row in rows),
            *(rf"{value} & \text{{otherwise}}" for value in rest),
        ]
        return r"\begin{cases} " + r" \\ ".join(lines) + r" \end{cases}"

    def _operator(self, node: t.Node) -> Form | None:
        text = self._binder(node)
        return (text, _OPERATOR) if text else None

    def _binder(self, node: t.Node) -> str:
        show = self.show
        match node:
            case t.Reduce(operation, index, body):
                axis = t.axis_of(index)
                limits = f"_{{{show(index)}={show(axis.first)}}}^{{{show(axis.last)}}}"
                return f"{_REDUCTIONS[operation]}{limits} ({show(body)})"
            case t.Derivative(variable, body, point):
                sign = (
                    rf"∂/∂{show(variable)}"
                    if self.explicit
                    else rf"\frac{{\partial}}{{\partial {show(variable)}}}"
                )
                text = f"{sign} ({show(body)})"
                if self._in_place(node) and self.names[variable] == variable.name:
                    return text
                return rf"\left. {text} \right|_{{{show(variable)} = {show(point)}}}"
            case t.Integral(variable, lower, upper, body):
                return (
                    rf"\int_{{{show(lower)}}}^{{{show(upper)}}} ({show(body)}) \, d{show(variable)}"
                )
            case t.Limit(variable, point, side, body):
                mark = {"both": "", "above": "^+", "below": "^-"}[side]
                target = show(point, _ATOM if mark else _SUM) + mark
                return rf"\lim_{{{show(variable)} \to {target}}} ({show(body)})"
            case t.Optimum(sense, argument, variables, body, constraint):
                prefix, under = r"\arg" if argument else "", self._declared(variables)
                under += f" : {show(constraint)}" if constraint else ""
                return f"{prefix}\\{sense}_{{{under}}} ({show(body)})"
        return ""

    def _declared(self, variables: tuple[t.Symbol, ...]) -> str:
        return ", ".join(rf"{self.show(each)} \in {self._set(each)}" for each in variables)

    def _set(self, symbol: t.Symbol) -> str:
        domain = symbol.domain
        lower, upper = (end and self.show(end) for end in (domain.lower, domain.upper))
        if domain.values:
            members = r"\{" + self._list(tuple(map(t.Number, domain.values))) + r"\}"
        elif domain.integer:
            members = (
                rf"\{{{lower}, \dots{f', {upper}' if upper else ''}\}}" if lower else r"\mathbb{Z}"
            )
        elif lower or upper:
            opener = "(" if domain.lower_open or not lower else "["
            closer = ")" if domain.upper_open or not upper else "]"
            members = opener + (lower or r"-\infty") + ", " + (upper or r"\infty") + closer
        else:
            members = r"\mathbb{R}"
        return members + f"^{{{self.show(symbol.form)}}}" * bool(symbol.form.axes)

    def _statement(self, node: t.Node) -> Form | None:
        show = self.show
        match node:
            case t.Compare(relation, left, right):
                return f"{show(left)} {_RELATIONS.get(relation, relation)} {show(right)}", _ATOM
            case t.Connect(connective, parts):
                return f" {_CONNECTIVES[connective]} ".join(show(p, _ATOM) for p in parts), _SUM
            case t.ForAll(variables, body):
                return rf"\forall {self._declared(variables)} : {show(body, _ATOM)}", _SUM
            case t.Axis(first, last):
                return show(
                    last, _ATOM
                ) if first == t.ONE else rf"\{{{show(first)}, \dots, {show(last)}\}}", _ATOM
            case t.Shape(rows, columns):
                sizes = [show(rows) if rows else "1", *([show(columns)] if columns else [])]
                return r" \times ".join(sizes), _ATOM
        return None

    def _chance(self, node: t.Node) -> Form | None:
        show = self.show
        match node:
            case t.Draw(operand):
                return show(operand), _POWER if re.search("[_^ ]", show(operand)) else _ATOM
            case t.Law(_, (density,), t.Symbol() as variable):
                return rf"({show(variable)} \mapsto {show(density)})", _ATOM
            case t.Law(key, parameters):
                name = r"\mathcal{N}" if key == "normal" else rf"\operatorname{{{key.title()}}}"
                return f"{name}({self._list(parameters)})", _ATOM
            case t.Expectation(variable, body, given, at, law):
                under = rf"_{{{show(variable)} \sim {show(law)}}}" if law else ""
                pairs = zip(map(show, given), map(show, at), strict=True)
                known = ", ".join(a if a == b else f"{a} = {b}" for a, b in pairs)
                bar = r" \mid " * bool(known)
                return rf"\mathbb{{E}}{under}[{show(body)}{bar}{known}]", _POWER
            case t.Surely(body=body):
                return show(body), _ATOM if isinstance(body, t.Compare) else _SUM
            case t.Distributed(_, value, law, given):
                known = rf" \mid {self._list(given)}" if given else ""
                return rf"{show(value)}{known} \sim {show(law)}", _ATOM
            case t.Independent(groups, identical, given):
                names = [f"({self._list(each)})" if each[1:] else show(each[0]) for each in groups]
                words = "i.i.d." if identical else "independent"
                is_pair = len(groups) == 2 and not identical
                text = (
                    r" \perp ".join(names) if is_pair else rf"{', '.join(names)} \text{{ {words}}}"
                )
                return text + rf" \mid {self._list(given)}" * bool(given), _ATOM
        return None


def with_slots_filled(name: str, indices: list[str]) -> str:
    r"""A name such as `p(x = \cdot)` has a slot for each index. Of any other, nothing."""
    first, *others = name.split(r"\cdot")
    return first + "".join(map(str.__add__, indices, others)) if len(others) == len(indices) else ""


def _indexed(name: str, indices: list[str]) -> str:
    """A family's name, with these indices in place of the letters that it was declared with."""
    if filled := with_slots_filled(name, indices):
        return filled
    cut = re.search("[_^]", name)
    base, marks = (name[: cut.start()], name[cut.start() :]) if cut else (name, "_i")
    marks = re.sub(r"_(\w)", r"_{\1}", marks)
    marks = re.sub(r"(?<=\b[a-z]) (?=[a-z]\b)", ", ", marks)
    pending = list(indices)
    letter = r"\\ell|\\tau|(?<![\\A-Za-z])[a-z](?![A-Za-z])"
    return base + re.sub(letter, lambda match: pending.pop(0) if pending else match.group(), marks)
