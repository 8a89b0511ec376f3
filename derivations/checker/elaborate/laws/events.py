"""Events that are made of others by "and", "or" and "not"."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from derivations.checker.elaborate.laws.tables import Joint
from derivations.checker.elaborate.laws.terms import (
    Event,
    Value,
    values_in,
)


def plain_variables(parts: Sequence[Value | Event]) -> frozenset[str]:
    return frozenset(each.variable for each in parts if isinstance(each, Value))


def is_needed(value: Value, parts: Sequence[Value | Event]) -> bool:
    """Whether it stands under no "or" and no "not"."""
    return all(
        isinstance(part, Value)
        or value not in values_in(part)
        or (part.operation == "and" and is_needed(value, part.parts))
        for part in parts
    )


def holds(part: Value | Event, case: Mapping[str, int]) -> bool:
    if isinstance(part, Value):
        return bool(case.get(part.variable, 1))
    found = [holds(each, case) for each in part.parts]
    return (
        not found[0]
        if part.operation == "not"
        else (all if part.operation == "and" else any)(found)
    )


def spelled_law(joint: Joint, parts: Sequence[Value | Event]) -> str:
    def spelled(part: Value | Event) -> str:
        if isinstance(part, Value):
            return part.spelling
        inner = [spelled(each) for each in part.parts]
        sign = {"and": r" \cap ", "or": r" \cup "}.get(part.operation)
        return f"({sign.join(inner)})" if sign else f"{inner[0]}^c"

    return f"{joint.name}({', '.join(map(spelled, parts))})"
