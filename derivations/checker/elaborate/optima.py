"""An optimum over real variables: which names vary, where, and under what constraints."""

from __future__ import annotations

from itertools import pairwise

from derivations.checker.elaborate import dots, standard
from derivations.checker.elaborate.binders import is_discrete, moved, reduction, written_under
from derivations.checker.elaborate.patterns import as_name, fixed_pattern
from derivations.checker.elaborate.reach import subject_of
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.elaborate.sets import Kind, bounded, set_of
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.spellings import COUNTING_LETTERS, word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.tree.sizes import is_whole

_SENSES = {"min": "min", "inf": "min", "max": "max", "sup": "max"}
_SUCH_THAT = (":", r"\mid")
_RISES = {"<": True, r"\le": True, ">": False, r"\ge": False}
_COORDINATES = set("xyzuv")


def extreme(context: Context, head: Syntax, operand: Row) -> t.Expr:
    """Of a list, over an index, or over real variables."""
    if head.script("sub") is None and operand[0].kind == "group":
        items = operand[0].parts[0].listed("items")[::2]
        is_run = any(map(dots.is_dots, items))
        values = [dots.listed(context, items)] if is_run else list(map(context.read, items))
        return standard.extreme(context.algebra, word_of(head.name), values)
    return (reduction if is_discrete(context, head, operand) else optimum)(context, head, operand)


def optimum(context: Context, head: Syntax, operand: Row) -> t.Expr:
    """A supremum is decided only where it is reached, and there it is the maximum."""
    listed, constraints = _parted(written_under(head))
    braced = operand[0].inside(r"\{ \}") if len(operand) == 1 else None
    if braced and len((parts := _parted(braced))[0]) == 1 and parts[1]:
        operand, constraints = parts[0], [*constraints, *parts[1]]
    if head.script("sup"):
        raise _unread(head)
    _refuse_shared_bounds(listed, constraints, operand)
    _refuse_counts(context, head, listed)
    kinds: dict[Syntax, Kind | None] = {}
    for item in listed:
        if not _takes_as_variable(context, item, kinds, constraints):
            kinds |= dict.fromkeys(_implied(context, item, operand, kinds))
            constraints.append(item)
    if idle := [c for c in constraints if not any(c.mentions(name.name) for name in kinds)]:
        raise _unread(idle[0])
    condition = joined("items", _with_commas(constraints)) if constraints else None
    variables, body = moved(context, kinds, operand, False, condition)
    constraint, body = body.branches[0] if condition and isinstance(body, t.Cases) else (None, body)
    word = word_of(head.name)
    return t.Optimum(_SENSES[word[-3:]], word[:3] == "arg", tuple(variables), body, constraint)  # type: ignore[arg-type]


def _refuse_shared_bounds(listed: list[Syntax], constraints: list[Syntax], objective: Row) -> None:
    r"""0 \le x, y \le 1 usually bounds both names on both sides."""
    varying = {name for each in (*objective, *filter(as_name, listed)) for name in each.letters()}
    for items in (listed, constraints):
        for first, second in pairwise(item.listed("relation") for item in items):
            if len(first) != 3 or len(second) > 3 or varying.intersection(first[0].letters()):
                continue
            ways = {_RISES.get(sign.text) for sign in (first[1], *second[1:2])}
            names = {as_name(first[2]), as_name(second[0])}
            if len(names - {None}) == 2 and ways in ({True}, {False}):
                advice = r"give each name its own bounds, as in 0 \le x \le 1, 0 \le y \le 1"
                raise unsupported(advice, first[0].start)


def _refuse_counts(context: Context, head: Syntax, listed: list[Syntax]) -> None:
    r"""The n of \sup_{n \ge 1} is usually whole. Only \min and \max read it both ways."""
    for parts in (item.listed("relation") for item in listed):
        is_forked = len(parts) > 3 and word_of(head.name) in ("min", "max")
        if parts[1:] and parts[1].text in _RISES and not is_forked:
            for name in (part for part in parts[::2] if part.text in COUNTING_LETTERS):
                if not context.scope.find(fixed_pattern(name)):
                    raise unsupported(f"declare whether {name} is whole or real", name.start)


