"""The notation file that `derivations init` drafts."""

from collections.abc import Mapping

HEADING = """# Notation

These declarations are guesses, made from how each symbol is used. Correct them, and add the
definitions (`:=`) and assumptions that the notes take for granted.

!!! given
"""
TO_DEFINE = """
The notes also use these functions. Give each its formula, and move it into the block above.

"""


def notation_file(draft: Mapping[str, str]) -> str:
    givens = "".join(f"    - ${given}$\n" for given in dict.fromkeys(draft.values()) if given)
    unknown = "".join(f"- `${name} := \\dots$`\n" for name, given in draft.items() if not given)
    return HEADING + (givens or "    Nothing yet.\n") + (unknown and TO_DEFINE + unknown)
