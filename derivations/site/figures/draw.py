"""Draws figures into the cache: `python -m derivations.site.figures.draw CHAPTER FILE ...`.

It is a process of its own, so that `mkdocs serve` draws with the code as it was last saved.
"""

import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import SubElement

import matplotlib.pyplot as plt

from derivations.chapters.drawing import Controls, Figure, Panel, Say, as_svg
from derivations.site.figures import svg
from derivations.site.figures.frames import frames, notch, path, place
from derivations.site.figures.sources import store

LANGUAGES: dict[str, Say] = {"en": lambda english, _: english, "zh": lambda _, chinese: chinese}


def figures(chapter: str) -> dict[str, Callable[[Say], Figure]]:
    module = import_module(f"derivations.chapters.{chapter}.figures")
    return {
        name.replace("_", "-"): function
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    }


def draw(name: str, figure: Figure) -> dict[str, Any]:
    """All that the template needs, as plain data."""
    controls = figure.controls
    panels = [
        {"title": panel.title, "svg": _svg(panel, f"{name}-{index}", controls)}
        for index, panel in enumerate(figure.panels)
    ]
    drawn = {"panels": panels, "caption": figure.caption, "controls": None}
    if controls:
        return {**drawn, "controls": _controls(controls), "data": frames(controls)}
    return drawn


def _svg(panel: Panel, prefix: str, controls: Controls | None) -> str:
    root = svg.inline(as_svg(panel.axes), prefix, panel.alt)
    if controls is None:
        return svg.markup(root)
    left, bottom, width, height = panel.axes.bbox.bounds
    top = panel.axes.figure.bbox.height - bottom - height
    window = {"x": left - 6, "y": top - 6, "width": width + 12, "height": height + 6}
    clip = SubElement(root, "clipPath", id=f"{prefix}-window")
    SubElement(clip, "rect", {name: f"{size:g}" for name, size in window.items()})
    layer = SubElement(root, "g", {"clip-path": f"url(#{prefix}-window)"})
    still = controls.frame(*(slider.start for slider in controls.sliders))
    for index, (name, mark) in enumerate(controls.marks.items()):
        if mark.axes is panel.axes:
            attributes = {"class": f"dv-moving-{mark.kind}", "data-mark": str(index)}
            if mark.kind == "handle":
                attributes["data-slider"] = str(mark.slider)
            outline = path(place(mark, still.points[name]))
            SubElement(
                layer, "path", attributes, d=outline, style=f"stroke:{svg.THEME[mark.colour]}"
            )
    return svg.markup(root)


def _controls(controls: Controls) -> dict[str, Any]:
    sliders = controls.sliders
    still = controls.frame(*(slider.start for slider in sliders))
    return {
        "sliders": [{"label": s.label, "start": notch(s, s.start)} for s in sliders],
        "readings": list(zip(controls.readings, still.readings, strict=True)),
        "presets": {
            label: list(map(notch, sliders, values)) for label, values in controls.presets.items()
        },
        "play": controls.play,
    }


def main(arguments: list[str]) -> None:
    plt.switch_backend("svg")
    for chapter, file in zip(arguments[::2], arguments[1::2], strict=True):
        drawn = {
            name: {language: draw(name, figure(say)) for language, say in LANGUAGES.items()}
            for name, figure in figures(chapter).items()
        }
        store(Path(file), drawn)


if __name__ == "__main__":
    main(sys.argv[1:])
