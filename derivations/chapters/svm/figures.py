"""A soft margin at a price of the reader's choice, and a Gaussian kernel at any width."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from derivations.chapters.drawing import (
    AMBER,
    BLUE,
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
    dot,
    guide,
    label,
    number,
    panel,
    strokes,
)
from derivations.chapters.svm.numeric import gaussian_kernel, hinge_losses, weights_from_multipliers
from derivations.chapters.svm.training import fit

# Made up: two clusters, and last of all a yes that has strayed towards the noes.
NOES = [(-2.6, -0.4), (-2, -1.7), (-1.9, 0.9), (-1.2, -0.6), (-0.9, 0.3), (-0.2, -1.7)]
YESES = [(2.7, 0.5), (2, 1.8), (2.1, -0.8), (1.3, 0.4), (0.6, 1.7), (-0.1, -0.6)]
POINTS, POINT_LABELS = np.array(NOES + YESES), np.repeat([-1, 1], [len(NOES), len(YESES)])
PRICES = [0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10]

# Made up too: yes in the middle, and one odd yes among the noes on the right.
PLACES = np.array([-3.6, -3, -2.4, -1.8, -1, -0.4, 0.2, 0.8, 1.6, 2.1, 2.6, 3.1, 3.6])[:, None]
PLACE_LABELS = np.array([-1, -1, -1, -1, 1, 1, 1, 1, -1, -1, 1, -1, -1])
WIDTHS = [0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1, 1.5, 2, 3, 5]
KERNEL_PRICE = 10


def price_of_slack(say: Say) -> Figure:
    plane = panel(say("feature 1", "特征 1"), say("feature 2", "特征 2"), (-3.5, 3.5), (-2.5, 2.5))
    _examples(plane, POINTS, POINT_LABELS)

    losses = panel(say("margin", "间隔"), say("hinge loss", "合页损失"), (-1, 7), (-0.2, 2))
    losses.plot([-1, 1, 7], [2, 0, 0], color=INK, lw=1.2)
    guide(losses, [1, 1], [-0.2, 2])
    label(losses, (1.2, 1.7), say("edge of the gap", "空隙的边缘"), MUTED, "left")

    def frame(C: float) -> Frame:
        machine = fit(POINTS, POINT_LABELS, C)
        w, b = weights_from_multipliers(POINTS, POINT_LABELS, machine.alpha), machine.b
        along = 6 * np.array([-w[1], w[0]]) / np.linalg.norm(w)
        middle, edges = -b * w / (w @ w), np.outer([-1 - b, 1 - b], w) / (w @ w)
        margins = POINT_LABELS * machine.scores(POINTS)
        charges = np.column_stack([margins, hinge_losses(POINTS, POINT_LABELS, w, b)])
        points = {
            "boundary": np.array([middle - along, middle + along]),
            "edges": strokes(edges - along, edges + along),
            "rings": _rings(POINTS[machine.support], 0.2),
            "noes": charges[POINT_LABELS < 0],
            "yeses": charges[POINT_LABELS > 0],
        }
        return Frame(points, [number(2 / np.linalg.norm(w)), str(len(machine.support))])

    controls = Controls(
        [Slider(say("Price of slack C", "惩罚参数 C"), PRICES, 0.3)],
        {
            "boundary": Mark(plane, INK),
            "edges": Mark(plane, MUTED, "dashed"),
            "rings": Mark(plane, AMBER, "thin"),
            "noes": Mark(losses, RED, "dots"),
            "yeses": Mark(losses, BLUE, "dots"),
        },
        [say("Width of the gap", "空隙的宽度"), say("Support vectors", "支持向量的个数")],
        frame,
        {say("Soft", "软间隔"): [0.1], say("Hard", "硬间隔"): [10]},
    )
    return Figure(
        [
            Panel(
                plane,
                say("The boundary and its gap", "分界线与空隙"),
                say(
                    "Two clusters and one stray point, with a boundary between two dashed edges.",
                    "两簇点和一个离群点，分界线位于两条虚线的正中间。",
                ),
            ),
            Panel(
                losses,
                say("What each example pays", "每个样本的损失"),
                say(
                    "The examples lie on a line that falls to zero at the margin 1, then is flat.",
                    "各样本落在一条折线上：折线在间隔为 1 处降到零，此后保持水平。",
                ),
            ),
        ],
        say(
            "Twelve made-up examples, with the support vectors ringed. At the top price $C$ no "
            "example takes any slack: this is the hard margin, and the one stray dot dictates it. "
            "Lower the price, and the gap widens to follow the two clusters.",
            "十二个虚构的样本，圈出的是支持向量。$C$ 取到最大时，松弛变量全为零，这就是硬间隔，"
            "分界线被那个离群的圆点牵着走。调低惩罚参数，空隙变宽，分界线转而由两簇点的整体决定。",
        ),
        controls,
    )


def kernel_width(say: Say) -> Figure:
    axes = panel(say("input", "输入"), say("score", "得分"), (-4.2, 4.2), (-3, 3))
    axes.axhline(0, color=MUTED, lw=0.8)
    for edge in (-1, 1):
        guide(axes, [-4.2, 4.2], [edge, edge])
    examples = np.column_stack([PLACES, PLACE_LABELS])
    _examples(axes, examples, PLACE_LABELS)
    grid = np.linspace(-4.2, 4.2, 169)[:, None]

    def frame(sigma: float) -> Frame:
        machine = fit(PLACES, PLACE_LABELS, KERNEL_PRICE, partial(gaussian_kernel, sigma=sigma))
        points = {
            "score": np.column_stack([grid, machine.scores(grid)]),
            "rings": _rings(examples[machine.support], 0.24),
        }
        wrong = np.sum(PLACE_LABELS * machine.scores(PLACES) <= 0)
        return Frame(points, [str(len(machine.support)), str(wrong)])

    controls = Controls(
        [Slider(say("Width σ", "带宽 σ"), WIDTHS, 1.5)],
        {"score": Mark(axes, INK), "rings": Mark(axes, AMBER, "thin")},
        [say("Support vectors", "支持向量的个数"), say("Examples wrong", "分错的样本数")],
        frame,
    )
    return Figure(
        [
            Panel(
                axes,
                say("A score made of bells", "由钟形函数叠加成的得分"),
                say(
                    "A curve that is positive over the middle examples and negative at both ends.",
                    "一条曲线，在中间的样本处为正，在两端为负。",
                ),
            )
        ],
        say(
            "Each made-up example is drawn at the height of its label, and the price of slack is "
            f"{KERNEL_PRICE}. No straight score separates them. Narrow bells learn every example "
            "by heart, the odd one on the right too. Wider ones ignore it, and very wide ones "
            "cannot bend enough.",
            f"虚构的样本画在各自标签的高度上，惩罚参数取 {KERNEL_PRICE}。线性的得分无法把它们分开。"
            "带宽很小时，模型死记硬背每个样本，连右边那个反常的也不放过；带宽大一些就不再理会它；"
            "带宽太大，曲线又弯不过来了。",
        ),
        controls,
    )


def _examples(axes: Axes, points: np.ndarray, labels: np.ndarray) -> None:
    dot(axes, points[labels < 0], RED, "s", 7)
    dot(axes, points[labels > 0], BLUE)


def _rings(centres: np.ndarray, radius: float) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 17)
    return strokes(*(centres + radius * np.array([np.cos(a), np.sin(a)]) for a in angles))
