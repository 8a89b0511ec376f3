"""What was inferred of each name on some pages, written as a given that declares it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from derivations.checker.advice.sizes import Axis, Sizes
from derivations.checker.elaborate.claims import attempt
from derivations.checker.elaborate.patterns import holders
from derivations.checker.elaborate.sets import factors_of
from derivations.checker.infer import averages, terms
from derivations.checker.infer.kinds import MATRIX, NUMBER, VECTOR, Form
from derivations.checker.infer.lexicon import POSITIVE, Entry, Lexicons, stated
from derivations.checker.infer.lines import lines_of, mentions_in
from derivations.checker.infer.terms import head_of, is_call, letter_of, marks_in, stem
from derivations.checker.infer.tidying import EXPECTATIONS, Habits, tidied
from derivations.checker.pages.model import Formula, Page
from derivations.checker.syntax.grammar import Syntax, parse
from derivations.checker.syntax.spellings import word_of
from derivations.checker.syntax.tokens import tokens_of

REALS, WHOLE = r"\mathbb{R}", r"\mathbb{N}"
_SIZE_LETTERS, _COUNTS, _INDICES = "nmdqrNMDQR", (*"mnN",), (*"ijklt",)
_IN_WORDS = {
    "a vector": Entry(VECTOR),
    "a matrix": Entry(MATRIX),
    "symmetric": Entry(MATRIX, traits=("symmetric",)),
    "random": Entry(traits=("random",)),
}


class Usage:
    """`guesses` are those under which steps of the pages were found to hold."""

    def __init__(
        self, pages: Sequence[Page], notation: Sequence[Page] = (), guesses: Iterable[str] = ()
    ) -> None:
        self._mentions: defaultdict[int, list[Syntax]] = defaultdict(list)  # by a formula's `id`
        self._votes: defaultdict[str, Counter[Entry]] = defaultdict(Counter)  # by stem
        self._functions: set[str] = set()
        for page in pages:
            self._survey(page, notation)
        said = [each for found in self._mentions.values() for each in found]
        self._terms: defaultdict[str, dict[Syntax, None]] = defaultdict(dict)  # by letter
        for each in terms.terms_in(*said):
            self._terms[letter_of(each)][each] = None
        self._entries = {key: _elected(votes) for key, votes in self._votes.items()}
        for name, entry in filter(None, map(self._guess, dict.fromkeys(guesses))):
            own = self.entry(name)
            self._entries[stem(name)] = own.over(entry) if own.is_sure else entry.over(own)
        means = (each.parts[1] for each in terms.terms_in(*said) if averages.is_moment(each))
        self._averaged = {*map(stem, terms.terms_in(*means))}  # only there does chance matter
        self._indices = {*_INDICES} | terms.bound_letters(*said)
        self._first: dict[str, str] = {}  # of each index that a sum runs over
        self.counts: set[str] = set()
        self._sizes = Sizes(self._form)
        for each in said:
            self._state_sizes(each)
        for each in said:
            self._tie_sizes(each)
        for same in self._terms.values():
            for each in (each for each in same if _trait(self.entry(each))):
                self._sizes.tie(*self._sizes.axes(each))
        free = [c for c in _SIZE_LETTERS if c in (*self.counts, *_COUNTS) or c not in self._terms]
        self._free = [c for c in free if not self._form(_bare(c)).rank][:2]
        self._free += [r"\nu", r"\kappa"][: 2 - len(self._free)]
        self.counts.update(self._free)

    def _survey(self, page: Page, notation: Sequence[Page]) -> None:
        lines, habits = lines_of(page, notation)
        mentions = [mention for line in lines for mention in mentions_in(line)]
        lexicons = Lexicons(mentions)
        self._functions |= habits.functions
        stems: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for each in mentions:
            self._mentions[id(each.formula)].append(each.syntax)
            stems[each.section].update(map(stem, terms.terms_in(each.syntax)))
        for section, uses in stems.items():
            for key, entry in lexicons.at(section, uses).items():
                self._votes[key][entry] += uses[key]

    def _guess(self, latex: str) -> tuple[Syntax, Entry] | None:
        if worded := re.fullmatch(r"(.+) \\text\{ (.+)\}", latex):
            name, entry = self._read(worded[1]), _IN_WORDS.get(worded[2])
        elif (found := self._read(latex)) and len(found.listed("relation")) == 3:
            name, sign, right = found.parts
            entry = stated(name, sign.text, right)
        else:
            return None
        return (name, entry) if name and name.kind == "term" and entry else None

    def _read(self, latex: str) -> Syntax | None:
        syntax = attempt(lambda: parse(tokens_of(latex, {})))
        habits = Habits(frozenset(self._functions))
        return tidied(syntax, habits) if isinstance(syntax, Syntax) else None

    def _state_sizes(self, said: Syntax) -> None:
        """As in x, y ∈ ℝ^n."""
        *names, last = said.listed("items")[::2]
        left, *rest = last.listed("relation")
        if len(rest) == 2 and rest[0].text == r"\in" and (size := rest[1].script("sup")):
            for each in (each for each in (*names, left) if each.kind == "term"):
                for axis, factor in zip(self._sizes.axes(each), factors_of(size), strict=False):
                    self._tie_to(axis, factor)

    def _tie_to(self, axis: Axis | None, size: Syntax) -> None:
        names = terms.terms_in(size := terms.unwrapped(size))
        if all(head_of(each).text and not self._form(each).rank for each in names):
            if all(each.kind in ("term", "name", "number", "sum", "sign") for each in size.walk()):
                self.counts.update(map(letter_of, names))
                self._sizes.tie(axis, str(size))

    def _tie_sizes(self, said: Syntax) -> None:
        self._sizes.read(said)
        ends: dict[str, Syntax] = {}
        for part in said.walk():
            for index in map(letter_of, terms.bound_by(part)):
                under, end = part.script("sub"), part.script("sup")
                if under and end and (first := under.listed("relation")[-1]).kind == "number":
                    self._first.setdefault(index, first.text)
                    self._tie_to(Axis(index, -1), ends.setdefault(index, end))
        for each in terms.terms_in(said):
            if holder := self._holder(each):
                below = [mark.syntax.text for mark in marks_in(each) if mark.slot == "_"]
                for axis, index in zip(filter(None, self._sizes.axes(holder)), below, strict=False):
                    if index in ends:
                        self._tie_to(axis, ends[index])
                    elif index.isalpha():
                        self._sizes.tie(axis, Axis(index, -1))
                        self._first.setdefault(index, "1")

    def entry(self, term: Syntax) -> Entry:
        return self._entries.get(stem(term), Entry())

    def _form(self, term: Syntax) -> Form:
        return self.entry(term).form or NUMBER

    def free_terms(self, formula: Formula) -> list[Syntax]:
        """With the indices that pick them, and without what a sum runs over."""
        found = []
        for said in self._mentions[id(formula)]:
            own, bound = terms.terms_in(said), terms.bound_letters(said)
            own += [_bare(c) for each in own for c in _marked_letters(each) if c in self._indices]
            found += [each for each in own if head_of(each).text not in bound]
        return list(dict.fromkeys(found))

    def term_named(self, name: str) -> Syntax | None:
        """For a name as the reader reports it, which leaves out a function's arguments."""
        if not (found := self._read(name)) or not (named := terms.terms_in(found)):
            return None
        own = named[0]
        same = [each for each in self._terms[letter_of(own)] if head_of(each) == head_of(own)]
        same.sort(key=lambda each: (each != own, is_call(each) != name.endswith(")")))
        return same[0] if same else None if name in terms.TRANSPOSES else own

    def declaration(self, term: Syntax) -> str:
        """Empty if only a definition will do."""
        letter, head = letter_of(term), head_of(term)
        if letter.startswith(r"\mathbb") or not re.search(r"\w", letter):
            return ""
        if is_call(term):
            return self._function(term)
        if head.text and not self._form(term).rank:
            if letter in self.counts or letter in _COUNTS:
                return rf"{letter} \in {WHOLE}"
            if letter in self._indices and self._picks(letter):
                return self._index(letter)
            if letter == "i":
                return ""  # it may be the imaginary unit
        whole = self._holder(term) or term
        return self._value(self._family(whole), whole)

    def _picks(self, index: str) -> bool:
        named = (each for same in self._terms.values() for each in same)
        return any(index in _marked_letters(each) for each in named)

    def _index(self, letter: str) -> str:
        if letter not in self._first:  # it counts the steps of an iteration
            return rf"{letter} \in {WHOLE}"
        last = self._sizes.written(Axis(letter, -1), *self._free)
        return rf"{letter} \in \{{{self._first[letter]}, \dots, {last}\}}"

    def _function(self, call: Syntax) -> str:
        letter, arguments = letter_of(call), terms.arguments_of(call)
        is_special = word_of(letter) or (letter[0] == "\\" and terms.is_capital(letter))
        is_plain = len(arguments) == 1 and not call.parts[1].mentions(r"\dots")
        if is_special or letter in (*EXPECTATIONS, "P") or not is_plain:
            return ""
        if any(each.kind in ("relation", "items") for each in call.parts[1].walk()):
            return ""
        head = head_of(call)
        name = terms.scripted(head.base, [each for each in head.scripts if each.kind != "prime"])
        domain = self._space(self._sizes.read(arguments[0]))
        return rf"{name} : {domain} \to {self._space(self._sizes.axes(call))}"

    def _value(self, name: str, term: Syntax) -> str:
        entry, (rows, columns) = self.entry(term), self._sizes.axes(term)
        if rows and columns and (trait := _trait(entry)):
            turned = f"({name})^T" if "^" in name else f"{name}^T"
            said = rf"{name} \succ 0" if trait == "definite" else f"{name} = {turned}"
            return rf"{name} \in {self._space((columns, columns))}, {said}"
        space = self._space((rows, columns))
        if "random" in entry.traits and stem(term) in self._averaged and not columns:
            noun = rf"a random vector in }} {space}" if rows else "a random variable}"
            return rf"{name} \text{{ {noun}"
        if rows or columns or not entry.domain:
            return rf"{name} \in {space}"
        if entry.domain == POSITIVE:
            return f"{name} > 0"
        is_half = entry.domain.base.text == REALS
        return rf"{name} \ge 0" if is_half else rf"{name} \in {entry.domain}"

    def _space(self, axes: tuple[Axis | None, Axis | None]) -> str:
        rows, columns = (self._sizes.written(each, *self._free) if each else "" for each in axes)
        sides = (f"({each})" if " " in each else each for each in (rows or "1", columns))
        size = r" \times ".join(sides) if columns else rows
        return f"{REALS}^{{{size}}}" if size[1:] else f"{REALS}^{size}" if size else REALS

    def _holder(self, term: Syntax) -> Syntax | None:
        """The array of which x_j is an entry."""
        marks, letter = marks_in(term), letter_of(term)
        below = [mark for mark in marks if mark.slot == "_"]
        if not below or is_call(term) or self._form(term).rank:
            return None
        if not all(self._counts_with(mark.syntax) for mark in below):
            return None
        slots = [mark.slot for mark in marks if mark.slot != "_"]
        others = (each for c in (letter, *holders(letter)) for each in self._terms.get(c, ()))
        alike = (e for e in others if not is_call(e) and [m.slot for m in marks_in(e)] == slots)
        return next((each for each in alike if self._form(each).rank == len(below)), None)

    def _counts_with(self, mark: Syntax) -> bool:
        is_sum = all(each.kind in ("name", "number", "sign", "sum") for each in mark.walk())
        return is_sum and self._indices.union(_COUNTS).issuperset(mark.letters())

    def _family(self, term: Syntax) -> str:
        """x_1 and x_{t+1} are among the x_t, if the page has those."""
        slots = [mark.slot for mark in marks_in(term)]
        kin = [each for each in self._terms[letter_of(term)] if not is_call(each)]
        kin = [each for each in (*kin, term) if [m.slot for m in marks_in(each)] == slots]
        counted = [e for e in kin if all(self._counts_with(m.syntax) for m in marks_in(e))]
        lettered = [e for e in counted if self._indices.intersection(_marked_letters(e))]
        if term not in counted or not lettered:
            return str(head_of(term))
        formals: dict[str, None] = {}
        for mark in marks_in(lettered[0]):
            own = (c for c in (*mark.syntax.letters(), *_INDICES) if c in self._indices)
            formals[next((c for c in own if c not in formals), str(mark.syntax))] = None
        blanks = {
            id(m.syntax): terms.name(c) for m, c in zip(marks_in(term), formals, strict=False)
        }
        return str(terms.rebuilt(head_of(term), lambda part: blanks.get(id(part))))


def _bare(letter: str) -> Syntax:
    return terms.term(terms.name(letter))


def _trait(entry: Entry) -> str:
    return next((each for each in ("definite", "symmetric") if each in entry.traits), "")


def _marked_letters(term: Syntax) -> list[str]:
    return [letter for mark in marks_in(term) for letter in mark.syntax.letters()]


def _elected(votes: Counter[Entry]) -> Entry:
    """A file has one type for a name: that which the page states, or else its commonest."""
    ranked = sorted(votes, key=lambda each: (not each.is_sure, each.form is None, -votes[each]))
    first = replace(ranked[0], form=ranked[0].form or NUMBER)
    for other in ranked[1:]:
        first = first.over(replace(other, is_sure=False))
    return first
