"""A small site that passes the gate, for tests to spoil."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from derivations.gate.launch import run_gate

PAGE = r"""---
chapter: bowl
---

# A bowl

!!! given
    Take $m, n \in \mathbb{N}$, inputs $x^{(i)} \in \mathbb{R}^n$, targets $y^{(i)} \in \mathbb{R}$,
    weights $\theta \in \mathbb{R}^n$, an index $j \in \{1, \dots, n\}$ and $z \in \mathbb{R}$.

    $$J(\theta) := \frac12 \sum_{i=1}^m \left(\theta^T x^{(i)} - y^{(i)}\right)^2$$

$$
\begin{aligned}
\frac{\partial J(\theta)}{\partial \theta_j}
&= \sum_{i=1}^m (\theta^T x^{(i)} - y^{(i)}) \frac{\partial}{\partial \theta_j} \theta^T x^{(i)}
  && \text{chain rule} \\
&= \sum_{i=1}^m (\theta^T x^{(i)} - y^{(i)}) x_j^{(i)} && \text{one term is left}
\end{aligned}
\label{cost-gradient}
$$

!!! pitfall

    $$
    (z + 1)^2 = (z + 1)(z + 1) = z^2 + 1
    \label{square-slip}
    $$

!!! summary
    $\frac{\partial J(\theta)}{\partial \theta_j} = \sum_{i=1}^m (\theta^Tx^{(i)}-y^{(i)})x_j^{(i)}$
"""
SYMBOLIC = """
from sympy import Dummy, IndexedBase, Sum, Symbol, expand


def cost_gradient(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol, j: Symbol
):
    i, k = Dummy("i", integer=True), Dummy("k", integer=True)
    cost = Sum((Sum(theta[k] * xs[i, k], (k, 1, n)) - ys[i]) ** 2, (i, 1, m)) / 2
    return cost.diff(theta[j])


def square_slip(z: Symbol):
    return expand((z + 1) ** 2)
"""
NUMERIC = """
from book.shared import errors


def cost_gradient(theta, xs, ys):
    return xs.T @ errors(theta, xs, ys)


def square_slip(z):
    return (z + 1) ** 2
"""
FILES = {
    "docs/bowl.md": PAGE,
    "docs/bowl.zh.md": PAGE.replace("chain rule", "链式法则").replace("A bowl", "碗"),
    "book/__init__.py": "",
    "book/shared.py": "def errors(theta, xs, ys):\n    return xs @ theta - ys\n",
    "book/bowl/__init__.py": "",
    "book/bowl/symbolic.py": SYMBOLIC,
    "book/bowl/numeric.py": NUMERIC,
}


@dataclass
class Project:
    root: Path

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def edit(self, pattern, old, new):
        """Replace the first `old` in each file that matches."""
        files = list(self.root.glob(pattern))
        assert files
        for file in files:
            text = file.read_text(encoding="utf-8")
            assert old in text
            file.write_text(text.replace(old, new, 1), encoding="utf-8")

    def run(self):
        return run_gate(self.root / "docs", "book")

    def complaints(self):
        return "\n".join(map(str, self.run().failures))


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    for name, text in FILES.items():
        project.write(name, text)
    return project
