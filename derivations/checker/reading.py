"""A page's steps. Only a test can tell the reader that a definition restates the usual one."""

from collections.abc import Sequence
from functools import lru_cache

from derivations.checker.elaborate.reader import steps_of
from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Page
from derivations.checker.pages.scratch import claims_page, givens_page

_TYPES = (
    r" \in \mathbb{R}",
    r" \in \mathbb{R}^{#}",
    r" \in \mathbb{R}^{# \times #}",
    r" \text{ random variables}",
)


def read_steps(page: Page, notation: Sequence[Page] = ()) -> list[Step]:
    """The givens of the `notation` pages hold before the page's own."""
    return steps_of(page, notation, is_restatement)


@lru_cache(256)
def is_restatement(equation: str, operands: tuple[str, ...], size: str) -> bool:
    """Whether it holds for some type of its operands, and for each under which it can be read."""
    from derivations.checker.sampler.trial import sample

    claims = []
    for kind in _TYPES:
        declared = ", ".join(operands) + kind.replace("#", size)
        steps = steps_of(claims_page([equation]), [givens_page([declared])], lambda *_: False)
        claims += [step.claim for step in steps if step.claim]
    return bool(claims) and all(sample(each, example=False).outcome == "holds" for each in claims)
