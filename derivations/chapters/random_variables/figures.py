"""What more draws do to the sample mean, and to the estimate of the variance."""

from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np

from derivations.chapters.drawing import (
    BLUE,
    GREEN,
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
from derivations.chapters.random_variables.numeric import (
    expected_scatter,
    mean_of_sample_mean,
    variance_of_sample_mean,
)
from derivations.chapters.students import MARKS

DRAWS = range(1, 17)


def _samples(m: int) -> tuple[np.ndarray, np.ndarray]:
    """Every sample of m marks, whatever its order, and the probability of each."""
    samples = list(combinations_with_replacement(MARKS, m))
    orders = [factorial(m) / prod(factorial(s.count(mark)) for mark in MARKS) for s in samples]
    return np.array(samples), np.array(orders) / len(MARKS) ** m


def many_draws(say: Say) -> Figure:
    means = panel(say("sample mean", "样本均值"), say("probability", "概率"), (1.5, 7.5), (0, 0.4))
    guide(means, [np.mean(MARKS)] * 2, (0, 0.4))

    divided_by_m = {m: expected_scatter(*_samples(m)) / m for m in DRAWS}
    estimates = panel(
        say("draws m", "抽取次数 m"), say("expected estimate", "估计值的期望"), (0, 17), (-0.3, 5.7)
    )
    estimates.set_xticks([1, 4, 8, 12, 16])
    guide(estimates, (0, 17), [np.var(MARKS)] * 2)
    dot(
        estimates,
        [(m, value * m / (m - 1)) for m, value in divided_by_m.items() if m > 1],
        GREEN,
        "s",
        6,
    )
    dot(estimates, list(divided_by_m.items()), RED, size=6)
    label(estimates, (9, 5.25), say("divided by m − 1", "除以 m − 1"), GREEN)
    label(estimates, (9, 3.4), say("divided by m", "除以 m"), RED)

    def frame(draws: float) -> Frame:
        m = round(draws)
        Ys, chances = _samples(m)
        values, places = np.unique(Ys.mean(axis=1), return_inverse=True)
        tops = np.column_stack([values, np.bincount(places, chances)])
        centre, error = (
            mean_of_sample_mean(Ys, chances),
            variance_of_sample_mean(Ys, chances) ** 0.5,
        )
        points = {
            "stems": strokes(tops * [1, 0], tops),
            "error": np.array([(centre - error, 0.37), (centre + error, 0.37)]),
            "chosen": np.array([m, divided_by_m[m]]),
        }
        return Frame(points, [number(centre), number(error), number(divided_by_m[m])])

    controls = Controls(
        [Slider(say("Draws m", "抽取次数 m"), DRAWS, 2, digits=0)],
        {
            "stems": Mark(means, BLUE),
            "error": Mark(means, GREEN),
            "chosen": Mark(estimates, RED, "handle"),
        },
        [
            say("Expected sample mean", "样本均值的期望"),
            say("Standard error", "标准误"),
            say("Expected S / m", "S / m 的期望"),
        ],
        frame,
    )
    return Figure(
        [
            Panel(
                means,
                say("Where the sample mean lands", "样本均值落在哪里"),
                say(
                    "A stem for each possible sample mean. With more draws they crowd around 5.",
                    "每个可能的样本均值对应一根竖线。抽取次数越多，它们越向 5 靠拢。",
                ),
            ),
            Panel(
                estimates,
                say("Two estimates of the variance", "方差的两种估计"),
                say(
                    "Divided by m − 1, the estimate averages 14/3 for every m from 2. "
                    "Divided by m, it climbs towards that from 0.",
                    "除以 m − 1 时，只要 m 不小于 2，估计值的期望都是 14/3；"
                    "除以 m 时，期望从 0 开始逐渐接近它。",
                ),
            ),
        ],
        say(
            "Marks drawn from the three students, with replacement. Every possible sample is "
            "counted, so nothing is simulated. The bar above the stems reaches one standard error "
            r"each way. Dividing the sum of squared deviations $S$ by $m$ falls short of the true "
            "variance, the dashed line, and most of all in small samples.",
            "从三名学生中有放回地抽取成绩。图中计入了所有可能的样本，不是模拟的结果。"
            r"竖线上方的横线向两侧各延伸一个标准误。离差平方和 $S$ 除以 $m$，"
            "平均来说低于虚线所示的真实方差，样本越少，低得越多。",
        ),
        controls,
    )
