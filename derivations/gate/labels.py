"""Lets a chapter's function name the derivations that it checks, so that its own name is free."""

from collections.abc import Callable
from typing import TypeVar

Decorated = TypeVar("Decorated", bound=Callable[..., object])


def checks(*labels: str) -> Callable[[Decorated], Decorated]:
    """Leaves the function as it is: the gate reads the labels from the module's text."""
    return lambda function: function
