"""The six students, projected onto a line that the reader turns."""

import numpy as np

from derivations.chapters.drawing import (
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
    dot,
    label,
    number,
    panel,
    strokes,
)
from derivations.chapters.fisher.absences import INPUTS
from derivations.chapters.fisher.numeric import fisher_weights, quotient
from derivations.chapters.fisher.scatter import gap_and_scatter
from derivations.chapters.students import PASSED

XS, YS = np.array(INPUTS), np.array(PASSED)
GAP, SCATTER = gap_and_scatter(XS, YS)
ANGLES = range(-90, 91)


def _direction(degrees: float) -> np.ndarray:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def _nearest_angle(w: np.ndarray) -> int:
    return round(np.degrees(np.arctan(w[1] / w[0])))


def turning_line(say: Say) -> Figure:
    plane = panel(
        say("extra hours", "多学的时间"),
        say("extra absences", "多缺的课"),
        (-5.25, 5.25),
        (-3.75, 3.75),
    )
    dot(plane, XS[YS == 0], RED, "X", 10)
    dot(plane, XS[YS == 1], BLUE, "s")
    label(plane, (-5, 3.2), say("× failed", "× 不及格"), RED, "left")
    label(plane, (5, -3.2), say("■ passed", "■ 及格"), BLUE, "right")

    curve = panel(
        say("angle of the line (degrees)", "直线的倾角（度）"),
        say("quotient J", "准则的值 J"),
        (-90, 90),
        (-0.1, 2.6),
    )
    curve.set_xticks(range(-90, 91, 45))
    fine = np.linspace(-90, 90, 721)
    curve.plot(fine, [quotient(_direction(angle), GAP, SCATTER) for angle in fine], color=GREEN)

    def frame(angle: float) -> Frame:
        w = _direction(angle)
        shadows, height = np.outer(XS @ w, w), quotient(w, GAP, SCATTER)
        points = {
            "line": np.outer([-7, 7], w),
            "drops": strokes(XS, shadows),
            "failed": shadows[YS == 0],
            "passed": shadows[YS == 1],
            "height": np.array([angle, height]),
        }
        return Frame(points, [number((w @ GAP) ** 2), number(w @ SCATTER @ w), number(height)])

    widest = np.linalg.eigh(np.cov(XS.T)).eigenvectors[:, -1]
    controls = Controls(
        [Slider(say("Angle", "倾角"), ANGLES, 20, 0)],
        {
            "line": Mark(plane, INK, "thin"),
            "drops": Mark(plane, MUTED, "dashed"),
            "failed": Mark(plane, RED, "dots"),
            "passed": Mark(plane, BLUE, "dots"),
            "height": Mark(curve, INK, "handle"),
        },
        [
            say("Squared gap", "均值之差的平方"),
            say("Scatter", "类内散度"),
            say("Quotient", "两者之比"),
        ],
        frame,
        {
            say("Join the means", "均值连线"): [_nearest_angle(GAP)],
            say("Most spread (PCA)", "方差最大（PCA）"): [_nearest_angle(widest)],
            say("Fisher", "Fisher 判别"): [_nearest_angle(fisher_weights(GAP, SCATTER))],
        },
    )
    return Figure(
        [
            Panel(
                plane,
                say("Shadows on a line", "直线上的投影"),
                say(
                    "The fails and the passes lie in two long, parallel groups. "
                    "Each student casts a shadow on a line through the origin.",
                    "不及格和及格的学生排成互相平行的两长条，每名学生都投影到一条过原点的直线上。",
                ),
            ),
            Panel(
                curve,
                say("How well each line separates", "各个方向分得有多开"),
                say(
                    "The quotient is low at most angles, with one sharp peak near −23 degrees.",
                    "大多数倾角下准则的值都很小，只在 −23 度附近有一个尖峰。",
                ),
            ),
        ],
        say(
            "Turn the line. The gap between the means is widest when the line joins them, but "
            "there the shadows mix. Near −23° the gap is a little smaller, while each class "
            "shrinks to a tight group. The direction of most spread is among the worst.",
            "转动这条直线。沿均值连线投影时，均值之差最大，两类的投影却混在一起。"
            "转到 −23° 附近，均值之差只是略小了一点，每一类却都缩成了紧凑的一团。"
            "方差最大的方向反而几乎是最差的。",
        ),
        controls,
    )
