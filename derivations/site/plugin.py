"""The MkDocs plugin: hands each event to the core, which knows nothing of MkDocs."""

import os
import posixpath
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from copy import copy
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel, get_files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink
from mkdocs.utils import get_relative_url, meta

from derivations.checker.pages.model import UnreadableFile
from derivations.gate.launch import run_gate
from derivations.runtime.files import read_text
from derivations.site.browser.playground import PLAYGROUND
from derivations.site.building.build import Build
from derivations.site.building.cache import BuildCache
from derivations.site.building.edition import Edition
from derivations.site.building.logs import naming_folder, warnings_of
from derivations.site.building.sources import SNIPPETS, Sources
from derivations.site.building.staging import publish
from derivations.site.errors import SiteError
from derivations.site.pages.article import portable, take_formulas
from derivations.site.pages.documents import Document
from derivations.site.pages.words import words
from derivations.site.preview.frames import END, START, Anchors, Frame
from derivations.site.preview.preview import Preview
from derivations.site.preview.server import attach

log = get_plugin_logger("derivations")
GUARD = "derivations.site.guard"
THEME_SEARCH = ("assets/javascripts/lunr/", "assets/javascripts/workers/search.")
_MATH = re.compile("<mjx-container|<span data-tex=")
AFTER_I18N = -150  # its handlers run at -100, and its last one builds the other languages


class Options(base.Config):
    chapters = config_options.Optional(config_options.Type(str))
    notation = config_options.ListOfItems(config_options.File(exists=True), default=[])
    search = config_options.Type(bool, default=False)
    browser = config_options.Type(bool, default=False)


