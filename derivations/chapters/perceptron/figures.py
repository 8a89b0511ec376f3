"""The three students' five mistakes, and the two bounds that close in on any run."""

import numpy as np

from derivations.chapters.drawing import (
    AMBER,
    BLUE,
    GREEN,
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
    arrow,
    dot,
    label,
    number,
    panel,
)
from derivations.chapters.perceptron.numeric import (
    INPUTS,
    LABELS,
    final_progress,
    final_squared_length,
    students_bound,
)
from derivations.chapters.perceptron.training import fit

SIGNED = LABELS[:, None] * INPUTS
RUN = fit(INPUTS, LABELS)


def five_mistakes(say: Say) -> Figure:
    hours = say("hours above the mean", "比平均多学的小时数")
    scores = panel(hours, say("score", "得分"), (-1.5, 1.5), (-3.5, 3.5))
    scores.axhline(0, color=MUTED, lw=0.8)
    students = np.column_stack([INPUTS[:, 1], np.zeros(3)])
    dot(scores, students[LABELS < 0], RED, "s")
    dot(scores, students[LABELS > 0], BLUE)
    label(scores, (-1, 0.6), say("failed", "不及格"), RED)
    label(scores, (1, -0.6), say("passed", "及格"), BLUE)

    plane = panel(say("intercept", "截距"), say("slope", "斜率"), (-1.9, 2.3), (-0.4, 2.6))
    plane.fill([0, 2.6, 0], [0, 2.6, 2.6], color=GREEN, alpha=0.13, lw=0)
    label(plane, (1.05, 2.38), say("all three right", "三人全对"), GREEN)
    for student, signed in enumerate(SIGNED, 1):
        arrow(plane, (0, 0), signed, MUTED, 1)
        label(plane, signed * (1 + 0.2 / np.linalg.norm(signed)), str(student), MUTED)

    def frame(count: float) -> Frame:
        path = RUN.weights[: int(count) + 1]
        ends = np.array([-1.4, 1.4])
        line = np.column_stack([ends, path[-1, 0] + path[-1, 1] * ends])
        margins = SIGNED @ path[-1]
        return Frame(
            {"line": line, "path": path, "weights": path[-1]},
            [", ".join(number(margin, 0) for margin in margins), str(np.sum(margins <= 0))],
        )

    last = len(RUN.mistakes)
    controls = Controls(
        [Slider(say("Mistakes so far", "已犯错的次数"), range(last + 1), last, 0)],
        {
            "line": Mark(scores, INK),
            "path": Mark(plane, AMBER),
            "weights": Mark(plane, AMBER, "handle"),
        },
        [say("Margins", "三个间隔"), say("Students still wrong", "仍然分错的人数")],
        frame,
        play=say("Run", "运行"),
    )
    return Figure(
        [
            Panel(
                scores,
                say("The score", "得分"),
                say(
                    "A line that ends up below zero at the student who failed, "
                    "and above zero at the two who passed.",
                    "一条直线，最终在不及格的学生处低于零，在两名及格的学生处高于零。",
                ),
            ),
            Panel(
                plane,
                say("The weights", "权重"),
                say(
                    "A zigzag of five moves from the origin into a wedge.",
                    "从原点出发的折线，走五步之后进入一个楔形区域。",
                ),
            ),
        ],
        say(
            "Move the slider to replay the run. Each grey arrow is one student's label times "
            "input, and each mistake moves the weights by one of them. They stop once they are "
            "strictly inside the green wedge.",
            "拖动滑块，重放整个过程。每个灰色箭头是一名学生的“标签乘输入”，"
            "每犯一次错，权重就按其中一个箭头移动。进入绿色楔形的内部之后，权重就不再动了。",
        ),
        controls,
    )


def squeeze(say: Say) -> Figure:
    u = RUN.weights[-1] / np.linalg.norm(RUN.weights[-1])
    gamma, radius = np.min(SIGNED @ u), np.linalg.norm(SIGNED, axis=1).max()
    axes = panel(say("mistakes K", "犯错次数 K"), say("distance", "距离"), (0, 12), (0, 5.6))
    counts = np.linspace(0, np.sqrt(12), 60) ** 2
    ceiling, floor = radius * np.sqrt(counts), gamma * counts
    axes.fill_between(counts, floor, np.maximum(floor, ceiling), color=BLUE, alpha=0.08, lw=0)
    axes.plot(counts, ceiling, color=BLUE)
    axes.plot(counts, floor, color=RED)
    for count in range(1, len(RUN.mistakes) + 1):
        zs = SIGNED[RUN.mistakes[:count]]
        dot(axes, (count, np.sqrt(final_squared_length(zs))), BLUE, size=10)
        dot(axes, (count, final_progress(zs, u)), RED, "s", 6)
    dot(axes, (students_bound(), gamma * students_bound()), INK)
    label(axes, (6.6, 4.3), say("length ≤ R√K", "长度 ≤ R√K"), BLUE, "right")
    label(axes, (6.3, 2.2), say("progress ≥ Kγ", "前进距离 ≥ Kγ"), RED, "left")
    return Figure(
        [
            Panel(
                axes,
                say("No room after ten mistakes", "十次之后再无余地"),
                say(
                    "A straight line meets a square-root curve at 10. "
                    "The five steps of the run lie between them.",
                    "一条直线与一条平方根曲线在 10 处相交，实际的五步都夹在两者之间。",
                ),
            )
        ],
        say(
            "The dots are the length of the three students' weights, and the squares their "
            "progress along $u$. No square can be above its dot, so both must stay in the shaded "
            "region, and that region ends.",
            "圆点是三名学生的例子中权重的长度，方块是它沿 $u$ 前进的距离。"
            "方块不可能高过圆点，所以两者都只能留在阴影之内，而阴影是有尽头的。",
        ),
    )
