"""What overfitting looks like, and what the weights do as the penalty grows."""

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
    contours,
    dot,
    label,
    panel,
)
from derivations.chapters.normal_equations.numeric import matrix_cost
from derivations.chapters.ridge.numeric import (
    parabola_through_students,
    ridge_solution,
    students_ridge_slope,
)
from derivations.chapters.students import HOURS, MARKS

X = np.linalg.cholesky([[1, 0.8], [0.8, 1]]).T
UNPENALISED = np.array([3.0, -1.0])
Y = X @ UNPENALISED
CHOSEN = 0.5


def overfit_and_shrunk(say: Say) -> Figure:
    names = say("hours", "学习时间"), say("mark", "成绩")
    curved, straight = panel(*names, (0, 5.2), (-15, 12)), panel(*names, (0, 5.2), (0, 10.5))
    hours = np.linspace(0, 5, 41)
    curved.axhline(0, color=MUTED, lw=0.7)
    parabola = np.polynomial.Polynomial(parabola_through_students())
    curved.plot(hours, parabola(hours), color=RED)
    for lam, colour in ((0, GREEN), (2, BLUE), (6, AMBER)):
        ends = np.mean(MARKS) + students_ridge_slope(lam) * (np.array([0, 4]) - np.mean(HOURS))
        straight.plot([0, 4], ends, color=colour)
        label(straight, (4.15, ends[1]), f"λ = {lam}", colour, "left")
    for axes in (curved, straight):
        dot(axes, np.column_stack([HOURS, MARKS]), INK)

    return Figure(
        [
            Panel(
                curved,
                say("No error, and no sense", "没有误差，也没有道理"),
                say(
                    "A parabola passes through all three points, and plunges below zero on "
                    "both sides.",
                    "一条抛物线穿过全部三个点，两侧都急剧跌到零以下。",
                ),
            ),
            Panel(
                straight,
                say("The penalty flattens the line", "惩罚使直线变平"),
                say(
                    "Three lines through the centre of the data, with slopes 2, 1 and one half.",
                    "三条直线都经过数据的中心，斜率分别是 2、1 和二分之一。",
                ),
            ),
        ],
        say(
            "The parabola fits these three students perfectly, and would be useless for a fourth. "
            r"A penalty gives up some of the fit for smaller weights: as $\lambda$ grows, the line "
            "turns about the centre of the data, towards predicting the mean mark for everyone.",
            "抛物线把这三名学生拟合得分毫不差，却无法用来预测第四名。惩罚项牺牲一点拟合，"
            r"换来较小的权重：$\lambda$ 增大时，直线绕着数据的中心转动，"
            "越来越接近“人人都得平均分”的水平线。",
        ),
    )


def shrinkage(say: Say) -> Figure:
    penalties = np.geomspace(1e-3, 1e2, 70)
    path = np.array([ridge_solution(X, Y, lam) for lam in penalties])
    chosen = ridge_solution(X, Y, CHOSEN)

    plane = panel("θ₁", "θ₂", (-1.6, 4.7), (-2.5, 2))
    levels = matrix_cost(X, Y, chosen) * (np.arange(1, 7) / 2) ** 2
    contours(plane, lambda theta: matrix_cost(X, Y, theta), levels)
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.linalg.norm(chosen) * np.array([np.cos(angles), np.sin(angles)])
    plane.fill(*circle, facecolor=(AMBER, 0.1), edgecolor=AMBER, lw=1)
    plane.plot(*path.T, color=RED)
    dot(plane, [UNPENALISED, np.zeros(2)], INK)
    dot(plane, chosen, RED, size=10)
    label(plane, UNPENALISED + [0.1, -0.4], "λ = 0")
    label(plane, chosen + [0.2, 0.3], f"λ = {CHOSEN}", RED, "left")
    label(plane, (-0.1, -0.4), "λ → ∞")

    weights = panel(
        say("penalty λ", "正则化系数 λ"), say("weight", "权重"), (1e-3, 1e2), (-1.3, 3.3), log="x"
    )
    weights.axhline(0, color=MUTED, lw=0.7)
    weights.axvline(CHOSEN, color=RED, lw=1, ls=":")
    for j, (name, colour) in enumerate((("θ₁", BLUE), ("θ₂", GREEN))):
        weights.plot(penalties, path[:, j], color=colour)
        dot(weights, (CHOSEN, chosen[j]), colour)
        label(weights, (3e-3, path[0, j] - 0.35 * np.sign(path[0, j])), name, colour)

    return Figure(
        [
            Panel(
                plane,
                say("From the best fit to zero", "从最佳拟合走向原点"),
                say(
                    "A curved path runs from the least-squares weights to the origin. On it, "
                    "a circle touches an oval level curve.",
                    "一条弯曲的路径从最小二乘解通向原点。路径上的一点处，圆与椭圆形的等高线相切。",
                ),
            ),
            Panel(
                weights,
                say("Each weight on the way", "途中的各个权重"),
                say(
                    "The first weight falls from 3 to zero. The second rises from −1, "
                    "turns positive, then falls to zero.",
                    "第一个权重从 3 降到零。第二个从 −1 升为正数，再回落到零。",
                ),
            ),
        ],
        say(
            "The ovals are level curves of the squared error, and the circle is one of the "
            "penalty. A ridge solution lies where two such curves touch. The weight vector always "
            r"gets shorter as $\lambda$ grows, yet with these correlated features $\theta_2$ "
            "changes sign on the way.",
            "椭圆是平方误差的等高线，圆是惩罚项的等高线，岭回归的解就在两者相切之处。"
            r"$\lambda$ 越大，权重向量越短；但这两个特征彼此相关，$\theta_2$ 在途中改变了符号。",
        ),
    )
