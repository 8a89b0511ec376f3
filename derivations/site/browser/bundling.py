"""The packs that a browser needs to run the checker, fetched and made once into a cache."""

import io
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path

from derivations.site.browser.notices import NOTICES, notices
from derivations.site.browser.own_files import own_files
from derivations.site.browser.packs import files_in, pack_file
from derivations.site.building.staging import write_files
from derivations.site.errors import SiteError
from derivations.site.typeset.packages import node_modules, program

HERE = Path(__file__).parent
MANIFEST = HERE / "node"
WHEELS = HERE / "wheels.txt"
PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
ENGINE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
STANDARD_LIBRARY = "python_stdlib.zip"
# Only what can't run in a browser is left out: SymPy imports many modules when it first needs them.
_NEVER_RUN = re.compile(
    r"(^|/)(tests|benchmarks|f2py|_antlr|test-examples|include|__pycache__|[^/]*\.dist-info)/"
    r"|\.data/|\.(pyi|pxd|a)$"
)

Files = dict[str, bytes]


def bundle(cache: Path) -> dict[str, Path]:
    """The packs and their notices, by file name. Raises `SiteError`.

    The checker has a pack of its own, so that a change to it neither rebuilds the libraries nor
    makes a reader download them again.
    """
    try:
        modules = node_modules(cache, MANIFEST)
        recipe = [MANIFEST / "package-lock.json", MANIFEST / "compile.cjs", WHEELS]
        recipe += [HERE / name for name in ("bundling.py", "packs.py", "notices.py")]
        key, own = [file.read_bytes() for file in recipe], _to_run(own_files())
        others = _kept(cache, "libraries", key, lambda: _third_party(modules))
        key += [part for name in sorted(own) for part in (name.encode(), own[name])]
        ours = _kept(cache, "checker", key, lambda: pack_file("checker", _compiled(own, modules)))
    except SiteError as error:
        raise SiteError(
            f"The checker for browsers (the option `browser`) could not be prepared. {error}"
        ) from None
    return {file.name: file for file in (*others, *ours)}


def _kept(cache: Path, name: str, key: list[bytes], make: Callable[[], Files]) -> Iterator[Path]:
    digest = sha256(b"\0".join(key)).hexdigest()[:16]
    home = cache / f"browser-{name}-{digest}"
    if not home.exists():
        files = make()
        # Written aside and then renamed, so that a killed build leaves no half of it.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            write_files(Path(scratch) / name, files)
            if not home.exists():  # otherwise another build was quicker
                (Path(scratch) / name).rename(home)
    return home.iterdir()


def _third_party(modules: Path) -> Files:
    wheels = _wheels()
    libraries = {name: each for wheel in wheels.values() for name, each in _to_run(wheel).items()}
    python = {name: (modules / "pyodide" / name).read_bytes() for name in ENGINE}
    standard = _unzipped(modules / "pyodide" / STANDARD_LIBRARY)
    python[STANDARD_LIBRARY] = _zipped(_compiled(standard, modules))
    katex = modules / "katex/dist"
    typesetter = {name: (katex / name).read_bytes() for name in ("katex.mjs", "katex.min.css")}
    return {
        **pack_file("python", python),
        **pack_file("libraries", _compiled(libraries, modules)),
        **pack_file("katex", typesetter | files_in(katex, "fonts/*.woff2")),
        **pack_file("mathlive", files_in(modules / "mathlive", "mathlive.min.mjs")),
        NOTICES: notices(modules, wheels),
    }


def _wheels() -> dict[str, Files]:
    """The files of each, by its name and version."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--only-binary", ":all:", "--disable-pip-version-check", *PLATFORM]
        _run(
            [sys.executable, "-m", "pip", "download", *options, "-r", WHEELS, "-d", folder],
            "`pip download` failed. The first build needs pip and a network.",
        )
        wheels = sorted(Path(folder).iterdir())
        return {" ".join(file.name.split("-")[:2]): _unzipped(file) for file in wheels}


def _compiled(files: Mapping[str, bytes], modules: Path) -> Files:
    """Compiling at each start would take a phone several times as long as all the rest."""
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        _run([program("node"), MANIFEST / "compile.cjs", modules, folder], "Pyodide failed.")
        return files_in(Path(folder))


def _run(command: list[str | Path], complaint: str) -> None:
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode:
        raise SiteError(f"{complaint}\n{run.stderr}")


def _to_run(files: Files) -> Files:
    return {name: content for name, content in files.items() if not _NEVER_RUN.search(name)}


def _unzipped(file: Path) -> Files:
    with zipfile.ZipFile(file) as archive:
        return {e.filename: archive.read(e) for e in archive.infolist() if not e.is_dir()}


def _zipped(files: Files) -> bytes:
    """Stored as they are and with no date, since the pack is compressed and named by content."""
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return output.getvalue()
