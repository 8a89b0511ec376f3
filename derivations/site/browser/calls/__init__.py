"""What a page may call in its worker. Arguments and answers are JSON data."""

import json
from collections.abc import Callable
from importlib import import_module

listeners: list[Callable[[str], object]] = []


def answer(name: str, arguments: str) -> str:
    """`name` is a module of this package and one of its functions, as in `notes.check`."""
    module, _, function = name.rpartition(".")
    called = getattr(import_module(f"{__name__}.{module}"), function)
    return json.dumps(called(**json.loads(arguments)))


def report(**progress: object) -> None:
    """Tells the page that the call is getting on, which starts its time limit afresh."""
    for listener in listeners:
        listener(json.dumps(progress))
