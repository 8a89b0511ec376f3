"""Exact linear programming: is a vector a combination of others, with weights of at least 0?"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction

Vector = Mapping[Hashable, Fraction]
MOST_PIVOTS = 400


def in_cone(target: Vector, columns: Sequence[Vector]) -> bool:
    """The weights found are multiplied out again, so a yes does not rest on the search."""
    weights = _weights(target, columns)
    reached: dict[Hashable, Fraction] = {}
    for place, weight in weights.items():
        for key, value in columns[place].items():
            reached[key] = reached.get(key, 0) + weight * value
    return all(weight >= 0 for weight in weights.values()) and all(
        reached.get(key, 0) == target.get(key, 0) for key in (*reached, *target)
    )


def _weights(target: Vector, columns: Sequence[Vector]) -> dict[int, Fraction]:
    """The first phase of the simplex method, with Bland's rule. Column -1 is the target."""
    table: dict[Hashable, dict[int, Fraction]] = {}
    for place, column in enumerate([target, *columns], start=-1):
        for key, value in column.items():
            table.setdefault(key, {})[place] = -value if target.get(key, 0) < 0 else value
    rows = list(table.values())
    cost: dict[int, Fraction] = {}
    for row in rows:
        _subtract(cost, Fraction(-1), row)
    basis = [len(columns) + place for place in range(len(rows))]
    for _ in range(MOST_PIVOTS):
        entering = min((k for k, value in cost.items() if k >= 0 and value > 0), default=None)
        if entering is None or -1 not in cost:
            break
        options = [place for place, row in enumerate(rows) if row.get(entering, 0) > 0]
        leaving = min(options, key=lambda r: (rows[r].get(-1, 0) / rows[r][entering], basis[r]))
        pivot = {k: value / rows[leaving][entering] for k, value in rows[leaving].items()}
        for row in (*rows, cost):
            if entering in row:
                _subtract(row, row[entering], pivot)
        rows[leaving], basis[leaving] = pivot, entering
    pairs = zip(basis, rows, strict=True)
    return {place: row.get(-1, Fraction(0)) for place, row in pairs if place < len(columns)}


def _subtract(row: dict[int, Fraction], factor: Fraction, other: dict[int, Fraction]) -> None:
    for place, value in other.items():
        row[place] = row.get(place, 0) - factor * value
        if not row[place]:
            del row[place]
