"""What the tangent promises, and what a step delivers."""

import numpy as np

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
from derivations.chapters.gradient_descent.numeric import parabola_step

START = 1.0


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
    end, height = START - eta * slope, parabola_step(START, eta)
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
