"""The style sheet and the script of every page, each joined from its parts to save requests."""

from pathlib import Path

ASSETS = "assets/derivations"
STYLES = ("math.css", "steps.css")
SCRIPT = "steps.js"
_STYLE_PARTS = (
    "evidence",
    "practice",
    "desk",
    "symbols",
    "blocks",
    "overviews",
    "browser",
    "steps",
)
_SCRIPT_PARTS = (
    "common",
    "browser",
    "layout",
    "evidence",
    "progress",
    "writing",
    "practice",
    "symbols",
    "failures",
    "places",
)


def joined() -> dict[str, bytes]:
    here = Path(__file__).parent
    style = b"\n".join((here / f"styles/{name}.css").read_bytes() for name in _STYLE_PARTS)
    script = b"\n".join((here / f"scripts/{name}.js").read_bytes() for name in _SCRIPT_PARTS)
    return {"steps.css": style, SCRIPT: b"(() => {\n" + script + b"})();\n"}
