"""A network in SymPy, for layers of any size. To differentiate through a loss that is left open,
each score is weighted by its signal: that sum has the same first derivatives as the loss.
"""

from collections.abc import Callable

from sympy import (
    Dummy,
    Expr,
    FunctionClass,
    IndexedBase,
    Lambda,
    MatrixExpr,
    MatrixSymbol,
    Max,
    Piecewise,
    Rational,
    Sum,
    Symbol,
    Trace,
    symbols,
)

from derivations.chapters.sigmoid.symbolic import sigmoid
from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks

Entry = Callable[[Expr], Expr]
W1, W2, B1, B2, V1, V2, OUTPUT_BIAS = symbols("w1 w2 b1 b2 v1 v2 c", real=True)
TINY = {W1: 1, W2: 2, B1: 1, B2: -5, V1: 2, V2: 3, OUTPUT_BIAS: 0}
NUDGE = Rational(1, 10)


def _tiny_output(student: int) -> Expr:
    """The tiny network's prediction, as one formula in all its parameters."""
    x = HOURS[student - 1]
    return V1 * Max(0, W1 * x + B1) + V2 * Max(0, W2 * x + B2) + OUTPUT_BIAS


def _tiny_loss(student: int = 2) -> Expr:
    """Half the squared error on one student."""
    return (_tiny_output(student) - MARKS[student - 1]) ** 2 / 2


def _nudged_loss(t: Expr) -> Expr:
    """The second student's loss, with t added to the first weight."""
    return _tiny_loss().subs({**TINY, W1: TINY[W1] + t})


def _total(term: Entry, size: Symbol) -> Expr:
    """The sum of the terms from 1 to size, over an index of its own."""
    r = Dummy("r", integer=True)
    return Sum(term(r), (r, 1, size))


def _pull(signals: IndexedBase, W: IndexedBase, inputs: Entry, d: Symbol, K: Symbol) -> Expr:
    """Each of a layer's K scores times its signal, added up. The biases are left out, since
    they are constants here.
    """
    return _total(lambda k: signals[k] * _total(lambda q: W[k, q] * inputs(q), d), K)


def _batch_pull(
    Delta: IndexedBase, A: IndexedBase, W: IndexedBase, b: IndexedBase, *sizes: Symbol
) -> Expr:
    """Each score of each example times its signal, added up."""
    m, d, K = sizes
    return _total(lambda i: _total(lambda k: Delta[i, k] * batch_score(A, W, b, d, i, k), K), m)


def _taylor(f: FunctionClass, t: Expr, order: int) -> Expr:
    """The Taylor polynomial of f about zero, at t."""
    u = Dummy("u", real=True)
    return f(u).series(u, 0, order + 1).removeO().subs(u, t)


@checks("tiny-network-prediction")
def tiny_prediction() -> Expr:
    """Puts the numbers into the formula of the whole network."""
    return _tiny_output(2).subs(TINY)


@checks("tiny-network-error")
def tiny_error() -> Expr:
    """Differentiates by a constant that is added to the prediction."""
    return _tiny_loss().diff(OUTPUT_BIAS).subs(TINY)


@checks("tiny-network-output-weight")
def tiny_output_weight_partial() -> Expr:
    """Differentiates the whole loss by the first output weight."""
    return _tiny_loss().diff(V1).subs(TINY)


@checks("tiny-network-signal")
def tiny_first_signal() -> Expr:
    """Differentiates by the first bias, which moves its score one for one."""
    return _tiny_loss().diff(B1).subs(TINY)


@checks("tiny-network-hidden-weight")
def tiny_hidden_weight_partial() -> Expr:
    """Differentiates the whole loss by the first hidden weight."""
    return _tiny_loss().diff(W1).subs(TINY)


@checks("tiny-network-silent-unit")
def tiny_second_signal() -> Expr:
    """Differentiates by the second bias, which moves its score one for one."""
    return _tiny_loss().diff(B2).subs(TINY)


@checks("linear-layers-collapse")
def two_linear_layers(
    x: MatrixSymbol, W: MatrixSymbol, b: MatrixSymbol, V: MatrixSymbol, c: MatrixSymbol
) -> MatrixExpr:
    """Puts one layer into the other, and multiplies out."""
    return (V * (W * x + b) + c).expand()


@checks("output-weight-partial")
def output_weight_partial(
    epsilon: IndexedBase, V: IndexedBase, a: IndexedBase, d: Symbol, K: Symbol, k: Symbol, q: Symbol
) -> Expr:
    """Differentiates the weighted output scores by one output weight."""
    return _pull(epsilon, V, lambda r: a[r], d, K).diff(V[k, q])


@checks("activation-partial")
def activation_partial(
    epsilon: IndexedBase, V: IndexedBase, a: IndexedBase, d: Symbol, K: Symbol, q: Symbol
) -> Expr:
    """Differentiates the weighted output scores by one activation."""
    return _pull(epsilon, V, lambda r: a[r], d, K).diff(a[q])


