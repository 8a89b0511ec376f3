"""A page -> a question for each relation on it, with all that the page offers towards an answer."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from derivations.checker.elaborate import prose_names
from derivations.checker.elaborate.claims import attempt, guessed_claim
from derivations.checker.elaborate.expressions import new_context
from derivations.checker.elaborate.passages import passages_of
from derivations.checker.elaborate.patterns import INDEX_LETTERS, split_argument
from derivations.checker.infer import averages, terms
from derivations.checker.infer.equations import Equation, atoms_in, key_of, value_at
from derivations.checker.infer.lexicon import Entry, Lexicons, Mention, stated
from derivations.checker.infer.tidying import habits_of, tidied
from derivations.checker.pages.model import Page
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Link, Side
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.laws import usage_of
from derivations.checker.syntax.runs import letters
from derivations.checker.syntax.source import Macro
from derivations.checker.tree.claims import Claim

CHAINS_A_TERM, CHAINS_A_STEP = 3, 24
AHEAD = 4  # chains, among which a name may be explained after its use
PREMISES = 2  # equations above it, from which one may follow
NEARBY = 2  # paragraphs, for which a name keeps a number that the prose gave it
_WHERE = re.compile(r"[\s,，。.]*(?:where|here|with|其中|这里|式中)", re.IGNORECASE)
_COMPARISONS = ("=", "<", ">", r"\le", r"\ge")
# working:  a later link of a chain, or a relation between two formulas that the page asserts
# restated: it gives a name a formula, and the words before it say that this follows
# open:     it may be a definition, an assumption or an equation to solve
Standing = Literal["working", "restated", "open"]


@dataclass(frozen=True)
class Question:
    left: Syntax
    relation: str
    right: Syntax
    first: Syntax  # the side that opens its chain
    later: tuple[Syntax, ...]  # the sides after it
    standing: Standing
    is_passing: bool  # inline, with no word to say that it follows
    lexicon: tuple[tuple[str, Entry], ...]
    equations: tuple[Equation, ...]  # the nearest first
    premises: tuple[Equation, ...]
    of_laws: Claim | None  # what it says if each p(…) in it comes from one joint law
    near: tuple[int, ...]  # the sources that it can contradict: those of its own section


@dataclass(frozen=True)
class Posed:
    question: Question
    link: Link
    chain: Chain
    sources: tuple[Chain, ...]  # what `Equation.source` counts


@dataclass(eq=False)
class _Line:
    """A chain, with each side that can be parsed in the syntax of terms."""

    chain: Chain
    section: int
    sides: list[Syntax | None]
    equations: list[Equation]

    @property
    def paragraph(self) -> int:
        return self.chain.formula.paragraph


def questions(page: Page, notation: Sequence[Page]) -> list[Posed]:
    chains = list(_chains(page, notation))
    parsed = {side: _parsed(side) for _, chain in chains for side in _sides(chain)}
    habits = habits_of(filter(None, parsed.values()))
    tidy = {side: tidied(syntax, habits) for side, syntax in parsed.items() if syntax}
    lines = [_Line(c, section, [tidy.get(s) for s in _sides(c)], []) for section, c in chains]
    lexicons = Lexicons([mention for line in lines for mention in _mentions(line)])
    indices = terms.bound_letters(*tidy.values()) | {*"ijklt"}
    lines = [line for line in lines if line.chain.links]
    for line in lines:
        line.equations = list(_equations(line, indices))
    return [
        posed
        for at, line in enumerate(lines)
        if line.section >= 0
        for posed in _posed(line, lines[:at][::-1], lines[at + 1 : at + 1 + 2 * AHEAD], lexicons)
    ]


def _chains(page: Page, notation: Sequence[Page]) -> Iterator[tuple[int, Chain]]:
    macros: dict[str, Macro] = {}
    names: set[str] = set()
    starts = [heading.line for heading in page.headings]
    for each in (*notation, page):
        for passage in passages_of(each.formulas, macros, names):
            line = passage.formula.position().line
            if each is page or passage.formula.is_given:
                section = bisect_right(starts, line) if each is page else -1
                yield from ((section, chain) for chain in passage.chains)


def _sides(chain: Chain) -> list[Side]:
    if not chain.links:
        return [chain.whole]
    return [chain.links[0].left, *(link.right for link in chain.links)]


def _parsed(side: Side) -> Syntax | None:
    syntax = attempt(getattr, side, "syntax")
    return syntax if isinstance(syntax, Syntax) else None


def _mentions(line: _Line) -> Iterator[Mention]:
    formula, sides = line.chain.formula, line.sides
    if not line.chain.links and sides[0]:
        yield Mention(formula, line.section, sides[0])
    for link, left, right in zip(line.chain.links, sides, sides[1:], strict=False):
        if left and right:
            *names, last = left.listed("items")
            relation = joined("relation", [last, Syntax("relates", link.relation.text), right])
            yield Mention(formula, line.section, joined("items", [*names, relation]))


def _equations(line: _Line, indices: set[str]) -> Iterator[Equation]:
    """Between the ends of a chain, and from each name in it to its last and first formula."""
    chain = line.chain
    signs = [link.relation.text for link in chain.links]
    count = next((at for at, sign in enumerate(signs) if sign not in ("=", ":=")), len(signs))
    sides = [each for each in line.sides[: count + 1] if each and each.kind != "items"]
    cues = (words.DENIED, *(() if chain.formula.display else (words.AT, words.SUPPOSES)))
    is_limited = any(cue.search(chain.sentence.lead) for cue in cues)
    if chain.place == "constraint" or len(sides) < 2 or is_limited:
        return
    for left in sides:
        if terms.is_atomic(left) or (left in (sides[0], sides[-1]) and any(left.letters())):
            others = [each for each in sides if each != left]
            formulas = [each for each in others if not terms.is_atomic(each)] or others
            own = tuple(sorted(indices.intersection(_marked_letters(left))))
            for right in dict.fromkeys([*formulas[-1:], *formulas[:1], *others[:1]]):
                if left not in atoms_in(right):
                    yield Equation(left, right, 0, own if terms.is_atomic(left) else ())


def _marked_letters(syntax: Syntax) -> Iterator[str]:
    marks = (mark for each in terms.terms_in(syntax) for mark in terms.marks_in(each))
    return (letter for mark in marks for letter in mark.syntax.letters())


def _posed(
    line: _Line, above: Sequence[_Line], below: Sequence[_Line], lexicons: Lexicons
) -> Iterator[Posed]:
    chain = line.chain
    if chain.place in ("constraint", "aside"):
        return
    is_passing = not (chain.formula.display or chain.sentence.asserts or chain.links[1:])
    for at, link in enumerate(chain.links):
        left, right, sign = line.sides[at], line.sides[at + 1], link.relation.text
        if not (left and right and sign in _COMPARISONS) or "items" in (left.kind, right.kind):
            continue
        is_first = at == 0 and not chain.earlier
        premises = _premises(line, above) if is_first and sign == "=" else []
        later = [each for each in below if each.section == line.section]
        is_named = sign == "=" and _is_named(left) and left.kind != "fraction"
        is_new = is_named and not _is_known(left, above)
        meaning = [e for e in later if is_new and e.sides[0] == left and _defines(e.chain)][:1]
        is_solved = any(left in terms.terms_in(*filter(None, p.sides)) for p in premises)
        if is_named and is_passing and not any(right.letters()):
            continue  # a setting, such as x = 0
        is_defined = is_new and not (meaning or is_solved or _is_standard(left))
        if (
            is_defined
            or (is_named and is_first and _is_announced(chain))
            or _declares(left, sign, right)
        ):
            continue
        explained = meaning + [e for e in _after_where(line, later) if _is_new_name(e, line, above)]
        others = [e for e in (*above, *explained) if sign == "=" or e.section in (line.section, -1)]
        offered = _offered((left, right), line, others)
        offered = [p for p in offered if not is_passing or any(p[1].right.letters())]
        sources = list(dict.fromkeys([*(each for each, _ in offered), *premises]))
        equations = tuple(replace(each, source=sources.index(own)) for own, each in offered)
        before = tuple(
            Equation(own.sides[-2], own.sides[-1], sources.index(own))
            for own in premises
            if own.sides[-2] and own.sides[-1]
        )
        written = [left, right, *(s for e in (*equations, *before) for s in (e.left, e.right))]
        lexicon = lexicons.at(line.section, sorted({*map(terms.stem, terms.terms_in(*written))}))
        near = tuple(n for n, own in enumerate(sources) if own.section in (line.section, -1))
        standing = "restated" if meaning else _standing(chain, link, left, is_first)
        question = Question(
            *(
                left,
                sign,
                right,
                line.sides[0] or left,
                tuple(filter(None, line.sides[at + 2 :])),
                standing,
                is_passing,
            ),
            *(tuple(lexicon.items()), equations, before, _of_laws(chain, link), near),
        )
        yield Posed(question, link, chain, tuple(each.chain for each in sources))


def _of_laws(chain: Chain, link: Link) -> Claim | None:
    usage = usage_of([chain])
    context = replace(new_context(INDEX_LETTERS), laws=usage)
    read = guessed_claim(context, link) if usage.is_used else None
    return read.claim if read and read.claim.theorems else None


def _is_named(side: Syntax) -> bool:
    values = (split_argument(each)[1] for each in terms.arguments_of(side))
    if any(each.kind not in ("term", "number") or terms.is_call(each) for each in values):
        return averages.is_moment(side)
    return terms.is_atomic(side) or (side.base.kind == "term" and str(side.script("sup")) == "2")


def _is_standard(side: Syntax) -> bool:
    """Whether it has a meaning without a definition."""
    return side.kind == "term" and averages.is_moment(side)


def _is_known(named: Syntax, above: Sequence[_Line]) -> bool:
    atom = named if terms.is_atomic(named) else named.base
    return any(
        each.left == named
        or (
            terms.is_atomic(each.left)
            and key_of(each.left) == key_of(atom)
            and value_at(each, atom)
        )
        for line in above
        for each in line.equations
    )


def _declares(left: Syntax, sign: str, right: Syntax) -> bool:
    """As x > 0 and x = (x_1, …, x_n) do."""
    is_listed = _is_spelled_out(right) and right.mentions(r"\dots")
    return left.kind == "term" and bool(is_listed or stated(left, sign, right))


def _is_spelled_out(side: Syntax) -> bool:
    """As a tuple, a set or an array with dots is."""
    inner = side.base.parts[0] if side.base.kind == "group" else side.base
    return inner.kind == "items" or (inner.kind == "grid" and inner.mentions(r"\dots"))


def _defines(chain: Chain) -> bool:
    return bool(words.DEFINED.search(chain.sentence.before))


def _is_announced(chain: Chain) -> bool:
    return prose_names.is_announced(chain) and not words.ASSERTED.search(chain.sentence.lead)


def _after_where(line: _Line, later: Sequence[_Line]) -> Sequence[_Line]:
    following = [each for each in later if each.chain.formula is not line.chain.formula]
    is_led = following and _WHERE.match(line.chain.formula.after)
    return following[:AHEAD] if is_led else []


def _is_new_name(later: _Line, line: _Line, above: Sequence[_Line]) -> bool:
    name = later.sides[0]
    is_name = name and name.kind == "term" and name != line.sides[0]
    return bool(name and is_name and "'" not in str(name) and not _is_known(name, above))


def _offered(
    sides: Sequence[Syntax], line: _Line, others: Sequence[_Line]
) -> list[tuple[_Line, Equation]]:
    """The equations about its terms, and about the terms of those."""
    found: list[tuple[_Line, Equation]] = []
    waiting, seen = [atom for side in sides for atom in atoms_in(side)], set()
    factors = {each for side in sides for each in side.walk()}
    has_dots = any(side.mentions(r"\dots") for side in sides)
    usable = [
        (other, each)
        for other in others
        for each in other.equations
        if has_dots or not _is_spelled_out(each.right)
        if {each.left, each.right} != set(sides) or len(other.sides) > 2
        if _is_near(other, line) or other.chain.formula.display or any(each.right.letters())
    ]
    by_key: dict[str, list[tuple[_Line, Equation]]] = {}
    for other, each in usable:
        if terms.is_atomic(each.left):
            by_key.setdefault(key_of(each.left), []).append((other, each))
        elif other.section == line.section and factors.issuperset(each.left.listed("product")):
            found.append((other, each))
            waiting += atoms_in(each.right)
    while waiting and len({other for other, _ in found}) < CHAINS_A_STEP:
        if (atom := waiting.pop(0)) in seen:
            continue
        seen.add(atom)
        about = [p for p in by_key.get(key_of(atom), ()) if value_at(p[1], atom) is not None]
        nearest = list(dict.fromkeys(other for other, _ in about))
        nearest = (
            nearest
            if len(nearest) <= CHAINS_A_TERM
            else [*nearest[: CHAINS_A_TERM - 1], nearest[-1]]
        )
        for pair in (each for each in about if each[0] in nearest and each not in found):
            found.append(pair)
            waiting += atoms_in(pair[1].right)
    return found


def _is_near(other: _Line, line: _Line) -> bool:
    return other.section == line.section and abs(line.paragraph - other.paragraph) <= NEARBY


def _premises(line: _Line, above: Sequence[_Line]) -> list[_Line]:
    same = (each for each in above if each.section == line.section)
    shown = [e for e in same if e.chain.formula.display and e.chain.links[-1].relation.text == "="]
    return shown[:PREMISES]


def _standing(chain: Chain, link: Link, left: Syntax, is_first: bool) -> Standing:
    sentence = chain.sentence
    if (
        chain.doubt
        or link.conditions
        or link.perhaps
        or words.DENIED.search(sentence.lead)
        or link.relation.text != "="
    ):
        return "open"
    if not is_first:
        return (
            "working"
            if all(
                each.relation.text in ("=", ":=") for each in chain.links[: chain.links.index(link)]
            )
            else "open"
        )
    is_supposed = words.CONDITIONAL.search(sentence.before) or words.NAMING.search(sentence.lead)
    if is_supposed or words.DEMANDED.search(sentence.lead):
        return "open"
    is_derived = terms.differentiated(left) or (
        terms.is_call(left) and "'" in str(terms.head_of(left))
    )
    if is_derived or not _is_named(left):
        return (
            "working"
            if chain.formula.display or chain.links[1:] or sentence.asserts or is_derived
            else "open"
        )
    is_anew = words.INTRODUCED.search(sentence.lead)
    is_drawn = words.ASSERTED.search(sentence.before) or len(chain.links) > 1
    return "restated" if is_drawn and letters(link.right.tokens) and not is_anew else "open"
