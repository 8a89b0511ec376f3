"""A preview, from one build to the next, and its answer to each request."""

import json
import os
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from html import escape
from pathlib import Path

from derivations.gate.report import Failure
from derivations.gate.watch import Watch
from derivations.site.building.build import Build
from derivations.site.building.cache import BuildCache
from derivations.site.building.errands import Errands
from derivations.site.building.notices import NOTICES, notices
from derivations.site.building.sources import Sources
from derivations.site.building.staging import bytes_of, publish
from derivations.site.pages.assets import ASSETS, joined
from derivations.site.preview.frames import without_tokens
from derivations.site.preview.pages import Pages, awaited
from derivations.site.search.index import index_script
from derivations.site.typeset.packages import node_modules

SCRIPT = f"{ASSETS}/live.js"
KEPT_VERSIONS = 12
SECONDS_OF_WAY = 3  # that a build gives to the verdicts of the open page, which it would slow down
_SEARCH_INDEX = re.compile(rf"{ASSETS}/search-([\w-]+)\.js")


class Preview:
    """The last finished build answers while the next one is under way."""

    coming: Pages  # of the build that is under way, or else of the last one

    def __init__(self, cache: BuildCache, log: Callable[[str], None]) -> None:
        self._cache, self._log = cache, log
        cache.errands = Errands()
        self._pages: Pages | None = None
        self._watch: Watch | None = None
        self._versions: dict[str, str] = {}  # pages that a browser may still be showing
        self._rendering = threading.Lock()
        self.swapping = threading.Lock()  # the site's folder is being replaced

    def begin(
        self, docs: Path, chapters: str | None, notation: Sequence[Path], sources: Sources
    ) -> Build:
        told: set[str | Failure] = set()

        def tell(news: str | Failure) -> None:
            placed = news if isinstance(news, str) else self.coming.build.sources.place(news)
            self._log(str(placed))

        def tell_once(news: str | Failure) -> None:
            if news not in told:
                told.add(news)
                self._log(str(news))

        if not self._watch or self._watch.settings != (docs, chapters, notation):
            with self._rendering:
                self.close()
                self._watch, self._pages = Watch(docs, chapters, notation, tell), None
        self._watch.await_open_pages(SECONDS_OF_WAY)
        report = awaited(docs, sources.texts)
        build = Build(docs, self._cache, notation, sources, report, True, bool(chapters))
        self.coming = Pages(build, self._watch, tell_once)
        return build

    def note_files(self, copied: Iterable[str]) -> None:
        self.coming.stamps |= {(file, os.stat(file).st_mtime_ns) for file in copied}

    def finish(self, built: Path, site: Path, warnings: list[str]) -> None:
        """Puts what MkDocs has `built` in the place of the last `site`."""
        self._site, self.coming.warnings = site, warnings
        if (index := built / "search/search_index.json").exists():
            index.write_text(without_tokens(index.read_text("utf-8")), "utf-8")
        self.coming.stamps |= {(name, hash(text)) for name, text in joined().items()}
        with self.swapping:
            publish(built, site)
            self.coming.build.write_common(site)
        with self._rendering:
            self._pages = self.coming
            self._pages.look()

    def close(self) -> None:
        if self._watch:
            self._watch.close()
        self._cache.typesetter.keep()

    def answer(self, file: str) -> bytes | None:
        """For a file of the site, or `None` if it is on the disk or nowhere."""
        if not (pages := self._pages):
            return None
        if found := _SEARCH_INDEX.fullmatch(file):
            return self._search_index(pages, found[1])
        if file == SCRIPT:
            return Path(__file__).with_name("live.js").read_bytes()
        if file == f"{ASSETS}/{NOTICES}":
            return notices(self._site, node_modules(self._cache.folder))
        if file == f"{ASSETS}/math.css":
            return self._cache.typesetter.linked_style_sheet()[0].encode()
        if file.startswith(f"{ASSETS}/fonts/"):
            font = self._cache.typesetter.linked_style_sheet()[1].get(file.rpartition("/")[2])
            return font.read_bytes() if font else None
        if file not in pages.frames and not pages.owner(file):
            return None
        with self._rendering:
            if file in pages.frames:
                state, html = self._page(pages, file)
                head = (
                    f'<meta name="dv-preview" content="{escape(json.dumps(state))}">'
                    f'<script defer src="{pages.frames[file].root}{SCRIPT}"></script></head>'
                )
                return html.replace("</head>", head, 1).encode(errors="xmlcharrefreplace")
            content = pages.rendition(pages.owner(file) or "").files.get(file)
            return None if content is None else bytes_of(content)

    def news(self, file: str, since: str) -> dict[str, object]:
        """For a browser that shows the version `since` of a page."""
        with self._rendering:
            if not self._pages:
                return {}
            if file not in self._pages.frames:
                return {"frame": "gone"}
            before = self._versions.get(since)
            state, html = self._page(self._pages, file)
        return state if state["version"] == since else {**state, "before": before, "after": html}

    def _page(self, pages: Pages, file: str) -> tuple[dict[str, object], str]:
        page = pages.rendition(file)
        self._versions.pop(page.version, None)
        self._versions[page.version] = page.html
        if len(self._versions) > KEPT_VERSIONS:
            del self._versions[next(iter(self._versions))]
        frame, styles = pages.frame_version(file), self._cache.typesetter.count_rules()
        return {"frame": frame, "version": page.version, "styles": styles}, page.html

    def _search_index(self, pages: Pages, language: str) -> bytes:
        indexed = []
        for file, frame in pages.frames.items():
            if frame.language == language and frame.is_searched:
                with self._rendering:
                    indexed.append(pages.index(file))
        return index_script(indexed)