@checks("hidden-signal-entry")
def hidden_signal(
    phi: FunctionClass,
    epsilon: IndexedBase,
    V: IndexedBase,
    z: IndexedBase,
    d: Symbol,
    K: Symbol,
    q: Symbol,
) -> Expr:
    """Writes the activations as functions of the hidden scores, and differentiates by one."""
    return _pull(epsilon, V, lambda r: phi(z[r]), d, K).diff(z[q])


@checks("hidden-weight-partial")
def hidden_weight_partial(
    delta: IndexedBase, W: IndexedBase, x: IndexedBase, n: Symbol, d: Symbol, q: Symbol, j: Symbol
) -> Expr:
    """Differentiates the weighted hidden scores by one hidden weight."""
    return _pull(delta, W, lambda r: x[r], n, d).diff(W[q, j])


@checks("hidden-signals", "slope-at-activation-slip")
def hidden_signals(
    phi: FunctionClass, epsilon: IndexedBase, V: IndexedBase, z: IndexedBase, d: Symbol, K: Symbol
) -> Lambda:
    """The vector of the derivatives by all the hidden scores."""
    q = Dummy("q", integer=True)
    return Lambda(q, hidden_signal(phi, epsilon, V, z, d, K, q))


@checks("output-weight-gradient")
def output_weight_gradient(epsilon: MatrixSymbol, V: MatrixSymbol, a: MatrixSymbol) -> MatrixExpr:
    """Differentiates the weighted output scores by the whole matrix."""
    return Trace(epsilon.T * V * a).diff(V)


