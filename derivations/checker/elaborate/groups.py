"""Factors that reach no further than themselves: numbers, fractions, brackets and grids."""

from __future__ import annotations

from fractions import Fraction

from derivations.checker.elaborate import dots, spectra, standard
from derivations.checker.elaborate.marks import marked
from derivations.checker.elaborate.patterns import marks_of
from derivations.checker.elaborate.readings import Rule
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import GRIDS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import indicator, inner, scalar, transpose
from derivations.checker.tree.errors import Unreadable, ambiguous, unsupported
from derivations.checker.tree.functions import BY_BRACKETS
from derivations.checker.tree.sizes import fits, is_whole, misfit, same_shape

_CONDITIONS = ("relation", "both", "either")


def closed_factor(context: Context, factor: Syntax) -> t.Expr:
    base, marks = factor.base, marks_of(factor.scripts)
    operand = base.inside(r"\lVert \rVert", r"\lvert \rvert")
    if operand is None:
        return marked(context, _atom(context, base), marks)
    kind, value = str(factor.script("sub") or ""), context.read(operand)
    if base.text == r"\lVert \rVert" or (kind and value.shape.axes):
        value = spectra.norm(context, value, factor.script("sub"))
        return marked(context, value, [mark for mark in marks if mark.slot != "_"])
    return marked(context, _between_bars(context, operand, value), marks)


def _between_bars(context: Context, written: Syntax, value: t.Expr) -> t.Expr:
    rows, columns = value.shape.rows, value.shape.columns
    if rows and columns:
        if not fits(rows, columns):
            raise ambiguous(f"|{written}|, which is not square,", None, r"write \|A\|_F")
        return standard.FUNCTIONS["det"](context.algebra, value)
    ways = (rf"as $\|{written}\|$", rf"as $\operatorname{{abs}}({written})$")
    if (rows or columns) and not context.fork(*ways):
        return t.Norm(value)
    return standard.FUNCTIONS["abs"](context.algebra, value)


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
    cells = [context.read(part) for part in parts]
    rule: Rule = "fallback" if all(map(is_whole, cells)) else "customary"
    if context.fork("as a binomial coefficient", "as a column (write a bmatrix)", rule=rule):
        return context.algebra.blocks([[cell] for cell in cells])
    return standard.apply("binomial", *(scalar(cell, "each part of a binomial") for cell in cells))


def _group(context: Context, group: Syntax) -> t.Expr:
    content, (opener, closer) = group.parts[0], group.text.split()
    if function := BY_BRACKETS.get((opener, closer)):
        return context.algebra.entrywise(
            lambda x: standard.apply(function, x), context.read(content)
        )
    if group.text == r"\langle \rangle" and len(content.listed("items")) == 3:
        left, right = map(context.read, content.parts[::2])
        if not left.shape.axes and not right.shape.axes:
            context.doubt("as an inner product", "as a vector (write round brackets)")
        return _inner_product(context, left, right)
    if group.text not in ("( )", "[ ]", r"\{ \}", ". ."):
        raise Unreadable("syntax", f"this {opener} is closed by {closer}", group.start)
    if content.kind in _CONDITIONS and group.text == "[ ]":
        return indicated(context, content)
    if content.kind == "items" and group.text == r"\{ \}":
        raise unsupported(r"a set is read only after \in, \max or \min", group.start)
    if content.kind == "items":
        return _tuple(context, content)
    if group.text == "( )" and content.text == "array" and (cells := _two_whole(context, content)):
        if not all(cell.kind == "number" for cell in cells):
            return _binomial(context, *cells)
    if group.text in ("[ ]", r"\{ \}") and content.kind in ("name", "number"):
        context.doubt(f"as $({content})$", "as its whole or fractional part")
    return context.read(content)


def indicated(context: Context, condition: Syntax) -> t.Expr:
    """1[z > 0], of an array, is the mask that ReLU's slope is."""
    claim, ways = context.claim(condition), ("entry by entry", "as one number, for all entries")
    if isinstance(claim, t.Compare) and claim.left.shape.axes and claim.relation[0] in "<>":
        if not context.fork(*ways, rule="customary"):
            return context.algebra.entrywise(
                lambda *sides: indicator(t.Compare(claim.relation, *sides)), claim.left, claim.right
            )
    return indicator(claim)


def _inner_product(context: Context, left: t.Expr, right: t.Expr) -> t.Expr:
    if len(left.shape.axes) == 2:
        return standard.FUNCTIONS["tr"](context.algebra, inner(left, right))
    return inner(
        *(transpose(v) if v.shape.columns and not v.shape.rows else v for v in (left, right))
    )


def _two_whole(context: Context, grid: Syntax) -> Row:
    """Its cells, if they are two whole numbers, one above the other."""
    cells = [cell for row in grid.parts for cell in row.parts]
    values = map(context.read, cells if len(cells) == len(grid.parts) == 2 else ())
    return cells if [is_whole(v) and not v.shape.axes for v in values] == [True, True] else ()


def _tuple(context: Context, items: Syntax) -> t.Expr:
    """(w; b) is a column. (a, b) is a row, unless only a column or an inner product fits."""
    separators = {separator.text for separator in items.parts[1::2]}
    if strange := separators - {",", ";"}:
        raise unsupported(f"{min(strange)} stands outside a function", items.parts[1].start)
    if any(map(dots.is_dots, items.parts)):
        value = dots.listed(context, items.parts[::2])
        value = value if separators == {";"} else transpose(value)
    else:
        rows: list[list[t.Expr]] = [[]]
        for separator, item in zip([None, *items.parts[1::2]], items.parts[::2], strict=True):
            rows += [[]] if separator and separator.text == ";" else []
            rows[-1].append(context.read(item))
        if len(rows) == 1 and [len(cell.shape.axes) for cell in rows[0]] == [1, 1]:
            if context.fork("as a matrix", "as an inner product", rule="fallback"):
                return _inner_product(context, *rows[0])
        value = context.algebra.blocks(rows)
    if value.shape.rows or not context.fork("as a row", "as a column", rule="fallback"):
        return value
    return transpose(value)


def _grid(context: Context, grid: Syntax) -> t.Expr:
    if GRIDS.get(grid.text) == "{":
        return _cases(context, grid)
    written = [cell for row in grid.parts for cell in row.parts]
    if any(map(dots.is_dots, written)) and len(grid.parts) in (1, len(written)):
        column = dots.listed(context, written)
        return column if grid.parts[1:] else transpose(column)
    if grid.text == "pmatrix" and (pair := _two_whole(context, grid)):
        if context.fork("as a column", r"as $\binom{n}{k}$", rule="fallback"):
            return standard.apply("binomial", *map(context.read, pair))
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
