"""The steps of steps.md as one would type them into SymPy: left side minus right, by label."""

from sympy import (
    Derivative,
    IndexedBase,
    MatrixSymbol,
    Product,
    Rational,
    Sum,
    exp,
    log,
    pi,
    sqrt,
    symbols,
)

z, b, y, epsilon = symbols("z b y epsilon", real=True)
sigma, alpha, g = symbols("sigma alpha g", positive=True)
m, n, i, j, k, a = symbols("m n i j k a", integer=True, positive=True)
theta, x, xs, ys = (IndexedBase(name, real=True) for name in ("theta", "x", "xs", "ys"))
X, t, w = MatrixSymbol("X", m, n), MatrixSymbol("t", m, 1), MatrixSymbol("w", n, 1)

dot, dots = Sum(theta[a] * x[a], (a, 1, n)), Sum(theta[a] * xs[i, a], (a, 1, n))
examples = (i, 1, m)


def sigmoid(score):
    return 1 / (1 + exp(-score))


def p1(score):
    return exp(score) / (1 + exp(score))


def p0(score):
    return 1 / (1 + exp(score))


def density(error):
    return exp(-(error**2) / (2 * sigma**2)) / (sqrt(2 * pi) * sigma)


def fit(label, score):
    return label * log(sigmoid(score)) + (1 - label) * log(1 - sigmoid(score))


scale = log(1 / (sqrt(2 * pi) * sigma))
squares = Sum((ys[i] - dots) ** 2, examples)
slope = Sum((dots - ys[i]) * xs[i, j], examples)
log_densities = Sum(log(density(ys[i] - dots)), examples)
likelihood = Product(sigmoid(dots) ** ys[i] * (1 - sigmoid(dots)) ** (1 - ys[i]), examples)
log_likelihood = Sum(fit(ys[i], dots), examples)
loss = Sum(-ys[i] * dots + log(1 + exp(dots)), examples)

DIFFERENCES = {
    "sigmoid-deriv": Derivative(sigmoid(z), z) - exp(-z) / (1 + exp(-z)) ** 2,
    "sigmoid-factor": exp(-z) / (1 + exp(-z)) ** 2 - sigmoid(z) * (1 - sigmoid(z)),
    "logit-inverse": log(sigmoid(z) / (1 - sigmoid(z))) - z,
    "odds-number": Rational(3, 4) / (1 - Rational(3, 4)) - 3,
    "log-gauss": log(density(epsilon)) - (scale - epsilon**2 / (2 * sigma**2)),
    "logistic-cancel": (y / g - (1 - y) / (1 - g)) * g * (1 - g) - (y - g),
    "mixture-scalar": -log(y * p1(z) + (1 - y) * p0(z)) - (-y * z + log(1 + exp(z))),
    "dot-as-sum": Sum(theta[i] * x[i], (i, 1, n)) - dot,
    "d-linear": Derivative(dot - y, theta[j]) - x[j],
    "d-lsq-one": Derivative((dot - y) ** 2 / 2, theta[j]) - (dot - y) * x[j],
    "logit": log(p1(dot + b) / p0(dot + b)) - (dot + b),
    "p0": 1 - p1(dot + b) - p0(dot + b),
    "d-logistic-one": Derivative(fit(y, dot), theta[j]) - (y - sigmoid(dot)) * x[j],
    "d-lsq": Derivative(squares / 2, theta[j]) - slope,
    "update-sign": -alpha * slope - alpha * Sum((ys[i] - dots) * xs[i, j], examples),
    "log-prod": log(Product(density(ys[i] - dots), examples)) - log_densities,
    "gauss-loglik": log_densities - (m * scale - squares / (2 * sigma**2)),
    "bernoulli-loglik": log(likelihood) - log_likelihood,
    "d-logistic": Derivative(log_likelihood, theta[j])
    - Sum((ys[i] - sigmoid(dots)) * xs[i, j], examples),
    "loss-vector": -Sum(ys[i] * log(p1(dots)) + (1 - ys[i]) * log(p0(dots)), examples) - loss,
    "mixture-vector": -Sum(log(ys[i] * p1(dots) + (1 - ys[i]) * p0(dots)), examples) - loss,
    "normal-grad": Derivative((X * w - t).T * (X * w - t) / 2, w),
    "normal-solution": X.T * X * (X.T * X).inverse() * X.T * t - X.T * t,
    "logistic-hessian": Derivative(log_likelihood, theta[j], theta[k])
    + Sum(sigmoid(dots) * (1 - sigmoid(dots)) * xs[i, j] * xs[i, k], examples),
}
# SymPy cannot subtract from the derivative of a matrix until it has been carried out.
RIGHT_SIDES = {"normal-grad": X.T * X * w - X.T * t}
