"""What a build prepares for the checker in the browser, and the Python that runs there."""

import json
import re
import shutil
from queue import SimpleQueue

import pytest

from derivations import check_text
from derivations.checker.pending import pending_steps
from derivations.checker.stages import pages_and_steps
from derivations.site.browser import compare, own_files
from derivations.site.browser.calls import code, layout, listeners, notes
from derivations.site.browser.offer import FOLDER, Offer, log
from derivations.site.browser.playground import examples
from derivations.site.browser.step_notes import notes_for
from derivations.site.browser.words import script_words
from derivations.site.errors import SiteError
from derivations.site.pages.documents import load
from tests.browser.hosting import CACHE, ROOT

SCOPES = r"""# Scopes

$\newcommand{\sq}[1]{#1^2}$

!!! given "The \$5 *setting*"
    Take $x \in \mathbb{R}$ and $y \in \mathbb{R}$.

    $$ f(x) := \sq{x} $$

!!! suppose

    !!! given
        $y < 0$

    $$ |y| = -y \label{negative} $$

!!! theorem
    $$ e^x \ge 1 + x \label{tangent} $$

!!! suppose

    <!-- given: $x > 0$ -->

    $$ \sqrt{f(x)} = |x| $$

    $$ = x $$

    $$ \begin{aligned} e^x &> x && \text{by } \eqref{tangent} \end{aligned} $$

So $(x + y)^2 = (y + x)^2 = f(y + x)$, and

!!! pitfall
    $$ \sqrt{f(x)} = x $$

<!-- given: $x = 1$ -->
"""
UNDECLARED = "Let $x \\in \\mathbb{R}$.\n\n$$ f(x) = x^2 $$\n\n$$ f(2x) = 4 f(x) $$\n\nThe end.\n"
TWO_STEPS = "<!-- given: $x > 0$ -->\n\n$$ 2x = x + x = x $$"


def claims(text, notation=()):
    (*_, page), steps = pages_and_steps((text, "page.md"), notation)
    pairs = zip(steps, pending_steps(page, steps), strict=True)
    return [(step.formula, (step.latex, step.role, pending.key)) for step, pending in pairs]


def assert_same_claims(document):
    on_the_page = claims(document.source, document.notation)
    assert document.shown_in
    for formula in document.shown_in:
        own = [claim for home, claim in on_the_page if home == formula]
        alone = [claim for _, claim in claims(notes_for(document, formula))]
        assert alone[-len(own) :] == own


@pytest.mark.parametrize("text", [SCOPES, UNDECLARED], ids=["scopes", "undeclared"])
def test_a_derivation_makes_the_same_claims_alone_as_on_its_page(writer_of, text):
    assert_same_claims(writer_of(text).document)


def test_so_do_those_of_a_chapter_in_chinese(writer_of):
    assert_same_claims(writer_of((ROOT / "docs/sigmoid.zh.md").read_text("utf-8")).document)


def test_the_notes_of_a_step_hold_nothing_that_is_out_of_force(writer_of):
    document = writer_of(SCOPES).document
    last = notes_for(document, document.shown[-1].step.formula)
    assert "f(x) :=" in last
    assert not [given for given in ("y < 0", "x > 0", "x = 1", "tangent") if given in last]


