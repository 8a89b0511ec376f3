"""What prose often assumes of a name, or of two, as statements."""

from __future__ import annotations

from collections.abc import Callable

from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import Algebra, at, connect, inner, multiply
from derivations.checker.tree.sizes import number

# Each gives None where the shapes rule it out.
Trait = Callable[[Algebra, t.Expr], t.Statement | None]
Tie = Callable[[Algebra, t.Expr, t.Expr], t.Statement | None]
_TWO = number(2)


def _square(build: Trait) -> Trait:
    def of_a_square(algebra: Algebra, a: t.Expr) -> t.Statement | None:
        return build(algebra, a) if a.shape.rows and a.shape.rows == a.shape.columns else None

    return of_a_square


def _entries(build: Callable[..., t.Statement]) -> Trait:
    """`build` is given an entry, and its indices."""

    def of_each(algebra: Algebra, a: t.Expr) -> t.Statement:
        indices = tuple(map(algebra.index, a.shape.axes))
        said = build(at(a, indices), *indices)
        return t.ForAll(indices, said) if indices else said

    return of_each


def _zero_where(relation: t.Relation) -> Trait:
    def is_zero(entry: t.Expr, row: t.Expr, column: t.Expr) -> t.Statement:
        parts = t.Compare(relation, row, column), t.Compare("=", entry, t.ZERO)
        return connect("implies", parts)

    return _square(_entries(is_zero))


def _one_of(*values: t.Expr) -> Trait:
    build = _entries(lambda x, *_: connect("or", [t.Compare("=", x, each) for each in values]))

    def of_any_real(algebra: Algebra, a: t.Expr) -> t.Statement | None:
        is_bounded = isinstance(a, t.Symbol) and a.domain != t.REALS  # it would leave one value
        return None if is_bounded else build(algebra, a)

    return of_any_real


def _is(value: t.Expr) -> Callable[[Algebra, t.Expr], t.Statement]:
    return lambda _, n: t.Compare("=", n, value)


def _leaves(rest: t.Expr) -> Callable[[Algebra, t.Expr], t.Statement]:
    """When it is halved."""
    return lambda _, n: t.Compare(
        "=", n, t.Add((t.Multiply(_TWO, t.Apply("floor", (t.Divide(n, _TWO),))), rest))
    )


def _has_equal_entries(algebra: Algebra, a: t.Expr) -> t.Statement | None:
    if len(a.shape.axes) != 1:
        return None
    first = t.Entry(a, (a.shape.axes[0].first,))
    return _entries(lambda x, *_: t.Compare("=", x, first))(algebra, a)


def _is_symmetric(algebra: Algebra, a: t.Expr) -> t.Statement:
    return t.Compare("=", a, t.Transpose(a))


def _is_projection(algebra: Algebra, a: t.Expr) -> t.Statement:
    return connect("and", [_is_symmetric(algebra, a), t.Compare("=", multiply(a, a), a)])


def _is_orthonormal(algebra: Algebra, a: t.Expr) -> t.Statement | None:
    if not (a.shape.rows and a.shape.columns):
        return None
    return t.Compare("=", inner(a, a), algebra.identity(a.shape.columns))


def _is_unit(algebra: Algebra, a: t.Expr) -> t.Statement | None:
    return t.Compare("=", t.Norm(a), t.ONE) if len(a.shape.axes) == 1 else None


def _column_sums(algebra: Algebra, a: t.Expr, total: t.Expr) -> t.Statement | None:
    if not a.shape.axes:
        return None
    first, *others = map(algebra.index, a.shape.axes)
    said = t.Compare("=", t.Reduce("sum", first, t.Entry(a, (first, *others))), total)
    return t.ForAll(tuple(others), said) if others else said


def is_centred(algebra: Algebra, a: t.Expr) -> t.Statement | None:
    return _column_sums(algebra, a, t.ZERO)


def _are_shares(algebra: Algebra, a: t.Expr) -> t.Statement:
    bounds = _entries(lambda x, *_: t.Compare(">", x, t.ZERO))(algebra, a)
    total = _column_sums(algebra, a, t.ONE) or t.Compare("<", a, t.ONE)
    return connect("and", [each for each in (bounds, total) if each])


def _are_inverse(algebra: Algebra, a: t.Expr, b: t.Expr) -> t.Statement | None:
    if a.shape.rows != a.shape.columns:
        return None
    return t.Compare("=", multiply(a, b), algebra.identity(a.shape.rows) if a.shape.rows else t.ONE)


def _sum_to_one(_: Algebra, a: t.Expr, b: t.Expr) -> t.Statement | None:
    return None if a.shape.axes else t.Compare("=", t.Add((a, b)), t.ONE)


# By the key of a trait, and then by the words for each way to have it.
OF_ONE: dict[str, dict[str, Trait]] = {
    "symmetric": {"is symmetric": _square(_is_symmetric)},
    "skew": {"is skew": _square(lambda _, a: t.Compare("=", a, t.Negate(t.Transpose(a))))},
    "definite": {"is definite": _square(lambda algebra, a: algebra.compare("succ", a, t.ZERO))},
    "orthogonal": {"has orthonormal columns": _is_orthonormal},
    "diagonal": {"is diagonal": _zero_where("!=")},
    "triangular": {
        "is upper triangular": _zero_where(">"),
        "is lower triangular": _zero_where("<"),
    },
    "idempotent": {"is a projection": _square(_is_projection)},
    "unit": {"has length 1": _is_unit},
    "centred": {"has mean 0": is_centred},
    "shares": {
        "holds probabilities": _are_shares,
        "has probabilities in its rows": _square(lambda g, a: _are_shares(g, t.Transpose(a))),
    },
    "positive": {
        "is positive": _entries(lambda x, *_: t.Compare(">", x, t.ZERO)),
        "is negative": _entries(lambda x, *_: t.Compare("<", x, t.ZERO)),
    },
    "equal": {"has equal entries": _has_equal_entries},
    "binary": {"is 0 or 1": _one_of(t.ZERO, t.ONE)},
    "signs": {"is 1 or -1": _one_of(t.ONE, t.Negate(t.ONE)), "is 0 or 1": _one_of(t.ZERO, t.ONE)},
}
OF_TWO: dict[str, dict[str, Tie]] = {
    "orthogonal": {
        "are orthogonal": lambda _, a, b: (
            t.Compare("=", inner(a, b), t.ZERO) if a.shape.rows and not a.shape.columns else None
        )
    },
    "inverse": {"are each other's inverse": _are_inverse},
    "equal": {"are equal": lambda _, a, b: t.Compare("=", a, b)},
    "shares": {"sum to 1": _sum_to_one},
    "ordered": {
        "are in rising order": lambda _, a, b: None if a.shape.axes else t.Compare("<", a, b)
    },
}
VALUES = {"zero": ("0", t.ZERO), "one": ("1", t.ONE), "half": ("1/2", t.Divide(t.ONE, _TWO))}
OF_A_COUNT = {
    "few": {f"is {size}": _is(number(size)) for size in (2, 3, 1)},
    "parity": {"is even": _leaves(t.ZERO), "is odd": _leaves(t.ONE)},
}
