"""The npm packages of a committed manifest, installed once into a cache."""

import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from derivations.site.errors import SiteError

MANIFEST = Path(__file__).parent / "node"


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise SiteError(
            f"Typesetting needs Node.js 20 or later, with npm, but `{name}` is not on the PATH. "
            "Install it from https://nodejs.org/ and build again."
        )
    return path


def node_modules(cache: Path, manifest: Path = MANIFEST) -> Path:
    digest = hashlib.sha256((manifest / "package-lock.json").read_bytes()).hexdigest()[:16]
    home = cache.resolve() / f"npm-{digest}"
    if not home.exists():
        cache.mkdir(parents=True, exist_ok=True)
        # Installed aside and then renamed, so that a killed build leaves no half of it.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            _install(manifest, Path(scratch) / "npm")
            try:
                (Path(scratch) / "npm").rename(home)
            except OSError:
                if not home.exists():  # otherwise another build was quicker
                    raise
    return home / "node_modules"


def _install(manifest: Path, folder: Path) -> None:
    folder.mkdir()
    for name in ("package.json", "package-lock.json"):
        shutil.copy(manifest / name, folder)
    command = [program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if run.returncode:
        raise SiteError(f"`npm ci` failed. The first build needs a network.\n{run.stderr}")
