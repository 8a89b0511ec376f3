"""The account of a step: its changes, its words, and the text that is copied."""

import re
import unicodedata

import pytest

from derivations.site.pages.evidence.changes import highlighted
from derivations.site.pages.words import words


def marks(html):
    found = re.findall(r'<mark class="dv-changed">(.*?)</mark>', html)
    return [unicodedata.normalize("NFKC", re.sub("<[^>]*>|\u2061", "", each)) for each in found]


@pytest.mark.parametrize(
    ("before", "after", "gone", "come"),
    [
        ("a + b + c", "a + 2d + c", ["b"], ["2d"]),
        ("a + b", "a + b", [], []),
        (r"\left(a + b\right) c", "(a + b) d", ["c"], ["d"]),
        (r"\frac{a + b + 1}{c}", r"\frac{a + b + 2}{c}", ["1"], ["2"]),
        (r"\log \prod_{i=1}^m x_i", r"\sum_{i=1}^m \log x_i", None, None),
        (r"X^T X v - X^T y", r"X^T X v", ["−XTy"], []),
        (r"(ab)(cd)", r"(pq)(rs)", ["ab)(cd"], ["pq)(rs"]),
        (r"x + 1", r"\mathbf{x} + 1", ["x"], ["x"]),
        (r"x_1 + y", r"x^1 + y", ["x1"], ["x1"]),
        (r"\pmatrix{1 & 2 \\ 3 & 4}", r"\pmatrix{1 & 2 \\ 3 & 5}", ["4"], ["5"]),
    ],
)
def test_only_what_changed_is_highlighted(typesetter, before, after, gone, come):
    lines = [typesetter.typeset(rf"\displaystyle {latex}").html for latex in (before, after)]
    old, new = highlighted(*lines)
    if gone is None:
        assert marks(old) and marks(new) and "x" not in "".join(marks(old) + marks(new))
    else:
        assert (marks(old), marks(new)) == (gone, come)
    assert [re.sub("</?mark[^>]*>", "", line) for line in (old, new)] == lines


def test_a_step_of_two_rows_is_copied_as_the_page_writes_it(writer_of):
    text = r"""$$
\begin{aligned}
(z+1)^2 &= (z+1)(z+1) && \text{a square} \\
&= \tfrac22 z^2 + \left( 2z \right) \\
&\quad + 1 && \text{expand}
\end{aligned}
$$"""
    first, second = writer_of(text).document.shown
    assert first.source == "(z+1)^2 = (z+1)(z+1)"
    assert second.source.split("\n") == [
        r"\begin{aligned}",
        r"& (z+1)(z+1) \\",
        r"&= \tfrac22 z^2 + \left( 2z \right) \\",
        r"&\quad + 1",
        r"\end{aligned}",
    ]


def test_both_languages_have_the_same_words():
    def shape(said):
        if isinstance(said, dict):
            return {key: shape(value) for key, value in said.items()}
        if isinstance(said, list):
            return list(map(shape, said))
        return sorted(re.findall(r"\{[a-z]{4,}\}|\$.*?\$", said))

    assert shape(words("en")) == shape(words("zh"))
