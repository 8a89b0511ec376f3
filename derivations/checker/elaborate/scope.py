"""What each name means at one place of a page."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from derivations.checker.elaborate.laws.terms import LawName
from derivations.checker.elaborate.patterns import INDEX_LETTERS, Mark, Pattern
from derivations.checker.elaborate.readings import Choices, Fork, Rule
from derivations.checker.pages.model import Formula
from derivations.checker.syntax.chains import Chain
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.laws import Usage
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import OUTCOME, closed
from derivations.checker.tree.claims import Assumption
from derivations.checker.tree.constructors import Algebra
from derivations.checker.tree.densities import BY_WORD as LAW_WORDS
from derivations.checker.tree.errors import MAX_WORK, Unreadable, unsupported


@dataclass(frozen=True, eq=False)
class Meaning:
    """A name stands for `value`, or for `body` read anew in `closure` at each use."""

    pattern: Pattern
    value: t.Expr | None = None
    body: Syntax | None = None
    closure: Scope | None = None
    given: Formula | None = None  # none for a bound or formal name
    uses: frozenset[Meaning] = frozenset()
    ranges: tuple[t.Axis, ...] = ()  # of a family: open until a use tells them
    form: t.Shape | None = None  # of a defined name that was declared first
    varies: bool = False  # bound by a limit, an integral or an optimum
    failure: Unreadable | None = None  # of `body`, if no use could mend it
    written_out: dict[object, Any] = field(default_factory=dict)  # see `remembered`

    @property
    def symbol(self) -> t.Symbol | None:
        return self.value if self.body is None and isinstance(self.value, t.Symbol) else None

    @property
    def is_function(self) -> bool:
        return bool(self.pattern.arguments or (self.symbol and self.symbol.parameters))


@dataclass(frozen=True)
class Fact:
    """An assumption. Without one, a given that could not be read, and so casts doubt."""

    assumption: Assumption | None
    uses: frozenset[Meaning]
    line: int = 0


@dataclass(frozen=True, eq=False)
class Redefinition:
    """What a page makes of notation that the checker knows. Words may give it no `body`."""

    sign: str
    line: int
    since: int  # the first paragraph that it bears on
    formals: tuple[str, ...] = ()
    body: Syntax | None = None
    is_faint: bool = False  # its words may only speak of it, so a labelled step is not affected
    chain: Chain | None = None  # that states it
    laws: tuple[Formula, ...] = ()  # the givens that draw a name from what it redefines

    def bears_on(self, chain: Chain) -> bool:
        is_exempt = chain is self.chain or (self.is_faint and chain.label)
        return self.since <= chain.formula.paragraph and not is_exempt


@dataclass(frozen=True, eq=False)
class Scope:
    meanings: tuple[Meaning, ...] = ()
    facts: tuple[Fact, ...] = ()

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        return tuple(fact.assumption for fact in self.facts if fact.assumption)

    def named(self, base: str) -> list[Meaning]:
        """Latest first."""
        return [meaning for meaning in reversed(self.meanings) if meaning.pattern.base == base]

    def find(self, pattern: Pattern) -> Meaning | None:
        return next((m for m in self.named(pattern.base) if m.pattern.key == pattern.key), None)

    def shadowed(self, *meanings: Meaning) -> Scope:
        return Scope((*self.meanings, *meanings), self.facts)

    def declared(self, meaning: Meaning, *replaced: Meaning | None) -> Scope:
        """Declaring a name again drops what depended on it."""
        gone = {self.find(meaning.pattern), *replaced}
        kept = [m for m in self.meanings if m not in gone and not m.uses & gone]
        return Scope((*kept, meaning), tuple(f for f in self.facts if not f.uses & gone))

    def knowing(self, fact: Fact) -> Scope:
        return Scope(self.meanings, (*self.facts, fact))


@dataclass
class Work:
    """What reading one statement has cost, and which names it has met."""

    used: set[Meaning] = field(default_factory=set)
    spent: int = 0
    substituted: list[Assumption] = field(default_factory=list)  # the equations put in for a name
    payer: Work | None = None  # of a probe

    def spend(self) -> None:
        if self.payer:
            self.payer.spend()
        self.spent += 1
        if self.spent > MAX_WORK:
            raise Unreadable("limit", "this is too long with its definitions written out")


# Given a name's indices and a way to get its usual value, what stands for it instead.
Replacement = Callable[[tuple[t.Expr, ...], Callable[[], t.Expr]], t.Expr]


Row = Sequence[Syntax]


@dataclass(frozen=True)
class Reach:
    operand: Row
    rest: Row
    marks: Sequence[Mark] = ()  # for the operator's value, as in max(a, b)^2


@dataclass(frozen=True)
class Operator:
    """`factors` is given the operator as written and what follows it; `build`, what it took."""

    family: Literal["function", "binder", "derivative"]
    factors: Callable[[Context, Syntax, Row], Reach]
    terms: Callable[[Context, Row, Row], int]
    build: Callable[[Context, Syntax, Row], t.Expr]


@dataclass(frozen=True)
class Readers:
    """An operator reads its operands through these, and so imports no other operator."""

    expression: Callable[[Context, Syntax], t.Expr]
    statement: Callable[[Context, Syntax], t.Statement]
    operator: Callable[[Syntax], Operator | None]


@dataclass(frozen=True)
class Context:
    """`held` names are the variables of an enclosing derivative, integral, limit or optimum.

    They stay held inside definitions, which is how a derivative reaches through one.
    """

    readers: Readers
    scope: Scope
    algebra: Algebra
    index_letters: frozenset[str] = INDEX_LETTERS
    laws: Usage = Usage()
    redefined: tuple[Redefinition, ...] = ()  # so that earlier definitions are read with them too
    only_named: frozenset[str] = frozenset()  # by a given, as in "n is a positive integer"
    work: Work = field(default_factory=Work)
    held: Mapping[Meaning, Replacement] = field(default_factory=dict)
    calling: frozenset[str] = frozenset()  # the functions whose arguments are being read
    choices: Choices | None = None  # of the reading that is under way
    spreading: bool = False  # as in softmax(z + c), where c is added to each entry
    outcome: t.Symbol = OUTCOME  # at which random names are read

    def read(self, syntax: Syntax) -> t.Expr:
        return self.readers.expression(self, syntax)

    def claim(self, syntax: Syntax) -> t.Statement:
        return self.readers.statement(self, syntax)

    def close(self, statement: t.Statement) -> t.Statement:
        return closed(statement, self.algebra.symbol)

    def operator(self, factor: Syntax) -> Operator | None:
        return self.readers.operator(factor)

    def is_function(self, factor: Syntax) -> bool:
        if meanings := self.scope.named(factor.name):
            return any(each.is_function or isinstance(each.value, LawName) for each in meanings)
        if self.laws.takes_arguments(factor):
            return True
        word = word_of(factor.name).lower() or factor.name
        return word in (r"\Gamma", r"\Phi", "B", *LAW_WORDS) and not self.operator(factor)

    def fork(self, *ways: str, rule: Rule = "equal", decidable: bool = True) -> int:
        """Which of the ways this reading goes."""
        assert self.choices is not None
        return self.choices.setdefault(Fork(ways, rule, decidable), 0)

    def doubt(self, usual: str, other: str, rule: Rule = "customary") -> int:
        """A fork whose other way cannot be decided."""
        return self.fork(usual, other, rule=rule, decidable=False)

    def choosing(self, choices: Choices) -> Context:
        """For one reading of a statement, which may cost as much as any other."""
        self.work.spent = self.work.spent if not choices else 0
        return replace(self, choices=choices)

    def probing(self) -> Context:
        """For a reading that leaves no trace but its cost."""
        work = Work(spent=self.work.spent, payer=self.work)
        return replace(self, work=work, choices=dict(self.choices or {}))

    def afresh(self) -> Context:
        page = self.index_letters, self.laws, self.redefined, self.only_named
        return Context(self.readers, self.scope, self.algebra, *page)

    def within(self, scope: Scope) -> Context:
        return replace(self, scope=scope)

    def binding(self, pattern: Pattern, value: t.Expr) -> Context:
        return self.within(self.scope.shadowed(Meaning(pattern, value)))

    def naming(self, value: t.Expr, place: Syntax) -> tuple[Context, Syntax]:
        """A name that no page can write, to stand in a row for a part that has been read."""
        name = Syntax("name", f"part {len(self.scope.meanings)}", (), place.start, place.end)
        return self.binding(Pattern(name.text), value), name

    def shadowing(self, outer: Meaning | None, value: t.Expr, is_sure: bool) -> Context:
        """An index or an argument takes the place of `outer` in the definitions that use it."""
        if outer is None or outer.value is None or outer.given is None or outer.is_function:
            return self
        before, name = self.held.get(outer), outer.pattern.latex

        def replacement(indices: tuple[t.Expr, ...], usual: Callable[[], t.Expr]) -> t.Expr:
            old = before(indices, usual) if before else usual()
            if is_sure and not indices and old.shape != value.shape:
                raise unsupported(f"its definitions were made for a {name} of another shape")
            if indices or old == value or old.shape != value.shape:
                return old
            moving = f"with the definitions following ${name}$ (give them ${name}$ as an argument)"
            fixed = f"with the definitions fixed (use another letter than ${name}$)"
            return value if is_sure or not self.fork(moving, fixed) else old

        return self.holding(outer, replacement)

    def holding(self, meaning: Meaning, replacement: Replacement) -> Context:
        return replace(self, held={**self.held, meaning: replacement})

    def varying(self, pattern: Pattern, variable: t.Symbol) -> Context:
        meaning = self.scope.find(pattern)
        if meaning is None:
            return self.within(self.scope.shadowed(Meaning(pattern, variable, varies=True)))
        return self.holding(meaning, lambda indices, usual: variable)
