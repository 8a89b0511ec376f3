"""What a `theorem` block says of its own proof."""

import pytest

from derivations import check_text
from derivations.gate.report import CheckedStep, PageReport
from derivations.site.pages.documents import load
from derivations.site.pages.theorems import theorems


@pytest.mark.parametrize(
    ("formula", "standing"),
    [(r"(u + 1)^2 = u^2 + 2u + 1", "proved"), (r"\log u \le u - 1", "built_in")],
)
def test_a_theorem_that_the_prover_takes_as_known_is_not_called_proved(formula, standing):
    text = f"!!! given\n    Take $u > 0$.\n\n!!! theorem\n\n    $$ {formula} \\label{{fact}} $$\n"
    report = PageReport("page.md", None, tuple(map(CheckedStep, check_text(text).steps)), ())
    [theorem] = theorems(load("page.md", "page/", text, report, ()))
    assert theorem.standing == standing
