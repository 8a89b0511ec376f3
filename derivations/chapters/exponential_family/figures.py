"""The sigmoid and its loss, steepened until they become the perceptron's."""

import numpy as np

from derivations.chapters.drawing import AMBER, BLUE, GREEN, INK, Figure, Panel, Say, panel
from derivations.chapters.logistic_regression.numeric import softplus
from derivations.chapters.sigmoid.numeric import sigmoid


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
                    "陡度为 1、3、10 的 sigmoid 曲线越来越接近从 0 跳到 1 的阶跃函数。",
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
            "陡度 $t$ 越大，概率就越接近非此即彼的判断。取极限后，凡是答对的地方损失都是平的，"
            "所以感知机只从错误中学习。",
        ),
    )
