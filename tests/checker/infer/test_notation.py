"""Names and parts of formulas that only a guess can read."""

import pytest

from derivations import check_text
from tests.checker.infer.test_guesses import CONFIRMED, last

# A step, with … where the right and the wrong ending go, and whether the wrong one is refuted.
TWINS = {
    "a macro for a mean": (r"\E[(X - c)^2] = \E[X^2] … 2c \E X + c^2", "-", "+", True),
    "macros for bold letters": (r"(\bA \bx)^T \by = \bx^T … \by", r"\bA^T", r"\bA", False),
    "a macro for a word": (r"\Var(a X) = … \Var(X)", "a^2", "a", True),
    "plain letters": (r"cov(X, Y) = E[XY] … E[X] E[Y]", "-", "+", True),
    "a trace in plain letters": (r"\frac{\partial}{\partial A} Trace(AB) = …", "B^T", "B", False),
    "a word": (r"\frac{d}{dt} (t \cdot dist + t^2) = dist + …", "2t", "t", True),
    "a count with a label": (
        r"\sum_{i=1}^{N_1} (x_i + c) = \sum_{i=1}^{N_1} x_i … N_1 c",
        "+",
        "-",
        True,
    ),
    "an index with a prime": (
        r"\sum_{i=1}^n x_i \sum_{i'=1}^n y_{i'} = \sum_{i'=1}^n \sum_{i=1}^n x_{i'} y_{…}",
        "i",
        "i'",
        False,
    ),
    "a dot for an index": (
        r"2 (y_{i\cdot} - y_{\cdot\cdot}) = 2 y_{i\cdot} - 2 y_{…}",
        r"\cdot\cdot",
        r"\cdot i",
        False,
    ),
    "a bare sum": (r"\sum (x_i + y_i) = \sum x_i … \sum y_i", "+", "-", True),
    "an entry of a product": (
        r"(\mathbf{U}\mathbf{V})_{ab} = \sum_k u_{ak} v_{…}",
        "kb",
        "bk",
        False,
    ),
    "a dot product": (
        r"\mathbf{a} \cdot \mathbf{b} = a_1 b_1 + \dots + a_d b_d …",
        "",
        "+ 1",
        False,
    ),
    "the order of a derivative": (
        r"\frac{d^n f}{dx^n} + \frac{d}{dx} x^n = \frac{d^n f}{dx^n} + n x^{…}",
        "n - 1",
        "n + 1",
        True,
    ),
    "a parameter in a mean": (r"E[\mu + \Lambda z] = \mu … \Lambda E[z]", "+", "-", True),
    "blocks": (
        r"\begin{bmatrix} A & B \\ C & D \end{bmatrix}^T"
        r" = \begin{bmatrix} A^T & … \\ B^T & D^T \end{bmatrix}",
        "C^T",
        "C",
        False,
    ),
    "a block of a covariance": (
        r"x^T \Sigma_{12} y = y^T … x",
        r"\Sigma_{21}",
        r"\Sigma_{12}",
        False,
    ),
    "an open series": (r"\frac{1}{1 + r} = 1 - r … r^2 - \cdots", "+", "-", False),
    "a remainder": (r"f(x + h) = f(x) + … f'(x) + O(h^2)", "h", "2 h", False),
    "a conditional with dots": (
        r"P(x_1, \dots, x_d, c) = P(x_1, \dots, x_d \mid c) …",
        "P(c)",
        "P(x_1)",
        False,
    ),
    "an integral with no dx": (
        r"\int q(z) \ln \frac{p(z)}{q(z)} = \int q(z) \ln p(z) … \int q(z) \ln q(z)",
        "-",
        "+",
        False,
    ),
    "two integrals": (
        r"\int \int c f(x, y) dx dy = c \int \int f(…) dx dy",
        "x, y",
        "x, x",
        False,
    ),
    "an integral with no value": (
        r"\int_{-\infty}^\infty (x + c) f(x) dx"
        r" = \int_{-\infty}^\infty x f(x) dx + c \int_{…}^\infty f(x) dx",
        r"-\infty",
        "0",
        False,
    ),
    "a lost index": (
        r"\sum_{j=1}^p \frac{|…|}{b} = \frac{1}{b} \sum_{j=1}^p |w_j|",
        "w_j",
        "w",
        True,
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_it_is_read_and_its_twin_is_not_confirmed(name):
    text, right, wrong, is_refuted = TWINS[name]
    good, bad = (last(f"$${text.replace('…', each)}$$") for each in (right, wrong))
    assert (good.verdict, good.is_guessed) == ("conditional", True)
    assert bad.verdict == "refuted" if is_refuted else bad.verdict not in CONFIRMED


UNREAD = [
    r"\binom{n}{y_1, \dots, y_k}",
    r"(a_1 + a_2 + \cdots)",
    r"(a \circ b)",
    r"\begin{bmatrix} a_{11} & \dots & a_{1n} \\ \vdots & & \vdots \\ a_{m1} & \dots & a_{mn}"
    r" \end{bmatrix}",
]


@pytest.mark.parametrize("part", UNREAD)
def test_an_unread_part_is_one_unknown_which_confirms_and_never_refutes(part):
    right, wrong = (last(f"$$(u + v) {part} = u {part} {sign} v {part}$$") for sign in "+-")
    assert (right.verdict, wrong.verdict) == ("conditional", "unchecked")
    assert "U_{1} =" in right.message


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{i=1}^n (a_i \circ b) = n (a_i \circ b)",
        r"\frac{d}{dx} x (x \circ b) = (x \circ b)",
        r"\mathrm{E}[(X \circ 1)] = (X \circ 1)",
        rf"\mathbf{{B}} {UNREAD[-1]} = {UNREAD[-1]} \mathbf{{B}}",
        r"\left(\frac{d}{dx}\right)^n (f g) = f \left(\frac{d}{dx}\right)^n g",
        r"\frac{d}{dx} \int_0^x f(t) dt = \int_0^x \frac{d}{dx} f(t) dt",
        r"A \otimes (B) = (B) \otimes A",
    ],
)
def test_an_unknown_hides_no_dependence_and_no_order(text):
    assert last(f"$${text}$$").verdict not in CONFIRMED


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{i=1}^n (x_i - x) = \sum_{i=1}^n x_i - \sum_{i=1}^n x",
        r"\sum_{i=1}^n \sigma_i^2 = \sum_{i=1}^n \sigma^2 = n \sigma^2",
    ],
)
def test_a_sum_of_a_constant_has_lost_no_index(text):
    assert "refuted" not in {step.verdict for step in check_text(f"$${text}$$").steps}


def test_a_product_of_letters_is_no_word():
    assert last("$$tr(ABC) = tr(CAB)$$").verdict == "conditional"
    assert last(r"$$\frac{\partial}{\partial x} xyz = yz$$").verdict == "conditional"
