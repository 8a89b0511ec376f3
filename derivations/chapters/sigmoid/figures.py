"""One chance on three scales, and the sigmoid with its slope."""

import numpy as np

from derivations.chapters.drawing import (
    AMBER,
    BLUE,
    GREEN,
    MUTED,
    Controls,
    Figure,
    Frame,
    Mark,
    Panel,
    Say,
    Slider,
    guide,
    label,
    number,
    panel,
)
from derivations.chapters.sigmoid import numeric


def odds(say: Say) -> Figure:
    probability = say("probability p", "概率 p")
    ratio = panel(probability, say("odds", "几率"), (0, 1), (0, 20))
    score = panel(probability, say("log-odds", "对数几率"), (0, 1), (-4, 4))
    p = numeric.sigmoid(np.linspace(-5, 4.2, 90))
    ratio.plot(p, numeric.odds(p), color=BLUE)
    score.plot(p, numeric.logit(p), color=GREEN)
    ratio.axhline(1, color=MUTED, lw=0.7, ls=":")
    score.axhline(0, color=MUTED, lw=0.7, ls=":")
    ratio.set_yticks([1, 5, 10, 15, 20])
    for axes in (ratio, score):
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "0.25", "0.5", "0.75", "1"])

    def frame(p: float) -> Frame:
        r, z = float(numeric.odds(p)), float(numeric.logit(p))
        points = {
            "to odds": [(p, 0), (p, r), (0, r)],
            "odds": [(p, r)],
            "to logit": [(p, -4), (p, z), (0, z)],
            "logit": [(p, z)],
        }
        return Frame(points, [f"{p:.0%} : {1 - p:.0%}", number(r), number(z)])

    controls = Controls(
        [Slider(say("Probability", "概率"), [k / 100 for k in range(5, 96)], 0.8)],
        {
            "to odds": Mark(ratio, MUTED, "thin"),
            "odds": Mark(ratio, BLUE, "handle"),
            "to logit": Mark(score, MUTED, "thin"),
            "logit": Mark(score, GREEN, "handle"),
        },
        [
            say("For : against", "发生 : 不发生"),
            say("Odds", "几率"),
            say("Log-odds (logit)", "对数几率（logit）"),
        ],
        frame,
        {"1 : 9": [0.1], "1 : 1": [0.5], "9 : 1": [0.9]},
    )
    return Figure(
        [
            Panel(
                ratio,
                say("The odds are lopsided", "几率两边不对称"),
                say(
                    "The odds stay below 1 until the probability is one half, "
                    "then rise without bound.",
                    "概率不到一半时几率小于 1，此后几率无限增大。",
                ),
            ),
            Panel(
                score,
                say("Their logarithm is symmetric", "取对数后就对称了"),
                say(
                    "The log-odds pass through zero at one half, "
                    "and run off to infinity on both sides.",
                    "对数几率在概率为一半时等于零，向两端分别趋于正负无穷。",
                ),
            ),
        ],
        say(
            "Compare the probabilities 0.1 and 0.9. Their odds, 1/9 and 9, look nothing alike, but "
            "their log-odds differ only in sign. Swap the axes of the second plot, and you have "
            "the sigmoid.",
            "比较概率 0.1 和 0.9：它们的几率是 1/9 和 9，相差悬殊，对数几率却只差一个符号。"
            "把第二幅图的两条坐标轴对调，得到的就是 Sigmoid 函数。",
        ),
        controls,
    )


def curve(say: Say) -> Figure:
    score = say("score z", "得分 z")
    height = panel(score, say("probability g(z)", "概率 g(z)"), (-6, 6), (-0.04, 1.04))
    slope = panel(score, say("slope of the sigmoid", "Sigmoid 的导数"), (-6, 6), (-0.01, 0.27))
    scores = np.linspace(-6, 6, 61)
    guide(height, [-6, 0, 0, 6], [0, 0, 1, 1])
    label(height, (-0.3, 0.9), say("step", "阶跃函数"), MUTED, "right")
    height.plot(scores, numeric.sigmoid(scores), color=BLUE)
    height.set_yticks([0, 0.5, 1])
    slope.plot(scores, numeric.sigmoid_derivative(scores), color=GREEN)
    slope.set_yticks([0, 0.1, 0.25])

    def frame(z: float) -> Frame:
        p, rise = float(numeric.sigmoid(z)), float(numeric.sigmoid_derivative(z))
        points = {
            "tangent": [(z + run, p + run * rise) for run in (-1.5, 1.5)],
            "height": [(z, p)],
            "slope": [(z, rise)],
        }
        return Frame(points, [number(p, 3), number(1 - p, 3), number(rise, 3)])

    controls = Controls(
        [Slider(say("Score", "得分"), [k / 10 for k in range(-50, 51)], 0.7, 1)],
        {
            "tangent": Mark(height, AMBER),
            "height": Mark(height, BLUE, "handle"),
            "slope": Mark(slope, GREEN, "handle"),
        },
        [say("Yes", "“是”的概率"), say("No", "“否”的概率"), say("Slope", "导数")],
        frame,
    )
    return Figure(
        [
            Panel(
                height,
                say("The sigmoid", "Sigmoid 函数的图像"),
                say(
                    "An S-shaped curve rises from 0 to 1, through one half at the score zero.",
                    "一条 S 形曲线从 0 升到 1，在得分为零处经过二分之一。",
                ),
            ),
            Panel(
                slope,
                say("Its slope", "它的导数"),
                say(
                    "A bell-shaped curve peaks at one quarter, and fades on both sides.",
                    "一条钟形曲线，最高处是四分之一，向两侧逐渐趋于零。",
                ),
            ),
        ],
        say(
            r"The sigmoid is a smoothed step. At the score $\log 2$, about 0.7, it gives two "
            "thirds. Move the score, and watch the tangent: it is steepest at zero, and nearly "
            "flat once the answer is all but certain.",
            r"Sigmoid 好比磨圆了的台阶。得分为 $\log 2$（约 0.7）时，函数值是三分之二。"
            "拖动得分，看看切线：它在零点最陡，到了答案几乎确定的地方就近乎水平。",
        ),
        controls,
    )
