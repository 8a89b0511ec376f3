"""Checking a text, as the command would its file."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from derivations.checker.check import Source, check_source
from derivations.runtime.in_process import InProcess


def check(text: str, file: str = "notes.md", notation: Sequence[Sequence[str]] = ()) -> Any:
    """`notation` holds the text and the name of each notation file."""
    shared = [Source(*each) for each in notation]
    return asdict(check_source(InProcess(), Source(text, file), shared))


def warm_up() -> None:
    """Imports every stage, so that no reader's check spends its time limit on that."""
    check("<!-- given: $x > 0$ -->\n\n$$ \\log(x^2) = 2 \\log x $$")
