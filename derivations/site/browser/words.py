"""The words of what runs in the browser. A language that has none of its own gets English."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from derivations.site.pages.words import words

FILES = {file.stem: file for file in sorted((Path(__file__).parent / "languages").glob("*.toml"))}
LANGUAGES = tuple(FILES)
_SHARED = ("block", "verdict", "meaning", "step")  # with the pages of the book


@cache
def script_words(language: str) -> dict[str, Any]:
    own = tomllib.loads(FILES.get(language[:2], FILES["en"]).read_text("utf-8"))
    own["built_in"] = {key: said[0] for key, said in words(language)["built_in"].items()}
    return own | {name: words(language)[name] for name in _SHARED}
