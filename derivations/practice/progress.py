"""How far a true line has come: whether it has made the move that ours makes."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import gcd

from derivations.checker.syntax.spellings import word_name, word_of
from derivations.checker.syntax.tokens import Token
from derivations.checker.tree import nodes as t
from derivations.practice import forms

SPELLED, READ, RESPELLED, TIDIED = LEVELS = range(4)  # of likeness, the strictest first
_LONGER = 1.5  # how many times the length of our line another form of it may have
_DERIVATIVE, _VALUE = "a derivative", "a value"
_SAME_WORDS = {
    **dict.fromkeys([r"\nabla", r"\partial", "'"], _DERIVATIVE),
    word_name("ln"): word_name("log"),
    "e": word_name("exp"),
}
_CALCULUS = {_DERIVATIVE, r"\int", word_name("lim")}
_MARKS = {"T", r"\top", "d", "I", "*"}


@dataclass(frozen=True)
class Line:
    latex: str
    tokens: tuple[Token, ...]
    tree: t.Node | None  # none if it cannot be read alone
    is_plain: bool  # if not, as with a remainder o(h), its tree is that of "it equals itself"

    @cached_property
    def forms(self) -> list[Hashable]:
        """One for each level."""
        spelled = tuple(token.text for token in self.tokens)
        shapes = (
            forms.as_read,
            forms.respelled,
            forms.tidied if self.is_plain else forms.respelled,
        )
        return [spelled, *(shape(self.tree) if self.tree else spelled for shape in shapes)]

    @cached_property
    def length(self) -> int:
        if isinstance(self.tree, t.Expr) and _is_value(self.tree):
            return 1
        return sum(each.kind in ("NAME", "NUMBER") for each in self.tokens)

    @cached_property
    def words(self) -> set[str]:
        """The names, functions and operators that it is written with. An index is none."""
        nodes = list(self.nodes())
        indices = {symbol.name for node in nodes for symbol in t.bound_by(node)}
        indices -= {symbol.name for symbol in t.free_symbols(*nodes[:1])}
        written = {each.text for each in self.tokens if each.kind in ("NAME", "PRIME")}
        derivative = {_DERIVATIVE for node in nodes if isinstance(node, t.Derivative)}
        return {_SAME_WORDS.get(word, word) for word in written - indices - _MARKS} | derivative

    @property
    def definitions(self) -> set[str]:
        return self.words & {forms.head_of(n) for n in self.nodes() if isinstance(n, t.Named)}

    @property
    def result(self) -> Hashable:
        """What it has worked out, if anything: a plain value, or the name that it is solved for."""
        if isinstance(self.tree, t.Compare):
            sides = self.tree.left, self.tree.right
            for name, other in (sides, sides[::-1]):
                if isinstance(name, t.Symbol) and name not in t.free_symbols(other):
                    return name.name
        return _VALUE if isinstance(self.tree, t.Expr) and _is_value(self.tree) else None

    @property
    def is_empty_truth(self) -> bool:
        """Such as 0 = 0."""
        tree = self.tree
        return isinstance(tree, t.Compare) and forms.tidied(tree.left) == forms.tidied(tree.right)

    def nodes(self) -> Iterator[t.Node]:
        """Those that are written, and not those inside a definition."""
        pending = [self.tree] if self.tree else []
        while pending:
            yield (node := pending.pop())
            pending += () if isinstance(node, t.Named | t.Symbol) else t.children(node)

    def is_like(self, other: Line, level: int) -> bool:
        return self.forms[level] == other.forms[level]

    def repeats(self, other: Line, level: int) -> bool:
        """To take a `+ 0` away is progress, of a kind."""
        return self.is_like(other, level) and (level < RESPELLED or self.length >= other.length)

    def pads(self, other: Line) -> bool:
        """Whether it is all of the other, with something added that cancels."""
        own, whole = (" ".join(("", *(k.text for k in x.tokens), "")) for x in (self, other))
        return self.is_like(other, TIDIED) and self.length > other.length and whole in own


def makes_the_move(line: Line, before: Line, ours: Line) -> bool:
    """Whether it does in some other form what `ours` does to `before`, and leaves nothing undone.

    The move is to be rid of some words, to work out a result, or else to get shorter.
    """
    gone, is_worked_out = before.words - ours.words, ours.result not in (None, before.result)
    if not (gone or is_worked_out):
        if not line.length <= ours.length < before.length:
            return False
    foreign = {w for w in line.words - ours.words if not word_of(w) or w in before.words}
    wanted = set() if gone & _CALCULUS else ours.definitions - before.words
    return (
        line.is_plain
        and not foreign
        and not line.definitions - ours.words
        and wanted <= line.words
        and ours.result in (None, line.result)
        and line.length <= _LONGER * ours.length
    )


def _is_value(node: t.Expr) -> bool:
    """A number with no arithmetic left in it, or a matrix of them."""
    match node:
        case t.Negate(operand):
            return not isinstance(operand, t.Negate) and _is_value(operand)
        case t.Divide(t.Negate(above), below):
            return _is_value(t.Divide(above, below))
        case t.Divide(t.Number(a), t.Number(b)):
            return a.denominator == b.denominator == gcd(a.numerator, b.numerator) == 1 != b
        case t.Blocks(cells):
            return all(_is_value(cell) for row in cells for cell in row)
        case t.Transpose(t.Blocks() as operand):
            return _is_value(operand)
        case t.Multiply(factor, t.Blocks() as matrix) if not factor.shape.axes:
            return _is_value(factor) and _is_value(matrix)
    return isinstance(node, t.Number)
