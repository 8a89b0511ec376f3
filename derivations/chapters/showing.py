"""How a notebook shows a plot: as SVG, which the site can recolour for the reader's theme."""

from html import escape
from unicodedata import east_asian_width

from IPython.display import display
from matplotlib.axes import Axes

from derivations.chapters.drawing import INK, as_svg

_LINE, _SIZE = 20, 13  # points


def show(axes: Axes, title: str, alt: str) -> None:
    """`alt` says what the plot shows, to a reader who cannot see it."""
    width, height = (pixels * 72 / axes.figure.dpi for pixels in axes.figure.bbox.size)
    plot = as_svg(axes, Title=title, Description=alt)
    display({"image/svg+xml": _titled(plot, title, width, height)}, raw=True)


def _titled(plot: str, title: str, width: float, height: float) -> str:
    """The plot, whole, inside a frame with its title. The site takes it out, and sets the title."""
    ems = sum(1 if east_asian_width(letter) in "WF" else 0.6 for letter in title)
    across, down = max(width, ems * _SIZE), height + _LINE
    placed = f'<svg y="{_LINE}pt" {plot.partition("<svg ")[2]}'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across:.0f}pt" height="{down:.0f}pt" '
        f'style="background: white"><text y="{_SIZE}pt" font-size="{_SIZE}pt" '
        f'font-family="sans-serif" fill="{INK}">{escape(title)}</text>{placed}</svg>'
    )
