"""The site in one language: turns each of its pages into finished HTML."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self
from urllib.parse import unquote

from derivations.gate.report import Failure, GateReport
from derivations.gate.translations import original_of
from derivations.site.browser.playground import PLAYGROUND, playground
from derivations.site.browser.words import script_words
from derivations.site.building.cache import BuildCache
from derivations.site.building.staging import Content
from derivations.site.errors import SiteError
from derivations.site.pages import article
from derivations.site.pages.assets import ASSETS, SCRIPT, STYLES
from derivations.site.pages.blocks import name_blocks
from derivations.site.pages.derivation import derivation
from derivations.site.pages.documents import Document
from derivations.site.pages.embedded import Embedded
from derivations.site.pages.reference import overviews
from derivations.site.pages.reference.code import CHECKS, code_page
from derivations.site.pages.symbols.tooltips import with_tooltips
from derivations.site.pages.words import words
from derivations.site.pages.writer import PageWriter
from derivations.site.practice.publish import Tasks
from derivations.site.search import index as search

_DIRECTIVE = re.compile(
    r"(?:<p>)?<!-- *(figure|excerpt|chapters|tally)(?:: *(\S+?))? *-->(?:</p>)?"
)


@dataclass(frozen=True)
class GeneratedPage:
    """A page with no file of its own."""

    title: str
    write: Callable[[PageWriter], str]
    document: Document | None = None  # of a code page
    check: str = ""


@dataclass
class Edition:
    language: str
    documents: dict[str, Document]  # by path, in reading order
    cache: BuildCache
    report: GateReport
    awaits_code: bool = False
    faults: list[Failure] = field(default_factory=list)
    files: dict[str, Content] = field(default_factory=dict)
    generated: dict[str, GeneratedPage] = field(default_factory=dict)
    code_urls: dict[tuple[str, str], str] = field(default_factory=dict)
    playground_url: str = ""
    indexed: list[search.PageIndex] = field(default_factory=list)
    _embedded: dict[str, list[Embedded]] = field(default_factory=dict)

    @property
    def chapters(self) -> list[Document]:
        return overviews.chapters(list(self.documents.values()))

    @cached_property
    def placed(self) -> dict[str, tuple[Failure, ...]]:
        """The failures of each page that has any."""
        return {path: page.failures for path, page in self.report.pages.items() if page.failures}

    @cached_property
    def failures(self) -> list[Failure]:
        """Those of the gate that are on no page."""
        placed = {failure for failures in self.placed.values() for failure in failures}
        return [failure for failure in self.report.failures if failure not in placed]

    def anew(self, documents: dict[str, Document], report: GateReport) -> Self:
        """The same pages with later texts and results, and nothing written yet."""
        fresh = replace(self, documents=documents, report=report, generated={})
        fresh.faults, fresh.files, fresh._embedded = [], {}, {}
        fresh.plan_generated(list(self.generated))
        return fresh

    def plan_generated(self, wanted: list[str]) -> None:
        """The code pages, the playground, and those overviews that `wanted` names."""
        said = words(self.language)
        if self.cache.browser and PLAYGROUND not in map(original_of, self.documents):
            title = script_words(self.language)["playground"]["title"]
            self.generated[PLAYGROUND] = GeneratedPage(title, playground)
        for path, (key, write) in overviews.OVERVIEWS.items():
            if path in wanted:
                page = partial(write, documents=list(self.documents.values()))  # type: ignore[call-arg]
                self.generated[path] = GeneratedPage(said[key]["title"], page)
        for document in self.documents.values():
            for check in CHECKS:
                found = (getattr(step, check) for step in document.report.steps)
                if (self.awaits_code and document.chapter) or any(c and c.function for c in found):
                    title = said["code"][f"{check}_title"].format(chapter=document.title)
                    page = partial(code_page, check=check)
                    path = f"code/{document.chapter}/{check}.md"
                    self.generated[path] = GeneratedPage(title, page, document, check)

    def content(self, path: str, root: str, html: str, markdown: str) -> str:
        """The body of a page, from the `html` that was made of its `markdown`."""
        writer = self._writer(path, root)
        if generated := self.generated.get(path):
            written = str(generated.write(replace(writer, document=generated.document)))
            html += self.banner(path, root) + written
            return with_tooltips(writer, writer.fill_placeholders(html))
        article.audit(markdown, html, writer)
        document = writer.document
        if document is None:
            return html
        html = name_blocks(html, document, writer.words)
        html = self.cache.restore_formulas(html, writer)
        html = _DIRECTIVE.sub(lambda found: self._directive(writer, found), html)
        html = with_tooltips(writer, writer.fill_placeholders(html))
        if document.shown:
            evidence = partial(self.cache.evidence_page, writer)
            self.files[unquote(document.evidence_url)] = lambda: evidence().encode()
        offers_tasks = document.shown and writer.browser and not document.report.is_pending
        if tasks := self.cache.tasks(writer) if offers_tasks else None:
            self.files[unquote(tasks.url)] = tasks.file
        before, heading_end, after = html.partition("</h1>")
        opening = self._opening(writer, document, tasks) + self.banner(path, root)
        return before + heading_end + opening + after if heading_end else opening + html

    def banner(self, path: str, root: str) -> str:
        """In a draft, what is amiss with a page. An overview answers for the whole site."""
        writer, generated = self._writer(path, root), self.generated.get(path)
        own = generated.document.path if generated and generated.document else path
        pages = self.placed if generated and path in overviews.OVERVIEWS else [own]
        placed = [failure for page in pages for failure in self.placed.get(page, ())]
        faults = [fault for fault in self.faults if fault.file == path]
        if not (failures := dict.fromkeys([*placed, *faults, *self.failures])):
            return ""
        checked = writer.document.report.steps if writer.document else ()
        anchors = {step.result.id for step in checked if step.result.label}
        return str(writer.render("draft.html", failures=failures, anchors=anchors))

    def typeset(self, path: str, root: str, html: str) -> str:
        """The formulas that the theme has put outside the body of a page."""
        return self._writer(path, root).fill_placeholders(html)

    def finish(self, path: str, root: str, html: str) -> str:
        """A whole page, from what the theme made of it."""
        writer = self._writer(path, root)
        html = writer.fill_placeholders(html)
        embedded = self._embedded.get(path, [])
        styles = [f"{ASSETS}/{name}" for name in STYLES] + [s for e in embedded for s in e.styles]
        scripts = [f"{ASSETS}/{SCRIPT}", *(s for e in embedded for s in e.scripts)]
        head = writer.render(
            "head.html",
            page=original_of(path),
            styles=dict.fromkeys(styles),
            scripts=dict.fromkeys(scripts),
        )
        return html.replace("</head>", f"{head}\n</head>", 1)

    def index(self, url: str, title: str, html: str) -> None:
        is_chapter = any(chapter.url == url for chapter in self.chapters)
        self.indexed.append(search.page_index(url, title, html, is_chapter))

    def _writer(self, path: str, root: str) -> PageWriter:
        document = self.documents.get(path)
        return PageWriter(
            self.cache.typesetter,
            self.language,
            root,
            self.faults,
            path,
            document,
            self.code_urls,
            self.cache.meanings,
            browser=self.cache.browser.megabytes if self.cache.browser else 0,
            playground=self.playground_url,
        )

    def _opening(self, writer: PageWriter, document: Document, tasks: Tasks | None) -> str:
        chapters = self.chapters
        named = [chapter.chapter for chapter in chapters]
        for name in set(document.builds_on) - set(named):
            writer.fault(1, f"`builds_on` names `{name}`, which is no chapter")
        html, verdicts = "", {shown.verdict for shown in document.shown}
        if document.chapter or document.shown:
            html += str(
                writer.render(
                    "opening.html",
                    number=named.index(document.chapter) + 1 if document.chapter else 0,
                    earlier=[c for c in chapters if c.chapter in document.builds_on],
                    verdicts=[v for v in writer.words["verdict"] if v in verdicts],
                    tasks=tasks,
                )
            )
        return html

    def _directive(self, writer: PageWriter, found: re.Match[str]) -> str:
        assert writer.document
        kind, name = found[1], found[2] or ""
        try:
            return str(getattr(self, f"_{kind}")(writer, name))
        except SiteError as error:
            written = re.search(rf"<!-- *{kind}: *{re.escape(name)}", writer.document.source)
            line = writer.document.source.count("\n", 0, written.start() if written else 0) + 1
            return f"<p>{writer.fault(line, str(error), name)}</p>"

    def _figure(self, writer: PageWriter, name: str) -> str:
        from derivations.site.figures.embed import embed

        assert writer.document
        chapter, cache = writer.document.chapter, self.cache
        figure = embed(chapter, name, self.language, cache.folder, cache.errands)
        if figure is None:
            return writer.render("awaited.html", what="figure")
        self.files.update(figure.files)
        self._embedded.setdefault(writer.file, []).append(figure)
        return figure.html.replace("{root}", writer.root)

    def _excerpt(self, writer: PageWriter, label: str) -> str:
        for document in self.documents.values():
            if (formula := document.formula_of(label)) and formula.display:
                return derivation(replace(writer, document=document), formula, excerpt=True)
        raise SiteError(f"no derivation has the label `{label}`")

    def _chapters(self, writer: PageWriter, _: str) -> str:
        return writer.render("chapters.html", chapters=self.chapters)

    def _tally(self, writer: PageWriter, _: str) -> str:
        reports = [document.report for document in self.documents.values()]
        if any(report.is_pending for report in reports):
            return writer.words["tally"]["pending"]
        results = (step.result for report in reports for step in report.steps)
        verdicts = [r.verdict for r in results if r.verdict != "skipped" and r.role != "pitfall"]
        sentence = writer.words["tally"]["sentence"]
        return sentence.format(proved=verdicts.count("proved"), total=len(verdicts))
