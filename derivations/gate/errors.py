"""What is wrong with a chapter's function, in words for its author."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Mismatch(Exception):
    """The function does not fit its derivation."""


@contextmanager
def running(file: str) -> Iterator[None]:
    """Turns whatever the author's code in `file` raises into a `Mismatch` that names the line."""
    try:
        yield
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        place = f" at {Path(file).name}:{frames[-1].lineno}" if frames else ""
        raise Mismatch(f"it raises {type(error).__name__}{place}: {error}") from None
