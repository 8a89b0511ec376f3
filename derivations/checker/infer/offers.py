"""Which other lines of a page a step may rest on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from derivations.checker.elaborate.dots import are_open
from derivations.checker.infer import terms
from derivations.checker.infer.equations import atoms_in, key_of, names_in
from derivations.checker.infer.instances import Equation, value_at
from derivations.checker.infer.lines import Line
from derivations.checker.syntax import words
from derivations.checker.syntax.grammar import Syntax

CHAINS_A_TERM, CHAINS_A_STEP = 3, 24
AHEAD = 4  # chains, among which a name may be explained after its use
PREMISES = 2  # equations above it, from which one may follow
NEARBY = 2  # paragraphs, for which a name keeps a number that the prose gave it


def is_known(named: Syntax, above: Sequence[Line]) -> bool:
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


def explanations(line: Line, above: Sequence[Line], later: Sequence[Line]) -> list[Line]:
    """The definitions of new names that follow it, after "where" or in the next sentences."""
    following = [each for each in later if each.chain.formula is not line.chain.formula][:AHEAD]
    following = following if has_a_where(line) else remarks_on(line, following)
    return [each for each in following if _is_new_name(each, line, above)]


def has_a_where(line: Line) -> bool:
    return bool(words.WHERE.match(line.chain.formula.after))


def remarks_on(line: Line, later: Sequence[Line]) -> list[Line]:
    """The inline relations of the paragraph that follows a display, but for those of a case."""
    inline = takewhile(lambda each: not each.chain.formula.display, later)
    found = [each for each in inline if each.paragraph <= line.paragraph + 1]
    found = [each for each in found if not words.CONDITIONAL.search(each.chain.sentence.before)]
    return found if line.chain.formula.display else []


def _is_new_name(later: Line, line: Line, above: Sequence[Line]) -> bool:
    name = later.sides[0]
    is_name = name and name.kind == "term" and name != line.sides[0]
    return bool(name and is_name and "'" not in str(name) and not is_known(name, above))


def offered_to(
    sides: Sequence[Syntax], line: Line, cited: Sequence[Line], others: Sequence[Line]
) -> list[tuple[Line, Equation]]:
    """The equations about its terms, and about the terms of those."""
    found: list[tuple[Line, Equation]] = []
    waiting, seen = [atom for side in sides for atom in atoms_in(side)], set()
    factors = {each for side in sides for each in side.walk()}
    has_dots = any(side.mentions(r"\dots") for side in sides)
    usable = [
        (other, each)
        for other in dict.fromkeys([*cited, *others])
        for each in other.equations
        if has_dots or not is_spelled_out(each.right)
        if {each.left, each.right} != set(sides) or len(other.sides) > 2
        if other in cited or _reaches(each, other, line)
    ]
    by_key: dict[str, list[tuple[Line, Equation]]] = {}
    for other, each in usable:
        if terms.is_atomic(each.left):
            by_key.setdefault(key_of(each.left), []).append((other, each))
        elif other.section == line.section or other in cited:
            if factors.issuperset(each.left.listed("product")):
                found.append((other, each))
                waiting += atoms_in(each.right)
    while waiting and len({other for other, _ in found}) < CHAINS_A_STEP:
        if (atom := waiting.pop(0)) in seen:
            continue
        seen.add(atom)
        about = [p for p in by_key.get(key_of(atom), ()) if value_at(p[1], atom) is not None]
        nearest = list(dict.fromkeys(other for other, _ in about if other not in cited))
        del nearest[CHAINS_A_TERM - 1 : -1]  # the first is likely to be its definition
        for pair in (each for each in about if each[0] in (*cited, *nearest) and each not in found):
            found.append(pair)
            waiting += atoms_in(pair[1].right)
    return found


def _reaches(equation: Equation, source: Line, line: Line) -> bool:
    """A number or a function that only a sentence gives may be an example, soon forgotten."""
    is_beside, distance = source.section == line.section, abs(line.paragraph - source.paragraph)
    if source.chain.formula.display:
        return is_beside or not source.is_supposed
    if is_a_number(equation.right) or source.is_supposed:
        return is_beside and distance <= NEARBY * (1 + source.is_supposed)
    if not any(equation.right.letters()):
        return is_beside
    return source.section in (line.section, -1) or not terms.is_call(equation.left)


def is_a_number(side: Syntax) -> bool:
    """A matrix of numbers is seldom a passing value."""
    return not any(side.letters()) and all(each.kind != "grid" for each in side.walk())


def is_spelled_out(side: Syntax) -> bool:
    """As a tuple, a set or an array with dots is."""
    inner = side.base.parts[0] if side.base.kind == "group" else side.base
    return inner.kind == "items" or (inner.kind == "grid" and inner.mentions(r"\dots"))


def premises_of(line: Line, cited: Sequence[Line], above: Sequence[Line]) -> list[Line]:
    same = (each for each in above if each.section == line.section)
    shown = [e for e in same if e.chain.formula.display and e.chain.links[-1].relation.text == "="]
    return list(dict.fromkeys([*cited, *shown[:PREMISES]]))


def conditions_on(sides: Sequence[Syntax], line: Line, others: Sequence[Line]) -> list[Line]:
    """Lone equations nearby, such as ∑ w_i = 1, that tie its names together and define none."""
    names = names_in(sides[0]) | names_in(sides[1])

    def bears(other: Line) -> bool:
        left, right = other.sides[0], other.sides[-1]
        if not (left and right and other.equations and other.section == line.section):
            return False
        own = names_in(left) | names_in(right)
        is_tie = len(other.sides) == 2 and not (terms.is_atomic(left) or are_open(right))
        return is_tie and bool(own) and own <= names

    return list(islice(filter(bears, others), PREMISES))


def stated_by(line: Line, source: int) -> Iterator[Equation]:
    """Its last equation. A derivative that was worked out may also be set to zero."""
    first, (left, right) = line.sides[0], line.sides[-2:]
    if left and right and line.chain.links[-1].relation.text == "=":
        yield Equation(left, right, source)
        if first and terms.ZERO not in line.sides and terms.is_a_slope(first):
            yield Equation(right, terms.ZERO, source, guess=f"{terms.shown(first)} = 0")
