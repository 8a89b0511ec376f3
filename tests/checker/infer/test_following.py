"""Steps that rest on an earlier line: by an arrow, by a reference, or by standing below it."""

import pytest

from derivations import check_text
from tests.checker.infer.test_guesses import CONFIRMED, last

# The page, with … where the right and the wrong ending go, and whether the wrong one is refuted.
TWINS = {
    "in a row": (r"$$a w + b = c \implies w = \frac{c … b}{a}$$", "-", "+", True),
    "between rows": (
        r"$$\begin{aligned} a w + b &= c w \\ \Rightarrow (a - c) w &= …b \end{aligned}$$",
        "-",
        "",
        True,
    ),
    "between formulas": (
        r"$$\frac{a}{w} = b + c$$" + "\n\n" + r"$$\Longrightarrow a = w (b … c)$$",
        "+",
        "-",
        True,
    ),
    "a second arrow": (
        r"$$2 u + a = 4 b \Rightarrow 2 u = 4 b - a \Rightarrow u = … b - a/2$$",
        "2",
        "4",
        True,
    ),
    "both ways": (r"$$a w - b = c \iff … = a w$$", "b + c", "b - c", False),
    "one way only": (r"$$w = a + b … w^2 = (a + b)^2$$", r"\implies", r"\iff", False),
    "one root of two": (r"$$… = 4 a^2 \implies w = 2 a$$", "2 a w", "w^2", False),
    "a factor that may vanish": (
        r"$$w (a - b) = 0 \implies … = 0$$",
        "w (b - a)",
        "w (a + b)",
        False,
    ),
    "an estimate": (
        r"$$\frac{\partial}{\partial \mu} \sum_{i=1}^N (x_i - \mu)^2 = 0"
        r" \implies \hat\mu = \frac{…}{N} \sum_{i=1}^N x_i$$",
        "1",
        "2",
        False,
    ),
    "arrays": (
        r"$$X^T (y - X w) = 0 \implies w = … X^T y$$",
        "(X^T X)^{-1}",
        "(X^T X)",
        False,
    ),
    "a chain before the arrow": (
        "$$L(m) = (y - m)^2 + (z - m)^2$$\n\nWe find\n\n"
        r"$$\frac{\partial L}{\partial m} = … (y + z - 2m) = 0 \implies 2m = y + z$$",
        "-2",
        "2",
        True,
    ),
    "a chain after the arrow": (
        r"$$a w = a b + a c \implies w = \frac{a b + a c}{a} = \frac{a (b … c)}{a}$$",
        "+",
        "-",
        True,
    ),
    "a derivative that is set to zero": (
        r"$$\frac{\partial}{\partial w} (a w^2 - 2 b w) = 2 a w - 2 b$$" + "\n\n$$a w = …$$",
        "b",
        "2 b",
        False,
    ),
    "any multiple": ("Set\n\n$$a w + b v = c$$\n\n$$3 a w + 3 b v = … c$$", "3", "2", False),
    "a condition above": (
        r"The weights have $\sum_{i=1}^n w_i = 1$."
        "\n\n" + r"$$\sum_{i=1}^n w_i (x_i - c) = \sum_{i=1}^n w_i x_i … c$$",
        "-",
        "+",
        False,
    ),
    "the chain rule": (
        r"$$\frac{\partial E}{\partial w} = \sum_{j=1}^n \frac{\partial E}{\partial y_j}"
        r" \frac{\partial y_j}{\partial b} \cdot \frac{\partial …}{\partial w}$$",
        "b",
        "y_j",
        False,
    ),
    "the sum of the chain rule": (
        r"$$\frac{\partial E}{\partial w} = … \frac{\partial E}{\partial y_j}"
        r" \frac{\partial y_j}{\partial w}$$",
        r"\sum_j",
        "",
        False,
    ),
    "an objective above": (
        "$$g(w) = -(y - w)^2 + c$$\n\n" + r"$$\arg\max_w g(w) = \arg…_w (y - w)^2$$",
        r"\min",
        r"\max",
        True,
    ),
    "a constant": (
        r"$$(x - m)^2 + a b = x^2 … 2 m x + \mathrm{const}$$",
        "-",
        "+",
        False,
    ),
    "a proportion": (
        r"$$p(w \mid x) = \frac{e^{-(x - w)^2}}{c} \propto e^{2 w x … w^2}$$",
        "-",
        "+",
        False,
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_step_that_follows_is_confirmed_and_its_twin_is_not(name):
    text, right, wrong, is_refuted = TWINS[name]
    good, bad = (check_text(text.replace("…", each) + "\n").steps[-1] for each in (right, wrong))
    assert (good.verdict, good.is_guessed) == ("conditional", True)
    assert bad.verdict == "refuted" if is_refuted else bad.verdict not in CONFIRMED


def test_a_wrong_conclusion_gets_its_repair():
    step = last(r"$$a w + b = c \implies w = \frac{c + b}{a}$$")
    assert "`c - b` in place of `c + b`" in step.suggestion


@pytest.mark.parametrize(
    "text",
    [
        r"$$w = a \implies w^2 = a^2$$",
        r"$$w = 1 \implies w^2 = 1$$",
        r"$$a + b = c \implies a = c$$",
        r"$$u + v = a, \; u - v = b \implies 2u = a + b$$",
        r"It is not true that $$a w + b = c \implies a w = c + b$$",
        "$$u + v = a$$\n\n$$u - v = a$$",
    ],
)
def test_what_may_follow_from_more_is_not_refuted(text):
    assert "refuted" not in {step.verdict for step in check_text(text).steps}


@pytest.mark.parametrize("premise", ["w < 0", "w = -1"])
def test_no_guess_at_a_sign_denies_a_premise(premise):
    assert last(rf"$${premise} \implies |w| + a = w + a$$").verdict not in CONFIRMED


REFERENCES = [
    (r"$$\label{eq:first} EQ$$", r"By \eqref{eq:first},"),
    (r"$$\label{eq:first} EQ$$", r"By $\ref{eq:first}$ and $a$,"),
    ("```{math}\n:label: first\nEQ\n```", "By {eq}`first`,"),
    ("$$EQ$$\n:eqlabel:`eq_first`", "By :eqref:`eq_first`,"),
    ("$$EQ$$ {#eq-first}", "By @eq-first,"),
    (r"$$EQ \tag{3.2}$$", "By (3.2),"),
    (r"$$EQ \qquad (3)$$", "由式(3)可得"),
    ("## 3.2\n\n$$EQ$$", "由式3.2可得"),
]


def far_below(first, words, ending):
    others = "".join(f"# Part {n}\n\n$$u + v = {n} c$$\n\n" for n in range(3, 7))
    return f"{first.replace('EQ', 'u + v = a b')}\n\n{others}# End\n\n{words}\n\n$${ending}$$\n"


@pytest.mark.parametrize(("first", "words"), REFERENCES)
def test_a_cited_equation_is_tried_however_far_above(first, words):
    step = last(far_below(first, words, "2 u = 2 a b - 2 v"))
    assert step.verdict == "conditional"
    assert last(far_below(first, words, "2 u = 2 a b + 2 v")).verdict not in CONFIRMED
    assert last(far_below(first, "Now", "2 u = 2 a b - 2 v")).verdict not in CONFIRMED


def test_a_cited_definition_outranks_nearer_ones_and_can_be_contradicted():
    heads = (f"# Part {n}\n\n$$h(x) = {n} x + c \\tag{{{n}}}$$\n\n" for n in range(2, 9))
    text = "".join(heads) + "# End\n\n" + r"$$2 h(x) \overset{(4)}{=} … + 2 c$$"
    right, wrong = (last(text.replace("…", each)) for each in ("8 x", "-8 x"))
    assert (right.verdict, wrong.verdict) == ("conditional", "refuted")
    assert "line 11" in right.message and "line 11" in wrong.message


@pytest.mark.parametrize("remark", ["$s = u v$", "$u v - s = 0$"])
def test_a_remark_below_may_confirm_a_step_and_cannot_refute_it(remark):
    text = f"$$(u + v)^2 - u^2 - v^2 = … s$$\n\nThis uses {remark}."
    right, wrong = (check_text(text.replace("…", each)).steps[0] for each in "24")
    assert (right.verdict, wrong.verdict) == ("conditional", "unchecked")


def test_a_function_that_a_sentence_supposes_serves_the_next_steps():
    text = "If $f(x) = g(x) + h(x)$, then\n\n$$f(x + c) - g(x + c) = …$$"
    assert last(text.replace("…", "h(x + c)")).verdict == "conditional"
    assert last(text.replace("…", "-h(x + c)")).verdict == "unchecked"


@pytest.mark.parametrize("said", [r"Given $X = x$, go on.", r"$$\mathrm{E}[a] = a$$"])
def test_no_line_makes_every_variable_a_constant(said):
    step = r"$$\mathrm{E}[f(X) g(Y)] = \mathrm{E}[f(X)] \mathrm{E}[g(Y)]$$"
    assert last(f"{said}\n\n{step}").verdict not in CONFIRMED


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"$$V = -ab + (a+b) E[X] - … = (b - E[X])(E[X] - a)$$", "E[X]^2", "E[X^2]"),
        (r"$$V = E[(X - a)^2] = … - 2a E[X] + a^2$$", "E[X^2]", "E[X]^2"),
        (r"When $y = 0$: $$C = -(0 \log p … (1 - 0) \log(1 - p)) = -\log(1 - p)$$", "+", "-"),
        (r"$$M = (1 - p) + p e^t = 1 … p (e^t - 1) \quad \text{for all } t$$", "+", "-"),
    ],
)
def test_a_slip_is_found_on_either_side_and_past_an_idle_condition(text, right, wrong):
    good, bad = (last(text.replace("…", each)) for each in (right, wrong))
    assert (good.verdict, bad.verdict) == ("conditional", "refuted")


@pytest.mark.parametrize("unit", "ij")
def test_what_may_be_the_imaginary_unit_is_not_taken_for_a_real_number(unit):
    text = (
        r"$$F = -\frac18 (e^{…w} - e^{-…w})^2 + C = \frac12 (\frac{e^{…w} - e^{-…w}}{2…})^2 + C$$"
    )
    assert last(text.replace("…", unit)).verdict == "unchecked"
    assert last(text.replace("…", "s")).verdict == "refuted"
