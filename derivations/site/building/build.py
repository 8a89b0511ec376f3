"""One build of the site, in all its languages: the gate first, and the files last."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from derivations.gate.report import Failure
from derivations.runtime.files import read_text
from derivations.site.building.cache import BuildCache
from derivations.site.building.edition import ASSETS, Edition
from derivations.site.building.staging import write_files
from derivations.site.errors import SiteError
from derivations.site.pages import documents
from derivations.site.search import index as search


class Build:
    """A draft shows its faults in place; any other build raises `SiteError` at them."""

    def __init__(
        self,
        docs: Path,
        cache: BuildCache,
        chapters: str | None,
        notation: Sequence[Path],
        draft: bool,
    ) -> None:
        from derivations.gate.launch import run_gate

        self.docs, self.cache, self.draft = docs, cache, draft
        self.report = run_gate(docs, chapters, notation)
        if not draft and not self.report.passed:
            raise SiteError(_listing(self.report.failures))
        self.notation = tuple(map(read_text, notation))
        self.editions: list[Edition] = []
        self.titles: dict[str, str] = {}

    def begin(self, language: str, title: str, urls: dict[str, str]) -> Edition:
        """`urls` has the URL of each page by its path within the docs, in reading order."""
        reports = self.report.pages
        read = {
            path: documents.load(
                path, url, read_text(self.docs / path), reports[path], self.notation
            )
            for path, url in urls.items()
            if path in reports
        }
        placed = {failure for report in reports.values() for failure in report.failures}
        others = [failure for failure in self.report.failures if failure not in placed]
        self.titles[language] = title
        self.editions.append(Edition(language, read, self.cache, others))
        return self.editions[-1]

    def finish(self, site: Path) -> list[Failure]:
        """Writes all but the pages. Returns the faults of a draft."""
        own = {file.name: file for file in (Path(__file__).parents[1] / "pages/assets").iterdir()}
        files = {**own, **self.cache.typesetter.finish()}
        contents = {}
        for edition in self.editions:
            write_files(site, edition.files)
            if edition.sections:
                files[f"search-{edition.language}.js"] = search.index_script(edition.sections)
            chapters = [[chapter.url, chapter.title] for chapter in edition.chapters]
            contents[edition.language] = {
                "title": self.titles[edition.language],
                "chapters": chapters,
            }
        files["contents.json"] = json.dumps(contents, ensure_ascii=False).encode()
        write_files(site / ASSETS, files)
        faults = list(dict.fromkeys(f for edition in self.editions for f in edition.faults))
        if faults and not self.draft:
            raise SiteError(_listing(faults))
        return [*self.report.failures, *faults]


def _listing(failures: Iterable[Failure]) -> str:
    return "\n".join(
        ["The site was not built, and the last one is untouched.", *map(str, failures)]
    )
