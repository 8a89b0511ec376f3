"""Someone else's site, with the ordinary features of Material for MkDocs."""

import json

CONFIG = """
site_name: Notes
site_url: !ENV [SITE_URL, ""]
theme:
  name: material
  font: false
  features: [navigation.instant, content.code.copy, content.tabs.link]
draft_docs: draft.md
nav: [index.md, squares.md, roots.md, lab.ipynb, blog/index.md]
markdown_extensions:
  - admonition
  - footnotes
  - tables
  - toc: {permalink: true}
  - pymdownx.details
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.snippets: {base_path: [parts]}
plugins:
  - search
  - blog
  - mkdocs-jupyter: {include: ["*.ipynb"], custom_mathjax_url: "data:,"}
  - derivations
"""
HOME = """# Plain

A page with no derivation.[^1] It costs $5, or $50 a year.

| Plan | Price |
|---|---|
| Small | $5/month |
| Large | $20/month |

!!! question
    Why?

!!! summary "In short"
    Because.

??? note
    Folded.

=== "One"
    ```python
    print("$1")
    ```

=== "Two"
    Words.

[^1]: A footnote.
"""
SQUARES = r"""# Squares

!!! given
    Take the side $x \in \mathbb{R}$.

Water is $\ce{H2O}$, and a tessellation has the area $x^2$.

--8<-- "part.md"

=== "Sum"
    $$x + x = 2x \label{double}$$

=== "Difference"
    $$(x - 1)(x + 1) = x^2 - 1 \label{difference}$$

??? note "More"
    $$x \cdot x = x^2 \label{product}$$
"""
ROOTS = r"""# Roots of $y$

!!! given
    Take the height $y \in (0, \infty)$.

$$\sqrt{y^2} + y = y + y = 2y \label{root}$$
"""
CELL = {"cell_type": "markdown", "id": "a", "metadata": {}, "source": ["# Lab\n\n$$1 + 1 = 2$$"]}
POST = r"""---
date: 2020-01-02
draft: {}
---

# {}

$$3 \cdot 4 = {} \label{{twelve}}$$
"""
FILES = {
    "mkdocs.yml": CONFIG,
    "parts/part.md": "$$(x + 1)^2 = x^2 + 2x + 1 \\label{square}$$\n",
    "docs/index.md": HOME,
    "docs/squares.md": SQUARES,
    "docs/roots.md": ROOTS,
    "docs/draft.md": "# Draft\n\n$$1 + 1 = 3 \\label{slip}$$\n",
    "docs/blog/index.md": "# Blog",
    "docs/blog/posts/dozen.md": POST.format("false", "Dozen", 12),
    "docs/blog/posts/unfinished.md": POST.format("true", "Unfinished", 13),
    "docs/lab.ipynb": json.dumps(
        {"cells": [CELL], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    ),
}
