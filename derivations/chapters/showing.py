"""How a notebook shows a plot: as SVG, which the site can recolour for the reader's theme."""

from IPython.display import display
from matplotlib.axes import Axes

from derivations.chapters.drawing import as_svg


def show(axes: Axes, title: str, alt: str) -> None:
    """`alt` says what the plot shows, to a reader who cannot see it."""
    display({"image/svg+xml": as_svg(axes, Title=title, Description=alt)}, raw=True)
