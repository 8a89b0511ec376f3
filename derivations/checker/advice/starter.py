"""The notation file that `derivations init` drafts."""

from collections.abc import Mapping, Sequence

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
TO_DEFINE = """
The notes also use these functions. Give each its formula, and move it into the block above.

"""


def draft_declarations(runner: Runner, files: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The draft, and an error for each file that could not be read. May raise JobFailed."""
    pages, errors = [], []
    for file in files:
        try:
            pages.append(read_page(runner, read_text(file), file))
        except UnreadableFile as error:
            errors.append(str(error))
    seconds = limits.PAGE_SECONDS * max(len(pages), 1)
    job = runner.submit("derivations.checker.advice.drafting:draft", pages, seconds=seconds)
    return job.result(), errors


def notation_file(draft: Mapping[str, str]) -> str:
    givens = "".join(f"    - ${given}$\n" for given in dict.fromkeys(draft.values()) if given)
    unknown = "".join(f"- `${name} := \\dots$`\n" for name, given in draft.items() if not given)
    return HEADING + (givens or "    Nothing yet.\n") + (unknown and TO_DEFINE + unknown)
