"""The evidence for a step, as a student reads it, and the page that holds it for each step."""

from dataclasses import dataclass, replace

from markupsafe import Markup

from derivations.checker.tree import nodes as tree
from derivations.site.browser.playground import link_to
from derivations.site.pages.assets import ASSETS
from derivations.site.pages.documents import ShownStep
from derivations.site.pages.evidence.changes import highlighted
from derivations.site.pages.symbols.declarations import Meaning
from derivations.site.pages.symbols.tooltips import legend
from derivations.site.pages.writer import PageWriter

_ARROWS = {r"\implies": "implies", r"\impliedby": "implied", r"\iff": "iff"}
_WORK = {
    tree.Named: "definitions",
    tree.Derivative: "derivatives",
    tree.Integral: "integrals",
    tree.Limit: "limits",
    tree.Expectation: "means",
}


@dataclass(frozen=True)
class Account:
    before: Markup
    relation: Markup
    after: Markup
    why: str
    follows_a_slip: bool  # it holds, but only from a line that is wrong
    symbols: list[Meaning]
    in_playground: str  # a link, if the site has one


def account(writer: PageWriter, shown: ShownStep) -> Account:
    assert writer.document
    left, relation, right = shown.step.sides
    place = shown.step.position
    lines = [writer.name(rf"\displaystyle {x}", place) if x else Markup() for x in (left, right)]
    earlier = writer.document.shown_in[shown.step.formula]
    earlier = earlier[: earlier.index(shown)]
    before, after = highlighted(*lines)
    return Account(
        before,
        writer.name(relation) if relation else Markup(),
        after,
        why(writer, shown),
        shown.verdict == "proved" and any(step.verdict == "refuted" for step in earlier),
        legend(writer, shown.step.formula, "".join(lines)),
        link_to(writer, shown.step.formula),
    )


def why(writer: PageWriter, shown: ShownStep) -> str:
    """How it was proved, in a sentence. Nothing for a step that is not proved."""
    proof = shown.checked.result.proof
    if shown.verdict != "proved" or not proof:
        return ""
    relation, said = shown.step.sides[1], writer.words["why"]
    if relation in _ARROWS:
        return said[_ARROWS[relation]] + said["then"].get(proof.method, "")
    if proof.method == "normal-form" and relation != "=":
        return said[{r"\approx": "rounded", r"\propto": "proportional"}.get(relation, "signs")]
    if proof.method == "normal-form" and (work := _work(shown)):
        clauses = [said["once"][key] for key in work]
        listing = writer.words["list_separator"].join(clauses[:-1]) + said["and"] * (len(work) > 1)
        return said["normal-form-once"].format(work=listing + clauses[-1])
    return said.get(proof.method, "")


def _work(shown: ShownStep) -> list[str]:
    """What had to be done before the two sides could be compared."""
    assert shown.step.claim
    kinds = {type(node) for node in tree.walk(shown.step.claim.statement)}
    work = [key for kind, key in _WORK.items() if kind in kinds]
    return work + ["assumptions"] * bool(shown.checked.result.assumes)


def evidence_page(writer: PageWriter) -> str:
    """The browser takes one step's part from it, or a reader opens it by a plain link."""
    assert writer.document
    elsewhere = replace(writer, file=writer.document.evidence_url, faults=[])
    steps = [(shown, account(elsewhere, shown)) for shown in writer.document.shown]
    return elsewhere.fill_placeholders(
        elsewhere.render("evidence.html", steps=steps, assets=ASSETS)
    )
