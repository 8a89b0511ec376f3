"""Whether words give notation another meaning than its usual one. A word not understood may."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from derivations.checker.syntax.conventions import (
    CONVENTIONS,
    NEVER,
    PARAMETERS,
    Convention,
    conventions_of,
)
from derivations.checker.syntax.descriptions import traits_in

_MEANS = (
    r"(?:(?:will|shall|to|always|now|here) )*(?:denotes?|means|(?<=(?:ll|to|.s) )mean"
    r"|stands? for|abbreviates?|represents?|refers? to|(?:is |are )?"
    r"(?:shorthand|written for|short for|(?:re)?defined|understood|interpreted|taken))\b"
    r"|(?:一律|均|都|总是)?(?:表示|代表|指代|指的是|是指|定义为|理解为)"
)
_IS = r"(?:is|be|are) (?=(?:an?|any|the|some|our)\b|\$)|[是为]"
_WRITES = (
    r"(?:\b(?:write|use|(?:re)?define|by|symbol|notation|letter|called)|[用记]|记[作为]|号)\s*$"
)
_WHERE = r"\b(?:where|here)\s*$"
_CALLS = r"\b(?:the|an?|any) ((?:[\w$\\{}-]+ ){1,2})$"
# These say how far a convention holds, or whose it is.
_EVERYWHERE = (
    r"throughout|everywhere|\b(?:this|these|the) (?:book|course|notes)|全[文书]|本[书课讲文]"
)
_SWEEPING = (
    rf"{_EVERYWHERE}|\b(?:from now on|henceforth|and below|conventions?|unadorned|subscript"
    r"|in what follows|in (?:this|these|the \w+) (?:chapter|section|\w*notes?|lecture|handout)"
    r"|we (?:follow|adopt|agree|work with|let)|shall we)"
    rf"|{PARAMETERS}|its parameter|as usual in|unless we|beware|books differ"
    r"|^\W*(?:as in|like|following) (?-i:[A-Z])"
    "|一律|本[章节]|下文|以下[均都]|约定|规定|沿用"
)
_PLANS = r"\bwe(?: will| shall|'ll)? (?:show|prove|derive|study|see|compute|discuss|look)|推导|证明"
_STANDARD = r"\b(?:usual|standard(?! dev)|ordinary)\b|通常|标准(?!差)"
_FILLERS = (
    rf"{_STANDARD}|\b(?:as|from|between|taken|defined|always|below|throughout)\b|意义|[上下中其]"
    r"|\$(?:\\mathbb[^$]*|\\?\w|\\\w+ ?\{\\?\w+\})\$(?![ -]*(?:norm|范数))"
)
_TRUE_OF_IT = (
    "linear|convex|concave|negative|positive|increas|monoton|invariant|equivalent|线性|[凹凸]|单调"
)
_INDEFINITE = r"^\s*(?:an?|any|some)\b|任意|某"
_DENIED = r"(?:\bnot\b|\bnever\b|rather than|instead of|而非|而?不是)[^,，]*"
_PHRASE_END = r"[,:;(，：（|]|\b(?:which|so|and)\b"
_SAYS_MORE = "[=<>]|.{24}"  # of a formula, which is then no part of what the words say


class Mention(NamedTuple):
    r"""A formula that only shows a notation. "$\log L$ is the evidence" is not generic."""

    sign: str
    before: str
    after: str
    is_generic: bool


class Stipulation(NamedTuple):
    sign: str
    value: str = ""  # at u and v, if it is known
    is_faint: bool = False  # the words may only speak of it


def stipulations(sentence: str, mentions: Sequence[Mention]) -> Iterator[Stipulation]:
    prose = re.sub(
        r"\$[^$]*\$", lambda each: "$$" if has(_SAYS_MORE, each[0]) else each[0], sentence
    )
    for mention in mentions:
        found = conventions_of(mention.sign)
        said, is_firm = _said_of(mention, found)
        if mention.is_generic and "$" in said and not any(each.usual for each in found):
            yield Stipulation(mention.sign, is_faint=not is_firm)
        for each in found:
            is_named = mention.is_generic or has(_noun(each), said) or is_firm and each.is_family
            context = f"{mention.before} {mention.after}"
            yield from _judged(each._replace(signs=(mention.sign,)), context, said * is_named)
    for each in CONVENTIONS:
        is_shown = any(mention.sign in each.signs for mention in mentions)
        if not is_shown and has(f"{_noun(each)}|{each.glyph}", prose):
            yield from _judged(each, prose, _predicate(each, prose))


def holds_everywhere(paragraph: str) -> bool:
    """Above itself too, as a footnote does."""
    return has(rf"^\[\^|{_EVERYWHERE}", paragraph)


def has(pattern: str, text: str) -> bool:
    return bool(_compiled(pattern).search(text))


@cache  # there are more of them than `re` keeps
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def is_explained(before: str, after: str) -> bool:
    """Whether a verb says what the formula between these words is."""
    verb = _verbs(before, after)[1]
    return bool(verb and "|" not in verb[0])


def is_usual(convention: Convention, said: str) -> bool:
    return bool(convention.usual) and has(convention.usual, re.sub(_DENIED, "", said))


def is_chosen(convention: Convention, lead: str) -> bool:
    """Whether these words, as "with the inner product" does, lead up to one of a family."""
    is_named = convention.is_family and not convention.is_called and has(_noun(convention), lead)
    return is_named and not (has(_STANDARD, lead) or is_usual(convention, lead))


def _judged(convention: Convention, sentence: str, said: str) -> list[Stipulation]:
    """`said` is what the sentence says that the notation is, if it says that."""
    affirmed = re.sub(_DENIED, "", sentence)
    rival = next((value for each, value in convention.rivals if has(each, affirmed)), None)
    is_faint = not said and (rival is None or convention.is_family)
    if rival is None and not _is_unusual(convention, sentence, said):
        return []
    return [Stipulation(sign, rival or "", is_faint) for sign in convention.signs]


def _is_unusual(convention: Convention, sentence: str, said: str) -> bool:
    if not convention.usual:
        return False
    if any(has(convention.usual, each) for each in re.findall(_DENIED, sentence)):
        return True
    if said and convention.noun != NEVER:
        return not (_is_only_usual(convention, said) or has(_TRUE_OF_IT, said))
    own = rf"\bour (?:\w+ )?(?:{convention.noun})"
    is_sweeping = has(f"{_SWEEPING}|{own}", sentence) and not has(_PLANS, sentence)
    return bool(said or is_sweeping) and not is_usual(convention, said or sentence)


def _is_only_usual(convention: Convention, said: str) -> bool:
    known = rf"(?:{convention.usual})|{_noun(convention)}s?"
    rest = re.sub(f"{known}|{_FILLERS}", " ", said, flags=re.IGNORECASE)
    is_open = convention.is_family and has(_INDEFINITE, said)
    return has(known, said) and not (is_open or "$" in rest or traits_in([rest]))


def _noun(convention: Convention) -> str:
    return rf"(?<![a-z\\])(?:{convention.noun})"


def _verbs(before: str, after: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    """One that can only define, and one that may."""
    firm = re.match(rf"\s*(?:\||{_MEANS})", after, re.IGNORECASE)
    if not firm and has(_WRITES, before):
        firm = re.match(r"\s*(?:for|as|the\b|to \w+|[是为来]|$)", after)
    if not firm and has(_WHERE, before):
        firm = re.match(r"\s*(?!and\b)[a-z]+s\b", after)  # any verb
    return firm, firm or re.match(rf"\s*(?:{_IS})", after)


def _said_of(mention: Mention, conventions: Sequence[Convention]) -> tuple[str, bool]:
    """What it is said to be, and whether by a verb that can only define."""
    before, after = mention.before, mention.after
    firm, verb = _verbs(before, after)
    called = re.search(_CALLS, before, re.IGNORECASE)
    said = _phrase(after[verb.end() :]) if verb else ""
    is_told = firm and not any(has(_noun(e), before) or is_usual(e, before) for e in conventions)
    return f"{called[1] if called else ''}{said}".strip() or before * bool(is_told), bool(firm)


def _predicate(convention: Convention, sentence: str) -> str:
    """What it is said to be, if the sentence speaks of all its uses."""
    noun, prose = _noun(convention), r"(?: (?!of )[a-z]+){0,4}?"
    patterns = [
        rf"(?:{convention.glyph})(?:{prose} (?:{_MEANS}))?",
        rf"{noun}s?{prose}[\s\"”]*(?:{_MEANS})(?! (?:that|of|by|over))",
        rf"(?:^\s*|\ball |\bour ){noun}s (?:\w+ )?are\b",
        rf"所有的?{noun}\s*[均都]?[是为取以]",
    ]
    if has(f"{_SWEEPING}|{noun}s? below", sentence):
        patterns.append(rf"{noun}s?(?: below| here)?\s*(?:is\b|are\b|[均都]?[是为取以])")
    found = (re.search(each, sentence, re.IGNORECASE) for each in patterns)
    return next((_phrase(sentence[each.end() :]).strip() for each in found if each), "")


def _phrase(text: str) -> str:
    """Up to its first stop outside a formula."""
    found = re.match(rf"[\s,，:：]*((?:\$[^$]*\$|(?!{_PHRASE_END})[^$])*)", text)
    return found[1] if found else ""
