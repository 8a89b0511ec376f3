"""The two passes through the tiny network, a network learning, and a check by differences."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from derivations.chapters.backpropagation.numeric import (
    TINY_OUTPUT_WEIGHTS,
    TINY_WEIGHTS,
    _tiny_passes,
)
from derivations.chapters.backpropagation.training import (
    Layer,
    backward,
    fit,
    forward,
    random_layers,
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
    arrow,
    canvas,
    dot,
    label,
    number,
    panel,
    strokes,
)
from derivations.chapters.students import HOURS, MARKS

MEAN_HOURS = np.mean(HOURS)
X = np.array([HOURS]).T - MEAN_HOURS
Y = np.array([MARKS]).T
TWINS = [Layer(np.full((2, 1), 0.5), np.zeros(2)), Layer(np.full((1, 2), 0.5), np.zeros(1))]
STARTS = [TWINS, *(random_layers([1, 2, 1], seed) for seed in (7, 2, 1))]
SHOWN = [0, 1, 2, 3, 5, 10, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000]
FLOOR = 1e-4  # of the plot of the loss
RADIUS = 0.42
PLACES = {
    "x": (0.6, 0),
    "z₁": (2.7, 1.1),
    "z₂": (2.7, -1.1),
    "a₁": (5.3, 1.1),
    "a₂": (5.3, -1.1),
    "s": (7.4, 0),
}
LINKS = [("x", "z₁"), ("x", "z₂"), ("z₁", "a₁"), ("z₂", "a₂"), ("a₁", "s"), ("a₂", "s")]


def two_passes(say: Say) -> Figure:
    passes = _tiny_passes()
    weights, outputs = (
        [f"× {number(w, 0)}" for w in ws] for ws in (TINY_WEIGHTS, TINY_OUTPUT_WEIGHTS)
    )
    slopes = [f"× {int(z > 0)}" for z in passes.z]
    forwards = _diagram(
        [HOURS[1], *passes.z, *passes.a, passes.s],
        [f"{weights[0]} + 1", f"{weights[1]} − 5", "ReLU", "ReLU", *outputs],
        is_forward=True,
    )
    backwards = _diagram(
        [passes.by_z @ TINY_WEIGHTS, *passes.by_z, *passes.by_a, passes.by_s],
        [*weights, *slopes, *outputs],
        is_forward=False,
    )
    return Figure(
        [
            Panel(
                forwards,
                say("Forwards: the values", "前向：各处的值"),
                say(
                    "The input 2 gives the scores 3 and −1, the activations 3 and 0, "
                    "and the prediction 6.",
                    "输入 2 给出得分 3 和 −1、激活值 3 和 0，以及预测值 6。",
                ),
            ),
            Panel(
                backwards,
                say("Backwards: the derivatives of the loss", "反向：损失对各处的导数"),
                say(
                    "The error −1 becomes −2 and −3 at the activations, "
                    "and −2 and 0 at the scores.",
                    "误差 −1 传到激活值处变成 −2 和 −3，传到得分处变成 −2 和 0。",
                ),
            ),
        ],
        say(
            "The same links, walked in both directions. Going back, each link multiplies by its "
            "own slope, and where links meet we add. The derivative by a weight is the red number "
            "on its right times the blue number on its left.",
            "同样的连线，正反各走一遍。往回走时，每经过一条连线就乘以它的斜率，几条连线汇合处则相加。"
            "损失对某个权重的导数，等于它右端的红色数乘以它左端的蓝色数。",
        ),
    )


def learning_a_bend(say: Say) -> Figure:
    curve = panel(say("hours of study", "学习时间"), say("marks", "成绩"), (0.5, 3.5), (-5, 9))
    dot(curve, np.column_stack([HOURS, MARKS]), INK)
    fall = panel(say("step", "步数"), say("loss", "损失"), ylim=(FLOOR / 2, 100), log="y")
    fall.set_xscale("symlog", linthresh=1, linscale=0.3)  # logarithmic, but with room for step 0
    fall.set_xlim(0, SHOWN[-1])
    fall.set_xticks([0, 1, 10, 100, 1000], ["0", "1", "10", "100", "1000"])
    fall.minorticks_off()
    hours = np.linspace(0.5, 3.5, 31)

    def frame(steps: int, start: int) -> Frame:
        so_far = _path(start)[: SHOWN.index(steps) + 1]
        losses = [_loss(layers) for layers in so_far]
        history = np.column_stack([SHOWN[: len(losses)], np.maximum(losses, FLOOR)])
        _, activations, scores = forward(so_far[-1], hours[:, None] - MEAN_HOURS)
        first, second = (activations * so_far[-1][-1].W).T
        return Frame(
            {
                "units": strokes(*np.stack([[hours, hours], [first, second]]).T),
                "prediction": np.column_stack([hours, scores]),
                "history": history,
                "now": history[-1],
            },
            [number(losses[-1], 4)],
        )

    controls = Controls(
        [
            Slider(say("Steps taken", "已走步数"), SHOWN, 300, 0),
            Slider(say("Starting weights", "初始权重的编号"), range(len(STARTS)), 1, 0),
        ],
        {
            "units": Mark(curve, GREEN, "thin"),
            "prediction": Mark(curve, BLUE),
            "history": Mark(fall, BLUE),
            "now": Mark(fall, BLUE, "handle"),
        },
        [say("Loss", "损失")],
        frame,
        {
            say("A good start", "好的起点"): [1000, 1],
            say("An unlucky start", "不走运的起点"): [1000, 2],
            say("Equal weights", "权重全都相同"): [1000, 0],
        },
        play=say("Play", "播放"),
    )
    return Figure(
        [
            Panel(
                curve,
                say("The prediction, and each unit's share", "预测值与各单元的贡献"),
                say(
                    "Two S-shaped curves add up to one that can bend through all three marks.",
                    "两条 S 形曲线相加，得到一条能够穿过三个成绩的曲线。",
                ),
            ),
            Panel(
                fall,
                say("The loss so far", "到目前为止的损失"),
                say(
                    "From a good start the loss falls to zero. From others it stalls near 0.25.",
                    "起点好时损失降到零，否则停在 0.25 附近。",
                ),
            ),
        ],
        say(
            "Two tanh units learn the three students. The prediction (thick) is their two shares "
            "(thin) plus a bias. Starts 1 to 3 are random. From start 2, both shares learn to "
            "rise, and descent stalls. In start 0 the units are equal, and their curves never "
            "part: exercise 2 shows why.",
            "两个 tanh 单元学习三名学生的数据。"
            "预测值（粗线）等于两个单元的贡献（细线）之和再加上偏置。"
            "1 至 3 号初始权重是随机的。从 2 号出发，两条细线都学成了上升的，下降就停滞了。"
            "0 号的两个单元完全相同，两条细线永远不会分开，原因见习题 2。",
        ),
        controls,
    )


def size_of_the_nudge(say: Say) -> Figure:
    hidden, output = layers = random_layers([1, 2, 1], seed=0)
    kept = forward(layers, X)
    derivative = backward(layers, kept, kept[-1] - Y)[0].W[0, 0]

    def loss(t: float) -> float:
        return _loss([Layer(hidden.W + [[t], [0]], hidden.b), output])

    def estimates(power: float) -> np.ndarray:
        t = 10.0**power
        return np.array([(loss(t) - loss(0)) / t, (loss(t) - loss(-t)) / (2 * t)])

    powers = range(-14, 0)
    nudges = 10.0 ** np.array(powers)
    errors = np.abs([estimates(power) - derivative for power in powers]).clip(1e-12)
    axes = panel(
        say("nudge t", "改动量 t"), say("error", "估计的误差"), (3e-15, 0.3), (1e-12, 10), log="xy"
    )
    axes.plot(nudges, errors[:, 0], "--", color=RED)
    axes.plot(nudges, errors[:, 1], color=BLUE)
    label(axes, (1e-3, 0.3), say("forward", "前向差分"), RED, "right")
    label(axes, (0.2, 1e-10), say("central", "中心差分"), BLUE, "right")
    label(axes, (1e-14, 1e-8), say("rounding", "舍入误差"), MUTED, "left")

    def frame(power: int) -> Frame:
        at = powers.index(power)
        return Frame(
            {"forward": [nudges[at], errors[at, 0]], "central": [nudges[at], errors[at, 1]]},
            [number(value, 10) for value in (*estimates(power), derivative)],
        )

    controls = Controls(
        [Slider(say("The nudge is 10 to the power", "改动量是 10 的几次方"), powers, -2, 0)],
        {"forward": Mark(axes, RED, "dots"), "central": Mark(axes, BLUE, "handle")},
        [
            say("Forward difference", "前向差分"),
            say("Central difference", "中心差分"),
            say("Backpropagation", "反向传播"),
        ],
        frame,
    )
    return Figure(
        [
            Panel(
                axes,
                say("Neither too large nor too small", "既不能太大，也不能太小"),
                say(
                    "Two V-shaped curves. The central difference reaches a much smaller error.",
                    "两条 V 形曲线，中心差分能达到的误差小得多。",
                ),
            )
        ],
        say(
            "One derivative of a network with two tanh units, estimated both ways. On the right, "
            "the central difference's error falls twice as steeply. On the left, rounding ruins "
            "both.",
            "用两种差分估计同一个导数，网络含两个 tanh 单元。"
            "在右侧，中心差分的误差曲线陡一倍；在左侧，两者都毁于舍入误差。",
        ),
        controls,
    )


def _diagram(values: Sequence[float], factors: Sequence[str], is_forward: bool) -> Axes:
    """The tiny network, with a value for each of its places and a text for each of its links."""
    axes, colour = canvas((0, 8), (-2.2, 2.2)), BLUE if is_forward else RED
    for (name, (x, y)), value in zip(PLACES.items(), values, strict=True):
        axes.add_patch(Circle((x, y), RADIUS, fill=False, color=MUTED, lw=0.9))
        label(axes, (x, y), number(value, 0), colour)
        label(axes, (x, y + np.copysign(0.72, y)), name, MUTED)
    for link, text in zip(LINKS, factors, strict=True):
        left, right = (np.array(PLACES[name]) for name in link)
        along = (right - left) / np.linalg.norm(right - left)
        ends = left + RADIUS * along, right - RADIUS * along
        tail, head = ends if is_forward else ends[::-1]
        arrow(axes, tail, head, colour, 1.3)
        middle = (left + right) / 2
        outwards = np.sign(middle[1]) * np.array([-along[1], along[0]])
        label(axes, middle + outwards * [0.3, 0.55 if along[1] else 0.4], text)
    return axes


@cache
def _path(start: int) -> list[list[Layer]]:
    path = fit(STARTS[start], X, Y, 0.1, SHOWN[-1], len(X), predict=lambda scores: scores)
    return [path[steps] for steps in SHOWN]


def _loss(layers: Sequence[Layer]) -> float:
    return np.sum((forward(layers, X)[-1] - Y) ** 2) / 2
