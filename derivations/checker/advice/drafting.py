"""Declarations for the names that some pages use without declaring them."""

import re
from collections.abc import Sequence

from derivations.checker.advice.scratch import givens_page
from derivations.checker.advice.usage import Usage
from derivations.checker.elaborate.reader import read_steps
from derivations.checker.elaborate.steps import Problem, Step
from derivations.checker.pages.model import Page

ROUNDS = 30  # a step tells only of its first undeclared name
CHARACTERS_TO_DRAFT = 1_000_000  # over all rounds
CHARACTERS_TO_REREAD = 200_000  # in trying other shapes

WHOLE = r"\mathbb{N}"


def draft(pages: Sequence[Page], notation: Sequence[Page] = ()) -> dict[str, str]:
    """The given for each name, in an order in which they can stand. Empty if it cannot be told."""
    usage = Usage([*notation, *pages])
    choices: dict[str, list[str]] = {}
    chosen: dict[str, str] = {}

    def read(givens: dict[str, str]) -> list[Step]:
        page = givens_page(dict.fromkeys(filter(None, _ordered(givens, usage).values())))
        return [step for each in pages for step in read_steps(each, [*notation, page])]

    steps = read(chosen)
    definitions = _definitions(steps)
    length = sum(len(formula.latex) for page in pages for formula in page.formulas)
    for _ in range(min(ROUNDS, 2 + CHARACTERS_TO_DRAFT // (length + 1))):
        names = [p.name for p in _problems(steps, "undeclared") if p.name not in choices]
        if not names:
            break
        for name in names:
            later = definitions.get(_bare(name))
            choices[name] = [later] if later else usage.declarations(name) or [""]
            chosen[name] = choices[name][0]
        steps = read(chosen)
    others = [(name, other) for name, options in choices.items() for other in options[1:]]
    for name, other in (others * 2)[: CHARACTERS_TO_REREAD // (length + 1000)]:
        if not _problems(steps, "shape", "unsupported"):
            break
        tried = read(chosen | {name: other})
        if _misfit(tried) < _misfit(steps):
            chosen[name], steps = other, tried
    return _ordered(chosen, usage)


def _definitions(steps: Sequence[Step]) -> dict[str, str]:
    """Notes often use a function first, and say what it is afterwards."""
    found: dict[str, str] = {}
    for step in steps:
        left, equals, right = step.latex.partition(" = ")
        head = left.partition("(")[0]
        is_recursive = head in re.findall(r"\w+(?=\()", right)
        if step.role == "definition" and equals and head != left and not is_recursive:
            found.setdefault(_bare(left), f"{left} := {right}")
            if not re.search(r"[|,;]|\\mid", left):
                found.setdefault(_bare(head), f"{left} := {right}")
    return found


def _bare(name: str) -> str:
    return re.sub(r"[\s{}]", "", name.replace(r"\mid", "|"))


def sizes_in(declaration: str, sizes: Sequence[str]) -> list[str]:
    kind = re.split(r"\\in\b| : ", declaration)[1:]
    words = re.findall(r"\\?[A-Za-z]+", kind[0]) if kind and ":=" not in declaration else []
    return [size for size in sizes if size in words and WHOLE not in declaration]


def _ordered(givens: dict[str, str], usage: Usage) -> dict[str, str]:
    """Sizes first, with those that only the other givens need. Definitions last."""
    letters = [letter for letter, clues in usage.clues.items() if "size" in clues]
    known = [*usage.sizes, *filter(str.isalpha, letters)]
    needed = [size for text in givens.values() for size in sizes_in(text, known)]
    ranked = sorted(givens.items(), key=lambda item: (WHOLE not in item[1], ":=" in item[1]))
    return {size: rf"{size} \in {WHOLE}" for size in needed} | dict(ranked)


def _problems(steps: Sequence[Step], *kinds: str) -> list[Problem]:
    return [step.problem for step in steps if step.problem and step.problem.kind in kinds]


def _misfit(steps: Sequence[Step]) -> tuple[int, int, int]:
    """Fewer problems are better, and so is getting further into a formula before the first."""
    places = [problem.position.column for problem in _problems(steps, "shape")]
    return sum(bool(step.problem) for step in steps), len(places), -sum(places)
