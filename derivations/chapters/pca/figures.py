"""A line that the reader turns through the three students, and the three moves of an SVD."""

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
    canvas,
    dot,
    guide,
    label,
    number,
    panel,
    strokes,
)
from derivations.chapters.pca.marks import CENTRED_MARKS
from derivations.chapters.pca.numeric import reconstruction, reconstruction_error, variance_along

STUDENTS = np.array(CENTRED_MARKS, dtype=float)
ANGLES = list(range(0, 181, 3))
STRETCHING = np.array([[1.8, 0.9], [0.1, 0.9]])


def turning_line(say: Say) -> Figure:
    plane = panel(
        say("first test, centred", "第一次测验（中心化）"),
        say("second test, centred", "第二次测验（中心化）"),
        (-5.6, 5.6),
        (-4, 4),
    )
    dot(plane, STUDENTS, INK)
    dot(plane, (0, 0), MUTED, "P")

    split = panel(
        say("angle of the line, in degrees", "直线的角度（度）"),
        say("mean square", "均方"),
        (0, 180),
        (0, 11),
    )
    split.set_xticks(range(0, 181, 45))
    kept, errors = np.transpose([_kept_and_error(angle) for angle in ANGLES])
    split.plot(ANGLES, kept, color=BLUE)
    split.plot(ANGLES, errors, color=RED)
    guide(split, ANGLES, kept + errors)
    label(split, (90, 10.1), say("their sum", "两者之和"), MUTED)
    label(split, (45, 6.2), say("kept", "保留"), BLUE)
    label(split, (135, 6.2), say("error", "误差"), RED)

    def frame(angle: float) -> Frame:
        w = _direction(angle)
        feet = reconstruction(STUDENTS, w[:, None])
        variance, error = _kept_and_error(angle)
        points = {
            "line": np.outer([-3.9, 3.9], w),
            "errors": strokes(STUDENTS, feet),
            "feet": feet,
            "kept": np.array([angle, variance]),
            "error": np.array([angle, error]),
        }
        return Frame(points, [number(variance), number(error), number(variance + error)])

    controls = Controls(
        [Slider(say("Angle, in degrees", "角度（度）"), ANGLES, 15, digits=0)],
        {
            "line": Mark(plane, BLUE),
            "errors": Mark(plane, RED, "thin"),
            "feet": Mark(plane, BLUE, "dots"),
            "error": Mark(split, RED, "dots"),
            "kept": Mark(split, BLUE, "handle"),
        },
        [say("Variance kept", "保留的方差"), say("Error", "误差"), say("Sum", "两者之和")],
        frame,
        {
            say("First test only", "只看第一次"): [0],
            say("Best", "最好"): [45],
            say("Worst", "最差"): [135],
        },
    )
    return Figure(
        [
            Panel(
                plane,
                say("Three students on one line", "把三名学生放到一条直线上"),
                say(
                    "Three points, each joined at a right angle to a line through their centre.",
                    "三个点，各自向一条过中心的直线作垂线。",
                ),
            ),
            Panel(
                split,
                say("What is kept, and what is lost", "留下的与丢掉的"),
                say(
                    "Two waves that mirror each other. At 45 degrees the variance kept is "
                    "highest, and the error lowest. Their sum is level.",
                    "两条上下对称的波浪线。45 度时保留的方差最大，误差最小；两者之和是一条水平线。",
                ),
            ),
        ],
        say(
            "Turn the line with the slider. The variance kept is the spread of the blue dots along "
            "it. The error is the mean squared length of the red strokes. Whatever one gains, "
            "the other loses.",
            "拖动滑块，转动直线。保留的方差是蓝点沿直线的分散程度，误差是红色线段长度平方的平均值。"
            "一个增加多少，另一个就减少多少。",
        ),
        controls,
    )


def circle_to_ellipse(say: Say) -> Figure:
    U, sigma, Vt = np.linalg.svd(STRETCHING)
    upwards = np.sign(Vt[:, 1])  # the library may return either sign of each pair
    circle = _direction(np.linspace(0, 360, 73))
    before, after = (canvas((-2.9, 2.9), (-1.5, 1.5)) for _ in range(2))
    for axes, outline, tips, names in (
        (before, circle, Vt.T * upwards, ("v₁", "v₂")),
        (after, STRETCHING @ circle, U * sigma * upwards, ("σ₁u₁", "σ₂u₂")),
    ):
        axes.fill(*outline, facecolor=(BLUE, 0.08), edgecolor=BLUE, lw=1)
        for tip, name, colour in zip(tips.T, names, (GREEN, AMBER), strict=True):
            arrow(axes, (0, 0), tip, colour)
            label(axes, tip + 0.35 * tip / np.linalg.norm(tip), name, colour)
    return Figure(
        [
            Panel(
                before,
                say("Vectors of length 1", "长度为 1 的向量"),
                say("A circle with two perpendicular radii.", "一个圆和两条互相垂直的半径。"),
            ),
            Panel(
                after,
                say("The same, times a matrix", "乘以矩阵之后"),
                say(
                    "An ellipse. The two radii have become its long and short half-axes.",
                    "一个椭圆，两条半径成了它的长半轴和短半轴。",
                ),
            ),
        ],
        say(
            "A matrix turns a circle into an ellipse. It spoils most right angles, but not that "
            "between the columns of $V$. They land on the axes of the ellipse, which point along "
            "the columns of $U$, and the singular values are their new lengths.",
            "矩阵把圆变成椭圆。大多数直角都不再是直角，$V$ 的两列却仍然垂直："
            "它们落在椭圆的两条轴上，方向是 $U$ 的两列，长度就是奇异值。",
        ),
    )


def _direction(degrees: float | np.ndarray) -> np.ndarray:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def _kept_and_error(degrees: float) -> tuple[float, float]:
    w = _direction(degrees)
    return variance_along(STUDENTS, w), reconstruction_error(STUDENTS, w[:, None])
