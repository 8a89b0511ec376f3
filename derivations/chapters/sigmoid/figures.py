"""One chance on three scales: probability, odds and log-odds."""

import numpy as np

from derivations.chapters.drawing import (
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
            "把第二幅图的两条坐标轴对调，得到的就是 sigmoid 函数。",
        ),
        controls,
    )
