"""What a given does to the scope: it declares, defines or assumes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from derivations.checker.elaborate.marks import is_transposition
from derivations.checker.elaborate.names import stated_range, value_use
from derivations.checker.elaborate.patterns import (
    Pattern,
    as_name,
    fixed_pattern,
    pattern_of,
    square_root,
)
from derivations.checker.elaborate.retyping import retyped
from derivations.checker.elaborate.scope import Context, Fact, Meaning, Scope, Work
from derivations.checker.elaborate.sets import Kind, bounded, counted, factors_of, set_of
from derivations.checker.pages.model import Formula
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import COUNTING_LETTERS, DEVIATIONS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption
from derivations.checker.tree.constructors import connect
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.tree.sizes import (
    constant,
    difference,
    filled,
    is_open,
    open_axis,
    same_shape,
)

_NATURAL = Kind(t.SCALAR, t.Domain(True, t.ONE))
_POSITIVE = Kind(t.SCALAR, t.Domain(lower=t.ZERO, lower_open=True))


def new_name(context: Context, syntax: Syntax, body: Syntax | None = None) -> Pattern | None:
    """A letter beside a name is formal if it is an index, or a function's body holds it."""

    def is_formal(letter: str, has_arguments: bool) -> bool:
        if has_arguments and body is not None and body.mentions(letter):
            return True
        return _is_index(context, letter)

    return pattern_of(syntax, is_formal, context.index_letters)


def _is_index(context: Context, letter: str) -> bool:
    meaning = context.scope.find(Pattern(letter))
    if meaning and meaning.symbol and meaning.symbol.domain.integer:
        return letter.islower()
    return letter in context.index_letters and (meaning is None or letter in "ijkt")


def odd_name(context: Context, syntax: Syntax) -> Pattern | None:
    """c_{t-1}, w^L or σ^2 as a name of its own, where it cannot be read as anything else."""
    name = as_name(syntax)
    if name is None or name.name in ("e", r"\pi") or value_use(context, name):
        return None
    if new_name(context, name.base) is None:
        return None
    pattern = fixed_pattern(name)
    for mark in pattern.marks:
        is_label = mark.slot == "^" and mark.syntax.kind == "name"
        if not is_label and any(_is_index(context, letter) for letter in mark.syntax.letters()):
            return None
        if mark.slot == "!" or is_transposition(mark) or str(mark.syntax) == "- 1":
            return None
    return pattern


