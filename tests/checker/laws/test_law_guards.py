"""What a table cannot say is refused, and what a page may assume raises no alarm."""

from fractions import Fraction

import pytest

from derivations.checker.check import PageCheck
from derivations.checker.pages.read import read_markdown
from derivations.checker.pending import pending_steps
from derivations.checker.reading import read_steps
from derivations.runtime.in_process import InProcess

LAW = r"<!-- given: $p(x, y) \text{ a joint distribution}$, $a \in \mathbb{R}$ -->" + "\n\n"
NAMED = r"<!-- given: $a \in \mathbb{R}$, $X \sim N(a, 1)$, $Y \sim N(0, 1)$ -->" + "\n\n"


def results(text):
    page = read_markdown(text)
    return PageCheck(InProcess(), page).decide(pending_steps(page, read_steps(page)))


@pytest.mark.parametrize(
    "text",
    [
        r"$$p(x, y \mid z) = p(x \mid z) p(y \mid z)$$",
        LAW + r"The two are independent, so $$p(x, y) = p(x) p(y)$$",
        LAW + r"The bound is tight at $$q(y) = p(y \mid x)$$",
        LAW + r"It is uniform, so $$H(X) = \log |\mathcal{X}|$$",
        LAW + r"$$p(x' \mid x) p(x) = p(x \mid x') p(x')$$",
        LAW + r"$$p(y = 1) + p(y = 0) = 1$$",
        LAW + r"$$p(x_1 \mid y) + p(x_2 \mid y) = 1$$",
        LAW + r"$$p(x_{1:t}) = p(x_t \mid x_{1:t-1}) p(x_{1:t-1})$$",
        LAW + r"$$\int_0^1 p(x) \, dx = 1$$",
        LAW + r"$$\int p(x + a) \, dx = 1$$",
        LAW + r"$$\frac{d}{da} p(x) = 0$$",
        LAW + r"$$\log p(D \mid y) = \sum_{i=1}^3 \log p(x^{(i)} \mid y)$$",
        LAW + r"Take $Y = g(X)$. $$H(Y \mid X) = 0$$",
        LAW + r"Take $A \subset B$. $$P(A) \le P(B)$$",
        NAMED + r"$$\frac{\partial}{\partial a} (a p(x)) = p(x)$$",
        NAMED + r"$$H(X \mid Y) \ge 0$$",
        NAMED + r"$$p(x, y) = p(x) p(y)$$",
        LAW + r"$$\sum_{i=1}^3 P(A_i) = 1$$",
        LAW + r"$$\sum_{x=0}^\infty p(x) = 1$$",
        LAW + r"$$\log \frac{p(x \mid y)}{p(x)} = 2 a$$",
        LAW + r"$$\mathbb{E}_{p(x)}[x] = 0$$",
        r"$$\sum_z p(z) \log p(z) = \sum_u p(u) \log p(u)$$",
        r"The probability $$P(A \cup B) = P(A) + P(B)$$ holds for disjoint events.",
    ],
)
def test_it_is_neither_green_nor_red(text):
    assert results(text)[-1].verdict == "unchecked"


@pytest.mark.parametrize(
    "claim",
    [
        "p(x) > 0",
        r"P(A \cap B) > 0",
        r"KL(p(x) \| p_\theta(x)) = 0",
        r"p_\theta(x) = p_{\theta'}(x)",
        r"p(x) = p(x')",
        r"p(x) = q(x)",
        r"\sum_x p(x) \sum_{x'} p(x')^2 = \sum_x p(x)^3",
    ],
)
def test_what_is_not_given_is_not_assumed(claim):
    step = results(f"{LAW}$${claim}$$")[-1]
    assert step.verdict in ("refuted", "unchecked")
    assert not step.proof.proved


def test_notes_without_givens_are_checked():
    text = r"$$p(z|x) = \frac{p(x|z) p(z)}{p(x)}$$ $$p(z|x) = \frac{p(x|z) p(x)}{p(z)}$$"
    assert [step.verdict for step in results(text)] == ["proved", "refuted"]


def test_a_law_that_the_page_defines_keeps_its_meaning():
    given = r"<!-- given: $x, y \in \mathbb{R}$, $p(y \mid x) := x y$ -->" + "\n\n"
    step = results(given + r"$$p(y \mid x) = y x$$")[-1]
    assert (step.verdict, step.theorems) == ("proved", ())


def test_a_proof_says_what_it_assumes():
    step = results(LAW + r"$$\sum_x p(x) = 1$$")[-1]
    assert step.uses == (r"x \in \{1, \dots, N_{x}\}", "p(x) > 0")
    assert (step.assumes, step.theorems) == ((r"\sum_{x} p(x) = 1",), ("finite-laws",))
    assert results(LAW + r"$$\int p(x) dx = 1$$")[-1].theorems == ("step-densities",)


def test_a_counterexample_is_a_table_of_fractions():
    found = results(LAW + r"$$p(x \mid y) = p(y \mid x)$$")[-1].counterexample
    table = {name: Fraction(value) for name, value in found.values.items() if name[0] == "p"}
    x, y = found.values["x"], found.values["y"]
    column = sum(value for name, value in table.items() if name.endswith(f"y = {y})"))
    assert sum(table.values()) == 1
    assert Fraction(found.left) == table[f"p(x = {x}, y = {y})"] / column
