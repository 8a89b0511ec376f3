"""Syntax as people write it -> syntax of terms, in one spelling."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from derivations.checker.elaborate.differentials import leibniz
from derivations.checker.elaborate.operators import operator_of
from derivations.checker.elaborate.patterns import marks_of, with_increments
from derivations.checker.elaborate.standard import INDICATORS
from derivations.checker.infer import terms
from derivations.checker.infer.terms import TRANSPOSES, product, scripted, term
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.spellings import BIG_O, SIGNS, word_name, word_of
from derivations.checker.syntax.tokens import CHANCE

EXPECTATIONS = ("E", r"\mathbb{E}", r"\mathbf{E}")
_OF_CHANCE = (r"\mathbb{E}", r"\mathbb{V}", r"\mathbb{P}")
_SIGNS = SIGNS | {"|", ":", "*", "+", "-", r"\circ", r"\cdot", word_name("arg"), "otherwise"}
_CONSTANTS = ("e", r"\pi", "I", r"\mathbf{I}", r"\mathbb{I}", r"\mathbf{1}", r"\mathbb{1}")
_USUAL_FUNCTIONS = frozenset([*"fghpqlFGJLP", r"\ell", r"\phi", r"\varphi", r"\psi", r"\Phi"])
_SPECIAL = (r"\Gamma", word_name("Beta"))
_T = terms.name("T")
_NORMAL = r"\mathcal{N}"
_WORD = re.compile(r"(?:[A-Z][a-z]{2,}|[A-Z]{3,}|LL|KL)$")
_BRACKETS = ("( )", "[ ]")


@dataclass(frozen=True)
class Habits:
    """What a whole page shows of how it writes its names."""

    functions: frozenset[str] = frozenset()  # by `_key`
    raised_indices: frozenset[str] = frozenset()  # as the k of ∂E/∂y^k
    counts_with_t: bool = False  # so that c^T is a power


def habits_of(sides: Iterable[Syntax]) -> Habits:
    clues: defaultdict[str, Counter[str]] = defaultdict(Counter)
    raised: set[str] = set()
    shifts_t = transposes = False
    for side in sides:
        shifts_t |= any(_T in each.parts for each in side.walk() if each.kind == "sum")
        transposes |= any(_is_inner_product(row) for row in _rows(side))
        for row in _rows(side) if side.parts else ():
            for factor, after in zip(row, [*row[1:], None], strict=True):
                if factor.name:
                    clues[_key(factor)][_clue(factor, after)] += 1
        for above, below in filter(None, map(leibniz, side.walk())):
            variables = (each for each in below if each.name not in ("d", r"\partial"))
            raised |= {*map(_raised_letter, variables)} - {_raised_letter(above[0])}
        squared = (
            each.base.inside("( )") for each in side.walk() if str(each.script("sup")) == "2"
        )
        raised |= {_raised_letter(each) for each in filter(None, squared)} & {*"ijkt"}
    functions = frozenset(key for key, found in clues.items() if _is_function(key, found))
    return Habits(functions, frozenset(raised) - {"", *TRANSPOSES}, shifts_t and not transposes)


def _raised_letter(factor: Syntax) -> str:
    power = factor.script("sup") if factor.name not in ("", "e") else None
    return power.text if power and power.kind == "name" else ""


def _is_inner_product(row: Sequence[Syntax]) -> bool:
    """As x^T y is, and G^T R^{-T} is not."""
    pairs = ((a.script("sup"), b) for a, b in pairwise(row))
    return any(up == _T and after.name and not after.script("sup") for up, after in pairs)


def _rows(syntax: Syntax) -> Iterator[list[Syntax]]:
    """Outside subscripts, where letters stand side by side for other reasons."""
    row = _joined_names(syntax.listed("product"))
    yield row
    for factor in row:
        inner = [*factor.base.parts, *(s.parts[0] for s in factor.scripts if s.kind == "sup")]
        for part in inner:
            yield from _rows(part)


def _key(factor: Syntax) -> str:
    return factor.name + "_" * bool(factor.script("sub"))


def _clue(factor: Syntax, after: Syntax | None) -> str:
    inside = after.base.inside(*_BRACKETS, r"\{ \}") if after else None
    if inside is None or after is None:
        return "alone"
    if inside.kind in ("items", "relation") and not inside.mentions(r"\dots"):
        return "listed" if not _is_raised(factor) else "bracket"
    if any(each.kind == "prime" for each in factor.scripts) and factor.name in _USUAL_FUNCTIONS:
        return "called"
    is_name = inside.name and not _is_raised(inside) and after.base.text != r"\{ \}"
    return "called" if is_name and not _is_raised(factor) else "bracket"


def _is_raised(factor: Syntax) -> bool:
    power = factor.script("sup")
    is_inverse = str(power) == "- 1" and factor.name not in _USUAL_FUNCTIONS
    return bool(power and (power.kind == "number" or power.text in TRANSPOSES or is_inverse))


def _is_function(key: str, clues: Counter[str]) -> bool:
    letter = key.rstrip("_")
    is_usual = letter in _USUAL_FUNCTIONS or letter in EXPECTATIONS or bool(word_of(letter))
    is_called = clues["listed"] or clues["called"]
    return bool(is_called) or (is_usual and clues["bracket"] > clues["alone"])


def _joined_names(row: Sequence[Syntax]) -> list[Syntax]:
    """Δw is one name, and so are letters that spell a word before a bracket, as in MSE(θ)."""
    done: list[Syntax] = []
    for factor in with_increments(row, lambda text: text.startswith(r"\Delta")):
        count = 0
        while (
            count < len(done)
            and done[-count - 1].kind == "name"
            and done[-count - 1].text.isalpha()
        ):
            count += 1
        run = done[len(done) - count :] if factor.base.text in _BRACKETS else []
        if word := _WORD.search("".join(each.text for each in run)):
            letters = done[-len(word[0]) :]
            if word[0].isupper() or all(a.end == b.start for a, b in pairwise(letters)):
                if not word[0].isupper() or factor.base.parts[0].kind != "sum":
                    done[-len(letters) :] = [replace(letters[0], text=word_name(word[0]))]
        done.append(factor)
    return done


def tidied(syntax: Syntax, habits: Habits) -> Syntax:
    if syntax.kind in ("sum", "relation", "items", "both", "either", "row", "sub", "sup"):
        return terms.with_parts(syntax, lambda part: tidied(part, habits))
    if parts := leibniz(syntax) or leibniz(_with_partials(syntax)):
        above, below = (_row(row, habits, has_differentials=True) for row in parts)
        if len(above) == 2 and terms.unwrapped(above[1]).kind == "term":
            above[1] = terms.unwrapped(above[1])
        return terms.fraction(product(above), product(below))
    if syntax.kind in ("product", "scripted", "name") or _is_mean(syntax):
        return product(_as_fraction(_with_gradients(_row(syntax.listed("product"), habits))))
    inner = terms.with_parts(syntax, lambda part: tidied(part, habits))
    is_idle = inner.kind == "group" and terms.unwrapped(inner).kind == "term"
    return terms.unwrapped(inner) if is_idle else inner


def _with_partials(syntax: Syntax) -> Syntax:
    """δl/δμ, as some type it."""
    rows = [part.listed("product") for part in syntax.parts if syntax.kind == "fraction"]
    if rows and all(row[0].text == r"\delta" and row[1:] for row in rows):
        return terms.fraction(*(product([terms.PARTIAL, *row[1:]]) for row in rows))
    return syntax


def _primed(derivative: Syntax, following: Sequence[Syntax], habits: Habits) -> Syntax | None:
    """df/dx (a) is f'(a), where a is a name or a function's value."""
    parts, point = leibniz(derivative), following[0].inside("( )") if following else None
    if not (parts and point and parts[0][0].name == "d" and len(parts[0]) == 2):
        return None
    order, argument = str(parts[0][0].script("sup") or 1), tidied(point, habits)
    if not (parts[0][1].name and argument.kind in ("term", "number") and order in ("1", "2", "3")):
        return None
    return term(scripted(parts[0][1], [Syntax("prime", "'")] * int(order)), bracketed(argument))


def _row(
    factors: Sequence[Syntax], habits: Habits, has_differentials: bool = False
) -> list[Syntax]:
    rest, done = _joined_names(factors), []
    is_integral = any(each.name == r"\int" for each in rest)
    kept = {id(rest[at]) for at in terms.differentials(rest) if is_integral}
    while rest:
        factor, *rest = rest
        inside = rest[0].base.inside(*_BRACKETS, r"\{ \}") if rest else None
        is_differential = id(factor) in kept or (has_differentials and factor.name == "d")
        if is_differential:
            done.append(factor)
        elif factor.base.kind == "group" and str(factor.script("sub")) == "+":
            both = terms.commas([tidied(factor.base.parts[0], habits), terms.ZERO])
            part = bracketed(product([terms.name(word_name("max")), bracketed(both)]))
            done.append(
                scripted(part, _powers([s for s in factor.scripts if s.kind != "sub"], habits))
            )
        elif call := _primed(factor, rest, habits):
            done.append(call)
            rest = rest[1:]
        elif _is_mean(factor.base):
            done.append(_as_mean(factor, habits))
        elif factor.name in _OF_CHANCE and rest and (count := _unbracketed(rest)):
            rest = [factor, Syntax("group", "[ ]", (product(rest[:count]),)), *rest[count:]]
        elif not factor.name:
            base = tidied(factor.base, habits)
            done.append(joined("scripted", [base, *_powers(factor.scripts, habits)]))
        elif factor.name in terms.REDUCTIONS:
            done.append(scripted(factor.base, [tidied(each, habits) for each in factor.scripts]))
        elif _is_built_in(factor, inside):
            done.append(joined("scripted", [factor.base, *_powers(factor.scripts, habits)]))
            is_function = (operator := operator_of(factor)) is None or operator.family == "function"
            if inside and is_function and (word_of(factor.name) or factor.name in _SPECIAL):
                argument, *rest = rest  # its brackets end its reach
                group = replace(argument.base, parts=(tidied(inside, habits),))
                done.append(joined("scripted", [group, *_powers(argument.scripts, habits)]))
        elif inside and _takes(factor, rest[0].base, habits):
            argument, *rest = rest
            head, powers = _split(factor, habits, is_function=True)
            brackets = "[ ]" if argument.base.text != "( )" else "( )"
            call = term(head, Syntax("group", brackets, (tidied(inside, habits),)))
            done.append(joined("scripted", [call, *_powers([*powers, *argument.scripts], habits)]))
        else:
            head, powers = _split(factor, habits, is_function=False)
            done.append(joined("scripted", [term(head), *_powers(powers, habits)]))
    return done


def _unbracketed(operand: Sequence[Syntax]) -> int:
    """How many factors the 𝔼 of 𝔼 X Y takes."""
    names = takewhile(lambda each: each.name and each.name not in _OF_CHANCE, operand)
    count = len(list(names))
    is_called = operand[count:] and operand[count].base.inside(*_BRACKETS)
    return count + bool(count and is_called)


def _is_mean(syntax: Syntax) -> bool:
    return syntax.text == r"\langle \rangle" and syntax.parts[0].kind != "items"


def _as_mean(factor: Syntax, habits: Habits) -> Syntax:
    """⟨x⟩_p is E_p[x]."""
    head = scripted(terms.name(r"\mathbb{E}"), [s for s in factor.scripts if s.kind == "sub"])
    call = term(head, Syntax("group", "[ ]", (tidied(factor.base.parts[0], habits),)))
    return scripted(call, _powers([s for s in factor.scripts if s.kind != "sub"], habits))


def _is_built_in(factor: Syntax, inside: Syntax | None) -> bool:
    if factor.name in INDICATORS and inside and inside.kind == "relation":
        return True
    if factor.name in _CONSTANTS:
        is_identity = "I" in factor.name or "1" in factor.name
        is_called = factor.name == r"\pi" and bool(inside and inside.kind == "items")
        under = factor.script("sub")
        return not is_called and (not under or (is_identity and under.text not in ("i", "j")))
    if factor.text in BIG_O and inside:
        return True
    if factor.name == _NORMAL and inside:
        return len(inside.listed("items")) == 5 and inside.parts[1].text in (";", r"\mid")
    is_special = factor.name in _SPECIAL and inside is not None and not factor.scripts
    return factor.name in _SIGNS or is_special or operator_of(factor) is not None


def _takes(factor: Syntax, bracket: Syntax, habits: Habits) -> bool:
    if factor.name in _OF_CHANCE or (factor.name in CHANCE and bracket.parts[0].kind == "relation"):
        return True
    if _key(factor) not in habits.functions or bracket.parts[0].mentions(r"\dots"):
        return bracket.parts[0].kind == "items" and _key(factor) in habits.functions
    is_mean = factor.name in EXPECTATIONS or word_of(factor.name)
    rows = list(_rows(bracket.parts[0]))
    pairs = (pair for row in rows for pair in zip(row, [*row[1:], None], strict=True))
    is_factor = any(a.name and _key(a) == _key(factor) and _clue(a, b) == "alone" for a, b in pairs)
    is_factor = is_factor and bracket.parts[0].kind == "sum"  # as in p(1 - p)
    is_array = terms.is_bold(factor.name) and bracket.parts[0].kind == "sum"
    is_factor = (
        is_factor or is_array or (_is_raised(factor) and factor.name not in _USUAL_FUNCTIONS)
    )
    return bool(is_mean) or not (is_factor or bracket.text == r"\{ \}")


def _powers(scripts: Sequence[Syntax], habits: Habits) -> list[Syntax]:
    kept = [each for each in scripts if _is_transposition(each) and not habits.counts_with_t]
    return [each if each in kept else tidied(each, habits) for each in scripts]


def _is_transposition(each: Syntax) -> bool:
    return each.kind == "sup" and each.parts[0].listed("sum")[-1].text in TRANSPOSES


def _split(factor: Syntax, habits: Habits, is_function: bool) -> tuple[Syntax, list[Syntax]]:
    """A name with the scripts that are part of it, and those that act on it."""
    own, others = list[Syntax](), list[Syntax]()
    for each in factor.scripts:
        if each.kind != "sup":
            (own if each.kind != "bang" else others).append(each)
            continue
        for mark in marks_of([each]):
            content = mark.syntax if mark.slot == "^" else bracketed(mark.syntax)
            is_own = _is_label(factor, mark.slot, mark.syntax, habits)
            is_inverse = is_function and str(mark.syntax) == "- 1"
            (own if is_own or is_inverse else others).append(terms.script("sup", content))
    own.sort(key=lambda each: each.kind != "sub")
    return scripted(factor.base, own), others


def _is_label(factor: Syntax, slot: str, power: Syntax, habits: Habits) -> bool:
    if slot != "^":
        return not any(each.kind == "fraction" for each in power.walk())
    if power.text in ("*", "+", "-") or word_of(power.text):
        return True
    if power.listed("sum")[-1].text in TRANSPOSES or str(power) == "- 1":
        return False
    if terms.is_bold(factor.name) and not terms.is_capital(factor.name):
        return True  # a vector has no power
    return power.text in habits.raised_indices and bool(
        factor.script("sub") or factor.name.islower() and len(factor.name) == 1
    )


def _with_gradients(row: list[Syntax]) -> list[Syntax]:
    r"""\nabla f(x) is by x, and stays so once a formula is put in for f."""
    done: list[Syntax] = []
    for factor in row:
        arguments = terms.arguments_of(factor.base)
        is_plain = [each.kind for each in arguments] == ["term"] and not terms.is_call(arguments[0])
        if done and done[-1].text == r"\nabla" and is_plain:
            above, below = (product([terms.PARTIAL, each]) for each in (factor.base, *arguments))
            slope = terms.fraction(above, below)
            done[-1] = scripted(bracketed(slope), factor.scripts) if factor.scripts else slope
        else:
            done.append(factor)
    return done


def _as_fraction(row: list[Syntax]) -> list[Syntax]:
    r"""∂/∂x f(x), \nabla_x f(x) and ∂f(x)/∂x are one quantity."""
    if len(row) < 2 or row[-1].kind != "term":
        return row
    operator, parts = row[-2], leibniz(row[-2])
    if operator.name == r"\nabla" and not operator.script("sub") and not terms.is_call(row[-1]):
        return [*row[:-2], term(terms.name(rf"{operator} \mathbf{{{row[-1]}}}"))]
    if parts and len(parts[0]) == 1:
        return [*row[:-2], terms.fraction(product([*parts[0], row[-1]]), product(parts[1]))]
    if len(operator.scripts) == 1 and (variables := terms.variables_of(operator)) and not parts:
        below = product([terms.PARTIAL, operator.script("sub") or variables[0]])
        return [*row[:-2], terms.fraction(product([terms.PARTIAL, row[-1]]), below)]
    return row
