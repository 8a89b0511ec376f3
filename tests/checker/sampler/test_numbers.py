"""No last digit, and no kind of integer, decides a verdict."""

from fractions import Fraction

import mpmath
import pytest
from mpmath import libmp

from derivations import check_text
from derivations.checker.sampler.numbers.arithmetic import Exact, whole
from derivations.checker.sampler.numbers.errors import Imprecise
from derivations.checker.sampler.numbers.functions import apply
from derivations.checker.sampler.numbers.intervals import centre, enclose

REFERENCE = {"exp": mpmath.exp, "log": mpmath.log, "arctan": mpmath.atan, "sin": mpmath.sin}


@pytest.mark.parametrize("bits", [128, 2048])
@pytest.mark.parametrize("name", REFERENCE)
def test_an_interval_holds_the_true_value(name, bits):
    for power in range(bits // 4, bits - 8, bits // 64):
        x = Fraction(1, 2**power) + (name == "log")
        low, high = apply(name, Exact(bits), x).ends
        with mpmath.workprec(6 * bits):
            true = REFERENCE[name](mpmath.mpf(x.numerator) / x.denominator)._mpf_
        assert libmp.mpf_lt(low, true) and libmp.mpf_lt(true, high)


def test_the_integers_of_another_library_come_out_as_ints(monkeypatch):
    class Foreign(int):
        """As gmpy2's mpz, which mpmath returns when it is installed."""

    monkeypatch.setattr(libmp, "to_int", lambda *_: Foreign(3))
    monkeypatch.setattr(libmp, "to_rational", lambda *_: (Foreign(3), Foreign(1)))
    assert type(whole(enclose(3, 64))) is int and type(centre(enclose(3, 64)).numerator) is int


def test_floor_and_ceiling_are_exact_or_say_that_they_cannot_tell():
    exact = Exact(128)
    values = [-2, Fraction(-5, 2), Fraction(7, 2), exact.pi()]
    assert [apply("floor", exact, x) for x in values] == [-2, -3, 3, 3]
    assert [apply("ceil", exact, x) for x in values] == [-2, -2, 4, 4]
    with pytest.raises(Imprecise):
        apply("floor", exact, apply("log", exact, apply("exp", exact, 2)))


@pytest.mark.parametrize(
    ("latex", "verdicts"),
    [
        (r"e^{2^{-1100}} > 1 + 2^{-1100}", {"unchecked", "proved"}),
        (r"e^{2^{-100}} < 1 + 2^{-100}", {"refuted"}),
        (r"\int_a^b \frac{t}{b - a} \, dt = \frac{a + b}{2}", {"conditional"}),
        (r"\int_a^b \frac{t}{b - a} \, dt = \frac{a - b}{2}", {"refuted"}),
        (r"\int_0^{a^2} \frac{1}{\sqrt{t}} \, dt = 2 |a|", {"proved", "tested"}),
    ],
)
def test_only_a_certain_failure_refutes(latex, verdicts):
    (step,) = check_text(f"$${latex}$$", r"<!-- given: $a, b \in \mathbb{R}$ -->").steps
    assert step.verdict in verdicts
