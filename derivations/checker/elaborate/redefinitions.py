"""Finds where a page gives notation that the checker knows a meaning of its own."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.checker.elaborate import standard
from derivations.checker.elaborate.claims import attempt
from derivations.checker.elaborate.ledger import role_of
from derivations.checker.elaborate.passages import Passage
from derivations.checker.elaborate.scope import Redefinition
from derivations.checker.pages.model import FORMULA, Page, Paragraph
from derivations.checker.syntax import conventions, words
from derivations.checker.syntax.chains import Chain
from derivations.checker.syntax.conventions import conventions_of, has, script_sign, sign_of
from derivations.checker.syntax.grammar import Syntax, parse
from derivations.checker.syntax.runs import Tokens
from derivations.checker.syntax.spellings import plain, word_of
from derivations.checker.syntax.tokens import tokens_of

_WORDS = {*standard.FUNCTIONS, "var", "cov", "corr"}
_CLAUSE_END = re.compile(rf"[.;!?](?:\s|$)|[。；！？]|(?:[,，、和]|\band)\s*(?={FORMULA})")


class _Form(NamedTuple):
    """Known notation, with nothing but names or numbers for its operands."""

    sign: str
    operands: Sequence[Syntax]
    is_infix: bool = False  # or a power: "let x^2 = x" seldom defines it


def redefinitions_in(
    page: Page, passages: Sequence[Passage], earlier: Sequence[Redefinition]
) -> list[Redefinition]:
    """With the `earlier` ones, of notation files. After "where", one holds just above too."""
    own: defaultdict[int, list[Passage]] = defaultdict(list)
    for passage in passages:
        own[passage.formula.paragraph].append(passage)
    found = [each for p in passages for chain in p.chains if (each := _by_formula(chain))]
    found += [each for p in page.paragraphs for each in _by_words(p, own[p.number])]
    starts = {
        paragraph.number: above.number
        for above, paragraph in zip(page.paragraphs, page.paragraphs[1:], strict=False)
        if words.WHERE.match(paragraph.words) or any(p.formula.is_given for p in own[above.number])
    }
    found = [replace(each, since=starts.get(each.since, each.since)) for each in found]
    return [*(replace(each, since=0) for each in earlier), *found]


def is_touched(chain: Chain, redefinitions: Sequence[Redefinition]) -> bool:
    signs = {each.sign for each in redefinitions if each.bears_on(chain)}
    syntax = attempt(getattr, chain.whole, "syntax") if signs else None
    parts = syntax.walk() if isinstance(syntax, Syntax) else ()
    return any(signs & {sign_of(part), script_sign(part)} for part in parts)


def _form_of(tokens: Tokens) -> _Form | None:
    r"""The dots of \|\cdot\| are names."""
    if len(tokens) == 1 and tokens[0].kind == "TIMES":
        return _Form(tokens[0].text, ())
    named = [
        replace(token, kind="NAME")
        if token.text == r"\cdot" and before.kind in ("OPEN", "BAR", "SEPARATOR")
        else token
        for before, token in zip([*tokens[:1], *tokens], tokens, strict=False)
    ]
    syntax = attempt(parse, named)
    form = _taken_apart(syntax) if isinstance(syntax, Syntax) else None
    return form if form and all(each.kind in ("name", "number") for each in form.operands) else None


def _taken_apart(syntax: Syntax) -> _Form | None:
    parts = syntax.parts
    if len(parts) == 3 and parts[1].kind in ("times", "sign"):
        return _Form(parts[1].text, parts[::2], is_infix=True)
    head, *rest = syntax.listed("product")
    if not rest and (sign := script_sign(head)):
        return _Form(sign, [head.base], is_infix=True) if len(parts) == 2 else None
    sign = sign_of(head)
    if head.base.kind == "group" and not rest and sign != "( )":
        return _Form(sign, head.base.parts[0].listed("items")[::2])
    if head.kind in ("binomial", "root") and not rest:
        return _Form(sign, parts[head.kind == "root" :])
    is_known = word_of(head.name).lower() in _WORDS or head.name and conventions_of(sign)
    if not is_known or rest[1:] or any(each.kind != "sub" for each in head.scripts):
        return None
    listed = [each.inside("( )", "[ ]") or each for each in rest]
    return _Form(sign, [item for each in listed for item in each.listed("items")[::2]])


def _by_formula(chain: Chain) -> Redefinition | None:
    link, formula = next(iter(chain.links), None), chain.formula
    if link is None or link.relation.text not in ("=", ":=") or chain.earlier:
        return None
    if not (form := _form_of(link.left.tokens)) or not _may_define(chain, form):
        return None
    found = Redefinition(form.sign, chain.whole.line, formula.paragraph, chain=chain)
    body, formals = attempt(getattr, link.right, "syntax"), [each.text for each in form.operands]
    if not isinstance(body, Syntax) or any(each.kind == "number" for each in form.operands):
        return found if _is_announced(chain, form) else None  # in words, or at one point
    is_partial = link.conditions or link.perhaps or words.OTHERWISE.search(chain.sentence.text)
    if is_partial or len({*formals}) < len(formals):
        return found if words.DEFINED.search(chain.sentence.text) else None
    if body.text == r"\{ \}" or not all(_has_operand(body, each) for each in formals):
        return None  # "let \|x\| = r" names a number, and [n] a set
    return replace(found, formals=tuple(formals), body=body)


def _has_operand(body: Syntax, name: str) -> bool:
    """Or its entries, in another font or case."""
    own, *others = (plain(each).lower() for each in (name, *body.letters()))
    return own in others


def _is_announced(chain: Chain, form: _Form) -> bool:
    sentence = chain.sentence
    cue = words.DEFINED if form.is_infix or not conventions_of(form.sign) else words.NAMING
    said = cue.search(sentence.before) or words.AGREED.search(sentence.text)
    return chain.links[0].relation.text == ":=" or bool(said)


def _may_define(chain: Chain, form: _Form) -> bool:
    """Notation that varies needs no announcement, unless the page claims the equation."""
    formula, sentence = chain.formula, chain.sentence
    if role_of(formula) != "step" or (chain.label and chain.links[0].relation.text != ":="):
        return False
    said = f"{sentence.text} {formula.latex}"
    varying = [] if form.is_infix else conventions_of(form.sign)
    is_usual = any(each.usual != "." and has(each.usual, said) for each in varying)
    if is_usual and not form.operands:
        return False  # e = 2.718
    if _is_announced(chain, form):
        return True
    if formula.is_given or not varying or sentence.may_limit or chain.nearby and not form.operands:
        return False
    if formula.display:
        return bool(sentence.lead.strip()) and not (sentence.asserts or is_usual)
    return not sentence.asserts or form.sign in (conventions.NORM, conventions.INNER_PRODUCT)


def _by_words(paragraph: Paragraph, passages: Sequence[Passage]) -> Iterator[Redefinition]:
    waiting = iter(passages)
    for clause in _CLAUSE_END.split(paragraph.words):
        first, *others = clause.split(FORMULA)
        pieces, forms = [first], {}
        for after, passage in zip(others, waiting, strict=False):
            written = [each for each in passage.tokens if each.end > each.start]
            if form := _form_of(written):
                forms[len(pieces)] = form
            pieces += [f"${passage.formula.latex}$", after]
        meant = {} if forms else conventions.declared_for_all("".join(pieces))
        for at, form in forms.items():
            before, after = "".join(pieces[:at]), "".join(pieces[at + 1 :])
            meant |= conventions.declared_of(form.sign, before, after)
        for sign, value in meant.items():
            body = parse(tokens_of(value, {})) if value else None
            yield Redefinition(sign, paragraph.line, paragraph.number, ("u",), body)
