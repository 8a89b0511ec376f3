"""A first descent, what the tangent promises, and the chords that tell convexity."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from derivations.chapters.drawing import (
    AMBER,
    BLUE,
    GREEN,
    INK,
    MUTED,
    RED,
    Figure,
    Panel,
    Say,
    arrow,
    dot,
    label,
    panel,
)
from derivations.chapters.fitting.loops import descend
from derivations.chapters.gradient_descent.numeric import height_after_step, one_mark_slope
from derivations.chapters.students import MARKS

START = 1.0


def first_descent(say: Say) -> Figure:
    def cost(theta: np.ndarray) -> np.ndarray:
        return np.sum(np.subtract.outer(theta, MARKS) ** 2, axis=-1) / 2

    axes = panel(say("predicted mark θ", "预测的分数 θ"), say("cost", "代价"), (0, 8), (0, 40))
    marks = np.linspace(0.4, 8, 60)
    axes.plot(marks, cost(marks), color=BLUE)
    guesses = descend(np.vectorize(one_mark_slope), np.array(1.0), 1 / 6, 3)
    stops = np.column_stack([guesses, cost(guesses)])
    arrow(axes, stops[0], stops[1], RED, 1.4)
    axes.plot(*stops[1:].T, color=RED, lw=1.4)
    dot(axes, stops, RED)
    for stop in stops:
        label(axes, stop + [0.1, 2.8], f"{stop[0]:g}", RED, "left")
    mean = float(np.mean(MARKS))
    dot(axes, (mean, float(cost(np.array(mean)))), INK, "P")
    label(axes, (mean, 3.5), say("the mean", "平均分"))
    alt = say(
        "Guesses of 1, 3, 4 and 4.5 walk down a parabola whose bottom is at 5.",
        "猜测值 1、3、4、4.5 沿抛物线逐步下降，谷底在 5。",
    )
    return Figure(
        [Panel(axes, say("Three steps towards the mean", "走向平均分的三步"), alt)],
        say(
            "The cost of predicting one mark for all three students. Each step is a sixth of the "
            "slope, so the steps shorten as the curve flattens.",
            "对三名学生预测同一个分数时的代价。每一步的长度是斜率的六分之一，曲线越平，步子越小。",
        ),
    )


def chord(say: Say) -> Figure:
    bowl = _chord(say, lambda s: 0.5 * s**2 + 0.8, GREEN)
    dips = _chord(say, lambda s: 0.35 * (s**2 - 2) ** 2 + 0.25 * s + 1.1, RED)
    return Figure(
        [
            Panel(
                bowl,
                say("Convex", "凸函数"),
                say("A chord lies wholly above a bowl.", "整条弦都在碗形曲线的上方。"),
            ),
            Panel(
                dips,
                say("Not convex", "非凸函数"),
                say(
                    "A chord passes under the hump between two dips.",
                    "弦从两个谷底之间的隆起下方穿过。",
                ),
            ),
        ],
        say(
            "A convex graph stays under every chord. One chord that passes below the graph is "
            "enough to spoil it: here the hump hides the true bottom from a false one.",
            "凸函数的图像总在弦的下方。只要有一条弦落到图像下方，函数就不是凸的："
            "第二幅图中，中间的隆起把真假两个谷底隔开了。",
        ),
    )


def _chord(say: Say, height: Callable[[np.ndarray], np.ndarray], colour: str) -> Axes:
    axes = panel("", say("height", "函数值"), (-2.3, 2.3), (0, 3.6))
    s, ends = np.linspace(-2.1, 2.1, 80), np.array([-1.3, 1.75])
    axes.plot(s, height(s), color=BLUE)
    axes.plot(ends, height(ends), color=colour)
    axes.vlines(ends, 0, height(ends), MUTED, ":", lw=1)
    axes.set_xticks(ends, ["x", "z"])
    axes.set_yticks([])
    dot(axes, np.column_stack([ends, height(ends)]), colour)
    above = height(ends).mean() > height(ends.mean())
    label(axes, (0, height(ends).mean() + (0.25 if above else -0.35)), say("chord", "弦"), colour)
    return axes


def tangent_step(say: Say) -> Figure:
    return Figure(
        [
            _step(say, 0.2, GREEN, say("A short step", "步子小")),
            _step(say, 1.1, RED, say("A long step", "步子大")),
        ],
        say(
            "One step on the parabola $s^2$, from $s = 1$. The tangent always promises a fall, and "
            "a longer step a greater one. But the curve bends away from it: a short step keeps "
            "most of the promise, and a long one ends higher than it began.",
            "在抛物线 $s^2$ 上从 $s = 1$ 出发走一步。按切线预测，函数值总会下降，步子越大降得越多。"
            "可是曲线会逐渐偏离切线：步子小，预测大致兑现；步子太大，终点反而比起点还高。",
        ),
    )


def _step(say: Say, eta: float, colour: str, title: str) -> Panel:
    axes = panel("s", say("height", "函数值"), (-1.6, 1.6), (-1, 2.4))
    s, slope = np.linspace(-1.55, 1.55, 60), 2 * START
    end, height = START - eta * slope, height_after_step(START, eta)
    axes.plot(s, s**2, color=BLUE)
    axes.plot(s, START**2 + slope * (s - START), "--", color=AMBER, lw=1.4)
    axes.vlines([START, end], -0.6, [START**2, height], MUTED, ":", lw=1)
    arrow(axes, (START, -0.6), (end, -0.6), colour)
    dot(axes, (START, START**2), INK)
    dot(axes, (end, height), colour)
    label(axes, (START - 0.08, START**2 + 0.22), say("start", "起点"), INK, "right")
    side = np.sign(end)
    label(
        axes,
        (end - 0.1 * side, height + 0.15),
        f"{height:.2f}",
        colour,
        "right" if side > 0 else "left",
    )
    label(axes, (1.08, 0.75), say("tangent", "切线"), AMBER, "left")
    alt = say(
        f"A step of size {eta} takes the height on a parabola from 1 to {height:.2f}.",
        f"步长为 {eta} 时，抛物线上的函数值从 1 变为 {height:.2f}。",
    )
    return Panel(axes, rf"{title}{say(': ', '：')}$\eta = {eta}$", alt)
