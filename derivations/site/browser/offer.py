"""What a site that offers the checker to its readers ships for that."""

import json
import logging
import math
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from derivations.gate.chapters import Chapters
from derivations.site.browser.bundling import bundle
from derivations.site.browser.packs import SUFFIX, files_in, pack_file
from derivations.site.browser.words import LANGUAGES, script_words
from derivations.site.building.staging import write_files
from derivations.site.errors import SiteError
from derivations.site.pages.assets import ASSETS

FOLDER = f"{ASSETS}/browser"
MOST_MEGABYTES = 20
log = logging.getLogger("mkdocs.plugins.derivations")


class Offer:
    """The packs are made beside the rest of the build. A preview does not wait for them."""

    def __init__(self, cache: Path, chapters: str | None, draft: bool) -> None:
        self._chapters, self._draft = chapters, draft
        maker = ThreadPoolExecutor(1)
        self._bundle = maker.submit(bundle, cache)
        maker.shutdown(wait=False)
        if draft:
            self._bundle.add_done_callback(_warn_of_failure)

    @property
    def megabytes(self) -> int:
        """All that a reader may come to download, or 0 if the preview must do without."""
        if self._draft and not self._bundle.done():
            return MOST_MEGABYTES
        if self._draft and self._bundle.exception():
            return 0
        return math.ceil(sum(file.stat().st_size for file in self._bundle.result().values()) / 1e6)

    def write(self, site: Path) -> None:
        """Raises `SiteError` if the packs can't be had, except in a preview."""
        folder = site / FOLDER
        said = json.dumps({each: script_words(each) for each in LANGUAGES}, ensure_ascii=False)
        script = f"const all = {said};\nexport const words = {_BY_LANGUAGE};\n"
        write_files(folder, files_in(Path(__file__).parent / "static"))
        write_files(folder, {"words.js": script.encode()})
        if self._draft:
            self._bundle.add_done_callback(partial(self._write_when_made, folder))
        else:
            self._write_packs(folder)

    def _write_when_made(self, folder: Path, made: Future[Any]) -> None:
        if not made.exception() and folder.exists():
            self._write_packs(folder)

    def _write_packs(self, folder: Path) -> None:
        for name, file in self._bundle.result().items():
            shutil.copyfile(file, folder / name)
        chapters = pack_file("chapters", self._chapter_modules())
        write_files(folder, chapters)
        names = [name for name in (*self._bundle.result(), *chapters) if name.endswith(SUFFIX)]
        packs = {
            n.partition("-")[0]: {"file": n, "size": (folder / n).stat().st_size} for n in names
        }
        write_files(folder, {"packs.json": json.dumps(packs).encode()})

    def _chapter_modules(self) -> dict[str, bytes]:
        """As text, which a reader edits."""
        if not self._chapters or not (folder := Chapters(self._chapters).folder):
            return {}
        home = self._chapters.replace(".", "/")
        return {f"{home}/{name}": text for name, text in files_in(folder, "**/*.py").items()}


_BY_LANGUAGE = "all[document.documentElement.lang.slice(0, 2)] ?? all.en"


def _warn_of_failure(made: Future[Any]) -> None:
    if error := made.exception():
        reason = error if isinstance(error, SiteError) else repr(error)
        log.warning("%s\nThe preview goes on without it.", reason)
