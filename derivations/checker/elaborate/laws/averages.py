"""Sums, integrals and means over all values of a law's variable."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from derivations.checker.elaborate.binders import first_name, integral_ends, reduction
from derivations.checker.elaborate.laws.masses import is_law, mass
from derivations.checker.elaborate.laws.terms import Over, size_of
from derivations.checker.elaborate.marks import marked
from derivations.checker.elaborate.names import stated_range, value_use
from derivations.checker.elaborate.patterns import (
    Pattern,
    fixed_pattern,
    marks_of,
    split_argument,
)
from derivations.checker.elaborate.reach import up_to_dx
from derivations.checker.elaborate.scope import Context, Meaning, Row
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.laws import Signature, law_of, signature_of, stem_of, variable_of
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import scalar
from derivations.checker.tree.errors import Unreadable, unsupported

Taken = tuple[t.Expr, Row]
Written = tuple[Syntax, Signature | None]  # a law, and its arguments if it has any
Body = Callable[[Context], t.Expr]
EXTREMES = ("max", "min", "argmax", "argmin")
BRACKETS = ("( )", "[ ]", r"\{ \}")


def over(context: Context, kind: str, names: Sequence[Syntax], read: Body) -> t.Expr:
    """What `read` finds, with each of the names bound to the values of its variable."""
    if not names:
        return read(context)
    name = names[0]
    if not name.name:
        raise unsupported(f"{name} is not the name of a variable", name.start)
    use = value_use(context, name) or value_use(context, name.base)
    usual = use.meaning.value if use and (not use.rest or not name.script("sub")) else None
    domain = usual.domain if isinstance(usual, t.Symbol) else t.REALS
    value = context.algebra.symbol(str(name), usual.shape if usual else t.SCALAR, domain)
    pattern = fixed_pattern(name)
    if (known := context.scope.find(pattern)) and known.given:
        inner = context.varying(pattern, value)
    else:
        inner = context.within(context.scope.shadowed(Meaning(pattern, value, varies=True)))
    is_sample = any(
        (index := context.scope.find(Pattern(letter))) and index.given is None
        for script in name.scripts
        for letter in script.letters()
    )
    variable = stem_of(name.name) if is_sample else variable_of(name)
    return Over(kind, variable, value, over(inner, kind, names[1:], read))  # type: ignore[arg-type]


def terms_in(context: Context, row: Row) -> Iterator[tuple[Syntax, Signature]]:
    """The laws among these factors."""
    for head, group in zip(row, row[1:], strict=False):
        if is_law(context, head) and (inside := group.base.inside(*BRACKETS)):
            with suppress(Unreadable):
                yield head, signature_of(inside)


def terms_within(context: Context, row: Row) -> Iterator[tuple[Syntax, Signature]]:
    for part in joined("product", row).walk() if row else ():
        yield from terms_in(context, part.parts if part.kind == "product" else ())


def _is_variable(context: Context, name: Syntax) -> bool:
    usage = context.laws
    stems = {each.partition("_")[0] for each in usage.variables} if name.scripts else ()
    return (
        variable_of(name) in usage.variables
        or name.text in usage.values
        or (stem_of(name.name) in stems)
    )


def summed(context: Context, head: Syntax, rest: Row) -> Taken | None:
    under = head.script("sub")
    if under is None or not rest:
        return None
    if listed := _listed(context, head, rest):
        return listed, ()
    if head.script("sup"):
        return None
    names: list[Syntax] = []
    for item in (under.inside("( )") or under).listed("items")[::2]:
        left, *others = item.listed("relation")
        is_whole = (
            len(others) == 2 and others[0].text == r"\in" and _is_alphabet(context, others[1])
        )
        if others and not is_whole:
            return None
        names += (left.inside("( )") or left).listed("items")[::2]
    if not all(each.name and _is_variable(context, each) for each in names):
        return None
    if all(not each.scripts and stated_range(context, each.name) for each in names):
        return None
    return over(context, "sum", names, lambda inner: inner.read(joined("product", rest))), ()


def extreme(context: Context, head: Syntax, rest: Row) -> Taken | None:
    """Over a variable. A declared name that is only ever a condition is a parameter."""
    name = head.script("sub")
    if name is None or not name.name or not rest or not _is_variable(context, name):
        return None
    targets = {_variable(each) for _, signature in context.laws.terms for each in signature.targets}
    is_ours = variable_of(name) in targets or not value_use(context, name)
    if not is_ours or not any(terms_within(context, rest)):
        return None
    kind, body = word_of(head.name), joined("product", rest)
    return over(context, kind, [name], lambda inner: scalar(inner.read(body), "an objective")), ()


def _is_alphabet(context: Context, written: Syntax) -> bool:
    factors = [each for each in written.listed("product") if each.text != r"\times"]
    return all(
        each.name and not context.scope.named(each.name) and not each.name.startswith(r"\mathbb")
        for each in factors
    )


def _listed(context: Context, head: Syntax, operand: Row) -> t.Expr | None:
    r"""\sum_i p(x_i) \dots runs through the values of x. In \sum_i \log p(x_i), they are data."""
    letter, found = first_name(head.script("sub")), []
    for at in range(len(operand)):
        operator = context.operator(operand[at - 1]) if at else None
        if operator and operator.family != "binder":
            break
        for _, signature in terms_in(context, operand[at : at + 2]):
            parts = (split_argument(each) for each in signature.targets)
            named = [(label or v, n) for label, v in parts for n in v.listed("product")]
            found += [(a, n) for a, n in named if n.name and str(n.script("sub")) == letter]
    if not found or str(head.script("sub")).count(",") or head.script("sub") is None:
        return None
    label, name = found[0]
    variable = stem_of((label if label.name else name).name)
    if label.name and label is not name and label.scripts:
        return None
    if head.script("sup") or stated_range(context, letter) or head.script("sub").parts:  # type: ignore[union-attr]
        empty = reduction(context, head, [Syntax("number", "1")])
        if not isinstance(empty, t.Reduce) or empty.body != t.ONE:
            return None
        index = empty.index
    else:
        index = context.algebra.index(t.Axis(t.ONE, size_of(variable)), letter)
    inner = context.binding(Pattern(letter), index)
    value = context.algebra.symbol(str(name))
    if not value_use(inner, name):
        inner = inner.within(inner.scope.shadowed(Meaning(fixed_pattern(name), value, varies=True)))
    return Over("sum", variable, value, inner.read(joined("product", operand)), index)


def integrated(context: Context, head: Syntax, rest: Row) -> Taken | None:
    """Only over everything: an abstract law has no order on its values."""
    lower, upper = (str(head.script(each) or "") for each in ("sub", "sup"))
    if not integral_ends(rest) or (upper and (lower, upper) != (r"- \infty", r"\infty")):
        return None
    reach = up_to_dx(context, head, rest)
    *factors, _, name = reach.operand
    names, rest = [name], reach.rest
    is_nested = any(each.name == r"\int" for each in factors)
    while 0 in integral_ends(rest) and not is_nested:
        names, rest = [*names, rest[1]], rest[2:]
    has_law = any(terms_within(context, factors))
    parts = (part for each in factors for part in each.walk() if part.kind == "name")
    may_be_ours = has_law or (not upper and any(map(context.is_function, parts)))
    if not (may_be_ours and all(_is_variable(context, each) for each in names)):
        return None
    is_named = _is_alphabet(context, head.script("sub") or name) or lower == str(name)
    if lower and not (upper or is_named or (has_law and lower.startswith(r"\mathbb{R}"))):
        return None
    body = joined(
        "product",
        [*factors[: -1 if factors and factors[-1].kind == "times" else None]]
        or [Syntax("number", "1")],
    )
    return over(context, "integral", names, lambda inner: inner.read(body)), rest


def signature_for(context: Context, head: Syntax, nearby: Row = ()) -> Signature | None:
    """Of a law that is written without its arguments. None if the page never gives it any."""

    def is_alike(other: Syntax) -> bool:
        return law_of(other.name) == law_of(head.name)

    for terms in (list(terms_within(context, nearby)), context.laws.terms):
        for is_it in (head.__eq__, is_alike):
            found = [
                signature for other, signature in terms if is_it(other) and not signature.is_open
            ]
            kinds = {tuple(frozenset(map(_variable, part)) for part in each[:2]) for each in found}
            if len(kinds) == 1:
                return min(found, key=lambda each: len(str(each)))
            if kinds:
                advice = f"write its arguments, as in {head}(z)"
                raise unsupported(f"{head} is the law of several things here: {advice}", head.start)
    return None


def _variable(argument: Syntax) -> str:
    return variable_of(split_argument(argument)[0] or argument)


def term_of(context: Context, written: Syntax) -> Written | None:
    """q, or q(z | x)."""
    head, *rest = written.listed("product")
    inside = rest[0].inside("( )") if len(rest) == 1 else None
    if not head.name or (rest and inside is None):
        return None
    is_defined = head.name in context.laws.letters and context.is_function(head)
    if not (is_law(context, head) or is_defined):
        return None
    return head, signature_of(inside) if inside else None


def terms_of(context: Context, written: Syntax) -> list[Written]:
    """Of a product of laws. There are none if it has any other factor."""
    row = written.listed("product")
    terms = [term_of(context, joined("product", row[at : at + 2])) for at in range(0, len(row), 2)]
    return list(filter(None, terms)) if all(terms) else []


def filled(
    context: Context, head: Syntax, written: Signature | None, nearby: Row = ()
) -> tuple[Syntax, Signature]:
    """With what the page says of q, or of q(· | x). Where it says nothing, there is no target."""
    if written and not written.is_open:
        return head, written
    found = signature_for(context, head, nearby) or Signature(())
    return head, written._replace(targets=found.targets) if written else found


def weight(context: Context, head: Syntax, signature: Signature) -> t.Expr:
    """A law that the page defines by others is read by its definition."""
    if is_law(context, head):
        return mass(context, head, signature)
    parts: list[Syntax] = []
    for sign, items in zip((",", r"\mid", ";"), signature, strict=True):
        for at, item in enumerate(items):
            parts += [Syntax("separator", "," if at else sign), item]
    group = Syntax("group", "( )", (joined("items", parts[1:]),), head.start, head.end)
    return context.read(joined("product", [head, group]))


def mean(context: Context, head: Syntax, signature: Signature, read: Body) -> t.Expr:
    names = [split_argument(each)[1] for each in signature.targets]
    return over(
        context,
        "mean",
        names,
        lambda inner: t.Multiply(weight(inner, head, signature), read(inner)),
    )


def _drawn(context: Context, under: Syntax, operand: Row) -> list[tuple[Syntax, Signature]]:
    r"""The laws under the sign: q, q(z), p(x) q(z | x), or x \sim p, z \sim q(z | x)."""
    found, names = [], list[Syntax]()
    for item in under.listed("items")[::2]:
        *left, right = item.listed("relation")
        terms = terms_of(context, right)
        if left:
            names += (left[0].inside("( )") or left[0]).listed("items")[::2]
        if not (left or terms) and item.name:
            names.append(item)
            continue
        if not terms or (left and (left[1].text != r"\sim" or terms[1:])):
            return []
        for head, signature in terms:
            found.append((head, _of_names(context, head, signature, names, operand)))
        names = []
    return [] if names else found


def _of_names(
    context: Context, head: Syntax, written: Signature | None, names: Row, operand: Row
) -> Signature:
    """The signature of a law from which these names are drawn."""
    if not names:
        if not (found := filled(context, head, written, operand)[1]).targets:
            raise unsupported(f"say what {head} is the law of, as in {head}(z)", head.start)
        return found

    def fits(signature: Signature) -> bool:
        return set(map(_variable, signature.targets)) == set(map(variable_of, names))

    if written and not (written.is_open or fits(written)):
        raise unsupported(f"this {head} is not the law of what is drawn from it", head.start)
    for terms in () if written else (list(terms_within(context, operand)), context.laws.terms):
        alike = [each for other, each in terms if other == head and fits(each)]
        if len({frozenset(map(_variable, each.given)) for each in alike}) > 1:
            if any(not each.given for each in alike) and law_of(head.name) == "p":
                break
            raise unsupported(
                f"write the conditions of this {head}, as in {head}(z | x)", head.start
            )
        if alike:
            return alike[0]._replace(targets=tuple(names))
    return (written or Signature(()))._replace(targets=tuple(names))


def expected(context: Context, head: Syntax, rest: Row) -> Taken | None:
    under = head.script("sub")
    if under is None or not rest or context.scope.named(head.name):
        return None
    inside = rest[0].base.inside(*BRACKETS)
    if inside and rest[0].base.text == "( )" and inside.kind == "sum":
        if rest[0].script("sup") or (rest[1:] and rest[1].base.text == "( )"):
            ways = (
                rf"as $\mathbb{{E}}[{rest[0]} \dots]$",
                rf"as $\mathbb{{E}}[{rest[0].base}] \dots$",
            )
            is_ours = _drawn(context, under, rest)
            inside = inside if not is_ours or context.fork(*ways, rule="customary") else None
    operand = [inside] if inside else rest
    if not (drawn := _drawn(context, under, operand)):
        return None

    def nested(inner: Context, laws: Sequence[tuple[Syntax, Signature]]) -> t.Expr:
        if not laws:
            return inner.read(joined("product", operand))
        return mean(inner, *laws[0], lambda deeper: nested(deeper, laws[1:]))

    value = nested(context, _in_order(drawn))
    label = f"{head}[{joined('product', operand)}]"
    value = t.Named(label, value)
    marks = [mark for mark in marks_of(head.scripts) if mark.slot != "_"]
    if inside is None:
        return marked(context, value, marks), ()
    return marked(context, value, [*marks, *marks_of(rest[0].scripts)]), rest[1:]


def _in_order(laws: list[tuple[Syntax, Signature]]) -> list[tuple[Syntax, Signature]]:
    """What is drawn comes before what it is a condition of."""
    for at, (_, signature) in enumerate(laws):
        others = [*laws[:at], *laws[at + 1 :]]
        if not any(name in other.targets for name in signature.given for _, other in others):
            return [laws[at], *_in_order(others)]
    if laws:
        raise unsupported("each of these laws is conditional on another", laws[0][0].start)
    return []
