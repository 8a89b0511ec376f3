"""What is trusted stays apart from what is not, and the manual says how much there is of it."""

import re
import tomllib

import pytest

from derivations.checker.prover.theories.rules import RULES
from tests.test_layering import PACKAGE, offences

PROVER = PACKAGE / "checker/prover"


def sources(folder):
    return sorted((PROVER / folder).glob("*.py"))


@pytest.mark.parametrize(
    ("folder", "beyond"),
    [("kernel", ["theories", "tactics", "prove"]), ("theories", ["tactics", "prove"])],
)
def test_trusted_code_imports_no_search(folder, beyond):
    assert offences(sources(folder), [f".checker.prover.{name}" for name in beyond]) == []


def test_only_the_kernel_makes_a_proof():
    makes_one = re.compile(r"\bProof\((?!False)|replace\(.*\bproved=")
    files = [file for file in PACKAGE.rglob("*.py") if makes_one.search(file.read_text("utf-8"))]
    assert files == [PROVER / "kernel/claims.py"]
    assert {move.__module__.split(".")[3] for move in RULES.moves} == {"kernel", "theories"}


@pytest.mark.parametrize("page", ["trust.md", "trust.zh.md"])
@pytest.mark.parametrize("folder", ["kernel", "theories", "tactics"])
def test_the_manual_gives_each_size(page, folder):
    text = (PACKAGE.parent / "docs/manual" / page).read_text("utf-8")
    stated = re.search(rf"`prover/{folder}/`.*?\| ([\d,]+) \|", text)[1].replace(",", "")
    lines = sum(len(file.read_text("utf-8").splitlines()) for file in sources(folder))
    assert abs(int(stated) - lines) <= 100


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_site_has_words_for_each_built_in_theorem(language):
    citing = re.compile(r"theorems\.append\(.*|Hint\(.*|_offer\(.*|\btheorem = .*")
    files = [*sources("theories"), *(PACKAGE / "checker/elaborate/laws").glob("*.py")]
    code = "".join(file.read_text("utf-8") for file in files)
    cited = set(re.findall(r'"([a-z-]+)"', " ".join(citing.findall(code))))
    words = (PACKAGE / f"site/pages/languages/{language}.toml").read_text("utf-8")
    assert cited == set(tomllib.loads(words)["built_in"])
