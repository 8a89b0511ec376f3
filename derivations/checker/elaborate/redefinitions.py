"""Finds where a page gives notation that the checker knows a meaning of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import pairwise

from derivations.checker.elaborate.forms import DOT, Form, form_of, parsed, signs_in
from derivations.checker.elaborate.ledger import role_of
from derivations.checker.elaborate.passages import Passage
from derivations.checker.elaborate.scope import Redefinition
from derivations.checker.pages.model import FORMULA, Page, Paragraph
from derivations.checker.syntax import stipulations, words
from derivations.checker.syntax.chains import Chain, Link
from derivations.checker.syntax.conventions import conventions_of
from derivations.checker.syntax.grammar import Syntax, parse
from derivations.checker.syntax.runs import letters, relations
from derivations.checker.syntax.signs import BARS, PAIR, sign_of
from derivations.checker.syntax.spellings import FUNCTION_COMMANDS, plain, word_of
from derivations.checker.syntax.stipulations import Mention
from derivations.checker.syntax.tokens import tokens_of

# Whether an equation is true of the usual notation, by its operands and the letter of their size.
Restates = Callable[[str, tuple[str, ...], str], bool]
_NEAR = 4  # formulas on either side of a mention, among which its words are sought
_SIZES = "nmdpNDK"
_CLAUSE_END = re.compile(rf"[.;!?](?:\s|$)|[。；！？]|\|\s+\||(?:[,，、和]|\band)\s*(?={FORMULA})")


def redefinitions_in(
    page: Page, passages: Sequence[Passage], earlier: Sequence[Redefinition], restates: Restates
) -> list[Redefinition]:
    """With the `earlier` ones, of notation files."""
    own = {p: passages[p.first : p.first + p.words.count(FORMULA)] for p in page.paragraphs}
    chains = [chain for passage in passages for chain in passage.chains]
    givens = [chain for chain in chains if chain.formula.is_given]
    declared = letters([token for chain in givens for token in chain.tokens])
    found = [
        replace(each, chain=chain)
        for chain in chains
        for way in (chain, *_turned(chain))
        if (each := _by_formula(way, declared)) and not _is_restated(each, restates)
    ]
    found += [each for p in page.paragraphs for each in _by_words(p, own[p])]
    starts = {  # one that follows a given, or opens with "where", holds just above too
        paragraph.number: above.number
        for above, paragraph in pairwise(page.paragraphs)
        if words.WHERE.match(paragraph.words) or any(p.formula.is_given for p in own[above])
    }
    found = [
        replace(each, since=starts.get(each.since, each.since))
        for each in found
        if not _has_its_own_sign(each, chains)
    ]
    if not (found or earlier):
        return []
    laws = [(c.formula, signs_in(c.whole.tokens)) for c in givens if r"\sim" in relations(c.tokens)]
    return [
        replace(each, laws=(*each.laws, *(law for law, signs in laws if each.sign in signs)))
        for each in (*(replace(old, since=0) for old in earlier), *found)
    ]


def is_touched(chain: Chain, redefinitions: Sequence[Redefinition]) -> bool:
    signs = {each.sign for each in redefinitions if each.bears_on(chain)}
    return bool(signs and signs & signs_in(chain.whole.tokens))


def _turned(chain: Chain) -> Iterator[Chain]:
    """Each `a =: b` of it, as `b := a`."""
    for link in (each for each in chain.links if each.relation.is_turned):
        relation = replace(link.relation, text=":=")
        turned = replace(link, left=link.right, relation=relation, right=link.left)
        yield replace(chain, links=[turned], earlier=None)


def _is_restated(meant: Redefinition, restates: Restates) -> bool:
    if not (meant.chain and meant.formals) or meant.sign == PAIR:
        return False
    link = meant.chain.links[0]
    left, right = parsed(link.left.tokens), parsed(link.right.tokens)
    if not (left and right):
        return False
    sizes = (each for each in _SIZES if right.mentions(each) and each not in meant.formals)
    return restates(f"{left} = {right}", meant.formals, next(sizes, "n"))


def _has_its_own_sign(meant: Redefinition, chains: Sequence[Chain]) -> bool:
    r"""A page that writes \|x\|_1 means that, where it only speaks of the 1-norm."""
    sign = sign_of(meant.body) if meant.is_faint and meant.body else None
    return bool(sign) and any(sign in signs_in(chain.whole.tokens) for chain in chains)


def _by_formula(chain: Chain, declared: Set[str]) -> Redefinition | None:
    link, formula = next(iter(chain.links), None), chain.formula
    if link is None or link.relation.text not in ("=", ":=") or chain.earlier:
        return None
    if not (form := form_of(link.left.tokens)) or (formula.is_given and _is_applied(link)):
        return None
    found = Redefinition(form.sign, chain.whole.line, formula.paragraph, chain=chain)
    if not form.operands and word_of(link.left.tokens[0].text):  # \log = \log_2
        applied = parsed([*link.right.tokens, *tokens_of("u", {})])
        return replace(found, formals=("u",), body=applied)
    if not _may_define(chain, form, declared):
        return None
    body, formals = parsed(link.right.tokens), [each.text for each in form.operands]
    if form.is_marked:  # its formula is not that of the notation itself
        is_general = body and all(_has_operand(body, each.name) for each in form.operands)
        found = replace(found, formals=tuple(map(str, form.operands)))
        return found if is_general and _is_announced(chain, form) else None
    is_raised = any(each.kind == "SUP" for each in link.left.tokens) and not form.is_infix
    if body is None or is_raised or any(each.kind == "number" for each in form.operands):
        return found if _is_announced(chain, form) else None  # in words, or at one point
    is_partial = link.conditions or link.perhaps or words.OTHERWISE.search(chain.sentence.text)
    if is_partial or len({*formals}) < len(formals):
        is_defined = words.DEFINED.search(chain.sentence.text) and form.sign != BARS
        return found if is_defined else None  # |x| is always defined by cases
    if body.text == r"\{ \}" or not all(_has_operand(body, each) for each in formals):
        return None  # "let \|x\| = r" names a number, and [n] a set
    return replace(found, formals=tuple(formals), body=body)


def _is_applied(link: Link) -> bool:
    """Of a given: whether it is an assumption, or defines a name, which then has no other sense."""
    head = link.left.tokens[0]
    is_name = head.kind == "NAME" and "\\" + word_of(head.text) not in FUNCTION_COMMANDS
    is_call = all(each.kind not in ("TIMES", "SIGN") for each in link.left.tokens)
    return link.relation.text != ":=" or (is_name and is_call)


def _has_operand(body: Syntax, name: str) -> bool:
    """Or its entries, in another font or case."""
    own, *others = (plain(each).lower() for each in (name, *body.letters()))
    return own in others


def _is_announced(chain: Chain, form: Form) -> bool:
    sentence = chain.sentence
    cue = words.DEFINED if form.is_infix or not conventions_of(form.sign) else words.NAMING
    said = cue.search(sentence.lead) or words.AGREED.search(sentence.text)
    return chain.links[0].relation.text == ":=" or bool(said)


def _may_define(chain: Chain, form: Form, declared: Set[str]) -> bool:
    """Where a page is free to choose, it need not announce that it does."""
    formula, sentence = chain.formula, chain.sentence
    is_explicit = chain.links[0].relation.text == ":=" or words.DEFINED.search(sentence.lead)
    role = role_of(formula)
    if role == "pitfall" or ((chain.label or role == "theorem") and not is_explicit):
        return False
    found, is_bare = conventions_of(form.sign), form.sign == "'" or not form.operands
    if is_bare and any(stipulations.is_usual(e, f"{sentence.lead} {formula.latex}") for e in found):
        return False  # e = 2.718
    if _is_announced(chain, form):
        return True
    if form.is_infix or sentence.asserts:
        return False
    names = {each.name for each in form.operands}
    if declared and names and not names & {"", *declared}:  # its operands are dummies
        return not letters(chain.tokens[:1])  # but those of H(X) and I(X; Y) need no givens
    if formula.display:
        return any(stipulations.is_chosen(each, sentence.lead) for each in found)
    is_free = any(not names or (each.is_family and not each.is_called) for each in found)
    return is_free and not sentence.may_limit


def _by_words(paragraph: Paragraph, passages: Sequence[Passage]) -> Iterator[Redefinition]:
    waiting = iter(passages)
    since = 0 if stipulations.holds_everywhere(paragraph.words) else paragraph.number
    for clause in _CLAUSE_END.split(paragraph.words):
        first, *others = clause.split(FORMULA)
        pieces, shown = [first], {}
        for after, passage in zip(others, waiting, strict=False):
            shown[len(pieces)] = passage
            pieces += ["" if passage.formula.display else f"${passage.formula.latex}$", after]
        mentions = [m for at, each in shown.items() if (m := _mention(each, pieces, at))]
        for sign, value, is_faint in stipulations.stipulations("".join(pieces), mentions):
            body = parse(tokens_of(value, {})) if value else None
            formals = tuple(sorted({*body.letters()} & {"u", "v"})) if body else ()
            yield Redefinition(sign, paragraph.line, since, formals, body, is_faint)


def _mention(passage: Passage, pieces: list[str], at: int) -> Mention | None:
    """It is generic if its operands are dots, or stand in a formula that explains it."""
    form = form_of([each for each in passage.tokens if each.end > each.start])
    if form is None or form.is_marked or passage.formula.display:
        return None
    if not (form.is_infix or all(each.name for each in form.operands)):
        return None
    front, back = pieces[max(0, at - 1 - 2 * _NEAR) : at], pieces[at + 1 : at + 2 + 2 * _NEAR]
    before, after, explained = "".join(front), "".join(back), "".join(front[1::2] + back[1::2])
    if form.is_infix:  # "a real $m \times n$ matrix" says nothing of its sign
        explained = "".join(back[1:2]) * stipulations.is_explained(before, after)
    is_generic = all(each.text == DOT or each.text in explained for each in form.operands)
    return Mention(form.sign, before, after, is_generic)
