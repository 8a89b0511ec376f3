"""What a part of a page hands to the site: its HTML and files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Embedded:
    """`{root}` in `html` stands for the site's root. All paths are relative to that root."""

    html: str
    files: Mapping[str, Path | bytes] = field(default_factory=dict)
    scripts: tuple[str, ...] = ()
    styles: tuple[str, ...] = ()
