"""Declarations for the names that some pages use without declaring them."""

from collections.abc import Sequence

from derivations.checker.advice.usage import Usage
from derivations.checker.notation.reader import read_steps
from derivations.checker.notation.steps import Problem
from derivations.checker.pages.model import Block, Formula, Page, Position

ROUNDS = 30  # a step tells only of its first undeclared name
CHARACTERS_TO_REREAD = 400_000  # in trying other sizes

WHOLE = r"\mathbb{N}"
_START = Position(1, 1)


def draft(pages: Sequence[Page], notation: Sequence[Page] = ()) -> dict[str, str]:
    """The declaration of each name, in an order in which they can be given."""
    usage = Usage([*notation, *pages])
    choices: dict[str, list[str]] = {}
    chosen: dict[str, str] = {}

    def problems(declarations: dict[str, str]) -> list[Problem]:
        givens = Page("", tuple(map(_given, _ordered(declarations, usage).values())))
        steps = (step for page in pages for step in read_steps(page, [*notation, givens]))
        return [step.problem for step in steps if step.problem]

    length = sum(len(formula.latex) for page in pages for formula in page.formulas)
    tries = CHARACTERS_TO_REREAD // (length + 1000)
    left = problems(chosen)
    for _ in range(ROUNDS):
        names = [p.name for p in left if p.kind == "undeclared" and p.name not in choices]
        if not names:
            break
        choices |= {name: usage.declarations(name) for name in names}
        chosen |= {name: choices[name][0] for name in names}
        left = problems(chosen)
    others = [(name, other) for name, options in choices.items() for other in options[1:]]
    for name, other in (others * 2)[:tries]:
        if _misfits(left):
            tried = problems(chosen | {name: other})
            if _misfits(tried) < _misfits(left):
                chosen[name], left = other, tried
    return _ordered(chosen, usage)


def hints(page: Page, notation: Sequence[Page]) -> dict[str, str]:
    """For each undeclared name, how to declare it."""
    drafted = draft([page], notation)
    names = {name.latex for step in read_steps(page, notation) for name in step.names}
    sizes = [name for name, text in drafted.items() if text.endswith(WHOLE) and name not in names]
    found = {}
    for name, text in drafted.items():
        needed = [*(drafted[size] for size in _sizes_in(text, sizes)), text]
        found[name] = f"probably <!-- given: {', '.join(f'${each}$' for each in needed)} -->"
    return found


def _sizes_in(declaration: str, sizes: Sequence[str]) -> list[str]:
    words = declaration.partition(" ")[2].translate(str.maketrans("{}^", "   ")).split()
    return [size for size in sizes if size in words and WHOLE not in declaration]


def _ordered(declarations: dict[str, str], usage: Usage) -> dict[str, str]:
    """Sizes first, with those that only the other declarations need."""
    letters = [letter for letter, clues in usage.clues.items() if "size" in clues]
    known = [*usage.sizes, *filter(str.isalpha, letters)]
    needed = [size for text in declarations.values() for size in _sizes_in(text, known)]
    sizes = {name: text for name, text in declarations.items() if text.endswith(WHOLE)}
    return {size: rf"{size} \in \mathbb{{N}}" for size in needed} | sizes | declarations


def _misfits(problems: Sequence[Problem]) -> tuple[int, int] | tuple[()]:
    """Fewer is better, and so is getting further into a formula before the first."""
    places = [problem.position.column for problem in problems if problem.kind == "shape"]
    return (len(places), -sum(places)) if places else ()


def _given(latex: str) -> Formula:
    return Formula(latex, False, (_START,), (Block("given", _START),))
