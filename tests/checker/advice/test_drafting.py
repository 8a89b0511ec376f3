import pytest

from derivations.checker.advice.drafting import draft
from derivations.checker.advice.pasting import hints
from derivations.checker.advice.starter import notation_file
from derivations.checker.elaborate.reader import read_steps
from derivations.checker.pages.read import read_markdown


@pytest.mark.parametrize(
    ("latex", "declarations"),
    [
        (r"(a + b)^2 = a^2 + 2ab + b^2", ["a in R", "b in R"]),
        (r"\log \sigma^2 = 2 \log \sigma", [r"\sigma > 0"]),
        (r"\sum_{i=1}^m (x_i - c) = \sum_{i=1}^m x_i - m c", ["m in N", "x_i in R"]),
        (r"\sum_{k=1}^n w_k x_k = w^T x", ["w in R^n", "x in R^n"]),
        (
            r"\nabla_\theta \|X \theta - y\|^2 = 2 X^T (X \theta - y)",
            [r"X in R^{m \times n}", r"\theta in R^n", "y in R^m"],
        ),
        (
            r"\frac{\partial}{\partial \theta_j} \sum_{i=1}^m \theta^T x^{(i)} y^{(i)}"
            r" = \sum_{i=1}^m x_j^{(i)} y^{(i)}",
            ["x^{(i)} in R^n", "y^{(i)} in R", r"j in \{1, \dots, n\}"],
        ),
        (
            r"\sum_{i=1}^N \mathbf{w}^\top \mathbf{x}_i = \mathbf{w}^\top \sum_{i=1}^N "
            r"\mathbf{x}_i",
            [r"\mathbf{x}_i in R^n", "N in N"],
        ),
        (r"(A^{-1})^T A^T u = u", [r"A in R^{n \times n}", "u in R^n"]),
        (
            r"\ln (p^y (1-p)^{1-y}) = y \ln p + (1 - y) \ln (1 - p)",
            ["p in (0, 1)", r"y in \{0, 1\}"],
        ),
        (r"\frac{d}{dx} f(x)^2 = 2 f(x) f'(x)", [r"f : \mathbb{R} \to \mathbb{R}"]),
    ],
)
def test_the_draft_makes_the_page_readable(latex, declarations):
    page = read_markdown(f"$${latex}$$")
    drafted = draft([page])
    short = [
        text.replace(r"\in \mathbb{R}", "in R").replace(r"\in \mathbb{N}", "in N")
        for text in drafted.values()
    ]
    assert set(declarations) <= {text.replace(r"\in", "in") for text in short}
    (step,) = read_steps(page, [read_markdown(notation_file(drafted))])
    assert step.claim, step.problem


@pytest.mark.parametrize(
    ("latex", "name", "hint"),
    [
        (r"2 \mathbb{E}[x] = \mathbb{E}[2 x]", r"\mathbb{E}", "say what is random"),
        (r"2 (3)^+ = 6", "+", "write out what it stands for"),
        (r"2 \Psi(x + 1) = 2 x \Psi(x)", r"\Psi", r"$\Psi(x) := \dots$"),
        (r"2 \Gamma = \Gamma + \Gamma", r"\Gamma", r"$\Gamma \in \mathbb{R}$"),
        (r"2 D_{KL} = D_{KL} + D_{KL}", "D_{K L}", r"$D_{K L} \in \mathbb{R}$"),
        (r"2 D_{ij} = D_{ij} + D_{ij}", "D_{i j}", r"$D \in \mathbb{R}^{m \times n}$"),
        (r"p(x) > 0$$ and $$2 p(x) = p(x) + p(x)", "p", r"$p : \mathbb{R} \to \mathbb{R}$"),
    ],
)
def test_a_hint_suits_the_kind_of_name(latex, name, hint):
    assert hint in hints(read_markdown(f"$${latex}$$"), ())[name].text
