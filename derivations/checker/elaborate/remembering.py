"""A definition is read anew at each use, unless that could only give the same tree again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.checker.elaborate.scope import Context, Meaning, Work
from derivations.checker.tree import nodes as t

_LOCAL = ("scope", "work", "choices", "calling")  # a definition has its own, or they are checked


class _Reading(NamedTuple):
    value: t.Expr
    work: Work
    surroundings: list[object]
    arguments: Sequence[t.Expr]  # kept alive, so that no id is reused


def remembered(
    context: Context,
    meaning: Meaning,
    arguments: Sequence[t.Expr],
    read: Callable[[Context], t.Expr],
) -> t.Expr:
    """Kept only if nothing was held, no fork was met, and no symbol was made for a binder."""
    if context.held or context.choices is None or context.choices:
        return read(context)
    key, outer = tuple(map(id, arguments)), context.work
    surroundings = [value for name, value in vars(context).items() if name not in _LOCAL]
    known = meaning.written_out.get(key)
    if known and known.surroundings == surroundings:
        outer.spent += known.work.spent - 1
        outer.spend()
        _note(outer, known.work)
        return known.value
    serial, spent = context.algebra.next_serial, outer.spent
    work = Work(spent=spent, payer=outer.payer)
    try:
        value = read(replace(context, work=work))
    finally:
        outer.spent = work.spent
        _note(outer, work)
    if not context.choices and context.algebra.next_serial == serial:
        work.spent -= spent
        meaning.written_out.clear()  # the latest is enough for a chain
        meaning.written_out[key] = _Reading(value, work, surroundings, arguments)
    return value


def _note(outer: Work, inner: Work) -> None:
    outer.used |= inner.used
    outer.substituted += inner.substituted
