"""Proving a comparison by the algebra of whole matrices, where their entries would hide it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import add

from sympy import Expr, S

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.printer import to_latex

from ..kernel import facts, goals, hypotheses, rewriting
from ..kernel.atoms import Atom, Undecided, Variable, mentions
from ..kernel.certificates import require
from ..kernel.rational import normal
from ..kernel.scope import ProofScope, as_scalar, difference
from ..kernel.sign_sets import ANY, NONNEGATIVE, POSITIVE
from . import definite, determinants, equality, inverses, matrices, powers, semidefinite, spectra
from .comparisons import Directly
from .jumps import delta
from .words import Algebra, Ends, Matrix, mirrored, order

_SCALAR_OPERATIONS = tree.Add | tree.Negate | tree.Multiply | tree.Divide | tree.Power | tree.Apply


@dataclass(frozen=True)
class AsWholes(goals.Move):
    method = "matrices"

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        require(not scope.indices)
        goal = as_scalar(goal)
        reader = Reader(scope, Algebra(scope.state), wants_signs=goal.relation != "=")
        reader.take_givens()
        algebra = reader.algebra
        if not goal.left.shape.axes:
            reader.plainer(difference(goal))  # for the rules that its inverses bring
            algebra.complete()
            if reader.wants_signs:
                semidefinite.note_eigenpairs(algebra)
                reader.note_spectra(goal)
            sides = reader.plainer(goal.left), reader.plainer(goal.right)
            return Directly().proves(reader.scope, tree.Compare(goal.relation, *sides))
        if goal.relation in definite.SIGNS:
            gap = reader.matrix(difference(goal))
            return semidefinite.has_sign(algebra, gap, definite.SIGNS[goal.relation])
        require(goal.relation == "=")
        for side, other in ((goal.left, goal.right), (goal.right, goal.left)):
            if isinstance(inverse := tree.unnamed(side), tree.Inverse):
                product = reader.matrix(inverse.operand) @ reader.matrix(other)
                if _vanishes(algebra, product - Matrix.identity(product.rows)):
                    scope.state.theorems.append("square-inverse")
                    return True
                return False
        return _vanishes(algebra, reader.matrix(difference(goal)))


def _vanishes(algebra: Algebra, matrix: Matrix) -> bool:
    state, rest = algebra.state, algebra.residue(matrix)

    def is_zero(term: Expr) -> bool:
        return equality.reduced(state, rewriting.refresh(state, term)) == 0

    if all(map(is_zero, rest.terms.values())):
        return True
    if any(letter.bands or (letter.inverts and not letter.is_diagonal) for letter in rest.letters):
        return False
    return is_zero(algebra.entry(rest, *algebra.indices(rest.rows, rest.columns)))


def traced(node: tree.Node) -> tree.Expr | None:
    """The matrix whose trace this is."""
    match node:
        case tree.Reduce("sum", index, tree.Entry(matrix, (row, column))) if row == column == index:
            is_whole = matrix.shape.rows == matrix.shape.columns == tree.axis_of(index)
            return matrix if is_whole and index not in tree.free_symbols(matrix) else None
    return None


@dataclass
class Reader:
    scope: ProofScope
    algebra: Algebra
    wants_signs: bool
    spectra: dict[tuple[Atom, Expr], Matrix] = field(default_factory=dict)  # and which end
    roots: list[tuple[Matrix, Matrix]] = field(default_factory=list)  # each after its square

    def take_givens(self) -> None:
        given = [each for each in self.scope.given if isinstance(each, tree.Compare)]
        arrays = [each for each in given if each.left.shape.axes]
        self.scope, trusting = replace(self.scope, trusting=True), self.scope.trusting
        for statement in arrays:
            with suppress(Undecided):
                self._weigh(statement)
        for statement in sorted(arrays, key=lambda each: each.relation != "="):
            with suppress(Undecided):
                self._take(statement)
        self.algebra.complete()
        for statement in given:
            holds_determinant = any(
                isinstance(n, tree.Determinant | tree.Eigenvalues) for n in tree.walk(statement)
            )
            if holds_determinant and statement not in arrays:
                with suppress(Undecided):
                    sides = self.plainer(statement.left), self.plainer(statement.right)
                    hypotheses.suppose(self.scope, tree.Compare(statement.relation, *sides))
        self.scope = replace(self.scope, trusting=trusting)

    def _weigh(self, statement: tree.Compare) -> None:
        """Make heavy the name that it is best solved for: the A of A = U D V^T, or of A V = V D."""
        uses = Counter(_arrays_in(statement))
        once = [symbol for symbol, times in uses.items() if times == 1]
        chosen = [s for s in (statement.left, statement.right) if s in once]
        if any(times > 1 and len(symbol.shape.axes) == 2 for symbol, times in uses.items()):
            chosen += [symbol for symbol in once if len(symbol.shape.axes) == 2]
        if chosen and statement.relation in ("=", *definite.SIGNS):
            others = [e for symbol in uses.elements() for e in self._letter(symbol).letters]
            for letter in self._letter(chosen[0]).letters if len(others) > 1 else ():
                letter.weight = letter.transposed.weight = 4 + sum(e.weight for e in others)

    def _take(self, statement: tree.Compare) -> None:
        algebra = self.algebra
        if statement.relation == "=":
            algebra.learn(self.matrix(difference(statement)))
        elif sign := definite.SIGNS.get(statement.relation):
            gap = self.matrix(difference(statement))
            algebra.learn(gap - gap.T)
            if len(gap.terms) > 1:  # it gets a letter, so that its products are seen to be squares
                algebra.learn(gap - (name := self._letter(difference(statement))))
                gap = name
            algebra.definite.append((gap, sign))
            algebra.invertible += [gap] * (sign == POSITIVE)

    def plainer(self, node: tree.Expr) -> tree.Expr:
        """A scalar, with a name for the value of each trace, determinant, norm and form in it."""
        plain = tree.unnamed(node)
        if (value := self._value(plain)) is not None:
            name = tree.Symbol(f"{{{to_latex(node)}}}", -1000 - len(self.scope.bound))
            meaning = partial(rewriting.refresh, term=value)
            self.scope = replace(self.scope, bound={**self.scope.bound, name: meaning})
            return name
        if isinstance(plain, _SCALAR_OPERATIONS):
            return tree.transform(plain, lambda n: None if n is plain else self.plainer(n))  # type: ignore[arg-type]
        return node

    def _value(self, node: tree.Expr) -> Expr | None:
        algebra = self.algebra
        match node:
            case tree.Determinant(operand):
                return determinants.determinant(algebra, self.matrix(operand))
            case tree.Entry(tree.Eigenvalues(operand), (index,)):
                return self._eigenvalue(operand, index)
            case tree.Norm(operand):
                matrix = self.matrix(operand)
                square = self._trace(matrix.T @ matrix if matrix.rows else matrix @ matrix.T)
                facts.note(algebra.state, square)
                return powers.raised(algebra.state, square, S.Half)
            case tree.Multiply(left, right) if left.shape.axes:
                return self._trace(self.matrix(left) @ self.matrix(right))
        return None if (inner := traced(node)) is None else self._trace(self.matrix(inner))

    def _eigenvalue(self, operand: tree.Expr, written: tree.Expr) -> Expr | None:
        algebra, state = self.algebra, self.algebra.state
        matrix, index = algebra.reduced(self.matrix(operand)), normal(self.scope.lower(written))
        if index not in matrix.rows:
            return None
        is_largest = index == matrix.rows[0]
        require(algebra.equal(matrix, matrix.T))
        while parts := inverses.similar(algebra, matrix):
            matrix = parts[1]
        if list(matrix.terms.values()) == [1] and (word := matrix.lead) == mirrored(word):
            half = word[: len(word) // 2]
            if half and len(word) % 2 == 0:
                root = Matrix.of(*half)
                if half == mirrored(half) and semidefinite.plain_sign(algebra, root) != ANY:
                    return spectra.studied(state, algebra.table(root), index) ** 2
                if is_largest or root.rows == root.columns:  # both Gram matrices have it
                    options = (matrix, algebra.reduced(root.T @ root))
                    matrix = min(options, key=lambda each: order(each.lead) if each.terms else (0,))
        if not matrix.rows:
            return algebra.number(matrix)
        index = matrix.rows[0 if is_largest else 1]
        value = spectra.studied(state, table := algebra.table(matrix), index)
        self.spectra[table, index] = matrix
        return value

    def note_spectra(self, goal: tree.Compare) -> None:
        """Bound each form at the vectors in sight, and at the images of its eigenvector."""
        algebra, state = self.algebra, self.algebra.state
        if not self.spectra:
            return
        self.scope.lower(difference(goal))
        vectors = [Matrix.of(word[-1]) for word in algebra.rules if not word[-1].columns]
        for (table, index), matrix in self.spectra.items() if len(self.spectra) > 1 else ():
            entry = partial(rewriting.entry, state, spectra.unit_eigenvector(state, table, index))
            vector = Matrix.of(algebra.letter(object(), Matrix(matrix.rows, (), {}), entry, False))
            ends = (w[-size:] for w in matrix.terms for size in range(1, len(w) // 2))
            vectors += [vector, *(Matrix.of(*end) @ vector for end in ends)]
        for vector in vectors:
            (index,) = algebra.indices(vector.rows)
            definite.offer_forms(state, index, algebra.entry(vector, index))

    def _trace(self, matrix: Matrix) -> Expr:
        if self.wants_signs or (not matrix.rows and any(e.inverts for e in matrix.letters)):
            note = semidefinite.note_trace if matrix.rows else semidefinite.note_form
            note(self.algebra, matrix)
        return self.algebra.trace(matrix)

    def _scalar(self, node: tree.Expr) -> Expr:
        plainer = self.plainer(node)
        return self.scope.lower(plainer)

    def _ends(self, axis: tree.Axis | None) -> Ends:
        return self.scope.indices_for(tree.Shape(axis))[0].parts if axis else ()

    def matrix(self, node: tree.Expr) -> Matrix:
        if not node.shape.axes:
            return Matrix.identity(()) * self._scalar(node)
        match node := tree.unnamed(node):
            case tree.Add(terms):
                return reduce(add, map(self.matrix, terms))
            case tree.Negate(operand):
                return self.matrix(operand) * S.NegativeOne
            case tree.Transpose(operand):
                return self.matrix(operand).T
            case tree.Multiply(left, right) if left.shape.axes and right.shape.axes:
                return self.matrix(left) @ self.matrix(right)
            case tree.Multiply(left, right):
                number, array = (right, left) if left.shape.axes else (left, right)
                return self.matrix(array) * self._scalar(number)
            case tree.Divide(above, below):
                return self.matrix(above) * self._scalar(tree.Divide(tree.ONE, below))
            case tree.Inverse(operand):
                matrix = self.matrix(operand)
                if not (self.scope.trusting or determinants.is_invertible(self.algebra, matrix)):
                    definite.require_invertible(self.scope, operand)
                self.algebra.invertible.append(matrix)
                return determinants.inverse(self.algebra, matrix)
            case tree.MatrixRoot(operand):
                matrix = self.matrix(operand)
                if not all(letter.is_diagonal for letter in matrix.letters):
                    return self._root(matrix)
            case tree.Blocks(cells) if any(cell.shape.axes for row in cells for cell in row):
                rows = self._bands(node.shape.rows, [row[0].shape.rows for row in cells])
                columns = self._bands(node.shape.columns, [c.shape.columns for c in cells[0]])
                placed = (
                    above @ self.matrix(cell) @ beside.T
                    for above, row in zip(rows, cells, strict=True)
                    for beside, cell in zip(columns, row, strict=True)
                )
                return reduce(add, placed)
        return self._letter(node)

    def _root(self, matrix: Matrix) -> Matrix:
        algebra = self.algebra
        for square, root in self.roots:
            if algebra.equal(square, matrix):
                return root
        wanted = (s for s in (POSITIVE, NONNEGATIVE) if semidefinite.has_sign(algebra, matrix, s))
        if not (sign := next(wanted, None)):
            raise Undecided("a root is known only of a matrix that is shown to be semidefinite")
        algebra.state.theorems.append("spectral")
        entry = partial(rewriting.entry, algebra.state, Variable("R"))
        root = Matrix.of(algebra.letter(object(), matrix, entry, True))
        algebra.learn(root @ root - matrix)
        algebra.definite.append((root, sign))
        algebra.invertible += [root] * (sign == POSITIVE)
        algebra.complete(6)
        self.roots.append((matrix, root))
        return root

    def _letter(self, node: tree.Expr) -> Matrix:
        """Known by its entries, so that two spellings of one matrix are one letter."""
        algebra, state = self.algebra, self.algebra.state
        zero = Matrix(self._ends(node.shape.rows), self._ends(node.shape.columns), {})
        table = matrices.whole(self.scope, node)
        assert isinstance(table, Atom)
        if normal(table.body) == 0:
            return zero
        indices, body = rewriting.opened(state, table)
        mirror = matrices.table(state, indices[::-1], body), bool(zero.columns)
        if known := algebra.letters.get(key := (table, bool(zero.rows))):
            return Matrix.of(known)
        if known := algebra.letters.get(mirror):
            return Matrix.of(known.transposed)
        diagonal = zero.rows == zero.columns and matrices.diagonal_of(state, table)
        if diagonal and not mentions(diagonal[1], diagonal[0]):
            return Matrix.identity(zero.rows) * diagonal[1]
        is_symmetric = bool(diagonal) or key == mirror
        letter = algebra.letter(key, zero, partial(rewriting.at, state, table), is_symmetric)
        if diagonal:
            algebra.commute(letter)
        elif is_symmetric and isinstance(node, tree.Reduce | tree.Table | tree.Blocks):
            wanted = (s for s in (POSITIVE, NONNEGATIVE) if definite.form_has_sign(state, table, s))
            if sign := next(wanted, None):
                algebra.definite.append((Matrix.of(letter), sign))
        return Matrix.of(letter)

    def _bands(self, axis: tree.Axis | None, own: Sequence[tree.Axis | None]) -> Sequence[Matrix]:
        """For each block along an axis, the columns of the identity that put it in its place."""
        algebra, ends, parts = self.algebra, self._ends(axis), tuple(map(self._ends, own))
        if parts == (ends,):
            return [Matrix.identity(ends)]
        if (ends, parts, 0) not in algebra.letters:
            start, letters = ends[0], []
            for at, part in enumerate(parts):
                entry = partial(_placing, algebra, start - (part[0] if part else 0))
                letters.append(
                    algebra.letter((ends, parts, at), Matrix(ends, part, {}), entry, False)
                )
                start += part[1] - part[0] + 1 if part else 1
            require(normal(start - ends[1]) == 1)
            bands = tuple(map(Matrix.of, letters))
            for letter, band in zip(letters, bands, strict=True):
                letter.bands = bands
                for other in bands:
                    product = band.T @ other
                    algebra.learn(
                        product - Matrix.identity(product.rows) if other is band else product
                    )
            algebra.learn(reduce(add, (band @ band.T for band in bands)) - Matrix.identity(ends))
        return algebra.letters[ends, parts, 0].bands


def _placing(algebra: Algebra, offset: Expr, row: Expr, column: Expr = S.Zero) -> Expr:
    return delta(algebra.state, row - column - offset)


def _arrays_in(node: tree.Node) -> Iterator[tree.Symbol]:
    """Each use of a name as a whole vector or matrix."""
    if isinstance(node, tree.Symbol) and node.shape.axes:
        yield node
    elif isinstance(
        node, tree.Compare | tree.Named | tree.Transpose | tree.Inverse | _SCALAR_OPERATIONS
    ):
        for child in tree.children(node):
            yield from _arrays_in(child)
