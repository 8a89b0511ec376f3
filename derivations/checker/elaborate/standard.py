"""The functions and constants that need no declaration. A declaration of the same name wins."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from derivations.checker.elaborate.marks import index_in, marked, primes_of
from derivations.checker.elaborate.patterns import marks_of, spread
from derivations.checker.elaborate.readings import Fork
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.elaborate.special import normal_probability
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import Algebra, at, kronecker, scalar, square
from derivations.checker.tree.errors import ambiguous, unsupported
from derivations.checker.tree.functions import BY_WORD
from derivations.checker.tree.sizes import describe, number, open_axis

Builder = Callable[[Algebra, t.Expr], t.Expr]


def apply(function: str, *arguments: t.Expr) -> t.Expr:
    return t.Apply(function, arguments)


def _entrywise(operation: Callable[[t.Expr], t.Expr]) -> Builder:
    return lambda algebra, operand: algebra.entrywise(operation, operand)


def _primitive(function: str) -> Builder:
    return _entrywise(lambda x: apply(function, x))


def _trace(algebra: Algebra, matrix: t.Expr) -> t.Expr:
    if not matrix.shape.axes:
        return matrix
    return algebra.total(t.Shape(square(matrix, "a trace")), lambda k: t.Entry(matrix, (k, k)))


def _determinant(algebra: Algebra, matrix: t.Expr) -> t.Expr:
    if not matrix.shape.axes:
        return matrix
    square(matrix, "a determinant")
    return t.Determinant(matrix)


def _diagonal(algebra: Algebra, operand: t.Expr) -> t.Expr:
    if len(operand.shape.axes) == 2:
        return algebra.table(t.Shape(square(operand, "diag")), lambda k: t.Entry(operand, (k, k)))
    axis = _along(operand, "diag")
    return algebra.table(
        t.Shape(axis, axis), lambda r, c: t.Multiply(kronecker(r, c), t.Entry(operand, (r,)))
    )


def _softmax(algebra: Algebra, scores: t.Expr) -> t.Expr:
    _along(scores, "softmax")
    total = algebra.total(scores.shape, lambda k: apply("exp", t.Entry(scores, (k,))))
    return algebra.entrywise(lambda score: t.Divide(apply("exp", score), total), scores)


def _log_sum_exp(algebra: Algebra, scores: t.Expr) -> t.Expr:
    _along(scores, "logsumexp")
    return apply("log", algebra.total(scores.shape, lambda k: apply("exp", t.Entry(scores, (k,)))))


def _along(vector: t.Expr, function: str) -> t.Axis:
    if len(vector.shape.axes) != 1:
        raise unsupported(f"{function} needs a vector, not {describe(vector.shape)}")
    return vector.shape.axes[0]


def _one_plus_exp(x: t.Expr) -> t.Expr:
    return t.Add((t.ONE, apply("exp", x)))


def _arcsin(x: t.Expr) -> t.Expr:
    """By the half angle, so that it is defined at -1 and 1 too."""
    cosine = apply("sqrt", t.Add((t.ONE, t.Negate(t.Power(x, number(2))))))
    return t.Multiply(number(2), apply("arctan", t.Divide(x, t.Add((t.ONE, cosine)))))


def _arccos(x: t.Expr) -> t.Expr:
    return t.Add((t.Divide(t.Constant("pi"), number(2)), t.Negate(_arcsin(x))))


FUNCTIONS: dict[str, Builder] = {word: _primitive(name) for word, name in BY_WORD.items()} | {
    "lg": _primitive("log"),  # `call` gives it its base
    "cot": _entrywise(lambda x: t.Divide(apply("cos", x), apply("sin", x))),
    "coth": _entrywise(lambda x: t.Divide(apply("cosh", x), apply("sinh", x))),
    "sec": _entrywise(lambda x: t.Divide(t.ONE, apply("cos", x))),
    "csc": _entrywise(lambda x: t.Divide(t.ONE, apply("sin", x))),
    "arcsin": _entrywise(_arcsin),
    "arccos": _entrywise(_arccos),
    "erfc": _entrywise(lambda x: t.Add((t.ONE, t.Negate(apply("erf", x))))),
    "sigmoid": _entrywise(lambda x: t.Divide(t.ONE, _one_plus_exp(t.Negate(x)))),
    "logit": _entrywise(lambda p: apply("log", t.Divide(p, t.Add((t.ONE, t.Negate(p)))))),
    "softplus": _entrywise(lambda x: apply("log", _one_plus_exp(x))),
    "relu": _entrywise(lambda x: apply("max", x, t.ZERO)),
    "softmax": _softmax,
    "logsoftmax": lambda algebra, scores: _primitive("log")(algebra, _softmax(algebra, scores)),
    **dict.fromkeys(("logsumexp", "lse"), _log_sum_exp),
    **dict.fromkeys(
        ("silu", "swish"), _entrywise(lambda x: t.Divide(x, _one_plus_exp(t.Negate(x))))
    ),
    "gelu": _entrywise(lambda x: t.Multiply(x, normal_probability(x))),
    "tr": _trace,
    "trace": _trace,
    "det": _determinant,
    "diag": _diagonal,
}
_OF_SCORES = ("softmax", "logsoftmax", "logsumexp", "lse")
OF_ARRAYS = ("tr", "trace", "det", "diag", *_OF_SCORES)
LOGARITHMS = ("log", "ln", "lg")
_BASES = Fork((r"with $\ln$", r"with $\log_{10}$", r"with $\log_2$"), "customary")
_OF_MATRICES = ("exp", "log", "ln", "sin", "cos", "sinh", "cosh")
INDICATORS = {r"\mathbb{1}", r"\mathbb{I}", r"\mathbf{1}", r"\mathbf{I}", "I", "1"}
_CONSTANTS = {
    "e": t.Constant("e"),
    r"\pi": t.Constant("pi"),
    r"\infty": t.Constant("infinity"),
}


def call(context: Context, head: Syntax, operand: Row) -> t.Expr:
    word, (order, marks) = word_of(head.name).lower(), primes_of(marks_of(head.scripts))
    if inverse := [mark for mark in marks if str(mark.syntax) == "- 1"]:
        if word != "tan":
            raise ambiguous(f"{word}^{{-1}}", head.start, "write the inverse function out")
        word, marks = "arctan", [mark for mark in marks if mark not in inverse]
    within = replace(context, spreading=True) if word in _OF_SCORES else context
    argument = within.read(joined("product", operand))
    shape = argument.shape
    if word in _OF_MATRICES and shape.rows and shape.rows == shape.columns:
        entries = rf"entry by entry (define $B_{{ij}} := \{word} A_{{ij}}$)"
        context.doubt(entries, f"as the matrix function {word}", "equal")
    if word in ("sin", "cos", "tan") and isinstance(argument, t.Number) and argument.value >= 15:
        context.doubt("in radians", r"in degrees (write $30^\circ$)")
    value = _function(word, order)(context.algebra, argument)
    if (
        word == "diag"
        and len(shape.axes) == 2
        and context.fork("as a column", "as a matrix", rule="fallback")
    ):
        value = _diagonal(context.algebra, value)
    if word in LOGARITHMS and (base := _base(context, word, head, argument)):
        value = context.algebra.divide(value, apply("log", scalar(base, "a base")))
        marks = [mark for mark in marks if mark.slot != "_"]
    is_plain = isinstance(value, t.Apply | t.Determinant) or value is argument
    if not is_plain and not order and len(operand) == 1 and operand[0].kind == "group":
        value = t.Named(f"{head.name}({operand[0].parts[0]})", value)
    return marked(context, value, marks)


def _function(word: str, order: int) -> Builder:
    """The function, or its derivative of that order."""

    def derivative(algebra: Algebra, point: t.Expr) -> t.Expr:
        variable = algebra.symbol("u")
        return t.Derivative(variable, _function(word, order - 1)(algebra, variable), point)

    if not order:
        return FUNCTIONS[word]
    if word in OF_ARRAYS:
        raise unsupported(f"{word} has no prime")
    return lambda algebra, operand: algebra.entrywise(lambda x: derivative(algebra, x), operand)


def _base(context: Context, word: str, head: Syntax, argument: t.Expr) -> t.Expr | None:
    if written := head.script("sub"):
        return context.read(written)
    if word == "lg":
        return number((10, 2)[context.fork(*_BASES.ways[1:])])
    numeral = argument.base if isinstance(argument, t.Power) else argument
    if word == "log" and (not t.free_symbols(numeral) or _BASES in (context.choices or ())):
        return log_base(context)
    return None


def log_base(context: Context) -> t.Expr | None:
    r"""\log is natural. Of a plain number, or beside \ln, it may have been meant otherwise."""
    return (None, number(10), number(2))[context.fork(*_BASES.ways, rule=_BASES.rule)]


def constant(context: Context, factor: Syntax) -> t.Expr | None:
    name, marks, algebra = factor.name, marks_of(factor.scripts), context.algebra
    subscripts = [mark.syntax for mark in marks if mark.slot == "_"]
    others = [mark for mark in marks if mark.slot != "_"]
    if name in _CONSTANTS and not subscripts:
        return marked(context, _CONSTANTS[name], marks)
    if name == r"\delta" and subscripts and len(pair := spread(subscripts, 2)) == 2:
        return marked(context, kronecker(*(index_in(context, s, None) for s in pair)), others)
    is_identity = name in ("I", r"\mathbf{I}", r"\mathbb{I}")
    if not is_identity and name not in (r"\mathbf{1}", r"\mathbb{1}", r"\vec{1}"):
        return None
    if is_identity and len(subscripts) == 2:
        return marked(context, kronecker(*(index_in(context, s, None) for s in subscripts)), others)
    axis = open_axis(f"the size of {name}")
    if size := factor.script("sub"):
        axis = t.Axis(t.ONE, index_in(context, size, None))
    ones = t.Named(r"\mathbf{1}", algebra.table(t.Shape(axis), lambda _: t.ONE))
    return marked(context, algebra.identity(axis) if is_identity else ones, others)


def extreme(algebra: Algebra, sense: str, operands: Sequence[t.Expr]) -> t.Expr:
    if len(operands) > 1:
        return algebra.entrywise(lambda *entries: apply(sense, *entries), *operands)
    return algebra.total(operands[0].shape, lambda *ij: at(operands[0], ij), sense)


def norm(context: Context, operand: t.Expr, kind: str) -> t.Expr:
    algebra = context.algebra
    if kind in ("1", r"\infty"):
        operation = "sum" if kind == "1" else "max"
        return algebra.total(operand.shape, lambda *k: apply("abs", at(operand, k)), operation)
    return t.Norm(operand) if operand.shape.axes else apply("abs", operand)


def root(algebra: Algebra, operand: t.Expr, degree: t.Expr) -> t.Expr:
    if len(operand.shape.axes) == 2:
        raise unsupported("the root of a matrix is not read")
    if degree == t.Number(Fraction(2)):
        return algebra.entrywise(lambda x: apply("sqrt", x), operand)
    return algebra.power(operand, algebra.divide(t.ONE, degree))
