"""EM on the three marks, the bound that it climbs, and EM on three clusters in the plane."""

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
    cloud,
    dot,
    number,
    panel,
)
from derivations.chapters.mixtures.em import Mixture, e_step, fit, log_likelihood, m_step
from derivations.chapters.mixtures.numeric import (
    HALVES,
    HAND_COVARIANCES,
    HAND_INPUTS,
    HAND_MEANS,
    bound_gap,
    gaussian_log_density,
)

HAND_START = Mixture(HALVES, HAND_MEANS, HAND_COVARIANCES)
ROUNDS = 40

_random = np.random.RandomState(5)  # unlike a Generator's, its stream never changes
POINTS = np.vstack(
    [
        [1.8, 3.2] + _random.normal(size=(60, 2)) @ [[0.55, 0.45], [-0.15, 0.25]],
        [3.6, 1.2] + _random.normal(size=(60, 2)) @ [[0.95, 0.0], [0.0, 0.27]],
        [5.3, 3.4] + _random.normal(size=(40, 2)) @ [[0.4, 0.0], [0.0, 0.5]],
    ]
)
START = Mixture(
    np.full(3, 1 / 3),
    np.array([[1.0, 1.2], [3.0, 2.6], [4.0, 3.8]]),
    np.tile(np.eye(2), (3, 1, 1)),
)


def _hand_rounds(rounds: int) -> list[Mixture]:
    """EM on the three marks, with the width of the bells held fixed."""
    path = [HAND_START]
    for _ in range(rounds):
        moved = m_step(HAND_INPUTS, e_step(HAND_INPUTS, path[-1]))
        path.append(moved._replace(covariances=HAND_COVARIANCES))
    return path


def two_bells(say: Say) -> Figure:
    path, marks = _hand_rounds(10), np.linspace(-1, 10, 67)[:, None]
    bells = panel(say("marks", "成绩"), say("share × density", "比例 × 密度"), (-1, 10), (0, 0.18))
    dot(bells, np.column_stack([HAND_INPUTS, np.full(3, 0.005)]), INK)
    parts = panel(
        say("marks", "成绩"),
        say("first bell's part", "第一条曲线分得的份额"),
        (-1, 10),
        (-0.05, 1.05),
    )

    def frame(rounds: int) -> Frame:
        mixture = path[rounds]
        first, second = (np.column_stack([marks, h]) for h in _joint(marks, mixture).T)
        curve, students = (
            np.column_stack([x, e_step(x, mixture)[:, 0]]) for x in (marks, HAND_INPUTS)
        )
        readings = [*mixture.means[:, 0], mixture.shares[0], log_likelihood(HAND_INPUTS, mixture)]
        return Frame(
            {"first": first, "second": second, "curve": curve, "students": students},
            [number(reading) for reading in readings],
        )

    controls = Controls(
        [Slider(say("Rounds", "轮数"), range(len(path)), 0, 0)],
        {
            "first": Mark(bells, BLUE),
            "second": Mark(bells, AMBER, "dashed"),
            "curve": Mark(parts, BLUE, "thin"),
            "students": Mark(parts, INK, "dots"),
        },
        [
            say("First centre", "第一个中心"),
            say("Second centre", "第二个中心"),
            say("First kind's share", "第一类的比例"),
            say("Log-likelihood", "对数似然"),
        ],
        frame,
        play=say("Play", "播放"),
    )
    return Figure(
        [
            Panel(
                bells,
                say("Two bells for three marks", "两条钟形曲线，三个成绩"),
                say(
                    "Two overlapping bells part, one towards the mark 2 and one towards 6 and 7.",
                    "两条重叠的钟形曲线逐渐分开，一条移向 2 分，另一条移向 6 分和 7 分。",
                ),
            ),
            Panel(
                parts,
                say("How each student is shared out", "每名学生怎样分配"),
                say(
                    "The first bell's part falls from 1 to 0 along an S-shaped curve.",
                    "随着成绩升高，第一条曲线分得的份额沿 S 形曲线从 1 降到 0。",
                ),
            ),
        ],
        say(
            "Rounds 0 and 1 are those worked by hand. The first bell (solid) settles near the "
            "lone mark, and the second (dashed) takes the other two.",
            "第 0 轮和第 1 轮就是手算的结果。第一条曲线（实线）最终停在那个孤立的成绩附近，"
            "另外两个成绩归第二条曲线（虚线）。",
        ),
        controls,
    )


