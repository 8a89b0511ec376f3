"""The notation file that `derivations init` drafts."""

from collections.abc import Sequence

from derivations.checker import limits
from derivations.checker.checking import read_page
from derivations.checker.pages.files import read_text
from derivations.checker.pages.model import UnreadableFile
from derivations.checker.runner import Runner

HEADING = """# Notation

These declarations are guesses, made from how each symbol is used. Correct them, and add the
definitions (`:=`) and assumptions that the notes take for granted.

!!! given
"""


def draft_declarations(runner: Runner, files: Sequence[str]) -> tuple[list[str], list[str]]:
    """The declarations, and an error for each file that could not be read. May raise JobFailed."""
    pages, errors = [], []
    for file in files:
        try:
            pages.append(read_page(runner, read_text(file), file))
        except UnreadableFile as error:
            errors.append(str(error))
    seconds = limits.PAGE_SECONDS * max(len(pages), 1)
    job = runner.submit("derivations.checker.advice.drafting:draft", pages, seconds=seconds)
    return list(job.result().values()), errors


def notation_file(declarations: Sequence[str]) -> str:
    return HEADING + "".join(f"    - ${declaration}$\n" for declaration in declarations)
