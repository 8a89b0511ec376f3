"""The two data sets, and the two ways to read the design matrix times the weights."""

from collections import Counter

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
    canvas,
    dot,
    guide,
    label,
    panel,
)
from derivations.chapters.notation.numeric import predicted_marks, predictions
from derivations.chapters.students import EXTRA_HOURS, HOURS, MARKS, PASSED

X = np.array([[1, 2, 0], [1, 3, 1], [1, 5, 2], [1, 4, 4]])
THETA = np.array([4, 3, 2])


def two_data_sets(say: Say) -> Figure:
    marks = panel(say("hours of study", "学习时间"), say("marks", "成绩"), (0, 4), (0, 10))
    guide(marks, HOURS, predicted_marks())
    dot(marks, np.column_stack([HOURS, MARKS]), BLUE, size=10)

    passes = panel(
        say("extra hours", "多学的时间"), say("passed", "是否及格"), (-2, 2), (-0.4, 1.4)
    )
    passes.set(xticks=[-1, 0, 1], yticks=[0, 1])
    for (x, y), count in Counter(zip(EXTRA_HOURS, PASSED, strict=True)).items():
        spread = 0.18 * (np.arange(count) - (count - 1) / 2)
        dot(passes, [(x + dx, y) for dx in spread], GREEN if y else RED, "o" if y else "s", 10)

    return Figure(
        [
            Panel(
                marks,
                say("Three students: regression", "三名学生：回归"),
                say(
                    "Marks of 2, 7 and 6 after 1, 2 and 3 hours, around a rising line.",
                    "学习 1、2、3 小时的成绩为 2、7、6，散布在一条上升的直线两侧。",
                ),
            ),
            Panel(
                passes,
                say("Six students: classification", "六名学生：分类"),
                say(
                    "With an hour less, one of three passes. With an hour more, two of three do.",
                    "少学一小时的三人中有一人及格，多学一小时的三人中有两人及格。",
                ),
            ),
        ],
        say(
            "Study helps, but does not decide. No line passes through all three marks; the dashed "
            "one predicts 3, 5 and 7. No threshold separates the passes from the fails. "
            "Students with the same data are drawn side by side.",
            "多学有用，但不能决定一切。没有哪条直线能同时穿过三个成绩，图中虚线的预测是 3、5、7；"
            "也没有哪个分界能把及格与不及格完全分开。数据相同的学生并排画出。",
        ),
    )


def design_matrix(say: Say) -> Figure:
    outputs = predictions(X, THETA)
    rows, columns = canvas((0, 10), (-2.7, 4.9)), canvas((0, 10), (-2.7, 4.9))

    second = [MUTED, BLUE, MUTED, MUTED]
    for j in range(3):
        _column(rows, 1.4 + j, X[:, j], second)
    _column(rows, 5.7, THETA, [RED] * 3)
    _column(rows, 8.6, outputs, second)
    for x, text in ((2.4, "X"), (5.7, "θ"), (8.6, "Xθ")):
        label(rows, (x, 4.1), text)
    label(rows, (4.55, 1.5), "×")
    label(rows, (7.15, 1.5), "=")
    products = " + ".join(f"{x} × {weight}" for x, weight in zip(X[1], THETA, strict=True))
    label(rows, (5, -1.5), f"{products} = {outputs[1]}", BLUE)

    for j, colour in enumerate((BLUE, GREEN, AMBER)):
        x = 1.7 + 2.55 * j
        label(columns, (x - 0.65, 1.5), f"{'+ ' * (j > 0)}{THETA[j]} ×", RED, "right")
        _column(columns, x, X[:, j], [colour] * 4)
        label(columns, (x, 4.1), say(f"feature {j + 1}", f"特征 {j + 1}"), colour)
    label(columns, (7.9, 1.5), "=")
    label(columns, (9, 4.1), "Xθ")
    _column(columns, 9, outputs, [MUTED] * 4)
    label(columns, (5, -1.5), say("the same predictions", "得到同样的预测值"), MUTED)

    return Figure(
        [
            Panel(
                rows,
                say("A row is an example", "一行是一个样本"),
                say(
                    f"A matrix of four rows times three weights. Row two gives {products}.",
                    f"四行的矩阵乘以三个权重。第二行给出 {products}。",
                ),
            ),
            Panel(
                columns,
                say("A column is a feature", "一列是一个特征"),
                say(
                    "The three columns, each times its weight, add up to the same predictions.",
                    "三列各乘以自己的权重再相加，得到同样的预测值。",
                ),
            ),
        ],
        say(
            r"Two ways to read $X\theta$. By rows, each prediction is one example's dot product "
            "with the weights. By columns, the predictions are a weighted sum of the features. "
            "The column of ones carries the intercept.",
            r"$X\theta$ 有两种读法。按行读，每个预测值是一个样本与权重的内积；"
            "按列读，整列预测值是各个特征的加权和。全为 1 的那一列对应截距。",
        ),
    )


def _column(axes: Axes, x: float, entries: np.ndarray, colours: list[str]) -> None:
    top = 1 + len(entries) / 2
    for i, (entry, colour) in enumerate(zip(entries, colours, strict=True)):
        shade = 0.08 if colour == MUTED else 0.2
        axes.bar(x, 0.92, 0.92, top - i - 0.46, color=colour, alpha=shade, linewidth=0)
        label(axes, (x, top - i), str(entry), INK)