def touching_bound(say: Say) -> Figure:
    def centred(centre: float) -> Mixture:
        return HAND_START._replace(means=np.array([[centre], HAND_MEANS[1]]))

    def height(centre: float) -> float:
        return log_likelihood(HAND_INPUTS, centred(centre))

    centres = np.linspace(-1, 7, 49)
    axes = panel(
        say("centre of the first bell", "第一条曲线的中心"),
        say("log-likelihood", "对数似然"),
        (-1, 7),
        (-8.5, -6),
    )
    axes.plot(centres, [height(centre) for centre in centres], color=BLUE)

    def frame(present: float) -> Frame:
        R = e_step(HAND_INPUTS, centred(present))

        def bound(centre: float) -> float:
            return height(centre) - bound_gap(R, _joint(HAND_INPUTS, centred(centre)))

        best = m_step(HAND_INPUTS, R).means[0, 0]
        rise = np.array([(best, bound(best)), (best, height(best))])
        points = {
            "bound": np.array([(centre, bound(centre)) for centre in centres]),
            "rise": rise,
            "ends": rise,
            "present": np.array([present, height(present)]),
        }
        return Frame(points, [number(y, 3) for y in (height(present), bound(best), height(best))])

    controls = Controls(
        [Slider(say("Present centre", "当前的中心"), [k / 4 for k in range(27)], 6.25)],
        {
            "bound": Mark(axes, GREEN, "dashed"),
            "rise": Mark(axes, GREEN, "thin"),
            "ends": Mark(axes, GREEN, "dots"),
            "present": Mark(axes, RED, "handle"),
        },
        [
            say("Log-likelihood now", "当前的对数似然"),
            say("Top of the bound", "下界的最大值"),
            say("Log-likelihood there", "该处的对数似然"),
        ],
        frame,
    )
    alt = say(
        "A parabola lies under the log-likelihood, and touches it at the present centre.",
        "一条抛物线位于对数似然曲线下方，并在当前的中心处与它相切。",
    )
    return Figure(
        [Panel(axes, say("The bound touches from below", "下界从下方与曲线相切"), alt)],
        say(
            "The three marks again, with only the first centre free. Drag the large dot. The "
            "E-step builds a bound (dashed) that touches the log-likelihood (solid) there. The "
            "M-step will go to the top of the bound, where the log-likelihood is higher still.",
            "仍是那三个成绩，只让第一个中心变动。拖动大圆点试试。E 步构造一个下界（虚线），"
            "在该点与对数似然（实线）相切。M 步将走到下界的最高点，那里的对数似然还要更高。",
        ),
        controls,
    )


def three_clusters(say: Say) -> Figure:
    path = fit(POINTS, START, ROUNDS)
    climb = np.array([(t, log_likelihood(POINTS, mixture)) for t, mixture in enumerate(path)])
    plane = panel("x₁", "x₂", (0, 7), (0, 5))
    cloud(plane, POINTS[:, 0], POINTS[:, 1], MUTED)
    rise = panel(say("round", "轮数"), say("log-likelihood", "对数似然"), (0, ROUNDS), (-700, -350))
    rise.plot(*climb.T, color=BLUE, lw=1, alpha=0.35)
    colours = (BLUE, AMBER, GREEN)

    def frame(rounds: int) -> Frame:
        mixture = path[rounds]
        points = {"so far": climb[: rounds + 1], "now": climb[rounds]}
        for k in range(len(colours)):
            points[f"outline {k}"] = _outline(mixture.means[k], mixture.covariances[k])
            points[f"mean {k}"] = mixture.means[k]
        shares = " / ".join(number(share) for share in mixture.shares)
        return Frame(points, [number(climb[rounds, 1], 1), shares])

    controls = Controls(
        [Slider(say("Rounds", "轮数"), range(ROUNDS + 1), 3, 0)],
        {
            **{f"outline {k}": Mark(plane, colour) for k, colour in enumerate(colours)},
            **{f"mean {k}": Mark(plane, colour, "dots") for k, colour in enumerate(colours)},
            "so far": Mark(rise, BLUE),
            "now": Mark(rise, BLUE, "handle"),
        },
        [say("Log-likelihood", "对数似然"), say("Shares", "混合系数")],
        frame,
        {say("Start", "起点"): [0], say("End", "终点"): [ROUNDS]},
        play=say("Play", "播放"),
    )
    return Figure(
        [
            Panel(
                plane,
                say("Three Gaussians look for three clusters", "三个高斯成分寻找三个簇"),
                say(
                    "Three ellipses move and stretch until each fits one cluster of points.",
                    "三个椭圆不断移动、伸缩，直到各自贴合一簇点。",
                ),
            ),
            Panel(
                rise,
                say("The log-likelihood never falls", "对数似然从不下降"),
                say(
                    "The log-likelihood rises at an uneven pace, and then levels off.",
                    "对数似然时快时慢地上升，最后趋于平稳。",
                ),
            ),
        ],
        say(
            "Each ellipse lies two standard deviations from its mean. EM sees no labels, and "
            "needs no step size. A slow stretch need not be the end. The data are synthetic.",
            "每个椭圆与各自的均值相距两个标准差。EM 看不到标签，也不需要步长。"
            "上升变慢，未必就是到了终点。图中是合成数据。",
        ),
        controls,
    )


def _joint(X: np.ndarray, mixture: Mixture) -> np.ndarray:
    return np.column_stack(
        [
            share * np.exp(gaussian_log_density(X, *bell))
            for share, *bell in zip(*mixture, strict=True)
        ]
    )


def _outline(mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 37)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return mean + 2 * circle @ np.linalg.cholesky(covariance).T
