"""The rows in which a page has ten times the givens, and a step for each."""

from string import Template

from tests.benchmarks.measure import CHECK, Row, seconds_and_megabytes

FIRST = r"$x \in \mathbb{R}$, $c_0 := x$, $f_0(x) := x$"


def definitions(folder):
    values = "c_{$k} := c_{$j} + 1", "c_{$k} = x + $k"
    functions = "f_{$k}(x) := f_{$j}(x) + 1", "f_{$k}(x) = x + $k"
    yield from tenfold(folder, "chained definitions", 30, *values)
    yield from tenfold(folder, "chained functions", 30, *functions)


def assumptions(folder):
    given = r"a_{$k} \in \mathbb{R}, a_{$k} > x"
    yield from tenfold(folder, "assumptions", 5, given, "a_{$k} + $k > x")


def page(count, given, step):
    def lines(template):
        return (Template(template).substitute(k=k, j=k - 1) for k in range(1, count + 1))

    givens = "".join(f"    ${line}$\n\n" for line in lines(given))
    return f"!!! given\n    {FIRST}\n\n{givens}" + "".join(f"$${s}$$\n\n" for s in lines(step))


def tenfold(folder, what, few, given, step):
    costs = []
    for count in (10 * few, few):
        (folder / "page.md").write_text(page(count, given, step))
        costs.append(seconds_and_megabytes([*CHECK, "--no-cache", folder / "page.md"]))
    times, memories = zip(*costs, strict=True)
    work = f"{10 * few} {what} against {few}"
    yield Row(f"{work}: time", *times, 12)
    yield Row(f"{work}: peak memory", *memories, 2, "MB")
