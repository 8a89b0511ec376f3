"""Macros mean what TeX makes of them, and damage to a formula is named."""

import pytest

from derivations import check_text

GIVEN = "<!-- given: $a, b \\in \\mathbb{R}$ -->\n\n"


def last(text):
    return check_text(GIVEN + text).steps[-1]


@pytest.mark.parametrize(
    ("macros", "true", "false"),
    [
        (r"\def\c{2} \let\k\c \def\c{3}", r"a + a = \k a", r"a + a = \c a"),
        (r"\let\k=\le \let\le\ge", r"a^2 - 1 \k a^2", r"a^2 - 1 \le a^2"),
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq{a+b} = b^2 + a", r"\sq{a+b} = (b+a)^2"),
    ],
)
def test_a_macro_means_what_the_reader_sees(macros, true, false):
    assert last(f"${macros}$\n\nAlways $${true}$$").verdict == "proved"
    assert last(f"${macros}$\n\nAlways $${false}$$").verdict == "refuted"


@pytest.mark.parametrize(
    ("latex", "cause"),
    [(r"\\frac{a}{2} = a / 2", "doubled"), ("a &lt; a + 1", "HTML"), ("a \times b = ab", "eaten")],
)
@pytest.mark.parametrize("mark", ["$", "$$"])
def test_damage_is_named(latex, cause, mark):
    step = last(f"{mark}{latex}{mark}")
    assert step.verdict == "unchecked" and cause in step.message
