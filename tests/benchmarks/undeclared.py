"""The rows that time `derivations check` on chapters that declare nothing."""

import json
import subprocess
import time
from string import Template

from derivations.checker.pages.read import read_markdown
from tests.benchmarks.measure import CHECK, Row

# Each claim holds the number @c, so that no two sections share one. The last chain has a mistake
# in every third section, and nothing on the page tells of the bound or of the determinant.
SECTION = r"""
## Model @c

Let $X \in \mathbb{R}^{m \times n}$ hold the inputs, and let the vector $\theta$ hold the weights.
The cost is defined as

$$ J(\theta) = \frac{1}{2} (X \theta - @c y)^T (X \theta - @c y) $$

Its gradient is

$$
\begin{aligned}
\nabla_\theta J(\theta)
&= \frac{1}{2} \nabla_\theta (\theta^T X^T X \theta - 2 \cdot @c y^T X \theta) \\
&= X^T X \theta - @c X^T y
\end{aligned}
$$

The descent takes steps of size $\eta$, with a momentum $\beta$:

$$ v_t = \beta v_{t-1} + @c \eta g_t $$

For $m$ samples $x_i$ and any centre $a$,

$$ \sum_{i=1}^m (x_i - @c a)^2 = \sum_{i=1}^m x_i^2 - 2 \cdot @c a \sum_{i=1}^m x_i + @c^2 m a^2 $$

With the rate $r$, a classical bound gives

$$ \|u_{t+1} - u^*\| \le (1 - r)^{t + @c} K $$

The curvature $H$ then satisfies

$$ \det(H + @c B) = \prod_{k=1}^n (\lambda_k + @c b_k) $$

Define the activation as

$$ s(z) = \frac{1}{1 + e^{-@c z}} $$

Therefore

$$
\begin{aligned}
s'(z) &= \frac{@c e^{-@c z}}{(1 + e^{-@c z})^2} \\
&= @c s(z) (1 @sign s(z))
\end{aligned}
$$
"""
FORMULAS, SECONDS = 300, 60


class _Section(Template):
    delimiter = "@"


def chapter(number):
    count = -(-FORMULAS // len(read_markdown(SECTION).formulas))
    sections = (
        _Section(SECTION).substitute(c=2 + number * count + at, sign="-" if at % 3 else "+")
        for at in range(count)
    )
    return f"# Chapter {number}\n" + "".join(sections)


def seconds_to_check(folder, count):
    """A run that confirms nothing, or finds no mistake, has not done the work."""
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.md").write_text(chapter(number))
    start = time.perf_counter()
    run = subprocess.run([*CHECK, "--no-cache", "--format", "json", folder], stdout=subprocess.PIPE)
    seconds = time.perf_counter() - start
    steps = json.loads(run.stdout)["steps"]
    for verdict in ("conditional", "refuted", "unchecked"):
        assert len({s["file"] for s in steps if s["verdict"] == verdict}) == count, verdict
    return seconds


def chapters(folder):
    one = seconds_to_check(folder / "one", 1)
    yield Row(f"{FORMULAS} formulas with no declaration, against a minute", one, SECONDS, 1)
    yield Row("ten such chapters against one", seconds_to_check(folder / "ten", 10), one, 11)