class DerivationsPlugin(BasePlugin[Options]):
    _serving = False
    _depth = 0  # languages under way, one inside the other
    _build: Build | None = None
    _cache: BuildCache | None = None
    _preview: Preview | None = None
    _edition: Edition
    _markdown = ""  # of the page at hand, as this plugin passed it on

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._serving = command == "serve"

    def on_shutdown(self) -> None:
        cache, self._cache = self._cache, None
        if self._preview:
            self._preview.close()
        if cache:
            cache.typesetter.close()

    def on_serve(self, server: LiveReloadServer, *, config: MkDocsConfig, **_: Any) -> None:
        if self._preview:
            attach(self._preview, server)
        paths = list(self.config.notation)
        if self.config.chapters:
            name = self.config.chapters.partition(".")[0]
            package = find_spec(name)
            installed = package and package.submodule_search_locations
            paths += installed or [str(Path(config.docs_dir).parent / name)]
        for path in filter(os.path.exists, paths):
            server.watch(str(path))

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        config.markdown_extensions = [name for name in config.markdown_extensions if name != GUARD]

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        if self._build:  # a further language of the same build
            self._depth += 1
            return
        self._depth, self._cleanup = 1, ExitStack()
        self._site = Path(config.site_dir)
        folder = Path(config.config_file_path or ".").parent / ".cache" / "site"
        docs, chapters = Path(config.docs_dir), self.config.chapters
        notation = [Path(file) for file in self.config.notation]
        with _reported():
            self._cache = cache = self._cache or BuildCache(folder)
            cache.offer_browser(self.config.browser, chapters, self._serving)
            sources = self._sources(config)
            if self._serving and _reloads_live():
                self._preview = self._preview or Preview(cache, log.info)
                self._build = self._preview.begin(docs, chapters, notation, sources)
            else:
                report = run_gate(docs, chapters, notation, sources.texts, log.info)
                self._build = Build(docs, cache, notation, sources, report, self._serving)
        # MkDocs only warns of a dangling link, and in strict mode gives up after the last event.
        logger = "mkdocs" if config.strict else "mkdocs.structure"
        self._warnings = self._cleanup.enter_context(warnings_of(logger))
        if not self._serving:
            self._cleanup.callback(self.on_shutdown)
        scratch = self._cleanup.enter_context(tempfile.TemporaryDirectory())
        config.site_dir = os.path.join(scratch, "site")
        self._cleanup.enter_context(naming_folder(config.site_dir, str(self._site)))
        self._cleanup.callback(setattr, config, "site_dir", str(self._site))

    def _sources(self, config: MkDocsConfig) -> Sources:
        """Every page that MkDocs builds, in every language. It previews drafts too."""
        is_built = InclusionLevel.is_in_serve if self._serving else InclusionLevel.is_included
        paths = [
            file.src_uri
            for file in get_files(config)
            if is_built(file.inclusion)
            and (file.is_documentation_page() or file.src_uri.endswith(".ipynb"))
            and (self._serving or not _is_draft_post(file, config))
        ]
        snippets = None
        if SNIPPETS in config.markdown_extensions:
            snippets = config.mdx_configs.get(SNIPPETS, {})
            config.mdx_configs[SNIPPETS] = {**snippets, "auto_append": []}  # or they come twice
        return Sources(Path(config.docs_dir), paths, snippets)

    @event_priority(AFTER_I18N)
    def on_files(self, files: Files, *, config: MkDocsConfig) -> None:
        assert self._build
        if not any(name.endswith("search") for name in config.plugins):
            for file in [file for file in files if file.src_uri.startswith(THEME_SEARCH)]:
                files.remove(file)
        if self._preview:
            copied = (f.abs_src_path for f in files if not f.is_documentation_page())
            self._preview.note_files(filter(None, copied))
        language, prefix = _language(config)
        listed = list(_nav_paths(config.nav))
        pages = files.documentation_pages(inclusion=InclusionLevel.all)  # a blog's come in later
        in_order = [*map(files.get_file_from_path, listed), *pages]
        urls = {file.src_uri: file.url for file in in_order if file}
        with _reported():
            self._edition = self._build.begin(language, config.site_name, urls)
        self._edition.plan_generated([p for p in listed if not files.get_file_from_path(p)])
        for path, generated in self._edition.generated.items():
            head = "---\nhide: [toc]\n---\n" if generated.document else ""
            file = File.generated(
                config,
                path,
                content=f"{head}# {generated.title}",
                inclusion=InclusionLevel.NOT_IN_NAV,
            )
            file.dest_uri = prefix + file.dest_uri
            files.append(file)
            if generated.document:
                self._edition.code_urls[generated.document.path, generated.check] = file.url
            elif path == PLAYGROUND:
                self._edition.playground_url = file.url

    @event_priority(100)  # before any other plugin, since what is typeset must be what was checked
    def on_page_markdown(self, markdown: str, *, page: Page, **_: Any) -> str:
        assert self._build
        sources, path = self._build.sources, page.file.src_uri
        if document := self._edition.documents.get(path):
            self._markdown = _markdown_of(document, sources)
            return self._markdown
        with _reported():
            return sources.seal(sources.expand(path, markdown))

    def on_page_content(self, html: str, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        assert self._build
        edition, path, root = self._edition, page.file.src_uri, _root(page)
        document, markdown = edition.documents.get(path), page.markdown or ""
        is_ours = "render" not in vars(page)  # mkdocs-jupyter typesets the pages that it makes
        is_searched = is_ours and self.config.search and not path.startswith("code/")
        title = page.title or ""
        if self._preview:
            frame = Frame(
                path, page.url, root, edition.language, title, markdown, is_ours, is_searched
            )
            if document and markdown.strip() == self._markdown.strip():
                frame.render = partial(_render, page, config, files, self._build.sources)
            self._preview.coming.frames[page.file.dest_uri] = frame
            anchors = Anchors(page.present_anchor_ids or (), document)
            page.present_anchor_ids = None if path in edition.generated else anchors
            html = START + html + END
        elif is_ours:
            with _reported():
                html = edition.content(path, root, html, markdown)
            ids = re.findall(r' id="(.*?)"', html)
            page.present_anchor_ids = {*(page.present_anchor_ids or ()), *ids}
            if is_searched:
                edition.index(page.url, title, html)
        if is_ours:
            _typeset_contents(page.toc, html)
            if document:
                page.markdown = meta.get_data(portable(document))[0]
        return html

    def frame_of(self, page: Page) -> Frame | None:
        """In a preview, what the page will be finished from."""
        return self._preview.coming.frames.get(page.file.dest_uri) if self._preview else None

    def on_env(self, env: Any, *, config: MkDocsConfig, **_: Any) -> None:
        language, prefix = _language(config)
        env.globals["derivations"] = {
            "language": language,
            "prefix": prefix,
            "words": words(language),
        }

    def on_post_template(self, output: str, *, template_name: str, config: MkDocsConfig) -> None:
        """Each language writes its 404 page over the last one's, so keep each in its own folder."""
        if template_name == "404.html":
            self._edition.files[_language(config)[1] + template_name] = output.encode()

    def _finish_page(self, output: str, *, page: Page, **_: Any) -> str:
        if self.frame_of(page):
            return output
        with _reported():
            return self._edition.finish(page.file.src_uri, _root(page), output)

    @event_priority(AFTER_I18N)
    def _keep_frame(self, output: str, *, page: Page, **_: Any) -> str:
        if not (frame := self.frame_of(page)):
            return output
        frame.cut(output)
        with _reported():
            frame.shell = self._edition.typeset(frame.path, frame.root, frame.shell)
        return frame.shell

    on_post_page = CombinedEvent(_finish_page, _keep_frame)

    @event_priority(AFTER_I18N)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._depth -= 1
        if self._depth or not self._build:
            return
        build, self._build = self._build, None
        with self._cleanup, _reported():
            if self._preview:
                self._preview.finish(Path(config.site_dir), self._site, self._warnings)
                return
            for failure in build.finish(Path(config.site_dir)):
                log.info(str(failure))
            if self._warnings and not build.draft:
                raise SiteError("The site was not built, because of the warnings above.")
            publish(Path(config.site_dir), self._site)

    def on_build_error(self, *, error: Exception) -> None:
        if self._build:
            self._build = None
            self._cleanup.close()
        if not self._preview:
            self.on_shutdown()


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (SiteError, UnreadableFile) as error:
        raise PluginError(str(error)) from None


def _is_draft_post(file: File, config: MkDocsConfig) -> bool:
    """Were the blog to publish it all the same, its unchecked formulas would stop the build."""
    blogs: Iterator[Any] = (getattr(plugin, "config", None) for plugin in config.plugins.values())
    folders = tuple(
        posixpath.normpath(blog.post_dir.format(blog=blog.blog_dir)) + "/"
        for blog in blogs
        if getattr(blog, "post_dir", "") and blog.enabled and not blog.draft
    )
    if not file.src_uri.startswith(folders):
        return False
    return meta.get_data(read_text(file.abs_src_path or ""))[1].get("draft") is True


def _reloads_live() -> bool:
    """Otherwise MkDocs shows no plugin its server, and a page must be whole when it is built."""
    command = click.get_current_context(silent=True)
    return bool(command and command.params.get("livereload"))


def _markdown_of(document: Document, sources: Sources) -> str:
    return sources.seal(meta.get_data(take_formulas(document))[0])


def _render(
    page: Page, config: MkDocsConfig, files: Files, sources: Sources, document: Document
) -> tuple[str, str]:
    later = copy(page)
    later.markdown = _markdown_of(document, sources)
    later.render(config, files)
    return later.markdown, later.content or ""


def _language(config: MkDocsConfig) -> tuple[str, str]:
    """The language being built, and the folder of the site that holds it."""
    i18n: Any = config.plugins.get("i18n")
    if i18n is None:
        return str(config.theme.get("language") or config.theme.locale.language), ""
    language = i18n.current_language
    return language, "" if i18n.is_default_language_build else f"{language}/"


def _nav_paths(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    elif entry:
        for child in entry.values() if isinstance(entry, dict) else entry:
            yield from _nav_paths(child)


def _typeset_contents(entries: Iterable[AnchorLink], html: str) -> None:
    """Markdown keeps only a heading's text for the table of contents, which would be raw LaTeX."""
    for entry in entries:
        heading = rf'<h\d[^>]* id="{re.escape(entry.id)}"[^>]*>(.*?)(?:<a class="headerlink|</h\d>)'
        if (found := re.search(heading, html, re.DOTALL)) and _MATH.search(found[1]):
            entry.title = re.sub(r"</?a\b[^>]*>", "", found[1])
        _typeset_contents(entry.children, html)


def _root(page: Page) -> str:
    return get_relative_url(".", page.url).rstrip("/") + "/"
