"""A first step for the three students, and descent at a step size of the reader's choice."""

import numpy as np

from derivations.chapters.convergence.numeric import (
    cost_after_first_step,
    gradient_at_start,
    parabola_step,
)
from derivations.chapters.drawing import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    RED,
    Controls,
    Figure,
    Frame,
    Mark,
    Panel,
    Say,
    Slider,
    contours,
    dot,
    label,
    number,
    panel,
)
from derivations.chapters.fitting.loops import iterate
from derivations.chapters.students import HOURS, MARKS

CURVATURES = np.array([1.0, 4.0])
START = np.array([-3.0, 1.2])
STEPS = 20


def students_step(say: Say) -> Figure:
    lines = panel(say("hours of study", "学习时间"), say("marks", "成绩"), (0, 3.5), (0, 25))
    costs = panel(say("step size η", "步长 η"), say("cost", "代价"), (0, 0.22), (0, 250))
    sizes, hours = np.linspace(0, 0.205, 60), np.array([0, 3.2])
    costs.plot(sizes, [cost_after_first_step(eta) for eta in sizes], color=BLUE)
    costs.axhline(cost_after_first_step(0), color=MUTED, lw=0.8, ls=":")
    label(costs, (0.215, 30), say("cost at the start", "起点的代价"), MUTED, "right")
    for eta, colour in ((0.1, GREEN), (0.2, RED)):
        intercept, slope = -eta * gradient_at_start()
        lines.plot(hours, intercept + slope * hours, color=colour)
        label(lines, (2.55, intercept + slope * 2.6 + 1.4), f"η = {eta}", colour, "right")
        dot(costs, (eta, cost_after_first_step(eta)), colour)
    dot(lines, np.column_stack([HOURS, MARKS]), INK)
    return Figure(
        [
            Panel(
                lines,
                say("The line after one step", "走一步之后的直线"),
                say(
                    "The step size 0.1 gives a line a little above the marks; 0.2, far above.",
                    "步长为 0.1 时，直线略高于三个成绩；步长为 0.2 时则高出很多。",
                ),
            ),
            Panel(
                costs,
                say("Its cost, for each step size", "不同步长对应的代价"),
                say(
                    "A parabola that dips below the starting cost, and passes it again at 0.12.",
                    "一条抛物线，先降到起点的代价以下，在步长约为 0.12 处重新超过它。",
                ),
            ),
        ],
        say(
            "Both steps go in the same, downhill direction. The longer one overshoots so far "
            "that it fits worse than predicting 0 for everyone.",
            "两步的方向相同，都是下坡方向。可是较大的一步冲过了头，拟合得比全部预测为 0 还差。",
        ),
    )


def step_size(say: Say) -> Figure:
    bowl = panel(
        say("x₁ (curvature 1)", "x₁（曲率为 1）"),
        say("x₂ (curvature 4)", "x₂（曲率为 4）"),
        (-3.5, 3.5),
        (-2.5, 2.5),
    )
    contours(bowl, _height, np.linspace(0.5, 5.3, 7) ** 2 / 2)
    dot(bowl, (0, 0), INK, "P")
    dot(bowl, START, INK)
    label(bowl, START + [0, 0.4], say("start", "起点"))

    fall = panel(say("step", "步数"), say("height", "函数值"), (0, STEPS), (1e-8, 1e4), log="y")
    fall.axhline(_height(START), color=MUTED, lw=0.8, ls=":")
    fall.set_xticks(range(0, STEPS + 1, 5))

    def frame(eta: float) -> Frame:
        path = iterate(lambda x: np.vectorize(parabola_step)(x, eta, CURVATURES), START, STEPS)
        heights = np.column_stack([np.arange(STEPS + 1), _height(path)])
        points = {
            "path": path,
            "stops": path[1:],
            "first": path[1],
            "fall": heights,
            "heights": heights,
        }
        if eta <= 1 / CURVATURES.max():
            outcome = say("converges", "平稳收敛")
        elif eta < 2 / CURVATURES.max():
            outcome = say("oscillates, closing in", "振荡着收敛")
        elif eta == 2 / CURVATURES.max():
            outcome = say("oscillates for ever", "永远振荡")
        else:
            outcome = say("diverges", "发散")
        factors = [number(parabola_step(1, eta, curvature)) for curvature in CURVATURES[::-1]]
        return Frame(points, [*factors, outcome])

    controls = Controls(
        [Slider(say("Step size η", "步长 η"), [k / 100 for k in range(1, 57)], 0.45)],
        {
            "path": Mark(bowl, RED, "thin"),
            "stops": Mark(bowl, RED, "dots"),
            "first": Mark(bowl, RED, "handle"),
            "fall": Mark(fall, RED, "thin"),
            "heights": Mark(fall, RED, "dots"),
        },
        [
            say("Steep factor, 1 − 4η", "陡方向的因子 1 − 4η"),
            say("Flat factor, 1 − η", "缓方向的因子 1 − η"),
            say("Descent", "结果"),
        ],
        frame,
        {
            say("Converge", "收敛"): [0.15],
            say("Oscillate", "振荡"): [0.47],
            say("Diverge", "发散"): [0.53],
        },
    )
    return Figure(
        [
            Panel(
                bowl,
                say("The path on the bowl", "碗面上的路径"),
                say(
                    "Twenty steps of gradient descent across the level curves of an oval bowl.",
                    "梯度下降在椭圆形等高线之间走出的二十步。",
                ),
            ),
            Panel(
                fall,
                say("The height after each step", "每一步之后的函数值"),
                say(
                    "On a logarithmic scale, "
                    "the height ends up falling for step sizes below 0.5 and rising above it.",
                    "对数刻度下的函数值：步长小于 0.5 时下降，大于 0.5 时最终上升。",
                ),
            ),
        ],
        say(
            "Drag the large dot, or the slider. This bowl is two parabolas at once, "
            "of curvatures 1 and 4. Each step multiplies each "
            r"coordinate by its own factor $1 - \eta c$. The steep direction sets the limit: "
            r"past $\eta = 1/4$ the path zigzags, and past $\eta = 2/4$ it flies out. Can you find "
            "the fastest step size?",
            "拖动大圆点或滑块试试。"
            r"这个碗由两条抛物线合成，曲率分别为 1 和 4。每走一步，"
            r"各坐标都乘以自己的因子 $1 - \eta c$。"
            r"步长的上限由陡的方向决定：超过 $\eta = 1/4$，路径开始来回折返；超过 $\eta = 2/4$，"
            r"就越走越远。"
            "你能找到收敛最快的步长吗？",
        ),
        controls,
    )


def _height(x: np.ndarray) -> float:
    return x**2 @ CURVATURES / 2
