"""The evidence, the formula sheet, the status page and the code pages of a small book."""

import re

import pytest
from bs4 import BeautifulSoup

from derivations.site.errors import SiteError
from derivations.site.pages.reference.code import CHECKS
from derivations.site.pages.reference.docstrings import docstrings, translations
from tests.browser.hosting import ROOT
from tests.site.test_plugin import BILINGUAL, build, make

PAGE = r"""---
chapter: line
---

# A line

!!! given
    Take the slope $a > 0$, the target $b \in \mathbb{R}$, the weight $w \in \mathbb{R}$
    and the step size $\eta > 0$. Define the ratio $R := \frac{b}{a}$ and the best weight
    $\hat{w} := R$. Define the error $r := a w - b$.

## Solving

<span id="old-name"></span><span id="old-name-1"></span>

$$ a w = b \iff w = \frac{b}{a} \label{solve} $$

$$ w \leftarrow w - \eta r = w - \eta (a w - b) \label{descend} $$

$$ (w - b)^2 + a > 0 \label{positive} $$

!!! theorem "A deep fact about $w$"
    In words alone.

```markdown
!!! theorem "Only an example"
```

!!! pitfall

    $$ (w + 1)^2 = w^2 + 1 = 1 + w^2 \label{slip} $$

!!! summary
    - $\hat{w} := R$, where $r := a w - b$ and $a > 0$.
    - $w \leftarrow w - \eta (a w - b)$, and never $w \leftarrow w + \eta$.

    $$ a \hat{w} = b \label{fits} $$
"""
MODULE = '''"""About a line."""

from sympy import Symbol

from derivations.gate.labels import checks


@checks("solve")
def best_weight(a: Symbol, b: Symbol):
    """Divides
    the target."""
    return b / a


def descend(w: Symbol, eta: Symbol, a: Symbol, b: Symbol):
    return w - eta * (a * w - b)


def positive(w: Symbol, a: Symbol, b: Symbol):
    return (w - b) ** 2 + a


def slip(w: Symbol):
    return (w + 1) ** 2


def fits(b: Symbol):
    return b
'''
CHINESE = '[symbolic]\nmodule = "关于直线。"\nbest_weight = "目标值除以 <斜率>。"\n'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    files = {
        "mkdocs.yml": BILINGUAL.replace("bowl", "line").replace("ion]", "ion, fenced_code]"),
        **dict.fromkeys(["docs/index.md", "docs/index.zh.md"], "<!-- excerpt: solve -->"),
        **dict.fromkeys(["docs/line.md", "docs/line.zh.md"], PAGE),
        **dict.fromkeys(["book/__init__.py", "book/line/__init__.py"], ""),
        "book/line/numeric.py": MODULE,
        "book/line/symbolic.py": MODULE,
        "book/line/docstrings.zh.toml": CHINESE,
    }
    project = make(tmp_path_factory.mktemp("line"), files)
    assert (run := build(project, "--strict")).returncode == 0, run.stderr

    def page(path):
        file = project.root / "site" / (path if path.endswith(".html") else f"{path}index.html")
        return BeautifulSoup(file.read_text("utf-8"), "html.parser")

    return page


def test_the_sheet_says_what_each_entry_is_and_leads_to_its_place(read):
    entries, chapter = read("formula-sheet/").select(".dv-entry"), read("line/")
    kinds = ["result", "definition", "assumption", "update", "result"]
    assert [entry["data-kind"] for entry in entries] == kinds
    anchors = [entry.a["href"].partition("#")[2] for entry in entries]
    assert [anchors[0], *anchors[3:]] == ["solve-1", "descend-1", "fits"]
    assert all(chapter.find(id=anchor) for anchor in anchors)


def test_the_sheet_says_what_its_symbols_are(read):
    symbols = read("formula-sheet/").select_one(".dv-entry").select("li")
    assert [item.contents[0].strip() for item in symbols] == ["the best weight", "the ratio"]
    assert symbols[1].find("mfrac")  # its definition


