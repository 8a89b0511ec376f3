"""What the workers are asked to do. Each job imports only the libraries that it needs."""

import pickle
from collections.abc import Sequence
from dataclasses import asdict
from importlib import import_module
from typing import Any

from derivations.checker.pages.model import Page, UnreadableFile
from derivations.checker.tasks import Task, tasks_of


def page(text: str, file: str) -> Page | UnreadableFile:
    from derivations.checker.pages.read import read_source

    try:
        return read_source(text, file)
    except UnreadableFile as error:
        return error


def tasks(page: Page, notation: Sequence[Page]) -> list[Task]:
    from derivations.checker.elaborate.reader import read_steps

    return tasks_of(page, read_steps(page, notation))


def import_checks() -> None:
    import_module("derivations.checker.prover.prove")
    import_module("derivations.checker.sampler.trial")


def trial(claim: bytes, thoroughly: bool = False) -> dict[str, Any]:
    from derivations.checker.sampler.trial import sample

    return asdict(sample(pickle.loads(claim), thoroughly))


def long_trial(claim: bytes) -> dict[str, Any]:
    """For a claim without a proof, whose verdict rests on the test alone."""
    return trial(claim, thoroughly=True)


def proof(claim: bytes, briefly: bool = False) -> dict[str, Any]:
    from derivations.checker.prover.prove import prove

    return asdict(prove(pickle.loads(claim), briefly))


def brief_proof(claim: bytes) -> dict[str, Any]:
    """For a claim with a counterexample, where a proof could only reveal a bug."""
    return proof(claim, briefly=True)
