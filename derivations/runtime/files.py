"""Which files a path stands for, and their text."""

import os
from collections.abc import Iterable
from pathlib import Path

from derivations.checker.pages.model import UnreadableFile
from derivations.runtime import limits

SUFFIXES = (
    ".md",
    ".markdown",
    ".mdown",
    ".mkdn",
    ".mkd",
    ".mdx",
    ".qmd",
    ".rmd",
    ".myst",
    ".ipynb",
)
FOREIGN_FOLDERS = ("node_modules", "site-packages")


def find_files(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """Each file once, in order of name. Hidden files and folders count only when named."""
    found: dict[str, str] = {}
    for file in sorted(file for path in paths for file in _files_at(Path(path))):
        found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _files_at(path: Path) -> list[str]:
    if not os.path.isdir(path):
        return [path.as_posix()]
    files: list[str] = []
    refusals: list[OSError] = []
    seen: set[str] = set()  # links may lead in a circle
    for folder, folders, names in os.walk(path, onerror=refusals.append, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(n for n in folders if n[0] != "." and n not in FOREIGN_FOLDERS)
        notes = [name for name in names if name[0] != "." and name.lower().endswith(SUFFIXES)]
        files += [Path(folder, name).as_posix() for name in notes]
    # A folder that cannot be listed is kept, so that reading it says why.
    return files + [refusal.filename for refusal in refusals]


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        if os.path.getsize(path) > limits.FILE_BYTES:
            raise UnreadableFile(f"{path}: larger than the limit of {limits.FILE_BYTES:,} bytes")
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UnreadableFile(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(f"{path}:{line}: not UTF-8 text; save it again as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UnreadableFile(f"{path}:{line}: not UTF-8 text; save it again as UTF-8")
    return text
