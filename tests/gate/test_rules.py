import pytest

from derivations.checker.evidence import StepResult
from derivations.checker.pages.read import read_markdown
from derivations.checker.reading import read_steps
from derivations.gate import rules, translations
from derivations.gate.outlining import outline_of

PAGE = r"""
!!! given
    Take $a, b \in \mathbb{R}$ with $b > 0$, and $s := a + b$.

$$ (a + b)^2 = (a + b)(a + b) = a^2 + 2ab + b^2 > a^2 + 2ab \label{square} $$

$$ a + b = 0 \iff a = -b \implies a^2 = b^2 \label{solve} $$

$$ a \approx b $$

!!! pitfall

    $$ a + a = a \label{slip} $$
"""


def outline(text, file="page.md"):
    page = read_markdown(text, file)
    return outline_of(page, read_steps(page), True)


def summary(latex):
    return outline(f"{PAGE}\n!!! summary\n    So ${latex}$.\n")


@pytest.mark.parametrize(
    ("latex", "anchor"),
    [
        (r"(a+b)^2 = \left(a+b\right) (a+b)", "square-1"),
        (r"(a+b)^2 = a^2 + 2ab + b^2", "square"),
        (r"a^2 + 2ab + b^2 = (a+b)^2", "square"),
        (r"(a+b)^2 > a^2 + 2ab", "square"),
        (r"a + b = 0 \iff a = -b", "solve-1"),
        (r"a + b = 0 \implies a^2 = b^2", "solve"),
        (r"s = a + b", ""),
        (r"b > 0", ""),
    ],
)
def test_a_summary_may_repeat(latex, anchor):
    found = summary(latex)
    assert found.failures == ()
    assert [each.anchor for each in found.restatements] == [anchor]


@pytest.mark.parametrize("block", ["suppose", "exercise"])
def test_a_summary_repeats_the_general_case_rather_than_an_example_before_it(block):
    example = f"!!! {block}\n\n    $$ (a + b)^2 = (a + b)(a + b) \\label{{example}} $$\n\n$$"
    page = PAGE.replace("$$", example, 1) + "\n!!! summary\n    So $(a + b)^2 = (a + b)(a + b)$.\n"
    assert [each.anchor for each in outline(page).restatements] == ["square-1"]


@pytest.mark.parametrize(
    "latex",
    [
        r"(a+b)^2 = a^2 + b^2",
        r"(a+b)^2 = a^2 + 2ab",
        r"(a+b)^2 < a^2 + 2ab",
        r"a + b = 0 \iff a^2 = b^2",
        r"a^2 = b^2 \implies a + b = 0",
        r"a = -b",
        r"a = b",
        r"a + a = a",
        r"s := a - b",
    ],
)
def test_a_summary_may_not_claim(latex):
    assert ["repeats no" in failure.message for failure in summary(latex).failures] == [True]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Take", "取", True),
        (r"a \approx b", r"a\approx{b}", True),
        ("Take", "Take $b > 0$ and", True),
        ("b > 0", r"b \ge 0", False),
        ("Take", "Take $a$ and", False),
        ("!!! pitfall", "!!! given", False),
        ("{square}", "{squares}", False),
    ],
)
def test_a_translation_has_the_same_formulas_in_the_same_blocks(old, new, same):
    translation = outline(PAGE.replace(old, new), "page.zh.md")
    assert (not list(translations.differences(outline(PAGE), translation))) == same


@pytest.mark.parametrize(
    ("excuses", "passes"),
    [(None, True), ({"hard-1": "why"}, True), ({}, False), ({"hard-2": "why"}, False)],
)
def test_a_tested_step_needs_its_reason(excuses, passes):
    result = StepResult("hard-1", "page.md", 1, 1, "a = a", "step", "tested", "hard")
    assert (not rules.checked(result, {}, {}, excuses).failures) == passes
