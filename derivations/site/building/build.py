"""One build of the site, in all its languages: the gate first, and the files last."""

import json
import os
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path

from derivations.gate.report import Failure
from derivations.runtime.files import read_text
from derivations.site.building.cache import BuildCache
from derivations.site.building.edition import Edition
from derivations.site.building.notices import NOTICES, notices
from derivations.site.building.sources import Sources
from derivations.site.building.staging import write_files
from derivations.site.errors import SiteError
from derivations.site.pages import documents
from derivations.site.pages.assets import ASSETS, joined
from derivations.site.search import index as search
from derivations.site.typeset.packages import node_modules


class Build:
    """A draft shows its faults in place; any other build raises `SiteError` at them."""

    def __init__(
        self,
        docs: Path,
        cache: BuildCache,
        chapters: str | None,
        notation: Sequence[Path],
        draft: bool,
        sources: Sources,
    ) -> None:
        from derivations.gate.launch import run_gate

        self.docs, self.cache, self.draft = docs, cache, draft
        self.sources = sources
        self.report = run_gate(docs, chapters, notation, sources.texts)
        if not draft and not self.report.passed:
            raise SiteError(self._listing(self.report.failures))
        self.notation = [(read_text(file), os.path.abspath(file)) for file in notation]
        self.editions: list[Edition] = []
        self.titles: dict[str, str] = {}

    def begin(self, language: str, title: str, urls: dict[str, str]) -> Edition:
        """`urls` has the URL of each page by its path within the docs, in reading order."""
        reports = self.report.pages
        read = {
            path: documents.load(
                path, url, self.sources.texts[path], reports[path], self._notation_of(path)
            )
            for path, url in urls.items()
            if path in reports and not path.endswith(".ipynb")  # its own plugin renders it
        }
        placed = {failure for report in reports.values() for failure in report.failures}
        others = [failure for failure in self.report.failures if failure not in placed]
        self.titles[language] = title
        self.editions.append(Edition(language, read, self.cache, others))
        return self.editions[-1]

    def finish(self, site: Path) -> list[Failure]:
        """Writes all but the pages. Returns the faults of a draft."""
        files = {**joined(), "math.css": self.cache.typesetter.style_sheet().encode()}
        contents = {}
        for edition in self.editions:
            write_files(site, edition.files)
            if edition.indexed:
                files[f"search-{edition.language}.js"] = search.index_script(edition.indexed)
            chapters = [[chapter.url, chapter.title] for chapter in edition.chapters]
            contents[edition.language] = {
                "title": self.titles[edition.language],
                "chapters": chapters,
            }
        files["contents.json"] = json.dumps(contents, ensure_ascii=False).encode()
        if self.cache.browser:
            self.cache.browser.write(site)
        files[NOTICES] = notices(site, node_modules(self.cache.folder))
        write_files(site / ASSETS, files)
        faults = list(dict.fromkeys(f for edition in self.editions for f in edition.faults))
        if faults and not self.draft:
            raise SiteError(self._listing(faults))
        return [*map(self.sources.place, [*self.report.failures, *faults])]

    def _notation_of(self, path: str) -> tuple[tuple[str, str], ...]:
        """A notation file that is a page as well has only those before it."""
        own = os.path.abspath(self.docs / path)
        return tuple(takewhile(lambda source: source[1] != own, self.notation))

    def _listing(self, failures: Iterable[Failure]) -> str:
        lines = (str(self.sources.place(failure)) for failure in failures)
        return "\n".join(["The site was not built, and the last one is untouched.", *lines])
