"""How one statement uses each term: as a count, an index, an entry, a family or a function."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from derivations.checker.elaborate.differentials import leibniz
from derivations.checker.elaborate.patterns import Mark, holders
from derivations.checker.infer import terms
from derivations.checker.infer.kinds import NUMBER, Form, Forms, is_transposed
from derivations.checker.infer.terms import (
    arguments_of,
    head_of,
    is_call,
    letter_of,
    marks_in,
    name,
    product,
    stem,
)
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of

_COUNTS = frozenset("mnN")
SLOT = name("◌")  # where a family's name has an index


class Usage:
    def __init__(self, statement: Syntax, forms: Forms) -> None:
        self._forms = forms
        self._terms = list(dict.fromkeys(terms.terms_in(statement)))
        self._ranging = terms.ranging_terms(statement)
        self._by = terms.derivative_variables(statement)
        self._operands = list(_operands(statement))
        self.bound = terms.bound_letters(statement)
        self._counted = {each for part in statement.walk() for each in terms.bound_by(part)}
        self.sizes = _size_letters(statement) - self.bound
        self.asymmetric = _asymmetric(statement.parts[-1])
        self.wholes = _whole_terms(statement)
        self._indexed = self._indexed_places(statement.mentions(r"\dots"))
        self.hidden = self._hidden_arguments()

    def _indexed_places(self, has_dots: bool) -> set[tuple[object, ...]]:
        values = defaultdict(set)
        for each in self._terms:
            for place, mark in _places(each):
                if _is_arithmetic(mark.syntax):
                    values[place].add(mark.syntax)
        return {
            place
            for place, found in values.items()
            if any(self.bound.intersection(each.letters()) or each.parts for each in found)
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
                self.holder(each) or each for each in self._by if letter_of(each) in labels
            ]
        return {key: list(dict.fromkeys(found)) for key, found in hidden.items()}

    def is_unknown(self, inner: Syntax, derivative: Syntax) -> bool:
        """Nothing tells how a bare name moves, unless a formula beside it takes it as constant."""
        variables = terms.variables_of(derivative)
        if is_call(inner) or any(_depends(inner, each) for each in variables):
            return False
        formulas = (body for by, body in self._operands if by in variables and body != inner)
        return not any(inner in terms.terms_in(body) for body in formulas)

    def is_count(self, each: Syntax) -> bool:
        letter = head_of(each).text
        picks = (m.syntax for e in self._terms for p, m in _places(e) if p in self._indexed)
        is_index = any(syntax.mentions(letter) for syntax in picks)
        return is_index or (
            letter in _COUNTS
            and not self.form(each).rank
            and each not in (*self._ranging, *self._by)
        )

    def form(self, each: Syntax) -> Form:
        return self._forms.get(stem(each), NUMBER)

    def holder(self, each: Syntax) -> Syntax | None:
        """The array beside it, of which x_j is an entry or a column."""
        below = [mark for mark in marks_in(each) if mark.slot == "_"]
        if not below or is_call(each) or not all(_is_arithmetic(m.syntax) for m in below):
            return None
        others = [mark for mark in marks_in(each) if mark.slot != "_"]
        letters = (letter_of(each), *holders(letter_of(each)))
        for other in self._terms:
            if letter_of(other) in letters and marks_in(other) == others and not is_call(other):
                is_picked = any(place in self._indexed for place, _ in _places(each))
                is_entry = not self.form(each).rank and all(map(_may_count, below))
                if self.form(other).rank == self.form(each).rank + len(below):
                    if is_picked or is_entry:
                        return other
        return None

    def label(self, each: Syntax) -> tuple[str, list[Syntax]]:
        """How its family is called, and the indices that pick it."""
        indices, blanks = [], {}
        for place, mark in _places(each):
            if place in self._indexed and _is_arithmetic(mark.syntax):
                indices.append(mark.syntax)
                blanks[id(mark.syntax)] = SLOT
            else:
                inner = [e for e in mark.syntax.walk() if e.name in self.bound and not e.parts]
                is_word = (
                    sum(m.slot == mark.slot for m in marks_in(each)) > 2 and not mark.syntax.parts
                )
                indices += [] if is_word else inner
                blanks |= {id(letter): SLOT for letter in inner if not is_word}
        return str(terms.rebuilt(head_of(each), lambda part: blanks.get(id(part)))), indices

    def needs_a_function(self, call: Syntax) -> bool:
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
        return bool(is_moved or is_marked or is_worked or self.hidden.get(stem(call)))

    def varying(self, opaque: Syntax) -> list[Syntax]:
        """What an integral, an optimum or a derivative around it moves in it."""
        around = (by for by, body in self._operands if body != opaque and opaque in body.walk())
        movers = self._ranging.union(around) - {opaque}
        return [e for e in dict.fromkeys(terms.terms_in(opaque)) if e in movers - self._counted]

    def is_index(self, letter: str, picks: bool) -> bool:
        """A count such as n may pick a member too."""
        return letter in self.bound or (picks and letter not in _COUNTS)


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
    ends = ("rvert", terms.PRIME)
    return kinds_ok and all(
        not word_of(e) and not terms.is_bold(e) and (e[-1].isalnum() or e.endswith(ends))
        for e in letters
    )


def _may_count(mark: Mark) -> bool:
    return all(letter in (*"ijklmn",) for letter in mark.syntax.letters())


def _size_letters(statement: Syntax) -> set[str]:
    """Those in the bounds of a sum, the size of an identity, and the end of a run."""
    heads = (
        each for each in statement.walk() if each.name in (*terms.REDUCTIONS, "I", r"\mathbf{I}")
    )
    runs = (e for e in statement.walk() if terms.DOTS in e.parts and e.kind in ("sum", "product"))
    powers = [each for run in runs for each in run.parts[-1].walk() if each.kind == "sup"]
    found = terms.terms_in(*(each for head in heads for each in head.scripts), *powers)
    sizes = {head_of(each).text for each in found if head_of(each).text and not is_call(each)}
    for run in (each.parts for each in statement.walk() if terms.DOTS in each.parts[1:-1]):
        sizes |= _marked_letters(run[-1:]) - _marked_letters(run[: run.index(terms.DOTS)])
    return sizes


def _marked_letters(parts: Sequence[Syntax]) -> set[str]:
    marks = (m.syntax for each in terms.terms_in(*parts) for m in marks_in(each))
    return {letter for each in marks if _is_arithmetic(each) for letter in each.letters()}


def _asymmetric(result: Syntax) -> set[str]:
    """Nobody who takes A for symmetric leaves both A and its transpose in a result."""
    turned = Counter(each.base for each in result.walk() if is_transposed(each))
    uses = Counter(terms.terms_in(result))
    return {str(each) for each, count in turned.items() if uses[each] > count}


def _has_entries(base: Syntax) -> bool:
    return base.kind == "term" or base.text in ("( )", "[ ]")


def _whole_terms(statement: Syntax) -> set[Syntax]:
    """Those that end a sum, as N_1 may, or pick an entry of what stands in brackets."""
    ends = (each.script("sup") for each in statement.walk() if each.name in terms.REDUCTIONS)
    picks = (e.script("sub") for e in statement.walk() if _has_entries(e.base))
    return set(terms.terms_in(*filter(None, (*ends, *picks))))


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
    """Whether it has that variable, an entry of it, or the array of which it is an entry."""
    if variable.kind != "term":
        return False
    own, found = letter_of(variable), map(letter_of, terms.terms_in(syntax))
    return any(each in (own, *holders(own)) or own in holders(each) for each in found)
