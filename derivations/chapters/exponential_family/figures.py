"""Three distributions around their means, and a sigmoid steepened into the perceptron."""

import numpy as np

from derivations.chapters.drawing import (
    AMBER,
    BLUE,
    GREEN,
    INK,
    MUTED,
    Figure,
    Panel,
    Say,
    dot,
    panel,
)
from derivations.chapters.exponential_family.numeric import (
    bernoulli_mean,
    bernoulli_probability,
    gaussian_density,
    gaussian_mean,
    poisson_probability,
)
from derivations.chapters.logistic_regression.numeric import softplus
from derivations.chapters.sigmoid.numeric import sigmoid

SCORES = np.array([-1.5, 0.0, 1.5])


def three_families(say: Say) -> Figure:
    score, target = say("score z", "得分 z"), say("target y", "目标值 y")
    real, binary, count = (
        panel(score, target, (-2.2, 2.6), ylim) for ylim in ((-4.5, 4.5), (-0.25, 1.25), (-0.6, 10))
    )
    binary.set_yticks([0, 0.5, 1])
    z = np.linspace(-2.2, 2.6, 49)
    for axes, mean in ((real, gaussian_mean), (binary, bernoulli_mean), (count, np.exp)):
        axes.plot(z, np.vectorize(mean)(z), color=INK, lw=1.4)
        dot(axes, np.column_stack([SCORES, np.vectorize(mean)(SCORES)]), INK, size=7)
    for at in SCORES:
        ys = at + np.linspace(-3, 3, 41)
        bell = at + 2 * np.vectorize(gaussian_density)(ys, at)
        real.fill(bell, ys, color=BLUE, alpha=0.45, lw=0)
        binary.barh(
            [0, 1], [bernoulli_probability(y, at) for y in (0, 1)], 0.1, at, color=GREEN, alpha=0.55
        )
        chances = [1.4 * poisson_probability(k, at) for k in range(10)]
        count.barh(range(10), chances, 0.65, at, color=AMBER, alpha=0.55)
        for axes in (real, binary, count):
            axes.axvline(at, color=MUTED, lw=0.5)

    return Figure(
        [
            Panel(
                real,
                say("Gaussian", "高斯分布"),
                say(
                    "Three equal bell curves stand along a straight line.",
                    "三条相同的钟形曲线沿一条直线排开。",
                ),
            ),
            Panel(
                binary,
                say("Bernoulli", "伯努利分布"),
                say(
                    "Along a sigmoid, the probability shifts from label 0 to label 1.",
                    "沿着 Sigmoid 曲线，概率从标签 0 逐渐移到标签 1。",
                ),
            ),
            Panel(
                count,
                say("Poisson", "泊松分布"),
                say(
                    "Along an exponential, the counts grow and spread out.",
                    "沿着指数曲线，计数越来越大，也越来越分散。",
                ),
            ),
        ],
        say(
            "A score picks a distribution of the target, drawn sideways here at three scores. The "
            "curve runs through the means, and is the model's prediction. In all three models, "
            "learning is driven by the gap between a target and that curve.",
            "每个得分确定目标值的一个分布，图中在三个得分处把它横过来画出。曲线穿过各个分布的均值，"
            "它就是模型的预测。三种模型的学习，都由目标值与这条曲线的差距推动。",
        ),
    )


def steep_sigmoid(say: Say) -> Figure:
    score = say("score z", "得分 z")
    output = panel(score, "g(tz)", (-3, 3), (-0.04, 1.04))
    loss = panel(
        score, say("loss ÷ t, for label 1", "损失 ÷ t（标签为 1）"), (-3, 3), (-0.12, 3.12)
    )
    z = np.sinh(np.linspace(-3, 3, 81)) * 3 / np.sinh(3)  # closer together near the jump
    for t, colour in ((1, BLUE), (3, GREEN), (10, AMBER)):
        output.plot(z, sigmoid(t * z), color=colour, label=f"t = {t}")
        loss.plot(z, softplus(-t * z) / t, color=colour, label=f"t = {t}")
    limit = say("perceptron", "感知机")
    output.plot([-3, 0, 0, 3], [0, 0, 1, 1], "--", color=INK, lw=1.2, label=limit)
    loss.plot([-3, 0, 3], [3, 0, 0], "--", color=INK, lw=1.2, label=limit)
    output.legend(loc="upper left", borderaxespad=0.1)
    loss.legend(loc="upper right", borderaxespad=0.1)

    return Figure(
        [
            Panel(
                output,
                say("The curve becomes a step", "曲线变成台阶"),
                say(
                    "Sigmoids of steepness 1, 3 and 10 come ever closer to a step from 0 to 1.",
                    "陡峭程度取 1、3、10，Sigmoid 曲线越来越接近阶跃函数。",
                ),
            ),
            Panel(
                loss,
                say("The loss grows a corner", "损失出现折角"),
                say(
                    "The scaled losses come ever closer to two straight lines that meet at zero.",
                    "缩放后的损失越来越接近在原点相接的两条直线。",
                ),
            ),
        ],
        say(
            "As the steepness $t$ grows, a probability hardens into a yes or a no. In the limit "
            "the loss is flat wherever the answer is right, so the perceptron learns only from "
            "its mistakes.",
            "陡峭程度 $t$ 越大，概率就越接近非此即彼的判断。取极限后，凡是答对的地方损失都是平的，"
            "所以感知机只从错误中学习。",
        ),
    )
