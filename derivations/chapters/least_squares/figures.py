"""Lines through the data, and the same lines as points on the bowl of the cost."""

import numpy as np

from derivations.chapters.drawing import (
    AMBER,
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
    number,
    oblique,
    panel,
)
from derivations.chapters.fitting.design import with_ones
from derivations.chapters.least_squares.numeric import best_intercept, best_slope, students_cost
from derivations.chapters.normal_equations.numeric import cost_hessian, matrix_cost
from derivations.chapters.students import HOURS, MARKS

XS = np.array([-2.0, -1.4, -0.7, -0.2, 0.5, 1.0, 1.3, 2.0])
YS = np.array([1.1, 0.9, 2.3, 1.7, 2.9, 2.5, 3.6, 3.5])
X = with_ones(XS)
RIM = 9  # how far the drawn bowl rises above its bottom


def guess_and_best(say: Say) -> Figure:
    hours, marks = np.array(HOURS), np.array(MARKS)

    def drawn(w: float, b: float, colour: str, title: str, alt: str) -> Panel:
        axes = panel(say("hours", "学习时间"), say("mark", "成绩"), (0, 3.6), (0, 10.5))
        axes.plot([0, 3.4], [b, b + 3.4 * w], color=colour)
        for x, y in zip(hours, marks, strict=True):
            error = w * x + b - y
            axes.plot([x, x], [y, y + error], color=RED, lw=1.4)
            side, align = (0.1, "left") if error > 0 else (-0.1, "right")
            label(axes, (x + side, y + error / 3), number(error, 0), RED, align)
        dot(axes, np.column_stack([hours, marks]), INK)
        label(axes, (0.25, 9.3), f"J = {students_cost(w, b):g}", colour, "left")
        return Panel(axes, title, alt)

    slope = best_slope(hours, marks)
    return Figure(
        [
            drawn(
                3,
                0,
                AMBER,
                say("The guess: $3x$", "猜的直线：$3x$"),
                say(
                    "A steep line misses the three points by 1, −1 and 3.",
                    "一条较陡的直线，与三个点分别相差 1、−1、3。",
                ),
            ),
            drawn(
                slope,
                best_intercept(slope, hours, marks),
                GREEN,
                say("The best line: $2x + 1$", "最佳直线：$2x + 1$"),
                say(
                    "A flatter line misses the three points by 1, −2 and 1.",
                    "一条较平的直线，与三个点分别相差 1、−2、1。",
                ),
            ),
        ],
        say(
            "The upright strokes are the errors. The best line accepts a larger error for the "
            "second student to avoid the 3 for the third, because squaring makes one large error "
            "dear.",
            "竖直的线段是误差。最佳直线宁可让第二名学生的误差大一些，也要避开第三名学生的那个 3，"
            "因为平方之后，大误差的代价格外高。",
        ),
    )


def cost_bowl(say: Say) -> Figure:
    slope = best_slope(XS, YS)
    best = np.array([best_intercept(slope, XS, YS), slope])
    lines = {"A": (best + [1.2, -0.5], RED), "B": (best + [-0.85, 0.3], AMBER), "C": (best, GREEN)}
    data, bowl = panel("x", "y", (-2.75, 2.4), (-1.2, 4.6)), canvas((-2.9, 2.9), (-0.95, 3.55))
    dot(data, np.column_stack([XS, YS]), INK)

    def seen(theta: np.ndarray, lifted: bool = True) -> np.ndarray:
        return oblique([*(theta - best), lifted * matrix_cost(X, YS, theta) / 3.6])

    # Along these directions, a distance r from the bottom raises the cost by r^2 / 2.
    angles = np.linspace(0, 2 * np.pi, 49)
    whiten = np.linalg.inv(np.linalg.cholesky(cost_hessian(X)))
    directions = np.column_stack([np.cos(angles), np.sin(angles)]) @ whiten
    radii = np.linspace(0, np.sqrt(2 * RIM), 15)
    mesh = np.array([[seen(best + r * way) for way in directions] for r in radii])
    for ring in mesh[2::2]:
        bowl.fill(*ring.T, facecolor=(BLUE, 0.05), edgecolor=(BLUE, 0.5), lw=0.8)
    for rib in mesh.swapaxes(0, 1)[:-1:4]:
        bowl.plot(*rib.T, color=BLUE, lw=0.6, alpha=0.3)
    corner = np.array([-2.1, -1.4, 0])
    for reach, text, shift in (
        ([4.6, 0, 0], say("intercept", "截距"), (0, -0.22)),
        ([0, 2.6, 0], say("slope", "斜率"), (-0.2, 0.2)),
        ([0, 0, 3.5], "J", (0, 0.2)),
    ):
        arrow(bowl, oblique(corner), oblique(corner + reach), MUTED, 0.8)
        label(bowl, oblique(corner + reach) + shift, text, MUTED)

    ends = np.array([-2.3, 2.3])
    for name, (theta, colour) in lines.items():
        heights = theta[0] + theta[1] * ends
        data.plot(ends, heights, color=colour)
        label(data, (-2.5, heights[0]), name, colour)
        bowl.plot(*np.transpose([seen(theta, False), seen(theta)]), ":", color=colour, lw=1.2)
        dot(bowl, seen(theta), colour, size=10)
        cost = f"{name}: {matrix_cost(X, YS, theta):.1f}"
        label(bowl, seen(theta) + [0.15, -0.12], cost, colour, "left")

    return Figure(
        [
            Panel(
                data,
                say("Three lines through the data", "穿过数据的三条直线"),
                say(
                    "Eight points and three lines: A is too high and flat, B too low and steep, "
                    "and C fits best.",
                    "八个点和三条直线：A 偏高偏平，B 偏低偏陡，C 拟合得最好。",
                ),
            ),
            Panel(
                bowl,
                say("Three points on the bowl", "碗面上的三个点"),
                say(
                    "The cost is a bowl over intercept and slope. A and B lie on its sides, "
                    "and C at the bottom.",
                    "代价是截距和斜率上方的一个碗。A 和 B 在碗壁上，C 在碗底。",
                ),
            ),
        ],
        say(
            r"An intercept and a slope make one line, and one point of the bowl $J(\theta)$. The "
            "numbers are the costs. The best line, C, is at the bottom. Its cost is still above "
            "zero, because no line passes through all the points.",
            r"一个截距加一个斜率，既确定一条直线，也确定碗面 $J(\theta)$ 上的一个点，"
            r"旁边的数字是它的代价。"
            "最好的直线 C 位于碗底。它的代价仍大于零，因为没有哪条直线能穿过所有的点。",
        ),
    )
