"""An equation of the page, and what it makes of a term with other indices or arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derivations.checker.infer import averages, kinds, terms
from derivations.checker.infer.terms import (
    arguments_of,
    closed,
    head_of,
    is_call,
    letter_of,
    marks_in,
    name,
    product,
    script,
    scripted,
    term,
)
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.spellings import plain

FORMAL = "u'"  # no page can write it
Binding = dict[Syntax, Syntax]


@dataclass(frozen=True)
class Equation:
    left: Syntax
    right: Syntax
    source: int  # its chain, among those that the step may rest on
    indices: tuple[str, ...] = ()  # the letters of `left` that stand for any index
    is_cited: bool = False
    guess: str = ""  # LaTeX, if the page does not say quite this


def value_at(equation: Equation, atom: Syntax) -> Syntax | None:
    """What the equation makes of this atom, if it is about it."""
    binding: Binding = {}
    if averages.is_moment(equation.left):  # E[a] = a is no rule for every argument
        is_same = _matches(equation.left, atom, equation.indices, binding)
        is_same = is_same and all(a == b for a, b in binding.items() if a.kind == "term")
        return _instance(equation.right, binding) if is_same else None
    if _matches(equation.left, atom, equation.indices, binding):
        return _instance(equation.right, binding)
    if is_call(equation.left) and atom == term(head_of(equation.left)):
        is_plain = all(each.kind == "term" for each in arguments_of(equation.left))
        return equation.right if is_plain else None  # f, for f(x)
    if not (is_call(atom) and is_call(equation.left) and len(arguments_of(atom)) == 1):
        return None
    head = head_of(atom)
    if not head.scripts or head.scripts[-1].kind != "prime":
        return None
    [argument], is_free = arguments_of(atom), False
    if argument.kind == "term" and not is_call(argument):  # then it can be the variable itself
        is_free = argument in equation.left.walk() or argument not in equation.right.walk()
    variable = argument if is_free else term(name(FORMAL + "'" * len(head.scripts)))
    inner = term(joined("scripted", head.parts[:-1]), bracketed(variable))
    if (body := value_at(equation, inner)) is None:
        return None
    slope = terms.fraction(name("d"), product([name("d"), variable]))
    if is_free:
        return product([slope, bracketed(body)])
    point = joined("relation", [variable, terms.EQUALS, argument])
    bar = scripted(name("|"), [script("sub", point)])
    return product([bracketed(product([slope, bracketed(body)])), bar])


def _matches(pattern: Syntax, syntax: Syntax, indices: Sequence[str], binding: Binding) -> bool:
    if pattern.kind == "name" and pattern.text in indices:
        return binding.setdefault(pattern, syntax) == syntax
    if is_call(pattern) and is_call(syntax):
        own, other = (each.parts[1].parts[0].listed("items") for each in (pattern, syntax))
        is_alike = len(own) == len(other) and all(
            (a.text == r"\mid") == (b.text == r"\mid") for a, b in zip(own, other, strict=True)
        )
        return (
            is_alike
            and _matches(head_of(pattern), head_of(syntax), indices, binding)
            and all(
                _passes(a, b, indices, binding) for a, b in zip(own[::2], other[::2], strict=True)
            )
        )
    if (pattern.kind, pattern.text, len(pattern.parts)) != (
        syntax.kind,
        syntax.text,
        len(syntax.parts),
    ):
        return False
    if pattern.kind == "term":  # its own letter is no index
        if letter_of(pattern) != letter_of(syntax):
            return False
    pairs = zip(pattern.parts, syntax.parts, strict=True)
    return all(_matches(a, b, indices, binding) for a, b in pairs)


def _passes(formal: Syntax, actual: Syntax, indices: Sequence[str], binding: Binding) -> bool:
    trial = dict(binding)
    if _matches(formal, actual, indices, trial):
        binding |= trial
        return (
            formal.kind != "term"
            or marks_in(formal) != []
            or binding.setdefault(formal, actual) == actual
        )
    is_formal = formal.kind == "term" and not is_call(formal) and actual.kind != "relation"
    if is_formal and actual.kind == "term" and not is_call(actual):
        is_formal = kinds.by_typography(formal) == kinds.by_typography(actual)
    return is_formal and binding.setdefault(formal, actual) == actual


def _instance(body: Syntax, binding: Binding) -> Syntax | None:
    binding = {formal: actual for formal, actual in binding.items() if formal != actual}
    if not binding:
        return body
    incoming = {letter for each in binding.values() for letter in each.letters()}
    bound = terms.bound_letters(body)
    if any(
        formal.kind == "term" and formal not in terms.terms_in(body) and not _entries(body, formal)
        for formal in binding
    ):
        if any(each.kind == "term" and head_of(each).text not in bound for each in body.walk()):
            return None  # its formula has the argument under another name
    renamed = {name(each): name(each + terms.PRIME) for each in bound & incoming}
    indices = {f: a for f, a in binding.items() if f.kind == "name" and f.text not in bound}

    def put(syntax: Syntax) -> Syntax | None:
        if syntax in binding and syntax.kind == "term":
            return closed(binding[syntax])
        if syntax.kind == "term" and head_of(syntax) in indices:
            return closed(_as_value(indices[head_of(syntax)]))
        if syntax.kind == "term" and not is_call(syntax):
            whole = next((f for f in binding if syntax in _entries(syntax, f)), None)
            if whole:
                below = terms.rebuilt(head_of(syntax).scripts[0], put)
                actual = binding[whole]
                if (
                    actual.kind == "term"
                    and not is_call(actual)
                    and not head_of(actual).script("sub")
                ):
                    return term(scripted(head_of(actual).base, [below, *head_of(actual).scripts]))
                return scripted(bracketed(actual), [script("sub", _as_value(below.parts[0]))])
        return renamed.get(syntax) or indices.get(syntax)

    return terms.rebuilt(body, put)


def _entries(body: Syntax, whole: Syntax) -> list[Syntax]:
    """The x_i in it, of a bare x."""
    if whole.kind != "term" or marks_in(whole):
        return []
    found = (each for each in terms.terms_in(body) if not is_call(each))
    return [
        each
        for each in found
        if [m.slot for m in marks_in(each)] == ["_"]
        and letter_of(each) in (letter_of(whole), plain(letter_of(whole)))
    ]


def _as_value(index: Syntax) -> Syntax:
    return terms.rebuilt(index, lambda part: term(part) if part.kind == "name" else None)
