- id: derivations
  name: check derivations
  description: Prove and test each step of the LaTeX in Markdown files and notebooks.
  entry: derivations check --allow-empty
  language: python
  files: (?i)\.(md|markdown|mdown|mkdn?|mdx|qmd|rmd|myst|ipynb)$
  require_serial: true
