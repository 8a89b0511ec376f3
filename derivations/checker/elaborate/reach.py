r"""How far an operator reaches: over the factors of its term, and past a plus or a minus.

The grammar ends a term at each sign, so `\min_w a + b` and `\int a + b \, dx` are regrouped here.
"""

from __future__ import annotations

from itertools import takewhile

from derivations.checker.elaborate import calculus, differentials
from derivations.checker.elaborate.binders import first_name, integral_ends, is_discrete
from derivations.checker.elaborate.marks import is_transposition
from derivations.checker.elaborate.names import application, value_use
from derivations.checker.elaborate.patterns import Pattern, marks_of
from derivations.checker.elaborate.readings import Rule
from derivations.checker.elaborate.scope import Context, Reach, Row
from derivations.checker.elaborate.standard import LOGARITHMS, OF_ARRAYS
from derivations.checker.syntax.grammar import Syntax, bracketed, joined
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree.errors import Unreadable, unsupported

_BRACKETS = ("( )", "[ ]", r"\{ \}")


def _family(context: Context, factor: Syntax) -> str:
    operator = context.operator(factor)
    return operator.family if operator else ""


def _cut(rest: Row, place: int) -> Reach:
    return Reach(rest[:place], rest[place:])


def _closed(rest: Row, width: int = 1) -> Reach:
    """The scripts on its last factor belong to the operator's value."""
    last = rest[width - 1]
    return Reach([*rest[: width - 1], last.base], rest[width:], marks_of(last.scripts))


def _stops(
    context: Context, head: Syntax, rest: Row, place: int, rule: Rule, usually: bool = False
) -> bool:
    """The fork between ending before `place` and going on."""
    taken, left = (" ".join(map(str, part)) for part in (rest[:place], rest[place:]))
    ways = [f"as ${head} ({taken} {left})$", f"as $({head} {taken}) {left}$"]
    return context.fork(*(ways[::-1] if usually else ways), rule=rule) != usually


def all_factors(context: Context, head: Syntax, rest: Row) -> Reach:
    return Reach(rest, ())


def argument(context: Context, head: Syntax, rest: Row) -> Reach:
    r"""Of a function: its bracket, or else \log 2\pi, \sin x \cos y, \cos x \, e^x."""
    word = word_of(head.name).lower()
    if not rest or rest[0].kind == "times":
        raise Unreadable("syntax", f"{word} lacks an argument", head.start)
    if rest[0].base.text in _BRACKETS and _bracket_closes(context, head, rest):
        return _closed(rest)
    if inner := context.operator(rest[0]):
        left = inner.factors(context, rest[0], rest[1:]).rest if inner.family == "function" else ()
        again = (
            n
            for n, each in enumerate(rest[:-1])
            if each == head and rest[n + 1].name == rest[0].name
        )
        end = (
            next(again, len(rest) - len(left))
            if inner.family == "binder"
            else len(rest) - len(left)
        )
        return _cut(rest, end - (rest[end - 1].kind == "times"))
    for place in range(1, len(rest)):
        rule = _boundary(context, word, rest, place)
        if rule is True or (
            rule and _stops(context, head, rest, place, rule, rest[place].kind == "times")
        ):
            return _cut(rest, place)
    return Reach(rest, ())


def _bracket_closes(context: Context, head: Syntax, rest: Row) -> bool:
    r"""\log (x)^2, \sin (x + 1)^2 and \operatorname{tr} (A - B)^T (A - B) may go on."""
    word, group, power = word_of(head.name).lower(), rest[0].base, rest[0].script("sup")
    closed, wide = (f"as ${form}$" for form in (f"({head} {group})", f"{head} ({group} \\dots)"))
    if any(script.text == "!" for script in rest[0].scripts):
        return False
    if power and word in LOGARITHMS:
        ways = (f"as $({head} {group})^{{{power}}}$", f"as ${head} ({rest[0]})$")
        return power.kind == "number" and not context.fork(*ways)
    is_followed = bool(rest[1:]) and (rest[1].base.kind == "group" or power is not None)
    if word not in (*LOGARITHMS, *OF_ARRAYS, "exp"):  # \cos (n + 1) \pi
        is_near = bool(rest[1:]) and not rest[1].spaced and not context.operator(rest[1])
        is_followed = is_near and group.parts[0].kind == "sum" and rest[1].text != r"\cdot"
    if (power and group.parts[0].parts) or (is_followed and word != "exp"):
        return not context.fork(closed, wide, rule="customary")
    return True


