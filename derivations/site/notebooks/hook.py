"""The MkDocs hook. mkdocs-jupyter runs a notebook and renders its outputs; MkDocs sets the rest.

The page that mkdocs-jupyter makes asks other hosts for scripts and carries JupyterLab's styles,
and its cache does not see imported modules. So only the outputs are taken from it, and kept here.
"""

import os
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urljoin

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from derivations.gate.translations import original_of
from derivations.site.building.errands import Errands
from derivations.site.building.staging import write_files
from derivations.site.errors import SiteError
from derivations.site.notebooks import outputs, presentation
from derivations.site.notebooks.notebook import Notebook, read_notebook
from derivations.site.pages.embedded import Embedded

LATE = -50  # after mkdocs-jupyter and the derivations plugin
_serving = False
# By the path of the page: the notebook, and what gives it its outputs.
_notebooks: dict[str, tuple[Notebook, Callable[[Errands | None], Notebook]]] = {}


def on_startup(*, command: str, dirty: bool) -> None:
    global _serving
    _serving = command == "serve"


@event_priority(LATE)
def on_pre_page(page: Page, *, config: MkDocsConfig, files: Files) -> None:
    path, docs = page.file.src_uri, Path(config.docs_dir)
    _notebooks.pop(path, None)
    render = vars(page).pop("render", None)  # how mkdocs-jupyter claims a page
    if render is None:
        return

    notebook = read_notebook(docs, path)

    def run() -> str | None:
        """On a copy of the page, since a preview runs it beside the next build."""
        os.environ.setdefault("JUPYTER_CONFIG_PATH", str(Path(__file__).parent))
        spare = copy(page)
        if read_notebook(docs, path).code == notebook.code:
            render.__func__(spare, config, files)
        return spare.content if read_notebook(docs, path).code == notebook.code else None

    def with_outputs(errands: Errands | None) -> Notebook:
        try:
            notebook.require_code_of(read_notebook(docs, original_of(path)))
            shown = outputs.of(notebook, run, docs.parent / ".cache" / "site", errands)
            if shown is None and not errands:
                raise SiteError(f"{path}: it was changed while it ran; start again")
        except SiteError as error:
            if not _serving:
                raise PluginError(str(error)) from None
            return replace(notebook, fault=str(error))
        return replace(notebook, outputs=shown or [], is_running=shown is None)

    _notebooks[path] = notebook, with_outputs


@event_priority(LATE)
def on_page_markdown(markdown: str, *, page: Page, **_: Any) -> str:
    found = _notebooks.get(page.file.src_uri)
    return presentation.mark_cells(markdown, found[0]) if found else markdown


@event_priority(LATE)
def on_page_content(html: str, *, page: Page, config: MkDocsConfig, files: Files) -> str:
    if page.file.src_uri not in _notebooks:
        return html
    _, with_outputs = _notebooks[page.file.src_uri]
    language, repository = getattr(page.file, "locale", "en"), config.repo_url or ""

    def adorn(html: str, errands: Errands | None) -> Embedded:
        notebook, setup = with_outputs(errands), presentation.setup_cells(language, repository)
        ipynb = notebook.ipynb(partial(_address, page, files), setup).encode()
        download = get_relative_url(_download(page), page.url)
        html = presentation.content(html, notebook, download, language, repository)
        return Embedded(html, {_download(page): ipynb})

    plugin: Any = config.plugins.get("derivations")
    if frame := plugin and plugin.frame_of(page):
        frame.adorn = adorn
        return html
    adorned = adorn(html, None)
    write_files(Path(config.site_dir), adorned.files)
    return adorned.html


def on_post_page(output: str, *, page: Page, config: MkDocsConfig) -> str:
    if page.file.src_uri not in _notebooks:
        return output
    write_files(Path(config.site_dir), presentation.STYLES)
    links = (get_relative_url(style, page.url) for style in presentation.STYLES)
    head = "".join(f'<link rel="stylesheet" href="{link}">\n' for link in links)
    return output.replace("</head>", f"{head}</head>", 1)


def _download(page: Page) -> str:
    """Beside the page, and named with its language so that both fit in a reader's folder."""
    return Path(page.file.dest_uri).with_name(f"{Path(page.file.src_uri).stem}.ipynb").as_posix()


def _address(page: Page, files: Files, link: str) -> str | None:
    """Where a link of the page leads on the published site, if its address is known."""
    path, anchor = urldefrag(urljoin(page.file.src_uri, link))
    file = files.get_file_from_path(path)
    if not (file and page.canonical_url):
        return None
    return urljoin(page.canonical_url, file.url_relative_to(page.file) + f"#{anchor}".rstrip("#"))
