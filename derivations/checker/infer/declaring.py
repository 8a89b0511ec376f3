"""Terms -> declared names, under one guess at their shapes, and so to claims."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from derivations.checker.elaborate.expressions import new_context
from derivations.checker.elaborate.patterns import Mark, Pattern, holders
from derivations.checker.elaborate.readings import explored
from derivations.checker.elaborate.scope import Context, Meaning
from derivations.checker.elaborate.sets import set_of
from derivations.checker.infer import kinds, terms
from derivations.checker.infer.kinds import MATRIX, NUMBER, VECTOR, Form, Forms
from derivations.checker.infer.lexicon import POSITIVE, Entry, Lexicon
from derivations.checker.infer.terms import (
    OFF_DIAGONAL,
    arguments_of,
    head_of,
    is_call,
    letter_of,
    marks_in,
    name,
    product,
    script,
    scripted,
    stem,
)
from derivations.checker.infer.usage import SLOT, Usage
from derivations.checker.syntax.grammar import Syntax, bracketed
from derivations.checker.syntax.spellings import plain
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption, Claim
from derivations.checker.tree.sizes import Hole, filled, known, open_axis

_NATURAL = t.Domain(True, t.ONE)
_COUNTS = name(r"\mathbb{N}")
_DENSITIES = frozenset([*"pqP", r"\mathcal{N}", r"\mathbb{P}", r"\pi"])
_TAKES = "→"  # then the ranks of its arguments: one letter may name several functions


@dataclass(frozen=True)
class Typing:
    forms: Forms
    is_narrow: bool = False  # numbers are positive, and square matrices definite
    by_rows: bool = False  # x_i is a row of X, and no column
    has_even_blocks: bool = False  # all arrays in a grid or a tuple have one size


@dataclass(frozen=True)
class Reading:
    claims: tuple[Claim, ...]  # one for each usual way to read it
    is_complete: bool  # no usual way is missing
    guesses: tuple[str, ...]  # LaTeX


def read(statement: Syntax, typing: Typing, lexicon: Lexicon) -> Reading:
    """Raises `Unreadable`."""
    names = _Names(statement, typing, lexicon)
    written = names.written(statement)
    context = names.context
    found = explored(lambda choices: context.choosing(choices).claim(written))
    statements = [each for path, each in found if path.decidable]
    assumptions = list(names.assumptions())
    _close_sizes(context, *statements, *assumptions, *names.symbols.values())
    given = tuple(Assumption("", filled(each)) for each in assumptions)
    claims = tuple(Claim(context.close(filled(each)), given) for each in statements)
    return Reading(claims, len(claims) == len(found), tuple(dict.fromkeys(names.guesses)))


def has_slices(statement: Syntax, typing: Typing) -> bool:
    """Whether some x_i is a vector, and X a matrix beside it."""
    forms = {(letter_of(e), stem(e)): typing.forms.get(stem(e)) for e in terms.terms_in(statement)}
    matrices = {letter for (letter, _), form in forms.items() if form == MATRIX}
    vectors = (letter for (letter, key), form in forms.items() if form == VECTOR and "_" in key)
    return any(matrices.intersection(holders(letter)) for letter in vectors)


def _close_sizes(context: Context, *roots: t.Node) -> None:
    """A size that nothing ties is any natural number."""
    nodes = list(t.walk(*roots))
    starts = [each.first for each in nodes if isinstance(each, t.Axis)]
    starts += [each.lower for each in nodes if isinstance(each, t.Domain) and each.lower]
    for first in map(known, starts):
        if isinstance(first, Hole):
            first.cell.value = t.ONE
    holes = [each for each in t.walk(*roots) if isinstance(each, Hole)]
    for hole in holes:
        if hole.cell.value is None:
            hole.cell.value = context.algebra.symbol(rf"\dim({hole.owner})", domain=_NATURAL)
        holes += [e for e in t.walk(hole.cell.value) if isinstance(e, Hole) and e not in holes]


class _Names:
    """Gives each term a symbol. One that a sum counts through is a family; any other, one name."""

    def __init__(self, statement: Syntax, typing: Typing, lexicon: Lexicon) -> None:
        self.typing, self.lexicon = typing, lexicon
        self.context = new_context(frozenset())
        self.symbols: dict[str, t.Symbol] = {}
        self.guesses: list[str] = []
        self._traits: dict[t.Symbol, str] = {}
        self.usage = Usage(statement, typing.forms)
        grids = (
            each
            for each in statement.walk()
            if each.kind in ("grid", "items") and typing.has_even_blocks
        )
        self._blocks = {self.usage.label(each)[0] for each in terms.terms_in(*grids)}
        self._block = t.Axis(t.ONE, self.context.algebra.symbol(r"\dim(block)", domain=_NATURAL))
        self._counters: set[str] = set()
        for letter in sorted(self.usage.sizes):
            self._counter(letter)

    def written(self, syntax: Syntax) -> Syntax:
        """With a declared name in place of each term."""
        if syntax.kind == "term":
            return self._term(syntax)
        if syntax.kind == "scripted":
            base, scripts = self.written(syntax.base), map(self.written, syntax.scripts)
            if base.kind == "product":
                return product([*base.parts[:-1], scripted(base.parts[-1], scripts)])
            is_entry = base.scripts and syntax.script("sub")
            return scripted(bracketed(base) if is_entry else base, scripts)
        if (inner := terms.differentiated(syntax)) and self.usage.is_unknown(inner, syntax):
            form = kinds.form_of(syntax, self.typing.forms)
            return self._opaque(syntax, form, Entry())
        if inner:  # in brackets, a call is not taken for the function itself
            sign = syntax.parts[0].parts[0]
            above = product([sign, bracketed(self.written(inner))])
            return terms.fraction(above, self.written(syntax.parts[1]))
        return terms.with_parts(syntax, self.written)

    def _term(self, each: Syntax) -> Syntax:
        head, entry = head_of(each), self.lexicon.get(stem(each), Entry())
        if is_call(each):
            return self._call(each, entry)
        if head.text in self.usage.bound | self.usage.sizes or self.usage.is_count(each):
            return self._counter(head.text)
        if holder := self.usage.holder(each):
            return self._part_of(holder, each)
        label, indices = self.usage.label(each)
        if each in self.usage.wholes:
            return self._value(label, indices, NUMBER, Entry(domain=_COUNTS))
        if entry.domain is None and plain(letter_of(each)) == r"\sigma":
            entry = replace(entry, domain=POSITIVE)
        return self._value(label, indices, self.usage.form(each), entry)

    def _part_of(self, holder: Syntax, each: Syntax) -> Syntax:
        whole = self._term(holder)
        below = [self._index(mark.syntax) for mark in marks_in(each) if mark.slot == "_"]
        own = whole.script("sub")
        before = own.listed("items")[::2] if own else ()
        is_row = self.usage.form(each) == VECTOR and self.typing.by_rows
        if self.usage.form(each) == VECTOR:
            below.insert(is_row, name(":"))
            self.guesses.append(rf"{each} \text{{ a {'row' if is_row else 'column'} of }} {holder}")
        part = scripted(whole.base, [script("sub", terms.commas([*before, *below]))])
        return (
            bracketed(scripted(bracketed(part), [script("sup", name(r"\top"))])) if is_row else part
        )

    def _index(self, syntax: Syntax) -> Syntax:
        for letter in syntax.letters():
            self._counter(letter, picks=letter not in self.usage.sizes)
        return syntax

    def _counter(self, letter: str, picks: bool = False) -> Syntax:
        if letter not in self._counters:
            self._counters.add(letter)
            algebra = self.context.algebra
            is_index = self.usage.is_index(letter, picks)
            symbol = algebra.index(open_axis(letter), letter) if is_index else None
            symbol = symbol or algebra.symbol(letter, domain=_NATURAL)
            self.context = self.context.binding(Pattern(letter), symbol)
        return name(letter)

    def _opaque(self, syntax: Syntax, form: Form, entry: Entry) -> Syntax:
        """One number for each value of the indices in it, and of what moves in it."""
        letters = self.usage.bound - terms.bound_letters(syntax)
        indices: list[Syntax] = []

        def blank(part: Syntax) -> Syntax | None:
            if part.kind == "term" and not is_call(part) and head_of(part).scripts:
                label, own = self.usage.label(part)
                indices.extend(own)
                return name(label)
            if part.kind == "name" and part.text in letters:
                indices.append(part)
                return SLOT
            return None

        label = str(terms.rebuilt(syntax, blank))
        if moving := self.usage.varying(syntax):
            return self._applied(f" {label}", moving, indices, form, entry)
        return self._value(label, indices, form, entry)

    def _value(self, label: str, indices: list[Syntax], form: Form, entry: Entry) -> Syntax:
        label = f" {label}" if label.endswith((")", "]")) else label  # no operator, by now
        if label not in self.symbols:
            self._declare(label, len(indices), form, entry)
        picks = [self._index(each) for each in indices]
        return scripted(name(label), [script("sub", terms.commas(picks))] if picks else [])

    def _declare(
        self, label: str, indices: int, form: Form, entry: Entry, parameters: Sequence[Form] = ()
    ) -> None:
        formals, spelled = cycle("ijkl"), label.partition(_TAKES)[0]
        shown = terms.shown(
            name(re.sub(re.escape(SLOT.text), lambda _: next(formals), spelled))
        ).strip()
        trait = next((each for each in ("definite", "symmetric") if each in entry.traits), "")
        trait = trait or "definite" * (plain(label.partition("_")[0]) == r"\Sigma")
        trait = trait if form == MATRIX and not OFF_DIAGONAL.search(label) else ""
        shape = _shape(form, shown)
        if label in self._blocks and form.rank:
            shape = t.Shape(*(self._block if has else None for has in form))
            self.guesses.append(r"\text{blocks of one size}")
        shape = t.Shape(shape.rows, shape.rows) if trait else shape
        written = entry.domain or (POSITIVE if self.typing.is_narrow and not form.rank else None)
        written = None if form == MATRIX else written
        domain = set_of(self.context, written).domain if written else t.REALS
        symbol = replace(
            self.context.algebra.symbol(shown, shape, domain),
            family=(None,) * indices,
            parameters=tuple(_shape(each, label) for each in parameters),
        )
        marks = (Mark("_", name("i"), formal=True),) * indices
        ranges = tuple(open_axis(label) for _ in marks)
        meaning = Meaning(Pattern(label, marks, latex=label), symbol, ranges=ranges)
        self.context = self.context.within(self.context.scope.shadowed(meaning))
        self.symbols[label], self._traits[symbol] = symbol, trait
        self.guesses += _described(shown, form, written, trait, bool(parameters))

    def _call(self, call: Syntax, entry: Entry) -> Syntax:
        letter, head = letter_of(call), head_of(call)
        if letter in _DENSITIES and entry.domain is None:
            entry = replace(entry, domain=POSITIVE)
        if not self.usage.needs_a_function(call):
            return self._opaque(call, self.usage.form(call), entry)
        primes = [each for each in head.scripts if each.kind == "prime"]
        bare = terms.term(scripted(head.base, [s for s in head.scripts if s.kind != "prime"]))
        label, indices = self.usage.label(bare)
        arguments = [*arguments_of(call), *self.usage.hidden.get(stem(call), ())]
        return self._applied(label, arguments, indices, self.usage.form(call), entry, primes)

    def _applied(
        self,
        label: str,
        arguments: Sequence[Syntax],
        indices: Sequence[Syntax],
        form: Form,
        entry: Entry,
        primes: Sequence[Syntax] = (),
    ) -> Syntax:
        forms = [kinds.form_of(each, self.typing.forms) for each in arguments]
        forms += [NUMBER] * len(indices)
        label += _TAKES + "".join(str(each.rank) for each in forms)
        if label not in self.symbols:
            self._declare(label, 0, form, entry, forms)
        written = [*map(self.written, arguments), *map(self._index, indices)]
        return product([scripted(name(label), primes), bracketed(terms.commas(written))])

    def assumptions(self) -> Iterator[t.Statement]:
        algebra = self.context.algebra
        for symbol, trait in self._traits.items():
            shape = symbol.shape
            is_square = (
                shape.rows and shape.columns and known(shape.rows.last) == known(shape.columns.last)
            )
            is_square = is_square and symbol.name not in self.usage.asymmetric
            if self.typing.is_narrow and is_square and not trait and not symbol.parameters:
                trait = "definite"
                self.guesses.append(rf"{symbol.name} \succ 0")
            if trait and not symbol.parameters:
                indices = tuple(algebra.symbol("k", domain=t.Domain(True)) for _ in symbol.family)
                value = t.Member(symbol, indices) if indices else symbol
                said = (
                    algebra.compare("succ", value, t.ZERO)
                    if trait == "definite"
                    else t.Compare("=", value, t.Transpose(value))
                )
                yield t.ForAll(indices, said) if indices else said


def _shape(form: Form, owner: str) -> t.Shape:
    return t.Shape(*(open_axis(owner) if has else None for has in form))


def _described(
    label: str, form: Form, domain: Syntax | None, trait: str, is_function: bool
) -> list[str]:
    if trait:
        return [rf"{label} \succ 0" if trait == "definite" else rf"{label} \text{{ symmetric}}"]
    noun = "smooth function" if is_function else ("number", "vector", "matrix")[form.rank]
    within = [f"{label} > 0" if domain == POSITIVE else rf"{label} \in {domain}"] if domain else []
    return [rf"{label} \text{{ a {noun}}}"] * (noun != "number") + within
