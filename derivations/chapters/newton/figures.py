"""One Newton step for the six students, and a race against gradient descent."""

from functools import partial

import numpy as np

from derivations.chapters.drawing import (
    AMBER,
    BLUE,
    GREEN,
    MUTED,
    RED,
    Controls,
    Figure,
    Frame,
    Mark,
    Panel,
    Say,
    Slider,
    dot,
    guide,
    label,
    number,
    panel,
)
from derivations.chapters.fitting.design import with_ones
from derivations.chapters.fitting.loops import descend, iterate
from derivations.chapters.newton.numeric import (
    logistic_gradient,
    logistic_hessian,
    logistic_loss,
    newton_step,
)
from derivations.chapters.sigmoid.numeric import sigmoid
from derivations.chapters.students import EXTRA_HOURS, PASSED

_random = np.random.RandomState(3)  # unlike a Generator's, its stream never changes
POINTS = _random.uniform([0.3, 0.3], [6.7, 4.7], (60, 2))
X = with_ones(POINTS)
Y = (_random.uniform(size=len(X)) < sigmoid(X @ [-7, 1.2, 1.2])).astype(float)
START = np.array([-0.1, -0.1, 0.2])
SHOWN = [*range(10), *(k * ten for ten in (1, 10, 100) for k in (10, 15, 20, 30, 50, 70)), 10000]
FLOOR = 1e-12  # below it, a difference of two losses is mostly rounding


def parabola(say: Say) -> Figure:
    hours, passed, start = np.array([EXTRA_HOURS], dtype=float).T, np.array(PASSED), np.zeros(1)
    slopes = np.linspace(-1, 2.5, 57)
    losses = [logistic_loss(hours, passed, w) for w in slopes[:, None]]
    derivatives = [logistic_gradient(hours, passed, w).item() for w in slopes[:, None]]
    height = logistic_loss(hours, passed, start)
    fall, bend = logistic_gradient(hours, passed, start)[0], logistic_hessian(hours, start)[0, 0]
    landing = newton_step(hours, passed, start)[0]

    def model(w: np.ndarray) -> np.ndarray:
        return height + fall * w + bend * w**2 / 2

    weight = say("slope w", "斜率 w")
    bowl = panel(weight, say("loss", "损失"), (-1, 2.5), (3.6, 6.2))
    bowl.plot(slopes, losses, color=BLUE)
    bowl.plot(slopes, model(slopes), "--", color=GREEN, lw=1.5)
    dot(bowl, (0, height))
    dot(bowl, (landing, model(landing)), GREEN)
    label(bowl, (0.1, 4.3), say("start", "起点"), align="left")
    label(bowl, (2.45, 4.4), say("loss", "损失"), BLUE, "right")
    label(bowl, (2.15, 5.8), say("parabola", "抛物线"), GREEN, "right")

    rate = panel(weight, say("derivative of the loss", "损失的导数"), (-1, 2.5), (-2.6, 2.6))
    guide(rate, [-1, 2.5], [0, 0])
    rate.plot(slopes, derivatives, color=BLUE)
    rate.plot(slopes, fall + bend * slopes, "--", color=GREEN, lw=1.5)
    dot(rate, (0, fall))
    dot(rate, (landing, 0), GREEN)
    label(rate, (0.1, -1.3), say("start", "起点"), align="left")
    label(rate, (0.6, 0.4), "2/3", GREEN, "right")
    label(rate, (1.85, 2.1), say("tangent", "切线"), GREEN, "right")

    return Figure(
        [
            Panel(
                bowl,
                say("Jump to the bottom of the parabola", "跳到抛物线的最低点"),
                say(
                    "A parabola hugs the loss near the start, and has nearly the same bottom.",
                    "抛物线在起点附近紧贴损失曲线，两者的最低点几乎重合。",
                ),
            ),
            Panel(
                rate,
                say("Or follow the tangent to zero", "也就是沿切线走到零"),
                say(
                    "The tangent to the derivative crosses zero at two thirds.",
                    "导数曲线的切线在三分之二处穿过零。",
                ),
            ),
        ],
        say(
            "Two views of the first Newton step for the six students. To treat the derivative as "
            "a straight line is to treat the loss as a parabola, with the same height, slope and "
            "curvature at the start.",
            "从两个角度看牛顿法的第一步。把导数当成直线，就是把损失当成抛物线，"
            "它在起点处的高度、斜率和曲率都与损失相同。",
        ),
    )


