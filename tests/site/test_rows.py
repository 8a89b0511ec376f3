import pytest

from derivations.site.typeset.rows import split_rows


def cells(latex, relations=()):
    return [(row.left, row.right, row.reason) for row in split_rows(latex, relations)]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (
            r"\begin{aligned} a &= b && \text{one} \\[2pt] &= c \\ \end{aligned} \label{x}",
            [("a", "= b", r"\text{one}"), ("", "= c", "")],
        ),
        (
            r"\begin{equation}\begin{split} a &= b \\ &\quad + c \end{split}\end{equation}",
            [("a", "= b", ""), ("", r"\quad + c", "")],
        ),
        (r"\begin{aligned} a &= b \end{aligned}.", [("a", "= b.", "")]),
        (
            r"\begin{align*} A &= \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} \end{align*}",
            [("A", r"= \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "")],
        ),
        (r"a &= \sum_{\substack{i \\ j}} b", [("a", r"= \sum_{\substack{i \\ j}} b", "")]),
        (
            r"a &= \left\{ b \right. && \text{c \& d}",
            [("a", r"= \left\{ b \right.", r"\text{c \& d}")],
        ),
        ("a &= b % not \\\\ a & row\n + 5\\%", [("a", r"= b + 5\%", "")]),
        (r"a &\leftarrow b \\ &= c\ ", [("a", r"\leftarrow b", ""), ("", r"= c\ ", "")]),
    ],
)
def test_rows_and_cells(latex, expected):
    assert cells(latex) == expected


def test_a_lone_row_is_cut_at_its_relation_unless_that_is_inside_a_group():
    assert cells("a + b = c", [6]) == [("a + b", "= c", "")]
    assert cells(r"\boxed{a = c}", [9]) == [("", r"\boxed{a = c}", "")]


def test_further_columns_of_math_are_left_whole():
    latex = r"\begin{aligned} a &= b & c &= d \end{aligned}"
    assert cells(latex) == [("", latex, "")]


def test_each_row_keeps_its_tag_and_label():
    rows = split_rows(r"\begin{align} a &= b \tag{3.1} \\ &= c \nonumber \label{x} \end{align}")
    assert [(row.right, row.tag, row.labels) for row in rows] == [
        ("= b", "3.1", ()),
        ("= c", "", ("x",)),
    ]