@checks("hidden-weight-gradient")
def hidden_weight_gradient(delta: MatrixSymbol, W: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    """Differentiates the weighted hidden scores by the whole matrix."""
    return Trace(delta.T * W * x).diff(W)


@checks("relu-hidden-signals")
def relu_signals(
    epsilon: IndexedBase, V: IndexedBase, z: IndexedBase, d: Symbol, K: Symbol
) -> Lambda:
    """Differentiates by each activation, and multiplies by the slope of the ReLU's own piece."""
    q, u = Dummy("q", integer=True), Dummy("u", real=True)
    slope = Piecewise((u, u > 0), (0, True)).diff(u).subs(u, z[q])
    return Lambda(q, slope * activation_partial(epsilon, V, IndexedBase("a"), d, K, q))


@checks("signal-recursion")
def previous_signals(
    phi: FunctionClass,
    delta_l1: IndexedBase,
    W_l1: IndexedBase,
    z_l: IndexedBase,
    d: Symbol,
    K: Symbol,
) -> Lambda:
    """The next layer takes the place of the output. A name that ends in l1 belongs to layer
    l + 1.
    """
    return hidden_signals(phi, delta_l1, W_l1, z_l, d, K)


@checks("layer-weight-gradient")
def layer_weight_gradient(
    delta_l1: MatrixSymbol, W_l1: MatrixSymbol, a_l: MatrixSymbol, b_l1: MatrixSymbol
) -> MatrixExpr:
    """Differentiates the next layer's weighted scores by its weights."""
    return Trace(delta_l1.T * (W_l1 * a_l + b_l1)).diff(W_l1)


@checks("layer-bias-gradient")
def layer_bias_gradient(
    delta_l1: MatrixSymbol, W_l1: MatrixSymbol, a_l: MatrixSymbol, b_l1: MatrixSymbol
) -> MatrixExpr:
    """Differentiates the next layer's weighted scores by its biases."""
    return (delta_l1.T * (W_l1 * a_l + b_l1)).diff(b_l1)


@checks("backward-pass-is-exact")
def backward_pass(
    phi: FunctionClass,
    zs: IndexedBase,
    Ws: IndexedBase,
    deltas: IndexedBase,
    d: Symbol,
    L: Symbol,
    p: Symbol,
) -> Lambda:
    """At a hidden layer, differentiates the next layer's weighted scores by each of its own."""
    q = Dummy("q", integer=True)
    pull = _total(
        lambda k: deltas[p + 1, k] * _total(lambda r: Ws[p + 1, k, r] * phi(zs[p, r]), d), d
    )
    return Lambda(q, Piecewise((pull.diff(zs[p, q]), p <= L), (deltas[p, q], True)))


@checks("batch-scores")
def batch_score(
    A: IndexedBase, W: IndexedBase, b: IndexedBase, d: Symbol, i: Symbol, k: Symbol
) -> Expr:
    """Unit k's weights times example i's activations, and the unit's bias."""
    return _total(lambda r: W[k, r] * A[i, r], d) + b[k]


@checks("batch-weight-partial")
def batch_weight_partial(
    Delta: IndexedBase,
    A: IndexedBase,
    W: IndexedBase,
    b: IndexedBase,
    m: Symbol,
    d: Symbol,
    K: Symbol,
    k: Symbol,
    q: Symbol,
) -> Expr:
    """Differentiates the weighted scores of the whole batch by one weight."""
    return _batch_pull(Delta, A, W, b, m, d, K).diff(W[k, q])


@checks("batch-bias-gradient")
def batch_bias_gradient(
    Delta: IndexedBase,
    A: IndexedBase,
    W: IndexedBase,
    b: IndexedBase,
    m: Symbol,
    d: Symbol,
    K: Symbol,
) -> Lambda:
    """Differentiates the weighted scores of the whole batch by each bias."""
    k = Dummy("k", integer=True)
    return Lambda(k, _batch_pull(Delta, A, W, b, m, d, K).diff(b[k]))


@checks("batch-activation-gradient")
def batch_activation_gradient(
    Delta: IndexedBase,
    A: IndexedBase,
    W: IndexedBase,
    b: IndexedBase,
    m: Symbol,
    d: Symbol,
    K: Symbol,
) -> Lambda:
    """Differentiates the weighted scores of the whole batch by each incoming activation."""
    i, q = Dummy("i", integer=True), Dummy("q", integer=True)
    return Lambda((i, q), _batch_pull(Delta, A, W, b, m, d, K).diff(A[i, q]))


@checks("batch-signal-recursion")
def batch_previous_signals(
    phi: FunctionClass,
    Delta: IndexedBase,
    W: IndexedBase,
    P: IndexedBase,
    d: Symbol,
    K: Symbol,
) -> Lambda:
    """Differentiates one example's weighted scores by one of its scores in the layer before."""
    i, q = Dummy("i", integer=True), Dummy("q", integer=True)
    pull = _total(lambda k: Delta[i, k] * _total(lambda r: W[k, r] * phi(P[i, r]), d), K)
    return Lambda((i, q), pull.diff(P[i, q]))


@checks("tiny-forward-difference")
def tiny_forward_difference() -> Expr:
    """The forward difference of the whole loss, in exact fractions."""
    return (_nudged_loss(NUDGE) - _nudged_loss(0)) / NUDGE


@checks("tiny-central-difference")
def tiny_central_difference() -> Expr:
    """The central difference of the whole loss, in exact fractions."""
    return (_nudged_loss(NUDGE) - _nudged_loss(-NUDGE)) / (2 * NUDGE)


@checks("taylor-third-order")
def taylor_cubic(f: FunctionClass, t: Symbol) -> Expr:
    """SymPy's own series of f, up to the third power."""
    return _taylor(f, t, 3)


@checks("forward-difference-error")
def forward_difference_forecast(f: FunctionClass, t: Symbol) -> Expr:
    """The forward difference of the Taylor polynomial of second order."""
    return ((_taylor(f, t, 2) - f(0)) / t).expand()


@checks("central-difference-error")
def central_difference_forecast(f: FunctionClass, t: Symbol) -> Expr:
    """The central difference of the Taylor polynomial of third order."""
    return ((_taylor(f, t, 3) - _taylor(f, -t, 3)) / (2 * t)).expand()


@checks("book-output-term")
def book_output_term(beta: IndexedBase, theta: IndexedBase, y: IndexedBase, j: Symbol) -> Expr:
    """Equation 5.10: minus the derivative of output j's squared error by its sum."""
    return -((sigmoid(beta[j] - theta[j]) - y[j]) ** 2 / 2).diff(beta[j])


@checks("book-hidden-term")
def book_hidden_term(
    alpha: IndexedBase, gamma: IndexedBase, w: IndexedBase, g: IndexedBase, K: Symbol, h: Symbol
) -> Expr:
    """Equation 5.15: differentiates unit h's share of the weighted output sums by its own sum."""
    return _total(lambda j: g[j] * w[h, j] * sigmoid(alpha[h] - gamma[h]), K).diff(alpha[h])


@checks("book-output-update")
def book_output_update(
    eta: Symbol, g: IndexedBase, w: IndexedBase, b: IndexedBase, d: Symbol, h: Symbol, j: Symbol
) -> Expr:
    """Equation 5.11: differentiates output j's weighted sum by one of its weights."""
    return eta * (g[j] * _total(lambda r: w[r, j] * b[r], d)).diff(w[h, j])


@checks("book-hidden-update")
def book_hidden_update(
    eta: Symbol, e: IndexedBase, v: IndexedBase, x: IndexedBase, n: Symbol, i: Symbol, h: Symbol
) -> Expr:
    """Equation 5.13: differentiates hidden unit h's weighted sum by one of its weights."""
    return eta * (e[h] * _total(lambda r: v[r, h] * x[r], n)).diff(v[i, h])


@checks("third-student-hidden-weight")
def third_student_partial() -> Expr:
    """Differentiates the third student's loss by the second hidden weight."""
    return _tiny_loss(3).diff(W2).subs(TINY)


@checks("twin-units-signals")
def gap_between_signals(
    phi: FunctionClass,
    epsilon: IndexedBase,
    V: IndexedBase,
    z: IndexedBase,
    d: Symbol,
    K: Symbol,
    p: Symbol,
    q: Symbol,
) -> Expr:
    """Differentiates by each of the two scores, and subtracts."""
    signals = hidden_signals(phi, epsilon, V, z, d, K)
    return signals(p) - signals(q)


@checks("sigmoid-layer-shrinks")
def squared_length_behind_sigmoids(z: IndexedBase, u: IndexedBase, d: Symbol) -> Expr:
    """Differentiates each sigmoid, multiplies by its entry of u, and adds up the squares."""
    return _total(lambda r: (sigmoid(z[r]).diff(z[r]) * u[r]) ** 2, d)
