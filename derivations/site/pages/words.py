"""The words of the interface. A language that has none of its own gets English."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def words(language: str) -> dict[str, Any]:
    file = Path(__file__).parent / "languages" / f"{language[:2]}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.exists() else words("en")
