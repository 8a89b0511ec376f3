"""Whether words give notation another meaning than its usual one. A word not understood may."""

from __future__ import annotations

import re
from collections.abc import Iterator

from derivations.checker.syntax.conventions import CONVENTIONS, Convention, conventions_of
from derivations.checker.syntax.descriptions import traits_in

_MEANS = (
    r"(?:(?:will|shall|to|always|now|here) )*(?:denotes?|means?|stands? for|represents?|refers? to"
    r"|(?:is |are )?(?:shorthand|short for|(?:re)?defined|understood|interpreted|taken))\b"
    r"|(?:一律|均|都|总是)?(?:表示|代表|指代|指的?是?|定义为|理解为)"
)
_IS = r"(?:is|be|are) (?=(?:an?|any|the|some|our)\b)|[是为]"
_WRITES = r"(?:\b(?:write|use|(?:re)?define|by|symbol|notation|letter)|[用记]|[符记]号)\s*$"
_CALLS = r"\b(?:the|an?|any) ((?:[\w$\\{}-]+ ){1,2})$"
_SWEEPING = (
    r"\b(?:throughout|always|from now on|below|convention|unadorned|unless"
    r"|in (?:this|these|what)|we (?:use|take|measure))\b|一律|本[文章节书课讲]|以下|下文|约定"
)
_FILLERS = (
    r"\b(?:usual|standard|ordinary|as|from|between|taken|always|below|throughout)\b"
    r"|\$(?:\\mathbb[^$]*|\\?\w+|\\\w+ ?\{?\\?\w+\}?)\$(?![ -]*(?:norm|范数))"
    "|通常|标准(?!差)|意义|[上下中其]"
)
_TRUE_OF_IT = (
    "linear|convex|concave|negative|positive|increas|monoton|invariant|equivalent|线性|[凹凸]|单调"
)
_STANDARD = "euclid|frobenius|usual|standard|欧|标准"
_SHORT = 16  # characters; a longer formula says something of its own
_INDEFINITE = r"^\s*(?:an?|any|some)\b|任意|某"
_DENIED = r"(?:\bnot\b|rather than|instead of|而?[不非]是?)[^,，]*"
_PHRASE_END = r"[,:;(，：（|]|\b(?:which|so|and)\b"


def has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def is_usual(convention: Convention, said: str) -> bool:
    return has(convention.usual, re.sub(_DENIED, "", said))


def is_chosen(convention: Convention, lead: str) -> bool:
    """Whether these words, as "with the inner product" does, lead up to one of a family."""
    is_named = convention.is_family and not convention.is_called and has(_noun(convention), lead)
    return is_named and not has(_STANDARD, lead)


def of_mention(sign: str, before: str, after: str, is_generic: bool) -> str | None:
    """Its value at u, by the words around it: none if it is the usual one, empty if unknown.

    "$\\log L$ denotes the evidence" names one value. A generic mention speaks of all.
    """
    firm = re.match(rf"\s*(?:\||{_MEANS})", after, re.IGNORECASE)
    if not firm and has(_WRITES, before):
        firm = re.match(r"\s*(?:for|as|to \w+|[是为来]|$)", after)
    verb = firm or re.match(rf"\s*(?:{_IS})", after)
    called = re.search(_CALLS, before, re.IGNORECASE)
    said = _phrase(after[verb.end() :]) if verb else ""
    said = said or (called[1] if called else before if firm else "")
    if not (found := conventions_of(sign)):
        return "" if firm and is_generic and "$" in said else None
    for each in found:
        if (said or not each.is_family) and (
            rival := _rival(each, f"{before} {after}")
        ) is not None:
            return rival
        if sign[0] == "^" or not said:
            continue
        if not each.rivals and each.usual.startswith(".*"):
            is_other = is_generic and not is_usual(each, re.split("[,，]", before)[-1] + after)
        else:
            is_named = (firm and (is_generic or each.is_family)) or has(_noun(each), said)
            is_other = bool(is_named) and not _is_only_usual(each, said)
        if is_other:
            return ""
    return None


def of_sentence(sentence: str) -> Iterator[tuple[str, str]]:
    """Signs and their values, from words such as "all logarithms are base 2"."""
    sentence = re.sub(
        r"\$[^$]*\$", lambda each: each[0] if len(each[0]) < _SHORT else "$$", sentence
    )
    for each in (each for each in CONVENTIONS if has(f"{_noun(each)}|{each.glyph}", sentence)):
        said = _predicate(each, sentence)
        value = _rival(each, sentence) if said or not each.is_family else None
        if value is None and said and not (_is_only_usual(each, said) or has(_TRUE_OF_IT, said)):
            value = ""
        yield from ((sign, value) for sign in each.signs if value is not None)


def _noun(convention: Convention) -> str:
    return rf"(?<![a-z\\])(?:{convention.noun})"


def _predicate(convention: Convention, sentence: str) -> str:
    """What is said of it, if the sentence speaks of all its uses."""
    noun, prose = _noun(convention), r"(?: (?!of )[a-z]+){0,4}?"
    patterns = [
        rf"(?:{convention.glyph})(?:{prose} (?:{_MEANS}))?",
        rf"{noun}s?{prose}\s*(?:{_MEANS})(?! (?:that|of|by|over))",
        rf"(?:^\s*|\ball |\bour ){noun}s (?:\w+ )?are\b",
        rf"(?:\bour |所有的?){noun}\s*(?:is\b|[均都]?[是为取以])",
    ]
    if has(_SWEEPING, sentence):
        patterns.append(
            rf"{noun}s?(?: (?:below|here|in \w+ \w+))?\s*(?:is\b|are\b|[均都]?[是为取以])"
        )
    found = (re.search(each, sentence, re.IGNORECASE) for each in patterns)
    return next((_phrase(sentence[each.end() :]).strip() for each in found if each), "")


def _phrase(text: str) -> str:
    """Up to its first stop outside a formula."""
    found = re.match(rf"[\s,，:：]*((?:\$[^$]*\$|(?!{_PHRASE_END})[^$])*)", text)
    return found[1] if found else ""


def _rival(convention: Convention, said: str) -> str | None:
    said = re.sub(_DENIED, "", said)
    return next((value for each, value in convention.rivals if has(each, said)), None)


def _is_only_usual(convention: Convention, said: str) -> bool:
    rest = re.sub(f"{convention.usual}", " ", said, flags=re.IGNORECASE)
    rest = re.sub(_FILLERS, " ", rest, flags=re.IGNORECASE)
    is_open = convention.is_family and has(_INDEFINITE, said)
    return is_usual(convention, said) and not is_open and "$" not in rest and not traits_in([rest])
