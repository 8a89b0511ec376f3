"""Terms -> declared names, under one guess at their shapes, and so to claims."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from derivations.checker.elaborate.differentials import leibniz
from derivations.checker.elaborate.expressions import new_context
from derivations.checker.elaborate.patterns import Mark, Pattern, holders
from derivations.checker.elaborate.readings import explored
from derivations.checker.elaborate.scope import Context, Meaning
from derivations.checker.elaborate.sets import set_of
from derivations.checker.infer import kinds, terms
from derivations.checker.infer.kinds import MATRIX, NUMBER, VECTOR, Form, Forms
from derivations.checker.infer.lexicon import POSITIVE, Entry, Lexicon
from derivations.checker.infer.terms import (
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
from derivations.checker.syntax.grammar import Syntax, bracketed
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption, Claim
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.sizes import Hole, filled, known, open_axis

_NATURAL = t.Domain(True, t.ONE)
_COUNTS = frozenset("mnN")
_DENSITIES = frozenset([*"pqP", r"\mathcal{N}", r"\mathbb{P}", r"\pi"])
_TAKES = "→"  # then the ranks of its arguments: one letter may name several functions
_SLOT = name("◌")  # where a family's name has an index


@dataclass(frozen=True)
class Typing:
    forms: Forms
    is_narrow: bool = False  # numbers are positive, and square matrices definite
    by_rows: bool = False  # x_i is a row of X, and no column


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
    assumptions = list(names.assumptions(statements))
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
        self._terms = list(dict.fromkeys(terms.terms_in(statement)))
        self._ranging = terms.ranging_terms(statement)
        self._by = terms.derivative_variables(statement)
        self._operands = list(_operands(statement))
        self._bound = terms.bound_letters(statement)
        self._counted = {each for part in statement.walk() for each in terms.bound_by(part)}
        self._sizes = _size_letters(statement) - self._bound
        self._indexed = self._indexed_places(statement.mentions(r"\dots"))
        self._hidden = self._hidden_arguments()
        self._counters: set[str] = set()
        for letter in sorted(self._sizes):
            self._counter(letter)

    def _indexed_places(self, has_dots: bool) -> set[tuple[object, ...]]:
        values = defaultdict(set)
        for each in self._terms:
            for place, mark in _places(each):
                if _is_arithmetic(mark.syntax):
                    values[place].add(mark.syntax)
        return {
            place
            for place, found in values.items()
            if any(self._bound.intersection(each.letters()) or each.parts for each in found)
            or (has_dots and len(found) > 1 and any(each.name for each in found))
        }

    def _hidden_arguments(self) -> dict[str, list[Syntax]]:
        """Nobody differentiates E(v) by w who takes E not to depend on w."""
        hidden = defaultdict(list)
        for variable, operand in self._operands:
            if not _depends(operand, variable):
                for call in filter(is_call, terms.terms_in(operand)):
                    same = (each for each in self._terms if stem(each) == stem(call))
                    if not any(_depends(each.parts[1], variable) for each in same):
                        hidden[stem(call)].append(variable)
        for call in filter(is_call, self._terms):  # the θ of h_θ(x)
            labels = {letter for mark in marks_in(call) for letter in mark.syntax.letters()}
            hidden[stem(call)] += [
                self._holder(each) or each for each in self._by if letter_of(each) in labels
            ]
        return {key: list(dict.fromkeys(found)) for key, found in hidden.items()}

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
        if (inner := terms.differentiated(syntax)) and self._is_unknown(inner, syntax):
            form = kinds.form_of(syntax, self.typing.forms)
            return self._opaque(syntax, form, Entry())
        if inner:  # in brackets, a call is not taken for the function itself
            sign = syntax.parts[0].parts[0]
            above = product([sign, bracketed(self.written(inner))])
            return terms.fraction(above, self.written(syntax.parts[1]))
        return terms.with_parts(syntax, self.written)

    def _is_unknown(self, inner: Syntax, derivative: Syntax) -> bool:
        """Nothing tells how a bare name moves, unless a formula beside it takes it as constant."""
        variables = terms.variables_of(derivative)
        if is_call(inner) or any(_depends(inner, each) for each in variables):
            return False
        formulas = (body for by, body in self._operands if by in variables and body != inner)
        return not any(inner in terms.terms_in(body) for body in formulas)

    def _term(self, each: Syntax) -> Syntax:
        head, entry = head_of(each), self.lexicon.get(stem(each), Entry())
        if is_call(each):
            return self._call(each, entry)
        if head.text in self._bound | self._sizes or self._is_count(each):
            return self._counter(head.text)
        if holder := self._holder(each):
            return self._part_of(holder, each)
        label, indices = self._label(each)
        if entry.domain is None and terms.plain(letter_of(each)) == r"\sigma":
            entry = replace(entry, domain=POSITIVE)
        return self._value(label, indices, self._form(each), entry)

    def _is_count(self, each: Syntax) -> bool:
        letter = head_of(each).text
        picks = (m.syntax for e in self._terms for p, m in _places(e) if p in self._indexed)
        is_index = any(syntax.mentions(letter) for syntax in picks)
        return is_index or (
            letter in _COUNTS
            and not self._form(each).rank
            and each not in (*self._ranging, *self._by)
        )

    def _form(self, each: Syntax) -> Form:
        return self.typing.forms.get(stem(each), NUMBER)

    def _holder(self, each: Syntax) -> Syntax | None:
        """The array beside it, of which x_j is an entry or a column."""
        below = [mark for mark in marks_in(each) if mark.slot == "_"]
        if not below or is_call(each) or not all(_is_arithmetic(m.syntax) for m in below):
            return None
        others = [mark for mark in marks_in(each) if mark.slot != "_"]
        letters = (letter_of(each), *holders(letter_of(each)))
        for other in self._terms:
            if letter_of(other) in letters and marks_in(other) == others and not is_call(other):
                is_picked = any(place in self._indexed for place, _ in _places(each))
                is_entry = not self._form(each).rank and all(map(_may_count, below))
                if self._form(other).rank == self._form(each).rank + len(below):
                    if is_picked or is_entry:
                        return other
        return None

    def _part_of(self, holder: Syntax, each: Syntax) -> Syntax:
        whole = self._term(holder)
        below = [self._index(mark.syntax) for mark in marks_in(each) if mark.slot == "_"]
        own = whole.script("sub")
        before = own.listed("items")[::2] if own else ()
        is_row = self._form(each) == VECTOR and self.typing.by_rows
        if self._form(each) == VECTOR:
            below.insert(is_row, name(":"))
            self.guesses.append(rf"{each} \text{{ a {'row' if is_row else 'column'} of }} {holder}")
        part = scripted(whole.base, [script("sub", terms.commas([*before, *below]))])
        return (
            bracketed(scripted(bracketed(part), [script("sup", name(r"\top"))])) if is_row else part
        )

    def _label(self, each: Syntax) -> tuple[str, list[Syntax]]:
        """How its family is called, and the indices that pick it."""
        indices, blanks = [], {}
        for place, mark in _places(each):
            if place in self._indexed and _is_arithmetic(mark.syntax):
                indices.append(mark.syntax)
                blanks[id(mark.syntax)] = _SLOT
            else:
                inner = [e for e in mark.syntax.walk() if e.name in self._bound and not e.parts]
                is_word = (
                    sum(m.slot == mark.slot for m in marks_in(each)) > 2 and not mark.syntax.parts
                )
                indices += [] if is_word else inner
                blanks |= {id(letter): _SLOT for letter in inner if not is_word}
        return str(terms.rebuilt(head_of(each), lambda part: blanks.get(id(part)))), indices

    def _index(self, syntax: Syntax) -> Syntax:
        for letter in syntax.letters():
            self._counter(letter, is_index=letter not in self._sizes)
        return syntax

    def _counter(self, letter: str, is_index: bool = False) -> Syntax:
        if letter not in self._counters:
            self._counters.add(letter)
            algebra = self.context.algebra
            is_index = letter in self._bound or (is_index and letter not in _COUNTS)
            symbol = algebra.index(open_axis(letter), letter) if is_index else None
            symbol = symbol or algebra.symbol(letter, domain=_NATURAL)
            self.context = self.context.binding(Pattern(letter), symbol)
        return name(letter)

    def _opaque(self, syntax: Syntax, form: Form, entry: Entry) -> Syntax:
        """One number, or one for each value of the indices in it."""
        around = (by for by, body in self._operands if body != syntax and syntax in body.walk())
        movers = self._ranging.union(around) - {syntax}
        if any(each in movers for each in terms.terms_in(syntax) if each not in self._counted):
            raise unsupported(f"nothing tells how {syntax} varies", syntax.start)
        letters = self._bound - terms.bound_letters(syntax)
        indices: list[Syntax] = []

        def blank(part: Syntax) -> Syntax | None:
            if part.kind == "term" and not is_call(part) and head_of(part).scripts:
                label, own = self._label(part)
                indices.extend(own)
                return name(label)
            if part.kind == "name" and part.text in letters:
                indices.append(part)
                return _SLOT
            return None

        return self._value(str(terms.rebuilt(syntax, blank)), indices, form, entry)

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
            name(re.sub(re.escape(_SLOT.text), lambda _: next(formals), spelled))
        ).strip()
        trait = next((each for each in ("definite", "symmetric") if each in entry.traits), "")
        trait = trait or "definite" * (terms.plain(label.partition("_")[0]) == r"\Sigma")
        trait = trait if form == MATRIX else ""
        shape = _shape(form, shown)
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
        if not self._needs_a_function(call):
            return self._opaque(call, self._form(call), entry)
        primes = [each for each in head.scripts if each.kind == "prime"]
        bare = terms.term(scripted(head.base, [s for s in head.scripts if s.kind != "prime"]))
        label, indices = self._label(bare)
        arguments = [*arguments_of(call), *self._hidden.get(stem(call), ())]
        forms = [kinds.form_of(each, self.typing.forms) for each in arguments]
        forms += [NUMBER] * len(indices)
        label += _TAKES + "".join(str(form.rank) for form in forms)
        if label not in self.symbols:
            self._declare(label, 0, self._form(call), entry, forms)
        written = [*map(self.written, arguments), *map(self._index, indices)]
        return product([scripted(name(label), primes), bracketed(terms.commas(written))])

    def _needs_a_function(self, call: Syntax) -> bool:
        """Where its arguments are names that stay put, a number for each call says as much."""
        calls = [each for each in self._terms if stem(each) == stem(call)]
        calls = [each for each in calls if len(arguments_of(each)) == len(arguments_of(call))]
        arguments = [each for other in calls for each in arguments_of(other)]
        if any(each in self._by for each in calls):
            return False
        if any(
            e.kind == "relation" or e == terms.DOTS
            for e in (p for a in arguments for p in a.walk())
        ):
            return False
        under = (by for by, body in self._operands if set(calls) & set(terms.terms_in(body)))
        movers = self._ranging.union(under)
        is_moved = any(_depends(each, moving) for each in arguments for moving in movers)
        is_marked = any(each.kind == "prime" for c in calls for each in head_of(c).scripts)
        is_worked = any(each.kind != "term" or is_call(each) for each in arguments)
        return bool(is_moved or is_marked or is_worked or self._hidden.get(stem(call)))

    def assumptions(self, statements: Sequence[t.Statement]) -> Iterator[t.Statement]:
        algebra = self.context.algebra
        for symbol, trait in self._traits.items():
            shape = symbol.shape
            is_square = (
                shape.rows and shape.columns and known(shape.rows.last) == known(shape.columns.last)
            )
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


def _places(each: Syntax) -> list[tuple[tuple[object, ...], Mark]]:
    """Each mark, with what is the same for it in all members of a family."""
    marks = marks_in(each)
    slots = tuple(mark.slot for mark in marks)
    is_word = slots.count("_") > 2 and all(m.syntax.kind != "sum" for m in marks)
    return [
        ((stem(each), slots, at, is_word and str(head_of(each))), m) for at, m in enumerate(marks)
    ]


def _is_arithmetic(mark: Syntax) -> bool:
    """Whether it could be an index: i, 2 or t - 1, but no word and no *."""
    leaves = [each for each in mark.walk() if not each.parts]
    kinds_ok = all(
        each.kind in ("name", "number", "sign", "sum", "product", "group") for each in mark.walk()
    )
    letters = [each.text for each in leaves if each.kind == "name"]
    return kinds_ok and all(
        not word_of(e) and not terms.is_bold(e) and (e[-1].isalnum() or e.endswith("rvert"))
        for e in letters
    )


def _may_count(mark: Mark) -> bool:
    return all(letter in (*"ijklmn",) for letter in mark.syntax.letters())


def _size_letters(statement: Syntax) -> set[str]:
    """Those in the bounds of a sum, the size of an identity, and the last power of a run."""
    heads = (
        each for each in statement.walk() if each.name in (*terms.REDUCTIONS, "I", r"\mathbf{I}")
    )
    runs = (e for e in statement.walk() if terms.DOTS in e.parts and e.kind in ("sum", "product"))
    powers = [each for run in runs for each in run.parts[-1].walk() if each.kind == "sup"]
    found = terms.terms_in(*(each for head in heads for each in head.scripts), *powers)
    return {head_of(each).text for each in found if head_of(each).text and not is_call(each)}


def _operands(statement: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    """Each variable of a derivative, with about as much as that derivative acts on."""
    for part in statement.walk():
        if (parts := leibniz(part)) and parts[0][1:]:
            yield from ((each, product(parts[0][1:])) for each in terms.variables_of(part))
        for at, factor in enumerate(part.parts[:-1] if part.kind == "product" else ()):
            if not (parts := leibniz(factor)) or not parts[0][1:]:
                operand = product(part.parts[at + 1 :])
                yield from ((each, operand) for each in terms.variables_of(factor))
            if factor.name == r"\nabla" and not factor.script("sub"):
                call = part.parts[at + 1].base
                yield from ((each, call) for each in arguments_of(call)[:1])


def _depends(syntax: Syntax, variable: Syntax) -> bool:
    letters = (
        {letter_of(variable), *holders(letter_of(variable))} if variable.kind == "term" else ()
    )
    return (
        any(
            letter_of(each) in letters or letter_of(variable) in holders(letter_of(each))
            for each in terms.terms_in(syntax)
        )
        if letters
        else False
    )