@dataclass
class Givens:
    """Reads the statements of one formula. Without a formula, the names are local to a ∀."""

    context: Context
    formula: Formula | None
    ranges: dict[str, t.Axis]  # of the indices that the same formula declares

    @property
    def scope(self) -> Scope:
        return self.context.scope

    def read(self, syntax: Syntax, latex: str = "") -> None:
        if self.formula:
            self.declare_sizes(syntax)
        items = syntax.listed("items")
        related = [place for place, item in enumerate(items) if item.kind == "relation"]
        if any(item.text == ":" for item in items):
            return self._function(items)
        if not related and self.formula is None and all(map(as_name, items[::2])):
            return self._unbounded(items[::2])
        if not related:
            return self.assume(syntax, latex)
        *names, relation = items[: related[0] + 1 : 2]
        rest = items[related[0] + 2 :]
        if relation.parts[1].text == "=" and any(item.text == r"\dots" for item in rest):
            stop = related[1] - related[0] - 2 if related[1:] else len(rest)
            kind = Kind(t.SCALAR, counted(self.context, (relation.parts[2], *rest[:stop:2])))
            for name in (*names, relation.parts[0]):
                self.declare(name, kind)
            rest = rest[stop:]
        elif any(name.text == r"\dots" for name in names):
            self._listed_family(names[0], relation)
        else:
            for name in (*names, relation.parts[0]):
                one = replace(relation, parts=(name, *relation.parts[1:]))
                self._relation(one, latex if len(items) == 1 else "")
        return self.read(joined("items", rest)) if rest else None

    def declare_sizes(self, syntax: Syntax) -> None:
        r"""The n of \mathbb{R}^n can only be a natural number, so it needs no given of its own."""
        powers = (part.script("sup") for part in syntax.walk() if part.name == r"\mathbb{R}")
        for size in (each for power in filter(None, powers) for each in factors_of(power)):
            if size.name.isalpha() and not self.scope.named(size.name):
                self.declare(size, _NATURAL)

    def _is_said_again(self, name: Syntax) -> bool:
        """As the size is in "x ∈ R^n, where n ∈ N"."""
        old = self.scope.find(new_name(self.context, name) or Pattern(""))
        is_near = old and old.given and self.formula and old.given.blocks == self.formula.blocks
        return bool(is_near and old and old.symbol and old.symbol.domain == _NATURAL.domain)

    def _relation(self, relation: Syntax, latex: str) -> None:
        left, sign, right = relation.parts[:3]
        if root := self._new_square(relation):
            return self.declare(root if root.name in DEVIATIONS else left, _POSITIVE)
        if sign.text == r"\in" and len(relation.parts) == 3:
            kind = set_of(self.context, right)
            if kind == _NATURAL and self._is_said_again(left):
                return None
            if self._types_random(left, kind, right):
                return None
            if self.formula is None or not self._only_constrains(left, kind):
                return self.declare(left, kind)
            if kind.domain == t.REALS and not kind.condition:
                return None
        elif numbers := self._new_numbers(relation):
            for name in numbers:
                self.declare(name, Kind())
        elif (subject := self.new_subject(relation)) is not None:
            found = bounded(self.context, relation)
            if found and found[0] is subject:
                return self.declare(subject, Kind(t.SCALAR, found[1]))
            if sign.text == r"\ne":
                self.declare(subject, Kind())
        return self.assume(relation, latex)

    def _new_square(self, relation: Syntax) -> Syntax | None:
        """The v of a new `v^2 > 0`. It introduces the square, and of a deviation its root too."""
        left, sign, right, *more = relation.parts
        root = square_root(left) if left.name and not more else None
        if root is None or value_use(self.context, left):
            return None
        if sign.text == r"\in":
            return root if set_of(self.context, right) == _POSITIVE else None
        return root if (sign.text, right.text) == (">", "0") else None

    def _declarable(self, syntax: Syntax) -> Pattern | None:
        return new_name(self.context, syntax) or odd_name(self.context, syntax)

    def new_subject(self, relation: Syntax) -> Syntax | None:
        return next(filter(self._is_new, relation.parts[:3:2]), None)

    def _is_new(self, side: Syntax) -> bool:
        name = as_name(side)
        if not name or name.text in ("e", r"\pi") or not new_name(self.context, name):
            return False
        return value_use(self.context, name) is None

    def _new_numbers(self, relation: Syntax) -> list[Syntax]:
        """Those that 0 < a < b introduces. Letters such as k and n may be meant as whole ones."""
        new = list(filter(self._is_new, relation.parts[::2]))
        is_order = {sign.text for sign in relation.parts[1::2]} <= {"<", ">", r"\le", r"\ge"}
        are_real = COUNTING_LETTERS.isdisjoint(each.name for each in new)
        is_last = relation.parts[-1] in new and any(relation.parts[-3].letters())
        return new if self.formula and is_order and are_real and (new[1:] or is_last) else []

    def _only_constrains(self, syntax: Syntax, kind: Kind) -> bool:
        """Whether `syntax ∈ set` speaks of something that is there already, and narrows it."""
        pattern, name = self._declarable(syntax), as_name(syntax)
        if pattern is None or name is None or (syntax.script("sup") or name).kind == "number":
            return True
        if (old := self.scope.find(pattern)) is not None:
            if old.body is not None:
                return False
            assert old.symbol is not None
            return same_shape(old.symbol.shape, kind.shape) and _narrows(
                kind.domain, old.symbol.domain
            )
        if (use := value_use(self.context, name)) is None or use.meaning.value is None:
            return False
        axes = use.meaning.value.shape.axes
        subscripts = [mark.syntax for mark in use.rest if mark.slot == "_"]
        if len(subscripts) < len(use.rest):
            return False
        if not subscripts:
            return same_shape(use.meaning.value.shape, kind.shape)
        below_first = subscripts[0].text == "0" and constant(axes[0].first) != 0
        return len(subscripts) == len(axes) and not kind.shape.axes and not below_first

    def declare(self, syntax: Syntax, kind: Kind, parameters: tuple[t.Shape, ...] = ()) -> None:
        pattern = self._declarable(syntax)
        if pattern is None or pattern.arguments:
            raise unsupported(f"{syntax} is not a name that can be declared", syntax.start)
        stated = tuple(self.ranges.get(formal.base) for formal in pattern.formals)
        axes = []
        for formal, axis in zip(pattern.formals, stated, strict=True):
            usual = axis or stated_range(self.context, formal.base)
            axes.append(usual or open_axis(f"the range of {formal.base} in {pattern.latex}"))
        entries = self._entries_of(pattern, kind)
        domain = (
            entries.symbol.domain
            if entries and entries.symbol and kind.domain == t.REALS
            else kind.domain
        )
        symbol = self.context.algebra.symbol(pattern.latex, kind.shape, domain)
        symbol = replace(symbol, family=stated, parameters=parameters, random=kind.random)
        uses = frozenset(self.context.work.used)
        meaning = Meaning(
            pattern, filled(symbol), given=self.formula, uses=uses, ranges=tuple(axes)
        )
        scope = (
            self.scope.declared(meaning, entries) if self.formula else self.scope.shadowed(meaning)
        )
        self.context = self.context.within(scope)
        if kind.condition and parameters:
            raise unsupported("a function into this set is not read", syntax.start)
        if kind.condition:
            self.assume(joined("relation", [syntax, *kind.condition]), "")

    def _entries_of(self, pattern: Pattern, kind: Kind) -> Meaning | None:
        """The scalars y_i, which a vector y takes over."""
        for old in self.scope.named(pattern.base) if kind.shape.axes and not pattern.marks else ():
            subscripts = [mark for mark in old.pattern.marks if mark.slot == "_" and mark.formal]
            is_scalar = old.symbol and not old.symbol.shape.axes
            if is_scalar and len(subscripts) == len(old.pattern.marks) == len(kind.shape.axes):
                return old
        return None

    def _function(self, items: Sequence[Syntax]) -> None:
        *names, arrow = items[::2]
        if arrow.kind != "relation" or arrow.parts[1].text != r"\to":
            raise unsupported(
                r"a function is declared as f : \mathbb{R}^n \to \mathbb{R}", arrow.start
            )
        sources = [set_of(self.context, each) for each in factors_of(arrow.parts[0])]
        for name in names:
            self.declare(
                name, set_of(self.context, arrow.parts[2]), tuple(s.shape for s in sources)
            )

    def _listed_family(self, first: Syntax, relation: Syntax) -> None:
        r"""x_1, \dots, x_m \in R"""
        if relation.parts[1].text != r"\in":
            raise unsupported("this list of names is not read", first.start)
        name, kind = (
            self.family_of(first, relation.parts[0]),
            set_of(self.context, relation.parts[2]),
        )
        if not self._types_random(name, kind, relation.parts[2]):
            self.declare(name, kind)

    def family_of(self, first: Syntax, last: Syntax) -> Syntax:
        """x_i, of x_1 and x_m; or (x_i, y_i). The range of i is noted."""
        leaves = [[part for part in each.walk() if not part.parts] for each in (first, last)]
        changed = [(a, b) for a, b in zip(*leaves, strict=False) if a != b]
        if len(leaves[0]) != len(leaves[1]) or len({*changed}) != 1 or first.name != last.name:
            raise unsupported("this list of names is not read", first.start)
        self.ranges = self.ranges | {"i": t.Axis(*map(self.context.read, changed[0]))}
        for leaf, _ in changed:
            first = _with_leaf(first, leaf, Syntax("name", "i"))
        return first

    def _types_random(self, name: Syntax, kind: Kind, written: Syntax) -> bool:
        """A set that is given for a random name, beside it, says where its values lie."""
        old = self.scope.find(new_name(self.context, name) or Pattern(""))
        if not (old and old.symbol and old.symbol.random and old.given and self.formula):
            return False
        is_narrowed = kind.domain != t.REALS and same_shape(old.symbol.shape, kind.shape)
        if old.given.blocks != self.formula.blocks and not is_narrowed:
            return False
        statements = [fact.assumption.statement for fact in self.scope.facts if fact.assumption]
        is_valued = any(
            isinstance(node, t.Draw) and node.symbol == old.symbol for node in t.walk(*statements)
        )
        if kind.condition or (is_valued and not same_shape(old.symbol.shape, kind.shape)):
            raise unsupported(f"say what {name} is before anything else of it", name.start)
        if t.REALS != kind.domain != old.symbol.domain != t.REALS:
            self.assume(joined("relation", [name, Syntax("relates", r"\in"), written]), "")
            return True
        domain = old.symbol.domain if kind.domain == t.REALS else kind.domain
        new = replace(old.symbol, form=kind.shape, domain=domain)
        self.context = self.context.within(retyped(self.context, old, new))
        return True

    def _unbounded(self, names: Sequence[Syntax]) -> None:
        """After a bare ∀, a name keeps its kind; a new one is an index."""
        for name in names:
            old = self.scope.find(new_name(self.context, name) or Pattern(""))
            if old and old.symbol:
                kind = Kind(old.symbol.shape, old.symbol.domain)
                self.context.work.used |= old.uses
            else:
                axis = open_axis(f"the range of {name}")
                kind = Kind(t.SCALAR, t.Domain(True, axis.first, axis.last))
            symbol = self.context.algebra.symbol(str(name), kind.shape, kind.domain)
            self.context = self.context.binding(new_name(self.context, name) or Pattern(""), symbol)

    def assume(self, syntax: Syntax, latex: str, conditions: Sequence[Syntax] = ()) -> None:
        context = replace(self.context, work=Work()) if self.formula else self.context
        scripts = [part for part in syntax.walk() if part.kind in ("sub", "sup")]

        def read(inner: Context) -> t.Statement:
            for pair in (each.parts[::2] for each in conditions if each.kind == "relation"):
                if all(any(s.mentions(n.name) for s in scripts if n.name) for n in pair):
                    for index in (each for each in pair if each.name in context.index_letters):
                        inner.read(index)  # those of "for i ≠ j" are indices, not new numbers
            return quantified(inner, conditions, syntax)

        statement = for_every_index(
            context,
            read,
            lambda name: (
                name in context.index_letters and any(each.mentions(name) for each in scripts)
            ),
        )
        if context.choices is None:
            statement = context.close(statement)
        _refuse_unknown_series(statement)
        assumption = Assumption(
            latex or str(syntax), filled(statement) if self.formula else statement
        )
        line = self.formula.position().line if self.formula else 0
        fact = Fact(assumption, frozenset(context.work.used), line)
        self.context = self.context.within(self.scope.knowing(fact))


