def _errors(theta, xs, ys):
    return xs @ theta - ys


def cost_gradient(theta, xs, ys):
    return xs.T @ _errors(theta, xs, ys)


def penalised_gradient(f, theta, A):
    return f.gradient(theta) + 2 * A @ theta


def square_slip(z):
    return (z + 1) ** 2
