"""The softmax of three scores, and the regions of three classes."""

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
    label,
    number,
    panel,
)
from derivations.chapters.fitting.design import with_ones
from derivations.chapters.fitting.loops import descend
from derivations.chapters.softmax.numeric import (
    GRADE_COUNTS,
    softmax_gradient,
    softmax_probabilities,
)

CENTRES = np.array([[-1.8, -0.7], [0.0, 1.1], [1.8, -0.7]])
CLASSES = np.repeat(range(3), 20)
POINTS = CENTRES[CLASSES] + np.random.RandomState(4).normal(0, 0.75, (60, 2))
WALK = 0.4  # the height of the line along which the probabilities are shown


def grades(say: Say) -> Figure:
    names = [say("fail", "不及格"), say("pass", "及格"), say("distinction", "优秀")]
    colours, scores = (BLUE, AMBER, GREEN), np.log(GRADE_COUNTS)

    bars = panel("", say("probability", "概率"), (-0.6, 2.6), (0, 0.6))
    bars.bar(range(3), softmax_probabilities(scores), 0.6, color=colours, alpha=0.75)
    bars.set_xticks(range(3), names)
    bars.set_yticks([0, 1 / 6, 1 / 3, 1 / 2], ["0", "1/6", "1/3", "1/2"])
    for k, chance in enumerate(softmax_probabilities(scores)):
        label(bars, (k, chance + 0.035), say("score ", "得分 ") + number(scores[k]), colours[k])

    moved = panel(
        say("score of distinction", "“优秀”的得分"), say("probability", "概率"), (-3, 5), (0, 1)
    )
    thirds = np.linspace(-3, 5, 41)
    along = softmax_probabilities(np.array([[*scores[:2], third] for third in thirds]))
    moved.axvline(scores[2], color=MUTED, lw=0.7, ls=":")
    for k, at in enumerate([(-2.8, 0.66), (-2.8, 0.45), (0.8, 0.88)]):
        moved.plot(thirds, along[:, k], color=colours[k])
        dot(moved, (scores[2], softmax_probabilities(scores)[k]), colours[k])
        label(moved, at, names[k], colours[k], "left")

    return Figure(
        [
            Panel(
                bars,
                say("Three scores, three probabilities", "三个得分，三个概率"),
                say(
                    "Three bars of heights one half, one third and one sixth.",
                    "三根柱子，高度分别是二分之一、三分之一和六分之一。",
                ),
            ),
            Panel(
                moved,
                say("Raise one score", "提高其中一个得分"),
                say(
                    "One probability rises along a sigmoid, while the other two fall together.",
                    "一个概率沿 S 形曲线上升，另外两个一同下降。",
                ),
            ),
        ],
        say(
            "The fitted probabilities are the shares of the six students. Raise one score, and "
            "its class takes probability from both of the others, which stay in the ratio of "
            "three to two.",
            "拟合出的概率，正是各类别在六名学生中所占的比例。提高一个得分，"
            "这个类别就从另外两类那里分走概率，而那两类始终保持三比二。",
        ),
    )


def regions(say: Say) -> Figure:
    X, Y = with_ones(POINTS), np.eye(3)[CLASSES]
    Theta = descend(lambda T: softmax_gradient(X, Y, T), np.zeros((3, 3)), 0.01, 300)[-1]

    plane = panel("x₁", "x₂", (-3.5, 3.5), (-2.5, 2.5))
    plane.axhline(WALK, color=INK, lw=1.1, ls="--")
    section = panel("x₁", say("probability", "概率"), (-3.5, 3.5), (0, 1.12))
    xs = np.linspace(-3.5, 3.5, 71)
    along = softmax_probabilities(with_ones(np.column_stack([xs, np.full_like(xs, WALK)])) @ Theta)

    # The three borders start where all the scores are equal, and each keeps two of them equal.
    gaps = Theta - np.roll(Theta, 1, axis=1)
    meeting = np.linalg.solve(gaps[1:, :2].T, -gaps[0, :2])
    borders = np.column_stack([-gaps[2], gaps[1]])
    borders *= np.sign(np.sum(borders * (Theta - np.roll(Theta, -1, axis=1))[1:].T, axis=1))[
        :, None
    ]
    ends = meeting + 20 * borders / np.linalg.norm(borders, axis=1, keepdims=True)

    for k, (colour, shape) in enumerate(((BLUE, "o"), (AMBER, "^"), (GREEN, "s"))):
        plane.fill(
            *np.transpose([meeting, ends[k], ends[(k + 1) % 3]]), color=colour, alpha=0.13, lw=0
        )
        plane.plot(*np.transpose([meeting, ends[k]]), color=INK, lw=0.7)
        dot(plane, POINTS[k == CLASSES], colour, shape, 7)
        section.plot(xs, along[:, k], color=colour)
        peak = np.argmax(along[:, k])
        at = (np.clip(xs[peak], -2.7, 2.7), along[peak, k] + 0.07)
        label(section, at, say(f"class {k + 1}", f"第 {k + 1} 类"), colour)

    return Figure(
        [
            Panel(
                plane,
                say("The highest score wins", "得分最高的类别胜出"),
                say(
                    "Three clusters of points in three regions, "
                    "whose straight borders meet at one point.",
                    "三簇点分处三个区域，区域之间的直线边界交于一点。",
                ),
            ),
            Panel(
                section,
                say("Along the dashed line", "沿着虚线看"),
                say(
                    "From left to right, "
                    "each of the three classes in turn has the greatest probability.",
                    "从左到右，三个类别依次成为概率最大的一类。",
                ),
            ),
        ],
        say(
            "Softmax regression on synthetic data. The borders are straight and sharp, but the "
            "probabilities change smoothly across them, and always add up to 1. On a border, the "
            "two leading classes are equally likely.",
            "在合成数据上做 softmax 回归。边界是分明的直线，概率却是平滑过渡的，而且总和始终为 1。"
            "在边界上，领先的两个类别概率相等。",
        ),
    )