def test_a_theorem_in_words_is_marked_and_listed(read):
    [link] = read("status/").select(".dv-theorem a")
    assert link.text.startswith("A deep fact about") and link.find("mjx-container")
    mark = read("line/").find(id=link["href"].partition("#")[2])
    assert mark.text == "used without proof" and mark.find_parent(class_="theorem")


def test_an_excerpt_has_the_meanings_of_its_own_page(read):
    home = read("")
    meanings = BeautifulSoup(home.find(id="dv-meanings")["data-html"], "html.parser").select(
        ".dv-name"
    )
    first = home.select_one(".dv-excerpt [data-symbol]")
    assert meanings[int(first["data-symbol"])].text == "the slope"


def test_the_evidence_says_why_a_step_holds(read):
    evidence = read("line/index.evidence.html")
    why = {
        step: evidence.find(id=step).select_one(".dv-why").text
        for step in ("solve-1", "positive-1", "fits-1")
    }
    assert "derived from the other" in why["solve-1"]
    assert "signs are known" in why["positive-1"]
    assert "the definitions are written out" in why["fits-1"]
    assert not read("line/").select(".dv-details mjx-container")  # the page does not carry it


@pytest.mark.parametrize(
    "path", ["line/", "line/index.evidence.html", "code/line/symbolic/", "code/line/numeric/"]
)
def test_nothing_on_a_refuted_step_reads_as_proved(read, path):
    page, reassuring = read(path), "(?i)prove|proof|holds|largest error|rests on"
    wrong, right = (page.find(id=step).text for step in ("slip-1", "fits-1"))
    assert "Counterexample" in wrong and not re.search(reassuring, wrong)
    assert re.search(reassuring, right)


def test_a_true_step_after_a_wrong_one_says_so(read):
    evidence = read("line/index.evidence.html")
    assert [each.find_parent(id=True)["id"] for each in evidence.select(".dv-caution")] == [
        "slip-2"
    ]


def test_a_difference_that_is_not_zero_is_explained(read):
    terms = [term.text for term in read("code/line/symbolic/").find(id="positive-1").select("dt")]
    assert "Why it holds" in terms and "Their difference, simplified" not in terms


@pytest.mark.parametrize("check", ["symbolic", "numeric"])
def test_a_function_answers_to_its_labels_old_and_new(read, check):
    function = read(f"code/line/{check}/").find(id="best_weight-code")
    assert {"solve-code", "solve-1", "old_name-code", "old-name-1"} <= {
        element["id"] for element in function.select("[id]")
    }


def test_a_code_page_has_the_docstrings_of_its_language(read):
    english, chinese = (read(f"{folder}code/line/symbolic/").text for folder in ("", "zh/"))
    assert "Divides" in english and "关于直线" not in english
    assert '"""关于直线。"""' in chinese and "the target" not in chinese
    assert '    """目标值除以 <斜率>。"""\n    return b / a' in chinese


@pytest.mark.parametrize("text", ["[numeric", "[numeric]\nf = 1", "numeric = 1"])
def test_damaged_docstrings_are_reported_with_their_file(tmp_path, text):
    (tmp_path / "docstrings.zh.toml").write_text(text)
    with pytest.raises(SiteError, match="docstrings.zh.toml"):
        translations(tmp_path / "numeric.py", "zh")


@pytest.mark.parametrize(
    "module",
    [m for name in CHECKS for m in sorted(ROOT.glob(f"derivations/chapters/*/{name}.py"))],
    ids=lambda module: f"{module.parent.name}-{module.stem}",
)
def test_every_docstring_of_a_chapter_is_translated(module):
    chinese = translations(module, "zh")
    assert set(chinese) == set(docstrings(module.read_text("utf-8")))
    assert all(re.search("[\u4e00-\u9fff]", text) for text in chinese.values())


@pytest.mark.parametrize("name", ["glossary.md", "glossary.zh.md"])
def test_every_term_of_the_glossary_leads_to_an_anchor(name):
    links = re.findall(r"^\|.*?\]\((.*?)\)", (ROOT / "docs" / name).read_text("utf-8"), re.M)
    assert links and [link for link in links if "#" not in link] == []
