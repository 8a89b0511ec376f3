"""The pages of one build of a preview, each finished from the files as they are when asked for."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from derivations.checker.keys import hashed
from derivations.checker.pages.model import UnreadableFile
from derivations.gate.report import Failure, GateReport, PageReport
from derivations.gate.watch import Watch
from derivations.site.building.build import Build
from derivations.site.building.edition import Edition
from derivations.site.building.sources import Sources
from derivations.site.building.staging import Content
from derivations.site.errors import SiteError
from derivations.site.pages.documents import Document
from derivations.site.preview.frames import SLOT, Frame
from derivations.site.search import index as search

_OF_OTHER_PAGES = re.compile(r"<!-- *(excerpt|tally)")
_LINK_WARNING = re.compile(r"Doc file '(.*?)' (?=contains [^']*'(.*?)')")


@dataclass(frozen=True)
class Rendition:
    html: str
    article: str
    version: str
    files: Mapping[str, Content]


@dataclass
class Pages:
    """Not for two threads at once."""

    build: Build
    watch: Watch
    tell: Callable[[str | Failure], None]
    frames: dict[str, Frame] = field(default_factory=dict)  # by their files in the site
    warnings: list[str] = field(default_factory=list)  # those of MkDocs
    stamps: set[tuple[str, int]] = field(default_factory=set)  # of the files that are only copied
    _renditions: dict[str, tuple[object, Rendition]] = field(default_factory=dict)

    def rendition(self, file: str) -> Rendition:
        frame, errands = self.frames[file], self.build.cache.errands
        assert errands
        edition, shared, sources = self._edition(frame)
        generated = edition.generated.get(frame.path)
        own = (generated and generated.document) or edition.documents.get(frame.path)
        looks_over = (generated and not own) or _OF_OTHER_PAGES.search(own.source if own else "")
        inputs = (
            (edition.documents, edition.placed) if looks_over else own,
            (edition.failures, edition.placed.get(frame.path), shared, errands.finished),
        )
        if file not in self._renditions or self._renditions[file][0] != inputs:
            self._renditions[file] = inputs, self._render(frame, edition, sources)
        return self._renditions[file][1]

    def look(self) -> None:
        """Starts the checks, whether or not a page is open."""
        with suppress(SiteError, UnreadableFile):  # the next build will say so
            self.watch.look(self.build.sources.again().texts)

    def frame_version(self, file: str) -> str:
        """Changes with all that only a reload can show."""
        return hashed(ascii((self.frames[file].shell, sorted(self.stamps))))

    def owner(self, file: str) -> str | None:
        """The page that comes with this file."""
        for page, frame in self.frames.items():
            document = self._built(frame).documents.get(frame.path)
            is_evidence = document and file == unquote(document.evidence_url)
            if is_evidence or (
                page in self._renditions and file in self._renditions[page][1].files
            ):
                return page
        return None

    def index(self, file: str) -> search.PageIndex:
        frame = self.frames[file]
        is_chapter = any(each.url == frame.url for each in self._built(frame).chapters)
        return search.page_index(frame.url, frame.title, self.rendition(file).article, is_chapter)

    def _built(self, frame: Frame) -> Edition:
        return next(each for each in self.build.editions if each.language == frame.language)

    def _edition(self, frame: Frame) -> tuple[Edition, Mapping[str, str | None], Sources]:
        """As the files are now. Whatever cannot be shown so is shown as it was, and pending."""
        build, built = self.build, self._built(frame)
        generated = built.generated.get(frame.path)
        path = generated.document.path if generated and generated.document else frame.path
        try:
            sources = build.sources.again()
            report, shared = self.watch.look(sources.texts, path)
        except (SiteError, UnreadableFile) as error:
            sources, shared = build.sources, {}
            report = GateReport({}, (Failure(build.docs.name, 1, str(error)),))
        notation = [(shared.get(name) or "", name) for _, name in build.notation]

        def current(old: Document) -> Document:
            found, text = report.pages.get(old.path), sources.texts[old.path]
            if found and (frame.render or old.path != frame.path or text == old.source):
                with suppress(UnreadableFile):
                    return build.document(old.path, old.url, text, found, notation)
            return old

        documents = {name: current(old) for name, old in built.documents.items()}
        return built.anew(documents, self._as_written(report, sources)), shared, sources

    def _as_written(self, report: GateReport, sources: Sources) -> GateReport:
        """With the warnings of MkDocs, and each failure on its line of the page as written."""
        pages = {
            path: replace(page, failures=tuple(map(sources.place, page.failures)))
            for path, page in report.pages.items()
        }
        failures = list(map(sources.place, report.failures))
        for warning in dict.fromkeys(self.warnings):
            found = _LINK_WARNING.match(warning)
            if not found or found[1] not in pages:
                failures.append(Failure(self.build.docs.name, 1, warning))
            elif found[2] in (text := sources.texts[found[1]]):
                page, line = pages[found[1]], text.partition(found[2])[0].count("\n") + 1
                failures.append(sources.place(Failure(page.file, line, warning[found.end() :])))
                pages[found[1]] = replace(page, failures=(*page.failures, failures[-1]))
        return GateReport(pages, tuple(failures))

    def _render(self, frame: Frame, edition: Edition, sources: Sources) -> Rendition:
        try:
            article = self._article(frame, edition)
        except (SiteError, UnreadableFile, RecursionError) as error:
            edition.faults.append(Failure(frame.path, 1, str(error)))
            article = edition.banner(frame.path, frame.root)
        html = edition.finish(frame.path, frame.root, frame.shell.replace(SLOT, article))
        for fault in dict.fromkeys(edition.faults):
            self.tell(sources.place(fault))
        return Rendition(html, article, hashed(ascii(html)), edition.files)

    def _article(self, frame: Frame, edition: Edition) -> str:
        path, html, markdown = frame.path, frame.article, frame.markdown
        if not frame.is_ours or SLOT not in frame.shell:
            return edition.banner(path, frame.root) + html
        document = edition.documents.get(path)
        if document and frame.render:
            if document.source != self._built(frame).documents[path].source:
                markdown, html = frame.render(document)
        html = edition.content(path, frame.root, html, markdown)
        if frame.adorn and self.build.cache.errands:
            adorned = frame.adorn(html, self.build.cache.errands)
            edition.files.update(adorned.files)
            html = adorned.html
        return html


def awaited(docs: Path, paths: Mapping[str, str]) -> GateReport:
    """What a build of the frames knows of its pages."""
    return GateReport({path: PageReport(f"{docs.name}/{path}", is_pending=True) for path in paths})
