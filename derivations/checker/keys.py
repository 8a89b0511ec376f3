"""Short names for content, under which a result can be remembered."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Any

PLAIN = {str, bool, int, type(None)}


def digest(*values: object) -> str:
    """A key for plain data and dataclasses. It is the same whether or not parts are shared."""
    known: dict[int, str] = {}

    def spell(value: Any) -> str:
        if type(value) in PLAIN:
            return ascii(value)
        if id(value) in known:
            return known[id(value)]
        if isinstance(value, (tuple, list)):
            return f"({','.join(map(spell, value))})"
        if (names := field_names(value)) is None:
            return ascii(value)
        parts = [getattr(value, name) for name in names]
        known[id(value)] = hashed(type(value).__name__ + spell(parts))
        return known[id(value)]

    return hashed(spell(values))


def field_names(value: Any) -> Iterable[str] | None:
    """None for what is no dataclass. `dataclasses.fields` would take most of the time."""
    return getattr(value, "__dataclass_fields__", None)


def job_key(function: Callable[..., Any], content: object) -> str:
    return digest(function.__module__, function.__qualname__, content)


def hashed(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]
