"""Least squares as a projection: three examples, two features."""

import numpy as np

from derivations.chapters.drawing import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    RED,
    Figure,
    Panel,
    Say,
    arrow,
    canvas,
    dot,
    label,
    oblique,
)
from derivations.chapters.normal_equations.numeric import normal_solution

X = np.array([[1.6, 0.0], [0.0, 2.0], [0.0, 0.0]])
Y = np.array([3.4, 2.0, 2.0])


def projection(say: Say) -> Figure:
    axes = canvas((-1.2, 7.2), (-1.05, 3.65))
    fit, origin = X @ normal_solution(X, Y), np.zeros(2)
    other = X @ [3.05, 0.45]
    sheet = np.array([[-0.3, -0.65], [3.6, -0.65], [3.6, 1.7], [-0.3, 1.7]]) @ X.T
    axes.fill(*oblique(sheet).T, facecolor=(BLUE, 0.1), edgecolor=(BLUE, 0.4), lw=0.8)
    label(axes, (2.1, -0.76), say("the column space: every Xθ", "列空间：所有的 Xθ"), BLUE)

    for column in X.T:
        arrow(axes, origin, oblique(column), BLUE, 1.3)
    label(axes, (1.72, -0.04), say("column 1", "第 1 列"), BLUE, "left")
    label(axes, (0.5, 0.78), say("column 2", "第 2 列"), BLUE, "right")
    axes.plot(*oblique([Y, other]).T, ":", color=MUTED, lw=1.2)
    dot(axes, oblique(other), MUTED, size=6)
    label(axes, (4.8, 2.1), say("any other", "别的点"), MUTED, "left")
    label(axes, (4.95, 1.72), say("is farther", "都更远"), MUTED, "left")

    back, up = -0.3 * fit / np.linalg.norm(fit), 0.25 * (Y - fit) / np.linalg.norm(Y - fit)
    axes.plot(*oblique([fit + back, fit + back + up, fit + up]).T, color=INK, lw=0.8)
    arrow(axes, origin, oblique(Y), INK)
    arrow(axes, origin, oblique(fit), GREEN)
    arrow(axes, oblique(fit), oblique(Y), RED)
    label(axes, oblique(Y) + [0, 0.25], say("targets y", "目标值 y"))
    label(axes, oblique(fit) + [0, -0.32], say("fit", "拟合值"), GREEN)
    label(axes, oblique((Y + fit) / 2) + [-0.1, -0.2], say("residual", "残差"), RED, "right")

    alt = say(
        "The target vector rises out of a flat sheet. The fit lies in the sheet, "
        "straight below its tip.",
        "目标向量伸出一个平面之外。拟合值在平面内，恰好位于目标向量端点的正下方。",
    )
    return Figure(
        [Panel(axes, say("The nearest point of the sheet", "平面上最近的点"), alt)],
        say(
            "With three examples, the targets are one point in space, and the predictions that two "
            "features can make fill a flat sheet. The nearest of them lies straight below $y$. "
            "There the residual is perpendicular to both columns, which is just what the normal "
            "equations say.",
            "有三个样本时，目标值是三维空间中的一个点，而两个特征所能给出的全部预测铺成一个平面。"
            "平面上离 $y$ 最近的点就在它的正下方。此时残差与两列都垂直，这正是正规方程的含义。",
        ),
    )
