"""Pages that declare nothing. Each true page has a twin with one slip, which is never confirmed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations import check_text

CONFIRMED = {"proved", "tested", "conditional"}


def steps(text, **options):
    return [step for step in check_text(text, **options).steps if step.verdict != "skipped"]


def last(text, **options):
    return steps(text, **options)[-1]


# The page, with … where the right and the wrong ending go, and whether the wrong one is refuted.
TWINS = {
    "numbers": (r"$$(a + b)^2 - c = a^2 + … + b^2 - c$$", "2ab", "ab", True),
    "bold letters": (
        r"$$\frac{\partial}{\partial \mathbf{w}} \|\mathbf{X}\mathbf{w} - \mathbf{y}\|^2 = …$$",
        r"2\mathbf{X}^T(\mathbf{X}\mathbf{w} - \mathbf{y})",
        r"\mathbf{X}^T(\mathbf{X}\mathbf{w} - \mathbf{y})",
        True,
    ),
    "arrays by their use": (r"$$\nabla_w (w^T A w) = …$$", "(A + A^T) w", "(A - A^T) w", True),
    "a missing transpose": (
        r"$$(\mathbf{A}\mathbf{x})^T \mathbf{y} = … \mathbf{A}^T \mathbf{y}$$",
        r"\mathbf{x}^T",
        r"\mathbf{x}",
        True,
    ),
    "symmetric in English": (
        r"Here $S$ is a symmetric matrix." + "\n\n" + r"$$\nabla_x (x^T S x) = …$$",
        "2 S x",
        "3 S x",
        True,
    ),
    "symmetric in Chinese": (
        "其中 $S$ 为对称矩阵。\n\n" + r"$$\nabla_x (x^T S x) = …$$",
        "2 S x",
        "3 S x",
        True,
    ),
    "a range in the prose": (
        r"Each label $y \in \{0, 1\}$." + "\n\n" + r"$$u y^2 + v = …$$",
        "u y + v",
        "u y - v",
        True,
    ),
    "labels and words": (r"$$S_b (E_{in} + LL(D)) = S_b E_{in} … S_b LL(D)$$", "+", "-", True),
    "a raised index": (
        r"$$\frac{\partial}{\partial y_j^k} \sum_{j=1}^l (y_j^k - t_j^k)^2 = …$$",
        "2 (y_j^k - t_j^k)",
        "2 (y_j^k + t_j^k)",
        True,
    ),
    "entries of a vector": (
        r"$$\mathbf{w}^T \mathbf{x} + b = \sum_{i=1}^n w_i x_i …$$",
        "+ b",
        "- b",
        False,
    ),
    "dots": (r"$$(1 - c)(1 + c + \dots + c^n) = …$$", "1 - c^{n+1}", "1 + c^{n+1}", True),
    "a sum over a set": (
        r"$$\sum_{x \in B} (x - m)^2 = \sum_{x \in B} x^2 … 2m \sum_{x \in B} x + |B| m^2$$",
        "-",
        "+",
        False,
    ),
    "a bare gradient": (
        r"Let $f(\mathbf{x}) = \mathbf{a}^T \mathbf{x} + \mathbf{x}^T \mathbf{x}$."
        "\n\n" + r"$$\nabla f(\mathbf{x}) = …$$",
        r"\mathbf{a} + 2\mathbf{x}",
        r"\mathbf{a} + \mathbf{x}",
        True,
    ),
    "an unknown function": (
        r"$$\frac{d}{dx} f(ax + b) = …$$",
        "a f'(ax + b)",
        "a f'(ax - b)",
        True,
    ),
    "means": (
        r"$$\mathrm{E}[(X - c)^2] = \mathrm{E}[X^2] … 2c\,\mathrm{E}[X] + c^2$$",
        "-",
        "+",
        True,
    ),
    "a mean is not multiplicative": (
        r"$$\mathrm{Cov}(X, Y) + \mathrm{E}[X] \mathrm{E}[Y] = …$$",
        r"\mathrm{E}[XY]",
        r"\mathrm{E}[X] \mathrm{E}[Y]",
        False,
    ),
    "an integral over a space": (
        r"$$\int_{\Omega} c (f(x) + g(x)) dx = c \int_{\Omega} f(x) dx … c \int_{\Omega} g(x) dx$$",
        "+",
        "-",
        False,
    ),
    "an optimum": (
        r"$$\arg\min_w \sum_{i=1}^m (y_i - w x_i)^2 = \arg\min_w \sum_{i=1}^m (…)^2$$",
        "w x_i - y_i",
        "w x_i + y_i",
        False,
    ),
    "the sense of an optimum": (
        r"$$\arg\max_w \log \frac{e^{-(y - w)^2}}{c} = \arg…_w (y - w)^2$$",
        r"\min",
        r"\max",
        True,
    ),
    "an optimum's value": (r"$$…\min_w -w^T A w = …\max_w w^T A w$$", r"\arg", "", True),
    "a sum's bounds": (
        r"$$\sum_{i=1}^m (a_i + 1) b_i = \sum_{i=1}^m a_i b_i + \sum_{i=1}^… b_i$$",
        "m",
        "n",
        True,
    ),
    "a name that stands nowhere else": (
        "With counts $N_H$ and $N_T$,\n\n$$t^{N_H} t^{N_T} u = u t^{N_H + …}$$",
        "N_T",
        "H_T",
        True,
    ),
    "a derivative at a point": (
        "$$g(x) = a x^2 + b x$$\n\n" + r"$$\frac{dg}{dx}(x) = …$$",
        "2ax + b",
        "2ax - b",
        True,
    ),
    "δ for ∂": (
        r"$$\frac{\delta (y - m)^2}{\delta m} = … (y - m)$$",
        "-2",
        "2",
        True,
    ),
    "a bold face forgotten": (
        r"$$f(\mathbf{x}) + \mathbf{a}^T \mathbf{x} = f(x) … \mathbf{x}^T \mathbf{a}$$",
        "+",
        "-",
        False,
    ),
    "a bar for a mean": (
        r"$$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 … n \bar x^2$$",
        "-",
        "+",
        True,
    ),
    "a definition above": (
        r"$$L(w) = \sum_{i=1}^m (y_i - w x_i)^2$$" + "\n\nso\n\n"
        r"$$\frac{\partial L}{\partial w} = … \sum_{i=1}^m (y_i - w x_i) x_i$$",
        "-2",
        "2",
        True,
    ),
    "a definition below": (
        r"$$(u + v)^2 - (u - v)^2 = …$$" + "\n\nwhere $s = uv$.",
        "4s",
        "2s",
        True,
    ),
    "a result restated": (
        r"$$h(x) = a x^2 + 2 a b x$$" + "\n\nHence\n\n" + r"$$h(x) = a (x … b)^2 - a b^2$$",
        "+",
        "-",
        True,
    ),
    "an equation rearranged": (
        "Set\n\n$$a w - b + c w = 0$$\n\n$$(a + c) w = …$$",
        "b",
        "-b",
        False,
    ),
    "an equation solved": (
        "Set\n\n" + r"$$a w - b + c w = 0$$" + "\n\n" + r"$$w = …$$",
        r"\frac{b}{a + c}",
        r"\frac{b}{a - c}",
        False,
    ),
    "an index that nothing binds": (
        r"$$\sum_{j=1}^n (a_j + b_j) = \sum_{j=1}^n a_j + \sum_{j=1}^n …$$",
        "b_j",
        "b_i",
        True,
    ),
    "a sum that leaves one out": (
        r"$$\sum_{k \ne j} (a_k + b_k) = \sum_{k \ne j} a_k + \sum_{… \ne j} b_k$$",
        "k",
        "z",
        True,
    ),
    "a name for the one that is missing": (
        r"$$(y - m)^2 + 2 m y = m^2 + …^2$$",
        "y",
        "x",
        True,
    ),
    "a determinant": (
        r"$$\frac{\partial |\mathbf{A}|}{\partial \mathbf{A}} = |\mathbf{A}| …$$",
        r"(\mathbf{A}^{-1})^T",
        r"\mathbf{A}^{-1}",
        False,
    ),
    "two slips in plain algebra": (
        r"$$(p + q)(p - r)(q + r) = (p^2 - pr + pq - qr)(…)$$",
        "q + r",
        "r - q - p",
        True,
    ),
}


def page(name, is_right):
    text, right, wrong, _ = TWINS[name]
    return text.replace("…", right if is_right else wrong) + "\n"


def claim(text):
    """The last displayed step."""
    line = max(at for at, each in enumerate(text.split("\n"), 1) if each.startswith("$$"))
    return [step for step in check_text(text).steps if step.line == line][-1]


@pytest.mark.parametrize("name", TWINS)
def test_a_true_step_holds_under_a_guess_and_is_never_green(name):
    step = claim(page(name, True))
    assert (step.verdict, step.severity, step.is_guessed) == ("conditional", "warning", True)


@pytest.mark.parametrize("name", TWINS)
def test_its_wrong_twin_is_not_confirmed(name):
    step = claim(page(name, False))
    assert step.verdict == "refuted" if TWINS[name][3] else step.verdict not in CONFIRMED


def test_the_guesses_are_named():
    step = last(page("symmetric in English", True))
    assert set(step.assumes) == {r"S \text{ symmetric}", r"x \text{ a vector}"}
    assert all(f"${guess}$" in step.message for guess in step.assumes)


def test_a_contradiction_names_both_places_a_counterexample_and_a_repair():
    step = last(page("a result restated", False))
    assert (step.line, step.counterexample is not None) == (5, True)
    assert "contradicts line 1" in step.message
    assert "`x + b` in place of `x - b`" in step.suggestion


def test_a_theorem_is_compared_with_the_definition_in_its_proof():
    theorem = "$$D = s^2 … t^2$$\n\nThe gap is defined as\n\n$$D = (s - t)(s + t)$$\n"
    verdicts = [check_text(theorem.replace("…", sign)).steps[0].verdict for sign in "-+"]
    assert verdicts == ["conditional", "refuted"]


def test_nothing_is_confirmed_by_a_line_that_is_wrong():
    text = page("a result restated", False) + "\nso\n\n$$h'(x) = 2a(x - b)$$\n"
    assert last(text).verdict == "refuted"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [("which is wrong.", "unchecked"), ("这是错的。", "unchecked"), ("as usual.", "refuted")],
)
def test_a_line_that_the_page_itself_rejects_is_no_finding(words, verdict):
    text = "One writes\n\n" + r"$$\frac{d}{dx} e^{2x} = e^{2x},$$" + f"\n\n{words}\n"
    assert last(text).verdict == verdict


def test_an_example_in_a_sentence_confirms_nothing_under_another_heading():
    example = "For instance, the function $f(x) = |x| + 1$ has a corner.\n\n"
    step = r"$$f''(x) = \lim_{h \to 0} \frac{f(x + h) + f(x - h) - 2f(x)}{…}$$"
    text = f"# Corners\n\n{example}# Differences\n\n{step}\n"
    assert last(text.replace("…", "h")).verdict not in CONFIRMED
    assert last(text.replace("…", "h^2")).verdict != "refuted"


def test_one_wrong_line_is_reported_once():
    text = r"$$(a + b)^2 + c = a^2 - 2ab + b^2 + c = c + b^2 + 2ab + a^2$$"
    assert [step.verdict for step in steps(text)] == ["refuted", "unchecked"]


def test_a_formula_that_cannot_be_read_blocks_nothing_else():
    text = r"$$w = \left( c_1 ; \oint \right.$$" + "\n\n" + r"$$(w + 1)^2 = w^2 + 2w + 1$$"
    assert [step.verdict for step in steps(text)] == ["unchecked", "conditional"]


def test_a_declaration_holds_under_its_own_heading():
    step = "$$a b - b a + a = a$$\n"
    declared = r"Take $a, b \in \mathbb{R}^{n \times n}$." + "\n\n"
    numbers = r"Take $a, b \in \mathbb{R}$." + "\n\n"
    text = f"# One\n\n{declared}{step}\n# Two\n\n{numbers}{step}"
    assert [each.verdict in CONFIRMED for each in steps(text)] == [False, True]


def test_a_notation_file_outranks_the_page():
    text = r"Take $a, b \in \mathbb{R}$." + "\n\n$$c (a b - b a) + a = a$$\n"
    notation = r"<!-- given: $a, b \in \mathbb{R}^{n \times n}$ -->"
    assert last(text).verdict == "conditional"
    assert last(text, notation=notation).verdict not in CONFIRMED


def test_a_page_with_a_given_is_not_guessed_at():
    step = last("<!-- given: $a > 0$ -->\n\n$$(a + b)^2 = a^2 + 2ab + b^2$$\n")
    assert (step.verdict, step.undeclared) == ("unchecked", "b")


@pytest.mark.parametrize(
    "text",
    [
        r"$$\int_0^1 P(X \le x) dx = P(X \le x)$$",
        r"$$\int_0^1 \frac{du}{dx} dx = \frac{du}{dx}$$",
        r"$$X^T H H X = X^T H X$$",
        r"$$\nabla_x (x^T A x) = 2 A x$$",
        r"$$\bar y - b \bar x + c = c - b \bar x$$",
        r"Solve $$x^2 + 3x + 2 = x^2 - 3x + 2$$",
        r"If $a < 1$, then $$\lim_{x \to 0} x^{a - 1} + b = \infty$$",
        "$$f(x) = x^2 + b$$\n\nNow consider\n\n$$f(x) = 2 x^2 + b$$",
        r"$$\theta_j := \theta_j + \alpha (y - h) x_j$$",
        r"$$\frac{dE}{dw} = \frac{dE}{dy} \frac{dy}{dv}$$",
    ],
)
def test_what_may_rest_on_more_than_was_read_is_neither_refuted_nor_confirmed(text):
    assert {step.verdict for step in steps(text)} <= {"unchecked"}


@pytest.mark.parametrize(
    "said",
    [
        r"The variance is $$D(X) = \frac{(b - a)^2}{6}$$",
        r"We have $\Gamma(n) = n!$.",
        r"If they are independent, then $\operatorname{Var}(X - Y) = \operatorname{Var}(X) - 1$.",
        r"So $P(X > 1) = 2 p$.",
    ],
)
def test_what_has_a_meaning_already_is_not_taken_for_a_definition(said):
    assert check_text("$$1 + 1 = 2$$\n").exit_code == 0
    assert check_text(f"$$1 + 1 = 2$$\n\n{said}\n").exit_code != 0


def test_a_true_remark_costs_a_page_nothing():
    assert check_text("$$1 + 1 = 2$$\n\nWe have $\\Gamma(n + 1) = n!$.\n").exit_code == 0


def test_a_pile_of_definitions_that_cannot_be_read_is_refused_by_name():
    pile = "".join(f"$$x = (x_1; x_2; \\dots; x_{size})$$\n\n" for size in "dmnpqr")
    assert not any("too long" in step.message for step in steps(pile + "$$2x = x + x$$\n"))


NAMES = st.sampled_from(["a", "b", r"\beta_0", "x_{max}", "f(u)", "LL(D)", r"\hat y"])


@settings(max_examples=15, deadline=None)
@given(st.lists(NAMES, min_size=3, max_size=3, unique=True), st.integers(-3, 3))
def test_a_planted_term_is_never_confirmed(names, planted):
    a, b, c = (f"({name})" for name in names)
    text = rf"$${a} \cdot ({b} + {c}) = {a} \cdot {b} + {a} \cdot {c} + ({planted}) \cdot {c}$$"
    assert (last(text).verdict == "conditional") == (planted == 0)


@pytest.mark.parametrize(
    ("root", "exponent", "verdict"),
    [
        (r"2\pi\sigma^2", r"\frac{(x - \mu)^2}{2\sigma^2}", "skipped"),
        (r"2\pi\sigma", r"\frac{(x - \mu)^2}{2\sigma^2}", "refuted"),
        (r"2\pi\sigma_k", r"\frac12 \left(\frac{x - \mu}{\sigma_k}\right)^2", "refuted"),
        (r"2\pi t", r"x^2 / 2t", "skipped"),
        (r"2\pi t^2", r"x^2 / 2t", "refuted"),
        (r"2\pi t^3", r"x^2 / 2t", "skipped"),  # the time of a first passage
    ],
)
def test_a_normal_density_has_one_variance(root, exponent, verdict):
    for exponential in (rf"e^{{-{exponent}}}", rf"\exp\left(-{exponent}\right)"):
        [step] = check_text(rf"$$f(x) = \frac{{1}}{{\sqrt{{{root}}}}} {exponential}$$").steps
        assert step.verdict == verdict


def test_notation_that_the_page_redefines_is_not_refuted_under_a_guess():
    line = r"$$\|\mathbf{x}\|^2 + c = \mathbf{x}^T \mathbf{x} - c$$"
    assert last(line).verdict == "refuted"
    assert last(r"Let $\|\cdot\|$ be any norm." + f"\n\n{line}").verdict == "unchecked"