def _boundary(context: Context, word: str, rest: Row, place: int) -> bool | Rule:
    """Whether an argument without brackets ends before this factor, or by what rule it may."""
    before, factor = rest[place - 1], rest[place]
    is_log, is_bracket = word in LOGARITHMS, factor.base.text in _BRACKETS
    if (
        before.kind == "times"
        or context.operator(before)
        or (is_bracket and context.is_function(before))
    ):
        return False
    if factor.kind == "times":
        if context.operator(rest[place + 1]) or word in OF_ARRAYS and factor.text != "/":
            return True
        if list(rest[:place]) == list(rest[place + 1 :]) and factor.text == "/":  # \sin x / x
            return True
        return "equal" if factor.text == "/" else "customary"
    if context.operator(factor):
        return "equal" if is_log and word_of(factor.name) == "exp" else True
    if word in OF_ARRAYS:
        return "equal" if word == "det" or (is_bracket and not factor.scripts) else False
    if _starts_anew(context, is_log, rest[:place], rest[place:]):
        return True
    if (is_bracket and not factor.scripts) or (
        factor.spaced and (is_log or before.kind != "number")
    ):
        return "equal"
    is_word = before.end == factor.start and before.base.end - before.start == 1
    return False if is_word or before.kind == "number" else "customary"


def _starts_anew(context: Context, is_log: bool, taken: Row, left: Row) -> bool:
    r"""Nobody writes \ln a \, a^x for \ln a^{x + 1}, or \cos x \, e^x for \cos (x e^x)."""
    factor = left[0]
    repeats = list(taken) in ([factor.base], list(left[: len(taken)]))
    if factor.spaced and repeats and not any(map(is_transposition, marks_of(factor.scripts))):
        return True
    if is_log or all(each.kind == "number" or each.text == r"\pi" for each in taken):
        return False
    is_apart = factor.spaced and (factor.base.kind != "name" or factor.name == taken[-1].name)
    return is_apart or factor.kind == "number" or factor.name == "e" or context.is_function(factor)


def list_or_objective(context: Context, head: Syntax, rest: Row) -> Reach:
    if head.script("sub") is None and rest and rest[0].base.kind == "group":
        return _closed(rest)
    return (up_to_next_product if is_discrete(context, head, rest) else all_factors)(
        context, head, rest
    )


def up_to_next_product(context: Context, head: Syntax, rest: Row) -> Reach:
    """A product ends where another begins that has no use for its index."""
    under = head.script("sub")
    listed = under.listed("items")[::2] if under else ()
    indices = {first_name(item).rstrip("'") for item in listed}
    for place, factor in enumerate(rest[1:], 1):
        following = rest[place + (factor.kind == "times") :]
        uses = any(each.mentions(index) for each in following for index in indices)
        if _family(context, following[0]) == "binder":
            if not uses or first_name(following[0].script("sub")) in indices:
                return _cut(rest, place)
        elif not uses:
            before = rest[place - 1]
            if before.kind == "times" or context.operator(before) or context.is_function(before):
                continue
            rule: Rule = "equal" if factor.kind == "times" and factor.text != "/" else "customary"
            return _cut(rest, place if _stops(context, head, rest, place, rule) else len(rest))
    return Reach(rest, ())


def up_to_dx(context: Context, head: Syntax, rest: Row) -> Reach:
    r"""With its dx last, from wherever it stood: \int dx \, f(x), \int \frac{dx}{x}."""
    for place, factor in enumerate(rest):
        above = factor.parts[0].listed("product") if factor.kind == "fraction" else ()
        if len(above) - 2 in integral_ends(above) and not context.operator(factor):
            top = joined("product", above[:-2] or [Syntax("number", "1")])
            fraction = Syntax("fraction", "", (top, factor.parts[1]), factor.start, factor.end)
            rest = [*rest[:place], fraction, *above[-2:], *rest[place + 1 :]]
            break
    ends = integral_ends(rest)
    inner = sum(each.name == r"\int" for each in rest[: ends[0]]) if ends else 0
    if len(ends) <= inner:
        raise unsupported("this integral does not end in its dx", head.start)
    if ends[inner] == 0 and any(each.mentions(rest[1].name) for each in rest[2:]):
        return Reach([*rest[2 + (rest[2].kind == "times") :], *rest[:2]], ())
    return _cut(rest, ends[inner] + 2)


