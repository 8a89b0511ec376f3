"""Random formulas that are well typed and defined everywhere, as LaTeX."""

import re

from hypothesis import strategies as st

GIVENS = [
    r"m, n \in \mathbb{N}",
    r"s, t \in \mathbb{R}",
    r"p \in (0, 1)",
    r"u, w \in \mathbb{R}^n",
    r"y \in \mathbb{R}^m",
    r"A \in \mathbb{R}^{n \times n}",
    r"X \in \mathbb{R}^{m \times n}",
]
LEAVES = {
    "S": ["s", "t", "p", "2", "n", r"\frac{1}{3}", "u_1", "w_n", r"\log p", r"p^{s}"],
    "V": ["u", "w", "X^T y"],
    "M": ["A", "A^T", "X^T X", "u w^T", "(X^T X + I)^{-1}"],
    "E": ["u_i", "w_i", "A_{ii}", "i", "s", "(A w)_i", r"(\sum_{j=1}^n A_{ij} u_j)", "w_1"],
}
_ARITHMETIC = [
    "(<> + <>)",
    "(<> - <>)",
    r"(<> \cdot <>)",
    "(-<>)",
    "(<>)^2",
    r"\frac{<>}{1 + (<>)^2}",
    r"\exp(\frac{<>}{9})",
    r"\log(2 + (<>)^2)",
    r"\sqrt{1 + (<>)^2}",
    r"\tanh(<>)",
    r"\sin(<>)",
    r"\cos(<>)",
    r"\arctan(<>)",
    r"\left|<>\right|",
]
# S is a scalar, V a vector, M a square matrix, and E a scalar that may hold the index i.
FORMS = {
    "S": [
        *(form.replace("<>", "<S>") for form in _ARITHMETIC),
        "((<V>)^T (<V>))",
        r"\|<V>\|^2",
        r"\operatorname{tr}(<M>)",
        r"(\sum_{i=1}^n <E>)",
        r"(\sum_{i=2}^n <E>)",
        r"(\prod_{i=1}^n (1 + (<E>)^2))",
    ],
    "V": ["(<V> + <V>)", "(<V> - <V>)", "((<S>) (<V>))", "((<M>) (<V>))", r"(<V> \odot <V>)"],
    "M": ["(<M> + <M>)", "((<M>) (<M>))", "(<M>)^T", "((<S>) (<M>))", "((<V>) (<V>)^T)"],
    "E": [form.replace("<>", "<E>") for form in _ARITHMETIC],
}

# R is a random number.
RANDOM_GIVENS = [r"s \in \mathbb{R}", r"U, W, Z \text{ random variables}"]
LEAVES["R"] = ["U", "W", "Z", "s U", r"\mathbb{E}[U \mid Z]", r"\mathbb{E}[W \mid U]"]
FORMS["R"] = ["(<R> + <R>)", r"(<R> \cdot <R>)", "(<R> - s)", r"\mathbb{E}[<R> \mid Z]"]
# Some hold for all random numbers <> and [], some for a few, and some for none.
MOMENT_CLAIMS = [
    r"\mathbb{E}[<> \cdot []] = \mathbb{E}[<>] \mathbb{E}[[]] + \operatorname{Cov}(<>, [])",
    r"\mathbb{E}[<> \cdot [] \mid Z] = <> \cdot \mathbb{E}[[] \mid Z]",
    r"\mathbb{E}[<> \cdot \mathbb{E}[[] \mid Z]] = \mathbb{E}[<> \cdot []]",
    r"\mathbb{E}[<> \cdot \mathbb{E}[[] \mid Z]] = \mathbb{E}[\mathbb{E}[<> \mid Z] \cdot []]",
    r"\mathbb{E}[\mathbb{E}[<> \mid U] \mid Z] = \mathbb{E}[<> \mid Z]",
    r"\operatorname{Var}(<> + []) = \operatorname{Var}(<>) + \operatorname{Var}([])",
    r"\operatorname{Var}(\mathbb{E}[<> \mid Z]) \ge \operatorname{Var}(<>)",
    r"\mathbb{E}[<> \cdot []] \le \mathbb{E}[<>^2]",
]


@st.composite
def formulas(draw, kind="S", depth=3):
    if not depth or not draw(st.integers(0, 4)):
        return f"({draw(st.sampled_from(LEAVES[kind]))})"
    form = draw(st.sampled_from(FORMS[kind]))
    return f"({re.sub('<(.)>', lambda hole: draw(formulas(hole[1], depth - 1)), form)})"


# Each holds for all scalars <> and [], and fails for most once its relation is turned round.
INEQUALITIES = [
    r"\left|<> + []\right| \le \left|<>\right| + \left|[]\right|",
    r"2 <> \cdot [] \le <>^2 + []^2",
    r"<> \le \max(<>, [])",
    r"<> + \sin([]) \le <> + 1",
    r"<> \cdot \cos([]) \le \left|<>\right|",
    r"1 + <> \le \exp(<>) + []^2",
    r"\log(1 + <>^2) \le <>^2 + \left|[]\right|",
]


@st.composite
def inequalities(draw):
    """One that is true by construction."""
    form = draw(st.sampled_from(INEQUALITIES))
    return form.replace("<>", draw(formulas(depth=1))).replace("[]", draw(formulas(depth=1)))


@st.composite
def moment_claims(draw):
    holes = {hole: draw(formulas("R", 1)) for hole in ("<>", "[]")}
    return re.sub(r"<>|\[]", lambda hole: holes[hole[0]], draw(st.sampled_from(MOMENT_CLAIMS)))


def comparisons():
    """True or false, as it happens."""
    relations = st.sampled_from(["<", r"\le", "=", r"\ge", ">", r"\ne"])
    return st.builds("{} {} {}".format, formulas(depth=2), relations, formulas(depth=1))


def derivatives():
    operators = [r"\frac{\partial}{\partial s}", r"\nabla_w", r"\nabla_A"]
    smooth = formulas().filter(lambda latex: r"\left|" not in latex)
    return st.builds("{} {}".format, st.sampled_from(operators), smooth)
