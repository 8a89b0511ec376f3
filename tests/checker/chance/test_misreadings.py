"""What must not pass for a statement about random variables, and what a reader is shown."""

from fractions import Fraction

import pytest

from derivations import check_text

PRODUCT = r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]"
STANDARD = r"$X \sim \mathcal{N}(0, 1)$"


def last(given, latex):
    return check_text(f"!!! given\n\n    {given}\n\n$$\n{latex}\n$$\n").steps[-1]


@pytest.mark.parametrize(
    ("given", "latex"),
    [
        (r"$X, Y \in \mathbb{R}$", PRODUCT),
        (r"$X, Y \in \mathbb{R}$, $Z \text{ a random variable}$", PRODUCT),
        (r"$X, Y \text{ are not independent random variables}$", PRODUCT),
        (r"$X, Y \text{ conditionally independent random variables}$", PRODUCT),
        (rf"{STANDARD}, $Y \sim \operatorname{{Poisson}}(1)$", PRODUCT),
        (rf"{STANDARD}, $E \in \mathbb{{R}}$", "E(X + 1) = E(X) + 1"),
        (STANDARD, r"\mathbb{E}[1/X] = 0"),
        (STANDARD, r"\mathbb{E}[e^{X^2}] - \mathbb{E}[e^{X^2}] = 0"),
        (r"$X \sim \operatorname{Exp}(\theta)$", r"\mathbb{E}[X] = \theta"),
        (r"$X \sim \operatorname{Exp}(\theta)$", r"\mathbb{E}[X] = 1/\theta"),
        (r"$X \sim \mathcal{N}(\mu, 1)$", r"\frac{d}{d\mu} \mathbb{E}[X] = 0"),
        (r"$x > 0$, $p(x) := e^{-2x}$, $X \sim p$", r"\mathbb{E}[X + 1] = \frac54"),
    ],
)
def test_it_is_neither_accepted_nor_refuted(given, latex):
    assert last(given, latex).verdict == "unchecked"


def test_a_declared_letter_keeps_its_meaning():
    given = rf"{STANDARD}, $w \in \mathbb{{R}}$, $E(w) := w^2$"
    assert last(given, "E(2w) = 4 E(w)").verdict == "proved"
    assert last(given, "E(2w) = 2 E(w)").verdict == "refuted"


@pytest.mark.parametrize(
    "given",
    [
        r"Let $X$ and $Y$ be independent random variables with mean $\mu$ and variance $\sigma^2$.",
        r"设 $X$ 与 $Y$ 为相互独立的随机变量，均值为 $\mu$，方差为 $\sigma^2$。",
    ],
)
def test_words_say_what_is_random(given):
    step = last(given, r"\mathbb{E}[(X - Y)^2] = 2 \sigma^2")
    assert step.verdict == "proved" and r"X \perp Y" in step.assumes
    assert "moments-exist" in step.theorems


def test_a_counterexample_is_a_joint_law_that_can_be_redone():
    found = last(r"$X, Y \text{ random variables}$", PRODUCT).counterexample
    rows = [
        (*(Fraction(part.split(" = ")[1]) for part in event[2:-1].split(", ")), Fraction(chance))
        for event, chance in found.values.items()
    ]
    assert sum(p for _, _, p in rows) == 1
    assert sum(x * y * p for x, y, p in rows) == Fraction(found.left)
    assert sum(x * p for x, _, p in rows) * sum(y * p for _, y, p in rows) == Fraction(found.right)


def test_a_mean_under_a_law_that_only_the_prose_gives_is_no_definition():
    step = check_text(f"Suppose {STANDARD}. Then\n\n$$\\mathbb{{E}}[X^2] = 2$$\n").steps[-1]
    assert step.verdict == "unchecked" and "say what is random" in step.suggestion


def test_a_wrong_law_is_shown_by_a_moment_that_differs():
    found = last(STANDARD, r"2X \sim \mathcal{N}(0, 2)").counterexample
    assert [*found.values.values(), found.left, found.right] == ["4", "4", "2"]
    assert all(name.startswith(r"\mathbb{E}") for name in found.values)
