"""Factors that reach no further than themselves: numbers, fractions, brackets and grids."""

from __future__ import annotations

from fractions import Fraction

from derivations.checker.elaborate import standard
from derivations.checker.elaborate.marks import is_transposition, marked
from derivations.checker.elaborate.patterns import marks_of
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import GRIDS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import indicator, inner, scalar
from derivations.checker.tree.errors import Unreadable, ambiguous, unsupported
from derivations.checker.tree.sizes import is_whole, misfit, same_shape

_CONDITIONS = ("relation", "both", "either")


def closed_factor(context: Context, factor: Syntax) -> t.Expr:
    """A factor that is not a name, and so reaches no further than itself."""
    base, marks, algebra = factor.base, marks_of(factor.scripts), context.algebra
    if (operand := base.inside(r"\lVert \rVert")) is not None:
        kind = str(factor.script("sub") or "")
        value = standard.norm(algebra, context.read(operand), kind)
        return marked(context, value, [mark for mark in marks if mark.slot != "_"])
    value = _atom(context, base)
    listed = base.inside("( )", "[ ]")
    if listed and listed.kind == "items" and marks and is_transposition(marks[0]):
        cells = [context.read(item) for item in listed.parts[::2]]
        if listed.parts[1].text == "," and all(not cell.shape.axes for cell in cells):
            value = algebra.blocks([cells])
    return marked(context, value, marks)


def _atom(context: Context, syntax: Syntax) -> t.Expr:
    algebra = context.algebra
    match syntax.kind:
        case "number":
            return t.Number(Fraction(syntax.text))
        case "fraction":
            above, below = map(context.read, syntax.parts)
            if below.shape.axes and len(below.shape.axes) == len(above.shape.axes) == 1:
                return algebra.entrywise(t.Divide, above, below)
            return algebra.divide(above, below)
        case "binomial":
            return _binomial(context, *syntax.parts)
        case "root":
            degree, operand = map(context.read, syntax.parts)
            return standard.root(algebra, operand, degree)
        case "grid":
            return _grid(context, syntax)
        case "group":
            return _group(context, syntax)
    place = next((part for part in syntax.parts[1:2]), syntax)
    raise Unreadable("syntax", f"{place.text or 'this'} cannot stand inside a value", place.start)


def _binomial(context: Context, *parts: Syntax) -> t.Expr:
    operands = [scalar(context.read(part), "each part of a binomial") for part in parts]
    return standard.apply("binomial", *operands)


def _group(context: Context, group: Syntax) -> t.Expr:
    content, algebra = group.parts[0], context.algebra
    if group.text == r"\lvert \rvert":
        value = context.read(content)
        if len(value.shape.axes) == 2:
            return standard.FUNCTIONS["det"](algebra, value)
        if value.shape.axes:
            raise ambiguous("|v| of a vector", group.start, r"write \|v\| for its length")
        return standard.apply("abs", value)
    if group.text == r"\langle \rangle" and len(content.listed("items")) == 3:
        left, right = map(context.read, content.parts[::2])
        if len(left.shape.axes) == 2:
            return standard.FUNCTIONS["tr"](algebra, inner(left, right))
        return inner(left, right)
    if group.text not in ("( )", "[ ]", r"\{ \}", ". ."):
        opener, closer = group.text.split()
        raise Unreadable("syntax", f"this {opener} is closed by {closer}", group.start)
    if content.kind in _CONDITIONS and group.text == "[ ]":
        return indicator(context.claim(content))
    if content.kind == "items":
        return _stack(context, content)
    if group.text == "( )" and content.text == "array" and _is_binomial(context, content):
        return _binomial(context, *(row.parts[0] for row in content.parts))
    return context.read(content)


def _is_binomial(context: Context, grid: Syntax) -> bool:
    """Two whole numbers, one above the other in round brackets, and not both literal."""
    cells = [cell for row in grid.parts for cell in row.parts]
    if len(cells) != 2 or len(grid.parts) != 2 or all(cell.kind == "number" for cell in cells):
        return False
    return all(is_whole(context.read(cell)) for cell in cells)


def _stack(context: Context, items: Syntax) -> t.Expr:
    """(w; b) is a column, and (a, b) a row."""
    rows = [[context.read(items.parts[0])]]
    for separator, item in zip(items.parts[1::2], items.parts[2::2], strict=True):
        if separator.text not in ",;":
            raise unsupported(f"{separator.text} stands outside a function", separator.start)
        rows += [[]] * (separator.text == ";")
        rows[-1] = [*rows[-1], context.read(item)]
    return context.algebra.blocks(rows)


def _grid(context: Context, grid: Syntax) -> t.Expr:
    if GRIDS.get(grid.text) == "{":
        return _cases(context, grid)
    cells = [[context.read(cell) for cell in row.parts] for row in grid.parts]
    value = context.algebra.blocks(cells)
    is_determinant = GRIDS.get(grid.text) == "|"
    return standard.FUNCTIONS["det"](context.algebra, value) if is_determinant else value


def _cases(context: Context, grid: Syntax) -> t.Expr:
    branches: list[tuple[t.Statement | None, t.Expr]] = []
    for row in grid.parts:
        cells = row.parts if len(row.parts) > 1 else row.parts[0].listed("items")[::2]
        if len(cells) != 2 or (branches and branches[-1][0] is None):
            raise Unreadable("syntax", "each case needs a value and a condition", row.start)
        condition = None if cells[1].text == "otherwise" else context.claim(cells[1])
        branches.append((condition, context.read(cells[0])))
    shape = next((value.shape for _, value in branches if value.shape.axes), t.SCALAR)
    branches = [(condition, context.algebra.shaped(value, shape)) for condition, value in branches]
    for _, value in branches:
        if not same_shape(shape, value.shape):
            raise misfit("one case is {}, and another {}", shape, value.shape)
    tested = tuple((condition, value) for condition, value in branches if condition)
    otherwise = None if branches[-1][0] else branches[-1][1]
    return t.Cases(tested, otherwise) if tested else branches[0][1]
