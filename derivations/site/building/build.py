"""One build of the site, in all its languages: the gate first, and the files last."""

import json
import os
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path

from derivations.gate.report import Failure, GateReport, PageReport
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
    """A draft shows its faults in place; any other build raises `SiteError` at them.

    With `awaits_code`, each chapter gets its code pages before its functions are known.
    """

    def __init__(
        self,
        docs: Path,
        cache: BuildCache,
        notation: Sequence[Path],
        sources: Sources,
        report: GateReport,
        draft: bool,
        awaits_code: bool = False,
    ) -> None:
        self.docs, self.cache, self.draft = docs, cache, draft
        self.sources, self.report, self._awaits_code = sources, report, awaits_code
        if not draft and not report.passed:
            raise SiteError(self._listing(report.failures))
        if not draft and any(page.is_pending for page in report.pages.values()):
            raise SiteError("Only a preview may show a step that awaits its check.")
        self.notation = [(read_text(file), os.path.abspath(file)) for file in notation]
        self.editions: list[Edition] = []
        self.titles: dict[str, str] = {}

    def begin(self, language: str, title: str, urls: dict[str, str]) -> Edition:
        """`urls` has the URL of each page by its path within the docs, in reading order."""
        reports = self.report.pages
        read = {
            path: self.document(path, url, self.sources.texts[path], reports[path], self.notation)
            for path, url in urls.items()
            if path in reports and not path.endswith(".ipynb")  # its own plugin renders it
        }
        self.titles[language] = title
        self.editions.append(Edition(language, read, self.cache, self.report, self._awaits_code))
        return self.editions[-1]

    def document(
        self, path: str, url: str, text: str, found: PageReport, notation: list[tuple[str, str]]
    ) -> documents.Document:
        """A notation file that is a page as well has only those before it."""
        own = os.path.abspath(self.docs / path)
        before = tuple(takewhile(lambda source: source[1] != own, notation))
        return documents.load(path, url, text, found, before)

    def finish(self, site: Path) -> list[Failure]:
        """Writes all but the pages. Returns the faults of a draft."""
        self.write_common(site)
        files = {"math.css": self.cache.typesetter.style_sheet().encode()}
        for edition in self.editions:
            if edition.indexed:
                files[f"search-{edition.language}.js"] = search.index_script(edition.indexed)
        files[NOTICES] = notices(site, node_modules(self.cache.folder))
        write_files(site / ASSETS, files)
        faults = list(dict.fromkeys(f for edition in self.editions for f in edition.faults))
        if faults and not self.draft:
            raise SiteError(self._listing(faults))
        return [*map(self.sources.place, [*self.report.failures, *faults])]

    def write_common(self, site: Path) -> None:
        """What a preview too can write before any page is typeset."""
        contents = {}
        for edition in self.editions:
            write_files(site, edition.files)
            chapters = [[chapter.url, chapter.title] for chapter in edition.chapters]
            contents[edition.language] = {
                "title": self.titles[edition.language],
                "chapters": chapters,
            }
        listing = json.dumps(contents, ensure_ascii=False).encode()
        write_files(site / ASSETS, {**joined(), "contents.json": listing})
        if self.cache.browser:
            self.cache.browser.write(site)

    def _listing(self, failures: Iterable[Failure]) -> str:
        lines = (str(self.sources.place(failure)) for failure in failures)
        return "\n".join(["The site was not built, and the last one is untouched.", *lines])
