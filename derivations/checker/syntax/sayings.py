r"""Givens that say in words what is random: "X, Y independent random variables".

Each becomes a relation, so that it is cut into chains like any other. The words, and the values
among them, go into the note of that relation, as those of \overset{\text{iid}}{\sim} do.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.pages.model import Formula
from derivations.checker.syntax.runs import Tokens, outer, relations
from derivations.checker.syntax.spellings import word_of
from derivations.checker.syntax.tokens import Token
from derivations.checker.syntax.words import keyword

NOTHING = "nothing"  # the right side, where only words follow the names
_TRAITS = {
    "identical": r"i\.? ?i\.? ?d\.?|independent,? (?:and )?identically distributed|独立同分布",
    "uncorrelated": "(?:pairwise |mutually )?uncorrelated|(?:两两|互)?不相关",
    "pairwise": "pairwise independent|(?:any|each) two (?:are )?(?:mutually )?independent"
    "|(?:两两|任意两个[都均是]*)(?:相互|互相|彼此)?独立",
    "independent of": "independent of|独立于",
    "independent": "(?:mutually |jointly |statistically )?independent(?:ly)?"
    "|(?:相互|互相|彼此)?独立",
    "vector": "random vectors?|随机向量",
    "matrix": "random matri(?:x|ces)|随机矩阵",
    "random": r"random(?: variables?)?|r\.v\.(?:'?s)?|随机(?:变量)?",
    "centred": "zero[- ]mean|mean[- ]zero|cent(?:e?red)|零均值|均值为零",
    "unit": "unit variance|单位方差",
    "integrable": "(?:square[- ])?integrable|方差有限|finite (?:means?|variances?|second moments?)",
    "nonnegative": "non-?negative|非负",
    "positive": "positive|正",
    "mean": "mean|expectation|expected value|均值|期望",
    "variance": "variance|方差",
    "covariance": "covariance(?: matrix)?|协方差(?:矩阵)?",
    "in": "(?:(?:with|taking) )?values in|in|取值于",
    "": "let|suppose|assume|that|be|is|are|an?|the|two|three|all|both|each|and|with|having|of"
    "|common|real(?:[- ]valued)?|scalar|discrete|continuous|arbitrary|any|samples?|draws?|drawn"
    "|from|copies|events|where|such|noise|假设|设|令|都|均|是|为|的|一个|两个|实值?|离散型?|连续型?"
    "|任意|且|和|与|满足|其中|其|事件|样本|服从",
}
_WORDS = re.compile(
    "|".join(f"(?<![a-z])({each})(?![a-z])" for each in _TRAITS.values())
    + r"|([^\s,，:：()（）.。；;])"
)
UNKNOWN = "unknown"
_RANDOM = {"identical", "vector", "matrix", "random"}
_CUES = _RANDOM | {"uncorrelated", "pairwise", "independent", "independent of"}
_TAKE_A_VALUE = {"mean", "variance", "covariance", "in", "independent of"}
_SIGN, _MOMENT = (
    "|".join(_TRAITS[name] for name in names)
    for names in (("positive", "nonnegative"), ("mean", "variance", "covariance"))
)
# In "with positive variance", it is not the variable that is positive.
_OF_A_MOMENT = re.compile(
    f"(?:{_SIGN})[ 的]?(?:{_MOMENT})|(?:{_MOMENT})(?: is | are |[都均为是]*)(?:{_SIGN})"
    f"|(?<!zero.)(?:{_MOMENT})(?: is | )?(?:{_TRAITS['in']})(?![a-z])"
)
# Anywhere in its sentence, these may deny an independence, or make it conditional.
_PROVISO = re.compile(
    r"\b(?:not|no|never|neither|nor|without|unless|given(?!:)|condition\w*)\b|n['’]t\b"
    "|不(?!相关)|未|无[需须]|没有|并非|给定|已知|条件下",
    re.IGNORECASE,
)
_JOINS = re.compile(r"[,，、]?\s*(?:and|和|与|及)?")
_CLAUSE_END = re.compile(r"(?<!\bi)(?<!\bi\.i)(?<!\bi\.i\.d)[.;。；]")
_FOR = re.compile(r"\bfor(?: all| each| every)?\s*$")
_NAMING = {"NAME", "SUB", "SUP", "LBRACE", "RBRACE", "PRIME", "OPEN", "CLOSE", "SEPARATOR"}


def traits(words: str) -> list[str]:
    names = [*_TRAITS, UNKNOWN]
    plain = " ".join(re.sub(r"\\[ ,;]|~", " ", words).lower().split())
    found = _WORDS.finditer(_OF_A_MOMENT.sub("?", plain))
    return [name for match in found if (name := names[(match.lastindex or 0) - 1])]


def said(token: Token) -> str:
    """Its words, if it is words and no mathematics."""
    if token.kind in ("PROSE", "AND", "IF"):
        return "and" if token.kind == "AND" else token.text
    word = word_of(token.text) if token.kind == "NAME" else ""
    return word if UNKNOWN not in traits(word) else ""


def only_says_random(tokens: Tokens) -> bool:
    words = " ".join(said(each) for token in tokens for each in token.note)
    return tokens[-1].text == NOTHING and set(traits(words)) == {"random"}


def _is_cue(words: str) -> bool:
    """Among words that are not understood, "independent" may be said of anything."""
    found = set(traits(words))
    if UNKNOWN not in found:
        return bool(found & _CUES)
    is_denied = re.search(r"\bno[nt]\b(?!-)|\bnon-?random|[非不]随机|不是", words)
    return not is_denied and bool(re.search("random (variable|vector)|随机(变量|向量)", words))


def _is_names(tokens: Tokens) -> bool:
    kinds = {tokens[at].kind for at in outer(tokens)}
    return bool(tokens) and kinds <= _NAMING and not any(map(said, tokens))


def with_prose(formulas: Sequence[Formula], runs: Sequence[Tokens]) -> list[list[Token]]:
    """The formulas of a paragraph, with what the prose says of each written into it."""
    found = [list(run) for run in runs]
    for at, formula in enumerate(formulas):
        is_list = _is_names(runs[at])
        if r"\perp" in relations(found[at]) and r"\mid" not in [k.text for k in found[at]]:
            note = (Token("PROSE", word, 0, 0),) if (word := _proviso(formulas, at)) else ()
            found[at] = [
                replace(k, note=k.note + note) if k.text == r"\perp" else k for k in found[at]
            ]
        if not found[at] or not (is_list or relations(runs[at]) in ([r"\sim"], [r"\in"])):
            continue
        end, after = len(formula.latex), _CLAUSE_END.split(formula.lead_out)[0]
        first = at
        while is_list and first and _JOINS.fullmatch(formulas[first].lead_in) and found[first - 1]:
            if not _is_names(found[first - 1]):
                break
            first -= 1
        before = re.split("[,，]", _CLAUSE_END.split(formulas[first].lead_in)[-1])[-1]
        is_taken = first and _is_cue(formulas[first].lead_in) and _is_subject(found[first - 1])
        goes_on = is_list and found[at + 1 :] and _JOINS.fullmatch(formula.lead_out)
        before = before if _is_cue(before) and not is_taken else ""
        if (goes_on and _is_names(found[at + 1])) or not _is_cue(words := f"{before} {after}"):
            continue
        if _proviso(formulas, at) and set(traits(words)) & _CUES - {"random", "vector", "matrix"}:
            words = f"random variables, perhaps {words}"
        comma = Token("SEPARATOR", ",", 0, 0)
        names = [replace(k, start=0, end=0) for run in found[first:at] for k in (*run, comma)]
        found[first : at + 1] = [*([] for _ in found[first:at]), names + found[at]]
        for following in range(at + 1, len(formulas) + 1):
            found[at] += [Token("PROSE", words, end, end)] if words.strip() else []
            value = runs[following] if runs[following:] else ()
            is_open = after == formulas[following - 1].lead_out and value and not relations(value)
            if is_open and following > at + 1 and _JOINS.fullmatch(words):
                if not _is_cue(_CLAUSE_END.split(formulas[following].lead_out)[0]):
                    found[at].append(Token("PROSE", "respectively", end, end))  # mean a and b
            if not is_open or not {*traits(words)[-1:]} & _TAKE_A_VALUE:
                break
            found[at] += [replace(each, start=end, end=end) for each in value]
            found[following] = []
            words = after = _CLAUSE_END.split(formulas[following].lead_out)[0]
    return found


def _proviso(formulas: Sequence[Formula], at: int) -> str:
    """Such a word of the sentence that holds this formula, if it has one."""
    before = _CLAUSE_END.split(" $ ".join(each.lead_in for each in formulas[: at + 1]))[-1]
    after = _CLAUSE_END.split(" $ ".join(each.lead_out for each in formulas[at:]))[0]
    found = _PROVISO.search(f"{before} $ {after}")
    return found[0] if found else ""


def _is_subject(tokens: Tokens) -> bool:
    return any(token.kind == "PROSE" and token.start == token.end for token in tokens)


def with_sayings(tokens: Tokens) -> list[Token]:
    """Of a given."""
    tokens = list(tokens)
    for at in reversed(range(1, len(tokens))):
        if tokens[at - 1].text == tokens[at].text == r"\perp":
            tokens[at - 1 : at + 1] = [replace(tokens[at], start=tokens[at - 1].start)]
    tokens = [part for token in tokens for part in _apart_from_its_range(token)]
    while cues := [at for at in outer(tokens) if _is_cue(said(tokens[at]))]:
        tokens = _joined(tokens, cues[0])
    return tokens


def _apart_from_its_range(token: Token) -> list[Token]:
    """The last word of "i.i.d. for" belongs to what follows."""
    found = _FOR.search(token.text) if token.kind == "PROSE" else None
    if not (found and _is_cue(token.text[: found.start()]) and (word := keyword(found[0]))):
        return [token]
    first = replace(token, text=token.text[: found.start()])
    return [first, replace(token, kind=word[0], text=word[1], start=token.end - 1)]


def _joined(tokens: list[Token], start: int) -> list[Token]:
    """With the words at `start` moved into the relation of their clause."""
    stop = _end_of_words(tokens, start)
    note, front, back = tuple(tokens[start:stop]), tokens[:start], tokens[stop:]
    while front and front[-1].kind in ("GAP", "SEPARATOR") and not _is_names(back[:1]):
        front.pop()
    while front and said(front[-1]):
        note = (front.pop(), *note)
    last = tokens[stop - 1]
    breaks = [-1, *outer(front, "GAP", "SEPARATOR", "ROW")]
    hosts = [at for at in outer(front, "RELATION") if at > breaks[-1]]
    ahead = back[: min([*outer(back, "GAP", "ROW", "STOP", "PROSE", "FORALL", "IF"), len(back)])]
    if not front or front[-1].kind in ("GAP", "SEPARATOR", "ROW"):  # the names follow
        width = min([*outer(ahead, "RELATION"), len(ahead)])
        front, back, hosts = front + back[:width], back[width:], []
        last, ahead = front[-1] if front else last, ahead[width:]
    if hosts:
        host = front[hosts[-1]]
        front[hosts[-1]] = replace(host, note=(*host.note, *note))
    elif ahead and ahead[0].kind == "RELATION":
        front = _listed(front)
        return [*front, replace(back[0], note=(*back[0].note, *note)), *back[1:]]
    else:
        place = front[-1].end if front else last.start
        front = [*_listed(front), Token("RELATION", r"\sim", place, place, note=note)]
        law = ahead[: min([*outer(ahead, "SEPARATOR"), len(ahead)])]
        if law and not relations(ahead):
            return front + back
        front.append(Token("NAME", NOTHING, last.end, last.end))
    is_apart = not back or back[0].kind in ("GAP", "SEPARATOR", "STOP", "ROW", "FORALL", "IF")
    return front + ([] if is_apart else [Token("SEPARATOR", ",", last.end, last.end)]) + back


def _end_of_words(tokens: Tokens, start: int) -> int:
    """They may hold values, as "with mean μ and variance σ²" does."""
    stop = start
    while stop < len(tokens) and (words := said(tokens[stop])):
        stop += 1
        rest = tokens[stop:]
        if {*traits(words)[-1:]} & _TAKE_A_VALUE:
            marks = outer(rest, "GAP", "ROW", "STOP")
            marks += [] if "independent of" in traits(words) else outer(rest, "SEPARATOR")
            stop += min([*marks, *(at for at in outer(rest) if said(rest[at])), len(rest)])
        pair = tokens[stop : stop + 2]
        if pair[1:] and pair[0].text == "," and {*traits(said(pair[1]))} & _TAKE_A_VALUE:
            stop += 1
    return stop


def _listed(tokens: list[Token]) -> list[Token]:
    """In "X and Y independent", the word is a comma."""
    since = max([-1, *outer(tokens, "RELATION")])
    return [
        replace(each, kind="SEPARATOR", text=",") if each.kind == "AND" and at > since else each
        for at, each in enumerate(tokens)
    ]
