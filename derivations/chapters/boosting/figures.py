"""The valley in which the best vote lies, and an ensemble of stumps as it grows."""

from collections.abc import Sequence

import numpy as np

from derivations.chapters.boosting.numeric import (
    best_vote,
    error_bound,
    excess_factor,
    final_loss,
    least_factor,
    mistakes,
    training_error,
)
from derivations.chapters.boosting.training import Round, fit, scores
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
    dot,
    guide,
    label,
    number,
    panel,
    strokes,
)

CORNER = np.array([7, 5])
# Unlike a Generator's, this stream never changes.
POINTS = np.random.RandomState(1).uniform(0.2, CORNER - 0.2, (60, 2))
LABELS = np.where(np.linalg.norm((POINTS - CORNER / 2) / [2.4, 1.8], axis=1) < 1, 1, -1)
ROUNDS = 30


def vote_valley(say: Say) -> Figure:
    valley = panel(
        say("vote α", "票数 α"), say("the round's factor Z", "本轮的因子 Z"), (-0.5, 3.2), (0, 1.6)
    )
    guide(valley, [-0.5, 3.2], [1, 1])
    label(valley, (3.2, 0.1), say("below 1, the loss falls", "低于 1，损失就下降"), MUTED, "right")
    votes = np.linspace(-0.5, 3.2, 38)

    def frame(epsilon: float) -> Frame:
        best, least = best_vote(epsilon), least_factor(epsilon)

        def at(alpha: float) -> np.ndarray:
            return np.array([alpha, least + excess_factor(alpha, epsilon)])

        points = {
            "factor": np.array([at(vote) for vote in votes]),
            "best": at(best),
            "double": at(2 * best),
        }
        return Frame(points, [number(best), number(least), number(at(2 * best)[1])])

    controls = Controls(
        [Slider(say("Weighted error ε", "加权错误率 ε"), [k / 100 for k in range(5, 51)], 0.2)],
        {
            "factor": Mark(valley, BLUE),
            "double": Mark(valley, RED, "dots"),
            "best": Mark(valley, GREEN, "handle"),
        },
        [
            say("Best vote", "最优票数"),
            say("Factor at that vote", "此时的因子"),
            say("Factor at twice that vote", "票数加倍时的因子"),
        ],
        frame,
        {say("A good rule", "好规则"): [0.05], say("A coin", "抛硬币"): [0.5]},
    )
    title = say("What a vote does to the loss", "票数怎样改变损失")
    alt = say(
        "A valley that passes through 1 at the vote zero, and again at twice the best vote.",
        "一条山谷形的曲线，在票数为零和票数为最优值的两倍时，高度都是 1。",
    )
    caption = say(
        "The valley is symmetric about the best vote (green), so twice that vote (red) is as "
        "useless as none. The nearer the error is to one half, the less there is to gain.",
        "山谷关于最优票数（绿点）对称，所以票数加倍（红点）与不投票一样没有用。"
        "错误率越接近二分之一，能得到的好处就越少。",
    )
    return Figure([Panel(valley, title, alt)], caption, controls)


def boosting_rounds(say: Say) -> Figure:
    ensemble = fit(POINTS, LABELS, ROUNDS)
    counts = range(1, len(ensemble) + 1)
    edges = np.array([0.5 - each.error for each in ensemble])
    errors = [training_error(LABELS, scores(ensemble[:t], POINTS)) for t in counts]
    losses = [final_loss(edges[:t]) for t in counts]
    bounds = [error_bound(edges[:t]) for t in counts]

    plane = panel("x₁", "x₂", (0, CORNER[0]), (0, CORNER[1]))
    dot(plane, POINTS[LABELS == 1], BLUE, "o", 7)
    dot(plane, POINTS[LABELS == -1], AMBER, "^", 8)

    fall = panel(say("round", "轮数"), say("error and loss", "误差与损失"), (0, ROUNDS), (-0.03, 1))
    fall.plot(counts, bounds, "--", color=GREEN, lw=1.5, label=say("bound", "上界"))
    fall.plot(counts, losses, color=BLUE, label=say("exponential loss", "指数损失"))
    fall.plot(counts, errors, color=RED, label=say("training error", "训练误差"))
    fall.legend(loc="upper right")

    def frame(t: int) -> Frame:
        wrong = POINTS[mistakes(LABELS, scores(ensemble[:t], POINTS)) == 1]
        diamond = 0.22 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]])
        points = {
            "border": _border(ensemble[:t]),
            "wrong": strokes(*(wrong + corner for corner in diamond)),
            "error": np.array([t, errors[t - 1]]),
            "loss": np.array([t, losses[t - 1]]),
        }
        return Frame(points, [str(len(wrong)), number(losses[t - 1]), number(bounds[t - 1])])

    controls = Controls(
        [Slider(say("Rounds", "轮数"), counts, 5, 0)],
        {
            "border": Mark(plane, INK, "thin"),
            "wrong": Mark(plane, RED, "thin"),
            "error": Mark(fall, RED, "dots"),
            "loss": Mark(fall, BLUE, "handle"),
        },
        [say("Mistakes", "判错的个数"), say("Exponential loss", "指数损失"), say("Bound", "上界")],
        frame,
        play=say("Play", "播放"),
    )
    return Figure(
        [
            Panel(
                plane,
                say("The ensemble's boundary", "集成的决策边界"),
                say(
                    "One class lies inside an oval. A boundary of level and upright pieces "
                    "closes around it.",
                    "一类点位于椭圆之内，由横线和竖线拼成的边界逐渐把它们围住。",
                ),
            ),
            Panel(
                fall,
                say("The error under its ceilings", "误差与它的两个上界"),
                say(
                    "The bound and the loss fall steadily. Below them, the training error "
                    "jumps about and reaches zero.",
                    "上界和损失稳步下降；训练误差在它们下方起伏，最后降到零。",
                ),
            ),
        ],
        say(
            "No stump can enclose a region, but a vote of stumps can. Red diamonds mark the "
            "mistakes. Their number may rise in a round; the loss never does, and it goes on "
            "falling once no mistake is left. The data are synthetic.",
            "单个树桩围不出一块区域，许多树桩投票却可以。红色菱形标出判错的样本。"
            "判错的个数在某一轮可能增加，损失却从不增加，而且在全部判对之后还会继续下降。"
            "图中是合成数据。",
        ),
        controls,
    )


def _border(ensemble: Sequence[Round]) -> np.ndarray:
    """The thresholds cut the plane into cells. These are the walls between opposite answers."""
    stumps = [each.stump for each in ensemble]
    xs, ys = (
        np.unique([0, end, *(max(s.threshold, 0) for s in stumps if s.feature == feature)])
        for feature, end in enumerate(CORNER)
    )
    corners = np.stack(np.meshgrid(xs, ys, indexing="ij"), -1)
    centres = (corners[:-1, :-1] + corners[1:, 1:]) / 2
    yes = scores(ensemble, centres.reshape(-1, 2)).reshape(centres.shape[:2]) > 0
    cells = [np.argwhere(np.diff(yes, axis=axis)) for axis in (0, 1)]
    starts, ends = np.vstack([cells[0] + [1, 0], cells[1] + [0, 1]]), np.vstack(cells) + 1
    return strokes(corners[tuple(starts.T)], corners[tuple(ends.T)])
