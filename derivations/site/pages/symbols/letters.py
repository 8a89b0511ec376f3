"""The meaning of each letter of a typeset formula: bound in it, declared, or a constant."""

from collections.abc import Callable, Iterator

from derivations.site.pages.glyphs import RELATIONS, Part, alone, parse
from derivations.site.pages.symbols.declarations import Meaning
from derivations.site.pages.symbols.names import in_mid_sentence
from derivations.site.pages.symbols.spelling import Spelling, depths, spelling

Lookup = Callable[[Spelling], Meaning | None]

_COUNTING = {"∑": "sum", "∏": "product"}
_RANGING = ("lim", "max", "min", "sup", "inf", "argmax", "argmin", "∇")
_CONSTANTS = {"𝑒": "e", "𝜋": "pi", "𝐼": "identity"}


def letters(html: str, declared: Lookup, words: dict[str, str]) -> Iterator[tuple[Part, Meaning]]:
    parts = list(parse(html).walk())
    bound = {}
    for operator in parts:  # the outer ones come first, so an inner one wins
        bound.update(_bound_by(operator, html, declared, words))
    for part in parts:
        if part.kind != "mi" or _is_differential(part):
            continue
        if part.text in ("𝑇", "T", "⊤") and part.parent and part.parent.upper is part:
            yield part, Meaning(words["transpose"], alone(html, part.parent), kind="constant")
        elif meaning := bound.get(part) or _declared(part, declared):
            yield part, meaning
        elif part.text in _CONSTANTS:
            yield part, Meaning(words[_CONSTANTS[part.text]], alone(html, part), kind="constant")


def _declared(letter: Part, declared: Lookup) -> Meaning | None:
    if letter.text == "Δ" and (after := letter.neighbour(1)):
        while after.base:
            after = after.base
        letter = after
    return declared(spelling(letter))


def _bound_by(
    operator: Part, html: str, declared: Lookup, words: dict[str, str]
) -> dict[Part, Meaning]:
    sign = operator.base.text if operator.base else operator.text if not operator.parts else ""
    if sign == "∫":
        marks = [p.neighbour(1) for p in _following(operator) if p.text in ("𝑑", "d")]
        variable, name = next(filter(None, marks), None), words["integration"]
    elif operator.lower and (sign in _COUNTING or sign in _RANGING):
        variable = next((part for part in operator.lower.walk() if part.kind == "mi"), None)
        name = words[_COUNTING.get(sign, "variable")]
    else:
        return {}
    if variable is None or (sign in _RANGING and declared(spelling(variable))):
        return {}
    last = operator.upper
    if sign in _COUNTING and last and last.kind == "mi" and (size := declared(spelling(last))):
        name = (
            words["up_to"].format(index=name, name=in_mid_sentence(size.name))
            if size.name
            else name
        )
    meaning = Meaning(name, alone(html, variable), alone(html, operator), kind="index")
    reach = [operator, *_following(operator)]
    return {p: meaning for part in reach for p in part.walk() if p.text == variable.text}


def _following(operator: Part) -> Iterator[Part]:
    """The rest of its term."""
    row = operator.parent.parts if operator.parent else [operator]
    for place, (part, depth) in enumerate(depths(row[row.index(operator) + 1 :])):
        ends = part.text in RELATIONS or (place and part.text in ("+", "−"))
        if depth < 0 or (ends and not depth):
            return
        yield part


def _is_differential(letter: Part) -> bool:
    """The d of a derivative or of an integral, on a page where d may also be a size."""
    if letter.text != "𝑑":
        return False
    part = letter
    while part.parent:
        row, part = part.parent.parts[: part.parent.parts.index(part)], part.parent
        if part.kind == "mfrac" and all(half.text.startswith("𝑑") for half in part.parts):
            return True
        if letter.neighbour(1) and any(before.text.startswith("∫") for before in row):
            return True
    return False
