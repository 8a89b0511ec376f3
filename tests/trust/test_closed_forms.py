"""The prover's value of a random series, sum or integral, against the second evaluator's."""

from decimal import Decimal
from random import Random

import mpmath
import pytest

from derivations.checker.prover.kernel import hypotheses
from derivations.checker.prover.kernel.atoms import Undecided
from derivations.checker.prover.kernel.scope import ProofScope, Record
from derivations.checker.prover.kernel.state import ProofState, Split, Store
from derivations.checker.prover.prove import MOST_WORK, PATIENCES
from derivations.checker.prover.tactics.strategy import TACTICS
from derivations.checker.prover.theories.rules import RULES
from derivations.checker.tree import nodes as tree
from tests.support import claim
from tests.trust.reference import FUNCTIONS, Evaluator, precisely
from tests.trust.test_properties import value_of

GIVENS = [r"n \in \mathbb{N}", r"q \in (0, 1)", r"r \in (-1, 0)", "a > 0", r"s \in \mathbb{R}"]
VALUES = {"q": "0.3", "r": "-0.4", "a": "1.5", "s": "-0.7"}
WEIGHTS = ["1", "k", "k^2", "(k - s)", "k (k - 1)", "(2k + n)"]
# One choice from each list, in order.
FAMILIES = {
    "series": [
        [rf"\sum_{{k={first}}}^\infty" for first in (0, 1, 2)],
        WEIGHTS,
        ["q^k", "r^k", "q^{2k+1}", "(-q)^k", "2^{-k}", "e^{-a k}", "(q^k + r^{k+1})"],
        [
            *("", r"\binom{k + 2}{k}", r"\frac{s^k}{k!}", r"\frac{\Gamma(k + a)}{k!}"),
            *(rf"\frac{{1}}{{{below}}}" for below in ("(k + 2)!", "(2k)!", "(2k + 1)!")),
            *(rf"\frac{{1}}{{{below}}}" for below in ("k + 1", "2k + 1", "(k + 1)(k + 3)")),
        ],
    ],
    "binomial": [
        [rf"\sum_{{k={a}}}^{{{b}}}" for a, b in ((0, "n"), (1, "n"), (0, "n-1"), (0, "n+1"))],
        WEIGHTS[:4],
        [r"\binom{n}{k}", r"\binom{n - 1}{k}", r"\binom{n - 1}{k - 1}"],
        ["", "q^k", "r^k", "a^k q^{n-k}", "(-1)^k", "s^k", "e^{s k}"],
    ],
    "integral": [
        [r"\int_0^\infty", r"\int_0^1", r"\int_q^a", r"\int_1^\infty"],
        ["", "x", "x^2", "x^a", "(x - s)", r"\sin x"],
        ["e^{-a x}", "e^{-a x^2}", r"\frac{1}{(1 + x)^5}", r"\frac{1}{(1 + x^2)^3}"],
        [r"\, dx"],
    ],
}


def closed_form(node):
    """None if the prover has none."""
    scope = ProofScope(ProofState(Store(RULES, TACTICS, MOST_WORK, PATIENCES[-1])), Record(node))
    for symbol in tree.free_symbols(node):
        scope = hypotheses.introduce(scope, symbol)
    try:
        term = scope.lower(node)
    except (Undecided, Split):
        return None
    return None if any(atom.binds for atom in term.free_symbols) else term


def directly(node, values):
    evaluator = Evaluator(lambda _, symbol, __: values[symbol.name])
    if not isinstance(node, tree.Integral):
        return evaluator.value(node)

    def height(x):
        return float(evaluator.at(node.variable, Decimal(float(x)), node.body)) if x < 1e12 else 0

    ends = [float(evaluator.value(end)) for end in (node.lower, node.upper)]
    return Decimal(float(mpmath.quad(height, ends, maxdegree=6)))


def check(family, count, seed=0):
    """How many had a closed form."""
    random, found = Random(seed), 0
    for _ in range(count):
        latex = " ".join(map(random.choice, FAMILIES[family]))
        node = claim(GIVENS, f"{latex} = 0").statement.left
        if (term := closed_form(node)) is None:
            continue
        found += 1
        with precisely():
            values = {name: Decimal(text) for name, text in VALUES.items()}
            values |= {"n": Decimal(random.choice((1, 2, 5))), "pi": 4 * FUNCTIONS["arctan"](1)}
            gap = value_of(term, values, {}) - directly(node, values)
            assert abs(gap) < Decimal("1e-9"), (latex, values)
    return found


@pytest.mark.parametrize("family", FAMILIES)
def test_a_closed_form_has_the_value_of_the_formula(family):
    assert check(family, 16) >= 6
