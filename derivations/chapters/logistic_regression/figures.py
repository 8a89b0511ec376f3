"""The loss of one example, against its predicted probability and against its margin."""

import numpy as np

from derivations.chapters.drawing import (
    AMBER,
    BLUE,
    GREEN,
    MUTED,
    RED,
    Figure,
    Panel,
    Say,
    dot,
    label,
    panel,
)
from derivations.chapters.logistic_regression.numeric import softplus
from derivations.chapters.sigmoid.numeric import sigmoid


def losses(say: Say) -> Figure:
    loss = say("loss", "损失")
    chance = panel(
        say("predicted probability of label 1", "预测标签为 1 的概率"), loss, (0, 1), (0, 4.2)
    )
    z = np.linspace(-4.4, 4.4, 67)
    chance.plot(sigmoid(z), softplus(-z), color=BLUE)
    chance.plot(sigmoid(z), softplus(z), color=RED)
    dot(chance, (0.5, softplus(z * 0)[0]), MUTED)
    label(chance, (0.5, 1.1), "log 2", MUTED)
    label(chance, (0.08, 3.2), say("the label is 1", "标签为 1"), BLUE, "left")
    label(chance, (0.92, 3.2), say("the label is 0", "标签为 0"), RED, "right")

    margin = panel(say("margin", "间隔"), loss, (-4, 4), (0, 4.2))
    margin.axvspan(-4, 0, color=RED, alpha=0.06, lw=0)
    margin.plot([-4, 0, 0, 4], [1, 1, 0, 0], "--", color=AMBER, lw=1.5)
    margin.plot(z, softplus(-z), color=GREEN)
    label(margin, (-2, 2.5), say("logistic loss", "对数几率损失"), GREEN, "left")
    label(margin, (-2.2, 0.72), say("count of errors", "0/1 损失"), AMBER)
    label(margin, (-0.2, 3.9), say("wrong", "分错"), MUTED, "right")
    label(margin, (0.2, 3.9), say("right", "分对"), MUTED, "left")

    return Figure(
        [
            Panel(
                chance,
                say("Two curves, by probability", "按概率看，是两条曲线"),
                say(
                    "Two mirrored curves cross at one half. "
                    "Each is zero at its own label and unbounded at the other.",
                    "两条互为镜像的曲线在 0.5 处相交，各自在正确的一端为零，在错误的一端趋于无穷。",
                ),
            ),
            Panel(
                margin,
                say("One curve, by margin", "按间隔看，是一条曲线"),
                say(
                    "The loss falls almost straight for negative margins, "
                    "then flattens towards zero.",
                    "间隔为负时损失几乎沿直线下降，间隔为正时逐渐贴近零。",
                ),
            ),
        ],
        say(
            r"A shrug costs $\log 2$, and a confident mistake costs without limit. Counting errors "
            "would give flat steps, with no slope to follow. The logistic loss slopes everywhere, "
            "and most steeply where the model is most wrong.",
            r"不置可否，损失是 $\log 2$；自信却答错，损失没有上限。若只数错误的个数，"
            r"得到的是平坦的台阶，"
            "没有坡度可循。对数几率损失处处有坡度，而且错得越厉害，坡越陡。",
        ),
    )
