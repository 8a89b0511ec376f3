"""A derivation as notes that stand alone: with its givens, its macros, and the lemmas it cites."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from derivations.checker import stages
from derivations.checker.pages.model import Block, Formula
from derivations.site.pages.documents import Document

_TITLED = re.compile(r'\A(?:("[^\n]*")\n\n)?')  # a block's title is read as its first words
_MARKUP = re.compile(r"[\\$*`<]|(?<!\w)_")


def notes_for(document: Document, formula: Formula) -> str:
    parts = [_givens_of(*source) for source in document.notation]
    if macros := document.macros_at(formula.position()):
        parts.insert(0, f"${macros.strip()}$")
    if any(each.is_given for each in document.page.formulas):
        parts.append(_written(_needed(document, formula), _suppositions(formula)))
    else:  # its prose declares and defines
        parts.append("\n".join(document.source.split("\n")[: formula.extent[1].line]))
    return "\n\n".join(filter(None, parts)) + "\n"


@lru_cache(maxsize=16)
def _givens_of(text: str, file: str) -> str:
    return _written([f for f in stages.page(text, file).formulas if _is_in_force(f, ())], ())


def _needed(document: Document, target: Formula) -> list[Formula]:
    """From the last to the first, since a formula needs only what stands above it."""
    formulas = document.page.formulas
    end = next(at for at, formula in enumerate(formulas) if formula is target)
    needed: list[Formula] = []
    scopes, cited, goes_on = {_suppositions(target)}, set[str](), True
    for formula in reversed(formulas[: end + 1]):
        steps = [shown.step for shown in document.shown_in.get(formula, ())]
        is_given = any(_is_in_force(formula, scope) for scope in scopes)
        if is_given or (goes_on and formula.display) or any(s.label in cited for s in steps):
            goes_on = bool(steps) and not _opens_its_chain(formula, steps[0].written[0])
        elif formula is not target:
            continue
        needed.append(formula)
        scopes.add(_suppositions(formula))
        cited |= {lemma.label for step in steps if step.claim for lemma in step.claim.lemmas}
        goes_on &= formula is not target or formula.display
    return needed[::-1]


def _opens_its_chain(formula: Formula, left_side: str) -> bool:
    return "".join(left_side.split()) in "".join(formula.latex.split())


def _suppositions(formula: Formula) -> tuple[Block, ...]:
    return tuple(block for block in formula.blocks if block.kind == "suppose")


def _is_in_force(formula: Formula, scope: tuple[Block, ...]) -> bool:
    return formula.is_given and set(_suppositions(formula)) <= set(scope)


def _written(formulas: Sequence[Formula], lasting: tuple[Block, ...], depth: int = 0) -> str:
    """The suppositions in `lasting` hold to the end of the notes, so they need no block."""

    def block_of(formula: Formula) -> Block | None:
        return next(iter([each for each in formula.blocks if each not in lasting][depth:]), None)

    parts = []
    for block, group in groupby(formulas, block_of):
        inner = list(group)
        if block:
            title, body = _TITLED.split(_written(inner, lasting, depth + 1), maxsplit=1)[1:]
            header = f"!!! {block.kind} {title or ''}".rstrip()
            parts.append(f"{header}\n{textwrap.indent(body, '    ')}")
        elif inner[0].is_given:
            parts.append(re.sub(r"\s*\n\n\s*", "\n\n", "".join(_with_words(inner))).strip())
        else:
            parts += ["\n\n".join(_delimited(each).strip() for each in inner)]
    return "\n\n".join(parts)


def _with_words(formulas: Sequence[Formula]) -> Iterator[str]:
    """The words of a given are read too."""
    yield _prose(formulas[0].before)
    for formula, following in zip(formulas, [*formulas[1:], None], strict=True):
        yield _delimited(formula) + _prose(formula.after)
        if following:
            space = following.before[len(following.before.rstrip()) :]
            is_new = following.paragraph != formula.paragraph and "\n" not in formula.after + space
            yield "\n\n" if is_new else _prose(space if formula.after else " ")


def _prose(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", words).replace("\n", "\n\n")


def _delimited(formula: Formula) -> str:
    latex = formula.latex
    if formula.label and formula.display:
        latex += f"\n\\label{{{formula.label}}}"
    return f"\n\n$$\n{latex}\n$$\n\n" if formula.display else f"${' '.join(latex.split())}$"
