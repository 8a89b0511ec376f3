"""Syntax in which each name is one node, a `term`, with its indices, labels and arguments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from derivations.checker.elaborate.binders import integral_ends
from derivations.checker.elaborate.differentials import leibniz
from derivations.checker.elaborate.patterns import Mark, marks_of
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.spellings import GREEK, plain, word_of

REDUCTIONS = (r"\sum", r"\prod")
PARTIAL, DOTS = Syntax("name", r"\partial"), Syntax("name", r"\dots")
EQUALS, PLUS, MINUS = Syntax("relates", "="), Syntax("sign", "+"), Syntax("sign", "-")
ZERO, ONE, TWO = (Syntax("number", digit) for digit in "012")
TRANSPOSES = ("T", r"\top")
OFF_DIAGONAL = re.compile(r"_\{(\w) ?(?!\1)(\w)\}$")  # as Σ_{12} is, if it is a block
PRIME = "′"  # in the name of an index, which is one token
_ROUND = ("( )", "[ ]")


def name(text: str) -> Syntax:
    return Syntax("name", text)


def term(head: Syntax, *arguments: Syntax) -> Syntax:
    return Syntax("term", "", (head, *arguments))


def script(kind: str, content: Syntax) -> Syntax:
    return Syntax(kind, "", (content,))


def scripted(base: Syntax, scripts: Iterable[Syntax]) -> Syntax:
    return joined("scripted", [*base.listed("scripted"), *scripts])


def product(factors: Iterable[Syntax]) -> Syntax:
    return joined("product", [part for each in factors for part in each.listed("product")] or [ONE])


def fraction(above: Syntax, below: Syntax) -> Syntax:
    return Syntax("fraction", "", (above, below))


def commas(items: Iterable[Syntax]) -> Syntax:
    return joined("items", [p for item in items for p in (Syntax("separator", ","), item)][1:])


def head_of(each: Syntax) -> Syntax:
    return each.parts[0]


def letter_of(each: Syntax) -> str:
    return head_of(each).name


def is_call(each: Syntax) -> bool:
    return each.kind == "term" and len(each.parts) > 1


def arguments_of(each: Syntax) -> tuple[Syntax, ...]:
    return each.parts[1].parts[0].listed("items")[::2] if is_call(each) else ()


def marks_in(each: Syntax) -> list[Mark]:
    """x^{(i, k)} has two, as x_{ik} has."""
    marks = marks_of(head_of(each).scripts)
    return [Mark(m.slot, item) for m in marks for item in m.syntax.listed("items")[::2]]


def stem(each: Syntax) -> str:
    """What the names that have one shape share: x_1 and x_i, but not x or x(t)."""
    return letter_of(each) + "_" * bool(head_of(each).script("sub")) + "()" * is_call(each)


def is_capital(letter: str) -> bool:
    bare = plain(letter)
    return (len(bare) == 1 or bare in GREEK) and bare.lstrip("\\")[0].isupper()


def is_greek(letter: str) -> bool:
    return plain(letter) in GREEK


def is_bold(letter: str) -> bool:
    return any(mark in letter for mark in (r"\mathbf", r"\boldsymbol", r"\vec"))


def rebuilt(syntax: Syntax, rule: Callable[[Syntax], Syntax | None]) -> Syntax:
    """With each outermost part for which `rule` has a replacement replaced."""
    found = rule(syntax)
    return with_parts(syntax, lambda part: rebuilt(part, rule)) if found is None else found


def with_parts(syntax: Syntax, change: Callable[[Syntax], Syntax]) -> Syntax:
    if not syntax.parts:
        return syntax
    parts = tuple(map(change, syntax.parts))
    return product(parts) if syntax.kind == "product" else replace(syntax, parts=parts)


def substituted(syntax: Syntax, values: Mapping[Syntax, Syntax]) -> Syntax:
    return rebuilt(syntax, values.get)


def closed(value: Syntax) -> Syntax:
    """Fit to stand as a factor."""
    return value if value.kind in ("term", "group", "number", "name") else bracketed(value)


def unwrapped(syntax: Syntax) -> Syntax:
    while (inside := syntax.inside(*_ROUND)) and inside.kind not in ("items", "relation"):
        syntax = inside
    return syntax


def terms_in(*roots: Syntax) -> list[Syntax]:
    return [each for root in roots for each in root.walk() if each.kind == "term"]


def rows_in(root: Syntax) -> Iterator[tuple[Syntax, ...]]:
    return (each.parts for each in root.walk() if each.kind == "product")


def signed(side: Syntax) -> list[tuple[Syntax, Syntax]]:
    """The terms of a sum, each after its sign."""
    row = side.listed("sum")
    return [(a, b) for a, b in zip((PLUS, *row), row, strict=False) if b.kind != "sign"]


def is_infinite(side: Syntax) -> bool:
    return side.listed("sum")[-1].text == r"\infty"


def differentiated(syntax: Syntax) -> Syntax | None:
    """The E of ∂E/∂w, if that is a single term."""
    parts = leibniz(syntax)
    inner = unwrapped(parts[0][1]) if parts and len(parts[0]) == 2 else None
    return inner if inner and inner.kind == "term" else None


def is_atomic(syntax: Syntax) -> bool:
    """Whether it names one quantity, as x_i, f(x) and ∂E/∂w do."""
    return syntax.kind == "term" or differentiated(syntax) is not None


def variables_of(factor: Syntax) -> list[Syntax]:
    """The terms by which this factor differentiates."""
    if parts := leibniz(factor.base):
        written = parts[1]
    else:
        under = factor.script("sub") if factor.name in (r"\nabla", r"\partial") else None
        written = (under,) if under else ()
    return [unwrapped(each.base) for each in written if unwrapped(each.base).kind == "term"]


def is_a_slope(side: Syntax) -> bool:
    """Whether a derivative opens it."""
    return bool(variables_of(side.listed("product")[0]))


def derivative_variables(*roots: Syntax) -> list[Syntax]:
    return [each for root in roots for part in root.walk() for each in variables_of(part)]


def bound_by(factor: Syntax) -> list[Syntax]:
    r"""What a \sum or a \prod runs over: the i of i = 1, the i and j of 1 ≤ i < j ≤ n."""
    is_extreme = word_of(factor.name) in ("max", "min")
    under = factor.script("sub") if factor.name in REDUCTIONS or is_extreme else None
    found: list[Syntax] = []
    for item in under.listed("items")[::2] if under else ():
        parts = item.listed("relation")
        subjects = parts[2:-1:2] if len(parts) > 3 else parts[:1]
        found += [each for subject in subjects for each in subject.listed("product")]
    found = [each for each in dict.fromkeys(found) if each.kind == "term"]
    return [each for each in found if not is_extreme or head_of(each).text in (*"ijkl",)]


def bound_letters(*roots: Syntax) -> set[str]:
    return {letter_of(each) for root in roots for part in root.walk() for each in bound_by(part)}


def moving_terms(*roots: Syntax) -> set[Syntax]:
    """Those that a derivative, an integral, a limit or an optimum varies."""
    return ranging_terms(*roots).union(derivative_variables(*roots))


def ranging_terms(*roots: Syntax) -> set[Syntax]:
    """The same, but for those of derivatives."""
    found: set[Syntax] = set()
    for part in (each for root in roots for each in root.walk()):
        if (word_of(part.name) or part.name == "|") and (under := part.script("sub")):
            subject = under.listed("relation")[0]
            found |= set(terms_in(subject))
        elif part.kind == "product" and any(each.name == r"\int" for each in part.parts):
            found |= {part.parts[at + 1] for at in differentials(part.parts)}
    return found


def differentials(row: tuple[Syntax, ...] | list[Syntax]) -> list[int]:
    """The place of the d of each dx."""
    return integral_ends([head_of(each) if each.kind == "term" else each for each in row])


def shown(syntax: Syntax) -> str:
    """LaTeX for a message."""
    return str(syntax).replace(r"\operatorname{", "\\mathrm{")
