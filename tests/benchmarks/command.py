"""The rows that time `derivations check`."""

import sys
from string import Template

from tests.benchmarks.measure import CHECK, ROOT, Row, seconds, seconds_and_megabytes, side_by_side

GIVEN = r"""
!!! given
    $m, n \in \mathbb{N}$, $x^{(i)} \in \mathbb{R}^n$, $y^{(i)} \in \mathbb{R}$,
    $\theta \in \mathbb{R}^n$, $j \in \{1, \dots, n\}$, $z \in \mathbb{R}$,
    $X \in \mathbb{R}^{m \times n}$, $t \in \mathbb{R}^m$, $g(z) := \frac{1}{1 + e^{-z}}$
"""
# Each step holds the number $c, so that no two pages share a claim.
TEN_STEPS = [
    r"$c g'(z) = \frac{$c e^{-z}}{(1 + e^{-z})^2} = $c g(z) \frac{e^{-z}}{1 + e^{-z}}"
    r" = $c g(z) (1 - g(z))",
    r"\ln \frac{$c g(z)}{1 - g(z)} = \ln($c e^z) = z + \ln $c",
    r"\frac{\partial}{\partial \theta_j} \sum_{i=1}^m (\theta^T x^{(i)} - $c y^{(i)})^2"
    r" = \sum_{i=1}^m 2 (\theta^T x^{(i)} - $c y^{(i)})"
    r" \frac{\partial}{\partial \theta_j} (\theta^T x^{(i)})"
    r" = 2 \sum_{i=1}^m (\theta^T x^{(i)} - $c y^{(i)}) x_j^{(i)}",
    r"\nabla_\theta \|X \theta - $c t\|^2"
    r" = \nabla_\theta (\theta^T X^T X \theta - 2 \cdot $c t^T X \theta)"
    r" = 2 X^T X \theta - 2 \cdot $c X^T t = 2 X^T (X \theta - $c t)",
]
FEW_PAGES, SHORT_CHAIN = 10, 30


def ten_step_page(number):
    chains = (Template(chain).substitute(c=number + 2) for chain in TEN_STEPS)
    return GIVEN + "".join(f"\nThen\n\n$$\n{chain}\n$$\n" for chain in chains)


def chain_page(length):
    lines = (rf"&= (g(z) + {k})^2 - {2 * k} g(z) - {k * k}" for k in range(1, length + 1))
    chain = " \\\\\n".join(lines)
    return f"{GIVEN}\n$$\n\\begin{{aligned}}\ng(z)^2 {chain}\n\\end{{aligned}}\n$$\n"


def start_up(folder):
    (folder / "page.md").write_text(ten_step_page(0))
    imports = [sys.executable, "-c", "import sympy, numpy"]
    times = side_by_side([*CHECK, "--no-cache", folder], imports, rounds=7)
    yield Row("ten steps, no cache, against importing SymPy and NumPy", *times, 3)


def unchanged(folder):
    command = [*CHECK, ROOT / "docs"]
    first = seconds(command)
    yield Row(
        "the whole site unchanged, against its first run",
        *side_by_side(command, rounds=5),
        first,
        0.05,
    )


def more_pages(folder):
    costs = []
    for count in (10 * FEW_PAGES, FEW_PAGES):
        (folder / str(count)).mkdir()
        for number in range(count):
            (folder / str(count) / f"{number}.md").write_text(ten_step_page(number))
        costs.append(seconds_and_megabytes([*CHECK, "--no-cache", folder / str(count)]))
    times, memories = zip(*costs, strict=True)
    work = f"{10 * FEW_PAGES} pages against {FEW_PAGES}"
    yield Row(f"{work}: time", *times, 11)
    yield Row(f"{work}: peak memory", *memories, 2, "MB")


def longer_chain(folder):
    commands = []
    for length in (10 * SHORT_CHAIN, SHORT_CHAIN):
        (folder / f"{length}.md").write_text(chain_page(length))
        commands.append([*CHECK, "--no-cache", folder / f"{length}.md"])
    work = f"a chain of {10 * SHORT_CHAIN} steps against {SHORT_CHAIN}"
    yield Row(work, *side_by_side(*commands, rounds=3), 12)
