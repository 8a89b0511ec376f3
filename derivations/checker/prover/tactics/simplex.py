"""Exact linear programming: is a vector a combination of others, with weights of at least 0?"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import gcd

Vector = Mapping[Hashable, int]
Row = dict[int, int]  # an equation, by column, up to a positive factor
TARGET = -1
MOST_PIVOTS = 120


def weights(
    target: Vector, columns: Sequence[Vector], spend: Callable[[int], None]
) -> Iterator[dict[int, Fraction]]:
    if (rows := _equations(target, columns)) is not None:
        yield _weights(rows, spend)


def _equations(target: Vector, columns: Sequence[Vector]) -> list[Row] | None:
    """Without the columns that nothing could cancel. None if the target is plainly out of reach."""
    table: dict[Hashable, Row] = {}
    for place, column in enumerate([target, *columns], start=TARGET):
        for key, value in column.items():
            table.setdefault(key, {})[place] = -value if target.get(key, 0) < 0 else value
    pending = list(table)
    while pending:
        row = table[pending.pop()]
        if TARGET in row:
            if sum(value > 0 for value in row.values()) == 1:
                return None
        elif row and (min(row.values()) > 0 or max(row.values()) < 0):
            for place in list(row):
                for key in columns[place]:
                    del table[key][place]
                pending.extend(columns[place])
    return [row for row in table.values() if row]


def _weights(rows: list[Row], spend: Callable[[int], None]) -> dict[int, Fraction]:
    """The first phase of the simplex method."""
    uses = Counter(place for row in rows for place in row)
    basis: list[int | None] = []
    cost: Row = {}
    for at, row in enumerate(rows):
        alone = [
            k for k in row if k != TARGET and uses[k] == 1 and (row[k] > 0 or TARGET not in row)
        ]
        basis.append(alone[0] if alone else None)
        if not alone:
            for place, value in row.items():
                cost[place] = cost.get(place, 0) + value
        elif row[alone[0]] < 0:
            rows[at] = {place: -value for place, value in row.items()}
    for turn in range(MOST_PIVOTS):
        helpful = [place for place, value in cost.items() if value > 0 and place != TARGET]
        if not helpful or not cost.get(TARGET):
            break
        # The steepest column is quick, and the first (Bland's rule) cannot cycle.
        entering = max(helpful, key=cost.__getitem__) if turn < 2 * len(rows) else min(helpful)
        leaving = min(
            (at for at, row in enumerate(rows) if row.get(entering, 0) > 0),
            key=lambda at: (
                TARGET in rows[at] and Fraction(rows[at][TARGET], rows[at][entering]),
                TARGET if basis[at] is None else basis[at],
            ),
        )
        pivot, basis[leaving] = rows[leaving], entering
        changed = [at for at, row in enumerate(rows) if entering in row and at != leaving]
        spend(1 + sum(len(rows[at]) + len(pivot) for at in changed) // 200)
        for at in changed:
            rows[at] = _eliminated(rows[at], pivot, entering)
        cost = _eliminated(cost, pivot, entering)
    pairs = zip(basis, rows, strict=True)
    return {k: Fraction(row[TARGET], row[k]) for k, row in pairs if k is not None and TARGET in row}


def _eliminated(row: Row, pivot: Row, place: int) -> Row:
    scale, share = pivot[place], row[place]
    result = {k: value * scale for k, value in row.items()}
    for k, value in pivot.items():
        result[k] = result.get(k, 0) - share * value
    common = gcd(*result.values())
    return {k: value // common for k, value in result.items() if value}
