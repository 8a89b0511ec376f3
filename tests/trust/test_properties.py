"""The prover's normal form against direct evaluation, and the printer against the parser."""

import itertools
import math
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from derivations.checker.prover.kernel import hypotheses
from derivations.checker.prover.kernel.atoms import Atom, Undecided
from derivations.checker.prover.kernel.scope import ProofScope, Record
from derivations.checker.prover.kernel.state import ProofState, Split, Store, TooLarge
from derivations.checker.prover.prove import MOST_WORK, PATIENCES
from derivations.checker.prover.tactics.strategy import TACTICS
from derivations.checker.prover.theories import equality
from derivations.checker.prover.theories.rules import RULES
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical
from derivations.checker.tree.printer import to_latex
from tests.support import claim
from tests.trust.formulas import GIVENS, derivatives, formulas
from tests.trust.oracle import Point
from tests.trust.reference import FUNCTIONS, inverse, precisely

MILD_SEEDS = st.sampled_from([0, 1, 2, 4, 5, 7, 8])  # of points without large numbers
ANY_SHAPE = st.one_of(formulas("S"), formulas("V"), formulas("M"))


def read(latex):
    return claim(GIVENS, f"{latex} = {latex}").statement.left


def normal_form(node):
    """Of one entry, with the indices that name the entry."""
    scope = ProofScope(ProofState(Store(RULES, TACTICS, MOST_WORK, PATIENCES[-1])), Record(node))
    for symbol in tree.free_symbols(node):
        scope = hypotheses.introduce(scope, symbol)
    try:
        place = scope.indices_for(node.shape, bound=False)
        return equality.merged(scope.state, scope.lower(node, *place)), place
    except (Undecided, Split, TooLarge):
        assume(False)


def value_of(term, values, indices):
    def value(part):
        return value_of(part, values, indices)

    if not isinstance(term, Atom):
        if term.is_Rational:
            return Decimal(term.p) / term.q
        if term.is_Pow:
            return value(term.base) ** value(term.exp)
        return (sum if term.is_Add else math.prod)(map(value, term.args))
    if term.kind.name == "index":
        return indices[term]
    if term.binds:
        spans = (range(int(value(i.parts[0])), int(value(i.parts[1])) + 1) for i in term.binds)
        places = (zip(term.binds, map(Decimal, p), strict=True) for p in itertools.product(*spans))
        terms = [value_of(term.body, values, indices | dict(place)) for place in places]
        if term.kind.name == "table":
            return np.array(terms).reshape(math.isqrt(len(terms)), -1)  # only square ones occur
        return Decimal({"sum": sum, "product": math.prod}[term.kind.name](terms))
    parts = [value(part) for part in term.parts]
    match term.kind.name:
        case "entry":
            whole = np.array(values[term.head.name], ndmin=2)
            return whole[(*(int(index) - 1 for index in parts), 0, 0)[:2]]
        case "inverse":
            return inverse(parts[0])[int(parts[1]) - 1, int(parts[2]) - 1]
        case "root":
            return parts[0] ** (Decimal(1) / term.head)
        case "power":
            return parts[0] ** parts[1]
        case "delta":
            return Decimal(parts[0] == 0)
        case "step":
            return Decimal(parts[0] > 0)
    return FUNCTIONS[term.kind.name](*parts)


def agree(node, term, place, seed):
    with precisely():
        evaluator = Point(seed, [node]).evaluator()
        values = {symbol.name: evaluator.value(symbol) for symbol in tree.free_symbols(node)}
        for (row, column), expected in np.ndenumerate(np.array(evaluator.value(node), ndmin=2)):
            indices = dict(zip(place, (Decimal(row + 1), Decimal(column + 1)), strict=False))
            if abs(value_of(term, values, indices) - expected) > (1 + abs(expected)) / 10**20:
                return False
    return True


@settings(max_examples=300)
@given(ANY_SHAPE, MILD_SEEDS)
def test_the_normal_form_has_the_value_of_the_formula(latex, seed):
    node = read(latex)
    assert agree(node, *normal_form(node), seed)


@settings(max_examples=300)
@given(derivatives(), MILD_SEEDS)
def test_the_derivative_has_the_value_of_a_difference_quotient(latex, seed):
    node = read(latex)
    assert agree(node, *normal_form(node), seed)


@pytest.mark.parametrize(("latex", "same"), [("(A + A^T) w", True), ("2 A w", False)])
def test_the_comparison_can_fail(latex, same):
    assert agree(read(r"\nabla_w w^T A w"), *normal_form(read(latex)), seed=0) == same


@settings(max_examples=300)
@given(st.one_of(ANY_SHAPE, derivatives()))
def test_printing_and_parsing_again_gives_the_same_tree(latex):
    node = read(latex)
    assert canonical(read(to_latex(node))) == canonical(node)