def differentiated(context: Context, head: Syntax, rest: Row) -> Reach:
    """A derivative takes the rest of its term, up to the next derivative."""
    if not differentials.awaits_operand(head):
        return _at_a_point(context, head, rest)
    if not rest or rest[0].kind == "times" or (head.scripts and not head.name):
        raise Unreadable("syntax", "this derivative has nothing to act on", head.start)
    variables = differentials.variables_of(head)
    if head.name == r"\nabla" and (found := _gradient_of_call(context, variables, rest)):
        return found
    if head.name == r"\nabla" and (found := _turned_gradient_of_log(context, rest)):
        return found
    for place, factor in enumerate(rest[1:], 1):
        before, following = rest[place - 1], rest[place + (factor.kind == "times") :]
        if _family(context, before) == "binder" or _family(context, rest[0]) == "derivative":
            break
        is_next = _family(context, following[0]) == "derivative"
        is_cut = is_next or factor.text in (r"\cdot", r"\times", r"\odot", r"\circ")
        if is_cut or (place == 1 and before.kind == "group"):
            if calculus.varies(context, variables, rest[:place]):
                varies = not is_next and calculus.varies(context, variables, following)
                if _stops(context, head, rest, place, "equal") if varies else is_cut:
                    return _cut(rest, place)
        elif factor.spaced and before.kind not in ("times", "number", "fraction"):
            if not context.operator(before) and _stops(context, head, rest, place, "customary"):
                return _cut(rest, place)
    return Reach(rest, ())


def _turned_gradient_of_log(context: Context, rest: Row) -> Reach | None:
    r"""In \nabla_x \log f(x)^T, a number is not what is transposed."""
    if not rest[2:] or word_of(rest[0].name) not in LOGARITHMS or not context.is_function(rest[1]):
        return None
    found = _closed(rest, 3)
    is_turned = len(found.marks) == 1 and is_transposition(found.marks[0])
    return (
        found
        if is_turned and not context.read(joined("product", found.operand)).shape.axes
        else None
    )


def _at_a_point(context: Context, head: Syntax, rest: Row) -> Reach:
    r"""\frac{df}{dx} takes nothing more, but for the point of \frac{df}{dx}(2)."""
    above = head.base.parts[0].listed("product")
    point = rest[0].base.inside("( )") if rest and not head.scripts else None
    if point is not None and len(above) == 2 and context.is_function(above[1]):
        ways = (rf"as ${head} \cdot {rest[0]}$", f"as the derivative at ${point}$")
        if point.kind in ("name", "number", "items") or context.fork(*ways, rule="customary"):
            return _closed(rest)
    elif point is not None and point.kind == "number":
        context.doubt(rf"as ${head} \cdot {point}$", f"as the derivative at ${point}$", "equal")
    return Reach((), rest, marks_of(head.scripts))


def _gradient_of_call(context: Context, variables: list[Syntax], rest: Row) -> Reach | None:
    r"""\nabla f(x)^T d and \nabla_x f(x)^T d are (\nabla_x f(x))^T d."""
    call = application(context, rest[0], next(iter(rest[1:]), None)) if rest[0].name else None
    width = 2 if call and call.bracketed else 1
    if not variables:
        return _closed(rest, 2) if width == 2 else _cut(rest, 1)
    use = value_use(context, rest[0]) if rest[0].name else None
    if not call and not (use and use.meaning.body):
        return None
    last, marks = rest[width - 1], marks_of(rest[width - 1].scripts)
    if width == 2 and marks and marks[0].slot == "_":
        found = _closed(rest, 2)
    elif marks and (is_transposition(marks[-1]) or str(marks[-1].syntax) == "- 1"):
        operand = [*rest[: width - 1], joined("scripted", last.parts[:-1])]
        found = Reach(operand, rest[width:], marks[-1:])
    else:
        found = _cut(rest, width)
    if context.read(joined("product", found.operand)).shape.axes:
        return None
    following = found.rest[bool(found.rest) and found.rest[0].kind == "times" :]
    is_array = (
        not found.marks and following and context.read(joined("product", following)).shape.axes
    )
    return found if found.marks or is_array else None


def regrouped(context: Context, parts: Row) -> list[Syntax]:
    """The signs and terms of a sum, with the brackets that the author left out put back."""
    done, rest = [], list(parts)
    *front, bar = parts[-1].listed("product")
    if (
        bar.name == "|"
        and front
        and front[-1].text != ". ."
        and any(p.kind != "sign" for p in parts[:-1])
    ):
        if context.fork("with the bar on the last term", "with it on all", rule="customary"):
            inside = joined("sum", [*parts[:-1], joined("product", front)])
            return [joined("product", [bracketed(inside), bar])]
    while rest:
        factors, rest = list(rest[0].listed("product")), rest[1:]
        for place, factor in enumerate(factors if rest else ()):
            operator = context.operator(factor)
            is_arg = place > 0 and word_of(factors[place - 1].name) == "arg"
            terms = all_terms if is_arg else operator.terms if operator else no_terms
            if count := terms(context, factors[place:], rest):
                factors, rest = _enclosed(factors, place, rest[:count]), rest[count:]
                break
        done.append(joined("product", factors))
    return done


