"""Makes each step of a derivation a pytest item, in projects that ask for it.

pytest loads this module wherever the package is installed, so it imports nothing until then.
"""

import os
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("derivations")
    group.addoption(
        "--derivations",
        action="store_true",
        help="check the derivations in every Markdown file and notebook that is collected",
    )
    for option in ("--derivations-report", "--derivations-sources", "--derivations-progress"):
        group.addoption(option, type=Path, metavar="FILE", help="used by the MkDocs plugin")
    parser.addini("derivations_docs", "a folder whose derivations are always checked")
    parser.addini("derivations_notation", "files of givens, applied before each page", type="args")
    parser.addini("derivations_chapters", "the package with each chapter's two modules")


def pytest_configure(config: pytest.Config) -> None:
    folder = config.getini("derivations_docs")
    if not folder and not config.getoption("derivations"):
        return
    from derivations.gate.items import PLUGIN, GatePlugin

    root = config.rootpath
    docs = Path(os.path.abspath(root / folder))
    if not docs.is_dir():
        raise pytest.UsageError(f"derivations_docs: {docs} is not a folder")
    if folder and config.args_source != pytest.Config.ArgsSource.ARGS:
        _also_collect(config, docs)
    config.stash[PLUGIN] = GatePlugin(
        root,
        docs,
        config.getini("derivations_chapters") or None,
        [root / file for file in config.getini("derivations_notation")],
        config.getoption("derivations_report"),
        config.getoption("derivations_sources"),
        config.getoption("derivations_progress"),
    )
    config.pluginmanager.register(config.stash[PLUGIN])


def _also_collect(config: pytest.Config, docs: Path) -> None:
    """`testpaths` must not hide the pages from a plain `pytest` in the project's root."""
    here = config.invocation_params.dir
    if here == config.rootpath and not any(docs.is_relative_to(here / a) for a in config.args):
        config.args.append(str(docs))
