"""Least squares as a projection: three examples, two features."""

from itertools import pairwise

import numpy as np

from derivations.chapters.drawing import (
    BLUE,
    GREEN,
    INK,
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
from derivations.chapters.fitting.design import with_ones
from derivations.chapters.normal_equations.numeric import fitted_values
from derivations.chapters.students import HOURS, MARKS


def projection(say: Say) -> Figure:
    # Turn space, keeping lengths and angles, until the columns lie in the floor.
    turned = np.linalg.qr(np.column_stack([with_ones(np.array(HOURS)), MARKS]), mode="r")
    turned *= np.sign(np.diag(turned))[:, None]
    X, y = turned[:, :2], turned[:, 2]
    fit, (ones, hours) = fitted_values(X, y), X.T

    axes = canvas((-1.4, 12.4), (-1.9, 4.7))
    sheet = [[-0.3, -2.6, 0], [10.2, -2.6, 0], [10.2, 5, 0], [-0.3, 5, 0]]
    axes.fill(*oblique(sheet).T, facecolor=(BLUE, 0.1), edgecolor=(BLUE, 0.4), lw=0.8)
    label(axes, (4, -1.45), say("every prediction Xθ", "所有的预测值 Xθ"), BLUE)

    stops = oblique([0 * ones, ones, ones + hours, ones + 2 * hours])
    for start, end in pairwise(stops):
        arrow(axes, start, end, BLUE, 1.3)
    label(axes, (0.7, -0.45), say("column 1", "第 1 列"), BLUE)
    label(axes, (5.9, -0.1), say("column 2, twice", "第 2 列的两倍"), BLUE)

    back, up = -0.5 * hours / np.linalg.norm(hours), 0.45 * (y - fit) / np.linalg.norm(y - fit)
    axes.plot(*oblique([fit + back, fit + back + up, fit + up]).T, color=INK, lw=0.8)
    arrow(axes, stops[0], oblique(y), INK)
    arrow(axes, oblique(fit), oblique(y), RED)
    dot(axes, oblique(fit), GREEN)
    label(axes, oblique(y) + [-0.4, 0.55], say("marks (2, 7, 6)", "成绩 (2, 7, 6)"))
    label(axes, oblique(fit) + [0.4, -0.6], say("fit (3, 5, 7)", "拟合 (3, 5, 7)"), GREEN)
    label(axes, oblique((y + fit) / 2) + [0.2, 0.2], say("residual", "残差"), RED, "left")

    alt = say(
        "The target vector rises out of a flat sheet. The fit lies in the sheet, "
        "straight below its tip.",
        "目标向量伸出一个平面之外。拟合值在平面内，恰好位于目标向量端点的正下方。",
    )
    return Figure(
        [Panel(axes, say("The nearest point of the sheet", "平面上最近的点"), alt)],
        say(
            "The three marks are one point in space, and the predictions of all possible lines "
            "fill a flat sheet. The nearest of them lies straight below $y$. To reach it, go once "
            "along the column of ones and twice along the column of hours: intercept 1, slope 2.",
            "三个成绩是三维空间中的一个点，所有直线给出的预测值铺成一个平面。"
            "平面上离 $y$ 最近的点就在它的正下方。沿全为 1 的那一列走一次，"
            "再沿学习时间那一列走两次，就到了这个点：截距是 1，斜率是 2。",
        ),
    )
