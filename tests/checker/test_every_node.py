"""Every kind of node, and every standard function, through every stage.

A new kind or function fails here until it has a sample, and then until each stage knows it.
"""

import inspect
import re
from dataclasses import dataclass
from decimal import Decimal

import pytest
import sympy

from derivations.checker.prover.prove import prove
from derivations.checker.sampler.numbers import functions as numeric
from derivations.checker.sampler.numbers.arithmetic import EXACT, FLOATS
from derivations.checker.sampler.trial import sample
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.functions import FUNCTIONS
from derivations.checker.tree.printer import to_latex, to_text
from derivations.gate import from_sympy
from derivations.gate.to_sympy import Vocabulary
from tests.support import claim
from tests.trust import reference

GIVENS = [
    r"n \in \mathbb{N}",
    r"a, b, t \in \mathbb{R}",
    r"v \in \mathbb{R}^n",
    r"y^{(i)} \in \mathbb{R}",
    r"M \in \mathbb{R}^{2 \times 2}",
    r"f : \mathbb{R} \to \mathbb{R}",
    "g(a) := a^2",
    r"U, W, K_1 \text{ independent random variables}",
    r"K_{10} \text{ a random variable}",
    r"Z \sim \mathcal{N}(0, 1)",
]
# A true claim that holds the kind, with what makes it false in «quotation marks».
KINDS = {
    "Number": "2 + 3 = 5 «+ 1»",
    "Constant": r"\cos(\pi) + \log(e) = 0 «+ 1»",
    "Symbol": "a + a = «3» a + a",
    "Member": "y^{(1)} + y^{(2)} = y^{(2)} + «2» y^{(1)}",
    "Call": "f(a + b) = f(b + «2» a)",
    "Named": "g(a) + 1 = 1 + «2» a^2",
    "Add": "a + b = b + «2» a",
    "Negate": "-(-a) = «-» a",
    "Multiply": "(M M) M = «2» M (M M)",
    "Divide": r"\frac{a}{2} = \frac{2 a}{4 «+ 1»}",
    "Power": "(a + 1)^2 = a^2 + «3» a + a + 1",
    "Apply": r"\exp(a + b) = \exp(a) \exp(«-» b)",
    "Entry": "(v + v)_1 = v_1 + «2» v_1",
    "Table": r"v \odot (2 v) = v \odot v + «2» (v \odot v)",
    "Blocks": r"\begin{pmatrix} a & b \end{pmatrix}^T = \begin{pmatrix} a \\ «2» b \end{pmatrix}",
    "Transpose": "(M^T M)^T = «-» M^T M",
    "Inverse": "(M^T M + I)^{-1} (M^T M + I) M = «2» M",
    "Determinant": r"\det(M^T) = «-» \det(M)",
    "Eigenvalues": r"\lambda_{\max}(M^T M) + \lambda_{\min}(M^T M) = «2» \operatorname{tr}(M^T M)",
    "MatrixRoot": "(M^T M + I)^{1/2} (M^T M + I)^{1/2} = M^T M + «2» I",
    "Norm": r"\|v\|^2 = «2» v^T v",
    "Reduce": r"\sum_{i=1}^n a = n a «+ 1»",
    "Cases": r"|a| = \begin{cases} a & a > 0 \\ «2 a» - a & \text{otherwise} \end{cases}",
    "Derivative": r"\frac{d}{da} a^2 = 2 a «+ 1»",
    "Integral": r"\int_0^a 2 t \, dt = a^2 «+ 1»",
    "Limit": r"\lim_{t \to \infty} e^{-t} = 0 «+ 1»",
    "Optimum": r"\arg\min_t (t - a)^2 = \arg\min_t 2 (t - a «+ 1»)^2",
    "Draw": r"\mathbb{E}[U W] = \mathbb{E}[U] \mathbb{E}[W «U»]",
    "Expectation": r"\mathbb{E}[\mathbb{E}[Z^2 U \mid Z]] = \mathbb{E}[Z^2 U] «+ 1»",
    "Surely": r"U^2 \ge 0 «+ 1»",
    "Distributed": r"2 Z \sim \mathcal{N}(0, 4 «- 2»)",
    "Independent": r"K_{1«0»} \perp W",
    "Compare": r"a^2 \ge 0 «+ 1»",
    "Connect": r"a = 1 \implies a^2 = 1 «+ 1»",
    "ForAll": r"a «+ 1» \ge 0 \implies \forall t \in \mathbb{R} : t^2 + a \ge 0",
}
CALLS = {
    "exp": r"\exp(2 a) = \exp(a)^2 «+ 1»",
    "log": r"\log(\exp(a)) = a «+ 1»",
    "sqrt": r"\sqrt{a^4} = a^2 «+ 1»",
    "abs": "|-a| = |a| «+ 1»",
    "sign": r"a \operatorname{sign}(a) = |a| «+ 1»",
    "sin": r"\frac{d}{da} \sin(a) = «-» \cos(a)",
    "cos": r"\frac{d}{da} \cos(a) = -\sin(a) «+ 1»",
    "tan": r"\tan(0) = 0 «+ 1»",
    "sinh": r"2 \sinh(a) = e^a - e^{-a} «+ 1»",
    "cosh": r"2 \cosh(a) = e^a + e^{-a} «+ 1»",
    "tanh": r"\tanh(a) \cosh(a) = «2» \sinh(a)",
    "arctan": r"\frac{d}{da} \arctan(a) = \frac{1}{1 + «2» a^2}",
    "erf": r"\operatorname{erf}(-a) = -\operatorname{erf}(«2» a)",
    "gamma": r"\Gamma(e^a + 1) = e^a \Gamma(e^a «+ 1»)",
    "factorial": "(n + 1)! = (n + 1) n! «+ 1»",
    "binomial": r"\binom{n}{1} = n «+ 1»",
    "max": r"\max(a, b) \ge a «+ 1»",
    "min": r"a «- 1» \ge \min(a, b)",
    "floor": r"\lfloor a \rfloor «+ 1» \le a",
    "ceil": r"\lceil a \rceil \ge a «+ 1»",
}
SAMPLES = [*KINDS, *FUNCTIONS]
each_sample = pytest.mark.parametrize("name", SAMPLES)


