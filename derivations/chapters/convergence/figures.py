"""Gradient descent on a bowl, at a step size of the reader's choice."""

import numpy as np

from derivations.chapters.convergence.numeric import contraction
from derivations.chapters.drawing import (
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

CURVATURES = np.array([1.0, 4.0])
START = np.array([-3.0, 1.2])
STEPS = 20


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
        path = iterate(lambda x: np.vectorize(contraction)(x, eta, CURVATURES), START, STEPS)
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
        factors = [number(contraction(1, eta, curvature)) for curvature in CURVATURES[::-1]]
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
            r"coordinate by its own factor $1 - \eta\lambda$. The steep direction sets the limit: "
            r"past $\eta = 1/4$ the path zigzags, and past $\eta = 2/4$ it flies out. Can you find "
            "the fastest step size?",
            "拖动大圆点或滑块试试。"
            r"这个碗由两条抛物线合成，曲率分别为 1 和 4。每走一步，"
            r"各坐标都乘以自己的因子 $1 - \eta\lambda$。"
            r"步长的上限由陡的方向决定：超过 $\eta = 1/4$，路径开始来回折返；超过 $\eta = 2/4$，"
            r"就越走越远。"
            "你能找到收敛最快的步长吗？",
        ),
        controls,
    )


def _height(x: np.ndarray) -> float:
    return x**2 @ CURVATURES / 2