def _unread(part: Syntax) -> Unreadable:
    advice = r"name the variables before a constraint, as in \min_{x, y : x + y = 1}"
    return unsupported(advice, part.start)


def _parted(syntax: Syntax) -> tuple[list[Syntax], list[Syntax]]:
    """The items before "such that", and those after it."""
    items = syntax.listed("items")
    cut = next((at for at in range(1, len(items), 2) if items[at].text in _SUCH_THAT), len(items))
    return list(items[:cut:2]), list(items[cut + 1 :: 2])


def _with_commas(items: list[Syntax]) -> list[Syntax]:
    return [each for item in items for each in (Syntax("separator", ","), item)][1:]


def _takes_as_variable(
    context: Context, item: Syntax, kinds: dict[Syntax, Kind | None], constraints: list[Syntax]
) -> bool:
    if any(item.mentions(earlier.name) and not as_name(item) for earlier in kinds):
        if not any(as_name(part) not in (None, *kinds) for part in item.listed("relation")[:1]):
            return False
        if any(part == earlier for part in item.walk() for earlier in kinds):
            raise _unread(item)  # in x > 0, y > x, the y may vary or not
    name, kind = _with_range(context, item)
    if name is None or name in kinds:
        return False
    for earlier in [each for each, own in kinds.items() if kind and own is None]:
        known = context.scope.find(fixed_pattern(earlier))
        ways = (f"with ${item}$ said of ${earlier}$ too", f"with ${earlier}$ free")
        is_alike = known and known.value and kind and known.value.shape == kind.shape
        if not known or (is_alike and not context.fork(*ways)):
            kinds[earlier] = kind
    kinds[name] = kind
    if kind and kind.condition:
        alike = (each for each, own in kinds.items() if own is kind)
        constraints += [joined("relation", [each, *kind.condition]) for each in alike]
    return True


def _with_range(context: Context, item: Syntax) -> tuple[Syntax | None, Kind | None]:
    parts = item.listed("relation")
    if len(parts) == 3 and parts[1].text == r"\in":
        return as_name(parts[0]), set_of(context, parts[2])
    if not any(map(as_name, parts[:3:2])) or len(parts) == 1:
        return as_name(item), None
    if parts[0].script("sup") and parts[0].name in _COORDINATES:
        if not context.scope.find(fixed_pattern(parts[0])):  # x^2 < 1, unlike σ^2 > 0
            return None, None
    try:
        found = bounded(context, item)
    except Unreadable:  # a vector as a bound; any other fault shows again in the constraint
        found = None
    if found is None or (name := as_name(found[0])) is None:
        return None, None
    known = context.scope.find(fixed_pattern(name))
    if known and known.value and is_whole(known.value):
        raise unsupported("an optimum over whole numbers needs both of its bounds", item.start)
    return name, Kind(known.value.shape if known and known.value else t.SCALAR, found[1])


def _implied(
    context: Context, item: Syntax, objective: Row, kinds: dict[Syntax, Kind | None]
) -> list[Syntax]:
    r"""The x of \max_{\|x\| \le r} y^T x: what the constraint's subject and the objective share."""
    if item.kind != "relation":
        raise _unread(item)
    subject = subject_of(item)
    shared = []
    for name in dict.fromkeys(part for part in subject.walk() if part.kind == "name"):
        known = context.scope.find(fixed_pattern(name))
        if known and known.symbol and known.value and not is_whole(known.value):
            shared += [name] * any(each.mentions(name.text) for each in objective)
    new = [name for name in shared if name not in kinds]
    are_coordinates = all(
        name.text in _COORDINATES and not context.read(name).shape.axes for name in shared
    )
    if not shared or (new and len(shared) > 1 and (kinds or not are_coordinates)):
        raise _unread(item)
    return new
