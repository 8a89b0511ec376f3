"""The gradient of a quadratic form, at one point and everywhere."""

from itertools import product

import numpy as np

from derivations.chapters.drawing import (
    GREEN,
    INK,
    RED,
    Figure,
    Panel,
    Say,
    arrow,
    contours,
    dot,
    label,
    panel,
)
from derivations.chapters.matrix_calculus.numeric import quadratic_gradient

A = np.array([[0.3, 0.1], [0.1, 0.6]])


def gradient_field(say: Say) -> Figure:
    one, field = (panel("x₁", "x₂", (-3.5, 3.5), (-2.5, 2.5)) for _ in range(2))
    x = np.array([1.2, 0.6])
    for axes in (one, field):
        contours(axes, lambda x: x @ A @ x, x @ A @ x * (np.arange(1, 7) / 2) ** 2)

    gradient = quadratic_gradient(A, x)
    corner = x + [gradient[0], 0]
    arrow(one, x, corner, GREEN, 1.4)
    arrow(one, corner, x + gradient, GREEN, 1.4)
    arrow(one, x, x + gradient, RED)
    dot(one, x, INK)
    label(one, x + [0.55, -0.4], "∂f/∂x₁", GREEN)
    label(one, corner + [0.15, 0.45], "∂f/∂x₂", GREEN, "left")
    label(one, x + [0.1, 0.85], "∇f", RED)

    for point in map(np.array, product(np.linspace(-2.7, 2.7, 7), np.linspace(-1.7, 1.7, 5))):
        if np.linalg.norm(point) > 0.1:
            arrow(field, point, point + quadratic_gradient(A, point) / 4, RED, 1.1)

    return Figure(
        [
            Panel(
                one,
                say("Two slopes make one arrow", "两个偏导数合成一个箭头"),
                say(
                    "A horizontal and a vertical partial derivative add up to the gradient.",
                    "水平和竖直两个方向的偏导数合成梯度。",
                ),
            ),
            Panel(
                field,
                say("An arrow at every point", "每一点都有一个箭头"),
                say(
                    "Arrows point outwards from the bottom of an oval bowl, "
                    "longer on its steep sides.",
                    "箭头从椭圆形的碗底指向四周，越陡的地方越长。",
                ),
            ),
        ],
        say(
            "Another function, a bowl, seen from above. Each oval is a level curve: it joins "
            "points of equal height. The gradient crosses these curves at a right angle and points "
            "uphill. It is longest where the bowl is steepest. The many arrows are drawn at a "
            "quarter of their length.",
            "换一个函数：从上方看一个碗形曲面，椭圆是它的等高线。梯度与等高线垂直，指向上坡的方向，"
            "坡越陡，梯度越长。第二幅图中的箭头按实际长度的四分之一画出。",
        ),
    )
