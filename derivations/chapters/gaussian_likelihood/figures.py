"""A line that the reader moves, its residuals, and their likelihood."""

import numpy as np

from derivations.chapters.drawing import (
    BLUE,
    INK,
    RED,
    Controls,
    Figure,
    Frame,
    Mark,
    Panel,
    Say,
    Slider,
    dot,
    number,
    panel,
    power_of_ten,
    strokes,
)
from derivations.chapters.fitting.design import with_ones
from derivations.chapters.gaussian_likelihood.numeric import gaussian_log_likelihood, target_density
from derivations.chapters.normal_equations.numeric import matrix_cost, normal_solution
from derivations.chapters.students import HOURS, MARKS

XS, YS = np.array(HOURS), np.array(MARKS)
X = with_ones(XS)
SIGMA = 1.0


def residuals(say: Say) -> Figure:
    data = panel(say("hours", "学习时间"), say("mark", "成绩"), (-0.2, 3.5), (-1, 13))
    observed = np.column_stack([XS, YS])
    dot(data, observed, INK)
    bell = panel(say("residual", "残差"), say("density", "概率密度"), (-6, 6), (0, 0.43))
    noise = np.linspace(-6, 6, 81)
    curve = [target_density(np.zeros(2), X[0], value, SIGMA) for value in noise]
    bell.fill(noise, curve, facecolor=(BLUE, 0.1), edgecolor=BLUE, lw=1.6)

    def frame(intercept: float, slope: float) -> Frame:
        theta = np.array([intercept, slope])
        fitted, ends = X @ theta, np.array([-0.2, 3.5])
        densities = [target_density(theta, x, y, SIGMA) for x, y in zip(X, YS, strict=True)]
        tops = np.column_stack([YS - fitted, densities])
        points = {
            "gaps": strokes(observed, np.column_stack([XS, fitted])),
            "line": np.column_stack([ends, intercept + slope * ends]),
            "middle": np.array([0, intercept]),
            "end": np.array([3.4, intercept + 3.4 * slope]),
            "stems": strokes(tops * [1, 0], tops),
            "tops": tops,
        }
        log_likelihood = gaussian_log_likelihood(theta, X, YS, SIGMA)
        mantissa, power = f"{np.exp(log_likelihood):.1e}".split("e")
        likelihood = f"{mantissa} × {power_of_ten(int(power))}"
        return Frame(
            points, [number(matrix_cost(X, YS, theta)), likelihood, number(log_likelihood)]
        )

    controls = Controls(
        [
            Slider(say("Intercept", "截距"), [k / 4 for k in range(9)], 1.5),
            Slider(say("Slope", "斜率"), [k / 5 for k in range(5, 16)], 1.4, 1),
        ],
        {
            "gaps": Mark(data, RED, "thin"),
            "line": Mark(data, BLUE),
            "middle": Mark(data, BLUE, "handle", 0),
            "end": Mark(data, BLUE, "handle", 1),
            "stems": Mark(bell, RED, "thin"),
            "tops": Mark(bell, RED, "dots"),
        },
        [say("Cost J", "代价 J"), say("Likelihood", "似然"), say("Log-likelihood", "对数似然")],
        frame,
        {
            say("The guess", "猜的直线"): [0, 3],
            say("Best line", "最佳直线"): normal_solution(X, YS).tolist(),
        },
    )
    return Figure(
        [
            Panel(
                data,
                say("A line and its residuals", "直线与残差"),
                say(
                    "Three points, each joined to a line by a vertical residual.",
                    "三个点，各用一条竖直线段连到直线上，线段就是残差。",
                ),
            ),
            Panel(
                bell,
                say("How likely each residual is", "每个残差有多大可能"),
                say(
                    "A bell curve with a stem at each residual. The smaller the residual, "
                    "the taller its stem.",
                    "钟形曲线下，每个残差处立着一条竖线。残差越小，竖线越高。",
                ),
            ),
        ],
        say(
            r"Each residual picks a height on the bell curve, here with $\sigma = 1$. The "
            "likelihood is the product of the three heights. Drag the line by its two handles, "
            "and watch the "
            "numbers: whatever the cost loses, the log-likelihood gains.",
            r"每个残差对应钟形曲线上的一个高度（这里 $\sigma = 1$），似然就是这三个高度的乘积。"
            "拖动直线上的两个圆点，留意数字的变化：代价减少多少，对数似然就增加多少。",
        ),
        controls,
    )
