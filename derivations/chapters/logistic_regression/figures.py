"""The fit to the six students, and the loss of one example."""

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
    label,
    number,
    panel,
)
from derivations.chapters.fitting.design import with_ones
from derivations.chapters.logistic_regression.numeric import likelihood, softplus
from derivations.chapters.sigmoid.numeric import sigmoid
from derivations.chapters.students import EXTRA_HOURS, PASSED


def students(say: Say) -> Figure:
    hours, passed = np.array(EXTRA_HOURS), np.array(PASSED)
    slopes, line = np.linspace(-1, 2.5, 71), np.linspace(-3, 3, 31)

    def likelihood_at(slope: float) -> float:
        return likelihood(np.array([0, slope]), with_ones(hours), passed)

    fit = panel(
        say("extra hours", "多学的小时数"),
        say("chance of a pass", "及格概率"),
        (-3, 3),
        (-0.08, 1.08),
    )
    fit.set_yticks([0, 1 / 3, 2 / 3, 1], ["0", "1/3", "2/3", "1"])
    fit.set_xticks(range(-3, 4))
    for x in (-1, 1):
        group = passed[hours == x]
        fit.plot([x - 0.35, x + 0.35], [group.mean()] * 2, color=AMBER)
        for y in (0, 1):
            count = np.sum(group == y)
            apart = 0.24 * (np.arange(count) - (count - 1) / 2)  # or they would hide each other
            dot(fit, [(x + shift, y) for shift in apart], BLUE if y else RED)
    hill = panel(say("slope w", "斜率 w"), say("likelihood", "似然"), (-1, 2.5), (0, 0.025))
    hill.plot(slopes, [likelihood_at(w) for w in slopes], color=GREEN)
    hill.set_yticks([0, 0.01, 0.02])
    hill.axvline(np.log(2), color=MUTED, lw=0.7, ls=":")
    label(hill, (0.76, 0.002), "log 2", MUTED, "left")

    def frame(w: float) -> Frame:
        points = {
            "curve": np.column_stack([line, sigmoid(w * line)]),
            "here": np.array([(w, likelihood_at(w))]),
        }
        chances = [number(sigmoid(score), 3) for score in (-w, w)]
        return Frame(points, [*chances, number(likelihood_at(w), 4)])

    controls = Controls(
        [Slider(say("Slope", "斜率"), [k / 10 for k in range(-10, 26)], 0.7, 1)],
        {"curve": Mark(fit, GREEN), "here": Mark(hill, GREEN, "handle")},
        [
            say("Pass chance, an hour less", "少学一小时的及格概率"),
            say("Pass chance, an hour more", "多学一小时的及格概率"),
            say("Likelihood", "似然"),
        ],
        frame,
        {say("A coin", "抛硬币"): [0], say("Too sure", "过于自信"): [2.5]},
    )
    return Figure(
        [
            Panel(
                fit,
                say("Six students and a sigmoid", "六名学生与一条 Sigmoid 曲线"),
                say(
                    "Three fails lie at height 0 and three passes at height 1. "
                    "The best sigmoid runs through one third and two thirds.",
                    "三个不及格的点在高度 0，三个及格的点在高度 1。"
                    "最优的曲线经过三分之一和三分之二。",
                ),
            ),
            Panel(
                hill,
                say("How well each slope explains them", "各个斜率的似然"),
                say(
                    "The likelihood has a single peak, at a slope of about 0.69.",
                    "似然只有一个峰，位于斜率约 0.69 处。",
                ),
            ),
        ],
        say(
            "The intercept is held at 0. The likelihood peaks where the curve runs through the "
            "two pass rates (the short bars). A steeper curve suits four of the students better, "
            "but the other two cost it more than it gains.",
            "截距固定为 0。曲线恰好穿过两组的及格率（短横线）时，似然最大。"
            "曲线再陡一些，对其中四名学生更有利，但在另外两名身上失去的更多。",
        ),
        controls,
    )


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
    label(margin, (-2, 2.5), say("logistic loss", "逻辑损失"), GREEN, "left")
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
            "没有坡度可循。逻辑损失处处有坡度，而且错得越厉害，坡越陡。",
        ),
    )
