"""What the figures and the notebooks draw with.

A figure is a function in a chapter's `figures.py`, from a `Say` to a `Figure`. Its panels are as
wide as a phone: they stand side by side where there is room, so their text never shrinks. The site
turns the colours named here into those of the reader's theme.
"""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from numpy.typing import ArrayLike

INK, MUTED, RULE, PAPER = "#22262c", "#5f6570", "#e0dcd1", "#fdfcf9"
BLUE, RED, GREEN, AMBER = "#245a9b", "#b3362b", "#22744a", "#8a5d00"
WIDTH = 340
STYLE: dict[Any, Any] = {
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",
    "axes.labelcolor": MUTED,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": f"cycler(color={[BLUE, RED, GREEN, AMBER]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.facecolor": "white",
    "font.size": 12.5,
    "legend.fontsize": 12,
    "legend.frameon": False,
    "legend.handlelength": 1.4,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 2,
    "lines.solid_capstyle": "round",
    "svg.fonttype": "none",
    "svg.hashsalt": "derivations",
    "text.color": INK,
    "xtick.color": MUTED,
    "xtick.labelsize": 11.5,
    "ytick.color": MUTED,
    "ytick.labelsize": 11.5,
}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Say = Callable[[str, str], str]  # picks the English or the Chinese
Range = tuple[float, float]


@dataclass(frozen=True)
class Panel:
    axes: Axes
    title: str  # like a caption, it may hold $math$
    alt: str


@dataclass(frozen=True)
class Slider:
    label: str
    values: Sequence[float]
    start: float
    digits: int = 2


@dataclass(frozen=True)
class Mark:
    """Something that moves. A `handle` can be dragged, and then moves its `slider`."""

    axes: Axes
    colour: str
    kind: Literal["line", "thin", "dashed", "dots", "handle"] = "line"
    slider: int = 0


@dataclass(frozen=True)
class Frame:
    """What one setting of the sliders shows. A row of NaN lifts the pen."""

    points: Mapping[str, ArrayLike]  # by the name of the mark
    readings: Sequence[str]


@dataclass(frozen=True)
class Controls:
    """`frame` takes a value of each slider. The build calls it for every setting."""

    sliders: Sequence[Slider]
    marks: Mapping[str, Mark]
    readings: Sequence[str]
    frame: Callable[..., Frame]
    presets: Mapping[str, Sequence[float]] = field(default_factory=dict)
    play: str = ""  # the label of a button that runs through the first slider


@dataclass(frozen=True)
class Figure:
    panels: Sequence[Panel]
    caption: str
    controls: Controls | None = None


def panel(
    x: str, y: str, xlim: Range | None = None, ylim: Range | None = None, log: str = ""
) -> Axes:
    """A plot with named axes, of which `log` ("x", "y" or "xy") are logarithmic.

    Its inside is 280 by 200, so 7 by 5 units keep angles true.
    """
    axes = _axes(264, (46, 40, 280, 200))
    axes.figure.text(0.01, 0.95, y, color=MUTED)
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
    for name in log:
        axes.set(**{f"{name}scale": "log"})
        axis = getattr(axes, f"{name}axis")
        axis.set_major_locator(LogLocator(numticks=6))
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(FuncFormatter(_tick))
    axes.set_xlabel(x)
    axes.set_xlim(xlim, auto=xlim is None)
    axes.set_ylim(ylim, auto=ylim is None)
    return axes


def canvas(xlim: Range, ylim: Range) -> Axes:
    """A drawing with no axes, and the same scale in both directions."""
    height = round(WIDTH * (ylim[1] - ylim[0]) / (xlim[1] - xlim[0]))
    axes = _axes(height, (0, 0, WIDTH, height))
    axes.set(xlim=xlim, ylim=ylim)
    axes.set_axis_off()
    return axes


def guide(axes: Axes, xs: ArrayLike, ys: ArrayLike) -> None:
    """A quiet line to compare the others with."""
    axes.plot(xs, ys, "--", color=MUTED, lw=0.9)


def label(axes: Axes, at: ArrayLike, text: str, colour: str = INK, align: str = "center") -> None:
    x, y = np.asarray(at)
    axes.text(x, y, text, color=colour, ha=align, va="center_baseline")


def dot(axes: Axes, at: ArrayLike, colour: str = INK, shape: str = "o", size: float = 8) -> None:
    """One point, or one for each row."""
    axes.plot(*np.transpose(at), shape, color=colour, ms=size, mec=PAPER, mew=0.8, zorder=5)


def cloud(
    axes: Axes, xs: ArrayLike, ys: ArrayLike, colour: str, shape: str = "o", name: str = ""
) -> None:
    """Many points, see-through so that a crowd looks darker. `name` is for the legend."""
    axes.plot(xs, ys, shape, color=colour, ms=5.2, mew=0, alpha=0.65, label=name)


def arrow(axes: Axes, start: ArrayLike, end: ArrayLike, colour: str, width: float = 2) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0, "shrinkB": 0}
    head, tail = (tuple(np.asarray(point)) for point in (end, start))
    axes.annotate("", head, tail, arrowprops={**style, "mutation_scale": 5 + 3.5 * width})


def contours(axes: Axes, height: Callable[[np.ndarray], float], levels: ArrayLike) -> None:
    """The level curves of a bowl, shaded more deeply towards its bottom."""
    xs, ys = np.linspace(*axes.get_xlim(), 49), np.linspace(*axes.get_ylim(), 35)
    heights = [[height(np.array([x, y])) for x in xs] for y in ys]
    for level in np.asarray(levels):
        axes.contourf(xs, ys, heights, [-1, level], colors=BLUE, alpha=0.04, zorder=0)
    axes.contour(xs, ys, heights, levels, colors=BLUE, alpha=0.3, linewidths=0.7, zorder=0)


def oblique(points: ArrayLike) -> np.ndarray:
    """Points in space (right, away, up), as seen on the page."""
    return np.asarray(points) @ np.array([[1, 0], [0.4, 0.36], [0, 1]])


def strokes(*stops: ArrayLike) -> np.ndarray:
    """Separate strokes for a `Frame`: the i-th runs through the i-th row of each argument."""
    rows = np.broadcast_arrays(*map(np.asarray, stops), np.nan)
    return np.stack(rows, axis=-2).reshape(-1, 2)


def number(value: ArrayLike, digits: int = 2) -> str:
    return f"{float(np.asarray(value)):z.{digits}f}".replace("-", "−")


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(_RAISED)


def as_svg(axes: Axes, **metadata: str) -> str:
    """The finished plot. Its text stays text, so it needs no font until it is shown."""
    text, figure = io.StringIO(), plt.figure(axes.figure)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(text, format="svg", metadata={"Date": None, **metadata})
    plt.close(figure)
    return text.getvalue()


def _axes(height: int, box: tuple[int, int, int, int]) -> Axes:
    plt.rcParams.update(STYLE)
    figure = plt.figure(figsize=(WIDTH / 72, height / 72), dpi=72)
    left, bottom, across, up = box
    return figure.add_axes((left / WIDTH, bottom / height, across / WIDTH, up / height))


def _tick(value: float, _: int) -> str:
    power = round(np.log10(value))
    return f"{value:g}" if abs(power) <= 1 else power_of_ten(power)
