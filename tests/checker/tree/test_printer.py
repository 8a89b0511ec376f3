"""What the printer writes is read back as the same tree, and what it cannot write it names."""

from dataclasses import dataclass

import pytest

from derivations.checker.tree import nodes as t
from derivations.checker.tree.functions import FUNCTIONS
from derivations.checker.tree.printer import to_latex
from derivations.checker.tree.sizes import is_whole
from tests.support import claim

GIVENS = [r"n \in \mathbb{N}", r"k \in \mathbb{Z}", r"x \in \mathbb{R}"]


def read(latex):
    return claim(GIVENS, f"0 + 0 = {latex}").statement.right


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_standard_function_is_read_back(name):
    applied = t.Apply(name, (read("n + 1"), read("k"))[: FUNCTIONS[name].arguments])
    assert t.unnamed(read(to_latex(applied))) == applied


def test_a_function_outside_the_table_is_no_node():
    with pytest.raises(AssertionError, match="zeta"):
        t.Apply("zeta", (t.ONE,))


def test_a_node_without_a_form_is_refused_by_name():
    @dataclass(frozen=True)
    class Novelty(t.Expr):
        pass

    with pytest.raises(TypeError, match="Novelty"):
        to_latex(t.Negate(Novelty()))


@pytest.mark.parametrize(
    ("whole", "not_whole"),
    [
        ("2^1", "2^{-1}"),
        ("2^{n - 1}", "2^{n - 2}"),
        ("k^n", "n^k"),
        ("|k|", "|x|"),
        ("n!", "n / 2"),
    ],
)
def test_what_is_whole_by_its_type(whole, not_whole):
    assert is_whole(read(whole))
    assert not is_whole(read(not_whole))
