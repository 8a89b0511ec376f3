import pytest

from derivations.checker.pages.read import read_markdown
from derivations.site.pages.symbols.names import meaning
from derivations.site.pages.values import value_html
from derivations.site.typeset.formulas import replace_formulas


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("a $x$ b $ y = 1 $.", "a <x> b <y = 1>."),
        ("$x$$y$", "<x><y>"),
        ("text\n$$\nx\n$$\nmore", "text\n<x>\nmore"),
        ("> $$\n> x\n> $$", "> <x>"),
        ("- item\n\n  $$\n  x\n  $$", "- item\n\n  <x>"),
        (r"\(x\) and \[y = 1\]", "<x> and <y = 1>"),
        ("```math\nx\n```\nafter", "<x>\nafter"),
        (r"\begin{align} x \end{align}", r"<\begin{align} x \end{align}>"),
        ("| $|x|$ | b |\n|---|---|", "| <|x|> | b |\n|---|---|"),
        ("`$x$` costs $5 or $6", "`$x$` costs $5 or $6"),
        ("---\na: b\n---\n权重 $x$。", "---\na: b\n---\n权重 <x>。"),
    ],
)
def test_a_formula_is_replaced_with_its_delimiters(markdown, expected):
    page = read_markdown(markdown)
    assert replace_formulas(markdown, page, lambda _, formula: f"<{formula.latex}>") == expected


@pytest.mark.parametrize(
    ("lead_in", "expected"),
    [
        ("We need two things: the weights", "the weights"),
        (", and an index", "an index"),
        ("The cost is", "The cost"),
        ("，以及权重", "权重"),
        ("", ""),
    ],
)
def test_a_symbols_meaning_is_the_clause_before_it(lead_in, expected):
    assert meaning(lead_in) == expected


def test_values_stay_text():
    assert value_html("[-1/2, 1e-3, <b>]") == "(−1/2, 1e-3, &lt;b&gt;)"
    assert "--columns:3" in value_html("[[1, 2, 3], [4, 5, <b>]]")
    assert "<b>" not in value_html("[[1, 2, 3], [4, 5, <b>]]")
