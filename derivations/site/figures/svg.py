"""Makes matplotlib's SVG fit to stand in a page: small, themed, and with ids of its own."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# The colours of `chapters.drawing`, and the variables that take their place.
THEME = {
    "#22262c": "var(--dv-ink)",
    "#5f6570": "var(--dv-muted)",
    "#e0dcd1": "var(--dv-rule)",
    "#fdfcf9": "var(--dv-paper)",
    "#245a9b": "var(--dv-accent)",
    "#b3362b": "var(--dv-wrong)",
    "#22744a": "var(--dv-proved)",
    "#8a5d00": "var(--dv-warn)",
    "#ffffff": "none",
}
_DECIMAL = re.compile(r"-?\d+\.\d+")


def inline(svg: str, prefix: str, alt: str) -> Element:
    """`prefix` must differ between the drawings of one page."""
    root = ElementTree.fromstring(svg)
    ids: dict[str, str] = {}
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.tag in ("clipPath", "path") and "id" in element.attrib:
            ids[element.attrib["id"]] = f"{prefix}-{len(ids)}"
    root[:] = _tidy(root, ids)
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": alt}
    root.text = None
    return root


def captions(svg: str) -> tuple[str, str]:
    """The title and the description that it was saved with."""
    root = ElementTree.fromstring(svg)
    return root.findtext("{*}title", ""), root.findtext(".//{*}description", "")


def markup(element: Element) -> str:
    return ElementTree.tostring(element, encoding="unicode")


def _tidy(parent: Element, ids: dict[str, str]) -> list[Element]:
    """The children that draw something, taken out of the groups that do nothing."""
    kept = []
    for element in parent:
        if element.tag in ("metadata", "style", "title"):
            continue
        pairs = ((name.rpartition("}")[2], value) for name, value in element.items())
        element.attrib = {n: short for n, v in pairs if (short := _attribute(n, v, ids))}
        element[:] = _tidy(element, ids)
        if element.tag not in ("text", "tspan"):
            element.text = None
        element.tail = None
        if element.tag == "g" and not element.attrib:
            kept += list(element)
        elif len(element) or element.attrib:
            kept.append(element)
    return kept


def _attribute(name: str, value: str, ids: dict[str, str]) -> str:
    if name == "id":
        return ids.get(value, "")
    if name in ("href", "clip-path"):
        return re.sub(r"(?<=#)\w+", lambda found: ids[found[0]], value)
    if name == "style":
        value = re.sub(r"font-family:[^;]*;?", "", value)
        value = re.sub(r"#\w{6}", lambda found: THEME.get(found[0], found[0]), value)
        return re.sub(r"([:;]) +", r"\1", value)
    if name == "transform" and value.startswith("rotate(-0 "):
        return ""
    value = _DECIMAL.sub(lambda found: f"{round(float(found[0]), 1):g}", value)
    return re.sub(r"\s*([A-Za-z])\s*", r"\1", value) if name == "d" else value
