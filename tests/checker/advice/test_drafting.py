import pytest

from derivations.checker.advice.drafting import draft
from derivations.checker.advice.pasting import hints
from derivations.checker.advice.starter import notation_file
from derivations.checker.pages.read import read_markdown
from derivations.checker.reading import read_steps


@pytest.mark.parametrize(
    ("latex", "declarations"),
    [
        (r"(a + b)^2 = a^2 + 2ab + b^2", ["a in R", "b in R"]),
        (r"\operatorname{tr}(A B^T) = \operatorname{tr}(B^T A)", [r"A in R^{m \times n}"]),
        (r"2 x_{t+1} - x_t = x_{t+1} + x_{t+1} - x_t", ["x_t in R", "t in N"]),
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
        (r"2 D_{ij} = D_{ij} + D_{ij}", "D_{i j}", r"$D_{i j} \in \mathbb{R}$"),
        (r"p(x) > 0$$ and $$2 p(x) = p(x) + p(x)", "p", r"$p : \mathbb{R} \to \mathbb{R}$"),
    ],
)
def test_a_hint_suits_the_kind_of_name(latex, name, hint):
    assert hint in hints(read_markdown(f"$${latex}$$"), ())[name].text


@pytest.mark.parametrize(
    ("prose", "declarations"),
    [
        (
            r"Take $X \in \mathbb{R}^{N \times d}$.",
            [r"X \in \mathbb{R}^{N \times d}", r"w \in \mathbb{R}^d", r"y \in \mathbb{R}^N"],
        ),
        (r"Take $X \in \mathbb{R}^{3 \times (d + 1)}$.", [r"w \in \mathbb{R}^{d + 1}"]),
        (r"Here $X$ is symmetric.", [r"X \in \mathbb{R}^{n \times n}, X = X^T"]),
        (r"设 $X$ 为正定矩阵。", [r"X \in \mathbb{R}^{n \times n}, X \succ 0"]),
        (r"Take $c \in (0, 1)$.", [r"c \in (0, 1)"]),
    ],
)
def test_what_the_prose_states_comes_out_as_stated(prose, declarations):
    page = read_markdown(f"{prose}\n\n$$c y^T X w = c w^T X^T y$$")
    drafted = draft([page])
    assert set(declarations) <= set(drafted.values())
    assert read_steps(page, [read_markdown(notation_file(drafted))])[-1].claim


def test_a_name_with_two_shapes_is_left_out_and_refutes_nothing():
    steps = [r"u^T u = \|u\|^2", "2 u u = u u + u u", "2 a = a + a"]
    page = read_markdown("".join(f"# Part\n\n$${step}$$\n\n" for step in steps))
    drafted = draft([page])
    assert list(drafted) == ["a"]
    steps = read_steps(page, [read_markdown(notation_file(drafted))])
    assert [step.problem and step.problem.kind for step in steps] == ["undeclared"] * 2 + [None]


@pytest.mark.parametrize(
    ("formulas", "givens"),
    [
        (["2 f(1) = 2", "f(x) = x^2"], ["f(x) := x^2"]),
        (["2 f(1) = 2", "f(x) = x^2", "f(x) := x^3"], []),
        ([r"\sum_{j=1}^2 Q_j = 3", "Q_1 = 1", "Q_2 = 2"], []),
    ],
)
def test_what_the_page_defines_later_is_never_declared_free(formulas, givens):
    page = read_markdown("\n\nAnd\n\n".join(f"$${latex}$$" for latex in formulas))
    assert list(draft([page]).values()) == givens


def test_a_definition_to_fill_in_is_no_finding_of_the_file():
    text = notation_file({r"\mathbf{E}_x": "", "a": "a > 0"})
    page = read_markdown(text)
    assert r"$\mathbf{E}_x(x) := \dots$" in text
    assert not page.flaws and [each.latex for each in page.formulas] == ["a > 0"]