def boundary(say: Say) -> Figure:
    greatest_curvature = np.linalg.eigvalsh(logistic_hessian(X, np.zeros(3)))[-1]
    slow = descend(partial(logistic_gradient, X, Y), START, 1 / greatest_curvature, SHOWN[-1])
    fast = iterate(partial(newton_step, X, Y), START, 10)  # by then it has stopped moving
    paths = {"descent": slow[SHOWN], "newton": fast[np.minimum(SHOWN, 10)]}
    losses = {
        name: np.array([logistic_loss(X, Y, t) for t in path]) for name, path in paths.items()
    }
    least = losses["newton"][-1]
    names = {"descent": say("Gradient descent", "梯度下降"), "newton": say("Newton", "牛顿法")}

    plane = panel("x₁", "x₂", (0, 7), (0, 5))
    dot(plane, POINTS[Y == 1], BLUE, "o", 7)
    dot(plane, POINTS[Y == 0], AMBER, "^", 8)
    plane.plot(*_border(paths["newton"][-1]).T, color=MUTED, lw=8, alpha=0.18)

    race = panel(
        say("step", "步数"), say("loss above its minimum", "损失超出最小值的部分"), log="y"
    )
    race.set_xscale("symlog", linthresh=1, linscale=0.3)  # logarithmic, but with room for step 0
    race.set(xlim=(0, SHOWN[-1]), ylim=(FLOOR / 10, 1e3))
    race.set_xticks([0, 1, 10, 100, 1000, 10000], ["0", "1", "10", "100", "1000", "10⁴"])
    race.minorticks_off()
    curves = {}
    for (name, loss), colour in zip(losses.items(), (RED, GREEN), strict=True):
        curves[name] = np.column_stack([SHOWN, np.maximum(loss - least, FLOOR)])
        race.plot(*curves[name].T, color=colour, lw=1, alpha=0.35)
    label(race, (SHOWN[-1], 200), names["descent"], RED, "right")
    label(race, (8, 1e-6), names["newton"], GREEN, "left")

    def frame(steps: int) -> Frame:
        points, step = {}, SHOWN.index(steps)
        for name, path in paths.items():
            points[name] = _border(path[step])
            points[f"{name} so far"] = curves[name][: step + 1]
            points[f"{name} now"] = curves[name][step]
        return Frame(
            points,
            [number(loss, 4) for loss in (losses["descent"][step], losses["newton"][step], least)],
        )

    controls = Controls(
        [Slider(say("Steps taken", "已走步数"), SHOWN, 5, 0)],
        {
            "descent": Mark(plane, RED, "dashed"),
            "newton": Mark(plane, GREEN),
            "descent so far": Mark(race, RED, "dashed"),
            "newton so far": Mark(race, GREEN),
            "newton now": Mark(race, GREEN, "dots"),
            "descent now": Mark(race, RED, "handle"),
        },
        [
            say("Loss, gradient descent", "梯度下降的损失"),
            say("Loss, Newton", "牛顿法的损失"),
            say("Least possible loss", "损失的最小值"),
        ],
        frame,
        {say("Start", "起点"): [0], say("1000 steps", "走 1000 步"): [1000]},
        play=say("Play", "播放"),
    )
    return Figure(
        [
            Panel(
                plane,
                say("The decision boundary", "决策边界"),
                say(
                    "Two overlapping classes of points, "
                    "and the boundary that each method has reached.",
                    "两类互有重叠的点，以及两种方法各自得到的决策边界。",
                ),
            ),
            Panel(
                race,
                say("How far there is to go", "离终点还有多远"),
                say(
                    "Newton's loss reaches its minimum within ten steps. "
                    "Gradient descent needs thousands.",
                    "牛顿法不到十步就达到最小损失，梯度下降却要走几千步。",
                ),
            ),
        ],
        say(
            "Both methods start from the same weights, and head for the grey band. Gradient "
            "descent (dashed) takes the safe step $1/M$, and needs thousands of them, "
            "largely because these features are "
            "not centred. Newton's method (solid) corrects for the curvature, and within ten steps "
            "only rounding error is left. The data are synthetic.",
            "两种方法从同一组权重出发，目标都是灰色的那条带。梯度下降（虚线）采用稳妥的步长 $1/M$，"
            "却要走上几千步，主要是因为特征没有中心化。牛顿法（实线）按曲率作了修正，不到十步就只剩下舍入误差。图中是合成数据。",
        ),
        controls,
    )


def _border(theta: np.ndarray) -> np.ndarray:
    """A long piece of the line on which the score is zero."""
    normal = theta[1:]
    nearest = -theta[0] * normal / (normal @ normal)
    along = np.array([-normal[1], normal[0]]) / np.linalg.norm(normal)
    return nearest + np.outer([-9, 9], along)
