site_name: Line by Line
site_description: A first course in machine learning, from least squares to backpropagation, derived one move at a time, with every step checked.
site_url: !ENV [SITE_URL, ""]
repo_url: !ENV [REPO_URL, ""]

theme:
  name: material
  custom_dir: derivations/site/theme
  font: false
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/white-balance-sunny, name: Switch to light mode}

validation:
  links:
    anchors: warn

markdown_extensions:
  - admonition
  - attr_list
  - derivations.site.guard  # stops a builder that would skip the plugin
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - smarty:
      substitutions:  # the theme would escape an entity in a page's title a second time
        left-single-quote: ‘
        right-single-quote: ’
        left-double-quote: “
        right-double-quote: ”
        ndash: –
        mdash: —
        ellipsis: …
  - toc:
      permalink: true
      permalink_title: ""
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

hooks:
  - derivations/site/notebooks/hook.py

plugins:
  - derivations:
      chapters: derivations.chapters
      search: true
      browser: true
  - mkdocs-jupyter:
      include: [notebooks/*.md]
      ignore: [docs/*.md, manual/*.md]  # or it parses each of them, to look for a kernel
      execute: true
      allow_errors: false
      cache: false  # the hook has one that sees the imported modules
  - i18n:
      languages:
        - locale: en
          name: English
          default: true
        - locale: zh
          name: 中文
          site_name: 逐行推导
          site_description: 机器学习入门：从最小二乘到反向传播，一行一步地推导，每一步都经过检查。
          theme:
            palette:
              - toggle: {name: 切换到深色模式}
              - toggle: {name: 切换到浅色模式}
          nav_translations:
            Home: 首页
            Foundations: 基础
            Linear regression: 线性回归
            Classification: 分类
            One step beyond: 更进一步
            Chance and estimation: 概率与估计
            Reducing dimensions: 降维
            Margins and kernels: 间隔与核
            Models made of parts: 组合模型
            On real data: 真实数据
            Reference: 参考
            Manual: 使用手册

nav:
  - Home: index.md
  - Foundations:
      - notation.md
      - matrix-calculus.md
      - gradient-descent.md
  - Linear regression:
      - least-squares.md
      - normal-equations.md
      - convergence.md
      - gaussian-likelihood.md
  - Classification:
      - sigmoid.md
      - logistic-regression.md
      - newton.md
      - exponential-family.md
  - One step beyond:
      - ridge.md
      - softmax.md
  - Chance and estimation:
      - random-variables.md
      - bias-variance.md
      - generative.md
  - Reducing dimensions:
      - pca.md
      - fisher.md
  - Margins and kernels:
      - perceptron.md
      - svm.md
  - Models made of parts:
      - backpropagation.md
      - mixtures.md
      - boosting.md
  - On real data:
      - notebooks/diabetes.md
      - notebooks/longley.md
      - notebooks/breast-cancer.md
      - notebooks/wine.md
      - notebooks/iris.md
      - notebooks/digits.md
  - playground.md
  - Reference:
      - formula-sheet.md
      - map.md
      - glossary.md
      - book-equations.md
      - status.md
  - Manual:
      - manual/getting-started.md
      - manual/writing.md
      - manual/notation.md
      - manual/guessing.md
      - manual/verdicts.md
      - manual/command.md
      - manual/site.md
      - manual/practice.md
      - manual/browser.md
      - manual/architecture.md
      - manual/trust.md
      - manual/speed.md
