"""Results kept by the content that they came from, as one small JSON file each."""

import json
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from derivations.checker.keys import digest, hashed

SOURCE = Path(__file__).parents[1] / "checker"
LIBRARIES = ("lark", "markdown-it-py", "mpmath", "numpy", "sympy")
KEEP_SECONDS = 7 * 24 * 3600
KEEP_VERSIONS = 20


def checker_version() -> str:
    """Changes with any source file of the checker or the runtime, a library, or Python."""
    paths = [*SOURCE.rglob("*"), *Path(__file__).parent.glob("*")]
    files = sorted(path for path in paths if path.suffix in (".py", ".lark"))
    sources = [(path.name, sha256(path.read_bytes()).hexdigest()) for path in files]
    return digest(sources, [metadata.version(name) for name in LIBRARIES], sys.version)


def default_folder() -> Path:
    return Path(os.environ.get("DERIVATIONS_CACHE") or user_cache_path("derivations"))


class Cache:
    """A damaged entry is a miss, and a folder that cannot be written only makes runs slower."""

    def __init__(self, root: Path) -> None:
        self._folder = root / f"checker-{checker_version()}"
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            os.utime(self._folder)
            _drop_old_versions(root)

    def get(self, key: str) -> Any:
        """`None` when there is no entry."""
        try:
            seal, _, text = (self._folder / key).read_text("ascii").partition("\n")
        except (OSError, ValueError):
            return None
        return json.loads(text) if seal == hashed(key + text) else None

    def put(self, key: str, value: Any) -> None:
        text = json.dumps(value)
        with suppress(OSError):
            handle, draft = tempfile.mkstemp(dir=self._folder, prefix="draft-")
            try:
                with open(handle, "w", encoding="ascii") as file:
                    file.write(f"{hashed(key + text)}\n{text}")
                os.replace(draft, self._folder / key)
            except OSError:
                os.remove(draft)


def _drop_old_versions(root: Path) -> None:
    folders = root.glob("checker-" + "[0-9a-f]" * 32)
    newest_first = sorted(((folder.stat().st_mtime, folder) for folder in folders), reverse=True)
    for rank, (used, folder) in enumerate(newest_first):
        if rank >= KEEP_VERSIONS or time.time() - used > KEEP_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
