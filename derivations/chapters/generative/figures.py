"""The students' two bells, and the posterior that Bayes' rule makes of them."""

import numpy as np

from derivations.chapters.drawing import (
    BLUE,
    GREEN,
    INK,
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
)
from derivations.chapters.generative.numeric import two_class_posterior
from derivations.chapters.generative.training import fit
from derivations.chapters.students import EXTRA_HOURS, PASSED

HOURS = np.linspace(-4, 4, 65)
STUDENTS = fit(np.array(EXTRA_HOURS)[:, None], np.array(PASSED))


def _likelihoods(hours: np.ndarray, widening: float) -> tuple[np.ndarray, np.ndarray]:
    """The heights of the two bells, when that of a pass is made wider by this factor."""
    deviations = np.sqrt(STUDENTS.Sigma[0, 0]) * np.array([[1], [widening]])
    distances = (hours - np.array([STUDENTS.mu_0, STUDENTS.mu_1])) / deviations
    failed, passed = np.exp(-(distances**2) / 2) / (np.sqrt(2 * np.pi) * deviations)
    return failed, passed


def bells_and_posterior(say: Say) -> Figure:
    across = say("extra hours x", "多学的时间 x")
    bells = panel(across, say("prior × density", "先验 × 密度"), (-4, 4), (0, 0.55))
    label(bells, (-3.8, 0.5), say("failed", "不及格"), RED, "left")
    label(bells, (3.8, 0.5), say("passed", "及格"), BLUE, "right")

    chance = panel(across, say("chance of a pass", "及格的概率"), (-4, 4), (-0.03, 1.03))
    guide(chance, (-4, 4), (0.5, 0.5))
    hours, passes = np.array(EXTRA_HOURS), np.array(PASSED)
    dot(chance, [(x, passes[hours == x].mean()) for x in np.unique(hours)], INK)

    def frame(phi: float, widening: float) -> Frame:
        p_0, p_1 = _likelihoods(HOURS, widening)
        heights = {
            "failed": (1 - phi) * p_0,
            "passed": phi * p_1,
            "posterior": two_class_posterior(phi, p_0, p_1),
        }
        (after_an_hour,) = two_class_posterior(phi, *_likelihoods(np.ones(1), widening))
        score = say("linear", "一次函数") if widening == 1 else say("quadratic", "二次函数")
        curves = {name: np.column_stack([HOURS, ys]) for name, ys in heights.items()}
        return Frame(curves, [number(after_an_hour), score])

    controls = Controls(
        [
            Slider(
                say("Prior of a pass φ", "及格的先验概率 φ"), [k / 10 for k in range(1, 10)], 0.5, 1
            ),
            Slider(say("Ratio of the widths", "两条曲线的宽度之比"), [0.75, 1, 1.25, 1.5], 1),
        ],
        {"failed": Mark(bells, RED), "passed": Mark(bells, BLUE), "posterior": Mark(chance, GREEN)},
        [say("Chance of a pass at x = 1", "x = 1 时及格的概率"), say("Score", "得分")],
        frame,
        {
            say("As fitted", "拟合的结果"): [0.5, 1],
            say("Passes are rare", "及格的很少"): [0.2, 1],
            say("Unequal widths", "宽度不同"): [0.5, 1.5],
        },
    )
    return Figure(
        [
            Panel(
                bells,
                say("A bell for each class", "每类一条钟形曲线"),
                say(
                    "Two overlapping bells, with that of a pass a little to the right.",
                    "两条互相重叠的钟形曲线，及格的那一条略微靠右。",
                ),
            ),
            Panel(
                chance,
                say("The posterior", "后验概率"),
                say(
                    "With equal widths, an S-shaped curve passes close to the pass rates "
                    "of one third and two thirds.",
                    "宽度相同时，后验概率是一条 S 形曲线，紧挨着三分之一和三分之二这两个及格率。",
                ),
            ),
        ],
        say(
            "The posterior is the share of the total height that belongs to a pass, so it is one "
            "half where the bells cross. The dots are the students' pass rates. The prior only "
            "slides the sigmoid sideways. Make one bell wider, and the S shape is lost: "
            "the wider class wins far out on both sides.",
            "后验概率是“及格”在两条曲线的总高度中所占的比例，所以在交点处等于二分之一。"
            "圆点是学生实际的及格率。改变先验概率，只会使 Sigmoid 曲线左右平移。"
            "两条曲线一旦宽度不同，后验就不再是 S 形：两侧的远处都归较宽的那一类。",
        ),
        controls,
    )
