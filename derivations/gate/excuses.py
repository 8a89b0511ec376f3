"""The short list of steps that may stay `tested`, each with its reason."""

import tomllib
from pathlib import Path

from derivations.checker.pages.model import UnreadableFile
from derivations.runtime.files import read_text

FILE = ".tested.toml"  # MkDocs does not publish a hidden file


def read_excuses(docs: Path) -> dict[str, str]:
    """Reasons by step id. Raises `UnreadableFile`."""
    path = docs / FILE
    try:
        excuses = tomllib.loads(read_text(path)) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise UnreadableFile(f"{path}: {error}") from None
    for step, reason in excuses.items():
        if not isinstance(reason, str) or not reason.strip():
            raise UnreadableFile(f'{path}: give `{step}` a reason, as in {step} = "why"')
    return excuses
