"""A Markdown extension that stops any builder which does not run the plugin.

Some builders read `mkdocs.yml` and drop the plugins that they do not know, without a word. They do
load `markdown_extensions`, so with this module named there they cannot publish unchecked pages.
"""

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor


class _Refusal(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        raise RuntimeError(
            "This builder does not run the `derivations` plugin, so no formula would be checked "
            "or typeset. Build the site with MkDocs 1.6: `mkdocs build`."
        )


class Guard(Extension):
    """The plugin takes it off the list before a page is read."""

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Refusal(md), "derivations", 1000)


def makeExtension() -> Guard:
    return Guard()
