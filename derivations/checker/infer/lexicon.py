"""What a page says of each name, in formulas and in words, and what its use adds."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from derivations.checker.elaborate.sets import factors_of
from derivations.checker.infer import kinds, terms
from derivations.checker.infer.kinds import MATRIX, NUMBER, VECTOR, Form
from derivations.checker.infer.terms import letter_of, stem
from derivations.checker.pages.model import Formula
from derivations.checker.syntax.grammar import Syntax, joined

POSITIVE = joined("scripted", [terms.name(r"\mathbb{R}"), terms.script("sub", terms.name("++"))])
_NONNEGATIVE = joined("scripted", [terms.name(r"\mathbb{R}"), terms.script("sub", terms.name("+"))])
_REALS = (r"\mathbb{R}", r"\mathbf{R}", "R")
_NOUNS = {
    MATRIX: "matrix|matrices|矩阵|方阵",
    VECTOR: "vectors?|向量|矢量",
    NUMBER: "scalars?|real numbers?|标量|实数",
}
_ADJECTIVES = {
    "definite": "positive.(?:semi.?)?definite|covariance matri|正定|协方差矩阵",
    "symmetric": "symmetric|对称",
    "random": "random (?:variable|vector)|estimator|随机变量|随机向量",
}
# The phrase that ends at a formula, and the one that "is" or its like ties to it.
_BEFORE = re.compile(r"(?:[A-Za-z-]+ ){0,3}[A-Za-z-]+\s*$|[\u4e00-\u9fff]{2,6}\s*$")
_AFTER = re.compile(
    r"\s*(?:(?:is|are|be|denotes?) (?:[\w-]+ ){0,4}?(?!of |the \w+ of)"
    r"|均?(?:为|是|表示)[^，。；的]{0,8}的?)"
    r"(?:positive.definite |symmetric |random |正定|对称|随机|列)*"
    r"(?:matri\w+|vectors?|scalars?|variables?|symmetric|definite|矩阵|方阵|向量|标量|变量)(?![的中])"
)


@dataclass(frozen=True)
class Entry:
    """Of the names that share a stem."""

    form: Form | None = None
    is_sure: bool = False  # the page says so, or its typography does
    domain: Syntax | None = None  # the set of each entry
    traits: tuple[str, ...] = ()  # keys of `_ADJECTIVES`

    def over(self, other: Entry) -> Entry:
        """What this one leaves unsaid is taken from the other, if that may be the same thing."""
        if self.form is not None and other.form not in (None, self.form):
            return self
        return Entry(
            other.form if self.form is None else self.form,
            self.is_sure or other.is_sure,
            self.domain or other.domain,
            tuple(sorted({*self.traits, *other.traits})),
        )


Lexicon = dict[str, Entry]  # by `stem`


class Mention(NamedTuple):
    """A formula, or one of its chains."""

    formula: Formula
    section: int  # a notation file's is below 0
    syntax: Syntax


class Lexicons:
    """A notation file outranks the page, and a section outranks the rest of the page."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        self._stated: dict[int, Lexicon] = {each.section: {} for each in mentions}
        for mention in mentions:
            own = self._stated[mention.section]
            for name, entry in (*_declared(mention.syntax), *_described(mention)):
                own[stem(name)] = entry.over(own.get(stem(name), Entry()))
        self._used = {
            section: self._by_use([m.syntax for m in mentions if m.section == section], section)
            for section in self._stated
        }

    def _by_use(self, sides: list[Syntax], section: int) -> Lexicon:
        drawn = {stem(e): f for e in terms.terms_in(*sides) if (f := kinds.by_typography(e))}
        stated = {key: e.form for key, e in self._stated[section].items() if e.form is not None}
        found = {key: Entry(form) for key, form in kinds.by_use(sides, drawn | stated).items()}
        return found | {key: Entry(form, form == VECTOR) for key, form in drawn.items()}

    def at(self, section: int, stems: Iterable[str]) -> Lexicon:
        near = sorted(self._stated, key=lambda s: (s >= 0, s > section, abs(s - section)))
        found = {}
        for key in stems:
            entry = Entry()
            for each in near:
                for source in (self._stated[each], self._used[each]):
                    other = source.get(key, Entry())
                    is_far = each >= 0 and each != section and source is self._stated[each]
                    is_drawn = other.is_sure and source is self._used[each]
                    if each >= 0 and each != section and other.form == VECTOR and not is_drawn:
                        other = replace(other, form=None)  # a small letter has many lives
                    entry = entry.over(replace(other, is_sure=False) if is_far else other)
            found[key] = entry
        return found


def _declared(statement: Syntax) -> Iterator[tuple[Syntax, Entry]]:
    waiting: list[Syntax] = []
    for item in statement.listed("items")[::2]:
        left, *rest = item.listed("relation")
        waiting.append(left)
        if rest:
            entry = stated(left, rest[-2].text, rest[-1])
            yield from ((each, entry) for each in waiting if entry and each.kind == "term")
            waiting = []


def stated(left: Syntax, sign: str, right: Syntax) -> Entry | None:
    if sign == r"\in":
        return _member_of(right)
    if right.text == "0" and sign in (r"\succ", r"\succeq"):
        return Entry(MATRIX, True, traits=("definite",))
    if right.text == "0" and sign in (">", r"\ge") and not terms.is_call(left):
        return Entry(domain=POSITIVE if sign == ">" else _NONNEGATIVE)
    if sign == "=" and right.base == left and kinds.is_transposed(right):
        return Entry(MATRIX, True, traits=("symmetric",))
    return Entry(traits=("random",)) if sign == r"\sim" else None


def _member_of(written: Syntax) -> Entry | None:
    base, size = written.base, written.script("sup")
    if base.kind == "term" and letter_of(base) in _REALS:
        sizes = factors_of(size) if size else []
        axes = [each != terms.ONE for each in sizes[:2]]
        is_positive = terms.head_of(base).scripts and not sizes
        return Entry(Form(*axes), True, _NONNEGATIVE if is_positive else None)
    items = base.parts[0].listed("items")[::2] if base.kind == "group" and not size else ()
    is_numeric = all(not any(each.letters()) or each.text == r"\infty" for each in items)
    return Entry(domain=base) if len(items) > 1 and is_numeric else None


def _described(mention: Mention) -> Iterator[tuple[Syntax, Entry]]:
    """As in "the matrix $A$", "$x$ is a vector" and "$A$ 为对称矩阵"."""
    formula, names = mention.formula, mention.syntax.listed("items")[::2]
    if formula.display or not all(each.kind == "term" for each in names):
        return
    before, after = _BEFORE.search(formula.lead_in), _AFTER.match(formula.lead_out)
    if after and after.end() == len(formula.lead_out) and stem(names[0]).endswith("_"):
        after = None  # it goes on with the array of which this is an entry
    for phrase in (found[0].strip().lower() for found in (before, after) if found):
        form = next((f for f, noun in _NOUNS.items() if re.search(f"(?:{noun})$", phrase)), None)
        traits = tuple(key for key, words in _ADJECTIVES.items() if re.search(words, phrase))
        if form is not None or re.search("(?:variables?|symmetric|definite|变量)$", phrase):
            yield from ((each, Entry(form, False, None, traits)) for each in names)