# Each of these tells how many of the `later` parts belong to the operator that opens the row.


def no_terms(context: Context, row: Row, later: Row) -> int:
    return 0


def all_terms(context: Context, row: Row, later: Row) -> int:
    return len(later)


def terms_up_to_dx(context: Context, row: Row, later: Row) -> int:
    ends = (count for count, part in enumerate(later, 1) if integral_ends(part.listed("product")))
    parts = (each.parts[0] if each.kind == "fraction" else each for each in row)
    is_closed = integral_ends(row) or any(integral_ends(each.listed("product")) for each in parts)
    return 0 if is_closed else next(ends, 0)


def terms_with_name(context: Context, row: Row, later: Row) -> int:
    """Later terms that use its variable, unless that has a meaning outside the operator too."""
    word, name = word_of(row[0].name), first_name(row[0].script("sub"))
    known = context.scope.find(Pattern(name))
    is_index = known and known.symbol and known.symbol.domain.integer and word != "lim"
    count = _last_use(context, name, later)
    if word in ("min", "max", "inf", "sup") and not is_index:
        count = max([count, *(_last_use(context, each, later) for each in _varied(row[0]))])
    if count and (is_index or (known and not word)):
        count *= _takes_terms(context, row, later[:count])
    elif not count and not word and [part.kind for part in later] == ["sign", "number"]:
        is_plain = row[1:] and all(each.kind in ("name", "number") for each in row[1:])
        count = 2 * _takes_terms(context, row, later) if is_plain else 0  # Σ 2k - 1
    return count or (_signed(row, later) if name else 0)


def subject_of(constraint: Syntax) -> Syntax:
    """The side that it bounds: the middle one of three, or the first that is not a number."""
    parts = constraint.listed("relation")
    return parts[2 if len(parts) == 5 or (parts[2:] and not any(parts[0].letters())) else 0]


def _varied(head: Syntax) -> list[str]:
    """The letters that may vary in an optimum: in the subject of each item, before any colon."""
    under = head.script("sub")
    items = takewhile(lambda item: item.text != ":", under.listed("items") if under else ())
    subjects = map(subject_of, items)
    return [name for each in subjects for name in ([each.name] if each.name else each.letters())]


def terms_differentiated(context: Context, row: Row, later: Row) -> int:
    if not differentials.awaits_operand(row[0]):
        return 0
    is_alone = not any(_family(context, p) == "derivative" for part in later for p in part.walk())
    variables = differentials.variables_of(row[0])
    if is_alone and variables and row[1:] and [each.kind for each in row[1:]] != ["group"]:
        count = _last_use(context, variables[0].name, later)
        return count and count * _takes_terms(context, row, later[:count])
    return _signed(row, later)


def _takes_terms(context: Context, row: Row, later: Row) -> int:
    head, own, more = row[0], " ".join(map(str, row[1:])), " ".join(map(str, later))
    ways = (f"as $({head} {own}) {more}$", f"as ${head} ({own} {more})$")
    return context.fork(*ways, rule="customary")


def _signed(row: Row, later: Row) -> int:
    r"""\sum_i -x_i"""
    counts = (count for count, part in enumerate(later, 1) if part.kind != "sign")
    return next(counts) if len(row) == 1 else 0


def _last_use(context: Context, name: str, later: Row) -> int:
    def is_free(term: Syntax) -> bool:
        binders = (each for each in term.walk() if _family(context, each) == "binder")
        return term.mentions(name) and not any(each.mentions(name) for each in binders)

    return max((count for count, term in enumerate(later, 1) if is_free(term)), default=0)


def _enclosed(factors: Row, place: int, taken: Row) -> list[Syntax]:
    *middle, last = taken
    after: Row = ()
    if factors[place].name == r"\int":
        row = last.listed("product")
        end = integral_ends(row)[-1]
        last, after = joined("product", row[:end]) if end else Syntax("number", "1"), row[end:]
    first = [joined("product", factors[place + 1 :])] if factors[place + 1 :] else []
    return [*factors[: place + 1], bracketed(joined("sum", [*first, *middle, last])), *after]