def _refuse_unknown_series(statement: t.Statement) -> None:
    """No point could be found that meets such a given, and then no step could be tested."""
    sides = [side for n in t.walk(statement) if type(n) is t.Compare for side in (n.left, n.right)]
    for series in filter(t.is_series, t.walk(statement)):
        is_unknown = any(isinstance(node, t.Member | t.Call) for node in t.walk(series))
        if is_unknown or t.Constant("infinity") in sides:
            raise unsupported("a given about this series is not read: bound its terms, or use :=")


def _with_leaf(syntax: Syntax, old: Syntax, new: Syntax) -> Syntax:
    parts = tuple(_with_leaf(part, old, new) for part in syntax.parts)
    return new if syntax is old else replace(syntax, parts=parts)


def _narrows(new: t.Domain, old: t.Domain) -> bool:
    """Whether an interval lies within the one declared. Any other set declares the name anew."""
    if new == t.REALS or new.integer or new.values or old.integer or old.values:
        return False
    ends = [
        (new.lower, old.lower, new.lower_open, old.lower_open),
        (old.upper, new.upper, new.upper_open, old.upper_open),
    ]
    for (high, low, is_open_now, was_open), before in zip(
        ends, (old.lower, old.upper), strict=True
    ):
        gap = difference(high, low) if high and low else None
        if before is not None and (gap is None or gap < 0 or (gap == 0 and was_open > is_open_now)):
            return False
    return True


