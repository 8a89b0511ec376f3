"""The same true line under many draws of the noise, fitted with a penalty."""

import numpy as np

from derivations.chapters.bias_variance.numeric import CENTRED_HOURS, ridge_error
from derivations.chapters.drawing import (
    AMBER,
    BLUE,
    INK,
    RED,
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
    strokes,
)
from derivations.chapters.ridge.numeric import one_feature_weight
from derivations.chapters.students import HOURS, MARKS

SLOPE, NOISE_VARIANCE, EXAMS = 2, 6, 20
PENALTIES = [k / 4 for k in range(33)]
ENDS = np.array([-1.5, 1.5])  # in hours from the mean


def _noise() -> np.ndarray:
    """A row for each exam, adjusted to have exactly the mean and the covariance of the text."""
    drawn = np.random.default_rng(0).normal(size=(EXAMS, len(HOURS)))
    perpendicular, _ = np.linalg.qr(drawn - drawn.mean(axis=0))
    return perpendicular * np.sqrt(EXAMS * NOISE_VARIANCE)


def _lines(slopes: np.ndarray) -> np.ndarray:
    """Through the centre of the data."""
    centre = np.array([np.mean(HOURS), np.mean(MARKS)])
    directions = np.column_stack([np.ones_like(slopes), slopes])
    return strokes(*(centre + end * directions for end in ENDS))


def trade_off(say: Say) -> Figure:
    noise, chances = _noise(), np.full(EXAMS, 1 / EXAMS)
    slopes = {
        lam: np.array(
            [one_feature_weight(CENTRED_HOURS, SLOPE * CENTRED_HOURS + e, lam) for e in noise]
        )
        for lam in PENALTIES
    }
    squared_bias = {lam: (each.mean() - SLOPE) ** 2 for lam, each in slopes.items()}
    variance = {lam: each.var() for lam, each in slopes.items()}
    total = {lam: ridge_error(CENTRED_HOURS, SLOPE, noise, lam, chances) for lam in PENALTIES}

    fits = panel(say("hours of study", "学习时间"), say("mark", "成绩"), (0.5, 3.5), (0, 10))
    fits.set_xticks(HOURS)

    errors = panel(
        say("penalty λ", "惩罚系数 λ"),
        say("squared error of the slope", "斜率的平方误差"),
        (-0.2, 8.2),
        (0, 3.5),
    )
    guide(errors, (0, 8), [total[0]] * 2)
    label(errors, (4, 3.2), say("least squares", "最小二乘"))
    for curve, colour, at, name in [
        (squared_bias, AMBER, (5.6, 1.55), say("squared bias", "偏差的平方")),
        (variance, BLUE, (6.5, 0.45), say("variance", "方差")),
        (total, RED, (3, 2.35), say("their sum", "两者之和")),
    ]:
        errors.plot(PENALTIES, list(curve.values()), color=colour)
        label(errors, at, name, colour)

    def frame(lam: float) -> Frame:
        points = {
            "fits": _lines(slopes[lam]),
            "truth": _lines(np.array([SLOPE])),
            "mean": _lines(slopes[lam].mean(keepdims=True)),
            "chosen": np.array([lam, total[lam]]),
        }
        return Frame(points, [number(curve[lam]) for curve in (squared_bias, variance, total)])

    best = NOISE_VARIANCE / SLOPE**2
    controls = Controls(
        [Slider(say("Penalty λ", "惩罚系数 λ"), PENALTIES, best)],
        {
            "fits": Mark(fits, BLUE, "thin"),
            "truth": Mark(fits, INK, "dashed"),
            "mean": Mark(fits, AMBER),
            "chosen": Mark(errors, RED, "handle"),
        },
        [say("Squared bias", "偏差的平方"), say("Variance", "方差"), say("Sum", "两者之和")],
        frame,
        {
            say("Least squares", "最小二乘"): [0],
            say("Best", "最佳"): [best],
            say("Too much", "过重"): [8],
        },
    )
    return Figure(
        [
            Panel(
                fits,
                say("Twenty exams, twenty slopes", "二十次考试，二十个斜率"),
                say(
                    "A fan of fitted lines. As the penalty grows, the fan closes, "
                    "and turns away from the true line towards the level.",
                    "拟合的直线排成扇形。惩罚加重时，扇形收拢，同时偏离真实直线，转向水平。",
                ),
            ),
            Panel(
                errors,
                say("The two parts of the error", "误差的两个部分"),
                say(
                    "The squared bias rises from 0, and the variance falls from 3. "
                    "Their sum is least at a penalty of 1.5.",
                    "偏差的平方从 0 上升，方差从 3 下降。两者之和在惩罚系数为 1.5 时最小。",
                ),
            ),
        ],
        say(
            "The three students sit twenty exams, with a true slope of 2 and noise of variance 6. "
            "Each thin line shows one fitted slope, drawn through the same centre. The thick line "
            "is their mean, and the dashed one is the truth. The penalty closes the fan, which is "
            "less variance, and turns it away from the truth, which is bias. The twenty draws "
            "of noise are adjusted to have exactly the assumed mean and covariance.",
            "三名学生考了二十次，真实的斜率是 2，噪声的方差是 6。每条细线表示一次拟合的斜率，"
            "都画成经过同一个中心；粗线是它们的平均，虚线是真实直线。"
            "惩罚使扇形收拢，这是方差在减小；又使它偏离真实直线，这就是偏差。"
            "这二十组噪声经过调整，其均值和协方差与假设的完全一致。",
        ),
        controls,
    )
