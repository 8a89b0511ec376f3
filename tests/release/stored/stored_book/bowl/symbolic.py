from sympy import Dummy, FunctionClass, IndexedBase, MatrixSymbol, Sum, Symbol, expand

from derivations.gate.calculus import gradient


def cost_gradient(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol, j: Symbol
):
    i, k = Dummy("i", integer=True), Dummy("k", integer=True)
    cost = Sum((Sum(theta[k] * xs[i, k], (k, 1, n)) - ys[i]) ** 2, (i, 1, m)) / 2
    return cost.diff(theta[j])


def penalised_gradient(f: FunctionClass, theta: MatrixSymbol, A: MatrixSymbol):
    return gradient(f, theta) + (theta.T * A * theta).diff(theta)


def square_slip(z: Symbol):
    return expand((z + 1) ** 2)
