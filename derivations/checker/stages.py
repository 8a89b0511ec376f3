"""The jobs that an executor runs. Each imports its own stage, so that starting up stays light."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from derivations.checker.pages.model import Page

if TYPE_CHECKING:
    from derivations.checker.advice.advise import Place
    from derivations.checker.elaborate.steps import Step
    from derivations.checker.guesses import PendingQuestion
    from derivations.checker.pending import PendingStep


def page(text: str, file: str) -> Page:
    from derivations.checker.pages.read import read_source

    return read_source(text, file)


def steps(page: Page, notation: Sequence[Page]) -> list[PendingStep]:
    from derivations.checker.pending import pending_steps
    from derivations.checker.reading import read_steps

    return pending_steps(page, read_steps(page, notation))


def pages_and_steps(
    source: tuple[str, str], notation: Sequence[tuple[str, str]]
) -> tuple[list[Page], list[Step]]:
    """From texts, each with its file's name. The page itself comes last."""
    from derivations.checker.reading import read_steps

    pages = [page(*each) for each in (*notation, source)]
    return pages, read_steps(pages[-1], pages[:-1])


def import_deciders() -> None:
    import derivations.checker.prover.prove
    import derivations.checker.sampler.trial  # noqa: F401


def trial(claim: bytes, thoroughly: bool, example: bool) -> dict[str, Any]:
    from derivations.checker.sampler.trial import sample

    return asdict(sample(pickle.loads(claim), thoroughly, example))


def proof(claim: bytes, briefly: bool) -> dict[str, Any]:
    from derivations.checker.prover.prove import prove
    from derivations.checker.sampler.trial import fails_at_once

    return asdict(prove(pickle.loads(claim), briefly, fails=fails_at_once))


def special_case(unstated: bytes) -> str:
    from derivations.checker.special_cases import excuse

    return excuse(*pickle.loads(unstated))


def questions(page: Page, notation: Sequence[Page]) -> list[PendingQuestion]:
    from derivations.checker.infer.pending import pending_questions

    return pending_questions(page, notation)


def answer(question: bytes, without: Sequence[int]) -> dict[str, Any]:
    from derivations.checker.infer.answers import answer

    return asdict(answer(pickle.loads(question), without))


def edit(context: Sequence[Page], latex: str, reading: str, place: Place) -> str:
    from derivations.checker.advice.mending import advice_on

    return advice_on(context, latex, reading, place)


def hints(
    page: Page, notation: Sequence[Page], names: Sequence[str], guesses: Sequence[str] | None
) -> dict[str, tuple[str, int]]:
    from derivations.checker.advice import pasting

    found = pasting.hints(page, notation, names, guesses)
    return {name: (hint.text, hint.unlocks) for name, hint in found.items()}


def draft(pages: Sequence[Page], guesses: Sequence[str]) -> dict[str, str]:
    from derivations.checker.advice import drafting

    return drafting.draft(pages, (), guesses)
