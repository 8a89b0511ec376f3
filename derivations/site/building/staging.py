"""Writing the site's files, and putting a finished site in the place of the last one."""

import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

Content = Path | bytes | Callable[[], bytes]  # a preview calls that only if the file is asked for


def bytes_of(content: Content) -> bytes:
    if isinstance(content, Path):
        return content.read_bytes()
    return content if isinstance(content, bytes) else content()


def write_files(folder: Path, files: Mapping[str, Content]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(bytes_of(content))


def publish(built: Path, site: Path) -> None:
    """Copies first and then only renames. Hidden files of the old site, such as `.git`, stay."""
    site.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=site, prefix=".") as scratch:
        new = Path(shutil.move(built, Path(scratch) / "new"))
        old = Path(scratch) / "old"
        old.mkdir()
        for entry in list(site.iterdir()):
            if not entry.name.startswith(".") or (new / entry.name).exists():
                entry.rename(old / entry.name)
        for entry in list(new.iterdir()):
            entry.rename(site / entry.name)
