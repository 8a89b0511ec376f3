"""Judging a typed line, from the data that `site/practice/publish.py` published for its page."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from derivations.checker.evidence import restore
from derivations.checker.pages.read import read_source
from derivations.practice import judge as judging
from derivations.practice.scratch import Scratch
from derivations.practice.tasks import Derivation

_read = lru_cache(maxsize=8)(read_source)


def judge(
    sources: Sequence[Sequence[str]],
    derivation: dict[str, Any],
    task: dict[str, Any],
    typed: str,
    own: Sequence[str] = (),
) -> dict[str, Any]:
    """`sources` holds the text and the name of each notation file, and last of the page."""
    scratch = _scratch(json.dumps([sources, derivation]))
    answer = judging.judge(scratch, judging.Task(**task), typed, own)
    return asdict(answer) | {"outcome": answer.outcome}


@lru_cache(maxsize=4)
def _scratch(key: str) -> Scratch:
    """It remembers what it has decided, so a second try at a step is quicker."""
    sources, derivation = json.loads(key)
    *notation, page = (_read(*source) for source in sources)
    return Scratch(page, notation, restore(Derivation, derivation))
