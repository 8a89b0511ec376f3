"""Short names for content, under which a result can be remembered."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from hashlib import sha256
from typing import Any


def digest(*values: object) -> str:
    """A key for plain data and dataclasses. It is the same whether or not parts are shared."""
    known: dict[int, str] = {}

    def spell(value: Any) -> str:
        if isinstance(value, (tuple, list)):
            return f"({','.join(map(spell, value))})"
        if (names := field_names(type(value))) is None:
            return ascii(value)
        if id(value) not in known:
            parts = [getattr(value, name) for name in names]
            known[id(value)] = hashed(type(value).__name__ + spell(parts))
        return known[id(value)]

    return hashed(spell(values))


@cache
def field_names(kind: type) -> tuple[str, ...] | None:
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) else None


def job_key(function: Callable[..., Any], content: object) -> str:
    return digest(function.__module__, function.__qualname__, content)


def hashed(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]
