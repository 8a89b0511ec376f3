"""Works out every frame of an interactive figure, so that the browser computes nothing."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from derivations.chapters.drawing import Controls, Mark, Slider, number

Points = tuple[tuple[float, float] | None, ...]  # in the SVG's units; None lifts the pen


def frames(controls: Controls) -> dict[str, Any]:
    """A frame is its marks, as places in `shapes`, and its readings. The last slider is fastest."""
    shapes: dict[Points, int] = {}
    rows = []
    for values in product(*(slider.values for slider in controls.sliders)):
        frame = controls.frame(*values)
        drawn = [place(mark, frame.points[name]) for name, mark in controls.marks.items()]
        rows.append([[shapes.setdefault(points, len(shapes)) for points in drawn], frame.readings])
    shown = [[number(value, s.digits) for value in s.values] for s in controls.sliders]
    return {"values": shown, "shapes": list(shapes), "frames": rows}


def place(mark: Mark, points: ArrayLike) -> Points:
    across, up = mark.axes.transData.transform(np.reshape(points, (-1, 2))).T
    down = mark.axes.figure.bbox.height - up
    rounded = np.column_stack([across, down]).round(1).tolist()
    placed = [None if np.isnan(x + y) else (x, y) for x, y in rounded]
    if mark.kind in ("dots", "handle"):  # a stroke of no length, with round ends
        return tuple(stop for point in placed for stop in (point, None))
    return tuple(placed)


def path(points: Points) -> str:
    """The outline that d3's `line` makes of the same points, for the still figure."""
    text = " ".join("|" if point is None else f"{point[0]:g},{point[1]:g}" for point in points)
    runs = filter(None, map(str.split, text.split("|")))
    return "".join("M" + "L".join(run) + "Z" * (len(run) == 1) for run in runs)


def notch(slider: Slider, value: float) -> int:
    return int(np.argmin(np.abs(np.subtract(slider.values, value))))