def test_the_notes_of_a_step_bring_the_notation_along(writer_of):
    text, notation = "$$ \\log(x^2) = 2 \\log x $$", (("<!-- given: $x > 0$ -->", "notation.md"),)
    document = load("page.md", "page/", text, writer_of(text).document.report, notation)
    alone = notes_for(document, document.page.formulas[0])
    assert [step.verdict for step in check_text(alone).steps] == ["proved"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_examples_show_what_their_titles_say(language):
    reports = map(check_text, examples(language).values())
    assert [[s.verdict for s in r.steps if s.verdict != "skipped"] for r in reports] == [
        ["proved"] * 3,
        ["proved", "refuted", "proved"],
        ["proved"] * 3,
        ["conditional"],
    ]


def test_both_languages_have_every_word():
    def blanks(words):
        if isinstance(words, dict):
            return {key: blanks(value) for key, value in words.items()}
        return sorted(re.findall(r"\{\w+\}", words))

    assert blanks(script_words("en")) == blanks(script_words("zh"))


def walk(nodes):
    for node in nodes:
        yield node
        yield from walk(node.get("children", ())) if isinstance(node, dict) else ()


def test_a_layout_has_every_formula_in_order_and_only_harmless_elements():
    text = SCOPES + (
        "\n> 1. *a* [$u$](b) ![c](d) <img src=e> `$f$`\n\n| $v$ | g |\n|---|---|\n| h | $w$ |\n\n"
        ":::{note}\n$$ s = t $$\n:::\n\n```math\nq = r\n```\n\n---\n\ue0007777\ue001 $ open"
    )
    nodes = [node for node in walk(layout.lay_out(text)["nodes"]) if isinstance(node, dict)]
    shown = [node.get("latex") or "".join(node["row"]) for node in nodes if "macros" in node]
    assert len(shown) == len(pages_and_steps((text, "notes.md"), ())[0][0].formulas)
    assert shown[-5:] == ["u", "v", "w", "s = t", "q = r"]
    assert {node["tag"] for node in nodes if "tag" in node} == {
        *("h2", "div", "span", "em", "code", "blockquote", "ol", "li", "table", "tr", "td", "hr")
    }
    slots = [node["before"] for node in nodes if "before" in node]
    assert slots == sorted(slots)


def test_a_job_that_was_stopped_costs_its_own_step_alone(monkeypatch):
    progress = []
    monkeypatch.setattr("derivations.site.browser.calls.listeners", [*listeners, progress.append])

    def verdicts(**options):
        return [step["verdict"] for step in notes.check(TWO_STEPS, **options)["steps"]]

    assert verdicts(afresh=True) == ["proved", "refuted"]
    first = next(job for each in progress if (job := json.loads(each)["job"]))
    assert verdicts(stopped={first: "timeout"}) == ["unchecked", "refuted"]
    assert verdicts() == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("kind", "source", "key", "text"),
    [
        ("numeric", "def odds(p): return np.divide(p, 1 - p)", "result", "."),
        ("symbolic", "def odds(p: Symbol): return 1 / (1 - p) - 1", "result", "-1 + 1/(1 - p)"),
        ("numeric", "def odds(p): return p", "mismatch", "but the line is"),
        ("symbolic", "def odds(p: Symbol): return p", "mismatch", "but the page has"),
        ("numeric", "def odds(q): return q", "mismatch", "`q` is none of the names"),
        ("numeric", "def odds(p): return 'a'", "mismatch", "could not convert"),
        ("numeric", "def odds(p): pass", "mismatch", "it returns nan"),
        ("symbolic", "def odds(p: Symbol): return [None]", "mismatch", ""),
        ("numeric", "def odds(p) return", "error", "SyntaxError"),
        ("numeric", "def other(p): return p", "error", "a function named odds"),
        ("numeric", "def odds(p): raise SystemExit(3)", "error", "SystemExit: 3"),
        ("numeric", "def odds(p): return odds(p)", "error", "RecursionError"),
    ],
)
def test_an_edited_function_gives_a_result_a_mismatch_or_an_error(kind, source, key, text):
    derivation = r"<!-- given: $p \in (0, 1)$ --> $$ \frac{p}{1-p} = \frac{1}{1-p} - 1 \label{a} $$"
    found = code.run(source, f"derivations.chapters.sigmoid.{kind}", "odds", derivation, "a", 1)
    assert found[key] and text in found[key]
    assert [each for each in ("mismatch", "error") if found[each]] == [key] * (key != "result")


def test_endless_printing_is_cut():
    source = "for _ in range(10**5): print('line')"
    found = code.run(
        source, "derivations.chapters.sigmoid.numeric", "odds", r"$$1=1\label{a}$$", "a", 1
    )
    assert found["printed"].endswith("…") and len(found["printed"]) == code.LONGEST_OUTPUT + 1


def test_a_new_folder_of_the_checker_ships_with_its_data(tmp_path, monkeypatch):
    for name in ("checker/new/table.toml", "new/module.py", "chapters/a.py", "site/plugin.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setattr(own_files, "PACKAGE", tmp_path)
    shipped = {name.removeprefix("derivations/") for name in own_files.own_files()}
    assert shipped == {"checker/new/table.toml", "new/module.py"}


def test_without_the_packages_a_build_says_why_and_a_preview_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(SiteError, match="option `browser`.*`npm` is not on the PATH"):
        Offer(tmp_path / "cache", None, draft=False).write(tmp_path / "built")
    warnings = SimpleQueue()
    monkeypatch.setattr(log, "warning", lambda text, reason: warnings.put(text % reason))
    preview = Offer(tmp_path / "cache", None, draft=True)
    assert re.search("`npm`.*\nThe preview goes on", warnings.get(timeout=300))
    preview.write(tmp_path / "preview")
    assert preview.megabytes == 0
    assert not (tmp_path / "preview" / FOLDER / "packs.json").exists()


def test_a_sample_gets_the_same_verdicts_in_the_browsers_runtime(capsys):
    sample = [ROOT / "docs/sigmoid.md", ROOT / "tests/benchmarks/steps.md"]
    sample.append(ROOT / "derivations/site/browser/examples/zh")
    assert compare.main([*map(str, sample), "--packs", str(CACHE)]) == 0
    assert re.fullmatch(r"[1-9]\d\d? steps in 6 files: 0 differences\n", capsys.readouterr().out)


def test_another_verdict_or_a_missing_step_is_a_difference():
    command = check_text(TWO_STEPS).steps
    browser = check_text(TWO_STEPS.replace("2x", "3x").replace(" = x $", " $")).steps
    first, second = compare.differences(command, browser)
    assert first.startswith("<text>:3:7: proved from the command, refuted in the browser")
    assert second == "<text>:3:15: refuted from the command, no step in the browser"


def test_comparing_nothing_is_an_error(tmp_path, capsys):
    assert compare.main([str(tmp_path)]) == compare.main([str(tmp_path / "absent.md")]) == 2
    assert "absent.md: No such file" in capsys.readouterr().err


def test_a_macro_that_doubles_its_argument_without_end_is_refused():
    steps = notes.check(r"$$ \def\a#1{\a{#1#1}} \a{x} = 1 $$" + "\n\n$$ 1 + 1 = 2 $$")["steps"]
    assert [step["verdict"] for step in steps] == ["unchecked", "proved"]
    assert "grows too long" in steps[0]["message"]


def test_emphasis_within_emphasis_is_laid_out_only_so_deep():
    nodes = list(walk(layout.lay_out("**" * 500 + "word" + "**" * 500)["nodes"]))
    assert "word" in nodes and len(nodes) < 70
