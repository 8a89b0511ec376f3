"""A page as a list of chains in the syntax of terms, and the equations that each states."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from derivations.checker.elaborate.claims import attempt
from derivations.checker.elaborate.ledger import role_of
from derivations.checker.elaborate.passages import passages_of
from derivations.checker.elaborate.redefinitions import is_touched, redefinitions_in
from derivations.checker.elaborate.scope import Redefinition
from derivations.checker.infer import naming, terms
from derivations.checker.infer.equations import atoms_in
from derivations.checker.infer.instances import Equation
from derivations.checker.infer.lexicon import Mention
from derivations.checker.infer.tidying import Habits, habits_of, tidied
from derivations.checker.pages.model import Page
from derivations.checker.reading import is_restatement
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Side, links_of, side_of
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.runs import cut, outer, relations, trimmed
from derivations.checker.syntax.source import Macro


@dataclass(eq=False)
class Line:
    """A chain, with each side that can be parsed in the syntax of terms."""

    chain: Chain
    section: int
    sides: list[Syntax | None]
    equations: list[Equation]
    is_redefined: bool  # it has notation to which the page gives a meaning of its own
    statements: list[list[Line]] = field(default_factory=list)  # between its arrows
    within: Chain | None = None  # the chain of arrows, if it is such a statement

    @property
    def is_supposed(self) -> bool:
        """Then a step may rest on it, and cannot contradict it."""
        lead = self.chain.sentence.lead
        is_led = words.AT.search(lead) or (
            words.SUPPOSES.search(lead) and not words.NAMING.search(lead)
        )
        return bool(self.within or (is_led and not self.chain.formula.display))

    @property
    def paragraph(self) -> int:
        return self.chain.formula.paragraph


def lines_of(page: Page, notation: Sequence[Page]) -> tuple[list[Line], Habits]:
    chains = list(_chains(page, notation))
    inner = {chain: _statements(chain) for _, chain, _ in chains}
    plain = [each for chain in inner for each in sum(inner[chain], []) or [chain]]
    written = [side for chain in plain for side in _sides(chain)]
    names = naming.words_of(written)
    parsed = {side: _parsed(naming.respelled(side, names)) for side in written}
    habits = habits_of(filter(None, parsed.values()))
    tidy = {side: tidied(syntax, habits) for side, syntax in parsed.items() if syntax}
    indices = terms.bound_letters(*tidy.values()) | {*"ijklt"}

    def line_of(section: int, chain: Chain, is_redefined: bool, within: Chain | None) -> Line:
        sides = [tidy.get(side) for side in _sides(chain)]
        line = Line(chain, section, sides, [], is_redefined, within=within)
        line.equations = list(_equations(line, indices))
        for side in inner.get(chain, ()):
            line.statements.append([line_of(section, e, is_redefined, chain) for e in side])
        return line

    return [line_of(*each, None) for each in chains], habits


def _statements(chain: Chain) -> list[list[Chain]]:
    """For each side of a chain of arrows, the relations that it lists."""
    if not chain.links or chain.links[0].relation.kind != "ARROW":
        return []
    found = []
    for side in _sides(chain):
        tokens = list(side.tokens)
        parts = cut(tokens, outer(tokens, "SEPARATOR", "AND"))
        parts = parts if all(map(relations, parts)) else [tokens]
        listed = (side_of(side.formula, trimmed(each), side.offset) for each in parts)
        found.append(
            [replace(chain, tokens=[*e.tokens], links=links_of(e), earlier=None) for e in listed]
        )
    return found


def _chains(page: Page, notation: Sequence[Page]) -> Iterator[tuple[int, Chain, bool]]:
    macros: dict[str, Macro] = {}
    names: set[str] = set()
    starts = [heading.line for heading in page.headings]
    redefinitions: list[Redefinition] = []
    for each in (*notation, page):
        passages = passages_of(each.formulas, macros, names)
        redefinitions = redefinitions_in(each, passages, redefinitions, is_restatement)
        for passage in passages:
            line = passage.formula.position().line
            if each is page or passage.formula.is_given:
                section = bisect_right(starts, line) if each is page else -1
                yield from ((section, c, is_touched(c, redefinitions)) for c in passage.chains)


def _sides(chain: Chain) -> list[Side]:
    if not chain.links:
        return [chain.whole]
    return [chain.links[0].left, *(link.right for link in chain.links)]


def _parsed(side: Side) -> Syntax | None:
    syntax = attempt(getattr, side, "syntax")
    return syntax if isinstance(syntax, Syntax) else None


def mentions_in(line: Line) -> Iterator[Mention]:
    formula, sides = line.chain.formula, line.sides
    for inner in sum(line.statements, []):
        yield from (Mention(formula, line.section, each) for each in inner.sides if each)
    if not line.chain.links and sides[0]:
        yield Mention(formula, line.section, sides[0])
    for link, left, right in zip(line.chain.links, sides, sides[1:], strict=False):
        if left and right:
            *names, last = left.listed("items")
            relation = joined("relation", [last, Syntax("relates", link.relation.text), right])
            yield Mention(formula, line.section, joined("items", [*names, relation]))


def _equations(line: Line, indices: set[str]) -> Iterator[Equation]:
    """Between the ends of a chain, and from each name in it to its last and first formula."""
    chain = line.chain
    signs = [link.relation.text for link in chain.links]
    count = next((at for at, sign in enumerate(signs) if sign not in ("=", ":=")), len(signs))
    sides = [each for each in line.sides[: count + 1] if each and each.kind != "items"]
    is_a_value = not (line.within or sides and terms.is_call(sides[0]))
    is_limited = chain.may_be_denied or (line.is_supposed and is_a_value)
    is_wrong = role_of(chain.formula) == "pitfall"
    if chain.place == "constraint" or len(sides) < 2 or is_limited or is_wrong or _is_event(sides):
        return
    for left in sides:
        if terms.is_atomic(left) or (left in (sides[0], sides[-1]) and any(left.letters())):
            others = [each for each in sides if each != left]
            formulas = [each for each in others if not terms.is_atomic(each)] or others
            own = tuple(sorted(indices.intersection(_marked_letters(left))))
            for right in dict.fromkeys([*formulas[-1:], *formulas[:1], *others[:1]]):
                if left not in atoms_in(right) and not terms.is_infinite(right):
                    yield Equation(left, right, 0, own if terms.is_atomic(left) else ())


def _is_event(sides: Sequence[Syntax]) -> bool:
    """As X = x is."""
    first, last = str(sides[0]), str(sides[-1])
    return sides[0].kind == "term" and first != last and first.lower() == last


def _marked_letters(syntax: Syntax) -> Iterator[str]:
    marks = (mark for each in terms.terms_in(syntax) for mark in terms.marks_in(each))
    return (letter for mark in marks for letter in mark.syntax.letters())