def for_every_index(
    context: Context, read: Callable[[Context], t.Statement], is_index: Callable[[str], bool]
) -> t.Statement:
    """An index that is not declared stands for every index."""
    indices: list[t.Symbol] = []
    while True:
        try:
            body = read(context)
        except Unreadable as error:
            if not is_index(error.name) or context.scope.find(Pattern(error.name)):
                raise
            indices.append(context.algebra.index(open_axis("a range"), error.name))
            context = context.binding(Pattern(error.name), indices[-1])
        else:
            return _for_all(indices, body) if indices else body


def _for_all(variables: Sequence[t.Symbol], body: t.Statement) -> t.Statement:
    """An index that only a family of no stated range tells about is any whole number."""
    loose: dict[t.Symbol, t.Expr] = {}
    for variable in variables:
        lower, upper = variable.domain.lower, variable.domain.upper
        if lower and upper and is_open(t.Axis(lower, upper)):
            loose[variable] = replace(variable, domain=t.Domain(True))
    return t.substitute(t.ForAll(tuple(variables), body), loose)


def local_givens(context: Context, conditions: Sequence[Syntax]) -> Context:
    givens = Givens(context, None, {})
    for condition in conditions:
        for part in condition.listed("both"):
            givens.read(part)
    return givens.context


def quantified(context: Context, conditions: Sequence[Syntax], body: Syntax) -> t.Statement:
    inner = local_givens(context, conditions)
    added = inner.scope.meanings[len(context.scope.meanings) :]
    premises = [a.statement for a in inner.scope.assumptions[len(context.scope.assumptions) :]]
    statement = inner.claim(body)
    if premises:
        statement = connect("implies", [connect("and", premises), statement])
    variables = [meaning.symbol for meaning in added if meaning.symbol]
    return _for_all(variables, statement) if variables else statement
