"""Terms as ordinary SymPy expressions: to show them, and to bound the constant ones."""

from __future__ import annotations

import re
from functools import lru_cache

import sympy
from sympy import Expr, Rational, S, Symbol

from derivations.checker.prover.atoms import PI, Atom, atoms_of, descend

LONGEST_TEXT = 1200
_INDEX_NAMES = "ijklpqrs"
_BINDERS = {"sum": "Sum", "product": "Product", "max": "Max", "table": "Matrix"}
_NAMES = {"abs": "Abs", "step": "Heaviside", "delta": "KroneckerDelta", "power": "Pow"}
_CONSTANTS = {"exp": sympy.exp, "log": sympy.log, "sin": sympy.sin, "cos": sympy.cos}


def _plain(latex: str) -> str:
    name = re.sub(r"\\(mathbf|boldsymbol|mathrm|text|operatorname)|\^\{\([a-z]\)\}", "", latex)
    return re.sub(r"\W+", "_", name.replace("*", "star")).strip("_") or "x"


def as_text(term: Expr) -> str:
    if sum(1 for _ in zip(descend(term), range(LONGEST_TEXT), strict=False)) > LONGEST_TEXT // 3:
        return "…"
    taken = {_plain(variable.name) for atom in atoms_of(term) for variable in atom.variables}
    letters = [letter for letter in _INDEX_NAMES if letter not in taken] or ["i"]
    names: dict[Atom, Symbol] = {}

    def shown(part: Expr) -> Expr:
        return part.xreplace({atom: of_atom(atom) for atom in atoms_of(part)})

    def of_atom(atom: Atom) -> Symbol:
        if atom.tag == "index":
            turn, place = divmod(len(names), len(letters))
            return names.setdefault(atom, Symbol(letters[place] + "'" * turn))
        parts = [str(shown(part)) for part in atom.parts]
        if atom.tag == "entry":
            return Symbol(_plain(atom.head.name) + (f"[{', '.join(parts)}]" if parts else ""))
        if atom.tag == "root":
            return Symbol(
                f"sqrt({parts[0]})" if atom.head == 2 else f"root({parts[0]}, {atom.head})"
            )
        parts += [f"({of_atom(i)}, {shown(i.parts[0])}, {shown(i.parts[1])})" for i in atom.binds]
        name = _BINDERS.get(atom.tag) or _NAMES.get(atom.tag, atom.tag)
        if atom.tag == "call":
            name = "D" * len(atom.head.by) + _plain(atom.head.function.name)
        elif any(index.head.continuous for index in atom.binds):
            name = "Integral"
        return Symbol(f"{name}({', '.join(parts)})")

    text = str(shown(term))
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"


def _constant(term: Expr) -> Expr | None:
    values = {}
    for atom in atoms_of(term):
        if atom.tag == "entry" and atom.head is PI:
            values[atom] = S.Pi
            continue
        inner = _constant(atom.body) if atom.tag in (*_CONSTANTS, "root") else None
        if inner is None or abs(inner.evalf(5)) > 10**6:
            return None
        values[atom] = (
            sympy.root(inner, atom.head) if atom.tag == "root" else _CONSTANTS[atom.tag](inner)
        )
    return term.xreplace(values)


@lru_cache(maxsize=256)
def enclosure(atom: Atom) -> tuple[Expr, Expr] | None:
    """Rational numbers strictly below and above a constant, such as log 2."""
    exact = _constant(atom)
    try:
        value = None if exact is None else exact.evalf(30, strict=True)
    except sympy.PrecisionExhausted:
        return None
    if value is None or not value.is_Float or abs(value) > 10**9:
        return None
    middle = int(value * 10**9)
    return Rational(middle - 2, 10**9), Rational(middle + 2, 10**9)
