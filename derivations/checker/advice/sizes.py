"""Which axes of a page's arrays have one size, as its sums and products show."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from derivations.checker.infer import kinds, terms
from derivations.checker.infer.kinds import Form
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of

_OF_A_SQUARE = ("tr", "trace", "det")


class Axis(NamedTuple):
    owner: str  # a stem, or an index
    place: int = 0  # 1 for the columns of a matrix


Size = Axis | str  # the latter as the page writes it
Shape = tuple[Axis | None, Axis | None]
_NUMBER: Shape = None, None


class Sizes:
    """Ties only make sizes equal, so one too many costs generality, and never a misfit."""

    def __init__(self, form_of: Callable[[Syntax], Form]) -> None:
        self._form_of = form_of
        self._parents: dict[Hashable, Size] = {}
        self._columns: list[Axis] = []
        self._rows: list[Axis] = []

    def axes(self, term: Syntax) -> Shape:
        form, owner = self._form_of(term), terms.stem(term)
        return Axis(owner) if form.rows else None, Axis(owner, 1) if form.columns else None

    def tie(self, one: Size | None, other: Size | None) -> None:
        """Two sizes that the page names stay two."""
        if one and other:
            free, kept = sorted(map(self._root, (one, other)), key=lambda s: isinstance(s, str))
            if isinstance(free, Axis) and free != kept:
                self._parents[free] = kept

    def written(self, axis: Axis, width: str, height: str) -> str:
        """What the page leaves open is `height` if it counts only rows, or else `width`."""
        if isinstance(root := self._root(axis), str):
            return root
        rows, columns = (set(map(self._root, each)) for each in (self._rows, self._columns))
        return height if root in rows - columns else width

    def _root(self, size: Size) -> Size:
        while size in self._parents:
            size = self._parents[size]
        return size

    def read(self, syntax: Syntax) -> Shape:
        if syntax.kind == "product":
            return self._product(syntax.parts)
        shapes = [self.read(part) for part in syntax.parts]
        match syntax.kind:
            case "term":
                rows, columns = self.axes(syntax)
                if rows and columns and rows not in self._rows:
                    self._rows.append(rows)
                    self._columns.append(columns)
                return rows, columns
            case "scripted" if kinds.is_transposed(syntax):
                return shapes[0][1], shapes[0][0]
            case "scripted" if syntax.script("sup"):
                self.tie(*shapes[0])
                return shapes[0]
            case "sum" | "relation":
                arrays = [each for each in shapes if any(each)]
                for one, other in zip(arrays, arrays[1:], strict=False):
                    self.tie(one[0], other[0])
                    self.tie(one[1], other[1])
                return arrays[0] if arrays else _NUMBER
            case "fraction":
                return shapes[1] if any(shapes[1]) else shapes[0]
            case "group" if syntax.text in ("( )", "[ ]", r"\{ \}", ". ."):
                return shapes[0]
            case "group" if syntax.text == r"\lvert \rvert":
                self.tie(*shapes[0])
        return _NUMBER

    def _product(self, factors: Sequence[Syntax]) -> Shape:
        shape = _NUMBER
        for at, factor in enumerate(factors):
            if word_of(factor.name).lower() in _OF_A_SQUARE:
                self.tie(*self._product(factors[at + 1 :]))
                break
            if factor.name == r"\nabla" and (variables := terms.variables_of(factor)):
                self._product(factors[at + 1 :])
                return shape if any(shape) else self.axes(variables[0])
            own = self.read(factor)
            if any(shape) and any(own):
                self.tie(shape[1] or (None if own[1] else shape[0]), own[0])
                shape = shape[0], own[1]
            elif any(own):
                shape = own
        return shape
