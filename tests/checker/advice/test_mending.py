import pytest

from derivations import check_text
from derivations.checker.advice.mending import CONDITION, DEFINITION

GIVEN = r"""
!!! given
    $m, n \in \mathbb{N}$, $z \in \mathbb{R}$, $x, w \in \mathbb{R}^n$, $y \in \mathbb{R}^m$,
    $X \in \mathbb{R}^{m \times n}$, $i, j \in \{1, \dots, n\}$, $g(z) := \frac{1}{1 + e^{-z}}$

"""


def advice(latex):
    return check_text(f"{GIVEN}$${latex}$$").steps[-1].suggestion


@pytest.mark.parametrize(
    ("latex", "kind", "new"),
    [
        ("g'(z) = g(z) (1 + g(z))", "sign", "1 - g(z)"),
        (r"\frac{d}{dz} e^{-z} = e^{-z}", "sign", "-e^{-z}"),
        (r"1 - g(z) = \frac{1}{1 + e^{-z}}", "sign", "e^{z}"),
        (r"z^2 \le 0", "relation", r"\ge 0"),
        (r"\nabla_w \|w\|^2 = w", "factor", "2 w"),
        (r"\nabla_w w^T w = 4 w", "factor", "2 w"),
        (r"\frac{d}{dz} z^2 = \frac{1}{2} 2z", "factor", "2"),
        (r"\frac{d}{dz} \frac{z^3}{3} = z", "exponent", "z^2"),
        (r"g'(z) = \frac{e^{-z}}{(1 + e^{-z})^3}", "exponent", ")^2"),
        (r"\frac{\partial}{\partial w_j} w^T x = x_i", "index", "x_j"),
        (r"\sum_{k=2}^n w_k x_k = w^T x", "index", "k=1"),
        (r"\nabla_w y^T X w = X y", "transpose", "X^T y"),
    ],
)
def test_one_small_edit_is_found(latex, kind, new):
    text = advice(latex)
    assert text.startswith(f"check the {kind}")
    assert new in text.split("`")[1]


def test_the_step_after_a_wrong_line_points_at_that_line():
    assert "z + 2 z" in advice("3 z = z - 2 z = 2 z + z")


def test_an_edit_that_is_not_proved_is_not_offered():
    assert advice(r"g(z) = \sin z + z^5") == ""
    assert "check the" not in advice(r"\frac{z^2}{z} = -z")  # only conditional once edited


def test_a_condition_and_a_definition_are_told_how_to_be_marked():
    assert advice("X^T (X w - y) = 0") == CONDITION
    assert advice("X^T X w = X^T y") == CONDITION
    assert advice("z = w^T x").startswith(DEFINITION)


def test_no_edit_makes_one_side_a_copy_of_the_other():
    assert advice("X^T X w = X^T X x") in ("", CONDITION)
    assert "check the symbol" in advice("w^T x = w^T w + w^T (x - x)")
