"""What a letter means at the place where it stands."""

import unicodedata

import pytest

from derivations.site.pages.symbols.names import meaning
from derivations.site.pages.symbols.tooltips import declarations, letters_of
from tests.browser.hosting import chapter_files

SETTING = r"""
!!! given
    Take the number of examples $m \in \mathbb{N}$, the dimension $d \in \mathbb{N}$,
    the design matrix $X \in \mathbb{R}^{m \times d}$, the point $x \in \mathbb{R}^d$,
    the labels $y^{(i)} \in \{0, 1\}$, one label $y \in \{0, 1\}$, the change $v \in \mathbb{R}^d$,
    and the scores $z, u \in \mathbb{R}$. Assume $\det(X^T X) \ne 0$ and, say, $z \ne 0$.
    Define the step $\Delta x := -x$, the renamed labels $y_i := y^{(i)}$ and the best point
    $x^* := 2x$. The cost is

    $$ c(a) := a^2 $$

    The loss is $J(a) := 2a$.

    Write the variance $\sigma^2 > 0$, a scale $c > 0$ and a share $0 < t < 1$.

!!! given "The sigmoid"

    $$ g(z) := \frac{1}{1 + e^{-z}} $$

!!! suppose

    !!! given
        Take the fitted weights $v \in \mathbb{R}^d$. Define the local matrix $P := X^T X$.

    Here $v + v$ is meant.
"""


def names(writer, formula):
    html = writer.name(formula.latex)
    found = letters_of(writer, formula, html)
    return [(unicodedata.normalize("NFKC", letter.text), said.name) for letter, said in found]


@pytest.mark.parametrize(
    ("latex", "letter", "expected"),
    [
        (r"(X^T X)^{-1}", "X", ["the design matrix"] * 2),
        (r"X^T", "T", ["the transpose: rows and columns exchanged"]),
        (r"y + y_k + y^{(2)}", "y", ["one label", "the renamed labels", "the labels"]),
        (r"\Delta x^T x", "x", ["the step", "the point"]),
        (r"\Delta x^T x", "Δ", ["the step"]),
        (r"x^* - x_1 - \hat{x}", "x", ["the best point", "the point"]),
        (r"z^*", "z", []),
        (r"z", "z", ["the scores"]),
        (r"u", "u", ["the scores"]),
        (r"c z", "c", ["a scale"]),
        (r"J(z)", "J", ["The loss"]),
        (r"\sigma^2 t", "σ", ["the variance"]),
        (r"\sigma^2 t", "t", ["a share"]),
        (r"g'(z)", "g", ["The sigmoid"]),
        (r"v", "v", ["the change"]),
        (r"P", "P", []),
        (r"a", "a", []),
        (r"y^{(i)}", "i", ["an index that numbers the labels"]),
        (r"\frac{d}{dz} g(z) + d", "d", ["the dimension"]),
        (r"\int_0^1 t \, dt + t", "t", [*["the variable of integration"] * 2, "a share"]),
        (
            r"\displaystyle \sum_{t=1}^m (t + t) + t",
            "t",
            [*["the index of the sum, which runs up to the number of examples"] * 3, "a share"],
        ),
        (r"\prod_{k} y_k", "k", ["the index of the product"] * 2),
        (r"\min_v v^T v", "v", ["the change"] * 3),
    ],
)
def test_a_letter_means_what_is_in_force_at_its_place(writer_of, latex, letter, expected):
    writer = writer_of(f"{SETTING}\nNow ${latex}$.\n")
    found = names(writer, writer.document.page.formulas[-1])
    assert [name for text, name in found if text == letter] == expected


def test_a_supposition_gives_a_letter_a_new_meaning(writer_of):
    writer = writer_of(SETTING)
    assert set(names(writer, writer.document.page.formulas[-1])) == {("v", "the fitted weights")}


def test_a_summary_keeps_the_meanings_of_what_it_repeats(writer_of):
    writer = writer_of(
        f"{SETTING}\n    $$ P v = X^T X v $$\n\n!!! summary\n    $Pv = X^T X v$, $P$"
    )
    repeated, alone = (dict(names(writer, f)) for f in writer.document.page.formulas[-2:])
    assert (repeated["v"], alone["P"]) == ("the fitted weights", "the local matrix")


@pytest.mark.parametrize(
    ("lead_in", "expected"),
    [
        ("Write the variance", "the variance"),
        (", by the step", "the step"),
        ("Now choose a step size", "a step size"),
        ("Then the loss of formula 3.27 becomes", "the loss of formula 3.27"),
        ("a set of weights", "a set of weights"),
        ("is", ""),
        ("，假设函数为", "假设函数"),
        ("再取步长", "步长"),
        ("设设计矩阵", "设计矩阵"),
        ("，设计矩阵", "设计矩阵"),
        ("设计数", "计数"),
        ("损失定义为", "损失"),
    ],
)
def test_a_name_is_a_noun_phrase(lead_in, expected):
    assert meaning(lead_in) == expected


@pytest.mark.parametrize("file", chapter_files("*.md"), ids=lambda file: file.name)
def test_every_symbol_of_a_chapter_has_a_name(writer_of, file):
    writer = writer_of(file.read_text("utf-8"), "zh" if ".zh" in file.suffixes else "en")
    meanings = declarations(writer).meanings
    assert meanings
    assert [(g.position().line, g.latex) for g, said in meanings if not said.name] == []
