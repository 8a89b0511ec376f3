"""Terms as the text of SymPy expressions, to show them."""

import re
from functools import cache, lru_cache

from sympy import Expr, Symbol

from .kernel.atoms import INDEX, Atom, atoms_of, descend
from .kernel.rewriting import ENTRY
from .theories.calls import CALL
from .theories.powers import ROOT

LONGEST_TEXT = 1200
_INDEX_NAMES = "ijklpqrs"
_NAMES = {"sum": "Sum", "product": "Product", "max": "Max", "table": "Matrix", "abs": "Abs"}
_NAMES |= {"step": "Heaviside", "delta": "KroneckerDelta", "power": "Pow"}


def _plain(latex: str) -> str:
    name = re.sub(r"\\(mathbf|boldsymbol|mathrm|text|operatorname)|\^\{\([a-z]\)\}", "", latex)
    return re.sub(r"\W+", "_", name.replace("*", "star")).strip("_") or "x"


@lru_cache(maxsize=1024)
def _printed(term: Expr) -> str:
    """Neighbouring steps have most of their parts in common."""
    return str(term)


def as_text(term: Expr) -> str:
    if sum(1 for _ in zip(descend(term), range(LONGEST_TEXT), strict=False)) > LONGEST_TEXT // 3:
        return "…"
    taken = {_plain(variable.name) for atom in atoms_of(term) for variable in atom.variables}
    letters = [letter for letter in _INDEX_NAMES if letter not in taken] or ["i"]
    names: dict[Atom, Symbol] = {}

    def shown(part: Expr) -> Expr:
        return part.xreplace({atom: of_atom(atom) for atom in atoms_of(part)})

    def text_of(part: Expr) -> str:
        if part.is_Integer:
            return str(part.p)
        return of_atom(part).name if isinstance(part, Atom) else _printed(shown(part))

    @cache
    def of_atom(atom: Atom) -> Symbol:
        if atom.kind is INDEX:
            turn, place = divmod(len(names), len(letters))
            return names.setdefault(atom, Symbol(letters[place] + "'" * turn))
        parts = [text_of(part) for part in atom.parts]
        if atom.kind is ENTRY:
            return Symbol(_plain(atom.head.name) + (f"[{', '.join(parts)}]" if parts else ""))
        if atom.kind is ROOT:
            return Symbol(
                f"sqrt({parts[0]})" if atom.head == 2 else f"root({parts[0]}, {atom.head})"
            )
        parts += [f"({text_of(i)}, {', '.join(map(text_of, i.parts))})" for i in atom.binds]
        name = _NAMES.get(atom.kind.name, atom.kind.name)
        if atom.kind is CALL:
            name = "D" * len(atom.head.by) + _plain(atom.head.function.name)
        elif any(index.head.continuous for index in atom.binds):
            name = "Integral"
        return Symbol(f"{name}({', '.join(parts)})")

    text = text_of(term)
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"
