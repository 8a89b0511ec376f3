"""The typed tree: all that the prover and the sampler share.

Every node is well shaped by construction. Every binder binds a symbol of its own, so nothing is
ever captured. All numbers are real. Notation that needs no node of its own (trace, identity,
diag, entrywise products, softmax) is a `Table` or a `Reduce` inside a `Named`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from operator import is_
from typing import Any, Literal, TypeVar

from derivations.checker.tree.functions import FUNCTIONS

Relation = Literal["=", "!=", "<", "<=", ">", ">=", "succ", "succeq"]


@dataclass(frozen=True)
class Node:
    """Anything that `walk` and `substitute` descend into."""


@dataclass(frozen=True)
class Axis(Node):
    """The whole numbers from `first` to `last`; none when `last < first`."""

    first: Expr
    last: Expr


@dataclass(frozen=True)
class Shape(Node):
    """A scalar has no axis, a column has `rows`, a row has `columns`, a matrix has both."""

    rows: Axis | None = None
    columns: Axis | None = None

    @property
    def axes(self) -> tuple[Axis, ...]:
        rows = () if self.rows is None else (self.rows,)
        return rows if self.columns is None else (*rows, self.columns)

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)


SCALAR = Shape()


@dataclass(frozen=True)
class Domain(Node):
    """Where each entry of a symbol lies. `values`, if any, is all there is to say."""

    integer: bool = False
    lower: Expr | None = None
    upper: Expr | None = None
    lower_open: bool = False
    upper_open: bool = False
    values: tuple[Fraction, ...] = ()


REALS = Domain()


@dataclass(frozen=True)
class Expr(Node):
    @property
    def shape(self) -> Shape:
        return SCALAR


@dataclass(frozen=True)
class Number(Expr):
    value: Fraction


@dataclass(frozen=True)
class Constant(Expr):
    """`infinity` stands only as a bound, a limit's point or a limit's value, negated or not."""

    name: Literal["pi", "e", "infinity"]


@dataclass(frozen=True)
class Symbol(Expr):
    """A declared or bound name. `serial` tells apart two that are spelled alike.

    With `family` it stands only inside `Member`; an axis of `None` is a range that was never
    stated, and any whole number indexes it. With `parameters` it is an abstract smooth function,
    and stands only inside `Call`. Either way `form` and `domain` describe one value of it.
    A `random` one has a value only inside `Draw`.
    """

    name: str  # LaTeX, as the reader sees it: `\\theta`, `x^{(i)}`
    serial: int = 0
    form: Shape = SCALAR
    domain: Domain = REALS
    family: tuple[Axis | None, ...] = ()
    parameters: tuple[Shape, ...] = ()
    random: bool = False

    @property
    def shape(self) -> Shape:
        return self.form

    def __hash__(self) -> int:
        return hash((self.name, self.serial))  # its shape and domain are whole trees


@dataclass(frozen=True)
class Member(Expr):
    family: Symbol
    indices: tuple[Expr, ...]

    @property
    def shape(self) -> Shape:
        return self.family.form


@dataclass(frozen=True)
class Call(Expr):
    function: Symbol
    arguments: tuple[Expr, ...]

    @property
    def shape(self) -> Shape:
        return self.function.form


@dataclass(frozen=True)
class Named(Expr):
    """Means `value`. The label is how the page wrote it, and is only for display."""

    label: str
    value: Expr

    @property
    def shape(self) -> Shape:
        return self.value.shape


@dataclass(frozen=True)
class Add(Expr):
    """Terms of one shape. `a - b` is `a + Negate(b)`."""

    terms: tuple[Expr, ...]

    @property
    def shape(self) -> Shape:
        return self.terms[0].shape


@dataclass(frozen=True)
class Negate(Expr):
    operand: Expr

    @property
    def shape(self) -> Shape:
        return self.operand.shape


@dataclass(frozen=True)
class Multiply(Expr):
    """Scaling when a side is a scalar; else the matrix product (inner and outer ones too)."""

    left: Expr
    right: Expr

    @property
    def shape(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        if not left.axes or not right.axes:
            return left if left.axes else right
        return Shape(left.rows, right.columns)


@dataclass(frozen=True)
class Divide(Expr):
    numerator: Expr
    denominator: Expr  # a scalar

    @property
    def shape(self) -> Shape:
        return self.numerator.shape


@dataclass(frozen=True)
class Power(Expr):
    """Of scalars. A negative base needs a whole exponent; 0^0 is 1 only for a whole-number type."""

    base: Expr
    exponent: Expr


@dataclass(frozen=True)
class Apply(Expr):
    """A function of scalars, by its key in `FUNCTIONS`."""

    function: str
    arguments: tuple[Expr, ...]

    def __post_init__(self) -> None:
        assert self.function in FUNCTIONS, f"{self.function} is not a standard function"


@dataclass(frozen=True)
class Entry(Expr):
    """One index for each axis of the operand."""

    operand: Expr
    indices: tuple[Expr, ...]


@dataclass(frozen=True)
class Table(Expr):
    """The vector or matrix whose entry is `body`; an index runs over its own domain."""

    row: Symbol | None
    column: Symbol | None
    body: Expr

    @property
    def shape(self) -> Shape:
        return Shape(*(axis_of(index) if index else None for index in (self.row, self.column)))


@dataclass(frozen=True)
class Blocks(Expr):
    """A literal matrix, or a stack such as (w; b). Cells may be vectors or matrices."""

    cells: tuple[tuple[Expr, ...], ...]
    form: Shape

    @property
    def shape(self) -> Shape:
        return self.form


@dataclass(frozen=True)
class Transpose(Expr):
    operand: Expr

    @property
    def shape(self) -> Shape:
        return self.operand.shape.transposed


@dataclass(frozen=True)
class Inverse(Expr):
    operand: Expr  # a square matrix

    @property
    def shape(self) -> Shape:
        return self.operand.shape


@dataclass(frozen=True)
class Determinant(Expr):
    operand: Expr  # a square matrix


@dataclass(frozen=True)
class Eigenvalues(Expr):
    """As a column, from the largest down, each as often as it occurs. They must all be real."""

    operand: Expr  # a square matrix

    @property
    def shape(self) -> Shape:
        return Shape(self.operand.shape.rows)


@dataclass(frozen=True)
class MatrixRoot(Expr):
    """Of a positive semidefinite matrix: the one such matrix whose square it is."""

    operand: Expr

    @property
    def shape(self) -> Shape:
        return self.operand.shape


@dataclass(frozen=True)
class Norm(Expr):
    """The root of the sum of all squared entries: Euclidean, or Frobenius."""

    operand: Expr


@dataclass(frozen=True)
class Reduce(Expr):
    """Over the domain of `index`. Only a sum may have a body that is not a scalar."""

    operation: Literal["sum", "product", "max", "min"]
    index: Symbol
    body: Expr

    @property
    def shape(self) -> Shape:
        return self.body.shape


@dataclass(frozen=True)
class Cases(Expr):
    """The first branch whose condition holds; undefined when none does and nothing is left."""

    branches: tuple[tuple[Statement, Expr], ...]
    otherwise: Expr | None = None

    @property
    def shape(self) -> Shape:
        return self.branches[0][1].shape


@dataclass(frozen=True)
class Derivative(Expr):
    """Of `body` by the bound `variable`, at `point`. All entries of the variable are independent.

    Scalar by anything has the variable's shape, and anything by a scalar the body's. A column by
    a column is the Jacobian, with a row for each entry of the body; a Hessian is that of a
    gradient. By one entry, it is an `Entry` of these. By member i of a family z, each z_k of the
    body is `Cases(k = i: variable, otherwise z_k)`.
    """

    variable: Symbol
    body: Expr
    point: Expr

    @property
    def shape(self) -> Shape:
        body, variable = self.body.shape, self.variable.shape
        if not body.axes or not variable.axes:
            return body if body.axes else variable
        return Shape(body.rows, variable.rows)


@dataclass(frozen=True)
class Integral(Expr):
    variable: Symbol
    lower: Expr
    upper: Expr
    body: Expr  # a scalar


@dataclass(frozen=True)
class Limit(Expr):
    """Of a scalar. `a = b + o(h)` is read as: the limit of (a - b) / h is 0."""

    variable: Symbol
    point: Expr
    side: Literal["both", "above", "below"]
    body: Expr


@dataclass(frozen=True)
class Optimum(Expr):
    """The best value, or (`argument`) the set that reaches it. Several numbers form a column.

    It is sought in the domains of `variables`, wherever `constraint` holds.
    """

    sense: Literal["max", "min"]
    argument: bool
    variables: tuple[Symbol, ...]
    body: Expr
    constraint: Statement | None = None

    @property
    def shape(self) -> Shape:
        if self.argument and self.variables[1:] and not any(v.shape.axes for v in self.variables):
            return Shape(Axis(ONE, Number(Fraction(len(self.variables)))))
        return self.variables[0].shape if self.argument else SCALAR


@dataclass(frozen=True)
class Draw(Expr):
    """What a random symbol, or a member of one, is at an outcome of the one experiment."""

    operand: Symbol | Member
    outcome: Symbol

    @property
    def shape(self) -> Shape:
        return self.operand.shape

    @property
    def symbol(self) -> Symbol:
        return self.operand.family if isinstance(self.operand, Member) else self.operand


@dataclass(frozen=True)
class Law(Node):
    """A named law, by its key in `densities.LAWS`. With a `variable`, a density: one parameter."""

    key: str
    parameters: tuple[Expr, ...]
    variable: Symbol | None = None


@dataclass(frozen=True)
class Expectation(Expr):
    """The mean of `body` over the outcomes `variable` at which each of `given` is its `at`.

    With a `law`, `variable` is no outcome, but a value that is drawn from that law.
    """

    variable: Symbol
    body: Expr
    given: tuple[Expr, ...] = ()
    at: tuple[Expr, ...] = ()
    law: Law | None = None

    @property
    def shape(self) -> Shape:
        return self.body.shape


@dataclass(frozen=True)
class Statement(Node):
    pass


@dataclass(frozen=True)
class Compare(Statement):
    """Sides of one shape; a bare 0 has become a `Table` of zeros.

    `!=` says that some entry differs, and an order holds entry by entry. `succ` and `succeq` say
    that left - right is symmetric and positive definite, or semidefinite.
    """

    relation: Relation
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Connect(Statement):
    """`implies` and `iff` have two parts. A side that is undefined at a point is false there."""

    connective: Literal["and", "or", "implies", "iff"]
    parts: tuple[Statement, ...]


@dataclass(frozen=True)
class ForAll(Statement):
    variables: tuple[Symbol, ...]
    body: Statement


@dataclass(frozen=True)
class Surely(Statement):
    """With probability 1."""

    outcome: Symbol
    body: Statement


@dataclass(frozen=True)
class Distributed(Statement):
    """Once the `given` values are known, `value` has this law. Its parameters may use them."""

    outcome: Symbol
    value: Expr
    law: Law
    given: tuple[Draw, ...] = ()


@dataclass(frozen=True)
class Independent(Statement):
    """The groups are independent of each other. A family stands here for all of its members.

    With only one group, of families, their members at different indices are. If `identical`,
    they have one law too. All of this holds once the `given` symbols are known.
    """

    groups: tuple[tuple[Symbol | Member, ...], ...]
    identical: bool = False
    given: tuple[Symbol, ...] = ()


ZERO, ONE = Number(Fraction(0)), Number(Fraction(1))
_PLAIN = {Symbol, Number, Domain, Shape, Axis, Named, Add, Negate, Multiply, Divide, Power}
_ATOMIC = {str, bool, int, type(None)}
_LONG_WALK = 60
_last_long_walk: tuple[tuple[Node, ...], list[Node]] = (), []
AnyNode = TypeVar("AnyNode", bound=Node)


def unnamed(node: AnyNode) -> AnyNode | Expr:
    return unnamed(node.value) if isinstance(node, Named) else node


def index_over(axis: Axis, name: str, serial: int) -> Symbol:
    return Symbol(name, serial, domain=Domain(True, axis.first, axis.last))


def axis_of(index: Symbol) -> Axis:
    assert index.domain.lower is not None and index.domain.upper is not None
    return Axis(index.domain.lower, index.domain.upper)


def is_series(node: Node) -> bool:
    return isinstance(node, Reduce) and node.index.domain.upper == Constant("infinity")


def children(node: Node) -> list[Node]:
    return _nodes_in(vars(node).values(), [])


def _nodes_in(values: Iterable[Any], found: list[Node]) -> list[Node]:
    for value in values:
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple) and value:
            _nodes_in(value, found)
    return found


def walk(*roots: Node) -> Iterator[Node]:
    """Each node once, children first: a symbol comes after those in its shape and domain."""
    global _last_long_walk
    last_roots, nodes = _last_long_walk
    if len(roots) != len(last_roots) or not all(map(is_, roots, last_roots)):
        if len(nodes := _in_order(roots)) > _LONG_WALK:  # a stage asks about its claim many times
            _last_long_walk = roots, nodes
    return iter(nodes)


def _in_order(roots: tuple[Node, ...]) -> list[Node]:
    found: dict[int, Node] = {}
    path: list[tuple[Node | None, Iterator[Any]]] = [(None, iter(roots))]
    while path:  # no recursion: a chain of definitions may be deep
        for value in path[-1][1]:
            if (kind := type(value)) in _ATOMIC or id(value) in found:
                continue
            if kind is Number or value is SCALAR or value is REALS:
                found[id(value)] = value
            elif isinstance(value, Node):
                path.append((value, iter(value.__dict__.values())))
                break
            elif isinstance(value, tuple) and value:
                path.append((None, iter(value)))
                break
        else:
            if (node := path.pop()[0]) is not None:
                found[id(node)] = node
    return list(found.values())


def bound_by(node: Node) -> tuple[Symbol, ...]:
    match node:
        case Table(row, column, _):
            return tuple(index for index in (row, column) if index is not None)
        case Reduce(index=symbol) | Derivative(variable=symbol):
            return (symbol,)
        case Integral(variable=symbol) | Limit(variable=symbol):
            return (symbol,)
        case Optimum(variables=symbols) | ForAll(variables=symbols):
            return symbols
        case Expectation(variable=symbol) | Surely(outcome=symbol) | Distributed(outcome=symbol):
            return (symbol,)
        case Law(variable=Symbol() as symbol):
            return (symbol,)
    return ()


def free_symbols(*roots: Node) -> tuple[Symbol, ...]:
    """In an order in which each can be given a value: sizes before what they size."""
    nodes = list(walk(*roots))
    bound = {symbol for node in nodes if type(node) not in _PLAIN for symbol in bound_by(node)}
    return tuple(dict.fromkeys(n for n in nodes if isinstance(n, Symbol) and n not in bound))


def transform(root: AnyNode, rule: Callable[[Node], Node | None]) -> AnyNode:
    """Replace each outermost node for which `rule` gives a replacement."""
    done: dict[int, Node] = {}

    def visit(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        if not isinstance(value, Node):
            return value
        if id(value) not in done:
            done[id(value)] = rule(value) or replace(
                value, **{field.name: visit(getattr(value, field.name)) for field in fields(value)}
            )
        return done[id(value)]

    return visit(root)


def substitute(root: AnyNode, values: Mapping[Symbol, Expr]) -> AnyNode:
    return transform(root, lambda node: values.get(node) if isinstance(node, Symbol) else None)