def true(name):
    return claim(GIVENS, re.sub("«.*»", "", (KINDS | CALLS)[name]))


def false(name):
    return claim(GIVENS, re.sub("[«»]", "", (KINDS | CALLS)[name]))


def test_every_kind_and_every_function_has_a_sample():
    bases = tree.Expr, tree.Statement
    classes = [kind for _, kind in inspect.getmembers(tree, inspect.isclass) if kind not in bases]
    assert {kind.__name__ for kind in classes if issubclass(kind, bases)} == set(KINDS)
    assert set(FUNCTIONS) <= set(CALLS)


@each_sample
def test_the_sample_holds_what_it_stands_for(name):
    nodes = tree.walk(true(name).statement)
    assert any(name in (type(node).__name__, getattr(node, "function", "")) for node in nodes)


@each_sample
def test_the_printer_and_the_canonical_form(name):
    right, wrong = true(name).statement, false(name).statement
    assert "?" not in to_text(right) and to_text(right) != to_text(wrong)
    assert canonical(claim(GIVENS, to_latex(right)).statement) == canonical(right)
    assert canonical(right) != canonical(wrong)


@each_sample
def test_the_prover(name):
    proof = prove(true(name))
    assert proof.proved and not proof.missing, proof
    assert not prove(false(name)).proved


@each_sample
def test_the_sampler(name):
    assert [sample(true(name)).outcome, sample(false(name)).outcome] == ["holds", "refuted"]


@each_sample
def test_the_gate_takes_anything_as_a_size_or_names_it(name):
    vocabulary = Vocabulary()
    for node in tree.walk(true(name).statement):
        if isinstance(node, tree.Expr) and not node.shape.axes:
            assert vocabulary.size(node).free_symbols <= set(vocabulary.meanings)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_gate_and_the_oracle_know_a_function_and_agree_with_the_sampler(name):
    numbers = [3, 2][: FUNCTIONS[name].arguments]
    function = {"sqrt": sympy.sqrt, **{v: k for k, v in from_sympy.FUNCTIONS.items()}}[name]
    read = from_sympy.read_back(function(*numbers, evaluate=False), Vocabulary(), tree.SCALAR)
    assert read.function == name
    expected = pytest.approx(float(function(*map(sympy.Integer, numbers))), rel=1e-12)
    assert float(numeric.apply(name, EXACT, *numbers)) == expected
    assert float(numeric.apply(name, FLOATS, *numbers)) == expected
    assert float(reference.FUNCTIONS[name](*map(Decimal, numbers))) == expected


@dataclass(frozen=True)
class Novelty(tree.Expr):
    operand: tree.Expr


def test_a_kind_without_a_rule_is_refused_by_name():
    strange = Claim(tree.Compare("=", Novelty(tree.ONE), tree.ONE))
    trial = sample(strange)
    assert trial.outcome == "undecided" and "Novelty" in trial.message
    assert not prove(strange).proved
