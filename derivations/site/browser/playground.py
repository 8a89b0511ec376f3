"""The page on which a reader has notes of their own checked."""

from pathlib import Path
from urllib.parse import quote_plus

from markupsafe import Markup

from derivations.checker.pages.model import Formula
from derivations.site.browser.offer import FOLDER
from derivations.site.browser.step_notes import notes_for
from derivations.site.browser.words import script_words
from derivations.site.pages.writer import PageWriter

PLAYGROUND = "playground.md"
EXAMPLES = Path(__file__).parent / "examples"


def examples(language: str) -> dict[str, str]:
    """By title, in the order of their files. A language that has none of its own gets English."""
    files = sorted(EXAMPLES.glob(f"{language[:2]}/*.md")) or sorted(EXAMPLES.glob("en/*.md"))
    texts = [file.read_text("utf-8") for file in files]
    return {text.partition("\n")[0].removeprefix("# "): text for text in texts}


def playground(writer: PageWriter) -> Markup:
    said, offered = script_words(writer.language), examples(writer.language)
    return writer.render("playground.html", said=said, examples=offered, folder=FOLDER)


def link_to(writer: PageWriter, formula: Formula) -> str:
    """The link that opens it in the playground, with its givens. Empty if there is none."""
    if not (writer.browser and writer.playground and writer.document):
        return ""
    notes = quote_plus(notes_for(writer.document, formula), safe="^{}(),:/=")
    return f"{writer.root}{writer.playground}#notes={notes}"
