"""Eigenvalues, singular values and the norms that rest on them. A declared name wins."""

from __future__ import annotations

from derivations.checker.elaborate import standard
from derivations.checker.elaborate.marks import index_in, marked
from derivations.checker.elaborate.names import uses_of, value_use
from derivations.checker.elaborate.patterns import marks_of
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.elaborate.standard import apply
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import at, indicator, inner, multiply, square
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.tree.sizes import constant, difference, length, simplified

_CONDITION = (r"\kappa", r"\operatorname{cond}")


def call(context: Context, head: Syntax, rest: Row) -> tuple[t.Expr, Row] | None:
    r"""\lambda_{\max}(A), \lambda_i(A), \sigma_{\min}(A) and \kappa(A), of a matrix."""
    written, which = rest[0].base.inside("( )", "[ ]") if rest else None, head.script("sub")
    is_condition = head.name in _CONDITION and (which is None or which.text == "2")
    if written is None or not (is_condition or (which and head.name in (r"\lambda", r"\sigma"))):
        return None
    uses, end = uses_of(context, head), word_of(which.text) if which else ""
    if end in ("max", "min"):
        uses = [use for use in uses if use.meaning.pattern.marks and not use.indices]
    if uses and (end or value_use(context, head) or any(use.meaning.is_function for use in uses)):
        return None
    try:
        if len(context.probing().read(written).shape.axes) != 2:
            return None
    except Unreadable:
        if not end:
            return None
    matrix = context.read(written)
    if is_condition or which is None:
        value: t.Expr = t.Divide(*(singular_value(context, matrix, e) for e in ("max", "min")))
    else:
        build = eigenvalue if head.name == r"\lambda" else singular_value
        value = build(context, matrix, end if end in ("max", "min") else which)
    name = head.name + (f"_{{{which}}}" if which else "")
    marks = [mark for mark in marks_of(head.scripts) if mark.slot != "_"]
    value = t.Named(f"{name}({written})", value)
    return marked(context, value, [*marks, *marks_of(rest[0].scripts)]), rest[1:]


def eigenvalue(context: Context, matrix: t.Expr, which: str | Syntax) -> t.Expr:
    axis = square(matrix, "an eigenvalue")
    if isinstance(which, str):
        return t.Entry(t.Eigenvalues(matrix), (axis.first if which == "max" else axis.last,))
    index = index_in(context, which, axis)
    if context.fork("counting from the largest", "counting from the least", rule="customary"):
        index = simplified(t.Add((axis.first, axis.last, t.Negate(index))))
    return t.Entry(t.Eigenvalues(matrix), (index,))


def singular_value(context: Context, matrix: t.Expr, which: str | Syntax) -> t.Expr:
    """There are as many as the shorter side is long; some books pad a wide matrix's with zeros."""

    def of(gram: t.Expr) -> t.Expr:
        if isinstance(which, str):
            return apply("sqrt", eigenvalue(context, gram, which))
        index = index_in(context, which, gram.shape.rows)
        return apply("sqrt", t.Entry(t.Eigenvalues(gram), (index,)))

    rows, columns = map(length, matrix.shape.axes)
    tall, excess = inner(matrix, matrix), difference(rows, columns)
    if which != "min" or (excess is not None and excess >= 0):
        return of(tall)
    ways = ("as the last of $\\min(m, n)$ singular values", "with a zero for each extra column")
    if context.fork(*ways, rule="customary"):
        return of(tall)
    wide = of(multiply(matrix, t.Transpose(matrix)))
    return wide if excess else t.Cases(((t.Compare(">=", rows, columns), of(tall)),), wide)


def norm(context: Context, operand: t.Expr, under: Syntax | None) -> t.Expr:
    kind = "" if under is None else word_of(under.text) or str(under)
    if len(operand.shape.axes) == 2:
        return _of_matrix(context, operand, kind)
    if under is None or kind in ("1", "2", "F", r"\infty"):
        return standard.norm(context, operand, kind)
    if kind == "0":
        return context.algebra.total(
            operand.shape, lambda *k: indicator(t.Compare("!=", at(operand, k), t.ZERO))
        )
    weight = context.read(under)
    if len(weight.shape.axes) == 2 and operand.shape.rows:
        return apply("sqrt", multiply(inner(operand, weight), operand))
    if weight.shape.axes or (constant(weight) or 1) < 0:
        raise unsupported(f"the norm {kind} is not one that the checker reads")
    total = context.algebra.total(
        operand.shape, lambda *k: t.Power(apply("abs", at(operand, k)), weight)
    )
    return t.Power(total, t.Divide(t.ONE, weight))


def _of_matrix(context: Context, matrix: t.Expr, kind: str) -> t.Expr:
    algebra, (rows, columns) = context.algebra, matrix.shape.axes
    if not kind:
        ways = (r"as Frobenius's norm (write $\|A\|_F$)", r"as the spectral norm ($\|A\|_2$)")
        kind = "F2"[context.fork(*ways, rule="customary")]
    if kind in ("F", "Fro", "fro"):
        return t.Norm(matrix)
    if kind in ("2", "op"):
        return singular_value(context, matrix, "max")
    if kind == "*":
        squares = t.Eigenvalues(inner(matrix, matrix))
        return algebra.total(t.Shape(columns), lambda k: apply("sqrt", t.Entry(squares, (k,))))
    if kind not in ("1", r"\infty"):
        raise unsupported(f"the norm {kind} of a matrix is not one that the checker reads")
    if context.fork("as the norm of an operator", "as the norm of all its entries"):
        return standard.norm(context, matrix, kind)
    i, j = algebra.index(rows), algebra.index(columns)
    added, compared = (i, j) if kind == "1" else (j, i)
    return t.Reduce("max", compared, t.Reduce("sum", added, apply("abs", t.Entry(matrix, (i, j)))))
