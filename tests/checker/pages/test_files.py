import json

import pytest

from derivations.checker import limits
from derivations.checker.pages.model import UnreadableFile
from derivations.runtime import limits as runtime_limits
from derivations.runtime.files import find_files
from tests.support import read_file

CELLS = [
    {
        "cell_type": "markdown",
        "source": ['<!-- given: $\\theta$ --> 😀 "因此"\r\n', "$$\\a\n", "=z$$"],
    },
    {"cell_type": "code", "source": ["print('$c=d$')"], "outputs": []},
    {"cell_type": "markdown", "source": []},
    {"cell_type": "markdown", "source": "$e$"},
]


@pytest.mark.parametrize("style", [{"indent": 1, "ensure_ascii": False}, {}])
def test_a_notebook_gives_places_in_its_own_json(tmp_path, style):
    text = json.dumps({"cells": CELLS}, **style)
    (tmp_path / "a.ipynb").write_text(text, "utf-8")
    formulas = read_file(tmp_path / "a.ipynb").formulas
    assert [formula.latex for formula in formulas] == ["\\theta", "\\a\n=z", "e"]
    for formula in formulas:
        at = formula.position(len(formula.latex) - 1)
        assert text.split("\n")[at.line - 1][at.column - 1] == formula.latex[-1]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.md", "a\n因此".encode("gbk"), "a.md:2: not UTF-8"),
        ("a.md", "$a$".encode("utf-16"), "a.md:1: not UTF-8"),
        ("a.md", "$a$".encode("utf-16-le"), "a.md:1: not UTF-8"),
        ("a.md", b"a" * (limits.TEXT_CHARACTERS + 1), "limit of 2,000,000 characters"),
        ("a.ipynb", b'{\n"cells": [', "a.ipynb:2: not valid JSON"),
        ("a.ipynb", b"[]", "not a Jupyter notebook"),
        ("a.ipynb", b"[" * 100_000, "not a Jupyter notebook"),
        ("a.ipynb", b'{"cells": [{"cell_type": "markdown", "source": 1}]}', "cell 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_its_cause(tmp_path, name, content, complaint):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UnreadableFile, match=complaint):
        read_file(tmp_path / name)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime_limits, "FILE_BYTES", 2)
    (tmp_path / "a.md").write_text("$a$")
    with pytest.raises(UnreadableFile, match="limit of 2 bytes"):
        read_file(tmp_path / "a.md")


def test_every_dialect_is_found_and_links_are_followed_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["a.Rmd", "b.qmd", "c.mdown", "d.mkd", "e.mkdn"]
    for folder in ("docs", "elsewhere"):
        (tmp_path / folder).mkdir()
    for name in names:
        (tmp_path / "elsewhere" / name).touch()
    (tmp_path / "docs/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "docs")
    assert find_files(["docs"]) == [f"docs/linked/{name}" for name in names]


def test_a_folder_gives_each_note_once_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hidden = [".ipynb_checkpoints/a.ipynb", "node_modules/a.md", "._b.md", "a.txt"]
    for name in ["b.MD", "a/c.ipynb", *hidden]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files(["b.MD", ".", "./a"]) == ["a/c.ipynb", "b.MD"]
