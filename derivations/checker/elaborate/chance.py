"""Expectations, and what is defined by them: variances, covariances and probabilities."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from derivations.checker.elaborate.dependence import value_names
from derivations.checker.elaborate.distributions import is_law, law_in, shape_of, support_of
from derivations.checker.elaborate.marks import marked
from derivations.checker.elaborate.names import value_use
from derivations.checker.elaborate.patterns import (
    as_name,
    fixed_pattern,
    holders,
    marks_of,
    split_argument,
)
from derivations.checker.elaborate.scope import Context, Meaning, Row
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import CONSTANT_LETTERS, word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import OUTCOME, draws, has_chance, law_of, symbol_of
from derivations.checker.tree.constructors import indicator, multiply, scalar, transpose
from derivations.checker.tree.errors import Unreadable, ambiguous, unsupported
from derivations.checker.tree.printer import to_latex
from derivations.checker.tree.sizes import describe, is_whole, number

_SPELLINGS = {
    "mean": r"\mathbb{E} E \mathbf{E} \mathcal{E}",
    "variance": r"\mathbb{V} V D \mathbb{D} var",
    "covariance": "cov",
    "correlation": "corr cor",
    "deviation": "sd std",
    "probability": r"\mathbb{P} P \mathbf{P} pr prob",
}
_OPERATORS = {each: name for name, spellings in _SPELLINGS.items() for each in spellings.split()}
_BRACKETS = ("( )", "[ ]", r"\{ \}")
_CONSTANTS = CONSTANT_LETTERS | {"d", r"\mu", r"\sigma", r"\theta"}
Reading = Callable[[Context], t.Expr]


def random_names(context: Context) -> list[Meaning]:
    return [each for each in context.scope.meanings if each.symbol and each.symbol.random]


def is_moment(name: str) -> bool:
    """Whether it can hardly be anything else."""
    return name == r"\mathbb{E}" or word_of(name).lower() in ("var", "cov")


def moment_of(context: Context, left: Syntax) -> Row:
    """What stands in the brackets, if this is one of these operators and nothing more."""
    head, *rest = left.listed("product")
    inside = rest[0].base.inside(*_BRACKETS) if len(rest) == 1 else None
    is_operator = _OPERATORS.get(word_of(head.name).lower() or head.name)
    return (
        _cut_at_bar(inside)[0]
        if inside and is_operator and not context.scope.named(head.name)
        else ()
    )


def taken(context: Context, first: Syntax, rest: Row) -> tuple[t.Expr, Row] | None:
    """The value of the operator that opens a row, if it is one of these, and what it leaves."""
    operator = _OPERATORS.get(word_of(first.name).lower() or first.name)
    under = first.script("sub")
    drawn = under.listed("relation") if under else ()
    is_local = len(drawn) == 3 and drawn[1].text == r"\sim" and is_law(context, drawn[2])
    if not (operator and rest and (is_local or random_names(context))):
        return None
    marks = [mark for mark in marks_of(first.scripts) if mark.slot != "_"]
    inside = rest[0].base.inside(*_BRACKETS)
    if inside is None:
        if operator not in ("mean", "variance") or rest[0].kind == "times":
            return None
        inside, rest = _without_brackets(context, first, rest)
    else:
        is_square = operator == "mean" and rest[0].base.text == "( )" and _goes_on(context, rest)
        if is_square:
            inside, rest = _without_brackets(context, first, rest)
        else:
            marks, rest = [*marks, *marks_of(rest[0].scripts)], rest[1:]
    items, known = _cut_at_bar(inside)
    if operator == "probability" and not all(item.kind in _EVENTS for item in items):
        return None
    if is_local and known:
        raise unsupported("a law under this sign and a condition are not read together")
    if under and not is_local and not _names_what_is_random(context, under):
        return None
    average = _Average(context, known, under)
    value = _BUILDERS[operator](average, items)
    if operator not in ("mean", "probability"):
        value = t.Named(rf"{first.base}{f'_{{{under}}}' if under else ''}[{inside}]", value)
    return marked(context, value, marks), rest


_EVENTS = ("relation", "both", "either")


def _goes_on(context: Context, rest: Row) -> bool:
    """E(X - μ)^2 and E(X - μ)(Y - ν) are the means of the products; E(X)^2 is a square."""
    is_sum = rest[0].base.parts[0].kind == "sum"
    is_product = bool(rest[1:]) and rest[1].base.text == "( )" and _is_random(context, rest[1])
    if not is_sum or not (is_product or rest[0].script("sup")):
        return False
    ways = (rf"as $\mathbb{{E}}[{rest[0]} \dots]$", rf"as $\mathbb{{E}}[{rest[0].base}] \dots$")
    return not context.fork(*ways, rule="customary")


def _is_random(context: Context, factor: Syntax) -> bool:
    try:
        return bool(draws(context.outcome, context.probing().read(factor)))
    except Unreadable:
        return False


def _without_brackets(context: Context, head: Syntax, rest: Row) -> tuple[Syntax, Row]:
    """E XY and E X E Y: up to the next such operator, or sign of multiplication."""
    ends = (
        at
        for at, each in enumerate(rest[1:], 1)
        if each.kind == "times" or (word_of(each.name).lower() or each.name) in _OPERATORS
    )
    end = next(ends, len(rest))
    if rest[0].name in _OPERATORS and not context.scope.named(rest[0].name):
        end = len(rest)
    if (
        rest[end:]
        and rest[end].kind == "times"
        and _is_random(context, joined("product", rest[end + 1 :]))
    ):
        raise ambiguous(f"how far this {head.base} reaches", head.start)
    return joined("product", rest[:end]), rest[end:]


def _cut_at_bar(inside: Syntax) -> tuple[Row, Row]:
    parts = inside.listed("items")
    bars = [at for at, each in enumerate(parts) if each.text == r"\mid"]
    if bars[1:] or any(each.text not in (",", r"\mid") for each in parts[1::2]):
        raise unsupported("only commas and one bar are read in these brackets", inside.start)
    return (parts[: bars[0] : 2], parts[bars[0] + 1 :: 2]) if bars else (parts[::2], ())


def _names_what_is_random(context: Context, under: Syntax) -> bool:
    """As E_X and E_{Y | X} do. E_θ names a parameter, and E_q an abstract law."""
    return all(each.name and value_use(context, each) for each in under.listed("items")[::2])


@dataclass(frozen=True)
class _Average:
    """One way to take a mean: under these conditions, and over what the subscript names."""

    context: Context
    known: Row
    under: Syntax | None

    def of(self, read: Reading) -> t.Expr:
        if self.under and self.under.kind == "relation":
            return self._over_a_law(read, *self.under.parts[::2])
        context = self.context
        inner = replace(context, outcome=context.algebra.symbol(OUTCOME.name))
        body, outcome = read(inner), inner.outcome
        given, at, events = self._conditions(inner, body)
        _refuse_if_unsure(inner, body, *given, *events)
        if not events:
            return t.Expectation(outcome, body, tuple(given), tuple(at))
        event = events[0] if not events[1:] else t.Connect("and", tuple(events))
        part = t.Expectation(outcome, t.Multiply(indicator(event), body), tuple(given), tuple(at))
        other = context.algebra.symbol(OUTCOME.name)
        return t.Divide(part, t.substitute(replace(part, body=indicator(event)), {outcome: other}))

    def _over_a_law(self, read: Reading, written: Syntax, named: Syntax) -> t.Expr:
        context, name = self.context, as_name(written)
        if name is None:
            raise unsupported(f"{written} is not a name that can be drawn", written.start)
        known = context.scope.find(fixed_pattern(name))
        law = law_in(context, named, known.value.shape if known and known.value else None)
        variable = context.algebra.symbol(str(name), shape_of(law), support_of(law))
        return t.Expectation(
            variable, read(context.varying(fixed_pattern(name), variable)), law=law
        )

    def _conditions(
        self, inner: Context, body: t.Expr
    ) -> tuple[list[t.Expr], list[t.Expr], list[t.Statement]]:
        """What is known, the value that each of those has, and the events that are known."""
        context, given, at, events = self.context, [], [], []
        below, beyond = _cut_at_bar(self.under) if self.under else ((), ())
        for item in (*self.known, *(each for each in beyond if each not in self.known)):
            label, value = split_argument(item)
            if label is None and item.kind in _EVENTS:
                events.append(inner.claim(item))
            elif draws(inner.outcome, random := inner.read(label or value)):
                if label and draws(context.outcome, context.read(value)):
                    raise unsupported(f"both sides of the condition {item} are random", item.start)
                given.append(random)
                at.append(context.algebra.compare("=", random, context.read(value)).right)
            elif label or has_chance(random) or _is_a_value(context, value):
                advice = "write a random name here, or X = x"
                raise unsupported(f"the condition {item} is not read: {advice}", item.start)
        listed = draws(inner.outcome, *(_under_the_sign(inner, name) for name in below))
        named, covered = {each.symbol for each in listed}, {*listed, *draws(inner.outcome, *given)}
        for left_out in draws(inner.outcome, body) if named else ():
            if left_out not in covered:
                if left_out.symbol.family or not _are_apart(context, left_out.symbol, named):
                    raise unsupported(f"{left_out.symbol.name} is random too: write it after a bar")
                given.append(left_out)
                at.append(replace(left_out, outcome=context.outcome))
        return given, at, events


def _under_the_sign(inner: Context, name: Syntax) -> t.Expr:
    """What is random, or a parameter of its law. Any other name may stand for another law."""
    value = inner.read(name)
    said = (each.statement for each in inner.scope.assumptions if has_chance(each.statement))
    is_parameter = value in t.free_symbols(*said) and not is_whole(value)
    if not (is_parameter or draws(inner.outcome, value)):
        raise unsupported(f"{name} is neither random nor a parameter of a law", name.start)
    return value


def _is_a_value(context: Context, name: Syntax) -> bool:
    """The x of E[Y | x] is a value of X, if there is an X."""
    return any(each.pattern.base in holders(name.name) for each in random_names(context))


def _are_apart(context: Context, symbol: t.Symbol, others: set[t.Symbol]) -> bool:
    """Then it is all one whether the symbol is held fixed, or is known."""
    for each in context.scope.assumptions:
        if isinstance(each.statement, t.Independent) and not each.statement.given:
            groups = [set(map(symbol_of, group)) for group in each.statement.groups]
            rest = set[t.Symbol]().union(*(group for group in groups if symbol not in group))
            if any(symbol in group for group in groups) and others <= rest:
                return True
    return False


def _refuse_if_unsure(inner: Context, *parts: t.Node) -> None:
    """What the page may mean to be random, or a law to follow, must not pass for a constant."""
    drawn = [node for node in t.walk(*parts) if isinstance(node, t.Draw)]
    bound = {inner.outcome, *(each for node in t.walk(*parts) for each in t.bound_by(node))}
    if passed := [each for each in drawn if each.outcome not in bound]:
        name = passed[0].symbol.name
        raise unsupported(f"{name} is random, and reaches this mean as an argument: write it out")
    if not has_chance(*parts):
        reals = sorted(each.name for each in value_names(parts[0]) if not each.domain.integer)
        if unsure := [name for name in reals if name not in _CONSTANTS]:
            raise unsupported(f"{unsure[0]} is not said to be random, nor is anything in this mean")
    moving = {each.symbol for each in inner.held if each.symbol}
    statements = [each.statement for each in inner.scope.assumptions]
    pending = [each for each in inner.held if each.symbol and each.symbol.random]
    if pending:
        raise unsupported(f"{pending[0].pattern.latex} is random, so it cannot be varied here")
    symbols = [each.symbol for each in drawn]
    for symbol in symbols if moving else ():
        law = law_of(symbol, *statements)
        names = value_names(law.law) if law else set()
        symbols += [each for each in names if each.random and each not in symbols]
        if tied := sorted(each.name for each in names & moving):
            advice = rf"write the law under the sign, as in \mathbb{{E}}_{{{symbol.name} \sim …}}"
            raise unsupported(f"the law of {symbol.name} depends on {tied[0]}: {advice}")


def _only(items: Row, *counts: int) -> Row:
    if len(items) not in counts:
        raise unsupported(f"this takes {counts[-1]} arguments, not {len(items)}", items[0].start)
    return items


def _mean(average: _Average, items: Row) -> t.Expr:
    (item,) = _only(items, 1)
    return average.of(lambda inner: inner.read(item))


def _covariance(average: _Average, items: Row) -> t.Expr:
    """Of columns, the matrix of the covariances of their entries."""

    def centred(inner: Context, item: Syntax) -> t.Expr:
        value = inner.read(item)
        if value.shape.columns:
            raise unsupported(f"{describe(value.shape)} has no variance: write a column")
        return t.Add((value, t.Negate(_mean(replace(average, context=inner), [item]))))

    def body(inner: Context) -> t.Expr:
        first = centred(inner, items[0])
        if len(_only(items, 1, 2)) == 1:
            return t.Multiply(first, t.Transpose(first)) if first.shape.axes else _square(first)
        return multiply(first, transpose(centred(inner, items[1])))

    return average.of(body)


def covariance_of(context: Context, *names: t.Symbol | t.Member) -> t.Expr:
    outer, *inner = (context.algebra.symbol(OUTCOME.name) for _ in range(3))
    first, second = (
        t.Add((t.Draw(name, outer), t.Negate(t.Expectation(own, t.Draw(name, own)))))
        for name, own in zip(names, inner, strict=True)
    )
    label = rf"\operatorname{{Cov}}({', '.join(map(to_latex, names))})"
    return t.Named(label, t.Expectation(outer, multiply(first, transpose(second))))


def _square(value: t.Expr) -> t.Expr:
    return t.Power(value, number(2))


def _deviation(average: _Average, items: Row) -> t.Expr:
    return t.Apply("sqrt", (scalar(_covariance(average, _only(items, 1)), "this variance"),))


def _correlation(average: _Average, items: Row) -> t.Expr:
    first, second = (_deviation(average, [item]) for item in _only(items, 2))
    return t.Divide(_covariance(average, items), t.Multiply(first, second))


def _probability(average: _Average, items: Row) -> t.Expr:
    return average.of(lambda inner: indicator(inner.claim(joined("both", items))))


_BUILDERS: dict[str, Callable[[_Average, Sequence[Syntax]], t.Expr]] = {
    "mean": _mean,
    "variance": lambda average, items: _covariance(average, _only(items, 1)),
    "covariance": _covariance,
    "correlation": _correlation,
    "deviation": _deviation,
    "probability": _probability,
}
