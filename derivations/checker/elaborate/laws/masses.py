r"""p(x, z), q_\phi(z \mid x) and P(A \cup B), on a page that does not define them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.elaborate.laws.terms import Event, LawName, Mass, Value, values_in
from derivations.checker.elaborate.names import value_use
from derivations.checker.elaborate.patterns import Pattern, marks_of, split_argument
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.laws import Signature, is_capital, law_of, stem_of, variable_of
from derivations.checker.syntax.spellings import GREEK, word_of
from derivations.checker.syntax.tokens import CHANCE
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import OUTCOME
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.printer import to_latex
from derivations.checker.tree.sizes import is_whole

_COMPLEMENTS = ("c", "C", r"\mathcal{C}", r"\complement")


def is_law(context: Context, head: Syntax) -> bool:
    if meanings := context.scope.named(head.name):
        return isinstance(meanings[0].value, LawName)
    return head.name in context.laws.letters or head.name == r"\mathbb{P}"


def meaning_of(context: Context, name: Syntax) -> t.Expr | None:
    """Its value, if it is a name that has one. Outside a mean, X stands for any of its values."""
    use = value_use(context, name) if name.name else None
    value = context.read(name) if use and not use.rest else None
    return None if isinstance(value, t.Draw) and value.outcome == OUTCOME else value


def _bound_indices(context: Context, name: Syntax) -> tuple[t.Expr, ...]:
    """The letters in its scripts over which a sum or a product runs."""
    letters = [each for script in name.scripts for each in script.letters()]
    meanings = filter(None, (context.scope.find(Pattern(each)) for each in letters))
    found = tuple(m.value for m in meanings if m.given is None and m.value and is_whole(m.value))
    if found and any(mark.syntax.kind != "name" for mark in marks_of(name.scripts)):
        raise unsupported(f"a law of variables that are numbered like {name} is not read")
    return found


def law_name(context: Context, head: Syntax) -> tuple[LawName, list[Syntax]]:
    """The law, and the variables that its subscript names, as in p_{X | Y}."""
    if meanings := context.scope.named(head.name):
        assert isinstance(meanings[0].value, LawName)
        return meanings[0].value, []
    tags, parameters, labels = [], [], list[Syntax]()
    under = head.script("sub")
    for item in under.listed("items")[::2] if under else ():
        names = item.listed("product")
        if all(each.name and is_capital(each) and not word_of(each.name) for each in names):
            is_known = all(variable_of(each) in context.laws.variables for each in names)
            labels += names if is_known else []
            tags += [] if is_known else [str(item)]
        elif item.name and (stem_of(item.name) in GREEK or stem_of(item.name) == "w"):
            parameters.append(parameter(context, item))
        else:
            tags.append(str(item))
    tags += [str(each) for each in head.scripts if each.kind != "sub"]
    if head.script("sup") and head.script("sup").kind == "number":  # type: ignore[union-attr]
        raise unsupported(f"write the power of {head.base} after its brackets", head.start)
    member = _bound_indices(context, head) if tags else ()
    tag = "" if member else ", ".join(tags)
    return LawName(law_of(head.name), tag, tuple(parameters), member), labels


def parameter(context: Context, written: Syntax) -> Value:
    value = meaning_of(context, written) if written.name else context.read(written)
    spelling = to_latex(value) if value else str(written)
    if value is None and _bound_indices(context, written):
        raise unsupported(f"declare {written} as a family", written.start)
    return Value(stem_of(written.name) or spelling, spelling, value)


def argument(context: Context, written: Syntax, head: Syntax) -> Value | Event:
    label, value = split_argument(written)
    if label is not None and label.name:
        found = _value(context, value) if value.name else None
        at = found.value if found else context.read(value)
        sample = _bound_indices(context, label)
        if sample and found and not found.sample:
            raise unsupported(f"a law of several variables {label} is not read", label.start)
        variable = stem_of(label.name) if sample else variable_of(label)
        return replace(found, variable=variable) if found else Value(variable, str(value), at)
    if head.name in CHANCE and (event := _event(context, written)):
        return event
    if not written.name or written.name in (r"\dots", r"\cdot") or context.is_function(written):
        raise unsupported(
            f"{written} is no variable, so {head.base} is not read here", written.start
        )
    return _value(context, written)


def _value(context: Context, name: Syntax) -> Value:
    value = meaning_of(context, name)
    is_bound = any(m.varies and m.value == value for m in context.scope.named(name.name))
    sample = _bound_indices(context, name)
    if isinstance(value, t.Named) and not t.free_symbols(value):
        value = value.value
    elif isinstance(value, t.Named):
        raise unsupported(f"{name} is defined by a formula, so its law is not read", name.start)
    variable = stem_of(name.name) if sample else variable_of(name)
    spelling = value.name if isinstance(value, t.Symbol) and not sample else str(name)
    return Value(variable, spelling, value, () if is_bound else sample)


def _event(context: Context, written: Syntax) -> Value | Event | None:
    """None unless it is made of capitals."""

    def of_all(operation: str, parts: Sequence[Syntax]) -> Value | Event | None:
        found = tuple(filter(None, (_event(context, each) for each in parts)))
        if len(found) < len(parts):
            return None
        return found[0] if len(found) == 1 else Event(operation, found)  # type: ignore[arg-type]

    def negated(part: Syntax) -> Event | None:
        found = _event(context, part)
        return Event("not", (found,)) if found else None

    last = written.scripts[-1] if written.scripts else None
    if last and (last.kind == "prime" or last.kind == "sup" and last.parts[0].text in _COMPLEMENTS):
        return negated(joined("scripted", written.parts[:-1]))
    if written.name.startswith(r"\bar{"):
        plain = replace(written.base, text=written.name[5:-1])
        return negated(joined("scripted", [plain, *written.scripts]))
    if written.name == r"\Omega":
        return Event("and", ())
    if written.name:
        return replace(_value(context, written), may_be_event=True) if is_capital(written) else None
    if written.kind in ("both", "either"):
        return of_all("and" if written.kind == "both" else "or", written.parts)
    if written.kind == "sum" and len(written.parts) == 3:
        first, sign, second = written.parts
        both = _event(context, first), negated(second)
        is_difference = sign.text in ("-", r"\setminus") and both[0] and both[1]
        return Event("and", tuple(filter(None, both))) if is_difference else None
    if inner := written.inside("( )"):
        return _event(context, inner)
    if written.kind != "product":
        return None
    signs = {each.text for each in written.parts} & {r"\cap", r"\cup"}
    if len(signs) > 1:
        raise unsupported(r"put brackets between \cap and \cup", written.start)
    if signs:
        return of_all("or" if r"\cup" in signs else "and", _cut(written.parts, *signs))
    if written.parts[0].text == r"\neg":
        return negated(written.parts[1]) if len(written.parts) == 2 else None
    return of_all("and", written.parts)


def _cut(row: Row, sign: str) -> list[Syntax]:
    places = [-1, *(at for at, each in enumerate(row) if each.text == sign), len(row)]
    parts = [row[a + 1 : b] for a, b in zip(places, places[1:], strict=False)]
    if not all(parts):
        raise unsupported(f"{sign} lacks an event", row[0].start)
    return [joined("product", part) for part in parts]


def mass(context: Context, head: Syntax, signature: Signature) -> t.Expr:
    law, labels = law_name(context, head)
    written = [*signature.targets, *signature.given]
    found = [argument(context, each, head) for each in written]
    if labels and len(labels) != len(found):
        raise unsupported(f"{head} names {len(labels)} variables", head.start)
    for at, (label, each) in enumerate(zip(labels, found, strict=False)):
        if isinstance(each, Value):
            found[at] = replace(each, variable=variable_of(label))
    plain = [each.variable for each in values_in(*found) if not each.may_be_event]
    if len(set(plain)) < len(plain):
        raise unsupported(f"one variable stands twice in this {head.base}", head.start)
    more = tuple(parameter(context, each) for each in signature.parameters)
    law, cut = replace(law, parameters=law.parameters + more), len(signature.targets)
    parts = (", ".join(map(str, each)) for each in signature)
    inside = "".join(
        sign + part for sign, part in zip(("", r" \mid ", "; "), parts, strict=True) if part
    )
    return t.Named(f"{head}({inside})", Mass(law, tuple(found[:cut]), tuple(found[cut:])))
