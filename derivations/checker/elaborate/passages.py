"""A page's formulas, cut into chains, and joined where one goes on from another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from derivations.checker.elaborate.claims import attempt
from derivations.checker.elaborate.setting import declares
from derivations.checker.pages.model import Formula
from derivations.checker.syntax import descriptions, sayings, words
from derivations.checker.syntax.chains import Chain, links_of
from derivations.checker.syntax.layout import chains_of
from derivations.checker.syntax.runs import is_range, is_setting, letters
from derivations.checker.syntax.source import Macro
from derivations.checker.syntax.tokens import Token, tokens_of
from derivations.checker.syntax.typing_order import types_first
from derivations.checker.syntax.words import Sentence
from derivations.checker.tree.errors import Unreadable

_NEW_WORD = re.compile(r"^\s*([A-Z][a-z]{2,}|[A-Z]{3,})\s*(?::=|\\in\b)")
_REACH = 12  # formulas in one sentence, on either side


@dataclass(eq=False)
class Passage:
    """One formula."""

    formula: Formula
    tokens: list[Token] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list)
    error: Unreadable | None = None  # why it has no tokens


def passages_of(
    formulas: Sequence[Formula], macros: dict[str, Macro], names: set[str]
) -> list[Passage]:
    """`macros`, and the `names` of several letters, grow with what the page defines."""
    passages: list[Passage] = []
    for formula, tokens in _tokenised(formulas, macros, names):
        chains = tokens if isinstance(tokens, Unreadable) else attempt(chains_of, formula, tokens)
        if isinstance(tokens, Unreadable) or isinstance(chains, Unreadable):
            passages.append(
                Passage(formula, error=chains if isinstance(chains, Unreadable) else None)
            )
            continue
        passage = Passage(formula, tokens, chains)
        earlier = [each for each in passages[-_REACH:] if each.formula.blocks == formula.blocks]
        if chains and earlier and earlier[-1] is passages[-1]:
            _go_on(passage, earlier)
        passages.append(passage)
    for at in range(len(passages)):
        _find_sentence(passages[max(0, at - _REACH) : at + 1][::-1], passages[at : at + _REACH])
    for _, group in groupby(passages, lambda p: (p.formula.blocks, p.formula.paragraph)):
        paragraph = list(group)
        _describe(paragraph)
        _join_givens([each for each in paragraph if each.formula.is_given])
    _doubt_under_conventions(passages)
    return passages


def in_reading_order(passages: Sequence[Passage]) -> Iterator[Passage]:
    for _, group in groupby(passages, lambda p: (p.formula.blocks, p.formula.is_given)):
        block = list(group)
        yield from types_first(block, _unqualified) if block[0].formula.is_given else block


def _unqualified(passage: Passage) -> Sequence[Token]:
    """Its tokens, unless words such as "in the first part" may say where it holds."""
    around = passage.formula.lead_in, passage.formula.lead_out
    return () if descriptions.traits_in(around) else passage.tokens


def _tokenised(
    formulas: Sequence[Formula], macros: dict[str, Macro], names: set[str]
) -> Iterator[tuple[Formula, list[Token] | Unreadable]]:
    for _, group in groupby(formulas, lambda each: (each.blocks, each.paragraph)):
        paragraph, found = list(group), []
        for formula in paragraph:
            names.update(_NEW_WORD.findall(formula.latex) if formula.is_given else ())
            found.append(attempt(tokens_of, formula.latex, macros, names))
        runs = [[] if isinstance(each, Unreadable) else each for each in found]
        if paragraph[0].is_given:
            runs = list(map(sayings.with_sayings, sayings.with_prose(paragraph, runs)))
        for formula, each, run in zip(paragraph, found, runs, strict=True):
            yield formula, each if isinstance(each, Unreadable) else run


def _doubt_under_conventions(passages: Sequence[Passage]) -> None:
    found = None
    for passage in passages:
        formula = passage.formula
        found = found or words.CONVENTION.search(
            f"{formula.before} {formula.latex} {formula.lead_out}"
        )
        for chain in (each for each in passage.chains if not (each.label or each.doubt)):
            chain.doubt = (
                f"the page speaks of “{found[0]}”, which may change its meaning" if found else ""
            )


def _describe(paragraph: Sequence[Passage]) -> None:
    around = descriptions.around([each.formula for each in paragraph])
    for passage, (before, after) in zip(paragraph, around, strict=True):
        chains = passage.chains
        for chain in chains:
            prose = before * (chain is chains[0]), after * (chain is chains[-1])
            tokens = [*chain.tokens, *(token for side in chain.remarks for token in side.tokens)]
            chain.description = descriptions.described(passage.formula, tokens, *prose)


def _join_givens(passages: Sequence[Passage]) -> None:
    """The words between the formulas of a given may make one a condition or an alternative."""
    body: Passage | None = None  # the latest statement
    opening: list[Passage] = []  # conditions that wait for theirs
    lead, trails = "", False
    for passage in (each for each in passages if each.chains):
        formula, chain, last = passage.formula, passage.chains[0], body and body.chains[-1]
        lead = f"{lead} {formula.lead_in}"
        for each in passage.chains:
            each.sentence = Sentence(lead, formula.lead_out)
        lead = "" if chain.links else lead
        kind, word = words.keyword(formula.lead_in) or ("", "")
        goes_on = (
            passage is not passages[-1]
            and words.first_sentence(formula.lead_out) == formula.lead_out
        )
        has_then = goes_on and words.keyword(formula.lead_out) == ("PROSE", "then")
        shares = last and letters(last.tokens) & letters(chain.tokens)
        is_test = word == "if" and last and not declares(last) and chain.links
        is_further = trails and kind == "AND" and is_range(chain.tokens) and shares
        is_condition = (is_test or (kind == "FORALL" and shares)) and not has_then
        is_domain = (word == "where" or formula.lead_in in ("(", "（")) and not declares(chain)
        if last and is_domain and is_range(chain.tokens) and _is_argument(chain, last):
            last.trailing.append([chain.whole])  # and it stays a given of its own
        if last and not opening and (is_condition or is_further):
            last.trailing.append([passage.chains.pop(0).whole])
            last.sentence, trails = last.sentence._replace(after=formula.lead_out), True
        elif (
            goes_on
            and not declares(chain)
            and (words.OPENING.search(formula.lead_in) or (opening and kind == "AND"))
        ):
            opening.append(passage)
            if last:
                last.sentence = last.sentence._replace(after="")
        elif chain.links:
            if body and last and kind == "OR" and not trails:
                chain.alternatives = [*last.alternatives, body.chains.pop().whole]
            is_tested = opening and words.CONDITIONAL.search(opening[0].formula.lead_in)
            bearing = [p for p in opening if is_tested or letters(chain.tokens) & letters(p.tokens)]
            chain.leading += [each.chains.pop(0).whole for each in bearing]
            body, opening, trails = passage, [], False


def _is_argument(condition: Chain, definition: Chain) -> bool:
    first = definition.links[0]
    is_function = (
        first.relation.text == ":=" and first.left.tokens[-1:] and first.left.tokens[-1].text == ")"
    )
    return bool(is_function and letters(condition.tokens) & letters(first.left.tokens[1:]))


def _go_on(passage: Passage, earlier: Sequence[Passage]) -> None:
    """A formula that opens with a relation takes its left side from an earlier one."""
    formula, chain = passage.formula, passage.chains[0]
    if not chain.links or chain.links[0].left.tokens:
        return
    first = chain.links[0]
    if not formula.follows_formula:  # past the mentions in a sentence
        earlier = [p for p in earlier if p.formula.display or any(c.links for c in p.chains)]
        if not formula.display and formula.lead_in:
            chain.place = "aside"
            earlier = earlier if first.relation.text == "=" else []
    found = [each for p in earlier[-1:] for each in p.chains if each.place != "aside"]
    if not found:
        return
    last = found[-1]
    end = last.links[-1] if last.links else None
    if end and first.relation.kind == "RELATION" and end.relation.kind == "ARROW":
        end = (links_of(end.right) or [end])[-1]
        chain.doubt = "it goes on from a statement that holds under a condition"
    is_alike = end and end.relation.kind == first.relation.kind
    first.left = end.right if end and is_alike else last.whole
    for link in chain.links:
        link.conditions[:0] = end.conditions if end else []
    if chain.place != "aside":
        chain.label = last.label = last.label or chain.label
        chain.earlier, last.goes_on = last, True
        last.links = last.links if is_alike else []


def _find_sentence(back: Sequence[Passage], ahead: Sequence[Passage]) -> None:
    """Both lists begin with the formula itself, and lead away from it."""
    before, earlier = _sentence_before(back)
    after, later = _sentence_after(ahead)
    lead = before[0].rpartition("|")[2]  # in a table, the cell's own words
    near = [p.formula for p in back if p.formula.paragraph + 1 >= back[0].formula.paragraph]
    prose = " ".join(each.before for each in reversed(near) if not each.is_given)
    sentence = Sentence(" ".join(before[::-1]), " ".join(after), lead, prose)
    stated = earlier[::-1] if words.CONDITIONS_BEFORE.fullmatch("$".join(before[::-1])) else []
    stated += later if words.CONDITIONS_AFTER.fullmatch("$".join(after)) else []
    conditions = [each.whole for each in stated] if all(map(_is_condition, stated)) else []
    for chain in back[0].chains:
        chain.sentence, chain.nearby = sentence, [each for each in earlier + later if each.links]
        chain.mentions = later
        for link in chain.links if chain.formula.display and not chain.label else ():
            link.conditions[:0] = conditions


def _is_condition(chain: Chain) -> bool:
    return len(chain.links) > 0 and (is_range(chain.tokens) or is_setting(chain.tokens))


def _sentence_before(back: Sequence[Passage]) -> tuple[list[str], list[Chain]]:
    prose, chains = [], list[Chain]()
    for passage, previous in zip(back, [*back[1:], None], strict=False):
        prose.append(words.last_sentence(passage.formula.before))
        if prose[-1] != passage.formula.before or not (previous and _adjoin(previous, passage)):
            break
        if previous.formula.display:
            prose.append("…")  # what holds for that one may not be meant for this
        else:
            chains += previous.chains[::-1]
    return prose, chains


def _sentence_after(ahead: Sequence[Passage]) -> tuple[list[str], list[Chain]]:
    prose, chains = [], list[Chain]()
    for passage, following in zip(ahead, [*ahead[1:], None], strict=False):
        formula = passage.formula
        is_new = re.match(r"\s*[A-Z]", formula.after) or not (formula.display or formula.lead_out)
        if (_ends_sentence(passage) or is_new) and not words.HEREIN.match(formula.after):
            prose.append("")
            break
        prose.append(words.first_sentence(formula.after))
        if prose[-1] != formula.after or not (following and _adjoin(passage, following)):
            break
        if following.formula.display:
            prose.append("…")  # these words may lead up to that one
            break
        chains += following.chains
    return prose, chains


def _ends_sentence(passage: Passage) -> bool:
    return any(token.kind == "STOP" for token in passage.tokens[-3:])


def _adjoin(first: Passage | None, second: Passage | None) -> bool:
    if not first or not second or first.formula.is_given or second.formula.is_given:
        return False
    a, b = first.formula, second.formula
    is_cut = a.after.strip() != b.before.strip() or a.blocks != b.blocks
    is_new = _ends_sentence(first) or (a.display and re.match(r"\s*[A-Z]", b.before))
    is_new = is_new and not words.HEREIN.match(b.before)
    return not (is_cut or is_new) and (a.display or b.display or a.paragraph == b.paragraph)


def solutions(passages: Sequence[Passage]) -> dict[Chain, list[Chain]]:
    """Runs of displayed equations that end in `x = …`, each under the equation that opens it."""
    runs: dict[Chain, list[Chain]] = {}
    run: list[Chain] = []
    for passage in passages:
        formula, lead = passage.formula, "".join(c.sentence.before for c in passage.chains[:1])
        starts = words.CONDITIONAL.search(lead) or words.INTRODUCED.search(
            words.SOLVING.sub("", lead)
        )
        if run and (formula.blocks != run[0].formula.blocks or formula.display and starts):
            run = []
        for chain in passage.chains if formula.display else ():
            links = chain.links
            if chain.place != "claim" or not links:
                continue
            first = links_of(links[0].left)[:1] if links[0].relation.kind == "OR" else links[:1]
            is_solved = first and is_setting(first[0].statement.tokens)
            if is_solved:
                unknown = first[0].left.tokens[0].text
                while run and not all(unknown in letters(each.tokens) for each in run):
                    run.pop(0)
                runs |= {run[0]: [*run, chain]} if run else {}
            is_equation = links[-1].relation.text == "=" and not chain.conditions
            run = [*run, chain] if is_equation and not is_solved else []
    return runs
