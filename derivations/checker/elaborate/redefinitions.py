"""Finds where a page gives notation that the checker knows a meaning of its own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from derivations.checker.elaborate import standard
from derivations.checker.elaborate.claims import attempt
from derivations.checker.elaborate.ledger import role_of
from derivations.checker.elaborate.passages import Passage
from derivations.checker.elaborate.scope import Redefinition
from derivations.checker.pages.model import FORMULA, Page, Paragraph
from derivations.checker.syntax import stipulations, words
from derivations.checker.syntax.chains import Chain
from derivations.checker.syntax.conventions import conventions_of
from derivations.checker.syntax.grammar import Syntax, parse
from derivations.checker.syntax.runs import Tokens, letters, relations
from derivations.checker.syntax.signs import LAW, script_sign, sign_of
from derivations.checker.syntax.spellings import plain, word_of
from derivations.checker.syntax.stipulations import Mention
from derivations.checker.syntax.tokens import tokens_of

_WORDS = {*standard.FUNCTIONS, "var", "cov", "corr"}
_SCRIPT = re.compile(r"[!']|\^(?:(?:- )?\d|T|\\top)")
_CLAUSE_END = re.compile(rf"[.;!?](?:\s|$)|[。；！？]|\|\s+\||(?:[,，、和]|\band)\s*(?={FORMULA})")


class _Form(NamedTuple):
    """Known notation, with nothing but names or numbers for its operands."""

    sign: str
    operands: Sequence[Syntax]
    is_infix: bool = False  # or a power: "let x^2 = x" seldom defines it


def redefinitions_in(
    page: Page, passages: Sequence[Passage], earlier: Sequence[Redefinition]
) -> list[Redefinition]:
    """With the `earlier` ones, of notation files. After "where", one holds just above too."""
    own = {p: passages[p.first : p.first + p.words.count(FORMULA)] for p in page.paragraphs}
    declared = letters([k for p in passages if p.formula.is_given for k in p.tokens])
    found = [each for p in passages for chain in p.chains if (each := _by_formula(chain, declared))]
    found += [each for p in page.paragraphs for each in _by_words(p, own[p])]
    starts = {
        paragraph.number: above.number
        for above, paragraph in zip(page.paragraphs, page.paragraphs[1:], strict=False)
        if words.WHERE.match(paragraph.words) or any(p.formula.is_given for p in own[above])
    }
    written = (
        {sign for p in passages for chain in p.chains for sign in _signs(chain)} if found else ()
    )
    # A page that writes \|x\|_1 means that, where it speaks of the 1-norm.
    found = [e for e in found if not (e.is_faint and e.body and sign_of(e.body) in written)]
    found = [replace(each, since=starts.get(each.since, each.since)) for each in found]
    laws = [
        c
        for p in passages
        if p.formula.is_given
        for c in p.chains
        if r"\sim" in relations(c.tokens)
    ]
    found = [
        replace(
            e, laws=tuple(c.formula for c in laws if e.sign in {LAW + sign for sign in _signs(c)})
        )
        for e in found
    ]
    return [*(replace(each, since=0) for each in earlier), *found]


def is_touched(chain: Chain, redefinitions: Sequence[Redefinition]) -> bool:
    signs = {each.sign for each in redefinitions if each.bears_on(chain)}
    return bool(signs and signs & _signs(chain))


def _signs(chain: Chain) -> set[str]:
    syntax = _parsed(chain.whole.tokens)
    return {
        sign(part) for part in (syntax.walk() if syntax else ()) for sign in (sign_of, script_sign)
    }


def _form_of(tokens: Tokens) -> _Form | None:
    if len(tokens) == 1 and tokens[0].kind in ("TIMES", "RELATION", "SIGN"):
        return _Form(tokens[0].text, ())
    form = _taken_apart(syntax) if (syntax := _parsed(tokens)) else None
    return form if form and all(each.kind in ("name", "number") for each in form.operands) else None


def _parsed(tokens: Tokens) -> Syntax | None:
    r"""The dots of \|\cdot\| are names."""
    named = [
        replace(token, kind="NAME")
        if token.text == r"\cdot" and before.kind in ("OPEN", "BAR", "SEPARATOR")
        else token
        for before, token in zip([*tokens[:1], *tokens], tokens, strict=False)
    ]
    syntax = attempt(parse, named)
    return syntax if isinstance(syntax, Syntax) else None


def _taken_apart(syntax: Syntax) -> _Form | None:
    parts = syntax.parts
    if len(parts) == 3 and parts[1].kind in ("times", "sign", "relates"):
        return _Form(parts[1].text, parts[::2], is_infix=True)
    head, *rest = syntax.listed("product")
    if _SCRIPT.fullmatch(sign := script_sign(head)) and not word_of(head.name):
        is_plain = len(head.parts) == 2 and len(rest) == (sign == "'")
        return _Form(sign, [head.base], is_infix=True) if is_plain else None
    if head.script("sub") and (inner := head.base.inside("( )", "[ ]")) and inner.kind != "name":
        return None if rest else _taken_apart(inner)  # it is defined by its entries
    sign = sign_of(head)
    if head.base.kind == "group" and not rest and sign != "( )":
        return _Form(sign, head.base.parts[0].listed("items")[::2])
    if head.kind in ("binomial", "root") and not rest:
        return _Form(sign, parts[head.kind == "root" :])
    is_known = word_of(head.name).lower() in _WORDS or head.name and conventions_of(sign)
    if any(each.is_called and not rest for each in conventions_of(sign)):
        return None
    if not is_known or rest[1:] or (head.script("sup") and not word_of(head.name)):
        return None
    listed = [each.inside("( )", "[ ]") or each for each in rest]
    return _Form(sign, [item for each in listed for item in each.listed("items")[::2]])


def _by_formula(chain: Chain, declared: Set[str]) -> Redefinition | None:
    link, formula = next(iter(chain.links), None), chain.formula
    if link is None or link.relation.text not in ("=", ":=") or chain.earlier:
        return None
    if not (form := _form_of(link.left.tokens)) or not _may_define(chain, form, declared):
        return None
    found = Redefinition(form.sign, chain.whole.line, formula.paragraph, chain=chain)
    body, formals = _parsed(link.right.tokens), [each.text for each in form.operands]
    is_marked = any(each.kind == "SUP" for each in link.left.tokens) and not form.is_infix
    if body is None or is_marked or any(each.kind == "number" for each in form.operands):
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


def _may_define(chain: Chain, form: _Form, declared: Set[str]) -> bool:
    """Where a page is free to choose, it need not announce that it does."""
    formula, sentence = chain.formula, chain.sentence
    if role_of(formula) != "step" or (chain.label and chain.links[0].relation.text != ":="):
        return False
    found, is_bare = conventions_of(form.sign), form.sign == "'" or not form.operands
    if is_bare and any(stipulations.is_usual(e, f"{sentence.text} {formula.latex}") for e in found):
        return False  # e = 2.718
    if _is_announced(chain, form):
        return True
    if formula.is_given or form.is_infix or sentence.asserts:
        return False
    names = {each.name for each in form.operands}
    if declared and names and not names & {"", *declared}:
        return True  # its operands are dummies
    if formula.display:
        return any(stipulations.is_chosen(each, sentence.lead) for each in found)
    return not sentence.may_limit and any(each.is_family or not names for each in found)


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


def _mention(passage: Passage, pieces: Sequence[str], at: int) -> Mention | None:
    """It is generic if its operands are dots, or come back in the formula that explains it."""
    form = _form_of([each for each in passage.tokens if each.end > each.start])
    if form is None or passage.formula.display or not all(each.name for each in form.operands):
        return None
    before, after = "".join(pieces[:at]), "".join(pieces[at + 1 :])
    explained = "".join(pieces[at + 2 :: 2])
    is_generic = all(each.text == r"\cdot" or each.text in explained for each in form.operands)
    return Mention(form.sign, before, after, is_generic and not (form.is_infix and form.operands))
