"""The notation file that `derivations init` drafts."""

from collections.abc import Mapping

HEADING = """# Notation

These declarations are guesses, made from what the notes say of each symbol and how they use it.
Correct them, and add the definitions (`:=`) and assumptions that the notes take for granted.

!!! given
"""
TO_DEFINE = """
The notes also use these functions. Give each its formula, and move it into the block above.

```markdown
%s```
"""


def blank_definition(name: str) -> str:
    """Of a function, for the author to fill in. Empty for a sign that no formula could define."""
    if name.startswith(r"\mathbb") or not any(map(str.isalpha, name)):
        return ""
    return rf"{name if name.endswith(')') else f'{name}(x)'} := \dots"


def notation_file(draft: Mapping[str, str]) -> str:
    givens = "".join(f"    - ${given}$\n" for given in dict.fromkeys(draft.values()) if given)
    blanks = (blank_definition(name) for name, given in draft.items() if not given)
    unknown = "".join(f"- ${blank}$\n" for blank in blanks if blank)
    return HEADING + (givens or "    Nothing yet.\n") + (unknown and TO_DEFINE % unknown)
