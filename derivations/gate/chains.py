"""Which quantity a derivation is about, and which of its lines show that quantity."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from derivations.checker.elaborate.patterns import Pattern
from derivations.checker.elaborate.steps import Step
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical
from derivations.checker.tree.chance import OUTCOME, closed
from derivations.checker.tree.claims import Assumption, Claim
from derivations.gate.errors import Mismatch


@dataclass(frozen=True)
class Parameter:
    """A name of the page, which a chapter's function may take."""

    latex: str
    spelling: str
    value: tree.Expr
    used_range: tuple[tree.Axis | None, ...] = ()


@dataclass(frozen=True)
class Line:
    value: tree.Expr
    step: int  # the one that shows it, counted from 0


@dataclass(frozen=True)
class EqualLines:
    """Lines that are all equal, if their steps hold. The functions return the first."""

    lines: tuple[Line, ...]
    assumptions: tuple[Assumption, ...]
    parameters: tuple[Parameter, ...]

    def before(self, wrong_step: int) -> tuple[Line, ...]:
        first, *rest = self.lines
        return (first, *(line for line in rest if line.step < wrong_step))

    def claim(self, left: tree.Expr, right: tree.Expr) -> Claim:
        # Serials on a page are not negative, so this outcome captures nothing.
        same = closed(tree.Compare("=", left, right), lambda name: tree.Symbol(name, -1))
        return Claim(same, self.assumptions)

    def parameter(self, spelling: str) -> Parameter:
        """Of names spelled alike, such as x and bold x, the last one that the lines use."""
        found = [name for name in self.parameters if name.spelling == spelling]
        if not found:
            known = ", ".join(dict.fromkeys(name.spelling for name in self.parameters))
            raise Mismatch(f"its parameter `{spelling}` is none of the names in scope: {known}")
        used = set(tree.walk(*(line.value for line in self.lines)))
        return ([name for name in found if name.value in used] or found)[-1]


def chain_of(steps: Sequence[Step]) -> EqualLines:
    """`steps` are those of one derivation, and each has a claim."""
    claims = [step.claim for step in steps if step.claim]
    statements = [_at_an_outcome(claim.statement) for claim in claims]
    names = [
        Parameter(name.latex, name.spelling, _undrawn(name.value), name.used_range)
        for name in steps[0].names
    ]
    opening, freed = _opening(statements[0])
    lines = [Line(opening.left, 0)]
    if isinstance(_unquantified(statements[0]), tree.Connect):
        ending = _unquantified(statements[-1])
        solved = ending.parts[-1] if isinstance(ending, tree.Connect) else ending
        if isinstance(solved, tree.Compare) and solved.relation == "=" and _is_name(solved.left):
            lines = [Line(solved.right, len(steps) - 1)]
    elif isinstance(optimum := _bare(opening.left), tree.Optimum) and optimum.argument:
        lines, freed = [Line(optimum.body, 0)], optimum.variables
    elif expansion := _expansion(steps[0], opening.left):
        lines, freed = [Line(expansion[0], 0)], expansion[1:]
    else:
        lines += _equal_lines(opening.left, statements)
    return EqualLines(tuple(lines), claims[0].assumptions, tuple(_with_freed(names, freed)))


def _at_an_outcome(statement: tree.Statement) -> tree.Statement:
    """A relation between random values is about those values, at one outcome for all its lines."""
    if isinstance(statement, tree.Surely):
        return tree.substitute(statement.body, {statement.outcome: OUTCOME})
    return statement


def _undrawn(value: tree.Expr) -> tree.Expr:
    return value.operand if isinstance(value, tree.Draw) else value


def _expansion(step: Step, first: tree.Expr) -> tuple[tree.Expr, tree.Symbol] | None:
    """The b and h of a = b + o(h), which is read as a limit of (a - b) / h."""
    match first:
        case tree.Limit(small, body=tree.Divide(tree.Add((_, tree.Negate(approximation))))):
            return None if r"\lim" in step.latex else (approximation, small)
    return None


def _equal_lines(first: tree.Expr, statements: Sequence[tree.Statement]) -> Iterable[Line]:
    previous = first
    for at, statement in enumerate(statements):
        if not isinstance(statement, tree.Compare) or statement.relation != "=":
            return
        if canonical(statement.left) != canonical(previous):
            return
        previous = statement.right
        yield Line(previous, at)


def _opening(statement: tree.Statement) -> tuple[tree.Compare, tuple[tree.Symbol, ...]]:
    """The first comparison, and the variables that are quantified around it."""
    if isinstance(statement, tree.Connect):
        return _opening(statement.parts[0])
    if isinstance(statement, tree.ForAll):
        comparison, variables = _opening(statement.body)
        return comparison, (*statement.variables, *variables)
    assert isinstance(statement, tree.Compare)
    return statement, ()


def _unquantified(statement: tree.Statement) -> tree.Statement:
    return _unquantified(statement.body) if isinstance(statement, tree.ForAll) else statement


def _bare(value: tree.Expr) -> tree.Expr:
    return _bare(value.value) if isinstance(value, tree.Named) else value


def _is_name(value: tree.Expr) -> bool:
    if isinstance(value, tree.Entry):
        return _is_name(value.operand)
    return isinstance(value, tree.Symbol | tree.Member)


def _with_freed(names: list[Parameter], freed: Sequence[tree.Symbol]) -> list[Parameter]:
    """A variable that the line binds, as the θ of an argmax, hides the page's own."""
    own = [Parameter(symbol.name, Pattern(symbol.name).spelling, symbol) for symbol in freed]
    hidden = {name.spelling for name in own}
    return [name for name in names if name.spelling not in hidden] + own
